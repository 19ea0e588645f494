"""--stream, through a named pipe, as ffmpeg reads it."""

import os
import select
import subprocess

import numpy as np

from frames import HEIGHT, WIDTH, picture, place, start_balls
from harness import DRIFT, PATIENCE, run, write


def watch(width=WIDTH, height=HEIGHT):
    done = subprocess.run(["ffmpeg", "-v", "error", "-i", "out", "-frames:v", "3", "-f", "rawvideo", "-pix_fmt",
                           "rgb24", "-"], capture_output=True, check=True, timeout=PATIENCE)
    assert not done.stderr
    return np.frombuffer(done.stdout, np.uint8).reshape(3, height, width, 3)[-1].astype(int)


def test_readers_may_be_absent_stall_and_come_back(live):
    motes = start_balls(live, "--stream", "out", "--set", "render.background=0.5,0.1,0.02")
    place(motes, ((-2, 1, 0), (0, 0.5, 1), 2))
    motes("step 5")
    assert np.abs(watch() - picture(motes)[..., :3]).mean() < 2

    place(motes, ((2, -1, 0), (0, 1, 0), 2))
    motes("set render.size 32x32")
    frame = watch()
    motes(f"set render.size {WIDTH}x{HEIGHT}")
    assert np.abs(frame - picture(motes)[..., :3]).mean() < 2, "the stream keeps its size"

    stalled = os.open("out", os.O_RDONLY | os.O_NONBLOCK)
    assert select.select([stalled], [], [], PATIENCE)[0]
    motes("step 50")
    motes.close()
    assert os.read(stalled, 20).startswith(b"YUV4MPEG2 W160 H128") and not os.path.exists("out")
    os.close(stalled)


def test_an_odd_size_and_paths_that_are_no_pipes(live):
    os.mkfifo("out")
    motes = start_balls(live, "--stream", "out", "--size", "33x21", "--set", "render.background=0.1,0.2,0.8")
    assert np.abs(watch(33, 21)[[0, -1], [0, -1]] - picture(motes)[0, 0, :3]).max() < 4
    motes.close()
    assert os.path.exists("out"), "a pipe that motes did not make stays"
    assert "use --record" in run(DRIFT, "-n", 1, "--stream", write("kept.y4m", "mine"), status=1).stderr
    assert open("kept.y4m").read() == "mine"
