"""Motion blur is what the camera sees, as it moves too."""

import numpy as np
import pytest

from frames import light, place, start_balls

pytestmark = pytest.mark.needs("score")


def widths(motes):
    """In pixels, of the red ball and of the green one."""
    return (light(motes)[..., :2].max(0) > 0.02).sum(0)


def test_what_the_camera_tracks_is_sharp_and_what_stands_still_is_blurred(live):
    motes = start_balls(live, "--set", "timeline.curve=linear")
    place(motes, ((0, 1, 0), (1, 0, 0), 0.25, (60, 0, 0)), ((0, -1, 0), (0, 1, 0), 0.25))
    sharp = widths(motes)
    for line in ("render.shutter 1", "camera.position@0 0,0,4", "camera.position@1 60,0,4", "camera.target@0 0,0,0",
                 "camera.target@1 60,0,0"):
        motes("set " + line)
    motes("step 2")
    tracked, still = widths(motes)
    assert tracked == sharp[0] and still == pytest.approx(sharp[1] + 16, abs=4)


def test_a_camera_that_is_put_elsewhere_blurs_nothing(live):
    motes = start_balls(live, "--set", "render.shutter=1")
    place(motes, ((0, 1, 0), (1, 0, 0), 0.25), ((0, -1, 0), (0, 1, 0), 0.25))
    motes("step 3")
    sharp = widths(motes)
    motes("set camera.position 1,0,4")
    motes("set camera.target 1,0,0")
    assert np.array_equal(widths(motes), sharp)
