"""glTF, OBJ and STL files as programs write them, loaded as points on their surfaces."""

import base64
import json
import os
import resource
import struct
from pathlib import Path

import numpy as np
import pytest

from harness import write

SHADER = """struct Particle { vec3 position; vec3 normal; vec4 color; };
void spawn(inout Particle p) { p.color = vec4(0.125); }
void update(inout Particle p) {}"""
TRIANGLE = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
SQUARE = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]])
MIDDLE, UP, SPAWNED = np.array([1 / 3, 1 / 3, 0]), [0, 0, 1], [0.125] * 4
QUARTER_TURN_ABOUT_X = [0.5 ** 0.5, 0, 0, 0.5 ** 0.5]
# TRIANGLE, as each library's encoder packs it.
DRACO = base64.b64decode(
    "RFJBQ08CAgEBAAAAAwEAAQAAAQf/AREB/wAAAQAJAwAAAgEBAQADA1UVrSoDBHCBMRAAAAAA/wcAAAAAAAAAAAAAAAAAAAAAgD8L")
MESHOPT = base64.b64decode(
    "oAAAATwAAAD//wE8AAAAfn0AAAEMAAAA/wEMAAAAfgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA==")


class Gltf(dict):
    """One node with one triangle, for a test to change."""

    def __init__(self, positions=TRIANGLE, **accessor):
        self.attributes, self.node, self.data = {}, {"mesh": 0}, b""
        self.primitive = {"attributes": self.attributes}
        super().__init__(asset={"version": "2.0"}, scenes=[{"nodes": [0]}], nodes=[self.node], accessors=[],
                         bufferViews=[], meshes=[{"primitives": [self.primitive]}])
        self.attributes["POSITION"] = self.add(positions, **accessor)

    def view(self, data, **more):
        self["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more})
        self.data += data + bytes(-len(data) % 4)
        return len(self["bufferViews"]) - 1

    def add(self, rows, **more):
        """Returns an accessor. Rows that are wider than its `type` leave gaps in the buffer."""
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows[0].size]
        self["accessors"].append({"bufferView": self.view(rows.tobytes(), byteStride=rows[0].nbytes), "type": kind,
                                  "componentType": 5120 + "bBhHiIf".index(rows.dtype.char), "count": len(rows), **more})
        return len(self["accessors"]) - 1

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self, "buffers": [{"byteLength": len(self.data), "uri": uri}]})

    def binary(self, spare=0, uncounted=b""):
        text = json.dumps({**self, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * ((spare - len(text)) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + uncounted
        body += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


class Loader:
    def __init__(self, motes):
        self.motes = motes

    def put(self, data, name):
        return "load " + write(name, data.text() if isinstance(data, Gltf) else data)

    def points(self, data, name="a.gltf"):
        self.motes(self.put(data, name))
        self.motes("save out.npy")
        return np.load("out.npy")

    def check(self, data, name="a.gltf", middle=MIDDLE, normal=UP, color=SPAWNED):
        found = self.points(data, name)
        assert found["position"].mean(axis=0) == pytest.approx(middle, abs=0.01)
        assert found["normal"].mean(axis=0) == pytest.approx(normal, abs=0.01)
        assert found["color"].mean(axis=0) == pytest.approx(color, abs=0.005)

    def refusal(self, data, name="a.gltf"):
        return self.motes.refuses(self.put(data, name))


@pytest.fixture
def load(live):
    return Loader(live(write("a.comp", SHADER), "-n", 1000))


def binary_stl(title=b"", color=0, count=1):
    return title.ljust(80) + struct.pack("<I3f", count, 0, 0, 0) + TRIANGLE.tobytes() + struct.pack("<H", color)


def test_gltf_numbers_come_in_every_form(load):
    for kind, full in [("u2", 1000), ("i2", 32767), ("u1", 255), ("i1", 127)]:
        gltf = Gltf(np.pad(TRIANGLE * full, [(0, 0), (0, 1)]).astype(kind), type="VEC3", normalized=full != 1000)
        gltf["extensionsRequired"] = ["KHR_mesh_quantization", "KHR_texture_basisu"]
        gltf.node["scale"] = [0.001 if full == 1000 else 1] * 3
        gltf.attributes["NORMAL"] = gltf.add(np.int8([[0, -128, 0, 9]] * 3), type="VEC3", normalized=True)
        load.check(gltf, normal=[0, -1, 0])
    for row in [np.float32([1, 0.2, 0]), np.uint8([255, 51, 0]), np.uint16([65535, 13107, 0, 65535])]:
        gltf = Gltf()
        gltf.attributes["COLOR_0"] = gltf.add(np.stack([row] * 3), normalized=row.dtype != "f4")
        load.check(gltf, color=[1, 0.2, 0, 1])
    gltf.primitive["material"] = 0
    for mode, alpha in [("BLEND", 0.25), ("OPAQUE", 1), ("MASK", 0)]:
        gltf["materials"] = [{"alphaMode": mode, "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 1, 0.25]}}]
        load.check(gltf, color=[0.5, 0.1, 0, alpha])

    gltf = Gltf()
    gltf["accessors"][0]["sparse"] = {"count": 2, "indices": {"bufferView": gltf.view(b"\1\2"), "componentType": 5121},
                                      "values": {"bufferView": gltf.view((2 * TRIANGLE[1:]).tobytes())}}
    load.check(gltf, middle=2 * MIDDLE)
    del gltf["accessors"][0]["bufferView"]
    load.check(gltf, middle=2 * MIDDLE)
    for mode, indices in [(4, [0, 1, 2, 2, 1, 3]), (5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])]:
        gltf = Gltf(SQUARE)
        gltf.primitive.update(mode=mode, indices=gltf.add(np.uint8(indices)))
        load.check(gltf, middle=[0.5, 0.5, 0])


def test_gltf_meshes_are_placed_as_viewers_place_them(load):
    gltf = Gltf()
    gltf.node["scale"] = [-1, 1, 1]
    load.check(gltf, middle=MIDDLE * [-1, 1, 1])
    gltf.attributes["NORMAL"] = gltf.add(np.float32([[0.6, 0, 0.8]] * 3))
    gltf.node["scale"] = [-0.75, 1, 1]
    load.check(gltf, middle=MIDDLE * [-0.75, 1, 1], normal=[-0.707, 0, 0.707])

    gltf = Gltf()
    gltf["nodes"] += [{"mesh": 0}, {"children": [1], "rotation": QUARTER_TURN_ABOUT_X, "translation": [5, 0, 0]}]
    gltf.update(scene=1, scenes=[{"nodes": [0]}, {"nodes": [2]}])
    load.check(gltf, middle=[5 + 1 / 3, 0, 1 / 3], normal=[0, -1, 0])

    gltf = Gltf()
    gltf.primitive["targets"] = [{"POSITION": gltf.add(np.float32([row] * 3))} for row in ([4, 0, 0], [0, 0, 2])]
    gltf["meshes"][0]["weights"] = [0.5, 1]
    load.check(gltf, middle=MIDDLE + [2, 0, 2])
    gltf.node["weights"] = [0, 0.5]
    load.check(gltf, middle=MIDDLE + [0, 0, 1])

    gltf = Gltf()
    gltf.node.update(translation=[0, 0, 1], extensions={"EXT_mesh_gpu_instancing": {"attributes": {
        "TRANSLATION": gltf.add(np.float32([[0, 0, 0], [4, 0, 0]])),
        "ROTATION": gltf.add(np.float32([[0, 0, 0, 1], QUARTER_TURN_ABOUT_X])),
        "SCALE": gltf.add(np.float32([[1, 1, 1], [-1, 1, 1]]))}}})
    load.check(gltf, middle=[2, 1 / 6, 7 / 6], normal=[0, -0.5, 0.5])

    gltf = Gltf()
    for number in (0, 1):
        gltf.attributes[f"JOINTS_{number}"] = gltf.add(np.uint8([[number, 9, 9, 9]] * 3))
        gltf.attributes[f"WEIGHTS_{number}"] = gltf.add(np.uint8([[(51, 204)[number], 0, 0, 0]] * 3), normalized=True)
    gltf["nodes"] = [{"scale": [0.01] * 3, "children": [1, 2]}, {"mesh": 0, "skin": 0, "translation": [900, 0, 0]},
                     {"children": [3]}, {"translation": [0, 0, 500]}]
    binds = gltf.add(np.float32([np.diag([100, 100, 100, 1]).ravel()] * 2))
    gltf["skins"] = [{"joints": [2, 3], "inverseBindMatrices": binds}]
    load.check(gltf, middle=MIDDLE + [0, 0, 4])


def test_gltf_files_are_packed_in_many_ways(load):
    gltf = Gltf()
    write("in/my data.bin", gltf.data)
    for text in [gltf.text("my%20data.bin"), "\ufeff" + gltf.text("my data.bin") + "\r\n\r\n"]:
        load.check(text, "in/A.GLTF")
    for data in [gltf.binary(), gltf.binary(2), gltf.binary(2, b"  "), gltf.binary() + bytes(21)]:
        load.check(data, "a.glb")

    gltf = Gltf()
    packed = gltf.view(DRACO)
    del gltf["accessors"][0]["bufferView"]
    gltf.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": packed, "attributes": {"POSITION": 0}}}
    load.check(gltf)
    gltf["bufferViews"][packed]["byteLength"] -= 20
    assert "Draco data does not unpack" in load.refusal(gltf)
    gltf = Gltf(0 * TRIANGLE)
    packed = gltf["bufferViews"][gltf.view(MESHOPT)]
    packed.update(mode="ATTRIBUTES", count=3, byteStride=12)
    gltf["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": packed}
    load.check(gltf)
    packed["count"] = 4_000_000_000
    assert "does not unpack" in load.refusal(gltf)


def test_obj_files_may_be_loose(load):
    points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
    for text in [points + "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1", points + "f 1//4 2//5 3//6", points + "f -3/ -2/ -1/ # A",
                 "f 1 2 3\n" + points, points + "f 1 2 \\\n3\nl 1 2\np 1\nf 1 2\ng\no\n", points.upper() + "F 1 2 3",
                 "\ufeff" + points.replace("\n", " 1\r") + "f 1 2 3\r\n\x1a\0\0", "# C:\\\n" + points + "f 1 2 3",
                 points + "vn -1.#IND00 nan 0\nvt 0\nf 1//1 2//1 3//1", "mtllib no\nusemtl no\n" + points + "f 1 2 3"]:
        load.check(text, "a.obj")
    for color, alpha in [("1 0 0 1", 1), ("1 0 0 0.2", 0.2), ("255 0 0 51", 0.2), ("255 0 0 1", 1)]:
        load.check(points.replace("\n", f" {color}\n") + "f 1 2 3", "a.obj", color=[1, 0, 0, alpha])
    write("in/my colours.mtl", "\ufeffnewmtl dark grey\r\n\tKd 0,25\r\n")
    write("in/b.mtl", "newmtl dark grey\nKd 0.25 0.25 0.25\n")
    for names in ["my colours.mtl", "C:\\models\\my colours.mtl", "a.mtl b.mtl"]:
        load.check(f"usemtl dark grey\n{points}f 1 2 3\nmtllib {names}", "in/a.obj", color=[0.25, 0.25, 0.25, 1])

    shape = [(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)]  # The letter U.
    for start in range(len(shape)):
        text = "".join(f"v {x} 0 {y}\n" for x, y in shape[start:] + shape[:start]) + "f 1 2 3 4 5 6 7 8"
        load.check(text, "a.obj", middle=[1.5, 0, 0.9], normal=[0, -1, 0])


def test_stl_files_may_be_loose(load):
    facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.0 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
    text = f"solid a vertex\n{facet}endsolid\n"
    for data in ["solid\nendsolid\n" + text + "solid b\nendsolid b", "\ufeff\n" + text.upper().replace("\n", "\r\n"),
                 text.replace("\n", " ") + "\0\0", facet, text.replace("1.0", "1,0"), text.replace(" 0 0 1", ""),
                 text.replace("0 0 1", "nan -1.#IND 0"), binary_stl(b"solid a"), binary_stl(b"solid a") + b"\r\n",
                 binary_stl(count=0), binary_stl() + bytes(100)]:
        load.check(data, "a.STL")
    load.check(binary_stl(color=0x8000 | 31 << 10 | 16 << 5), "a.stl", color=[1, 0.229, 0, 1])
    load.check(binary_stl(b"COLOR=\0\xff\0\xff", 31), "a.stl", color=[1, 0, 0, 1])
    load.check(binary_stl(b"COLOR=\0\xff\0\xff", 0x8000), "a.stl", color=[0, 1, 0, 1])
    assert "cut short" in load.refusal(text[:70], "a.stl")
    assert "a.stl:5" in load.refusal(text.replace("vertex 1", "vertx 1"), "a.stl")
    assert "UTF-16" in load.refusal(text.encode("utf-16"), "a.stl")


def test_a_refusal_names_its_cause(load):
    gltf = Gltf()
    os.mkfifo("pipe.bin")
    for uri, cause in [("lost.bin", "needs the file 'lost.bin'"), ("pipe.bin", "not a regular file"),
                       ("nothing://a.bin", "at the URL"), ("data:;base64,AAAA", "only 3 of the 36 bytes")]:
        assert cause in load.refusal(gltf.text(uri))
    assert "cut short" in load.refusal(gltf.binary()[:-5], "a.glb")
    for change, cause in [({"extensionsRequired": ["ACME_curves"]}, "extension ACME_curves"),
                          ({"nodes": [{"children": [0]}]}, "own ancestor"), ({"nodes": [{"mesh": 7}]}, "meshes[7]")]:
        assert cause in load.refusal(json.dumps({**json.loads(gltf.text()), **change}))
    old = b'{"meshes": {}, "skins": {"a": {}}}'
    assert "glTF 1" in load.refusal(struct.pack("<4s4I", b"glTF", 1, 0, len(old), 0) + old + b"zzzzBIN\0", "a.glb")
    gltf.primitive["indices"] = gltf.add(np.uint8([0, 1, 3]))
    assert "vertex that does not exist" in load.refusal(gltf)
    gltf.primitive["mode"] = 0
    assert "no faces" in load.refusal(gltf)
    assert "a.obj:3" in load.refusal("v 0 0 0\nv 1 0 0\nf 1 2 0\n", "a.obj")
    assert "2 of the 3 numbers" in load.refusal("v 0 0 0\nv 1 0", "a.obj")


@pytest.mark.unsanitized
def test_a_false_size_is_refused_under_a_cap_on_memory(load):
    pid = load.motes.process.pid
    used = int(Path(f"/proc/{pid}/statm").read_text().split()[0]) * resource.getpagesize()
    resource.prlimit(pid, resource.RLIMIT_AS, (used + (200 << 20), resource.RLIM_INFINITY))
    gltf = Gltf(count=2_000_000_000)
    assert "claims 2000000000" in load.refusal(gltf)
    del gltf["accessors"][0]["bufferView"]
    assert "claims 2000000000" in load.refusal(gltf)
    assert "claims 40000000" in load.refusal(binary_stl(count=40_000_000), "a.stl")
    gltf = Gltf(np.tile(TRIANGLE, (10_000, 1)))
    places = gltf.add(np.zeros((10_000, 3), "f4"))
    gltf.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}}
    assert "limit of 50000000 triangles" in load.refusal(gltf)
