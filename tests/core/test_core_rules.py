"""The four core behaviours against double-precision versions of their rules."""

from pathlib import Path

import numpy as np
import pytest

from drivers import is_old_zink, runs_on_cpu
from harness import run, write_csv

pytestmark = [pytest.mark.any_build, pytest.mark.gpu, pytest.mark.unsanitized]
COUNTS = [1, 63, 1000, 1024]
DT = 1 / 60


def unit(vectors):
    length = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(length > 0, length, 1)


def each_count(motes):
    for count in COUNTS:
        motes(f"count {count}")
        motes("reset")
        yield count


def test_attractors_follow_the_rule(live):
    motes = live("attractors", "-n", 1, "--dt", "1/90", "--set", "attractor_count=99", "--set", "pace=45",
                 "--set", "origin=-2,1,0")
    masses = np.random.default_rng(1).uniform((-1, -1, -1, -0.002), (1, 1, 1, 0.01), (16, 4))
    motes("set attractors " + ",".join(map(str, masses.flat)))
    dt, pace, restarts = 1 / 90, 45, 0
    for _ in each_count(motes):
        motes("step 120")
        before = motes.particles()
        motes("step")
        after = motes.particles()
        position = before["position"] + before["velocity"] * dt
        life = before["life"] - 0.005 * pace * dt
        d = masses[None, :, :3] - position[:, None]
        pull = masses[:, 3:] * unit(d) / ((d * d).sum(axis=2, keepdims=True) + 10)
        velocity = before["velocity"] + pace**2 * dt * pull.sum(axis=1)
        margin = np.minimum(life, ((4, 2, 2) - np.abs(position)).min(axis=1))
        flying, ended = margin > 1e-6, margin < -1e-6
        assert np.allclose(after["position"][flying], position[flying], atol=1e-6)
        assert np.allclose(after["velocity"][flying], velocity[flying], atol=1e-5)
        assert np.allclose(after["life"][flying], life[flying], atol=1e-6)
        assert (after["position"][ended] == (-2, 1, 0)).all() and (after["life"][ended] == 1).all()
        assert (np.abs(after["velocity"][ended]) <= 0.01 * pace).all()
        restarts += ended.sum()
    assert restarts > 0


def test_attractors_restart_evenly_and_do_not_pull_at_no_distance(live):
    motes = live("attractors", "-n", 4000, "--set", "decay=2")
    motes("step")
    velocity = motes.particles()["velocity"] / 0.6
    assert np.allclose(velocity.mean(axis=0), 0, atol=0.04) and np.allclose(velocity.var(axis=0), 1 / 3, atol=0.03)
    for line in ("unset decay", "set attractor_count 1", "set attractors[0] 0.5,0,0,0.03",
                 "load " + write_csv("at.csv", "x,y,z,vx,vy,vz,life", [[0.5, 0, 0, 0, 0, 0, 1]]), "step"):
        motes(line)
    assert motes("inspect 0")["fields"]["velocity"] == [0, 0, 0]


def test_attractors_hooks(live):
    motes = live("attractors", "-n", 1, "--set", "attractor_count=2", "--set", "attractors=-1.2,0,0,0.03,1.2,0,0,0.03")
    for line in ("key ]", "pointer 0.5 1 0 down", "pointer 0.6 1 0 down", "pointer 0.6 1 0"):
        motes(line)
    assert motes.get("attractor_count") == 3
    assert motes.get("attractors[2]") == pytest.approx([0.5, 1, 0, 0.015])
    for line in ("pointer -1 0 0 down shift", "pointer 1 -1 0", "key o"):
        motes(line)
    assert motes.get("attractor_count") == 2 and motes.get("attractors[0]")[0] == 1.2
    assert motes.get("origin") == [1, -1, 0]
    for _ in range(3):
        motes("key x")
    assert motes.get("attractor_count") == 0


def fly(position, velocity, gravity, bounds, restitution, dt):
    velocity = velocity + np.multiply(gravity, dt)
    position = position + velocity * dt
    while (outside := np.abs(position) > bounds).any():
        position = np.where(outside, 2 * np.sign(position) * bounds - position, position)
        velocity = np.where(outside, -restitution * velocity, velocity)
    return position, velocity


def test_newtonian_follows_the_rule(live):
    motes = live("newtonian", "-n", 1, "--set", "gravity=0.5,-3,0", "--set", "restitution=0.8",
                 "--set", "bounds=0.5,0.3,0.4", "--set", "start_speed=3")
    for _ in each_count(motes):
        before = motes.particles()
        position, velocity = before["position"], before["velocity"]
        for _ in range(30):
            position, velocity = fly(position, velocity, (0.5, -3, 0), (0.5, 0.3, 0.4), 0.8, DT)
        motes("step 30")
        after = motes.particles()
        # One that grazes a wall may bounce a step apart in float.
        apart = np.abs(after["position"] - position).max(axis=1) + np.abs(after["velocity"] - velocity).max(axis=1)
        agree = apart < 1e-4
        assert agree.mean() > 0.995
        assert np.array_equal(after["color"], before["color"])


@pytest.mark.parametrize("speed, dt", [(1, DT), (500, DT), (3, 100), (1e12, 1)])
def test_newtonian_keeps_its_speed_and_its_box(live, speed, dt):
    motes = live("newtonian", "-n", 1000, "--set", f"start_speed={speed}", "--dt", dt)
    before = motes.particles()
    motes("step 200")
    after = motes.particles()
    assert np.array_equal(np.abs(after["velocity"]), np.abs(before["velocity"]))
    assert (np.abs(after["position"]) <= np.float32(motes.get("bounds"))).all()


def surface(params, rest, time):
    position = rest.copy()
    names = ("amplitude", "wavelength", "speed", "direction", "phase")
    for amplitude, wavelength, speed, direction, phase in list(zip(*(
            np.float32(params[name]).astype(float) for name in names)))[:params["wave_count"]]:
        angle = 2 * np.pi / wavelength * (rest[:, ::2] @ unit(direction) - speed * time) + phase
        position[:, 1] += amplitude * np.sin(angle)
        position[:, ::2] += params["steepness"] * amplitude * np.cos(angle)[:, None] * unit(direction)
    return position


@pytest.mark.parametrize("settings", [["steepness=0", "wave_count=8"], ["wave_count=50"], ["simulation.dt=28800"]])
def test_waves_follow_the_rule_even_after_a_day(live, settings):
    motes = live("waves", "-n", 1, *(word for setting in settings for word in ("--set", setting)))
    for _ in each_count(motes):
        # The last step is an ordinary one, as it is in a run that has taken all day.
        dt = motes.get("simulation.dt")
        for line in ("step 3", "set simulation.dt 1/60", "step", f"set simulation.dt {dt}"):
            motes(line)
        status, now = motes("status"), motes.particles()
        assert np.allclose(now["position"], surface(status["params"], now["rest"], status["time"]), atol=2e-5)


def test_the_sheet_of_waves_is_full_and_even_at_any_count(live):
    motes = live("waves", "-n", 1)
    for count in (63, 1000, 1024, 7919):
        motes(f"count {count}")
        motes("reset")
        rest = motes.particles()["rest"][:, ::2] / motes.get("extent")
        cells, _, _ = np.histogram2d(*rest.T, bins=2, range=[(-1, 1)] * 2)
        assert len(np.unique(rest, axis=0)) == count == cells.sum()
        assert np.abs(cells - count / 4).max() <= 0.6 * count**0.5
        assert np.allclose(rest.mean(axis=0), 0, atol=0.02)


def flock(params, position, velocity):
    size, radius, top = 2 * np.array(params["bounds"]), params["radius"], params["max_speed"]
    offset = position[None] - position[:, None]
    offset -= size * np.round(offset / size)
    distance2 = (offset**2).sum(axis=2) + np.diag(np.full(len(position), np.inf))
    near = (distance2 < radius**2)[:, :, None]
    crowd = near.sum(axis=1)
    mean = (near * velocity[None]).sum(axis=1) / np.maximum(crowd, 1)
    away = -(near * offset / (distance2[:, :, None] + 1e-12)).sum(axis=1)
    steer = (params["separation_weight"] * 0.016 * top * radius * away
             + params["alignment_weight"] * (mean + params["zeal"] * (top * unit(mean) - mean) - velocity)
             + params["cohesion_weight"] * top * (near * offset).sum(axis=1) / np.maximum(crowd, 1) / radius)
    velocity = velocity + (crowd > 0) * steer * 1.8 * DT
    velocity *= np.minimum(1, top / np.linalg.norm(velocity, axis=1, keepdims=True))
    position = position + velocity * DT
    return position - size * np.round(position / size), velocity, crowd[:, 0]


@pytest.mark.parametrize("paths", [[], ["--no-fast-paths"]], ids=["fast", "plain"])
def test_boids_follow_the_rule(live, paths):
    motes = live("boids", "-n", 1, *paths)
    for _ in each_count(motes):
        motes("step 20")
        before = motes.particles()
        motes("step")
        after = motes.particles()
        position, velocity, crowd = flock(motes("status")["params"], before["position"], before["velocity"])
        same = after["crowd"] == crowd
        assert same.mean() > 0.995
        assert np.allclose(after["velocity"][same], velocity[same], atol=2e-5)
        assert np.allclose(after["position"][same], position[same], atol=2e-6)


@pytest.mark.slow_as_hardware
def test_boids_flock_keep_moving_and_do_not_collapse(live):
    motes = live("boids", "-n", 2000)
    motes("step 300")
    now, params = motes.particles(), motes("status")["params"]
    distance = np.linalg.norm(now["position"][None] - now["position"][:, None], axis=2) + 9 * np.eye(2000)
    heading = unit(now["velocity"])
    assert (heading * heading[distance.argmin(axis=1)]).sum(axis=1).mean() > 0.9
    assert np.linalg.norm(now["velocity"], axis=1).mean() > 0.7 * params["max_speed"]
    assert np.median(distance.min(axis=1)) > 0.05 * params["radius"]


def test_boids_hold_their_density_and_follow_the_pointer(live):
    motes = live("boids", "-n", 1)
    for count in (50_000, 5000):
        for line in (f"count {count}", "reset", "step"):
            motes(line)
        assert motes("stats crowd")["mean"][0] == pytest.approx(32, rel=0.03)
    motes("pointer 0 0 0 down")
    motes("step 20")
    now = motes.particles()
    close = np.linalg.norm(now["position"][:, :2], axis=1) < 0.5
    assert (np.cross(now["position"], now["velocity"])[close, 2] > 0).mean() > 0.9


@pytest.mark.parametrize("name", ["attractors", "newtonian", "waves", "boids"])
def test_one_seed_gives_the_same_bytes(live, name):
    count, steps = (3001, 15) if runs_on_cpu(live("-n", 1)) else (1_000_003, 200)
    for label, seed in (("a", 7), ("b", 7), ("c", 8)):
        run(name, "-n", count, "--seed", seed, "--steps", steps, "--size", "160x90",
            "--save", label + ".ply", "--save", label + ".png")
    assert Path("a.ply").read_bytes() == Path("b.ply").read_bytes()
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
    assert (Path("a.ply").read_bytes() == Path("c.ply").read_bytes()) == (name == "waves")


def test_a_count_beyond_one_storage_block(live):
    shader = Path("wide.comp")
    shader.write_text("""
    struct Particle { vec3 position; uint id; vec4 a, b, c, d, e, f, g, h, i, j, k, l, m, n, o; };
    void spawn(inout Particle p) { p.id = sim.id; }
    void update(inout Particle p) { p.o.w += float(sim.id % 5u); p.position.x = sim.id == sim.count - 1u ? 0.0 : 99.0; }
    """)
    # 256 bytes each, so this is just past 128 MiB, or else past 2 GiB.
    probe = live("-n", 1)
    count = 600_000 if runs_on_cpu(probe) else 9_000_000
    if is_old_zink(probe):
        pytest.xfail("this driver misses the change from one block to the next")
    motes = live(shader, "-n", count, "--size", "64x64")
    motes("step 2")
    shader.write_text(shader.read_text().replace("uint id;", "float added; uint id;"))
    assert motes("stats id")["mean"] == [(count - 1) / 2]
    assert motes("stats o")["mean"][3] == 4
    assert motes(f"inspect {count - 1}")["fields"]["id"] == count - 1
    assert motes("pick 32 32")["id"] == count - 1
