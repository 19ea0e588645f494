"""Plugins that link libraries of their own, and plugins under a debugger."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from harness import DRIFT, MOTES, PATIENCE, ROOT, write

SOURCE = f"""#include <motes/plugin.h>
int answer(void);
static void key(motes_host *host, const motes_key_event *event) {{
    motes_set(host, "weight", ANSWER); // MARK
}}
MOTES_PLUGIN(.shader_file = "{DRIFT}", .key = key);"""
LINKED = ["-Lown/lib", "-lanswer", "-Wl,-rpath,$ORIGIN/../lib"]


def build(mark, answer, *flags):
    write("own/lib/answer.c", "int answer(void) { return 4; }")
    if not Path("own/lib/libanswer.so").exists():
        subprocess.run(["cc", "-shared", "-fPIC", "own/lib/answer.c", "-o", "own/lib/libanswer.so"], check=True)
    source = write(f"own/bin/{mark}.c", SOURCE.replace("ANSWER", answer).replace("MARK", mark))
    subprocess.run(["cc", "-g", "-shared", "-fPIC", "-I", ROOT / "host/include", source, "-o", f"{mark}.so", *flags],
                   check=True)
    # In place, as `cp` does it, which would ruin a library that was loaded from there.
    write("own/bin/own.so", Path(f"{mark}.so").read_bytes())
    return "own/bin/own.so"


def test_a_library_is_found_through_origin_also_after_a_rebuild(live):
    motes = live(build("first", "answer()", *LINKED), "-n", 1)
    motes("key x")
    assert motes.get("weight") == 4
    build("second", "answer() + 1", *LINKED)
    motes("key x")
    assert motes.get("weight") == 5
    assert sorted(os.listdir("own/bin")) == ["first.c", "own.so", "second.c"]


@pytest.mark.unsanitized  # The leak checker cannot run under a debugger.
@pytest.mark.parametrize("flags", [[], LINKED], ids=["alone", "with a library"])
def test_gdb_shows_the_source_after_a_reload(flags):
    build("second", "answer()" if flags else "2", *flags)
    library = build("first", "answer()" if flags else "1", *flags)
    write("script.txt", "key a\nreload\nkey b\n")
    lines = ["set breakpoint pending on", "break first.c:4", "break second.c:4", "run",
             f"shell cp second.so {library}", "continue", "kill"]
    done = subprocess.run(["gdb", "-nx", "-batch", "-iex", "set auto-solib-add on", *(f"-ex={line}" for line in lines),
                           "--args", MOTES, library, "--headless", "-n", "1", "--commands", "script.txt"],
                          capture_output=True, text=True, timeout=PATIENCE)
    assert re.findall(r"; // (\w+)", done.stdout) == ["first", "second"], done.stdout + done.stderr

    # gdb takes the place of the shell, since some systems let it attach only to its own children.
    attach = """mkfifo in out; "$0" "$1" --headless -n 1 --commands - <>in 1<>out &
        echo status >in; read -r <out
        exec gdb -nx -batch -iex "set auto-solib-add on" -p $! -ex "list second.c:4,4" -ex kill"""
    done = subprocess.run(["bash", "-c", attach, MOTES, library], capture_output=True, text=True, timeout=PATIENCE)
    assert "; // second" in done.stdout, done.stdout + done.stderr
