"""Which file a name means, and `motes list`."""

import os
import shutil
from pathlib import Path

from harness import build_plugin, run, write


def shader(path, place):
    write(path, f"// From {place}. More.\nstruct Particle {{ vec3 position; }};\n"
                f"uniform int place = {place};\nvoid update(inout Particle p) {{}}\n")


def listed(**options):
    lines = run("list", headless=False, **options).stdout.splitlines()
    return dict(line.split(None, 1) for line in lines)


def test_the_order_of_the_search(live, monkeypatch):
    folders = ["first", "sec ond", "xdg-data/motes/plugins", "xdg-data/motes"]
    for place, folder in enumerate(folders + ["."]):
        shader(f"{folder}/boids.comp", place)
    monkeypatch.setenv("MOTES_PLUGIN_PATH", "missing:first::sec ond")
    motes = live("boids", "-n", 4)
    for place, folder in enumerate(folders):
        motes("use boids")
        assert motes.get("place") == place and listed()["boids"] == f"From {place}"
        os.remove(f"{folder}/boids.comp")
    motes("use boids")
    assert "radius" in motes("status")["params"]
    motes("use ./boids")
    assert motes.get("place") == 4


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
    for name in ("crashes", "plain", "half", "text", "pipe", "dangling"):
        assert f"{name}." in done.stderr and name not in done.stdout
    assert "boids " in done.stdout and "zebra " in done.stdout
    assert "no arguments" in run("list", "x", headless=False, status=2).stderr
