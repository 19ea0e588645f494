"""The soft look draws sprites by tiles, and gets the picture that drawing them one by one gives."""

import numpy as np
import pytest
from PIL import Image

from frames import VIEW, change, light
from harness import write

pytestmark = [pytest.mark.gpu, pytest.mark.needs("soft")]

SOFT = (*VIEW, "--set", "render.look=soft", "--set", "render.alpha=true")
THICKET = """#include <motes/random.glsl>
#include <motes/view.glsl>
struct Particle { vec3 position; };
uniform sampler2D plain;
uniform sampler2D spotted; // [image spotted.png]
uniform float alpha = 0.9, deep = 1.0, width = 0.4, size = 0.9, bright = 1.0, skew = 0.0, shift = 0.0, edge_on = 0.0;
void spawn(inout Particle p) { p.position = vec3(5.0, 4.0, 2.0) * (2.0 * random3() - 1.0); }
void update(inout Particle p) {}
void draw(Particle p) {
    vec3 at = p.position * vec3(1.0, 1.0, deep), along = size * random_direction() * vec3(1.0, 1.0, 0.3 * deep);
    vec3 aside = width * vec3(-along.y, along.x, 0.0) + skew * along + edge_on * normalize(at - camera_position());
    at += shift * along;
    vec4 color = vec4(bright * random3(), alpha * random1());
    if (sim.id % 50u == 0u) motes_dot(at, 0.3, color);
    else if (sim.id % 5u == 0u) motes_sprite(at, along, aside, spotted, vec4(0.0, 0.0, 0.5, 1.0), color);
    else motes_sprite(at, along, aside, plain, color);
}
"""
CASES = {
    "faint": {"alpha": 0.1},
    "thick": {},
    "some opaque": {"alpha": 1.2},
    "in one plane": {"deep": 0},
    "sums that overflow": {"deep": 0, "alpha": 1.2, "bright": 300},
    "long and thin": {"size": 4, "width": 0.01},
    "skewed flat": {"deep": 0, "width": 0.02, "skew": 1},
    "edge on": {"width": 0.01, "edge_on": 0.5},
    "the ends of vast ones": {"deep": 0, "size": 2e5, "width": 4e-8, "shift": 1},
    "through the camera": {"deep": 3, "size": 0.4},
}


def thicket(live, *flags):
    Image.fromarray(np.random.default_rng(1).choice(np.uint8([0, 255]), (8, 8, 4))).save("spotted.png")
    motes = live(write("thicket.comp", THICKET), "-n", 12000, *SOFT, *flags)
    change(motes, size="157x121")
    frames = {}
    for name, values in CASES.items():
        for key, value in values.items():
            motes(f"set {key} {value}")
        frames[name] = light(motes)
        for key in values:
            motes(f"unset {key}")
    return frames


def test_tiles_agree_with_single_sprites_and_repeat_in_bands_and_batches(live, monkeypatch):
    one_by_one = thicket(live, "--no-fast-paths")
    monkeypatch.setenv("MOTES_FORCE_PATH", "tiles")
    tiled = thicket(live)
    monkeypatch.setenv("MOTES_BAND_BYTES", "1300000")
    monkeypatch.setenv("MOTES_QUEUE_BYTES", "400000")
    cut_up = thicket(live)
    for name, frame in one_by_one.items():
        assert frame[..., 3].mean() > 0.3, name
        assert np.allclose(tiled[name], frame, rtol=0.003, atol=0.002), name
        assert np.array_equal(cut_up[name], tiled[name]), name


def test_tiles_draw_every_pixel_of_a_pile_that_would_be_sampled(live, monkeypatch):
    monkeypatch.setenv("MOTES_FORCE_PATH", "tiles")
    pile = """struct Particle { vec3 position; };
        uniform sampler2D plain;
        void spawn(inout Particle p) { p.position.z = 1e-5 * float(sim.id); }
        void update(inout Particle p) {}
        void draw(Particle p) {
            motes_sprite(p.position, vec3(3, 0, 0), vec3(0, 3, 0), plain, vec4(1, 1, 1, 1.0 / 4096.0));
        }"""
    alpha = light(live(write("pile.comp", pile), "-n", 3000, *SOFT))[20:108, 36:124, 3]
    assert np.ptp(alpha) < 0.003 and alpha.mean() == pytest.approx(1 - (1 - 1 / 4096)**3000, abs=0.002)


def test_other_shapes_change_neither_the_memory_of_tiles_nor_the_picture_in_batches(live, monkeypatch):
    monkeypatch.setenv("MOTES_FORCE_PATH", "tiles")
    veils = """struct Particle { vec3 position; };
        uniform sampler2D plain;
        uniform uint veils = 0u;
        void spawn(inout Particle p) { p.position.z = 1e-3 * float(sim.id); }
        void update(inout Particle p) {}
        void draw(Particle p) {
            if (sim.id >= veils) motes_dot(vec3(99, 0, 0), 0.1, vec4(1));
            else motes_sprite(p.position, vec3(9, 0, 0), vec3(0, 9, 0), plain, vec4(1, 1, 1, 0.002));
        }"""
    frames = []
    for _ in range(2):
        motes = live(write("veils.comp", veils), "-n", 140000, *SOFT)
        light(motes)
        before = motes("resources")["buffer_bytes"]
        motes("set veils 1")
        light(motes)
        assert motes("resources")["buffer_bytes"] - before < 200000
        motes("set veils 250")
        change(motes, size="288x240")
        frames.append(light(motes))
        monkeypatch.setenv("MOTES_QUEUE_BYTES", "4000000")
    assert frames[0][..., 3].min() > 0.2 and np.array_equal(*frames)
