#!/usr/bin/python3
"""Draws examples/petals.png and examples/puffs.png, each an atlas of four sprites, from a few formulas."""

from pathlib import Path
from typing import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image  # type: ignore[import]

Array = NDArray[np.float64]


def petal(x: Array, y: Array, variant: int) -> Array:
    """A cherry petal: narrow and rosy at its foot, and pale at its notched tip."""
    along = np.clip((y + 0.95) / 1.9, 0, 1)
    x = x - (0.1, -0.14, 0.04, -0.05)[variant] * np.sin(np.pi * along)
    width = (0.72, 0.6, 0.78, 0.52)[variant] * np.sin(np.pi * along ** 1.55) ** 0.62
    notch = 0.7 + 1.5 * np.abs(x) - y
    inside = np.minimum(np.minimum(width - np.abs(x), notch), 0.95 - np.abs(y))
    across = x / np.maximum(width, 0.05)
    veins = np.cos(17 * across + variant) * np.cos(5 * across) * (1 - along) ** 0.5
    pale = np.clip(1.25 * along ** 0.7 - 0.12 + 0.05 * veins - 0.12 * np.exp(-30 * across ** 2), 0, 1)[..., None]
    color = np.array((226, 84, 134)) * (1 - pale) + np.array((255, 226, 234)) * pale
    curl = 0.95 + 0.05 * np.clip(across, -1, 1) * (1, -1, -1, 1)[variant]
    return np.dstack([color * curl[..., None], 255 * np.clip(60 * inside, 0, 1)])


def puff(x: Array, y: Array, variant: int) -> Array:
    """A ragged cloud, white so that it takes any colour."""
    random = np.random.default_rng(variant)
    waves = np.zeros_like(x)
    for _ in range(60):
        pitch, angle, phase = 3 * 7 ** random.random(), *(2 * np.pi * random.random(2))
        waves += np.sin(pitch * (x * np.cos(angle) + y * np.sin(angle)) + phase) / pitch
    falloff = np.clip(1 - x * x - y * y, 0, 1)
    alpha = np.clip(falloff ** 1.5 * (0.8 + 0.42 * waves) - 0.08, 0, 1)
    return np.dstack([np.full((*x.shape, 3), 255), 255 * alpha])


def save_atlas(name: str, draw: Callable[[Array, Array, int], Array], side: int) -> None:
    x, y = np.meshgrid(np.linspace(-1, 1, side), np.linspace(1, -1, side))
    atlas = np.hstack([draw(x, y, variant) for variant in range(4)])
    path = Path(__file__).resolve().parents[2] / "examples" / name
    Image.fromarray(atlas.round().astype(np.uint8)).save(path, optimize=True)


if __name__ == "__main__":
    save_atlas("petals.png", petal, 192)
    save_atlas("puffs.png", puff, 96)
