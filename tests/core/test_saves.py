"""Every way of saving a file is seen, once."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

import harness
from editing import edit, fields, plugin, shader, spoil, start
from harness import write

PATH = Path("work/rule.comp")


def version(number):
    return shader("p.a = k;", f"uniform float k = {number}.0;")


def in_place(number):
    with open(PATH, "w") as file:
        file.write(version(number))


def by_rename(number):
    os.replace(write("work/rule.comp.tmp", version(number)), PATH)


def same_size_and_time(number):
    old = PATH.stat()
    in_place(number)
    os.utime(PATH, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert PATH.stat().st_size == old.st_size


def folder_replaced(number):
    write("new/rule.comp", version(number))
    shutil.rmtree("work")
    os.rename("new", "work")


def with_sed(number):
    subprocess.run(["sed", "-i", f"s/k = [0-9]*/k = {number}/", PATH], check=True)


def with_vim(backupcopy):
    def save(number):
        subprocess.run(["vim", "-u", "NONE", "-i", "NONE", "-N", "-es", "-c",
                        f"set writebackup backupskip= backupcopy={backupcopy}", "-c",
                        f"%s/k = [0-9]*/k = {number}/", "-c", "wq", PATH],
                       check=True, stdin=subprocess.DEVNULL)
    return save


def link_made(number):
    os.symlink(Path(write(f"real{number}.comp", version(number))).resolve(), "link")
    os.replace("link", PATH)


def link_target_replaced(number):
    os.replace(write("target.tmp", version(number)), PATH.resolve())


def test_each_style_of_saving(live):
    motes = live(write(PATH, version(1)), "-n", 8)
    styles = [in_place, by_rename, same_size_and_time, same_size_and_time, folder_replaced, with_sed,
              with_vim("no"), with_vim("yes"), link_made, in_place, link_target_replaced, link_made]
    for saves, save in enumerate(styles, 1):
        number = 1 + saves % 2
        save(number)
        motes("step")
        status = motes("status")
        assert (status["reloads"], status["errors"], fields(motes)["a"]) == (saves, [], number), save
    assert "error" not in motes.stderr()


@pytest.mark.parametrize("hollow", [lambda: write(PATH, ""), lambda: os.rename(PATH, "work/rule.comp~")],
                         ids=["empty", "missing"])
def test_a_file_that_stays_hollow_is_reported_and_recovers(live, hollow):
    motes = live(write(PATH, version(1)), "-n", 8)
    hollow()
    assert motes("status")["errors"][0]["file"] == str(PATH)
    motes("step")
    assert edit(motes, version(2), PATH)["step"] == 1


def test_a_slow_save_is_seen_with_no_command(live):
    motes = live(write(PATH, version(1)), "-n", 8)
    with open(PATH, "w") as file:
        for part in (version(2)[:20], version(2)[20:]):
            time.sleep(0.05)  # Long enough to be seen empty, and then half written.
            print(part, end="", file=file, flush=True)
    deadline = time.monotonic() + harness.PATIENCE
    while "reloaded" not in motes.stderr():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    status = motes("status")
    assert (status["reloads"], status["errors"], status["params"]) == (1, [], {"k": 2})
    assert "error" not in motes.stderr()


@pytest.mark.parametrize("last", [1, 3], ids=["as-it-was", "changed"])
def test_what_was_read_in_the_middle_of_a_save_comes_to_nothing(live, last):
    def library(name, value, code=""):
        table = f'static const motes_param table[] = {{{{.name = "j", .value = "{value}"}}}};\n'
        return plugin("MOTES_PARAMS(table)", table + code, name)

    write("rule.comp", version(1))
    motes = live("./" + library("toy", 1), "-n", 8)
    shutil.copy(library("other", last) if last != 1 else "toy.so", "last.so")
    # Loading this one ends the save, just after motes has read it.
    library("toy", 2, '#include <stdio.h>\n__attribute__((constructor)) void go(void) { rename("last.so", "toy.so"); }')
    status = motes("status")
    assert not os.path.exists("last.so")
    assert (status["reloads"], status["errors"], status["params"]["j"]) == (last != 1, [], last)


def test_an_unchanged_file_is_not_compiled(live):
    motes = live(write(PATH, version(1)), "-n", 8)
    for save in (in_place, by_rename, with_sed, folder_replaced, link_made):
        save(1)
        assert motes("status")["reloads"] == 0
    spoil(motes, "oops", PATH)
    write("oops.tmp", "oops")
    os.replace("oops.tmp", PATH)
    motes("step")
    assert "struct Particle" in motes.refuses("reload")
    in_place(2)
    motes("reload")
    assert motes("status")["reloads"] == 1, "a save and the command that follows it are one reload"
    motes("reload")
    assert motes("status")["reloads"] == 2


def test_includes_that_are_missing_failed_or_dropped(live):
    motes = start(live, version(1))
    spoil(motes, shader("p.a = K;", '#include "later/k.glsl"'))
    spoil(motes, '#include "deeper.glsl"', "later/k.glsl")
    assert spoil(motes, "const float K = nonesuch;", "later/deeper.glsl")[0]["file"] == "later/deeper.glsl"
    edit(motes, "const float K = 2.0;", "later/deeper.glsl")
    motes("step")
    assert fields(motes)["a"] == 2
    reloads = edit(motes, version(1))["reloads"]
    write("later/k.glsl", "no longer included")
    assert motes("status")["reloads"] == reloads


def test_the_hosts_own_shaders(live, monkeypatch):
    for folder in ("shaders", "config"):
        shutil.copytree(harness.DATA / folder, f"tree/data/{folder}")
    monkeypatch.setattr(harness, "MOTES", os.path.abspath(shutil.copy(harness.MOTES, "tree")))
    motes = start(live, shader("p.a = random1();", "#include <motes/random.glsl>"))
    for name in ("motes/random.glsl", "behaviour/guard.glsl", "state/move.comp", "behaviour/common.glsl"):
        path = Path("tree/data/shaders", name).resolve()
        good = path.read_text()
        problem = spoil(motes, good + "float broken = nonesuch;\n", path)[0]
        assert (Path(problem["file"]).resolve(), problem["line"]) == (path, good.count("\n") + 1)
        motes("step")
        edit(motes, good.replace("return float(bits >> 8)", "return 0.25 + 0.0 * float(bits >> 8)"), path)
    motes("step")
    assert fields(motes)["a"] == 0.25


SCENE = """[simulation]
behaviour = rule.comp
count = 8
[parameters]
j = 10
k = 20
[render]
exposure = 2
bloom = 1
[window]
size = 64x64
"""


def test_a_scene_applies_only_the_keys_that_changed(live):
    rule = shader("p.a += 1.0;", "uniform float j = 1.0, k = 2.0;")
    write("rule.comp", rule)
    motes = live(write("scene.ini", SCENE))
    for line in ("step 3", "set j 11", "set k 21", "set render.exposure 3", "set render.bloom 4", "count 9"):
        motes(line)

    def state():
        status = motes("status")
        return [status["step"], status["count"], fields(motes)["a"],
                *map(motes.get, ("j", "k", "render.exposure", "render.bloom", "window.size"))]

    scene = SCENE.replace("k = 20", "k = 22").replace("bloom = 1", "bloom = 5").replace("64x64", "99x99")
    edit(motes, scene, "scene.ini")
    assert state() == [3, 9, 3, 11, 22, 3, 5, "64x64"]
    scene = scene.replace("k = 22\n", "").replace("count = 8", "count = 12")
    edit(motes, scene, "scene.ini")
    assert state() == [3, 12, 3, 11, 2, 3, 5, "64x64"]

    scene = scene.replace("j = 10", "j = 12\nfresh = 7")
    problem = spoil(motes, scene, "scene.ini")[0]
    assert (problem["file"], problem["line"], motes.get("j")) == ("scene.ini", 6, 11)
    write("rule.comp", "uniform float fresh;\n" + rule)
    assert motes("status")["errors"] == [] and (motes.get("j"), motes.get("fresh")) == (12, 7)


def test_a_scene_that_switches_to_a_broken_behaviour_waits_for_it(live):
    write("rule.comp", version(1))
    motes = live(write("scene.ini", "[simulation]\ncount = 8\nbehaviour = rule.comp\n"))
    problem = spoil(motes, "[simulation]\ncount = 8\nbehaviour = next.comp\n", "scene.ini")[0]
    assert problem["file"] == "next.comp"
    assert edit(motes, version(2), "next.comp")["behaviour"] == "next"


def test_a_scene_that_loads_a_snapshot_goes_on_when_edited(live):
    motes = start(live, shader("p.a += 1.0;"), "--seed", 5)
    motes("save start.motes")
    motes("use " + write("scene.ini", "[simulation]\nload = start.motes\n"))
    motes("step 2")
    assert edit(motes, "[simulation]\nload = start.motes\n[render]\nbloom = 2\n", "scene.ini")["step"] == 2
    assert (motes.get("render.bloom"), motes.get("simulation.seed")) == (2, 5)
