"""An error says what would mend it, and a save that shows nothing says why."""

import re

import pytest

from harness import ROOT, write

pytestmark = pytest.mark.gpu

HEAD = "struct Particle { vec3 position; vec3 velocity; };\nuniform float strength = 1.0;\n"
UPDATE = "void update(inout Particle p) { %s }\n"
MISTAKES = {
    "p.position = random3();": "add `#include <motes/random.glsl>`",
    "p.position.x = strenght;": "did you mean 'strength'?",
    "float reach = 1.0; p.position.x = raech;": "did you mean 'reach'?",
    "p.position = normalise(p.position);": "did you mean 'normalize'?",
    "p.positon.x = 1.0;": "did you mean 'position'?",
    "p.position.x = sim.tme;": "did you mean 'time'?",
    "p.position.x = sim.clock;": "sim has id, count, step",
    "velocity.x += 1.0;": "the particle's field is p.velocity",
    "p.position.x = iTime;": "the time is sim.time",
    "p.position += p.velocity * dt;": "the time step is sim.dt",
    "particles[0].position.x = 1.0;": "this one is p",
    "p.position.x = sim.time % 2.0;": "write mod(a, b)",
    "vec3 a = vec3(0.0)\nfor (int i = 0; i < 3; i++) a[i] = 1.0;": "a `;` is missing at the end of line 3",
    "\n#define TAU 6.28;\np.position.x = TAU * 2.0;": "take the `;` off the end of `#define TAU`",
    "\n#include <motes/bound.glsl>\n": "did you mean 'bounds'?",
    "float3 a = p.position;": "vec2, vec3 and vec4",
    "p.position.x = later(); } float later() { return 1.0;": "declared at line 3, and must come first",
}


def test_errors_suggest_the_fix(live):
    motes = live(write("a.comp", HEAD + UPDATE % ""), "-n", 1)
    for mistake, hint in MISTAKES.items():
        write("a.comp", HEAD + UPDATE % mistake)
        assert hint in motes.refuses("reload"), mistake
    write("a.comp", HEAD + "#pragma motes neighbours radius=1\n" +
          UPDATE % "for_each_neighbour(n) p.velocity += n.velocity;")
    assert "n.particle.velocity" in motes.refuses("reload")
    write("a.comp", HEAD + UPDATE.replace("update", "Update") % "")
    assert "a.comp:3: error: there is no update function; rename Update to `update`" in motes.refuses("reload")

    write("a.comp", HEAD + UPDATE % "p.position.x = sim.clock;")
    members = re.search(r"struct motes_Sim \{(.*?)#define", (ROOT / "shaders/behaviour/sim.glsl").read_text(), re.S)[1]
    assert "sim has " + ", ".join(re.findall(r"(\w+)[,;]", members)) in motes.refuses("reload")


def test_a_save_that_shows_nothing_says_why(live):
    motes = live(write("a.comp", HEAD + UPDATE % ""), "-n", 1, "--set", "strength=5")

    def says(text):
        before = motes.stderr()
        write("a.comp", text + UPDATE % "")
        assert not motes("status")["errors"]
        return motes.stderr()[len(before):].replace("motes: reloaded a\n", "")

    assert "strength stays at 5, as it was set; `unset strength`" in says(HEAD.replace("1.0", "2.0"))
    motes("unset strength")
    assert says(HEAD) == ""
    assert "did you mean `void spawn(inout Particle p)`?" in says(HEAD + "void Spawn(inout Particle p) {}\n")
    assert "did you mean `vec4 shade(Particle p)`?" in says(HEAD + "vec4 shade() { return vec4(1); }\n")
    assert "what `vec4 shade(Particle p)` returns" in says(HEAD + "void mainImage(out vec4 c, vec2 at) {}\n")
    assert says(HEAD + "void spawn(inout Particle p) {}\nfloat shape(float x) { return x; }\n") == ""
    assert says(HEAD + "void spawn(inout Particle p) {}\n") == ""
    assert "only spawn has changed" in says(HEAD + "void spawn(inout Particle p) { p.position.x = 1.0; }\n")
    write("a.comp", HEAD + UPDATE % "p.velocity = normalize(p.velocity);")
    motes("step")
    assert motes("status")["non_finite"] == 1
    assert "1 particles were left NaN" in says(HEAD)


def test_a_backslash_carries_a_comment_on(live):
    motes = live(write("a.comp", HEAD + "void spawn(inout Particle p) {}\n" +
                       UPDATE % "// Not yet: \\\n p.position.x += 1.0;\n p.position.y += 2.0;"), "-n", 1)
    motes("step")
    assert motes("inspect 0")["fields"]["position"] == [0, 2, 0]
