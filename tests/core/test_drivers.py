"""The variants of Mesa in drivers.py must really change what runs, or testing on them shows nothing."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from drivers import DRIVERS, FAKE_NAME, is_old_zink, without_program_cache
from harness import DRIFT, run

pytestmark = pytest.mark.unsanitized


def merges_light(environment):
    """Whether a program that motes gives Mesa to draw with claims pixels in shared memory."""
    folder = Path(f"captured {len(os.listdir())}").resolve()
    folder.mkdir()
    run(DRIFT, "-n", 10, "--steps", 1, "--size", "16x16", "--save", "picture.png",
        env={**without_program_cache(environment), "MESA_SHADER_CAPTURE_PATH": str(folder)})
    programs = [re.sub(r"(?m)^\s*#\s*(version|extension|line)\b.*", "", path.read_text())
                for path in folder.iterdir()]
    assert programs
    return any("motes_claims" in subprocess.run(["cpp", "-P", "-w"], input=program, text=True,
                                                capture_output=True).stdout for program in programs)


def test_a_fake_name_is_what_switches_the_merging_of_light_on():
    software = {**os.environ, "force_gl_renderer": "llvmpipe", "LIBGL_ALWAYS_SOFTWARE": "1",
                "MESA_EXTENSION_OVERRIDE": "-GL_NVX_gpu_memory_info"}  # In Mesa 25 it says that none is free.
    assert not merges_light(software)
    assert merges_light({**software, **DRIVERS["fake"]})


@pytest.mark.gpu
def test_the_run_is_on_the_drivers_that_were_asked_for(live, pytestconfig):
    asked = pytestconfig.getoption("driver")
    motes = live(DRIFT)
    assert (motes("resources")["gpu"] == FAKE_NAME) == ("fake" in asked)
    if "fake" in asked:
        assert "software renderer" not in motes.stderr() and merges_light(os.environ)
    if "zink" in asked:  # The name may be fake, so look for Mesa's Vulkan driver itself.
        assert "libvulkan_lvp" in Path(f"/proc/{motes.process.pid}/maps").read_text()


def test_old_zink_is_given_one_program_at_a_time(live, monkeypatch):
    for name, value in DRIVERS["zink"].items():
        monkeypatch.setenv(name, value)
    motes = live("boids", "-n", 10, "--no-fast-paths")
    motes("step 1")
    # It adds a thread to its pool whenever a program has to queue.
    pool = [name for name in Path(f"/proc/{motes.process.pid}/task").glob("*/comm") if "zcfq" in name.read_text()]
    assert len(pool) == 1 or not is_old_zink(motes)
