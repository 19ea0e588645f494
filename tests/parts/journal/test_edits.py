"""A take that was coded live replays with its edits."""

import os
from pathlib import Path

from editing import edit, fields, shader
from harness import run, write


def rule(amount):
    return b'// caf\xe9 "\\ \r\n#include "more.glsl"\n' + shader(f"p.a = 2.0 * p.a + {amount} + MORE;").encode()


def test_a_replay_makes_the_edits_and_touches_no_file(live):
    write("more.glsl", "#define MORE 0.0\n")
    write("other.comp", shader("p.a += 1.0;"))
    motes = live(write("rule.comp", rule(1.0)), "-n", 4, "--journal", "take.txt")
    motes("step 2")
    edit(motes, rule(5.0))
    motes("step")
    edit(motes, "#define MORE 0.25\n", "more.glsl")
    motes("step")
    motes("use other.comp keep")
    write("rule.comp", rule(9.0))  # While it is not running.
    motes("step")
    motes("use rule.comp keep")
    motes("step")
    own = motes("copy")["path"]
    edit(motes, rule(100.0), own)
    motes("step")
    motes("save take.csv")
    assert fields(motes)["a"] == 2 * (2 * (2 * 11 + 5.25 + 1) + 9.25) + 100.25
    motes.close()

    write("rule.comp", "broken")
    os.remove("more.glsl")
    done = run("rule.comp", "--commands", "take.txt", "--save", "again.csv")
    assert Path("again.csv").read_text() == Path("take.csv").read_text() and "may differ" not in done.stderr
    assert Path("rule.comp").read_text() == "broken" and not Path("more.glsl").exists()


def test_a_take_with_no_edit_runs_the_files_as_they_are(live):
    motes = live(write("rule.comp", shader("p.a += 1.0;")), "-n", 1, "--journal", "take.txt")
    motes("step 2")
    motes("reload")
    motes.close()
    write("rule.comp", shader("p.a += 21.0;"))
    run("rule.comp", "--commands", "take.txt", "--save", "again.csv")
    assert Path("again.csv").read_text().strip().endswith(",42")


def test_layers_whose_files_share_a_name_replay_their_own_code_or_stop_at_an_edit(live):
    start = (write("a/x.comp", shader("p.a += 1.0;")), "-n", 2,
             "--layer", "b=" + write("b/x.comp", shader("p.a += 2.0;")), "--set", "b/simulation.count=2")
    motes = live(*start, "--journal", "take.txt")
    motes("step 3")
    state = motes.state()
    motes.close()
    run(*start, "--commands", "take.txt", "--save", "again.motes")
    assert Path("again.motes").read_bytes() == state

    motes = live(*start, "--journal", "edited.txt")
    motes("step")
    edit(motes, shader("p.a += 5.0;"), "a/x.comp")
    motes("step")
    motes.close()
    assert "files of one name" in run(*start, "--commands", "edited.txt", status=1).stderr
