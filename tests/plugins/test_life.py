"""life: its rule, its matrix, and the seed that shares it."""

import itertools

import numpy as np
import pytest

from harness import write_csv

pytestmark = pytest.mark.gpu

SPECIES = 6


def measure_matrix(motes):
    """Lets lone pairs feel each other at the distance where the pull is strongest."""
    rows = []
    for i, (one, other) in enumerate(itertools.product(range(SPECIES), repeat=2)):
        x, y = i % SPECIES * 0.3 - 0.8, i // SPECIES * 0.3 - 0.8
        rows += [[x, y, 0, one], [x + 0.065, y, 0, other]]
    motes("set radius 0.1")
    motes(f"load {write_csv('pairs.csv', 'x,y,z,species', rows)}")
    motes("step")
    unit = motes.get("strength") * 0.1 / 60 * np.exp(-motes.get("drag") / 60)
    return motes.particles()["vx"][::2].reshape(SPECIES, SPECIES) / unit


def mix(x):
    x = (x ^ x >> 16) * 0x7feb352d % 2 ** 32
    x = (x ^ x >> 15) * 0x846ca68b % 2 ** 32
    return x ^ x >> 16


def matrix_of(seed):
    """Worked out here in whole numbers, so that a shared seed can never change its meaning."""
    bits = [[mix((mix((mix(seed + 0x9e3779b9) + one) % 2 ** 32) + other) % 2 ** 32)
             for other in range(SPECIES)] for one in range(SPECIES)]
    return np.array(bits) / 2 ** 31 - 1 + 0.3 * np.eye(SPECIES)


def test_the_key_picks_a_matrix_that_its_seed_gives_again(live):
    motes = live("life", "-n", 100)
    seeds = [motes.get("matrix_seed")]
    for scene in (None, None, "saved.ini"):
        if scene:
            motes(f"save {scene}")
            motes(f"use {scene}")
        motes("key m")
        seeds.append(motes.get("matrix_seed"))
        assert f"matrix_seed={seeds[-1]}\n" in motes.stderr()
        assert measure_matrix(motes) == pytest.approx(matrix_of(seeds[-1]), abs=1e-3)
    assert len(set(seeds)) == 4
    motes("key n")
    assert motes.get("matrix_seed") == seeds[-1]

    friend = live("life", "-n", 300, "--seed", 9, "--set", f"matrix_seed={seeds[1]}")
    assert measure_matrix(friend) == pytest.approx(matrix_of(seeds[1]), abs=1e-3)


def distances(particles, bounds):
    d = particles["position"][None, :, :2] - particles["position"][:, None, :2]
    d -= 2 * bounds * np.round(d / (2 * bounds))
    return d, np.linalg.norm(d, axis=2) + np.diag(np.full(len(d), np.inf))


def test_a_step_follows_the_rule_and_creatures_form(live):
    motes = live("life", "-n", 600)
    radius, bounds = motes.get("radius"), np.array(motes.get("bounds")[:2])
    close = (distances(motes.particles(), bounds)[1] < 0.3 * radius).sum()
    motes("step 120")
    before = motes.particles()
    d, apart = distances(before, bounds)
    q, toward = apart / radius, d / apart[..., None]
    assert (q < 0.3).sum() > 2 * close

    species = before["species"].astype(int)
    liking = matrix_of(motes.get("matrix_seed"))[species][:, species]
    ease = np.minimum(motes.get("comfort") / (1 + (q < 1).sum(axis=1)), 1)[:, None]
    size = (ease * liking * np.interp(q, [0.3, 0.65, 1], [0, 1, 0]) -
            motes.get("repulsion") * np.interp(q, [0, 0.3], [1, 0]))
    force = motes.get("strength") * radius * (size[..., None] * toward).sum(axis=1)
    motes("step")
    expected = (before["velocity"][:, :2] + force / 60) * np.exp(-motes.get("drag") / 60)
    assert motes.particles()["velocity"][:, :2] == pytest.approx(expected, abs=2e-3)


def test_density_holds_at_any_count(live):
    motes = live("life", "-n", 100)
    for count in (1000, 20000, 300000):
        motes(f"count {count}")
        motes("reset")
        box = motes("stats position")
        width, height, depth = np.subtract(box["max"], box["min"])
        neighbours = count * np.pi * motes.get("radius") ** 2 / (width * height)
        assert neighbours == pytest.approx(motes.get("neighbours"), rel=0.02) and depth == 0
