"""The scripts in tools/. The package manager and the build are stand-ins."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import MOTES, ROOT, write

pytestmark = pytest.mark.unsanitized


def script(path, body):
    os.chmod(write(path, f"#!/bin/sh\n{body}\n"), 0o755)


def packages(*groups):
    """Runs it with nothing on PATH but bin/."""
    Path("bin").mkdir(exist_ok=True)
    for name in ("bash", "grep", "env"):
        if not Path("bin", name).exists():
            Path("bin", name).symlink_to(shutil.which(name))
    return subprocess.run([ROOT / "tools/packages", *groups], env={"PATH": os.path.abspath("bin")},
                          capture_output=True, text=True)


def test_packages_are_named_where_there_is_no_apt():
    done = packages("build")
    assert done.returncode == 0 and "libsdl2-dev" in done.stderr


def test_only_missing_packages_are_installed():
    wanted = packages("build", "test").stderr.split(": ")[1].split()
    script("bin/dpkg-query", "printf 'installed %s\\n' " + " ".join(set(wanted) - {"vim", "meson"}) +
           "; echo config-files vim")
    script("bin/apt-get", 'echo "apt-get $*" >>calls')
    script("bin/sudo", 'echo sudo >>calls; exec "$@"')
    assert packages("build", "test").returncode == 0
    calls = Path("calls").read_text().splitlines()
    assert calls[-1].endswith("--no-install-recommends meson vim")
    assert ("sudo" in calls) == (os.geteuid() != 0)


def test_run_keeps_the_folder_and_the_arguments(tmp_path):
    for name in ("packages", "build"):
        script(f"a checkout/tools/{name}", "true")
    script("a checkout/build/motes", 'printf "%s\\n" "$PWD" "$@"')
    shutil.copy(ROOT / "tools/run", "a checkout/tools")
    Path("link").symlink_to("a checkout/tools/run")
    said = subprocess.check_output(["./link", "my file.comp", "-n", "5"], text=True)
    assert said.splitlines() == [str(tmp_path), "my file.comp", "-n", "5"]


def test_the_benchmark_writes_its_rows_as_json():
    command = [sys.executable, "-B", ROOT / "tools/benchmark/bench.py", "--quick", "--json", "rows.json"]
    said = subprocess.check_output([*command, "nbody"], env={**os.environ, "MOTES": MOTES}, text=True)
    report = json.loads(Path("rows.json").read_text())
    assert report["gpu"] in said and len(report["rows"]) == 2
    for row in report["rows"]:
        assert row["work"] in said and 0 < row["low"] <= row["median"] <= row["high"]
        count = int(row["work"].split(", ")[1].replace(",", ""))
        assert row["facts"]["G pairs/s"] == pytest.approx(count**2 / row["median"] / 1e6)
