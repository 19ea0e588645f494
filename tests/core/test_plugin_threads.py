"""Plugins that start threads, and hooks that exit, hang or wreck the heap."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from harness import DRIFT, PATIENCE, ROOT, build_plugin, run, write

HEAD = f"""#include <motes/plugin.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define SHADER "{DRIFT}"
"""

UNRULY = HEAD + r"""
static void *crash(void *nowhere) { return *(void *volatile *)nowhere; }
static void key(motes_host *host, const motes_key_event *event) {
    host->set(host, "weight", (double[]){7}, 1);
    ++*(int *)host->data;
    pthread_t thread;
    char *volatile a = malloc(5000), *volatile b = malloc(5000);
    if (!strcmp(event->name, "exit")) exit(0);
    if (!strcmp(event->name, "twice")) free(a);
    if (!strcmp(event->name, "abort")) abort();
    if (!strcmp(event->name, "print")) fprintf(stderr, "%d%s", 1, (char *)8);
    if (!strcmp(event->name, "say")) host->say(host, (char *)8);
    if (!strcmp(event->name, "thread"))
        pthread_create(&thread, 0, crash, 0), pthread_join(thread, 0);
    while (!strcmp(event->name, "hang")) host->set(host, "weight", (double[]){8}, 1), usleep(999);
    free(a), free(b);
}
MOTES_PLUGIN(.name = "unruly", .shader_file = SHADER, .data_size = 4, .key = key);
"""


@pytest.mark.unsanitized  # The sanitizers have their own heap, and catch these mistakes first.
def test_a_hook_that_goes_wrong_changes_nothing_and_the_run_goes_on(live):
    motes = live(build_plugin("unruly", UNRULY), "-n", 4,
                 env={**os.environ, "MOTES_HOOK_SECONDS": "2.2"})
    motes("step 3")
    before = motes.state()
    for key, message in [("exit", "called exit"), ("abort", "crashed (Aborted)"),
                         ("print", "crashed"), ("say", "crashed"), ("thread", "crashed"),
                         ("hang", "had not returned")]:
        assert "the key hook " + message in motes.refuses("key " + key)
        assert motes.state() == before
    assert "the key hook of unruly has been running" in motes.stderr()
    build_plugin("unruly", UNRULY.replace("{7}", "{5}"))
    motes("key x")
    assert motes.get("weight") == 5


@pytest.mark.unsanitized
def test_a_hook_that_corrupts_the_heap_ends_the_run_with_its_work_saved():
    start = (build_plugin("unruly", UNRULY), "-n", 400)
    run(*start, "--steps", 3, "--save", "expected.motes")
    done = run(*start, "--commands", write("script.txt", "step 3\nkey twice\nstep 5\n"), "--save", "end.motes",
               status=1)
    assert "the key hook crashed" in done.stdout + done.stderr and "corrupted the heap" in done.stderr
    [saved] = Path().glob("end*.motes")
    assert saved.read_bytes() == Path("expected.motes").read_bytes()


def test_a_plugin_whose_threads_outlive_its_hooks_can_be_left(live):
    write("pool.c", HEAD + """
        static void *tick(void *unused) { for (;;) usleep(500); return unused; }
        static void start(motes_host *host) { pthread_t t; pthread_create(&t, 0, tick, host); }
        static void fill(motes_host *host, const motes_chunk *chunk) {
        #pragma omp parallel for num_threads(3)
            for (uint32_t i = 0; i < chunk->count; i++) {
                motes_put(chunk, chunk->first + i, "position", (double[]){i, 0, 0}, 3);
                host->say(host, "filled");
            }
        }
        MOTES_PLUGIN(.name = "pool", .shader_file = SHADER, .start = start, .fill = fill);""")
    subprocess.run(["gcc", "-fopenmp", "-shared", "-fPIC", "-I", ROOT / "host/include", "pool.c",
                    "-o", "pool.so"], check=True)
    motes = live("./pool.so", "-n", 30)
    assert list(motes.particles()["x"]) == list(range(30))
    assert motes.stderr().count("filled") == 30
    motes(f'use "{DRIFT}" keep')
    motes("set simulation.history 0")  # Or the plugin stays loaded, to go back to.
    assert motes("step 50")["step"] == 50


def test_hooks_run_on_the_main_thread(live):
    write("still.comp", "struct Particle { vec3 position; }; uniform bool on_main; void update(inout Particle p) {}")
    motes = live(build_plugin("where", """
        #define _GNU_SOURCE
        #include <motes/plugin.h>
        #include <unistd.h>
        static void start(motes_host *host) { motes_set(host, "on_main", gettid() == getpid()); }
        MOTES_PLUGIN(.shader_file = "still.comp", .count = 1, .start = start);"""))
    assert motes.get("on_main") is True


@pytest.mark.unsanitized
def test_a_crash_outside_any_hook_ends_the_run_and_prints_its_stack(background):
    process = background("boids", "-n", 10, "--commands", "-", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with process:
        process.stdin.write(b"pause\n")
        process.stdin.flush()
        process.stdout.readline()
        resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        process.send_signal(signal.SIGSEGV)
        assert process.wait(PATIENCE) == -signal.SIGSEGV
    assert "libc.so" in Path("stderr.txt").read_text().split("motes: crashed; the stack was:")[1]
