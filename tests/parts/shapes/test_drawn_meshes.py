"""motes_mesh, against the same triangles drawn one by one."""

import numpy as np
import pytest

from frames import VIEW, change, light
from harness import write

pytestmark = [pytest.mark.gpu, pytest.mark.needs("solid", "soft", "meshes", "gl_points")]

# An octahedron from -1 to 1, with a normal and a colour for each corner. The file has it elsewhere, and larger.
CORNERS = np.vstack([np.eye(3), -np.eye(3)])
FACES = [(x, y, z) for x in (0, 3) for y in (1, 4) for z in (2, 5)]
CODE = """
#include <motes/mesh.glsl>
#include <motes/random.glsl>
#include <motes/shapes.glsl>
struct Particle { vec3 position; };
uniform sampler3D unused;
uniform sampler3D gem; // [mesh gem.obj]
uniform bool by_hand = false;
void spawn(inout Particle p) { p.position = sim.id == 0u ? vec3(0) : 4.5 * random_in_ball(); }
void update(inout Particle p) {}
void draw(Particle p) {
    float size = sim.id == 0u ? 1.5 : sim.id % 2u == 0u ? 0.05 : 0.4;
    mat3 axes = frame_along(random_direction()) * mat3(size, 0, 0, 0, 0.5 * size, 0, 0, 0, -size);
    mat4 place = mat4(axes);
    place[3].xyz = p.position;
    vec4 tint = vec4(0.5, 0.7, 0.9, 0.6);
    motes_mesh(unused, place, tint);
    if (!by_hand) motes_mesh(gem, place, tint);
    for (int i = 0; i < (by_hand ? 8 : 0); i++) {
        vec3 signs = vec3(ivec3(i, i >> 1, i >> 2) & 1) * 2.0 - 1.0;
        mat3 own = mat3(signs.x, 0, 0, 0, signs.y, 0, 0, 0, signs.z);
        mat3 at = axes * own, normals = transpose(inverse(axes)) * own;
        motes_triangle(p.position + at[0], p.position + at[1], p.position + at[2], tint * vec4(1, 0, 0, 1),
                       tint * vec4(0, 1, 0, 1), tint * vec4(0, 0, 1, 1), normals[0], normals[1], normals[2]);
    }
    motes_line(p.position, p.position + axes[1] * 1.5, 0.01, tint);
}
"""


def start(live, code=CODE):
    lines = ["v %g %g %g %g %g %g\nvn %g %g %g" % (*(10 + 3 * at), *abs(at), *at) for at in CORNERS]
    lines += ["f " + " ".join(f"{i + 1}//{i + 1}" for i in face) for face in FACES]
    write("gem.obj", "\n".join(lines) + "\n")
    return live(write("gems.comp", code), "-n", 60, *VIEW, "--set", "render.alpha=true")


def test_a_mesh_is_its_triangles_in_every_look(live):
    motes = start(live)
    for settings in {"look": "solid"}, {"look": "soft"}, {"look": "glow"}, {"renderer": "points"}:
        change(motes, **settings)
        frames, picked = [], []
        for by_hand in "false", "true":
            motes("set by_hand " + by_hand)
            frames.append(light(motes))
            columns = (30, 80, 110) if settings.get("look") == "solid" else ()
            picked.append([motes(f"pick {x} 64")["id"] for x in columns])
        # Stretched normals blend a little differently before the stretch than after it.
        most = 0.004 if settings.get("look") == "solid" else 0.0003
        assert frames[0][..., :3].mean() > 0.005 and np.abs(frames[0] - frames[1]).mean() < most, settings
        assert np.abs(frames[0] - frames[1])[..., 3].mean() < 0.0003 and picked[0] == picked[1]


@pytest.mark.slow_as_hardware
def test_a_mesh_takes_one_slot_of_the_queue_and_follows_its_file(live, monkeypatch):
    whole = start(live)
    change(whole, look="solid")
    frame = light(whole)
    monkeypatch.setenv("MOTES_QUEUE_BYTES", "2048")
    monkeypatch.setenv("MOTES_BAND_BYTES", "400000")
    cramped = start(live)
    change(cramped, look="solid")
    assert np.array_equal(light(cramped), frame)

    # A square of 200 triangles is far more than the queue's 32 slots.
    grid = [f"v {x} {y} 0" for y in range(11) for x in range(11)]
    grid += [f"f {i} {i + 1} {i + 12} {i + 11}" for i in range(1, 110) if i % 11]
    write("gem.obj", "\n".join(grid) + "\n")
    write("gems.comp", CODE[:CODE.index("void draw")] +
          "void draw(Particle p) { if (sim.id == 0u) motes_mesh(gem, mat4(2.0), vec4(1)); }")
    cramped("reload")
    alpha = light(cramped)[..., 3]
    assert alpha[32:96, 48:112].min() == 1 and alpha.sum() == 64 * 64


@pytest.mark.slow_as_hardware
def test_a_mesh_that_was_only_felt_can_be_drawn_after_an_edit(live):
    felt = CODE[:CODE.index("void draw")] + "vec4 shade(Particle p) { return vec4(mesh_distance(gem, p.position)); }"
    motes = start(live, felt)
    write("gems.comp", felt + "void draw(Particle p) { motes_mesh(gem, mat4(1.0), vec4(0.01)); }")
    motes("reload")
    assert light(motes)[64, 80, 2] > 0
    write("gems.comp", felt.replace("update(inout Particle p) {",
                                    "update(inout Particle p) { motes_mesh(gem, mat4(1), vec4(1));"))
    assert "shapes are only for `void draw" in motes.refuses("reload")
