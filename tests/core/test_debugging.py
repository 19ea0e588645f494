"""Prints, watch, inspect, and particles that are not finite."""

import numpy as np
import pytest
from PIL import Image

from editing import edit, fields, shader, start
from harness import run, write

pytestmark = pytest.mark.gpu


def texts(reply):
    return [entry["text"] for entry in reply.get("prints", [])]


def test_only_the_watched_particle_prints(live):
    write("part.glsl", "\nvoid part() { motes_print(sim.id); }")
    motes = start(live, shader("""
        p.a += 0.1; motes_print(p.a);
        part();
        motes_print(ivec2(-1, 2)); motes_print(vec4(1, 2, 3, 4) / 2.0); motes_print(4000000000u);
        motes_print(bvec3(true, false, p.a > 0.0));
        for_each_neighbour(n) if (n.id == 3u) motes_print(n.id);""",
                               '#include "part.glsl"\n#pragma motes neighbours radius=9 box=1'), count=40)
    assert texts(motes("step")) == [] and "--watch" in motes.stderr()
    motes("watch 33")
    reply = motes("step")
    assert texts(reply) == ["p.a = 0.2", "sim.id = 33", "ivec2(-1, 2) = -1, 2",
                            "vec4(1, 2, 3, 4) / 2.0 = 0.5, 1, 1.5, 2", "4000000000u = 4000000000",
                            "bvec3(true, false, p.a > 0.0) = true, false, true", "n.id = 3"]
    assert "rule.comp:5: step 1: p.a = 0.2\npart.glsl:2: step 1: sim.id = 33\n" in motes.stderr()
    assert [entry["step"] for entry in motes("step 100")["prints"][::7]] == list(range(2, 102))
    assert "39" in motes.refuses("watch 40") and "39" in motes.refuses("inspect 40")
    motes("watch off")
    assert texts(motes("step")) == []


def test_prints_in_spawn_and_shade_and_in_floods(live):
    motes = start(live, shader("for (int i = 0; i < 3000; i++) motes_print(i);", """
        void spawn(inout Particle p) { motes_print(11); }
        vec4 shade(Particle p) { motes_print(22); return vec4(1); }"""), "--watch", 2)
    motes("save picture.png")
    assert motes.stderr().count("11 = 11") == motes.stderr().count("22 = 22") == 1
    flood = texts(motes("step"))
    assert len(flood) == 2048 and "952 more" in flood[-1]
    edit(motes, shader("motes_print(sim.id);"))
    assert texts(motes("step")) == ["sim.id = 2"]


def test_particles_that_are_not_finite(live):
    motes = start(live, shader("p.near = 0.0; for_each_neighbour(n) p.near += 1.0;", """
#pragma motes neighbours radius=0.3 box=1 wrap
uniform uint spoilt = 0u;
void spawn(inout Particle p) {
    p.position = vec3(float(sim.id % 5u) * 0.1 - 0.2, 0, 0);
    float bad = uintBitsToFloat(sim.id % 2u == 0u ? 0x7fc00000u : 0xff800000u);
    if (sim.id < spoilt / 2u) p.position.y = bad;
    else if (sim.id < spoilt) p.a = bad;
}""", "float a, near;"), "--set", "simulation.loop_budget=2000", count=3000)

    def lit():
        motes("save picture.png")
        return np.asarray(Image.open("picture.png").convert("RGB")).any()

    assert motes("status")["non_finite"] == 0 and lit()
    motes("set spoilt 3000")
    motes("reset")
    assert motes("status")["non_finite"] == 3000 and not lit()
    assert motes.stderr().count("not finite") == 1
    assert fields(motes)["position"][1] is None

    # Within this budget only if the 2,990 without a place are not candidates.
    for line in ("set spoilt 5980", "reset", "step"):
        motes(line)
    assert fields(motes, 0)["near"] == 0 and fields(motes, 2997)["near"] == 9


def test_a_batch_run_says_that_particles_are_not_finite():
    write("rule.comp", shader("if (sim.id < 3u) p.position *= 1e30;"))
    assert "3 of 8 particles are not finite" in run("rule.comp", "-n", 8, "--steps", 3).stderr
