"""Random commands, with driven sizes and faults among them, against resume, undo, rewind and replay."""

import os
import random
from pathlib import Path

import pytest

from drivers import DRIVERS
from harness import build_plugin, run, write, write_csv
from sounds import tone, write_wav

SHADER = """#include <motes/random.glsl>
#include <motes/audio.glsl>
struct Particle { vec3 position; float x; };
struct Cell { float e; };
uniform int bad_step = -1;
uniform int rounds = 5000;
uniform int side = 4; // [2, 12]
uniform float push = 1.0; // [0, 2]
uniform float pull = 0.0;
#pragma motes grid Cell cells size=side unit=0.001
#pragma motes passes move check
void spawn(inout Particle p) { p.position = random3(); }
void move(inout Particle p) {
    ivec3 cell = ivec3(int(sim.id) % side, 0, 0);
    p.x = 0.9 * p.x + push + pull + sim.pointer.x + audio_level() + sim.dt * random3().x + cells_cell(cell).e;
    cells_add(cell, Cell(0.01 * sin(p.x)));
}
void check(inout Particle p) {
    if (int(sim.step) == bad_step && sim.id == 1u) for (int i = 0; i < rounds; i++) p.x += 1.0;
}
"""
PLUGIN = """#include <motes/plugin.h>
static void before_step(motes_host *host) { motes_set(host, "pull", ++*(int *)host->data % 5); }
static void key(motes_host *host, const motes_key_event *event) { *(int *)host->data += 2; }
MOTES_PLUGIN(.shader_file = "a.comp", .data_size = 4, .before_step = before_step, .key = key);
"""
SEEDS = range(int(os.environ.get("MOTES_TEST_SEEDS", 3)))


def contents(motes):
    """What steps change, which is all that a rewind brings back."""
    motes("save p.csv")
    motes("save c.csv cells")
    return motes("status")["time"], Path("p.csv").read_text(), Path("c.csv").read_text()


def random_change(chance, time):
    side, moment = chance.randint(2, 12), round(time + chance.random(), 2)
    return chance.choice([
        f"set push {chance.random():.3f}", f"set side {side}", "unset side", f"set side@{moment} {side}",
        f"set push@{moment} {chance.random():.3f}", "bind side level 2 12", "unbind side", "bind push level",
        "unbind push", f"pointer {chance.random():.3f} 0 0", "key a", f"set simulation.dt 1/{chance.randint(30, 90)}",
        f"set simulation.seed {side}", "reload"])


def check_resume(motes, other, chance):
    motes("save resume.motes")
    other("load resume.motes")
    assert contents(other) == contents(motes)
    line = f"step {chance.randint(1, 20)}"
    motes(line), other(line)
    assert contents(other) == contents(motes)


def check_fault(motes, other, chance):
    steps = chance.randint(0, 40)
    motes("save resume.motes")
    other("load resume.motes")
    other(f"step {steps}")
    motes(f"set bad_step {motes('status')['step'] + steps}")
    motes.refuses("step 70")
    assert contents(motes) == contents(other)
    motes("set bad_step -1")


def check_undo(motes, other, chance):
    before = contents(motes)
    motes(chance.choice(["reset", f"count {chance.randint(2, 40)}", "load points.csv"]))
    motes(f"step {chance.randint(0, 9)}")
    after = contents(motes)
    for line, right in (("undo", before), ("redo", after), ("undo", before)):
        motes(line)
        assert contents(motes) == right


def check_rewind(motes, other, chance):
    motes("reload")
    before, line = contents(motes), f"step {chance.randint(1, 30)}"
    motes(line)
    after = contents(motes)
    motes("rewind")
    assert contents(motes) == before
    motes(line)
    assert contents(motes) == after


@pytest.mark.needs("sound")
@pytest.mark.parametrize("seed", SEEDS)
def test_random_commands(live, seed):
    chance = random.Random(seed)
    write("a.comp", SHADER)
    write_csv("points.csv", "x,y,z", [[i, 0, 0] for i in range(9)])
    start = (build_plugin("a", PLUGIN), "-n", 20, "--set", "simulation.loop_budget=1000",
             "--audio", write_wav("song.wav", tone(200, 20) * tone(0.7, 20)))
    # Odd seeds find their faults late, as a card does.
    environment = {**os.environ, **(DRIVERS["fake"] if seed % 2 else {})}
    motes = live(*start, "--journal", "take.txt", env=environment)
    other = live(*start, env=environment)
    for _ in range(25):
        for _ in range(chance.randint(1, 4)):
            motes.ask(random_change(chance, motes("status")["time"]))
            motes(f"step {chance.choice([0, 0, 1, 7])}")
        chance.choice([check_resume, check_fault, check_undo, check_rewind])(motes, other, chance)
    state = motes.state()
    motes.close()
    run(*start, "--commands", "take.txt", "--save", "state.motes")
    assert Path("state.motes").read_bytes() == state
