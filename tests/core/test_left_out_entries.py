"""What a scene holds for the optional parts never keeps it from opening, whichever parts are built."""

import pytest

from harness import DRIFT, write


@pytest.mark.parametrize("section, key, value", [
    ("camera", "fov@2", "30"), ("controls", "render.bloom", "cc:21"), ("timeline", "loop", "4"),
    ("audio", "source", "none"), ("window", "panel", "false"), ("render", "shadow", "0.25"),
    ("render", "look", "solid")])
def test_a_key_is_either_taken_or_passed_over_with_a_notice(live, section, key, value):
    name = f"{section}.{key}"
    motes = live(DRIFT, "-n", 2)
    motes("use " + write("a.ini", f"[simulation]\nseed = 9\n[{section}]\n{key} = {value}\n"))
    assert motes.get("simulation.seed") == 9
    reply = motes.ask(f"set {name} {value}")
    if reply["ok"]:
        assert "passed over" not in motes.stderr()
    else:
        assert "leaves out" in reply["error"] and "=enabled" in reply["error"]
        assert f"a.ini: passed over {name}" in motes.stderr()
