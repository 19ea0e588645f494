"""The sort that `draw` reads serves for many pictures, and must not outlast what it was made from."""

import numpy as np
import pytest
from PIL import Image

from harness import write

pytestmark = pytest.mark.gpu

WEB = """
struct Particle { vec3 position; };
uniform float reach = 0.3;
#pragma motes neighbours radius=reach
void update(inout Particle p) { for_each_neighbour(n) p.position -= 0.01 * n.offset; }
void draw(Particle p) {
    for_each_neighbour(n) motes_line(p.position, p.position + n.offset, 0.01, vec4(0.1, 0, 0, 1));
    motes_line(p.position, motes_load(sim.id / 2u).position, 0.01, vec4(0, 0.1, 0, 1));
}
"""


def picture(motes):
    motes("save kept.png")
    return np.array(Image.open("kept.png"))


def test_a_second_picture_sees_what_a_first_would(live):
    write("web.comp", WEB)
    often, once = (live("web.comp", "-n", 100, "--size", "96x64") for _ in range(2))
    for motes in often, once:
        motes("step 2")
    first = picture(often)
    often("inspect 5")
    assert np.array_equal(picture(often), first)

    for motes in often, once:
        motes("set reach 0.6")
    wider = picture(often)
    assert not np.array_equal(wider, first)
    assert np.array_equal(wider, picture(once))
