"""`undo` brings back the whole run as it was before anything that replaced it."""

import random
import shutil

import pytest

from harness import DRIFT, write


@pytest.mark.gpu
def test_any_series_of_changes_can_be_undone_and_redone(live):
    write("points.csv", "x,y,z\n1,2,3\n4,5,6\n")
    write("scene.ini", "[simulation]\nbehaviour = attractors\ncount = 9\nseed = 4\n[camera]\nfov = 20\n")
    motes = live(shutil.copy(DRIFT, "."), "-n", 40)
    motes("save early.motes")
    changes = ["reset", "count 7", "load points.csv", "load early.motes", "use scene.ini", "use attractors",
               "use drift.comp keep", "set simulation.count 50"] * 2
    chance = random.Random(5)
    chance.shuffle(changes)
    states = []
    for change in changes:
        motes(f"step {chance.randint(1, 4)}")
        motes(f"set render.exposure {chance.randint(1, 9)}")
        if motes("status")["behaviour"] == "drift":
            motes(f"set weight {chance.randint(1, 9)}")
        states.append(motes.state())
        motes(change)
    states.append(motes.state())
    motes("set window.size 99x77")
    for state in reversed(states[:-1]):
        motes("undo")
        assert motes.state() == state
    assert "nothing to undo" in motes.refuses("undo") and motes.get("window.size") == "99x77"
    for state in states[1:]:
        motes("redo")
        assert motes.state() == state
    motes("undo")
    motes("reset")
    assert "nothing to redo" in motes.refuses("redo")


def test_a_run_that_does_not_fit_is_not_skipped_over(live):
    motes = live(DRIFT, "-n", 32, "--history", "8K")
    motes("count 3200")
    motes("reset")
    assert "history budget" in motes.refuses("undo")
    assert motes("status")["count"] == 3200


def test_undo_follows_edits_made_meanwhile(live):
    motes = live(shutil.copy(DRIFT, "."), "-n", 3)
    motes("step 5")
    motes("use attractors")
    write("drift.comp", DRIFT.read_text() + "uniform float added = 3.0;\n")
    assert motes("undo")["step"] == 5 and motes.get("added") == 3
