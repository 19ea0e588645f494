"""What the panel shows of grids, under Xvfb."""

import pytest

from desktop import desktop_fixture, until, window_fixture  # noqa: F401
from harness import write

pytestmark = pytest.mark.needs("panel")

RUN_TAB, SIDEBAR = (176, 126), 274
ACCENT, HOTTEST, COLDEST = (112, 184, 255), (255, 242, 204), (204, 242, 255)
# Its upper left quarter is 2, and its lower right quarter is -2.
SHADER = """struct Cell { int unused; double value; };
uniform int nx = 300, ny = 300, nz = 1;
#pragma motes grid Cell field size=nx,ny,nz
void update(inout Cell c) {
    vec3 place = field_centre(sim.cell);
    c.value = field_size.x == 1 ? float(sim.step) : float(place.y >= 0.0) * 2.0 - float(place.x > 0.0) * 2.0;
}
"""


def places(motes, colour):
    """The rows and the columns of the sidebar's pixels that have this colour."""
    rows, columns = (abs(motes.pixels()[300:, :SIDEBAR] - colour).max(axis=2) < 8).nonzero()
    return rows, columns


def test_a_field_is_a_picture_a_histogram_or_a_curve(window):
    motes = window(write("field.comp", SHADER), "--paused", "--set", "render.bloom=0", size=(480, 700))
    motes("step")
    motes.act("mousemove", *RUN_TAB)  # The pointer is part of the state.
    before = motes.state()
    motes.click(*RUN_TAB)

    # The screen may still show the grid as it was after an earlier command, so each check waits.
    def shows_quarters(least, most):
        hot, cold = places(motes, HOTTEST), places(motes, COLDEST)
        return (least < len(hot[0]) < most and len(cold[0])
                and hot[0].max() < cold[0].min() and hot[1].max() < cold[1].min())

    def shows_bars_on_the_left():
        columns = places(motes, ACCENT)[1]
        return len(columns) > 5000 and columns.max() < SIDEBAR * 0.55 and not len(places(motes, HOTTEST)[0])

    until(lambda: shows_quarters(3300, 5800))
    assert motes.state() == before
    for line in ("set nx 16", "set ny 16", "set nz 5"):
        motes(line)
    until(lambda: shows_quarters(2500, 5200))  # Blending between few cells leaves less of each pure colour.

    for line in ("set ny 1", "set nz 1", "step"):
        motes(line)
    until(shows_bars_on_the_left)

    motes("set nx 1")
    until(lambda: len(places(motes, ACCENT)[0]) < 50)
    until(lambda: motes("step") and len(places(motes, ACCENT)[0]) > 100)
