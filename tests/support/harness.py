"""Drives the real program. MOTES names it; by default it is the one in build/."""

import contextlib
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
MOTES = os.path.abspath(shutil.which(os.environ.get("MOTES", str(ROOT / "build/motes"))))
# What the program reads as it runs: beside it in a build folder, or in an installed tree.
DATA = next(filter(Path.exists, [Path(MOTES).parent / "data", Path(MOTES).parents[1] / "share/motes"]))
FIXTURES = ROOT / "tests/fixtures"
DRIFT = FIXTURES / "drift.comp"
BEHAVIOURS = sorted(path.parent.name for path in ROOT.glob("plugins/*/*.c") if path.stem == path.parent.name)
PATIENCE = 120


def run(*arguments, status=0, headless=True, **options):
    """Runs motes to its end, and checks the exit status."""
    command = [MOTES, *map(str, arguments), *(["--headless"] if headless else [])]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace",
                          timeout=PATIENCE, **options)
    assert done.returncode == status, done.stderr
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
    return done


def wait_for(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


class Live:
    """A motes that takes commands. Calling it returns the reply, which must be a success."""

    def __init__(self, *arguments, headless=True, **options):
        self.log = tempfile.TemporaryFile()
        command = [MOTES, *map(str, arguments), "--commands", "-"]
        self.process = subprocess.Popen(command + (["--headless"] if headless else []),
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=self.log, **options)
        self.ask("pause" if headless else "resources")

    def ask(self, line):
        with contextlib.suppress(BrokenPipeError):  # If it has ended already, the checks below say why.
            self.process.stdin.write(line.encode() + b"\n")
            self.process.stdin.flush()
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], "no reply to " + line
        reply = self.process.stdout.readline()
        assert reply, f"it ended with {self.process.wait(PATIENCE)}: {self.stderr()}"
        return json.loads(reply)

    def __call__(self, line):
        reply = self.ask(line)
        assert reply["ok"], reply["error"]
        return reply

    def refuses(self, line):
        """Returns the error of a command that must fail."""
        reply = self.ask(line)
        assert not reply["ok"], reply
        return reply["error"]

    def get(self, name):
        return self("get " + name)["value"]

    def particles(self):
        self("save particles.csv")
        return read_csv("particles.csv")

    def state(self):
        """Everything that a snapshot holds, as bytes to compare."""
        self("save state.motes")
        return Path("state.motes").read_bytes()

    def stderr(self):
        return os.pread(self.log.fileno(), 1 << 26, 0).decode(errors="replace")

    def close(self):
        if self.process.stdin.closed:
            return
        try:
            if self.process.poll() is None:
                resources = self("resources")
                assert resources["gl_errors"] == 0 and resources["most_blocks"] <= 8
                self("quit")
            assert self.process.wait(PATIENCE) == 0, self.stderr()
            assert "runtime error" not in self.stderr(), self.stderr()
        finally:
            self.process.kill()
            self.process.stdin.close()
            self.process.stdout.close()


def read_csv(path):
    """Columns by name, as exact doubles, and vectors such as "position" and "rest" as matrices."""
    names = Path(path).read_text().split("\n", 1)[0].split(",")
    table = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)
    # Whole numbers may be ints beyond float's precision. The rest stand for floats.
    table = np.where(table == np.round(table), table, table.astype(np.float32))
    columns = dict(zip(names, table.T))
    groups = {"position": ["x", "y", "z"], "velocity": ["vx", "vy", "vz"]}
    groups.update({n[:-2]: [n[:-1] + c for c in "xyzw"] for n in names if n.endswith("_x")})
    for name, parts in groups.items():
        if parts[0] in columns:
            columns[name] = np.stack([columns[p] for p in parts if p in columns], axis=1)
    return columns


def write_csv(path, header, rows):
    np.savetxt(path, np.asarray(rows, dtype=np.float64), "%.9g", ",", header=header, comments="")
    return path


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def build_plugin(name, source, include=ROOT / "host/include"):
    """Compiles C text to NAME.so in the current folder."""
    write(name + ".c", source)
    subprocess.run(["cc", "-shared", "-fPIC", "-I", include, name + ".c", "-o", name + ".so",
                    "-lm"], check=True)
    return name + ".so"
