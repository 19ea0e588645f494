"""nbody against Newton, Kepler and Plummer."""

import re

import numpy as np
import pytest

from harness import write_csv

pytestmark = pytest.mark.gpu

HEADER = "x,y,z,vx,vy,vz,mass"


def pairs(x, softening):
    d = x[None] - x[:, None]
    return d, 1 / np.sqrt((d ** 2).sum(axis=2) + softening ** 2)


def energies(bodies, softening):
    mass = bodies["mass"]
    with np.errstate(divide="ignore"):
        nearness = np.triu(pairs(bodies["position"], softening)[1], 1)
    return 0.5 * mass @ (bodies["velocity"] ** 2).sum(axis=1), -mass @ nearness @ mass


@pytest.mark.parametrize("behaviour", ["nbody", "all_pairs"])
@pytest.mark.unsanitized
def test_a_step_is_leapfrog_over_all_pairs_at_counts_round_the_tile(live, behaviour):
    dt = 0.05
    motes = live(behaviour, "-n", 1, "--dt", dt, "--set", "gravity=1.5", "--set", "softening=0.1")
    for count in (1, 2, 127, 255, 256, 257, 700, 1025):
        rows = np.random.default_rng(count).uniform(-1, 1, (count, 7))
        rows[:, 6] = (1.1 + rows[:, 6]) / count
        motes(f"load {write_csv('bodies.csv', HEADER, rows)}")
        motes("step")
        x = rows[:, :3] + 0.5 * dt * rows[:, 3:6]
        d, nearness = pairs(x, 0.1)
        v = rows[:, 3:6] + 1.5 * dt * np.einsum("ijc,ij,j->ic", d, nearness ** 3, rows[:, 6])
        after = motes.particles()
        assert after["velocity"] == pytest.approx(v, abs=2e-6), count
        assert after["position"] == pytest.approx(x + 0.5 * dt * v, abs=2e-6), count


def test_an_orbit_has_keplers_period(live):
    masses, axis, eccentricity = np.array([2.0, 0.5]), 1.3, 0.5
    period = 2 * np.pi * np.sqrt(axis ** 3 / masses.sum())
    apart = axis * (1 + eccentricity)
    speed = np.sqrt(masses.sum() * (1 - eccentricity) / apart)
    shares = np.array([-masses[1], masses[0]]) / masses.sum()
    write_csv("pair.csv", HEADER, [[s * apart, 0, 0, 0, s * speed, 0, m]
                                   for s, m in zip(shares, masses)])
    motes = live("nbody", "--load", "pair.csv", "--dt", period / 400, "--set", "softening=0")
    motes("step 200")
    assert np.diff(motes.particles()["x"]) == pytest.approx(-axis * (1 - eccentricity), rel=2e-3)
    motes("step 200")
    x, y, _ = np.diff(motes.particles()["position"], axis=0)[0]
    assert x == pytest.approx(apart, rel=1e-4)
    assert abs(y / speed) < 1e-3 * period


def test_the_plummer_sphere_is_in_balance_and_keeps_its_energy(live):
    motes = live("nbody", "-n", 1500, "--dt", 1 / 50, "--set", "discs=false", "--set", "size=0.5",
                 "--set", "softening=0.1")
    bodies = motes.particles()
    kinetic, potential = energies(bodies, 0.01)
    assert bodies["mass"].sum() == pytest.approx(1)
    assert potential == pytest.approx(-3 * np.pi / 32 / 0.5, rel=0.06)
    assert kinetic == pytest.approx(-potential / 2, rel=0.07)
    assert np.median(np.linalg.norm(bodies["position"], axis=1)) == pytest.approx(0.65, rel=0.07)

    motes("set simulation.count 200")
    motes("reset")
    start = motes.particles()
    for _ in range(10):  # About six crossings of the core.
        motes("step 50")
        bodies = motes.particles()
        assert sum(energies(bodies, 0.1)) == pytest.approx(sum(energies(start, 0.1)), rel=5e-4)
    assert bodies["mass"] @ bodies["velocity"] == pytest.approx(start["mass"] @ start["velocity"],
                                                                abs=1e-5)


@pytest.mark.unsanitized
@pytest.mark.slow_as_hardware
def test_the_logged_energy_is_right_and_lasts_ten_crossings(live):
    motes = live("nbody", "-n", 1, "--dt", 1 / 40, "--set", "discs=false", "--set", "size=0.59",
                 "--set", "softening=0.1")
    on_card = re.search("NVIDIA|AMD|Intel", motes("resources")["gpu"])
    motes("count 300")
    motes("reset")
    motes("step")
    assert motes("stats energy.total")["mean"][0] == pytest.approx(sum(energies(motes.particles(), 0.1)), rel=1e-3)
    if on_card:  # Enough for the tree.
        motes("count 100k")
        motes("reset")
        motes("step")
    start = motes("stats energy.total")["mean"][0]
    for _ in range(10):  # At this size, a crossing takes 2√2.
        motes("step 113")
        assert motes("stats energy.total")["mean"][0] == pytest.approx(start, rel=1e-3)


@pytest.mark.unsanitized
def test_the_figure_of_eight_closes_and_huge_masses_run(live):
    x, v, period = np.array([0.97000436, -0.24308753, 0]), np.array([-0.93240737, -0.86473146, 0]), 6.32591398
    rows = np.array([[*x, *(-v / 2), 1], [*-x, *(-v / 2), 1], [0, 0, 0, *v, 1]])
    motes = live("nbody", "--load", write_csv("eight.csv", HEADER, rows), "--dt", period / 1000,
                 "--set", "softening=0")
    motes("step 1000")
    assert motes.particles()["position"] == pytest.approx(rows[:, :3], abs=2e-3)
    motes(f"load {write_csv('heavy.csv', HEADER, rows * [1, 1, 1, 1, 1, 1, 1e12])}")
    motes("step")
    assert motes("stats energy.left_out")["mean"] == [0] and motes("stats energy.kinetic")["mean"][0] > 1e12


@pytest.mark.unsanitized
def test_the_energy_covers_every_body_in_any_units(live):
    motes = live("nbody", "-n", 100, "--set", "softening=0", "--set", "tolerance=0")
    random = np.random.default_rng(5)
    for length, speed, mass, scale in [(1, 100, 1e6, 1), (1e-9, 1e-3, 1e-20, 1), (3e16, 1e3, 2e32, 1e-20)]:
        rows = np.c_[random.normal(size=(100, 6)), 10 ** random.uniform(-8, 0, 100)] * np.repeat(
            [length, speed, mass], [3, 3, 1])
        gravity = speed**2 * length / mass
        for line in (f"load {write_csv('in.csv', HEADER, rows)}", f"set gravity {gravity}",
                     f"set energy_scale {scale}", f"set simulation.dt {1e-9 * length / speed}", "step"):
            motes(line)
        kinetic, potential = energies(motes.particles(), 0)
        assert motes("stats energy.kinetic")["mean"][0] == pytest.approx(scale * kinetic, rel=1e-5, abs=0)
        potential *= scale * gravity
        assert motes("stats energy.potential")["mean"][0] == pytest.approx(potential, rel=1e-5, abs=0)
    motes("set energy_scale 1")
    assert "energy." in motes.refuses("step")


def test_the_total_mass_outlasts_a_change_of_count(live):
    motes = live("nbody", "-n", 400)
    before = motes.state()
    for count in (1000, 100, 333):
        motes(f"count {count}")
        assert motes.particles()["mass"].sum() == pytest.approx(1, rel=1e-5)
    for _ in range(3):
        motes("undo")
    assert motes.state() == before


def test_two_spinning_discs_approach_and_depend_only_on_seed_and_id(live):
    motes = live("nbody", "-n", 2000, "--set", "tilts=0,90")
    bodies = motes.particles()
    assert bodies["mass"].sum() == pytest.approx(1)
    for galaxy, pole in enumerate(([0, 1, 0], [0, 0, 1])):
        disc = (bodies["id"] % 2 == galaxy) & (bodies["mass"] < 1 / 2000)
        x, v = bodies["position"][disc], bodies["velocity"][disc]
        assert x.mean(axis=0) @ v.mean(axis=0) < -0.2
        x, v = x - x.mean(axis=0), v - v.mean(axis=0)
        assert (x @ pole).std() < 0.05 * x[:, 0].std()
        assert (np.cross(x, v) @ pole > 0).mean() > 0.97

    motes("count 500")
    motes("reset")
    assert (motes.particles()["position"] == bodies["position"][:500]).all()
    motes("set simulation.seed 2")
    motes("reset")
    assert not np.isin(motes.particles()["y"], bodies["y"]).any()
