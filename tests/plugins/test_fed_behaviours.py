"""marbling and settle, whose C feeds and reads the GPU at each step."""

import re
from pathlib import Path

import numpy as np
import pytest

from harness import run

pytestmark = [pytest.mark.gpu, pytest.mark.needs("grids")]


def test_ink_follows_the_rods_that_the_hook_moves(live):
    motes = live("marbling", "-n", 2000)
    motes("step 30")
    motes("key throw")
    before = motes.particles()["position"][:, :2]
    motes("save half.motes")
    motes("step")
    motes("save rods.npy rods")
    rods = np.load("rods.npy").ravel()
    assert np.hypot(*rods["velocity"].T) == pytest.approx(0.3)

    def stream_function(places):
        away = places[:, None] - rods["place"]
        along = rods["velocity"][:, 0] * away[..., 1] - rods["velocity"][:, 1] * away[..., 0]
        return (along * np.exp(-(away ** 2).sum(axis=2) / 0.32 ** 2)).sum(axis=1)

    def slope(shift):
        return (stream_function(before + shift) - stream_function(before - shift)) / 2e-4

    moved = (motes.particles()["position"][:, :2] - before) * 60
    assert abs(moved).max() > 0.2
    assert moved == pytest.approx(np.stack([slope(np.array([0, 1e-4])), -slope(np.array([1e-4, 0]))], axis=1), abs=0.02)
    motes("save live.npy")
    run("half.motes", "--steps", 1, "--save", "resumed.npy")
    assert Path("resumed.npy").read_bytes() == Path("live.npy").read_bytes()


def test_discs_settle_in_steps_that_adapt_and_the_run_then_ends():
    done = run("settle", "-n", 200, "--steps", 100_000, "--save", "end.npy", "--log", "log.csv")
    steps = int(re.search(r"settled after (\d+) steps", done.stderr)[1])
    log = np.genfromtxt("log.csv", delimiter=",", names=True)
    assert log["step"][-1] == steps + 1
    assert np.diff(log["time"])[2] < 0.2 / 60 and np.diff(log["time"])[-1] == pytest.approx(1 / 60)
    places = np.load("end.npy")["position"]
    apart = np.linalg.norm(places[:, None] - places, axis=2) + 9 * np.eye(200)
    assert apart.min() > 0.98 * 4 * np.sqrt(0.78 / 200)


def test_rods_that_spin_where_they_stand_turn_the_ink_round_them(live):
    motes = live("marbling", "-n", 4000, "--set", "speed=0", "--set", "spin=1", "--set", "reach=0.05", "--dt", 0.001)
    before = motes.particles()["position"][:, :2]
    motes("step")
    motes("save rods.npy rods")
    away = (before[:, None] - np.load("rods.npy").ravel()["place"]) / 0.05
    turning = (away[..., ::-1] * (-1, 1) * np.exp(-(away ** 2).sum(axis=2, keepdims=True))).sum(axis=1)
    assert turning.max() > 0.3
    assert (motes.particles()["position"][:, :2] - before) / 0.001 == pytest.approx(turning, abs=0.01)
