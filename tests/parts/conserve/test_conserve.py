"""`#pragma motes conserve`."""

import pytest

from harness import run, write

SHADER = """struct Particle { vec3 position; float mass; };
#pragma motes conserve %s
void spawn(inout Particle p) { p.mass = 2.0; }
void update(inout Particle p) {}"""


def test_a_total_outlasts_a_change_of_count_but_not_a_reset(live):
    motes = live(write("a.comp", SHADER % "mass"), "-n", 10)
    for line, total in (("count 40", 20), ("count 3", 20), ("reset", 6)):
        motes(line)
        assert motes("stats mass")["sum"] == pytest.approx([total])


@pytest.mark.parametrize("field", ["position", "charge", ""])
def test_it_takes_a_float_field(field):
    assert "a.comp:2: error: bad pragma: write" in run(write("a.comp", SHADER % field), "--steps", 1, status=1).stderr
