"""`motes check` passes everything that is bundled, and catches each kind of fault."""

import re

import pytest

from harness import BEHAVIOURS, ROOT, build_plugin, run, write

BUNDLED = BEHAVIOURS + [path.stem for path in sorted(ROOT.glob("examples/*.comp"))]
SCENES = sorted(ROOT.glob("config/**/*.ini"))
SIZES = {"reaction": ("--set", "side=8", "--set", "columns=8"), "smoke": ("--set", "side=6"),
         "snowflake": ("--set", "side=8"), "rivers": ("--set", "columns=8", "--set", "rows=8"),
         "bubble": ("--set", "side=6"), "meander": ("--set", "columns=8", "--set", "rows=8"),
         "boat": ("--set", "columns=8", "--set", "rows=8"),
         "galaxy": ("--set", "side=8"), "coral": ("-n", 60), ROOT / "config/coral-fingers.ini": ("-n", 60),
         "predators": ("-n", 250, "--set", "founders=220")}
STILL = "struct Particle { vec3 position; };\nvoid update(inout Particle p) {}\n"


def check(*arguments, status):
    return run("check", *arguments, status=status, headless=False)


@pytest.mark.gpu
@pytest.mark.unsanitized
@pytest.mark.slow_as_hardware
@pytest.mark.parametrize("target", BUNDLED + SCENES, ids=lambda target: getattr(target, "name", target))
def test_everything_bundled_passes(target):
    done = check(target, "-n", 40, "--steps", 2, *SIZES.get(target, ()), status=0)
    assert ": ok (" in done.stdout and not done.stderr


@pytest.mark.gpu
def test_it_names_each_parameter_and_value_that_fails():
    write("bad.comp", """struct Particle { vec3 position; float heat; };
        uniform float low = 1.0;      // [0.5, 2]
        uniform float high = 1.0;     // [0, 8]
        uniform float middle = 1.0;   // [0, 8]
        uniform float mass = 1.0;     // [-1, 6]
        uniform int whole = 1;        // [1, 3]
        uniform bool flag = false;
        uniform vec3 tint = vec3(0.5); // [color]
        uniform vec2 list[3];         // [0, 1]
        uniform float fine = 1.0;     // [0, 1]
        uniform float loose = 1.0;
        void update(inout Particle p) {
            bool bad = low == 0.5 || high == 8.0 || middle == 4.0 || mass == 0.0 || whole == 2 || flag ||
                       tint == vec3(1.0) || list[2].y == 1.0 || (sim.pointer_down && fine > 0.0);
            // It mends itself in the next step.
            p.heat = bad && sim.step == 1u && sim.id == 7u ? uintBitsToFloat(0x7FC00000u) : 0.0;
        }""")
    done = check("bad.comp", "-n", 10, "--steps", 4, status=1)
    found = re.findall(r"bad.comp: error: with (.*): particles are not finite at step 2: "
                       "particle 7 has NaN in heat", done.stderr)
    assert found == ["keys and the pointer", "low = 0.5", "high = 8", "middle = 4", "mass = 0", "whole = 2",
                     "flag = true", "tint = 1 throughout", "list = 1 throughout"], done.stderr
    assert "loose has no range" in done.stdout and "bad: failed" in done.stdout


@pytest.mark.gpu
def test_it_catches_long_loops_in_stepping_and_drawing():
    write("loops.comp", """struct Particle { vec3 position; };
        uniform int rounds = 1; // [1, 4000]
        uniform int layers = 1; // [1, 4000]
        void update(inout Particle p) { for (int i = 0; i < rounds; i++) p.position = sin(p.position); }
        vec4 shade(Particle p) {
            for (int i = 0; i < layers; i++) p.position = cos(p.position);
            return vec4(p.position, 1.0);
        }""")
    errors = check("loops.comp", "-n", 4, "--steps", 1, "--set", "simulation.loop_budget=1500",
                   status=1).stderr
    assert "loops.comp:4: error: with rounds = 2000:" in errors
    assert "loops.comp:6: error: with layers = 2000:" in errors


@pytest.mark.gpu
@pytest.mark.parametrize("more, message", [
    ("vec4 shade(Particle p) { return nothing; }", "broken.comp:3: error"),
    ("void spawn(inout Particle p) { p.position.y = uintBitsToFloat(0x7F800000u); }",
     "as it starts: particles are not finite at step 0: particle 0 has infinity in position"),
])
def test_it_catches_a_bad_start(more, message):
    assert message in check(write("broken.comp", STILL + more), "-n", 4, status=1).stderr


@pytest.mark.gpu
def test_it_checks_a_scene_with_its_parameters():
    write("divide.comp", "struct Particle { vec3 position; };\nuniform float mass = 1.0;\n"
                         "void update(inout Particle p) { p.position += 1.0 / mass; }")
    write("scene.ini", "[simulation]\nbehaviour = divide.comp\ncount = 1G\n[parameters]\nmass = 0\n")
    assert "not finite" in check("scene.ini", "-n", 4, status=1).stderr
    assert "scene.ini: ok" in check("scene.ini", "--set", "mass=2", status=0).stdout


def test_it_catches_faults_in_hooks():
    write("hooks.comp", STILL)
    build_plugin("hooks", """#include <motes/plugin.h>
        #include <stdlib.h>
        static void fill(motes_host *host, const motes_chunk *chunk) {
            double x = motes_get(host, "chance") == 1 ? rand() : ++*(int *)host->data;
            motes_put(chunk, 0, "position", &x, 1);
        }
        static void before_step(motes_host *host) {
            host->say(host, "chatter");
            if (motes_get(host, "typo") == 1) motes_get(host, "tpyo");
            if (motes_get(host, "crash") == 1) abort();
        }
        static const motes_param params[] = {
            {"crash", "0", "0, 1"}, {"chance", "0", "0, 1"}, {"typo", "0", "0, 1"}, {"fine", "0", "0, 1"}};
        MOTES_PLUGIN(.shader_file = "hooks.comp", MOTES_PARAMS(params), .data_size = 4, .fill = fill,
                     .before_step = before_step);""")
    errors = check("hooks.so", "-n", 4, "--steps", 2, status=1).stderr.splitlines()
    expected = ["with crash = 1: .*before_step hook crashed", "with chance = 1: it is not repeatable",
                "with typo = 1: .*tpyo"]
    assert len(errors) == 3 and all(map(re.search, expected, errors)), errors


@pytest.mark.parametrize("arguments, status, message", [
    ([], 2, "needs a TARGET"), (["a", "b"], 2, "one thing at a time"), (["a", "-n", "x"], 2, "whole number"),
    (["a", "--save", "a.png"], 2, "writes no files"), (["boidz"], 1, "did you mean 'boids'"),
])
def test_bad_arguments(arguments, status, message):
    assert message in check(*arguments, status=status).stderr


@pytest.mark.parametrize("move, fails", [("p.position.x += 0.1;", True), ("", False)])
def test_a_still_pass_that_moves_particles_fails(move, fails):
    write("a.comp", """struct Particle { vec3 position; float seen; };
        #pragma motes neighbours radius=0.1 box=1.0
        #pragma motes passes look jump:still look
        void jump(inout Particle p) { p.seen = 1.0; %s }
        void look(inout Particle p) { p.position.y += 0.01; for_each_neighbour(n) p.seen += 1.0; }""" % move)
    said = run("check", "a.comp", "--steps", 2, status=int(fails)).stderr
    assert ("a.comp:3: error: as it starts: the pass 'jump' is marked :still" in said) == fails and "look'" not in said


def test_a_warning_is_given_once_for_each_version_of_a_shader(live):
    rule = """struct Particle { vec3 position; float heat; };
        #pragma motes neighbours radius=0.5 box=1.0
        void update(inout Particle p) { for_each_neighbour(n) n.particle.heat += 1.0; }"""
    motes = live(write("a.comp", rule), "-n", 4)
    motes("reset")
    write("a.comp", "\n" + rule)
    assert not motes("status")["errors"]
    assert [motes.stderr().count(f"a.comp:{line}: warning: ") for line in (3, 4)] == [1, 1]
