"""The control panel under Xvfb, worked with a real mouse and keyboard."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from desktop import Desktop, Window, desktop_fixture, until, window_fixture  # noqa: F401
from harness import ROOT, write

pytestmark = pytest.mark.needs("panel")

# From host/parts/panel/internal.h.
FILL, ACCENT, GOOD, BAD = (44, 78, 118), (112, 184, 255), (112, 214, 160), (255, 118, 118)
POPUP = (27, 30, 40)
# Where things are at 96 dots to the inch, in a small window, for a behaviour whose description takes one line.
TITLE, PRESETS, SAVE, RUN_TAB = (60, 39), (100, 94), (232, 94), (176, 126)
LEFT, RIGHT, RESET = 125, 262, 114
QUICK = ("-n", 3, "--paused", "--set", "render.bloom=0")
SHADER = """struct Particle { vec3 position; float age; };
uniform float rate = 5.0; // [0, 10] 100%s of it ##%n
uniform bool lit = false;
uniform vec2 pair[3];     // [0, 4]
void update(inout Particle p) { p.age += rate; }
vec4 shade(Particle p) { return vec4(0.0); }
"""


def row(index):
    return 158 + 26 * index


def near(motes, colour, right=None):
    return int((abs(motes.pixels()[:, :right] - colour).max(axis=2) < 30).sum())


def filled(motes, index):
    """How far along the slider in that row is."""
    return (motes.pixels()[row(index) - 8, LEFT:RIGHT] == FILL).all(axis=1).mean()


def type_in(motes, place, text, end="Return"):
    motes.click(*place)
    motes.act("type", text)
    motes.keys(end)


def test_controls_come_from_the_shader_and_keep_their_input(window):
    motes = window(write("dots##%n.comp", SHADER), *QUICK, size=(640, 400))
    camera = motes.get("camera.position")
    until(lambda: filled(motes, 0) == pytest.approx(0.5, abs=0.03))
    motes.act("mousemove", 50, row(0))
    motes.drag((LEFT + 68, row(0)), (LEFT + 109, row(0) + 40))
    assert motes.get("rate") == pytest.approx(8, abs=0.1)
    motes.drag((LEFT + 68, row(0)), (600, 200))
    assert motes.get("rate") == 10
    motes.act("mousemove", 200, row(0), "click", 4)
    type_in(motes, (200, row(0)), "25.5")
    assert motes.get("rate") == 25.5
    type_in(motes, (200, row(0)), "7", end="Escape")
    type_in(motes, (200, row(0)), "hlr 1")
    assert "rate takes a finite number, not 'hlr 1'" in motes.stderr()
    assert (motes.get("rate"), motes.get("render.look")) == (25.5, "glow")
    assert motes("status")["step"] == 0 and motes.get("camera.position") == camera
    motes.click(RESET, row(0))
    assert motes.get("rate") == 5

    motes.click(LEFT + 10, row(1))
    assert motes.get("lit") is True
    motes.click(200, row(2))
    type_in(motes, (230, row(4)), "3")
    assert motes.get("pair") == [[0, 0], [0, 3], [0, 0]]

    write("dots##%n.comp", "uniform float fresh = 1.0; // [0, 4]\n" + SHADER)
    until(lambda: filled(motes, 0) == pytest.approx(0.25, abs=0.03))
    motes.drag((LEFT + 34, row(0)), (LEFT + 68, row(0)))
    assert motes.get("fresh") == pytest.approx(2, abs=0.05)

    motes.click(*SAVE)
    motes.act("type", 'my "best"')
    motes.keys("Return")
    assert f"fresh = {motes.get('fresh'):g}" in Path('xdg-config/motes/scenes/dots##%n-my "best".ini').read_text()
    motes("set fresh 0")
    motes.click(*PRESETS)
    motes.click(PRESETS[0], PRESETS[1] + 32)
    assert motes.get("fresh") == pytest.approx(2, abs=0.05)

    motes.click(*RUN_TAB)
    motes.click(RIGHT - 11, row(0))
    assert motes("status")["count"] == 6
    type_in(motes, (190, row(0)), "2k")
    assert motes("status")["count"] == 2000

    motes.keys("h")
    motes.drag((LEFT + 34, row(0)), (LEFT + 68, row(0)))
    assert motes.get("camera.position") != camera
    motes.close()
    assert not Path("imgui.ini").exists()


def test_a_colour_is_picked_in_srgb_and_kept_as_linear_light(window):
    tint = "uniform vec3 tint = vec3(0.0331, 0.2159, 1.0); // [color]\n"
    motes = window(write("dots.comp", tint + SHADER), *QUICK, size=(640, 480))
    until(lambda: motes.pixels()[row(0), 200].tolist() == [51, 128, 255])
    motes.click(200, row(0))
    motes.click(300, row(0) + 100)
    red, green, blue = motes.get("tint")
    assert 0.05 < red < green < blue < 0.5
    shown = [255 * (1.055 * value ** (1 / 2.4) - 0.055) for value in (red, green, blue)]
    until(lambda: motes.pixels()[row(0), LEFT + 10].tolist() == pytest.approx(shown, abs=1))


def test_time_is_steered_from_the_bar_and_behaviours_are_picked(window):
    motes = window(write("dots.comp", SHADER), *QUICK, size=(640, 400))
    bar = 370
    motes("step 130")
    motes.click(335, bar)
    assert motes("status")["step"] == 131
    motes.click(504, bar)
    assert motes("status")["step"] == 60
    motes.click(361, bar)
    assert motes("status")["step"] == 0
    motes.click(309, bar)
    until(lambda: motes("status")["step"] > 0)
    motes.click(309, bar)
    assert motes("status")["paused"]

    motes.click(*RUN_TAB)
    motes.act("mousemove", 60, 300, "click", "--repeat", 9, "--delay", 1, 5)
    motes("resume")
    until(lambda: near(motes, ACCENT, right=RIGHT) > 150)  # The mean age, plotted.
    motes("pause")
    motes.act("click", "--repeat", 9, "--delay", 1, 4)

    motes.click(*TITLE)
    motes.act("type", "attr")  # R would reset, were it not typed in the picker.
    assert motes("status")["step"] > 0
    motes.keys("Return")
    until(lambda: motes("status")["behaviour"] == "attractors")
    motes("set attractor_count 2")
    motes.click(200, row(0) - 60)
    motes.click(500, 200)  # Only closes the list of presets.
    assert motes.get("attractor_count") == 2
    motes.click(500, 200)
    assert motes.get("attractor_count") == 3


def test_errors_and_keys_show_with_the_panel_hidden(window):
    motes = window(write("dots.comp", SHADER), *QUICK, "--set", "window.panel=false",
                   size=(400, 240))
    until(lambda: motes.pixels().max() < 4)
    write("dots.comp", SHADER.replace("+= rate;", '+= wrong; // %s%n ##'))
    until(lambda: near(motes, BAD) > 10)
    write("dots.comp", SHADER)
    until(lambda: near(motes, BAD) == 0)
    # The sign is brief, so give it as many chances as it needs.
    until(lambda: motes("reload") and motes.act("sleep", 0.2) or near(motes, GOOD) > 10)
    write("dots.comp", SHADER.replace("+= rate;", "+= wrong;"))
    until(lambda: near(motes, BAD) > 10)
    assert near(motes, GOOD) == 0
    write("dots.comp", SHADER)
    until(lambda: motes.pixels().max() < 4)
    motes.keys("F1")
    until(lambda: (motes.pixels().max(axis=2) > 20).mean() > 0.7)
    motes.keys("Escape")
    until(lambda: motes.pixels().max() < 4)


def test_a_fine_display_gets_a_larger_panel():
    with Desktop(820, 600, dpi=192) as desktop:
        motes = Window(desktop, write("dots.comp", SHADER), *QUICK, size=(820, 600))
        try:
            columns = until(lambda: np.nonzero((motes.pixels() == FILL).all(axis=2))[1].tolist())
            assert (min(columns), max(columns)) == pytest.approx((2 * LEFT, LEFT + RIGHT), abs=3)
        finally:
            motes.close()


def test_text_is_edited_with_the_usual_keys(window):
    motes = window(write("dots.comp", SHADER), *QUICK)
    motes.click(200, row(0))
    motes.act("type", "1234")
    motes.keys("BackSpace", "Home", "Delete", "End", "shift+Left", "ctrl+x", "Home", "ctrl+v",
               "ctrl+a", "ctrl+c", "End", "ctrl+v", "KP_Enter")
    assert motes.get("rate") == 3232


def test_escape_closes_an_open_menu_and_does_nothing_else(window):
    tint = "uniform vec3 tint = vec3(1.0); // [color]\n"
    motes = window(write("dots.comp", tint + SHADER), *QUICK, size=(640, 480))

    def shows_popup():
        return (abs(motes.pixels()[:, :RIGHT] - POPUP).max(axis=2) <= 1).sum() > 1500

    for place in TITLE, PRESETS, SAVE, (200, row(0)):
        motes.click(*place)
        motes.act("mousemove", 600, 300)  # A tooltip has the same colour.
        until(shows_popup)
        motes.keys("Escape")
        until(lambda: not shows_popup())

    motes.click(*TITLE)
    motes("set window.fullscreen true")
    motes.keys("Escape")
    assert motes.get("window.fullscreen") is True
    motes.keys("Escape")
    assert motes.get("window.fullscreen") is False


def test_fonts_are_found_wherever_fontconfig_has_them(window):
    def title(**variables):
        motes = window(write("dots.comp", SHADER), *QUICK, **variables)
        until(lambda: filled(motes, 0) > 0.4)
        pixels = motes.pixels()[25:55, 20:120]
        assert (pixels.min(axis=2) > 200).sum() > 30
        motes.close()
        return pixels.tobytes()

    def title_with_only(*names):
        folder = Path(f"{len(names)} fonts").resolve()
        config = write(folder / "fonts.conf", f"<fontconfig><dir>{folder}</dir>"
                       f"<cachedir>{folder}/cache</cachedir></fontconfig>")
        for name in names:
            shutil.copy(subprocess.check_output(["fc-match", "-f", "%{file}", name], text=True), folder)
        return title(FONTCONFIG_FILE=str(config))

    usual = title()
    assert title_with_only("DejaVu Serif:bold", "DejaVu Sans:bold") == usual
    # Without DejaVu Sans another font stands in, and without any, ImGui's own.
    assert len({usual, title_with_only("DejaVu Serif:bold"), title_with_only()}) == 3


@pytest.mark.parametrize("version, option, said", [
    ("1.93.0", "auto", "1.86 to 1.92, and this system has 1.93.0. Building without the panel."),
    ("1.85", "enabled", "1.86 to 1.92, and this system has 1.85. To build without the panel, use"),
    ("1.90.1", "auto", "does not link on this system. Building without the panel."),
], ids=["too new", "too old", "no backend"])
def test_an_imgui_that_cannot_be_used_is_named_and_left_out(version, option, said):
    write("imgui.pc", f"Name: imgui\nDescription: Has no files\nVersion: {version}\n")
    done = subprocess.run(["meson", "setup", "build", ROOT, f"-Dpanel={option}"], text=True,
                          env={**os.environ, "PKG_CONFIG_PATH": os.getcwd()}, capture_output=True)
    assert said in done.stdout
    assert (done.returncode == 0) == (option == "auto")
    assert option == "enabled" or "sidebar.cpp" not in Path("build/build.ninja").read_text()
