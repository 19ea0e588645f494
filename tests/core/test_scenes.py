"""Scenes, and which of several values wins."""

import itertools
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from harness import DRIFT, build_plugin, run, write, write_csv


@pytest.fixture(autouse=True)
def shader(private_folder):
    write("study/drift.comp", DRIFT.read_text())


def scene(path, text=""):
    return write(path, "[simulation]\nbehaviour = drift.comp\ncount = 5\n" + text)


def test_later_wins(live):
    os.rename(build_plugin("layers", r"""
        #include <motes/plugin.h>
        MOTES_PLUGIN(.shader_file = "drift.comp", .count = 4,
                     .settings = "window.size = 9x9\ncamera.fov = 10\nrender.bloom = 1\n"
                                 "render.exposure = 1\nrender.point_size = 1\n");
        """), "study/layers.so")
    write("xdg-config/motes/default.ini", "[simulation]\nbehaviour = ../../study/layers.so\n"
          "[render]\nbloom = 2\nexposure = 2\npoint_size = 2\n")
    write("a.ini", "[render]\nexposure = 3\npoint_size = 3\n[parameters]\nweight = 3\nfrozen = on")
    motes = live("--set", "render.point_size=4", "a.ini", "--set", "weight=4")
    expected = {"simulation.behaviour": "layers", "camera.fov": 10, "window.size": "1280x720",
                "render.bloom": 2, "render.exposure": 3, "render.point_size": 4, "frozen": True,
                "weight": 4}
    assert {name: motes.get(name) for name in expected} == expected
    assert not motes.stderr()
    motes("unset render.point_size")
    assert motes.get("render.point_size") == 3


@pytest.mark.parametrize("text, message", [
    ("[render]\n\nlook = shiny\n", "default.ini:3: error: render.look is glow"),
    ("[parameters]\nweight = 1\n", "default.ini:2: error: parameters.weight belongs to one"),
])
def test_a_bad_config_file_is_named(text, message):
    write("xdg-config/motes/default.ini", text)
    assert message in run(status=1).stderr


def test_a_scene_is_the_same_whatever_ran_before(live):
    write("study/scenes/in.csv", "x,y,z\n1,2,3\n")
    write("study/scenes/a.ini", "[simulation]\nbehaviour = ../drift.comp\nload = in.csv\nseed = 7\n"
          "[parameters]\nmarks[1] = 1, 2\n[window]\nsize = 64x32\n")
    motes = live("study/scenes/a.ini")
    first = motes.state()
    assert motes.particles()["position"].tolist() == [[1, 2, 3]]
    other = scene("study/b.ini", "dt = 2\n[parameters]\nweight = 9\n[window]\nsize = 10x10\n"
                  "[camera]\nfov = 20\n[render]\nlook = solid\n")
    for line in (f"use {other}", "set gravity 1,1,1", "set marks 5,5,5,5", "set simulation.seed 8",
                 "set camera.position 9,9,9", "pointer 1 2 3 down", "step 3"):
        motes(line)
    assert motes.get("window.size") == "64x32"
    motes("use study/scenes/a.ini")
    assert motes.state() == first


def test_only_flags_reach_into_a_scene(live):
    motes = live(write("a.ini", "[simulation]\nbehaviour = boids\n"), "-n", 50, "--seed", 4)
    first = motes.state()
    for line in ("count 900", "set simulation.seed 5", "set simulation.dt 1", "use a.ini"):
        motes(line)
    assert motes.state() == first


def test_scenes_as_people_save_them_and_their_mistakes(live):
    motes = live(scene("study/a.ini", "[parameters]\ngravity = 1, 2, 3\n[render]\nlook = solid\n"))
    clean = motes.state()
    write("study/B.INI", "\ufeff; " + "long " * 100 + "seed = 4\r\n\r\n[ Simulation ] # note\r\n"
          '  Behaviour = "drift.comp" ; note\r\n\t\tCOUNT=5\r\n[Parameters]\r\n'
          " Gravity = 1, 2, 3 # note\r\n[render]\r\nlook = 'Solid'")
    motes("use study/B.INI")
    assert motes.state() == clean
    for text, message in {
        "[rendr]\nlook = glow": "2: error: unknown section [rendr]; did you mean 'render'?",
        "[paramters]\nweight = 1": "2: error: unknown section [paramters]; did you mean 'param",
        "[render]\nlok = glow": "2: error: unknown setting 'render.lok'; did you mean 'render.look",
        "[simulation]\nbehavior = boids": "did you mean 'simulation.behaviour'?",
        "[simulation]\nlod = a.csv": "did you mean 'simulation.load'?",
        "[simulation]\nbehaviour = biods": "2: error: unknown behaviour 'biods'; did you mean",
        "[parameters]\nweight = 0,5": "2: error: weight takes one value",
        "[window]\nsize = big": "2: error: window.size",
        "count = 5": "1: error: 'count' is outside any section",
    }.items():
        assert message in motes.refuses("use " + write("bad.ini", text)), text
    assert motes.state() == clean


def test_a_saved_scene_starts_the_same_run(live):
    write_csv("study/scan #1.csv", "x,y,z", [[0, 0, 0], [10, 20, 30], [5, 1, 2]])
    motes = live("study/drift.comp", "--load", "study/scan #1.csv", "--fit", "--dt", "1/7")
    os.mkdir("study/scenes")
    for line in ("set simulation.seed 4000000000", "set gravity 0.1,1e-20,-3.3333333",
                 "set marks[1] 1,2", "set frozen no", "set render.look solid", "frame", "reset",
                 "save study/scenes/a.ini", "step 3"):
        motes(line)
    shutil.copytree("study", "moved")
    again = live("moved/scenes/a.ini")
    again("step 3")
    np.testing.assert_equal(again.particles(), motes.particles())
    assert "moved" in again("status")["shader"]
    again("save moved/scenes/b.ini")
    assert Path("moved/scenes/b.ini").read_text() == Path("study/scenes/a.ini").read_text()


def test_a_plugin_in_the_current_folder_is_saved_by_its_path():
    source = '#include <motes/plugin.h>\nMOTES_PLUGIN(.shader_file = "drift.comp", .count = 4);'
    run(os.path.dirname(build_plugin("study/study", source)), "--save", "a.ini")
    assert "behaviour = study/study.so" in Path("a.ini").read_text()


def test_a_scene_is_watched_but_saving_it_is_no_edit(live):
    write("study/a.ini", "[simulation]\nbehaviour = ./drift.comp\n")
    motes = live("study/a.ini", "-n", 5)
    motes("set weight 2")
    motes("step 3")
    before = motes.state()
    motes("save study/a.ini")
    assert motes.state() == before and motes("status")["reloads"] == 0
    write("study/a.ini", Path("study/a.ini").read_text().replace("weight = 2", "weight = 6"))
    assert motes.get("weight") == 6 and motes("status")["step"] == 3


def test_a_preset_is_found_by_its_file_name_unless_one_is_here(live):
    motes = live("waves-ripples.ini", "-n", 4)
    assert motes.get("simulation.behaviour") == "waves"
    for folder, seed in (("xdg-config/motes/scenes", 11), (".", 12)):
        write(f"{folder}/waves-ripples.ini", f"[simulation]\nbehaviour = waves\nseed = {seed}\n")
        motes("use waves-ripples.ini")
        assert motes.get("simulation.seed") == seed
    assert "cannot read" in motes.refuses("use ./waves-sunset.ini")


ARRAYS = {
    "": [[0, 0], [0, 0]],
    "marks = 1,2,3,4": [[1, 2], [3, 4]],
    "marks[1] = 7,7": [[0, 0], [7, 7]],
    "marks = 1,2,3,4\nmarks[1] = 7,7": [[1, 2], [7, 7]],
    "marks[1] = 7,7\nmarks = 5,6,3,4": [[5, 6], [7, 7]],
    "Marks = 9,9\nmarks[1] = 7,7": [[9, 9], [7, 7]],
}


def test_an_edited_array_is_what_a_fresh_start_would_give(live):
    motes = live(scene("study/a.ini"))
    for before, after in itertools.permutations(ARRAYS, 2):
        scene("study/a.ini", "[parameters]\n" + before)
        motes("use study/a.ini")
        assert motes.get("marks") == ARRAYS[before], before
        scene("study/a.ini", "[parameters]\n" + after)
        assert motes.get("marks") == ARRAYS[after], (before, after)


def test_editing_one_item_leaves_another_that_was_set(live):
    motes = live(scene("study/a.ini", "[parameters]\nmarks = 1,2,3,4\nmarks[1] = 7,7"))
    motes("set marks[0] 9,9")
    for text, item in (("marks = 1,2,3,4\nmarks[1] = 8,8", [8, 8]), ("marks = 1,2,3,4", [3, 4]),
                       ("", [0, 0])):
        scene("study/a.ini", "[parameters]\n" + text)
        assert motes.get("marks") == [[9, 9], item], text


@pytest.mark.parametrize("flag, path", [("--log", "study/in.csv"), ("--journal", "study/in.csv"),
                                        ("--journal", "study/drift.comp")])
def test_what_a_scene_reads_is_not_written_over(flag, path):
    write("study/in.csv", "x,y,z\n1,2,3\n")
    before = Path(path).read_text()
    done = run(scene("study/a.ini", "load = in.csv\n"), "--steps", 1, flag, path, status=1)
    assert "this run reads it" in done.stderr and Path(path).read_text() == before


def test_a_key_removed_while_its_parameter_is_away_stays_removed(live):
    motes = live(scene("study/a.ini", "[parameters]\nweight = 5"))
    write("study/drift.comp", DRIFT.read_text().replace("weight", "heft"))
    assert motes.get("heft") == 2
    scene("study/a.ini")
    assert not motes("status")["errors"]
    write("study/drift.comp", DRIFT.read_text())
    assert motes.get("weight") == 2


def test_a_saved_scene_still_loads_its_snapshot(live):
    run("study/drift.comp", "-n", 5, "--steps", 7, "--save", "study/run.motes")
    live(scene("study/a.ini", "load = run.motes\n"))("save b.ini")
    assert live("b.ini")("status")["step"] == 7


def test_no_half_typed_scene_restarts_the_run(live):
    write_csv("study/start.csv", "x,y,z", [[1, 2, 3]] * 5)
    whole = "[simulation]\nbehaviour = drift.comp\nload = start.csv\ncount = 5\n[parameters]\nweight = 6\n"
    motes = live(write("study/a.ini", whole))
    motes("set gravity 3")
    motes("step 7")
    before, params = motes.particles(), motes("status")["params"]
    for text in [whole[:end] for end in range(len(whole))] + [" \n", whole.replace("= ", "= ./", 2)]:
        write("study/a.ini", text)
        status = motes("status")
        assert (status["step"], status["count"]) == (7, 5), text
        assert text.strip() or "it is empty" in status["errors"][0]["message"]
    write("study/a.ini", whole)
    np.testing.assert_equal(motes.particles(), before)
    assert motes("status")["params"] == params and not motes("status")["errors"]


def test_what_an_edit_of_a_scene_replaced_can_be_had_back(live):
    motes = live(scene("study/a.ini"))
    motes("step 70")
    before = motes.particles()
    write("study/a.ini", "[simulation]\nbehaviour = drift.comp\ncount = 1\n")
    assert motes("status")["count"] == 1 and motes("rewind")["step"] == 70
    np.testing.assert_equal(motes.particles(), before)
    write("study/a.ini", "[simulation]\nbehaviour = newtonian\ncount = 1\n")
    assert motes("status")["step"] == 0 and motes("undo")["step"] == 70
    assert motes("status")["behaviour"] == "drift"
    np.testing.assert_equal(motes.particles(), before)
