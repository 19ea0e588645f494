"""A saved run goes on as if it had never stopped."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from harness import DRIFT, FIXTURES, build_plugin, read_csv, run, write

COUNTER = """
    #include <motes/plugin.h>
    static void start(motes_host *host) { *(double *)host->data = 100; }
    static void configure(motes_host *host) { motes_suggest(host, "weight", host->step + 5); }
    static void before_step(motes_host *host) {
        motes_set(host, "gravity", 0.1 * ++*(double *)host->data + host->pointer[0]);
    }
    MOTES_PLUGIN(.shader_file = "drift.comp", .data_size = sizeof(double), .data_version = %d,
                 .start = start, .configure = configure, .before_step = before_step);
    """


def check_it_continues(live, target):
    motes = live(target, "-n", 700, "--seed", 5, "--dt", "1/70")
    for line in ("step 4", "pointer 0.3 0.2 0.1 down", "key ]", "count 777", "frame", "step 5",
                 "save half.motes"):
        motes(line)
    halfway = motes("status")
    motes("step 9")
    whole = motes.state()
    run("half.motes", "--steps", 9, "--save", "resumed.motes")
    assert Path("resumed.motes").read_bytes() == whole
    for line in ("set simulation.seed 6", "set simulation.dt 1", "pointer 1 1 1", "count 50",
                 "set camera.fov 20", "step", "load half.motes"):
        motes(line)
    assert motes("status")["params"] == halfway["params"]
    motes("step 9")
    assert motes.state() == whole


@pytest.mark.gpu
@pytest.mark.parametrize("behaviour", ["boids", "attractors"])
def test_bundled_behaviours_continue(live, behaviour):
    check_it_continues(live, behaviour)


def test_a_data_block_continues_until_its_version_changes(live):
    shutil.copy(DRIFT, ".")
    check_it_continues(live, build_plugin("counter", COUNTER % 1))
    build_plugin("counter", COUNTER % 2)
    motes = live("half.motes")
    motes("step")
    assert motes.get("gravity") == pytest.approx([10.4] * 3) and motes.get("weight") == 14


def test_only_what_configure_suggested_ends_when_it_next_runs(live):
    shutil.copy(DRIFT, ".")
    motes = live(build_plugin("crowd", """
        #include <motes/plugin.h>
        static void configure(motes_host *h) { if (h->count > 10) motes_suggest(h, "weight", 20); }
        static void key(motes_host *h, const motes_key_event *e) { motes_suggest(h, "gravity", 3); }
        MOTES_PLUGIN(.shader_file = "drift.comp", .count = 20, .configure = configure, .key = key);
        """))
    for line in ("key x", "save a.motes", "load a.motes"):
        motes(line)
    assert motes.get("weight") == 20
    motes("count 5")
    assert (motes.get("weight"), motes.get("gravity")) == (2, [3, 3, 3])


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_still_opens(live, version):
    motes = live(FIXTURES / f"drift-v{version}.motes")
    status = motes("status")
    assert (status["behaviour"], status["count"], status["step"], status["time"]) == (
        "drift", 3, 2, 0.5)
    assert status["params"] == {"gravity": [0, -4, 0], "weight": 2, "marks": [[0, 0], [3, 4]],
                                "frozen": False}
    assert motes.get("simulation.seed") == 3 and motes.get("camera.position") == [1, 2, 3]
    motes("step")
    particles = motes.particles()
    assert particles["position"].tolist() == [[x, -2.25, 1.5] for x in (0, 0.5, 1)]
    assert particles["kind"].tolist() == [1, 0, -1] and particles["age"].tolist() == [3] * 3

    motes(f'load "{FIXTURES}/newtonian-v{version}.motes"')
    assert motes("status")["behaviour"] == "newtonian" and motes("step")["step"] == 3
    particles = motes.particles()
    assert particles["position"].tolist() == [[0.75, -1.5, 0], [1, 0.5, 2.25]]
    assert particles["velocity"].tolist() == [[1, -3, 0], [0, -3, -1]]
    assert particles["color"].tolist() == [[1, 0, 0], [0, 0.5, 0.25]]


def test_it_opens_after_the_fields_change_and_after_a_move(live):
    write("work/rules/a.comp", DRIFT.read_text())
    run("work/rules/a.comp", "-n", 3, "--steps", 2, "--set", "gravity=1,2,3",
        "--save", "work/a.motes", "--save", "before.csv")
    shutil.copy("work/a.motes", "alone.motes")
    shutil.copytree("work", "moved")
    write("moved/rules/a.comp", """
        struct Particle { float heat; vec2 velocity; float age; vec3 position; };
        uniform vec3 gravity;
        uniform float weight = 8.0;
        void spawn(inout Particle p) { p.heat = weight; }
        void update(inout Particle p) {}""")
    motes, before = live("moved/a.motes"), read_csv("before.csv")
    assert motes("inspect 2")["fields"] == {
        "heat": 8, "velocity": pytest.approx(before["velocity"][2, :2]), "age": 2,
        "position": pytest.approx(before["position"][2])}
    assert motes.get("gravity") == [1, 2, 3] and motes("status")["step"] == 2

    motes("load alone.motes")
    np.testing.assert_equal(motes.particles(), before)
    shutil.rmtree("work")
    motes("load alone.motes")  # It holds the shader's text.
    np.testing.assert_equal(motes.particles(), before)
    other = live(DRIFT, "--load", "alone.motes")
    np.testing.assert_equal(other.particles(), before)
    assert other.get("gravity") == [0, 0, 0]


def test_a_damaged_snapshot_leaves_the_run_alone(live):
    motes = live(DRIFT, "-n", 40)
    good = motes.state()
    for line in ("set gravity 1", "set camera.fov 20", "step 2"):
        motes(line)
    before = motes.state()
    places = [*range(0, 32, 3), *range(32, len(good), 211), len(good) - 9, len(good) - 1]
    damaged = [good[:at] for at in places] + [good + b"\0"]
    damaged += [good[:at] + bytes([good[at] ^ 0x10]) + good[at + 1:] for at in places]
    for content in damaged:
        assert motes.refuses("load " + write("bad.motes", content)).startswith("bad.motes: error")
    assert "newer motes" in motes.refuses("load " + write("new.motes", good[:8] + b"\3" + good[9:]))
    assert motes.state() == before
    run("bad.motes", "--save", "out.csv", status=1)
    assert not os.path.exists("out.csv")


def test_flags_count_again_after_a_snapshot(live):
    run(DRIFT, "-n", 9, "--seed", 2, "--save", "other.motes")
    motes = live(DRIFT, "-n", 5, "--seed", 7)
    motes("load other.motes")
    assert (motes.get("simulation.count"), motes.get("simulation.seed")) == (9, 2)
    motes(f'use "{DRIFT}"')
    assert (motes.get("simulation.count"), motes.get("simulation.seed")) == (5, 7)


@pytest.mark.gpu
def test_reset_after_a_resume_goes_back_to_the_loaded_points(live):
    write("points.csv", "x,y,vz\n1,2,3\n4,5,6\n")
    first = live(DRIFT, "--load", "points.csv")
    start = first.particles()
    first("step 3")
    whole = first.state()
    os.remove("points.csv")
    motes = live("state.motes")
    assert motes.state() == whole
    motes("reset")
    np.testing.assert_equal(motes.particles(), start)
    assert start["position"][:, :2].tolist() == [[1, 2], [4, 5]]


def test_a_snapshot_and_the_guard_work_while_the_shader_is_broken(live):
    motes = live(shutil.copy(DRIFT, "."), "-n", 5)
    motes("step 2")
    good = motes.state()
    motes("step")
    write("drift.comp", "not GLSL")
    motes("load state.motes")
    assert motes.state() == good and motes("status")["errors"]
    for budget in (0, 50):
        motes(f"set simulation.loop_budget {budget}")
    assert motes("step")["step"] == 3
    write("drift.comp", DRIFT.read_text() + "\n")
    assert not motes("status")["errors"]
