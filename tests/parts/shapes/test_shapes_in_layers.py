"""Every kind of shape, in every look, is hidden by another layer's solid where it is behind that."""

import numpy as np
import pytest

from frames import VIEW, light
from harness import write

pytestmark = [pytest.mark.gpu, pytest.mark.needs("solid", "soft", "meshes")]

# Black, and over all that is shown of the plane z = 0.
WALL = """
struct Particle { vec3 position; };
void update(inout Particle p) {}
void draw(Particle p) { motes_triangle(vec3(-40, -20, 0), vec3(40, -20, 0), vec3(0, 40, 0), vec4(0, 0, 0, 1)); }
vec3 light(motes_surface s) { return s.color; }
"""
# Each is in a band of the picture of its own, and passes through the wall at x = 0 from behind on the left.
SHAPES = """
struct Particle { vec3 position; };
uniform sampler2D white;
uniform sampler3D square; // [mesh square.obj]
void update(inout Particle p) {}
void draw(Particle p) {
    vec4 color = vec4(1.0);
    vec3 right = vec3(2.0, 0.0, 0.4), up = vec3(0.0, 0.4, 0.0);
    motes_line(7.5 * up - right, 7.5 * up + right, 0.1, color);
    motes_triangle(1.5 * up - right, 1.5 * up + right, 4.0 * up, color);
    motes_sprite(-2.5 * up, right, up, white, color);
    motes_mesh(square, mat4(vec4(right, 0), vec4(up, 0), vec4(0, 0, 1, 0), vec4(-7.5 * up, 1)), color);
}
vec3 light(motes_surface s) { return s.color; }
"""


@pytest.mark.slow_as_hardware
def test_shapes_pass_through_the_wall_of_another_layer(live):
    write("square.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n")
    wall = write("wall.ini", f"[simulation]\nbehaviour = {write('wall.comp', WALL)}\ncount = 1\n"
                             "[render]\nlook = solid\nshadow = 0\n")
    motes = live(write("shapes.comp", SHAPES), "-n", 1, *VIEW, "--set", "render.shadow=0", "--layer", "wall=" + wall)
    for look in "glow", "soft", "solid":
        motes("set render.look " + look)
        motes("set wall/layer.mute true")
        alone = light(motes)[..., 0]
        motes("set wall/layer.mute false")
        both = light(motes)[..., 0]
        # The wall cuts them at column 80, give or take the thickness of the line.
        assert all(band[:, :68].sum() > 20 and band[:, 92:].sum() > 20 for band in np.split(alone, 4)), look
        assert both[:, :68].max() == 0, look
        assert np.allclose(both[:, 92:], alone[:, 92:], atol=0.02), look
