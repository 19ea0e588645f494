"""Grids under edits, rewinds and snapshots, as the instruments see them, and with bad input."""

import csv
import random

import numpy as np
import pytest

from cells import blend, centres, nearest, points_of, start, state_of
from editing import edit, marked, plugin, spoil
from harness import run, write

TYPES = {"float": 1, "vec3": 3, "int": 1, "double": 1}


def shader(fields, wrap):
    """`spawn` gives each field whole numbers, which every type can hold."""
    members = " ".join(f"{kind} {name};" for name, kind in fields.items())
    values = " ".join(f"c.{name} = {kind}((sim.id * {ord(name)}u) % 101u);" for name, kind in fields.items())
    return f"""struct Cell {{ {members} }};
uniform int nx = 6, ny = 5, nz = 1;
uniform vec3 reach = vec3(1.0);
#pragma motes grid Cell map size=nx,ny,nz box=reach {"wrap" * wrap}
void spawn(inout Cell c) {{ {values} }}
void update(inout Cell c) {{ c.a += {fields["a"]}(sim.cell.x); }}
"""


@pytest.mark.parametrize("seed", [1, 2])
def test_cells_carry_over_by_name_and_position(live, seed):
    choose, wrap = random.Random(seed), seed % 2 == 0
    fields, size, box = {"a": "float", "b": "int", "c": "double"}, [6, 5, 1], np.ones(3)
    motes = start(live, shader(fields, wrap))
    for turn in range(16):
        motes("step")
        old, old_size, old_box = state_of(motes)["map"], list(size), box
        if turn % 8 == 7:
            names = ["a"] + choose.sample("bcd", 2)
            choose.shuffle(names)
            fields = {name: choose.choice(list(TYPES)) for name in names}
            edit(motes, shader(fields, wrap))
        elif turn % 3 == 2:
            box = np.float32([choose.uniform(0.5, 2) for _ in range(3)])
            motes("set reach " + ",".join(map(str, box)))
        else:
            # Odd sizes, so that no centre lies on the edge between two old cells.
            axis = choose.randrange(3)
            size[axis] = choose.choice([1, 3, 7, 9])
            motes(f"set n{'xyz'[axis]} {size[axis]}")
        new = state_of(motes)["map"]
        assert list(new.shape[::-1]) == size == motes("status")["grids"]["map"]["size"]
        points = points_of(centres(size, box), old_size, old_box)
        on_edge = (np.abs(points - np.round(points)) < 1e-4).any(axis=-1)
        for name, kind in fields.items():
            expected = np.repeat((np.arange(new.size) * ord(name) % 101.0).reshape(*new.shape, 1), TYPES[kind], -1)
            if name in old.dtype.names:
                was = old[name].reshape(*old.shape, -1)[..., :TYPES[kind]].astype(float)
                expected[..., :was.shape[-1]] = (nearest(np.trunc(was), points, wrap) if kind == "int"
                                                 else blend(was, points, wrap))
            close = np.isclose(new[name].reshape(expected.shape), expected, 0, 1e-3).all(axis=-1)
            assert (close | on_edge & (kind == "int")).all(), (turn, name)


RULE = """#include <motes/random.glsl>
struct Particle { vec3 position; float first; };
struct Cell { float scent; };
struct Bin { uint n; };
struct Total { vec2 x; };
uniform int side = 8, turns = 1;
#pragma motes grid Cell trail size=side,side
#pragma motes grid Bin bins size=3 clear
#pragma motes grid Total total clear
#pragma motes passes walk fade
void spawn(inout Cell c) { c.scent = 2.0; }
void spawn(inout Particle p) { p.position = random3() - 0.5; p.first = trail_at(p.position).scent; }
void walk(inout Particle p) {
    p.position.xy = fract(p.position.xy + 0.01 * trail_at(p.position).scent) - 0.5;
    trail_add(p.position, Cell(1.0));
    bins_add(p.position, Bin(1u));
    total_add(Total(vec2(p.position.x, 1.0)));
}
void fade(inout Cell c) {
    for (int i = 0; i < turns; i++) c.scent = 0.5 * c.scent + 0.25 * trail_cell(sim.cell + ivec3(1, 0, 0)).scent; //!
    motes_print(sim.cell);
}
vec4 shade(Particle p) { return vec4(trail_at(p.position).scent, total.x.y / 50.0, 0.0, 1.0); }
"""


@pytest.mark.gpu
def test_cells_are_part_of_the_state(live):
    motes = start(live, RULE, count=50)
    assert (state_of(motes)["particles"]["first"] == 2).all()
    motes("step 60")
    at_60 = motes.state()
    write("saved.motes", at_60)
    motes("step 5")
    at_65 = motes.state()
    for line in ("rewind 5", "load saved.motes"):
        motes(line)
        assert motes.state() == at_60
        motes("step 5")
        motes("save picture.png")
        assert motes.state() == at_65
    motes("reset")
    assert motes("stats trail.scent")["max"] == [2]
    motes("undo")
    assert motes.state() == at_65

    # A snapshot of one size loads into another.
    scent = state_of(motes)["trail"]["scent"]
    write("saved.motes", at_65)
    other = live("saved.motes", "--set", "side=4")
    assert np.allclose(state_of(other)["trail"]["scent"], scent.reshape(1, 4, 2, 4, 2).mean(axis=(2, 4)))

    assert motes("status")["grids"]["trail"] == {"type": "Cell", "size": [8, 8, 1], "box": [1, 1, 1], "wrap": False,
                                                 "clear": False, "fields": {"scent": "float"}}
    reply = motes("inspect trail 3 2")
    assert (reply["id"], reply["cell"]) == (19, [3, 2, 0]) and reply["fields"] == motes("inspect trail 19")["fields"]
    assert np.float32(reply["fields"]["scent"]) == scent[0, 2, 3]
    assert "did you mean 'trail'" in motes.refuses("inspect trial 0") and motes.refuses("inspect trail 8 0")
    assert motes("stats bins.n")["sum"] == [50] and motes("stats total.x")["mean"][1] == 50
    motes("watch 61")
    motes("step")
    assert "sim.cell = 5, 7, 0" in motes.stderr()

    motes("set simulation.loop_budget 100")
    motes("set turns 101")
    assert f"rule.comp:{marked(RULE)}" in motes.refuses("step 4") and motes("status")["step"] == 66
    assert motes("stats bins.n")["sum"] == [50]  # The later steps neither cleared it nor added to it.


def test_the_log_has_sums_and_histograms(live):
    motes = start(live, RULE, "--log", "log.csv", count=50)
    motes("step 2")
    state = state_of(motes)
    motes.close()
    last = list(csv.DictReader(open("log.csv")))[-1]
    assert [int(last[f"bins.n_{i}"]) for i in range(3)] == list(state["bins"]["n"].ravel())
    assert float(last["total.x_y"]) == 50
    assert float(last["trail.scent_mean"]) == pytest.approx(state["trail"]["scent"].mean())


def test_a_hook_reads_sums_and_resizes_a_grid(live):
    write("rule.comp", RULE + "uniform vec2 seen;\nuniform float counted;\n")
    motes = live(plugin(".before_step = before_step", """static void before_step(motes_host *host) {
        double values[3];
        host->set(host, "seen", values, host->get(host, "total.x", values, 3));
        if (host->get(host, "bins.n", values, 3) == 3) host->set(host, "counted", values + 1, 1);
        host->set(host, "side", &(double){5.0 - host->step}, 1);
    }"""), "-n", 50)
    motes("step 2")
    before = state_of(motes)
    motes("step")
    assert list(np.float32(motes.get("seen"))) == list(before["total"]["x"].ravel())
    assert motes.get("counted") == before["bins"]["n"][0, 0, 1] > 0
    assert motes("status")["grids"]["trail"]["size"] == [3, 3, 1]
    assert "must be at least 1, but side is 0" in motes.refuses("step 5") and motes("status")["step"] == 5


def test_particles_and_grids_come_and_go(live):
    grid = "struct Cell { int n; };\n#pragma motes grid Cell map size=4\nvoid count(inout Cell c) { c.n++; }\n"
    particles = "struct Particle { vec3 position; };\nvoid update(inout Particle p) { p.position.x = 9.0; }\n"
    motes = start(live, grid + "#pragma motes passes count\n", count=12)
    for line in ("step 2", "save empty.png", "save alone.motes", "step", "load alone.motes", "reset", "undo"):
        motes(line)
    assert motes("status")["fields"] == {} and "no particles" in motes.refuses("save none.csv")
    assert edit(motes, grid + particles + "#pragma motes passes count update\n")["count"] == 12
    motes("step")
    assert motes("stats map.n")["sum"] == [12]
    assert edit(motes, particles)["grids"] == {} and motes("stats position")["min"][0] == 9
    motes("rewind")
    assert motes("status")["step"] == 3


def test_check_looks_at_cells():
    write("rule.comp", """struct Cell { float a; };
#pragma motes grid Cell map size=4
void update(inout Cell c) { c.a = sim.id == 2u ? 1.0 / float(3u - sim.step) : 0.0; }
""")
    said = run("check", "rule.comp", status=1, headless=False)
    assert "at step 4: cell 2 has infinity in map.a" in said.stdout + said.stderr


GOOD = """struct Particle { vec3 position; };
struct Cell { float a; };
uniform int side = 4;
uniform float half_width = 1.0;
#pragma motes grid Cell map size=side,side box=half_width
void update(inout Particle p) { map_add(p.position, Cell(1.0)); }
"""
OTHER = "struct Other { float a; };\n"
BAD = [(OTHER + "#pragma motes grid " + words, expected) for words, expected in [
    ("Other more size=0", "at least 1"), ("Other more size=4,-1", "at least 1"),
    ("Other more size=2.5", "whole numbers"), ("Other more size=1,2,3,4", "size=X[,Y[,Z]]"),
    ("Other more size=half_width", "must be an int"), ("Other more size=sied", "did you mean 'side'"),
    ("Other more size=100000,100000", "too large"), ("Other more size=1024,1024,512", "too large"),
    ("Other more box=0", "above zero"), ("Other more unit=0", "above zero"),
    ("Other more unit.b=1", "no field 'b'"), ("Other size=4", "TYPE NAME"), ("Othr more", "did you mean 'Other'"),
    ("Other map", "declared twice"), ("Cell more", "a struct of its own"), ("Particle more", "a struct of its own"),
    ("Other motes_x", "reserved")]] + [
    ("void drop() { map_add(ivec3(0), Cell(1.0)); }\nvec4 shade(Particle p) { drop(); return vec4(1); }",
     "only for passes"),
    ("vec4 shade(Cell c) { map_add(ivec3(0), c); return vec4(1); }", "only for passes"),
    ("void spawn(inout Particle p) { map_add(p.position, Cell(1.0)); }", "only for passes"),
    ("void spawn(inout Cell c) { c = map_cell(ivec3(0)); }", "no cells to read yet"),
    ("void spawn(Cell c) { }", "inout Cell"), ("void update(inout Cell c) { }", "rename one"),
    ("float map_at(float x) { return x; }", "declares 'map_at' too"),
    ("#pragma motes passes (update", "(NAME...)*N"), ("#pragma motes passes update*half_width", "must be an int"),
    ("#pragma motes passes (update*1000)*1000", "limit is 65536"),
]


def test_bad_input_names_its_line_and_the_old_version_runs_on(live):
    motes = start(live, GOOD)
    motes("step")
    before = motes.state()
    for text, expected in BAD:
        error = spoil(motes, GOOD + text + " //!\n")[0]
        assert expected in error["message"] and error["line"] == marked(GOOD + text + "//!"), (text, error)
    for line, expected in (("side 0", "at least 1"), ("side 100000", "too large"), ("half_width -1", "above zero")):
        assert expected in motes.refuses("set " + line)
    assert motes.state() == before
    motes("step")
    assert motes("stats map.a")["sum"] == [16]
