"""Frames between steps, trails and motion blur."""

import numpy as np
import pytest

from frames import BALLS, VIEW, WIDTH, change, light, picture, place, read_exr, read_png, start_balls
from harness import run, write

pytestmark = [pytest.mark.gpu, pytest.mark.unsanitized]

RED, GREEN = (1, 0, 0), (0, 1, 0)


def spread(frame):
    """The total of one channel, and its middle and variance along x."""
    columns, x = frame.sum(axis=0), np.arange(WIDTH) + 0.5
    return columns.sum(), np.average(x, weights=columns), np.cov(x, aweights=columns, ddof=0)


def record(motes, steps):
    for line in ("record %d.exr", f"step {steps}", "record stop"):
        motes(line)
    return read_exr("%d.exr")


# Each particle draws a dot beside its neighbour, and the sort reorders them.
THROUGH_NEIGHBOURS = BALLS.replace("p) { p.position +=", "p) { for_each_neighbour(n) p.size = 0.2; p.position +=") + """
#pragma motes neighbours radius=3.0 box=6.0
void draw(Particle p) {
    for_each_neighbour(n) motes_dot(p.position + n.offset, 0.2, vec4(motes_load(n.id).color, 1.0));
}
"""


@pytest.mark.parametrize("code", [BALLS, THROUGH_NEIGHBOURS], ids=["dots", "neighbours"])
def test_steady_motion_is_even_at_any_frame_rate_and_changes_no_bit(live, code):
    motes = start_balls(live, "--fps", 24, code=code)
    balls = ((1, 1, 0), RED, 0.2, (-7.5, 0, 0)), ((-0.7, 0, 0), GREEN, 0.2, (3, 0, 0))
    place(motes, *balls)
    motes("step 15")
    undrawn = motes.state()
    for speed, steps in [(1, 15), (0.1, 2)]:
        place(motes, *balls)
        motes(f"set simulation.speed {speed}")
        frames = record(motes, steps)
        times = speed / 24 * np.arange(1, len(frames) + 1)
        assert len(frames) >= 6
        assert [spread(f[:, :, 0])[1] for f in frames] == pytest.approx(96 - 120 * times, abs=0.1)
        assert [spread(f[:, :, 1])[1] for f in frames] == pytest.approx(68.8 + 48 * times, abs=0.1)
        assert speed != 1 or motes.state() == undrawn


def test_a_jump_is_not_blended_but_the_steps_after_it_are(live):
    code = BALLS.replace("{ p.position +=", "{ if (sim.id == 33u && sim.step == 1u) motes_jump(); p.position +=")
    motes = start_balls(live, "--fps", 120, code=code)
    place(motes, *[((0, 0, 0), (0, 0, 0), 0.2)] * 32, *[((0, 0, 0), c, 0.2, (30, 0, 0)) for c in (GREEN, RED)])
    frames = record(motes, 3)
    assert [spread(f[:, :, 0])[1] for f in frames] == pytest.approx([84, 88, 96, 96, 100, 104], abs=0.1)
    assert [spread(f[:, :, 1])[1] for f in frames] == pytest.approx([84, 88, 92, 96, 100, 104], abs=0.1)


def test_each_layer_has_jumps_of_its_own(live):
    code = BALLS.replace("{ p.position +=", "{ if (sim.id == 33u) motes_jump(); p.position +=")
    write("dark.comp", code + "vec4 shade(Particle p) { return vec4(0.0); }")
    motes = start_balls(live, "--set", "render.shutter=1", code=code.replace("33u", "34u"))
    place(motes, *[((0, 0, 0), (0, 0, 0), 0.2)] * 33, *[((0, 0, 0), c, 0.2, (30, 0, 0)) for c in (GREEN, RED)])
    motes("step")
    alone = light(motes)
    assert spread(alone[..., 1])[2] > spread(alone[..., 0])[2] + 3, "only the green one is blurred"
    for count in (3, 64):
        motes("layer dark " + write(f"{count}.ini", f"[simulation]\nbehaviour = dark.comp\ncount = {count}\n"
                                                    "[render]\nshutter = 1\n"))
        motes("reset")
        motes("step")
        assert np.allclose(light(motes), alone, atol=0.005)


def test_frames_that_fall_on_steps_take_no_memory_for_blending(live):
    motes = start_balls(live, "--fps", 30, "--history", 0, "-n", "100k")
    record(motes, 2)
    before = motes("resources")["buffer_bytes"]
    motes("set simulation.speed 0.3")
    record(motes, 1)
    assert motes("resources")["buffer_bytes"] - before >= 24 * 100_000


def test_motion_blur_spreads_light_over_the_path_and_keeps_it(live):
    motes = start_balls(live)
    for look in ("glow", "solid"):
        place(motes, ((-2, 0, 0), RED, 0.3, (60, 0, 0)), ((-2, 2, 0), GREEN, 0.3, (180, 0, 0)))
        change(motes, look=look, shutter=0.75, shadow=0, occlusion=0)
        motes("step")
        blurred = light(motes)
        change(motes, shutter=0)
        sharp = light(motes)
        (total, middle, variance), still = spread(blurred[48:, :, 0]), spread(sharp[48:, :, 0])
        assert total == pytest.approx(still[0], rel=0.03)
        assert (middle - still[1], variance - still[2]) == pytest.approx((-6, 12**2 / 12), rel=0.05)
        assert np.allclose(blurred[:48], sharp[:48], atol=0.005), "over a quarter of the view is a leap"


def test_a_trail_has_no_gaps_and_fades_with_time(live):
    motes = start_balls(live, "--set", "render.trails=0.1")
    place(motes, ((-4, 0.03, 0), RED, 0, (60, 0, 0)))
    motes("step 7")
    row = light(motes)[63, 18:127, 0]
    assert row / row[-1] == pytest.approx(0.1**(np.arange(len(row))[::-1] / 96), rel=0.15)


def test_trails_are_the_same_however_a_picture_is_asked_for(live):
    spawn = "void spawn(inout Particle p) { p.velocity = vec3(8, sim.id, 0); p.color = vec3(1); }"
    options = [write("balls.comp", BALLS + spawn),
               "-n", 5, *VIEW, "--set", "render.trails=0.08", "--dt", "1/120"]
    run(*options, "--steps", 50, "--save", "end.png")
    run(*options, "--steps", 50, "--save", "every%d.png", "--every", 25)
    run(*options, "--steps", 50, "--record", "whole%d.png")
    motes = live(*options)
    motes("step 50")
    saved = picture(motes)
    for line in ("reset", "step 48", "record late%d.png", "step 2", "record stop"):
        motes(line)
    assert (saved.sum(axis=2) > 30).sum() > 100
    for name in ("end", "every50", "whole24", "late0"):
        assert np.abs(read_png(name + ".png") - saved).max() <= 3, name
