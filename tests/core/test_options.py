"""The command line, and what it says when motes cannot start."""

import os
import re

import pytest

from drivers import DRIVERS
from harness import DRIFT, read_csv, run, write


@pytest.mark.parametrize("arguments, message", [
    ("--cuont 5", "unknown option '--cuont'; did you mean '--count'?"),
    ("-q", "unknown option '-q'"),
    ("--steps", "--steps needs a value"),
    ("--paused=1", "--paused takes no value"),
    ("one two", "not both 'one' and 'two'"),
    ("-n 0", "must be from 1"),
    ("-n -5", "whole number"),
    ("-n 1.5", "whole number"),
    ("-n 1,000", "takes one value"),
    ("-n 5G", "must be from 1 to 4000000000"),
    ("--seed 4294967296", "from 0 to 4294967295"),
    ("--dt nan", "finite number"),
    ("--dt 1/0", "finite number"),
    ("--dt 0", "must be from"),
    ("--size 640", "WIDTHxHEIGHT"),
    ("--size 99999x10", "must be from 1 to 16384"),
    ("--steps -1", "whole number"),
    ("--every 0", "from 1"),
    ("--fps inf", "--fps takes"),
    ("--set radius", "NAME=VALUE"),
    ("--set render.lok=glow", "did you mean 'render.look'?"),
    ("--set render.look=gow", "did you mean 'glow'?"),
    ("--set camera.position=1,inf,3", "finite number"),
    ("--save out.txt", ", .motes or .ini"),
    ("--record out.png", "numbered pattern"),
    ("--log out.txt", ".csv"),
    ("--steps 1 --commands -", "--steps cannot go with --commands"),
    ("--gpu 0", "--gpu is for --headless"),
    ("--headless --log out.csv", "add --steps"),
    ("--headless --record out.mp4", "add --steps"),
    ("--headless --save %d.csv", "add --steps"),
    ("--load a.csv --log ./a.csv", "--log would overwrite"),
    ("--save a.csv --log a.csv", "--log would overwrite"),
    ("--commands take.txt --journal take.txt", "--journal would overwrite"),
    ("--log a.csv --journal ./a.csv", "--log would overwrite"),
    ("--record a.mp4 --journal a.mp4", "--journal would overwrite"),
])
def test_bad_usage(arguments, message):
    done = run(*arguments.split(), status=2, headless=False)
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert not done.stdout and not os.listdir()


@pytest.mark.parametrize("arguments, message", [
    (["boidz"], "unknown behaviour 'boidz'; did you mean 'boids'?"),
    (["missing.comp"], "missing.comp: error: cannot read it"),
    ([DRIFT, "--set", "gravty=1"], "unknown parameter 'gravty'; did you mean 'gravity'?"),
    ([DRIFT, "--set", "weight=1e39"], "weight cannot be 1e39: that is too large for a float"),
    ([DRIFT, "--load", "points.las"], "points.las: motes loads ."),
    ([DRIFT, "--commands", "missing.txt"], "missing.txt: error: cannot read it"),
    ([DRIFT, "--steps", "1e15", "--save", "nowhere/out.csv"], "nowhere/out.csv: error"),
    (["boids", "-n", "4G"], "a count of 4000000000 is too many"),
    (["--gpu", 99], "GPU 99 does not exist"),
])
def test_failure_at_start_up(arguments, message):
    done = run("-n", 10, *arguments, status=1)
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert not done.stdout


def test_no_display():
    assert "use --headless" in run(status=1, headless=False).stderr


def test_old_opengl():
    environment = {**os.environ, "MESA_GL_VERSION_OVERRIDE": "3.3"}
    assert "needs OpenGL 4.3" in run(status=1, env=environment).stderr


@pytest.mark.gpu
def test_every_spelling_of_a_flag():
    write("-odd.comp", DRIFT.read_text())
    done = run("--headless", "--gpu=0", "-n0.005k", "--seed=3", "--dt", "1/4", "--steps=2",
               "--set", "Gravity = 0, -4, 0", "--set=parameters.weight=5", "--save", "OUT.CSV",
               "--", "-odd.comp", headless=False)
    assert not done.stdout and not done.stderr
    out = read_csv("OUT.CSV")
    assert out["velocity"].tolist() == [[1, -2, 3]] * 5 and (out["mass"] == 5).all()


@pytest.mark.gpu
def test_a_software_renderer_lowers_only_a_default_count(live):
    motes = live(DRIFT)
    software = "llvmpipe" in motes("resources")["gpu"]
    integrated = "integrated" in motes.stderr()
    assert motes("status")["count"] == (20000 if software else 71000 if integrated else 250000)
    motes(f'use "{DRIFT}"')
    assert motes.stderr().count("software renderer") == software
    motes = live(DRIFT, "-n", "300k")
    assert motes("status")["count"] == 300000 and not motes.stderr()


def test_an_integrated_card_gets_a_count_between_the_two_defaults(live):
    motes = live(DRIFT, env={**os.environ, **DRIVERS["fake"]})
    assert motes("status")["count"] == 71000
    motes("use newtonian")
    assert motes("status")["count"] == 200000
    assert motes.stderr().count("Intel is an integrated or small GPU, so the default count is lowered to 71000;") == 1
    assert motes.stderr().count("lowered") == 1


def test_version():
    assert re.match(r"motes \d+\.\d+", run("--version", headless=False).stdout)
