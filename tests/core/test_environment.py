"""Variables that the system or a cluster's scheduler sets."""

import os
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from harness import DRIFT, MOTES, build_plugin, run, write


def test_a_relative_path_in_an_xdg_variable_is_ignored(tmp_path):
    for folder, count in (("relative", 3), ("home/.config", 5)):
        write(f"{folder}/motes/default.ini", f"[simulation]\ncount = {count}\n")
    write("relative/motes/plugins/planted.comp", DRIFT.read_text())
    planted = sorted(Path("relative").rglob("*"))
    variables = {**os.environ, "HOME": str(tmp_path / "home"), "MESA_SHADER_CACHE_DIR": os.path.expanduser("~/.cache"),
                 **{f"XDG_{name}_HOME": "relative" for name in ("CACHE", "CONFIG", "DATA", "STATE")}}
    run(DRIFT, "--steps", 1, "--save", "a.csv", env=variables)
    assert len(Path("a.csv").read_text().splitlines()) == 1 + 5
    assert "planted" not in run("list", headless=False, env=variables).stdout
    assert sorted(Path("relative").rglob("*")) == planted and Path("home/.cache/motes").is_dir()


def driver_with(devices, *options):
    """What the `resources` command or the error says. None leaves the variable unset."""
    variables = {name: value for name, value in os.environ.items() if name != "CUDA_VISIBLE_DEVICES"}
    variables.update({} if devices is None else {"CUDA_VISIBLE_DEVICES": devices})
    done = subprocess.run([MOTES, DRIFT, "-n1", "--headless", "--commands", "-", *options], input="resources\n",
                          env=variables, capture_output=True, text=True)
    assert done.returncode == 0 or "CUDA_VISIBLE_DEVICES" in done.stderr, done.stderr
    return done.stdout if done.returncode == 0 else "refused"


@pytest.mark.gpu
def test_a_headless_run_keeps_to_cuda_visible_devices():
    assert driver_with("0", "--gpu", "99") == "refused"
    if "NVIDIA" not in driver_with(None):
        assert "refused" not in (driver_with(""), driver_with("3", "--gpu", "0"))
        return
    cards = subprocess.check_output(["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"], text=True).split()
    for devices in ("0", cards[0], cards[-1][:12], "0,99"):
        assert "NVIDIA" in driver_with(devices) and "NVIDIA" in driver_with(devices, "--gpu", "0"), devices
    for devices in ("", "-1", str(len(cards)), "GPU-00000000-0000-0000-0000-000000000000"):
        assert "NVIDIA" not in driver_with(devices) + driver_with(devices, "--gpu", "0"), devices


# Adding a variable frees the list of them, which the driver's threads may be reading.
STRICT_SETENV = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
int setenv(const char *name, const char *value, int replace) {
    struct stat threads;
    stat("/proc/self/task", &threads);
    if (threads.st_nlink > 3 && !getenv(name)) fprintf(stderr, "added %s beside other threads\n", name);
    return ((int (*)(const char *, const char *, int))dlsym(RTLD_NEXT, "setenv"))(name, value, replace);
}
"""


@pytest.mark.unsanitized
@pytest.mark.needs("samplers", ".png")
def test_no_variable_is_added_while_other_threads_run():
    Image.new("RGB", (2, 2)).save("a.png")
    shader = write("a.comp", "uniform sampler2D map; // [image a.png]\n" + DRIFT.read_text())
    done = run(shader, "-n", 1, "--steps", 1, "--save", "b.png",
               env={**os.environ, "LD_PRELOAD": os.path.abspath(build_plugin("strict", STRICT_SETENV))})
    assert "beside other threads" not in done.stderr


def test_a_variable_that_should_be_a_number_is_refused_if_it_is_not():
    for name, value, wanted in (("MOTES_HOOK_SECONDS", "1m", "seconds"), ("MOTES_COMPILE_SECONDS", "-1", "seconds"),
                                ("MOTES_IMPORT_MEMORY", "yes", "256M")):
        error = run(DRIFT, "--steps", 1, env={**os.environ, name: value}, status=2).stderr
        assert f"{name}={value}" in error and wanted in error
    run(DRIFT, "-n", 1, "--steps", 1, env={**os.environ, "MOTES_HOOK_SECONDS": "", "MOTES_IMPORT_MEMORY": "1GiB"})
