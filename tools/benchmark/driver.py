"""Runs motes under command, and summarises what it times."""

import json
import os
import statistics
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Callable

from PIL import Image, ImageStat  # type: ignore[import]


class Refused(Exception):
    """motes would not do it, usually for want of memory."""


@dataclass
class Row:
    """One line of the table. `low` and `high` are the 10th and 90th percentiles."""

    work: str
    median: float
    low: float
    high: float
    unit: str = "ms"
    facts: dict[str, float] = field(default_factory=dict)


def summarise(work: str, samples: list[float], unit: str = "ms", **facts: float) -> Row:
    ordered = sorted(samples)
    tenth = len(ordered) // 10
    return Row(work, statistics.median(ordered), ordered[tenth], ordered[-1 - tenth], unit, facts)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def settings(**values: object) -> list[str]:
    return [word for name, value in values.items() for word in ("--set", f"{name}={value}")]


def require(condition: bool, message: str) -> None:
    if not condition:
        raise RuntimeError("the work was not done: " + message)


class Motes:
    """One headless process of `program`, with a picture of `size` and otherwise the defaults."""

    program = os.environ.get("MOTES", "motes")
    size = "1920x1080"

    def __init__(self, *arguments: object) -> None:
        command = [self.program, "--headless", "--commands", "-", "--size", self.size, *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.PIPE, text=True)

    def __enter__(self) -> "Motes":
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(BrokenPipeError):
            self.process.communicate()

    def __call__(self, line: str) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout and self.process.stderr
        with suppress(BrokenPipeError):  # It has ended, and its messages say why.
            print(line, file=self.process.stdin, flush=True)
        text = self.process.stdout.readline()
        reply: dict[str, Any] = json.loads(text) if text else {"error": self.process.stderr.read().strip()}
        if not reply.get("ok"):
            raise Refused(reply["error"])
        return reply

    def warm_up(self, what: str, repeats: int) -> None:
        """A card that has been idle, as it is during a compile, takes a while to raise its clocks."""
        self(f"time {what} 1")
        busy = 0.0
        while busy < 200:
            busy += sum(self(f"time {what} {repeats}")["milliseconds"])

    def time(self, work: str, what: str, repeats: int, restart: bool = False) -> Row:
        """Warms up, times each repeat, and then splits a few more by GPU timestamps."""
        self.warm_up(what, min(repeats, 20))
        if restart:
            self("reset")
        row = summarise(work, self(f"time {what} {repeats}")["milliseconds"])
        if restart:
            self("reset")
        splits = [self(f"time {what} 1 split") for _ in range(repeats if restart else min(repeats, 9))]
        parts = {name: statistics.median(s[name] for s in splits) for name in ("grid", "step", "draw", "post")}
        row.facts.update({name: value for name, value in parts.items() if value})
        require(self("status")["non_finite"] == 0, "some particles are not finite")
        if what != "step":
            row.facts["mean level"] = self.light()
        return row

    def mean(self, name: str) -> float:
        return float(self("stats " + name)["mean"][0])

    def light(self) -> float:
        """The picture's mean level out of 255, without the markers, which would pass for particles."""
        self("set render.markers false")
        self("save frame.png")
        self("unset render.markers")
        level = statistics.mean(ImageStat.Stat(Image.open("frame.png")).mean)
        require(level > 1, "the frame is dark")
        return float(level)
