"""Going back to the copies that are made at intervals and before each reload."""

import numpy as np
import pytest

from editing import edit, fields, shader, spoil, start

pytestmark = pytest.mark.gpu

COPY = 256 * 16  # Bytes in a copy of 256 particles of four words.


def rule(note=0, update="p.a += k; p.position = p.position.yzx * 1.001;"):
    return shader(update, f"uniform float k = 1.0; // {note}")


def steps_kept(motes):
    return motes("status")["history"]


def test_an_edit_that_blew_up_is_undone(live):
    motes = start(live, rule(), "--dt", 0.125, count=256)
    assert "no copy" in motes.refuses("rewind")
    motes("step 70")
    before = motes.particles()
    edit(motes, rule(update="p.position *= 1e30;"))
    for line in ("step 130", "set k 2", "resume"):
        motes(line)
    spoil(motes, "oops")
    assert motes("status")["non_finite"] == 256
    assert motes("rewind")["step"] == 70
    status = motes("status")
    assert (status["time"], status["paused"], status["non_finite"]) == (8.75, True, 0)
    assert status["params"] == {"k": 2}
    assert all(np.array_equal(before[name], values) for name, values in motes.particles().items())
    motes("step 2")
    assert motes("status")["non_finite"] == 256, "the code is not rewound"
    assert steps_kept(motes) == [0, 60, 70]


def test_repeated_and_by_steps(live):
    motes = start(live, rule())
    motes("step 130")
    assert [motes("rewind")["step"] for _ in range(3)] == [120, 60, 0]
    assert "oldest" in motes.refuses("rewind")
    for note in (1, 2):
        motes("step 70")
        edit(motes, rule(note))
    motes("step 60")
    assert steps_kept(motes) == [0, 60, 70, 120, 140, 180]
    assert [motes("rewind")["step"] for _ in range(3)] == [140, 70, 60]
    motes("step 190")
    assert [motes(f"rewind {steps}")["step"] for steps in (10, 1, 61)] == [240, 180, 60]
    assert "oldest" in motes.refuses("rewind 61") and fields(motes)["a"] == 60
    motes("reset")
    assert steps_kept(motes) == []


def test_a_reload_that_fails_is_not_one_to_rewind_to(live):
    motes = start(live, rule(), "--set", "simulation.loop_budget=10")
    motes("step 5")
    edit(motes, rule(1))
    motes("step 5")
    spoil(motes, shader("", "void spawn(inout Particle p) { while (p.b < 99.0) p.b++; }", "float b;"))
    assert motes("rewind")["step"] == 5


def test_across_changes_of_fields_and_count(live):
    grid = "#pragma motes neighbours radius=0.3 box=1"
    motes = start(live, shader("for_each_neighbour(n) p.a += n.offset.x;", grid), count=300)
    motes("step 62")
    replayed = motes.particles()
    assert motes("rewind")["step"] == 60
    motes("step 2")
    assert np.array_equal(motes.particles()["a"], replayed["a"])
    edit(motes, shader("", "", "float typo;"))
    motes("count 10")
    edit(motes, shader("", "", "float a, fresh;"))
    motes("rewind")
    motes("rewind")
    got = motes.particles()
    assert np.array_equal(got["a"], replayed["a"]) and not got["fresh"].any()


def test_interval_copies_are_evicted_first(live):
    motes = start(live, rule(), "--history", 3 * COPY, count=256)
    motes("step 10")
    edit(motes, rule(1))
    motes("step 300")
    assert steps_kept(motes) == [10, 240, 300]
    for note in (2, 3):
        edit(motes, rule(note))
        motes("step 100")
    assert steps_kept(motes) == [10, 310, 410]
    edit(motes, rule(4))
    assert steps_kept(motes) == [310, 410, 510]
    motes(f"set simulation.history {COPY}")
    assert steps_kept(motes) == [510]
    motes("set simulation.history 0")
    edit(motes, rule(5))
    motes("step 60")
    assert "history is off" in motes.refuses("rewind") and "does not fit" not in motes.stderr()


def test_a_state_that_does_not_fit_is_said_once(live):
    motes = start(live, rule(), "--history", COPY - 1, count=256)
    motes("step 130")
    edit(motes, rule(1))
    assert "does not fit" in motes.refuses("rewind")
    assert steps_kept(motes) == [] and motes.stderr().count("does not fit") == 1
