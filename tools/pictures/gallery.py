"""Makes the manual's pictures and the thumbnails with the motes that MOTES names. Run it through tools/gallery."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageDraw, ImageFont, ImageGrab  # type: ignore[import]

ROOT = Path(__file__).resolve().parents[2]
MOTES = os.environ.get("MOTES", "motes")


class Picture(NamedTuple):
    name: str
    target: str | Path
    steps: int
    particles: str = ""  # In place of the behaviour's own.
    settings: tuple[str, ...] = ()
    width: int = 960
    before: str = ""  # Commands that come before the steps.


CLOSER = ("camera.position=0.1,0,3", "camera.target=0.1,0,0", "render.exposure=1.2")
BARREL = ("camera.position=-0.3,-0.3,3.3", "camera.target=1.05,-0.1,0", "camera.fov=36")
BREAKER = ("camera.position=0.2,-0.3,3.1", "camera.target=0.45,-0.3,0", "camera.fov=29")
DIVIDING = ("hue=0.62", "hue_range=0.5", "camera.position=-0.655,0.475,0.56", "camera.target=-0.655,0.475,0",
            "render.exposure=0.13", "render.bloom=0.15", "render.point_size=0.17", "render.trails=1")
PASSING = ("tilts=15,170", "miss=0.8", "sparkle=0.3", "camera.position=0.3,4.4,1.2", "camera.target=0.3,0,0",
           "camera.fov=26")
FINER = ("side=768", "columns=1364", "camera.position=0.15,0.05,2.1", "camera.target=0.15,0.05,0")
RIM = ("camera.position=0.8,0.5,1.6", "camera.target=0.8,0.5,0")
STREAKS = ("tail=0", "render.trails=1.3", "render.point_size=0.5", "render.exposure=2.4", "camera.fov=20",
           "camera.position=-0.1,0.2,4", "camera.target=-0.1,0.2,0")
MACRO = ("camera.position=0.3,0.15,1.1", "camera.target=0.3,0.15,0", "render.exposure=1.5")
CURL = ("simulation.seed=25", "simulation.dt=0.05", "bands=18", "spin=1", "speed=0.03", "reach=0.42", "camera.fov=25",
        "camera.position=0.47,-0.08,2.1", "camera.target=0.47,-0.08,0", "camera.roll=20")
DOME = ("simulation.dt=0.04", "simulation.seed=5", "camera.target=0.2,0.65,0", "camera.fov=14.8", "camera.roll=-14")
SINKING = ("simulation.dt=0.05", "camera.target=-0.1,-0.52,0", "camera.fov=20.8")
STREET = ("simulation.dt=0.04", "camera.position=-0.3,-0.05,1.87", "camera.target=-0.3,-0.05,0", "camera.roll=-13",
          "render.exposure=1.8")
LAKE = ("camera.position=0.3,-1.25,3.1", "camera.target=0.2,-0.3,0", "camera.fov=52")
BENDS = ("simulation.seed=7", "width=0.035", "columns=3200", "rows=1800", "camera.position=0.085,0.11,1.71",
         "camera.target=0.085,0.11,0")
README = 1280  # The width of the pictures in its gallery.
PICTURES = [
    Picture("hero", ROOT / "config/attractors-veils.ini", 520, "100M", CLOSER, 1600),
    Picture("attractors", "attractors", 60, "60M", ("render.exposure=1.3",)),
    Picture("newtonian", "newtonian", 60, "10M", ("simulation.dt=1", "render.markers=false", "camera.fov=40")),
    Picture("waves", "waves", 120, "20M"),
    Picture("waves-caustics", ROOT / "config/waves-caustics.ini", 5, "150M",
            ("simulation.dt=0.7", "render.exposure=2")),
    Picture("waves-moon", ROOT / "config/waves-moon.ini", 1, "60M", ("simulation.dt=2",)),
    Picture("boids", "boids", 135, "5k", STREAKS, before="step 100\npointer 0 0 0 down\n"),
    Picture("birds", "birds", 3180, "", LAKE, README),
    Picture("nbody", "nbody", 690, "2500k", PASSING),
    Picture("fluid", "fluid", 2990, settings=BARREL),
    Picture("fluid-night", ROOT / "config/fluid-night.ini", 3690, "300k", BREAKER),
    Picture("harbour", ROOT / "config/harbour.ini", 865, "2M", ("rockets/simulation.count=150k",)),
    Picture("life", "life", 900),
    Picture("life-cells", ROOT / "config/life-cells.ini", 1488, settings=DIVIDING),
    Picture("slime", "slime", 700),
    Picture("mpm", "mpm", 1600, "4M", ("camera.fov=24",)),
    Picture("marbling", "marbling", 42, "300M", CURL, README),
    Picture("settle", "settle", 700, "6000"),
    Picture("molecules", "molecules", 5000, "32000"),
    Picture("fireworks", ROOT / "examples/fireworks.comp", 300),
    Picture("ribbons", ROOT / "examples/ribbons.comp", 400, "150k"),
    Picture("ribbons-satin", ROOT / "config/ribbons-satin.ini", 200, "100k"),
    Picture("web", ROOT / "examples/web.comp", 300),
    Picture("rockets", ROOT / "examples/rockets.comp", 260),
    Picture("coral", ROOT / "examples/coral.comp", 600, "20k"),
    Picture("coral-fingers", ROOT / "config/coral-fingers.ini", 420, "", RIM, README),
    Picture("current", ROOT / "examples/current.comp", 400, "9000"),
    Picture("petals", ROOT / "examples/petals.comp", 300, "7000", ("render.shutter=1",)),
    Picture("plume", ROOT / "examples/plume.comp", 1, "32k"),
    Picture("word", ROOT / "examples/word.comp", 110, "1M", ("simulation.dt=0.05",)),
    Picture("sand", ROOT / "examples/sand.comp", 1500, "2M"),
    Picture("hole", ROOT / "examples/hole.comp", 1, "500k", (), README),
    Picture("snowflake", ROOT / "examples/snowflake.comp", 650, "", MACRO),
    Picture("ink", ROOT / "examples/ink.comp", 172, "120M", SINKING, README),
    Picture("beam", ROOT / "examples/beam.comp", 430, "30M", ("simulation.dt=1/120",), README),
    Picture("filings", ROOT / "examples/filings.comp", 150, "", ("render.exposure=1.25",)),
    Picture("rivers", ROOT / "examples/rivers.comp", 3200, "1M", ("columns=1600", "rows=900")),
    Picture("dandelion", ROOT / "examples/dandelion.comp", 460, "", ("render.exposure=1.4",)),
    Picture("galaxy", ROOT / "examples/galaxy.comp", 1, "200M"),
    Picture("bubble", ROOT / "examples/bubble.comp", 400, "150M", DOME, README),
    Picture("meander", ROOT / "examples/meander.comp", 700, "", BENDS, README),
    Picture("wake", ROOT / "examples/wake.comp", 528, "100M", STREET, README),
    Picture("seaweed", ROOT / "examples/seaweed.comp", 400, "", ("simulation.seed=10", "camera.fov=23.5")),
    Picture("boat", ROOT / "examples/boat.comp", 300, "300k", ("columns=4096", "rows=3072"), README),
    Picture("rings", ROOT / "examples/rings.comp", 1, "600M", ("render.exposure=1.15",), README),
    Picture("jellyfish", ROOT / "examples/jellyfish.comp", 2, "40M", ("simulation.dt=9",), README),
    Picture("cloth", ROOT / "examples/cloth.comp", 240),
    Picture("reaction", ROOT / "examples/reaction.comp", 300, settings=FINER),
    Picture("smoke", ROOT / "examples/smoke.comp", 330, settings=("side=224", "camera.position=0,0.4,2.8")),
]

# The steps and the count of a thumbnail that has no picture above to be scaled down from. Any other takes 240 steps
# with its own count. These are few enough for a software renderer.
THUMBNAILS = {
    "all_pairs": (200, "2000"),
    "attractors-beads": (500, "6k"),
    "attractors-ember": (300, "150k"),
    "attractors-veils": (520, "2M"),
    "boids-birds": (300, ""),
    "boids-cube": (300, "5k"),
    "boids-shoal": (300, "5k"),
    "boids-streaks": (300, "4k"),
    "current-reef": (150, ""),
    "dissolve": (270, "100k"),
    "fluid-dam": (430, "10k"),
    "fluid-storm": (480, "10k"),
    "knot": (120, "100k"),
    "knot-loop": (180, "100k"),
    "life-worms": (500, "4k"),
    "molecules-droplets": (2000, "1372"),
    "molecules-frost": (2000, "1372"),
    "mpm-jelly": (450, "15k"),
    "mpm-sand": (450, "20k"),
    "mpm-snow": (450, "20k"),
    "mpm-water": (170, "30k"),
    "nbody-antennae": (400, "3k"),
    "nbody-collapse": (200, "3k"),
    "newtonian-bounce": (120, "100k"),
    "newtonian-silk": (240, "100k"),
    "newtonian-sparks": (120, "20k"),
    "pulse": (60, "100k"),
    "pulse-music": (60, "100k"),
    "roost": (240, "300k"),
    "sky": (1, "6000"),
    "swirl": (300, "100k"),
    "waves-beads": (10, "20k"),
    "waves-ripples": (10, "1M"),
    "waves-sunset": (10, "1M"),
}
THUMBNAIL_SIZE = (256, 144)


def render(picture: Picture, size: str, scratch: Path) -> Any:
    frame = scratch / "frame.png"
    command = [MOTES, str(picture.target), "--headless", "--history", "0", "--size", size, "--commands", "-"]
    if picture.particles:
        command += ["--count", picture.particles]
    for setting in picture.settings:
        command += ["--set", setting]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as motes:
        for line in (*picture.before.splitlines(), f"step {picture.steps}", f'save "{frame}"'):
            ask(motes, line)
    return Image.open(frame).convert("RGB")


def make_picture(picture: Picture, folder: Path, scratch: Path, small: bool) -> None:
    if small:
        image = render(picture._replace(particles=""), "640x360", scratch)
    else:
        image = render(picture, f"{2 * picture.width}x{picture.width * 9 // 8}", scratch)
    image = image.resize((picture.width, picture.width * 9 // 16), Image.LANCZOS)
    # Halving the colour's resolution, as JPEG usually does, would smear thin coloured lines.
    image.save(folder / f"{picture.name}.jpg", quality=90, subsampling=0, optimize=True)


def bundled() -> dict[str, str | Path]:
    """What the picker offers, by the names of their thumbnails."""
    targets: dict[str, str | Path] = {path.stem: path.stem for path in ROOT.glob("plugins/*/*.comp")}
    targets.update({path.stem: path for path in (*ROOT.glob("examples/*.comp"), *ROOT.glob("config/*.ini"))})
    del targets["default"]
    return dict(sorted(targets.items()))


def make_thumbnail(name: str, target: str | Path, folder: Path, scratch: Path) -> None:
    large = ROOT / f"docs/pictures/{name}.jpg"
    if large.exists():
        image = Image.open(large)
    else:
        steps, particles = THUMBNAILS.get(name, (240, ""))
        image = render(Picture(name, target, steps, particles, ("render.markers=false",)), "512x288", scratch)
    # A palette makes the file a third of the size.
    image = image.resize(THUMBNAIL_SIZE, Image.LANCZOS).quantize(255, Image.MAXCOVERAGE, kmeans=3)
    image.save(folder / f"{name}.png", optimize=True)


def animate_edit(folder: Path, scratch: Path) -> None:
    """Edits swirl.comp while it runs, and shows the line under each frame."""
    shader, frame = scratch / "swirl.comp", scratch / "frame.png"
    text = (ROOT / "examples/swirl.comp").read_text()
    line = next(line.strip() for line in text.splitlines() if "6.0 * reach" in line)
    # What stands in place of the 6, whether it is saved, and for how many frames.
    takes = [("6", True, 24), ("|", False, 4), ("2|", False, 4), ("20|", False, 6), ("20", True, 36)]
    font = ImageFont.truetype("DejaVuSansMono.ttf", 13)
    shader.write_text(text)
    command = [MOTES, str(shader), "--headless", "--count", "400k", "--size", "640x360", "--commands", "-",
               "--set", "camera.position=0,1.5,2.6", "--set", "camera.target=0,-0.25,0"]
    frames = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as motes:
        ask(motes, "step 300")
        for number, saved, length in takes:
            if saved:
                shader.write_text(text.replace("6.0 * reach", f"{number}.0 * reach"))
            for _ in range(length):
                ask(motes, "step 3")
                ask(motes, f'save "{frame}"')
                frames.append(Image.open(frame).convert("RGB"))
                pen = ImageDraw.Draw(frames[-1])
                pen.rectangle((0, 312, 640, 360), fill="#14161c")
                pen.text((14, 318), "swirl.comp" + (", saved" if saved else ", edited"), "#8a93a6", font)
                pen.text((14, 337), line.replace("6.0 * reach", f"{number}.0 * reach"), "#f0f2f6", font)
    frames[0].save(folder / "edit.webp", save_all=True, append_images=frames[1:], duration=50, quality=60)


def ask(motes: "subprocess.Popen[str]", command: str) -> None:
    assert motes.stdin and motes.stdout
    print(command, file=motes.stdin, flush=True)
    reply = json.loads(motes.stdout.readline() or '{"error": "motes ended early"}')
    if "error" in reply:
        sys.exit("gallery: " + reply["error"])


def settled_screen(display: str) -> Any:
    """Waits until the screen shows something, and has stopped changing."""
    before = None
    for _ in range(60):
        time.sleep(3)
        screen = ImageGrab.grab(xdisplay=display)
        if screen.getbbox() and screen == before:
            return screen
        before = screen
    sys.exit("gallery: the window never stood still")


def photograph(display: str, folder: Path) -> None:
    command = [MOTES, "attractors", "--paused", "--count", "2M", "--size", "1280x720", "--commands", "-"]
    variables = {**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
    with subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as motes:
        try:
            ask(motes, "step 240")
            settled_screen(display).save(folder / "panel.png", optimize=True)
            subprocess.run(["xdotool", "mousemove", "1270", "360", "key", "ctrl+o"], env=variables, check=True)
            time.sleep(3)  # Its cursor blinks, so it never stands still.
            ImageGrab.grab(xdisplay=display).save(folder / "picker.jpg", quality=88)
        finally:
            motes.communicate("quit\n")


def panel(folder: Path) -> None:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-dpi", "96", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            photograph(":" + server.stdout.readline().strip(), folder)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/gallery", description="Makes the manual's pictures.")
    parser.add_argument("folder", nargs="?", type=Path,
                        help="where they go (default: docs/pictures, or for thumbnails config/pictures)")
    parser.add_argument("--small", action="store_true", help="few particles and pixels, for a software renderer")
    parser.add_argument("--only", action="append", metavar="NAME", default=[], help="make this one; repeatable")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--thumbnails", action="store_true",
                       help="make the picker's thumbnails instead, from docs/pictures where that has one")
    which.add_argument("--panel", action="store_true", help="make panel.png and picker.jpg instead, under Xvfb")
    which.add_argument("--edit", action="store_true", help="make edit.webp instead, the film of an edit")
    options = parser.parse_args()
    pictures, targets = {picture.name: picture for picture in PICTURES}, bundled()
    names = list(targets) if options.thumbnails else list(pictures)
    if options.only and (options.panel or options.edit):
        parser.error("--only does not go with --panel or --edit")
    if set(options.only) - set(names):
        parser.error("--only takes " + ", ".join(names))
    options.folder = options.folder or ROOT / ("config/pictures" if options.thumbnails else "docs/pictures")
    options.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        # The user's own defaults, behaviours and saved runs would change the pictures.
        os.environ.update({f"XDG_{kind}_HOME": scratch for kind in ("CONFIG", "DATA", "STATE")})
        if options.panel:
            panel(options.folder)
            return
        if options.edit:
            animate_edit(options.folder, Path(scratch))
            return
        for name in options.only or names:
            start = time.monotonic()
            if options.thumbnails:
                make_thumbnail(name, targets[name], options.folder, Path(scratch))
            else:
                make_picture(pictures[name], options.folder, Path(scratch), options.small)
            print(f"{name}: {time.monotonic() - start:.1f} s", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"gallery: {error}")
