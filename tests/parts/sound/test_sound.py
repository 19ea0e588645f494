"""Sound: what shaders and bindings hear of a file, and what a film holds."""

import json
import os
import subprocess

import numpy as np
import pytest

from harness import ROOT, read_csv, run, write
from sounds import LISTENER, RATE, clicks, decode, ffmpeg, loud_moments, tone, write_wav

pytestmark = pytest.mark.needs("sound")


@pytest.fixture(name="listener")
def listener_fixture():
    return write("listener.comp", LISTENER)


def heard(motes):
    return {name: values[0] for name, values in motes.particles().items()}


def test_levels_and_bands_of_known_tones(live, listener):
    motes = live(listener, "-n", 1024, "--dt", 0.25)
    motes("step")
    assert not motes.particles()["total"].any(), "there is no source"
    motes("bind dial band:40:120")
    motes("bind render.bloom level 1 0")
    for rate, count, name in ((8000, 1, "a.wav"), (44100, 2, "b.wav"), (96000, 6, "c.wav"), (22050, 3, "d.flac"),
                              (44100, 2, "it's -a: b.m4a")):
        # Only the mean of the channels has these amplitudes.
        low, high = 0.4 * tone(80, 1, rate), 0.1 * tone(3000, 1, rate)
        write_wav("source.wav", *[low] * (count - 1), low + count * high, rate=rate)
        ffmpeg("-i", "source.wav", "file:" + name)
        for line in (f'set audio.source "{name}"', "reset", "step 3"):
            motes(line)
        now, slack = heard(motes), 0.02 if "m4a" in name else 0.004
        assert [now["low"], now["high"], now["level"]] == pytest.approx([0.4, 0.1, np.hypot(0.4, 0.1)], abs=slack)
        assert motes.get("dial") == pytest.approx(2.8, abs=2 * slack)
        assert motes.get("render.bloom") == pytest.approx(1 - np.hypot(0.4, 0.1), abs=slack)
        motes("step 3")
        assert not any(heard(motes)[part] for part in ("level", "low", "high", "beat", "wave")), "past the end"

    samples = tone(1000, 1)
    for line in ("set audio.source " + write_wav("full.wav", samples), "reset", "step 3"):
        motes(line)
    assert motes.particles()["wave"] == pytest.approx(samples[RATE // 2 - 1024:RATE // 2], abs=1e-3)
    assert heard(motes)["level"] == pytest.approx(1, abs=1e-3) and heard(motes)["low"] < 1e-3
    motes("reset")
    assert heard(motes)["total"] == 2, "spawn hears the start of the file, and not where the run was"


@pytest.mark.unsanitized
def test_onsets_come_within_25_ms_of_the_clicks(live, listener):
    times = 0.3 + 0.3713 * np.arange(6)
    fall = np.exp(-np.arange(RATE // 4) / RATE * 20)
    noise = np.random.default_rng(1).uniform(-1, 1, RATE * 3)
    fade_in = np.minimum(np.arange(RATE * 3) / RATE * 4, 1) ** 3
    tracks = {"ticks": clicks(times, 3), "single samples": clicks(times, 3, np.array([0.9])),
              "beeps": clicks(times, 3, 0.5 * tone(880, 0.15)), "kicks": clicks(times, 3, 0.7 * fall * tone(55, 0.25)),
              "in a mix": clicks(times, 3, 0.5 * fall * (tone(60, 0.25) + 0.4 * noise[:len(fall)]))
              + fade_in * (0.15 * tone(220, 3) + 0.03 * noise)}
    motes = live(listener, "-n", 2)
    motes("bind knob beat 0 1")
    for name, samples in tracks.items():
        motes("set audio.source " + write_wav("track.wav", samples))
        motes("reset")
        beat = np.array([motes("step") and motes.get("knob") for _ in range(170)])
        rises = np.flatnonzero(np.diff(beat, prepend=0) > 0)
        rises = rises[rises >= 17]
        assert (rises + 1) / 60 - 0.0125 == pytest.approx(times, abs=0.0125), name
        assert (beat[rises] == 1).all() and beat[-1] == 0, name


def test_a_file_is_a_function_of_time_alone(live, listener):
    rng = np.random.default_rng(2)
    write_wav("noise.wav", clicks([0.1, 0.45, 0.9, 1.2], 2) + 0.1 * rng.uniform(-1, 1, 2 * RATE))
    os.mkdir("music")
    ffmpeg("-i", "noise.wav", "music/song.mp3")
    write("music/song.ini", "[simulation]\nbehaviour = ../listener.comp\ncount = 8\n[audio]\nsource = song.mp3\n"
                            "[controls]\ndial = band:100:5000 0 3\n")
    motes = live("music/song.ini")
    for line in ("step 30", "save middle.motes", "save again.ini", "step 50"):
        motes(line)
    total = motes.particles()["total"]
    assert total.min() > 10
    for lines in (["reset", "step 80"], ["load middle.motes", "step 50"], ["use again.ini", "step 80"]):
        for line in lines:
            motes(line)
        assert (motes.particles()["total"] == total).all(), lines
    motes("step %d" % (80 - motes("rewind 10")["step"]))
    assert (motes.particles()["total"] == total).all()

    ffmpeg("-f", "lavfi", "-i", "color=s=16x16:d=0.1", "mute.mp4")
    write("text.wav", "no sound")
    for name, words in (("mute.mp4", "no sound"), ("text.wav", "no sound"), ("absent.wav", "No such file"),
                        ("music", "directory"), ("input:no such thing", "capture device")):
        assert words in motes.refuses("set audio.source " + name)
    assert motes.get("audio.source").endswith("song.mp3") and motes.get("dial") > 0
    motes("use listener.comp")
    assert motes.get("audio.source") == "" and motes.get("dial") == 0
    done = run(listener, "-n", 2, "--audio", "mute.mp4", "--steps", 2, status=1)
    assert "mute.mp4: error: it has no sound" in done.stderr
    assert "overwrite" in run("--audio", "mute.mp4", "--record", "mute.mp4", "--steps", 1, status=2).stderr


def streams(path):
    text = subprocess.run(["ffprobe", "-v", "error", "-show_streams", "-of", "json", path], check=True,
                          capture_output=True).stdout
    return {stream["codec_type"]: stream for stream in json.loads(text)["streams"]}


def test_a_film_has_the_sound_in_step(live):
    write_wav("clicks.wav", clicks([0.205, 0.705, 1.105], 1.5))
    shader = write("flash.comp", "struct Particle { vec3 position; };\nvoid update(inout Particle p) {}\n")
    motes = live(shader, "-n", 1, "--size", "32x32", "--audio", "clicks.wav", "--set", "render.bloom=0")
    for line in ("bind render.background beat", "step 30", "record late.mp4", "step 45", "reset", "step 24",
                 "record stop"):
        motes(line)
    found = streams("late.mp4")
    assert found["audio"]["codec_name"] == "aac" and found["video"]["nb_frames"] == "69"
    assert float(found["audio"]["duration"]) == pytest.approx(69 / 60, abs=1 / 60)
    moments = loud_moments(decode("late.mp4"))
    assert moments == pytest.approx([0.205, 0.605, 0.955], abs=0.002)
    frames = np.frombuffer(ffmpeg("-i", "late.mp4", "-vf", "scale=1:1", "-f", "rawvideo", "-pix_fmt", "gray", "-"),
                           np.uint8).astype(int)
    assert (np.flatnonzero(np.diff(frames) > 100) + 1) / 60 == pytest.approx(moments, abs=1 / 60)

    # The sound may begin after the film does, and goes at the speed of the run.
    for line in ("unset audio.source", "reset", "set simulation.speed 2", "record fast.webm", "step 30",
                 "set audio.source clicks.wav", "step 50", "record stop"):
        motes(line)
    assert loud_moments(decode("fast.webm")) == pytest.approx([0.3525, 0.5525], abs=0.01)
    assert not [name for name in os.listdir() if name.startswith(".")]


def test_the_bundled_scene_moves_to_the_demo_song():
    subprocess.run([ROOT / "tools/demo-song", "song.wav", "1"], check=True)
    run(ROOT / "config/pulse-music.ini", "-n", 500, "--audio", "song.wav", "--steps", 90, "--every", 6,
        "--save", "%02d.csv")
    kick, silence = (read_csv(f"{step}.csv")["loudness"].max() for step in (36, 90))
    assert kick > 0.4 and silence < 0.1
