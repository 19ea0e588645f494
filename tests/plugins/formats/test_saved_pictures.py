"""Pictures are written in bands, by several cores. PAM, which is not, holds the same pixels."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from editing import shader
from harness import write
from PIL import Image

CONFETTI = shader(before="""#include <motes/random.glsl>
void spawn(inout Particle p) { p.position = 4.0 * random3() - 2.0; }
vec4 shade(Particle p) { return vec4(fract(9.0 * p.position), 1.0); }""")


@pytest.mark.needs(".pam", ".exr")
@pytest.mark.parametrize("width, height, alpha", [(1, 1, False), (3, 50, True), (701, 333, True), (1301, 1009, False)])
def test_every_format_has_the_same_pixels(live, width, height, alpha):
    motes = live(write("a.comp", CONFETTI), "-n", 2000, "--size", f"{width}x{height}", "--set", f"render.alpha={alpha}",
                 "--set", "render.bloom=0", "--set", "render.tone=none", "--set", "render.background=0.1,0.2,0.3")
    for extension in ("png", "pam", "exr"):
        motes(f"save a.{extension}")
    plain = np.frombuffer(Path("a.pam").read_bytes().split(b"ENDHDR\n", 1)[1], np.uint8).reshape(height, width, -1)
    assert plain.shape[2] == 3 + alpha and plain.any()
    assert np.array_equal(Image.open("a.png"), plain)
    if not alpha:
        floats = subprocess.check_output("ffmpeg -v error -i a.exr -f rawvideo -pix_fmt gbrapf32le -".split())
        green = np.frombuffer(floats, "<f4").reshape(4, height, width)[0].clip(0, 1)
        assert abs(255 * (1.055 * green ** (1 / 2.4) - 0.055) - plain[..., 1]).max() < 2
