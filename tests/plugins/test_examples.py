"""The example shaders do what they say."""

import numpy as np
import pytest
from PIL import Image

from cells import state_of
from harness import ROOT, write_csv

pytestmark = pytest.mark.gpu

FUSE, CYCLE = 1.3, 5


def colours(motes, mode="RGB"):
    motes("save picture.png")
    return np.asarray(Image.open("picture.png").convert(mode)).astype(int)


def light(motes):
    return colours(motes).sum()


def test_a_firework_rises_bursts_burns_out_and_is_fired_again(live):
    motes = live(ROOT / "examples/fireworks.comp", "-n", 1000, "--size", "96x54", "--dt", 0.05,
                 "--set", "shells=1", "--set", "lifetime=1")

    def at_age(age):
        """Goes on until the first particles are that old."""
        now = motes.particles()
        motes(f"step {round((age - now['age'][now['lag'].argmin()]) % CYCLE / 0.05)}")
        return motes.particles()

    rising = at_age(FUSE - 0.2)
    assert (rising["vy"] > 0).all() and rising["z"].std() < 0.1
    burst = at_age(FUSE + 0.6)
    out = burst["position"][burst["age"] > FUSE + 0.5]
    assert (out.std(axis=0) > 0.15).all() and light(motes) > 5000
    assert np.isfinite(at_age(CYCLE - 0.5)["position"]).all() and light(motes) == 0
    again = at_age(FUSE - 0.2)
    assert (again["shell"] == rising["shell"] + 1).all() and (again["vy"] > 0).all()
    assert abs(again["x"].mean() - rising["x"].mean()) > 0.01


@pytest.mark.unsanitized
def test_cloth_holds_together_in_the_wind_and_hangs_without_it(live):
    motes = live(ROOT / "examples/cloth.comp", "-n", 900)
    columns, rows = 18, 12

    def net():
        return motes.particles()["position"][:columns * rows].reshape(rows, columns, 3)

    start = net()
    motes("step 120")
    flying = net()
    assert flying[:, 0] == pytest.approx(start[:, 0], abs=1e-5)
    assert flying[..., 2].std() > 0.05 and flying[:, -1, 0].mean() > 1
    for axis in (0, 1):
        now, rest = (np.linalg.norm(np.diff(x, axis=axis), axis=2) for x in (flying, start))
        assert now == pytest.approx(rest, rel=0.1)
    fibres = motes.particles()["position"][columns * rows:]
    assert np.linalg.norm(fibres[:, None] - flying.reshape(-1, 3), axis=2).min(axis=1).max() < 0.17

    for line in ("set wind 0", "set gusts 0", "set gravity 5", "step 120"):
        motes(line)
    assert net()[..., 1].mean() < -0.8

    for count in (1, 2, 5, 7, 97, 5000):
        motes(f"count {count}")
        motes("reset")
        motes("step 5")
        assert abs(motes.particles()["position"]).max() < 2, count


def test_a_bird_points_along_its_velocity(live):
    motes = live("birds", "--size", "64x64", "--set", "radius=4", "--set", "render.background=0,0,0",
                 "--set", "render.bloom=0", "--set", "camera.position=0,0,4", "--set", "camera.target=0,0,0",
                 "--set", "scenery=false", "--set", "plumage=1,1,1", "--set", "wingspan=0.5",
                 "--set", "party=1", "-n", 1)
    for velocity, axis in (((1, 0, 0), 0), ((0, 1, 0), 1)):
        motes("load " + write_csv("bird.csv", "x,y,z,vx,vy,vz", [(0, 0, 0, *velocity)]))
        assert light(motes) > 0
        seen = np.asarray(Image.open("picture.png").convert("RGB")).any(axis=2)[::-1]
        widths = seen.sum(axis=axis)[seen.any(axis=axis)]
        # From tail to beak it is 1.15 long, at 19.3 pixels to the unit, and it ends in a point.
        assert len(widths) == pytest.approx(22, abs=2) and widths[-1] <= 2 < widths.max()


def test_dust_starts_on_the_word_and_most_of_it_stays_to_be_read(live):
    letter = np.zeros((20, 40, 4), np.uint8)
    letter[:, :10] = 255  # Its left quarter, which spans x from -1.6 to -0.8.
    Image.fromarray(letter).save("bar.png")
    motes = live(ROOT / "examples/word.comp", "-n", 500, "--dt", 0.1, "--set", "word=bar.png")
    assert (motes.particles()["x"] < -0.79).all()
    motes("step 100")
    dust = motes.particles()
    waiting = dust["age"] < 0
    assert 0.8 < waiting.mean() < 0.99 and (dust["x"][waiting] < -0.79).all() and dust["x"].max() > -0.6


def test_the_end_of_the_word_wears_away(live):
    letter = np.zeros((20, 40, 4), np.uint8)
    letter[:, -4:] = 255
    Image.fromarray(letter).save("bar.png")
    motes = live(ROOT / "examples/word.comp", "-n", 500, "--dt", 0.1, "--set", "word=bar.png")
    motes("step 100")
    assert (motes.particles()["age"] < 0).mean() < 0.25


def test_sand_gathers_where_the_plate_is_still(live):
    motes = live(ROOT / "examples/sand.comp", "-n", 2000, "--set", "pitch=1", "--set", "crossing=1")

    def share_on_the_lines():
        grains = motes.particles()
        assert np.hypot(grains["x"], grains["z"]).max() <= 1.0001
        return (np.abs(np.abs(grains["x"]) - 0.5) < 0.12).mean()  # This wave is still on two straight lines.

    assert share_on_the_lines() < 0.35
    motes("step 600")
    assert share_on_the_lines() > 0.7


def test_petals_keep_to_their_gust_in_any_wind(live):
    motes = live(ROOT / "examples/petals.comp", "-n", 300, "--set", "wind=2", "--set", "whirl=4")
    motes("step 600")
    x, y, z = motes.particles()["position"].T
    assert np.median(np.hypot(y, z)[np.abs(x) < 1.5]) < 1


def test_the_moon_is_where_it_is_put(live):
    motes = live(ROOT / "examples/sky.comp", "--size", "64x64", "--set", "cloud=0", "--set", "moon=0,0.2,-1")
    sky = colours(motes, "L")
    assert sky[31:33, 31:33].min() > 200 and sky[:20].max() < 150


def test_the_plume_glows_against_the_dusk_and_petals_are_pink(live):
    motes = live(ROOT / "examples/plume.comp", "-n", 8000, "--size", "64x36")
    smoke = colours(motes)
    assert smoke[0, 0].max() < 80 and smoke[0, 0].argmax() == 2
    assert 0.03 < (smoke[:27, :, 0] > smoke[:27, :, 2] + 50).mean() < 0.4  # Above the hills.
    motes = live(ROOT / "examples/petals.comp", "-n", 1500, "--size", "64x36", "--set", "size=0.06",
                 "--set", "render.shadow=0", "--set", "render.aperture=0")
    petals = colours(motes)
    assert 0.05 < (petals[..., 0] > petals[..., 1] + 30).mean() < 0.6


def test_a_black_hole_bends_light_as_einstein_says(live):
    motes = live(ROOT / "examples/hole.comp", "-n", 100)
    miss = state_of(motes)["rays"][0]["miss"]
    sweep, radius = (np.arange(768) + 0.5) * 3 * np.pi / 768, 20 * 63.5 / 64
    # Light that has gone round the hole comes from the rim of its shadow, at √27 / 2 radii of the horizon.
    assert miss[-1, 10:] == pytest.approx(27**0.5 / 2, rel=0.01)
    # Beloborodov's formula (ApJ 566, L85) holds for smaller angles.
    sine = np.sqrt(1 - (1 - (1 - np.cos(sweep[:128])) * (1 - 1 / radius))**2)
    assert miss[:128, -1] == pytest.approx(radius * sine / np.sqrt(1 - 1 / radius), rel=0.01)


def test_the_gas_that_comes_nearer_is_brighter_both_above_and_below_a_black_hole(live):
    motes = live(ROOT / "examples/hole.comp", "-n", 20000, "--size", "96x96", "--set", "camera.roll=0",
                 "--set", "camera.target=0,0,0", "--set", "render.exposure=4", "--set", "star=false")
    blue = colours(motes)[:, :, 2]
    for rows in (blue[:40], blue[62:]):
        assert rows[:, :48].sum() > 1.2 * rows[:, 48:].sum()


def test_ink_sinks_and_spreads_and_then_a_new_drop_falls(live):
    motes = live(ROOT / "examples/ink.comp", "-n", 500, "--dt", 0.2, "--size", "64x36")
    start = motes.particles()
    motes("step 45")
    sunk = motes.particles()
    assert np.median(sunk["y"]) < np.median(start["y"]) - 0.5 and sunk["x"].std() > 3 * start["x"].std()
    picture = colours(motes, "L")
    assert picture[0, 0] > 230 and picture.min() < 150
    motes("step 21")
    assert np.median(motes.particles()["y"]) == pytest.approx(np.median(start["y"]), abs=0.1)


def test_a_beam_goes_straight_through_an_even_film_and_bends_in_a_rough_one(live):
    motes = live(ROOT / "examples/beam.comp", "-n", 500, "--dt", 0.25, "--set", "spread=0", "--set", "roughness=0")
    motes("step 8")
    rays = motes.particles()
    way = np.maximum(rays["travelled"], 0)
    assert way.max() > 1.9
    straight = (-1.6, -0.42) + np.outer(way, (np.cos(0.27), np.sin(0.27)))
    assert rays["position"][:, :2] == pytest.approx(straight, abs=1e-3)
    motes("set roughness 2")
    motes("step 4")
    assert motes.particles()["heading"][:, 1].std() > 0.05


@pytest.mark.unsanitized
def test_filings_line_up_along_the_field(live):
    motes = live(ROOT / "examples/filings.comp", "-n", 15000, "--set", "radius=0.06", "--set", "tapping=0.1",
                 "--set", "likeness=-1")

    def alignment():
        """The mean square cosine between the field and the ways from a filing to those close by."""
        places = motes.particles()["position"]
        places = places[(abs(places[:, 0]) < 0.25) & (abs(places[:, 2]) < 0.4)]
        aways = [places - pole for pole in ((-0.48, -0.13, 0.1), (0.48, -0.13, -0.1))]
        north, south = (away / np.linalg.norm(away, axis=1, keepdims=True)**3 for away in aways)
        field = (north - south)[:, ::2] / np.linalg.norm((north - south)[:, ::2], axis=1, keepdims=True)
        offsets = places[None, :, ::2] - places[:, None, ::2]
        distances = np.linalg.norm(offsets, axis=2)
        close = (distances > 0.005) & (distances < 0.02)
        return np.mean(((offsets * field[:, None]).sum(axis=2)[close] / distances[close])**2)

    assert alignment() == pytest.approx(0.5, abs=0.06)
    motes("step 80")
    assert alignment() > 0.75


@pytest.mark.unsanitized
def test_rain_cuts_valleys_where_it_gathers(live):
    motes = live(ROOT / "examples/rivers.comp", "-n", 2000, "--set", "columns=64", "--set", "rows=36")
    lands = []
    for wear in (0, 0.15):
        for line in (f"set wear {wear}", "reset", "step 40"):
            motes(line)
        lands.append(state_of(motes)["land"][0])
    high = lands[0]["height"] > 0.9 * lands[0]["height"].max()
    height, stream = lands[1]["height"][high], lands[1]["stream"][high]
    assert (height <= lands[0]["height"][high] + 1e-3).all()
    assert height[stream > np.quantile(stream, 0.9)].mean() < 0.8 * height[stream < np.median(stream)].mean()


def test_a_dandelion_loses_its_seeds_from_the_lee_side(live):
    motes = live(ROOT / "examples/dandelion.comp", "--dt", 0.1)
    lee = motes.particles()["axis"] @ (0.93, 0.36, 0.1)
    motes("step 120")
    seeds = motes.particles()
    assert (seeds["x"][lee > 0.6] > 1).all()
    assert np.linalg.norm(seeds["position"][lee < 0.2], axis=1) == pytest.approx(0.05)
    motes("step 250")
    assert (motes.particles()["age"][lee < 0.8] < 0).all()


def test_dust_dims_and_reddens_a_galaxy(live):
    motes = live(ROOT / "examples/galaxy.comp", "-n", 200000, "--size", "64x36", "--set", "side=64")
    totals = []
    for dust in (0, 3):
        motes(f"set dust {dust}")
        totals.append(colours(motes).sum(axis=(0, 1)))
    red, green, blue = totals[1] / totals[0]
    assert blue < green < red < 0.95


def test_a_bubble_goes_from_black_through_gold_to_blue_as_it_thickens(live):
    motes = live(ROOT / "examples/bubble.comp", "-n", 20000, "--size", "64x36", "--set", "side=16")
    film = motes.particles()
    motes("step 10")
    moved = motes.particles()["position"]
    assert np.linalg.norm(moved, axis=1) == pytest.approx(1, abs=1e-5) and abs(moved - film["position"]).mean() > 1e-3
    seen = []
    for thickness in (0.002, 0.155, 0.255):
        rows = np.column_stack([moved, np.full(len(moved), thickness)])
        motes("load " + write_csv("film.csv", "x,y,z,thickness", rows))
        seen.append(colours(motes)[20, 28])
    black, gold, blue = seen
    assert black.max() < 10 and gold[0] > 2 * gold[2] and blue[2] > 1.5 * blue[0]


def test_a_river_lengthens_its_bends_and_cuts_them_off(live):
    motes = live(ROOT / "examples/meander.comp", "--dt", 0.06, "--set", "columns=64", "--set", "rows=36")
    lengths = []
    for _ in range(20):
        motes("step 10")
        knots = motes.particles()["position"]
        knots = knots[:np.argmax(knots[:, 0] > 1.8)]
        gaps = np.linalg.norm(np.diff(knots, axis=0), axis=1)
        assert np.median(gaps) == pytest.approx(0.012, rel=0.02) and gaps.max() < 0.02
        lengths.append(gaps.sum())
    assert max(lengths) > 1.3 * lengths[0] and min(np.diff(lengths)) < -0.1
    plain = state_of(motes)["plain"]
    assert 0.05 < (plain["is_washed"] & (plain["age"] > 1)).mean() < 0.6


def test_smoke_parts_round_a_rod_and_rolls_up_behind_it(live):
    def strays(spin):
        motes = live(ROOT / "examples/wake.comp", "-n", 3000, "--dt", 0.05, "--set", f"spin={spin}",
                     "--set", "threads=10")
        motes("step 230")
        smoke = motes.particles()
        assert np.hypot(smoke["x"] + 1.4, smoke["y"]).min() > 0.098
        lanes = 1.1 * ((np.arange(3000) % 10 + 0.5) / 10 - 0.5)
        return abs(smoke["y"] - lanes)[smoke["x"] > 0].mean()

    assert strays(0) < 0.01 and strays(0.6) > 0.1


def test_seaweed_grows_in_one_piece_and_then_stops(live):
    motes = live(ROOT / "examples/seaweed.comp", "-n", 8000, "--set", "bushiness=0.12")
    motes("step 220")
    weed = motes.particles()
    assert 2000 < motes("status")["alive"] < 8000 and not weed["is_tip"].any()
    stems, twigs = weed["position"][weed["reach"] > 1], weed["position"][weed["reach"] < 1]
    apart = np.linalg.norm(twigs[:, None] - stems, axis=2).min(axis=1)
    assert stems[:, 1].max() > 0.3 and 0.05 < apart.max() < 0.4


def test_a_moon_raises_waves_only_on_grains_that_have_passed_it(live):
    motes = live(ROOT / "examples/rings.comp", "-n", 5000, "--dt", 0.1)
    before = motes.particles()
    motes("step")
    grains = motes.particles()
    assert (np.sign(grains["angle"] - before["angle"]) == -np.sign(grains["orbit"])).mean() > 0.98
    off = abs(np.hypot(grains["x"], grains["z"]) - 1 - grains["orbit"])
    passed, near = grains["angle"] * grains["orbit"] < 0, abs(grains["orbit"]) < 0.04
    assert off[~passed].max() < 1e-4 and off[passed & near].mean() > 1.5 * off[passed & ~near].mean() > 0


def test_one_grain_of_sand_has_the_whole_plate(live):
    motes = live(ROOT / "examples/sand.comp", "-n", 1, "--size", "32x32", "--set", "render.alpha=true")
    motes("save picture.png")
    assert np.asarray(Image.open("picture.png"))[:, :, 3].min() == 255


def test_a_boats_waves_stay_within_kelvins_angle(live):
    motes = live(ROOT / "examples/boat.comp", "-n", 10, "--set", "columns=240", "--set", "rows=180")
    slope = state_of(motes)["water"][0]["slope"]
    behind, aside = np.meshgrid(1.2 - (np.arange(240) - 119.5) / 50, (np.arange(180) - 89.5) / 50)
    energy, angle = (slope**2).sum(axis=2) * (behind > 2), np.degrees(np.arctan2(abs(aside), behind))
    assert energy[angle > 23].sum() < 0.01 * energy.sum() < 0.1 * energy[(angle > 16) & (angle < 20)].sum()
    along = slope[90, :140, 0]  # Straight behind, the crests are 0.29 apart.
    assert np.count_nonzero(np.diff(np.sign(along))) == pytest.approx(2 * 2.8 / 0.29, abs=1.5)


def test_a_jellyfishs_tentacles_lie_where_the_current_has_carried_them(live):
    motes = live(ROOT / "examples/jellyfish.comp", "-n", 2600, "--set", "eddies=0", "--dt", 0.75)
    rims, lengths = [], []
    for current in (0.2, 0.2, 0.2, 0.4):
        motes(f"set current {current}")
        motes("step")
        strands = state_of(motes)["strands"][0]["place"]
        rims.append(np.linalg.norm(strands[4:, 0, 1:], axis=1).mean())
        lengths.append(strands[:4, 0, 0] - strands[:4, -1, 0])
    # An arm drifts for 5.4 to 8.55 seconds, and the rim goes in and out by a sixth, each three seconds.
    assert (0.2 * 5.4 < lengths[0]).all() and (lengths[0] < 0.2 * 8.55).all()
    assert lengths[3] == pytest.approx(2 * lengths[0], rel=1e-4)
    strokes = np.sin(np.pi / 2 * np.arange(4) - 2.6 * 1.03)
    assert np.array(rims) - np.mean(rims) == pytest.approx(-0.081 * strokes, abs=0.001)
    on_tentacles, knots = motes.particles()["position"][12::13], strands[4:].reshape(-1, 3)
    assert np.linalg.norm(on_tentacles[:, None] - knots, axis=2).min(axis=1).max() < 0.08
