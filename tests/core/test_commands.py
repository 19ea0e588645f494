"""Commands, their replies, and the files that they come in."""

import json
import os
import random
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import DRIFT, MOTES, PATIENCE, build_plugin, run, wait_for, write, write_csv


def replies(script, *arguments):
    done = run(*arguments, "--commands", write("script.txt", script))
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.gpu
def test_time_and_values(live):
    motes = live(DRIFT, "-n", 6, "--dt", 0.25, "--seed", 3)
    assert motes("step") == {"ok": True, "step": 1}
    for line in ("set gravity 0,-4,0", "set gravity 0 -4 0", "set gravity = 0, -4, 0",
                 "set gravity=0,-4,0", 'SET Gravity "0, -4, 0"'):
        motes("unset gravity")
        assert motes.get("gravity") == [0, 0, 0]
        motes(line)
        assert motes.get("gravity") == [0, -4, 0]
    motes("set marks[1] 3,4")
    assert motes.get("marks[1]") == [3, 4]
    motes("step 2")
    assert motes("inspect 5")["fields"] == {
        "position": [0.5, -1, 1.5], "velocity": [1, -2, 3], "color": [1, 0.5, 0.25], "mass": 2,
        "kind": -1, "age": 3}
    expected = {
        "behaviour": "drift", "count": 6, "step": 3, "time": 0.75, "reloads": 0, "errors": [],
        "non_finite": 0, "paused": True,
        "params": {"gravity": [0, -4, 0], "weight": 2, "marks": [[0, 0], [3, 4]], "frozen": False},
        "fields": {"position": "vec3", "velocity": "vec3", "color": "vec3", "mass": "float",
                   "kind": "int", "age": "uint"}}
    status = motes("status")
    assert {name: status[name] for name in expected} == expected
    motes("resume")
    assert not motes("status")["paused"] and motes("status")["step"] == 3

    motes("count 8")
    assert motes.particles()["age"].tolist() == [3] * 6 + [0] * 2
    motes("set camera.position 1,2,3")
    motes("reset")
    assert [motes.get(name) for name in ("gravity", "simulation.seed", "camera.position",
                                         "simulation.count", "simulation.behaviour")] == [
        [0, -4, 0], 3, [1, 2, 3], 8, "drift"]
    assert motes("status")["time"] == 0 and not motes.particles()["age"].any()
    for work in ("step", "draw", "frame", "transfer"):
        motes("set render.size 16x16")
        assert len(motes(f"time {work} 2")["milliseconds"]) == 2
    assert motes("status")["step"] == 4


@pytest.mark.gpu
def test_use_and_keep(live):
    write("a.comp", DRIFT.read_text())
    write("b.comp", DRIFT.read_text())
    motes = live("a.comp", "-n", 6, "--set", "weight=7")
    motes("set camera.position 1,2,3")
    motes("step 2")
    before = motes.particles()
    motes("use b.comp keep")
    assert motes.get("weight") == 2 and motes.get("camera.position") == [1, 2, 3]
    assert motes("status")["step"] == 2
    np.testing.assert_equal(motes.particles(), before)
    motes("use a.comp")
    assert motes.get("weight") == 7 and motes.get("camera.position") != [1, 2, 3]
    assert motes("status")["step"] == 0


@pytest.mark.gpu
def test_pointer_and_frame(live):
    write("follow.comp", """struct Particle { vec3 position; };
        void update(inout Particle p) { if (sim.pointer_down) p.position += sim.pointer; }""")
    motes = live("follow.comp", "--load", write_csv("in.csv", "x,y,z", [[0, 0, 0], [2, 2, 2]]))
    for line in ("pointer 5 5 5", "step", "pointer 10 20 30 DOWN", "step", "key x", "frame"):
        motes(line)
    assert motes.particles()["position"].tolist() == [[10, 20, 30], [12, 22, 32]]
    assert motes.get("camera.target") == pytest.approx([11, 21, 31])


@pytest.mark.gpu
def test_a_failed_command_changes_nothing(live):
    write("broken.comp", "struct Particle { vec3 position; };\nvoid update(inout Particle p) { x }")
    write("half.ini", "[camera]\nfov = 20\n[parameters]\nweight = 9\ngravity = up\n")
    write("huge.ini", "[simulation]\nbehaviour = boids\nseed = 9\ncount = 4G\n")
    write("late.csv", "x,y,z\n" + "1,2,3\n" * 50 + "1,two,3\n")
    write("text.so", "not a library")
    motes = live(DRIFT, "--load", write_csv("far.csv", "x,y,z", [[0, 0, 0], [1e30, 0, 0]]))
    for line in ("set weight 3", "pointer 1 2 3 down", "step 2"):
        motes(line)
    before = motes.state(), motes("status"), motes.get("simulation.load")
    for line, message in {
        "stpe": "did you mean 'step'?",
        "step -1": "whole number",
        "step 1.5": "whole number",
        "step 1 2": "usage: step [N]",
        "set weight": "usage: set NAME VALUE",
        "set wieght 1": "did you mean 'weight'?",
        "set seed 1": "did you mean 'simulation.seed'?",
        "get look": "did you mean 'render.look'?",
        "set weight nan": "finite number",
        "set weight 1,5": "write decimals with a point",
        "set gravity 1,2": "takes 3 numbers",
        "set gravity 1,2,inf": "finite number",
        "set marks[2] 1,2": "marks[0] to marks[1]",
        "set simulation.dt 0": "must be from",
        "get camera.fob": "did you mean 'camera.fov'?",
        "unset wieght": "did you mean 'weight'?",
        "use boidz": "did you mean 'boids'?",
        "use broken.comp keep": "broken.comp:2: error",
        "use text.so": "text.so",
        "use half.ini": "half.ini:5: error",
        "use huge.ini": "too many",
        "use boids now": "`keep`",
        "count 0": "must be from 1",
        "count 4G": "too many",
        "load late.csv": "late.csv:52: error",
        "load missing.ply": "cannot read it",
        "load my scan.ply": "double quotes",
        'load "my scan.ply': "never closed",
        "pointer 4 5 nan": "finite number",
        "pointer 4 5 6 sideways": "not down",
        "frame": "too far",
        "inspect 2": "from 0 to 1",
        "watch 2": "from 0 to 1",
        "stats mas": "did you mean 'mass'?",
        "save nowhere/out.csv": "cannot write it",
        "save out.las": "must end in",
        "record out.avi": ".mp4",
        "record stop": "nothing is being recorded",
        "time nap 1": "not 'nap'",
    }.items():
        assert message in motes.refuses(line), line
        assert (motes.state(), motes("status"), motes.get("simulation.load")) == before, line


def test_a_failed_switch_is_not_where_rewind_goes(live):
    write("drift.comp", DRIFT.read_text())
    crashes = build_plugin("crashes", """
        #include <motes/plugin.h>
        #include <signal.h>
        static void start(motes_host *host) { raise(SIGSEGV); }
        MOTES_PLUGIN(.shader_file = "drift.comp", .start = start);
        """)
    motes = live(DRIFT, "-n", 4)
    for line in ("step 2", "use drift.comp keep", "step 3"):
        motes(line)
    for _ in range(100):  # So that some crash meets a tick of the hooks' watchdog.
        motes.refuses(f"use {crashes} keep")
    motes("step")
    assert motes("rewind")["step"] == 2


def test_a_plugin_spoils_neither_replies_nor_state(live):
    write("drift.comp", DRIFT.read_text())
    motes = live(build_plugin("noisy", """
        #include <motes/plugin.h>
        #include <signal.h>
        #include <stdio.h>
        static void start(motes_host *host) { puts("hello"); fflush(stdout); }
        static void pointer(motes_host *host, const motes_pointer_event *event) { raise(SIGSEGV); }
        MOTES_PLUGIN(.shader_file = "drift.comp", .count = 4, .start = start, .pointer = pointer);
        """))
    assert motes.stderr() == "hello\n"
    before = motes.state()
    assert "pointer" in motes.refuses("pointer 1 2 3 down")
    assert motes.state() == before


def test_command_files_as_people_save_them():
    clean = 'set weight 5\nreset\nstep 2\ninspect 1\nsave "a #1; b.csv"\n'
    expected = replies(clean, DRIFT, "-n", 2)
    assert [reply["ok"] for reply in expected] == [True] * 5
    os.remove("a #1; b.csv")
    messy = ("\ufeff# Caf\u00e9\r\n\r\n \t\r\n  SET\tWeight\u00a0\"5\"  # heavier\r\n\tReset\r"
             + "#" + "long " * 40000 + "\nstep" + " " * 100000 + "2 ; twice\n"
             + 'Inspect 1\nsave "a #1; b.csv"')
    assert replies(messy, DRIFT, "-n", 2) == expected and os.path.exists("a #1; b.csv")


def test_every_line_gets_one_reply_in_json():
    pieces = [bytes([byte]) for byte in range(256) if byte not in b'\r\n']
    pieces += [b"\xf4\x90\x80\x80", b"\xed\xa0\x80", b"\xf8\x88\x80\x80\x80", b"\xc0\x80"] * 9
    generator = random.Random(1)
    lines = [command + b" x" + b"".join(generator.choices(pieces, k=12))
             for command in (b"get", b"stats", b"load", b"no") for _ in range(50)]
    lines += [b"x" * 3000000, 'load "\u00e9\U0001f41d\\"\\\\.csv"'.encode(), b"quit", b"step"]
    answers = replies(b"\n".join(lines), DRIFT, "-n", 2)
    assert [answer["ok"] for answer in answers] == [False] * 202 + [True]
    assert "limited to" in answers[-3]["error"]
    assert answers[-2]["error"].startswith('\u00e9\U0001f41d"\\.csv: error')


def test_replies_that_cannot_be_written_fail_the_run():
    with open("/dev/full", "w") as full:
        done = subprocess.run([MOTES, DRIFT, "-n2", "--headless", "--commands", "-"], stdout=full,
                              input=b"step\n", stderr=subprocess.PIPE, timeout=PATIENCE)
    assert done.returncode == 1 and b"cannot write replies" in done.stderr


@pytest.mark.needs("series")
def test_an_interrupted_script_does_not_pass_for_a_finished_one(background):
    process = background(DRIFT, "-n", 2, "--commands", write("script.txt", "step 1e12\nstep\n"),
                         "--save", "end.csv", "--save", "%d.csv", "--every", 5,
                         stdout=subprocess.PIPE)
    wait_for(Path("5.csv").exists)
    process.send_signal(signal.SIGINT)
    assert "interrupted at step" in json.loads(process.communicate(timeout=PATIENCE)[0])["error"]
    assert process.returncode == 1 and not os.path.exists("end.csv")
