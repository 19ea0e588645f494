"""Rows for sprites, meshes, and pictures that go in and out live."""

import os
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from driver import Motes, Row, require, summarise
from PIL import Image  # type: ignore[import]

HERE = Path(__file__).resolve().parent
Scale = Callable[[int], int]


def sprites(scale: Scale) -> Iterator[Row]:
    x, y = np.meshgrid(*[np.linspace(-1, 1, 64)] * 2)
    alpha = 255 * np.clip(1 - x * x - y * y, 0, 1)
    Image.fromarray(np.dstack([np.full((64, 64, 3), 255), alpha]).astype(np.uint8)).save("puff.png")
    count = scale(1_000_000)
    with Motes(HERE / "sprites.comp", "-n", count, "--set", "puff=puff.png") as motes:
        for look in ("soft", "glow"):
            motes("set render.look " + look)
            yield motes.time(f"draw {count:,} sprites of 16 pixels, {look}", "draw", 20)


def write_ring(path: str, around: int, across: int) -> int:
    """Writes a torus as binary STL, and returns how many triangles it has."""
    u, v = np.meshgrid(np.linspace(0, 2 * np.pi, around + 1), np.linspace(0, 2 * np.pi, across + 1))
    reach = 0.7 + 0.3 * np.cos(v)
    grid = np.stack([reach * np.cos(u), reach * np.sin(u), 0.3 * np.sin(v)], -1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    faces = np.zeros(2 * around * across, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    faces["corners"] = np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 3)
    Path(path).write_bytes(bytes(80) + len(faces).to_bytes(4, "little") + faces.tobytes())
    return len(faces)


def meshes(scale: Scale) -> Iterator[Row]:
    for count, around, across in ((scale(100_000), 10, 10), (1, 500, scale(1_000_000) // 1000)):
        triangles = write_ring("ring.stl", around, max(across, 3))
        with Motes(HERE / "meshes.comp", "-n", count, "--set", "shape=ring.stl", "--set", "render.look=solid") as motes:
            work = f"draw {count:,} solid {'meshes' if count > 1 else 'mesh'} of {triangles:,} triangles"
            yield motes.time(work + ", with shadow", "draw", 20)
            motes("set render.shadow 0")
            yield motes.time(work + ", no shadow", "draw", 20)


class FarEnd(threading.Thread):
    """The other program on a named pipe. It counts the frames that it has written or read."""

    def __init__(self, path: str, writes: bool) -> None:
        super().__init__(daemon=True)
        self.path, self.writes, self.frames = path, writes, 0
        self.width, self.height = map(int, Motes.size.split("x"))
        self.frame = b"FRAME\n" + bytes([128]) * (self.width * self.height * 3 // 2)

    def run(self) -> None:
        with suppress(BrokenPipeError), open(self.path, "wb" if self.writes else "rb") as pipe:
            if self.writes:
                pipe.write(b"YUV4MPEG2 W%d H%d F60:1 C420jpeg\n" % (self.width, self.height))
                while pipe.write(self.frame):
                    self.frames += 1
                    time.sleep(1 / 60)
            else:
                pipe.readline()
                while pipe.read(len(self.frame)):
                    self.frames += 1


def paced_frames(motes: Motes) -> list[float]:
    """Fifty in a second, so that each carries a picture through a pipe that could take sixty."""
    samples = []
    for _ in range(60):
        time.sleep(1 / 50)
        samples += motes("time live 1")["milliseconds"]
    return samples[10:]


def time_passing(motes: Motes, work: str, far_end: FarEnd, usual: float) -> Row:
    motes("time live 5")
    far_end.start()
    row = summarise(work, [taken - usual for taken in paced_frames(motes)], "ms", **{"usual frame": usual})
    require(far_end.frames > 40, f"only {far_end.frames} frames went through the pipe")
    return row


def pipes(scale: Scale) -> Iterator[Row]:
    start = (HERE / "viewer.comp", "-n", scale(10_000), "--history", 0)
    with Motes(*start) as motes:
        usual = statistics.median(paced_frames(motes))
    with Motes(*start, "--stream", "out.y4m") as motes:
        yield time_passing(motes, f"more for each frame streamed at {Motes.size}", FarEnd("out.y4m", False), usual)
    Path("in.y4m").unlink(missing_ok=True)
    os.mkfifo("in.y4m")
    with Motes(*start, "--set", "picture=in.y4m") as motes:
        row = time_passing(motes, f"more for each live picture taken at {Motes.size}", FarEnd("in.y4m", True), usual)
        require(0.1 < motes.mean("color") < 0.4, "the particles did not see the picture")
        yield row
