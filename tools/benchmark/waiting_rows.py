"""The benchmark's rows for how long a user waits: to start, after a save, and to switch behaviour."""

import json
import re
import subprocess
import threading
import time
from pathlib import Path
from typing import Callable, Iterator

from driver import Motes, Row, require, seconds, summarise

Scale = Callable[[int], int]
EDITS = 7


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
    Path("edited.comp").write_text(text)
    return Path("edited.comp"), text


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


def nudged(text: str, function: str) -> str:
    """The shader with a harmless first line in one function, which no compiler has met."""
    line = f"if (sim.time == -{time.time_ns() % 10**6}.5) p.position.x += 1.0;"
    edited, found = re.subn(rf"(\b{function}\((inout )?Particle p\) {{)", rf"\1 {line}", text, count=1)
    require(found == 1, f"there is no {function} to edit")
    return edited


def time_edits(motes: Motes, work: str, shader: Path, change: Callable[[], str]) -> Row:
    before = motes("resources")["programs_started"]
    samples = []
    for _ in range(EDITS):
        edited, reloads = change(), motes("status")["reloads"]
        samples.append(1e3 * seconds(lambda: (shader.write_text(edited), motes("time frame 1"))))
        require(motes("status")["reloads"] == reloads + 1, "it did not reload")
    return summarise(work, samples, compiles=(motes("resources")["programs_started"] - before) / EDITS)


def edits(scale: Scale) -> Iterator[Row]:
    """From a save to a frame with the new code. The count is small, so that the frame adds little."""
    for name, rule in (("attractors", "update"), ("boids", "update"), ("fluid", ""), ("mpm", ""), ("molecules", "")):
        with Motes(name, "-n", min(scale(10_000), 10_000), "--size", "320x180") as motes:
            motes("copy")
            shader = Path(motes("status")["shader"])
            text = shader.read_text()
            rule = rule or re.findall(r"void (\w+)\(inout Particle p\)", text)[-1]
            motes("time frame 2")
            yield time_edits(motes, f"{name}, a comment edited", shader, lambda: f"{text}// {time.time_ns()}\n")
            for function in ("shade", rule):
                shader.write_text(text)
                motes("time frame 1")
                yield time_edits(motes, f"{name}, {function} edited", shader, lambda: nudged(text, function))


def diagnostics(scale: Scale) -> Iterator[Row]:
    """From a keystroke in boids.comp to what the language server says of it."""
    with Motes("boids", "-n", 1) as motes:
        text = Path(motes("status")["shader"]).read_text()
    server = subprocess.Popen([Motes.program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    document = {"uri": Path("boids.comp").resolve().as_uri(), "languageId": "glsl", "version": 1}

    def tell(method: str, params: object, **more: int) -> None:
        assert server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()

    def hear() -> bytes:
        assert server.stdout
        length = int(server.stdout.readline().split(b":")[1])
        return server.stdout.read(length + 2)

    tell("initialize", {"capabilities": {}}, id=1)
    hear()
    tell("textDocument/didOpen", {"textDocument": dict(document, text=text)})
    hear()
    for work, amount in (("valid", "1.0"), ("with an error", "oops")):
        samples = []
        for _ in range(EDITS):
            edited = nudged(text, "update").replace("x += 1.0;", f"x += {amount};")
            start = time.perf_counter()
            tell("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": edited}]})
            require((b"oops" in hear()) == (work != "valid"), "the diagnostics are wrong")
            samples.append(1e3 * (time.perf_counter() - start))
        yield summarise(f"a keystroke to its diagnostics, {work}", samples)
    server.communicate()


def switching(scale: Scale) -> Iterator[Row]:
    count = scale(1_000_000)
    with Motes("attractors", "-n", count) as motes:
        samples = []
        for name in ("newtonian", "attractors") * 6:
            samples.append(1e3 * seconds(lambda: (motes("use " + name), motes("time frame 1"))))
            require(motes("status")["count"] == count, "the count changed")
        yield summarise(f"switch back to a behaviour of {count:,}, and a frame", samples[2:])


def held(scale: Scale) -> Iterator[Row]:
    count = scale(1_000_000)
    with Motes("attractors", "-n", count) as motes:
        samples = [1e3 * seconds(lambda: (motes("switch " + name), motes("time frame 1")))
                   for name in ("newtonian", "attractors") * 6]
        require(motes("status")["step"] == 6, "it did not go on from where it was left")
        yield summarise(f"back to a held run of {count:,}, and a frame", samples[2:])


def arrivals(scale: Scale) -> Iterator[Row]:
    """To each behaviour at its default count, which a quick benchmark cannot afford. A first visit fills the caches."""
    names = "attractors newtonian waves boids fluid mpm nbody molecules birds life slime".split()
    is_quick = scale(1_000_000) < 1_000_000
    with Motes("swirl", *(("-n", 2400) if is_quick else ())) as motes:
        for name in names[:2] if is_quick else names:
            samples = []
            for _ in range(4):
                motes("use swirl")
                samples.append(1e3 * seconds(lambda: (motes("use " + name), motes("time frame 1"))))
            yield summarise(f"to {name}, and a frame", samples[1:], count=motes("status")["count"])


def layers(scale: Scale) -> Iterator[Row]:
    """Four layers, beside the sum of their frames alone with one post-processing."""
    count, names = scale(1_000_000), ("attractors", "newtonian", "waves", "boids")
    alone = []
    for name in names:
        with Motes(name, "-n", count) as motes:
            alone.append(motes.time(name, "frame", 30))
    flags = [flag for name in names[1:]
             for flag in (f"--layer={name}={name}", f"--set={name}/simulation.count={count}")]
    with Motes(names[0], "-n", count, *flags) as motes:
        row = motes.time(f"four layers of {count:,}, a frame", "frame", 30)
        require(motes("in boids status")["step"] > 0, "a layer took no step")
    row.facts["alone"] = sum(each.median for each in alone) - sum(each.facts.get("post", 0) for each in alone[1:])
    yield row
