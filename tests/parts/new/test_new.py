"""`motes new`, and the tutorial that starts from it."""

import os
import re
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import BEHAVIOURS, MOTES, PATIENCE, ROOT, build_plugin, run, write


def new(*arguments, **options):
    return run("new", *arguments, headless=False, **options)


def outcome(motes, target):
    motes(f"use {target}")
    motes("step 3")
    motes("save out.csv")
    return Path("out.csv").read_bytes()


@pytest.mark.unsanitized
def test_the_tutorial(live, tmp_path, monkeypatch):
    """Its commands are run, and each listing is written to the file that its first line names."""
    script = """set -e
        motes() {
            case "$*" in
            new*) "$MOTES" "$@" ;;
            check*) "$MOTES" "$@" -n 50 --steps 3 ;;
            *) "$MOTES" "$@" --headless -n 50 --steps 3 --size 64x36 ;;
            esac
        }\n"""
    for language, code in re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S):
        script += code.replace(" && ", "\n") if language == "sh" else (
            f"test -f {code.split()[1]}\ncat >{code.split()[1]} <<'END'\n{code}END\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME")
    subprocess.run(["bash", "-c", script], check=True, timeout=PATIENCE,
                   env={**os.environ, "MOTES": MOTES, "CFLAGS": "-Wall -Wextra -Werror"})
    assert Path("swarm.png").exists() and Path("flock/flock.c").exists()

    Path("trefoil").rename("gone")
    motes = live("trefoil", "-n", 100)
    motes("step 400")
    settled = motes.particles()
    assert np.abs(settled["position"] - settled["home"]).max() < 0.01
    assert np.abs(settled["home"][0] - [0, -0.4, 0]).max() < 0.075
    motes("key b")
    motes("step 5")
    assert 40 < motes.get("burst") < 80 and np.abs(motes.particles()["velocity"]).mean() > 0.5


@pytest.mark.unsanitized
def test_a_copy_of_each_plugin_behaves_like_it(live):
    motes = live(BEHAVIOURS[0], "-n", 40)
    for name in BEHAVIOURS:
        copy = f"my-{name}"
        new(copy, "--from", name)
        assert f"'{copy}.c'" in Path(copy, "meson.build").read_text()
        subprocess.run(["cc", "-shared", "-fPIC", "-O1", "-I", copy, *Path(copy).glob("*.c"), "-lm",
                        "-o", f"{copy}/{copy}.so"], check=True)
        assert outcome(motes, name) == outcome(motes, copy), name
        assert motes("status")["behaviour"] == copy


@pytest.mark.unsanitized
@pytest.mark.parametrize("name", BEHAVIOURS)
def test_the_shader_of_each_plugin_has_its_values(live, name):
    said = new("lone", "--shader", "--from", name).stdout
    assert os.listdir() == ["lone.comp"]
    motes = live(*said.splitlines()[-1].split()[1:])
    lone = motes("status")
    motes(f"use {name}")
    original = motes("status")
    lost = re.findall(r"The parameter (\w+) is lost", said)
    assert lone["params"] == {key: value for key, value in original["params"].items() if key not in lost}
    assert ("fill hook is lost" in said) == (".fill" in (ROOT / "plugins" / name / f"{name}.c").read_text())


def test_a_lone_shader_takes_in_includes_and_the_table(live):
    write("parts/common.glsl", b"\xef\xbb\xbfuniform uint tag;\r\nfloat twice(float x) { return 2.0 * x; }")
    write("parts/more.glsl", '#include "common.glsl"\nuniform bool on;\n')
    write("odd.comp", """#include "parts/more.glsl"
        #  include "parts/common.glsl" // Again.
        #include <motes/random.glsl>
        // uniform float speed;
        struct Particle { vec3 position; float speed; };
        uniform float a = max(1.0, 2.0), /* b; */ b, speed;
        uniform vec2 list[2];
        uniform float edited = 7.0;
        void update(inout Particle p) {
            if (on) p.position += vec3(twice(a + b + speed + edited) * random1(), list[1]) + float(tag);
        }""")
    build_plugin("odd", """#include <motes/plugin.h>
        static void configure(motes_host *host) { motes_suggest(host, "a", 1e-7); }
        static const motes_param params[] = {
            {"b", "3"}, {"speed", "0.5"}, {"list", "1, 2, 3, 4", "0, 9", "Pairs"}, {"tag", "4000000000"},
            {"on", "true"}, {"edited", "1"}, {"spare", "1"}};
        MOTES_PLUGIN(.shader_file = "odd.comp", MOTES_PARAMS(params), .configure = configure);""")
    said = new("lone", "--from=odd.so", "--shader").stdout
    assert "configure hooks are lost" in said and "spare is lost" in said
    text = Path("lone.comp").read_text()
    assert '#include "' not in text and "<motes/random.glsl>" in text and "; // [0, 9] Pairs" in text
    motes = live("odd.so", "-n", 5)
    assert outcome(motes, "odd.so") == outcome(motes, "lone")
    assert motes.get("a") == 1e-7


def test_each_example_can_be_copied():
    for example in ROOT.glob("examples/*.comp"):
        new("a-" + example.stem, "--from", example.stem)
        new("b-" + example.stem, "--from", example.stem, "--shader")
        for copy in (f"a-{example.stem}/a-{example.stem}.comp", f"b-{example.stem}.comp"):
            # A copy names a picture by its full path.
            text = re.sub(r'\[(image|data|mesh) "/[^"]*/([^"/]*)"\]', r"[\1 \2]", Path(copy).read_text())
            assert text == example.read_text()


def test_it_says_when_the_name_is_a_bundled_one():
    assert "The name boids alone still means" in new("boids", "--from", "boids").stdout
    assert '"boids.comp"' in Path("boids/boids.c").read_text()
    assert "alone" not in new("rain").stdout


def test_it_never_overwrites():
    write("kept.comp", "mine")
    write("file", "mine")
    Path("empty").mkdir()
    Path("dangling.comp").symlink_to("nowhere")
    for arguments in (["kept", "--shader"], ["file"], ["empty"], ["dangling", "--shader"]):
        assert "already exists" in new(*arguments, status=1).stderr
    assert sorted(os.listdir()) == ["dangling.comp", "empty", "file", "kept.comp"] and not os.listdir("empty")
    assert Path("kept.comp").read_text() == Path("file").read_text() == "mine"


@pytest.mark.parametrize("arguments, limit", [(["--shader"], 100), ([], 4000)])
def test_a_failed_write_leaves_nothing(arguments, limit):
    done = new("rain", *arguments, status=1,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert "cannot create rain" in done.stderr and not os.listdir()


def test_bad_arguments_write_nothing():
    for name in ("", "9lives", "a b", "a/b", "..", "it's", "é", "a.comp", "x" * 61):
        assert "start with a letter" in new(name, status=2).stderr
    for name in ("test", "check", "meson-x"):
        assert "try my-" + name in new(name, status=2).stderr
    for arguments in ([], ["a", "b"], ["a", "--from"], ["a", "--shadow"]):
        assert "NAME" in new(*arguments, status=2).stderr
    assert "did you mean 'boids'" in new("a", "--from", "boidz", status=1).stderr
    assert "gone.comp" in new("a", "--from", "gone.comp", status=1).stderr
    assert "--from" in new("--help").stdout
    assert not os.listdir()
