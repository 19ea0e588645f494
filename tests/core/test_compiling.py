"""A slow or crashing compiler never stops the run."""

import os
import random
import signal
import time
from pathlib import Path

import pytest

from desktop import desktop_fixture, window_fixture  # noqa: F401
from editing import edit, fields, is_software, shader, spoil, start
from harness import DRIFT, PATIENCE, Live, wait_for, write

GOOD = shader("p.a += 1.0;")
BETTER = shader("p.a = 0.5;")


def slow_code():
    """llvmpipe takes minutes over an array of this size, at its first dispatch. No cache has seen the code before."""
    return (f"vec3 a[16000]; a[sim.id] = p.position; "
            f"p.position = a[(sim.id + sim.step + {random.getrandbits(31)}u) % 10u];")


SLOW = shader(slow_code())


@pytest.fixture(scope="module", autouse=True)
def only_on_llvmpipe():
    motes = Live(DRIFT, "-n", 1)
    software = is_software(motes)
    motes.close()
    if not software:
        pytest.skip("these shaders are slow only for llvmpipe's compiler")


def workers(motes):
    pid = motes.process.pid
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def save_slow(motes, text=SLOW):
    """Returns the worker, once motes has said that it is compiling."""
    write("rule.comp", text)
    wait_for(lambda: "compiling rule" in motes.stderr())
    [worker] = workers(motes)
    return worker


def send(motes, line):
    motes.process.stdin.write(line.encode() + b"\n")
    motes.process.stdin.flush()


@pytest.mark.parametrize("arguments, count", [((), 1), (("--no-fast-paths",), 0)])
def test_the_first_save_starts_the_worker_and_both_ways_agree(live, arguments, count):
    motes = start(live, GOOD, *arguments)
    motes("step 2")
    motes("save picture.png")
    assert workers(motes) == []
    edit(motes, shader("p.a *= rate.y;", "uniform vec2 rate = vec2(2.0, 3.0);"))
    motes("step")
    assert (fields(motes)["a"], len(workers(motes))) == (6, count)
    assert spoil(motes, shader("p.a = oops;"))[0]["line"] == 3


@pytest.mark.parametrize("text", [
    SLOW,
    shader("", "void spawn(inout Particle p) { %s }" % slow_code(), "float a; float b;"),
    shader("", "vec4 shade(Particle p) { %s return vec4(p.position, 1.0); }" % slow_code()),
], ids=["pass", "spawn", "shade"])
def test_a_script_waits_for_a_save_only_so_long(live, monkeypatch, text):
    monkeypatch.setenv("MOTES_COMPILE_SECONDS", "1.5")
    motes = start(live, GOOD)
    motes("save picture.png")
    [problem] = spoil(motes, text)
    assert problem["file"] == "rule.comp" and "within 1.5 s" in problem["message"]
    motes("step 3")
    motes("save picture.png")
    assert fields(motes)["a"] == 3


def test_a_window_runs_on_and_a_newer_save_cancels_the_compile(window):
    motes = window(write("rule.comp", GOOD), "-n", 8, "--set", "window.panel=false", size=(64, 48))
    worker = save_slow(motes)
    step = motes("status")["step"]
    status = wait_for(lambda: (now := motes("status"))["step"] > step + 5 and now)
    assert status["reloads"] == 0
    # The old code needs programs for this that it has not had before.
    motes("set render.look solid")
    motes("save solid.png")
    write("rule.comp", BETTER)
    wait_for(lambda: fields(motes)["a"] == 0.5)
    status = motes("status")
    assert (status["reloads"], status["errors"]) == (1, [])
    assert worker not in workers(motes) and len(workers(motes)) == 1


def test_a_newer_save_ends_a_scripts_wait(live):
    motes = start(live, GOOD)
    save_slow(motes)
    send(motes, "step")
    time.sleep(0.1)  # Time to begin waiting. The result is the same if it has not.
    write("rule.comp", BETTER)
    assert b'"ok":true' in motes.process.stdout.readline()
    assert fields(motes)["a"] == 0.5


def test_a_compiler_that_dies_is_an_error_and_the_next_save_works(live):
    motes = start(live, GOOD)
    edit(motes, shader("p.a += 2.0;"))
    os.kill(save_slow(motes), signal.SIGKILL)
    assert "compiler crashed" in motes("status")["errors"][0]["message"]
    motes("step")
    assert fields(motes)["a"] == 2
    edit(motes, BETTER)


@pytest.mark.parametrize("command", ["step", "use other.comp"])
def test_an_interrupt_ends_the_wait_for_the_compiler(live, command):
    motes = start(live, GOOD)
    write("rule.comp" if command == "step" else "other.comp", SLOW)
    send(motes, command)
    [worker] = wait_for(lambda: workers(motes))
    motes.process.terminate()
    replies = motes.process.communicate(timeout=PATIENCE)[0].decode()
    assert motes.process.returncode == 1 and has_ended(worker)
    assert command == "step" or "interrupted while" in replies


def test_the_worker_does_not_outlive_a_killed_motes(live):
    motes = start(live, GOOD)
    worker = save_slow(motes)
    motes.process.kill()
    motes.process.communicate()
    assert wait_for(lambda: has_ended(worker))


def test_without_mesas_cache_a_save_works_unless_loading_it_would_stall(live, monkeypatch):
    monkeypatch.setenv("MESA_SHADER_CACHE_DISABLE", "true")
    motes = start(live, GOOD)
    edit(motes, BETTER)
    motes("step")
    assert fields(motes)["a"] == 0.5

    # With no command waiting, the compile has no limit, but the stall that would follow it has.
    monkeypatch.setenv("MOTES_COMPILE_SECONDS", "0.001")
    motes = start(live, BETTER)
    write("rule.comp", GOOD)
    wait_for(lambda: "would stop the run" in motes.stderr())
    assert motes("status")["reloads"] == 0


def test_coming_back_to_a_shader_starts_no_program(live):
    write("other.comp", shader("p.a += gain;", "uniform float gain = sqrt(9.0);"))
    motes = start(live, shader("p.a += 1.0;"))
    for line in ("use other.comp", "set gain 5", "step", "use rule.comp", "step"):
        motes(line)
    started = motes("resources")["programs_started"]
    for line in ("use other.comp", "unset gain", "step"):
        motes(line)
    assert motes("resources")["programs_started"] == started
    assert motes.get("gain") == 3 and set(motes.particles()["a"]) == {3}


def test_only_so_many_unused_programs_are_kept(live):
    motes = start(live, shader("p.a += 0.0;"))
    for number in [*range(1, 90), 70, 1]:
        started = motes("resources")["programs_started"]
        motes("use " + write(f"rule{number}.comp", shader(f"p.a += {number}.0;")))
        motes("step")
        if number == 70:
            for_a_recent_one = motes("resources")["programs_started"] - started
    assert for_a_recent_one == 0 and motes("resources")["programs_started"] > started
