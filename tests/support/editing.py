"""What the live-editing tests share: small shaders and plugins, and saving them under a motes."""

import os
import re

from harness import build_plugin, write

STRUCT = "struct Particle { vec3 position; float a; };\n"


def shader(update="", before="", fields="float a;"):
    """`before` starts on line 2, and `update` on the line after it."""
    return (f"struct Particle {{ vec3 position; {fields} }};\n{before}\n"
            f"void update(inout Particle p) {{ {update} }}\n")


def start(live, text, *arguments, count=8):
    return live(write("rule.comp", text), "-n", count, "--size", "32x32", *arguments)


def edit(motes, text, path="rule.comp"):
    """Saves a good file, which must count as one reload. Returns the status."""
    before = motes("status")["reloads"]
    write(path, text)
    status = motes("status")
    assert (status["errors"], status["reloads"]) == ([], before + 1)
    return status


def spoil(motes, text, path="rule.comp"):
    """Saves a bad file, which must not count. Returns the problems."""
    before = motes("status")["reloads"]
    write(path, text)
    status = motes("status")
    assert status["errors"] and status["reloads"] == before, text
    return status["errors"]


def fields(motes, particle=0):
    return motes(f"inspect {particle}")["fields"]


def marked(text, mark="//!"):
    """The number of the line that holds the mark."""
    return text[:text.index(mark)].count("\n") + 1


def is_software(motes):
    return bool(re.search("llvmpipe|softpipe", motes("resources")["gpu"]))


def plugin(members="", code="", name="toy"):
    """Builds NAME.so, whose shader is rule.comp."""
    built = build_plugin("unfinished", "#include <motes/plugin.h>\n#include <stdlib.h>\n"
                         f'{code}\nMOTES_PLUGIN(.shader_file = "rule.comp", {members});\n')
    # All at once, so that a slow linker cannot outlast the time that an unfinished file is given.
    os.replace(built, name + ".so")
    return name + ".so"
