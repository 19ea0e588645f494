"""A hook's changes to the data block are kept, or taken back whole, whatever the block's size."""

import shutil

import pytest

from harness import DRIFT, build_plugin

PLUGIN = """
    #include <motes/plugin.h>
    #include <pthread.h>
    #include <unistd.h>
    #define LAST (%d - 1)
    static void *add(void *byte) { ++*(char *)byte; return 0; }
    // By the hook, by another thread, and by the kernel.
    static void change(motes_host *host) {
        char *data = host->data, next = data[LAST] + 1;
        int ends[2];
        pthread_t thread;
        data[0]++;
        pthread_create(&thread, 0, add, data + LAST / 2);
        pthread_join(thread, 0);
        if (pipe(ends) || write(ends[1], &next, 1) != 1 || read(ends[0], data + LAST, 1) != 1) data[0] = 99;
        close(ends[0]), close(ends[1]);
    }
    static void key(motes_host *host, const motes_key_event *event) {
        char *data = host->data;
        motes_set(host, "gravity", 0);
        host->set(host, "gravity", (double[]){data[0], data[LAST / 2], data[LAST]}, 3);
        if (event->name[0] == 'c') change(host), *(volatile int *)0 = 0;
    }
    MOTES_PLUGIN(.shader_file = "drift.comp", .data_size = LAST + 1, .before_step = change, .key = key,
                 .markers = change);
    """


@pytest.mark.parametrize("size", [100, (1 << 20) + 7, 64 << 20])
def test_changes_are_kept_or_taken_back(live, size):
    shutil.copy(DRIFT, ".")
    motes = live(build_plugin("block", PLUGIN % size), "-n", 4, "--size", "16x16")

    def values():
        motes("key x")
        return motes.get("gravity")

    motes("step 3")
    assert "crashed" in motes.refuses("key c")
    assert values() == [3] * 3
    for line in ("step 2", "save markers.png", "save a.motes", "reload", "step"):
        motes(line)
    assert values() == [6] * 3
    for line in ("rewind", "load a.motes"):
        motes(line)
        assert values() == [5] * 3
