"""Hooks that read and write particles and cells."""

import os
from pathlib import Path

import numpy as np
import pytest

from harness import build_plugin, run, write

pytestmark = pytest.mark.gpu

PARTICLES = """
struct Particle { vec3 position; vec3 velocity; int tag; double fine; float trail[2]; };
uniform int spin_at = -1;
void spawn(inout Particle p) { p.position = vec3(sim.id % 37u, sim.id % 11u, 0) * 0.03; p.tag = -int(sim.id); }
void update(inout Particle p) {
    %s
    p.position += p.velocity * 0.125;
    while (int(sim.step) == spin_at && p.position.x < 1e30) p.position.x += 1.0;
}"""
SORTED = "for_each_neighbour(n) p.trail[0] += 1.0;"
HEAD = """#include <motes/plugin.h>
#include <stdio.h>
#include <stdlib.h>
"""
# Each step feeds back what it reads, with something of the data block.
FEEDER = HEAD + """
static void before_step(motes_host *host) {
    uint32_t n = host->count, turn = ++*(uint32_t *)host->data;
    float *rows = malloc(12 * n);
    if (host->read(host, "position", 0, n, MOTES_FLOAT, 3, rows) != n) abort();
    for (uint32_t i = 0; i < 3 * n; i++) rows[i] = (float)(turn % 5) / 64 - rows[i] / 16;
    if (host->write(host, "velocity", 0, n, MOTES_FLOAT, 3, rows) != n) abort();
    free(rows);
}
MOTES_PLUGIN(.shader_file = "rows.comp", .data_size = 4, .before_step = before_step);"""


def shader(walk=""):
    pragma = "#pragma motes neighbours radius=0.001\n" if walk else ""
    write("rows.comp", pragma + PARTICLES.replace("%s", walk))


def key_plugin(body, shader_file="rows.comp", more=""):
    return "./" + build_plugin("keyed", HEAD + """
        static void key(motes_host *host, const motes_key_event *event) { (void)event; %s }
        MOTES_PLUGIN(.shader_file = "%s", .key = key, %s);""" % (body, shader_file, more))


@pytest.mark.parametrize("count, walk, block", [(700_000, "", None), (3000, SORTED, None), (3000, SORTED, 32768)],
                         ids=["many", "reordered", "in sections"])
def test_what_is_read_and_written_is_by_id(count, walk, block):
    shader(walk)
    variables = {**os.environ, **({"MOTES_BLOCK_BYTES": str(block)} if block else {})}
    run("./" + build_plugin("feeder", FEEDER), "-n", count, "--steps", 3, "--save", "end.npy", env=variables)
    ids = np.arange(count)
    position = np.stack([ids % 37, ids % 11, 0 * ids], axis=1).astype(np.float32) * np.float32(0.03)
    for turn in (1, 2, 3):
        position += (np.float32(turn / 64) - position / 16) / 8
    assert np.array_equal(np.load("end.npy")["position"], position)


def test_types_are_converted_and_ranges_kept_to(live):
    shader()
    motes = live(key_plugin("""
        double wide[3] = {0};
        host->read(host, "TAG", 4, 2, MOTES_DOUBLE, 1, wide);
        wide[0] += 1e-12;
        host->write(host, "fine", 1, 3, MOTES_DOUBLE, 1, wide);
        for (uint32_t id = 2; id < 5; id++) host->write(host, "trail[1]", id, 1, MOTES_UINT, 1, &id);
        host->write(host, "tag", 7, 1, MOTES_FLOAT, 1, (float[]){41});
        host->write(host, "tag", 7, 1, MOTES_INT, 1, (int[]){42});"""), "-n", 8)
    motes("key x")
    motes("save rows.npy")
    rows = np.load("rows.npy")
    assert list(rows["fine"]) == [0, -4 + 1e-12, -5, 0, 0, 0, 0, 0]
    assert list(rows["trail"][:, 1]) == [0, 0, 2, 3, 4, 0, 0, 0] and not rows["trail"][:, 0].any()
    assert list(rows["tag"]) == [0, -1, -2, -3, -4, -5, -6, 42]


def test_a_wrong_call_is_refused_and_touches_no_memory(live):
    shader()
    cases = {'"velocty", 0, 1, MOTES_FLOAT, 3': "did you mean 'velocity'", '"velocity", 0, 1, MOTES_FLOAT, 2': "width",
             '"velocity", 7, 2, MOTES_FLOAT, 3': "has 8 rows", '"tag", 2, -1u, MOTES_INT, 1': "has 8 rows",
             '"tag", 0, 1, 3, 1': "is not MOTES_FLOAT", "NULL, 0, 1, MOTES_INT, 1": "no field ''"}
    calls = "".join(f"if (host->{call}(host, {case}, NULL)) abort();" for case in cases for call in ("read", "write"))
    good = 'if (host->write(host, "velocity", 0, 1, MOTES_FLOAT, 3, (float[3]){0})) host->say(host, "written");'
    motes = live(key_plugin(calls + good), "-n", 8)
    before = motes.state()
    motes("key x")
    assert motes.state() == before
    assert all(message in motes.stderr() for message in cases.values())

    write("rows.comp", "struct Particle { vec3 position; vec4 velocity; }; void update(inout Particle p) {}")
    motes("key x")
    assert "is a vec4, so its width is 4 and not 3" in motes.stderr() and motes.stderr().count("written") == 1


@pytest.mark.unsanitized  # The sanitizers catch the wild pointers first.
def test_a_hook_that_crashes_has_written_nothing(live):
    shader()
    motes = live(key_plugin("""
        host->write(host, "tag", 0, 1, MOTES_INT, 1, (int[]){5});
        host->command(host, "set spin_at 99");
        if (*event->name == 'r') host->read(host, "tag", 0, 8, MOTES_INT, 1, (void *)"read only, and long enough");
        host->write(host, "tag", 0, 8, MOTES_INT, 1, (void *)64);"""), "-n", 8)
    before = motes.state()
    for key in "rw":
        assert "the key hook crashed" in motes.refuses("key " + key)
        assert motes.state() == before


def test_writes_are_rewound_resumed_and_taken_again_after_a_fault(live):
    shader(SORTED)
    start = ("./" + build_plugin("feeder", FEEDER), "-n", 300)
    run(*start, "--steps", 9, "--save", "nine.motes")
    run(*start, "--steps", 40, "--save", "straight.npy")
    run("nine.motes", "--steps", 31, "--save", "resumed.npy")
    assert Path("resumed.npy").read_bytes() == Path("straight.npy").read_bytes()

    motes = live(*start, "--set", "spin_at=25", "--set", "simulation.loop_budget=2000")
    assert "back at step 25" in motes.refuses("step 40")
    motes("unset spin_at")
    for back in ("", "rewind 10"):
        step = motes(back or "status")["step"]
        motes(f"step {40 - step}")
        motes("save live.npy")
        assert Path("live.npy").read_bytes() == Path("straight.npy").read_bytes()


def test_a_write_between_steps_outlasts_a_later_fault(live):
    shader()
    motes = live(key_plugin('host->write(host, "tag", 0, 1, MOTES_INT, 1, (int[]){5});'), "-n", 8, "--set", "spin_at=4",
                 "--set", "simulation.loop_budget=2000")
    motes("step 2")
    motes("key x")
    assert "back at step 4" in motes.refuses("step 5")
    assert motes("inspect 0")["fields"]["tag"] == 5


GRID = """
struct Particle { vec3 position; };
struct Cell { float height; };
struct Sum { float total; };
uniform int side = 4;
#pragma motes grid Cell land size=side,2
#pragma motes grid Sum sum clear
void spawn(inout Cell c) { c.height = -1.0; }
void spawn(inout Particle p) { p.position.y = land_cell(ivec3(1, 1, 0)).height; }
void update(inout Particle p) { sum_add(ivec3(0), Sum(1.0)); }"""


@pytest.mark.needs("grids")
def test_cells_are_written_after_their_spawn_and_their_new_size(live):
    write("grid.comp", GRID)
    motes = live("./" + build_plugin("land", HEAD + """
        static void start(motes_host *host) {
            host->write(host, "land.height", 5, 1, MOTES_UINT, 1, &host->count);
            host->read(host, "land.height", 0, 1, MOTES_FLOAT, 1, NULL);
        }
        static void key(motes_host *host, const motes_key_event *event) {
            float total = 0;
            host->read(host, "sum.total", 0, 1, MOTES_FLOAT, 1, &total);
            host->write(host, "sum.total", 0, 1, MOTES_FLOAT, 1, &total);
            motes_set(host, "side", 50);
            host->write(host, "land.height", 99, 1, MOTES_FLOAT, 1, &total);
        }
        MOTES_PLUGIN(.shader_file = "grid.comp", .start = start, .key = key);"""), "-n", 7)

    def height(i, j):
        return motes(f"inspect land {i} {j} 0")["fields"]["height"]

    assert (height(0, 1), height(1, 1)) == (-1, 7) and motes("inspect 0")["fields"]["position"][1] == 7
    motes("count 9")
    assert height(1, 1) == 9
    motes("undo")
    assert height(1, 1) == 7
    motes("step")
    motes("key x")
    assert height(49, 1) == 7
    assert "start cannot read land.height" in motes.stderr() and "cleared in each step" in motes.stderr()
