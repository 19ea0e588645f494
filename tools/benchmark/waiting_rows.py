"""The benchmark's rows for how long a user waits: to start, after a save, and to switch behaviour."""

import threading
import time
from pathlib import Path
from typing import Callable, Iterator

from driver import Motes, Row, require, seconds, summarise

Scale = Callable[[int], int]


def novel(text: str) -> str:
    """attractors.comp with a number that no compiler has met, in the code of every program."""
    unique = f" * {1 + time.time_ns() % 10**6 * 1e-7:.7f}"
    edited = text.replace("(2.0 * random3() - 1.0)", "(2.0 * random3() - 1.0)" + unique)
    edited = edited.replace("mix(old, young", f"mix(old{unique}, young")
    require(edited.count(unique) == 2, "the shader was not edited")
    return edited


def own_attractors() -> tuple[Path, str]:
    """A copy of the shader to edit, and its text."""
    with Motes("attractors", "-n", 1) as motes:
        text = Path(motes("status")["shader"]).read_text()
    Path("attractors.comp").write_text(text)
    return Path("attractors.comp"), text


def latency(scale: Scale) -> Iterator[Row]:
    starts, contexts = [], []
    for _ in range(6):
        start = time.perf_counter()
        with Motes() as motes:
            motes("time frame 1")
            taken = 1e3 * (time.perf_counter() - start)
            contexts.append(motes("resources")["context_milliseconds"])
            starts.append(taken - contexts[-1])
    yield summarise("start to first frame, less the context", starts[1:], context=min(contexts))

    shader, text = own_attractors()
    with Motes(shader, "-n", scale(2_097_152)) as motes:
        motes("time frame 2")
        samples = []
        for done in range(1, 22):
            edited = novel(text)
            samples.append(1e3 * seconds(lambda: (shader.write_text(edited), motes("time step 1"))))
            require(motes("status")["reloads"] == done, "it did not reload")
        yield summarise("attractors, save to first step", samples)


def stalls(scale: Scale) -> Iterator[Row]:
    """A save lands among frames that run for a second, which is long enough to draw the new code."""
    shader, text = own_attractors()
    count = scale(2_097_152)
    with Motes(shader, "-n", count) as motes:
        motes("step 300" if count > 1_000_000 else "step 5")
        usual = summarise("", motes("time live 50")["milliseconds"]).median
        longest = []
        for done in range(1, 8):
            threading.Timer(0.05, shader.write_text, [novel(text)]).start()
            frames = motes(f"time live {round(1000 / usual)}")["milliseconds"]
            require(motes("status")["reloads"] == done, "it did not reload")
            longest.append(max(frames))
        yield summarise("attractors, longest frame after a save", longest, usual=usual,
                        afterwards=summarise("", frames[-50:]).median)


def switching(scale: Scale) -> Iterator[Row]:
    count = scale(1_000_000)
    with Motes("attractors", "-n", count) as motes:
        samples = []
        for name in ("newtonian", "attractors") * 6:
            samples.append(1e3 * seconds(lambda: (motes("use " + name), motes("time frame 1"))))
            require(motes("status")["count"] == count, "the count changed")
        yield summarise(f"switch back to a behaviour of {count:,}, and a frame", samples[2:])
