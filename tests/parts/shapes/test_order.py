"""Long lists of shapes are sorted for speed, which changes no picture."""

import numpy as np
import pytest

from frames import VIEW, change, light
from harness import write

pytestmark = [pytest.mark.gpu, pytest.mark.needs("solid", "soft", "meshes")]

CROWD = """#include <motes/random.glsl>
struct Particle { vec3 position; };
uniform sampler2D plain;
uniform sampler3D shard; // [mesh shard.obj]
void spawn(inout Particle p) { p.position = vec3(4.0, 3.0, 1.0) * (2.0 * random3() - 1.0); }
void update(inout Particle p) {}
void draw(Particle p) {
    vec4 color = vec4(random3(), 0.3);
    if (sim.id % 2u == 0u)
        motes_sprite(p.position, vec3(0.45, 0.1, 0.0), vec3(-0.1, 0.45, 0.0), plain, color);
    else
        motes_mesh(shard, mat4(mat4x3(0.2, 0, 0, 0, 0.2, 0, 0, 0, 0.2, p.position)), color);
}
"""


def test_a_sorted_crowd_looks_as_it_does_in_small_batches(live, monkeypatch):
    write("shard.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0.5\nf 1 2 3\n")
    frames = []
    for _ in range(2):
        motes = live(write("crowd.comp", CROWD), "-n", 18000, *VIEW, "--set", "render.alpha=true")
        for look in ("soft", "solid"):
            change(motes, look=look)
            frames.append(light(motes))
        monkeypatch.setenv("MOTES_QUEUE_BYTES", "200000")
    assert np.array_equal(frames[:2], frames[2:])
    assert frames[0][40:90, 50:110, 3].min() == 1, "it is thick enough for slices to hide others"
