"""Which file a name means, and `motes list`."""

import os
import shutil
from pathlib import Path

from harness import build_plugin, run, write


def shader(path, place):
    write(path, f"// From {place}. More.\nstruct Particle {{ vec3 position; }};\n"
                f"uniform int place = {place};\nvoid update(inout Particle p) {{}}\n")


def listed(**options):
    lines = run("list", headless=False, **options).stdout.split("\n\n")[0].splitlines()
    return dict(line.split(None, 1) for line in lines)


def test_the_order_of_the_search(live, monkeypatch):
    folders = ["first", "sec ond", "xdg-data/motes/plugins", "xdg-data/motes"]
    for place, folder in enumerate(folders + ["."]):
        shader(f"{folder}/boids.comp", place)
    monkeypatch.setenv("MOTES_PLUGIN_PATH", "missing:first::sec ond")
    motes = live("boids", "-n", 4)
    assert "boids means first/boids.comp, which hides sec ond/boids.comp" in motes.stderr()
    for place, folder in enumerate(folders + ["."]):
        motes("use boids")
        assert motes.get("place") == place and listed()["boids"] == f"From {place}"
        os.remove(f"{folder}/boids.comp")
    motes("use boids")
    assert "radius" in motes("status")["params"]
    shader("boids.comp", 4)
    motes("use ./boids")
    assert motes.get("place") == 4


def test_a_library_here_comes_last_and_no_saved_name_is_looked_for_here(live):
    run("coral", "-n", 64, "--save", "coral.motes")
    mark = '#include <stdio.h>\n__attribute__((constructor)) static void f(void) { fopen("ran", "w"); }'
    for name in ("waves", "mine"):
        build_plugin(name, mark)
    for name in ("coral", "mine"):
        shader(name + ".comp", 1)
    motes = live("waves", "-n", 64)
    assert "which hides waves.so" in motes.stderr()
    for target in ("waves-ripples.ini", "coral.motes", write("a.ini", "[simulation]\nbehaviour = coral")):
        motes("use " + target)
        assert "place" not in motes("status")["params"]
    assert "such as mine.comp" in motes.refuses("use " + write("a.ini", "[simulation]\nbehaviour = mine"))
    assert not Path("ran").exists()


def test_an_include_is_looked_for_beside_the_shader_last(live, monkeypatch):
    for folder, place in (("piece", 1), ("library", 2)):
        write(f"{folder}/both.glsl", f"uniform int both = {place};\n")
    write("piece/lib/a.glsl", "#include <lib/b.glsl>\n")
    write("piece/lib/b.glsl", "uniform int own = 3;\n")
    write("piece/rain.comp", "#include <both.glsl>\n#include <lib/a.glsl>\n"
          "struct Particle { vec3 position; };\nvoid update(inout Particle p) {}\n")
    monkeypatch.setenv("MOTES_INCLUDE_PATH", "library")
    motes = live("piece/rain.comp", "-n", 4)
    assert (motes.get("both"), motes.get("own")) == (2, 3)
    run("new", "copy", "--from", "piece/rain.comp", "--shader", headless=False)
    assert "int own = 3" in Path("copy.comp").read_text()


def test_the_user_folder_is_under_home_by_default(tmp_path):
    shader(".local/share/motes/plugins/mine.comp", 1)
    assert listed(env={"HOME": str(tmp_path)})["mine"] == "From 1"
    assert "boids" in listed(env={})


def test_a_plugin_folder_is_found_however_it_is_named(live, monkeypatch):
    run("new", "rain", headless=False)
    for target, folder in (("rain", "."), ("./rain/", "."), (".", "rain"), ("rain", "rain")):
        assert "is not built" in run(target, "--steps", 0, cwd=folder, status=1).stderr
    shader("rain/build/rain.comp", 1)
    os.rename(build_plugin("rain", Path("rain/rain.c").read_text()), "rain/build/rain.so")
    os.remove("rain.c")
    shutil.copytree("rain", "renamed")
    motes = live("rain", "-n", 4)
    for target in ("./rain", "rain/", "rain/build/rain.so", "renamed"):
        motes("use " + target)
        assert motes.get("place") == 1
    for folder in (".", "rain", "rain/build", "renamed"):
        monkeypatch.setenv("MOTES_PLUGIN_PATH", folder)
        assert listed()["rain"] == "A new behaviour"


def test_a_saved_scene_does_not_depend_on_the_current_folder():
    shader("rain.comp", 1)
    os.mkdir("out")
    run("rain", "-n", 4, "--steps", 0, "--save", "out/rain.ini")
    run("rain.ini", "--steps", 0, cwd="out")


def test_list_survives_bad_plugins(monkeypatch):
    build_plugin("crashes", "__attribute__((constructor)) static void boom(void) { __builtin_trap(); }")
    half = Path(build_plugin("plain", "int nothing;")).read_bytes()[:3000]
    write("half.so", half)
    write("text.so", "not a library")
    os.mkfifo("pipe.so")
    Path("dangling.comp").symlink_to("nowhere")
    shader("zebra.comp", 1)
    monkeypatch.setenv("MOTES_PLUGIN_PATH", ".")
    done = run("list", headless=False)
    listed = " ".join(line.split()[0] for line in done.stdout.split("\n\n")[0].splitlines())
    for name in ("crashes", "plain", "half", "text", "pipe", "dangling"):
        assert f"{name}." in done.stderr and name not in listed
    assert "boids " in done.stdout and "zebra " in done.stdout
    assert "no arguments" in run("list", "x", headless=False, status=2).stderr
