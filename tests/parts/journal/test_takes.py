"""A take replays to the same particles, or fails and says why. And a script's exit status tells the truth."""

import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from desktop import Desktop
from drivers import DRIVERS
from harness import DRIFT, run, wait_for, write, write_csv
from sounds import tone, write_wav

HEADING = "# To play this again, start motes as before, with --commands and this file.\n"
FAULTY = """struct Particle { vec3 position; };
uniform int bad_step = -1;
uniform int rounds = 5000;
uniform float push = 1.0;
#pragma motes passes move check
void spawn(inout Particle p) {}
void move(inout Particle p) { p.position.x += push; }
void check(inout Particle p) { if (int(sim.step) == bad_step) for (int i = 0; i < rounds; i++) p.position.y++; }
"""
BUDGET = ("-n", 4, "--set", "simulation.loop_budget=1000")


def take(start, *lines, **options):
    run(*start, "--commands", "-", "--journal", "take.txt", "--save", "take.csv", input="\n".join(lines), **options)


def assert_replays(start):
    done = run(*start, "--commands", "take.txt", "--save", "again.csv")
    assert Path("again.csv").read_text() == Path("take.csv").read_text()
    return done


def why_it_stops(start):
    done = run(*start, "--commands", "take.txt", "--save", "other.csv", status=1)
    assert "take.txt:" in done.stderr and not os.path.exists("other.csv")
    return done.stderr


def test_every_name_is_quoted_as_it_is_split():
    names = ["a\xa0b.csv", "\ufeffc.csv", "#d.csv", ";e.csv", "f\tg.csv", "h\\i.csv", 'j"\\.csv', "k#;.csv"]
    for x, name in enumerate(names):
        write_csv(name, "id,x", [[x, x + 1]])
    quoted = [name.replace("\\", "\\\\").replace('"', '\\"') for name in names]
    take((DRIFT, "-n", 8), *(f'load "{name}" keep' for name in quoted))
    assert assert_replays((DRIFT, "-n", 8)).stdout == '{"ok":true}\n' * 8


@pytest.mark.gpu
def test_a_failed_step_plays_again_with_its_copy_in_the_history():
    start = (write("f.comp", FAULTY), *BUDGET)
    take(start, "set bad_step 60", "step 100", "rewind 0", "set bad_step 62", "set push 2", "step 70",
         "set bad_step -1", "step 5", env={**os.environ, **DRIVERS["fake"]})
    assert "\n0,74," in Path("take.csv").read_text()
    assert_replays(start)


def test_a_window_that_finds_a_fault_late_journals_only_whole_steps(live):
    start = (write("f.comp", FAULTY), *BUDGET, "--set", "bad_step=75", "--dt", "1/600")
    with Desktop(320, 240) as desktop:
        motes = live(*start, "--size", "64x48", "--journal", "take.txt", "--save", "take.csv", headless=False,
                     env=desktop.environment(**DRIVERS["fake"]))
        pushes = iter(range(1 << 30))
        wait_for(lambda: motes(f"set push {next(pushes)}") and motes("status")["faults"])
        assert motes("status")["step"] == 75
        motes.close()
    assert_replays(start)


def test_a_take_holds_the_run_that_it_resumed():
    with Desktop(320, 240) as desktop:
        window = {"headless": False, "env": desktop.environment()}
        run(DRIFT, "-n", 4, "--size", "64x48", "--steps", 2, **window)
        run("--resume", "--size", "64x48", "--steps", 3, "--journal", "take.txt", "--save", "take.csv", **window)
    assert_replays(["--resume"])
    assert_replays([])
    assert "by its name" in run("--resume", "--commands", "-", input=Path("take.txt").read_text(), status=1).stderr


def points(value):
    write_csv("in.csv", "x,y,z", [[value, 0, 0]] * 4)


def snapshot(value):
    run(DRIFT, "-n", 4, "--seed", value, "--save", "in.motes")


def scene(value):
    write("in.ini", f"[simulation]\nbehaviour = {DRIFT}\ncount = 4\nseed = {value}\n")


def scene_of_points(value):
    write("in.ini", f"[simulation]\nbehaviour = {DRIFT}\nload = in.csv\n")
    points(value)


def picture(value):
    write("p.comp", "struct Particle { vec3 position; }; uniform sampler2D picture;\n"
                    "void update(inout Particle p) { p.position = texture(picture, vec2(0)).rgb; }")
    Image.new("L", (1, 1), value).save("in.png")


def song(value):
    write_wav("in.wav", tone(100 * value, 0.1))


@pytest.mark.parametrize("make, name, start, line", [
    (points, "in.csv", (DRIFT, "--load", "in.csv"), ""), (points, "in.csv", (DRIFT, "-n", 4), "load in.csv keep"),
    (snapshot, "in.motes", ("in.motes",), ""), (scene, "in.ini", (DRIFT, "-n", 4), "use in.ini"),
    (scene_of_points, "in.csv", ("in.ini",), ""), (picture, "in.png", ("p.comp", "-n", 4), "set picture in.png"),
    pytest.param(song, "in.wav", (DRIFT, "-n", 4, "--audio", "in.wav"), "", marks=pytest.mark.needs("sound"))])
def test_a_replay_stops_at_a_file_that_has_changed(make, name, start, line):
    make(1)
    take(start, "step", line, "step")
    assert_replays(start)
    make(2)
    assert name + " is not as it was" in why_it_stops(start)


def test_a_file_that_the_take_saved_over_is_noticed():
    take((DRIFT, "-n", 4), "step", "save quick.motes", "load quick.motes", "step", "save quick.motes")
    assert "quick.motes is not as it was" in why_it_stops((DRIFT, "-n", 4))


def test_a_take_can_move_and_have_a_new_look():
    scene_of_points(1)
    take(["in.ini"], "step 2")
    os.mkdir("moved")
    shutil.move("in.csv", "moved")
    write("moved/in.ini", Path("in.ini").read_text() + "[render]\nbloom = 2\n")
    assert "may differ" not in assert_replays(["moved/in.ini"]).stderr
    assert "the take read" in why_it_stops((DRIFT, "-n", 4))


def test_changed_code_is_told_of():
    start = (write("f.comp", FAULTY), *BUDGET)
    take(start, "step 2")
    write("f.comp", FAULTY + "// A remark.\n")
    assert "may differ" in assert_replays(start).stderr


def test_a_replay_stops_if_it_starts_or_goes_back_to_another_place():
    take((DRIFT, "-n", 4), "step 70", "rewind 0")
    write("xdg-config/motes/default.ini", "[simulation]\nseed = 2\n")
    assert_replays((DRIFT, "-n", 4))
    noted = Path("take.txt").read_text()
    write("take.txt", "".join(line for line in noted.splitlines(True) if not line.startswith("#take config")))
    assert "simulation.seed is 2 here, but was 1" in why_it_stops((DRIFT, "-n", 4))
    assert_replays((DRIFT, "-n", 4, "--seed", 1))
    assert "step is 0 here, but was 60" in why_it_stops((DRIFT, "-n", 4, "--seed", 1, "--dt", 0.01))


def test_an_edit_that_failed_leaves_nothing_to_rewind_to():
    write("g.comp", "struct Particle { vec3 position; float a; }; uniform int n = 5000;\n"
                    "void spawn(inout Particle p) { for (int i = 0; i < n; i++) p.a++; }\n"
                    "void update(inout Particle p) {}")
    start = (write("f.comp", FAULTY), *BUDGET)
    take(start, "step 70", "use g.comp keep", "step 3", "rewind 0")
    assert "g.comp" not in Path("take.txt").read_text()
    assert_replays(start)


def test_a_journal_with_no_notes_plays_and_stops_at_a_line_that_fails():
    write("take.txt", HEADING + "step 2\nset window.size 20x10\nstep 1\n")
    for size, flags in (((20, 10), []), ((32, 24), ["--size", "32x24"])):
        run(DRIFT, "-n", 4, *flags, "--commands", "take.txt", "--save", "o.png")
        assert Image.open("o.png").size == size
    write("take.txt", HEADING + "step 2\nload gone.csv\nstep 1\n")
    why = why_it_stops((DRIFT, "-n", 4))
    assert "take.txt:3" in why and "gone.csv" in why and os.path.exists("other.step-2.motes")


@pytest.mark.parametrize("line, status", [("save blocked/o.csv", 1), ("SAVE two words.csv", 1),
                                          ("record blocked/%d.png", 1), ("get nothing", 0)])
def test_a_script_that_loses_a_file_ends_in_failure(line, status):
    write("blocked", "")
    done = run(DRIFT, "-n", 4, "--commands", write("job.txt", f"step\n{line}\nsave later.csv\n"), "--save", "end.csv",
               status=status)
    assert os.path.exists("later.csv") and os.path.exists("end.csv")
    assert ("job.txt:2" in done.stderr) == bool(status)


@pytest.mark.needs("sound")
def test_a_headless_run_without_its_sound_ends_in_failure():
    done = run(DRIFT, "-n", 4, "--audio", write("song.wav", "no sound"), "--steps", 2, "--save", "o.csv", status=1)
    assert "lost its sound" in done.stderr and os.path.exists("o.csv")


def test_any_id_can_be_watched(live):
    motes = live(DRIFT, "-n", 4)
    assert "whole number" in motes.refuses("set simulation.watch 1.5")
    motes("set simulation.watch 3999999999")
    assert motes.get("simulation.watch") == 3999999999


@pytest.mark.parametrize("ending, status", [("", 1), ("set gain 1\nstep\n", 0)])
def test_a_script_whose_last_steps_fail_ends_in_failure(ending, status):
    shader = write("a.comp", """struct Particle { vec3 position; }; struct Total { float e; };
        uniform float gain = 1.0;
        #pragma motes grid Total total
        void update(inout Particle p) { total_add(Total(1.0 / gain)); }""")
    done = run(shader, "-n", 4, "--commands", write("job.txt", "set gain 0\nstep 5\n" + ending), status=status)
    assert ("job.txt:2" in done.stderr) == bool(status)


SEES_ALL = """struct Particle { vec3 position; };
uniform float k = 1.0;
void spawn(inout Particle p) { p.position = vec3(sim.projection[0][0], sim.view[3][2], k); }
void update(inout Particle p) { p.position += vec3(sim.projection[0][0], sim.view[3][2], k); }
"""
CONFIG = "xdg-config/motes/default.ini"


def test_another_size_changes_the_pictures_and_not_what_passes_see():
    start = (write("s.comp", SEES_ALL), "-n", 2)
    write("wide.ini", "[simulation]\nbehaviour = s.comp\n[render]\nsize = 90x10\n")
    take((*start, "--size", "64x48"), "step 2", "set window.size 30x20", "step", "frame", "step",
         "use wide.ini", "step", "set render.size 10x70", "step")
    for size in ([], ["--size", "50x50"]):
        assert_replays((*start, *size))
    take((*start, "--size", "64x48"), "step 2", "set window.size 30x20", "step", "frame", "step")
    assert_replays((*start, "--size", "50x50", "--save", "o.png"))
    assert Image.open("o.png").size == (50, 50)


@pytest.mark.parametrize("config", ["[timeline]\ncurve = linear\n", "[camera]\nfov = 20\n", "[simulation]\nseed = 2\n"])
@pytest.mark.parametrize("is_in_take", [True, False])
def test_a_replay_has_the_config_of_the_take(config, is_in_take):
    start = (write("s.comp", SEES_ALL), "-n", 2)
    write(CONFIG, config if is_in_take else "")
    take(start, "set camera.fov 30", "step", "unset camera.fov", "set k@0 1", "set k@1 5", "step 20")
    write(CONFIG, "" if is_in_take else config)
    assert_replays(start)


def test_a_replay_has_the_flags_of_the_take_unless_its_own_differ():
    shader = write("s.comp", SEES_ALL)
    take((shader, "-n", 2, "--dt", 0.1, "--set", "k=3", "--set", "camera.position=0, 0, 9",
          "--set", "camera.fov@0=20", "--set", "camera.fov@1=60", "--no-fast-paths"), "step 3")
    assert_replays([shader])
    run(shader, "--set", "k=4", "--commands", "take.txt", "--save", "asked.csv")
    taken, asked = (Path(name).read_text().splitlines()[-1].split(",") for name in ("take.csv", "asked.csv"))
    assert (taken[-1], asked[-1]) == ("12", "16") and taken[:-1] == asked[:-1]


def test_a_replay_names_the_columns_as_the_take_did():
    write("in.csv", "1,2,3\n4,5,6\n")
    take((DRIFT, "--load", "in.csv", "--columns", "z,y,x"), "step")
    assert_replays((DRIFT, "--load", "in.csv"))


def test_a_replay_can_be_written_down_and_played_again():
    shader = write("s.comp", SEES_ALL)
    take((shader, "-n", 2, "--set", "k=3"), "step", "set window.size 30x20", "reset", "step")
    assert_replays((shader, "--size", "50x50", "--journal", "second.txt"))
    shutil.move("second.txt", "take.txt")
    assert_replays([shader])


@pytest.mark.parametrize("flags, config, why", [
    (["--set", "k=3", "--size", "64x48"], "", None), (["--size", "64x48"], "", "began with k=3"),
    (["--set", "k=3", "--size", "50x50"], "", "another shape"),
    (["--set", "k=3", "--size", "64x48"], "[timeline]\ncurve = linear\n", "timeline.curve")])
def test_a_journal_through_a_pipe_stops_if_the_run_began_otherwise(flags, config, why):
    start = (write("s.comp", SEES_ALL), "-n", 2)
    take((*start, "--set", "k=3", "--size", "64x48"), "step")
    write(CONFIG, config)
    done = run(*start, *flags, "--commands", "-", input=Path("take.txt").read_text(), status=1 if why else 0)
    assert not why or why in done.stderr
