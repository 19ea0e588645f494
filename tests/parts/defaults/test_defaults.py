"""#pragma motes default."""

from harness import write

CODE = """struct Particle { vec3 position; };
void update(inout Particle p) {}
#pragma motes default simulation.count = 2k
#pragma motes default camera.position = -1, 0.5, 3e0
#pragma motes default %s
"""


def test_a_shader_suggests_and_the_user_decides(live):
    motes = live(write("a.comp", CODE % "render.tone = none"), "--set", "camera.fov=30")
    assert [motes.get(name) for name in ("simulation.count", "camera.position", "render.tone")] == [
        2000, [-1, 0.5, 3], "none"]
    write("a.comp", CODE % "camera.fov = 80")
    motes("reload")
    assert (motes.get("camera.fov"), motes.get("render.tone")) == (30, "filmic")

    for line, words in (("render.exposur = 2", "render.exposure"), ("camera.fov = 500", "from 0.1"),
                        ("simulation.load = a.csv", "a default is for"), ("render.bloom", "NAME = VALUE")):
        write("a.comp", CODE % line)
        error = motes.refuses("reload")
        assert "a.comp:5" in error and words in error


def test_a_default_count_is_lowered_like_any_other(live):
    few = live(write("a.comp", CODE % "camera.fov = 80"))
    assert few("status")["count"] == 2000 and "lowered" not in few.stderr()
    motes = live(write("b.comp", CODE % "simulation.count = 600k"))
    count = motes("status")["count"]
    assert count <= 600_000 and (f"lowered to {count}" in motes.stderr()) == (count < 600_000)
    assert count == 20_000 or "llvmpipe" not in motes("resources")["gpu"]
