"""Short cuts that the host takes must never show in a result."""

import os

import pytest
from PIL import Image

from drivers import DRIVERS
from editing import fields, shader
from harness import write

pytestmark = [pytest.mark.gpu, pytest.mark.unsanitized]

WAYS = [
    "void update(inout Particle p) { p = Particle(vec3(0), 7.0); }",
    "void spawn(inout Particle p) { p.a = 0.0; }\nParticle made() { return Particle(vec3(0), 7.0); }\n"
    "void update(inout Particle p) { p = made(); }",
    "const Particle K = Particle(vec3(0), 7.0);\nvoid update(inout Particle p) { p = K; }",
    "void deep(inout Particle q);\nvoid update(inout Particle p) { deep(p); }\n"
    "void deep(inout Particle q) { q.a = 7.0; }",
    "void deep(inout Particle q) { q.a = 7.0; }\nvoid near(inout Particle q) { deep(q); }\n"
    "void update(inout Particle p) { near(p); }",
    "#define FIELD a\nvoid update(inout Particle p) { p.FIELD = 7.0; }",
    "#define NAME deep\nvoid NAME(inout Particle q) { q.a = 7.0; }\nvoid update(inout Particle p) { deep(p); }",
    "#define SAME(x) x\nSAME(void deep(inout Particle q) { q.a = 7.0; })\nuniform float u;\n"
    "void update(inout Particle p) { deep(p); }",
]


def test_every_way_of_changing_a_field_is_stored(live):
    motes = live("-n", 1)
    for number, way in enumerate(WAYS):
        motes("use " + write(f"way{number}.comp", "struct Particle { vec3 position; float a; };\n" + way))
        motes("step")
        assert motes("inspect 0")["fields"]["a"] == 7, way


def test_the_matrices_are_there_however_they_are_named(live):
    write("lens.glsl", "float lens() { return sim.projection[1][1]; }")
    ways = [("", "sim.view[3][3]"), ('#include "lens.glsl"', "lens()"),
            ("#define OF(name) sim.name", "OF(view)[3][3]"), ("#define OF(a, b) a##b", "sim.OF(vi, ew)[3][3]")]
    motes = live("-n", 1)
    for number, (before, value) in enumerate(ways):
        motes("use " + write(f"way{number}.comp", shader(f"p.a = {value};", before)))
        motes("step")
        assert fields(motes)["a"] > 0.5, value


def test_a_global_variable_starts_afresh_for_each_particle_drawn(live):
    path = write("global.comp", """
    struct Particle { vec3 position; };
    float light = 0.0;
    void update(inout Particle p) {}
    vec4 shade(Particle p) { light += 1.0; return vec4(1.0, 1.0, 1.0, light - 1.0); }
    """)
    # Only on hardware, and from 2²¹ particles, does one invocation draw several.
    motes = live(path, "-n", 2**21, "--size", "32x32", env={**os.environ, **DRIVERS["fake"]})
    motes("save shown.png")
    motes("count 1")
    motes("save blank.png")
    with open("shown.png", "rb") as shown, open("blank.png", "rb") as blank:
        assert shown.read() == blank.read()


def test_frames_go_on_while_a_new_shader_compiles_and_a_saved_picture_waits_for_it(live):
    text = """
    struct Particle { vec3 position; %s };
    uniform %s tint = %s;
    void update(inout Particle p) {}
    vec4 shade(Particle p) { return vec4(%s, 1.0); }
    """
    motes = live(write("tint.comp", text % ("", "float", "1.0", "tint, 0.0, 0.0")), "-n", 999, "--size", "32x32")
    motes("set render.exposure 0.02")  # Bright light pales toward white.
    for channel, edit in [(1, ("", "vec3", "vec3(0, 1, 0)", "tint")), (2, ("int a;", "int", "1", "0, 0, tint"))]:
        motes("time frame 2")
        write("tint.comp", text % edit)
        motes("time frame 2")
        motes("save tint.png")
        lit = [high > 0 for _, high in Image.open("tint.png").convert("RGB").getextrema()]
        assert lit == [c == channel for c in range(3)]
