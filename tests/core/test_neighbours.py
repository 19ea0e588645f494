"""for_each_neighbour against brute force, on each path that the host has for it."""

import numpy as np
import pytest

from harness import read_csv, run, write, write_csv

pytestmark = [pytest.mark.gpu, pytest.mark.unsanitized]

SHADER = """
struct Particle { vec3 position; uint found; uint digest; vec3 offsets; float tag; float tags; };
uniform float radius = 0.1;
uniform vec3 box = vec3(1.0);
#pragma motes neighbours radius=radius box=box %s
void spawn(inout Particle p) { p.tag = float(sim.id %% 7u); }
void update(inout Particle p) {
    for_each_neighbour(n) {
        p.found++;
        p.digest += n.id * n.id + 1u;
        p.offsets += n.offset;
        p.tags += n.particle.tag;
    }
    p.tag = -1.0;
}
"""


def uniform(count, low, high):
    return np.random.default_rng(count).uniform(low, high, (count, 3))


CASES = {
    "ordinary": (uniform(1500, -1, 1), 0.2, (1, 1, 1)),
    "negative": (uniform(700, -1, -0.4), 0.1, (1, 1, 1)),
    "outside the box": (uniform(1500, -3.3, 3.3), 0.4, (1, 1, 1)),
    "one place": (np.full((600, 3), 0.25), 0.1, (1, 1, 1)),
    "tiny radius": (np.repeat(uniform(300, -1, 1), 3, 0) + uniform(900, -8e-5, 8e-5), 1e-4, (1, 1, 1)),
    "radius of the box": (uniform(400, -1, 1), 1.0, (1, 1, 1)),
    "radius past the box": (uniform(300, -1, 1), 5.0, (1, 1, 1)),
    "three cells": (uniform(500, -1, 1), 0.66, (1, 1, 1)),
    "flat box": (uniform(1000, -1, 1) * (2, 0.05, 0.5), 0.15, (2, 0.05, 0.5)),
    "on the walls": (np.round(uniform(800, -1, 1) * 4) / 4, 0.3, (1, 1, 1)),
    "one particle": (uniform(1, -1, 1), 0.5, (1, 1, 1)),
    "no radius": (np.zeros((63, 3)), 0.0, (1, 1, 1)),
    "some not finite": (np.where(uniform(900, 0, 1) < 0.1, np.nan, uniform(900, -1, 1)), 0.3, (1, 1, 1)),
}


def offsets_between(points, box, wrap):
    offsets = points[None, :, :] - points[:, None, :]
    size = 2 * np.asarray(box, dtype=np.float32).astype(float)
    return offsets - size * np.round(offsets / size) if wrap else offsets


@pytest.mark.parametrize("paths", [[], ["--no-fast-paths"]], ids=["fast", "plain"])
@pytest.mark.parametrize("wrap", ["", "wrap"])
@pytest.mark.parametrize("case", CASES)
def test_the_set_equals_brute_force(case, wrap, paths):
    points, radius, box = CASES[case]
    points = points.astype(np.float32).astype(float)
    run(write("n.comp", SHADER % wrap), "--load", write_csv("in.csv", "x,y,z", points), "--steps", 1,
        "--set", f"radius={radius}", "--set", "box=%r,%r,%r" % box, "--save", "out.csv", *paths)
    out = read_csv("out.csv")

    offsets = offsets_between(points, box, wrap)
    distance = np.linalg.norm(offsets, axis=2)
    np.fill_diagonal(distance, np.inf)
    near = distance < radius
    # A pair within rounding of the radius could go either way in float.
    sure = ~(np.abs(distance - radius) < 1e-6 * radius).any(axis=1)
    assert sure.mean() > 0.97
    ids = np.arange(len(points))
    assert np.array_equal(out["found"][sure], near.sum(axis=1)[sure])
    assert np.array_equal(out["digest"][sure], (near @ (ids * ids + 1))[sure])
    assert np.array_equal(out["tags"][sure], (near @ (ids % 7))[sure])
    expected = np.where(near[:, :, None], offsets, 0).sum(axis=1)
    assert np.allclose(out["offsets"][sure], expected[sure], atol=2e-3)
    assert np.array_equal(out["position"], points, equal_nan=True)


@pytest.mark.parametrize("default", ["1.0", "1.0, 1.0, 0.0"])
def test_round_a_box_with_no_depth_z_counts_for_nothing(default):
    points = uniform(600, -1, 1).astype(np.float32).astype(float)
    points[::2, 2] = 0
    run(write("n.comp", (SHADER % "wrap").replace("vec3(1.0)", f"vec3({default})")), "--steps", 1, "--save", "out.csv",
        "--load", write_csv("in.csv", "x,y,z", points), "--set", "box=1,1,0")
    offsets = offsets_between(points * (1, 1, 0), (1, 1, 1), True)
    near = np.linalg.norm(offsets, axis=2) < 0.1
    out = read_csv("out.csv")
    assert np.array_equal(out["found"], near.sum(axis=1) - 1)
    assert np.allclose(out["offsets"], np.where(near[:, :, None], offsets, 0).sum(axis=1), atol=1e-5)


BOTH_WALKS = """
struct Particle { vec3 position; uvec2 sifted, plain; };
uniform float radius = 0.1;
uniform vec3 box = vec3(1.0);
#pragma motes neighbours radius=radius box=box %s
// It depends on the order, and on every bit of every offset.
uvec2 note(uvec2 digest, uint id, vec3 offset) {
    uvec3 bits = floatBitsToUint(offset);
    return uvec2(digest.x + 1u, digest.y * 31u + id + bits.x + 3u * bits.y + 5u * bits.z);
}
void update(inout Particle p) {
    p.sifted = p.plain = uvec2(0u);
    for_each_neighbour(n) p.sifted = note(p.sifted, n.id, n.offset);
    for_each_neighbour(n) { if (n.id == ~0u) break; p.plain = note(p.plain, n.id, n.offset); }
}
"""


@pytest.mark.parametrize("wrap", ["", "wrap"])
def test_the_sift_meets_what_the_plain_walk_does_in_the_same_order(live, wrap):
    """Partners are put just inside the radius, where a rough distance is likeliest to lose them."""
    rng = np.random.default_rng(5)
    motes = live(write("n.comp", BOTH_WALKS % wrap), "-n", 1)
    for radius, box in [(0.2, (1, 1, 1)), (0.45, (1, 1, 1)), (0.01, (900, 0.02, 0.03)), (1e-3, (50, 50, 50)),
                        (0.05, (1, 1, 0)), (3e6, (1e7, 2e7, 3e7)), (2e-9, (3e-8, 1e-8, 1e-8))]:
        points, directions = rng.uniform(-1.05, 1.05, (1500, 3)) * box, rng.normal(size=(1500, 3)) * np.sign(box)
        partners = points + 0.99 * radius * directions / np.linalg.norm(directions, axis=1)[:, None]
        for line in ("load " + write_csv("in.csv", "x,y,z", np.vstack([points, partners])), f"set radius {radius}",
                     "set box %r,%r,%r" % box, "step"):
            motes(line)
        out = motes.particles()
        assert np.array_equal(out["sifted"], out["plain"]), (radius, box)
        assert np.mean(out["sifted"][:, 0] > 0) > 0.95


CONTROL = """
struct Particle { vec3 position; uint all; uint three; uint odd; uint pairs; uint otherwise; };
#pragma motes neighbours radius=0.5 box=1 wrap
uint count_them() { uint c = 0u; for_each_neighbour(m)c++; return c; }
void update(inout Particle p) {
    p.all = count_them();
    for_each_neighbour(n) { if (p.three == 3u) break; p.three++; }
    for_each_neighbour(n) { if (n.id % 2u == 0u) continue; p.odd++; }
    NESTED
    if (sim.id % 2u == 0u) for_each_neighbour(n) p.otherwise++; else p.otherwise = 12345u;
}
"""


@pytest.mark.parametrize("nested", [
    "p.pairs = p.all * (p.all - min(p.all, 1u)) / 2u;",
    "for_each_neighbour(a) for_each_neighbour(b) if (a.id < b.id) p.pairs++;",
    "for_each_neighbour(a) p.pairs += count_them() - 1u; p.pairs /= 2u;",
], ids=["flat", "nested", "through a helper"])
def test_break_continue_and_nesting(nested):
    points = uniform(300, -1, 1).astype(np.float32).astype(float)
    run(write("n.comp", CONTROL.replace("NESTED", nested)), "--load", write_csv("in.csv", "x,y,z", points),
        "--steps", 1, "--save", "out.csv")
    out = read_csv("out.csv")
    near = np.linalg.norm(offsets_between(points, (1, 1, 1), True), axis=2) < 0.5
    np.fill_diagonal(near, False)
    count = near.sum(axis=1)
    assert np.array_equal(out["all"], count)
    assert np.array_equal(out["three"], np.minimum(count, 3))
    assert np.array_equal(out["odd"], near[:, 1::2].sum(axis=1))
    assert np.array_equal(out["pairs"], count * (count - 1) // 2)
    assert np.array_equal(out["otherwise"], np.where(np.arange(300) % 2, 12345, count))


PASSES = """
#include <motes/random.glsl>
struct Particle { vec3 position; float density; float smoothed; float after; vec3 partner; };
#pragma motes neighbours radius=0.3 box=1
#pragma motes passes measure:still smoothen move look
void measure(inout Particle p) { p.density = 0.0; for_each_neighbour(n) p.density += 1.0; }
void smoothen(inout Particle p) { p.smoothed = 0.0; for_each_neighbour(n) p.smoothed += n.particle.density; }
void move(inout Particle p) { p.position *= 0.5; }
void look(inout Particle p) {
    p.after = 0.0;
    for_each_neighbour(n) p.after += 1.0;
    p.partner = motes_load(sim.id + 1u).position;
}
"""


def test_each_pass_sees_the_one_before():
    points = uniform(500, -1, 1).astype(np.float32).astype(float)
    run(write("n.comp", PASSES), "--load", write_csv("in.csv", "x,y,z", points), "--steps", 1, "--save", "out.csv")
    out = read_csv("out.csv")
    distance = np.linalg.norm(offsets_between(points, (1, 1, 1), False), axis=2) + 9 * np.eye(500)
    density = (distance < 0.3).sum(axis=1)
    assert np.array_equal(out["density"], density)
    assert np.array_equal(out["smoothed"], (distance < 0.3) @ density)
    assert np.array_equal(out["after"], (distance < 0.6).sum(axis=1))
    assert np.array_equal(out["partner"], np.vstack([0.5 * points[1:], np.zeros(3)]))


OWN_MAIN = """
layout(local_size_x = 8, local_size_y = 4) in;
struct Particle { vec3 position; uint found; };
#pragma motes neighbours radius=0.3 box=1
void main() {
    Particle p = motes_load(sim.id);
    for_each_neighbour(n) p.found++;
    if (sim.id % 3u != 0u) motes_store(p);
}
"""


def test_a_behaviours_own_main_has_neighbours_and_keeps_what_it_does_not_store():
    points = uniform(501, -1, 1).astype(np.float32).astype(float)
    run(write("n.comp", OWN_MAIN), "--load", write_csv("in.csv", "x,y,z", points), "--steps", 2, "--save", "out.csv")
    out = read_csv("out.csv")
    found = (np.linalg.norm(offsets_between(points, (1, 1, 1), False), axis=2) < 0.3).sum(axis=1) - 1
    assert np.array_equal(out["found"], 2 * found * (np.arange(501) % 3 != 0))
    assert np.array_equal(out["position"], points)


def test_many_cells_and_blocks():
    """A lattice with a known answer, large enough for the prefix sum to span many work groups."""
    shader = """
    struct Particle { vec3 position; uint found; };
    #pragma motes neighbours radius=1.5 box=24 wrap
    void spawn(inout Particle p) {
        uint i = sim.id * 7919u % sim.count;
        p.position = vec3(i % 48u, i / 48u % 48u, i / 2304u) - 24.0;
    }
    void update(inout Particle p) { p.found = 0u; for_each_neighbour(n) p.found++; p.position += 0.37; }
    """
    run(write("n.comp", shader), "-n", 48**3, "--steps", 3, "--save", "out.csv")
    assert set(read_csv("out.csv")["found"]) == {18}


@pytest.mark.slow_as_hardware
@pytest.mark.parametrize("count, paths", [(50_000, []), (64_000, ["--no-fast-paths"])], ids=["fast", "plain"])
def test_a_walk_takes_about_one_iteration_for_each_candidate(live, count, paths):
    """llvmpipe ends all loops after 65,535 iterations, so one more for each would stop this walk."""
    shader = """
    #include <motes/random.glsl>
    struct Particle { vec3 position; uint found; };
    #pragma motes neighbours radius=0.2 box=1 wrap
    void spawn(inout Particle p) { p.position = 0.05 * random3(); }
    void update(inout Particle p) { if (sim.id == 0u) for_each_neighbour(n) p.found++; }
    """
    motes = live(write("n.comp", shader), "-n", count, *paths)
    motes("step")
    assert motes("inspect 0")["fields"]["found"] == count - 1


STILL = """struct Particle { vec3 position; float seen; };
uniform float push, nothing;
#pragma motes neighbours radius=0.1 box=1
#pragma motes passes %s
void spawn(inout Particle p) { p.position = sim.id == 0u ? vec3(uintBitsToFloat(0x7fc00001u)) : -vec3(nothing); }
void drift(inout Particle p) { p.position += nothing; if (sim.id == 7u && sim.step == 3u) p.position.z += push; }
void look(inout Particle p) { for_each_neighbour(n) p.seen++; }
void both(inout Particle p) { look(p); drift(p); }
"""


@pytest.mark.parametrize("passes, blamed", [("look drift drift:still look", "drift"), ("both:still look:still", "both"),
                                            ("drift:still", "drift")])
def test_a_false_still_is_a_fault(live, passes, blamed):
    motes = live(write("n.comp", STILL % passes), "-n", 20)
    motes("step 6")  # Adding zero, also to -0 or NaN, moves nothing.
    motes("set push 1e-20")
    motes("reset")
    assert f"n.comp:4: error: the pass '{blamed}' is marked :still" in motes.refuses("step 6")
    assert motes("status")["step"] == 3


GROUP_IDS = """
struct Particle { vec3 position; uint wrong, id; };
uint first = gl_GlobalInvocationID.x;
layout(local_size_x = %d, local_size_y = %d) in;
void main() {
    Particle p = motes_load(gl_GlobalInvocationID.x);
    uint size = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
    p.wrong += uint(gl_GlobalInvocationID != uvec3(sim.id, gl_LocalInvocationID.y, 0u) || first != sim.id);
    p.wrong += uint(gl_WorkGroupID != uvec3(sim.id / size, 0u, 0u));
    p.wrong += uint(gl_NumWorkGroups != uvec3((sim.count + size - 1u) / size, 1u, 1u));
    barrier();
    p.id = gl_GlobalInvocationID.x;
    motes_store(p);
}
"""


@pytest.mark.parametrize("size, count", [((1, 1), 65_537), ((64, 1), 1000), ((8, 4), 1000)])
def test_the_global_id_in_an_own_main_is_the_particles(live, size, count):
    motes = live(write("n.comp", GROUP_IDS % size), "-n", count)
    motes("step")
    assert motes("stats wrong")["max"] == [0] and motes("stats id")["max"] == [count - 1]
