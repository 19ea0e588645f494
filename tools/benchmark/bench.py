"""The benchmark. docs/performance.md explains each row. Run it through tools/bench."""

import argparse
import json
import math
import os
import shutil
import tempfile
from dataclasses import asdict
from operator import attrgetter
from pathlib import Path
from typing import Callable, Iterator

import numpy as np

from birth_rows import births
from data_rows import data, python, series
from drawing_rows import meshes, pipes, sprites
from driver import Motes, Refused, Row, require, seconds, summarise
from far_rows import far
from flame_rows import flame
from grid_rows import grids
from hook_rows import hooks
from look_rows import FLUID, drops, looks
from matter_rows import matter
from plain_rows import clumps, lattices, links, small, varied
from sound_rows import sound
from waiting_rows import arrivals, diagnostics, edits, held, latency, layers, stalls, switching

HERE = Path(__file__).resolve().parent
Scale = Callable[[int], int]


def core(scale: Scale) -> Iterator[Row]:
    count = scale(2_097_152)
    for name in ("attractors", "newtonian", "waves", "boids"):
        with Motes(name, "-n", count) as motes:
            motes("step 300" if count > 1_000_000 else "step 5")
            yield motes.time(f"{name}, {count:,}, frame", "frame", 30)


def boids(scale: Scale) -> Iterator[Row]:
    with Motes("boids", "-n", 1000) as motes:
        for count in map(scale, (80_000, 1_048_576, 10_485_760, 16_777_216)):
            motes(f"count {count}")
            motes("reset")
            motes("step")
            at_first = motes.mean("crowd")
            require(abs(at_first - 32) < 2, f"{at_first} neighbours at the start")
            row = motes.time(f"boids, {count:,}, first 50 steps", "step", 50, restart=True)
            row.facts.update({"neighbours at first": at_first, "at last": motes.mean("crowd")})
            yield row
    count = scale(80_000)
    with Motes(HERE / "all_pairs.comp", "-n", count) as motes:
        row = motes.time(f"baseline: all-pairs boids, {count:,}", "step", 10)
        row.facts["neighbours"] = motes.mean("crowd")
        require(row.facts["neighbours"] > 25, "too few neighbours")
        yield row


def crowd(scale: Scale) -> Iterator[Row]:
    count = scale(250_000_000)
    with Motes("boids", "-n", count, "--history", 0) as motes:
        motes("step")
        require(abs(motes.mean("crowd") - 32) < 2, "the wrong number of neighbours")
        row = motes.time(f"boids, {count:,}, first 10 steps", "step", 10, restart=True)
        row.facts["bytes each"] = motes("resources")["buffer_bytes"] / count
        yield row


def flocked(scale: Scale) -> Iterator[Row]:
    count = scale(4_000_000)
    steps = 3000 if count > 1_000_000 else 100
    with Motes("boids", "-n", count) as motes:
        motes(f"step {steps}")
        row = motes.time(f"boids, {count:,}, frame after {steps:,} steps", "frame", 50)
        row.facts["neighbours"] = motes.mean("crowd")
        yield row


def twelve_masses() -> list[str]:
    ring = [f"{1.2 * math.cos(i * math.pi / 6)},0,{1.2 * math.sin(i * math.pi / 6)},0.005" for i in range(12)]
    return ["--set", "attractor_count=12", "--set", "attractors=" + ",".join(ring)]


def bandwidth(scale: Scale) -> Iterator[Row]:
    count = scale(100_000_000)
    # The bytes that a step must read and write. Fields that it does not change are not written.
    cases: list[tuple[str, int, list[object]]] = [
        ("baseline: bare kernel", 64, [HERE / "bare.comp"]),
        ("newtonian", 36, ["newtonian"]),
        ("newtonian with gravity", 48, ["newtonian", "--set", "gravity=0.1,-1,0.1"]),
        ("attractors, 12 masses", 56, ["attractors", *twelve_masses()]),
    ]
    for name, size, arguments in cases:
        with Motes(*arguments, "-n", count) as motes:
            before = motes("inspect 0")["fields"]
            row = motes.time(f"{name}, {count:,}, step", "step", 30)
            require(motes("inspect 0")["fields"] != before, "nothing moved")
            row.facts = {"bytes each": size, "GB/s": size * count / row.median / 1e6}
            yield row


def draw(scale: Scale) -> Iterator[Row]:
    count = scale(100_000_000)
    for name, share in (("spread evenly", 0), ("half in 100 pixels", 0.5)):
        with Motes(HERE / "screen.comp", "-n", count, "--set", f"crowded={share}") as motes:
            yield motes.time(f"draw {count:,}, {name}", "draw", 20)
            motes("set render.renderer points")
            yield motes.time("baseline: the same as GL_POINTS", "draw", 2)


def shapes(scale: Scale) -> Iterator[Row]:
    count = scale(10_000_000)
    with Motes(HERE / "lines.comp", "-n", count) as motes:
        yield motes.time(f"draw {count:,} glowing lines of 10 pixels", "draw", 20)
        motes("set render.renderer points")
        yield motes.time("baseline: the same as GL_LINES", "draw", 2)
    count = scale(1_000_000)
    with Motes("birds", "-n", count) as motes:
        for setting in ("scenery false", "plumage 1.5,1.4,1.3", "render.occlusion 1", "render.shadow 0.6"):
            motes("set " + setting)
        motes("step 300" if count >= 1_000_000 else "step 5")
        yield motes.time(f"draw {count:,} solid birds of 4 triangles", "draw", 20)
        motes("set render.renderer points")
        yield motes.time("baseline: the same as GL_TRIANGLES, in glow", "draw", 2)


def inside(scale: Scale) -> Iterator[Row]:
    count = scale(1_048_576)
    with drops(count, 1) as motes:
        x, y, z = motes("stats position")["mean"]
        motes(f"set camera.position {x},{y},{z}")
        motes(f"set camera.target {x + 1},{y},{z - 1}")
        for look in ("solid", "glow"):
            motes("set render.look " + look)
            yield motes.time(f"fluid, {count:,}, draw {look} from inside", "draw", 10)


def large(scale: Scale) -> Iterator[Row]:
    for count in map(scale, (250_000_000, 1_000_000_000)):
        with Motes("attractors", "-n", count, "--history", 0) as motes:
            motes("step 500" if count > 10_000_000 else "step 5")
            row = motes.time(f"attractors, {count:,}, frame after 500 steps", "frame", 10)
            row.facts["memory / fields"] = motes("resources")["buffer_bytes"] / (28 * count)
            yield row


def guard(scale: Scale) -> Iterator[Row]:
    cases: list[tuple[str, int, list[str]]] = [
        ("attractors", 100_000_000, twelve_masses()), ("waves", 16_777_216, []), ("boids", 16_777_216, []),
        ("fluid", 1_048_576, FLUID), ("life", 1_048_576, [])]
    for name, count, arguments in cases:
        with Motes(name, "-n", scale(count), *arguments) as motes:
            guarded = motes.time("", "step", 100, restart=True)
            motes("set simulation.loop_budget 0")
            row = motes.time(f"{name}, {scale(count):,}, step with no loop guard", "step", 100, restart=True)
            row.facts = {"with it": guarded.median, "cost %": 100 * (guarded.median / row.median - 1)}
            yield row


def nbody(scale: Scale) -> Iterator[Row]:
    count = scale(262_144)
    with Motes("all_pairs", "-n", count) as motes:
        for name in ("on", "off"):
            row = motes.time(f"all_pairs, {count:,}, step, guard {name}", "step", 10)
            row.facts = {"G pairs/s": count * count / row.median / 1e6}
            motes("set simulation.loop_budget 0")
            yield row


def fluid(scale: Scale) -> Iterator[Row]:
    count = scale(1_048_576)
    with Motes("fluid", *FLUID, "-n", count) as motes:
        dt = motes("get simulation.dt")["value"]
        motes(f"step {round(1 / dt)}" if count > 1_000_000 else "step 5")
        row = motes.time(f"fluid, {count:,}, step after a second", "step", 50)
        row.facts["simulated s/s"] = 1e3 * dt / row.median
        yield row


def sync(name: str) -> None:
    with open(name) as file:
        os.fsync(file.fileno())


def files(scale: Scale) -> Iterator[Row]:
    count = scale(10_000_000)
    with Motes("newtonian", "-n", count, "--history", 0) as motes:
        motes("time transfer 1")
        transfer = summarise("", motes("time transfer 3")["milliseconds"]).median
        for name in ("all.motes", "all.ply", "all.vtp"):
            for verb in ("save", "load")[:1 if name.endswith("vtp") else 2]:
                replies, samples, copies = [], [], []
                for _ in range(5):
                    if verb == "save":
                        Path(name).unlink(missing_ok=True)
                    replies.append(1e3 * seconds(lambda: (motes(f"{verb} {name}"), motes("inspect 0"))))
                    # Another build may reply before the file is on the disk.
                    samples.append(replies[-1] + (1e3 * seconds(lambda: sync(name)) if verb == "save" else 0))
                    copies.append(1e3 * seconds(lambda: shutil.copyfile(name, "copy")))
                    os.unlink("copy")
                copy = summarise("", copies).median
                row = summarise(f"{verb} {count:,} as {Path(name).suffix}", samples, copy=copy, transfer=transfer)
                row.facts.update(ratio=row.median / (copy + transfer), reply=summarise("", replies).median)
                yield row
            os.unlink(name)
        require(motes("status")["count"] == count, "particles were lost")
        for rows in (count // 100, count // 10):
            motes(f"count {rows}")
            for verb in ("save", "load"):
                samples = [1e3 * seconds(lambda: motes(f"{verb} some.csv")) for _ in range(3)]
                loadtxt = 1e3 * seconds(lambda: np.loadtxt("some.csv", delimiter=",", skiprows=1))
                row = summarise(f"{verb} {rows:,} as .csv", samples, loadtxt=loadtxt)
                row.facts["ratio"] = row.median / loadtxt
                yield row


GROUPS = {group.__name__: group for group in
          (core, boids, crowd, flame, flocked, bandwidth, draw, shapes, inside, large, guard, nbody, far, births, fluid,
           grids, matter, lattices, clumps, links, small, varied, looks, latency, stalls, edits, diagnostics,
           switching, held, arrivals, layers, files, data, python, series, sound, hooks, sprites, meshes, pipes)}


def show(row: Row) -> str:
    facts = ", ".join(f"{name} {value:.4g}" for name, value in row.facts.items())
    return f"{row.work:<54}{row.median:>9.3f} {row.unit} ({row.low:.3f} to {row.high:.3f})  {facts}"


def measure(name: str, scale: Scale, program: str, is_other: bool = False) -> Iterator[Row]:
    """Another build may lack a feature, and fail in any way."""
    Motes.program = program
    excused = (Exception,) if is_other else (Refused, FileNotFoundError)
    try:
        yield from GROUPS[name](scale)
    except excused as reason:
        print(f"{name}: the rest is not measured with {program}: {reason}", flush=True)


def compare(name: str, scale: Scale, ours: str, other: str, rounds: int) -> Iterator[Row]:
    """A busy machine only ever adds time, so the programs take turns, and each row is the best of its rounds."""
    runs: tuple[list[list[Row]], ...] = ([], [])
    for turn in range(rounds):
        for side in (1, 0) if turn % 2 else (0, 1):
            runs[side].append(list(measure(name, scale, (ours, other)[side], side == 1)))
    best, theirs = ([min(rows, key=attrgetter("median")) for rows in zip(*side)] for side in runs)
    for row, beside in zip(best, theirs):
        row.facts.update({"beside": beside.median, "slower %": 100 * (row.median / beside.median - 1)})
    yield from best


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench", description="Times motes on this GPU.")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS) + "; by default all")
    parser.add_argument("--quick", action="store_true", help="small counts, for a software renderer")
    parser.add_argument("--json", metavar="FILE", type=argparse.FileType("w"), help="write the rows here too")
    parser.add_argument("--beside", metavar="PROGRAM", help="another build of motes, to take turns with")
    parser.add_argument("--rounds", metavar="N", type=int, default=3, help="how many turns each has; by default 3")
    options = parser.parse_args()
    if options.beside and not shutil.which(options.beside):
        parser.error(f"{options.beside} is not a program")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    ours, other = Motes.program, options.beside and os.path.abspath(str(shutil.which(options.beside)))
    if set(options.groups) - set(GROUPS):
        parser.error("the groups are " + ", ".join(GROUPS))

    if options.quick:
        Motes.size = "256x144"

    def scale(count: int) -> int:
        # With fewer, a boid's sphere is deeper than its box, and holds too few neighbours.
        return max(count // 4000, 2400) if options.quick else count

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update({f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "STATE")})
        with Motes("-n", 1) as motes:
            machine = motes("resources")
        print(f"{machine['gpu']}, {machine['driver']}\nMedian (10th to 90th percentile)")
        for name in options.groups or GROUPS:
            for row in compare(name, scale, ours, other, options.rounds) if other else measure(name, scale, ours):
                rows.append(asdict(row))
                print(show(row), flush=True)
    if options.json:
        json.dump({"gpu": machine["gpu"], "driver": machine["driver"], "rows": rows}, options.json, indent=1)


if __name__ == "__main__":
    main()
