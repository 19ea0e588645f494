"""motes_sprite, against geometry: where a picture lands, what it covers, and how it is filtered."""

import numpy as np
import pytest
from PIL import Image

from frames import HEIGHT, VIEW, WIDTH, change, light
from harness import write

pytestmark = [pytest.mark.gpu, pytest.mark.needs("solid", "soft", "gl_points")]

# The picture reaches motes_sprite through helpers, one of which has a prototype and hides a parameter's name.
SPRITES = """
struct Particle { vec3 position; vec3 right; vec3 up; vec4 region; vec4 color; int which; };
uniform sampler2D quarters; // [image quarters.png]
uniform sampler2D stripes; // [image stripes.png]
uniform sampler2D plain;
void update(inout Particle p) {}
void show(Particle, sampler2D);
void show(Particle p, sampler2D plain) { motes_sprite(p.position, p.right, p.up, plain, p.region, p.color); }
void relay(sampler2D picture, Particle p) { for (int i = 0; i < 1; i++) show(p, (picture)); }
void draw(Particle p) {
    if (p.which == 0) relay(quarters, p);
    if (p.which == 1) show(p, stripes);
    if (p.which == 2) motes_sprite(p.position, p.right, p.up, plain, p.color);
    if (p.which == 3) motes_dot(p.position, p.right.x, p.color);
}
vec3 light(motes_surface s) { return s.color; }
"""
HEADER = "x,y,z," + ",".join(f"{name}_{axis}" for name, axes in (
    ("right", "xyz"), ("up", "xyz"), ("region", "xyzw"), ("color", "xyzw")) for axis in axes) + ",which\n"
# From the bottom left: red, green; blue, clear.
QUARTERS = np.array([[(1, 0, 0, 1), (0, 1, 0, 1)], [(0, 0, 1, 1), (0, 0, 0, 0)]])


def sprite(which, at=(0, 0, 0), right=(2, 0, 0), up=(0, 2, 0), region=(0, 0, 1, 1), color=(1, 1, 1, 1)):
    return (*at, *right, *up, *region, *color, which)


def show(motes, *sprites):
    motes("load " + write("sprites.csv", HEADER + "".join(",".join(map(str, row)) + "\n" for row in sprites)))
    return light(motes)


def start(live):
    Image.fromarray((255 * QUARTERS[::-1].repeat(32, 0).repeat(32, 1)).astype(np.uint8)).save("quarters.png")
    stripes = np.zeros((96, 96, 4), np.uint8)
    stripes[:, ::3] = 255  # A third is white, and the rest is clear.
    Image.fromarray(stripes).save("stripes.png")
    return live(write("sprites.comp", SPRITES), "-n", 1, *VIEW, "--set", "render.alpha=true",
                "--set", "render.shadow=0")


def trace(at, right, up):
    """Where each pixel's ray meets the plane, from -1 to 1 on the sprite; NaN behind the camera."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    rays = np.stack([(x - 80) / 64, (64 - y) / 64, -np.ones_like(x)], -1)
    hits = rays @ np.linalg.inv(np.column_stack([right, up, np.subtract(at, (0, 0, 4))])).T
    return hits[..., :2] / np.where(hits[..., 2:] > 0, hits[..., 2:], np.nan)


def test_a_picture_lands_in_perspective_in_every_look(live):
    motes = start(live)
    tilted = (0.3, 0.2, 0), (1.5, 0.5, 1), (-0.4, 1.8, -0.6)
    under_the_camera = (0, -1, 0), (3, 0, 0), (0, 0, -6)
    for settings in {"look": "glow"}, {"look": "soft"}, {"look": "solid"}, {"look": "glow", "renderer": "points"}:
        change(motes, **settings)
        for sides in tilted, under_the_camera:
            frame = show(motes, sprite(0, *sides, color=(0.5, 0.25, 1, 1)))
            place = trace(*sides)
            with np.errstate(invalid="ignore"):
                inside = ((np.abs(place) > 0.3) & (np.abs(place) < 0.7)).all(2)
                outside = ~(np.abs(place) < 1.4).all(2)
            expected = QUARTERS[(place[inside][:, 1] > 0) * 1, (place[inside][:, 0] > 0) * 1] * (0.5, 0.25, 1, 1)
            assert inside.sum() > 300 and np.allclose(frame[inside][:, :3], expected[:, :3], atol=0.06), settings
            assert frame[outside].max() == 0
            if settings["look"] != "glow":
                assert np.allclose(frame[inside][:, 3], expected[:, 3], atol=0.06), "the clear quarter is cut out"


def test_coverage_regions_and_mipmaps(live):
    motes = start(live)
    change(motes, look="soft")
    for half in 2, 0.33, 0.02:
        frame = show(motes, sprite(2, (0.11, 0.07, 0), (half, 0, 0), (0, half, 0), color=(0, 0, 0, 0.5)))
        assert frame[..., 3].sum() == pytest.approx(0.5 * (32 * half)**2, rel=0.01)
    frame = show(motes, sprite(2, right=(3, 2, 0), up=(-0.02, 0.03, 0)))
    assert frame[..., 3].sum() == pytest.approx(4 * 0.13 * 256, rel=0.02), "a thin one, aslant"

    # A third of the stripes show, and the clear black between them darkens nothing.
    frame = show(motes, sprite(1, right=(0.25, 0, 0), up=(0, 0.25, 0)))
    assert np.allclose(frame[60:68, 76:84], 1 / 3, atol=0.07)

    for half in 2, 0.06:
        frame = show(motes, sprite(0, right=(half, 0, 0), up=(0, half, 0), region=(0.5, 0, 1, 0.5)))
        assert frame[..., 1].sum() == pytest.approx((32 * half)**2, rel=0.01) and frame[..., [0, 2]].max() == 0
    assert show(motes, sprite(0, region=(1, 0, 0, 1)))[80, 64].tolist() == [0, 1, 0, 1], "mirrored"


def test_sprites_hide_blend_cast_shadows_and_are_picked(live):
    motes = start(live)
    scene = (sprite(2, (0, 0, -1), (9, 0, 0), (0, 9, 0), color=(0.5, 0.5, 0.5, 1)),
             sprite(0, color=(1, 1, 1, 0.5)), sprite(3, (1, -1, 1), (0.3, 0, 0), color=(1, 1, 0, 1)))
    change(motes, look="soft")
    frame = show(motes, *scene)
    assert np.allclose(frame[80, 64], (0.75, 0.25, 0.25, 1), atol=0.003)
    assert np.allclose(frame[48, 96], 0.5 + np.eye(4)[3] / 2)
    change(motes, look="solid")
    frame = light(motes)
    for (x, y), color, index in ((64, 80), (1, 0, 0), 1), ((96, 48), (0.5, 0.5, 0.5), 0), ((101, 85), (1, 1, 0), 2):
        assert np.allclose(frame[y, x, :3], color, atol=0.005) and motes(f"pick {x} {y}")["id"] == index

    write("sprites.comp", SPRITES.replace("return s.color", "return vec3(s.shadow)"))
    motes("reload")
    change(motes, shadow=1, sun="-3,0,1")
    wall = light(motes)[..., 0]  # The shadow falls 3 to the right, where a unit is 12.8 pixels.
    assert wall[77, 131] < 0.1 and wall[51, 131] > 0.4, "it has the cut-out's shape"
