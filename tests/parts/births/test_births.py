"""Births and deaths follow the written order, whatever else happens to the run."""

import copy
import random

import numpy as np
import pytest

from editing import edit, marked, shader, spoil, start
from frames import VIEW, light, read_exr
from harness import ROOT, read_csv, run, write, write_csv

pytestmark = pytest.mark.gpu

NONE, CELLS = 2**32 - 1, 5
RULE = """
struct Particle { vec3 position; uint tag; uvec2 kids; uint seen; uint near; };
struct Spring { uint child; };
uniform int first = 0, deaths = 0, births = 0; // Out of 100.
#pragma motes births alive=first most=3
#pragma motes grid Spring springs size=5
#pragma motes passes breed*2 feed look note
uint stir(uint x) { x = x * 1664525u + 1013904223u; return (x ^ x >> 13) & 0xffffffu; }
Particle made(uint tag) { return Particle(vec3(tag % 128u, tag / 128u % 64u, 0), tag, uvec2(0), 0u, 0u); }
void spawn(inout Particle p) { p = made(stir(sim.id)); }
void breed(inout Particle p) {
    uint h = stir(p.tag + sim.step);
    if (h % 100u < uint(deaths)) motes_die();
    p.tag = h;
    for (uint k = 0u; h / 128u % 100u < uint(births) && k <= h / 16384u % 3u; k++) motes_emit(made(stir(h + k)));
}
void feed(inout Spring c) { if (stir(sim.id + sim.step) % 2u == 0u) motes_emit(made(sim.id)); }
void note(inout Spring c) { c.child = motes_child(0u); }
void look(inout Particle p) {
    uint other = p.tag % (sim.count + 2u);
    p.kids = uvec2(motes_child(0u), motes_child(2u));
    p.seen = sim.alive + 3u * motes_serial(other) + uint(motes_alive(other)) + motes_load(other).tag;
    p.near = 0u;
    // Search.
}
"""
SEARCHING = RULE.replace("// Search.", "for_each_neighbour(n) p.near++;") + \
    "#pragma motes neighbours radius=0.5 box=128.0\n"


def stir(x):
    x = (x * 1664525 + 1013904223) % 2**32
    return (x ^ x >> 13) & 0xffffff


class Model:
    """RULE, one particle at a time. `living` maps each id to its fields."""

    def __init__(self, count, first):
        self.count, self.step, self.dropped, self.springs = count, 0, 0, [0] * CELLS
        self.living = {i: self.made(stir(i)) for i in range(first)}
        self.serials = dict.fromkeys(self.living, 1)

    @staticmethod
    def made(tag):
        return {"place": tag % 8192, "tag": tag, "kids": (0, 0), "seen": 0, "near": 0}

    def end_pass(self, dead, children, families):
        for i in dead:
            del self.living[i]
        free = (i for i in range(self.count) if i not in self.living)
        families.update({parent: [] for parent, _ in children})
        born = [(parent, tag, next(free, NONE)) for parent, tag in children]
        for parent, _, i in born:
            families[parent].append(i)
            self.dropped += i == NONE
        for _, tag, i in born:
            if i != NONE:
                self.living[i], self.serials[i] = self.made(tag), self.serials.get(i, 0) + 1
                families.pop(i, None)

    def advance(self, deaths, births, searching):
        families = {}
        for _ in range(2):
            dead, children = [], []
            for i in sorted(self.living):
                h = self.living[i]["tag"] = stir(self.living[i]["tag"] + self.step)
                dead += [i] * (h % 100 < deaths)
                if h // 128 % 100 < births:
                    children += [(i, stir(h + k)) for k in range(h // 16384 % 3 + 1)]
            self.end_pass(dead, children, families)
        self.end_pass([], [(("cell", c), c) for c in range(CELLS) if stir(c + self.step) % 2 == 0], families)
        crowds = np.bincount([p["place"] for p in self.living.values()], minlength=1)
        for i, p in self.living.items():
            other, kids = p["tag"] % (self.count + 2), families.get(i, []) + [NONE] * 3
            p["kids"], p["near"] = (kids[0], kids[2]), int(crowds[p["place"]] - 1) * searching
            p["seen"] = len(self.living) + 3 * self.serials.get(other, 0)
            if other in self.living:
                p["seen"] += 1 + self.living[other]["tag"]
        self.springs = [families.get(("cell", c), [NONE])[0] for c in range(CELLS)]
        self.step += 1

    def recount(self, count, first):
        self.living = {i: p for i, p in self.living.items() if i < count}
        self.serials = {i: n for i, n in self.serials.items() if i < count}
        for i in range(self.count, first):
            self.living[i], self.serials[i] = self.made(stir(i)), 1
        self.count = count

    def check(self, motes):
        status, ids = motes("status"), sorted(self.living)
        assert (status["step"], status["alive"], status["dropped"]) == (self.step, len(ids), self.dropped)
        assert [motes(f"inspect springs {c}")["fields"]["child"] for c in range(CELLS)] == self.springs
        stats = motes("stats tag")
        assert (stats["count"], stats["non_finite"]) == (len(ids), 0)
        if not ids:
            return
        got, wanted = motes.particles(), [self.living[i] for i in ids]
        assert got["id"].tolist() == ids
        assert (got["x"] + 128 * got["y"]).tolist() == [p["place"] for p in wanted]
        for name in ("tag", "kids", "seen", "near"):
            assert np.array_equal(got[name], [p[name] for p in wanted]), name
        assert stats["sum"] == [got["tag"].sum()]


@pytest.mark.parametrize("seed, count, first", [
    (1, 70, 9), pytest.param(2, 17000, 8100, marks=[pytest.mark.unsanitized, pytest.mark.slow_as_hardware])])
def test_births_follow_the_model_through_all_that_can_happen(live, seed, count, first):
    chance = random.Random(seed)
    motes = start(live, RULE, "--set", f"first={first}", count=count)
    model, searching, saved, most_dropped = Model(count, first), False, None, 0
    moments = {}
    events = ["search", "save", "rewind", "count", "load", "undo", "search", "save", "count", "load"]
    rates = [(5, 40), (10, 60), (90, 0), (100, 30), (0, 100), (30, 15)]
    for turn, event in enumerate(events):
        deaths, births = rates[turn] if turn < len(rates) else chance.choice(rates)
        motes(f"set deaths {deaths}")
        motes(f"set births {births}")
        for _ in range(chance.randint(1, 2)):
            motes("step 1")
            model.advance(deaths, births, searching)
        model.check(motes)
        most_dropped = max(most_dropped, model.dropped)
        if event == "search":
            searching = not searching
            moments[model.step] = copy.deepcopy(model)
            edit(motes, SEARCHING if searching else RULE)
        elif event == "save":
            motes("save kept.motes")
            saved = copy.deepcopy(model)
        elif event == "load":
            motes("load kept.motes")
            model = copy.deepcopy(saved)
        elif event == "rewind":
            step, model = moments.popitem()
            motes(f"rewind {motes('status')['step'] - step}")
        elif event == "count":
            model.recount(chance.randint(first, 2 * count if count < 100 else count), first)
            motes(f"count {model.count}")
        else:
            motes("reset")
            Model(model.count, first).check(motes)
            motes("undo")
        model.check(motes)
    assert most_dropped > 0


def test_the_pragma_comes_and_goes_while_it_runs(live):
    spawn = "void spawn(inout Particle p) { p.a = 100.0; }\n"
    plain = shader("p.a += 1.0;", spawn)
    motes = start(live, plain, "--log", "plain.csv", count=6)
    motes("step 1")
    assert motes("status")["alive"] == 6
    mortal = shader("p.a += 1.0; if (sim.id % 2u == 1u) motes_die();", spawn + "#pragma motes births alive=2")
    assert edit(motes, mortal)["alive"] == 6
    motes("step 2")
    assert motes.particles()["id"].tolist() == [0, 2, 4] and not motes("inspect 1")["alive"]
    motes("save mortal.motes")
    motes("save living.npy")
    assert np.load("living.npy")["id"].tolist() == [0, 2, 4]
    for again in ("status", "load mortal.motes"):
        if again == "status":
            edit(motes, plain)
        motes(again)
        assert motes.particles()["a"].tolist() == [103, 100] * 3


def test_loaded_points_are_alive_and_leave_room_and_the_log_counts_them():
    write("rule.comp", shader("motes_emit(p);", "#pragma motes births"))
    write_csv("three.csv", "x,y,z", np.eye(3))
    for count, alive, dropped in ((("-n", 10), [3, 6, 10], [0, 0, 2]), ((), [3, 3, 3], [0, 3, 6])):
        run("rule.comp", "--load", "three.csv", *count, "--steps", 2, "--log", "log.csv", "--every", 1)
        log = read_csv("log.csv")
        assert (log["alive"].tolist(), log["dropped"].tolist()) == (alive, dropped)


def test_the_dead_are_not_drawn_and_a_birth_is_a_jump(live):
    code = shader("if (sim.step == 1u) { motes_die(); p.position.x += 0.3; motes_emit(p); }",
                  "#pragma motes births alive=1\n"
                  "void spawn(inout Particle p) { p.position = vec3(-float(sim.id), 0, 0); }")
    shapes = code + "void draw(Particle p) { motes_dot(p.position, 0.0, vec4(1.0)); }\n"
    motes = live(write("rule.comp", code), "-n", 2, *VIEW, "--set", "render.shutter=1")
    for text in (code, shapes):
        if text != code:
            edit(motes, text)
            motes("reset")
        still = light(motes)[..., 0].sum(axis=0)
        middle = len(still) // 2
        assert still[middle - 3:middle + 3].sum() > 0.9 * still.sum() > 0
        for line in ("record %d.exr", "step 3", "record stop"):
            motes(line)
        born, later = read_exr("%d.exr")[-2:]
        assert born[..., 0].sum(axis=0) == pytest.approx(later[..., 0].sum(axis=0), abs=0.05 * still.max())


def test_one_pass_may_use_everything_at_once(live):
    """The fixture checks that no program has more than 8 storage blocks."""
    motes = start(live, """struct Particle { vec3 position; float a; };
        struct One { float v; };
        struct Two { float v; };
        #pragma motes births alive=2
        #pragma motes neighbours radius=3.0 box=4.0
        #pragma motes far mass=1.0
        #pragma motes grid One one size=2
        #pragma motes grid Two two size=2,2
        void spawn(inout One c) { c.v = 100.0; }
        void spawn(inout Two c) { c.v = 1000.0; }
        void spawn(inout Particle p) { p = Particle(vec3(2u * sim.id, 0, 0), 10.0); }
        void update(inout Particle p) {
            p.a = motes_far().w + motes_load(1u).a + one_at(p.position).v + two_at(p.position).v;
            for_each_neighbour(n) p.a += 1.0;
            one_add(ivec3(0), One(1.0));
            motes_jump();
            motes_emit(p);
        }
        void draw(Particle p) {
            for_each_neighbour(n)
                motes_line(p.position, motes_load(n.id).position, one_at(p.position).v, vec4(two_at(p.position).v));
        }""", "--size", "16x16")
    motes("step")
    motes("save a.png")
    assert motes.particles()["a"] == pytest.approx([1110.5] * 4)


def test_every_point_file_keeps_the_gaps_among_ids(live):
    text = shader("if (sim.id % 3u <= sim.step) motes_die(); p.a = float(sim.id);", "#pragma motes births")
    motes = start(live, text)
    for alive in ([1, 2, 4, 5, 7], []):
        motes("step" if alive else "step 2")
        motes("save a.vtp")
        assert b'Name="id"' in open("a.vtp", "rb").read()
        for name in ("a.csv", "a.ply", "a.xyz", "a.npy"):
            motes("save " + name)
            motes(f"load {name} keep")
            assert [motes(f"inspect {i}")["fields"]["a"] for i in alive] == alive
            assert motes("status")["alive"] == len(alive)
    assert "no points" in motes.refuses("load a.npy")


def test_an_own_main_acts_only_for_the_living(live):
    motes = start(live, """struct Particle { vec3 position; float a; };
        #pragma motes births alive=3
        layout(local_size_x = 16) in;
        void main() {
            Particle p = motes_load(sim.id);
            p.a += 1.0;
            motes_store(p);
            motes_emit(p);
            if (sim.id == 1u) motes_die();
        }""")
    motes("step 1")
    assert motes.particles()["a"].tolist() == [1] * 5 and motes("inspect 7")["fields"]["a"] == 0


def test_bad_input_is_refused_with_its_line(live):
    good = shader("motes_emit(p);", "#pragma motes births alive=2")
    motes = start(live, good)
    for before, update, words in [
        ("#pragma motes births alive=9 //!", "", "above the count of 8"),
        ("#pragma motes births most=0 //!", "", "[most=K]"),
        ("#pragma motes births alive=few //!", "", "'few' is not a uniform"),
        ("", "motes_emit(p); //!\n", "motes_emit needs `#pragma motes births`"),
        ("", "p.a = float(motes_alive(0u)); //!\n", "motes_alive needs"),
        ("#pragma motes births\nvoid spawn(inout Particle p) { motes_emit(p); } //!", "", "only for passes"),
        ("#pragma motes births\nstruct C { int n; };\n#pragma motes grid C g\n#pragma motes passes cull\n"
         "void cull(inout C c) { motes_die(); } //!", "", "only for passes over particles"),
    ]:
        text = shader(update, before)
        problem = spoil(motes, text)[0]
        assert words in problem["message"] and problem["line"] == marked(text), problem

    greedy = shader("motes_emit(p);\nif (sim.step == 1u) motes_emit(p); //!\n", "#pragma motes births alive=2")
    edit(motes, greedy)
    assert "too many children" in motes.refuses("step 5")
    status = motes("status")
    assert (status["faults"][0]["line"], status["step"], status["alive"]) == (marked(greedy), 1, 4)
    edit(motes, good)
    motes("step 1")
    assert (motes("status")["alive"], motes("status")["dropped"]) == (8, 0)


def test_the_examples_bear_and_bury(live):
    motes = live(ROOT / "examples/rockets.comp", "-n", 3000, "--size", "32x32", "--dt", 0.1)
    assert motes("status")["alive"] == 0
    motes("step 20")
    now = motes.particles()
    assert set(now["kind"]) == {0, 1, 2} and (now["life"] > 0).all()

    motes(f"use {ROOT / 'examples/predators.comp'}")
    motes("step 5")
    before = np.bincount(motes.particles()["kind"].astype(int))
    motes("step 1")
    assert motes("inspect total 0")["fields"]["animals"] == before[:2].tolist() and before[0] > 1600

    motes(f"use {ROOT / 'examples/coral.comp'}")
    motes("count 100")
    motes("step 30")
    ring = motes.particles()
    assert len(ring["id"]) == 100 and motes("status")["dropped"] > 0
    after, visited = ring["after"].astype(int), [0]
    while after[visited[-1]] and len(visited) <= 100:
        visited.append(after[visited[-1]])
    assert sorted(visited) == list(range(100)) and (ring["before"][after] == ring["id"]).all()
