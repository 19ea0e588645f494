"""A short loop that indexes an array is written out, which changes nothing but its speed and its cost."""

import pytest

from editing import edit, fields, marked, shader, spoil, start

pytestmark = pytest.mark.gpu

FIELDS = "float a[8];"
BEFORE = ("const int N = 8; uniform int few = 3; void bump(inout int i) { i++; }"
          "const float rgb[6] = float[](1, 1, 1, 1, 1, 1); const uint WRAPPED = 5u + ~0u % 7u;"
          "float one(float x) { return 1.0 + 0.0 * (x + x + x + x + x + x + x + x + x + x + x + x + x + x + x); }"
          "float four(float x) { return one(x) + one(x) + one(x) + one(x); }")
EACH = list(range(8))
# A pass, what it leaves in `a`, and whether its loops are all written out.
LOOPS = [
    ("for (int i = 0; i < 8; i++) p.a[i] = i;", EACH, True),
    ("for (uint i = 1u; i <= uint(N - 1); ++i) { p.a[i] = p.a[i - 1u] + 1.0; }", EACH, True),
    ("for (int i = -4; i < 4; i++) p.a[i + 4] = i + 4;", EACH, True),
    ("for (int i = 0; i < p.a.length(); i++) p.a[i] = i;", EACH, True),
    ("for (int i = 0; i < N; i++) { if (i % 2 == 0) continue; p.a[i] = i; }", [0, 1, 0, 3, 0, 5, 0, 7], True),
    ("for (int i = 0; i < N; i++) switch (i) { case 2: continue; default: p.a[i] = 1; }", [1, 1, 0] + [1] * 5, True),
    ("for (int i = 0; i < N; i++) if (i < 7) p.a[i + 1] = i + 1; else p.a[0] = 9;", [9] + EACH[1:], True),
    ("if (few > 3) for (int i = 0; i < N; i++) { p.a[i] = 1; } else p.a[0] = 2;", [2] + [0] * 7, True),
    ("for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) p.a[i] += float(j < i) + 0 * p.a[j];", EACH, True),
    ("float b[N]; for (int i = 0; i < b.length(); i++) p.a[i] = i;", EACH, True),
    ("const int N = 7; float b[N]; for (int i = 0; i < b.length(); i++) p.a[i] = 1;", [1] * 7 + [0], False),
    ("vec4 c; for (int i = 0; i < c.rgb.length(); i++) p.a[i] = 1;", [1] * 3 + [0] * 5, False),
    ("for (uint i = 0u; i < WRAPPED; i++) p.a[i] = 1;", [1] * 8, False),
    ("for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) p.a[i] += four(p.a[j]);", [32] * 8, False),
    ("for (int i = 0; i < N; i++) p.a[i] = i; while (few < 0) {}", EACH, False),
    ("int N = few + 2; for (int i = 0; i < N; i++) p.a[i] = 1;", [1] * 5 + [0] * 3, False),
    ("int k = 0, N = 6; for (int i = k; i < N; i++) p.a[i] = 1;", [1] * 6 + [0] * 2, False),
    ("float a[6]; for (int i = 0; i < a.length(); i++) p.a[i] = 1;", [1] * 6 + [0] * 2, True),
    ("for (int i = 0; i < N; i++) { p.a[i] = 1; bump(i); }", [1, 0] * 4, False),
    ("for (int i = 0; i < N; i++) { if (i == few) break; p.a[i] = 1; }", [1] * 3 + [0] * 5, False),
    ("for (int i = 0; i < N; i++) for (int j = 0; j < few; j++) p.a[i]++;", [3] * 8, False),
]


@pytest.mark.parametrize("arguments", [(), ("--no-fast-paths",)])
def test_a_loop_gives_the_same_whether_or_not_it_is_written_out(live, arguments):
    motes = start(live, shader("", BEFORE, FIELDS), "--set", "simulation.loop_budget=2", *arguments)
    for loop, expected, is_free in LOOPS:
        edit(motes, shader(loop, BEFORE, FIELDS))
        motes("reset")
        assert motes.ask("step")["ok"] == is_free, loop
        motes("set simulation.loop_budget 100")
        motes("reset")
        motes("step")
        assert fields(motes)["a"] == expected, loop
        motes("set simulation.loop_budget 2")


@pytest.mark.needs("grids")
def test_a_loop_over_a_list_of_cells_is_written_out(live):
    before = ("struct Item { float n; };\n#pragma motes grid Item items size=6\n"
              "void spawn(inout Item c) { c.n = sim.id; }\n")
    loop = "for (int i = -1; i < 8; i++) p.a[0] += items_cell(ivec3(i, 0, 0)).n;"
    motes = start(live, shader(loop, before, FIELDS), "--set", "simulation.loop_budget=2")
    motes("step")
    assert fields(motes)["a"][0] == 15


def test_an_error_in_such_a_loop_is_told_once_at_its_line(live):
    motes = start(live, shader("", BEFORE, FIELDS))
    text = shader("for (int i = 0; i < N; i++) {\np.a[i] = oops; //!\n\np.a[i] += worse;\n}", BEFORE, FIELDS)
    assert [problem["line"] for problem in spoil(motes, text)] in ([marked(text)], [marked(text), marked(text) + 2])
