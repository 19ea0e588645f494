"""The benchmark's rows for the bundled behaviours that use grids."""

import math
from typing import Callable, Iterator

from driver import Motes, Row, require, settings
from grid_rows import time_steps


def matter(scale: Callable[[int], int]) -> Iterator[Row]:
    count = scale(16_777_216)
    side, full = math.isqrt(count), count > 1_000_000
    with Motes("slime", "-n", count, "--history", 0, *settings(columns=side, rows=side)) as motes:
        row = time_steps(motes, f"bundled slime, {count:,} on {side}²", 1000 if full else 5)
        require(motes("stats trail.scent")["mean_square"][0] > (0.1 if full else 0), "there are no trails")
        yield row
    # A cube of water with edges of 0.4 of the tank's, as in the CUDA program.
    water = {"body_count": 1, "centres[0]": "-0.3,-0.3,-0.3", "sizes[0]": "0.4,0.4,0.4", "friction": 0}
    for count in (scale(524_288), scale(4_194_304))[:2 if full else 1]:
        side = round((4 * count) ** (1 / 3))
        with Motes("mpm", "-n", count, "--history", 0, *settings(side=side, **water)) as motes:
            row = time_steps(motes, f"bundled mpm, water, {count:,} on {side}³", 500 if full else 5)
            require(abs(motes("stats nodes.mass")["sum"][0] / count - 1) < 1e-5, "mass was lost")
            yield row
    count = scale(500_000) if full else 108
    with Motes("molecules", "-n", count, "--history", 0, *settings(density=0.776, temperature=0.85)) as motes:
        row = time_steps(motes, f"molecules, liquid, {count:,}", 1000 if full else 1)
        require(motes.mean("total.potential") < -4, "the atoms do not attract")
        yield row
