"""Sheets against their geometry, and volumes against the closed form of absorption."""

import os

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cells import blend, centres, points_of
from frames import HEIGHT, VIEW, WIDTH, change, light
from harness import write

pytestmark = pytest.mark.gpu

FOCAL = HEIGHT / 2
EYE = np.array([0, 0, 4.0])
# Two grids that can each be a sheet or a volume, and a ball.
PAIR = """
struct Particle { vec3 position; };
struct First { vec3 place; };
struct Second { float unused; };
uniform int nx = 5, ny = 3, nz = 1, layers = 1;
uniform vec3 first_box = vec3(2, 1.5, 1), second_box = vec3(1), ball = vec3(0, 1e12, 0);
uniform vec4 first_color = vec4(0, 0, 0, 1), second_color = vec4(0);
uniform vec4 slope = vec4(0);
uniform float stripes = 0.0;
#pragma motes grid First first size=nx,ny,nz box=first_box
#pragma motes grid Second second size=2,2,layers box=second_box
void spawn(inout Particle p) { p.position = ball; }
void update(inout Particle p) { p.position = ball; }
void spawn(inout First c) { c.place = first_centre(sim.cell); }
vec4 shade(Particle p) { return vec4(0, 1, 0, 1); }
float draw_radius(Particle p) { return 0.5; }
vec4 shade(First c) { return first_color + slope * c.place.xyzz + stripes * vec4(sim.cell.x % 2, 0, 0, 0); }
vec4 shade(Second c) { return second_color; }
"""
ALONE = """struct Cell { float value; };
uniform int rounds = 1;
#pragma motes grid Cell field size=8,4 box=3.0
void update(inout Cell c) { c.value += 0.25; }
vec4 shade(Cell c) {
    float red = 0.0;
    for (int i = 0; i < rounds; i++) red += c.value;
    motes_print(sim.cell);
    return vec4(red, 0, sim.id == 0u ? uintBitsToFloat(0x7fc00000u) : 0.0, 1);
}
"""


def choose(motes, **values):
    for name, value in values.items():
        motes(f"set {name} {','.join(map(str, np.ravel(value)))}")
    motes("reset")


def rays(motes, eye=EYE):
    """Moves the camera there. For each pixel, the direction that goes one unit deeper."""
    motes("set camera.position %g,%g,%g" % tuple(eye))
    ahead = -np.array(eye) / np.linalg.norm(eye)
    right = np.cross(ahead, [0, 1, 0])
    right /= np.linalg.norm(right)
    y, x = np.indices((HEIGHT, WIDTH))[..., None] + 0.5
    return ahead + ((x - WIDTH / 2) * right - (y - HEIGHT / 2) * np.cross(right, ahead)) / FOCAL


def span(eye, ray, box):
    """The depths at which each ray enters and leaves a box."""
    sides = (np.array([-1, 1])[:, None, None, None] * box - eye) / ray
    enter = np.maximum(sides.min(axis=0).max(axis=-1), 0)
    return enter, np.maximum(sides.max(axis=0).min(axis=-1), enter)


def through(color, length):
    """The light from an even stretch of a volume, and the share of what is behind that shows."""
    kept = np.exp(-color[3] * length)[..., None]
    return np.array(color[:3]) * (1 - kept), kept


def start(live, **options):
    return live(write("pair.comp", PAIR), "-n", 1, *VIEW, "--set", "render.alpha=true", **options)


@pytest.mark.unsanitized
def test_sheets_lie_in_their_boxes(live):
    motes = start(live)
    box = np.array([2, 1.5, 1])
    for size, axis, eye in [((5, 3, 1), 2, EYE), ((5, 3, 1), 2, (2, 1, -3)), ((4, 1, 3), 1, (1, 3, 2)),
                            ((1, 6, 2), 0, (3, 1, 1)), ((7, 1, 1), 2, EYE), ((1, 1, 1), 2, EYE),
                            ((40000, 1, 1), 2, EYE)]:
        choose(motes, nx=size[0], ny=size[1], nz=size[2], first_color=(1, 1, 1, 0.5), slope=(0.4, 0.4, 0.4, 0))
        ray = rays(motes, eye)
        hit = eye - ray * (eye[axis] / ray[..., axis])[..., None]
        expected = 0.5 * (1 + 0.4 * blend(centres(size, box), points_of(hit, size, box).clip(-9e9, 9e9), False))
        reach = np.delete(abs(hit) / box, axis, axis=-1).max(axis=-1)
        seen = light(motes)
        assert (reach < 0.85).sum() > 200
        assert_allclose(seen[reach < 0.85][:, :3], expected[reach < 0.85], atol=0.005)
        assert not seen[reach > 1.25].any(), size

    # Edges are smooth, so the area is right; and stripes finer than a pixel give their mean.
    choose(motes, nx=700, ny=3, nz=1, first_box=(2.02, 1.51, 1), first_color=(0, 1, 0, 1), slope=[0] * 4, stripes=1)
    seen = light(motes)
    assert seen[..., 1].sum() == pytest.approx(4 * 2.02 * 1.51 * 16**2, rel=0.002)
    assert seen[HEIGHT // 2, 52:108, 0] == pytest.approx(0.5, abs=0.07)

    # In one plane the later grid is on top. Sheets that cross are in order of depth.
    choose(motes, stripes=0, second_color=(1, 0, 0, 0.25))
    middle = HEIGHT // 2, WIDTH // 2
    assert light(motes)[middle] == pytest.approx([0.25, 0.75, 0, 1], abs=0.002)
    choose(motes, nx=2, ny=1, nz=2)
    rays(motes, (0, 3, 3))
    seen = light(motes)[:, WIDTH // 2, :3]
    assert seen[HEIGHT // 2 - 4] == pytest.approx([0.25, 0.75, 0], abs=0.002)
    assert seen[HEIGHT // 2 + 4] == pytest.approx([0, 1, 0], abs=0.002)


def test_volumes_give_off_and_absorb_light(live):
    motes = start(live, env={**os.environ, "MOTES_BAND_BYTES": "100000"})
    box, color = np.array([2, 1.5, 1]), (1, 0.5, 0.25, 0.8)
    for scale, eye in [(1, EYE), (1, (3, 2, -2)), (1, (0.3, 0.2, 0.5)), (1e5, (3, 2, 2)), (1e-3, (3, 2, 2))]:
        choose(motes, nz=4, first_box=box * scale, first_color=(*color[:3], color[3] / scale))
        ray = rays(motes, np.array(eye) * scale)
        enter, leave = span(eye, ray, box)
        expected, kept = through(color, (leave - enter) * np.linalg.norm(ray, axis=-1))
        seen = light(motes)
        assert expected.max() > 0.7
        assert_allclose(seen[..., :3], expected, atol=0.003)
        assert_allclose(seen[..., 3:], 1 - kept, atol=0.003)

    # One volume inside another.
    ray = rays(motes)
    stretch = np.linalg.norm(ray, axis=-1)
    inner = (0, 0, 3, 1.5)
    choose(motes, first_box=box, first_color=color, layers=2, second_box=[0.6] * 3, second_color=inner)
    enter, leave = span(EYE, ray, box)
    inside, outside = (depth.clip(enter, leave) for depth in span(EYE, ray, 0.6))
    both = (*(np.array(color[:3]) * 0.8 + np.array(inner[:3]) * 1.5) / 2.3, 2.3)
    expected = 0
    for medium, depths in [(color, leave - outside), (both, outside - inside), (color, inside - enter)]:
        given, kept = through(medium, depths * stretch)
        expected = given + kept * expected
    assert_allclose(light(motes)[..., :3], expected, atol=0.004)

    # A density that rises along z, whose integral is that of its mean.
    choose(motes, nz=32, slope=(0, 0, 0, 0.7), second_color=[0] * 4)
    right_through = np.isclose(leave - enter, 2)
    assert_allclose(light(motes)[right_through][:, :3], through(color, 2 * stretch)[0][right_through], atol=0.004)


@pytest.mark.unsanitized
def test_grids_are_in_front_of_solid_particles_and_behind_them(live):
    motes = start(live)
    middle = HEIGHT // 2, WIDTH // 2
    fog = (1, 0, 0, 0.8)
    for look in ("solid", "glow"):
        change(motes, look=look)
        for z in (2, 0, -2):
            choose(motes, nz=4, ball=(0, 0, z), first_color=[0] * 4)
            bare = light(motes)[middle][:3]
            assert bare[1] > 0.01
            choose(motes, first_color=fog)
            given, kept = through(fog, np.array(2.0 if look == "glow" else np.clip(0.5 - z, 0, 2)))
            assert light(motes)[middle][:3] == pytest.approx(given + bare * (1 if look == "glow" else kept),
                                                             rel=0.02, abs=0.02), (look, z)
            choose(motes, nz=1, first_color=(1, 0, 0, 0.75))
            expected = bare + [0.75, 0, 0] if look == "glow" else bare if z >= 0 else 0.25 * bare + [0.75, 0, 0]
            assert light(motes)[middle][:3] == pytest.approx(expected, rel=0.005, abs=0.002), (look, z)


def test_a_behaviour_with_only_a_grid(live):
    motes = live(write("alone.comp", ALONE), *VIEW[:2], *VIEW[-2:])
    assert "lowered" not in motes.stderr()
    # Face on, the box fills 95% of the view's height.
    assert motes.get("camera.position") == pytest.approx([0, 0, 3 / 0.95 / np.tan(np.pi / 8)])
    for line in ("set camera.fov 90", "set camera.target 5,5,0", "set camera.position 5,5,1", "frame"):
        motes(line)
    assert motes.get("camera.position") == pytest.approx([0, 0, 3 / 0.95])
    motes("set camera.position 0,0,4")
    motes("step 2")
    before = motes.state()
    seen = light(motes)
    assert seen[HEIGHT // 2, WIDTH // 2, 0] == 0.5 and np.isfinite(seen).all()
    assert not seen[HEIGHT // 2 + 46, WIDTH // 2 - 46, :3].any()
    assert motes.state() == before

    change(motes, look="solid", trails=1, shutter=0.5)
    assert (light(motes) == seen).all()
    change(motes, look="glow", trails=0, shutter=0)

    write("alone.comp", ALONE.replace("vec4(red, 0,", "vec4(0, 3.0 * red,"))
    motes("reload")
    assert light(motes)[HEIGHT // 2, WIDTH // 2, :2].tolist() == [0, 1.5]

    assert motes("pick 2 2")["id"] is None and motes(f"pick {WIDTH / 2 + 30} {HEIGHT / 2 + 10}")["id"] == 14
    light(motes)
    assert "sim.cell = 6, 1, 0" in motes.stderr()

    motes("set rounds 2000000000")
    assert "exceeded the budget" in motes.refuses("save frame.exr")
    motes("set rounds 2")
    assert light(motes)[HEIGHT // 2, WIDTH // 2, 1] == 3
