"""Compiled programs are kept on disk, and nothing that is wrong there changes a result."""

import os
from pathlib import Path

import pytest

from harness import build_plugin, run, write

pytestmark = pytest.mark.gpu

RULE = """struct Particle { vec3 position; };
uniform float stride = 0.25;
void update(inout Particle p) { p.position.x = stride * float(sim.id); }
"""


@pytest.fixture(autouse=True)
def private_cache(monkeypatch):
    # The drivers' own caches stay where they were, or every test would compile everything.
    shared = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    for name in ("MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"):
        monkeypatch.setenv(name, os.environ.get(name, str(shared)))
    monkeypatch.setenv("XDG_CACHE_HOME", os.path.abspath("cache"))


def results(rule=RULE, *options):
    done = run(write("rule.comp", rule), "-n", 5, "--steps", 1, "--size", "32x32", "--save", "a.csv", "--save", "a.png",
               *options)
    assert "cache" not in done.stderr
    return Path("a.csv").read_bytes(), Path("a.png").read_bytes()


def entries():
    return {path: path.read_bytes() for path in Path("cache/motes/programs").glob("*")}


def test_a_second_run_loads_what_the_first_kept_and_an_edit_is_not_mistaken_for_it():
    first = results()
    for path in entries():
        os.utime(path, (0, 0))
    assert results() == first
    # Two programs may chance to share a file.
    assert sum(path.stat().st_mtime == 0 for path in entries()) >= len(entries()) - 2 > 5
    assert b"\n4,2," in results(RULE.replace("0.25", "0.5"))[0]


@pytest.mark.parametrize("harm", ["cut", "flip", "swap"])
def test_a_damaged_or_stale_entry_is_replaced(harm):
    first, kept = results(), entries()
    others = list(kept.values())
    for i, (path, data) in enumerate(kept.items()):
        path.write_bytes({"cut": data[:len(data) * i // len(kept)], "swap": others[i - 1],
                          "flip": data[:-40] + bytes([data[-40] ^ 1]) + data[-39:]}[harm])
    harmed = entries()
    assert results() == first
    assert all(data != harmed[path] for path, data in entries().items())


def test_a_run_needs_no_cache():
    plain = results(RULE, "--no-fast-paths")
    assert not entries()
    write("cache/motes", "A file stands where the folder should be.")
    assert results() == plain


@pytest.mark.unsanitized  # The sanitizer must be the first library that is loaded.
def test_edits_are_not_kept_but_a_behaviour_that_is_switched_to_is(live):
    # With no worker, Mesa compiles a save inside motes, as NVIDIA does.
    no_worker = build_plugin("no_worker", "int posix_spawnp() { return 1; }")
    motes = live(write("rule.comp", RULE), "-n", 5, "--size", "32x32",
                 env={**os.environ, "LD_PRELOAD": os.path.abspath(no_worker)})
    kept = []
    for factor in (2, 3, 4):
        write("rule.comp", RULE.replace("stride *", f"{factor}.0 * stride *"))
        motes("step")
        assert motes("inspect 4")["fields"]["position"][0] == factor
        kept.append(entries())
    assert kept[0] and kept[0] == kept[1] == kept[2]
    motes("use " + write("other.comp", RULE.replace("position.x", "position.y")))
    assert entries() != kept[0]
