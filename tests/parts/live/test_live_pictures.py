"""Live pictures, from pipes. A script that is called ffmpeg stands in for a camera."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import run, wait_for, write

# Particle 0 reads the top left of the picture, and particle 1 the bottom right.
SAMPLER = """
struct Particle { vec3 position; vec3 color; float width; };
uniform sampler2D seen; // [data]
void update(inout Particle p) {
    p.color = texture(seen, vec2(0.1, 0.9) + float(sim.id) * vec2(0.8, -0.8)).rgb;
    p.width = float(textureSize(seen, 0).x);
}
"""


def encoded(width, color, pixel_format="yuv420p"):
    """One frame as ffmpeg writes it: black, with that colour at the top left."""
    pixels = np.zeros((20, width, 3), np.uint8)
    pixels[:10, :width // 2] = color
    Image.fromarray(pixels).save("frame.png")
    return subprocess.check_output(["ffmpeg", "-v", "error", "-i", "frame.png", "-pix_fmt", pixel_format,
                                    "-f", "yuv4mpegpipe", "-"])


def comes_to_show(motes, width, color):
    def shows():
        motes("step")
        rows = motes.particles()
        return rows["width"][0] == width and np.allclose(255 * rows["color"], [color, (0, 0, 0)], atol=4)
    wait_for(shows)


def test_a_pipe_may_stall_end_and_come_back(live):
    os.mkfifo("feed")
    motes = live(write("sampler.comp", SAMPLER), "-n", 2, "--set", "seen=feed", "--journal", "take.txt")
    motes("step 2")
    assert motes.particles()["color"].min() == 1, "white until a frame comes"
    red, blue = encoded(32, (200, 30, 10)), encoded(33, (0, 90, 255), "yuv444p")
    with open("feed", "wb", buffering=0) as pipe:
        pipe.write(red + red[red.index(b"FRAME"):][:100])
        comes_to_show(motes, 32, (200, 30, 10))
        for line in "step 3", "reload", "save a.motes", "load a.motes":
            motes(line)
        comes_to_show(motes, 32, (200, 30, 10))
    Path("feed").write_bytes(blue)
    comes_to_show(motes, 33, (0, 90, 255))

    Path("feed").write_bytes(b"no picture at all" * 100)
    wait_for(lambda: "is not YUV4MPEG2" in motes.stderr())
    os.remove("feed")
    os.mkfifo("feed")
    Path("feed").write_bytes(blue + red)
    comes_to_show(motes, 32, (200, 30, 10))


@pytest.fixture
def camera(monkeypatch):
    """The value that names it. Each opening adds a line to opened.txt, and gives one frame."""
    write("one.y4m", encoded(32, (10, 220, 30)))
    write("bin/ffmpeg", '#!/bin/sh\necho "$@" >> opened.txt\ncat one.y4m\nexec sleep 100\n')
    os.chmod("bin/ffmpeg", 0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")
    return "camera:" + str(Path(write("video7", "")).resolve())


def test_a_layer_takes_live_pictures(live, camera):
    os.mkfifo("feed")
    layer = write("layer.ini", "[simulation]\nbehaviour = sampler.comp\ncount = 2\n[parameters]\nseen = feed\n")
    motes = live(write("sampler.comp", SAMPLER), "-n", 2, "--layer", "b=" + layer)

    def layer_shows(color):
        motes("step")
        return np.allclose(255 * np.array(motes("in b inspect 0")["fields"]["color"]), color, atol=4)
    Path("feed").write_bytes(Path("one.y4m").read_bytes())
    wait_for(lambda: layer_shows((10, 220, 30)))
    motes("set b/seen none")
    assert layer_shows((255, 255, 255))
    motes("set b/seen " + camera)
    wait_for(lambda: layer_shows((10, 220, 30)))
    assert motes.particles()["color"].min() == 1


def test_no_shader_opens_a_camera_by_itself_or_from_a_snapshot(live, camera):
    nosy = write("nosy.comp", SAMPLER.replace("[data]", f"[data {camera}]"))
    layered = write("layered.ini", f"[simulation]\nbehaviour = {write('sampler.comp', SAMPLER)}\ncount = 2\n"
                                   "[layers]\nb = sampler.comp\n[b/simulation]\ncount = 2\n"
                                   f"[parameters]\nb/seen = {camera}\n")
    assert "only you can open" in run(layered, "--steps", 1).stderr
    motes = live(nosy, "-n", 2)
    motes("save nosy.motes")
    assert "only you can open" in motes.stderr()
    write(nosy, SAMPLER + f"#pragma motes default seen = {camera}\n")
    assert "default" in motes.refuses("reload")
    motes.close()
    os.remove(nosy)  # So the snapshot's own text is what runs.
    assert "only you can open" in run("nosy.motes", "--steps", 1).stderr
    assert not os.path.exists("opened.txt")


def test_only_the_user_opens_a_camera(live, camera):
    write("piece/sampler.comp", SAMPLER)
    write("piece/nosy.ini", f"[simulation]\nbehaviour = sampler.comp\ncount = 2\n[parameters]\nseen = {camera}\n")
    motes = live("piece/nosy.ini")
    motes("step")
    assert "only you can open camera:" in motes.stderr() and not os.path.exists("opened.txt")
    motes("set seen " + camera)
    comes_to_show(motes, 32, (10, 220, 30))
    assert "-f v4l2 -i " + camera.split(":")[1] in Path("opened.txt").read_text()
    for line in "save seen.motes", "set seen none", "load seen.motes", "step":
        motes(line)
    assert motes.stderr().count("only you can open") == 2
    assert "only you can open" in run("seen.motes", "--steps", 1).stderr
    assert Path("opened.txt").read_text().count("\n") == 1

    os.remove("video7")
    motes = live("piece/sampler.comp", "-n", 2, "--set", "seen=" + camera)
    wait_for(lambda: "motes waits for one" in motes.stderr())
    write("video7", "")
    comes_to_show(motes, 32, (10, 220, 30))
    assert "as a picture's value" in run("piece/sampler.comp", "--input", camera, status=2).stderr
