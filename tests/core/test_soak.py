"""Mixed edits, rebuilds and switches leak nothing. MOTES_SOAK_ROUNDS=1000 makes it long."""

import os
import random
from pathlib import Path

from editing import edit, plugin, shader, spoil
from harness import MOTES, write

ROUNDS = int(os.environ.get("MOTES_SOAK_ROUNDS", 24))
GRID = "#pragma motes neighbours radius=0.2 box=1\n"
HOOK = """static const motes_param table[] = {{"ticks", "0"}};
static void tick(motes_host *h) { motes_set(h, "ticks", *(int *)h->data += %d); }"""


def rule(gain, shape):
    more = ["", "vec3 b;", "int b; vec4 c;"][shape]
    search = "for_each_neighbour(n) p.b++;" if shape == 2 else ""
    return shader(f"p.a += {gain}.0; {search}", GRID if search else "", more + "float a;")


class Soak:
    """Drives motes, and works out what it should hold."""

    def __init__(self, live):
        self.libraries = {tick: Path(plugin("MOTES_PARAMS(table), .data_size = 4, .before_step = tick",
                                            HOOK % tick)).read_bytes() for tick in (2, 1)}
        self.gains = {"rule.comp": 1, "other.comp": 1}
        for path in self.gains:
            write(path, rule(1, 0))
        self.path, self.tick, self.ticks, self.total, self.steps = "rule.comp", 1, 0, 0, 0
        self.motes = live("toy.so", "-n", 200, "--size", "32x32", "--history", "32K")
        self.rng = random.Random(1)

    def good_edit(self, gain=None, shape=None):
        self.gains[self.path] = gain or self.rng.randrange(1, 1 + ROUNDS)
        text = rule(self.gains[self.path], self.rng.randrange(3) if shape is None else shape)
        edit(self.motes, f"{text}// {self.steps}", self.path)

    def bad_edit(self):
        self.break_for_a_step(self.path, self.rng.choice(
            [rule("nonesuch + 1", 2), rule(1, 1)[:-3], '#include "absent.glsl"', "/*"]))

    def break_for_a_step(self, path, content):
        good = Path(path).read_bytes()
        spoil(self.motes, content, path)
        self.step()
        edit(self.motes, good, path)

    def rebuild(self):
        if self.path != "rule.comp":
            self.switch()
        self.tick = 3 - self.tick
        edit(self.motes, self.libraries[self.tick], "toy.so")
        if self.rng.random() < 0.3:
            self.break_for_a_step("toy.so", self.libraries[1][:5000])

    def switch(self):
        self.path, self.ticks = "other.comp" if self.path == "rule.comp" else "rule.comp", 0
        self.motes(f"use {'toy.so' if self.path == 'rule.comp' else self.path} keep")

    def step(self):
        self.steps += 1
        self.total += self.gains[self.path]
        self.ticks += self.tick
        assert self.motes("step")["step"] == self.steps
        assert self.path != "rule.comp" or self.motes.get("ticks") == self.ticks

    def run(self, rounds):
        acts = [self.good_edit, self.bad_edit, self.rebuild, self.switch]
        for turn in range(rounds):
            if turn % 4 == 0:
                self.rng.shuffle(acts)
            acts[turn % 4]()
            self.step()
            if turn % 8 == 0:
                self.motes("save picture.png")

    def measure(self):
        """What is held in one fixed state."""
        if self.path != "rule.comp":
            self.switch()
        for shape in (2, 0):
            self.good_edit(1, shape)
            self.step()
            assert set(self.motes.particles()["a"]) == {self.total}
        for line in ("set simulation.history 0", "set simulation.history 32K", "save picture.png"):
            self.motes(line)
        held = self.motes("resources")
        process = Path(f"/proc/{self.motes.process.pid}")
        return {"gl_objects": held["gl_objects"], "gl_errors": held["gl_errors"],
                "buffer_bytes": held["buffer_bytes"], "descriptors": len(list((process / "fd").iterdir())),
                "libraries": (process / "maps").read_text().count("motes-plugin-"),
                "resident": int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")}


def test_soak(live, monkeypatch):
    sanitized = b"libasan" in Path(MOTES).read_bytes()
    if not sanitized:
        # With a shared cache, the driver's compiler might first run, and take its memory, between the two measures.
        monkeypatch.setenv("MESA_SHADER_CACHE_DIR", os.path.abspath("cache"))
    run = Soak(live)
    run.run(ROUNDS // 3)
    early = run.measure()
    run.run(ROUNDS - ROUNDS // 3)
    late = run.measure()
    print("early", early, "late", late)
    growth = late.pop("resident") - early.pop("resident")
    assert late == early and late["gl_errors"] == 0
    # ASan holds on to freed memory, and finds leaks at exit instead.
    assert growth < 16 << 20 or sanitized
