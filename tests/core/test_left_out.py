"""Whatever the build, asking for a part either works or names the option that brings it."""

import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import DRIFT, MOTES, PATIENCE, write

pytestmark = pytest.mark.any_build
SHADER = "struct Particle { vec3 position; float mass; };\n%s\nvoid update(inout Particle p) {}\n"


@pytest.mark.parametrize("option, arguments, declaration", [
    ("grids", (), "struct Cell { float a; };\n#pragma motes grid Cell cells"),
    ("conserve", (), "#pragma motes conserve mass"),
    ("shapes", (), "void draw(Particle p) { motes_line(p.position, vec3(1), 0.1, vec4(1)); }"),
    ("samplers", (), "uniform sampler2D photo; // [image]"),
    ("solid", ("--set", "render.look=solid"), ""), ("motion", ("--set", "render.trails=0.1"), ""),
    ("score", ("--set", "camera.fov@1=20"), ""), ("log", ("--log", "log.csv"), ""),
    ("series", ("--save", "%d.motes"), ""), ("recording", ("--record", "%d.png"), ""),
    ("journal", ("--journal", "take.txt"), ""), ("inputs", ("--input", "microphone:absent"), "")])
def test_a_part_is_there_or_is_named(live, option, arguments, declaration):
    is_built = option in live(DRIFT, "-n", 1)("resources")["parts"]
    done = subprocess.run([MOTES, write("a.comp", SHADER % declaration), "--headless", "-n", "1", "--size", "8x8",
                           "--steps", "1", *arguments], capture_output=True, text=True, timeout=PATIENCE)
    assert (f"-D{option}=enabled" in done.stderr) == (not is_built), done.stderr
    assert (done.returncode == 0) == (is_built and option != "inputs"), done.stderr


@pytest.mark.parametrize("name", ["attractors", "newtonian", "waves", "boids"])
def test_the_core_behaviours_switch_draw_and_resume_in_any_build(live, name):
    motes = live(DRIFT, "-n", 2400, "--size", "64x36")
    for line in (f"use {name}", "count 2400", "step 3", "save a.png", "save a.motes", "step 2"):
        motes(line)
    later = motes.state()
    motes("load a.motes")
    motes("step 2")
    assert motes.state() == later and np.asarray(Image.open("a.png")).max() > 50
    assert "=enabled" not in motes.stderr()
