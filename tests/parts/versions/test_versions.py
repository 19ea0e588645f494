"""Every good save is kept, and `revert` brings one back."""

import os
import random
from pathlib import Path

from harness import run, write

SHADER = '#include "push.glsl"\nstruct Particle { vec3 position; };\nvoid spawn(inout Particle p) {}\n' \
         "void update(inout Particle p) {\n    p.position.x += %s * PUSH;\n}\n"


def start(live):
    return live("a.comp", "-n", 1)


def summaries(motes):
    return [version["summary"] for version in motes("versions")["versions"]]


def test_saves_are_listed_and_reverted_with_the_particles_kept(live):
    first = b"\xef\xbb\xbf// caf\xe9\r\n" + (SHADER % 1.0).encode()
    write("a.comp", first)
    write("push.glsl", "#define PUSH 1.0\n")
    motes = start(live)
    motes("step")
    assert not os.listdir(os.environ["XDG_STATE_HOME"])
    write("a.comp", first.replace(b"1.0", b"20.0"))
    motes("step")
    write("push.glsl", "#define PUSH 100.0\n")
    motes("step")
    write("a.comp", "broken")
    listed = motes("versions")["versions"]
    assert [(version["version"], version["step"]) for version in listed] == [(1, 1), (2, 1), (3, 2)]
    assert summaries(motes)[1:] == ["a.comp:6: p.position.x += 20.0 * PUSH;", "push.glsl:1: #define PUSH 100.0"]

    motes("revert 1")
    motes("step")
    assert Path("a.comp").read_bytes() == first and motes("inspect 0")["fields"]["position"][0] == 2022
    assert summaries(motes)[3] == "not running: a.comp:1: broken"
    assert "a.comp:1" in motes.refuses("revert 4") and Path("a.comp").read_text() == "broken"
    assert "there is no version 99" in motes.refuses("revert 99")


def test_no_text_is_lost_through_edits_reverts_and_kills(live):
    rng = random.Random(os.environ.get("MOTES_TEST_SEED", "1"))
    write("push.glsl", "#define PUSH 1.0\n")
    ran = {Path(write("a.comp", SHADER % 0.0)).read_text()}
    motes = start(live)
    for turn in range(1, 16):
        action = rng.choice(["edit", "edit", "break", "revert", "kill"])
        if action == "kill":
            motes.process.kill()
            motes.process.stdin.close()
            motes.process.stdout.close()
            motes = start(live)
        elif action == "edit":
            ran.add(Path(write("a.comp", SHADER % float(turn % 4))).read_text())
            motes("status")
        else:
            if action == "break":
                ran.add(Path(write("a.comp", f"broken {turn}")).read_text())
            good = [v["version"] for v in motes("versions")["versions"] if "not running" not in v["summary"]]
            motes(f"revert {rng.choice(good)}")
    kept = set()
    for version in motes("versions")["versions"]:
        motes.ask(f"revert {version['version']}")
        kept.add(Path("a.comp").read_text())
    assert kept == ran


def test_the_code_of_a_snapshot_joins_the_versions(live):
    write("a.comp", SHADER % 1.0)
    write("push.glsl", "#define PUSH 1.0\n")
    run("a.comp", "-n", 1, "--steps", 1, "--save", "old.motes")
    write("a.comp", SHADER % 2.0)
    motes = live("old.motes")
    assert summaries(motes)[0].startswith("from a snapshot: ") and len(summaries(motes)) == 2
    motes("revert 1")
    assert Path("a.comp").read_text() == SHADER % 1.0
