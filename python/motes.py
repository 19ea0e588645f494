"""Runs a motes simulation from Python, with its particles and grids as NumPy arrays.

    with motes.Run("boids", count=100_000, radius=0.05) as run:
        run.step(100)
        p = run.particles()
        p["velocity"] *= -1
        run.set_particles(p)

The program is the one that the environment variable MOTES names, or else `motes` on the PATH.
"""

from __future__ import annotations

import contextlib
import fcntl
import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import weakref
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO, Callable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Error", "Run"]

# In bytes. Mapping an array saves a copy, but holds a descriptor, of which many small arrays would run out.
_LARGEST_COPIED = 1 << 26
_SHARE = 1 << 21  # That one thread copies.


class Error(Exception):
    """motes refused a command, could not start, or has ended."""


class Run:
    """One headless motes. It ends with `close`, a `with` block, or this process.

    `target` is anything that the command line takes: a behaviour, a shader, a scene or a snapshot.
    The named keywords are the options of those names, and any others are parameters. `settings`
    takes names that cannot be keywords, such as "render.look", and `options` any other options.
    """

    def __init__(self, target: str | os.PathLike[str] | None = None, settings: Mapping[str, object] | None = None,
                 *, count: int | str | None = None, seed: int | None = None, dt: float | None = None,
                 size: tuple[int, int] | str | None = None, load: str | os.PathLike[str] | None = None,
                 fit: bool = False, options: Sequence[object] = (), **parameters: object) -> None:
        if isinstance(size, tuple):
            size = "%dx%d" % size
        named = {"count": count, "seed": seed, "dt": dt, "size": size, "load": load}
        arguments = [f"--{name}={_text(value)}" for name, value in named.items() if value is not None]
        arguments += [f"--set={name}={_text(value)}" for name, value in {**(settings or {}), **parameters}.items()]
        arguments += ["--fit"] * fit + [_text(option) for option in options]
        arguments += [] if target is None else ["--", _text(target)]

        program = os.environ.get("MOTES") or "motes"
        self._messages = tempfile.TemporaryFile()
        self._messages_read = 0
        self._unanswered = 0
        self._spare_memory: list[io.FileIO] = []
        watched, lifeline = os.pipe()
        try:
            # In a session of its own, Ctrl-C stops Python's wait and leaves the simulation alive.
            self._process = subprocess.Popen([program, "--headless", "--commands=-", *arguments],
                                             stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._messages,
                                             pass_fds=[watched], start_new_session=True)
            # When this process dies the pipe closes, and Linux then signals motes, even in a long `step`.
            fcntl.fcntl(watched, fcntl.F_SETOWN, self._process.pid)
            fcntl.fcntl(watched, fcntl.F_SETSIG, signal.SIGTERM)
            fcntl.fcntl(watched, fcntl.F_SETFL, os.O_ASYNC)
        except OSError as error:
            os.close(lifeline)
            self._messages.close()
            raise Error(f"cannot start {program}: {error.strerror}; put motes on the PATH, or set MOTES") from None
        finally:
            os.close(watched)
        self._cut_lifeline = weakref.finalize(self, os.close, lifeline)
        self.command("pause")

    def __enter__(self) -> Run:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the run, with any final saves that `options` asked for."""
        if self._messages.closed:
            return
        if self._unanswered:
            self._process.terminate()
        messages = self._end()
        if self._process.returncode and not self._unanswered:
            raise Error(messages.strip())
        sys.stderr.write(messages)

    def command(self, line: str, *words: object) -> dict[str, Any]:
        """Sends any command, and returns its reply. `line` goes as it is, and each of `words` in quotes."""
        line = " ".join([line, *map(_quoted, words)])
        # motes does not answer a comment or an empty line, and would answer two lines twice.
        if "\n" in line or "\r" in line or line.strip().lstrip("\ufeff")[:1] in ("", "#", ";"):
            raise Error(f"{line!r} is not one command")
        if self._messages.closed:
            raise Error("this run has ended")
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(os.fsencode(line) + b"\n")
            self._process.stdin.flush()
        # After a KeyboardInterrupt, the replies to earlier commands come first.
        self._unanswered += 1
        while self._unanswered:
            answer = self._process.stdout.readline()
            if not answer:
                raise Error(self._end().strip() or f"motes ended with status {self._process.returncode}")
            self._unanswered -= 1
        sys.stderr.write(self._new_messages())
        reply: dict[str, Any] = json.loads(answer)
        if not reply["ok"]:
            raise Error(reply["error"])
        return reply

    def layer(self, name: str, target: str | os.PathLike[str] | None = None) -> Run:
        """The layer of that name, with all the methods of a run. A `target` is first started in it."""
        if target is not None:
            self.command("layer", name, target)
        return _Layer(self, name)

    def step(self, steps: int = 1) -> int:
        """Takes that many steps, and returns the number of the step that is reached."""
        return int(self.command("step", steps)["step"])

    def __getitem__(self, name: str) -> Any:
        """The value of a parameter, or of a setting such as "camera.fov"."""
        return self.command("get", name)["value"]

    def __setitem__(self, name: str, value: object) -> None:
        self.command("set", name, value)

    def stats(self, field: str) -> dict[str, Any]:
        """A field's "min", "max", "mean" and "mean_square", worked out on the GPU, as lists of components."""
        return self.command("stats", field)

    def particles(self) -> NDArray[Any]:
        """A copy of the particles: a structured array with `id` and one member for each field."""
        return self._fetch("array.npy", _read_npy)

    def set_particles(self, array: ArrayLike) -> None:
        """Replaces the fields that the array has, by `id` if it has one. The step and the time stay."""
        self._send(array, "keep")

    def grid(self, name: str) -> NDArray[Any]:
        """A copy of a grid: a structured array, indexed z, y, x."""
        return self._fetch("array.npy", _read_npy, name)

    def set_grid(self, name: str, array: ArrayLike) -> None:
        """Replaces the fields of a grid's cells that the array has."""
        self._send(array, name)

    def picture(self) -> NDArray[np.uint8]:
        """The frame as 8-bit sRGB, indexed by row from the top, column and channel."""
        return self._fetch("frame.pam", _read_pam)

    def _fetch(self, name: str, read: Callable[[str], NDArray[Any]], *grid: str) -> NDArray[Any]:
        with self._shared_file(name) as path:
            self.command("save", path, *grid)
            return read(path)

    def _send(self, array: ArrayLike, where: str) -> None:
        array = np.asarray(array)
        if array.dtype.hasobject:
            raise Error("an array of Python objects cannot be sent; give it a numeric dtype")
        with self._shared_file("array.npy") as path:
            with open(path, "r+b") as file:
                np.save(file, array)
            self.command("load", path, where)

    @contextlib.contextmanager
    def _shared_file(self, name: str) -> Iterator[str]:
        """A path that leads to memory which both programs can open.

        The memory is used again, since new pages cost more than filling them, unless an array is mapped onto it,
        or an exception has left motes at work on it.
        """
        memory = self._spare_memory.pop() if self._spare_memory else io.FileIO(os.memfd_create("motes"))
        with contextlib.ExitStack() as unless_kept:
            unless_kept.enter_context(memory)
            with tempfile.TemporaryDirectory(prefix="motes-") as folder:
                os.symlink(f"/proc/{os.getpid()}/fd/{memory.fileno()}", f"{folder}/{name}")
                yield f"{folder}/{name}"
            if os.fstat(memory.fileno()).st_size <= _LARGEST_COPIED:
                self._spare_memory.append(memory)
                unless_kept.pop_all()

    def _new_messages(self) -> str:
        messages = b""
        while more := os.pread(self._messages.fileno(), 1 << 16, self._messages_read + len(messages)):
            messages += more
        self._messages_read += len(messages)
        return messages.decode(errors="replace")

    def _end(self) -> str:
        """Closes motes's input, waits for it to end, and returns its last messages."""
        self._process.communicate()
        self._cut_lifeline()
        while self._spare_memory:
            self._spare_memory.pop().close()
        with self._messages:
            return self._new_messages()


class _Layer(Run):
    """A run whose commands are all for one layer of another."""

    def __init__(self, run: Run, name: str) -> None:
        self._run, self._name, self._spare_memory = run, name, run._spare_memory
        self.command("status")

    def command(self, line: str, *words: object) -> dict[str, Any]:
        return self._run.command(f"in {_quoted(self._name)} {line}", *words)

    def close(self) -> None:
        """Closes the layer, and leaves the others running."""
        self._run.command("layer", self._name, "off")


def _quoted(word: object) -> str:
    return '"%s"' % _text(word).replace("\\", "\\\\").replace('"', '\\"')


def _text(value: object) -> str:
    """A value as the command line takes it."""
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    return ",".join(str(item).lower() for item in np.ravel(np.asarray(value)).tolist())


def _read_rest(file: BinaryIO, shape: Sequence[int], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Several threads share the copy, most of which is the wait for new pages."""
    array = np.empty(shape, dtype)
    raw, start = array.reshape(-1).view(np.uint8).data, file.tell()

    def read(at: int) -> int:
        return os.preadv(file.fileno(), [raw[at:at + _SHARE]], start + at)

    try:
        with ThreadPoolExecutor(8) as threads:
            size = sum(threads.map(read, range(0, len(raw), _SHARE)))
    except RuntimeError:  # Python starts no threads once it has begun to exit.
        size = sum(map(read, range(0, len(raw), _SHARE)))
    if size != len(raw):
        raise Error("motes gave less than it said")
    return array


def _read_npy(path: str) -> NDArray[Any]:
    mapped = np.load(path, mmap_mode="c")
    if os.path.getsize(path) > _LARGEST_COPIED:
        return np.asarray(mapped)
    with open(path, "rb") as file:
        file.seek(mapped.offset)
        return _read_rest(file, mapped.shape, mapped.dtype)


def _read_pam(path: str) -> NDArray[np.uint8]:
    with open(path, "rb") as file:
        header = dict(line.partition(b" ")[::2] for line in iter(file.readline, b"ENDHDR\n"))
        shape = [int(header[key]) for key in (b"HEIGHT", b"WIDTH", b"DEPTH")]
        return _read_rest(file, shape, np.dtype(np.uint8))
