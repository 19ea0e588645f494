"""Scenes, presets and snapshots mean what they meant when they were saved, and open no device."""

import fcntl
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import DRIFT, build_plugin, run, write
from sounds import LISTENER, ffmpeg, stand_in_devices, tone, write_wav

FLOW = """struct Particle { vec3 position; float seen; };
struct Cell { vec2 wind; float heat, age; };
uniform int n = 2;
uniform float fresh = 1.0;
#pragma motes grid Cell Air size=n
#pragma motes passes blow
void spawn(inout Cell c) { c = Cell(vec2(fresh), fresh, fresh); }
void blow(inout Cell c) { c.wind += 1.0; c.heat += 1.0; c.age += 1.0; }
void spawn(inout Particle p) { p.seen = Air_at(vec3(0)).heat; }
"""

SIZED = """struct Particle { vec3 position; };
struct Cell { float v; };
uniform int n = 32; // [4, 32]
uniform float reach = 1.0; // [0, 2]
uniform float other = 0.0;
#pragma motes grid Cell g size=n box=reach
void spawn(inout Particle p) { p.position.x = 0.03 * float(sim.id) - 0.3; }
void update(inout Particle p) { g_add(p.position, Cell(1.0 + other)); }
"""


def cells(motes):
    motes("save cells.npy Air")
    air = np.load("cells.npy").ravel()
    return np.column_stack([air["wind"], air["heat"], air["age"]]).tolist()


def test_reset_returns_to_loaded_fields_and_spawns_the_rest(live):
    write("heat.csv", "heat\n7\n8\n")
    motes = live(write("flow.comp", FLOW), "-n", 1, "--load-grid", "Air=heat.csv")
    for line in ("step 3", "load " + write("wind.csv", "wind_y\n4\n5\n") + " Air", "step",
                 "load " + write("poke.csv", "i,age\n1,99\n") + " Air", "set fresh 2",
                 "save run.motes", "reset"):
        motes(line)
    right = [[2, 4, 7, 2], [2, 5, 8, 2]]
    assert cells(motes) == right and motes.particles()["seen"] == 7.5
    os.remove("heat.csv")
    for lines in (["load " + write("points.csv", "x,y,z\n0,0,0\n")], ["load run.motes", "reset"],
                  ["save whole.ini", "use whole.ini"], ["set n 8", "set n 2", "reset"]):
        motes("step")
        for line in lines:
            motes(line)
        assert cells(motes) == right, lines
    motes("use flow.comp")
    assert cells(motes) == [[2, 2, 2, 2]] * 2


def test_a_scene_from_a_resumed_run_has_its_loaded_points(live):
    write("in.csv", "x,y,z,vy\n1,2,3,4\n5,6,7,8\n")
    run(DRIFT, "--load", "in.csv", "--steps", 3, "--save", "run.motes")
    motes = live("run.motes")
    for line in ("save a.ini", "reset"):
        motes(line)
    right = motes.particles()
    motes("use a.ini")
    np.testing.assert_equal(motes.particles(), right)


def test_a_scene_names_its_grids(live):
    write("piece/flow.comp", FLOW)
    write("piece/some.csv", "i,heat\n1,9\n")
    run("piece/flow.comp", "-n", 1, "--load-grid", "Air=piece/some.csv", "--steps", 2, "--save", "piece/a.ini")
    assert "[grids]\nAir = some.csv\n" in Path("piece/a.ini").read_text()
    os.rename("piece", "moved")
    motes = live("moved/a.ini")
    assert cells(motes) == [[1, 1, 1, 1], [1, 1, 9, 1]] and motes.particles()["seen"] == 5
    motes("step 2")
    before = motes.state()
    for text, message in (("Air = none.csv", "bad.ini:2: error: there is no file"),
                          ("Air = " + write("long.csv", "heat\n1\n2\n3\n"), "it has 3 rows")):
        assert message in motes.refuses("use " + write("bad.ini", "[grids]\n" + text))
        assert motes.state() == before
    motes("use " + write("old.ini", "[grids]\nSea = long.csv"))
    assert "has no grid 'Sea'" in motes.stderr()


@pytest.mark.parametrize("drive", [["set n@0 32", "set n@1 9", "set reach@0 1", "set reach@2 2"],
                                   ["bind n level", "bind reach level"]])
def test_driven_sizes_resume_undo_and_rewind_exactly(live, drive):
    write_wav("song.wav", tone(220, 3) * np.linspace(0.3, 1, 3 * 48000))
    motes = live(write("sized.comp", SIZED), "-n", 20, "--audio", "song.wav")
    for line in ["step 5", *drive, "step 55", "save run.motes"]:
        motes(line)

    def go_on():
        for line in ("set other 1", "step 5", "set other 0"):
            motes(line)
        return motes.state()

    motes("set other 0")
    paused, right = motes.state(), go_on()
    for lines in (["rewind 5"], ["load run.motes", "set other 0"],
                  ["load run.motes", "set other 0", "use " + str(DRIFT), "undo"]):
        for line in lines:
            motes(line)
        motes("save cells.npy g")
        assert motes.state() == paused, lines
        assert go_on() == right, lines


def test_a_size_is_checked_whatever_drives_it(live):
    motes = live(write("sized.comp", SIZED), "-n", 20)
    for drive in ("set n@0 16", "bind n level"):
        motes(drive)
        motes("step")
        before = motes.state()
        for line in ("set n 0", "set n@5 0", "set reach -1", "set n 2000000000"):
            assert "grid 'g'" in motes.refuses(line)
            assert motes.state() == before
    motes("bind reach level")
    motes("set other 1")
    assert "must be above zero" in motes.refuses("step")
    stuck = motes.state()
    motes("load state.motes")
    assert motes.state() == stuck


def test_a_scene_holds_only_what_was_chosen(live):
    shutil.copy(DRIFT, "drift.comp")
    plugin = build_plugin("hooked", r"""
        #include <motes/plugin.h>
        static void key(motes_host *host, const motes_key_event *e) { motes_suggest(host, "weight", 80); }
        MOTES_PLUGIN(.shader_file = "drift.comp", .count = 4, .key = key);""")
    motes = live(plugin)
    for line in ("key b", "set gravity 1,2,3", "set marks 5,6", "set render.bloom 1", "save a.ini"):
        motes(line)
    assert Path("a.ini").read_text() == ("[simulation]\nbehaviour = hooked.so\n\n[render]\nbloom = 1\n\n"
                                         "[parameters]\ngravity = 1, 2, 3\nmarks[0] = 5, 6\n")


def test_a_scene_opens_without_the_parameters_that_have_gone(live):
    shutil.copy(DRIFT, "drift.comp")
    motes = live(write("a.ini", "[simulation]\nbehaviour = drift.comp\ncount = 4\n[parameters]\n"
                       "wieght = 1\nspeed = 3\nmarks[7] = 1, 1\nmap = gone.png\ngravity = 9\n"))
    assert motes.get("gravity") == [9, 9, 9]
    for words in ("a.ini:5: ", "did you mean 'weight'", "'simulation.speed'", "marks[7]", "'map'"):
        assert words in motes.stderr()
    write("drift.comp", DRIFT.read_text() + "uniform float speed = 1.0;\n")
    assert motes.get("speed") == 3


def test_a_preset_never_changes_the_code(live):
    for folder in ("piece", "other"):
        write(f"{folder}/drift.comp", DRIFT.read_text())
    write("xdg-config/motes/scenes/drift-heavy.ini",
          "[simulation]\nbehaviour = ../../../other/drift.comp\n[parameters]\nweight = 7\n")
    write("piece/light.ini", "[simulation]\nbehaviour = drift.comp\n[parameters]\nweight = 1\n")
    write("piece/foreign.ini", "[simulation]\nbehaviour = ../other/drift.comp\n")
    motes = live("piece/drift.comp", "-n", 4, "--journal", "take.txt")
    assert "no preset" in motes.refuses("preset foreign")
    for line, weight in (("preset light", 1), ("preset heavy", 7), ("preset 1", 1),
                         ("use drift-heavy.ini preset", 7)):
        motes("set render.bloom 2")
        motes(line)
        motes("step")
        assert motes.get("weight") == weight and motes.get("render.bloom") < 1
        assert os.path.samefile(motes("status")["shader"], "piece/drift.comp")
    right = motes.state()
    motes.close()
    run("piece/drift.comp", "-n", 4, "--commands", "take.txt", "--save", "again.motes")
    assert Path("again.motes").read_bytes() == right


def test_a_snapshot_keeps_its_values_and_song_through_links_and_moves(live):
    write("piece/listener.comp", LISTENER)
    os.symlink("piece/listener.comp", "current.comp")
    write_wav("piece/input", tone(220, 1))
    motes = live("current.comp", "-n", 4, "--audio", "piece/input", "--set", "dial=3",
                 "--set", "controls.knob=level")
    for line in ("step 5", "save piece/run.motes", "step 5"):
        motes(line)
    right = motes.particles()
    shutil.copy("piece/run.motes", "moved.motes")
    os.symlink("piece/run.motes", "link.motes")
    write("listener.comp", DRIFT.read_text())
    motes("load link.motes")
    os.remove("listener.comp")
    for name in (None, "piece/run.motes", "moved.motes"):
        if name:
            motes("load " + name)
        motes("step 5")
        np.testing.assert_equal(motes.particles(), right)


def test_only_the_user_opens_a_capture_device(live):
    environment = {**os.environ, **stand_in_devices(tone(440, 5))}
    write("listener.comp", LISTENER)
    motes = live("listener.comp", "-n", 4, "--audio", "input", env=environment)
    for line in ("step", "save theirs.motes", "save theirs.ini", "reset", "set audio.source none", "undo"):
        motes(line)
    assert motes.get("audio.source") == "" and "microphone.raw" in motes.stderr()

    motes = live("theirs.motes", env=environment)
    for line in ("use theirs.ini", "preset theirs"):
        motes(line)
    write("theirs.ini", Path("theirs.ini").read_text().replace("= input", "= input:other"))
    motes("step")
    assert "microphone.raw" not in motes.stderr() and motes.get("audio.source") == ""
    assert motes.stderr().count("--audio input,") == 3 and "--audio input:other" in motes.stderr()

    write("xdg-config/motes/default.ini", "[audio]\nsource = input\n")
    said = run("theirs.motes", "--save", "copy.motes", env=environment).stderr
    assert "microphone.raw" in said and "stays closed" not in said


def test_resume_takes_the_last_whole_run_of_a_closed_window():
    folder = Path(os.environ["XDG_STATE_HOME"], "motes")
    folder.mkdir()
    paths = [folder / f"run_{step}-{os.getpid()}.motes" for step in range(4)]
    run(DRIFT, "-n", 50, "--commands", "-", input="".join(f"save {path}\nstep\n" for path in paths))
    damaged = bytearray(paths[2].read_bytes())
    damaged[-20] ^= 1
    paths[2].write_bytes(damaged)
    for time, path in enumerate(paths):
        os.utime(path, (time, time))
    with open(paths[3]) as of_open_window:
        fcntl.flock(of_open_window, fcntl.LOCK_EX)
        done = run("--resume", "--commands", "-", input="status\n")
    assert json.loads(done.stdout)["step"] == 1 and f"{paths[2].name}: it is corrupt" in done.stderr


def test_runs_kept_for_undo_hold_no_decoder(live):
    write("video.comp", "struct Particle { vec3 position; };\nuniform sampler2D map;\n"
          "void update(inout Particle p) { p.position += texture(map, vec2(0.3)).rgb; }\n")
    ffmpeg("-f", "lavfi", "-i", "testsrc2=s=160x120:d=4", "-pix_fmt", "yuv420p", "clip.mp4")
    motes = live("video.comp", "-n", 4, "--set", "map=clip.mp4")
    for line in ("step 20", "save run.motes", "step 20"):
        motes(line)
    right = motes.state()
    for line in ("load run.motes", "reset", "set map none"):
        motes(line)
    children = subprocess.run(["ps", "-o", "comm=", "--ppid", str(motes.process.pid)], capture_output=True)
    assert b"ffmpeg" not in children.stdout
    motes("undo")
    motes("step 20")
    assert motes.state() == right


def test_any_time_step_that_a_float_holds_runs(live):
    write("clock.comp", "struct Particle { vec3 position; };\nuniform float k = 0.0;\n"
          "void update(inout Particle p) { p.position = vec3(sim.dt, k, motes_phase(0.125 / sim.dt)); }\n")
    motes = live("clock.comp", "-n", 1, "--set", "timeline.curve=linear")
    for dt in (1.17549435e-38, 1e-30, 1e-15, 3e13, 1e30):
        for line in ("use clock.comp", f"set simulation.dt {dt}", f"set simulation.speed {60 * dt}",
                     f"set timeline.loop {8 * dt}", "set k@0 0", f"set k@{8 * dt} 8", "step 11"):
            motes(line)
        np.testing.assert_allclose(motes.particles()["position"][0], [dt, 2, 0.25], rtol=1e-5)
        assert motes("rewind 1")["step"] == 0
        motes(f"unset k@{8 * dt}")
    motes("set simulation.dt 3.4028235e38")
    for dt in ("1e-39", "1e39", "0"):
        assert "must be from" in motes.refuses("set simulation.dt " + dt)


@pytest.mark.needs("journal")
def test_stored_numbers_that_are_too_small_for_a_float_open_with_a_notice(live):
    write("a.comp", "struct Particle { vec3 position; }; uniform vec2 k = vec2(1);\nvoid update(inout Particle p) {}")
    motes = live(write("a.ini", "[simulation]\nbehaviour = a.comp\ncount = 1\n[parameters]\nk = 9.99995e-41, 3\n"))
    assert motes.get("k") == [0, 3] and "a.ini:5: a number in parameters.k is too small" in motes.stderr()
    take = "# To play this again, start motes as before, with --commands and this file.\nset k 2,1e-77\nget k\n"
    done = run("a.comp", "-n", 1, "--commands", write("take.txt", take))
    assert '"value":[2,0]' in done.stdout and "take.txt:2: a number is too small" in done.stderr
