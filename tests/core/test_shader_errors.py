"""A mistake is reported at its own file and line, in the user's words, and costs nothing."""

import re

import pytest

from editing import STRUCT, edit, fields, marked, shader, spoil, start
from harness import run, write

pytestmark = pytest.mark.gpu

UPDATE = "void update(inout Particle p) {}\n"
GRID = "#pragma motes neighbours radius=1 box=1\n"


def among(line):
    return STRUCT + line + "\n" + UPDATE


# Each mistake is on the line that has //!.
OWN_MESSAGES = [
    ("\n" + STRUCT.strip() + "//!", "no update function"),
    ("//!\n" + UPDATE, "no struct Particle"),
    ("struct Particle { vec3 p; }; //!\n" + UPDATE, "needs a field `vec3 position`"),
    ("struct Particle {\nvec2 position; //!\n};" + UPDATE, "must be a vec3"),
    ("struct Particle {\nvec3 position[2]; //!\n};" + UPDATE, "must be a vec3"),
    ("struct Particle { vec3 position;\nmat5 m; //!\n};" + UPDATE, "unsupported field type 'mat5'"),
    ("struct Particle { vec3 position;\nfloat a[]; //!\n};" + UPDATE, "needs a size"),
    ("struct Particle { vec3 position;\nfloat a[1 - 1]; //!\n};" + UPDATE, "needs a size"),
    ("struct Particle { vec3 position;\nfloat a[256]; //!\n};" + UPDATE, "256 fields"),
    ("struct Particle { vec3 position;\nint a[200][200][200][200]; //!\n};" + UPDATE, "256 fields"),
    ("struct Particle { vec3 position;\ndmat4 a[32]; //!\n};" + UPDATE, "4096 bytes"),
    ("struct Particle { vec3 position; int a[2];\nint a; //!\n};" + UPDATE, "declared twice"),
    ("struct Particle { vec3 position; int a;\nint a; //!\n};" + UPDATE, "declared twice"),
    ("struct Particle {\nvec3 position //!\n};" + UPDATE, "expected ';'"),
    ("struct Particle { vec3 position;\n} //!\n" + UPDATE, "expected ';'"),
    ("#define T sampler2D\nstruct Particle { vec3 position; T a; }; //!\n" + UPDATE, "unsupported field type"),
    (among(STRUCT.strip() + "//!"), "declared twice"),
    (among("#define U(t) uniform t k;\nU(dmat4) //!"), "unsupported parameter type"),
    (among('#define F "absent"\n#include F //!'), "absent is missing"),
    (among("#error stop here //!"), "stop here"),
    (among("#define H #\nH define for while //!"), "out of place"),
    (among("#ifdef TILED\nlayout(local_size_x = 8) in;\n#endif\nvoid main() {} //!"), "local_size_x"),
    (among("#if 1 //!"), "no #endif"),
    (among("#endif //!"), "no #if"),
    (among("/* //!"), "never closed"),
    (among("void f() { //!"), "never closed"),
    (among("} //!"), "closes nothing"),
    (among("float k = \u22121.0; //!"), "not ASCII"),
    (among("\x1b[32m //!"), "control character"),
    ("#version 330 core //!\n" + among(""), "430"),
    (among("uniform dmat4 m; //!"), "unsupported parameter type 'dmat4'"),
    (among("uniform float k[int(2.5)]; //!"), "whole numbers"),
    (among("uniform float k[0]; //!"), "1 to 1024"),
    (among("uniform float k = 1.0 //!\nfloat f() { return k; }"), "expected ';'"),
    (among("uniform float k; // [1, 0] //!"), "bad annotation"),
    (among("uniform float k; // [0, one] //!"), "bad annotation"),
    (among("uniform float k; // [0, 1 //!"), "bad annotation"),
    (among("uniform float k; // [color] //!"), "vec3"),
    (among("uniform float motes_k; //!"), "reserved"),
    (among("uniform samplerCube map; //!"), "reserved"),
    (among("layout(rgba8) writeonly uniform image2D map; //!"), "reserved"),
    (among("uniform Block { float k; }; //!"), "reserved"),
    (among("layout(std430) buffer B { float k[]; }; //!"), "reserved"),
    (among("#pragma motes neighbors //!"), "reserved; did you mean 'neighbours'"),
    (among("#pragma motes neighbours radius=1 wrap //!"), "bad pragma"),
    (among("#pragma motes neighbours radius=0 box=1 //!"), "bad pragma"),
    (among("uniform float reach;\n#pragma motes neighbours radius=raech box=1 //!"), "'reach'"),
    (among("uniform vec2 b;\n#pragma motes neighbours radius=1 box=b //!"), "a float or a vec3"),
    (among("#pragma motes dt -1 //!"), "bad pragma"),
    (among("#pragma motes dt 1\n#pragma motes dt 2 //!"), "twice"),
    (among("#pragma motes passes update:fast //!"), "bad pragma"),
    (among("#pragma motes passes updat //!"), "'update'"),
    (STRUCT + "void update(Particle p) {} //!", "void update(inout Particle p)"),
    (STRUCT + "void update(inout vec3 p) {} //!", "void update(inout Particle p)"),
    (among("#pragma motes passes f\nvoid f(int i) {} //!"), "void f(inout Particle p)"),
    (among("vec3 shade(Particle p) { return vec3(1); } //!"), "vec4 shade(Particle p)"),
    (shader("\nfor_each_neighbour(n) {} //!\n"), "#pragma motes neighbours"),
    (shader("\nfor_each_neighbour(a, b) {} //!\n", GRID), "one name"),
    (among(GRID + "void f() { for_each_neighbour(n) {} }\nvoid spawn(inout Particle p) { f(); } //!"),
     "only for passes"),
    (among("void spawn(inout Particle p) { p = motes_load(0u); } //!"), "motes_load"),
    (STRUCT + "void update(inout Particle p) { barrier(); } //!", "own main"),
    (among("uint me = sim.id; //!"), "the global 'me'"),
    (among("#include <motes/random.glsl>\nvec2 a = vec2(0), b = vec2(1, random1()); //!"), "the global 'b'"),
    (among("#define ME sim.id\nuint f() { return ME; }\nuint a[2] = uint[](1u, f()); //!"), "the global 'a'"),
    (among("Particle first = motes_load(0u); //!"), "the global 'first'"),
    (STRUCT + "void main() {} //!", "local_size_x"),
    (among("layout(local_size_x = 8) in; //!"), "own main"),
    (shader("for (RANGE) {} //!\n", "#define RANGE int i = 0; i < 2"), "for (start; test; next)"),
]

DRIVER_MESSAGES = [
    (shader("\np.a = nonesuch; //!\n"), "nonesuch"),
    (shader("\np.nonesuch = 1.0; //!\n"), "nonesuch"),
    (shader("\np.a = 1.0 +* 2.0; //!\n"), ""),
    (shader("\nfor (int i = 0;\n i < nonesuch; //!\n i += 2) {}"), "nonesuch"),
    (shader("\nfor (int i = 0; i < 3; i++)\np.a = nonesuch; //!\n"), "nonesuch"),
    (shader("for_each_neighbour(\nn\n) {\np.a = n.nonesuch; //!\n}", GRID), "nonesuch"),
    (shader("p.a = SUM(1.0,\n2.0\n);\n\np.a = nonesuch; //!\np.a++;\n", "#define SUM(a, b) \\\na + b"),
     "nonesuch"),
    (shader("\nmotes_print(p); //!\n"), ""),
    (among("/* one\ntwo */\n#line 500\nfloat k = nonesuch; //!"), "nonesuch"),
    (among("void spawn(inout Particle p) {\np.a = nonesuch; //!\n}"), "nonesuch"),
    (among("vec4 shade(Particle p) {\nreturn nonesuch; //!\n}"), "nonesuch"),
    (among("float sim; //!"), "sim"),
    (shader("\np.a = BAD(1.0); //!\n", "#define BAD(x) x + nonesuch"), "nonesuch"),
    (shader("p.a = SUM(1.0,\nnonesuch); //!\n", "#define SUM(a, b) a + b"), "nonesuch"),
    ("#extension GL_NOBODY_has_this : require //!\n" + among(""), "NOBODY_has_this"),
    ("#version 990 //!\n" + among(""), ""),
]


def check(problems, text, words, path="rule.comp"):
    first = problems[0]
    line = marked(text)
    assert (first["file"], first["line"], first["source"]) == (path, line, text.split("\n")[line - 1])
    assert words in first["message"], text
    for problem in problems:
        assert "shaders/" not in problem["file"], problems
        assert not re.search(r"MOTES_|motes_(?!k\b|Neighbour|load|store|print\b)", problem["message"]), problems


@pytest.mark.parametrize("cases", [OWN_MESSAGES, DRIVER_MESSAGES], ids=["own", "driver"])
def test_each_mistake_is_placed_and_the_run_goes_on(live, cases):
    motes = start(live, shader("p.a += 1.0;"))
    for text, words in cases:
        check(spoil(motes, text), text, words)
        motes("step")
    assert fields(motes)["a"] == len(cases)
    edit(motes, shader("p.a += 1.0;"))


def test_through_nested_includes(live):
    files = {"rule.comp": '// One\n#include "a/b.glsl"\n' + shader("p.a = b();") + "float z = 1.0;\n",
             "a/b.glsl": '#include <motes/random.glsl>\n#include "c.glsl"\n\nfloat b() { return c() + 1.0; }',
             "a/c.glsl": "/*\n\n*/\r\nfloat c() {\r\n    return 1.0;\r\n}"}
    for path, text in files.items():
        write(path, text)
    motes = start(live, files["rule.comp"])
    for path, text in files.items():
        for mistake in ("nonesuch", "1.0 1.0"):
            bad = re.sub(r"1\.0(;[^\r\n]*)", mistake + r"\1 //!", text)
            check(spoil(motes, bad, path), bad.replace("\r", ""), "", path)
        edit(motes, text, path)
    for text, words in (('\n#include "b.glsl" //!', "include cycle"), ('\n#include "d.glsl" //!', "a/d.glsl"),
                        ("\n#include <motes/nonesuch.glsl> //!", "nonesuch.glsl")):
        check(spoil(motes, text, "a/c.glsl"), text, words, "a/c.glsl")
    assert "UTF-8" in spoil(motes, files["a/c.glsl"].encode("utf-16"), "a/c.glsl")[0]["message"]


@pytest.mark.parametrize("link", [" + sim.dt", ".x"])
def test_code_too_deep_for_the_driver_is_refused(link):
    write("rule.comp", shader(f"p.a = p.a{link * 100000};"))
    assert re.match("rule.comp:3: error: .*too deep.* 16000", run("rule.comp", "--steps", 1, status=1).stderr)


def test_at_start_up():
    write("rule.comp", shader("p.a = nonesuch;"))
    lines = run("rule.comp", "--steps", 1, status=1).stderr.splitlines()
    assert re.match("rule.comp:3: error: .*nonesuch", lines[0])
    assert lines[1].endswith("| void update(inout Particle p) { p.a = nonesuch; }")
