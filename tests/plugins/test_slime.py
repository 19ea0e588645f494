"""The slime plugin: its scent, its species, food and the pointer."""

import numpy as np
import pytest
from PIL import Image

from cells import state_of

pytestmark = [pytest.mark.gpu, pytest.mark.unsanitized]
COUNT = 6000


def test_agents_follow_their_own_kind_thrive_on_food_and_circle_the_pointer(live):
    motes = live("slime", "-n", COUNT, "--size", "32x32", "--set", "rows=54", "--set", "sight=60",
                 "--set", "stride=0.7", "--set", "boldness=0", "--set", "species_count=1",
                 "--set", "lifetime=200")
    assert motes.get("columns") == 96 and motes.get("bounds") == pytest.approx([16 / 9, 1, 0])

    def scents():
        """In every cell, and its first component under each agent."""
        position, scent = motes.particles()["position"], state_of(motes)["trail"]["scent"][0]
        x, y = (np.floor((position[:, :2] / [16 / 9, 1] + 1) / 2 * [96, 54]).astype(int) % [96, 54]).T
        return scent, scent[y, x, 0]

    # What is laid down balances what fades, at any count, and agents gather where there is most.
    motes("step 100")
    scent, underfoot = scents()
    assert scent.mean(axis=(0, 1)) == pytest.approx([0.9, 0], abs=1e-3)
    assert underfoot.mean() > 1.8

    motes("set species_count 2")
    motes("reset")
    motes("step 100")
    assert (np.sign(scents()[1]) == np.where(np.arange(COUNT) % 2, -1, 1)).mean() > 0.85

    # The picture is bright only in its top left quarter.
    Image.fromarray(np.kron([[255, 0], [0, 0]], np.ones((9, 16))).astype(np.uint8)).save("food.png")
    motes("set species_count 1")
    motes("set food food.png")
    motes("step 100")
    position = motes.particles()["position"]
    assert ((position[:, 0] < 0) & (position[:, 1] > 0)).mean() > 0.6

    for line in ("unset food", "set reach 1", "set turn 0", "set wander 0", "reset", "pointer 0 0 0 down", "step 8"):
        motes(line)
    agents = motes.particles()
    inside = np.linalg.norm(agents["position"], axis=1) < 0.6
    near = agents["position"][inside]
    outward = np.cos(agents["heading"][inside] - np.arctan2(near[:, 1], near[:, 0]))
    assert abs(outward).mean() < 0.3  # With no pointer it is 2 / π.
