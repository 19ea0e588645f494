"""A number that is too large or too small for its type is reported, wherever it comes from."""

import sys
from pathlib import Path

import numpy as np
import pytest

from editing import plugin
from harness import MOTES, ROOT, run, write

SHADER = """struct Particle { vec3 position; float c6; double fine; };
    struct Cell { float heat; };
    #pragma motes grid Cell plate size=2,1,1
    uniform float k = 1.0;
    uniform vec3 lean;
    void update(inout Particle p) {}"""
MISFITS = {"1e-77": "too small for a float", "-1e-39": "too small for a float", "2e42": "too large for a float",
           "1e-400": "too small for a double", "1e400": "too large for a double"}


def test_parameters_settings_keyframes_and_scenes(live):
    motes = live(write("a.comp", SHADER), "-n", 1)
    for number, message in MISFITS.items():
        for line in (f"set k {number}", f"set lean 1,{number},1", f"set k@2 {number}", f"set render.aperture {number}",
                     f"set camera.target 0,0,{number}", f"pointer {number} 0 0"):
            assert message in motes.refuses(line), line
        # A scene with a tiny number may have been stored by a release, and so must open.
        reply = motes.ask("use " + write("a.ini", f"[simulation]\nbehaviour = a.comp\n[parameters]\nk = {number}\n"))
        assert message in (motes.stderr() if "small for a float" in message else reply["error"])
    assert "too small for a double" in motes.refuses("set simulation.dt 1e-400")
    for number in (0, 1.2e-38, -3.4e38):
        motes(f"set k {number}")
        assert motes.get("k") == number


def test_literals_in_a_shader():
    said = run(write("a.comp", SHADER.replace("k = 1.0", "k = 2.0 * 1e-77")), status=1).stderr
    assert "a.comp:4: error: 1e-77 is too small for a float" in said
    said = run(write("a.comp", SHADER.replace("{}", "{ p.fine = 1e-77 + 1e-78LF; }")), "-n", 1).stderr
    assert "a.comp:6: warning: 1e-77 is too small for a float" in said and said.count("warning") == 1


def test_python(monkeypatch):
    monkeypatch.setenv("MOTES", MOTES)
    monkeypatch.setattr(sys, "path", [str(ROOT / "python"), *sys.path])
    import motes
    with motes.Run(Path(write("a.comp", SHADER)), count=1) as simulation:
        with pytest.raises(motes.Error, match="too small for a float"):
            simulation["k"] = 1e-77
        with pytest.raises(motes.Error, match="fits a float"):
            simulation.set_particles(np.array([(2e42,)], [("c6", "<f8")]))


def test_a_default_in_a_plugins_table():
    write("rule.comp", SHADER)
    built = plugin("MOTES_PARAMS(rows)", 'static const motes_param rows[] = {{.name = "lean", .value = "1e-77"}};')
    assert "too small for a float" in run(built, status=1).stderr
