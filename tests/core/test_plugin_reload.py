"""A plugin is rebuilt, broken and crashed under a running simulation."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from editing import edit, fields, plugin, shader, spoil
from harness import build_plugin, write

RULE = shader("p.a += k;", "uniform float k = 1.0, bare;")

# Each hook says its name, and `ticks` shows the data block.
COUNTER = """
static const motes_param table[] = {{"ticks", "0"}, {"k", "50"}, {"bare", "%(step)d"}};
static void say_start(motes_host *h) { h->say(h, "hook start"); }
static void configure(motes_host *h) { h->say(h, "hook configure"); %(configure)s }
static void fill(motes_host *h, const motes_chunk *c) {
    h->say(h, "hook fill");
    for (uint32_t i = 0; i < c->count; i++) motes_put(c, c->first + i, "a", &(double){100}, 1);
}
static void tick(motes_host *h) { motes_set(h, "ticks", *(int *)h->data += %(step)d); }
static void key(motes_host *h, const motes_key_event *e) { motes_set(h, "k", 9); }
"""


def counter(step=1, size=4, version=0, configure="", name="toy"):
    return plugin(f"MOTES_PARAMS(table), .data_size = {size}, .data_version = {version}, .start = say_start, "
                  ".configure = configure, .fill = fill, .before_step = tick, .key = key",
                  COUNTER % {"step": step, "configure": configure}, name)


@pytest.fixture(autouse=True)
def rule(private_folder):
    write("rule.comp", RULE)


def ticks(motes):
    motes("step")
    return motes.get("ticks")


def test_when_each_hook_runs_and_what_the_data_block_keeps(live):
    motes = live(counter(), "-n", 8)
    heard = 0

    def hooks(line="status"):
        nonlocal heard
        motes(line)
        names = [line.split()[-1] for line in motes.stderr().splitlines() if line.startswith("motes: hook ")]
        news, heard = names[heard:], len(names)
        return " ".join(news)

    assert hooks() == "start configure fill"
    assert (ticks(motes), motes.get("k"), motes.get("bare")) == (1, 1, 1)
    motes("set k 2")
    counter(step=10)
    assert hooks() == "configure"
    assert (ticks(motes), motes.get("k"), motes.get("bare"), fields(motes)["a"]) == (11, 2, 10, 103)
    edit(motes, RULE.replace("float a;", "float b, a;"))
    assert (hooks(), ticks(motes), fields(motes)["a"]) == ("configure", 21, 105)
    motes("save state.motes")
    assert (hooks("rewind"), ticks(motes)) == ("", 21)
    assert "start" not in hooks("load state.motes") and ticks(motes) == 31
    assert hooks("count 10") == "start configure fill"
    assert (fields(motes, 7)["a"], fields(motes, 8)["a"]) == (107, 100)
    for change in ({"version": 1}, {"version": 1, "size": 8}):
        counter(step=10, **change)
        assert (hooks(), ticks(motes), motes("status")["count"]) == ("start configure", 10, 10)
    assert hooks("reset") == "start configure fill"
    assert motes("status")["reloads"] == 4


def test_default_then_suggestion_then_explicit_value(live):
    motes = live(counter(configure='if (h->count < 20) motes_suggest(h, "k", h->count);'), "-n", 8)
    for line, value in (("status", 8), ("count 10", 10), ("set k 3", 3), ("count 12", 3), ("unset k", 12),
                        ("count 20", 1), ("key x", 9), ("count 13", 9), ("reset", 9), ("unset k", 13)):
        motes(line)
        assert motes.get("k") == value, line
    counter()
    assert motes.get("k") == 1


def test_a_shader_inside_the_library(live):
    def build(update):
        source = json.dumps(shader(update))
        built = build_plugin("new", f"#include <motes/plugin.h>\nMOTES_PLUGIN(.shader_source = {source});")
        return Path(built).read_bytes()

    motes = live(write("toy.so", build("p.a = 1.0;")), "-n", 8)
    problem = spoil(motes, build("p.a = nonesuch;"), "toy.so")[0]
    assert (problem["file"], problem["line"]) == ("toy.so", 3) and "nonesuch" in problem["source"]
    edit(motes, build("p.a = 2.0;"), "toy.so")
    motes("step")
    assert fields(motes)["a"] == 2


def test_rewind_gives_no_plugin_anothers_data(live):
    motes = live(counter(), "-n", 8)
    motes("step 5")
    motes(f"use {counter(name='other')} keep")
    motes("rewind")
    assert ticks(motes) == 1


@pytest.mark.gpu
def test_a_bad_library_is_refused_and_the_old_one_runs_on(live):
    motes = live(counter(), "-n", 8)
    good = Path("toy.so").read_bytes()

    def built(code, members=None):
        path = build_plugin("bad", code) if members is None else plugin(members, code, "bad")
        return Path(path).read_bytes()

    on_load = "#include <unistd.h>\n__attribute__((constructor)) static void load(void) { %s }"
    cases = [
        (good[:len(good) // 2], "half written"),
        (good[:-1], "half written"),
        (good[:700] + bytes(len(good) - 700), ""),
        (b"This is text. " * 20, "not a plugin"),
        (built("int other;"), "no symbol motes_plugin"),
        (built("const unsigned motes_plugin[64] = {99};"), "ABI version 99"),
        (built("void absent(motes_host *);", ".start = absent"), "absent"),
        (built(on_load % "*(volatile int *)0 = 0;", ""), "crashed as it loaded"),
        (built(on_load % "exit(0);", ""), "exited"),
        (built(on_load % "for (;;) pause();", ""), "did not finish loading"),
        (built("", ".name = (const char *)8"), "crashed as it loaded"),
        (built('static const motes_param t[] = {{"bare", "wide"}};', "MOTES_PARAMS(t)"), "'wide'"),
        (built('static const motes_param t[] = {{"q", "1"}, {"q", "2"}};', "MOTES_PARAMS(t)"), "twice"),
        (built("static void c(motes_host *h) { abort(); }", ".configure = c"), "configure hook crashed"),
    ]
    for done, (content, words) in enumerate(cases, 1):
        problem = spoil(motes, content, "toy.so")[0]
        assert problem["file"].endswith("toy.so") and words in problem["message"], words
        assert ticks(motes) == done
    edit(motes, good, "toy.so")
    assert ticks(motes) == len(cases) + 1


def test_a_plugin_that_has_loaded_before_is_tried_again(live):
    """What it reads or links may have changed, though its own bytes have not."""
    code = """#include <unistd.h>
        __attribute__((constructor)) static void load(void) { if (!access("spoilt", F_OK)) abort(); }"""
    motes = live(plugin(code=code), "-n", 8, "--history", 0)
    motes("use " + write("other.comp", RULE))
    write("spoilt", "")
    assert "crashed as it loaded" in motes.refuses("use ./toy.so")
    Path("spoilt").unlink()
    motes("use ./toy.so")


def test_a_library_that_exits_as_it_loads_runs_none_of_the_hosts_exit_handlers(live):
    on_load = "__attribute__((constructor)) static void load(void) { %s }"
    handler = """#include <stdio.h>
        #include <unistd.h>
        static int loader;
        static void end(void) { if (getpid() != loader) fopen("ran", "w"); }
        """
    motes = live(plugin(code=handler + on_load % "loader = getpid(); atexit(end);"), "-n", 8)
    plugin(code=on_load % "exit(0);")
    assert "exited" in motes("status")["errors"][0]["message"] and not Path("ran").exists()


@pytest.mark.unsanitized
def test_a_hook_that_crashes_pauses_and_the_state_can_be_saved(live):
    code = """static const motes_param table[] = {{"how", "0"}, {"ticks", "0"}};
static int deep(volatile int *n) { volatile int next = *n + 1; return deep(&next) + next; }
static void tick(motes_host *h) {
    int ticks = ++*(int *)h->data, how = h->step < 3 ? 0 : motes_get(h, "how");
    motes_set(h, "ticks", ticks);
    if (how == 1) *(volatile int *)0 = 0;
    if (how == 2) abort();
    if (how == 3) deep(&ticks);
}"""
    motes = live(plugin("MOTES_PARAMS(table), .data_size = 4, .before_step = tick", code), "-n", 8)
    for how in (1, 2, 3):
        motes(f"set how {how}")
        motes("resume")
        assert "before_step hook crashed" in motes.refuses("step 10")
        status = motes("status")
        assert (status["step"], status["paused"], motes.get("ticks")) == (3, True, 3)
    motes("save state.motes")
    counter()
    again = live("state.motes")
    assert (fields(again)["a"], ticks(again), ticks(motes)) == (3, 4, 4)


def test_a_library_that_is_linked_in_place_is_loaded_once(live):
    def link(number):
        return build_plugin("toy", "#include <motes/plugin.h>\nconst char bulk[3000000] = {1};\n"
                            f'static const motes_param table[] = {{{{"j", "{number}"}}}};\n'
                            'MOTES_PLUGIN(.shader_file = "rule.comp", MOTES_PARAMS(table));\n')

    motes = live(link(0), "-n", 8)
    with ThreadPoolExecutor() as pool:
        for number in range(1, 5):
            linking = pool.submit(link, number)
            while not linking.done():
                motes("status")
            assert (motes.get("j"), motes("status")["reloads"]) == (number, number)
    assert "error" not in motes.stderr()
