"""fluid against hydrostatics, and against a measured dam break."""

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.gpu

# J. C. Martin and W. J. Moyce, "An experimental study of the collapse of liquid columns on a rigid
# horizontal plane", Phil. Trans. R. Soc. A 244 (1952), for a column a = 2.25 inches wide and twice
# as high: the time t * sqrt(2 g / a), and the front's distance from the back wall over a. The
# figures are PySPH's reading of the paper's figure 3 (pysph/examples/db_exp_data.py).
WIDTH = 0.05715
SURGE = [(0.832, 1.217), (1.219, 1.474), (1.997, 2.292), (2.547, 2.995), (3.345, 4.134),
         (4.034, 4.944)]


def fluid(live, count, *flags, **values):
    sets = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    return live("fluid", "-n", count, "--set", "rocking=0", *flags, *sets)


@pytest.mark.unsanitized
def test_a_column_settles_near_its_rest_density(live):
    motes = fluid(live, 768, tank="0.4,1,0.4", dam="1,0.6,1", viscosity=0.3)
    motes("step 300")
    water = motes.particles()
    depth = 0.2 - water["y"]
    density = water["density"][depth > 0.2] / 1000
    assert density.mean() == pytest.approx(1.018, abs=0.007)  # Its weight squeezes it by 0 to 3%.
    assert 0.99 < density.min() and density.max() < 1.05
    assert np.polyfit(depth[depth > 0.2], density, 1)[0] == pytest.approx(0.03 / 1.2, rel=0.25)
    # The volume is right too, and not only the particles' own estimate.
    assert water["y"].mean() + 1 == pytest.approx(0.6, rel=0.04)
    fall = np.sqrt(2 * 9.81 / motes.get("scale") * 1.2)
    assert np.sqrt((water["velocity"] ** 2).sum(axis=1).mean()) < 0.015 * fall


@pytest.mark.unsanitized
def test_the_surge_front_follows_martin_and_moyce(live):
    dt = 7e-4  # Which makes the water as soft as it is by default.
    motes = fluid(live, 1152, "--dt", dt, tank="3,1.5,0.1666667", dam="0.1666667,0.6666667,1",
                  scale=WIDTH)
    done, errors = 0, []
    for time, measured in SURGE:
        step = round(time / np.sqrt(2 * 9.81 / WIDTH) / dt)
        motes(f"step {step - done}")
        done = step
        errors.append((np.quantile(motes.particles()["x"], 0.995) + 3 + 1 / 24) / measured - 1)
    # With no gate to lift and no friction on the floor, the simulation runs ahead.
    assert 0 < min(errors) and max(errors) < 0.13


def test_the_water_fits_the_dam_and_the_time_step_at_any_count(live):
    motes = fluid(live, 100, tank="2,1,0.5", dam="0.5,0.5,1")
    for count in (1000, 30000, 300000):
        motes(f"count {count}")
        motes("reset")
        box = motes("stats position")
        assert box["mean"] == pytest.approx([-1, -0.5, 0], abs=0.01)
        sound = 0.45 * motes.get("radius") / motes.get("simulation.dt") * motes.get("scale")
        assert 9.81 * motes.get("scale") / sound ** 2 == pytest.approx(0.03, rel=1e-3)


def test_the_pointer_lifts_water_and_none_leaves_the_tank(live):
    motes = fluid(live, 500, tank="0.5,1,0.5", dam="1,0.3,1", reach=0.8)
    motes("pointer 0 0 0 down")
    motes("step 100")
    assert motes("stats position")["max"][1] > -0.1
    motes("pointer 0 0 0")
    motes("set tank 0.2, 0.3, 0.2")  # Far too small for it.
    motes("step 20")
    water = motes.particles()
    assert (abs(water["position"]) <= [0.2, 0.3, 0.2]).all() and np.isfinite(water["velocity"]).all()


def test_the_tank_shows_on_a_dark_background_and_on_a_pale_one(live):
    motes = fluid(live, 100, "--size", "320x180")
    for level, sign in ((0.002, 1), (0.8, -1)):
        motes(f"set render.background {level},{level},{level}")
        motes("save tank.png")
        above_water = np.asarray(Image.open("tank.png").convert("L")).astype(int)[:50, 200:]
        assert (sign * (above_water - np.median(above_water))).max() > 15
