"""motes_load gives every field that the shader goes on to read, though only those are copied."""

import numpy as np
import pytest

from harness import write

pytestmark = pytest.mark.gpu

RULE = """struct Particle { vec3 position; float a, b[2]; vec4 wide[3]; float seen; };
void spawn(inout Particle p) { p.a = sim.id; p.b[1] = 2.0 * sim.id; p.wide[2].w = 3.0 * sim.id; }
float b_of(Particle q) { return q.b[1]; }
Particle kept;
void update(inout Particle p) { uint next = (sim.id + 1u) %% sim.count; %s p.a += 100.0; }
"""
# What each sees, as a multiple of the next id.
WAYS = {
    "p.seen = motes_load(next).b[1];": 2,
    "Particle q = motes_load(0u), r = motes_load(next); p.seen = q.position.x + r.wide[2].w + r.b[1];": 5,
    "const Particle q = motes_load(next); p.seen = b_of(q);": 2,
    "Particle q = motes_load(next), r = q; p.seen = r.wide[2].w;": 3,
    "Particle q, r = q = motes_load(next); p.seen = r.wide[2].w;": 3,
    "kept = motes_load(next); p.seen = b_of(kept) + kept.wide[2].w;": 5,
    "p.seen = (motes_load(next)).b[1] + b_of(motes_load(next));": 4,
    "p.seen = float(motes_load(next) == motes_load(next)) * next;": 1,
}


def test_every_way_of_using_a_loaded_particle_across_edits(live):
    motes = live(write("rule.comp", RULE % "p.seen = motes_load(next).a;"), "-n", 300)
    next_ids = np.roll(np.arange(300), -1)
    motes("step")
    assert np.array_equal(motes.particles()["seen"], next_ids), "as it was before the pass"
    for code, multiple in WAYS.items():
        write("rule.comp", RULE % code)
        motes("reload")
        motes("step")
        assert np.array_equal(motes.particles()["seen"], multiple * next_ids), code


def test_fields_that_no_one_loads_are_not_copied(live):
    sizes = []
    for code in ("Particle a = motes_load(next); p.seen = a.a + p.a;", "p.seen = b_of(motes_load(next));"):
        motes = live(write("rule.comp", RULE % code), "-n", 10000, "--history", 0)
        sizes.append(motes("resources")["buffer_bytes"])
    assert sizes[1] - sizes[0] == 10000 * (80 - 16)
