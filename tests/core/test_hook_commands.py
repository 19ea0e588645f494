"""Hooks that give commands and set settings, and their text, file and button parameters."""

import os
from pathlib import Path

import pytest

from harness import build_plugin, run, write

SHADER = """
struct Particle { vec3 position; };
uniform int spin_at = -1;
void spawn(inout Particle p) { p.position = vec3(0); }
void update(inout Particle p) {
    p.position.x += sim.dt;
    while (int(sim.step) == spin_at && p.position.y < 1e30) p.position.y += 1.0;
}"""
TABLE = """static const motes_param params[] = {
    {.name = "label", .value = "first", .range = "text"}, {.name = "map", .value = "map.txt", .range = "file"},
    {.name = "Fire", .range = "button"}, {.name = "shots"}};"""


def plugin(**hooks):
    write("own/clock.comp", SHADER)
    signatures = {"key": ", const motes_key_event *event"}
    code = "".join(f"static void {name}(motes_host *host{signatures.get(name, '')}) {{ {body} }}\n"
                   for name, body in hooks.items())
    members = "".join(f", .{name} = {name}" for name in hooks)
    return build_plugin("own/clock", f"""#include <motes/plugin.h>\n#include <stdlib.h>\n{TABLE}\n{code}
        MOTES_PLUGIN(.shader_file = "clock.comp", .count = 2, MOTES_PARAMS(params){members});""")


@pytest.mark.parametrize("call", ['motes_set(host, "simulation.dt", 1 << host->step);',
                                  'host->command(host, host->step ? host->step == 1 ? "set simulation.dt 2" : '
                                  '"set simulation.dt=4" : "set simulation.dt 1");'], ids=["set", "command"])
def test_a_time_step_is_for_the_step_that_has_begun(live, call):
    motes = live(plugin(before_step=call))
    motes("step 3")
    assert motes("status")["time"] == 7 == motes("inspect 0")["fields"]["position"][0]


def test_settings_are_read_set_and_refused(live):
    motes = live(plugin(start='host->set(host, "camera.position", (double[]){1, 2, 3}, 3);', key="""
        double place[3];
        if (host->get(host, "camera.position", place, 3) != 3) abort();
        motes_set(host, "render.exposure", place[2]);
        if (host->set(host, "camera.fov", (double[]){-1}, 1) || host->set(host, "render.exposur", place, 1) ||
            host->suggest(host, "render.bloom", place, 1) || host->command(host, "jump") ||
            host->command(host, "step 2") || host->command(host, "save") || host->command(host, "")) abort();
        host->command(host, "load absent.csv");"""))
    assert motes.get("camera.position") == [1, 2, 3]
    motes("key x")
    assert motes.get("render.exposure") == 3
    for words in ("camera.fov must be", "did you mean 'render.exposure'", "in `.settings`", "unknown command 'jump'",
                  "`step` takes steps", "usage: save", "`load absent.csv` failed"):
        assert words in motes.stderr()


@pytest.mark.parametrize("ending", ["quit", "pause"])
def test_a_hook_saves_a_whole_state_and_ends_the_run(ending):
    library = plugin(before_step=f"""motes_set(host, "shots", host->step);
        if (host->step == 4) host->command(host, "save hook.motes"), host->command(host, "{ending}");""")
    run(library, "--steps", 1000, "--save", "end.motes")
    run(library, "--steps", 5, "--save", "five.motes")
    assert Path("hook.motes").read_bytes() == Path("end.motes").read_bytes() == Path("five.motes").read_bytes()


def test_a_save_that_fails_fails_the_run():
    done = run(plugin(before_step='host->command(host, "save absent/a.motes");'), "--steps", 2, status=1)
    assert "absent/a.motes" in done.stderr


def test_the_commands_of_a_step_that_fails_are_dropped(live):
    motes = live(plugin(before_step='if (host->step >= 3) host->command(host, "save late.motes");'), "--set",
                 "spin_at=3")
    assert "back at step 3" in motes.refuses("step 9")
    motes("status")
    assert not Path("late.motes").exists()


def test_commands_that_lead_to_themselves_are_stopped(live):
    motes = live(plugin(key='motes_set(host, "shots", motes_get(host, "shots") + 1); host->command(host, "key x");'))
    motes("key x")
    assert motes.get("shots") == 17 and "16 times in a row" in motes.stderr()


@pytest.mark.needs("journal")
def test_a_take_replays_with_the_commands_given_once(live):
    library = plugin(key='host->command(host, "count 5");', before_step="""
        motes_set(host, "simulation.dt", 1 + host->count);
        if (host->step == 2) host->command(host, "pause"), host->command(host, "key x");""")
    motes = live(library, "--journal", "take.txt")
    assert motes("step 9")["step"] == 3
    motes("step 2")
    motes("save live.npy")
    motes.close()
    assert "count" not in Path("take.txt").read_text().replace("simulation.count", "")
    run(library, "--commands", "take.txt", "--save", "again.npy")
    assert Path("again.npy").read_bytes() == Path("live.npy").read_bytes()


def test_text_and_files_reach_hooks_and_are_kept(live):
    write("own/map.txt", "")
    motes = live(plugin(key="""host->say(host, host->text(host, "label")); host->say(host, host->text(host, "map"));
        if (host->text(host, "shots") || host->set(host, "label", (double[]){1}, 1)) abort();"""))
    motes("key x")
    assert "motes: first\n" in motes.stderr() and "own/map.txt\n" in motes.stderr()
    assert "neither text nor a file" in motes.stderr() and "takes text" in motes.stderr()

    chosen = write("data/other map.txt", "")
    motes(f'set map "{chosen}"')
    for quoted, text in (('" file:a ; \\"b\\" #é "', ' file:a ; "b" #é '), ('""', ""), ("two words", "two words")):
        motes("set label " + quoted)
        for saved in ("data/kept.ini", "data/kept.motes"):
            motes("save " + saved)
            other = live(saved)
            assert other.get("label") == text and os.path.samefile(other.get("map"), chosen)
            other.close()
    motes("reload")
    assert motes.get("label") == "two words"
    motes("unset label")
    assert motes.get("label") == "first"


def test_a_button_calls_the_key_hook_with_its_name(live):
    library = plugin(key='if (!strcmp(event->name, "Fire")) motes_set(host, "shots", motes_get(host, "shots") + 1);')
    motes = live(library)
    for line in ("key Fire", "key fire", "set Fire true", "set Fire false", "key x"):
        motes(line)
    assert motes.get("shots") == 3 and motes.get("Fire") is False
    assert "is a button" in run(library, "--set", "Fire=true", status=1).stderr
