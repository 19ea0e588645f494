"""Steps of the shaders in plain/, which are written in the obvious way and never tuned."""

import math
from pathlib import Path
from typing import Callable, Iterator

from driver import Motes, Row, require, seconds, settings, summarise

PLAIN = Path(__file__).with_name("plain")
Scale = Callable[[int], int]


def start(name: str, count: int = 0, **values: object) -> Motes:
    return Motes(PLAIN / f"{name}.comp", *(["-n", count] if count else []), "--history", 0, *settings(**values))


def time_steps(motes: Motes, work: str, steps: int, least_bytes: int = 0) -> Row:
    """Leaves the run `steps` after its start. `least_bytes` is what a step must read and write."""
    motes.warm_up("step", 10)
    motes("reset")
    row = summarise(work + ", step", motes(f"time step {steps}")["milliseconds"])
    if least_bytes:
        row.facts["GB/s"] = least_bytes / row.median / 1e6
    return row


def require_near(found: float, expected: float, tolerance: float, what: str) -> None:
    require(math.isclose(found, expected, rel_tol=tolerance), f"{what} is {found}, and not {expected}")


def side_of(cells: int, axes: int, period: int) -> int:
    return int(max(round(cells ** (1 / axes) / period), 1) * period)


def mean_square(motes: Motes, field: str) -> float:
    return float(sum(motes("stats " + field)["mean_square"]))


def lattices(scale: Scale) -> Iterator[Row]:
    side = side_of(scale(256**3), 3, 16)
    with start("vortex", side=side) as motes:
        row = time_steps(motes, f"lattice Boltzmann, D3Q19, {side}³", 50, 152 * side**3)
        # The share that moves along x swings by a sixth of the flow.
        swing = motes("stats fluid.share[2]")
        require_near(3 * (swing["max"][0] - swing["min"][0]), 0.04 * math.exp(-0.05 * (math.tau / 16)**2 * 50), 0.05,
                     "the flow")
        yield row
    rows = side_of(scale(820**2), 2, 20)
    columns = rows * 220 // 41
    with start("wake", columns=columns, rows=rows) as motes:
        row = time_steps(motes, f"lattice Boltzmann past a post, {columns}×{rows}", 50, 72 * columns * rows)
        drag, lift = motes("stats post.drag")["mean"]
        require(abs(lift) < 1e-2 * drag, f"a drag of {drag} and a lift of {lift}")
        yield row
    for side in dict.fromkeys(side_of(scale(cells), 2, 64) for cells in (4096**2, 16384**2)):
        with start("diffusion", side=side) as motes:
            row = time_steps(motes, f"diffusion, {side}²", 50, 8 * side**2)
            kept = (3 + 2 * math.cos(math.tau / 64)) / 5
            require_near(mean_square(motes, "sheet.warmth"), 0.5 * kept**100, 1e-4, "the mean square")
            yield row


def clumps(scale: Scale) -> Iterator[Row]:
    count = scale(8_388_608)
    # Each gives about 50 neighbours.
    reaches = {"spread evenly": (95.5 / count) ** (1 / 3), "in a Plummer sphere": 0.1 * (290 / count) ** (1 / 3),
               "in 64 drops": 0.04 * (3200 / count) ** (1 / 3)}
    for shape, (name, reach) in enumerate(reaches.items()):
        with start("clumps", count, shape=shape, reach=reach) as motes:
            row = time_steps(motes, f"neighbours of {count:,} {name}", 20)
            row.facts["neighbours"] = motes.mean("crowd")
            require_near(row.facts["neighbours"], 50, 0.2 if count > 1_000_000 else 0.7, "the count")
            yield row
    count, found = scale(1_000_000), set()
    for name, work in (("clumps", ""), ("laden", " with 16 vectors more")):
        with start(name, count, reach=(61 / count) ** (1 / 3)) as motes:
            yield time_steps(motes, f"neighbours of {count:,}{work}", 20)
            found.add(motes.mean("crowd"))
    require(len(found) == 1 and min(found) > 20, f"the counts are {found}")
    for side in dict.fromkeys(round((scale(atoms) / 4) ** (1 / 3)) for atoms in (32_000, 4_000_000)):
        with start("melt", 4 * side**3, side=side, half_width=side * 0.8442 ** (-1 / 3) / 2 ** (1 / 3)) as motes:
            row = time_steps(motes, f"Lennard-Jones melt, {4 * side**3:,}", 200)
            require_near(motes.mean("potential") + mean_square(motes, "velocity") / 2, -4.62, 0.02, "the energy")
            yield row


def links(scale: Scale) -> Iterator[Row]:
    count = scale(1_000_000)
    with start("ropes", count) as motes:
        row = time_steps(motes, f"ropes of {count:,} beads, 40 rounds", 20)
        require(0 < motes("stats links.stretch")["max"][0] < 0.002, "the links do not hold")
        yield row
    count = scale(16_777_216)
    with start("ring", count) as motes:
        row = time_steps(motes, f"{count:,} that load the next and the last", 50, 48 * count)
        require_near(mean_square(motes, "velocity"), 0.5, 0.25, "the share of energy in motion")
        yield row


def small(scale: Scale) -> Iterator[Row]:
    """Steps that are queued one after another, as `step N` takes them."""
    def batch(motes: Motes, work: str, steps: int) -> Row:
        motes.warm_up("step", 20)
        samples = []
        for _ in range(5):
            motes("reset")
            samples.append(1e3 * seconds(lambda: (motes(f"step {steps}"), motes("inspect 0"))) / steps)
        require(motes("status")["non_finite"] == 0, "some particles are not finite")
        return summarise(work, samples)

    count = scale(1_048_576)
    steps = 200 if count > 1_000_000 else 10
    for name, few in (("boids", 1000), ("nbody", 5)):
        with Motes(name, "-n", few, "--history", 0) as motes:
            yield batch(motes, f"{name}, {few:,}, queued step", steps)
    for logs in (list[str](), ["--log", "log.csv"]):
        with Motes("boids", "-n", count, "--history", 0, *logs) as motes:
            yield batch(motes, f"boids, {count:,}, queued step{' with --log' if logs else ''}", steps)
    require(len(Path("log.csv").read_text().splitlines()) > 5 * steps, "the log lacks rows")


def varied(scale: Scale) -> Iterator[Row]:
    side = side_of(scale(256**3), 3, 16)
    with start("maxwell", side=side) as motes:
        row = time_steps(motes, f"Maxwell's equations, {side}³", 32, 72 * side**3)
        energy = mean_square(motes, "space.electric") + mean_square(motes, "space.magnetic")
        require_near(energy, 0.5, 0.05, "the energy")
        yield row
    side = side_of(scale(8192**2), 2, 64)
    with start("ising", side=side) as motes:
        row = time_steps(motes, f"Ising's magnet, {side}²", 100, 12 * side**2)
        require_near(motes.mean("magnet.spin"), (1 - math.sinh(1) ** -4) ** (1 / 8), 0.04, "the magnetisation")
        yield row
    count = scale(16_777_216)
    with start("means", count) as motes:
        row = time_steps(motes, f"64 means of {count:,}", 20, 16 * count)
        require_near(motes.mean("gap2"), 0.01, 0.05, "the mean square gap")
        yield row
    with start("weather", count) as motes:
        row = time_steps(motes, f"{count:,} forecasts of 20 variables", 300, 160 * count)
        require_near(motes.mean("wind[7]"), 2.34, 0.15, "the mean wind")
        yield row
    with start("tree", count) as motes:
        row = time_steps(motes, f"{count:,} that load one at random", 20, 12 * count)
        require_near(motes.mean("grandparent"), count / 8, 0.05, "the mean grandparent")
        yield row
