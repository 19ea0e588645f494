"""Why a picture is empty, and where a NaN comes from."""

import pytest
from editing import edit, shader, start
from harness import run, write


def shaded(color, more=""):
    return shader(before=f"vec4 shade(Particle p) {{ return {color}; }} {more}")


@pytest.mark.gpu
@pytest.mark.parametrize("text, reason", [
    (shaded("vec4(vec3(sqrt(length(p.position) - 9.0)), 1.0)"), "the colours are not finite"),
    (shaded("vec4(1.0, 1.0, 1.0, p.a)"), "the colours have an alpha of 0"),
    (shaded("vec4(vec3(p.a), 1.0)"), "the colours are black"),
    (shaded("vec4(1.0)", "float draw_radius(Particle p) { return 1.0 / p.a; }"), "`draw_radius` is not finite"),
    (shaded("vec4(1.0)", "void spawn(inout Particle p) { p.position.x = 50.0; }"), "the particles are out of view")])
def test_an_empty_picture_is_explained_once(live, text, reason):
    motes = start(live, shaded("vec4(1.0)"))
    motes("save a.png")
    assert "visible" not in motes.stderr()
    edit(motes, text)
    motes("reset")
    motes("save a.png")
    motes("save a.png")
    assert motes.stderr().count("nothing is visible") == 1 and "nothing is visible: " + reason in motes.stderr()


SPREADING = shader("p.position.x += p.a;", "#pragma motes passes calm pull update\n"
                   "void calm(inout Particle p) { p.b += 1.0; }\n"
                   "void pull(inout Particle p) { if (sim.id == 5u && p.b == 71.0) p.a = sqrt(-p.b); }",
                   "float b; float a;")


@pytest.mark.gpu
def test_a_nan_is_named_by_pass_field_and_particle_and_the_search_changes_nothing(live):
    said = "`pull` first makes a of particle 5 NaN, in step 70"
    motes = start(live, SPREADING)
    motes("step 90")
    before = motes.state()
    assert motes("status")["non_finite"] == 1
    assert motes.state() == before and motes.stderr().count(said) == 1
    motes("rewind 25")
    assert motes("status")["non_finite"] == 0
    assert said in run("rule.comp", "-n", 8, "--steps", 75).stderr
    write("rule.comp", shader(before="void spawn(inout Particle p) { p.a = 1.0 / float(sim.id); }"))
    assert "`spawn` first makes a of particle 0 infinite" in run("rule.comp", "-n", 8, "--steps", 2).stderr
