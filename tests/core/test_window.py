"""The real window under Xvfb, with real keys and a real mouse. None of this needs the panel."""

import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from desktop import desktop_fixture, until, window_fixture  # noqa: F401
from harness import MOTES, PATIENCE, build_plugin, read_csv, run, write

SMALL = dict(size=(200, 120))
BARE = ("--set", "window.panel=false", "--set", "camera.position=0,0,4")
DOTS = """struct Particle { vec3 position; float age; };
uniform float rate = 1.0;
void spawn(inout Particle p) { p.position = vec3(float(sim.id) - 1.0, 0.0, 0.0); }
void update(inout Particle p) { p.age += rate; }
vec4 shade(Particle p) { return vec4(0.0, 1.0, 0.0, 1.0); }
float draw_radius(Particle p) { return 0.2; }
"""
RUNAWAY = DOTS.replace("p.age += rate;", "for (int i = 0; i < int(rate); i++) p.age += sin(p.age);")


def camera(motes):
    return np.array([motes.get("camera.position"), motes.get("camera.target")])


def in_window(desktop, *arguments, **options):
    return run(*arguments, "--size", "64x48", headless=False, env=desktop.environment(), **options)


def test_keys_switch_behaviour_and_reach_the_plugin(window):
    motes = window("attractors", "-n", 200, "--paused", *BARE, **SMALL)
    plugins = ["attractors", "newtonian", "waves", "boids"]

    def switch(key, name):
        motes.keys(key)
        until(lambda: motes("status")["behaviour"] == name)

    for number in (4, 3, 2, 1):
        switch(number, plugins[number - 1])
    assert motes.title() == "attractors - motes (paused)"

    for line in ("attractor_count 2", "next_mass 0.01", "camera.position 0,0,5",
                 "camera.target 0,0,0"):
        motes("set " + line)
    motes.click(100, 60)
    assert motes.get("attractor_count") == 3
    assert motes.get("attractors[2]")[:3] == pytest.approx(motes.get("camera.target"), abs=0.05)
    motes.click(100, 60, holding="shift")
    assert motes.get("attractor_count") == 2
    motes.click(150, 30, holding="alt")
    assert motes.get("origin")[0] > 1 and motes.get("attractor_count") == 2
    motes.act("mousemove", 50, 30)
    motes.keys("o", "x", "bracketright")
    assert motes.get("origin")[0] < -1 and motes.get("attractor_count") == 1
    assert motes.get("next_mass") > 0.011
    motes.drag((50, 30), (90, 30))
    assert motes.get("attractor_count") == 1

    motes.keys("period", "period", "shift+Tab")
    status = motes("status")
    assert (status["behaviour"], status["step"]) == (plugins[1], 2)
    switch(3, "waves")
    assert motes("status")["step"] == 0
    switch("ctrl+Tab", plugins[1])
    assert motes("status")["step"] == 2


def test_a_shader_is_edited_broken_and_mended_while_it_runs(window):
    editor = write("bin/vim", '#!/bin/sh\nprintf "%s\\n" "$@" > said.tmp; mv said.tmp said\n')
    os.chmod(editor, 0o755)
    path = Path(write("my $(dots) %s.comp", DOTS))
    motes = window(path, "-n", 3, *BARE, **SMALL, VISUAL="bin/vim -n", EDITOR="false")
    until(lambda: motes("status")["step"] > 2)
    until(lambda: motes.pixels()[60, 100, 1] > motes.pixels()[60, 100, 0] + 20)

    write(path, DOTS.replace("p.age += rate", "p.age += wrong"))
    error, = until(lambda: motes("status")["errors"])
    assert error["line"] == 4
    until(lambda: path.name + ":4: error" in motes.title())
    step = motes("status")["step"]
    until(lambda: motes("status")["step"] > step)
    motes.keys("e")
    until(Path("said").exists)
    assert Path("said").read_text().splitlines() == ["-n", "+4", str(path.resolve())]
    children = Path("/proc/{0}/task/{0}/children".format(motes.process.pid))
    # The editor is reaped, which leaves only the process that compiled the saves.
    until(lambda: len(children.read_text().split()) <= 1)

    motes.keys("space")
    before = motes("status")
    assert before["paused"]
    write(path, DOTS.replace("vec4(0.0, 1.0,", "vec4(1.0, 0.0,"))
    until(lambda: not motes("status")["errors"])
    until(lambda: motes.pixels()[60, 100, 0] > motes.pixels()[60, 100, 1] + 20)
    after = motes("status")
    assert (after["errors"], after["reloads"], after["step"]) == ([], 1, before["step"])
    assert motes("inspect 0")["fields"]["age"] == before["step"]
    assert motes.stderr().count(":4: error") == 1 and "error" not in motes.title()

    motes.keys("period", "period")
    assert motes("status")["step"] == before["step"] + 2
    motes.keys("BackSpace")
    assert motes("status")["step"] == before["step"]
    motes.keys("r")
    assert motes("status")["step"] == 0
    motes.desktop.xdotool("key", "ctrl+q")
    assert motes.process.wait(PATIENCE) == 0


def test_the_mouse_moves_both_cameras_and_picks(window):
    follows = DOTS.replace("p.age += rate;", "p.age = sim.pointer_down ? sim.pointer.x : -9.0;")
    motes = window(write("dots.comp", follows), "-n", 3, "--paused", *BARE, **SMALL)
    unit = 60 / np.tan(np.radians(22.5)) / 4
    motes.click(round(100 + unit), 60)
    assert motes.get("simulation.watch") == 2
    motes.click(round(100 - unit), 60, holding="ctrl")
    assert motes.get("simulation.watch") == 0
    motes.act("mousemove", 100, 60, "mousedown", 3, "mousemove", round(100 + 2 * unit), 60)
    motes.act("key", "period", "mouseup", 3)
    assert motes("inspect 0")["fields"]["age"] == pytest.approx(2, abs=0.05)
    motes.keys("period")
    assert motes("inspect 0")["fields"]["age"] == -9

    motes.drag((100, 60), (100 + round(unit), 60), button=2)
    assert camera(motes) == pytest.approx(np.array([[-1, 0, 4], [-1, 0, 0]]), abs=0.03)
    motes.keys("f")
    assert camera(motes)[1] == pytest.approx([0, 0, 0], abs=1e-5)
    distance = np.linalg.norm(camera(motes)[0])
    motes.drag((100, 60), (120, 70))
    position, target = camera(motes)
    assert position[0] < 0 < position[1] and not target.any()
    assert np.linalg.norm(position) == pytest.approx(distance)
    motes.act("click", 4)
    assert np.linalg.norm(camera(motes)[0]) < 0.95 * distance

    motes("set camera.position 0,0,4")
    motes.keys("c")
    assert motes.get("camera.mode") == "fly"
    for key, axis, sign in [("w", 2, -1), ("d", 0, 1), ("space", 1, 1), ("Shift_L", 1, -1)]:
        start = camera(motes)
        motes.act("keydown", key)
        until(lambda: sign * (camera(motes) - start)[0, axis] > 0.01)
        motes.act("keyup", key)
        moved = camera(motes) - start
        assert moved[0] == pytest.approx(moved[1], abs=1e-4)
    assert motes("status")["paused"]
    start = camera(motes)
    for _ in range(2):
        motes.act("mousemove_relative", 20, 0)
    position, target = camera(motes)
    assert (position == start[0]).all() and target[0] > start[1, 0]
    motes.keys("Escape", "l")
    assert (motes.get("camera.mode"), motes.get("render.look")) == ("orbit", "solid")


def test_l_comes_round_and_a_mended_fault_plays_on(window):
    motes = window(write("dots.comp", DOTS), "-n", 3, *BARE, "--set", "simulation.loop_budget=50", **SMALL)
    write("dots.comp", RUNAWAY.replace("int(rate)", "int(rate) + 99"))
    stopped = until(lambda: (status := motes("status"))["paused"] and status)
    write("dots.comp", DOTS)
    until(lambda: motes("status")["step"] > stopped["step"])
    motes("pause")
    write("dots.comp", DOTS + "\n")
    until(lambda: motes("status")["reloads"] == 3)
    assert motes("status")["paused"]

    if {"solid", "soft"} <= set(motes("resources")["parts"]):
        for looks in ("glow solid glow", "surface glow solid surface", "soft glow solid soft"):
            first, *rest = looks.split()
            motes("set render.look " + first)
            for look in rest:
                motes.keys("l")
                assert motes.get("render.look") == look


@pytest.mark.needs("recording")
def test_sizes_screenshots_drops_and_idling(window):
    write("dots.comp", DOTS)
    build_plugin("counts", """#include <motes/plugin.h>
        #include <stdio.h>
        static void mark(motes_host *host) { fputs("drawn\\n", stderr); }
        MOTES_PLUGIN(.shader_file = "dots.comp", .markers = mark);""")
    motes = window("counts.so", "-n", 3, "--paused", "--set", "camera.position=0,0,4", **SMALL)
    until(lambda: "drawn" in motes.stderr())

    def draws_while_waiting():
        start = motes.stderr().count("drawn")
        for _ in range(5):
            motes.act("sleep", 0.05)
        return motes.stderr().count("drawn") - start

    until(lambda: draws_while_waiting() == 0)
    motes.act("windowunmap", "--sync", motes.id)
    motes("resume")
    assert draws_while_waiting() == 0 and motes("status")["step"] == 0
    motes.act("windowmap", "--sync", motes.id, "windowfocus", "--sync", motes.id)
    until(lambda: motes("status")["step"] > 0)

    for width, height in [(1, 1), (1, 300), (450, 1), (161, 97)]:
        motes.act("windowsize", "--sync", motes.id, width, height)
        until(lambda: motes.get("window.size") == f"{width}x{height}")
        step = motes("status")["step"]
        until(lambda: motes("status")["step"] > step)
    write("motes-0001.png", "mine")
    motes.keys("p", "F12")
    assert Path("motes-0001.png").read_text() == "mine"
    assert Image.open("motes-0002.png").size == (161, 97)
    motes("set window.size 120x90")
    until(lambda: "120x90" in motes.desktop.xdotool("getwindowgeometry", motes.id))

    motes.keys("F11")
    assert motes.get("window.fullscreen") is True
    motes.keys("Escape")
    assert motes.get("window.fullscreen") is False
    motes.keys("F9", "period", "period", "F9")
    assert Path("motes-0001.mp4").stat().st_size > 0

    motes.drop(write("bad.csv", "x,y,z\n1,2\n"))
    assert "bad.csv" in motes.stderr() and motes.get("simulation.fit") is False
    motes.drop(write('a "far" cloud #1.csv', "x,y,z\n1000,0,0\n3000,0,0\n"))
    assert motes("status")["count"] == 2 and abs(motes.particles()["x"]).max() < 2
    motes.drop("dots.comp")
    assert motes("status")["behaviour"] == "dots"


def test_what_is_broken_at_the_start_waits_for_its_fix(window):
    write("dots.comp", DOTS.replace("p.age += rate", "p.age += wrong"))
    write("scene.ini", "[simulation]\nbehaviour = dots.comp\ncount = 3\n[render\n")
    motes = window("scene.ini", "--paused", "--log", "log.csv", **SMALL, VISUAL="no-such-editor")
    status = motes("status")
    assert status["behaviour"] is None and status["errors"][0]["line"] == 4
    motes.keys("e", "r", "x")
    motes.click(50, 50)
    assert "cannot start the editor no-such-editor" in motes.stderr()
    motes.refuses("use nothing")
    write("scene.ini", "[simulation]\nbehaviour = dots.comp\ncount = 3\n")
    until(lambda: "dots.comp:4: error" in motes.title())
    assert "dots.comp:4: error" in motes.stderr() and not Path("log.csv").exists()
    write("dots.comp", DOTS)
    until(lambda: motes("status")["behaviour"] == "dots")
    status = motes("status")
    assert (status["errors"], status["count"], status["paused"]) == ([], 3, True)
    assert Path("log.csv").exists()


def test_other_failures_at_the_start_end_the_run(desktop):
    write("dots.comp", DOTS)
    write("junk.so", "not a library")
    write("bad.csv", "x,y,z\n1,2\n")
    for arguments, cause in [(["boidz"], "boids"), (["dots.comp", "--set", "rat=1"], "rate"),
                             (["gone.comp"], "gone.comp"), (["junk.so"], "junk.so"),
                             (["dots.comp", "--load", "bad.csv"], "bad.csv")]:
        assert cause in in_window(desktop, *arguments, status=1).stderr


def test_steps_and_scripts_are_exact(desktop):
    write("dots.comp", DOTS)
    in_window(desktop, "dots.comp", "-n", 3, "--steps", 37, "--set", "simulation.speed=9",
              "--save", "end.csv")
    assert read_csv("end.csv")["age"].tolist() == [37] * 3
    in_window(desktop, "dots.comp", "-n", 3, "--steps", 0, "--save", "end.csv")
    assert read_csv("end.csv")["age"].tolist() == [0] * 3

    command = [MOTES, "dots.comp", "-n", "3", "--size", "64x48", "--commands",
               write("script", "step 5\n" + "resources\n" * 20 + "status\n"), "--save", "end.csv"]
    with subprocess.Popen(command, env=desktop.environment(), stdout=subprocess.PIPE) as motes:
        try:
            assert [json.loads(motes.stdout.readline()) for _ in range(22)][-1]["step"] == 5
            shown = desktop.xdotool("search", "--sync", "--onlyvisible", "--pid", motes.pid)
            desktop.xdotool("windowfocus", "--sync", shown, "key", "F12")
            until(Path("motes-0001.png").exists)
            motes.send_signal(signal.SIGINT)
            assert motes.wait(PATIENCE) == 0
        finally:
            motes.kill()
    assert read_csv("end.csv")["age"][0] >= 5


def test_a_fault_is_told_once_and_fails_a_counted_run(desktop, window):
    arguments = (write("loop.comp", RUNAWAY), "-n", 3, "--set", "rate=5000",
                 "--set", "simulation.loop_budget=100")
    done = in_window(desktop, *arguments, "--steps", 5, status=1)
    assert done.stderr.count("loop.comp:4: error") == 1
    motes = window(*arguments, **SMALL)
    until(lambda: motes("status")["faults"])
    motes.drag((50, 50), (90, 60))
    assert motes("status")["paused"] and motes.stderr().count("loop.comp:4: error") == 1
    motes("set rate 1")
    motes.keys("space")
    until(lambda: motes("status")["step"] > 0 and "error" not in motes.title())
    # No command is sent from here on: `status` would do the counting itself.
    write("loop.comp", DOTS.replace("p.age += rate;", "p.age = exp(1e9 * rate);"))
    until(lambda: "3 of 3 particles are not finite" in motes.stderr())
