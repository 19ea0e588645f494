"""Sums at any scale, `min` and `max`, and grids with a cell for each particle."""

from fractions import Fraction

import numpy as np
import pytest

from cells import start, state_of
from harness import run, write

pytestmark = pytest.mark.gpu

COUNT = 5000
# Each particle adds its own amounts to the cell that it names.
SCATTER = """
struct Particle {{ vec3 position; uint cell; {type} amount; }};
struct Cell {{ {type} total; uint count; }};
uniform int cells = 1;
#pragma motes grid Cell sums {size} clear
void update(inout Particle p) {{
    p.position.x += 1.0;
    sums_add(ivec3(p.cell, 0, 0), Cell(p.amount, 1u));
}}
"""


def load_amounts(motes, cells, amounts):
    rows = np.zeros(COUNT, [("cell", "u4"), ("amount", amounts.dtype)])
    rows["cell"], rows["amount"] = cells, amounts
    np.save("amounts.npy", rows)
    motes("load amounts.npy keep")


def exact_totals(cells, amounts, size):
    totals = [Fraction(0)] * size
    for cell, amount in zip(cells, amounts):
        totals[cell] += Fraction(float(amount))
    return totals


def rounded_once(total, dtype):
    """The nearest value of the type, and the even one in a tie."""
    near = dtype(float(total))
    choices = [near, np.nextafter(near, dtype(np.inf)), np.nextafter(near, dtype(-np.inf))]
    return min(choices, key=lambda choice: (abs(Fraction(float(choice)) - total), choice.tobytes()[0] & 1))


def random_amounts(random, scale, spread, dtype):
    """Of either sign, over `spread` orders of magnitude below the scale. Some are zero, and some cancel."""
    amounts = random.normal(size=COUNT) * 10.0 ** (scale - spread * random.random(COUNT))
    amounts[random.random(COUNT) < 0.05] = 0
    amounts[:1000] = -amounts[1000:2000]
    return amounts.astype(dtype)


@pytest.mark.parametrize("hardware", [False, True])
@pytest.mark.parametrize("kind, size", [("float", ""), ("float", "size=cells"), ("double", ""), ("double", "size=37")])
def test_a_small_grid_holds_the_exact_sum_rounded_once(live, kind, size, hardware):
    dtype, reach = (np.float32, 30) if kind == "float" else (np.float64, 290)
    motes = start(live, SCATTER.format(type=kind, size=size), count=COUNT, hardware=hardware)
    random = np.random.default_rng(23)
    for scale, spread in [(reach, 2 * reach), (-reach, 0), (-reach, 0), (reach, 1), (reach, 9), (0, reach), (0, 0)]:
        count = {"": 1, "size=37": 37}.get(size) or int(random.choice([1, 33, 700, 4096]))
        motes(f"set cells {count}")
        cells, amounts = random.integers(count, size=COUNT), random_amounts(random, scale, spread, dtype)
        cells[:1000] = cells[1000:2000]
        load_amounts(motes, cells, amounts)
        motes("step")
        sums = state_of(motes)["sums"].ravel()
        wanted = np.array([rounded_once(total, dtype) for total in exact_totals(cells, amounts, count)])
        assert (sums["total"] == wanted).all(), (scale, spread, count)
        assert (sums["count"] == np.bincount(cells, minlength=count)).all()


def test_a_tie_is_broken_by_an_amount_sixty_orders_smaller(live):
    motes = start(live, SCATTER.format(type="float", size=""), count=COUNT)
    for sign in (1, -1):
        for last, wanted in [(0, 2.0**100), (2.0**-100, 2.0**100 + 2.0**77), (-2.0**-100, 2.0**100)]:
            amounts = np.zeros(COUNT, np.float32)
            amounts[[0, 2500, 4999]] = 2.0**100, 2.0**76, last
            load_amounts(motes, 0, sign * amounts)
            motes("step")
            assert state_of(motes)["sums"]["total"].item() == sign * wanted


@pytest.mark.parametrize("hardware", [False, True])
@pytest.mark.parametrize("kind", ["float", "double"])
def test_a_large_grid_follows_amounts_that_leap(live, kind, hardware):
    dtype, reach = (np.float32, 30) if kind == "float" else (np.float64, 290)
    motes = start(live, SCATTER.format(type=kind, size="size=cells"), "--set", "cells=4097", count=COUNT,
                  hardware=hardware)
    random = np.random.default_rng(24)
    before = motes.particles()["x"].astype(np.float32)
    for scale in [-reach, reach, reach - 0.3, reach - 1, 0, 0, 8, 9.5, *random.uniform(-reach, reach, 4)]:
        cells = random.integers(4097, size=COUNT) // int(random.choice([1, 2000]))
        amounts = random_amounts(random, scale, 7, dtype)
        load_amounts(motes, cells, amounts)
        motes("step")
        before += 1
        state = state_of(motes)
        sums, counts = state["sums"].ravel(), np.bincount(cells, minlength=4097)
        wanted = np.array([float(total) for total in exact_totals(cells, amounts, 4097)])
        allowed = counts * 2.0**-32 * float(abs(amounts).max()) + abs(wanted) * float(np.finfo(dtype).eps)
        assert (abs(sums["total"] - wanted) <= allowed).all(), scale
        # Whether or not the pass was run again, it has had its effect once.
        assert (sums["count"] == counts).all() and (state["particles"]["position"][:, 0] == before).all()


# Amounts leap by 2^40 in every step, so each of these passes is run again. The amounts are powers
# of two times small whole numbers, so a small grid and a large one must agree to the bit.
LEAPING = """
struct Particle {{ vec3 position; float heat; uint turns; }};
struct Cell {{ float total, level; }};
uniform int cells = 64;
#pragma motes grid Cell sums size=cells
float leap() {{ return sim.step % 2u == 0u ? 1.0 / 1048576.0 : 1048576.0; }}
void raise(inout uint number) {{ number += 3u; }}
void spawn(inout Particle p) {{ p.position.x = 0.01 * float(sim.id); }}
{}
"""
PASSES = {
    "in place": """void update(inout Particle p) {
        motes_print(p.heat);
        ++p.heat; raise(p.turns); (p.position).y += sums_cell(ivec3(0)).level;
        sums_add(ivec3(sim.id % 64u, 0, 0), Cell(leap() * (p.heat + float(p.turns)), 1.0)); }""",
    "births": """#pragma motes births alive=20
        void update(inout Particle p) {
        p.heat += 1.0;
        if (sim.id % 5u == 0u) motes_emit(p);
        if (sim.id % 7u == 3u) motes_die();
        sums_add(ivec3(sim.id % 64u, 0, 0), Cell(leap() * p.heat, 0.0)); }""",
    "neighbours": """#pragma motes neighbours radius=0.035 box=4.0
        void update(inout Particle p) {
        for_each_neighbour(n) p.heat += 1.0 + n.particle.heat;
        sums_add(ivec3(sim.id % 64u, 0, 0), Cell(leap() * p.heat, 0.0)); }""",
    "cells": """void update(inout Cell c) {
        c.level += 1.0;
        if (sim.id < 64u) sums_add(ivec3(63 - sim.cell.x, 0, 0), Cell(leap() * c.level, 0.0)); }""",
    "own main": """layout(local_size_x = 32) in;
        void main() {
        Particle p = motes_load(sim.id);
        p.heat += 1.0;
        if (sim.id < sim.count) sums_add(ivec3(sim.id % 64u, 0, 0), Cell(leap() * p.heat, 0.0));
        motes_store(p); }""",
}


@pytest.mark.parametrize("kind", PASSES)
def test_a_pass_that_is_run_again_acts_once(live, monkeypatch, kind):
    if kind == "in place":
        monkeypatch.setenv("MOTES_BLOCK_BYTES", str(1 << 18))
    results = []
    for cells in (64, 5000):
        motes = start(live, LEAPING.format(PASSES[kind]), "--set", f"cells={cells}",
                      count=30000 if kind == "in place" else 300)
        motes("step 4")
        state = state_of(motes)
        results.append((state["particles"].tobytes(), state["sums"].ravel()[:64].tobytes(), motes.stderr()))
    assert results[0] == results[1] and np.frombuffer(results[0][1], "f4").any()


def test_rounded_sums_resume_and_rewind_to_the_bit(live):
    text = """#include <motes/random.glsl>
        struct Particle { vec3 position; };
        struct Cell { float total; };
        #pragma motes grid Cell sums size=80,80 clear
        void update(inout Particle p) {
            sums_add(p.position, Cell(exp2(float(sim.step % 64u) / 4.0 - 30.0 * random1()))); }"""
    motes = start(live, text, count=COUNT, hardware=True)
    motes("step 75")
    motes("save middle.motes")
    motes("step 5")
    end = motes.state()
    assert motes("rewind 15")["step"] == 60
    motes("step 20")
    assert motes.state() == end
    motes("load middle.motes")
    motes("step 5")
    assert state_of(motes)["sums"].tobytes() == state_of(start_from(live, end))["sums"].tobytes()


def start_from(live, snapshot):
    return live(write("other.motes", snapshot))


@pytest.mark.parametrize("cells", [3, 5000])
def test_what_a_float_cannot_hold_is_a_fault(live, cells):
    motes = start(live, SCATTER.format(type="float", size="size=cells"), "--set", f"cells={cells}", count=COUNT)
    for amount, words in [(1e36, "too large for a float"), (np.inf, "not finite"), (np.nan, "not finite")]:
        load_amounts(motes, 1, np.full(COUNT, amount, np.float32))
        error = motes.refuses("step")
        assert "sums.total" in error and words in error
    load_amounts(motes, 1, np.full(COUNT, 0.5, np.float32))
    motes("step")
    assert state_of(motes)["sums"]["total"].ravel()[1] == COUNT / 2


EXTREMES = """
struct Particle {{ vec3 position; uint cell; float amount; }};
struct Cell {{ float low; vec2 high; int least, most; uint first, last; float total; }};
#pragma motes grid Cell ends {} min=low,least,first max=high,most max=last
void update(inout Particle p) {{
    int whole = floatBitsToInt(p.amount);
    ends_add(ivec3(p.cell, 0, 0), Cell(p.amount, vec2(p.amount, -1.0), whole, whole, sim.id, sim.id, 1.0));
}}
"""


@pytest.mark.parametrize("hardware", [False, True])
@pytest.mark.parametrize("options, size", [("clear", 1), ("size=300", 300), ("size=6000 clear", 6000)])
def test_min_and_max(live, options, size, hardware):
    motes = start(live, EXTREMES.format(options), count=COUNT, hardware=hardware)
    largest, random = np.finfo(np.float32).max, np.random.default_rng(25)
    blank = dict(low=largest, high=-largest, least=2**31 - 1, most=-2**31, first=2**32 - 1, last=0)
    wanted = {}
    for turn in range(3):
        if turn == 0 or "clear" in options:
            wanted = {name: np.full(size, value, float) for name, value in blank.items()}
        if turn > 0:
            cells, amounts = random.integers(size, size=COUNT), random_amounts(random, 30, 60, np.float32)
            load_amounts(motes, cells, amounts)
            motes("step")
            for low, high, values in [("low", "high", amounts), ("least", "most", amounts.view("i4")),
                                      ("first", "last", np.arange(COUNT))]:
                np.minimum.at(wanted[low], cells, values)
                np.maximum.at(wanted[high], cells, values)
        ends = state_of(motes)["ends"].ravel()
        for name, values in wanted.items():
            assert (ends[name].reshape(size, -1)[:, 0] == values).all(), (turn, name)
    load_amounts(motes, 0, np.full(COUNT, np.nan, np.float32))
    assert "ends.high" in motes.refuses("step")


@pytest.mark.parametrize("options, words", [
    ("min=lwo", "no field 'lwo'"), ("min=low max=low", "only one of"), ("max=low unit.low=1", "only one of"),
    ("min=wide", "floats and whole numbers"), ("min=", "min=FIELD"), ("warn=low", "whole numbers and bools"),
    ("size=count,2", "bad pragma")])
def test_bad_rules_are_refused(options, words):
    text = f"""struct Particle {{ vec3 position; }}; struct Cell {{ float low; double wide; }};
        #pragma motes grid Cell g {options}
        void update(inout Particle p) {{}}"""
    assert words in run(write("bad.comp", text), "--steps", 1, status=1).stderr


def test_a_cell_for_each_particle_follows_the_count(live):
    text = """struct Particle { vec3 position; float pushed; };
        struct Inbox { float push; uint claim; };
        #pragma motes grid Inbox inbox size=count min=claim
        #pragma motes passes send receive
        void send(inout Particle p) { inbox_add(ivec3(sim.id / 3u, 0, 0), Inbox(1e-20 * float(sim.id), sim.id)); }
        void receive(inout Particle p) { p.pushed = inbox_cell(ivec3(sim.id, 0, 0)).push; }"""
    motes = start(live, text, count=90)
    pushed = np.zeros(0)
    for count in (90, 6000, 30):
        motes(f"count {count}")
        assert motes("status")["grids"]["inbox"]["size"] == [count, 1, 1]
        motes("step")
        ids = np.arange(count)
        pushed = np.pad(pushed, (0, count))[:count] + np.bincount(ids // 3, 1e-20 * ids, count)
        state = state_of(motes)
        assert np.allclose(state["particles"]["pushed"], pushed, rtol=1e-6, atol=0)
        assert (state["inbox"]["claim"].ravel()[:count // 3] == 3 * ids[:count // 3]).all()


def test_pragmas_take_constants(live):
    text = """const int HALF = 7 / 2, SIDE = HALF * 4 + max(1, 2);
        const float WIDTH = sqrt(float(SIDE + 2)) / 8.0, STEP = 1.0 / 64.0;
        const bool WIDE = WIDTH > 0.25;
        const double HUGE = 2e41LF / 1e41LF;
        const ivec2 CELLS = ivec2(SIDE, WIDE ? int(round(HUGE)) : 1);
        const vec3 ROOM = 0.5 * vec3(2.0 * WIDTH, 5 / 2, 6);
        struct Particle { vec3 position; float turns; };
        struct Cell { float v; };
        #pragma motes grid Cell g size=CELLS.x,HALF*CELLS.y box=ROOM
        #pragma motes neighbours radius=WIDTH/4
        #pragma motes passes turn*HALF (turn)*2
        #pragma motes dt STEP
        void turn(inout Particle p) { p.turns += 1.0; }"""
    motes = start(live, text)
    grid = motes("status")["grids"]["g"]
    assert (grid["size"], grid["box"], motes.get("simulation.dt")) == ([14, 6, 1], [0.5, 1, 3], 1 / 64)
    motes("step")
    assert (motes.particles()["turns"] == 5).all()
    write("rule.comp", text.replace("sqrt", "length"))
    assert "cannot be worked out" in motes.refuses("reload")


def test_a_log_leaves_sums_empty_until_a_step_has_made_them():
    text = """struct Particle { vec3 position; }; struct Total { float e; }; struct Kept { float k; };
        #pragma motes grid Total total clear
        #pragma motes grid Kept kept
        void update(inout Particle p) { total_add(Total(2.0)); kept_add(Kept(1.0)); }"""
    run(write("a.comp", text), "-n", 3, "--commands", "-", "--log", "log.csv", input="step\nreset\nstep\n")
    log = np.genfromtxt("log.csv", delimiter=",", names=True)
    assert np.array_equal(log["totale"], [np.nan, 6, np.nan, 6], equal_nan=True)
    assert np.array_equal(log["totale_mean"], log["totale"], equal_nan=True) and list(log["keptk"]) == [0, 3, 0, 3]


@pytest.mark.parametrize("second, total", [("-THIRD", 0.7 - 1 / 3), ("3e-20", 0.7), ("THIRD * 1e20", 1e20 / 3),
                                           ("HIDDEN", 1e20)])
def test_plain_amounts_need_no_scale_and_are_exact(live, second, total):
    text = f"""struct Particle {{ vec3 position; }};
        struct Cell {{ uint hits; float mass; }};
        const float THIRD = 1.0 / 3.0, HIDDEN = 1.0;
        #pragma motes grid Cell g size=5000
        void update(inout Particle p) {{
            float HIDDEN = 1e20;
            g_add(ivec3(0), Cell(sim.id, 0.7));
            g_add(ivec3(min(sim.id, 0u), 0, 0), Cell(1u, {second})); }}"""
    motes = start(live, text, count=1024)
    motes("step")
    state = state_of(motes)
    assert state["g"]["mass"].ravel()[0] == pytest.approx(1024 * total, rel=2e-7)
    assert ("scales" in state) == (second != "-THIRD") and "warning" not in motes.stderr()


def test_a_cell_that_overflows_over_several_steps_is_a_fault(live):
    motes = start(live, SCATTER.format(type="float", size="").replace("clear", ""), count=COUNT)
    load_amounts(motes, 0, np.full(COUNT, 2e38 / COUNT, np.float32))
    assert "too large for a float" in motes.refuses("step 2") and motes("status")["step"] == 1
