"""The soft look: coverage, the order of layers, and alpha in files."""

import numpy as np
import pytest

from frames import VIEW, change, light, picture, place, start_balls
from harness import write

pytestmark = pytest.mark.gpu

SOFT = ("--set", "render.look=soft", "--set", "render.tone=none", "--set", "render.alpha=true")
# Each particle is a square of two triangles, or a line, or a dot.
CARDS = """
struct Particle { vec3 position; vec4 color; float size; };
uniform int form = 0;
void update(inout Particle p) {}
void draw(Particle p) {
    vec3 at = p.position, x = vec3(p.size, 0, 0), y = vec3(0, p.size, 0);
    if (form == 0) motes_triangle(at - x - y, at + x - y, at + x + y, p.color);
    if (form == 0) motes_triangle(at - x - y, at + x + y, at - x + y, p.color);
    if (form == 1) motes_line(at - x, at + 0.013 * x, p.size, p.color);
    if (form == 1) motes_line(at + 0.013 * x, at + x, p.size, p.color);
    if (form == 2) motes_dot(at, p.size, p.color);
}
"""


def deal(motes, cards):
    """Each is a position, a colour with alpha, and a size."""
    rows = "".join(",".join(map(str, (*at, *color, size))) + "\n" for at, color, size in cards)
    motes("load " + write("cards.csv", "x,y,z,color_x,color_y,color_z,color_w,size\n" + rows))
    return light(motes)


def over(colors):
    """Premultiplied, from the nearest."""
    total = np.zeros(4)
    for *rgb, alpha in colors:
        total += (1 - total[3]) * alpha * np.array([*rgb, 1])
    return total


def test_shapes_cover_by_their_alpha_and_in_order_of_depth(live):
    motes = live(write("cards.comp", CARDS), "-n", 1, *VIEW, *SOFT)
    for form in 1, 0:
        motes(f"set form {form}")
        for alpha in 0.4, 1:
            frame = deal(motes, [((0.02, 0.01, 0), (0.2, 0.1, 0, alpha), 1)])
            assert frame[..., 3].sum() == pytest.approx(32 * 32 * alpha, rel=0.005)
            assert np.allclose(frame[50:78, 66:94], over([(0.2, 0.1, 0, alpha)]), atol=0.002), "no seam"

    colors = [(1, 0, 0, 0.5), (0, 1, 0, 0.3), (0, 0, 1, 0.6), (1, 1, 0, 1), (9, 9, 9, 1), (9, 0, 9, 0.5)]
    cards = [((0, 0, -0.01 * i), color, 1) for i, color in enumerate(colors)]
    frame = deal(motes, cards)
    assert np.allclose(frame[60, 70], over(colors), atol=0.003)
    assert np.array_equal(deal(motes, cards[::-1]), frame)

    # Many layers: dark smoke in front of bright smoke hides it, and the other way round.
    for near, far in (0, 1), (1, 0):
        colors = [(near, near, near, 0.1)] * 20 + [(far, far, far, 0.1)] * 20
        frame = deal(motes, [((0, 0, 2 - 4 * (i >= 20) - 0.01 * i), color, 1) for i, color in enumerate(colors)])
        assert np.allclose(frame[62, 78], over(colors), atol=0.01)

    frame = deal(motes, [((0, 0, 0), (1, 0, 0, 0.5), 1), ((0.1, 0, 0), (0, 0, 1, 0.5), 2)])
    assert np.allclose(frame[50:78, 66:94], (0.375, 0, 0.375, 0.75), atol=0.003), "in one plane they mix"

    motes("set form 2")
    frame = deal(motes, [((0, 0, 0), (0, 0, 0, 0.5), 1)])
    assert frame[..., 3].sum() == pytest.approx(0.5 * np.pi * 16**2 / 3, rel=0.01)


def test_ink_darkens_white_and_a_cut_out_matches_the_window(live):
    motes = start_balls(live, "--set", "render.look=soft", "--set", "render.background=1,1,1")
    place(motes, ((-2, 0, 0), (0, 0, 0), 1.5), ((2, 0, 0), (0.9, 0.3, 0.1), 1.5), ((0, 3, 0), (0, 0, 0), 0.01))
    window = picture(motes)[..., :3]
    assert window[64, 48].max() < 20 and window[0, 0].min() == 255
    change(motes, alpha="true")
    alpha = light(motes)[..., 3]
    assert alpha[:32].sum() == pytest.approx(np.pi * 0.16**2 / 3, rel=0.03), "a speck covers only its own area"
    cut = picture(motes) / 255
    assert np.abs(cut[..., 3] - alpha).max() < 0.006
    straight = np.where(cut[..., :3] > 0.04045, ((cut[..., :3] + 0.055) / 1.055)**2.4, cut[..., :3] / 12.92)
    laid = straight * alpha[..., None] + 1 - alpha[..., None]
    assert np.abs(255 * (1.055 * laid**(1 / 2.4) - 0.055) - window)[laid > 0.01].max() < 3


def test_a_crowd_is_the_same_in_bands_and_batches(live, monkeypatch):
    random = np.random.default_rng(1)
    cards = [(random.normal(0, 0.7, 3), (*random.random(3), random.choice([0.2, 1])), 0.3) for _ in range(300)]
    frames = []
    for _ in range(2):
        frames.append(deal(live(write("cards.comp", CARDS), "-n", 1, *VIEW, *SOFT), cards))
        monkeypatch.setenv("MOTES_BAND_BYTES", "1500000")
        monkeypatch.setenv("MOTES_QUEUE_BYTES", "12000")  # Batches are drawn in another order in each pass.
    assert frames[0][..., 3].max() == 1 and np.array_equal(*frames)


def test_sums_that_overflow_keep_their_colour(live):
    code = """struct Particle { vec3 position; }; void spawn(inout Particle p) {} void update(inout Particle p) {}
        vec4 shade(Particle p) { return vec4(40, 2, 0.5, 1); }"""
    frame = light(live(write("heap.comp", code), "-n", 20000, *VIEW, *SOFT))
    assert np.allclose(frame[64, 80], (40, 2, 0.5, 1), rtol=0.002)


@pytest.mark.needs("shapes")
def test_the_last_pixel_of_an_odd_picture_is_as_the_others(live):
    motes = start_balls(live, *SOFT, code=CARDS)
    deal(motes, [((0, 0, 0), (1, 0.5, 0.2, 0.3), 9)])
    change(motes, size="33x33")
    frame = picture(motes)
    assert np.abs(frame - frame[0, 0]).max() <= 1 and frame[0, 0, 3] > 70


def test_smoke_is_even_and_changes_smoothly_as_it_moves_in_depth(live):
    motes = live(write("cards.comp", CARDS), "-n", 1, *VIEW, *SOFT)
    veils = [((0, 0, 3 - 0.01 * i), (0, 0, 0, 0.01), 9) for i in range(3)]  # They fill the layers that are exact.
    reds = []
    for z in np.linspace(0.05, 1.3, 26):
        frame = deal(motes, [*veils, ((0, 0, z), (1, 0, 0, 0.8), 2), ((0, 0, 0), (0, 0, 1, 0.8), 2)])
        assert np.ptp(frame[50:78, 66:94, 0]) < 0.003
        reds.append(frame[64, 80, 0])
    assert reds[0] < 0.5 and reds[-1] > 0.75 and np.abs(np.diff(reds)).max() < 0.15


@pytest.mark.needs("shapes")
@pytest.mark.parametrize("path", ["", "tiles"])
def test_faint_shapes_in_one_plane_add_up_without_grain(live, monkeypatch, path):
    monkeypatch.setenv("MOTES_FORCE_PATH", path)
    veils = """struct Particle { vec3 position; };
        uniform sampler2D plain;
        uniform bool sprites = false;
        void spawn(inout Particle p) { p.position.x = 1e-5 * float(sim.id); }
        void update(inout Particle p) {}
        void draw(Particle p) {
            vec4 color = vec4(1, 1, 1, 2.5 / 16384.0); // Half way between two steps of the frame's sums.
            if (sprites) motes_sprite(p.position, vec3(1, 0, 0), vec3(0, 1, 0), plain, color);
            else motes_triangle(p.position - vec3(1, 1, 0), vec3(2, -1, 0), vec3(-1, 2, 0), color);
        }"""
    motes = live(write("veils.comp", veils), "-n", 2000, *VIEW, *SOFT)
    for sprites in "false", "true":
        motes(f"set sprites {sprites}")
        assert light(motes)[60:76, 68:84, 3] == pytest.approx(1 - np.exp(-2000 * 2.5 / 16384), rel=0.025)
