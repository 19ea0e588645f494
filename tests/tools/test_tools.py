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


def test_the_gpu_tests_also_run_on_zink_under_a_fake_name():
    for name in ("tools/packages", "tools/build", "bin/meson"):
        script(name, "true")
    script("bin/python3", 'echo "$MOTES $*"')
    write("tools/test", (ROOT / "tools/test").read_text().replace("/usr/bin/python3", "python3"))
    said = subprocess.check_output(["bash", "tools/test", "-k", "some"], text=True,
                                   env={"PATH": os.path.abspath("bin") + ":" + os.environ["PATH"]})
    on_zink, = [line for line in said.splitlines() if line.endswith(" --driver zink --driver fake")]
    assert on_zink.startswith("build/motes -m pytest -q -n auto -k some -m gpu ")


@pytest.mark.parametrize("arguments, message", [
    (["nvidia"], "'nvidia' is neither a part nor a test file"),
    (["amd", "-k", "video"], "only the part 'test' takes arguments"),
])
def test_debian13_refuses_bad_arguments_before_it_installs_anything(arguments, message):
    done = subprocess.run([ROOT / "tools/debian13", *arguments], capture_output=True, text=True,
                          env={**os.environ, "MOTES_DEBIAN13": os.path.abspath("cache")})
    assert done.returncode == 2 and message in done.stderr and not Path("cache").exists()


def test_compiling_for_a_gpu_fails_if_another_driver_answers():
    script("motes", '''[ "$1" = list ] && echo swirl || echo '{"ok": true, "gpu": "llvmpipe"}' ''')
    done = subprocess.run([sys.executable, ROOT / "tools/drivers/compile_all.py", "navi21"], capture_output=True,
                          text=True, env={**os.environ, "MOTES": "motes"})
    assert done.returncode == 1 and "its shim was not used, and the driver is llvmpipe" in done.stdout


def test_the_benchmark_writes_its_rows_as_json():
    command = [sys.executable, "-B", ROOT / "tools/benchmark/bench.py", "--quick", "--json", "rows.json"]
    said = subprocess.check_output([*command, "bandwidth"], env={**os.environ, "MOTES": MOTES}, text=True)
    report = json.loads(Path("rows.json").read_text())
    assert report["gpu"] in said and len(report["rows"]) == 4
    for row in report["rows"]:
        assert row["work"] in said and 0 < row["low"] <= row["median"] <= row["high"]
        count = int(row["work"].split(", ")[-2].replace(",", ""))
        assert row["facts"]["GB/s"] == pytest.approx(count * row["facts"]["bytes each"] / row["median"] / 1e6)


def test_the_benchmark_takes_turns_with_another_build():
    for name, options in (("ours", ""), ("other", ""), ("refuses", "--no-such-option")):
        Path(name).write_text(f'#!/bin/sh\necho {name} >>"$TURNS"\nexec "$REAL" {options} "$@"\n')
        os.chmod(name, 0o755)

    def rows_beside(other):
        said = subprocess.check_output(
            [sys.executable, "-B", ROOT / "tools/benchmark/bench.py", "--quick", "--json", "rows.json", "switching",
             "--beside", other, "--rounds", "2"], text=True,
            env={**os.environ, "MOTES": os.path.abspath("ours"), "REAL": MOTES, "TURNS": os.path.abspath("turns")})
        return said, json.loads(Path("rows.json").read_text())["rows"]

    _, [row] = rows_beside("./other")
    assert Path("turns").read_text().split()[1:] == ["ours", "other", "other", "ours"]
    assert row["median"] == pytest.approx(row["facts"]["beside"] * (1 + row["facts"]["slower %"] / 100))
    said, [row] = rows_beside("./refuses")
    assert "not measured with" in said and "--no-such-option" in said and row["facts"] == {}
