"""Keyframes and gliding presets: the curves, and what keeps them."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from harness import DRIFT, ROOT, read_csv, run, write

DT = ("--dt", 0.25, "-n", 4)


def follow(motes, name, steps):
    """The value now and after each step."""
    values = [motes.get(name)]
    for _ in range(steps):
        motes("step")
        values.append(motes.get(name))
    return np.array(values)


def test_values_pass_through_their_keys_and_never_overshoot(live):
    motes = live(DRIFT, *DT, "--set", "weight@0.5=1", "--set", "weight@1.5=9", "--set", "weight@2=9.5",
                 "--set", "weight@3=0", "--set", "camera.fov@0=30")
    assert list(motes.particles()["mass"]) == [1] * 4, "spawn sees the keys"
    values = follow(motes, "weight", 14)
    assert list(values[[0, 2, 6, 8, 12, 14]]) == [1, 1, 9, 9.5, 0, 0]
    assert (np.diff(values[2:9]) > 0).all() and (np.diff(values[8:13]) < 0).all()
    assert values[3] < 3, "it eases out of the first key"
    motes("reset")
    assert list(motes.particles()["mass"]) == [1] * 4 and motes.get("camera.fov") == 30

    motes("set timeline.curve linear")
    for line in ("gravity@0 0, 0, 0", "gravity@1 4, 8, 0", "frozen@0 false", "frozen@1 true",
                 "render.look@0 glow", "render.look@0.5 solid", "marks[1]@0 1, 1", "marks[1]@2 3, 5"):
        motes("set " + line)
    assert motes.get("render.look") == "glow"
    assert list(follow(motes, "frozen", 4)) == [False] * 4 + [True]
    assert motes.get("weight") == 5 and motes.get("marks") == [[0, 0], [2, 3]]
    # Each step used the value at its start.
    assert list(motes.particles()["velocity"][0, :2]) == [1 + 0.25 * 6, 0.25 * 12]
    assert motes.get("render.look") == "solid"
    motes("rewind 4")
    assert motes.get("weight") == 1 and motes.get("render.look") == "glow"

    # A sum of sixtieths falls just short of a whole second.
    for line in ("set simulation.dt 1/60", "reset", "unset frozen@1", "set frozen@0.1 true", "step 5"):
        motes(line)
    assert list(follow(motes, "frozen", 1)) == [False, True]


def test_a_loop_has_no_seam(live):
    motes = live(DRIFT, *DT, "--set", "timeline.loop=4")
    for time, value in ((0, 5), (1, 7), (3, 3), (4, 5)):
        motes(f"set weight@{time} {value}")
    values = follow(motes, "weight", 32)
    assert list(values[:16]) == list(values[16:32])
    assert values[17] - values[16] == pytest.approx(values[16] - values[15]) and values[17] > 5.4


def test_a_later_set_wins_until_unset_or_a_new_key(live):
    write("keys.ini", f"[simulation]\nbehaviour = {DRIFT}\n[parameters]\nweight@0 = 4\nweight = 1\nweight@1 = 8\n"
                      "marks@0 = 1, 2, 3, 4\n[camera]\nposition@4 = 0, 1, 3\n")
    motes = live("keys.ini", *DT)
    assert motes.get("weight") == 4 and motes.get("camera.position") == [0, 1, 3]
    motes("set WEIGHT 2")
    motes("set marks[0] 9, 9")
    assert list(follow(motes, "weight", 4)) == [2] * 5 and motes.get("marks") == [[9, 9], [3, 4]]
    motes("unset weight")
    assert motes.get("weight") == 8
    motes("set weight 2")
    motes("set weight@9 8")
    assert motes.get("weight") == 8 and motes.get("weight@9.0") == "8"

    write("keys.ini", Path("keys.ini").read_text().replace("weight = 1", "weight = 3").replace("@1 = 8", "@1 = 6"))
    assert motes.get("weight") == 6
    for time in (0, 1, 9):
        motes(f"unset weight@{time}")
    assert motes.get("weight") == 3

    before = motes.state()
    for line, words in (("set wieght@1 2", "did you mean 'weight'"), ("set weight@soon 2", "NAME@SECONDS"),
                        ("set weight@-1 2", "NAME@SECONDS"), ("set weight@1 heavy", "finite number"),
                        ("set simulation.count@1 5", "cannot follow keys"), ("set camera.fov@1 500", "from 0.1"),
                        ("unset weight@7", "no key at 7 s")):
        assert words in motes.refuses(line)
    assert motes.state() == before
    write("typo.ini", "[parameters]\n\nwieght@1 = 2\n")
    motes("use typo.ini")
    assert "wait for their parameter" in motes.stderr()


def test_scenes_snapshots_undo_and_edits_keep_the_keys(live):
    shader = Path(shutil.copy(DRIFT, "mine.comp"))
    motes = live(shader, *DT, "--set", "gravity@0=0,0,0", "--set", "gravity@3=3,1,2", "--set", "weight@0=7",
                 "--set", "weight=3", "--set", "render.bloom@2.5=1", "--set", "timeline.loop=5")
    for line in ("bind marks cc:3 0 2", "step 3", "save keys.ini", "save keys.motes", "step 5"):
        motes(line)
    later, particles = motes.state(), motes.particles()
    assert "gravity@3 = 3,1,2" in Path("keys.ini").read_text()
    motes("use " + str(DRIFT))
    assert motes.get("gravity") == [0, 0, 0] and motes.get("render.bloom") != 1
    motes("undo")
    assert motes.state() == later

    other = live(DRIFT, "-n", 4)
    other("load keys.motes")
    other("step 5")
    assert other.get("weight") == 3 and other.get("controls.marks") == "cc:3 0 2"
    assert (other.particles()["position"] == particles["position"]).all()
    other("use keys.ini")
    other("step 8")
    assert other.get("weight") == 7 and other.get("timeline.loop") == 5 and other.get("render.bloom") == 1
    assert (other.particles()["position"] == particles["position"]).all()

    gravity, text = motes.get("gravity"), shader.read_text()
    write(shader, text.replace("gravity", "pull").replace("marks", "signs"))
    assert motes.get("pull") == [0, 0, 0]
    assert "gravity, marks" in motes.stderr() and "wait" in motes.stderr()
    motes("save without.ini")
    other("use without.ini")
    write(shader, text)
    assert motes.get("gravity") == gravity and motes.get("controls.marks") == "cc:3 0 2"
    for line in ("use " + str(DRIFT), "use mine.comp"):
        motes(line)
    assert motes.get("gravity@3") == "3,1,2"


def test_a_preset_glides_in_and_keeps_the_particles(live):
    write("xdg-config/motes/scenes/drift-very-heavy.ini",
          f"[simulation]\nbehaviour = {DRIFT}\n[parameters]\nweight = 10\ngravity = 0, 4, 0\nmarks = 1, 1\n"
          "[render]\nexposure = 3\nlook = solid\n")
    motes = live(DRIFT, *DT, "--set", "timeline.fade=1", "--set", "timeline.curve=linear")
    motes("step 2")
    motes('preset "very heavy"')
    assert motes("status")["step"] == 2 and motes.get("render.look") == "solid"
    assert list(follow(motes, "weight", 2)) == [2, 4, 6] and motes.get("render.exposure") == 2
    motes("set marks 5, 5")
    assert motes.get("marks")[0] == [5, 5]
    motes("save middle.motes")
    assert list(follow(motes, "weight", 3)) == [6, 8, 10, 10]
    velocity = motes.particles()["velocity"]
    motes("load middle.motes")
    assert list(follow(motes, "weight", 3)) == [6, 8, 10, 10]
    assert (motes.particles()["velocity"] == velocity).all()
    for line in ("set weight 0", "use drift-very-heavy.ini"):
        motes(line)
    assert motes.get("weight") == 10 and motes("status")["step"] == 0
    for line in ("set weight 0", "set timeline.fade 0", "preset 0"):
        motes(line)
    assert motes.get("weight") == 10
    assert "no preset" in motes.refuses("preset 1")


def test_the_bundled_loop_ends_as_it_began():
    run(ROOT / "config/knot-loop.ini", "-n", 500, "--dt", 0.5, "--steps", 17, "--save", "%02d.csv")
    first, middle, again = (read_csv(f"{step:02d}.csv")["position"] for step in (1, 9, 17))
    assert abs(again - first).max() < 1e-4 < 0.1 < abs(middle - first).max()
