"""Keyboard layouts, scaled displays, undo, and which behaviours the keys reach."""

import subprocess
import tempfile
from pathlib import Path

import pytest
from PIL import Image

from desktop import Desktop, Window, desktop_fixture, until, window_fixture  # noqa: F401
from harness import Live, write

SHADER = """struct Particle { vec3 position; };
uniform float rate = 5.0;
void update(inout Particle p) {}
"""
QUICK = ("-n", 3, "--paused", "--set", "render.bloom=0")
# X11's numbers for the keys that a US keyboard calls A, L, Z and the full stop.
A, L, Z, STOP = 38, 46, 52, 60


def step(motes):
    return motes("status")["step"]


@pytest.mark.needs("panel")
def test_keys_go_by_place_in_a_layout_with_no_latin_letters():
    with Desktop() as desktop:
        # The first key makes the server switch to the test's keyboard, with that one's layout.
        desktop.xdotool("key", 50)
        subprocess.run(["setxkbmap", "ru"], env=desktop.environment(), check=True)
        motes = Window(desktop, write("dots.comp", SHADER), *QUICK)
        try:
            motes.keys(L, STOP)
            assert (motes.get("render.look"), step(motes)) == ("solid", 1)
            motes("reset")
            motes.keys(f"37+{Z}")
            assert step(motes) == 1
            motes.keys(f"37+50+{Z}")
            assert step(motes) == 0
            motes.click(200, 155)
            motes.keys("End", f"37+{A}", 16, "Return")
            assert motes.get("rate") == 7
        finally:
            motes.close()


@pytest.mark.needs("panel")
def test_undo_buttons_and_shaders_opened_by_path(window):
    motes = window(write("dots.comp", SHADER), *QUICK)
    undo, redo, y = 387, 413, 370

    def is_lit(x):
        return motes.pixels()[y - 8:y + 8, x - 8:x + 8].max() > 140

    until(lambda: is_lit(undo - 26))
    assert not is_lit(undo) and not is_lit(redo)
    motes("step 2")
    motes("reset")
    until(lambda: is_lit(undo))
    motes.click(undo, y)
    assert step(motes) == 2
    motes.click(redo, y)
    assert step(motes) == 0

    # One that has the name of a bundled behaviour is still told from it.
    motes("use " + write("mine/waves.comp", SHADER))
    motes("use dots.comp")
    motes.keys("Tab")
    until(lambda: motes("status")["shader"].endswith("mine/waves.comp"))


def test_a_size_is_in_pixels_on_a_scaled_display(desktop):
    # The folder has a short name, since it holds a socket. Weston runs on X11 to have a keyboard,
    # without which SDL 2.26 crashes.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        variables = desktop.environment(XDG_RUNTIME_DIR=folder)
        command = "weston --backend=x11-backend.so --use-pixman --scale=2 --socket=scaled --no-config"
        weston = subprocess.Popen(command.split(), env=variables, stderr=subprocess.DEVNULL)
        try:
            until(Path(folder, "scaled").exists)
            variables.update(WAYLAND_DISPLAY="scaled", SDL_VIDEODRIVER="wayland")
            write("xdg-config/motes/default.ini", "[window]\nsize = 90x50\n")
            for flags, size in ((["--size", "120x60"], (120, 60)), ([], (180, 100))):
                motes = Live(write("dots.comp", SHADER), *QUICK, *flags, "--record", "film.mp4",
                             headless=False, env=variables)
                for line in ("step", "step", "save picture.png"):
                    motes(line)
                motes.close()
                subprocess.run("ffmpeg -v error -y -i film.mp4 -frames:v 1 frame.png".split(), check=True)
                assert Image.open("picture.png").size == Image.open("frame.png").size == size
        finally:
            weston.terminate()
            weston.wait()
