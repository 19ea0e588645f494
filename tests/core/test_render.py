"""The rasteriser against known geometry."""

import os
import resource

import numpy as np
import pytest
from PIL import Image

from harness import write, write_csv

pytestmark = pytest.mark.gpu

DOTS = """
struct Particle { vec3 position; vec4 color; float size; };
void update(inout Particle p) { p.position.x += 0.5; }
float draw_radius(Particle p) { return p.size; }
"""
# At this distance and field of view, one unit on the plane z = 0 is 16 pixels.
VIEW = ["--size", "160x128", "--set", "camera.position=0,0,4", "--set", "camera.fov=90", "--set", "render.bloom=0"]
RED, GREEN, WHITE = (1, 0, 0, 1), (0, 1, 0, 1), (1, 1, 1, 1)


def picture(motes):
    motes("save frame.png")
    return np.asarray(Image.open("frame.png").convert("RGB")).astype(int)


def show(motes, *dots):
    rows = [(*position, *color, size) for position, color, size in dots]
    motes("load " + write_csv("dots.csv", "x,y,z,color_x,color_y,color_z,color_w,size", rows))
    return picture(motes)


def centre_of(frame):
    weight = frame.sum(axis=2)
    rows, columns = np.indices(weight.shape) + 0.5
    return (columns * weight).sum() / weight.sum(), (rows * weight).sum() / weight.sum()


@pytest.fixture(params=[[], ["--no-fast-paths"]], ids=["fast", "plain"])
def dots(live, request):
    return live(write("dots.comp", DOTS), "-n", 1, *VIEW, *request.param)


@pytest.mark.unsanitized
@pytest.mark.parametrize("path", ["none", "staged"])
def test_a_tail_fades_from_its_dot_to_its_end(live, monkeypatch, path):
    monkeypatch.setenv("MOTES_FORCE_PATH", path)
    code = DOTS + "uniform vec3 tail;\nvec3 motes_tail(Particle p) { return tail / float(tail != vec3(9.0)); }"
    motes = live(write("dots.comp", code), "-n", 1, *VIEW)
    write("dots.comp", code.replace("9.0", "9.0 + 0.0"))  # Dots are staged only after an edit.
    plain = show(live(write("plain.comp", DOTS), "-n", 1, *VIEW), ((0, 0, 0), WHITE, 0.125))
    assert np.array_equal(show(motes, ((0, 0, 0), WHITE, 0.125)), plain)
    for way in ("0,0,8", "9,9,9"):  # It ends behind the camera, or is not finite.
        motes("set tail " + way)
        assert np.array_equal(picture(motes), plain)
    motes("set tail -2,0,0")
    frame = picture(motes)[..., 0]
    rows, columns = np.nonzero(frame > 8)
    assert (rows.min(), rows.max(), columns.max()) == (62, 65, 81) and 46 <= columns.min() <= 49
    assert frame[64, 76] > frame[64, 64] > frame[64, 52] > 0
    assert show(motes, ((5.5, 0, 0), WHITE, 0.125))[64, 155, 0] > 8  # Only the tail is in view.


@pytest.mark.parametrize("setting", ["render.look glow", "render.look solid", "render.renderer points"])
@pytest.mark.unsanitized
def test_a_point_lands_where_it_should_and_only_if_it_is_in_view(dots, setting):
    dots("set " + setting)
    for position, pixel in [((0.03, 0.03, 0), (80.5, 63.5)), ((2.1, 1.1, 0), (113.6, 46.4)),
                            ((-1.02, -1.02, 2), (47.4, 96.6))]:
        # Clipped, since a sphere is brighter on its lit side.
        assert centre_of(show(dots, (position, WHITE, 0)).clip(0, 80)) == pytest.approx(pixel, abs=0.5)
    hidden = [((0, 0, 5), WHITE, 0.1), ((0.1, 0, 4), WHITE, 0), ((9, 0, 0), WHITE, 0), ((0, 0, 0), (1, 1, 1, 0), 1),
              ((np.nan, 0, 0), WHITE, 0), ((0, 0, 0), (np.inf, 1, 1, 1), 0), ((3e38, 1e30, -1e30), WHITE, 0)]
    assert show(dots, *hidden).max() == 0


def test_points_are_anti_aliased(dots):
    places = [centre_of(show(dots, ((x / 16, 0, 0), WHITE, 0)))[0] for x in (0, 0.25, 0.5, 0.75)]
    assert places == pytest.approx([80, 80.25, 80.5, 80.75], abs=0.15)


@pytest.mark.parametrize("size", [0.3, 2])
def test_the_nearer_sphere_wins_at_its_true_size(dots, size):
    dots("set render.look solid")
    near, far = ((0, 0, 0), RED, size), ((0, 0, -12), GREEN, 6 * size)
    frame = show(dots, near, far)
    assert np.array_equal(frame, show(dots, far, near))
    assert (frame[:, :, 0] > frame[:, :, 1]).sum() == pytest.approx(np.pi * (16 * size)**2, rel=0.1)
    assert (frame.sum(axis=2) > 0).sum() == pytest.approx(np.pi * (24 * size + 0.35)**2, rel=0.05)  # And a soft rim.
    offset = round(8 * size)
    assert frame[64 - offset, 80 - offset, 0] > frame[64 + offset, 80 + offset, 0] + 30
    assert dots("pick 80 64")["id"] == 1 and dots(f"pick {80 + 20 * size} 64")["id"] == 0
    assert dots("pick 0 0")["id"] is None


def test_spheres_that_overlap_meet_along_their_surfaces(dots):
    dots("set render.look solid")
    frame = show(dots, ((-0.5, 0, 0), RED, 1.5), ((0.5, 0, 0), GREEN, 1.5))
    assert frame[64, 78, 0] > frame[64, 78, 1] and frame[64, 82, 1] > frame[64, 82, 0]


def test_glow_adds_colour_times_alpha(dots):
    both = show(dots, ((0, 0, 0), (0.2, 0, 0, 1), 1), ((0, 0, 0), (0, 0.8, 0, 0.25), 1))
    assert both[64, 80, 0] > 50 and both[:, :, 2].max() == 0
    assert np.abs(both[:, :, 0] - both[:, :, 1]).mean() < 0.1


CLOUD = """
#include <motes/random.glsl>
struct Particle { vec3 position; };
uniform vec3 tint = vec3(1.0);
uniform float spread = 1.0;
void spawn(inout Particle p) { p.position.xy = (2.0 * random2() - 1.0) * vec2(5.0, 4.0) * spread + 0.03; }
void update(inout Particle p) {}
vec4 shade(Particle p) { return vec4(tint, 1.0); }
"""


def linear(frame):
    return np.where(frame > 10, ((frame / 255 + 0.055) / 1.055)**2.4, frame / 255 / 12.92)


def test_exposure_holds_at_any_count_and_dim_light_keeps_its_mean(live):
    motes = live(write("cloud.comp", CLOUD), "-n", 1, *VIEW, "--set", "tint=0.05,0.05,0.05")
    motes("stats position")  # It binds more blocks, which avoids the fault in drivers.is_old_zink.
    levels = []
    for count in (20_000, 100_000, 1_000_000):
        motes(f"count {count}")
        levels.append(linear(picture(motes)).mean())
    assert max(levels) < 1.12 * min(levels)
    motes("set tint 0.0005,0.0005,0.0005")
    motes("set render.exposure 100")
    assert linear(picture(motes)).mean() == pytest.approx(levels[-1], rel=0.05)


@pytest.mark.unsanitized
def test_a_million_in_one_pixel_is_bright_and_keeps_its_hue_on_every_path(live):
    frames = []
    for paths in ([], ["--no-fast-paths"]):
        motes = live(write("cloud.comp", CLOUD), "-n", "1M", *VIEW, "--set", "spread=0", *paths)
        for tint in ("1,1,1", "30000,30000,30000"):
            motes("set tint " + tint)
            assert picture(motes)[63, 80].min() > 250
        # Carries between the packed channels must not leak light into the others.
        motes("set render.exposure 0.0001")
        for channel in range(3):
            motes("set tint " + ",".join("1" if c == channel else "0" for c in range(3)))
            lit = picture(motes)[63, 80]
            assert lit[channel] > 100 and lit.sum() == lit[channel]
        for line in ("unset render.exposure", "set tint 0.3,0.6,0.9", "set spread 0.3", "reset"):
            motes(line)
        frames.append(picture(motes))
    assert np.array_equal(*frames)


def test_dim_light_keeps_its_hue_and_dense_light_rises_to_white(live):
    motes = live(write("cloud.comp", CLOUD), "-n", "100k", *VIEW, "--set", "tint=1,0,0.25")
    levels = []
    for exposure in (0.5, 2, 8, 32, 2000):
        motes(f"set render.exposure {exposure}")
        levels.append(linear(picture(motes))[8:-8, 8:-8].mean(axis=(0, 1)))
    assert levels[0] / levels[0][0] == pytest.approx((1, 0, 0.25), abs=0.02)
    assert (np.diff(np.sum(levels, axis=1)) > 0.1).all() and levels[-1].min() > 0.99


def test_both_renderers_give_about_the_same_light(live):
    motes = live(write("cloud.comp", CLOUD), "-n", "300k", *VIEW)
    computed = linear(picture(motes)).mean()
    motes("set render.renderer points")
    assert linear(picture(motes)).mean() == pytest.approx(computed, rel=0.03)


@pytest.mark.parametrize("look", ["glow", "solid"])
@pytest.mark.unsanitized
def test_a_frame_repeats_from_inside_the_cloud_and_at_any_size(live, look):
    motes = live("boids", "-n", 3000, "--size", "97x61", "--set", "render.look=" + look,
                 "--set", "camera.position=0,0,0.1", "--set", "camera.target=0,0,-1", "--set", "render.point_size=6")
    motes("step 3")
    first = picture(motes)
    for size in ("1x1", "300x2"):
        motes("set render.size " + size)
        assert "%dx%d" % picture(motes).shape[1::-1] == size
    motes("unset render.size")
    assert first.max() > 50 and np.array_equal(first, picture(motes))


@pytest.mark.unsanitized
def test_a_picture_is_the_same_in_bands(live):
    frames = []
    for limit in ({}, {"MOTES_BAND_BYTES": str(97 * 16 * 7)}):
        motes = live("boids", "-n", 300, "--size", "97x61", "--set", "camera.position=0,0,0.6",
                     "--set", "render.point_size=6", "--set", "render.trails=0.1", env=os.environ | limit)
        frames.append([])
        for line in ("step", "step", "count 30k", "set render.look solid", "count 300", "set render.point_size 30"):
            motes(line)
            frames[-1].append(picture(motes))
    assert all(frame.max() > 50 for frame in frames[0]) and np.array_equal(*frames)


@pytest.mark.unsanitized
def test_a_picture_that_finds_no_memory_fails_and_changes_nothing(dots):
    before = show(dots, ((0, 0, 0), WHITE, 1))
    if "llvmpipe" in dots("resources")["gpu"]:  # Its textures are in the process's own memory.
        with open(f"/proc/{dots.process.pid}/statm") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + (1 << 30)
        resource.prlimit(dots.process.pid, resource.RLIMIT_AS, (limit, limit))
        dots("set render.size 16384x16384")
        assert "16384x16384 is too large" in dots.refuses("save poster.png")
        assert not os.path.exists("poster.png") and dots("status")["faults"] == []
    assert "16384" in dots.refuses("set render.size 16385x16")
    dots("unset render.size")
    assert np.array_equal(before, picture(dots))


def test_trails_fade_with_time_and_bloom_spreads(dots):
    dots("set render.trails 0.05")
    show(dots, ((0, 0, 0), WHITE, 0))
    for _ in range(2):
        dots("step")
        frame = picture(dots)
    assert frame[64, 96, 0] > frame[64, 88, 0] > frame[64, 80, 0] > 0
    assert np.array_equal(frame, picture(dots))
    dots("set render.trails 0")
    assert picture(dots)[:, :92].max() == 0
    dots("set render.bloom 1")
    assert picture(dots)[64, 90, 0] > 0


def test_markers_show_where_a_plugin_puts_them(live):
    motes = live("attractors", "-n", 1, *VIEW, "--set", "render.exposure=0", "--set", "attractor_count=0",
                 "--set", "camera.target=0,0,0", "--set", "origin=-2,1,0", "--set", "render.markers=on")
    assert centre_of(picture(motes)) == pytest.approx((48, 48), abs=0.3)
    motes("set render.markers off")
    assert picture(motes).max() == 0


def test_the_camera_rolls_to_its_right(live):
    code = "struct Particle { vec3 position; }; void update(inout Particle p) { p.position = vec3(2, 0, 0); }"
    motes = live(write("one.comp", code), "-n", 1, *VIEW, "--set", "camera.roll=90")
    motes("step")
    motes("save rolled.png")
    rows, columns = np.nonzero(np.asarray(Image.open("rolled.png"))[..., :3].max(2) > 50)
    assert (rows.mean() + 0.5, columns.mean() + 0.5) == pytest.approx((32, 80), abs=0.3)
