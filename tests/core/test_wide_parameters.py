"""Parameters that are integer vectors and matrices."""

from pathlib import Path

import pytest

from desktop import desktop_fixture, window_fixture  # noqa: F401
from harness import build_plugin, run, write

SHADER = """struct Particle { vec3 position; ivec3 a; uvec2 b; vec3 c; vec2 d; };
uniform mat2 turns[2] = mat2[](mat2(1), mat2(1, 2, 3, 4));
uniform ivec3 cell = ivec3(-1, 2, 16777217); // [-9, 9]
uniform uvec2 keys = uvec2(4294967295u, 1u);
uniform mat2x3 shape = mat2x3(1, 2, 3, 4, 5, 6);
void update(inout Particle p) { p.a = cell; p.b = keys; p.c = shape[1]; p.d = turns[1][0]; }
"""


def values(motes):
    motes("step")
    return [motes("inspect 0")["fields"][name] for name in "abcd"]


@pytest.mark.gpu
def test_they_are_set_read_and_saved(live):
    motes = live(write("wide.comp", SHADER), "-n", 1)
    assert values(motes) == [[-1, 2, 16777217], [4294967295, 1], [4, 5, 6], [1, 2]]
    assert motes.get("turns") == [[[1, 0], [0, 1]], [[1, 2], [3, 4]]]
    motes("set shape 7")
    assert motes.get("shape") == [[7, 0, 0], [0, 7, 0]]
    for line in ("cell -3", "keys 5, 4000000001", "shape[1] 8 9 10", "turns[1] 5 6 7 8"):
        motes("set " + line)
    for line, cause in (("cell 0.5", "whole"), ("keys 1, -1", "whole"), ("shape 1 2 3", "6 to a mat2x3"),
                        ("shape[2] 1", "shape[0] to shape[1]")):
        assert cause in motes.refuses("set " + line)
    expected = [[-3, -3, -3], [5, 4000000001], [8, 9, 10], [5, 6]]
    assert values(motes) == expected
    motes("save wide.ini")
    motes("unset shape[1]")
    assert motes.get("shape") == [[7, 0, 0], [4, 5, 6]]
    motes("use wide.ini")
    assert values(motes) == expected


@pytest.mark.gpu
def test_a_default_is_the_same_whether_motes_or_the_driver_reads_it(live):
    """motes reads plain numbers itself, and leaves anything in brackets to the driver."""
    defaults = {
        "float": ["0.1", "-.5", "7.", "16777217", "010", "-0", "-1u", "0x10", "1e-3", "1.0 / 4.0", "0.123456789"],
        "int": ["-3", "99999999", "017", "0xffffffff", "2 - 5"],
        "uint": ["7", "7u", "-1"],
        "vec3": ["vec3(0.3)", "vec3(-2)", "vec3(-0.6, 0.86, 0)", "vec3(1) * 2.0", "vec3(1, 2, 3).zyx", "vec3(1 + 2)",
                 "ivec3(1.5, 2, 3)", "vec3(vec2(1, 2), 3)", "vec3(1, true, 3)"],
        "ivec2": ["ivec2(1, -2)", "ivec2(1.9, -1.9)"],
        "uvec4": ["uvec4(1, 2, 3, 4)", "uvec4(-1)"],
    }
    cases = [(kind, value) for kind, values in defaults.items() for value in values]
    twins = "".join(f"uniform {kind} plain{i} = {value}, twin{i} = ({value});\n"
                    for i, (kind, value) in enumerate(cases))
    motes = live(write("twins.comp", SHADER + twins), "-n", 1)
    for i, case in enumerate(cases):
        assert repr(motes.get(f"plain{i}")) == repr(motes.get(f"twin{i}")), case
    assert motes.get("twin1") == -0.5


def test_hooks_set_them_and_a_lone_copy_keeps_that(live):
    write("wide.comp", SHADER)
    plugin = build_plugin("wide", """#include <motes/plugin.h>
        static void start(motes_host *host) {
            double m[6];
            host->set(host, "cell", (double[]){host->get(host, "shape", m, 6), 0, -4}, 3);
            host->set(host, "turns[1]", m + 2, 4);
        }
        MOTES_PLUGIN(.shader_file = "wide.comp", .start = start);""")
    run("new", "copy", "--shader", "--from", plugin, headless=False)
    for target in (plugin, Path("copy.comp")):
        assert values(live(target, "-n", 1))[::3] == [[6, 0, -4], [3, 4]]


@pytest.mark.needs("panel")
def test_the_panel_edits_one_number_of_a_matrix(window):
    motes = window(write("wide.comp", SHADER), "-n", 1, "--paused", "--set", "render.bloom=0")
    motes.click(200, 155)
    motes.click(190, 155 + 26 * 4)
    motes.act("type", "9")
    motes.keys("Return")
    assert motes.get("turns") == [[[1, 0], [0, 1]], [[1, 2], [9, 4]]]
