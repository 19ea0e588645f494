"""The installed tree, after it has been moved, as someone with no checkout uses it."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

import harness
from harness import MOTES, PATIENCE, ROOT, wait_for, write

pytestmark = pytest.mark.unsanitized


def shell(script, **options):
    done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, timeout=PATIENCE,
                          **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    stage = tmp_path_factory.mktemp("stage")
    subprocess.run(["meson", "install", "-C", Path(MOTES).parent, "--no-rebuild", "--quiet",
                    "--destdir", stage], check=True)
    return next(stage.glob("**/bin/motes")).parent.parent.rename(stage / "moved here")


@pytest.fixture
def prefix(installed, monkeypatch):
    monkeypatch.setenv("PATH", f"{installed}/bin:{os.environ['PATH']}")
    monkeypatch.delenv("PKG_CONFIG_PATH", raising=False)
    monkeypatch.setattr(harness, "MOTES", str(installed / "bin/motes"))
    return installed


def test_a_new_plugin_from_the_moved_tree(prefix, live):
    commands = re.findall(r"^  (.*)", shell("motes new rain"), re.M)
    shell("\n".join(commands) + " --headless --steps 2 -n 50 --save ../rain.csv")
    assert len(harness.read_csv("rain.csv")["id"]) == 50
    assert "rain: ok" in shell("motes check rain -n 50 --steps 5")

    motes = live("rain", "-n", 50)
    source = Path("rain/rain.comp")
    write(source, source.read_text() + "uniform float added = 3.0;\n")
    wait_for(lambda: motes("status")["reloads"])
    assert motes.get("added") == 3


def test_a_new_format_and_a_new_input_from_the_moved_tree(prefix, live):
    for name, kind, ending in (("dots", "format", " -n 50"), ("pulse", "input", " --headless --steps 2 -n 50")):
        commands = re.findall(r"^  (.*)", shell(f"motes new {name} --kind {kind}"), re.M)
        assert ".: ok" in shell("\n".join(commands) + ending)
        # As a user would install it, and with the installed headers in place of the copies.
        shell(f"""rm -r {name}/motes; mkdir -p xdg-data/motes/plugins/{kind}s
            cc -shared -fPIC -I {shlex.quote(str(prefix))}/include {name}/{name}.c -lm \\
                -o xdg-data/motes/plugins/{kind}s/{name}.so""")
    assert len(Path("dots/points.dots").read_text().splitlines()) == 50
    assert ".dots" in shell("motes --help") and "pulse:SECONDS" in shell("motes list")

    motes = live("boids", "--load", "dots/points.dots", "--input", "pulse:0.3")
    motes("save again.dots")
    assert Path("again.dots").read_text() == Path("dots/points.dots").read_text()
    motes("bind zeal pulse:wave 3 4")
    wait_for(lambda: 3.6 < motes.get("zeal") <= 4)
    wait_for(lambda: 3 <= motes.get("zeal") < 3.4)


@pytest.mark.parametrize("compiler", ["cc -x c -std=c99", "c++ -x c++ -std=c++20"])
def test_the_headers_compile_with_no_warning_alone_and_together(prefix, compiler):
    uses = {"plugin": 'MOTES_PLUGIN(.name = "a");', "format": 'MOTES_FORMAT(.extensions = ".a");',
            "input": 'MOTES_INPUT(.description = "a");'}
    for kinds in [[kind] for kind in uses] + [list(uses)]:
        write("a.c", "".join(f"#include <motes/{kind}.h>\n{uses[kind]}\n" for kind in kinds))
        shell(f"{compiler} -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I {shlex.quote(str(prefix))}/include a.c")


def test_a_copy_of_a_bundled_plugin_from_the_moved_tree(prefix):
    shell("""motes new flock --from boids
        (cd flock && meson setup build && meson compile -C build)
        for name in boids flock; do motes $name --headless -n 50 --steps 3 --save $name.csv; done""")
    assert Path("flock.csv").read_bytes() == Path("boids.csv").read_bytes()


def test_it_is_whole_and_needs_no_checkout(prefix):
    others = [harness.DATA / name for name in ("config", "examples", "templates")]
    for folder in [*harness.DATA.glob("shaders/*"), *others]:
        installed = prefix / "share/motes" / folder.relative_to(harness.DATA)
        assert sorted(path.relative_to(folder) for path in folder.rglob("*")) == sorted(
            path.relative_to(installed) for path in installed.rglob("*"))
    for source in ROOT.glob("plugins/*/*"):
        if source.parent.name in ("formats", "inputs"):
            continue
        found = list(prefix.glob(f"**/motes/{source.relative_to(ROOT)}"))
        assert len(found) == (source.name != "meson.build"), source
    assert all(path.resolve().parent == path.parent.resolve() for path in prefix.rglob("*") if path.is_symlink())
    assert shell("motes list") == shell(shlex.quote(MOTES) + " list")

    # What it runs and copies is its own.
    (prefix / "share/motes/examples/only_here.comp").write_text("// Here\n#include <motes/absent.glsl>\n")
    try:
        assert f"{prefix}/share/motes/shaders/motes/absent.glsl" in harness.run("only_here", status=1).stderr
    finally:
        (prefix / "share/motes/examples/only_here.comp").unlink()


def test_pkg_config_finds_the_moved_header(prefix):
    flags = shell("PKG_CONFIG_PATH=$PWD/share/pkgconfig pkg-config --cflags motes", cwd=prefix)
    (include,) = shlex.split(flags)
    assert Path(include[2:], "motes/plugin.h").resolve() == prefix.resolve() / "include/motes/plugin.h"
    assert (prefix / "include/motes/plugin.h").is_file()


def test_the_man_page_has_all_of_help(prefix):
    done = subprocess.run(["groff", "-man", "-Tascii", "-ww", "-P-cbou", "-rLL=300n",
                           prefix / "share/man/man1/motes.1"], capture_output=True, text=True, check=True)
    assert not done.stderr
    page = " ".join(done.stdout.split())
    for line in shell("motes --help").splitlines()[1:]:
        assert " ".join(line.split()).rstrip(":").lower() in page.lower()


def test_completion_follows_help(prefix):
    def complete(line):
        words = ["motes", *line.split(" ")]
        return shell(f"""set +e; source {shlex.quote(str(prefix))}/share/bash-completion/completions/motes
            COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
            _motes motes {shlex.quote(words[-1])} {shlex.quote(words[-2])}
            for word in "${{COMPREPLY[@]}}"; do echo "$word"; done""").splitlines()

    for name in ("bo $(touch oops).comp", "bo.doc"):
        write(name, "")
    assert complete("--") == re.findall(r"^ +(?:-., )?(--[a-z-]+)", shell("motes --help"), re.M)
    assert complete("new x --") == ["--shader", "--from", "--kind"]
    assert complete("che") == ["check"]
    assert complete("boids --set render.loo") == ["render.look="]
    for line in ("bo", "check bo", "new x --from bo", "--headless bo"):
        assert complete(line) == ["boat", "boids", "bo $(touch oops).comp"]
    assert complete("-n ") == complete("--seed ") == complete("new ") == []
    assert not Path("oops").exists()
