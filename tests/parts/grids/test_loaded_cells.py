"""Cells that a scene loads are part of one change, and a scene starts as `reset` would."""

import pytest

from editing import plugin
from harness import run, write

TALLY = """struct Particle { vec3 position; float m; };
struct Cell { float a; };
uniform int n = 3;
uniform float reach = 1.0;
uniform float k = 1.0;
#pragma motes grid Cell g size=n,n box=reach
void update(inout Particle p) { p.m += k; g_add(vec3(-0.5), Cell(k)); }
"""


def cells(motes):
    motes("save cells.csv g")
    with open("cells.csv") as file:
        return file.read()


def prepare(text=TALLY):
    run(write("tally.comp", text), "-n", 2, "--steps", 1, "--save-grid", "g=g.npy", "--save-grid", "g=g.csv",
        "--save", "p.csv")
    return "tally.comp", "-n", 2


@pytest.mark.parametrize("history", ["0", "1MiB"])
def test_a_scene_whose_cells_will_not_load_changes_nothing(live, history):
    motes = live(*prepare(), "--history", history)
    write("bad.ini", "[simulation]\nbehaviour=tally.comp\n[parameters]\nn=6\nk=7\n[grids]\ng=g.npy\n")
    motes("step 200")
    before = motes.state()
    for line in ("use bad.ini", "use bad.ini preset"):
        assert "g.npy" in motes.refuses(line)
        assert motes.state() == before and motes.get("k") == 1
    if history != "0":
        motes("rewind 100")
        assert "nothing to undo" in motes.refuses("undo")


@pytest.mark.parametrize("file", ["g.npy", "g.csv"])
@pytest.mark.parametrize("size, changes", [("n,n", ["set n 6"]), ("n,n", ["set reach 2"]),
                                           ("n,n", ["set n@0 5", "set n@1 8"]), ("count", ["count 20"])])
def test_a_scene_opens_as_reset_does_after_a_loaded_grid_changes_shape(live, file, size, changes):
    motes = live(*prepare(TALLY.replace("size=n,n", "size=" + size)))
    for line in (f"load {file} g", *changes, "save first.ini", "reset"):
        motes(line)
    start = cells(motes)
    motes("step 3")
    later = cells(motes)
    for scene in ("first.ini", "second.ini"):
        again = live(scene)
        assert cells(again) == start
        again("step 3")
        assert cells(again) == later
        again("save second.ini")


def test_keeping_loads_none_of_a_scenes_cells_and_a_preset_no_points(live):
    motes = live(*prepare())
    head = "[parameters]\nk=2\n[grids]\ng=g.npy\n[simulation]\nbehaviour=tally.comp\n"
    write("cells.ini", head)
    write("points.ini", head + "load=p.csv\n")
    motes("step 50")
    before = cells(motes), motes("inspect 0")
    for line in ("preset cells", "use cells.ini keep", "preset points"):
        motes("set k 1")
        motes(line)
        assert (cells(motes), motes("inspect 0")) == before, line
        assert motes.get("k") == 2 and motes("status")["step"] == 50
    for line in ("save now.ini", "reset"):
        motes(line)
    again = live("now.ini")
    assert (cells(again), again("inspect 0")) == (cells(motes), motes("inspect 0"))


def test_rewind_keeps_the_detail_of_a_grid_that_a_hook_sizes(live):
    write("rule.comp", TALLY)
    motes = live(plugin(".before_step = before_step", """
        static void before_step(motes_host *host) { motes_set(host, "n", host->step < 70 ? 9 : 2); }"""), "-n", 2)
    motes("step 65")
    right = cells(motes)
    motes("step 10")
    motes("rewind 15")
    motes(f"step {65 - motes('status')['step']}")
    assert cells(motes) == right
