"""`motes lsp`, through its protocol and from a real Neovim."""

import json
import os
import random
import re
import select
import subprocess
from pathlib import Path

import pytest

from harness import MOTES, PATIENCE, ROOT, run, write

SHADER = """#include "wind.glsl"
struct Particle { vec3 position, velocity; };
struct Cell { float scent; };
uniform float drag = 0.1; // [0, 1] How soon they stop
#pragma motes grid Cell trail size=8,8
#pragma motes neighbours radius=0.1
float other(float hidden) { return hidden; }
void update(inout Particle p) {
    float near = 0.0;
    /* é𝄞 */ %s
}
"""
WIND = "// Blows to the east.\nvec3 wind(vec3 at, float gust) { return vec3(gust, 0, 0); }\n"


class Editor:
    def __init__(self):
        self.process = subprocess.Popen([MOTES, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        assert self.ask("initialize", {})["capabilities"]["hoverProvider"]

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}, ensure_ascii=False).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n" % len(body) + body)

    def receive(self):
        assert select.select([self.process.stdout], [], [], PATIENCE)[0]
        length = int(self.process.stdout.readline().split()[1]) + 2
        body = b""
        while len(body) < length:
            body += self.process.stdout.read(length - len(body))
        return json.loads(body)

    def ask(self, method, params):
        self.send(method, params, id=7)
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def type(self, name, text):
        self.send("textDocument/didOpen", {"textDocument": {"uri": Path(name).resolve().as_uri(), "text": text}})

    def diagnostics(self, name):
        while (params := self.receive()["params"])["uri"] != Path(name).resolve().as_uri():
            pass
        return [(item["range"]["start"]["line"] + 1, item["severity"], item["message"])
                for item in params["diagnostics"]]

    def at(self, method, text, name="a b.comp"):
        """Asks about the place of the | in the text."""
        self.type(name, text.replace("|", "", 1))
        lines = text.split("|")[0].split("\n")
        return self.ask("textDocument/" + method, {
            "textDocument": {"uri": Path(name).resolve().as_uri()},
            "position": {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}})


@pytest.fixture
def editor():
    write("wind.glsl", WIND)
    editor = Editor()
    yield editor
    editor.send("exit", {})
    editor.process.stdout.read()
    assert editor.process.wait(PATIENCE) == 0


@pytest.mark.gpu
def test_errors_and_warnings_come_with_no_save(editor):
    editor.type("a b.comp", SHADER % "p.velocity *= darg;")
    (line, severity, message), = editor.diagnostics("a b.comp")
    assert (line, severity) == (10, 1) and "did you mean 'drag'?" in message
    editor.type("a b.comp", SHADER % "" + "void Spawn(inout Particle p) {}")
    assert [item[:2] for item in editor.diagnostics("a b.comp")] == [(12, 2)]
    editor.type("wind.glsl", WIND.replace("(gust,", "(gsut,"))
    assert [item[:2] for item in editor.diagnostics("wind.glsl")] == [(2, 1)]
    editor.type("wind.glsl", WIND)
    assert editor.diagnostics("wind.glsl") == []
    assert not Path("a b.comp").exists()


def test_completion_help_and_definitions(editor):
    def offers(line):
        return {item["label"] for item in editor.at("completion", SHADER % line)}

    assert offers("p.|") == offers("motes_load(f(1u, 2u)).ve|") == {"position", "velocity"}
    assert offers("for_each_neighbour(m) m.|") == {"offset", "distance2", "id", "particle"}
    assert offers("for_each_neighbour(m) { m.particle.|") == {"position", "velocity"}
    assert offers("trail_at(p.position).|") == {"scent"} and "dt" in offers("if (sim.|")
    assert offers("p.position.|") == set()
    names = offers("|")
    assert {"drag", "near", "p", "wind", "trail_add", "random3", "motes_emit", "sim"} <= names
    assert not {"hidden", "gust", "scent", "GRID_add"} & names

    def hover(line):
        return editor.at("hover", SHADER % line)["contents"]["value"]

    assert "float drag" in hover("dr|ag") and "How soon they stop" in hover("dr|ag")
    assert "Blows to the east." in hover("|wind") and "Seconds in this step" in hover("sim.d|t")
    assert "#include <motes/random.glsl>" in hover("random|1")
    found = editor.at("definition", SHADER % "wi|nd")
    assert (found["uri"], found["range"]["start"]["line"]) == (Path("wind.glsl").resolve().as_uri(), 1)
    assert editor.at("definition", SHADER % "ne|ar")["range"]["start"]["line"] == 8

    called = editor.at("signatureHelp", SHADER % "wind(vec3(1, 2, 3), |")
    assert called["activeParameter"] == 1
    assert called["signatures"][0]["parameters"] == [{"label": "vec3 at"}, {"label": "float gust"}]
    assert len(editor.at("signatureHelp", SHADER % "trail_add(|")["signatures"]) == 2
    in_include = editor.at("completion", "void f(Particle q) { q.|", "wind.glsl")
    assert {item["label"] for item in in_include} == {"position", "velocity"}


def test_half_typed_text_gets_an_answer(editor):
    rng = random.Random(os.environ.get("MOTES_TEST_SEED", "1"))
    whole = SHADER % "for_each_neighbour(n) p.velocity += wind(n.particle.position, trail_cell(ivec3(0)).scent);"
    texts = ["|", "/*|", "#define|", "a.|", ").|", "}" * 999 + "|", "a." * 9999 + "|", "(" * 9999 + "|",
             "// \nfloat a|"]
    for _ in range(60):
        first, last = sorted(rng.sample(range(len(whole)), 2))
        texts.append(whole[:first] + "|" + whole[last:] * rng.randrange(2))
    for text in texts:
        assert isinstance(editor.at("completion", text), list)
        editor.at(rng.choice(["hover", "definition", "signatureHelp"]), text)


def test_the_table_of_names_is_true():
    rows = re.findall(r"^\| `(\w+) (motes_\w+|GRID_\w+)\(([^`]*)\)` ", (ROOT / "docs/names.md").read_text(), re.M)
    calls = {"draw": "", "post": "", "update": ""}
    for returns, name, parameters in rows:
        if name not in ("motes_store", "motes_print", "motes_loaded"):
            is_shape = re.search("dot|line|triangle|sprite|mesh", name)
            place = "draw" if is_shape else "post" if "uv" in parameters else "update"
            words = [word.split() for word in parameters.split(", ") if word]
            declared = "".join(f"{kind} {word}; " for kind, word in words if "sampler" not in kind)
            calls[place] += "{ %s %s %s(%s); }\n" % (declared,
                                                     "" if returns == "void" else returns + " result =", name,
                                                     ", ".join(word for _, word in words))
    assert len(rows) > 20
    write("a.comp", """struct Particle { vec3 position; }; struct TYPE { float a; };
        #pragma motes grid TYPE GRID size=2
        #pragma motes births
        #pragma motes far mass=1
        #pragma motes post glaze
        uniform sampler2D picture; uniform sampler3D shape;
        void update(inout Particle p) { %(update)s } void draw(Particle p) { %(draw)s }
        vec4 glaze(vec2 place) { %(post)s return vec4(0); }""" % calls)
    run("a.comp", "-n", 1, "--steps", 0)


def test_neovim_with_the_manuals_lines():
    write("wind.glsl", WIND)
    write("a.comp", SHADER % "p.velocity *= drag;")
    write("init.lua", re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1])
    write("drive.lua", f"""
        vim.api.nvim_buf_set_lines(0, 9, 10, true, {{"p.velocity *= darg * sim.dt;"}})
        vim.wait({PATIENCE}000, function() return #vim.diagnostic.get(0) > 0 end)
        local place = {{textDocument = vim.lsp.util.make_text_document_params(),
                        position = {{line = 9, character = 2}}}}
        local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/completion", place, {PATIENCE}000))
        io.write(vim.diagnostic.get(0)[1].lnum, " ", vim.diagnostic.get(0)[1].message, " ", reply.result[1].label)""")
    said = subprocess.run(["nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "a.comp",
                           "+luafile drive.lua", "+qa!"], capture_output=True, text=True, timeout=PATIENCE,
                          env={**os.environ, "PATH": f"{Path(MOTES).parent}:{os.environ['PATH']}",
                               "XDG_CACHE_HOME": os.path.abspath("cache")})
    assert re.fullmatch("9 .*did you mean 'drag'\\? position", said.stdout), said.stderr
