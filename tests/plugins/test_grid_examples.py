"""The examples that have only grids follow their rules."""

import numpy as np
import pytest

from cells import centres, state_of
from harness import ROOT

pytestmark = [pytest.mark.gpu, pytest.mark.unsanitized]


def test_reaction_follows_gray_and_scott(live):
    motes = live(ROOT / "examples/reaction.comp", "--set", "side=48", "--set", "columns=64", "--set", "variety=0")
    start = state_of(motes)["dish"][0]
    food, growth = start["food"].astype(float), start["growth"].astype(float)
    assert growth.any()

    def laplacian(v):
        weights = np.array([[0.05, 0.2, 0.05], [0.2, -1, 0.2], [0.05, 0.2, 0.05]])
        return sum(weight * np.roll(v, (y - 1, x - 1), (0, 1)) for (y, x), weight in np.ndenumerate(weights))

    for _ in range(60):
        eaten = food * growth**2
        food, growth = (food + laplacian(food) - eaten + 0.037 * (1 - food),
                        growth + 0.5 * laplacian(growth) + eaten - 0.0975 * growth)
    motes("step 5")
    assert abs(state_of(motes)["dish"][0]["growth"] - growth).max() < 1e-4


def test_smoke_rises_and_the_solve_keeps_the_air_from_piling_up(live):
    motes = live(ROOT / "examples/smoke.comp", "--set", "side=16", "--dt", 0.08)
    outflows = []
    for iterations in (0, 40):
        motes(f"set iterations {iterations}")
        motes("reset")
        motes("step 16")
        state = state_of(motes)
        velocity = state["air"]["velocity"]
        outflow = sum(np.diff(velocity[..., axis], axis=2 - axis)[:15, :15, :15] for axis in range(3))
        outflows.append(abs(outflow).max() / abs(velocity).max())
    assert outflows[1] < 0.02 * outflows[0], outflows
    assert np.average(centres((16, 16, 16), 1)[..., 1], weights=state["smoke"]["soot"]) > -0.7  # The fire is at -0.78.


def test_a_snowflake_grows_from_the_vapour_round_it_and_mirrors_itself(live):
    motes = live(ROOT / "examples/snowflake.comp", "--set", "side=64")
    motes("step 10")
    air = state_of(motes)["air"][0]
    frozen = air["is_frozen"].astype(bool)
    assert frozen[0, :6].all() and not frozen[0, 40:].any() and (frozen == frozen.T).all()
    # No water is made or lost. A cell on a mirror is shared by two sixths of the crystal, and the middle by all.
    share = np.ones((64, 64))
    share[0] = share[:, 0] = 1 / 2
    share[0, 0] = 1 / 6
    gained = share * (air["vapour"] + air["water"] + air["ice"] - 0.628)
    assert abs(gained.sum()) < 0.02 * gained[frozen].sum()
