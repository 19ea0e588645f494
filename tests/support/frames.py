"""Small scenes of known geometry, and their pictures as read by programs other than motes."""

import json
import subprocess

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


def read_exr(path):
    """RGBA floats for each frame."""
    planes = np.frombuffer(decode(path, "gbrapf32le"), "<f4").reshape(-1, 4, HEIGHT, WIDTH)
    return planes[:, [2, 0, 1, 3]].transpose(0, 2, 3, 1).astype(float)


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
