"""Reading grids, adding to them and passes over their cells, against NumPy."""

from fractions import Fraction

import numpy as np
import pytest

from cells import blend, cell, centres, nearest, points_of, start, state_of
from editing import marked

pytestmark = pytest.mark.gpu

# name, size, box, wrap. There are more than a program can read as storage blocks.
GRIDS = [("cube", (7, 5, 3), 1.0, False), ("sheet", (37, 21, 1), 0.75, True),
         ("line", (13, 1, 1), 1.25, False), ("torus", (1, 9, 11), 1.0, True)]


def each_grid(text):
    return "\n".join(text.replace("NAME", name).replace("TYPE", name.title()) for name, *_ in GRIDS)


AGREEMENT = "#include <motes/random.glsl>\nuniform int wide = 37;\n" + "".join(
    f"#pragma motes grid {name.title()} {name} size={size} box={box} {'wrap' * wrap}\n"
    for (name, _, box, wrap), size in zip(GRIDS, ["7,5,3", "wide,21", "13", "1,9,11"])) + f"""
{each_grid("struct TYPE { float a; int n; };")}
struct Total {{ vec2 a; uint n; }};
#pragma motes grid Total total
struct Particle {{ vec3 position; ivec3 index; float amount; int whole; float before;
    {each_grid("vec2 NAME_read; ivec2 NAME_whole; vec3 NAME_middle;")} }};
{each_grid("void spawn(inout TYPE c) { c = TYPE(random1(), int(sim.id) + 1); }")}
void spawn(inout Particle p) {{
    p.position = (floor(random3() * 4096.0) + 0.37) / 1024.0 - 2.0;
    if (sim.id % 3u == 0u) p.position *= 0.125;
    p.index = ivec3(random3() * vec3(50, 24, 6)) - ivec3(8, 4, 2);
    p.amount = random_normal() * exp2(20.0 * random1() - 16.0);
    p.whole = int(random_uint());
}}
void update(inout Particle p) {{
    {each_grid('''NAME_add(p.position, TYPE(p.amount, p.whole));
    NAME_add(p.index, TYPE(-0.5 * p.amount, 1));
    p.NAME_read = vec2(NAME_at(p.position).a, NAME_cell(p.index).a);
    p.NAME_whole = ivec2(NAME_at(p.position).n, NAME_cell(p.index).n);
    p.NAME_middle = NAME_centre(NAME_index(p.position));''')}
    total_add(Total(vec2(p.amount, 0.0), sim.id));
    p.before = total.a.x;
}}
"""


def units(amounts, unit=2.0 ** -32):
    return np.rint(amounts.astype(float) / unit).astype(np.int64)


def landed(before, total, unit=2.0 ** -32):
    return before + np.float32(total) * np.float32(unit)


def summed(shape, wrap, *adds):
    totals, size = np.zeros(shape, np.int64), np.array(shape[::-1])
    for index, amounts in adds:
        kept = wrap | ((index >= 0) & (index < size)).all(axis=1)
        np.add.at(totals, tuple((index % size)[kept].T[::-1]), amounts[kept])
    return totals


@pytest.mark.parametrize("hardware", [False, True])
def test_reads_and_adds_agree_with_numpy(live, hardware):
    """On the paths for hardware, there are enough particles to be sorted, and adds are gathered."""
    motes = start(live, AGREEMENT, count=5003, hardware=hardware)
    before = state_of(motes)
    for _ in range(2):
        motes("step")
        after = state_of(motes)
        p = after["particles"]
        for name, size, box, wrap in GRIDS:
            old, new, points = before[name], after[name], points_of(p["position"], size, box)
            scale = np.abs(old["a"]).max()
            assert np.allclose(p[name + "_read"][:, 0], blend(old["a"], points, wrap), 0, 2e-5 * scale)
            assert (p[name + "_read"][:, 1] == cell(old["a"], p["index"], wrap)).all()
            assert (p[name + "_whole"][:, 0] == nearest(old["n"], points, wrap)).all()
            assert (p[name + "_whole"][:, 1] == cell(old["n"], p["index"], wrap)).all()
            index = np.floor(points).astype(int)
            assert np.allclose(p[name + "_middle"], (2 * (index + 0.5) / size - 1) * box, 0, 1e-6)
            reals = summed(old.shape, wrap, (index, units(p["amount"])), (p["index"], units(-0.5 * p["amount"])))
            wholes = summed(old.shape, wrap, (index, p["whole"]), (p["index"], np.ones(len(p), int)))
            assert reals.any() and (new["a"] == landed(old["a"], reals)).all()
            assert (new["n"] == (old["n"] + wholes).astype(np.int32)).all()
        old, new = before["total"].ravel()[0], after["total"].ravel()[0]
        assert (p["before"] == old["a"][0]).all()
        assert list(new["a"]) == [landed(old["a"][0], units(p["amount"]).sum()), 0]
        assert new["n"] == old["n"] + 5003 * 5002 // 2
        before = after
    assert "warning" not in motes.stderr()


def test_particles_that_fill_several_storage_blocks_are_sorted_by_cell_too(live, monkeypatch):
    monkeypatch.setenv("MOTES_BLOCK_BYTES", str(1 << 19))  # That holds 21,824 of them.
    text = """#include <motes/random.glsl>
        struct Particle { vec3 position; uint seen, slot; };
        struct Cell { uint visits; };
        #pragma motes grid Cell map size=64,64
        void spawn(inout Particle p) { p.position.xy = 1.8 * random2() - 0.9; }
        void update(inout Particle p) {
            p.position.xy += 0.01 * (random2() - 0.5);
            p.seen += map_at(p.position).visits;
            p.slot = gl_GlobalInvocationID.x;
            map_add(p.position, Cell(1u));
        }"""
    runs = []
    for flags in ((), ("--no-fast-paths",)):
        motes = start(live, text, *flags, count=50000, hardware=True)
        motes("step 34")  # They are sorted twice.
        runs.append(motes.particles())
    fast, plain = runs
    assert (fast["position"] == plain["position"]).all() and (fast["seen"] == plain["seen"]).all()
    for rows in np.split(np.arange(50000), [21824, 43648]):
        assert np.corrcoef(fast["slot"][rows], fast["y"][rows])[0, 1] > 0.95


WIDE = """#include <motes/random.glsl>
const int N = 2;
struct Particle { vec3 position; float amount; double read; };
struct Cell { bool hit; dvec2 exact; mat2 m; uint list[N]; float coarse; };
struct Sum { double exact; bool any, none; };
uniform float coarseness = 0.25;
#pragma motes grid Cell cells size=5,3 unit=1/1099511627776 unit.coarse=coarseness
#pragma motes grid Sum sum clear
#pragma motes passes drop mark
void spawn(inout Particle p) { p.position = vec3(random2() - 0.5, 0.0); p.amount = random_normal(); }
void drop(inout Particle p) {
    p.read = cells_at(p.position).exact.x;
    cells_add(p.position, Cell(p.amount > 2.0, dvec2(p.amount / 3.0LF, 0.0), mat2(1, 2, 3, 4),
                               uint[N](1u, 2u), p.amount));
    sum_add(Sum(p.amount / 3.0LF, sim.id == 77u, false));
}
void mark(inout Cell c) {
    c.exact.y = 0.1LF;
    cells_add(sim.cell, Cell(false, dvec2(0.0, 1.0), mat2(0.0), uint[N](0u, 0u), 0.0));
}
"""


@pytest.mark.parametrize("hardware", [False, True])
def test_every_type_of_field_can_be_added(live, hardware):
    motes = start(live, WIDE, count=700, hardware=hardware)
    motes("step")
    state = state_of(motes)
    p, cells = state["particles"], state["cells"]
    points = points_of(p["position"], (5, 3, 1), 1)

    def total(amounts):
        return summed(cells.shape, False, (np.floor(points).astype(int), amounts))

    third, counts = p["amount"].astype(float) / 3, total(np.ones(700, int))
    assert (cells["hit"] == (total(p["amount"] > 2) > 0)).all() and cells["hit"].any()
    assert (cells["exact"][..., 0] == total(units(third, 2.0 ** -40)) * 2.0 ** -40).all()
    assert (cells["exact"][..., 1] == 1.1).all()  # The add lands after the cell's own write.
    assert (cells["m[1]"][..., 0] == 3 * counts).all() and (cells["list[1]"] == 2 * counts).all()
    assert (cells["coarse"] == total(units(p["amount"], 0.25)) / 4).all()
    motes("step")
    assert motes("inspect sum")["fields"] == {
        "exact": pytest.approx(third.sum(), 1e-14), "any": True, "none": False}
    assert np.allclose(state_of(motes)["particles"]["read"], blend(cells["exact"][..., 0], points, False), 0, 1e-5)
    assert motes.stderr().count("warning") == 1 and "unit.coarse=U" in motes.stderr()


LIMITS = """struct Particle { vec3 position; int steps; };
struct Cell { float other, heat; };
uniform float amount = 1.0;
uniform int positive = 600, bits = 0;
#pragma motes grid Cell plate SIZE clear unit=1 //!
void update(inout Particle p) {
    p.steps++;
    float size = sim.id == 5u && bits != 0 ? intBitsToFloat(bits) : amount;
    plate_add(ivec3(0), Cell(0.0, int(sim.id) < positive ? size : -size));
}
"""


@pytest.mark.parametrize("size, hardware", [("", True), ("size=4", True), ("size=4,4", False)])
def test_only_the_exact_total_decides_a_fault(live, size, hardware):
    text = LIMITS.replace("SIZE", size)
    motes = start(live, text, "--set", f"amount={2 ** 62}", count=600, hardware=hardware)

    def heat():
        return Fraction(float(state_of(motes)["plate"]["heat"].ravel()[0]))

    # On the way, each of these passes the limit a hundred times over.
    for positive, expected in ((300, 0), (299, -2 ** 63)):
        motes(f"set positive {positive}")
        motes("step")
        assert heat() == expected
    # The second wraps round to exactly zero in 64 bits.
    for positive in (301, 302, 298, 600):
        motes(f"set positive {positive}")
        error = motes.refuses("step 3")
        assert "total" in error and "plate.heat" in error and "unit" in error
        assert f"rule.comp:{marked(text)}" in error and motes("status")["step"] == 2
    assert (state_of(motes)["particles"]["steps"] == 2).all()
    motes("set amount 2000")
    for value in (np.nan, np.inf, -1e19):
        motes(f"set bits {np.float32(value).view(np.int32)}")
        error = motes.refuses("step")
        assert "amount added to plate.heat" in error and "unit" in error
    motes("set bits 0")
    motes("step")
    assert heat() == 600 * 2000 and "warning" not in motes.stderr()
    motes("set amount 999")
    motes("step 2")
    motes("step 2")
    assert motes.stderr().count("warning") == 1 and "plate.heat" in motes.stderr()


def test_diffusion_follows_its_closed_form(live):
    """A sine is an eigenvector of the scheme, and a point source spreads into a Gaussian."""
    motes = start(live, """struct Cell { vec2 heat; };
uniform int rounds = 10;
#pragma motes grid Cell plate size=63,45 wrap
#pragma motes passes spread*rounds
void spawn(inout Cell c) {
    vec3 at = plate_centre(sim.cell) * 3.14159265;
    c.heat = vec2(sin(at.x) * cos(2.0 * at.y), sim.cell == plate_size / 2);
}
vec2 heat(int x, int y) { return plate_cell(sim.cell + ivec3(x, y, 0)).heat; }
void spread(inout Cell c) { c.heat += (heat(1, 0) + heat(-1, 0) + heat(0, 1) + heat(0, -1) - 4.0 * c.heat) / 6.0; }
""")
    first = state_of(motes)["plate"]["heat"][0]
    motes("step 5")
    motes("set rounds 25")
    motes("step 2")
    last = state_of(motes)["plate"]["heat"][0]
    decay = 1 - 4 / 6 * (np.sin(np.pi / 63) ** 2 + np.sin(2 * np.pi / 45) ** 2)
    assert np.abs(first[..., 0]).max() > 0.99 and np.allclose(last[..., 0], first[..., 0] * decay ** 100, 0, 1e-5)
    r2 = ((centres((63, 45, 1), 1) * (63 / 2, 45 / 2, 0))[0] ** 2).sum(axis=-1)
    spread = 4 * 100 / 6
    assert np.allclose(last[..., 1], np.exp(-r2 / spread) / (np.pi * spread), 0, 0.01 / (np.pi * spread))
    assert motes("stats plate.heat")["sum"][1] == pytest.approx(1, 1e-5)
    assert motes("status")["count"] == 0


def test_passes_repeat_in_order(live):
    motes = start(live, """#include <motes/random.glsl>
struct Particle { vec3 position; uint trace, draws[6], at; };
struct Cell { uint trace; };
uniform int n = 2;
#define TWICE 2
#pragma motes grid Cell tape
#pragma motes passes (a b*n)*TWICE c*0 (c)*3
void a(inout Particle p) { p.trace = p.trace * 7u + 1u + sim.round; p.draws[p.at++ % 6u] = random_uint(); }
void b(inout Particle p) { p.trace = p.trace * 7u + 4u + sim.round; p.draws[p.at++ % 6u] = random_uint(); }
void c(inout Cell c) { c.trace = c.trace * 7u + 1u + sim.round; }
""")
    motes("step")
    state = state_of(motes)
    assert (state["particles"]["trace"] == int("145245", 7)).all() and state["tape"]["trace"] == int("123", 7)
    assert len(set(motes("inspect 3")["fields"]["draws"])) == 6
    motes("reset")
    motes("set n 0")
    assert "limit is 65536" in motes.refuses("set n 40000") and motes.get("n") == 0
    motes("step")
    assert motes("inspect 0")["fields"]["trace"] == int("12", 7)


def test_the_order_of_particles_in_memory_changes_no_result(live):
    text = """#include <motes/random.glsl>
struct Particle { vec3 position; float seen; };
struct Cell { float a, b; };
#pragma motes grid Cell field size=40,50 wrap
#pragma motes passes move fade
void move(inout Particle p) {
    p.seen = motes_load((sim.id * 7u + 1u) % sim.count).position.x;
    p.position += (random3() - 0.5) / 8.0 + fract(field_cell(field_index(p.position)).a) / 64.0;
    field_add(p.position, Cell(p.seen, 0.0));
}
void fade(inout Cell c) { c.a *= 0.5; field_add(sim.cell + ivec3(1, 0, 0), Cell(0.0, c.a)); }
"""
    states = []
    for flags in ([], ["--no-fast-paths"]):
        motes = start(live, text, *flags, count=4500, hardware=True)
        for line in ("step 34", "count 3000", "step 2", "count 9000", "step 2"):
            motes(line)
        states.append(state_of(motes))
    assert np.count_nonzero(states[0]["field"]["b"]) > 1900
    assert all(states[0][name].tobytes() == states[1][name].tobytes() for name in ("particles", "field"))


@pytest.mark.parametrize("rule", [
    """#pragma motes neighbours radius=0.2 box=1.0
void update(inout Particle p) {
    for_each_neighbour(n) { p.met++; pairs_add(ivec3(20.0 * sqrt(n.distance2), 0, 0), Bin(1)); }
}""", """layout(local_size_x = 48) in;
void main() {
    Particle p = motes_load(sim.id);
    if (sim.id < sim.count) pairs_add(p.position, Bin(++p.met));
    motes_store(p);
}"""], ids=["neighbours", "own main"])
def test_any_kind_of_pass_can_add(live, rule):
    motes = start(live, """struct Particle { vec3 position; int met; };
struct Bin { int n; };
#pragma motes grid Bin pairs size=5
""" + rule, count=333, hardware=True)
    motes("step")
    assert motes("stats pairs.n")["sum"] == motes("stats met")["sum"] >= [333]


@pytest.mark.parametrize("pragma", ["size=1031 wrap", "size=wide,7 wrap", "size=5,2,3 wrap", "size=9,6,2", "size=1,1"])
def test_a_light_pass_gives_each_cell_what_the_plain_way_does(live, pragma):
    text = f"""#include <motes/random.glsl>
struct Cell {{ float a; int n; }};
uniform int wide = 37;
#pragma motes grid Cell field {pragma}
#pragma motes passes mingle fade
void spawn(inout Cell c) {{ c = Cell(random1(), int(sim.id)); }}
void mingle(inout Cell c) {{
    for (int i = -1; i <= 1; i++) c.n += field_cell(sim.cell + i * ivec3(1, 2, 1)).n;
    c.n += field_cell(ivec3(c.n * 2654435 + int(sim.id), -c.n, 0x80000000)).n;
    c.a = max(random1(), field_cell(sim.cell.yxz).a);
}}
void fade(inout Cell c) {{ if (sim.cell.y != 1) c.n += sim.cell.x; }}
"""
    states = []
    for flags in ([], ["--no-fast-paths"]):
        motes = start(live, text, *flags, hardware=True)
        motes("step 3")
        states.append(state_of(motes)["field"])
    assert states[0].tobytes() == states[1].tobytes() and states[0]["a"].all()


def test_each_cell_has_its_own_globals_and_its_own_loop_budget(live):
    motes = start(live, """struct Cell { int a, b; };
struct Sum { int n; };
#pragma motes grid Sum sign
#pragma motes grid Cell field size=8,8
#pragma motes passes tally count
int calls = 0;
void tally(inout Cell c) { c.a = ++calls; }
void count(inout Cell c) { for (int i = 0; i < 30; i++) c.b += i; c.b += sign.n++ + int(sim.round++); }
""", "--set", "simulation.loop_budget=40", hardware=True)
    motes("step")
    field = state_of(motes)["field"]
    assert (field["a"] == 1).all() and (field["b"] == 435).all()
    motes("set simulation.loop_budget 20")
    assert "exceeded the budget" in motes.refuses("step")
