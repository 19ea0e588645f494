"""Some GPUs must emulate doubles, so motes has none unless a user's shader has."""

import os
import re
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from drivers import without_program_cache
from harness import ROOT, run, write, write_csv

DOUBLE = re.compile(r"\b(double|dvec[234]|dmat[234x]+|(un)?packDouble2x32|[\d.]+(e[-+]?\d+)?(lf|LF))\b")


def has_double(code):
    # The kernels for a grid of doubles are built from the same files, with DOUBLES defined.
    code = re.sub(r"#ifdef DOUBLES\n[\s\S]*?#(else|endif)", "", code)
    return bool(DOUBLE.search(re.sub(r"//.*|/\*[\s\S]*?\*/", "", code)))


def test_no_bundled_shader_names_a_double():
    files = [path for folder in ("shaders", "host/parts", "plugins", "examples") for path in (ROOT / folder).rglob("*")
             if path.suffix in (".comp", ".glsl", ".vert", ".frag")]
    assert len(files) > 30
    # What goes round a behaviour has code for the user's doubles. The next test sees that it is left out.
    wrapping = [path for path in files
                if path.parent.name == "behaviour" or path.name in ("amounts.glsl", "grids.glsl")]
    assert [path for path in files if path not in wrapping and has_double(path.read_text())] == []


def programs_with_doubles(behaviour):
    """How many of the programs that Mesa is given have one, after preprocessing."""
    folder = Path(Path(behaviour).stem + "-programs")
    folder.mkdir()
    run(behaviour, "-n", 64, "--steps", 1, "--size", "32x32", "--save", "a.png",
        env=without_program_cache(os.environ) | {"MESA_SHADER_DUMP_PATH": str(folder.resolve())})
    programs = [subprocess.run(["glslangValidator", "-E", "-S", "comp", path], capture_output=True, text=True).stdout
                for path in folder.glob("CS_*")]
    assert sum("motes_pass" in program for program in programs) >= 3
    return sum(map(has_double, programs))


@pytest.mark.unsanitized
def test_no_program_has_a_double_unless_the_behaviour_has():
    assert programs_with_doubles("waves") == programs_with_doubles("fluid") == 0
    assert programs_with_doubles(write("own.comp", "struct Particle { vec3 position; double a; };\n"
                                                   "void update(inout Particle p) {}")) >= 3


PHASES = """
struct Particle { vec3 position; vec3 phase; };
void update(inout Particle p) {
    p.phase = vec3(motes_phase(p.position.x), motes_phase(p.position.x, p.position.y), motes_phase(0.1LF));
}
"""


@pytest.mark.gpu
def test_phases_are_exact_after_a_day_and_after_a_year(live):
    rng = np.random.default_rng(1)
    rates = np.float32(np.r_[0, 1, -1, 0.1, 440, 1e30, 1e-30, rng.normal(size=200) * 10 ** rng.uniform(-6, 6, 200)])
    lengths = np.float32(rng.uniform(0.05, 8, len(rates)) * rng.choice([1, 1, -1], len(rates)))
    motes = live(write("a.comp", PHASES), "--load", write_csv("in.csv", "x,y", np.c_[rates, lengths]))
    for dt in (1e-7, 1 / 60, 86400.3, 3.15e7 + 0.7, 1):
        time = Fraction(motes("status")["time"])
        motes(f"set simulation.dt {dt!r}")
        motes("step")
        got = motes.particles()["phase"]
        assert ((0 <= got) & (got < 1)).all()
        for (plain, divided, wide), rate, length in zip(got, rates.tolist(), lengths.tolist()):
            cycles = Fraction(rate) * time
            assert plain == pytest.approx(min(float(cycles % 1), 0.99999994), rel=1.2e-7, abs=1e-18)
            error = (Fraction(divided) - cycles / Fraction(length) + Fraction(1, 2)) % 1 - Fraction(1, 2)
            assert abs(error) < 3e-7 + 1e-13 * abs(cycles / Fraction(length))
            assert wide == pytest.approx(0.1 * time % 1, abs=1e-7)
