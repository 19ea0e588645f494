"""Plugins that were built for ABI version 1 keep working. tests/abi_v1 never changes."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import ROOT, build_plugin, run, write

FROZEN = ROOT / "tests/abi_v1"
TODAY = ROOT / "host/include"
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
SHADER = '"struct Particle { vec3 position; }; void update(inout Particle p) {}"'

# As they are on every 64-bit Linux.
OFFSETS = {
    "motes_param": "name 0 value 8 range 16 help 24 group 32",
    "motes_host": "size 0 count 4 step 8 time 16 dt 24 seed 32 pointer_down 36 pointer 40 data 56 get 64 "
                  "set 72 suggest 80 say 88 mark 96",
    "motes_field": "name 0 type 8 width 12 offset 16",
    "motes_chunk": "size 0 first 4 count 8 particle_size 12 particles 16 fields 24 field_count 32 "
                   "field_size 36",
    "motes_pointer_event": "size 0 action 4 modifiers 8 position 12 eye 24",
    "motes_key_event": "size 0 name 8",
    "motes_plugin_info": "abi_version 0 size 4 param_size 8 name 16 description 24 help 32 shader_file 40 "
                         "shader_source 48 count 56 software_count 60 camera_position 64 camera_target 76 "
                         "settings 88 params 96 param_count 104 data_size 108 data_version 112 start 120 "
                         "configure 128 fill 136 before_step 144 pointer 152 key 160 markers 168",
}
CONSTANTS = "FLOAT 0 INT 1 UINT 2 POINTER_MOVE 0 POINTER_PRESS 1 POINTER_RELEASE 2 SHIFT 1 ALT 2"


def pairs(text):
    return re.findall(r"(\w+) (\d+)", text)


@pytest.mark.unsanitized
@pytest.mark.parametrize("compiler", ["cc -xc -std=c99", "c++ -xc++ -std=c++11", "c++ -xc++ -std=c++20"])
def test_the_header_compiles_alone(compiler):
    subprocess.run([*compiler.split(), "-pedantic", *STRICT, "-fsyntax-only", "-I", TODAY,
                    write("alone", "#include <motes/plugin.h>\n" * 2)], check=True)


@pytest.mark.unsanitized
@pytest.mark.parametrize("include", [FROZEN, TODAY], ids=["frozen", "today"])
def test_offsets_and_constants_are_pinned(include):
    facts = [f"offsetof({struct}, {member}) == {offset}"
             for struct, members in OFFSETS.items() for member, offset in pairs(members)]
    facts += [f"MOTES_{name} == {value}" for name, value in pairs(CONSTANTS)]
    source = "#include <motes/plugin.h>\n" + "".join(f'_Static_assert({f}, "{f}");\n' for f in facts)
    subprocess.run(["cc", "-fsyntax-only", "-I", include, write("pinned.c", source)], check=True)


@pytest.mark.parametrize("compiler, include", [("cc -xc -std=c99", FROZEN), ("c++ -xc++ -std=c++20", TODAY)],
                         ids=["frozen C", "today's C++"])
def test_every_hook_and_member_of_version_1(live, compiler, include):
    for name in ("everything.c", "everything.comp"):
        shutil.copy(FROZEN / name, name)
    subprocess.run([*compiler.split(), "-pedantic", *STRICT, "-shared", "-fPIC", "-fvisibility=hidden",
                    "-I", include, "everything.c", "-o", "everything.so"], check=True)
    motes = live("everything.so", "--seed", 9, "--size", "64x64")
    assert motes("status")["behaviour"] == "version one"
    assert [motes.get(name) for name in ("speed", "suggested", "render.bloom", "camera.target")] == [
        4, 10, 0, [0, 1, 0]]

    for line in ("step", "pointer 1 2 3 down shift alt", "key Z", "save one.motes", "step", "load one.motes",
                 "step", "pointer 1 2 3", "save marked.png"):
        motes(line)
    assert re.findall(r"motes: ((?:start|fill|step|pointer|key).*)", motes.stderr()) == [
        "start 1: count 5 seed 9 dt 0.25 whole 1",
        "fill: fields 3 missing 0 whole 1",
        "step 1: at 0 time 0",
        "pointer: action 1 modifiers 3 down 1 z 3 eye 7 whole 1",
        "key z: numbers 3 whole 1",
        "step 2: at 1 time 0.25",
        "step 2: at 1 time 0.25",
        "pointer: action 2 modifiers 0 down 0 z 3 eye 7 whole 1",
    ]
    particles = motes.particles()
    assert list(particles["kind"]) == [0, -1, -2, -3, -4] and list(particles["tag"]) == [10, 11, 12, 13, 14]
    assert set(particles["x"]) == {100} and set(particles["z"]) == {(4 + 6) * 0.25}
    assert len(set(particles["y"])) == 5 and all((0 <= particles["y"]) & (particles["y"] < 1))
    red, green, _ = np.asarray(Image.open("marked.png").convert("RGB")).max(axis=(0, 1))
    assert red > 100 and green < red / 2


def test_a_smaller_older_struct_loads(live):
    """What follows its recorded size is not its own, and would crash if it were read."""
    motes = live(build_plugin("older", """#include <motes/plugin.h>
        static const char *const rows[] = {"a", "1", "b", "2"};
        const motes_plugin_info motes_plugin = {
            1, offsetof(motes_plugin_info, start), 2 * sizeof(char *), .shader_source = %s, .count = 3,
            .params = (const motes_param *)rows, .param_count = 2, .start = (void *)1, .key = (void *)1};
        """ % SHADER, FROZEN))
    motes("key x")
    assert (motes("status")["count"], motes.get("a"), motes.get("b")) == (3, 1, 2)


def test_a_larger_newer_struct_loads(live):
    motes = live(build_plugin("newer", """#include <motes/plugin.h>
        static const struct { motes_param known; long more[3]; } rows[] = {
            {{"a", "1"}, {1, 1, 1}}, {{"b", "2"}, {1, 1, 1}}};
        static void key(motes_host *host, const motes_key_event *event) { motes_set(host, "b", 5); }
        const struct { motes_plugin_info known; long more[99]; } motes_plugin = {
            {1, sizeof motes_plugin, sizeof rows[0], .shader_source = %s, .count = 3,
             .params = &rows->known, .param_count = 2, .key = key}, {1, 1, 1}};
        """ % SHADER, FROZEN))
    assert (motes.get("a"), motes.get("b")) == (1, 2)
    motes("key x")
    assert motes.get("b") == 5


def test_a_newer_abi_is_refused():
    plugin = build_plugin("future", """#include <motes/plugin.h>
        const unsigned motes_plugin = MOTES_ABI_VERSION + 1;""")
    assert re.search(r"future.so.*ABI version \d+.*newer", run(plugin, "--steps", 1, status=1).stderr)


@pytest.mark.unsanitized
def test_motes_random_is_uniform_and_independent():
    write("draw.c", r"""#include <motes/plugin.h>
        #include <stdio.h>
        int main(void) {
            motes_host a = {.seed = 0}, b = {.seed = 1};
            for (uint32_t id = 0; id < 10000; id++)
                printf("%.9f %.9f %.9f %.9f\n", motes_random(&a, id, 0), motes_random(&a, id, 1),
                       motes_random(&a, id + 1, 0), motes_random(&b, id, 0));
        }""")
    subprocess.run(["cc", "-I", TODAY, "draw.c", "-o", "draw"], check=True)
    numbers = np.loadtxt(subprocess.check_output("./draw").splitlines())
    assert 0 <= numbers.min() and numbers.max() < 1
    assert np.abs(np.sort(numbers, axis=0).T - np.linspace(0, 1, 10000)).max() < 0.02
    assert np.abs(np.corrcoef(numbers.T) - np.eye(4)).max() < 0.04
