import json
import os
import re
import signal
import subprocess

import pytest

from drivers import DRIVERS
from harness import DRIFT, MOTES, ROOT, Live


def pytest_addoption(parser):
    parser.addoption("--driver", action="append", default=[], choices=DRIVERS,
                     help="run motes on this variant of Mesa, from tests/support/drivers.py; repeatable")
    parser.addoption("--only-built", action="store_true", help="leave out the tests that need what this build lacks")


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


def what_is_built():
    """The names of the parts, the inputs, and the formats with their dots."""
    reply = subprocess.run([MOTES, DRIFT, "--headless", "-n", "1", "--commands", "-"], input=b"resources\n",
                           capture_output=True, check=True).stdout
    plugins = subprocess.check_output([MOTES, "list"], text=True).split("\n\n", 1)[1]
    return {*json.loads(reply)["parts"], *re.findall(r"(?<= )\.\w+|(?<=^  )\w+", plugins, re.M)}


def pytest_itemcollected(item):
    if item.path.parent.name == "core":
        item.add_marker("core")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("only_built"):
        return
    built = what_is_built()

    def can_run(item):
        needs = {name for mark in item.iter_markers("needs") for name in mark.args}
        if item.path.parent.parent.name == "parts":
            needs.add(item.path.parent.name)
        return needs <= built

    config.hook.pytest_deselected(items=[item for item in items if not can_run(item)])
    items[:] = filter(can_run, items)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    """With --only-built, a test is skipped when motes says that it asked for what the build lacks."""
    report = (yield).get_result()
    if report.failed and item.config.getoption("only_built") and not item.get_closest_marker("any_build"):
        if lack := re.search(r"this build of motes leaves out .*?=enabled", report.longreprtext):
            report.outcome, report.longrepr = "skipped", (str(item.path), item.location[1], lack[0])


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
