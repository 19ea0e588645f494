"""A JACK server that shares no memory with the machine's others, and MIDI devices to plug into it."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

from harness import PATIENCE, build_plugin, wait_for

# JACK lists a machine's servers in one piece of shared memory, with room for eight, and one that ends badly keeps its
# place until the machine restarts. Preloaded, this keeps shared memory in a folder, so that the list starts empty.
PRIVATE_MEMORY = r"""
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static char *in_folder(char path[4096], const char *name) {
    snprintf(path, 4096, "%s/%s", getenv("SHARED_MEMORY_FOLDER"), name);
    return path;
}
int shm_open(const char *name, int flags, mode_t mode) {
    return open(in_folder((char[4096]){0}, name), flags | O_CLOEXEC, mode);
}
int shm_unlink(const char *name) { return unlink(in_folder((char[4096]){0}, name)); }
"""

SENDER = """
import sys, rtmidi
port = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, sys.argv[1])
port.open_virtual_port("out")
print("ready", flush=True)
for line in sys.stdin:
    port.send_message(bytes.fromhex(line))
port.delete()
"""


class Controller:
    """A MIDI device. It has a process of its own, since RtMidi now and then crashes as it closes an output."""

    def __init__(self, name):
        self.process = subprocess.Popen([sys.executable, "-c", SENDER, name], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.is_ready = bool(self.process.stdout.readline())

    def send(self, *messages):
        print(*(bytes(message).hex() for message in messages), sep="\n", file=self.process.stdin, flush=True)

    def unplug(self):
        self.process.communicate(timeout=PATIENCE)


def try_to_plug_in(name):
    """Returns the device, or None if JACK refuses it."""
    device = Controller(name)
    return device if device.is_ready else device.unplug()


def plug_in(name):
    """JACK refuses a client while one of that name is joining another server."""
    return wait_for(lambda: try_to_plug_in(name))


def private_jack_variables():
    """The environment of a server and its clients, whose shared memory is then under the current folder."""
    os.mkdir("shared-memory")
    return {"JACK_DEFAULT_SERVER": f"motes-{os.getpid()}", "JACK_NO_AUDIO_RESERVATION": "1",
            "JACK_NO_START_SERVER": "1", "SHARED_MEMORY_FOLDER": os.path.abspath("shared-memory"),
            "LD_PRELOAD": os.path.abspath(build_plugin("private_memory", PRIVATE_MEMORY)),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


@contextlib.contextmanager
def jack_server():
    """Runs a server with no sound card, and few ports, since each takes 32 KB."""
    with open("jackd.txt", "w") as log:
        server = subprocess.Popen(["jackd", "-n", os.environ["JACK_DEFAULT_SERVER"], "-r", "--port-max", "32",
                                   "-d", "dummy", "-p", "1024"], stdout=log, stderr=log)

    def probe():
        assert server.poll() is None, Path("jackd.txt").read_text()
        return try_to_plug_in("probe")

    try:
        wait_for(probe).unplug()
        yield
    finally:
        server.terminate()
        server.wait()
