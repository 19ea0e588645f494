"""A behaviour's own post passes."""

import numpy as np
import pytest

from frames import BALLS, HEIGHT, WIDTH, change, light, picture, place, start_balls
from harness import run, write

pytestmark = pytest.mark.gpu

PASSES = BALLS + """
struct Tally { uint steps; };
#pragma motes grid Tally tally
#pragma motes passes update count
#pragma motes post first second
uniform int show = 0;
uniform float gain = 1.0;
void count(inout Tally t) { t.steps++; }
vec4 first(vec2 uv) {
    if (show == 1) return vec4(uv, sim.resolution.x / sim.resolution.y, 1.0);
    if (show == 2) return vec4(isinf(motes_depth(uv)) ? 100.0 : motes_depth(uv), tally.steps, 0.0, 1.0);
    if (show == 3) return motes_previous(uv) + vec4(uv.y, 0.0, 0.0, 1.0);
    if (show == 4) return vec4(sqrt(uv.x - 0.5));
    while (show == 5 && uv.x > 0.5) uv.y += 1.0;
    return motes_picture(uv + vec2(0.0, 0.25));
}
vec4 second(vec2 uv) { return motes_picture(uv) * vec4(vec3(gain), 1.0); }
"""


def test_passes_run_in_order_on_exposed_light_with_no_background(live):
    motes = start_balls(live)
    place(motes, ((1, 2, 0), (1, 0.5, 0), 0.5))
    change(motes, look="solid", exposure=2, background="0,0,1", alpha="true", shadow=0)
    plain = light(motes)
    write("balls.comp", PASSES)
    for line in ("reload", "set gain 3"):
        motes(line)
    assert np.allclose(light(motes), np.roll(plain, HEIGHT // 4, axis=0) * (3, 3, 3, 1), rtol=0.005, atol=0.002)
    change(motes, alpha="false")
    assert list(picture(motes)[0, 0]) == [0, 0, 255]

    for line in ("set gain 1", "set show 1"):
        motes(line)
    assert light(motes)[-1, 0, :3] == pytest.approx((0.5 / WIDTH, 0.5 / HEIGHT, WIDTH / HEIGHT), rel=0.002)
    for line in ("set show 2", "step 3"):
        motes(line)
    assert light(motes)[[32, 96], 96, :2].ravel() == pytest.approx((3.5, 3, 100, 3), abs=0.01)
    change(motes, look="glow")
    assert (light(motes)[:, :, 0] == 100).all()

    motes("set show 4")
    change(motes, bloom=1)
    assert np.isfinite(light(motes)).all()
    for line in ("set simulation.loop_budget 100", "set show 5"):
        motes(line)
    assert "balls.comp:18" in motes.refuses("save frame.png")


def test_feedback_sees_each_earlier_frame_once(live):
    motes = start_balls(live, "--set", "show=3", code=PASSES)
    once = light(motes)[:, :, 0]
    assert once[0, 0] == pytest.approx(1, abs=0.01)
    motes("step 4")
    for _ in range(2):
        assert np.allclose(light(motes)[:, :, 0], 5 * once, rtol=0.01)
    motes("reset")
    assert np.array_equal(light(motes)[:, :, 0], once)


@pytest.mark.parametrize("code, message", [
    ("#pragma motes post blur\nvec4 blurr(vec2 uv) { return vec4(0); }", "did you mean 'blurr'"),
    ("#pragma motes post blur\nvec3 blur(vec2 uv) { return vec3(0); }", "write it as `vec4 blur(vec2"),
    ("#pragma motes post", "write #pragma motes post NAME..."),
    ("#pragma motes post blur\nvec4 blur(vec2 uv) { motes_dot(vec3(0), 1.0, vec4(1)); return vec4(0); }", "in blur, "),
    ("vec4 shade(Particle p) { return motes_picture(vec2(0)); }", "only for post passes"),
])
def test_a_mistake_is_explained(code, message):
    assert message in run(write("bad.comp", BALLS + code), "--steps", 0, status=1).stderr
