"""A value in a file that is too large for its field is refused. One that is too small is rounded, with a notice."""

import numpy as np
import pytest

from harness import run, write

SHADER = """struct Particle { vec3 position; float c6; double fine; };
    struct Cell { float heat; };
    #pragma motes grid Cell plate size=2,1,1
    uniform float k = 1.0;
    uniform vec3 lean;
    void update(inout Particle p) {}"""


def point_files(column, number):
    """One point with that value, in each format."""
    ply = "ply\nformat %s 1.0\nelement vertex 1\n" + "".join(f"property double {n}\n" for n in (*"xyz", column))
    yield write("a.csv", f"x,y,z,{column}\n0,0,0,{number}\n")
    yield write("a.xyz", f"1\nProperties=species:S:1:pos:R:3:{column}:R:1\nAr 0 0 0 {number}\n")
    yield write("a.ply", ply % "ascii" + f"end_header\n0 0 0 {number}\n")
    if 0 < abs(float(number)) < np.inf:
        row = np.array([(0, 0, 0, float(number))], [(name, "<f8") for name in (*"xyz", column)])
        yield write("b.ply", (ply % "binary_little_endian" + "end_header\n").encode() + row.tobytes())
        np.save("a.npy", row)
        yield "a.npy"


def test_columns_of_every_format(live):
    motes = live(write("a.comp", SHADER), "-n", 1)
    for column, number in ("c6", "2e42"), ("c6", "1e400"), ("fine", "1e400"):
        for path in point_files(column, number):
            said = motes.refuses("load " + path)
            assert "fits a" in said or "too large for a double" in said, (path, number)
    for column, number in (("fine", "1e-77"), ("c6", "1.2e-38")):
        for path in point_files(column, number):
            motes("load " + path)
            assert motes("inspect 0")["fields"][column] == pytest.approx(float(number), rel=1e-7, abs=0), path
    np.save("cells.npy", np.array([1, 2e42]))
    assert "fits a float" in motes.refuses("load cells.npy plate")


def test_the_least_floats_load_again_as_they_were_saved(live):
    motes = live(write("a.comp", SHADER), "-n", 1)
    least = np.array([(0, 0, 0, 1e-45), (0, 0, 0, 1e-40)], [(name, "<f4") for name in ("x", "y", "z", "c6")])
    np.save("a.npy", least)
    for line in ("load a.npy", "save a.csv", "load a.csv", "save b.npy"):
        motes(line)
    assert (np.load("b.npy")["c6"] == least["c6"]).all()


@pytest.mark.parametrize("column, number, kind", [("c6", "1e-77", "float"), ("c6", "-1e-39", "float"),
                                                  ("c6", "1e-400", "float"), ("fine", "1e-400", "double")])
def test_a_tiny_value_is_rounded_with_a_notice(column, number, kind):
    for path in point_files(column, number):
        said = run(write("a.comp", SHADER), "--load", path, "--save", "out.npy").stderr
        assert f"{path}: column '{column}' has 1 value too small for a {kind}" in said and said.count("too small") == 1
        assert np.load("out.npy")[column][0] == np.float32(float(number)), path


def test_the_tail_of_a_gaussian_is_counted_once():
    x = np.linspace(-2, 2, 100_000)  # Enough for several threads to share the text.
    rows = np.rec.fromarrays([x, x, x, np.exp(-x**2 / 0.01)], names="x,y,z,c6")
    nearest = rows.c6.astype(np.float32)
    tiny = (nearest < np.finfo(np.float32).tiny) & (abs(nearest - rows.c6) > 1e-8 * rows.c6)
    np.save("a.npy", rows)
    np.savetxt("a.csv", rows, delimiter=",", header="x,y,z,c6", comments="")
    for path in "a.npy", "a.csv":
        said = run(write("a.comp", SHADER), "--load", path, "--save", "out.npy", "--save", "a.ini").stderr
        assert f"{path}: column 'c6' has {tiny.sum()} values too small" in said and said.count("too small") == 1
        assert (np.load("out.npy")["c6"] == nearest).all()
    assert "too small" in run("a.ini").stderr


def test_a_tiny_value_in_a_cell():
    np.save("cells.npy", np.array([1, 1e-77]))
    said = run(write("a.comp", SHADER), "-n", 1, "--load-grid", "plate=cells.npy", "--save-grid",
               "plate=out.npy").stderr
    assert "cells.npy: column 'heat' has 1 value too small" in said
    assert list(np.load("out.npy")["heat"].flat) == [1, 0]


def test_zeros_need_no_notice():
    table = write("a.csv", "x,y,z,c6\n0,0.0,-0e-5,0.00E12\n")
    assert "too small" not in run(write("a.comp", SHADER), "--load", table).stderr
