"""A fault leaves a whole step, however late it is found. Each state is held against a run with no fault."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from drivers import DRIVERS
from harness import build_plugin, read_csv, run, write
from sounds import tone, write_wav

# The first pass has changed the particles and a grid by the time that the second one fails.
SHADER = """#include <motes/random.glsl>
#include <motes/audio.glsl>
struct Particle { vec3 position; float x; };
struct Cell { float e; };
uniform int bad_step = -1;
uniform int kind = 0;
uniform float push = 1.0;
uniform float pull = 0.0;
uniform int side = 4;
uniform int rounds = 1000000;
#pragma motes grid Cell cells size=side unit=0.001
#pragma motes passes move measure
void spawn(inout Particle p) { p.position = random3(); }
void move(inout Particle p) {
    p.x = 0.99 * p.x + push + pull + sim.pointer.x + audio_level() + sim.dt * random3().x;
    cells_add(ivec3(sim.id % 2u, 0, 0), Cell(0.01 * sin(p.x)));
}
void measure(inout Particle p) {
    if (int(sim.step) != bad_step || sim.id != 1u) return;
    if (kind == 0) for (int i = 0; i < rounds; i++) p.x += 1.0;
    if (kind == 1) cells_add(ivec3(0), Cell(1e30));
    if (kind == 2) cells_add(ivec3(0), Cell(uintBitsToFloat(0x7fc00000u + uint(kind))));
}
"""
START = ("-n", 50, "--set", "simulation.loop_budget=1000")
# The hook counts its calls in the data block, and in a variable that nothing can put back.
PLUGIN = """#include <motes/plugin.h>
static int calls;
static void before_step(motes_host *host) {
    int *data = host->data;
    motes_set(host, "pull", ++data[0] + ++calls %% 7);
    if (host->step == 20) motes_set(host, "side", 6);
    if (data[1] == 1) motes_set(host, "side", -3);
    if (data[1] == 2 && host->step == 12) *(volatile int *)0 = 0;
}
static void key(motes_host *host, const motes_key_event *event) {
    int *data = host->data;
    data[0] += 100;
    data[1] = event->name[0] - '0';
    if (data[1] == 3) motes_set(host, "side", -3);
}
MOTES_PLUGIN(.shader_file = "a.comp", .data_size = %d, .before_step = before_step, .key = key);
"""


def as_hardware():
    """An environment in which motes does not check each step, as it otherwise would on llvmpipe."""
    return {**os.environ, **DRIVERS["fake"]}


def assert_fault_changes_nothing(live, start, lines, bad_step):
    failing, sound = live(*start, env=as_hardware()), live(*start, env=as_hardware())
    for motes in (failing, sound):
        motes(f"set bad_step {bad_step}")
        for line in lines:
            motes(line)
    sound(f"step {bad_step - sound('status')['step']}")
    assert failing.refuses(f"step {bad_step + 50}").count(f"the run is back at step {bad_step}") == 1
    assert failing.state() == sound.state()
    return failing, sound


@pytest.mark.gpu
@pytest.mark.parametrize("kind, bad_step, history", [(0, 0, "1M"), (0, 70, 0), (1, 33, "1M"), (2, 530, "1M")])
def test_a_fault_leaves_the_state_from_before_its_step(live, kind, bad_step, history):
    start = (write("a.comp", SHADER), *START, "--set", f"kind={kind}", "--history", history)
    both = assert_fault_changes_nothing(live, start, [], bad_step)
    for motes in both:
        motes("set bad_step -1")
        motes("step 70")
    assert both[0].state() == both[1].state()
    assert both[0]("status")["history"] == both[1]("status")["history"]


@pytest.mark.needs("sound")
def test_steps_are_taken_again_with_what_they_had(live):
    song = write_wav("song.wav", tone(100, 2) * tone(1, 2))
    start = (write("a.comp", SHADER), *START, "--audio", song, "--set", "pull@0=0", "--set", "pull@2=9")
    lines = ["step 3", "set push 2", "step 3", "pointer 1 2 3", "step 2", "set simulation.dt 0.02", "step 2",
             "set simulation.seed 5", "step 2", "set push 3"]
    assert_fault_changes_nothing(live, start, lines, 25)


@pytest.mark.gpu
@pytest.mark.parametrize("bad_step", [9, 10, 11, 15])
def test_a_fault_near_a_resize(live, bad_step):
    start = (write("a.comp", SHADER), *START, "--dt", 1, "--set", "side@0=4", "--set", "side@10=7",
             "--set", "side@20=3")
    assert_fault_changes_nothing(live, start, ["step 2", "set push 2"], bad_step)


@pytest.mark.gpu
@pytest.mark.parametrize("size, bad_step", [(8, 15), (8, 20), (1 << 20, 15), (1 << 20, 20)])
def test_hooks_that_ran_ahead_are_taken_back(live, size, bad_step):
    write("a.comp", SHADER)
    assert_fault_changes_nothing(live, (build_plugin("a", PLUGIN % size), *START), ["step 4", "key 0"], bad_step)


def test_a_hook_that_fails_is_taken_back_and_an_earlier_fault_comes_first(live):
    write("a.comp", SHADER)
    motes = live(build_plugin("a", PLUGIN % 8), *START, env=as_hardware())
    motes("step 3")
    for before, refused in (("key 0", "key 3"), ("key 1", "step")):
        motes(before)
        state = motes.state()
        assert "side" in motes.refuses(refused) or "size" in motes.refuses(refused)
        assert motes.state() == state
    motes("key 2")
    motes("set bad_step 8")
    assert "back at step 8" in motes.refuses("step 30")


@pytest.mark.gpu
def test_births_are_taken_back(live):
    text = """struct Particle { vec3 position; };
        uniform int bad_step = -1;
        #pragma motes births alive=4
        void spawn(inout Particle p) {}
        void update(inout Particle p) {
            p.position.x += 1.0;
            if (sim.id == 0u) motes_emit(p);
            if (sim.id == 1u && int(sim.step) == bad_step) for (int i = 0; i < 40; i++) motes_emit(p);
            if (sim.id > 1u && sim.step % 3u == sim.id % 5u) motes_die();
        }"""
    both = assert_fault_changes_nothing(live, (write("b.comp", text), "-n", 64), [], 12)
    for motes in both:
        motes("set bad_step -1")
        motes("step 5")
    assert both[0].state() == both[1].state()


@pytest.mark.gpu
def test_a_false_still_is_taken_back(live):
    text = """#include <motes/random.glsl>
        struct Particle { vec3 position; float crowd; };
        uniform int bad_step = -1;
        #pragma motes neighbours radius=0.3 box=1
        #pragma motes passes count:still move
        void spawn(inout Particle p) { p.position = random3(); }
        void count(inout Particle p) {
            for_each_neighbour(n) p.crowd += 1.0;
            if (int(sim.step) == bad_step) p.position.x += 0.1;
        }
        void move(inout Particle p) { for_each_neighbour(n) p.position.y -= 1e-4; }"""
    both = assert_fault_changes_nothing(live, (write("s.comp", text), "-n", 100), [], 12)
    for motes in both:
        motes("set bad_step -1")
        motes("step 5")
    assert both[0].state() == both[1].state()


@pytest.mark.gpu
def test_a_batch_run_goes_on_from_its_snapshot():
    start = (write("a.comp", SHADER), *START)
    run(*start, "--steps", 50, "--save", "right.csv")
    run(*start, "--steps", 50, "--set", "bad_step=33", "--save", "o.csv", status=1, env=as_hardware())
    run("o.step-33.motes", "--steps", 17, "--set", "bad_step=-1", "--save", "o.csv")
    assert Path("o.csv").read_text() == Path("right.csv").read_text()


def test_no_frame_is_recorded_after_a_fault():
    run(write("a.comp", SHADER), *START, "--steps", 20, "--set", "bad_step=3", "--size", "16x16",
        "--record", "out/%d.png", status=1, env=as_hardware())
    assert len(os.listdir("out")) == 3


# llvmpipe's memory is half of the machine's, so a smaller machine is a smaller GPU.
SMALL_MACHINE = """#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>
long sysconf(int name) {
    long (*real)(int) = (long (*)(int))dlsym(RTLD_NEXT, "sysconf");
    if (name == _SC_PHYS_PAGES) return (40 << 20) / real(_SC_PAGESIZE);
    return name == _SC_AVPHYS_PAGES && FULL ? 0 : real(name);
}
"""
LARGE = """struct Particle { vec3 position; };
uniform int rounds = 0;
void spawn(inout Particle p) { if (sim.id == 5u) for (int i = 0; i < rounds; i++) p.position.y += 1.0; }
void update(inout Particle p) { p.position.x += 1.0; spawn(p); }
"""


def start_with_room_for_one_state(live, memory_is_full, *more):
    subprocess.run(["cc", "-shared", "-fPIC", f"-DFULL={int(memory_is_full)}", write("small.c", SMALL_MACHINE),
                    "-o", "small.so", "-ldl"], check=True)
    motes = live(write("large.comp", LARGE), "-n", "1M", "--set", "simulation.loop_budget=100", *more,
                 env={**os.environ, "LD_PRELOAD": os.path.abspath("small.so")})
    if motes("resources")["free_bytes"] != 20 << 20:
        pytest.skip("only a software renderer's memory can be made small")
    motes("step 2")
    motes("set rounds 1000")
    return motes


@pytest.mark.unsanitized
def test_a_failed_reset_with_no_room_for_two_states_changes_nothing(live):
    motes = start_with_room_for_one_state(live, False)
    state = motes.state()
    assert "budget" in motes.refuses("reset")
    assert motes.state() == state
    motes("set rounds 0")
    motes("reset")
    assert motes("stats position")["max"] == [0, 0, 0]


@pytest.mark.unsanitized
@pytest.mark.parametrize("line, damage", [("step", "half stepped"), ("reset", "half overwritten")])
def test_with_no_room_for_any_copy_the_message_snapshot_and_journal_say_so(live, line, damage):
    motes = start_with_room_for_one_state(live, True, "--journal", "take.txt")
    assert damage in motes.refuses(line)
    assert motes("status")["step"] == 2
    motes("save broken.motes")
    motes("set rounds 0")
    motes("reset")
    assert damage.encode() not in motes.state()
    motes.close()
    assert re.search("not exact.*" + damage, run("broken.motes").stderr)
    assert "cannot be repeated" in run("large.comp", "-n", 8, "--commands", "take.txt", status=1).stderr


def test_steps_from_before_a_picture_was_saved_are_not_taken_again(live):
    Image.new("RGB", (1, 1), "red").save("p.png")
    text = """struct Particle { vec3 position; };
        uniform sampler2D picture;
        uniform int rounds = 5000;
        void update(inout Particle p) {
            p.position += texture(picture, vec2(0.5)).rgb;
            if (sim.step == 6u && sim.id == 0u) for (int i = 0; i < rounds; i++) p.position.z += 1.0;
        }
        void spawn(inout Particle p) {}"""
    motes = live(write("p.comp", text), *START, "--set", "picture=p.png")
    motes("step 4")
    Image.new("RGB", (1, 1), "lime").save("p.png")
    assert "back at step 6" in motes.refuses("step 4")
    motes("save o.csv")
    assert (read_csv("o.csv")["position"] == [4, 2, 0]).all()
