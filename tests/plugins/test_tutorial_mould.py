"""The tutorial's slime mould, saved piece by piece into a running motes, as its reader does."""

import re

import numpy as np
import pytest

from cells import state_of
from harness import ROOT, write


def versions():
    page = (ROOT / "docs/tutorial.md").read_text()
    walkers, trail, nose = re.findall(r"```glsl\n(// mould\.comp.*?)```", page, re.S)
    passes = re.search(r"`(#pragma motes passes steer.*?)`", page)[1]
    return walkers, walkers + trail, walkers + re.sub("#pragma motes passes.*", passes, trail) + nose


@pytest.mark.gpu
@pytest.mark.unsanitized
def test_the_haze_draws_together_into_veins(live):
    walkers, *later = versions()
    motes = live(write("mould.comp", walkers), "-n", "20k")
    motes("step 1")
    crowded, steps = [], 0
    for text in later:
        before = motes.particles()["position"]
        write("mould.comp", text)
        motes("reload")
        assert (motes.particles()["position"] == before).all()
        motes("step 25")
        steps += 25
        scent = np.sort(state_of(motes)["trail"]["scent"].ravel())
        assert scent.mean() == pytest.approx(9 * (1 - 0.9**steps), rel=0.01)
        crowded.append(scent[-len(scent) // 10:].sum() / scent.sum())
    assert crowded[1] > 1.3 * crowded[0], crowded
