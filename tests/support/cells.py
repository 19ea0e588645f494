"""What the tests of grids share: reading cells, and NumPy's version of a grid's geometry."""

import os
import struct

import numpy as np

from drivers import DRIVERS
from harness import write

SCALARS = {"f": "<f4", "v": "<f4", "m": "<f4", "i": "<i4", "u": "<u4", "b": "<u4", "d": "<f8"}


def tables(snapshot):
    """Each table of a snapshot as a structured array. A grid's is indexed z, y, x."""
    found, at = {}, 16
    while at < len(snapshot):
        facts, fields, text_size, rows, size = struct.unpack_from("<4IQ", snapshot, at)
        name, *words = snapshot[at + 24:at + 24 + text_size].decode().split("\0")
        at += 24 + text_size + 8
        about = dict(zip(words[:2 * facts:2], words[1:2 * facts:2]))
        described = words[2 * facts:]
        members = [(field, SCALARS[kind[0]], (int(kind[-1]),) if kind[-1].isdigit() else ())
                   for field, kind in zip(described[:3 * fields:3], described[1::3])]
        if members:
            shape = [int(about["size_" + axis]) for axis in "zyx"] if name.startswith("grid.") else [rows]
            found[name.removeprefix("grid.")] = np.frombuffer(snapshot, members, rows, at).reshape(shape)
        at += size + 8
    return found


def state_of(motes):
    return tables(motes.state())


def start(live, text, *arguments, count=8, hardware=False):
    """With `hardware`, llvmpipe takes the paths that are meant for a real card."""
    environment = {**os.environ, **(DRIVERS["fake"] if hardware else {})}
    return live(write("rule.comp", text), "-n", count, "--size", "32x32", *arguments, env=environment)


def points_of(positions, size, box):
    """In cells from the grid's corner."""
    size = np.array(size)
    return np.where(size > 1, (np.asarray(positions, float) / box + 1) * size / 2, 0.5)


def centres(size, box):
    """Indexed z, y, x, and then by axis."""
    z, y, x = np.indices(size[::-1])
    return (2 * (np.stack([x, y, z], axis=-1) + 0.5) / size - 1) * box


def cell(values, index, wrap):
    size = np.array(values.shape[2::-1])
    inside = wrap | ((index >= 0) & (index < size)).all(axis=-1)
    x, y, z = np.moveaxis(index % size, -1, 0)
    return (values[z, y, x].T * inside.T).T


def blend(values, points, wrap):
    size = np.array(values.shape[2::-1])
    points = points - 0.5 if wrap else np.clip(points - 0.5, 0, size - 1)
    low = np.floor(points).astype(int)
    total = 0
    for corner in np.ndindex(2, 2, 2):
        weight = np.where(corner, points - low, 1 - (points - low)).prod(axis=-1)
        total = total + (cell(values, low + corner, True).T * weight.T).T
    return total


def nearest(values, points, wrap):
    size = np.array(values.shape[2::-1])
    index = np.floor(points).astype(int)
    return cell(values, index if wrap else np.clip(index, 0, size - 1), True)
