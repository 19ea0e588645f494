"""A behaviour's code goes with its snapshots and its copies, and only what changes is compiled."""

import os
import shutil
from pathlib import Path

import pytest
from editing import edit, fields, plugin, shader, spoil, start
from harness import run, write

RULE = '#include "lib/push.glsl"\n#include <motes/random.glsl>\n' + shader("p.a += PUSH;")


def write_piece(folder="."):
    os.makedirs(f"{folder}/lib", exist_ok=True)
    write(f"{folder}/lib/push.glsl", '#include "amount.glsl"\nconst float PUSH = AMOUNT;\n')
    write(f"{folder}/lib/amount.glsl", "#define AMOUNT 3.0\n")
    return write(f"{folder}/rule.comp", RULE)


@pytest.mark.parametrize("installed", [False, True])
def test_a_snapshot_runs_with_no_other_file(live, monkeypatch, installed):
    rule = write_piece("piece")
    monkeypatch.setenv("MOTES_PLUGIN_PATH", "piece" if installed else "")
    run("rule" if installed else rule, "-n", 4, "--steps", 2, "--save", "run.motes")
    shutil.rmtree("piece")
    motes = live("run.motes")
    for command in ("step", "reload", "save again.motes", "load again.motes", "reload", "step"):
        motes(command)
    assert fields(motes)["a"] == 12 and "holds is running" in motes.stderr()
    assert not Path("piece").exists() and not Path("rule.comp").exists()

    path = Path(motes("copy")["path"])
    edit(motes, "#define AMOUNT 100.0\n", path.parent / "lib/amount.glsl")
    motes("step")
    assert fields(motes)["a"] == 112


def test_a_snapshot_opens_under_the_files_as_they_are_and_says_if_they_differ(live):
    run(write_piece(), "-n", 4, "--steps", 1, "--save", "run.motes")
    assert "has changed" not in live("run.motes").stderr()
    write("lib/amount.glsl", "#define AMOUNT 50.0\n")
    os.remove("lib/push.glsl")
    motes = live("run.motes")
    motes("step")
    assert fields(motes)["a"] == 53 and "has changed since run.motes" in motes.stderr()
    edit(motes, "const float PUSH = 1000.0;\n", "lib/push.glsl")
    motes("step")
    assert fields(motes)["a"] == 1053


def test_a_copy_goes_on_exactly_and_leaves_the_bundled_shader_alone(live):
    plain, motes = live("boids", "-n", 200, "--set", "zeal=0.1"), live("boids", "-n", 200, "--set", "zeal=0.1")
    bundled = Path(motes("status")["shader"])
    text = bundled.read_text()
    motes("step 3")
    first = motes("copy")["path"]
    motes("step 3")
    plain("step 6")
    assert fields(motes, 7) == fields(plain, 7)
    own = Path(motes("status")["shader"])
    assert own.is_relative_to(os.environ["XDG_DATA_HOME"]) and first in motes.stderr()

    # An initialiser is true, although the plugin would fit this value.
    edit(motes, text.replace("float max_speed;", "float max_speed = 2.0;"), own)
    assert motes.get("max_speed") == 2 and bundled.read_text() == text
    assert plain("copy")["path"] != first and "= 2.0" in own.read_text()


def test_a_value_fitted_at_each_step_gives_way_to_a_new_initialiser(live):
    write("rule.comp", shader("p.a = size;", "uniform float size;"))
    toy = plugin(".before_step = fit", 'static void fit(motes_host *host) { motes_fit(host, "size", 7); }')
    motes = live("./" + toy, "-n", 2)
    motes("step")
    assert fields(motes)["a"] == 7
    edit(motes, shader("p.a = size;", "uniform float size = 2.0;"))
    motes("step")
    assert fields(motes)["a"] == 2


PASSES = """uniform float pull = 1.0; // [0, 2]
const float TINT = 0.5;
float helper() { return 2.0; }
float unused() { return 3.0; }
#pragma motes passes first update
void first(inout Particle p) { p.a += helper(); }
void spawn(inout Particle p) { p.a = 4.0; }
vec4 shade(Particle p) { return vec4(TINT); }
"""


@pytest.mark.parametrize("old, new, compiles", [
    ("[0, 2]", "[0, 9] Help\n", 0), ("pull = 1.0", "pull = 1.5", 0), ("return 2.0", "return 2.5", 1),
    ("p.a *= pull", "p.a -= pull", 1), ("return 3.0", "return 3.5", 1), ("TINT = 0.5", "TINT = 0.7", 2)])
def test_an_edit_compiles_only_the_programs_that_reach_it(live, old, new, compiles):
    """Code that no pass reaches costs one more program, which looks for its errors."""
    text = shader("p.a *= pull;", PASSES)

    def after_using(motes):
        motes("step")
        motes("save picture.png")
        return motes("resources")["programs_started"]

    motes = start(live, text)
    before = after_using(motes)
    edit(motes, text.replace(old, new))
    assert after_using(motes) - before == compiles
    fresh = live("rule.comp", "-n", 8)
    for each in (motes, fresh):
        each("reset")
        each("step 2")
    assert fields(motes) == fields(fresh)


def test_errors_in_code_that_nothing_calls_are_all_found_in_one_save(live):
    text = shader("p.a *= pull;", PASSES)
    motes = start(live, text)
    assert [problem["line"] for problem in spoil(motes, text.replace("return 3.0", "return oops"))] == [5]
    both = text.replace("return 3.0", "return oops").replace("*= pull", "*= nothing")
    assert [problem["line"] for problem in spoil(motes, both)] == [5, 11]


def test_a_snapshot_does_not_hold_the_library():
    run("boids", "-n", 10, "--steps", 1, "--save", "a.motes")
    assert b"motes/random.glsl\0" not in Path("a.motes").read_bytes()
    assert "missing" not in run("a.motes", "--steps", 1).stderr
