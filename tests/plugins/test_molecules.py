"""The molecules plugin, against sums over all pairs and against NIST's reference values."""

import numpy as np
import pytest

from cells import state_of
from drivers import runs_on_cpu
from harness import ROOT, write_csv

pytestmark = [pytest.mark.gpu, pytest.mark.unsanitized]
LIQUID = ROOT / "config/molecules-liquid.ini"
COUNT, DENSITY, TEMPERATURE, CUTOFF = 500, 0.776, 0.85, 3


def test_the_sums_are_those_over_all_pairs_and_energy_is_conserved(live):
    motes = live(LIQUID, "--size", "32x32", "--set", "density=0.5", "--set", "coupling=0")
    motes(f"set density {DENSITY}")  # The search has to follow.
    motes("step 40")
    atoms, grids = motes.particles(), state_of(motes)
    offsets = ((atoms["position"][:, None] - atoms["position"] + 1) % 2 - 1) * (COUNT / DENSITY) ** (1 / 3) / 2
    r = np.linalg.norm(offsets, axis=2) + 9 * np.eye(COUNT)
    virial = np.where(r < CUTOFF, 48 / r ** 12 - 24 / r ** 6, 0)
    assert atoms["force"] == pytest.approx(((virial / r ** 2)[..., None] * offsets).sum(axis=1), abs=0.02)

    r, total = r[r < CUTOFF], grids["total"][0, 0, 0]
    temperature = (atoms["velocity"] ** 2).mean()
    tail_energy = 8 / 3 * np.pi * DENSITY * (CUTOFF ** -9 / 3 - CUTOFF ** -3)
    tail_pressure = 16 / 3 * np.pi * DENSITY ** 2 * (2 / 3 * CUTOFF ** -9 - CUTOFF ** -3)
    assert [total["temperature"], total["kinetic"]] == pytest.approx([temperature, 1.5 * temperature], rel=1e-5)
    assert total["potential"] == pytest.approx((2 / r ** 12 - 2 / r ** 6).sum() / COUNT + tail_energy, abs=2e-4)
    pressure = DENSITY * (temperature + virial.sum() / 6 / COUNT) + tail_pressure
    assert total["pressure"] == pytest.approx(pressure, abs=1e-3)
    counts, edges = np.histogram(r, 60, (0, CUTOFF))
    ideal = COUNT * DENSITY * 4 / 3 * np.pi * np.diff(edges ** 3)
    assert grids["pairs"]["g"].ravel() == pytest.approx(counts / ideal, abs=0.02)

    motes("step 80")
    later = state_of(motes)["total"][0, 0, 0]
    assert later["potential"] + later["kinetic"] == pytest.approx(total["potential"] + total["kinetic"], abs=0.01)


@pytest.mark.slow_as_hardware
def test_the_liquid_has_the_energy_that_nist_gives(live):
    """NIST's Lennard-Jones benchmark has U* = -5.512. Each tolerance is about four standard errors."""
    motes = live(LIQUID, "--size", "32x32", "--every", 20, "--log", "log.csv", "--history", 0)
    software = runs_on_cpu(motes)
    dt, settling, steps, tolerance = (0.01, 300, 400, 0.05) if software else (0.005, 2000, 16_000, 0.012)
    for line in (f"set simulation.dt {dt}", "set coupling 4", "set temperature 2", "step 100",  # To melt it.
                 f"set temperature {TEMPERATURE}", f"step {settling - 100}", "set coupling 2", f"step {steps}"):
        motes(line)
    motes.close()
    rows = np.genfromtxt("log.csv", delimiter=",", names=True, deletechars="")
    log = rows[-steps // 20:]
    for name, expected, slack in (("potential", -5.512, 1), ("temperature", TEMPERATURE, 1), ("pressure", 0, 6)):
        blocks = log["total." + name].reshape(20, -1).mean(axis=1)
        print(f"{name}: {blocks.mean():.4f} ± {blocks.std(ddof=1) / 20 ** 0.5:.4f}")
        assert blocks.mean() == pytest.approx(expected, abs=slack * tolerance), name
    g = np.array([log[f"pairs.g_{shell}"].mean() for shell in range(60)])
    assert not g[:16].any() and g.argmax() == 21 and 2.5 < g.max() < 3


@pytest.mark.parametrize("gap, speed, limited", [(0.3, 0, 2), (1.0, 21, 1), (1.0, 19, 0)])
def test_it_says_when_its_limits_act(live, gap, speed, limited):
    atoms = write_csv("two.csv", "x,y,z,vx,vy,vz", [[0, 0, 0, 0, speed, 0], [gap, 0, 0, 0, 0, 0]])
    motes = live("molecules", "--load", atoms)
    motes("step")
    assert motes("stats total.limited")["mean"] == [limited]
    motes("step 3")
    assert motes.stderr().count("total.limited: the limits on force or speed have acted") == bool(limited)


def test_a_small_box_cuts_the_potential_at_half_of_itself(live):
    motes = live("molecules", "-n", 32, "--set", "density=0.8", "--set", "temperature=0")
    motes("step")
    half = (32 / 0.8) ** (1 / 3) / 2
    offsets = motes.particles()["position"][1:] - motes.particles()["position"][0]
    r = half * np.linalg.norm(offsets - 2 * np.round(offsets / 2), axis=1)
    r = r[r < 0.999 * half]
    tail = 8 / 3 * np.pi * 0.8 * (half ** -9 / 3 - half ** -3)
    # Three more atoms lie at just half the box, on the very edge of the search.
    edge = 3 * 2 * half ** -6
    assert motes("stats total.potential")["mean"][0] == pytest.approx((2 / r**12 - 2 / r**6).sum() + tail, abs=edge)
    assert "half" in motes.stderr() and motes.get("radius") == 1
