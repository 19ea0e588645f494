"""A behaviour's `light`, the library for it, and the sun."""

import numpy as np
import pytest
from PIL import Image

from frames import BALLS, VIEW, change, light, place, start_balls
from harness import write

pytestmark = pytest.mark.gpu

SOLID = ("--set", "render.look=solid", "--set", "render.alpha=true")
PROBE = BALLS + """
#include <motes/light.glsl>
uniform int shown = 0;
uniform sampler2D sky;
vec3 light(motes_surface s) {
    vec3 facts[] = {s.color, s.position + 4.0, s.normal + 4.0, s.to_camera + 4.0, s.to_sun + 4.0,
                    vec3(s.shadow, s.occlusion, s.distance), sun_light(s, vec3(2), 0.0),
                    lamp_light(s, vec3(0, 0, 3), vec3(8), 0.0), sky_light(s, sky, 0.0),
                    haze(s, s.color, vec3(1), 1.0, 2.0)};
    return facts[shown];
}
"""


def test_light_is_given_the_surface_in_the_world(live):
    sky = np.zeros((32, 64, 3), np.uint8)
    sky[:16, :, 0] = sky[16:, :, 2] = 255
    Image.fromarray(sky).save("sky.png")
    motes = start_balls(live, *SOLID, "--set", "render.sun=0,0,5", "--set", "sky=sky.png", code=PROBE)
    color = np.array([0.8, 0.4, 0.2])
    place(motes, ((0, 0, 0), color, 1))

    def shown(index):
        motes(f"set shown {index}")
        return light(motes)[..., :3]

    def middle(index):
        return shown(index)[63:65, 79:81].mean((0, 1))

    assert np.allclose(middle(0), color, atol=0.005)
    assert np.allclose(middle(5), (1, 1, 3), atol=0.02)
    assert np.allclose(middle(6), 2 * color, atol=0.02), "the sun"
    assert np.allclose(middle(7), 2 * color, atol=0.02), "a lamp at a distance of two"
    assert np.allclose(middle(9), (1 + color) / 2, atol=0.01), "haze"
    lit = shown(8)
    assert lit[50, 80, 0] / color[0] > 0.75 > 0.25 > lit[77, 80, 0] / color[0], "the sky's top is red"

    motes("set camera.position 4,0,0")
    assert np.allclose(middle(1) - 4, (1, 0, 0), atol=0.01)
    assert np.allclose(middle(3) - 4, (1, 0, 0), atol=0.01)
    assert np.allclose(middle(4) - 4, (0, 0, 1), atol=0.01)
    up, right = 5.5 / 16, 8.5 / 16
    assert np.allclose(shown(2)[58, 88] - 4, (np.sqrt(1 - up**2 - right**2), up, -right), atol=0.02)


@pytest.mark.needs("shapes")
def test_the_sun_stays_in_the_world_and_nothing_hazes(live):
    code = """struct Particle { vec3 position; }; void update(inout Particle p) {}
        void draw(Particle p) {
            motes_triangle(vec3(-40, -40, -1), vec3(40, -40, -1), vec3(0, 40, -1), vec4(0.5));
            motes_dot(vec3(0, 0, 1), 0.5, vec4(1));
        }"""
    motes = live(write("wall.comp", code), "-n", 1, *VIEW, "--set", "render.look=solid", "--set", "render.sun=1,0,1",
                 "--set", "render.occlusion=0")
    for roll, row, column in (0, 64, 80 - 25.6), (90, 64 + 25.6, 80):
        motes(f"set camera.roll {roll}")
        frame = light(motes)[..., 0]
        frame[50:78, 66:94] = 1  # The ball.
        rows, columns = np.nonzero(frame < 0.6 * frame[5, 5])
        assert (rows.mean() + 0.5, columns.mean() + 0.5) == pytest.approx((row, column), abs=1.5)
    before = light(motes)
    change(motes, background="0,0,1")
    assert np.array_equal(light(motes), before)


def test_a_light_of_the_wrong_form_or_that_never_ends_is_an_error(live):
    motes = start_balls(live, *SOLID)
    wrong = write("wrong.comp", BALLS + "vec4 light(motes_surface s) { return vec4(1); }")
    assert "write it as `vec3 light(motes_surface" in motes.refuses("use " + wrong)
    endless = BALLS + "vec3 light(motes_surface s) {\nwhile (s.shadow >= 0.0) s.color *= 0.5; return s.color; }"
    motes("use " + write("endless.comp", endless))
    motes("set simulation.loop_budget 100")
    place(motes, ((0, 0, 0), (1, 1, 1), 1))
    assert "endless.comp:6" in motes.refuses("save a.png")
