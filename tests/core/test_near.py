"""The neighbour search at any scale and in any place, and for_each_near, against NumPy."""

from pathlib import Path

import numpy as np
import pytest

from cells import tables
from harness import read_csv, run, write, write_csv

pytestmark = [pytest.mark.gpu, pytest.mark.unsanitized]

SHADER = """
struct Particle { vec3 position; uvec3 sifted, plain, near; vec3 offsets, near_offsets; float squares; };
uniform float radius = 0.1, reach = 0.1;
uniform vec3 box = vec3(1.0), shift;
#pragma motes neighbours radius=radius %s
// How many, which, and in what order.
uvec3 note(uvec3 notes, uint id) { return uvec3(notes.x + 1u, notes.y + id * id + 1u, (notes.z * 31u + id) %% 65521u); }
void update(inout Particle p) {
    p.sifted = p.plain = p.near = uvec3(0u);
    p.offsets = p.near_offsets = vec3(0.0);
    p.squares = 0.0;
    for_each_neighbour(n) {
        p.sifted = note(p.sifted, n.id);
        p.offsets += n.offset / radius;
        p.squares = max(p.squares, n.distance2);
    }
    for_each_neighbour(n) { if (n.id == ~0u) break; p.plain = note(p.plain, n.id); }
    for_each_near(n, p.position + shift, reach) {
        p.near = note(p.near, n.id);
        p.near_offsets += n.offset / reach;
    }
}
"""
SPACES = {"no box": "", "box": "box=box", "wrap": "box=box wrap"}


def floats(values):
    return np.asarray(values, dtype=np.float32).astype(float)


def folded(values, size):
    """Exactly, into the box."""
    rest = np.fmod(values, size)
    return rest - size * np.round(rest / size)


def compare(notes, sums, places, points, reach, box, itself):
    """`box` is None unless it wraps. Returns the distances to those within reach."""
    if box is None:
        offsets = points[None] - places[:, None]
    else:
        offsets = folded(folded(points, 2 * box)[None] - folded(places, 2 * box)[:, None], 2 * box)
    distance = np.linalg.norm(offsets, axis=2)
    if not itself:
        np.fill_diagonal(distance, np.inf)
    # A pair within rounding of the reach could go either way in floats.
    sure = ~(np.abs(distance - reach) < 1e-6 * reach).any(axis=1)
    assert sure.mean() > 0.9
    near, ids = distance < reach, np.arange(len(points))
    assert np.array_equal(notes[sure, 0], near.sum(axis=1)[sure])
    assert np.array_equal(notes[sure, 1], (near @ (ids * ids + 1))[sure])
    if box is None or reach < box.min():  # Half way round, either way is as short.
        assert np.allclose(sums[sure], np.where(near[..., None], offsets / reach, 0).sum(axis=1)[sure], atol=2e-3)
    return np.where(near, distance, 0)[sure], sure


def random_cloud(rng, radius, box, wraps):
    """Blobs, sheets and lines: at the origin, on the box's faces, and anywhere up to 1e37."""
    clumps = []
    for _ in range(5):
        widths = rng.permutation([(3, 3, 3), (7, 7, 0), (40, 0.2, 0), (12, 2, 1)][rng.integers(4)])
        anywhere = np.minimum(radius * 10 ** rng.uniform(0, rng.choice([3, 8, 60]), 3), 1e37)
        anywhere *= rng.choice([-1, 0, 1], 3)
        on_faces = rng.choice([-1, 0, 1], 3) * box
        centre = [np.zeros(3), on_faces, rng.uniform(-1, 1, 3) * box, anywhere][rng.integers(4)]
        clump = centre + radius * widths * rng.uniform(-1, 1, (100, 3))
        if wraps:  # Most in the box, and some in the next, which floats still subtract exactly.
            clump = folded(clump, 2 * box) + 2 * box * rng.choice([0] * 14 + [1], clump.shape) * (np.abs(centre) == box)
        clumps.append(clump)
    return floats(np.vstack(clumps))


@pytest.mark.parametrize("space", SPACES)
def test_every_walk_equals_brute_force_over_sixty_orders_of_magnitude(live, space):
    rng = np.random.default_rng(len(space))
    motes = live(write("n.comp", SHADER % SPACES[space]), "-n", 1)
    pairs = 0
    for exponent in np.linspace(-30, 30, 41):
        radius = float(floats(10 ** exponent * rng.uniform(0.5, 1)))
        box = floats(np.minimum(radius * 10 ** rng.uniform(-0.3, rng.choice([1.2, 3, 8, 60]), 3), 1e30))
        reach = float(floats(radius * rng.choice([0.3, 1, 2.5, 7, 1000])))
        shift = floats(radius * rng.uniform(-2, 2, 3) * rng.integers(2))
        points = random_cloud(rng, radius, box, space == "wrap")
        for line in ("load " + write_csv("in.csv", "x,y,z", points), f"set radius {radius}", f"set reach {reach}",
                     "set box %.9g,%.9g,%.9g" % tuple(box), "set shift %.9g,%.9g,%.9g" % tuple(shift), "step"):
            motes(line)
        out = motes.particles()
        points = floats(out["position"])
        print(f"radius {radius}, reach {reach}, box {box}")
        period = box if space == "wrap" else None
        distances, sure = compare(out["sifted"], out["offsets"], points, points, radius, period, itself=False)
        compare(out["near"], out["near_offsets"], floats(points + shift), points, reach, period, itself=True)
        assert np.array_equal(out["sifted"], out["plain"])
        if 1e-15 < radius < 1e19:
            assert np.allclose(out["squares"][sure] / radius**2, (distances.max(axis=1) / radius) ** 2, atol=1e-5)
        pairs += np.count_nonzero(distances)
    assert pairs > 50_000


def test_a_cloud_many_boxes_away_wraps_as_it_would_in_the_box(live):
    """As when positions are left unwrapped, to measure diffusion."""
    rng = np.random.default_rng(2)
    motes = live(write("n.comp", SHADER % SPACES["wrap"]), "-n", 1, "--set", "box=1.1,1.1,1.1", "--set", "radius=0.3")
    for away in (7.0, 3e4, 2e6):
        points = floats(rng.uniform(-1.5, 1.5, (600, 3)) + (away, -away, 0))
        motes("load " + write_csv("in.csv", "x,y,z", points))
        motes("step")
        out = motes.particles()
        points = floats(out["position"])
        compare(out["sifted"], out["offsets"], points, points, floats(0.3), floats([1.1] * 3), itself=False)


LATTICES = """
struct Particle { vec3 position; uint found, near; };
uniform uvec3 sides = uvec3(1);
uniform vec3 start, apart; // Of the first lattice, and from each to the next.
uniform float box = 1.0, spacing = 1.0, radius = 1.25;
#pragma motes neighbours radius=radius %s
void spawn(inout Particle p) {
    uint i = sim.id;
    p.position = start + spacing * vec3(i %% sides.x, i / sides.x %% sides.y, i / (sides.x * sides.y) %% sides.z);
    p.position += apart * float(i / (sides.x * sides.y * sides.z));
}
void update(inout Particle p) {
    for_each_neighbour(n) p.found++;
    for_each_near(n, p.position, radius) p.near++;
}
"""


@pytest.mark.parametrize("space", SPACES)
def test_the_search_tries_few_candidates_wherever_the_particles_are(live, space):
    """The loop budget counts candidates. A lattice point has about 50 for each of the two walks."""
    count = 24 ** 3
    motes = live(write("n.comp", LATTICES % SPACES[space]), "-n", count, "--set", "simulation.loop_budget=400")
    for box in (1e9, 1e30) if space == "wrap" else (15, 1e30):
        for sides, start, apart in [((24, 24, 24), 0, 0), ((24, 24, 24), 3e6, 0), ((6, 6, 6), 0, 65536),
                                    ((1, 96, 144), 0, 0), ((96, 1, 144), -900, 0), ((96, 144, 1), 0, 0),
                                    ((count, 1, 1), 0, 0), ((1, count, 1), 0, 0), ((1, 1, count), 0, 0)]:
            for line in (f"set box {box}", "set sides %d,%d,%d" % sides, f"set start {start},{start},{-start}",
                         f"set apart {apart},0,{apart}", "reset", "step"):
                motes(line)
            bonds = sum(count // side * (side - 1) for side in sides)
            assert motes("stats found")["mean"][0] == pytest.approx(2 * bonds / count, abs=1e-5)
            assert motes("stats near")["mean"][0] == pytest.approx(2 * bonds / count + 1, abs=1e-5)
    for line in ("set sides 24,24,24", "set start 0,0,0", "set radius 1e-30", "reset", "step"):
        motes(line)
    assert (motes("stats found")["max"], motes("stats near")["min"]) == ([0], [1])


SWARM = """
#include <motes/random.glsl>
struct Particle { vec3 position; uint order; };
#pragma motes neighbours radius=0.2
void spawn(inout Particle p) { p.position = random3() + vec3(977.0, -31.0, 5.0) * float(sim.id % 9u); }
void update(inout Particle p) {
    for_each_neighbour(n) p.order = p.order * 31u + n.id;
    for_each_near(n, p.position + 0.1, 0.3) p.order = p.order * 31u + n.id;
    p.position += 0.1 * random3();
}
"""


def test_the_order_depends_only_on_the_particles(live):
    motes = live(write("n.comp", SWARM), "-n", 3000)
    motes("step 3")
    motes("save early.motes")
    motes("step 3")
    first = motes.particles()["order"]
    motes("load early.motes")
    motes("step 3")
    assert np.array_equal(motes.particles()["order"], first) and len(set(first)) > 2900


CONTROL = """
struct Particle { vec3 position; uint all, three, odd, second, inner, otherwise, none, everyone; };
uniform float zero;
#pragma motes neighbours radius=0.2
uint count_near(vec3 place) { uint c = 0u; for_each_near(m, place, 0.5)c++; return c; }
void update(inout Particle p) {
    p.all = count_near(p.position);
    for_each_near(n, p.position, 0.5) { if (p.three == 3u) break; p.three++; }
    for_each_near(n, p.position,
                  max(0.5, zero)) { if (n.id % 2u == 0u) continue; p.odd++; }
    for_each_near(n, p.position, 0.5) for_each_near(n, n.particle.position, 0.25) p.second++;
    for_each_neighbour(n) p.inner += count_near(n.particle.position);
    if (sim.id % 2u == 0u) for_each_near(n, p.position, 0.5) p.otherwise++; else p.otherwise = 12345u;
    float infinite = uintBitsToFloat(0x7f800000u), nan = uintBitsToFloat(0x7fc00000u);
    float shifts[] = float[](zero, zero, zero, nan, infinite), reaches[] = float[](zero, -1.0, nan, 1.0, 1.0);
    for (int i = 0; i < 5; i++) for_each_near(n, p.position + shifts[i], reaches[i]) p.none++;
    for_each_near(n, vec3(0.0), infinite) p.everyone++;
}
"""


def distances(places, points):
    return np.linalg.norm(points[None] - places[:, None], axis=2)


def test_break_continue_nesting_and_odd_arguments():
    points = floats(np.random.default_rng(1).uniform(-1, 1, (300, 3)))
    run(write("n.comp", CONTROL), "--load", write_csv("in.csv", "x,y,z", points), "--steps", 1, "--save", "out.csv")
    out, distance = read_csv("out.csv"), distances(points, points)
    near, count = distance < 0.5, (distance < 0.5).sum(axis=1)
    assert np.array_equal(out["all"], count)
    assert np.array_equal(out["three"], np.minimum(count, 3))
    assert np.array_equal(out["odd"], near[:, 1::2].sum(axis=1))
    assert np.array_equal(out["second"], near @ (distance < 0.25).sum(axis=1))
    assert np.array_equal(out["inner"], (distance < 0.2) @ count - count)
    assert np.array_equal(out["otherwise"], np.where(np.arange(300) % 2, 12345, count))
    assert set(out["none"]) == {0} and set(out["everyone"]) == {300}


CELLS = """
struct Particle { vec3 position; uint tag, tags, partner; };
struct Cell { uint tags, loaded; };
#pragma motes grid Cell field size=6,5,4 box=1.0
#pragma motes neighbours radius=0.25
#pragma motes passes move gather retag:still look:still gather look:still retag:still gather*2
void spawn(inout Particle p) { p.tag = sim.id; }
void move(inout Particle p) { p.position = -p.position; }
void retag(inout Particle p) { p.tag++; }
void look(inout Particle p) {
    for_each_neighbour(n) p.tags += n.particle.tag;
    p.partner = motes_load(sim.id ^ 1u).tag;
}
void gather(inout Cell c) {
    for_each_near(n, field_centre(sim.cell), 0.4) {
        c.tags += n.particle.tag;
        c.loaded += motes_load(n.id).tag;
    }
}
"""


@pytest.mark.parametrize("passes", ["as listed", "cells alone"])
def test_a_pass_over_cells_gathers_particles(passes):
    points = floats(np.random.default_rng(3).uniform(-1, 1, (400, 3)))
    text = CELLS if passes == "as listed" else CELLS.replace("passes move gather", "passes gather //")
    run(write("n.comp", text), "--load", write_csv("in.csv", "x,y,z", points), "--steps", 2,
        "--save", "out.csv", "--save", "out.motes")
    z, y, x = np.meshgrid(*[(np.arange(side) + 0.5) * 2 / side - 1 for side in (4, 5, 6)], indexing="ij")
    centres, ids = np.stack([x.ravel(), y.ravel(), z.ravel()], axis=1), np.arange(400)
    out, cells = read_csv("out.csv"), tables(Path("out.motes").read_bytes())["field"].ravel()
    assert np.array_equal(out["position"], points)
    assert np.array_equal(cells["loaded"], cells["tags"])
    if passes == "cells alone":
        assert np.array_equal(cells["tags"], (distances(centres, points) < 0.4) @ (2 * ids))
        assert np.array_equal(out["tag"], ids)
        return
    assert np.array_equal(cells["tags"], (distances(centres, -points) < 0.4) @ (4 * ids + 5) +
                          (distances(centres, points) < 0.4) @ (4 * ids + 13))
    assert np.array_equal(out["tags"], ((distances(points, points) < 0.25) - np.eye(400)) @ (4 * ids + 8))
    assert np.array_equal(out["partner"], (ids ^ 1) + 3)


DRAW = """
struct Particle { vec3 position; };
uniform bool search;
#pragma motes neighbours radius=0.05
vec3 place(uint id) { return vec3(0.25 * float(id) - 0.5, 0.0, 0.0); }
void spawn(inout Particle p) { p.position = place(sim.id); }
void update(inout Particle p) {}
void mark(vec3 at) { motes_dot(at + vec3(0.0, 0.2 * float(sim.id), 0.0), 0.05, vec4(1.0)); }
void draw(Particle p) {
    if (search) for_each_near(n, p.position, 0.3) mark(n.particle.position);
    else for (uint id = max(sim.id, 1u) - 1u; id <= min(sim.id + 1u, 4u); id++) mark(place(id));
}
"""


def test_draw_finds_particles(live):
    motes = live(write("n.comp", DRAW), "-n", 5, "--size", "96x96")
    motes("save listed.png")
    motes("set search true")
    motes("save searched.png")
    motes("count 1")
    motes("save one.png")
    assert Path("listed.png").read_bytes() == Path("searched.png").read_bytes() != Path("one.png").read_bytes()


PARTICLE = "struct Particle { vec3 position; float a; };\n"
PRAGMA = "#pragma motes neighbours radius=0.1\n"
UPDATE = "void update(inout Particle p) { %s }\n"


def test_the_loop_guard_stops_a_reach_that_takes_in_too_many():
    text = PARTICLE + PRAGMA + UPDATE % "for_each_near(n, p.position, 9.0) p.a++;"
    said = run(write("n.comp", text), "-n", 600, "--steps", 1, "--set", "simulation.loop_budget=500", status=1).stderr
    assert "n.comp:3" in said and "exceeded the budget" in said


def test_a_shader_keeps_its_own_for_each_near():
    text = PARTICLE + PRAGMA + "float for_each_near(float a, vec3 b, float c) { return a + c; }\n"
    run(write("n.comp", text + UPDATE % "p.a = for_each_near(p.a, p.position, 9.0);"), "-n", 3, "--steps", 2,
        "--save", "out.csv")
    assert set(read_csv("out.csv")["a"]) == {18}


@pytest.mark.parametrize("text, message", [
    (UPDATE % "for_each_near(n, p.position, 1.0) p.a++;", "for_each_near needs `#pragma motes neighbours"),
    (PRAGMA + UPDATE % "for_each_near(n, p.position) p.a++;", "write for_each_near(n, place, reach)"),
    (PRAGMA + UPDATE % "" + "void spawn(inout Particle p) { for_each_near(n, p.position, 1.0) p.a++; }",
     "in spawn, for_each_near is only for passes"),
    (PRAGMA + "struct Cell { float a; };\n#pragma motes grid Cell field size=4\n"
     "void update(inout Cell c) { for_each_neighbour(n) c.a++; }", "a pass over cells has for_each_near"),
    ("uniform float box = 1e38;\n#pragma motes neighbours radius=1 box=box wrap\n" +
     UPDATE % "for_each_neighbour(n) p.a++;", "too large to wrap"),
])
def test_a_mistake_is_named(text, message):
    assert message in run(write("n.comp", PARTICLE + text), "-n", 3, "--steps", 1, status=1).stderr


def test_a_large_cloud_leaves_its_box_and_comes_back(live):
    """With this many, a work group of the prefix sum takes several blocks of cells outside the box."""
    text = """
    struct Particle { vec3 position; uint found; };
    uniform float shift;
    #pragma motes neighbours radius=1.25 box=76
    #pragma motes passes place look
    void place(inout Particle p) { p.position = vec3(uvec3(sim.id, sim.id / 150u, sim.id / 22500u) % 150u) + shift; }
    void look(inout Particle p) { p.found = 0u; for_each_neighbour(n) p.found++; }
    """
    motes = live(write("n.comp", text), "-n", 150 ** 3, "--history", 0)
    for shift in (0, -75):
        motes(f"set shift {shift}")
        motes("step")
        assert motes("stats found")["mean"][0] == pytest.approx(6 * 149 / 150, abs=1e-6)


def test_a_wrap_is_exact_millions_of_boxes_away(live):
    size = float(np.float32(0.7))
    far = np.float32([5e6, -3e5, 7.7e4])
    near = np.float32((far.astype(float) + size / 2) % size - size / 2 + 0.05)
    places = np.zeros((6, 3), np.float32)
    places[:, 0], places[:, 1] = [*far, *near], [-0.2, 0, 0.2] * 2
    np.save("places.npy", places)
    motes = live(write("a.comp", """struct Particle { vec3 position; float gap; };
        #pragma motes neighbours radius=0.1 box=0.35 wrap
        void update(inout Particle p) { for_each_neighbour(n) p.gap += n.offset.x; }"""), "--load", "places.npy")
    motes("step")
    assert motes.particles()["gap"] == pytest.approx([0.05] * 3 + [-0.05] * 3, abs=1e-6)
