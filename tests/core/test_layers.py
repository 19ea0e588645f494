"""Layers: each is a whole run, and they are drawn together."""

import os
import random
from pathlib import Path

import numpy as np
import pytest
from editing import fields, shader
from harness import run, write
from PIL import Image

WALK = """#include <motes/random.glsl>
struct Particle { vec3 position; float a; };
uniform float push = 1.0;
%s
void update(inout Particle p) { p.position += sim.dt * push * random_direction(); p.a += %s; }
"""
FAULTY = shader("if (sim.step == 3u) while (p.a >= 0.0) p.a += 1.0; p.a += 1.0;")


def walk(name, amount=1.0, dt=None):
    return write(name, WALK % (f"#pragma motes dt {dt}" if dt else "", amount))


def text_of(motes, layer=None):
    motes(f"in {layer} save p.csv" if layer else "save p.csv")
    return Path("p.csv").read_text()


def step_of(motes, layer):
    return motes(f"in {layer} status")["step"]


def test_each_takes_the_steps_that_bring_it_to_the_time_of_the_main_one(live):
    motes = live(walk("a.comp"), "-n", 5, "--layer", "Fine=" + walk("b.comp", dt="1/180"), "--layer",
                 "coarse=" + walk("c.comp", dt="1/20"), "--set", "fine/simulation.count=7", "--set", "fine/push=3",
                 "--set", "coarse/simulation.count=2", "--set", "main/push=2")
    motes("step 61")
    assert motes("status")["layers"] == ["main", "fine", "coarse"]
    assert [step_of(motes, name) for name in ("main", "fine", "coarse")] == [61, 183, 20]
    assert [motes.get(name) for name in ("push", "fine/push", "coarse/push")] == [2, 3, 1]
    run("b.comp", "-n", 7, "--set", "push=3", "--steps", 183, "--save", "alone.csv")
    assert text_of(motes, "fine") == Path("alone.csv").read_text()

    motes("rewind 1")
    assert [step_of(motes, name) for name in ("main", "fine", "coarse")] == [60, 180, 20]
    motes("reset")
    assert [step_of(motes, name) for name in ("main", "fine", "coarse")] == [0, 0, 0]
    motes("undo")
    assert [step_of(motes, name) for name in ("main", "fine", "coarse")] == [60, 180, 20]
    motes("layer fine off")
    assert "there is no layer 'fine', only main, coarse" in motes.refuses("set fine/push 1")
    motes("undo")
    motes("step")
    assert text_of(motes, "fine") == Path("alone.csv").read_text()


@pytest.mark.gpu
@pytest.mark.needs("journal")
@pytest.mark.parametrize("seed", range(3))
def test_a_layer_has_the_bits_of_a_run_alone_through_edits_rewinds_snapshots_and_takes(live, seed):
    rng = random.Random(seed)
    start = (walk("a.comp"), "-n", 5, "--layer", "b=" + walk("b.comp", dt="1/120"), "--set", "b/simulation.count=9")
    motes, alone, main = live(*start, "--journal", "take.txt"), live("b.comp", "-n", 9), live("a.comp", "-n", 5)
    for turn in range(24):
        change = rng.choice(["edit", f"set push {rng.random():.3f}", "rewind", "reset", "undo", "count 12",
                             "snapshot", ""])
        if change == "edit":
            walk("b.comp", float(turn), "1/120")
        elif change == "snapshot":
            for each, name in ((motes, "all"), (alone, "b"), (main, "a")):
                each(f"save {name}{turn}.motes")
                each(f"load {name}{turn}.motes")
            alone = live(f"b{turn}.motes")  # A layer from a snapshot has nothing to undo.
        elif change:
            assert motes.ask("in b " + change)["ok"] == alone.ask(change)["ok"], change
        steps = rng.randint(1, 40)
        motes(f"step {steps}")
        main(f"step {steps}")
        alone(f"step {2 * steps}")
        assert text_of(motes, "b") == text_of(alone), (turn, change)
    assert text_of(motes) == text_of(main)
    expected = text_of(motes, "b")
    motes.close()
    run(*start, "--commands", "take.txt", "--save", "end.motes")
    assert text_of(live("end.motes"), "b") == expected


def test_a_scene_holds_layers_and_follows_edits(live):
    os.mkdir("piece")
    walk("piece/a.comp")
    walk("piece/b.comp", 10.0)
    scene = ("[simulation]\nbehaviour = a.comp\ncount = 3\n[layers]\nsparks = b.comp\n[sparks/simulation]\ncount = 4\n"
             "[parameters]\nsparks/push = 5\nsparks/layer.opacity = 0.5\n")
    motes = live(write("piece/show.ini", scene))
    motes("step 2")
    more = "[layers]\nmore = a.comp\n[more/simulation]\ncount = 2"
    write("piece/show.ini", scene.replace("push = 5", "push = 6") + more)
    assert motes.get("sparks/push") == 6 and step_of(motes, "sparks") == 2 and motes("in more status")["count"] == 2
    motes("in sparks set camera.fov 30")
    write("points.csv", "x,y,z\n1,2,3\n")
    motes("in more load points.csv")
    motes("save saved.ini")
    again = live("saved.ini")
    assert again("status")["layers"] == ["main", "sparks", "more"]
    assert [again.get(name) for name in ("sparks/push", "sparks/layer.opacity", "camera.fov")] == [6, 0.5, 30]
    assert again("in more inspect 0")["fields"]["position"] == [1, 2, 3]

    write("piece/show.ini", scene.replace("sparks = b.comp", "sparks = missing.comp"))
    assert motes("status")["errors"] and motes("status")["layers"] == ["main", "sparks", "more"]
    assert "layers of its own" in motes.refuses("layer deep saved.ini")
    motes("use piece/b.comp")
    assert len(motes("status")["layers"]) == 3
    motes("use " + write("lone.ini", "[simulation]\nbehaviour = piece/a.comp\n"))
    assert motes("status")["layers"] == ["main"]


@pytest.mark.needs("score")
def test_a_layer_has_keys_of_its_own(live):
    motes = live(walk("a.comp"), "-n", 1, "--layer", "b=a.comp", "--set", "b/simulation.count=1", "--set", "b/push@0=0")
    motes("set b/push@1 6")
    motes("step 30")
    motes("save run.motes")
    assert (motes.get("push"), motes.get("b/push"), live("run.motes").get("b/push")) == (1, 3, 3)


def test_a_fault_or_a_broken_save_in_one_leaves_the_others_running(live):
    start = (walk("a.comp"), "-n", 2, "--layer", "bad=" + write("bad.comp", FAULTY), "--set", "bad/simulation.count=1",
             "--set", "bad/simulation.loop_budget=100")
    assert "the layer bad stopped at step 3" in run(*start, "--steps", 6, "--save", "a.csv", status=1).stderr
    assert Path("a.csv").read_text().strip().endswith(",6")
    motes = live(*start)
    motes("step 6")
    assert step_of(motes, "bad") == 3 and motes("in bad status")["faults"] and not motes("status")["faults"]
    write("bad.comp", "broken")
    motes("step")
    write("bad.comp", shader("p.a += 1.0;"))
    motes("step 2")
    assert (fields(motes)["a"], motes("in bad inspect 0")["fields"]["a"]) == (9, 5)


def test_what_cannot_be_a_layer_is_refused_and_changes_nothing(live):
    huge = write("huge.ini", f"[simulation]\nbehaviour = {walk('a.comp')}\ncount = 4000M\n")
    small = write("small.ini", "[simulation]\nbehaviour = a.comp\ncount = 1\n")
    motes = live("a.comp", "-n", 2)
    for number in range(8):
        motes(f"layer n{number} {small}")
    before = motes.state()
    for command, why in ((f"layer n0 {huge}", "too many"), (f"layer n8 {small}", "limit is 8"),
                         ("layer 1x a.comp", "a letter"), ("layer main off", "always there"),
                         ("layer x off", "no layer"), ("in x reset", "no layer")):
        assert why in motes.refuses(command)
    assert motes.state() == before
    assert "no layer 'x'" in run("a.comp", "--set", "x/push=1", "--steps", 1, status=1).stderr


def ball(name, position, color, radius, look):
    write(name + ".comp", shader(before=f"void spawn(inout Particle p) {{ p.position = vec3({position}); }}\n"
                                        f"vec4 shade(Particle p) {{ return vec4({color}, 1.0); }}\n"
                                        f"float draw_radius(Particle p) {{ return {radius}; }}"))
    return write(name + ".ini", f"[simulation]\nbehaviour = {name}.comp\ncount = 1\n[render]\nlook = {look}\n"
                                "bloom = 0\ntone = none\n[camera]\nposition = 0, 0, 4\n")


def light(motes):
    motes("save p.png")
    encoded = np.asarray(Image.open("p.png").convert("RGB")) / 255
    return np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)


@pytest.mark.gpu
@pytest.mark.needs("solid")
def test_solids_hide_each_other_and_the_glow_behind_them(live):
    motes = live(ball("red", "0, 0, 0", "1, 0, 0", 0.5, "solid"), "--size", "64x64")
    red = light(motes)
    motes("layer green " + ball("green", "0, 0, 0", "0, 1, 0", 0.5, "solid"))
    motes("layer blue " + ball("blue", "0, 0, 0", "0, 0, 0.05", 1.5, "glow"))
    motes("set green/layer.position 0, 0, -2")
    motes("set green/layer.scale 3")
    motes("set blue/layer.position 0, 0, -0.9")
    motes("set blue/layer.solo true")
    blue = light(motes)
    motes("unset blue/layer.solo")
    # The red ball is 10 pixels in radius, and the green one, whose front is behind that of the red, 19.
    middle, ring = (32, 32), (32, 48)
    assert blue[middle][2] > 0.02 and blue[ring][2] > 0.005
    both = light(motes)
    assert np.allclose(both[middle], red[middle], atol=0.01)
    assert both[ring][1] > 0.1 and both[ring][0] < 0.02 and both[32, 55][1] < 0.01

    motes("set green/layer.mute true")
    assert np.allclose(light(motes)[ring], blue[ring], atol=0.002)
    motes("set layer.opacity 0.25")
    assert np.allclose(light(motes)[middle], 0.25 * red[middle] + 0.75 * blue[middle], atol=0.01)
    motes("unset layer.opacity")
    motes("set blue/layer.position 0, 0, 1")
    assert light(motes)[middle][2] > red[middle][2] + 0.02
    motes("set layer.mute true")
    motes("set blue/layer.opacity 0")
    assert not light(motes).any()
    assert motes("in green inspect 0")["fields"]["position"] == [0, 0, 0]


def test_a_switch_comes_back_to_a_run_as_it_was_left(live):
    motes, alone = live(walk("a.comp"), "-n", 5), live("a.comp", "-n", 5)
    assert "no other" in motes.refuses("switch -")
    for each in (motes, alone):
        each("resume")  # Only a window fades by default.
        each("set push 3")
        each("set camera.fov 30")
        each("step 70")
    motes("switch " + walk("b.comp", 100.0))
    motes("step 2")
    assert fields(motes)["a"] == 200 and motes.get("camera.fov") == 45
    motes("switch a")
    assert motes.state() == alone.state()
    for each in (motes, alone):
        each("rewind 5")
        each("step 3")
    assert motes.state() == alone.state()
    walk("b.comp", 1000.0)
    motes("switch -")
    motes("step")
    assert fields(motes)["a"] == 1200
    assert "unknown behaviour" in motes.refuses("switch nothing")
    motes("undo")
    assert text_of(motes) == text_of(alone)
    motes("set simulation.history 0")
    motes("switch b")
    motes("switch a")
    assert motes("status")["step"] == 0


@pytest.mark.gpu
def test_a_switch_fades_with_both_running(live):
    motes = live(ball("red", "0, 0, 0", "0.05, 0, 0", 1.0, "glow"), "--size", "32x32", "--set", "timeline.fade=1")
    red = light(motes)[16, 16]
    motes("switch " + ball("blue", "0, 0, 0", "0, 0, 0.05", 1.0, "glow"))
    assert np.allclose(light(motes)[16, 16], red, atol=0.003) and red[0] > 0.02
    motes("step 15")
    assert np.allclose(light(motes)[16, 16], 0.75 * red + 0.25 * red[::-1], atol=0.003)
    motes("step 100")
    assert np.allclose(light(motes)[16, 16], red[::-1], atol=0.003)
    motes("switch red 0")
    assert motes("status")["step"] == 60


@pytest.mark.parametrize("command, behaviour, step, push, fov, other_step", [
    ("use b.comp", "b", 0, 1, 45, 70), ("use b.comp keep", "b", 70, 1, 30, 70), ("use b.ini", "b", 0, 7, 45, None),
    ("switch b.comp", "b", 0, 1, 45, 70), ("preset calm", "a", 70, 5, 30, 70), ("load p.csv", "a", 0, 3, 30, 70),
    ("load start.motes", "a", 0, 1, 45, None), ("reset", "a", 0, 3, 30, 0), ("rewind 5", "a", 60, 3, 30, 60)])
def test_what_each_command_keeps(live, command, behaviour, step, push, fov, other_step):
    """The table in docs/layers.md."""
    def facts():
        status = motes("status")
        other = step_of(motes, "other") if "other" in status["layers"] else None
        return status["behaviour"], status["step"], motes.get("push"), motes.get("camera.fov"), other

    write("p.csv", "x,y,z\n1,2,3\n")
    write("b.ini", f"[simulation]\nbehaviour = {walk('b.comp')}\ncount = 2\n[parameters]\npush = 7\n")
    write("a-calm.ini", "[simulation]\nbehaviour = a.comp\n[parameters]\npush = 5\n")
    motes = live(walk("a.comp"), "-n", 2)
    for line in ("save start.motes", "layer other b.ini", "set push 3", "set camera.fov 30", "step 70"):
        motes(line)
    before = facts()
    motes(command)
    assert facts() == (behaviour, step, push, fov, other_step)
    if command.split()[0] not in ("preset", "rewind"):
        motes("undo")
        assert facts() == before


def test_a_run_that_is_fading_out_follows_the_pointer(live):
    motes = live(write("a.comp", shader("p.position = sim.pointer;")), "-n", 1)
    for line in ("switch %s 1" % walk("b.comp"), "pointer 1 2 3", "step 2", "switch a.comp 0"):
        motes(line)
    assert fields(motes)["position"] == [1, 2, 3]


@pytest.mark.unsanitized
def test_a_held_run_goes_on_though_its_shader_has_served_another_count(live, monkeypatch):
    monkeypatch.setenv("MOTES_BLOCK_BYTES", str(1 << 19))
    text = shader("p.a = motes_load((sim.id + 1u) % sim.count).a + float(sim.id);")
    motes = live(write("a.comp", text), "-n", 24000)
    other = write("b.comp", shader("p.a = 0.0;"))
    for line in ("step", f"switch {other} 0", "undo", "count 64", f"use {other}", "switch a.comp 0", "step"):
        motes(line)
    assert fields(motes, 20000)["a"] == 40001
