"""Small scenes of known geometry, and their pictures as read by programs other than motes."""

import itertools
import json
import os
import subprocess
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

from harness import write, write_csv

WIDTH, HEIGHT = 160, 128
# At this distance and field of view, one unit on the plane z = 0 is 16 pixels.
VIEW = ["--size", f"{WIDTH}x{HEIGHT}", "--set", "camera.position=0,0,4", "--set", "camera.fov=90",
        "--set", "render.bloom=0"]
BALLS = """
struct Particle { vec3 position; vec3 color; float size; vec3 velocity; };
void update(inout Particle p) { p.position += p.velocity * sim.dt; }
float draw_radius(Particle p) { return p.size; }
"""


def start_balls(live, *arguments, code=BALLS, **options):
    return live(write("balls.comp", code), "-n", 1, *VIEW, *arguments, **options)


def place(motes, *balls):
    """Each is a position, a colour, a radius, and perhaps a velocity."""
    rows = [(*ball[0], *ball[1], ball[2], *(ball[3] if len(ball) > 3 else (0, 0, 0))) for ball in balls]
    motes("load " + write_csv("balls.csv", "x,y,z,color_x,color_y,color_z,size,vx,vy,vz", rows))


def change(motes, **settings):
    for name, value in settings.items():
        motes(f"set render.{name} {value}")


def decode(path, pixel_format):
    return subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", pixel_format, "-"],
                          capture_output=True, check=True).stdout


def read_exr_file(path):
    """RGBA floats, from half floats in blocks of 16 deflated rows. It needs no ffmpeg, which a GPU server may lack."""
    data, at, attributes = Path(path).read_bytes(), 8, {}
    while data[at]:
        name, kind, rest = data[at:at + 256].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        size = int.from_bytes(rest[:4], "little")
        attributes[name], at = data[at:at + size], at + size
    assert attributes[b"compression"] == b"\3" and attributes[b"channels"][:-1:18] == b"ABGR"
    width, height = np.frombuffer(attributes[b"dataWindow"], "<i4")[2:] + 1
    rows = b""
    for start in np.frombuffer(data, "<i8", -(-height // 16), at + 1):
        first, size = np.frombuffer(data, "<i4", 2, start)
        block = data[start + 8:start + 8 + size]
        if size < 8 * width * min(height - first, 16):
            differences = np.frombuffer(zlib.decompress(block), np.uint8) ^ 128
            block = (np.cumsum(differences, dtype=np.uint8) ^ 128).reshape(2, -1).T.tobytes()
        rows += block
    return np.frombuffer(rows, "<f2").reshape(height, 4, width)[:, ::-1].transpose(0, 2, 1).astype(float)


def read_exr(pattern):
    """The frames of a numbered series, or of one file."""
    numbered = itertools.takewhile(os.path.exists, (pattern % number for number in itertools.count()))
    return np.array([read_exr_file(path) for path in (numbered if "%" in pattern else [pattern])])


def read_png(path):
    return np.asarray(Image.open(path)).astype(int)


def light(motes):
    motes("save frame.exr")
    return read_exr("frame.exr")[0]


def picture(motes):
    motes("save frame.png")
    return read_png("frame.png")


def linear(frame):
    return np.where(frame > 10, ((frame / 255 + 0.055) / 1.055)**2.4, frame / 255 / 12.92)


def probe(path):
    """Frames, their rate, the width and the height. It decodes the whole file."""
    done = subprocess.run(["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of",
                           "json", "file:" + path], capture_output=True, check=True)
    assert not done.stderr
    stream = json.loads(done.stdout)["streams"][0]
    return int(stream["nb_read_frames"]), stream["r_frame_rate"], stream["width"], stream["height"]
