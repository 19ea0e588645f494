"""What a reload, or `use ... keep`, carries over."""

import random

import numpy as np
import pytest

from editing import edit, fields, shader, start
from harness import write

pytestmark = pytest.mark.gpu

WIDTHS = {"float": 1, "int": 1, "uint": 1, "vec2": 2, "vec3": 3, "vec4": 4}


def converted(values, kind):
    if kind == "int":
        return np.clip(np.trunc(values), -2 ** 31, 2 ** 31 - 1)
    if kind == "uint":
        return np.clip(np.trunc(values), 0, 2 ** 32 - 1)
    return values.astype(np.float32).astype(np.float64)


def test_fields_follow_their_names_through_random_edits(live):
    rng = random.Random(3)
    count = 300
    ids = np.arange(count)[:, None]
    model, motes = {}, None
    for turn in range(10):
        layout = {name: rng.choice(list(WIDTHS)) for name in rng.sample("abcdefgh", 6)}
        members = [f"{kind} {name};" for name, kind in layout.items()]
        members.insert(rng.randrange(7), "vec3 position;")
        spawn, expected = "", {}
        for name, kind in layout.items():
            scale, shift = rng.choice([0.25, 3, 2 ** 26]), rng.choice([0, 150]) * (kind != "uint")
            scale = min(scale, 2 ** 22) if WIDTHS[kind] == 1 and kind != "float" else scale
            spawn += f"p.{name} = {kind}((float(sim.id) - {shift}.0 + vec4(0, 1, 2, 3)) * {float(scale)});"
            expected[name] = converted((ids - shift + np.arange(WIDTHS[kind])) * scale, kind)
            if name in model:
                shared = min(WIDTHS[kind], model[name].shape[1])
                expected[name][:, :shared] = converted(model[name][:, :shared], kind)
        # A search for neighbours reorders the particles on the GPU.
        grid = rng.random() < 0.5
        text = f"""#include <motes/random.glsl>
struct Particle {{ {" ".join(members)} }};
{"#pragma motes neighbours radius=0.1 box=1" if grid else ""}
void spawn(inout Particle p) {{ p.position = random3() + {turn}.0; {spawn} }}
void update(inout Particle p) {{ {"for_each_neighbour(n) break;" if grid else ""} }}"""
        if not motes:
            motes, path = start(live, text, count=count), "rule.comp"
            positions = motes.particles()["position"]
        elif turn % 3:
            edit(motes, text, path)
        else:
            path = write(f"rule{turn}.comp", text)
            motes(f"use {path} keep")
        assert motes("step")["step"] == turn + 1
        got = motes.particles()
        assert np.array_equal(got["position"], positions)
        for name, values in expected.items():
            columns = got[name].reshape(count, -1)
            assert np.array_equal(converted(columns, layout[name]), values), (turn, name)
        model = expected


def test_odd_bits_survive(live):
    spawn = """uniform uint bits[4] = uint[](0x7fc12345u, 0x80000000u, 1u, 0xff800000u);
void spawn(inout Particle p) { p.a = uintBitsToFloat(bits[sim.id % 4u]); }"""
    motes = start(live, shader("", spawn))
    edit(motes, shader("p.seen = floatBitsToUint(p.a);", "", "uint seen; float a;"))
    motes("step")
    assert [fields(motes, i)["seen"] for i in range(4)] == [0x7fc12345, 0x80000000, 1, 0xff800000]


def test_parameters_clock_and_camera(live):
    motes = start(live, shader("", "uniform float mine = 1.0, theirs = 1.0; uniform vec3 v;"), "--dt", 0.5)
    for line in ("set mine 1", "set v 1.5,2,3", "set camera.position 4,5,6", "step 3"):
        motes(line)
    status = edit(motes, shader("", "uniform float theirs = 2.0, mine = 2.0; uniform vec4 v = vec4(9);"))
    assert status["params"] == {"mine": 1, "theirs": 2, "v": [1.5, 2, 3, 9]}
    assert (status["step"], status["time"], status["paused"]) == (3, 1.5, True)
    assert edit(motes, shader("", "uniform int v;"))["params"] == {"v": 1}
    assert edit(motes, shader("", "uniform float mine = 3.0;"))["params"] == {"mine": 1}
    motes("unset mine")
    assert (motes.get("mine"), motes.get("camera.position")) == (3, [4, 5, 6])


def test_each_behaviour_remembers_its_own_values(live):
    text = shader("p.a += k;", "uniform float k = 1.0;")
    write("other.comp", text)
    motes = start(live, text, "--set", "k=5")
    for line in ("count 11", "set camera.target 1,2,3", "step 2", "use other.comp keep", "step"):
        motes(line)
    status = motes("status")
    assert (status["behaviour"], status["count"], status["step"], fields(motes)["a"]) == ("other", 11, 3, 11)
    assert motes.get("camera.target") == [1, 2, 3]
    motes("set k 7")
    assert "nonesuch" in motes.refuses("use nonesuch.comp keep") and motes.get("k") == 7
    motes("use ./rule.comp")
    assert (motes.get("k"), motes("status")["step"], fields(motes)["a"]) == (5, 0, 0)
    motes("use other.comp")
    assert motes.get("k") == 7
