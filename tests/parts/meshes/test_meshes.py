"""Meshes as distance volumes, and as surfaces to fill with particles."""

import base64
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from harness import DRIFT, ROOT, wait_for, write

pytestmark = pytest.mark.gpu

CELL = 2.25 / 63  # On a software renderer. A card's is a third of that.
PROBE = """#include <motes/mesh.glsl>
struct Particle { vec3 position; vec3 normal; vec4 color; float distance; };
uniform sampler3D shape; // [mesh]
void update(inout Particle p) {
    p.distance = mesh_distance(shape, p.position);
    p.normal = mesh_normal(shape, p.position);
}"""


def torus(major, minor, around=48, across=32):
    """Triangles, as an array of corners. With a major radius of 0 it is a sphere."""
    u, v = np.meshgrid(np.linspace(0, 2 * np.pi, around + 1),
                       np.linspace(-np.pi, np.pi, across + 1) / (1 if major else 2), indexing="ij")
    reach = major + minor * np.cos(v)
    at = np.stack([reach * np.cos(u), reach * np.sin(u), minor * np.sin(v)], axis=-1)
    a, b, c, d = at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]
    return np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)]).reshape(-1, 3, 3)


def stl(name, triangles):
    faces = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    faces["corners"] = triangles
    return write(name, bytes(80) + np.uint32(len(faces)).tobytes() + faces.tobytes())


def particles(motes):
    motes("save out.npy")
    return np.load("out.npy")


@pytest.mark.unsanitized
@pytest.mark.slow_as_hardware
def test_distances_agree_with_a_sphere_a_torus_and_a_cube(live):
    generator = np.random.default_rng(1)
    places = np.concatenate([generator.uniform(-1.12, 1.12, (4000, 3)), generator.uniform(-5, 5, (1000, 3))])
    np.save("places.npy", places)
    within, radii = np.abs(places).max(axis=1) < 1.125, np.linalg.norm(places, axis=1)
    motes = live(write("probe.comp", PROBE), "--load", "places.npy")

    def measure():
        motes("step")
        return particles(motes)

    def check(truth):
        found = measure()
        assert found["distance"][within] == pytest.approx(truth[within], abs=CELL / 2)
        assert found["distance"] == pytest.approx(truth, abs=CELL, rel=0.06)
        return found

    assert (measure()["distance"] > 1000).all()
    ball = torus(0, 1)
    motes("set shape " + stl("shape.stl", 40 * ball + [500, 0, -70]))
    assert (np.sum(check(radii - 1)["normal"] * places, axis=1) / radii)[radii > 0.2].min() > 0.98

    stl("shape.stl", torus(0.7, 0.3)[:, ::-1])
    wait_for(lambda: motes("status")["reloads"])
    ring = check(np.hypot(np.hypot(places[:, 0], places[:, 1]) - 0.7, places[:, 2]) - 0.3)
    write("shape.stl", Path("shape.stl").read_bytes()[:5000])
    wait_for(lambda: motes("status")["errors"])
    assert (measure() == ring).all()

    corners = "".join(f"v {x} {y} {z}\n" for x in (0, 1) for y in (0, 1) for z in (0, 1))
    faces = "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4"
    motes("set shape " + write("cube.obj", corners + faces))
    beyond = np.abs(places) - 1
    check(np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0))

    # As a scan might be: open at the bottom, with small holes, and with some faces turned over.
    scan = ball[(ball[:, :, 2].min(axis=1) > -0.9) & (generator.random(len(ball)) > 0.01)]
    scan[::50] = scan[::50, ::-1]
    motes("set shape " + stl("scan.stl", scan))
    depth = np.linalg.norm(places - [0, 0, -0.06], axis=1) - 1
    clear = (np.abs(depth) > 0.1) & (places[:, 2] > -0.8)
    assert np.mean((measure()["distance"] < 0)[clear] == (depth < 0)[clear]) > 0.998


@pytest.mark.unsanitized
@pytest.mark.slow_as_hardware
def test_a_closed_mesh_has_an_inside_however_its_faces_are_given(live):
    generator = np.random.default_rng(2)
    places = generator.uniform(-1.1, 1.1, (3000, 3))
    np.save("places.npy", places)
    motes = live(write("probe.comp", PROBE), "--load", "places.npy")

    def check(name, triangles, truth):
        motes("set shape " + stl(name + ".stl", np.concatenate(triangles)))
        motes("step")
        clear = np.abs(truth) > 0.06
        assert ((particles(motes)["distance"] < 0) == (truth < 0))[clear].all(), name

    ring = torus(0.7, 0.3, 24, 12)
    truth = np.hypot(np.hypot(places[:, 0], places[:, 1]) - 0.7, places[:, 2]) - 0.3
    first, second = np.split(ring, 2)
    a, b, c, d = first[:, 0], first[:, 1], first[:, 2], second[:, 2]
    recut = np.concatenate([np.stack([d, c, b], axis=1), np.stack([d, b, a], axis=1)])
    some = generator.random(len(ring)) < 0.5
    check("both_sides", [ring, ring[:, ::-1]], truth)
    check("other_diagonals", [generator.permutation(np.concatenate([ring, recut, recut, ring[some]]))], truth)
    check("either_way", [ring[some], ring[~some, ::-1]], truth)

    ball, radii = torus(0, 1, 24, 12), np.linalg.norm(places, axis=1)
    check("hollow", [ball, ball, 0.6 * ball[:, ::-1]], np.abs(radii - 0.8) - 0.2)
    check("overlapping", [ball, ball[:, ::-1], 0.6 * ball, 0.6 * ball[:, ::-1]], radii - 1)
    corners = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)])
    squares = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    cube = corners[np.concatenate([squares[:, :3], squares[:, [0, 2, 3]]])]
    check("touching", [cube + corner for corner in corners], np.abs(places).max(axis=1) - 1)


@pytest.mark.slow_as_hardware
def test_a_ply_shape_may_be_saved_in_any_way(live):
    motes = live(write("probe.comp", PROBE), "--load", write("place.csv", "x,y,z\n0.2,0.1,0.5\n"))
    corners = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)]) / 2
    faces = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    header = ("ply\nformat %s 1.0\nelement vertex 8\nproperty uchar red\nproperty double x\nproperty double y\n"
              "property double z\nelement %s\nproperty list uchar int vertex_indices\nend_header\n")
    text = header % ("ascii", "face 6") + "".join("9 %g %g %g\n" % tuple(row) for row in corners).replace("0.", ".")
    text += "".join("4 %d %d %d %d\n" % tuple(face) for face in faces)

    def binary(order, kind, element, lists):  # Its data starts with a line feed.
        rows = [b"\n" + (row + 5e8).astype(order + "f8").tobytes() for row in corners]
        rows += [bytes([len(row)]) + row.astype(order + "i4").tobytes() for row in lists]
        return (header % (f"binary_{kind}_endian", element)).encode() + b"".join(rows)

    strips = np.c_[faces[:, [0, 1, 3, 2]], [-1] * 6].reshape(1, -1)
    files = ["\ufeff" + text.upper().replace("\n", "\r\n"), binary("<", "little", "face 6", faces),
             binary(">", "big", "tristrips 1", strips)]
    for number, data in enumerate(files):
        motes("set shape " + write(f"{number}.ply", data))
        motes("step")
        assert particles(motes)["distance"] == pytest.approx(-0.5, abs=CELL)
    assert "cut short" in motes.refuses("set shape " + write("cut.ply", text[:-4]))


def test_particles_cover_a_surface_evenly(live):
    write("two.obj", "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 2 0 1 0 0\nf 1 2 3\n"
          "v 5 0 0 0 0 0.5\nv 5 3 0 0 0 0.5\nv 5 3 1 0 0 0.5\nv 5 0 1 0 0 0.5\nf 4 5 6 7\n")
    motes = live(write("probe.comp", PROBE), "--load", "two.obj", "-n", 4000)
    found = particles(motes)
    wall = found["position"][:, 0] > 4
    assert wall.mean() == pytest.approx(0.75, abs=0.005) and wall[:200].mean() == pytest.approx(0.75, abs=0.03)
    assert found["position"][~wall].mean(axis=0) == pytest.approx([1 / 3, 2 / 3, 0], abs=0.01)
    assert np.histogram2d(*found["position"][wall, 1:].T, 3)[0] == pytest.approx(3000 / 9, rel=0.05)
    assert (found["normal"][wall] == [1, 0, 0]).all() and (found["normal"][~wall] == [0, 0, 1]).all()
    assert found["color"][wall] == pytest.approx(np.tile([0, 0, 0.214, 1], (wall.sum(), 1)), abs=0.001)
    assert not motes.stderr()

    data = base64.b64encode(np.eye(3, dtype="<f4").tobytes()).decode()
    write("moved.gltf", json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [10, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 0, 1]}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + data}]}))
    motes("load moved.gltf")
    found = particles(motes)
    assert found["position"].sum(axis=1) == pytest.approx(11) and (found["color"] == [0.5, 0.25, 0, 1]).all()


def test_an_obj_file_may_be_indented_far_away_or_coloured_in_bytes(live):
    motes = live(write("a.comp", PROBE), "-n", 50)

    def load(text):
        motes("load " + write("in/a.obj", text + "v 9 9 9\nf 1 2 3\n"))
        return particles(motes)

    clean = load("v 0 0 0 1 0 0\nv 0.5 0 0 1 0 0\nv 0 0.25 0 0 0 1\n")
    assert load("v 0 0 0 255 0 0\r\n  v .5 0 0 255 0 0 # Red.\n\tv\t0 .25 0 0 0 255\n").tobytes() == clean.tobytes()
    write("in/a.mtl", "newmtl blue\nKd 0 0 1\n")
    assert (load("mtllib a.mtl\nusemtl blue\nv 0 0 0\nv 1 0 0\nv 0 1 0\n")["color"] == [0, 0, 1, 1]).all()
    motes("set simulation.fit true")
    near = load("v 0.1 0.1 0\nv 0.6 0.1 0\nv 0.1 0.35 0\n")["position"]
    far = load("v 500000.1 5400000.1 0\nv 500000.6 5400000.1 0\nv 500000.1 5400000.35 0\n")["position"]
    assert far == pytest.approx(near, abs=1e-4)


def test_a_bad_mesh_is_refused(live):
    motes = live(DRIFT, "-n", 5)
    for name, text in {"points.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\n", "index.obj": "v 0 0 0\nv 1 0 0\nf 1 2 9\n",
                       "flat.obj": "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "cut.gltf": '{"asset": {', "empty.stl": "",
                       "short.obj": "v 0,5 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n",
                       "nan.obj": "v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"}.items():
        assert name in motes.refuses("load " + write(name, text))
    assert motes("status")["count"] == 5


@pytest.mark.unsanitized
@pytest.mark.slow_as_hardware
def test_the_shoal_parts_round_its_ring(live):
    for name in "arch", "ring", "fish":
        written = subprocess.check_output([sys.executable, ROOT / f"examples/{name}.py"], text=True)
        assert written == (ROOT / f"examples/{name}.obj").read_text()
    motes = live(ROOT / "examples/current.comp", "-n", 1500, "--dt", 0.04,
                 "--set", f"shape={ROOT}/examples/ring.obj")
    motes("step 30")
    fish = particles(motes)
    x, y, z = fish["position"].T
    x, z = x * np.cos(0.9) - z * np.sin(0.9), z * np.cos(0.9) + x * np.sin(0.9)
    gaps = np.hypot(np.hypot(x, y) - 0.72, z) - 0.28
    assert gaps.min() > -0.04 and (gaps < 0.1).sum() > 20 and fish["velocity"][:, 0].mean() > 0.6


def test_code_that_reads_both_a_picture_and_a_mesh_can_be_edited(live):
    text = """#include <motes/mesh.glsl>
        struct Particle { vec3 position; float seen; };
        uniform sampler2D map;
        uniform sampler3D shape; // [mesh]
        float both(vec3 at) { return texture(map, at.xy).a * min(mesh_distance(shape, at), 1.0); }
        void update(inout Particle p) { p.seen = %d.0 + 0.001 * both(p.position); }
        vec4 shade(Particle p) { return vec4(both(p.position)); }"""
    motes = live(write("a.comp", text % 1), "-n", 4, "--size", "16x16")
    for number in (1, 2):
        write("a.comp", text % number)
        for line in ("reload", "step", "save a.png"):
            motes(line)
        assert motes("inspect 0")["fields"]["seen"] == pytest.approx(number, abs=0.01)


@pytest.mark.unsanitized
@pytest.mark.slow_as_hardware
def test_a_reader_that_waits_for_ever_is_stopped(live):
    os.mkfifo("silent.mtl")
    motes = live(write("probe.comp", PROBE), "-n", 4)
    # With no known extension, it goes to assimp, which opens whatever a file names.
    assert "made no progress" in motes.refuses(
        "set shape " + write("a.model", "mtllib silent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"))
    motes("step")
