"""Inputs that a user has written against motes/input.h."""

import os
from pathlib import Path

import pytest

from harness import DRIFT, PATIENCE, build_plugin, run, wait_for, write
from sounds import LISTENER

# Obeys the file that is its argument, and then removes it. A line is a control's name and position, or a command.
OBEDIENT = """#include <math.h>
#include <motes/input.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int open_file(motes_input_host *host, const char *argument) {
    host->state = strdup(argument);
    return *argument || host->fail(host, "name a file");
}
static int poll_file(motes_input_host *host) {
    int16_t tone[480];
    for (int i = 0; i < 480; i++) tone[i] = 16384 * sin(i * M_PI / 24);
    if (TRAITS & MOTES_INPUT_GIVES_SOUND) host->sound(host, tone, 480);
    FILE *file = fopen(host->state, "r");
    for (char line[99], *word[5] = {0}; file && fgets(line, sizeof line, file);) {
        for (int i = 0; i < 4; i++) word[i] = strtok(i ? NULL : line, " \\n");
        if (!strcmp(word[0], "crash")) abort();
        if (*word[0] == '@') host->control(host, word[0] + 1, (double[]){atof(word[1])}, 1, 0);
        else host->command(host, (const char **)word);
    }
    if (file) fclose(file), remove(host->state);
    return 0;
}
static void close_file(motes_input_host *host) { free(host->state); }
MOTES_INPUT(.traits = TRAITS, .open = open_file, .poll = poll_file, .close = close_file);"""


def install(traits="0"):
    Path("xdg-data/motes/plugins/inputs").mkdir(parents=True)
    build_plugin("xdg-data/motes/plugins/inputs/pedal", OBEDIENT.replace("TRAITS", traits))


def send(motes, text):
    os.rename(write("next.txt", text), "pedal.txt")
    wait_for(lambda: not Path("pedal.txt").exists())
    motes("status")


def test_controls_are_bound_learnt_and_replayed(live):
    install()
    motes = live(DRIFT, "-n", 4, "--input", "pedal:pedal.txt", "--journal", "take.txt")
    motes("bind weight pedal:left")
    motes("bind camera.fov learn 20 60")
    send(motes, "@right 0.5\n@left 0.25\n")
    assert (motes.get("weight"), motes.get("camera.fov"), motes.get("controls.camera.fov")) == (2.5, 40,
                                                                                                "pedal:right 20 60")
    send(motes, "set weight 3\nstep 2\nsave live.npy\nfly\n@left nan\n")
    assert "unknown command 'fly'" in motes.stderr() and "must be finite" in motes.stderr()
    assert "not a source" in motes.refuses("bind weight pedl:left")
    motes("bind gravity learn 0 1")
    send(motes, "@ch:2 1\n")
    assert motes.get("controls.gravity") == "pedal:ch:2 0 1"
    motes.close()
    os.unlink("xdg-data/motes/plugins/inputs/pedal.so")
    run(DRIFT, "-n", 4, "--commands", "take.txt", "--save", "again.npy")
    assert Path("again.npy").read_bytes() == Path("live.npy").read_bytes()


def test_a_scene_opens_though_its_input_is_not_installed(live):
    motes = live(write("a.ini", f"[simulation]\nbehaviour = {DRIFT}\n[controls]\nweight = pedal:left\n"), "-n", 4)
    assert motes.get("controls.weight") == "pedal:left" and "the input pedal" in motes.stderr()


def test_a_bound_button_is_pressed_once_for_each_push(live):
    install()
    motes = live(build_plugin("gun", f"""#include <motes/plugin.h>
        static void key(motes_host *h, const motes_key_event *e) {{ motes_set(h, "shots", motes_get(h, "shots") + 1); }}
        static const motes_param params[] = {{{{.name = "fire", .range = "button"}}, {{.name = "shots"}}}};
        MOTES_PLUGIN(.shader_file = "{DRIFT}", MOTES_PARAMS(params), .key = key);"""),
                 "-n", 4, "--input", "pedal:pedal.txt")
    motes("bind fire pedal:left")
    for position, shots in ((0.2, 0), (0.6, 1), (0.9, 1), (0, 1), (1, 2), (1, 3)):
        send(motes, f"@left {position}\n")
        assert motes.get("shots") == shots
    assert "only a controller can press" in motes.refuses("set fire@1 true")


def test_a_remote_input_reaches_no_file(live):
    install("MOTES_INPUT_IS_REMOTE")
    motes = live(DRIFT, "-n", 4, "--input", "pedal:pedal.txt")
    send(motes, f"save a.csv\nuse {DRIFT}\nset audio.source input\nset weight 4\n")
    assert not Path("a.csv").exists() and motes.get("weight") == 4
    assert motes.stderr().count("over a network") == 2 and "bare name" in motes.stderr()


@pytest.mark.needs("sound")
def test_the_run_listens_to_an_input_that_gives_sound(live):
    install("MOTES_INPUT_GIVES_SOUND")
    motes = live(write("a.comp", LISTENER), "-n", 1, "--input", "pedal:pedal.txt", "--set",
                 "controls.render.bloom=level 0 1")
    wait_for(lambda: motes("step") and motes.get("render.bloom") == pytest.approx(0.5, abs=0.02))


@pytest.mark.unsanitized
def test_an_input_that_crashes_ends_and_the_run_goes_on(live):
    install()
    motes = live(DRIFT, "-n", 4, "--input", "pedal:pedal.txt")
    before = motes.state()
    write("pedal.txt", "set weight 3\ncrash\n")
    wait_for(lambda: "the poll hook of the input pedal crashed" in motes.stderr())
    assert motes.state() == before
    motes.process.stdin.close()
    assert motes.process.wait(PATIENCE) == 1
    assert "crashed" in run("check", "pedal:pedal.txt", headless=False, status=1).stderr


def test_an_input_that_is_unknown_or_will_not_open_refuses_the_run():
    install()
    assert "those that are installed are pedal" in run(DRIFT, "--input", "pedl", status=2).stderr
    assert "name a file" in run(DRIFT, "--input", "pedal", "--steps", 1, status=1).stderr
