"""Particles that read each other give the same results when they are too many for one storage block."""

from pathlib import Path

import numpy as np
import pytest

from harness import run, write

pytestmark = pytest.mark.gpu

# With blocks this small, 140,000 of these take 13 parts, and the search's every array takes several.
BLOCK, COUNT = 1 << 19, 140_000
# The whole numbers that it sums do not depend on the cells, of which a small block holds fewer.
CROWD = """
#include <motes/random.glsl>
struct Particle { vec3 position; vec3 velocity; uint digest, echo, spare[3]; };
#pragma motes neighbours radius=0.03 box=1 wrap
#pragma motes passes look:still answer:still move
BIRTHS
void spawn(inout Particle p) { p.position = 2.0 * random3() - 1.0; p.velocity = 0.06 * random3(); }
void look(inout Particle p) {
    for_each_neighbour(n) p.digest += n.id + n.particle.echo;
    p.spare[2] = motes_load(sim.id * 7919u % sim.count).digest;
}
void answer(inout Particle p) { for_each_neighbour(n) p.echo += n.particle.digest + n.particle.spare[2]; }
void move(inout Particle p) { p.position += p.velocity; TURNOVER }
vec4 shade(Particle p) { return vec4(vec3(motes_load(sim.id + 1u).digest % 5u), 1.0); }
"""
PLAIN = CROWD.replace("BIRTHS", "").replace("TURNOVER", "")


def story(live, rule, count, lines):
    """What each line leaves: the particles, and a picture with motion blur."""
    motes = live(write("rule.comp", rule), "-n", count, "--size", "96x64", "--set", "render.shutter=0.5")
    found = []
    for line in lines:
        if line == "edit":
            write("rule.comp", PLAIN)
        for command in ("reload" if line == "edit" else line, "save a.npy", "save a.png"):
            motes(command)
        found.append((np.load("a.npy").tobytes(), Path("a.png").read_bytes(), motes("stats digest")["sum"]))
    assert found[-1][2] > [0]
    return found


@pytest.mark.parametrize("rule, count, lines", [
    pytest.param(PLAIN, COUNT, ["step 2", "count 5000", "step", "count 20000", "step"],
                 marks=[pytest.mark.slow_as_hardware, pytest.mark.unsanitized]),
    (CROWD.replace("BIRTHS", "#pragma motes births alive=30000")
     .replace("TURNOVER", "if (random1() < 0.1) motes_die(); if (random1() < 0.12) motes_emit(p);"),
     40_000, ["step 3", "edit", "step"]),
    (PLAIN.replace("#pragma motes neighbours", "//").replace("for_each_neighbour(n)", "//")
     .replace("n.particle.spare[2]; }", "\n}").replace("p.spare[2] =", "p.digest += sim.id +"), COUNT, ["step 2"]),
], ids=["neighbours", "births", "load alone"])
def test_parts_change_nothing(live, monkeypatch, rule, count, lines):
    whole = story(live, rule, count, lines)
    monkeypatch.setenv("MOTES_BLOCK_BYTES", str(BLOCK))
    for line, expected, found in zip(lines, whole, story(live, rule, count, lines)):
        assert [a == b for a, b in zip(found, expected)] == [True] * 3, line


def test_the_limits_that_remain_are_stated(monkeypatch):
    monkeypatch.setenv("MOTES_BLOCK_BYTES", str(BLOCK))
    assert "its limit is 655360" in run("boids", "-n", 700_000, status=1).stderr
    refusal = run("all_pairs", "-n", 20_000, status=1).stderr
    assert "its own `main`" in refusal and "its limit is 16384" in refusal
