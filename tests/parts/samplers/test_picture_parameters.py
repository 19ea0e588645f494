"""Sampler parameters: what a shader reads, where paths lead, reloading, and bad files."""

import os
import re
import shutil
import socket
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from desktop import desktop_fixture, until, window_fixture  # noqa: F401
from harness import ROOT, build_plugin, run, wait_for, write

SHADER = """struct Particle { vec3 position; vec4 born; vec4 seen; vec4 raw; };
uniform sampler2D picture; // [image %s] Any help
uniform sampler2D map;     // [data]
uniform vec2 at = vec2(0.5);
void spawn(inout Particle p) { p.born = texture(picture, at); }
void update(inout Particle p) { p.seen = texture(picture, at); p.raw = texture(map, at); }
vec4 shade(Particle p) { return texture(picture, at); }
"""
RED, GREEN, BLUE, WHITE = [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]
ODD = "a  b, #c; \"d\" 'e'.png"
QUOTED = '"' + ODD.replace('"', '\\"') + '"'


def paint(path, color):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (3, 2), tuple(255 * c for c in color)).save(path)
    return path


def shader(path="own/dots.comp", file="red.png"):
    paint(Path(path).parent / "red.png", RED)
    return write(path, SHADER % file)


def field(motes, name):
    return motes("inspect 0")["fields"][name]


def seen(motes):
    motes("step")
    return [round(c, 2) for c in field(motes, "seen")[:3]]


def errors(motes):
    return [(os.path.basename(e["file"]), e["line"], e["message"]) for e in motes("status")["errors"]]


@pytest.mark.gpu
def test_what_every_program_reads(live):
    motes = live(shader(), "-n", 1, "--size", "32x32")
    assert field(motes, "born") == RED + [1] and seen(motes) == RED and field(motes, "raw") == [1] * 4
    assert motes("status")["params"] == {"picture": "own/red.png", "map": "", "at": [0.5, 0.5]}
    motes("set picture " + paint("blue.png", BLUE))
    for look in ("glow", "solid"):
        motes("set render.look " + look)
        motes("save out.png")
        red, _, blue = np.asarray(Image.open("out.png").convert("RGB")).max(axis=(0, 1))
        assert blue > red, look

    # The top row is grey and half clear, and the bottom one is black and then white.
    pixels = [[(128, 128, 128, 128)] * 2, [(0, 0, 0, 255), (255, 255, 255, 255)]]
    Image.fromarray(np.array(pixels, np.uint8)).save("four.png")
    motes("set picture four.png")
    motes("set map four.png")
    for at, color, raw, alpha in (("0.25, 0.75", 0.216, 0.502, 0.502), ("0.5, 0.25", 0.5, 0.5, 1),
                                  ("9, -9", 1, 1, 1), ("-9, 0", 0, 0, 1)):
        motes("set at " + at)
        motes("step")
        assert field(motes, "seen") == pytest.approx([color] * 3 + [alpha], abs=0.005), at
        assert field(motes, "raw") == pytest.approx([raw] * 3 + [alpha], abs=0.005), at
    Image.fromarray(np.full((2, 2), 12345, np.uint16)).save("deep.png")
    motes("set map deep.png")
    motes("set picture none")
    assert seen(motes) == WHITE and field(motes, "raw")[0] * 65535 == pytest.approx(12345, abs=0.1)


def test_a_path_is_kept_like_any_value(live):
    paint(ODD, GREEN)
    motes = live(shader(), "-n", 1, "--set", "picture=" + ODD, "--journal", "journal.txt")
    assert (motes.get("picture"), seen(motes)) == (ODD, GREEN)
    motes("unset picture")
    assert seen(motes) == RED
    motes("set picture " + QUOTED)
    os.mkdir("saved")
    motes("save saved/run.ini")
    motes("save saved/run.motes")
    assert "../a  b" in Path("saved/run.ini").read_text()

    paint("scenes/blue.png", BLUE)
    scene = "[simulation]\nbehaviour = ../own/dots.comp\n[parameters]\npicture = %s\n"
    motes("use " + write("scenes/one.ini", scene % "blue.png"))
    assert seen(motes) == BLUE
    write("scenes/one.ini", scene % "later.png")
    assert errors(motes)[0][:2] == ("one.ini", 4) and seen(motes) == BLUE
    paint("scenes/later.png", WHITE)
    assert not errors(motes) and seen(motes) == WHITE
    motes("undo")
    assert (motes.get("picture"), seen(motes)) == (ODD, GREEN)

    os.renames("saved/run.motes", "far/away/run.motes")
    for target in ("saved/run.ini", "far/away/run.motes"):
        motes("unset picture")
        motes("use " + target)
        assert seen(motes) == GREEN, target

    # Values are remembered across a switch, unless the file has gone.
    other = shader("other/dots.comp")
    motes("use " + other)
    motes("use own/dots.comp")
    assert seen(motes) == GREEN
    motes("use " + other)
    os.rename(ODD, "aside.png")
    motes("use own/dots.comp")
    assert seen(motes) == RED
    motes.close()

    os.rename("aside.png", ODD)
    # From another folder, a snapshot finds its picture beside it, or else where it was.
    shutil.copytree("far", "copy/far")
    shutil.copy("far/away/run.motes", "copy/far/near.motes")
    paint("copy/" + ODD, BLUE)
    for snapshot, color in (("near.motes", BLUE), ("away/run.motes", GREEN)):
        assert seen(live(snapshot, cwd="copy/far")) == color

    again = live("own/dots.comp", "-n", 1)
    again(next(line for line in Path("journal.txt").read_text().splitlines() if line.startswith("set")))
    assert again.get("picture") == ODD


def test_saves_reload_and_bad_files_change_nothing(live):
    motes = live(shader(), "-n", 1, "--osc", 0)
    paint("own/red.png", GREEN)
    assert seen(motes) == GREEN and motes("status")["reloads"] == 1 and field(motes, "born")[:3] == RED
    whole = Path("own/red.png").read_bytes()
    write("own/red.png", whole[:50])
    assert errors(motes)[0][:2] == ("dots.comp", 2) and seen(motes) == GREEN
    # A file this large is watched by its status alone.
    for color in (WHITE, BLUE):
        Image.new("RGB", (700, 700), tuple(255 * c for c in color)).save("own/red.png", compress_level=0)
        assert not errors(motes) and seen(motes) == color

    header = b"IHDR" + struct.pack(">II", 60000, 60000) + whole[24:29]
    write("huge.png", whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:])
    write("short.png", whole[:50])
    for name, cause in (("huge.png", "60000"), ("short.png", "short"), ("gone.png", "No such file"),
                        ("own", "directory")):
        assert cause in motes.refuses("set picture " + name).split(name + ": ", 1)[1]
    assert (motes.get("picture"), seen(motes)) == ("own/red.png", BLUE)

    text = SHADER % '"la]ter.png"'
    write("own/dots.comp", text)
    assert errors(motes)[0][:2] == ("dots.comp", 2) and seen(motes) == BLUE
    paint("own/la]ter.png", GREEN)
    assert not errors(motes) and seen(motes) == GREEN
    nine = "".join(f"uniform sampler2D s{i};" for i in range(8))
    for line, cause in (("uniform sampler2D map; // [0, 1]", "[image FILE]"), (nine, "8 samplers"),
                        ("uniform sampler2D map[2];", "one file"),
                        ("layout(binding = 0) uniform sampler2D map;", "reserved")):
        write("own/dots.comp", re.sub("uniform sampler2D map.*", line, text))
        (_, number, message), = errors(motes)
        assert number == 3 and cause in message

    port = int(re.search(r"OSC on port (\d+)", motes.stderr())[1])
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        sender.sendto(b"/motes/set/PICTURE\0\0,s\0\0own/red.png\0", ("127.0.0.1", port))
    wait_for(lambda: motes("status") and "OSC cannot set" in motes.stderr())
    assert seen(motes) == GREEN


def test_video_follows_the_clock(live):
    frames = b"".join(bytes([20 * i]) * 3 * 16 for i in range(10))
    subprocess.run("ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 4x4 -r 10 -i - -c:v ffv1 film.mkv".split(),
                   input=frames, check=True)
    motes = live(shader(), "-n", 1, "--dt", 0.05, "--set", "map=film.mkv")

    def play(steps):
        return [motes("step") and round(field(motes, "raw")[0] * 255 / 20) for _ in range(steps)]

    assert play(24) == [i // 2 % 10 for i in range(24)]
    motes("save run.motes")
    step = motes("rewind 9")["step"]
    assert play(4) == [i // 2 % 10 for i in range(step, step + 4)]
    motes("reset")
    assert play(1) == [0]
    motes("load run.motes")
    motes.refuses("use own/missing.comp")
    assert play(3) == [2, 2, 3]
    # Each of two runs that show one film has its own place in it.
    first = shader()
    twin = write(Path(first).with_name("twin.comp"), Path(first).read_text())
    for line in ("switch %s 0" % write("twin.ini", f"[simulation]\nbehaviour = {twin}\ncount = 1\ndt = 0.05\n"
                                                   "[parameters]\nmap = film.mkv\n"), "step", "switch - 0"):
        motes(line)
    assert play(2) == [3, 4]


def test_a_plugin_table_new_and_check(live):
    shader("own/dots.comp", "")
    os.rename(build_plugin("dots", """#include <motes/plugin.h>
        static const motes_param params[] = {{.name = "picture", .value = "red.png"}};
        static void start(motes_host *host) { host->set(host, "map", (double[]){1}, 1); }
        MOTES_PLUGIN(.shader_file = "dots.comp", MOTES_PARAMS(params), .start = start);"""), "own/dots.so")
    shutil.move("dots.c", "own")
    motes = live("own/dots.so", "-n", 1)
    assert seen(motes) == RED and "map takes a file" in motes.stderr()
    full = os.path.realpath("own/red.png")
    assert f"--set picture='{full}'" in run("new", "a", "--shader", "--from", "own/dots.so", headless=False).stdout
    run("new", "b", "--from", "own/dots.so", headless=False)
    assert f'"{full}"' in Path("b/b.c").read_text()
    run("new", "c", "--shader", "--from", shader("bare/dots.comp"), headless=False)
    assert "c: ok" in run("check", "c.comp", "--steps", 1, headless=False).stdout


@pytest.mark.needs("panel")
def test_dropped_files_and_thumbnails(window):
    motes = window(shader(), "-n", 1, "--paused", "--set", "render.bloom=0")

    def thumbnail(index):
        return (motes.pixels()[170 + 56 * index, 174] // 255).tolist()

    until(lambda: thumbnail(0) == RED)
    motes.drop(paint(ODD, GREEN))
    until(lambda: thumbnail(0) == GREEN)
    motes.click(174, 226)
    motes.drop(paint("blue.png", BLUE))
    until(lambda: thumbnail(1) == BLUE)
    assert motes.get("picture") == os.path.realpath(ODD)


@pytest.mark.gpu
def test_the_example_dissolves_and_returns(live):
    motes = live(ROOT / "examples/dissolve.comp", "-n", 200, "--dt", 0.05)
    home = motes.particles()["position"]
    assert np.ptp(home, axis=0) == pytest.approx([3.6, 2.18, 0.55], abs=0.05)
    motes("step 130")
    assert np.median(np.linalg.norm(motes.particles()["position"] - home, axis=1)) > 0.2
    motes("step 120")
    assert np.abs(motes.particles()["position"] - home).max() < 0.02
