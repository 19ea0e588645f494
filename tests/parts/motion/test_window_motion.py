"""Frames between steps, in the real window."""

from desktop import desktop_fixture, window_fixture  # noqa: F401
from frames import VIEW, WIDTH
from harness import wait_for, write


def test_a_window_in_slow_motion_shows_places_between_steps(window):
    code = "struct Particle { vec3 position; }; void spawn(inout Particle p) {}\n" \
           "void update(inout Particle p) { p.position.x = float(~sim.step & 1u); }"
    motes = window(write("hop.comp", code), "-n", 1, *VIEW[2:], "--set", "window.panel=false",
                   "--set", "simulation.speed=0.03", size=(WIDTH, 128))

    def column():
        return motes.pixels().sum(axis=(0, 2)).argmax()

    wait_for(lambda: 84 <= column() <= 91)
    motes("pause")
    wait_for(lambda: column() in (79, 80, 95, 96))
