"""Loops share a budget. Those marked gpu end by themselves, should the guard fail."""

from pathlib import Path

import numpy as np
import pytest

from editing import STRUCT, edit, fields, is_software, marked, shader, spoil, start
from harness import run, write

BUDGET = ("--set", "simulation.loop_budget=1000")
HELPERS = """uniform int which, many = 5000;
#define REPEAT(i, n) for (int i = 0; i < n; i++) // macro
#define BACK i--
#define IO inout
#define JOIN(a, b) a##b
#define RANGE int i = 0; i < many; i++
#define MAKE(name) void name(inout int i) { i--; }
MAKE(made_back)
int grows = 0;
void grow() { grows++; }
void back(inout int i) { i--; }
void hidden_back(IO int i) { i--; }
"""

# Each runs about `many` rounds. Some look as if they ran three.
LONG = [
    "for (int i = 0; i < many; i++) k++;",
    "for (int i = 1; i <= many; ++i) k++;",
    "for (uint i = 4294967200u; i < 4294967271u; i++) for (uint j = 4294967200u; j < 4294967271u; j++) k++;",
    "for (int i = -9; i < many - 9.5; i++) k++;",
    "for (;;) if (++k > many) break;",
    "while (k < many) k++;",
    "while (++k < many);",
    "do k++; while (k < many);",
    "while (k < many) {\nfor (int i = 0; i < 3; i++) p.a += 1.0;\nk++; }",
    "for (int i = 0; i < 3; i++) if (++k < many) i--;",
    "for (int i = 0; i < 3; i++) if (++k < many) (i) = 0;",
    "for (int i = 0; i < 3; i++) if (++k < many) BACK;",
    "for (int i = 0; i < 3; i++) if (++k < many) back(i);",
    "for (int i = 0; i < 3; i++) if (++k < many) hidden_back(i);",
    "for (int i = 0; i < 3; i++) if (++k < many) made_back(i);",
    "for (int i = 0; i < 3; i++) if (++k < many) JOIN(ba, ck)(i);",
    "JOIN(whi, le) (k < many) k++;",
    "for (RANGE) k++;",
    "for (int i = 0; i < bound; i++) if (++k < many) bound++;",
    "for (int i = 0; i < pair.x; i++) if (++k < many) pair[0]++;",
    "for (int i = 0; i < grows + 1; i++) if (++k < many) grow();",
]


def assert_stopped(motes, text, mark, command="step", path="rule.comp"):
    error = motes.refuses(command)
    assert error.startswith(f"{path}:{marked(text, mark)}: error: ") and "loop" in error, (mark, error)
    return error


@pytest.mark.gpu
def test_every_long_loop_is_stopped_and_named(live):
    included = "int spin(int n) {\n    int k = 0;\n    while (k < n) k += 1; // included\n    return k;\n}"
    write("spin.glsl", included)
    cases = [*LONG, "REPEAT(i, many) k++;", "k = spin(many);"]
    text = shader("int k = 0, bound = 3; ivec2 pair = ivec2(3);\n" +
                  "".join(f"if (which == {i}) {{ /*{i}*/ {loop} }}\n" for i, loop in enumerate(cases)) +
                  "p.a = float(k);", '#include "spin.glsl"\n' + HELPERS)
    motes = start(live, text, *BUDGET)
    for i, loop in enumerate(cases):
        motes(f"set which {i}")
        if "spin" in loop:
            error = assert_stopped(motes, included, "// included", path="spin.glsl")
        else:
            error = assert_stopped(motes, text, "// macro" if "REPEAT" in loop else f"/*{i}*/")
        assert "1000" in error and fields(motes)["a"] == 0
    for budget in (100000, 0):
        motes(f"set simulation.loop_budget {budget}")
        motes("reset")
        motes("step")
        assert fields(motes)["a"] == 5000


@pytest.mark.gpu
def test_the_only_loop_is_named(live):
    text = shader("\nfor (int i = 0; i < many; i++) p.a += 1.0; //!\n", "uniform int many = 5000;")
    motes = start(live, text, *BUDGET)
    assert_stopped(motes, text, "//!")
    assert fields(motes)["a"] == 0


@pytest.mark.gpu
def test_the_clock_stops_at_the_step_that_failed(live):
    text = shader("\nif (sim.step == 70u) for (int i = 0; i < many; i++) p.a *= 1.5; //!\np.a++;", HELPERS)
    motes = start(live, text, *BUDGET, "--dt", 0.25, count=1000)
    motes("resume")
    assert_stopped(motes, text, "//!", "step 200")
    status = motes("status")
    assert (status["step"], status["time"], status["paused"], status["errors"]) == (70, 17.5, True, [])
    assert status["faults"][0]["line"] == marked(text) and status["history"] == [0, 60]
    assert set(motes.particles()["a"]) == {70}
    motes("set many 0")
    assert motes("step 2")["step"] == 72 and motes("status")["faults"] == []
    assert set(motes.particles()["a"]) == {72}


@pytest.mark.gpu
def test_the_budget_is_shared_and_exact(live):
    text = shader("for (int i = 0; i < many; i++) p.a += 1.0;\nint k = 0; while (k < 400) k++;", HELPERS)
    motes = start(live, text, *BUDGET, "--set", "many=600")
    motes("step 3")
    motes("set many 601")
    assert "budget of 1000" in motes.refuses("step")


@pytest.mark.gpu
def test_in_spawn_and_shade(live):
    loop = "float k = 0.0;\nwhile (k < float(many)) k += 1.0; "
    text = shader("", HELPERS + f"void spawn(inout Particle p) {{ {loop} // spawn\n p.a = k; }}\n"
                  f"vec4 shade(Particle p) {{ {loop} // shade\n return vec4(k); }}")
    motes = start(live, text, *BUDGET, "--set", "many=10")
    motes("step 3")
    motes("set many 5000")
    assert_stopped(motes, text, "// spawn", "reset")
    assert_stopped(motes, text, "// spawn", "count 20")
    assert spoil(motes, text.replace("float a;", "float a, b;"))[0]["line"] == marked(text, "// spawn")
    assert_stopped(motes, text, "// shade", "save picture.png")
    assert fields(motes)["a"] == 10 and motes("status")["step"] == 3
    assert motes("status")["history"] == [0]  # An edit that failed leaves no copy, as in a replay.
    motes("set many 10")
    motes("save picture.png")


@pytest.mark.gpu
def test_a_collapsed_cloud(live):
    text = shader("\nfor_each_neighbour(n) p.a += 1.0; //!\n", "#pragma motes neighbours radius=0.1 box=1\n"
                  "void spawn(inout Particle p) { p.a = float(sim.id); }")
    motes = start(live, text, *BUDGET, count=1200)
    assert "collapsed" in assert_stopped(motes, text, "//!")
    assert np.array_equal(motes.particles()["a"], np.arange(1200))
    motes("set simulation.loop_budget 2000")
    motes("step")
    assert np.array_equal(motes.particles()["a"], np.arange(1200) + 1199)


@pytest.mark.gpu
def test_barriers_stay_together(live):
    text = """struct Particle { vec3 position; float a; };
uniform int rounds = 4, lone;
layout(local_size_x = 64) in;
shared float passed[64];
void meet() { barrier(); }
void main() {
    Particle p = motes_load(sim.id);
    uint me = gl_LocalInvocationIndex;
    int turn = 0;
    while (turn++ < rounds) { // outer
        if (me == 37u) for (int i = 0; i != lone; i++) p.a *= 1.0; // inner
        passed[me] = p.a + float(me);
        meet();
        p.a = passed[(me + 1u) % 64u];
        meet();
    }
    motes_store(p);
}"""
    motes = start(live, text, *BUDGET, count=640)
    motes("set lone 5000")
    assert_stopped(motes, text, "// inner")
    motes("set lone 0")
    motes("set rounds 5000")
    assert_stopped(motes, text, "// outer")
    assert not motes.particles()["a"].any()
    motes("set rounds 2")
    motes("step")
    assert motes.particles()["a"].tolist() == [(i + 1) % 64 + (i + 2) % 64 for i in range(640)]


@pytest.mark.gpu
def test_a_barrier_in_a_loop_that_a_macro_opens(live):
    text = STRUCT + HELPERS + """layout(local_size_x = 64) in;
shared float passed[64];
void main() {
    Particle p = motes_load(sim.id);
    uint me = gl_LocalInvocationIndex;
    REPEAT(turn, many) {
        if (me == 5u) for (int i = 0; i != which; i++) p.a *= 1.0; // inner
        passed[me] = p.a + 1.0;
        barrier();
        p.a = passed[63u - me];
        barrier();
    }
    motes_store(p);
}"""
    motes = start(live, text, *BUDGET, count=128)
    assert_stopped(motes, text, "// macro")
    motes("set many 9")
    motes("step")
    assert set(motes.particles()["a"]) == {9}
    motes("set which 5000")
    assert_stopped(motes, text, "// inner")


@pytest.mark.gpu
def test_a_batch_run_that_is_stopped_fails_and_writes_no_result():
    write("rule.comp", shader("while (p.a < 5000.0) p.a++;"))
    done = run("rule.comp", "-n", 8, *BUDGET, "--steps", 5, "--save", "out.csv", status=1)
    assert "rule.comp:3: error: this loop" in done.stderr and not Path("out.csv").exists()


@pytest.mark.gpu
def test_valid_loops_give_the_same_bits_without_the_guard(live):
    loops = [
        ("for (int i = 0; i < n; i++) k += i;", 10),
        ("for (int i = -2; i <= 2; i++) for (uint j = 0u; j < 3u; ++j) k++;", 15),
        ("for (int i = 9; i < n; i++) k++;", 0),
        ("for (int i = 0; i < 2000000000; i++) { if (i == n) break; k++; }", 5),
        ("for (int i = 0, j = n; i < j; i++, j--) k++;", 3),
        ("for (float x = 0.0; x < 1.0; x += 0.25) k++;", 4),
        ("for (int i = 0; i < list.length(); i++) k += list[i];", 6),
        ("for (int i = 0; i < min(n, 3); i++) { if (i == 1) continue; k++; }", 2),
        ("for (uint i = 3000000000u; i <= 3000000002u; i++) k++;", 3),
        ("for (uint i = 4294967290u; i <= 4294967294u; i++) k++;", 5),
        ("for (int i = 2147483640; i <= 2147483641 + n; i++) k++;", 7),
        ("for (int i = 0; i < 0.5 * n; i++) k++;", 3),
        ("for (int i = 0; i < -1e30; i++) k++;", 0),
        ("for (int i = 1; i <= uint(n); i++) k++;", 5),
        ("for (; k < n;) k += 2;", 6),
        ("for (int i = 0; k++, i < n; i++);", 6),
        ("for (int i = 0; i < n || i < 7; i++) k++;", 7),
        ("while (bool more = k < n) k += int(more);", 5),
        ("do { k++; if (k < 3) continue; } while (k < n);", 5),
        ("do do k++; while (k % 3 != 0); while (k < n);", 6),
        ("do while (k < 2) k++; while (++k < n);", 5),
        ("do STEP while (k < n);", 5),
        ("if (n > 0) {} while (++k < n);", 5),
        ("if (n < 0) for (int i = 0; i < n; i++) k++; else k = 8;", 8),
        ("if (n > 0) while (k < n) if (k < 0) k--; else k++; else k = 99;", 5),
        ("if (n < 0) do k++; while (k < n); else k = 9;", 9),
        ("switch (n) { case 5: for (int i = 0; i < n; i++) k++; default: k++; }", 6),
        ("if (n > 0) ONCE(k += 3); else k = 99;", 3),
        ("REPEAT(i, n) REPEAT(j, 2) k++;", 10),
        ("\n#if 1\nfor (int i = 0; i < 2; i++) {\n#else\nfor (int i = 0; i < 3; i++) {\n#endif\nk++; }", 2),
    ]
    text = shader("int k; int list[3] = int[](1, 2, 3);\n" +
                  "".join(f"k = 0; {loop}\np.k{i} = k;\n" for i, (loop, _) in enumerate(loops)) +
                  "for (int i = 0; i < n; i++) p.position = p.position.yzx * 0.9 + 0.1;",
                  HELPERS + "uniform int n = 5;\n#define STEP { k++; }\n"
                  "#define ONCE(s) do { s; } while (false)",
                  "".join(f"int k{i};" for i in range(len(loops))))
    motes = start(live, text, *BUDGET)
    motes("step")
    guarded = fields(motes)
    assert [(loop, guarded[f"k{i}"]) for i, (loop, _) in enumerate(loops)] == loops
    for line in ("set simulation.loop_budget 0", "reset", "step"):
        motes(line)
    assert fields(motes) == guarded


def test_endless_loops_and_the_software_cut_off(live):
    text = shader("""
        if (which == 0) while (true) p.a += 1.0; // endless
        if (which == 1) for (uint i = 0u; i < -many; i++) p.a += 1.0; // unsigned
        if (which == 2) for (uint i = 4294967290u; i <= 4294967295u; i++) p.a += 1.0; // wraps
        if (which == 4) for (int i = 0; i < 1e30; i++) p.a += 1.0; // float
        if (which == 3) for (int i = 0; i < 100000; i++) p.a += 1.0; // long
        """, HELPERS)
    motes = start(live, text)
    for which, mark in ((0, "// endless"), (1, "// unsigned"), (2, "// wraps"), (4, "// float")):
        motes(f"set which {which}")
        assert_stopped(motes, text, mark)
    motes("set which 3")
    if not is_software(motes) or "Mesa 22." not in motes("resources")["driver"]:
        # A newer llvmpipe may finish the loop. If it does not, that must be said.
        reply = motes.ask("step")
        assert fields(motes)["a"] == 100000 if reply["ok"] else is_software(motes) and "65,535" in reply["error"]
        return
    assert "65,535" in assert_stopped(motes, text, "// long")
    motes("set simulation.loop_budget 0")
    assert "65,535" in motes.refuses("step") and fields(motes)["a"] == 0
    edit(motes, text.replace("100000", "60000"))
    motes("step")
    assert fields(motes)["a"] == 60000
