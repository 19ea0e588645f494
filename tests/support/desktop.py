"""A private X server with a real motes window on it, a real keyboard and mouse, and a camera."""

import ctypes
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from harness import PATIENCE, Live


def until(condition):
    """Waits for a true value from `condition`, and returns it."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return value


class Desktop:
    """An Xvfb of its own. It has no window manager, so a window goes where it asks to."""

    def __init__(self, width=1280, height=720, dpi=96):
        # Through RandR, Xvfb's display has no size in inches.
        plain = ["-extension", "RANDR"] if dpi != 96 else []
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-dpi", str(dpi),
             "-nolisten", "tcp", "-noreset", *plain],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        number = self.server.stdout.readline().decode().strip()
        assert number, "Xvfb did not start"
        self.display = ":" + number

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.terminate()
        self.server.communicate()

    def environment(self, **more):
        # SDL would otherwise talk to the D-Bus of the user's own desktop.
        return {**os.environ, "DISPLAY": self.display, "SDL_VIDEODRIVER": "x11",
                "DBUS_SESSION_BUS_ADDRESS": "disabled:", **more}

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.environment(), check=True,
                              capture_output=True, text=True, timeout=PATIENCE).stdout.strip()

    def screenshot(self):
        return ImageGrab.grab(xdisplay=self.display)


class Window(Live):
    """A motes in a window at the top left of a desktop, which also takes commands."""

    def __init__(self, desktop, *arguments, size=(640, 400), **variables):
        super().__init__(*arguments, "--size", "%dx%d" % size, headless=False,
                         env=desktop.environment(**variables))
        self.desktop = desktop
        self.id = desktop.xdotool("search", "--sync", "--onlyvisible", "--pid", self.process.pid)
        self.act("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id,
                 "mousemove", size[0] - 2, size[1] // 2)

    def act(self, *words):
        """Runs xdotool, and returns once motes has dealt with what it did."""
        self.desktop.xdotool(*words)
        # It takes the desktop's events between any two commands.
        self("status")
        self("status")

    def keys(self, *names):
        self.act("key", *names)

    def click(self, x, y, holding=None):
        down, up = (["keydown", holding], ["keyup", holding]) if holding else ([], [])
        self.act("mousemove", x, y, *down, "click", 1, *up)

    def drag(self, start, end, button=1):
        self.act("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def drop(self, path):
        """Drops a file on the window, as a file manager does, by the XDND protocol."""
        x = ctypes.CDLL("libX11.so.6")
        word = ctypes.c_long
        for name in ("XOpenDisplay", "XInternAtom", "XDefaultRootWindow", "XCreateSimpleWindow"):
            getattr(x, name).restype = word

        def call(name, *arguments):
            return getattr(x, name)(*(word(a) if isinstance(a, int) else a for a in arguments))

        def atom(name):
            return call("XInternAtom", display, name.encode(), 0)

        def send(kind, *members):  # An XEvent is 24 words, and these come after its display.
            call("XSendEvent", display, target, 0, 0, (word * 24)(kind, 0, 0, 0, *members))

        display, target = call("XOpenDisplay", self.desktop.display.encode()), int(self.id)
        source = call("XCreateSimpleWindow", display, call("XDefaultRootWindow", display),
                      0, 0, 1, 1, 0, 0, 0)
        call("XSetSelectionOwner", display, atom("XdndSelection"), source, 0)
        client_message, selection_request, selection_notify = 33, 30, 31
        send(client_message, target, atom("XdndEnter"), 32, source, 5 << 24, atom("text/uri-list"))
        send(client_message, target, atom("XdndDrop"), 32, source)
        event = (word * 24)()
        until(lambda: call("XCheckTypedEvent", display, selection_request, event))
        selection, kind, place, when = event[6:10]
        uri = Path(path).resolve().as_uri().encode() + b"\r\n"
        call("XChangeProperty", display, target, place, kind, 8, 0, uri, len(uri))
        send(selection_notify, target, selection, kind, place, when)
        until(lambda: call("XCheckTypedEvent", display, client_message, event))
        call("XCloseDisplay", display)
        self.act("sleep", 0)

    def title(self):
        return self.desktop.xdotool("getwindowname", self.id)

    def pixels(self):
        """What the screen shows where the window is, as rows of red, green and blue."""
        width, height = map(int, self.get("window.size").split("x"))
        return np.asarray(self.desktop.screenshot())[:height, :width].astype(int)


@pytest.fixture(scope="module", name="desktop")
def desktop_fixture():
    with Desktop() as desktop:
        yield desktop


@pytest.fixture(name="window")
def window_fixture(desktop):
    """Opens windows: window("boids", "-n", 100). Each must end cleanly."""
    opened = []

    def start(*arguments, **options):
        opened.append(Window(desktop, *arguments, **options))
        return opened[-1]

    yield start
    for motes in opened:
        motes.close()
