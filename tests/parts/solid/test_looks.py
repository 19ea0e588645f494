"""Background, tone, alpha and file formats; shadows, liquids and depth of field."""

import os

import numpy as np
import pytest

from frames import BALLS, HEIGHT, WIDTH, change, light, linear, picture, place, read_exr, read_png
from frames import start_balls

pytestmark = pytest.mark.gpu

WHITE, BLUE, ORANGE = (1, 1, 1), (0.05, 0.3, 0.8), (0.8, 0.25, 0.02)
SHAPES = BALLS + """
void draw(Particle p) { motes_line(p.position, p.position + vec3(0.2, 0, 0), p.size, vec4(p.color, 1)); }
"""


@pytest.fixture
def motes(live):
    return start_balls(live)


def wall(color, z=0, columns=(-2, 2), rows=(-2, 2)):
    return [((x, y, z), color, 0.2) for x in np.arange(*columns, 0.2) for y in np.arange(*rows, 0.2)]


def test_the_background_is_the_colour_that_was_set(motes):
    place(motes, ((0, 0, 0), ORANGE, 1))
    for look in ("glow", "solid"):
        for color, levels in [("1,1,1", (255, 255, 255)), ("0.21586,0.0319,0.578", (128, 50, 200))]:
            change(motes, look=look, background=color, exposure=3)
            frame = picture(motes)
            assert (frame[:30] == levels).all() and frame[60, 70, 0] > frame[60, 70, 2] + 20


def test_only_a_filmic_png_has_a_tone_curve(motes):
    place(motes, ((0, 0, 0), ORANGE, 2))
    change(motes, exposure=2)
    exact, filmic = light(motes), linear(picture(motes))
    assert exact[:, :, 0].max() > 2 and filmic.max() < 0.97 and (exact[:, :, 3] == 1).all()
    change(motes, tone="none")
    assert np.allclose(linear(picture(motes)), np.minimum(exact[:, :, :3], 1), atol=0.01)
    change(motes, exposure=1)
    assert np.allclose(light(motes)[:, :, :3], exact[:, :, :3] / 2, atol=0.003)


def test_alpha_is_coverage_in_every_format_that_has_it(motes):
    place(motes, ((0, 0, 0), ORANGE, 2))
    opaque = picture(motes)
    change(motes, alpha="true", background="0,1,0")
    glow = picture(motes)
    assert opaque.shape[2] == 3 and not glow[:20].any()
    assert np.allclose(glow[:, :, :3] * glow[:, :, 3:] / 255, opaque, atol=2)

    change(motes, look="solid")
    cutout, exact = picture(motes), light(motes)
    assert exact[:, :, 3].sum() == pytest.approx(np.pi * 32**2, rel=0.02) and not exact[:20].any()
    assert cutout[:, :, 3].sum() / 255 == pytest.approx(exact[:, :, 3].sum(), rel=0.02)
    change(motes, exposure=30)
    assert np.abs(picture(motes)[:, :, 3] - cutout[:, :, 3]).max() <= 1
    motes("unset render.exposure")
    for name in ("%d.png", "%d.exr"):
        for line in ("record " + name, "step 2", "record stop"):
            motes(line)
    assert np.array_equal(read_png("1.png"), cutout) and np.array_equal(read_exr("%d.exr"), [exact, exact])


def test_a_cut_out_has_none_of_the_background_in_it(motes):
    place(motes, ((0, 0, -6), ORANGE, 3))
    for look in ("solid", "surface"):
        change(motes, look=look, alpha="true", background="0,1,0")
        green = picture(motes)
        change(motes, background="0,0,0")
        assert green.any() and np.array_equal(green, picture(motes))


def test_a_ball_shades_the_wall_away_from_the_light_and_darkens_the_crease(motes):
    place(motes, *wall(WHITE), ((-0.7, 0.9, 0.9), WHITE, 0.5), ((1, 1.5, 0.2), WHITE, 0.5))
    change(motes, look="solid", shadow=0, occlusion=0)
    bare = light(motes)[:, :, 0]

    def kept(x, y):
        near = np.s_[y - 1:y + 2, x - 1:x + 2]
        return frame[near].sum() / bare[near].sum()

    change(motes, shadow=0.8)
    frame = light(motes)[:, :, 0]
    assert kept(97, 64) == pytest.approx(0.2, abs=0.05)
    assert kept(56, 80) > 0.6 and kept(62, 42) > 0.6
    assert ((frame > 0.3 * bare) & (frame < 0.5 * bare))[56:76, 80:112].sum() > 20, "its edge is soft"
    change(motes, shadow=0, occlusion=1)
    frame = light(motes)[:, :, 0]
    assert kept(86, 39) < 0.85 * kept(70, 80) and kept(97, 38) > 0.9


def test_a_liquid_is_smooth_keeps_each_colour_and_deepens_with_thickness(motes):
    place(motes, *wall(BLUE, columns=(-2, 0)), *wall(ORANGE, columns=(0, 2)))
    middle = np.s_[50:78, 56:70]

    def roughness(frame):
        return np.abs(np.diff(frame[middle][:, :, 2], 2, axis=0)).mean() / frame[middle][:, :, 2].mean()

    change(motes, look="solid")
    beads = light(motes)
    change(motes, look="surface")
    thin = light(motes)
    assert roughness(thin) < 0.2 * roughness(beads)
    assert thin[64, 60, 2] > 1.5 * thin[64, 60, 0] and thin[64, 98, 0] > 1.5 * thin[64, 98, 2]
    place(motes, *[ball for z in np.arange(0, -2, -0.25) for ball in wall(BLUE, z)])
    thick = light(motes)[middle].mean(axis=(0, 1))
    assert thick[0] / thick[2] < 0.8 * thin[middle][:, :, 0].mean() / thin[middle][:, :, 2].mean()

    # A black drop only mirrors. A clear one is a lens, which shows the bright sky upside down.
    place(motes, ((0, 0, 0), (0, 0, 0), 1))
    change(motes, clarity=0.01)
    mirror = light(motes)[:, :, 1]
    assert mirror[:64].sum() > 3 * mirror[64:].sum() > 0
    change(motes, clarity=100)
    through = light(motes)[:, :, 1] - mirror
    assert through[64:].sum() > 2 * through[:64].sum()


@pytest.mark.parametrize("look, code", [("solid", BALLS), ("glow", BALLS), ("glow", SHAPES)],
                         ids=["solid", "dots", "shapes"])
def test_depth_of_field_spreads_light_by_geometry_and_keeps_it(live, look, code):
    motes = start_balls(live, code=code)
    place(motes, ((-3, 0, 0), (1, 0, 0), 0.3), ((0, 0, -4), (0, 1, 0), 0.5), ((1.5, 0, 2), (0, 0, 1), 0.15))
    change(motes, look=look, shadow=0)
    thirds = [np.s_[:, :56, 0], np.s_[:, 56:104, 1], np.s_[:, 104:, 2]]

    def measure():
        frame = light(motes)
        parts = [frame[third].sum(axis=1) for third in thirds]
        return np.array([(part.sum(), np.cov(np.arange(HEIGHT), aweights=part, ddof=0)) for part in parts]).T

    total, variance = measure()
    # A disc of radius r adds a variance of r * r / 4.
    for focus, radii in [(0, (0, 3.9, 8.5)), (8, (4.2, 0, 12))]:
        change(motes, aperture=1, focus=focus)
        blurred_total, blurred_variance = measure()
        assert blurred_total == pytest.approx(total, rel=0.05)
        assert blurred_variance - variance == pytest.approx(np.square(radii) / 4, rel=0.25, abs=0.6)


def test_every_stage_is_the_same_in_bands(live):
    frames = []
    for limit in ({}, {"MOTES_BAND_BYTES": str(WIDTH * 32 * 9)}):
        motes = start_balls(live, "--set", "render.aperture=0.5", env=os.environ | limit)
        place(motes, *wall(BLUE), ((-0.7, 0.9, 1.5), ORANGE, 0.5))
        for look in ("glow", "solid", "surface"):
            change(motes, look=look)
            frames.append(picture(motes))
    assert all(frame.max() > 50 for frame in frames) and np.array_equal(frames[:3], frames[3:])


@pytest.mark.parametrize("count", [1, 2, 40])
def test_spheres_that_fill_much_of_the_picture_have_no_holes(live, count):
    motes = start_balls(live, "--size", "640x400")
    place(motes, *[((0, 0, -0.01 * i), WHITE, 2.5) for i in range(count)])
    change(motes, look="solid", alpha="true")
    alpha = light(motes)[:, :, 3]
    y, x = np.mgrid[:400, :640]
    radius = np.sqrt(alpha.sum() / np.pi)
    assert radius > 100 and alpha[np.hypot(x - 319.5, y - 199.5) < radius - 2].min() == 1
