"""Each kind of picture, as a shader reads it. Pillow, ffmpeg or the test itself makes the files."""

import os
import re
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from harness import write

pytestmark = pytest.mark.needs(".jpg")

SHADER = """struct Particle { vec3 position; vec4 seen; vec4 raw; vec2 size; };
uniform sampler2D picture; // [image]
uniform sampler2D map;     // [data]
uniform vec2 at = vec2(0.5);
void update(inout Particle p) {
    p.seen = texture(picture, at);
    p.raw = texture(map, at);
    p.size = textureSize(picture, 0);
}
"""
COLOR = (200, 100, 50)
ORIENTATION = 0x112


def linear(*levels):
    return [((c / 255 + 0.055) / 1.055) ** 2.4 if c > 10 else c / 255 / 12.92 for c in levels]


def near(values, error=0.006):
    return pytest.approx(list(values), abs=error)


@pytest.fixture(name="motes")
def motes_fixture(live):
    return live(write("show.comp", SHADER), "-n", 1, "--dt", 0.05)


def look(motes, path=None, at="0.5, 0.5"):
    for line in ([f"set picture {path}", f"set map {path}"] if path else []) + ["set at " + at, "step"]:
        motes(line)
    return motes("inspect 0")["fields"]


def flat(path, mode="RGB", color=COLOR, **options):
    Image.new(mode, (16, 16), color).save(path, **options)
    return path


def convert(source, path, *options):
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, *options, path], check=True)
    return path


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def add_chunk(path, added, at=33):
    whole = Path(path).read_bytes()
    return write(path, whole[:at] + added + whole[at:])


def profile(gamma, space=b"RGB "):
    """An ICC profile with Adobe RGB's primaries."""
    def fixed(*values):
        return b"".join(struct.pack(">i", round(v * 65536)) for v in values)

    white, curve = fixed(0.9642, 1, 0.8249), b"curv" + struct.pack(">IIHH", 0, 1, round(gamma * 256), 0)
    corners = {b"wtpt": white, b"rXYZ": fixed(0.6097, 0.3111, 0.0195), b"gXYZ": fixed(0.2053, 0.6257, 0.0609),
               b"bXYZ": fixed(0.1492, 0.0632, 0.7446)}
    tags = {name: b"XYZ " + bytes(4) + value for name, value in corners.items()}
    tags.update(dict.fromkeys((b"rTRC", b"gTRC", b"bTRC", b"kTRC"), curve))
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data
    head = struct.pack(">III", start + len(body), 0, 0x02100000) + b"mntr" + space + b"XYZ " + bytes(12) + b"acsp"
    return (head + bytes(28) + white).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def radiance(path, rest):
    return write(path, b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n" + rest)


def exr(path, channels, shown=(0, 0, 0, 0)):
    """One pixel of floats, at (0, 0) of the window that is shown."""
    names = sorted(channels)
    listed = b"".join(name.encode() + struct.pack("<x4i", 2, 0, 1, 1) for name in names) + b"\0"
    head = b"\x76\x2f\x31\x01\2\0\0\0"
    for name, value in ((b"channels\0chlist", listed), (b"compression\0compression", b"\0"),
                        (b"dataWindow\0box2i", bytes(16)), (b"displayWindow\0box2i", struct.pack("<4i", *shown))):
        head += name + struct.pack("<xi", len(value)) + value
    values = np.float32([channels[name] for name in names]).tobytes()
    return write(path, head + struct.pack("<xQii", len(head) + 9, 0, len(values)) + values)


def test_each_kind_loads_whatever_its_name(motes):
    svg = '\ufeff<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0H9V9H0" fill="#c86432"/>'
    padded = Path(flat("padded.jpg", quality=98, progressive=True)).read_bytes()
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.new("RGB", (4, 4), COLOR).quantize().save("palette.png")
    paths = [flat("a.png"), "palette.png", flat("A.JPG", quality=98), flat("a.webp", lossless=True), flat("a.bmp"),
             flat("a.tif", compression="tiff_lzw"), flat("inks.jpg", "CMYK", (55, 155, 205, 0), quality=98),
             flat("webp.jpg", format="WEBP", lossless=True), flat("tiff", format="TIFF"),
             flat("tagged.png", icc_profile=srgb), write("padded.jpg", padded[:-2] + bytes(16) + padded[-2:] + b"\n"),
             add_chunk(flat("text.png"), chunk(b"tEXt", b"a\0b")[:-4] + bytes(4)),
             convert("a.png", "a.avif", "-crf", "0", "-pix_fmt", "yuv444p", "-colorspace", "bt470bg", "-cpu-used", "8"),
             write("a.svg", svg + '<image href="blue.png" width="9" height="9"/></svg>')]
    flat("blue.png", color="blue")  # An SVG reads no other file.
    for path in paths:
        fields = look(motes, path)
        assert fields["seen"] == near(linear(*COLOR) + [1], 0.015), path
        assert fields["raw"] == near(np.divide(COLOR + (255,), 255), 0.009), path
    assert "VIPS" not in motes.stderr()


def test_pictures_are_upright(motes):
    stored = Image.fromarray(np.kron(np.uint8([[40, 80, 120], [160, 200, 240]]), np.ones((8, 8), np.uint8)))
    for number, kind in zip(range(1, 9), ("jpg", "png", "webp", "tif") * 2):
        exif = Image.Exif()
        exif[ORIENTATION] = number
        stored.info["exif"] = exif.tobytes()
        upright = np.asarray(ImageOps.exif_transpose(stored.copy()))
        path = f"{number}.{kind}"
        stored.save(path, exif=exif if number != 6 else b"", lossless=True)
        if number == 6:
            add_chunk(path, chunk(b"eXIf", exif.tobytes()[6:]), -12)  # After the pixels.
        fields = look(motes, path, "0.1, 0.9")
        assert fields["size"] == list(upright.shape[::-1]) and fields["raw"][:1] == near([upright[0, 0] / 255]), path


def test_colours_are_converted_and_data_is_not(motes):
    # In linear light, Adobe RGB's red and blue are mixed with its green to make sRGB's.
    red, green, blue = (np.divide(COLOR, 255) ** 2.2).tolist()
    adobe = [1.3983 * red - 0.3983 * green, green, 1.0429 * blue - 0.0429 * green]
    red, green, blue = linear(*COLOR)
    p3 = [1.2249 * red - 0.2249 * green, 1.0421 * green - 0.0421 * red, 1.0983 * blue - 0.0786 * green - 0.0196 * red]
    cases = {flat("a." + kind, icc_profile=profile(2.2), quality=98, lossless=True): adobe
             for kind in ("jpg", "png", "webp")}
    cases[add_chunk(flat("p3.png"), chunk(b"cICP", bytes([12, 13, 0, 1])))] = p3
    cases[add_chunk(flat("gamma.png"), chunk(b"gAMA", struct.pack(">I", 100000)))] = np.divide(COLOR, 255)
    for path, seen in cases.items():
        fields = look(motes, path)
        assert fields["seen"][:3] == near(seen, 0.012) and fields["raw"][:3] == near(np.divide(COLOR, 255)), path
    assert look(motes, flat("la.png", "LA", (51, 102), icc_profile=profile(1, b"GRAY")))["seen"] == near(
        [0.2, 0.2, 0.2, 0.4])
    for path, options, seen in (("deep.png", {}, linear(12345 / 257)[0]),
                                ("deep.tif", {"icc_profile": profile(1, b"GRAY")}, 12345 / 65535)):
        fields = look(motes, flat(path, "I;16", 12345, **options))
        assert fields["seen"] == near([seen] * 3 + [1], 1e-4) and round(fields["raw"][0] * 65535) == 12345
    assert "HDR screen" in motes.refuses("set picture " + add_chunk(flat("pq.png"), chunk(b"cICP", b"\x09\x10\0\1")))


def test_floats_are_kept(motes):
    assert look(motes, flat("a.tif", "F", -1234.5))["raw"] == [-1234.5] * 3 + [1]
    assert look(motes, radiance("a.hdr", b"-Y 2 +X 1\n\x80\x40\x20\x81\x80\0\0\x8a"), "0, 1")["seen"] == [1, .5, .25, 1]
    assert look(motes, radiance("b.hdr", b"-X 2 +Y 1\n\x80\x40\x20\x81\x80\0\0\x8a"), "0, 0")["raw"] == [512, 0, 0, 1]
    fields = look(motes, exr("a.exr", {"R": 100001, "G": 1, "B": 0.25, "A": 0.5}))
    assert fields["seen"] == [200002, 2, 0.5, 0.5] and fields["raw"] == [100001, 1, 0.25, 0.5]
    assert look(motes, exr("z.exr", {"Z": 7}))["seen"] == [7, 7, 7, 1]
    assert look(motes, exr("layers.exr", {"View.AO.R": 9, "View.Combined.R": 2}))["seen"] == [2, 0, 0, 1]
    assert look(motes, exr("crop.exr", {"Y": 3}, (-1, 0, 0, 1)), "1, 1")["seen"] == [3, 3, 3, 1]
    assert look(motes, at="0, 0")["raw"] == [0, 0, 0, 0]


def test_animations_play_and_clear_pixels_do_not_tint_an_edge(motes):
    colors = ([1, 0, 0], [0, 1, 0], [0, 0, 1])
    frames = [Image.fromarray(255 * np.uint8([[color + [1], [0, 0, 0, 0]]])) for color in colors]
    for path in ("a.webp", "a.png"):
        frames[0].save(path, save_all=True, append_images=frames[1:], duration=[100, 50, 100], lossless=True)
        motes("set picture " + path)
        motes("reset")
        for frame in (0, 0, 1, 2, 2, 0, 0, 1):
            assert look(motes)["seen"] == near(colors[frame] + [0.5]), path
    frames[0].save("still.png")
    assert look(motes, "still.png")["raw"] == near([0.5, 0, 0, 0.5])
    assert look(motes, exr("a.exr", {"R": 3}, (0, 0, 1, 1)))["seen"] == near([3, 0, 0, 0.25])


def test_bad_files_are_refused_with_the_cause(motes):
    def cause(path):
        return motes.refuses("set picture " + path).split(path + ": ", 1)[1]

    def peak_megabytes():
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{motes.process.pid}/status").read_text())[1]) >> 10

    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (40, 40, 3), np.uint8))
    for kind in ("png", "jpg", "webp", "tif"):
        noise.save("a." + kind)
    radiance("a.hdr", b"-Y 4 +X 4\n" + bytes(range(64)))
    exr("a.exr", {"Y": 1})
    whole = {path[2:]: Path(path).read_bytes() for path in os.listdir() if path.startswith("a.")}
    for kind, data in whole.items():
        for length in (30, len(data) // 2, len(data) - 20):
            assert "cut short" in cause(write(f"cut{length}.{kind}", data[:length]))
    assert "damaged" in cause(write("gap.jpg", whole["jpg"][:-99] + b"\xff\xd9"))
    assert "damaged" in cause(write("bit.png", whole["png"][:99] + b"oops" + whole["png"][103:]))
    assert "damaged" in cause(add_chunk(flat("clear.png"), chunk(b"tRNS", bytes(6))[:-4] + bytes(4)))
    assert "not a" in cause(write("page.png", "<html><svg></svg></html>"))
    assert "empty" in cause(write("empty.png", ""))

    before, frame = peak_megabytes(), whole["jpg"].index(b"\xff\xc0") + 5
    for side, words in ((8000, "damaged|cut short"), (70000, "limit|too large")):
        header = chunk(b"IHDR", struct.pack(">II", side, side) + whole["png"][24:29])
        sides = [struct.pack("<HHII", tag, 4, 1, n) for n in (40, side) for tag in (256, 257)]
        size = struct.pack(">H", min(side, 60000)) * 2
        for path in (write("big.png", whole["png"][:8] + header + whole["png"][33:]),
                     write("big.jpg", whole["jpg"][:frame] + size + whole["jpg"][frame + 4:]),
                     write("big.tif", whole["tif"].replace(sides[0], sides[2]).replace(sides[1], sides[3])),
                     write("big.exr", whole["exr"].replace(b"box2i\0\x10\0\0\0" + bytes(16),
                                                           b"box2i\0" + struct.pack("<5i", 16, 0, 0, side, side))),
                     radiance("big.hdr", b"-Y %d +X %d\n\0\0\0\0" % (side, side))):
            assert re.search(words, cause(path)), path
    assert "limit" in cause(write("big.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="30000" height="30000"/>'))
    assert peak_megabytes() - before < 200
