"""Numbered pictures, of which several are saved at once."""

import os

import numpy as np
import pytest

from frames import decode, read_exr_file, read_png
from harness import run, write

# The top of the picture is noise, which does not compress, and the rest counts the steps.
COUNTER = """#include <motes/random.glsl>
struct Particle { vec3 position; };
#pragma motes post paint
void update(inout Particle p) {}
vec4 paint(vec2 uv) { return uv.y > 0.4 ? exp2(-24.0 * vec4(random3(), random1())) : vec4(vec3(sim.step) / 32.0, 1.0); }
"""
SETUP = ("-n", 1, "--size", "5x37", "--dt", "1/60", "--set", "render.alpha=true", "--set", "render.bloom=0")


@pytest.mark.needs("post", "pictures")
def test_each_file_has_its_own_frame_as_another_program_reads_it(live):
    motes = live(write("counter.comp", COUNTER), *SETUP)
    for line in ("record %d.exr", "step 15", "record stop"):
        motes(line)
    frames = np.frombuffer(decode("%d.exr", "gbrapf32le"), "<f4").reshape(15, 4, 37, 5)
    assert np.array_equal(frames[:, 0, -1, 0], np.arange(1, 16) / 32)
    assert np.allclose(frames[3, [2, 0, 1, 3]].transpose(1, 2, 0), read_exr_file("3.exr"), rtol=0, atol=1e-7)


@pytest.mark.needs("post")
def test_a_frame_that_cannot_be_written_is_reported_and_those_before_it_are_whole():
    os.mkdir("6.png")
    done = run(write("counter.comp", COUNTER), *SETUP, "--steps", 7, "--record", "%d.png", status=1)
    assert "6.png: error: cannot write it" in done.stderr
    levels = [read_png(f"{number}.png")[-1, 0, 0] for number in range(6)]
    assert levels == sorted(set(levels))
