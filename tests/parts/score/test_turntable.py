"""Keys of the camera's position go round its target."""

import numpy as np

from harness import DRIFT


def path(motes, steps):
    places = []
    for _ in range(steps):
        motes("step")
        places.append(motes.get("camera.position"))
    return np.array(places)


def key(motes, name, *values):
    for time, value in enumerate(values):
        motes(f"set camera.{name}@{time} {value}")


def test_a_turntable_keeps_its_distance_and_its_speed(live):
    motes = live(DRIFT, "-n", 1, "--set", "simulation.dt=0.25", "--set", "timeline.loop=4",
                 "--set", "camera.target=1,0,0")
    key(motes, "position", "1,2,3", "4,2,0", "1,2,-3", "-2,2,0", "1,2,3")
    angles = np.arange(1, 21) * np.pi / 8
    circle = np.stack([1 + 3 * np.sin(angles), np.full(20, 2), 3 * np.cos(angles)], 1)
    for curve in "smooth", "linear":
        motes("set timeline.curve " + curve)
        motes("reset")
        assert np.allclose(path(motes, 20), circle, atol=1e-5)
    motes("set timeline.path straight")
    motes("reset")
    assert np.allclose(path(motes, 2)[1], (2.5, 2, 1.5))


def test_a_camera_that_pans_or_travels_with_its_target_goes_straight(live):
    motes = live(DRIFT, "-n", 1, "--set", "simulation.dt=0.5", "--set", "timeline.curve=linear")
    key(motes, "position", "0,0,4", "0,0,4", "6,0,4", "6,0,2")
    key(motes, "target", "-3,0,0", "3,0,0", "6,0,0", "6,0,0")
    assert np.allclose(path(motes, 5)[::2], [(0, 0, 4), (3, 0, 4), (6, 0, 3)])
