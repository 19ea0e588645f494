"""Fields of every type: in kernels, across edits, in files, and in statistics."""

import math
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import ROOT, build_plugin, run, write

DTYPES = {"float": np.float32, "double": np.float64, "int": np.int32, "uint": np.uint32, "bool": np.uint32}
LETTERS = {"float": "", "double": "d", "int": "i", "uint": "u", "bool": "b"}
# The ends of each type, and numbers on each side of where a conversion rounds or saturates.
EDGES = {
    "float": [0, -0.0, 0.5, -0.99, 1.5, -2.5, 2**31, -2**31, 2**31 - 128, 2**32, 2**32 - 256, 1e-45, -1e-39,
              3.4028235e38, -3.4028235e38, math.inf, -math.inf, math.nan],
    "double": [0, -0.0, 0.999999999999, -1.5, 2**31 - 0.5, -2**31 - 0.5, 2**32 - 0.5, 2**32, 5e-324, -1e308,
               1 + 2**-24, 1 + 3 * 2**-24, 1 + 2**-24 + 2**-52, 2 - 2**-30, 2**-150, 2**-150 * 1.01, 3 * 2**-150,
               2**-126 - 2**-151, 1e-40, 2.0**128 - 2**103, 2.0**128 - 2**103 - 2**80, math.inf, math.nan],
    "int": [0, 1, -1, 2**31 - 1, -2**31, 2**24 + 1, 2**24 + 3, -2**24 - 1],
    "uint": [0, 1, 2**31 - 1, 2**31, 2**32 - 1, 2**32 - 129, 2**24 + 1],
    "bool": [0, 1],
}


def table(path):
    """A CSV file's columns by name, as doubles."""
    names = Path(path).read_text().split("\n", 1)[0].split(",")
    return dict(zip(names, np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2).T))


def saved(motes):
    motes("save now.csv")
    return table("now.csv")


def load(motes, columns):
    count = len(next(iter(columns.values())))
    columns = {axis: np.zeros(count) for axis in "xyz"} | columns
    np.savetxt("in.csv", np.array(list(columns.values()), np.float64).T, "%.17g", ",", header=",".join(columns),
               comments="")
    motes("load in.csv")


def typed(values, scalar):
    return np.asarray(values, np.float64).astype(DTYPES[scalar])


def same(got, expected):
    """Equal to the bit, but for which NaN it is."""
    return (np.array_equal(got, expected, equal_nan=True)
            and np.array_equal(np.signbit(got) & ~np.isnan(got), np.signbit(expected) & ~np.isnan(expected)))


def converted(values, scalar):
    values = values.astype(np.float64)
    if scalar in ("float", "double"):
        with np.errstate(over="ignore"):
            return typed(values, scalar)
    values = np.where(np.isnan(values), 0, values)
    limits = np.iinfo(DTYPES[scalar])
    return typed(values != 0 if scalar == "bool" else np.clip(np.trunc(values), limits.min, limits.max), scalar)


def random_values(rng, scalar, count):
    if scalar in ("float", "double"):
        values = rng.normal(size=count) * 2.0 ** rng.integers(-40, 40, count)
    else:
        values = rng.integers(min(EDGES[scalar]), max(EDGES[scalar]), count, endpoint=True).astype(float)
    values[:len(EDGES[scalar])] = EDGES[scalar]
    return typed(rng.permutation(values), scalar)


class Member:
    def __init__(self, name, scalar, width=1, columns=0, lengths=()):
        self.name, self.scalar, self.width, self.columns, self.lengths = name, scalar, width, columns, lengths

    @staticmethod
    def random(rng, name):
        scalar, width = rng.choice(list(DTYPES)), rng.integers(1, 5)
        columns = rng.integers(2, 5) if scalar in ("float", "double") and width > 1 and rng.random() < 0.4 else 0
        return Member(name, scalar, width, columns, tuple(rng.integers(1, 4, rng.choice([0, 1, 1, 2 - (columns > 0)]))))

    def declaration(self):
        letter = LETTERS[self.scalar]
        kind = (f"{letter}mat{self.columns}x{self.width}" if self.columns
                else f"{letter}vec{self.width}" if self.width > 1 else self.scalar)
        return f"{kind} {self.name}{''.join(f'[{n}]' for n in self.lengths)};"

    def components(self):
        """Each one's column in a file, and the place by which it carries over."""
        for index in np.ndindex(*self.lengths, *[self.columns] * int(self.columns > 0)):
            for c in range(self.width):
                parts = ([*index[:-1], index[-1] * self.width + c] if self.columns
                         else [*index, *"xyzw"[c] * int(self.width > 1)])
                yield "_".join(map(str, [self.name, *parts])), (self.name, (*index, 0, 0, 0)[:3], c)


def shader(members):
    return ("struct Particle { vec3 position; " + " ".join(m.declaration() for m in members)
            + " };\nvoid update(inout Particle p) { p.position.x += 1.0; }\n")


def fill(motes, rng, members, count=64):
    """Loads random values. Returns them by column."""
    values = {column: random_values(rng, m.scalar, count) for m in members for column, _ in m.components()}
    load(motes, values)
    return values


def check_migration(motes, rng, old, new):
    values = fill(motes, rng, old)
    by_place = {place: values[column] for m in old for column, place in m.components()}
    write("a.comp", shader(new))
    motes("reload")
    got = saved(motes)
    assert list(got) == ["id", *"xyz", *(column for m in new for column, _ in m.components())]
    for m in new:
        for column, place in m.components():
            expected = converted(by_place.get(place, np.zeros(64)), m.scalar)
            assert same(typed(got[column], m.scalar), expected), (column, m.declaration())


@pytest.mark.gpu
def test_an_edit_converts_between_all_types_and_resizes_arrays(live):
    rng = np.random.default_rng(1)
    old = [Member(f"{a}_to_{b}", a) for a in DTYPES for b in DTYPES]
    new = [Member(f"{a}_to_{b}", b) for b in DTYPES for a in DTYPES]
    motes = live(write("a.comp", shader(old)), "-n", 64)
    for _ in range(5):
        check_migration(motes, rng, old, new)
        old, new = new, [Member.random(rng, name) for name in rng.permutation(list("abcde"))[:4]]


def vtk_arrays(path):
    head, data = Path(path).read_bytes().split(b'<AppendedData encoding="raw">\n_', 1)
    arrays = {}
    pattern = r'type="(\w+)" Name="(.+?)" \w+="(\d+)".*offset="(\d+)"'
    for kind, name, width, offset in re.findall(pattern, head.decode()):
        start = int(offset) + 8
        size = int.from_bytes(data[start - 8:start], "little")
        arrays[name] = np.frombuffer(data[start:start + size], kind.lower()).reshape(-1, int(width))
    return arrays


@pytest.mark.parametrize("seed", [1, 2])
def test_files_keep_every_bit(live, seed):
    rng = np.random.default_rng(seed)
    members = [Member("heat", "double"), Member("stress", "float", 3, 3), Member("trail", "int", 2, 0, (2,)),
               Member("on", "bool"), *(Member.random(rng, name) for name in "abcd")]
    motes = live(write("a.comp", shader(members)), "-n", 64)
    values = fill(motes, rng, members)
    for name in ("out.vtp", "out.csv", "out.ply", "out.motes"):
        motes("save " + name)
    for name in ("out.csv", "out.ply", "out.motes"):
        motes("reset")
        motes("load " + name)
        got = saved(motes)
        for column, expected in values.items():
            assert same(got[column].astype(expected.dtype), expected), (name, column)

    head, data = Path("out.ply").read_bytes().split(b"end_header\n", 1)
    properties = re.findall(r"property (\w+) (\w+)", head.decode())
    ply = np.frombuffer(data, [(name, DTYPES[kind]) for kind, name in properties])
    assert all(same(ply[column], values[column]) and ply[column].dtype == values[column].dtype for column in values)
    vtk = vtk_arrays("out.vtp")
    assert vtk["stress"].shape == (64, 9) and vtk["heat"].dtype == np.float64 and vtk["trail_1"].dtype == np.int32
    columns = [column for name, array in vtk.items() if name not in ("position", "connectivity", "offsets")
               for column in array.T]
    assert all(same(got, expected) for got, expected in zip(columns, values.values(), strict=True))
    assert "needs 0 or 1" in motes.refuses("load " + write("bad.csv", "x,y,z,on\n0,0,0,2\n"))


KERNELS = """
const int N = 3;
struct Particle {
    bool odd;
    vec3 position;
    dvec2 fine;
    ivec3 cell;
    mat2[2] turn;
    uvec2 trail[N - 1], seen;
    double near, next;
    float many[70];
    dvec3 color;
};
#pragma motes neighbours radius=1.5 box=8.0
#pragma motes passes look count
void spawn(inout Particle p) {
    p.odd = sim.id % 2u == 1u;
    p.position.x = 3.0 - float(sim.id);
    p.fine = dvec2(1.0LF + double(sim.id) / 1099511627776.0LF, 1e300LF);
    p.turn[1] = mat2(1, 2, 3, sim.id);
    p.trail[1] = uvec2(sim.id, 4000000000u);
}
void look(inout Particle p) {
    for_each_neighbour(n) p.near += n.particle.fine.x;
    Particle other = motes_load(sim.id + 1u);
    p.next = other.odd ? other.fine.x : -other.turn[1][1].y;
    p.seen = other.trail[1];
}
void count(inout Particle p) {
    p.odd = !p.odd;
    p.cell.z = -7;
    p.turn[1] *= 2.0;
    // With a variable index here, it would be refused on NVIDIA: see test_doubles.py.
    if (sim.id % 2u == 0u) p.many[68] = 5.0; else p.many[69] = 5.0;
    if (sim.id == 5u) p.fine.y *= p.fine.y;
    motes_print(p.turn[1]);
}
"""


@pytest.mark.gpu
def test_every_type_in_passes_neighbours_and_replies(live):
    motes = live(write("a.comp", KERNELS), "-n", 6, "--log", "log.csv")
    assert motes("status")["fields"] == {
        "position": "vec3", "odd": "bool", "fine": "dvec2", "cell": "ivec3", "turn": "mat2[2]", "trail": "uvec2[2]",
        "seen": "uvec2", "near": "double", "next": "double", "many": "float[70]", "color": "dvec3"}
    assert motes("inspect 2")["fields"]["fine"] == [1 + 2**-39, 1e300]
    motes("watch 2")
    assert [line["text"] for line in motes("step")["prints"]] == ["p.turn[1] = 2, 4", "p.turn[1] = 6, 4"]
    assert motes("inspect 2")["fields"] == {
        "position": [1, 0, 0], "odd": True, "fine": [1 + 2**-39, 1e300], "cell": [0, 0, -7],
        "turn": [[[0, 0], [0, 0]], [[2, 4], [6, 4]]], "trail": [[0, 0], [2, 4000000000]], "seen": [3, 4000000000],
        "near": 2 + 2**-38, "next": 1 + 3 * 2**-40, "many": [0] * 68 + [5, 0], "color": [0, 0, 0]}
    assert motes("inspect 3")["fields"]["next"] == -4
    # The last particle's double has overflowed, so it is left out.
    stats = motes("stats turn")
    assert stats["sum"] == [0, 0, 0, 0, 10, 20, 30, 20] and stats["non_finite"] == 1
    assert motes("stats turn[1]")["max"] == [2, 4, 6, 8] and motes("stats trail[1]")["mean"] == [2, 4e9]
    motes("save picture.png")
    motes.close()
    log = table("log.csv")
    assert [log[name][0] for name in ("turn_1_3_max", "trail_1_x_mean", "odd_mean", "many_69_max")] == [5, 2.5, 0.5, 0]
    assert not any(name.endswith("_sum") for name in log)


@pytest.mark.gpu
def test_an_array_field_takes_a_variable_index(live):
    motes = live(write("a.comp", """
        struct Particle { vec3 position; vec3 wide[2]; float many[4]; };
        void spawn(inout Particle p) { p.wide[1] = vec3(2, 3, 4); }
        void update(inout Particle p) { p.many[sim.id % 4u] = 1.0; p.wide[sim.id % 2u] *= 2.0; }"""), "-n", 6)
    motes("step")
    found = [motes(f"inspect {i}")["fields"] for i in (2, 5)]
    assert [p["wide"][1] for p in found] == [[2, 3, 4], [4, 6, 8]]
    assert [p["many"] for p in found] == [[0, 0, 1, 0], [0, 1, 0, 0]]


@pytest.mark.gpu
@pytest.mark.unsanitized
def test_statistics_are_exact_at_any_size_and_in_any_order(live):
    rng, count = np.random.default_rng(3), 9001
    members = [Member("f", "float", 4), Member("d", "double", 4), Member("i", "int", 2), Member("u", "uint"),
               Member("b", "bool")]

    def noise():
        return rng.normal(size=count)

    values = {"f_x": noise() * 5e37, "f_y": noise() * 1e-42, "f_z": noise() * 10 ** rng.uniform(-30, 30, count),
              "f_w": np.r_[1e12, -1e12, -1 - rng.random(count - 2)],
              "d_x": noise() * 1e150, "d_y": noise() * 1e-150, "d_z": 1 + noise() * 1e-15, "d_w": noise() * 1e-310,
              "i_x": random_values(rng, "int", count), "i_y": rng.integers(-9, -1, count),
              "u": random_values(rng, "uint", count), "b": rng.random(count) < 0.3}
    values = {column: typed(values[column], m.scalar) for m in members for column, _ in m.components()}
    # These rows count for nothing, however large their other fields.
    values["f_x"][40], values["f_y"][40], values["d_w"][41] = math.nan, 1e38, -math.inf
    motes = live(write("a.comp", shader(members)), "-n", 8)
    load(motes, values)
    first = {m.name: motes("stats " + m.name) for m in members}
    for m in members:
        stats = first[m.name]
        assert (stats["count"], stats["non_finite"]) == (count - 2, 2)
        for c, (column, _) in enumerate(m.components()):
            exact = [Fraction(x) for x in np.delete(values[column], [40, 41]).tolist()]
            assert (stats["min"][c], stats["max"][c]) == (float(min(exact)), float(max(exact)))
            for figure, expected in (("sum", sum(exact)), ("mean", sum(exact) / len(exact)),
                                     ("mean_square", sum(x * x for x in exact) / len(exact))):
                assert stats[figure][c] == pytest.approx(float(expected), rel=4e-16, abs=5e-324), (column, figure)
    order = rng.permutation(count)
    load(motes, {column: numbers[order] for column, numbers in values.items()})
    assert {m.name: motes("stats " + m.name) for m in members} == first


FILLER = r"""
#include <motes/plugin.h>

static void fill(motes_host *host, const motes_chunk *chunk) {
    (void)host;
    double fine[2] = {-1, -1};
    motes_take(chunk, 1, "fine", fine, 2);
    motes_put(chunk, 1, "seen", fine, 2);
    motes_put(chunk, 1, "fine", (double[]){0.1, 1e300}, 2);
    motes_put(chunk, 1, "on", (double[]){7}, 1);
    motes_put(chunk, 1, "turn[1]", (double[]){3, 4}, 2);
    motes_put(chunk, 1, "cells[1]", (double[]){-5, 6}, 2);
}

MOTES_PLUGIN(.fill = fill, .shader_source =
    "struct Particle { vec3 position; dvec2 fine; vec2 seen; bool on; mat2 turn; ivec2 cells[2]; };"
    "void spawn(inout Particle p) { p.fine = dvec2(0.25, 0.7LF); } void update(inout Particle p) {}");
"""


@pytest.mark.parametrize("header, fine, seen",
                         [("host/include", [0.1, 1e300], 0.25), ("tests/abi_v1", [0.25, 0.7], -1)])
def test_fill_reaches_every_type_that_its_header_knows(header, fine, seen):
    run("./" + build_plugin("filler", FILLER, ROOT / header), "-n", 2, "--steps", 0, "--save", "a.csv")
    got = {name: column[1] for name, column in table("a.csv").items()}
    assert [got["fine_x"], got["fine_y"]] == fine and got["seen_x"] == seen
    assert [got[name] for name in ("on", "turn_1", "turn_2", "turn_3", "cells_1_x", "cells_1_y")] == [1, 0, 3, 4, -5, 6]


def test_names_that_would_clash_are_told_apart(live):
    motes = live(write("a.comp", "struct Particle { vec3 position; float a_1, a[2]; mat2 m; float m_0; };\n"
                                 "void update(inout Particle p) {}"), "-n", 1)
    values = {"a_1": [1], "a_0": [2], "p.a[1]": [3], "m_0": [4], "m_1": [5], "m_2": [6], "m_3": [7], "p.m_0": [8]}
    load(motes, values)
    assert motes("inspect 0")["fields"] == {"position": [0, 0, 0], "a_1": 1, "a": [2, 3],
                                            "m": [[4, 5], [6, 7]], "m_0": 8}
    assert {name: list(column) for name, column in list(saved(motes).items())[4:]} == values
    motes("save a.vtp")
    assert list(vtk_arrays("a.vtp"))[:5] == ["a_1", "a_0", "p.a[1]", "m", "m_0"]


def test_a_double_hides_its_particle_only_if_it_is_not_finite(live):
    motes = live(write("a.comp", shader([Member("heat", "double")])), "-n", 2, "--size", "64x64")
    pictures = []
    for heat in (1, 1e300, math.inf):
        load(motes, {"heat": [heat, math.nan]})
        motes("save a.png")
        pictures.append(Image.open("a.png").tobytes())
    assert pictures[0] == pictures[1] != pictures[2]
