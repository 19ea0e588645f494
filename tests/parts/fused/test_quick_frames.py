"""Fused and staged drawing give the bits that a plain step and a plain drawing do."""

from pathlib import Path

import pytest

from editing import edit
from harness import wait_for, write

pytestmark = pytest.mark.gpu

# Each half reads all that differs between a step and the drawing after it.
RULE = """
#include <motes/random.glsl>
struct Particle { vec3 position; vec3 velocity; float age; uint turns; };
uniform float pull = 1.7, rate = 0.37, size = 0.0;
uniform int effort = 3;
#pragma motes passes kick drift*2
void spawn(inout Particle p) { p.position = random_in_ball(); }
void kick(inout Particle p) { p.velocity -= pull * sim.dt * p.position; }
void drift(inout Particle p) {
    for (int i = 0; i < effort; i++) p.position += rate * pull * sim.dt * p.velocity;
    p.position += 0.01 * (random3() - 0.5) + 0.001 * sim.view[2].xyz * sim.projection[0][0];
    p.age = p.age * rate + pull * rate + sim.time;
    p.turns += sim.step + sim.round;
    if (sim.step == 9u && sim.id == 5u) p.velocity.x = uintBitsToFloat(0x7fc00000u);
}
vec4 shade(Particle p) {
    vec3 color = vec3(fract(p.age + pull * rate + 7.0 * sim.time), random1(), (sim.step + sim.round + p.turns) % 3u);
    return vec4(color * sim.projection[0][0], 1.0 + sim.view[3][3]);
}
float draw_radius(Particle p) { return size * random1(); }
"""


def frames_of(motes, lines):
    """The picture and the particles after each line."""
    found = []
    for line in lines:
        for command in line.split(";"):
            motes(command)
        motes("save a.exr")
        motes("save a.npy")
        found.append((line, Path("a.exr").read_bytes(), Path("a.npy").read_bytes()))
    return found


def frames_agree(live, monkeypatch, arguments, lines):
    """Returns how many of the pictures were fused."""
    plain = frames_of(live(*arguments, "-n", 6000, "--size", "48x32"), lines)
    monkeypatch.setenv("MOTES_FORCE_PATH", "fused")
    motes = live(*arguments, "-n", 6000, "--size", "48x32")
    for expected, found in zip(plain, frames_of(motes, lines)):
        assert [a == b for a, b in zip(expected, found)] == [True] * 3, found[0]
    monkeypatch.delenv("MOTES_FORCE_PATH")
    return motes("resources")["fused_pictures"]


@pytest.mark.parametrize("name", ["attractors", "newtonian", "waves"])
@pytest.mark.unsanitized
def test_bundled_behaviours_fuse(live, monkeypatch, name):
    assert frames_agree(live, monkeypatch, [name], ["step 40", "step", "step", "step 5"]) == 3


def test_each_half_sees_its_own_clock_camera_and_random_numbers(live, monkeypatch):
    lines = ["step", "step", "set camera.position 1,2,3;step", "set pull 0.9;step 2", "step 4", "step", "step"]
    # The step that makes a particle not finite guesses wrongly, and the next one rests.
    assert frames_agree(live, monkeypatch, [write("rule.comp", RULE)], lines) == 4


@pytest.mark.parametrize("between", ["set rate 0.5", "set camera.fov 20", "set render.look solid", "pointer 1 0 0",
                                     "set render.size 40x40", "step", "reset"])
@pytest.mark.unsanitized
def test_a_wrong_guess_leaves_no_light(live, monkeypatch, between):
    assert frames_agree(live, monkeypatch, [write("rule.comp", RULE)], ["step", "step;" + between]) == 0


def test_a_fault_in_a_fused_pass_is_the_steps(live, monkeypatch):
    monkeypatch.setenv("MOTES_FORCE_PATH", "fused")
    motes = live(write("rule.comp", RULE), "-n", 6000, "--size", "48x32", "--set", "simulation.loop_budget=50")
    frames_of(motes, ["step", "step"])
    motes("set effort 60")
    assert "rule.comp:10" in motes.refuses("step")
    assert (motes("status")["step"], motes("resources")["fused_pictures"]) == (2, 1)


@pytest.mark.parametrize("old, new", [
    ("float draw_radius(Particle p) {", "float sum(float x) { for (int i = 0; i < effort; i++) x *= 0.5; return x; }\n"
     "float draw_radius(Particle p) { p.age = sum(p.age);"),
    ("size * random1()", "0.1 * motes_phase(3.0)"),
    ("size * random1()", "0.01 * motes_load(0u).age"),
    ("uniform int effort = 3;", "int effort = 3;"),
], ids=["loop", "phase", "load", "global"])
def test_code_that_would_differ_is_not_fused(live, monkeypatch, old, new):
    assert frames_agree(live, monkeypatch, [write("rule.comp", RULE.replace(old, new))], ["step", "step"]) == 0


def test_a_windows_frames_fuse_once_the_program_has_compiled(live, monkeypatch):
    monkeypatch.setenv("MOTES_FORCE_PATH", "fused")
    motes = live("attractors", "-n", 6000, "--size", "48x32")
    wait_for(lambda: motes("time frame 2") and motes("resources")["fused_pictures"])
    before = motes("resources")["fused_pictures"]
    motes("time frame 5")
    assert motes("resources")["fused_pictures"] == before + 5


def test_staged_dots_give_the_same_pictures(live, monkeypatch):
    lines = ["step", "set size 0.4", "set render.aperture 0.2", "set render.look solid", "count 6000;set size 0",
             "set render.look glow"]
    videos, memory = [], []
    for path in ("none", "staged"):
        monkeypatch.setenv("MOTES_FORCE_PATH", path)
        motes = live(write("rule.comp", RULE.replace("0.37", "0.3")), "-n", 300, "--size", "48x32")
        edit(motes, RULE)
        videos.append(frames_of(motes, lines))
        memory.append(motes("resources")["buffer_bytes"])
    assert [a == b for a, b in zip(*videos)] == [True] * len(lines)
    assert memory[1] >= memory[0] + 6000 * 48
