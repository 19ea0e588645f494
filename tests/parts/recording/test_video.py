"""Recordings and stills."""

import json
import os
import pty
import re
import select
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from frames import HEIGHT, WIDTH, change, decode, picture, place, probe, start_balls
from harness import DRIFT, MOTES, PATIENCE, run, wait_for, write

SMALL = (DRIFT, "-n", 64, "--size", "64x48")


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def test_each_format_has_every_frame(live):
    motes = live(*SMALL, "--fps", 25, "--dt", 0.02)
    names = ["-i $(touch x) 100%s `a`;.mp4", "concat:b|c.WEBM", "d.gif"]
    for name, speed, size in zip(names, (1, 0.25, 2), ("33x21", "0x0", "31x15")):
        for line in (f"set simulation.speed {speed}", f"set render.size {size}",
                     f'record "{name}"', "step 12", "set render.size 8x8", "record stop"):
            motes(line)
    assert [probe(name) for name in names] == [
        (6, "25/1", 34, 22), (24, "25/1", 64, 48), (3, "25/1", 31, 15)]
    assert sorted(os.listdir()) == sorted(names)


def test_frames_are_the_stills_of_their_steps():
    arguments = (*SMALL, "--set", "render.point_size=4", "--steps", 6)
    run(*arguments, "--record", "film/%03d.png", "--fps", 30, "--save", "stills/%d.png")
    assert sorted(os.listdir("film")) == ["000.png", "001.png", "002.png"]
    frames = [pixels(f"film/00{i}.png") for i in range(3)]
    np.testing.assert_array_equal(frames, [pixels(f"stills/{step}.png") for step in (2, 4, 6)])
    assert (frames[0] != frames[2]).any()

    run(*arguments, "--record", "film.mp4", "--set", "render.background=0.5,0.1,0.02",
        "--save", "last.png")
    subprocess.run(["ffmpeg", "-v", "error", "-i", "film.mp4", "%d.png"], check=True)
    assert len(list(Path().glob("?.png"))) == 6
    assert np.abs(pixels("6.png") - pixels("last.png")).mean() < 5


@pytest.mark.unsanitized
def test_a_window_records_the_same_frames_at_a_size_of_their_own():
    arguments = [str(word) for word in (*SMALL, "--set", "render.size=90x50", "--steps", 5)]
    run(*arguments, "--record", "headless/%d.png")
    subprocess.run(["xvfb-run", "-a", MOTES, *arguments, "--record", "window/%d.png"], check=True,
                   timeout=PATIENCE)
    frames = [[pixels(path) for path in sorted(Path(folder).iterdir())]
              for folder in ("headless", "window")]
    assert np.shape(frames) == (2, 5, 50, 90, 3)
    np.testing.assert_array_equal(*frames)


def test_a_still_has_the_trails_of_the_film():
    arguments = (*SMALL, "--set", "render.trails=0.04", "--dt", 0.02, "--fps", 50, "--steps", 20)
    run(*arguments, "--record", "%d.png")
    run(*arguments, "--save", "still.png")
    run(*arguments, "--set", "render.trails=0", "--save", "bare.png")
    film, still, bare = map(pixels, ("19.png", "still.png", "bare.png"))
    assert np.abs(still - film).sum() < 0.2 * np.abs(bare - film).sum()


@pytest.mark.gpu
def test_drawing_and_saving_change_no_bit():
    arguments = ("boids", "-n", 600, "--size", "64x48", "--steps", 8)
    run(*arguments, "--save", "plain.motes")
    run(*arguments, "--save", "busy.motes", "--record", "film/%d.png", "--log", "log.csv",
        "--every", 3, *(f"--save=out/%d.{kind}" for kind in ("png", "ply", "motes", "ini")))
    assert Path("busy.motes").read_bytes() == Path("plain.motes").read_bytes()


def test_progress_shows_and_ctrl_c_leaves_a_playable_file(background):
    terminal, device = pty.openpty()
    process = background(*SMALL, "--steps", "1G", "--record", "film.mp4", stderr=device,
                         start_new_session=True)
    os.close(device)
    shown = b""
    while not (progress := re.search(rb"step (\d+) of 1000000000 \(0%\), \d+:\d\d left", shown)):
        assert select.select([terminal], [], [], PATIENCE)[0]
        shown += os.read(terminal, 4096)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(PATIENCE) == 1
    while not (ending := re.search(rb"interrupted at step (\d+)\s", shown)):
        shown += os.read(terminal, 4096)
    os.close(terminal)
    last = int(ending[1])
    assert max(int(progress[1]), last) - 1 <= probe("film.mp4")[0] <= last


@pytest.mark.parametrize("script, message", [
    (None, "cannot start ffmpeg"),
    ("echo no such encoder >&2; exit 3", "ffmpeg stopped with status 3: no such encoder"),
    ("echo \"Unknown encoder 'libx264'\" >&2; exit 8", "lacks libx264, which .mp4 needs; record .webm or .mov"),
    ("echo \"Unrecognized option 'crf'.\" >&2; exit 8", "lacks libx264"),
    ("/bin/head -c 20000 >/dev/null; kill -9 $$", "ffmpeg was killed by signal 9"),
    ("/bin/head -c 200000 /dev/zero >&2; /bin/cat >/dev/null; exit 1", "stopped with status 1"),
])
def test_a_missing_or_dying_ffmpeg(script, message):
    os.mkdir("bin")
    if script:
        os.chmod(write("bin/ffmpeg", "#!/bin/sh\n" + script), 0o755)
    done = run(*SMALL, "--steps", 4, "--record", write("film.mp4", "old"), status=1,
               env={**os.environ, "PATH": os.path.abspath("bin")})
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert Path("film.mp4").read_text() == "old" and sorted(os.listdir()) == ["bin", "film.mp4"]


def test_a_script_goes_on_without_its_film_but_fails_in_the_end():
    os.chmod(write("bin/ffmpeg", "#!/bin/sh\nexit 3"), 0o755)
    done = run(*SMALL, "--size", "800x600", "--record", "film.mp4", "--commands", "-",
               "--save", "end.csv", input="step 3\nstep\n", status=1,
               env={**os.environ, "PATH": os.path.abspath("bin")})
    assert [json.loads(line)["ok"] for line in done.stdout.splitlines()] == [False, True]
    assert "status 3" in done.stderr and os.path.exists("end.csv")


def wrap_ffmpeg(script):
    """An environment in which `script` stands in for the encoder. It has $real, and $film."""
    os.chmod(write("bin/ffmpeg", f"""#!/bin/bash
        real={shutil.which("ffmpeg")} last=${{!#}}
        film=${{last#file:}}
        [[ $last = file:* ]] || exec $real "$@"
        {script}"""), 0o755)
    return {**os.environ, "PATH": os.path.abspath("bin") + ":" + os.environ["PATH"]}


@pytest.mark.parametrize("name", ["film.mp4", "film.webm", "film.gif"])
@pytest.mark.parametrize("encoder", ['$real "$@"; truncate -s -50 "$film"',
                                     '$real "${@:1:$#-1}" -frames:v 3 "$last"; cat >/dev/null'])
def test_a_film_that_is_not_whole_replaces_nothing_though_ffmpeg_succeeds(name, encoder):
    done = run(*SMALL, "--fps", 50, "--dt", 0.02, "--steps", 4, "--record", write(name, "old"),
               env=wrap_ffmpeg(encoder), status=1)
    assert "the film is not whole" in done.stderr
    assert Path(name).read_text() == "old" and sorted(os.listdir()) == ["bin", name]


def test_a_warning_from_a_wrapper_costs_no_film():
    run(*SMALL, "--steps", 2, "--record", "film.mp4",
        env=wrap_ffmpeg('echo no version information available >&2; exec $real "$@"'))
    assert probe("film.mp4")[0] == 2


@pytest.mark.parametrize("name", ["film.mp4", "film.webm"])
def test_a_film_has_colour_tags(name):
    run(*SMALL, "--steps", 2, "--record", name)
    shown = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", name])
    stream = json.loads(shown)["streams"][0]
    assert [stream[f"color_{tag}"] for tag in ("space", "primaries", "transfer", "range")] == [
        "bt709", "bt709", "bt709", "tv"]


def test_the_encoder_outlasts_the_signals_that_end_motes(live):
    motes = live(*SMALL, "--size", "320x240", "--fps", 50, "--dt", 0.02, "--record", "film.mp4")
    motes("step 8")  # More than the pipe holds, so ffmpeg is running by now.
    pid = motes.process.pid
    encoder, = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        os.kill(int(encoder), number)
    motes("step 8")
    motes("record stop")
    assert probe("film.mp4")[0] == 16


def test_a_hung_encoder_dies_with_motes(background):
    process = background(*SMALL, "--steps", "1G", "--record", "film.mp4",
                         env=wrap_ffmpeg("read -n 1; sleep 600 & echo $$ $! >p; mv p pids; wait"))
    wait_for(Path("pids").exists)
    exits = [os.pidfd_open(int(pid)) for pid in Path("pids").read_text().split()]
    process.kill()
    for descriptor in exits:
        assert select.select([descriptor], [], [], PATIENCE)[0]
        os.close(descriptor)


@pytest.mark.parametrize("fps", [0.5, 24, 50, 60, 144])
def test_a_gif_lasts_as_long_as_the_run(fps):
    run(DRIFT, "-n", 9, "--size", "16x16", "--dt", 0.1, "--steps", 20, "--fps", fps, "--record", "a.gif")
    with Image.open("a.gif") as film:
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(film)]
    # Browsers stretch a delay of under 20 ms.
    assert abs(sum(delays) - 2000) <= 10 and min(delays) >= 20


def test_a_step_that_would_fill_the_disk_with_frames_is_refused():
    said = run(DRIFT, "-n", 9, "--size", "16x16", "--dt", "3e13", "--steps", 1, "--record", "a/%d.png", status=1).stderr
    assert "set simulation.speed" in said


@pytest.mark.needs("solid")
def test_a_video_has_alpha_if_its_format_can(live):
    motes = start_balls(live)
    place(motes, ((0, 0, 0), (0.8, 0.25, 0.02), 2))
    change(motes, look="solid", alpha="true", background="0,1,0")
    cutout = picture(motes)
    for name in ("a.mov", "a.mp4"):
        for line in ("record " + name, "step 2", "record stop"):
            motes(line)
    video = np.frombuffer(decode("a.mov", "rgba"), "u1").reshape(2, HEIGHT, WIDTH, 4)
    assert np.abs(video[1] - cutout).mean() < 1 and b"ap4h" in open("a.mov", "rb").read()
    assert list(decode("a.mp4", "rgb24")[:3]) == pytest.approx((0, 255, 0), abs=4)
