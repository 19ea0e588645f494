"""The window in a performance: the speakers, the output window, and keys and bindings in the panel."""

import os
import re
import subprocess

import numpy as np
import pytest

from desktop import desktop_fixture, until, window_fixture  # noqa: F401
from harness import write
from sounds import RATE, stand_in_devices, write_wav

QUICK = ("-n", 3, "--paused", "--set", "render.bloom=0")
SHADER = """struct Particle { vec3 position; };
uniform float rate = 5.0; // [0, 10]
void update(inout Particle p) {}
vec4 shade(Particle p) { return vec4(0.0); }
"""
# From host/parts/panel/: colours, and places in a window of 640 by 400.
ACCENT, VIOLET = (112, 184, 255), (186, 150, 255)
NAME, KEY, SLIDER, PRESETS, SCORE_CARD = (50, 158), (115, 158), (200, 158), (100, 94), np.s_[316:346, 290:]


@pytest.mark.needs("sound")
def test_the_speakers_follow_pause_rewind_and_reset(window):
    # Each sample says when it is: the left counts hundredths of a second.
    time = np.arange(120 * RATE) / RATE
    write_wav("clock.wav", (1 + np.floor(100 * time)) / 32767, np.ones_like(time) / 2)
    write("speakers.raw", "")
    motes = window(write("dots.comp", SHADER), *QUICK, "--audio", "clock.wav", "--set", "window.panel=false",
                   size=(64, 64), **stand_in_devices())

    def played():
        frames = np.fromfile("speakers.raw", "<i2").reshape(-1, 2)
        return (frames[:, 0] - 1) / 100, frames[:, 1] != 0

    def play_a_little():
        """Returns the time in the song of the first sample that is played."""
        start = len(played()[1])
        motes("resume")
        until(lambda: played()[1][start:].sum() > RATE // 4)
        motes("pause")
        until(lambda: not played()[1][-RATE // 10:].any())
        times, sounding = played()
        return times[start:][sounding[start:]][0]

    motes("step 600")
    assert 10 <= play_a_little() <= motes("status")["time"]
    start = motes("rewind 200")["step"] / 60
    assert start <= play_a_little() <= motes("status")["time"] < 10
    motes("reset")
    assert play_a_little() <= motes("status")["time"] < start


def test_the_output_shows_the_picture_alone(desktop, live):
    shader = write("dots.comp", SHADER)
    motes = live(shader, *QUICK, "--size", "480x270", "--set", "render.background=0,0,1", "--output", "9",
                 headless=False, env=desktop.environment())
    output = desktop.xdotool("search", "--sync", "--onlyvisible", "--name", "motes output")
    main = desktop.xdotool("search", "--sync", "--onlyvisible", "--name", "dots - motes")
    desktop.xdotool("windowmove", main, 0, 0, "windowmove", output, 640, 0, "windowsize", output, 320, 400)
    assert "there is no display '9', only 0" in motes.stderr()
    write(shader, SHADER + "typo")
    until(lambda: motes("status")["errors"])
    camera = motes.get("camera.position")
    desktop.xdotool("mousemove", 700, 100, "mousedown", 1, "mousemove", 800, 200, "mouseup", 1)

    def shown():
        pixels = np.asarray(desktop.screenshot()).astype(int)
        is_picture = (pixels[..., 0] > 150) & (pixels[..., 2] < 100)
        return is_picture[:400, 640:960].all() and 0 < is_picture[:270, :480].mean() < 0.5

    motes("set render.background 1,0,0")
    until(shown)
    assert motes.get("camera.position") == camera


def near(pixels, colour):
    return int((abs(pixels - colour).max(axis=-1) < 30).sum())


@pytest.mark.needs("panel")
@pytest.mark.needs("sound")
def test_the_panel_keys_binds_and_glides(window):
    write("xdg-config/motes/scenes/dots-fast.ini", f"[simulation]\nbehaviour = {os.getcwd()}/dots.comp\n"
                                                   "[parameters]\nrate = 9\n")
    motes = window(write("dots.comp", SHADER), *QUICK, "--osc", 0, **stand_in_devices())
    motes("step 30")
    assert not near(motes.pixels()[SCORE_CARD], ACCENT)
    motes.click(*KEY)
    assert motes.get("rate@0.5") == "5"
    until(lambda: near(motes.pixels()[SCORE_CARD], ACCENT) > 20)
    motes.click(*KEY)
    assert "no key" in motes.refuses("get rate@0.5")

    motes.act("mousemove", *SLIDER)
    port = re.search(r"OSC on port (\d+)", motes.stderr())[1]

    def turn_knob():
        subprocess.run(["oscsend", "127.0.0.1", port, "/knob", "f", "0.25"], check=True)
        return motes.get("rate") == 2.5

    until(turn_knob)
    assert motes.get("controls.rate") == "osc:/knob"

    motes("set audio.source " + write_wav("noise.wav", np.random.default_rng(1).uniform(-1, 1, 60 * RATE)))
    until(lambda: near(motes.pixels()[SCORE_CARD], VIOLET) > 1000)
    motes.act("mousemove", *NAME, "click", 3)
    motes.click(NAME[0] + 60, NAME[1] + 44)
    assert motes.get("controls.rate") == "band:30:150"

    for line in ("unbind rate", "set simulation.speed 0.001", "resume"):
        motes(line)
    motes.click(*PRESETS)
    motes.click(PRESETS[0], PRESETS[1] + 32)
    motes("pause")
    assert motes("status")["step"] >= 30 and motes.get("rate") < 9
    motes("step 120")
    assert motes.get("rate") == 9
