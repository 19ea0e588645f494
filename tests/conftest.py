import os
import signal
import subprocess

import pytest

from drivers import DRIVERS
from harness import MOTES, ROOT, Live


def pytest_addoption(parser):
    parser.addoption("--driver", action="append", default=[], choices=DRIVERS,
                     help="run motes on this variant of Mesa, from tests/support/drivers.py; repeatable")


def pytest_configure(config):
    # Under nohup every motes would inherit SIGHUP ignored, and so outlive it. A handler is not inherited.
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)
    # The driver's thread-local storage comes from malloc. If that lands 16 bytes into a page, GCC's sanitizer takes
    # what precedes it for a header of glibc 2.19, and crashes at exit. It finds the storage without that hook too.
    os.environ["LSAN_OPTIONS"] = ("intercept_tls_get_addr=0:print_suppressions=0:"
                                  f"suppressions='{ROOT}/tests/support/driver_leaks.txt'")
    for name in config.getoption("driver"):
        os.environ.update(DRIVERS[name])


@pytest.fixture(autouse=True)
def private_folder(tmp_path, tmp_path_factory, monkeypatch):
    """Each test runs in an empty folder, with no display and none of the user's files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg-config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg-data"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("xdg-state")))
    for name in ("MOTES_PLUGIN_PATH", "MOTES_HOOK_SECONDS", "DISPLAY", "WAYLAND_DISPLAY"):
        if name in os.environ:
            monkeypatch.delenv(name)


@pytest.fixture
def live():
    """Starts motes under command: live("boids", "-n", 100). Each must end cleanly."""
    started = []

    def start(*arguments, **options):
        started.append(Live(*arguments, **options))
        return started[-1]

    yield start
    for motes in started:
        motes.close()


@pytest.fixture
def background():
    """Starts a headless motes that writes its messages to stderr.txt, and kills it if need be."""
    started = []

    def start(*arguments, **options):
        with open("stderr.txt", "w") as messages:
            started.append(subprocess.Popen([MOTES, *map(str, arguments), "--headless"],
                                            **{"stderr": messages, **options}))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
