"""The Python module, its packaging, and the study in the manual."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import MOTES, PATIENCE, ROOT, wait_for, write

sys.path.insert(0, str(ROOT / "python"))
import motes  # noqa: E402


@pytest.fixture(autouse=True)
def find_motes(monkeypatch):
    monkeypatch.setenv("MOTES", MOTES)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))


def test_a_run_is_driven_from_python():
    with motes.Run("boids", {"camera.fov": 60}, count=500, size=(64, 48), radius=0.25, bounds=(1, 2, 3)) as run:
        assert (run["radius"], run["bounds"], run["camera.fov"]) == (0.25, [1, 2, 3], 60)
        assert run.step(3) == 3
        p = run.particles()
        p["velocity"] *= -1
        run.set_particles(p[::-1])
        assert (run.particles() == p).all() and run.command("status")["step"] == 3
        assert run.stats("velocity")["mean"] == pytest.approx(p["velocity"].mean(axis=0, dtype=float))
        run["bounds"] = np.float32([2, 2, 0.5])
        assert run["bounds"] == [2, 2, 0.5]
        name = 'a "b" \\ #c.png'
        run.command("save", name)
        assert run.picture().any() and np.array_equal(run.picture(), Image.open(name))
        for mistake, words in [(lambda: run["radus"], "did you mean"), (lambda: run.command("# nothing"), "not one"),
                               (lambda: run.command("save", "a\nquit"), "not one"),
                               (lambda: run.set_particles(np.array([{}])), "objects")]:
            with pytest.raises(motes.Error, match=words):
                mistake()
        assert run.step() == 4
    with pytest.raises(motes.Error, match="has ended"):
        run.step()
    with pytest.raises(motes.Error, match="no_such_thing"):
        motes.Run("no_such_thing")


def test_an_array_of_many_batches_lands_by_id_or_changes_nothing():
    write("wide.comp", "struct Particle { vec3 position; vec4 a[50]; };\nvoid update(inout Particle p) {}")
    with motes.Run("wide.comp", count=12000) as run:
        p = run.particles()
        kept = p.copy()
        for swapped in ([], [0, 1], [7000, 11999]):
            p["a"] += p["id"][:, None, None]
            order = np.arange(len(p))
            order[swapped] = swapped[::-1]
            run.set_particles(p[order])
            assert (run.particles() == p).all()
        kept["id"][11000] = 5
        with pytest.raises(motes.Error, match="two rows for the id 5"):
            run.set_particles(kept)
        run.set_particles(p[:3])
        assert (run.particles() == p).all()


def test_an_array_stays_as_it_was_fetched_and_holds_no_descriptor_unless_it_is_large(monkeypatch):
    before = len(os.listdir("/proc/self/fd"))
    for largest, held in [(1 << 26, 0), (1000, 2)]:
        monkeypatch.setattr(motes, "_LARGEST_COPIED", largest)
        with motes.Run("newtonian", count=100) as run:
            first = run.particles()
            copy = first.copy()
            run.step()
            second = run.particles()
            run.set_particles(copy)
        assert (first == copy).all() and (second != copy).any()
        assert len(os.listdir("/proc/self/fd")) == before + held


def test_grids_pass_as_arrays():
    write("heat.comp", "struct Cell { float heat; };\n#pragma motes grid Cell plate size=3,2\n"
          "#pragma motes passes warm\nvoid warm(inout Cell c) { c.heat += 1.0; }")
    with motes.Run("heat.comp") as run:
        run.set_grid("plate", [[1, 2, 3], [4, 5, 6]])
        run.step()
        assert run.grid("plate")["heat"].tolist() == [[[2, 3, 4], [5, 6, 7]]]


@pytest.mark.unsanitized
def test_motes_ends_when_python_dies_during_a_long_step():
    script = ("import motes; run = motes.Run('waves', count=10); run._process.stdin.write(b'step 1000G\\n');"
              "run._process.stdin.flush(); print(run._process.pid, flush=True); input()")
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
        pid = int(python.stdout.readline())
        python.kill()

    def has_ended():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
        return True

    try:
        wait_for(has_ended)
    finally:
        if not has_ended():
            os.kill(pid, signal.SIGKILL)


@pytest.mark.unsanitized
def test_pip_installs_the_module():
    shutil.copytree(ROOT / "python", "checkout/python")
    for name in ("pyproject.toml", "VERSION"):
        shutil.copy(ROOT / name, "checkout")
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation",
                    "--no-deps", "--target", "site", "./checkout"], check=True)
    version = subprocess.run([MOTES, "--version"], capture_output=True, text=True).stdout.split()[1]
    assert {"motes.py", f"motes-{version}.dist-info"} <= set(os.listdir("site"))
    assert not os.path.exists("checkout/build")


@pytest.mark.unsanitized
def test_the_study_finds_maxwells_speeds():
    done = subprocess.run([sys.executable, ROOT / "examples/maxwell.py"], capture_output=True, text=True,
                          timeout=PATIENCE, check=True)
    rows = [[float(word) for word in line.split() if word[0].isdigit()] for line in done.stdout.splitlines()]
    assert len(rows) == 3 and os.path.exists("maxwell.png")
    # Had they kept their one speed, the mean would be 8.5% above Maxwell's.
    for start, kt, mean, maxwell in rows:
        assert mean == pytest.approx(maxwell, rel=0.015) and kt == pytest.approx(start ** 2 / 3, rel=0.15)


def test_arrays_can_be_fetched_as_python_exits():
    code = "import atexit, motes; r = motes.Run('waves', count=7); atexit.register(lambda: print(len(r.particles())))"
    variables = {**os.environ, "MOTES": MOTES, "PYTHONPATH": str(ROOT / "python")}
    assert subprocess.run([sys.executable, "-Bc", code], env=variables, capture_output=True).stdout == b"7\n"
