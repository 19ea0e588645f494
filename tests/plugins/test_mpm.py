"""The mpm plugin, against the same method in double precision, and the SVD that it uses."""

import numpy as np
import pytest

from cells import state_of
from harness import read_csv, run, write, write_csv

pytestmark = [pytest.mark.gpu, pytest.mark.unsanitized]
WATER, JELLY, SNOW, SAND = range(4)
MASS = np.array([1, 0.8, 0.5, 1.5])
SIDE, DT, GRAVITY = 16, 1 / 600, 40
CELL = 2 / SIDE
SOUND = 0.4 * CELL / DT
EYE = np.eye(3)


def matrices(columns, name):
    return np.stack([columns[f"{name}_{i}"] for i in range(9)], axis=1).reshape(-1, 3, 3).transpose(0, 2, 1)


def compose(u, stretch, v):
    return u * stretch[:, None] @ v.transpose(0, 2, 1)


def test_the_svd_agrees_with_numpy():
    random = np.random.default_rng(1)
    turns = np.linalg.qr(random.normal(size=(2, 200, 3, 3)))[0]
    awkward = ([1, 1, 1], [1, 1, 0.5], [1, 0.5, 0.5], [1, 1.0001, 0.9999], [1, 1e-3, 1e-6], [1, 1, 0], [1, 0, 0])
    m = np.concatenate([random.normal(size=(3000, 3, 3)), random.integers(-1, 2, (1000, 3, 3)), [0 * EYE, EYE, -EYE],
                        random.normal(size=(51, 3, 3)) * np.logspace(-25, 25, 51)[:, None, None],
                        *(compose(turns[0], np.array([stretch]), turns[1]) for stretch in awkward)])
    write("probe.comp", """#include <motes/matrix.glsl>
        struct Particle { vec3 position; mat3 m, u, v; };
        void update(inout Particle p) { svd(p.m, p.u, p.position, p.v); }""")
    write_csv("in.csv", "x,y,z," + ",".join(f"m_{i}" for i in range(9)),
              np.hstack([np.zeros((len(m), 3)), m.transpose(0, 2, 1).reshape(-1, 9)]))
    run("probe.comp", "--load", "in.csv", "--steps", 1, "--save", "out.csv")
    out = read_csv("out.csv")
    u, stretch, v = matrices(out, "u"), out["position"], matrices(out, "v")

    expected = np.linalg.svd(m, compute_uv=False)
    expected[:, 2] *= np.sign(np.linalg.det(m))
    size = np.maximum(expected[:, :1], 1e-30)
    assert abs((stretch - expected) / size).max() < 3e-6
    assert abs((compose(u, stretch, v) - m) / size[:, None]).max() < 3e-6
    for rotation in (u, v):
        assert abs(rotation @ rotation.transpose(0, 2, 1) - EYE).max() < 3e-6
        assert np.linalg.det(rotation).min() > 0.99


def stress_of(p, flow):
    """Deforms the particles, and gives Kirchhoff's stress over density. Lamé's parameters are both SOUND² / 3."""
    kind, volume = p["material"], p["volume"]
    u, stretch, vt = np.linalg.svd((EYE + flow) @ p["strain"])

    def corotated(s):
        j = s.prod(axis=1, keepdims=True)
        return 2 * s * (s - 1) + j * (j - 1)

    divergence = np.trace(flow, axis1=1, axis2=2)
    water_volume = np.clip(volume * (1 + divergence), 0.3, 1.3)
    water = np.minimum(water_volume - 1, 0.001) + 0.3 * divergence
    snow = np.clip(stretch, 0.97, 1.01)
    snow_volume = np.clip(volume * (stretch / snow).prod(axis=1), 0.3, 3)
    hardness = np.minimum(0.4 * np.exp(8 * (1 - snow_volume)), 1.2)[:, None]

    # Drucker and Prager's cone, on the logarithm of the stretch.
    shear = np.log(stretch) - np.log(stretch).mean(axis=1, keepdims=True)
    swelling = np.log(stretch.prod(axis=1) * volume)[:, None]
    squeeze, slope = np.minimum(swelling, 0), np.sin(np.radians(35))
    most = -(3 + 2) / 2 * squeeze * np.sqrt(2 / 3) * 2 * slope / (3 - slope)
    sand = shear * np.minimum(most / (np.linalg.norm(shear, axis=1, keepdims=True) + 1e-300), 1) + squeeze / 3

    p["volume"] = np.choose(kind, [water_volume, volume, snow_volume, np.exp(np.clip(swelling[:, 0], 0, 0.5))])
    p["strain"] = u * np.choose(kind[:, None], [stretch, stretch, snow, np.exp(sand)])[:, None] @ vt
    principal = np.choose(kind[:, None], [3 * water[:, None], 0.25 * corotated(stretch),
                                          hardness * corotated(snow), 2 * sand + squeeze])
    return SOUND ** 2 / 3 * compose(u, principal, u)


def step(p):
    """As Hu et al. write it, in world units."""
    index = np.floor((p["position"] + 1) / CELL).astype(int)[:, None] + np.array(list(np.ndindex(3, 3, 3))) - 1
    offset = (index + 0.5) * CELL - 1 - p["position"][:, None]
    q = abs(offset) / CELL
    weight = np.where(q < 0.5, 0.75 - q ** 2, 0.5 * (1.5 - q) ** 2).prod(axis=2, keepdims=True)
    at, share = tuple(index.transpose(2, 0, 1)), MASS[p["material"], None, None] * weight

    mass, momentum = np.zeros((SIDE,) * 3 + (1,)), np.zeros((SIDE,) * 3 + (3,))
    affine = p["gradient"] - DT * 4 / CELL ** 2 * p["stress"]
    np.add.at(mass, at, share)
    np.add.at(momentum, at, share * (p["velocity"][:, None] + offset @ affine.transpose(0, 2, 1)))

    v = momentum / np.maximum(mass, 1e-300) - [0, GRAVITY * DT, 0]
    place = np.moveaxis(np.indices((SIDE,) * 3), 0, -1)
    into_wall = v * ((place <= 2) & (v < 0) | (place >= SIDE - 3) & (v > 0))
    v -= into_wall
    pressed, sliding = (np.linalg.norm(part, axis=3, keepdims=True) for part in (into_wall, v))
    v *= np.maximum(1 - 0.5 * pressed / (sliding + 1e-300), 0)

    p["velocity"] = (weight * v[at]).sum(axis=1)
    p["gradient"] = 4 / CELL ** 2 * (weight * v[at]).transpose(0, 2, 1) @ offset
    p["position"] = np.clip(p["position"] + DT * p["velocity"], 2 * CELL - 1, 1 - 2 * CELL)
    p["stress"] = stress_of(p, DT * p["gradient"])


def test_it_conserves_mass_and_momentum_and_agrees_with_doubles(live):
    motes = live("mpm", "-n", 1, "--size", "32x32", "--set", f"side={SIDE}", "--set", "gravity=0")
    random, count = np.random.default_rng(2), 600
    kind = np.arange(count) % 4
    corner = np.stack([kind % 2 - 0.5, 0 * kind, kind // 2 - 0.5], axis=1)

    def throw_together(centre, velocity):
        """Four blocks, one of each material, that run into each other."""
        position = centre + 0.3 * corner + random.uniform(-0.15, 0.15, (count, 3))
        velocity = velocity - 3 * corner + random.normal(0, 0.3, (count, 3))
        write_csv("in.csv", "x,y,z,vx,vy,vz,material", np.column_stack([position, velocity, kind]))
        motes("load in.csv")
        return motes.particles()

    def momentum(p):
        return MASS[kind] @ p["velocity"] / MASS[kind].sum()

    before = throw_together([0, 0, 0], np.array([0.5, -0.3, 0.2]))
    motes("step 30")
    after = motes.particles()
    assert abs(after["velocity"] - before["velocity"]).mean() > 0.5
    assert momentum(after) == pytest.approx(momentum(before), abs=1e-5)
    assert state_of(motes)["nodes"]["mass"].sum(dtype=float) == pytest.approx(MASS[kind].sum(), rel=1e-6)

    # Now they also fall into a corner of the tank.
    motes(f"set gravity {GRAVITY}")
    start = throw_together([0.4, -0.55, -0.4], np.array([2, -3, -1]))
    p = {"position": start["position"], "velocity": start["velocity"], "material": kind, "volume": np.ones(count),
         "strain": np.tile(EYE, (count, 1, 1)), "gradient": np.zeros((count, 3, 3)), "stress": np.zeros((count, 3, 3))}
    motes("step 60")
    for _ in range(60):
        step(p)
    after = motes.particles()
    for name, tolerance in (("position", 2e-5), ("velocity", 1e-3), ("volume", 5e-4)):
        assert abs(after[name] - p[name]).max() < tolerance, name
    assert abs(matrices(after, "strain") - p["strain"])[kind != WATER].max() < 5e-4
    assert p["volume"][kind == SNOW].min() < 0.97 and p["volume"][kind == SAND].max() > 1.01, "nothing yielded"
