"""However a run ends, each of its files is whole or is the old one, and the status is the truth."""

import os
import random
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image

from desktop import Desktop
from drivers import FAKE_NAME
from frames import probe
from harness import DRIFT, MOTES, PATIENCE, build_plugin, read_csv, run, wait_for, write

SMALL = ("-n", 16, "--size", "64x48")
AS_HARDWARE = {"force_gl_renderer": FAKE_NAME, "MESA_DEBUG": "silent"}

# Goes wrong once there is a file of that name.
SABOTEUR = f"""#include <motes/plugin.h>
#include <stdlib.h>
#include <unistd.h>
static void before(motes_host *host) {{
    if (!access("exit", F_OK)) exit(0);
    if (!access("abort", F_OK)) abort();
    while (!access("hang", F_OK)) pause();
}}
MOTES_PLUGIN(.name = "saboteur", .shader_file = "{DRIFT}", .before_step = before);
"""

# A driver that reports a reset once there is a file of that name.
RESETTING_DRIVER = """#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>
static unsigned status(void) { return access("reset", F_OK) ? 0 : 0x8253; }
void *SDL_GL_GetProcAddress(const char *name) {
    if (strstr(name, "glGetGraphicsResetStatus")) return status;
    return ((void *(*)(const char *))dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress"))(name);
}
"""

# A card on which a kernel takes DELAY microseconds, and which prints how many are in each job.
COUNTING_DRIVER = r"""#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static void (*real_dispatch)(unsigned, unsigned, unsigned), (*real_flush)(void);
static int queued;
static void dispatch(unsigned x, unsigned y, unsigned z) { queued++, real_dispatch(x, y, z); }
static void flush(void) {
    printf("%d\n", queued);
    usleep(queued * atoi(getenv("DELAY")));
    queued = 0, real_flush();
}
void *SDL_GL_GetProcAddress(const char *name) {
    void *real = ((void *(*)(const char *))dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress"))(name);
    if (!strcmp(name, "glDispatchCompute")) return real_dispatch = real, dispatch;
    if (!strcmp(name, "glFlush")) return real_flush = real, flush;
    return real;
}
"""

# How a run is ended, and what it must then say.
ENDINGS = {
    "quit": "", "SIGINT": "interrupted at step", "SIGTERM": "interrupted at step",
    "SIGHUP": "interrupted at step", "SIGKILL": "", "display": "the display was lost",
    "reset": "the GPU was reset", "log": "log.csv: error", "encoder": "film.mp4: error",
    "exit": "hook called exit", "abort": "hook crashed", "hang": "hook had not returned",
}


def last_logged_step():
    """Of the last whole row."""
    rows = Path("log.csv").read_text().split("\n")[1:-1]
    return int(rows[-1].split(",")[0]) if rows else -1


def journal_steps():
    return sum(map(int, re.findall(r"^step (\d+)$", Path("take.txt").read_text(), re.M)))


def encoder_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return next(int(pid) for pid in children if "ffmpeg" in Path(f"/proc/{pid}/comm").read_text())


def end_it(ending, process, desktop):
    if ending.startswith("SIG"):
        process.send_signal(getattr(signal, ending))
    elif ending == "display":
        desktop.server.terminate()
    elif ending in ("log", "encoder"):
        if ending == "log":  # A limit that only the log has reached.
            wait_for(lambda: Path("log.csv").stat().st_size > 20000)
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (20000, 20000))
        else:
            os.kill(encoder_of(process), signal.SIGKILL)
        wait_for(lambda: "going on without" in Path("stderr.txt").read_text())
        step = journal_steps()
        wait_for(lambda: journal_steps() > step + 2)
    elif ending != "quit":
        write(ending, "")
    if ending in ("quit", "log", "encoder"):
        process.stdin.write(b"quit\n")
        process.stdin.flush()


def end_a_run_with_every_output(ending, desktop, moment):
    old = ("end.motes", "end.png", "film.mp4", "log.csv", "take.txt")
    for name in old:
        write(name, "old")
    environment = {**(desktop.environment() if desktop else os.environ), "MOTES_HOOK_SECONDS": "1"}
    if ending == "reset":
        environment["LD_PRELOAD"] = os.path.abspath(build_plugin("driver", RESETTING_DRIVER))
    # A window ends properly at `quit`, but a run with --steps is cut short.
    mode = ["--commands", "-"] if desktop else ["--headless", "--steps", "1G"]
    with open("stderr.txt", "w") as messages, subprocess.Popen(
            [MOTES, build_plugin("saboteur", SABOTEUR), *map(str, SMALL), *mode,
             "--set", "window.panel=false", "--save", "end.motes", "--save", "end.png",
             "--save", "out/%05d.csv", "--log", "log.csv", "--journal", "take.txt",
             "--record", "film.mp4"], env=environment, stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL, stderr=messages) as process:
        try:
            wait_for(Path("out/00003.csv").exists)
            time.sleep(moment)
            end_it(ending, process, desktop)
            status = process.wait(PATIENCE)
        finally:
            process.kill()
    said = Path("stderr.txt").read_text()
    assert status == {"quit": 0, "SIGKILL": -9}.get(ending, 1) and ENDINGS[ending] in said, said
    return {name for name in old if Path(name).read_bytes() == b"old"}


@pytest.mark.unsanitized
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.needs("series", "log", "journal", "recording", "autosave")
def test_every_ending_leaves_whole_files_or_the_old_ones(ending):
    seed = os.environ.get("MOTES_TEST_SEED", "1")
    moment = random.Random(seed + ending).uniform(0, 0.15)
    windowed = ending in ("quit", "display", "log", "encoder")
    if windowed:
        with Desktop(320, 200) as desktop:
            untouched = end_a_run_with_every_output(ending, desktop, moment)
    else:
        untouched = end_a_run_with_every_output(ending, None, moment)

    expected = set() if windowed else {"end.motes", "end.png"}
    assert untouched == expected | ({"film.mp4"} if ending in ("encoder", "SIGKILL") else set())
    assert Path("log.csv.1").read_text() == Path("take.txt.1").read_text() == "old"
    assert len({row.count(",") for row in Path("log.csv").read_text().splitlines()}) == 1
    numbered = sorted(Path("out").glob("0*.csv"))
    assert [read_csv(path)["age"][15] for path in numbered] == list(range(len(numbered)))
    if ending == "SIGKILL":
        return
    step = journal_steps()
    assert not list(Path().rglob(".motes-*"))
    slack = 1 if ending == "reset" else 0  # The GPU can go between any two files.
    assert 0 <= step - (len(numbered) - 1) <= slack
    assert ending == "log" or 0 <= step - last_logged_step() <= slack
    assert ending == "encoder" or 0 <= step - probe("film.mp4")[0] <= 1 + slack
    if windowed:
        Image.open("end.png").load()
    if ending != "reset":
        run("end.motes" if windowed else f"end.step-{step}.motes", "--save", "saved.csv")
        assert Path("saved.csv").read_text() == numbered[-1].read_text()


def test_what_cannot_be_written_is_refused_before_anything_is():
    os.makedirs("taken/0.png")
    write("first/0.csv", "old")
    for flag in ("--save", "--record"):
        done = run(DRIFT, *SMALL, "--steps", "1G", "--save", "first/%d.csv", flag, "taken/%d.png",
                   "--log", write("log.csv", "old"), status=1)
        assert "taken/0.png: error: cannot write it" in done.stderr
        assert Path("first/0.csv").read_text() == Path("log.csv").read_text() == "old"


@pytest.mark.unsanitized
def test_slow_steps_go_to_the_gpu_one_by_one_and_fast_ones_together():
    driver = os.path.abspath(build_plugin("driver", COUNTING_DRIVER))

    def jobs(steps, delay):
        environment = {**os.environ, **AS_HARDWARE, "LD_PRELOAD": driver, "DELAY": str(delay)}
        return list(map(int, run(DRIFT, *SMALL, "--steps", steps, env=environment).stdout.split()))

    slow = jobs(8, 60000)
    assert slow.count(1) >= 7 and max(slow[1:]) == 1  # The first job spawns too.
    assert max(jobs(3000, 0)) >= 16


@pytest.mark.needs("log", "recording")
def test_a_second_signal_ends_a_run_that_is_stuck(background):
    os.chmod(write("bin/ffmpeg", "#!/bin/sh\n/bin/cat >/dev/null; : >ending; /bin/sleep 600"), 0o755)
    process = background(DRIFT, *SMALL, "--steps", "1G", "--record", "film.mp4", "--log", "log.csv",
                         env={**os.environ, "PATH": os.path.abspath("bin")})
    wait_for(lambda: Path("log.csv").exists() and last_logged_step() > 2)
    process.terminate()
    wait_for(Path("ending").exists)
    time.sleep(0.15)  # Or the two are taken for one request.
    process.send_signal(signal.SIGHUP)
    assert process.wait(PATIENCE) == -signal.SIGHUP
    assert not list(Path().glob(".motes-*"))


def test_a_journal_keeps_up_and_a_failed_command_changes_nothing(live):
    motes = live(DRIFT, *SMALL, "--journal", write("take.txt", "old"),
                 "--log", write("log.csv", "old"))
    assert re.search("old journal is now .*take.txt.1", motes.stderr())
    assert re.search("old log is now .*log.csv.1", motes.stderr())
    for steps, total in ((9, 9), (5, 14)):
        motes(f"step {steps}")
        wait_for(lambda: Path("take.txt").read_text().splitlines()[-1] == f"step {total}")
        assert journal_steps() == total
    motes("resume")
    write("bad.comp", "nonsense")
    write("bad.motes", motes.state()[:-9])
    write("bad.ini", f"[simulation]\nbehaviour = {DRIFT}\nseed = 9\n[parameters]\nweight = x\n")
    write("bad.csv", "x,y,z\n1,2,3\n1,2,oops\n")

    def everything():
        return (motes("status"), motes.state(), Path("take.txt").read_text(), sorted(os.listdir()))

    before = everything()
    for line in ("step -1", "rewind 99", "undo", "redo", "set gravity 1,2,x", "set weight[3] 1",
                 "set simulation.count 4G", "set camera.fov x", "unset none", "get none",
                 "use bad.comp", "use bad.comp keep", "use bad.ini", "use bad.ini keep", "count 4G",
                 "pointer 1 2 3 sideways", "stats none", "save no/a.png", "save a.txt",
                 "save a/%d.txt", "load bad.motes", "load bad.csv", "record no/a.mp4",
                 "record a/%d.txt", "record stop", "inspect 16", "watch 16", "pick 1 1 1",
                 "time step x"):
        motes.refuses(line)
        assert everything() == before, line
