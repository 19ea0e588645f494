"""Reading video and GIF: which frame shows when, its colours, and what is refused. ffmpeg makes the files."""

import os
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from frames import linear
from harness import MOTES, write

pytestmark = pytest.mark.needs(".mp4")

SHADER = """struct Particle { vec3 position; vec4 seen; vec4 raw; vec3 corner; };
uniform sampler2D picture; // [image]
uniform sampler2D map;     // [data]
void update(inout Particle p) {
    p.seen = texture(picture, vec2(0.9, 0.1));
    p.raw = texture(map, vec2(0.9, 0.1));
    p.corner = vec3(textureSize(map, 0), texture(map, vec2(0.1, 0.9)).g);
}
"""
# The top left quarter is white, and the rest is grey, 6 levels a frame.
COUNTING = np.zeros((40, 16, 32, 4), np.uint8) + 6 * np.arange(40, dtype=np.uint8)[:, None, None, None]
COUNTING[:, :8, :16] = COUNTING[..., 3] = 255
H264 = "-pix_fmt yuv420p -c:v libx264 -crf 5"


@pytest.fixture
def motes(live):
    return live(write("look.comp", SHADER), "-n", 1, "--dt", 0.05)


def encode(outputs, frames=COUNTING, pixels="rgba"):
    """Makes every file, at ten frames a second, with its own options. One ffmpeg is much quicker than many."""
    command = f"ffmpeg -v error -f rawvideo -pix_fmt {pixels} -s {frames.shape[2]}x{frames.shape[1]} -r 10 -i -".split()
    for name, options in outputs.items():
        command += [*options.split(), "file:" + name]
    subprocess.run(command, input=frames.tobytes(), check=True)
    return list(outputs)


def plain(color, width=16, height=16, dtype=np.uint8):
    return np.full((2, height, width, len(color)), color, dtype)


def look(motes, *lines):
    for line in (*lines, "step"):
        motes(line)
    return motes("inspect 0")["fields"]


def play(motes, name, steps):
    """The number of the frame at each step. A frame lasts for two."""
    motes(f'set map "{name}"')
    motes("reset")
    return [round(look(motes)["raw"][1] * 255 / 6) for _ in range(steps)]


def test_any_order_gives_the_same_frames(motes):
    for name in encode({"-i $(a) %d;'.mp4": H264 + " -g 8 -x264-params open-gop=1", "a.avi": H264,
                        "concat:a|b.webm": "-pix_fmt yuv420p -crf 4 -b:v 0 -g 15 -output_ts_offset 5",
                        "a.gif": "-pix_fmt gray"}):
        motes(f'set map "{name}"')
        motes("reset")
        played = [look(motes)["raw"] for _ in range(82)]
        assert [round(raw[1] * 255 / 6) for raw in played] == [step // 2 % 40 for step in range(82)], name
        # One long step jumps ahead, and a reset goes back.
        for frame in (37, 19 + 1000 * 40):
            jump = ("reset", f"set simulation.dt {frame / 10 + 0.01}", "step", "set simulation.dt 0.05")
            assert look(motes, *jump)["raw"] == played[frame % 40 * 2], name


def test_frames_may_last_for_different_times(motes):
    uneven = r"-vf select=lt(n\,2)+eq(n\,30)+eq(n\,35) -fps_mode passthrough "
    for name in encode({"a.gif": uneven + "-pix_fmt gray -final_delay 50", "a.mkv": uneven + H264,
                        "apng.mov": uneven + "-final_delay 1/2 -f apng"}):
        last = 2 if name == "a.mkv" else 10
        assert play(motes, name, 71 + last) == [0] * 2 + [1] * 58 + [30] * 10 + [35] * last + [0], name


def test_any_container_plays_whatever_its_name_and_whatever_follows_it(motes):
    kinds = {"a.y4m": "-pix_fmt yuv420p", "a.nut": H264, "a.flv": H264, "a.ivf": "-pix_fmt yuv420p -crf 4",
             "a.h264": H264, "a.gif": "-pix_fmt gray", "a.mkv": H264}
    encode({name: "-frames:v 4 " + options for name, options in kinds.items()})
    for name in ("a.gif", "a.mkv"):
        write(name, Path(name).read_bytes() + b"\r\nsaved by some program\0")
    os.rename("a.nut", "nut.MP4")
    for name in {*kinds, "nut.MP4"} - {"a.nut"}:
        assert play(motes, name, 10) == [0, 0, 1, 1, 2, 2, 3, 3, 0, 0], name


def test_a_capture_plays_from_its_first_key_frame(motes):
    for name in encode({"a.ts": H264 + " -g 10 -sc_threshold 0 -frames:v 20",
                        "b.ts": "-c:v mpeg2video -q:v 1 -g 10 -sc_threshold 1000000000 -frames:v 20"}):
        whole = Path(name).read_bytes()
        write(name, whole[len(whole) // 4 + 7:])
        assert play(motes, name, 22) == [10 + step // 2 % 10 for step in range(22)], name


def test_a_video_is_turned_upright(motes):
    encode({"a.mp4": H264 + " -frames:v 1"})
    assert look(motes, "set map a.mp4")["corner"] == pytest.approx([32, 16, 1], abs=0.02)
    # The matrix in the track's header, as a phone held upright writes it: a quarter turn clockwise.
    data = bytearray(Path("a.mp4").read_bytes())
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    fields = look(motes, "set map " + write("turned.mp4", bytes(data)))
    assert [*fields["corner"], fields["raw"][1]] == pytest.approx([16, 32, 0, 0], abs=0.02)


def test_alpha_is_kept(motes):
    for name in encode({"vp9.webm": "-pix_fmt yuva420p", "vp8.mkv": "-c:v libvpx -pix_fmt yuva420p -auto-alt-ref 0",
                        "apng.mov": "-f apng", "bmp.mov": "-frames:v 1 -c:v bmp -f image2pipe"},
                       plain((200, 40, 40, 64))):
        assert np.multiply(look(motes, "set map " + name)["raw"], 255) == pytest.approx([200, 40, 40, 64], abs=3), name


def test_an_animated_png_starts_with_its_first_frame_however_that_is_blended(motes):
    first, second = (Image.fromarray(frame) for frame in COUNTING[1:3])
    first.save("apng.mov", "PNG", save_all=True, append_images=[second], duration=100, blend=[1, 0], disposal=1)
    assert play(motes, "apng.mov", 5) == [1, 1, 2, 2, 1]


def test_the_matrix_is_the_one_named_or_the_usual_one_for_the_size(motes):
    options = "-vf scale={}:out_color_matrix={} -pix_fmt yuv420p -preset ultrafast".format
    for name in encode({"hd.mp4": options("1280:16", "bt709"), "sd.mp4": options("720:576", "bt601"),
                        "named.mp4": options("1280:16", "bt601") + " -colorspace smpte170m"},
                       plain((40, 200, 40, 255))):
        seen = look(motes, "set picture " + name)["seen"]
        assert seen == pytest.approx([*linear(np.array([40, 200, 40])), 1], abs=0.015), name


def hlg(nits):
    scene = (nits / 1000) ** (1 / 1.2)
    return np.where(scene < 1 / 12, np.sqrt(3 * scene), 0.178833 * np.log(np.abs(12 * scene - 0.284669)) + 0.559911)


def pq(nits):
    power = (nits / 10000) ** (2610 / 16384)
    return ((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32)


@pytest.mark.parametrize("transfer, curve", [("arib-std-b67", hlg), ("smpte2084", pq),
                                             ("bt709", lambda nits: 1.055 * (nits / 203) ** (1 / 2.4) - 0.055)])
def test_hdr_and_wide_colours_become_srgb_but_data_does_not(motes, transfer, curve):
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    lights = np.array([[0.58, 0.02, 0.02], [0.05, 0.2, 0.6], [0.01] * 3, [1] * 3, [4] * 3])
    signals = np.minimum(curve(203 * lights @ to_bt2020.T), 1)
    encode({"a.mkv": "-vf scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=colorspace=bt2020nc:"
            f"color_primaries=bt2020:color_trc={transfer} -c:v ffv1"},
           np.concatenate([plain(signal * 65535, dtype="<u2")[:1] for signal in signals]), "rgb48le")
    motes("set picture a.mkv")
    motes("set map a.mkv")
    lights[3:] = 1 if transfer == "bt709" else [[0.875], [0.98]]  # Highlights are eased, not cut off.
    for light, signal in zip(lights, signals):
        fields = look(motes, "step")
        assert fields["seen"] == pytest.approx([*light, 1], rel=0.04, abs=0.004)
        assert fields["raw"][:3] == pytest.approx(signal, abs=0.01)


def test_a_refusal_names_its_cause(motes):
    cut = encode({"a.mp4": H264 + " -movflags +faststart", "a.webm": "", "a.gif": "", "apng.mov": "-f apng",
                  "a.y4m": "-pix_fmt yuv420p",
                  "bmp.mov": "-frames:v 1 -s 31x32 -pix_fmt bgr24 -c:v bmp -f image2pipe"})
    for name in cut:
        assert "it is cut short" in motes.refuses("set map " + write("cut-" + name, Path(name).read_bytes()[:-60]))
    whole = os.path.abspath("a.mp4")
    for text, cause in (("hello", "not a kind of picture or video"),
                        (f"ffconcat version 1.0\nfile {whole}\n", "never followed"),
                        (f"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{whole}\n#EXT-X-ENDLIST\n", "playlists"),
                        (Path("a.webm").read_bytes().replace(b"V_VP9", b"V_XYZ"), "no decoder")):
        assert cause in motes.refuses("set map " + write("other.mp4", text))


def test_a_piece_of_a_stream_is_not_called_damaged(motes):
    encode({"a.ts": H264 + " -g 99 -sc_threshold 0", "a.m3u8": H264 + " -hls_segment_type fmp4"})
    packets = Path("a.ts").read_bytes()
    for name in ("init.mp4", "a0.m4s", write("half.ts", packets[len(packets) // 376 * 188:])):
        assert "only a piece of a stream" in motes.refuses("set map " + name)


def test_a_damaged_frame_stops_the_run_when_it_comes(motes):
    data = Path(*encode({"a.mov": "-c:v png"})).read_bytes()
    at = data.rindex(b"\x89PNG")
    motes("set map " + write("a.mov", data[:at] + b"oops" + data[at + 4:]))
    motes("step 10")
    assert "a frame cannot be decoded" in motes.refuses("step 80")


def test_a_false_size_takes_little_memory():
    Image.new("RGB", (4, 4)).save("a.apng", save_all=True, append_images=[Image.new("RGB", (4, 4), "red")])
    data = bytearray(Path("a.apng").read_bytes())
    for chunk, size, at in ((b"IHDR", 17, 4), (b"fcTL", 30, 8)):
        start = data.index(chunk)
        struct.pack_into(">II", data, start + at, 16000, 16000)
        struct.pack_into(">I", data, start + size, zlib.crc32(data[start:start + size]))
    names = [write("apng.mov", bytes(data)), write("a.y4m", "YUV4MPEG2 W60000 H60000 F10:1\nFRAME\n1234")]
    # ffmpeg's own peak, apart from that of motes.
    os.chmod(write("bin/ffmpeg", f"""#!{sys.executable} -S
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, "{shutil.which("ffmpeg")}", sys.argv), 0)
print(usage.ru_maxrss, file=open("peaks", "a"), flush=True)
sys.exit(status != 0)"""), 0o755)
    replies = subprocess.check_output([MOTES, write("look.comp", SHADER), "-n", "1", "--headless", "--commands", "-"],
                                      input="".join(f"set map {name}\n" for name in names), text=True,
                                      env={**os.environ, "PATH": os.path.abspath("bin")})
    assert replies.count("false or too large") == 2 and np.loadtxt("peaks").max() < 300 << 10


def test_a_missing_or_old_ffmpeg_is_named(live):
    motes = live(write("look.comp", SHADER), "-n", 1, env={**os.environ, "PATH": os.path.abspath("bin")})
    assert "cannot start ffmpeg" in motes.refuses("set map " + write("a.mp4", "video"))
    os.chmod(write("bin/ffmpeg", "#!/bin/sh\necho \"Unrecognized option 'fps_mode'.\" >&2; exit 1"), 0o755)
    assert "ffmpeg 5.1 or later" in motes.refuses("set map a.mp4")
