"""What docs/shaders.md promises a behaviour's shader."""

import numpy as np
import pytest
from PIL import Image

from editing import edit, fields, plugin, shader, spoil, start
from harness import run, write

pytestmark = pytest.mark.gpu


def test_every_field_type_starts_zeroed_in_the_unit_ball(live):
    motes = start(live, """
struct Particle { float f; int i; highp vec2 v2, w2; vec3 position; uint u; vec4 v4; };
void update(inout Particle p) {
    p.f += 0.5; p.i -= 2000000001; p.u += 4000000001u; p.v2 = vec2(1, 2); p.v4 = vec4(3, 4, 5, 6);
}""", count=4000)
    assert motes("status")["fields"] == {"position": "vec3", "f": "float", "i": "int", "v2": "vec2",
                                         "w2": "vec2", "u": "uint", "v4": "vec4"}
    first = motes.particles()
    assert not any(first[name].any() for name in ("f", "i", "u", "v2", "w2", "v4"))
    radius = np.linalg.norm(first["position"], axis=1)
    assert radius.max() < 1 and abs((radius ** 3).mean() - 0.5) < 0.03
    assert np.abs(first["position"].mean(axis=0)).max() < 0.04
    motes("step")
    got = fields(motes, 3999)
    assert np.array_equal(np.float32(got.pop("position")), first["position"][3999])
    assert got == {"f": 0.5, "i": -2000000001, "u": 4000000001, "v2": [1, 2], "w2": [0, 0],
                   "v4": [3, 4, 5, 6]}


def test_sim_and_phase(live):
    motes = start(live, shader("""
        p.whole = vec4(sim.id, sim.count, sim.step, sim.seed);
        p.clock = vec3(sim.time, sim.dt, motes_phase(3.0));
        p.pointer = vec4(sim.pointer, sim.pointer_down);
        p.seen = sim.projection * sim.view * vec4(1, 2, 3, 1);""", "#pragma motes dt 1/8",
                               "vec4 whole; vec3 clock; vec4 pointer; vec4 seen;"), "--seed", 42)
    for line in ("pointer 1 2 -3 down", "set camera.position 1,2,8", "set camera.target 1,2,3", "step 2"):
        motes(line)
    got = fields(motes, 5)
    assert got["whole"] == [5, 8, 1, 42] and got["pointer"] == [1, 2, -3, 1]
    assert got["clock"] == [0.125, 0.125, 0.375]
    assert got["seen"][:2] == pytest.approx([0, 0], abs=1e-5) and got["seen"][3] == pytest.approx(5)

    motes("set simulation.dt 10000000.1")
    motes("step 2")
    assert fields(motes)["clock"][2] == pytest.approx(3 * (0.25 + 10000000.1) % 1, abs=1e-5)


def test_the_users_dt_wins_over_the_pragma(live):
    motes = start(live, shader(before="#pragma motes dt 0.25"))
    edit(motes, shader(before="#pragma motes dt 0.5f"))
    assert motes.get("simulation.dt") == 0.5
    motes("set simulation.dt 2")
    edit(motes, shader(before="#pragma motes dt 0.25"))
    assert motes.get("simulation.dt") == 2


def test_parameters(live):
    motes = start(live, shader("""
        p.scalars = vec4(f, i, u, b); p.vectors = vec4(v2.y, v3.z, v4.w, points[1].y);
        p.items = vec4(fs[2], is[1], us[1], bs[1]);""", """
const int THREE = 3;
#define TWO 2
const float TAU = 2.0 * acos(-1.0);
uniform float f = TAU / 4.0;  // [0, 1] The range bounds only the slider
uniform int i = -(1 << 4), zero;
uniform uint u = 7u;          /* [1, 9] */
uniform bool b = THREE > TWO; // Only help
uniform vec2 v2 = vec2(1, 2);
uniform vec3 v3 = normalize(vec3(0, 0, 2)); // [color] A tint
uniform vec4 v4;
uniform float fs[THREE] = float[](1, 2, 3);
uniform int[TWO] is = {4, 5};
uniform uint us[2] = uint[2](6u, 4000000000u);
uniform bool bs[2] = bool[](false, true);
uniform vec2 points[2] = {vec2(8, 9),
                          vec2(10, 11)};
uniform vec3 unused[2] = vec3[](vec3(1), vec3(2, 3, 4));
uniform float idle = 0.1;""", "vec4 scalars, vectors, items;"))
    assert motes("status")["params"] == {
        "f": pytest.approx(np.pi / 2), "i": -16, "zero": 0, "u": 7, "b": True, "v2": [1, 2],
        "v3": [0, 0, 1], "v4": [0, 0, 0, 0], "fs": [1, 2, 3], "is": [4, 5], "us": [6, 4000000000],
        "bs": [False, True], "points": [[8, 9], [10, 11]], "unused": [[1, 1, 1], [2, 3, 4]], "idle": 0.1}
    motes("step")
    got = fields(motes)
    assert got["scalars"][1:] + got["vectors"] + got["items"] == [-16, 7, 1, 2, 1, 0, 11, 3, 5, 4e9, 1]

    for line in ("f 50", "i 3", "u 9", "b false", "v2 3,4", "v3 5", "v4 1,2,3,4", "fs[2] 8", "is 1,-2",
                 "us[1] 12", "bs[1] off", "points[1] 6,7", "idle 2"):
        motes("set " + line)
    motes("step")
    got = fields(motes)
    assert got["scalars"] + got["vectors"] + got["items"] == [50, 3, 9, 0, 4, 5, 4, 7, 8, -2, 12, 0]
    for line, words in (("i 1.5", "whole"), ("u -1", "whole"), ("b 2", "true or false"), ("f nan", "finite"),
                        ("v3 1,2", "3 numbers"), ("fs[3] 1", "fs[2]"), ("f[0] 1", "not an array"),
                        ("idel 1", "'idle'"), ("f 0,5", "point")):
        assert words in motes.refuses("set " + line)
    motes("unset is[1]")
    motes("unset fs")
    assert (motes.get("is"), motes.get("fs"), motes.get("f")) == ([1, 5], [1, 2, 3], 50)


def test_random(live):
    text = """#include <motes/random.glsl>
struct Particle { vec3 position; vec4 four; vec2 two; float again, other, normal; uint bits; };
#pragma motes passes first second
void spawn(inout Particle p) { p.position = random3(); }
void first(inout Particle p) {
    p.four = random4(); p.two = random2(); p.again = random1(); p.normal = random_normal();
    p.bits = random_uint();
}
void second(inout Particle p) { p.other = random1(); }
"""
    count = 6000
    motes = start(live, text, count=count)

    def step():
        motes("step")
        got = motes.particles()
        return got, np.column_stack([got["four"], got["two"], got["again"], got["other"]])

    got, first = step()
    _, second = step()
    motes("count 3000")
    motes(f"count {count}")
    assert np.array_equal(motes.particles()["position"], got["position"]), "spawn ignores the step"
    motes("count 100")
    motes("reset")
    assert np.array_equal(step()[1], first[:100]), "the count plays no part"
    for line in ("set simulation.seed 2", f"count {count}", "reset"):
        motes(line)
    _, reseeded = step()

    streams = np.column_stack([got["position"], first, second, reseeded, np.roll(first, 1, axis=0)])
    assert streams.min() >= 0 and streams.max() < 1
    limit = 5 / np.sqrt(count)
    assert np.abs(np.corrcoef(streams.T) - np.eye(streams.shape[1])).max() < limit
    assert np.abs(np.sort(streams, axis=0).T - np.linspace(0, 1, count)).max() < limit / 2
    squares = np.histogram2d(first[:, 0], first[:, 1], 10, [[0, 1], [0, 1]])[0]
    assert 50 < ((squares - count / 100) ** 2).sum() / (count / 100) < 170
    bits = got["bits"].astype(np.uint64)[:, None] >> np.arange(32, dtype=np.uint64) & np.uint64(1)
    assert np.abs(bits.mean(axis=0) - 0.5).max() < limit / 2
    normal = got["normal"]
    assert abs(normal.mean()) < limit and abs(normal.std() - 1) < limit
    assert (np.abs(normal) > 2).mean() == pytest.approx(0.0455, abs=0.015)


@pytest.mark.parametrize("pragma", ["", "#pragma motes neighbours radius=0.1 box=1"])
def test_passes_load_the_state_before_each(live, pragma):
    search = "for_each_neighbour(n) p.position.x += 0.0;" if pragma else ""
    motes = start(live, f"""#include <motes/random.glsl>
struct Particle {{ vec3 position; float a; }};
{pragma}
#pragma motes passes shift twice:still shift
void spawn(inout Particle p) {{ p.position = random3(); p.a = float(sim.id + 1u); }}
void shift(inout Particle p) {{ p.a = motes_load(sim.id + 1u).a; {search} }}
void twice(inout Particle p) {{ p.a *= 2.0; }}
void update(inout Particle p) {{ p.a = -1.0; }}""", count=600)
    motes("step")
    assert motes.particles()["a"].tolist() == [*range(6, 1201, 2), 0, 0]


def test_own_main_with_shared_memory(live):
    motes = start(live, """
struct Particle { vec3 position; float a; float sum; };
#ifdef WIDE
layout(local_size_x = 64) in;
#else
layout(local_size_x = 12,
       local_size_y = 4) in;
#endif
shared float tile[48];
void spawn(inout Particle p) { p.a = float(sim.id); p.sum = -1.0; }
void main() {
    Particle p = motes_load(sim.id);
    p.sum = 0.0;
    for (uint first = 0u; first < sim.count; first += 48u) {
        tile[gl_LocalInvocationIndex] = motes_load(first + gl_LocalInvocationIndex).a;
        barrier();
        for (int i = 0; i < 48; i++) p.sum += tile[i];
        barrier();
    }
    p.a += 1.0;
    if (sim.id != 7u) motes_store(p);
}""", count=100)
    motes("step")
    got = motes.particles()
    assert got["sum"].tolist() == [-1 if i == 7 else 4950 for i in range(100)]
    assert got["a"].tolist() == [i + (i != 7) for i in range(100)]


def test_includes_version_and_extensions(live):
    write("parts/outer.glsl", '#version 430\n#pragma once\n#include "inner.glsl"\n'
                              "float outer() { return inner() + gain; }")
    write("parts/inner.glsl", "#extension GL_ARB_gpu_shader5 : enable\n#include <motes/random.glsl>\n"
                              "uniform float gain = 2.0;\nfloat inner() { return float(__VERSION__); }")
    motes = start(live, """// A title may come first.
#version 440 core
#include "parts/outer.glsl"
#include "parts/../parts/inner.glsl"
#include <motes/random.glsl>
#ifdef GL_NOBODY_has_this
#extension GL_NOBODY_has_this : require
#error the buffer is not uniform
#endif
#ifdef GL_ARB_gpu_shader5
#extension GL_ARB_gpu_shader5 : require
#endif
#if 0
void spawn(inout Particle p) { p.a = 1000.0; }
#endif
""" + shader("p.a += outer();"))
    motes("step")
    assert fields(motes)["a"] == 442


def test_code_under_if_0_is_not_read(live):
    motes = start(live, shader("""
#if 0
for now we do nothing (
#ifdef A
for_each_neighbour(n) {
#else
barrier();
#endif
#elif 1
for (int i = 0; i < 3; i++) {
#else
for (int i = 0; i < 5; i++) {
#endif
p.a += 1.0; }""", "#if 0\nlayout(local_size_x = 8) in;\nvoid main() {}\n#define a b\n#endif"))
    motes("step")
    assert fields(motes)["a"] == 3


def test_the_host_takes_no_plain_names(live):
    macros = ("x y z w i id p2 slot word member site walk step time dt box cells size "
              "color value index spot hits next end before bits type quad mask row centre PI X").split()
    motes = start(live, f"""
struct Particle {{ vec3 position; float X, member, slot, id, length, x; }};
uniform float seed = 1.0, count = 2.0, radius = 9.0, N = 3.0;
#pragma motes neighbours radius=radius box=1
float hash(float v) {{ return v; }}
float random1() {{ return 5.0; }}
void work(inout Particle p) {{ p.X = seed + count + N + hash(random1()); p.length = 4.0; }}
void tally(inout Particle p) {{ p.id += 1.0; }}
{"".join(f"#define {name} 1 1{chr(10)}" for name in macros)}
void update(inout Particle q) {{ float min, max; work(q); for_each_neighbour(other) tally(q); }}
""")
    motes("step")
    got = fields(motes)
    assert (got["X"], got["length"], got["id"]) == (11, 4, 7)


def test_neighbours_and_loads_behind_macros(live):
    head = "#pragma motes neighbours radius=9 box=1\n"
    counting = "{ float k = 0.0; for_each_neighbour(n) k += 1.0; return k; }"
    text = shader("p.a = CALL(others);", head + f"#define CALL(f) f()\nfloat others() {counting}")
    motes = start(live, text)
    motes("step")
    assert fields(motes)["a"] == 7
    edit(motes, shader("p.a += others();", head + f"#define MAKE(f) float f() {counting}\nMAKE(others)"))
    motes("step")
    assert fields(motes)["a"] == 14


def test_anything_may_sit_under_if_or_come_from_a_macro(live):
    write("wind.glsl", """#ifndef WIND_H
#define WIND_H
#include <motes/random.glsl>
uniform float gust = 2.0; // [0.0f, 9.0f] Gust
#ifdef WITH_PICTURE
uniform sampler2D picture;
#include "absent.glsl"
#endif
#endif""")
    motes = start(live, """#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shading_language_include : require
#define FILE "wind.glsl"
#include FILE
#define REAL float
#define PARAMETER(name, value) uniform REAL name = value;
#define RULE(name) void name(inout Particle p)
#define REACH (3.0 * 3.0)
#define PASSES look add:still
struct Particle {
    vec3 position;
#if REAL_IS_NOT_A_NUMBER
    mat3 unused;
#else
    REAL a, b;
#endif
};
const int PAIRS = 2;
PARAMETER(gain, 3.0)
uniform REAL list[2 * PAIRS - 1];
#ifndef OLD
#pragma motes neighbours radius=REACH box=1
#pragma motes passes PASSES
float count()
#else
#pragma motes dt 5
layout(local_size_x = 8) in;
void main() {}
float old_count()
#endif
{ float k = 0.0; for_each_neighbour(n) k += 1.0; return k; }
RULE(spawn) { p.b = 100.0; }
RULE(look) { p.a = count(); }
RULE(add) { p.b += gain * gust; }
""")
    motes("step")
    assert motes("status")["params"] == {"gust": 2, "gain": 3, "list": [0, 0, 0]}
    assert fields(motes) == {"position": [0, 0, 0], "a": 7, "b": 106}


def test_the_drivers_macros_are_true_to_it(live):
    # In code, a name that no #if has replaced reaches the driver, so it says what is true.
    names = ["GL_core_profile", "GL_ES", "GL_ARB_gpu_shader5", "GL_NV_gpu_shader5", "GL_MESA_shader_integer_functions",
             "GL_NOBODY_has_this"]
    checks = "".join(f"\n#if defined({name})\np.a += float({name}); p.b += 1.0;\n#else\nint {name};\n#endif\n"
                     for name in names)
    motes = start(live, shader(checks, fields="float a, b;"))
    motes("step")
    assert 2 <= fields(motes)["a"] == fields(motes)["b"] <= 4


def test_a_helper_may_share_a_name_with_an_entry_point(live):
    motes = start(live, """struct Particle { vec3 position; float a, b; };
#pragma motes neighbours radius=9 box=1
float shade(float x) { return 2.0 * x; }
vec3 draw_radius(vec3 tint, Particle p) { return tint + motes_load(0u).a; }
void update(inout float x) { x += 1.0; }
float spawn() { return motes_load(1u).b; }
void update(inout Particle p) { for_each_neighbour(n) update(p.a); p.a += spawn(); }
vec4 shade(Particle p) { return vec4(shade(motes_load(0u).a)); }
void spawn(inout Particle p) { p.b = shade(5.0); update(p.b); }
""")
    motes("step")
    motes("save picture.png")
    assert (fields(motes)["a"], fields(motes)["b"]) == (18, 11)


def test_a_macro_may_rename_an_entry_point(live):
    motes = start(live, shader("p.a += 1.0;", "#define update move\n#define spawn begin\n"
                               "void spawn(inout Particle p) { p.a = 5.0; }"))
    motes("step")
    assert fields(motes)["a"] == 6


def test_libraries_on_the_include_path(live, monkeypatch, tmp_path):
    monkeypatch.setenv("MOTES_INCLUDE_PATH", f"absent::{tmp_path}/libraries")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    write(tmp_path / "libraries/kit/math/one.glsl", "#ifndef FNC_ONE\n#define FNC_ONE\n#define one() 1.0\n#endif")
    write(tmp_path / "libraries/kit/two.glsl", '#include "math/one.glsl"\nfloat two() { return one() + one(); }')
    write(tmp_path / "config/motes/include/kit/two.glsl", "#error the variable comes first")
    write(tmp_path / "config/motes/include/mine.glsl", "float mine() { return 10.0; }")
    text = shader("p.a = two() + mine();", '#include <kit/two.glsl>\n#include "mine.glsl"')
    motes = start(live, text)
    motes("step")
    assert fields(motes)["a"] == 12
    assert "late.glsl" in spoil(motes, "#include <late.glsl>\n" + text)[0]["message"]
    edit(motes, "uniform int late;", tmp_path / "libraries/late.glsl")
    assert motes.get("late") == 0


def test_a_lone_copy_takes_the_branches_that_hold(live):
    write("part.glsl", "float part() { return 100.0; }")
    write("rule.comp", shader("p.a = part() + plain + made;", """#ifndef GL_core_profile
#error the driver was not asked
#include "part.glsl"
uniform float plain = 7.0;
#else
#include "part.glsl"
uniform float plain;
#endif
#define PARAMETER(name) uniform float name;
PARAMETER(made)"""))
    built = plugin("MOTES_PARAMS(params)", 'static const motes_param params[] = {{"plain", "20"}, {"made", "3"}};')
    assert "--set made=3" in run("new", "baked", "--shader", "--from", built, headless=False).stdout
    run("new", "copied", "--shader", "--from", "rule.comp", headless=False)
    write("part.glsl", "#error the copies need no other file")
    for name, value in (("baked.comp", 120), ("copied.comp", 100)):
        motes = live(name, "-n", 8)
        motes("step")
        assert fields(motes)["a"] == value


def test_colour_alpha_and_radius(live):
    def picture():
        motes("save picture.png")
        return np.asarray(Image.open("picture.png").convert("RGB")).astype(int)

    spawn = "void spawn(inout Particle p) { p.color = vec3(0, 9, 0); }\n"
    motes = start(live, shader("", spawn, "vec3 color;"), "--set", "render.bloom=0", count=1)
    motes("set render.exposure 0.05")  # Bright light pales toward white.
    dot = picture()
    assert dot[..., 1].sum() > 2 * dot[..., 0].sum()
    edit(motes, shader("p.color.r += 1.0;", spawn + """uniform float alpha = 1.0;
vec4 shade(Particle p) { return vec4(9, 0, 0, alpha); }
float draw_radius(in Particle p) { return 0.5; }""", "vec3 color;"))
    disc = picture()
    assert disc[..., 0].sum() > 2 * disc[..., 1].sum() and disc.any(2).sum() > 2 * dot.any(2).sum()
    motes("set alpha 0")
    motes("step")
    assert not picture().any() and fields(motes)["color"] == [1, 9, 0]


def test_shaders_as_people_save_them(live):
    clean = shader("p.a = K + k;", "#define K \\\n  2.0\nuniform float k = 3.0; // [0, 9] Stärke")
    motes = start(live, clean)
    for variant in (b"\xef\xbb\xbf" + clean.replace("\n", "\r\n").encode(), clean.replace("\n", "\r"),
                    clean.encode("latin-1"), clean.replace(" ", "\u00a0"), clean.rstrip() + " // end",
                    clean.replace("\n", " \t\n"), "/* for (;;) \"\n uniform buffer */" + clean):
        assert edit(motes, variant)["params"] == {"k": 3}
        motes("reset")
        motes("step")
        assert fields(motes)["a"] == 5


def test_a_library_may_hold_functions_for_fragment_shaders(live):
    library = ("float edge(vec2 at) { return length(dFdx(at)) + fwidth(at.x); }\n"
               "float dFdy(float x) { return 2.0 * x; }")
    motes = start(live, shader("p.a = dFdy(3.0);", library))
    motes("step")
    assert fields(motes)["a"] == 6
    assert "only for fragment shaders" in spoil(motes, shader("p.a = edge(p.position.xy);", library))[0]["message"]
