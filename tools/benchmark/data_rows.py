"""The benchmark's rows for meshes and for the Python module."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np

from driver import Motes, Row, require, seconds, summarise

sys.path.append(str(Path(__file__).resolve().parents[2] / "python"))
import motes  # noqa: E402

PROBE = """#include <motes/mesh.glsl>
struct Particle { vec3 position; float gap; };
uniform sampler3D shape; // [mesh]
void update(inout Particle p) { p.gap = mesh_distance(shape, vec3(0.7, 0.0, 0.7)); }
"""


def write_torus(path: str, side: int) -> int:
    """Writes binary STL with radii of 0.7 and 0.3, and returns the number of triangles."""
    angles = np.linspace(0, 2 * np.pi, side + 1)
    u, v = angles[:, None], angles[None, :]
    reach = 0.7 + 0.3 * np.cos(v)
    at = np.stack([reach * np.cos(u), reach * np.sin(u), 0.3 * np.sin(v + 0 * u)], axis=-1)
    a, b, c, d = at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]
    faces: Any = np.zeros(2 * side * side, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    faces["corners"] = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    Path(path).write_bytes(bytes(80) + len(faces).to_bytes(4, "little") + faces.tobytes())
    return len(faces)


def data(scale: Callable[[int], int]) -> Iterator[Row]:
    triangles = write_torus("torus.stl", round((scale(1_002_528) / 2) ** 0.5))
    Path("probe.comp").write_text(PROBE)
    with Motes("probe.comp", "-n", 1) as program:
        samples = []
        for _ in range(4 if triangles > 10_000 else 2):
            program("set shape none")
            samples.append(1e3 * seconds(lambda: (program("set shape torus.stl"), program("step"))))
            require(abs(program.mean("gap") - 0.4) < 0.02, "the distance is wrong")
        reading = 1e3 * seconds(lambda: program("load torus.stl"))
        yield summarise(f"{triangles:,} triangles, from .stl to a volume", samples[1:], reading=reading)

    count = scale(10_000_000)
    os.environ["MOTES"] = Motes.program
    with motes.Run("newtonian", count=count, options=["--history", 0]) as run:
        require(len(run.particles()) == count, "particles were lost")
        samples, saves = [], []
        for _ in range(3):
            samples.append(1e3 * seconds(run.particles))
            saves.append(1e3 * seconds(lambda: run.command("save all.npy")))
            os.unlink("all.npy")
        row = summarise(f"{count:,} particles to a NumPy array", samples, save=summarise("", saves).median)
        row.facts["ratio"] = row.median / row.facts["save"]
        yield row


def python(scale: Callable[[int], int]) -> Iterator[Row]:
    count = scale(1_000_000)
    os.environ["MOTES"] = Motes.program
    with motes.Run("newtonian", count=count, size=Motes.size) as run:
        particles = run.particles()
        particles["velocity"] *= -1
        calls: dict[str, Callable[[], object]] = {
            "particles": run.particles, "set_particles": lambda: run.set_particles(particles), "picture": run.picture}
        for name, call in calls.items():
            yield summarise(f"Python's {name}, with {count:,}", [1e3 * seconds(call) for _ in range(8)][1:])
        require(np.array_equal(run.particles(), particles) and bool(run.picture().any()), "the arrays are wrong")


def series(scale: Callable[[int], int]) -> Iterator[Row]:
    """A step, its picture and its file, for each frame of a numbered series, until the last is written."""
    count = scale(1_000_000)
    frames = 24 if count == 1_000_000 else 3
    width, height = map(int, Motes.size.split("x"))
    for size in (Motes.size, f"{2 * width}x{2 * height}"):
        with Motes("waves", "-n", count, "--dt", 1 / 60, "--set", "render.size=" + size) as program:
            for line in ("record warm/%d.png", "step", "record stop"):
                program(line)
            for extension in ("png", "exr"):
                lines = (f"record frames/%d.{extension}", f"step {frames}", "record stop")
                taken = seconds(lambda: [program(line) for line in lines])
                sizes = [path.stat().st_size for path in Path("frames").iterdir()]
                require(len(sizes) == frames, f"{len(sizes)} frames were written")
                shutil.rmtree("frames")
                yield summarise(f"a frame of {size} in a series of .{extension}", [1e3 * taken / frames],
                                MB=max(sizes) / 1e6)
