"""Rows for the liquid look, shadows, the lens and motion."""

from collections.abc import Callable, Iterator
from pathlib import Path

from driver import Motes, Row, settings

# So that two builds have the same water, whatever their defaults.
FLUID = settings(tank="2,1.2,0.8", dam="0.4,0.5,0.6", rocking=3)


def drops(count: int, steps: int) -> Motes:
    """That water after so many steps, in a shader that only draws it."""
    with Motes("fluid", *FLUID, "-n", count, "--history", 0) as motes:
        motes(f"step {steps}")
        motes("save drops.npy")
        radius = motes("get radius")["value"]
    view = {"camera.position": "1.4,1,3.9", "camera.target": "0.25,-0.35,0"}
    return Motes(Path(__file__).with_name("drops.comp"), "--load", "drops.npy", "--history", 0,
                 *settings(radius=radius, **view))


def looks(scale: Callable[[int], int]) -> Iterator[Row]:
    count = scale(1_048_576)
    with drops(count, 1500 if count > 1_000_000 else 5) as motes:
        for work, changes in [("as a surface", "look surface"), ("as a surface, depth of field", "aperture 0.15"),
                              ("solid, occlusion and shadow", "aperture 0, look solid"),
                              ("solid, no shadow", "shadow 0")]:
            for setting in changes.split(", "):
                motes("set render." + setting)
            yield motes.time(f"fluid, {count:,}, {work}", "draw", 20)

    count = scale(2_097_152)
    with Motes("attractors", "-n", count, "--history", 0) as motes:
        motes("step 120" if count > 1_000_000 else "step 5")
        yield motes.time(f"attractors, {count:,}, frame", "frame", 20)
        for name, value in [("aperture", 0.15), ("shutter", 0.5), ("trails", 0.3)]:
            motes(f"set render.{name} {value}")
            yield motes.time(f"attractors, {count:,}, frame, {name} {value}", "frame", 20)
            motes(f"unset render.{name}")
