#!/usr/bin/python3
"""Draws examples/dissolve.png: hills at sunset, from a few formulas."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image  # type: ignore[import]

Array = NDArray[np.float64]
WIDTH, HEIGHT = 640, 400


def cover(picture: Array, color: tuple[int, int, int] | Array, depth: Array) -> Array:
    """Paints wherever `depth` is above zero, with an edge that is one pixel soft."""
    share = np.clip(depth * HEIGHT + 0.5, 0, 1)[..., None]
    return np.asarray(picture * (1 - share) + np.asarray(color) * share)


def main() -> None:
    x, y = np.meshgrid(np.linspace(0, WIDTH / HEIGHT, WIDTH), np.linspace(1, 0, HEIGHT))
    sky = np.array([(255, 190, 90), (250, 105, 85), (150, 55, 130), (40, 40, 115)])
    picture = np.stack([np.interp(y, [0.42, 0.58, 0.78, 1], sky[:, c]) for c in range(3)], axis=2)
    picture = cover(picture, (255, 244, 205), 0.16 - np.hypot(x - 1.0, y - 0.6))
    hills = [(205, 75, 105), (135, 55, 125), (70, 55, 135), (25, 75, 125), (12, 45, 80)]
    for i, color in enumerate(hills):
        waves = sum(np.sin((3.1 + 0.4 * i) * k * x + 2.4 * i * k + 1) / k ** 1.3
                    for k in (1, 2.3, 5.1, 11.7))
        picture = cover(picture, color, 0.5 - 0.095 * i + 0.045 * waves - y)
    path = Path(__file__).resolve().parents[2] / "examples/dissolve.png"
    Image.fromarray(picture.round().astype(np.uint8)).save(path, optimize=True)


if __name__ == "__main__":
    main()
