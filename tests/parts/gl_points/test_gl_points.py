"""The plain renderer, which the benchmark uses as its baseline."""

import numpy as np
import pytest
from PIL import Image

from harness import write

pytestmark = pytest.mark.gpu


def test_each_particle_lights_the_pixel_that_it_is_in(live):
    shader = """struct Particle { vec3 position; };
        void spawn(inout Particle p) { p.position = vec3(float(sim.id) + 0.03, -1.03, 0); }
        void update(inout Particle p) {}"""
    # One unit on the plane z = 0 is 16 pixels.
    motes = live(write("a.comp", shader), "-n", 3, "--size", "160x128", "--set", "camera.position=0,0,4",
                 "--set", "camera.fov=90", "--set", "render.bloom=0", "--set", "render.renderer=points")
    motes("save a.png")
    rows, columns = np.nonzero(np.asarray(Image.open("a.png")).max(axis=2) > 50)
    assert (rows.tolist(), columns.tolist()) == ([80] * 3, [80, 96, 112])
