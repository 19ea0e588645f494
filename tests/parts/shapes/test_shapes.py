"""The dots, lines and triangles of `draw`, against geometry."""

import os

import numpy as np
import pytest
from PIL import Image

from harness import Live, run, write, write_csv

pytestmark = pytest.mark.gpu

# Each particle is one shape. Its corners' colours run from `color` to `last`.
SHAPES = """
#include <motes/shapes.glsl>
struct Particle { vec3 position; vec3 b; vec3 c; vec4 color; vec3 last; vec3 normal; float radius; int kind; };
uniform int copies = 1;
void update(inout Particle p) {}
void draw(Particle p) {
    vec4 last = vec4(p.last, p.color.a);
    for (int i = 0; i < copies; i++) {
        if (p.kind == 0) motes_dot(p.position, p.radius, p.color);
        if (p.kind == 1) motes_line(p.position, p.b, p.radius, p.c.x, p.color, last);
        if (p.kind == 2) motes_triangle(p.position, p.b, p.c, p.color);
        if (p.kind == 3) motes_triangle(p.position, p.b, p.c, p.color, p.color, last, p.normal, p.normal, p.normal);
        p.position.x += 1e-5;
    }
    if (p.kind == 4) draw_box(p.position, frame_along(p.b), p.c, p.color);
    if (p.kind == 5) draw_arrow(p.position, p.b, p.radius, p.color);
}
"""
COLUMNS = ("x,y,z,b_x,b_y,b_z,c_x,c_y,c_z,color_x,color_y,color_z,color_w,last_x,last_y,last_z,"
           "normal_x,normal_y,normal_z,radius,kind")
# At this distance and field of view, one unit on the plane z = 0 is 16 pixels.
VIEW = ["--size", "160x128", "--set", "camera.position=0,0,4", "--set", "camera.fov=90", "--set", "render.bloom=0"]
RED, GREEN, GREY = (0.25, 0, 0, 1), (0, 0.25, 0, 1), (0.25, 0.25, 0.25, 1)
NONE = (0, 0, 0)


def dot(at, radius, color=GREY):
    return (*at, *NONE, *NONE, *color, *NONE, *NONE, radius, 0)


def line(a, b, radius, color=GREY, last=None, last_radius=None):
    last_radius = radius if last_radius is None else last_radius
    return (*a, *b, last_radius, 0, 0, *color, *(last or color)[:3], *NONE, radius, 1)


def triangle(a, b, c, color=GREY, last=None, normal=None):
    return (*a, *b, *c, *color, *(last or color)[:3], *(normal or NONE), 0, 3 if last or normal else 2)


def picture(motes):
    motes("save frame.png")
    return np.asarray(Image.open("frame.png").convert("RGB")).astype(int)


def show(motes, *shapes):
    motes("load " + write_csv("shapes.csv", COLUMNS, shapes))
    return picture(motes)


def light(frame):
    """Undoes sRGB and the tone curve, for light below 0.6."""
    level = np.where(frame > 10, ((frame / 255 + 0.055) / 1.055)**2.4, frame / 255 / 12.92)
    return level / np.sqrt(1 - np.minimum(level.max(axis=2, keepdims=True), 0.99)**2)


def cover(motes, *shapes):
    """How many times grey shapes cover each pixel."""
    return light(show(motes, *shapes))[:, :, 0] / 0.25


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One run for many tests, since compiling is most of what each would cost."""
    folder = tmp_path_factory.mktemp("shapes")
    # With the target behind the shapes, there is no haze on them.
    motes = Live(write(folder / "shapes.comp", SHAPES), "-n", 1, *VIEW, "--set", "camera.target=0,0,-4", cwd=folder)
    yield motes, folder
    motes.close()


@pytest.fixture
def motes(shared, monkeypatch):
    motes, folder = shared
    monkeypatch.chdir(folder)
    for setting in ("render.look glow", "render.renderer compute", "render.background 0,0,0", "copies 1"):
        motes("set " + setting)
    return motes


def test_a_triangle_adds_its_colour_to_just_the_pixels_that_it_covers(motes):
    corners = np.array([(-3.1, -2.2, 0), (3.7, -0.9, 0), (0.4, 3.3, 0)])
    x, y = np.meshgrid((np.arange(160 * 8) + 0.5) / 128 - 5, 4 - (np.arange(128 * 8) + 0.5) / 128)
    sides = [(q[0] - p[0]) * (y - p[1]) > (q[1] - p[1]) * (x - p[0]) for p, q in zip(corners, np.roll(corners, -1, 0))]
    exact = np.all(sides, axis=0).reshape(128, 8, 160, 8).mean(axis=(1, 3))
    for order in (corners, corners[::-1]):
        found = cover(motes, triangle(*order, color=(0.5, 0.5, 0.5, 0.5)))
        assert np.abs(found - exact).max() < 0.25 and found.sum() == pytest.approx(exact.sum(), rel=0.01)
    sliver = cover(motes, triangle((-4, -3, 0), (4, 3, 0), (4, 3.05, 0)))
    assert sliver.sum() == pytest.approx(256 * 8 * 0.05 / 2, rel=0.1)


def mesh(points):
    return [triangle(points[i, j], points[i + 1, j + 1], points[i + k, j + 1 - k])
            for i in range(len(points) - 1) for j in range(len(points) - 1) for k in (0, 1)]


def test_triangles_that_share_edges_leave_no_gap_and_cover_nothing_twice(motes):
    random = np.random.default_rng(1)
    x, y = np.meshgrid(np.linspace(-6, 6, 25), np.linspace(-6, 6, 25))
    flat = np.stack([x, y, 0 * x], axis=2)
    on_samples = flat + (9 / 256, -5 / 256, 0)
    jittered = flat + random.uniform(-0.12, 0.12, flat.shape)
    # A slope that fills the view, and goes far off the screen and behind the camera.
    slope = (flat + random.uniform(-0.12, 0.12, flat.shape) * (1, 1, 0))[::4, ::4] * 300
    slope[:, :, 2] = 0.5 * slope[:, :, 1]
    for points in (on_samples, jittered, slope):
        assert np.abs(cover(motes, *mesh(points)) - 1).max() < 0.05
    motes("set render.look solid")
    motes("set render.background 0,0,50")
    for points in (flat + (3 / 128, -1 / 128, 0), jittered):
        frame = show(motes, *mesh(points))
        assert (frame[:, :, 2] - frame[:, :, 0]).max() < 8


def test_a_line_has_the_light_of_its_area_at_any_angle_and_width(motes):
    for angle in (0, 0.3, np.pi / 4, 1.3, np.pi / 2, 2.5):
        end = 3 * np.array([np.cos(angle), np.sin(angle), 0])
        for radius in (0.01, 0.04, 0.5):
            assert cover(motes, line(-end, end, radius)).sum() == pytest.approx(96 * 32 * radius, rel=0.03)
    thin = cover(motes, line((-3, 0.5 / 16, 0), (3, 0.5 / 16, 0), 0.25 / 16))
    assert thin[63, 33:127] == pytest.approx(0.5, abs=0.02) and thin.sum() == pytest.approx(thin[63].sum())
    tapered = cover(motes, line((-3, 0, 0), (3, 0, 0), 0.5, last_radius=0))
    assert tapered.sum(axis=0)[[56, 80, 104]] == pytest.approx((12, 8, 4), abs=0.25)


def test_joined_lines_show_no_beads(motes):
    points = np.linspace((-3, -1.3, 0), (3.2, 2, 0), 14)
    for radius in (0.03, 0.3):
        joined = cover(motes, *[line(a, b, radius) for a, b in zip(points, points[1:])])
        assert np.abs(joined - cover(motes, line(points[0], points[-1], radius))).max() < 0.04


def test_colours_blend_evenly_in_the_world(motes):
    # The middle of each is at a depth of 5, and 19.2 pixels right of the centre.
    near, far = (-1, 0, 2), (4, 0, -4)
    for shape in (line(near, far, 0.3, RED, GREEN), triangle((-1, -1, 2), (-1, 1, 2), far, RED, GREEN)):
        assert light(show(motes, shape))[64, 99] == pytest.approx((0.125, 0.125, 0), abs=0.006)


@pytest.mark.parametrize("setting", ["render.look glow", "render.look solid", "render.renderer points"])
def test_shapes_are_clipped_at_the_near_plane_and_skipped_if_not_finite(motes, setting):
    motes("set " + setting)
    for size in (1e3, 1e9) if "look" in setting else (1e3,):
        floor = show(motes, triangle((-size, -1, size), (size, -1, size), (0, -1, -size)))[:, :, 0]
        assert floor[:64].max() == 0 and floor[65:].min() > 0
        # It comes from behind the camera, and ends at the horizon.
        rail = show(motes, line((0, -1, size), (0, -1, -size), 0.1))[:, :, 0]
        assert rail[:63].max() == 0 and rail[67:, 79:81].max(axis=1).min() > 0 and rail[:, :70].max() == 0
    a, b, c = (-1, 0, 0), (1, 0, 0), (0, 1, 0)
    hidden = [triangle(a, b, (0, np.nan, 0)), triangle(a, b, (0, np.inf, 0)), triangle(a, b, (0, 3e38, 0)),
              triangle(a, b, c, (1, np.nan, 1, 1)), triangle(a, b, c, (1, 1, 1, 0)), triangle(a, b, b),
              triangle((-1, 0, 5), (1, 0, 5), (0, 1, 6)), line(a, (np.nan, 0, 0), 1), line(a, b, np.inf),
              line(a, b, 0), line((0, 0, 5), (1, 0, 9), 0.1), dot((0, 0, 5), 0.1), dot(a, np.nan)]
    assert show(motes, *hidden).max() == 0


def test_the_nearest_solid_shape_wins_in_any_order_and_can_be_picked(motes):
    motes("set render.look solid")
    shapes = [triangle((-3, -2, 1), (-3, 2, 1), (3, 0, -1), RED), triangle((3, -2, 1), (3, 2, 1), (-3, 0, -1), GREEN),
              line((-2, -3, 0), (-2, 3, 0), 0.25, (0, 0, 0.25, 1)), dot((1, 0, 1), 0.3, (0, 0, 0.25, 1))]
    frame = show(motes, *shapes)
    places = {(78, 64): 0, (82, 64): 1, (48, 64): 0, (48, 20): 2, (101, 64): 3}
    for (x, y), index in places.items():
        assert frame[y, x].argmax() == min(index, 2) and motes(f"pick {x} {y}")["id"] == index
    assert motes("pick 48 4")["id"] == 2 and motes("pick 90 2")["id"] is None
    assert np.array_equal(frame, show(motes, *shapes[::-1]))


def test_solid_shapes_have_their_true_outline_with_smooth_edges(motes):
    motes("set render.look solid")
    motes("set render.background 0,0,0.25")
    for shape, area in [(line((-2, -1, 0), (2, 2, 0), 0.5, RED), 5 + np.pi / 4), (dot(NONE, 1, RED), np.pi),
                        (triangle((-3, -2, 0), (3, -1, 0), (0, 3, 0), RED), 13.5)]:
        red, green, blue = np.moveaxis(show(motes, shape), 2, 0)
        covered = np.clip(1 - (light(blue[:, :, None]) - light(green[:, :, None])) / light(blue[:1, :1, None]), 0, 1)
        assert covered.sum() == pytest.approx(256 * area, rel=0.06)
        assert ((covered > 0.2) & (covered < 0.8)).sum() > 40


def test_triangles_are_lit_on_both_sides_by_their_normals(motes):
    motes("set render.look solid")
    a, b, c = (-3, -2, 0), (3, -2, 0), (0, 3, 0)
    front, back, given, reverse, lit, shaded = (show(motes, shape)[64, 80, 0] for shape in (
        triangle(a, b, c), triangle(c, b, a), triangle(a, b, c, normal=(0, 0, 9)), triangle(a, b, c, normal=(0, 0, -1)),
        triangle(a, b, c, normal=(-1, 1, 1)), triangle(a, b, c, normal=(1, -1, 1))))
    assert front == back == given == reverse and lit > front + 10 > shaded + 20


def test_the_library_solids_are_closed_and_face_the_right_way(motes):
    # A closed solid has two layers. The box's near face is 3 deep, and its long axis is x.
    box = cover(motes, (*NONE, 1, 0, 0, 1, 0.75, 1.5, *GREY, *NONE, *NONE, 0, 4))
    assert box[49:79, 49:111] == pytest.approx(2, abs=0.06) and box.sum() == pytest.approx(2 * 64 * 32, rel=0.02)
    for heading in ((0, 1, 0), NONE):
        cube = cover(motes, (*NONE, *heading, 1, 1, 1, *GREY, *NONE, *NONE, 0, 4))
        assert cube.sum() == pytest.approx(2 * (128 / 3)**2, rel=0.02)
    widths = (cover(motes, (-3, 0, 0, 3, 0, 0, *NONE, *GREY, *NONE, *NONE, 0.25, 5)) > 0.5).sum(axis=0)
    assert widths[[30, 60, 104, 114, 130]] == pytest.approx((0, 8, 17, 10, 0), abs=1.5)


def test_a_picture_with_too_much_to_draw_is_sampled_and_keeps_its_light(motes):
    motes("set copies 2000")
    faint = (0.25, 0.25, 0.25, 1 / 2000)
    for shape, area in [(triangle((-50, -50, 0), (50, -50, 0), (0, 50, 0), faint), 160 * 128),
                        (line((-4, 0, 0), (4, 0, 0), 2, faint), 128 * 64)]:
        found = cover(motes, shape)
        assert found.sum() == pytest.approx(area, rel=0.02)
        assert found[40:88, 24:136].min() > 0.4
    # In the solid look the largest are cut down instead.
    motes("set render.look solid")
    frame = show(motes, triangle((-50, -50, 0), (50, -50, 0), (0, 50, 0)))
    assert frame[64, 80, 0] > 50 and frame[0, 0, 0] == 0


def test_gl_primitives_give_about_the_same_light(motes):
    shapes = triangle((-3, -2, 0), (3, -1, 0), (0, 3, 0), RED), line((-4, -3, 0), (4, -3, 0), 0.02, GREEN)
    computed = light(show(motes, *shapes)).sum(axis=(0, 1))
    motes("set render.renderer points")
    assert light(picture(motes)).sum(axis=(0, 1)) == pytest.approx(computed, rel=0.03)


WEB = """
#include <motes/random.glsl>
struct Particle { vec3 position; vec3 velocity; };
#pragma motes neighbours radius=0.5 box=3.0 wrap
struct Paint { float green; };
#pragma motes grid Paint paint
void spawn(inout Paint c) { c.green = 0.25; }
void spawn(inout Particle p) { p.position.xy = 6.0 * random2() - 3.0; }
void update(inout Particle p) {
    for_each_neighbour(n) p.velocity -= 0.1 * n.offset;
    p.position += 0.1 * p.velocity + 0.01 * motes_load((sim.id + 1u) % sim.count).position;
}
void draw(Particle p) {
    for_each_neighbour(n) motes_line(p.position, p.position + 0.5 * n.offset, 0.03, vec4(0.1, 0, 0, 1));
    if (sim.id == 7u)
        motes_triangle(p.position, motes_load(8u).position, motes_load(9u).position, vec4(0, paint.green, 0, 1));
    motes_dot(p.position, 0.1, vec4(0, 0, 0.1, 1));
}
"""


def test_draw_reads_other_particles_and_changes_no_bit_in_bands_or_batches(live):
    watched = live(write("web.comp", WEB), "-n", 150, *VIEW)
    cramped = {name: live("web.comp", "-n", 150, *VIEW, env=os.environ | {name: size})
               for name, size in (("MOTES_BAND_BYTES", "60000"), ("MOTES_QUEUE_BYTES", "9000"))}
    frame, places = light(picture(watched)), watched.particles()["position"][:, :2]
    offsets = (places[:, None] - places + 3) % 6 - 3
    lengths = np.linalg.norm(offsets, axis=2)
    assert frame[:, :, 0].sum() == pytest.approx(0.1 * 256 * 0.06 * 0.5 * lengths[lengths < 0.5].sum(), rel=0.04)
    assert frame[:, :, 1].sum() == pytest.approx(0.25 * 128 * abs(np.linalg.det(places[8:10] - places[7])), rel=0.04)
    for _ in range(3):
        watched("step")
        picture(watched)
    differences, state = {}, watched.state()
    for name, motes in cramped.items():
        motes("step 3")
        assert state == motes.state()
        for look in ("glow", "solid"):
            watched("set render.look " + look)
            motes("set render.look " + look)
            difference = np.abs(picture(watched) - picture(motes))
            if difference.any():
                differences[name, look] = f"{difference.any(axis=2).sum()} pixels, by up to {difference.max()}"
        assert watched("pick 80 64")["id"] == motes("pick 80 64")["id"] is not None
    assert not differences


PLAIN = """
struct Particle { vec3 position; };
void update(inout Particle p) {}
vec4 shade(Particle p) { return vec4(0.5, 0.25, 0.125, 1); }
float draw_radius(Particle p) { return 0.2; }
"""


def test_draw_comes_and_goes_live_and_its_dot_is_a_particles_own(live):
    motes = live(write("live.comp", PLAIN + "void draw(Particle p) {}"), "-n", 20, *VIEW)
    plain = picture(motes)
    write("live.comp", PLAIN + "void draw(Particle p) { motes_dot(p.position, draw_radius(p), shade(p)); }")
    motes("reload")
    assert plain.max() > 100 and np.array_equal(plain, picture(motes))
    write("live.comp", PLAIN + "void draw(Particle p) { while (true) motes_dot(vec3(9), 0.0, vec4(1)); }")
    motes("set simulation.loop_budget 100")
    motes("reload")
    assert "live.comp:6" in motes.refuses("save frame.png")
    write("live.comp", PLAIN + "void unused() { motes_dot(vec3(0), 1.0, vec4(1)); }")
    motes("reload")
    assert np.array_equal(plain, picture(motes))


def test_shapes_outside_draw_are_refused():
    write("wrong.comp", PLAIN.replace("p) {}", "p) { motes_line(p.position, vec3(0), 1.0, vec4(1)); }"))
    assert "in update, shapes are only for `void draw(Particle p)`" in run("wrong.comp", status=1).stderr
