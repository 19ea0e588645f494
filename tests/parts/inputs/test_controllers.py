"""MIDI and OSC controllers, from real senders, and the journal of a take."""

import os
import re
import signal
import socket
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from harness import DRIFT, PATIENCE, run, wait_for, write
from midi import jack_server, plug_in, private_jack_variables
from sounds import LISTENER, RATE, decode, stand_in_devices, tone, write_wav

PRESET = f"[simulation]\nbehaviour = {DRIFT}\n[parameters]\nweight = %d\n"


def osc_port(messages):
    return int(wait_for(lambda: re.search(r"OSC on port (\d+)", messages()))[1])


def oscsend(port, *words):
    subprocess.run(["oscsend", "127.0.0.1", str(port), *map(str, words)], check=True)


def message(address, tags="", data=b""):
    """For the types that oscsend lacks."""
    return b"".join(text.encode() + bytes(4 - len(text) % 4) for text in (address, "," + tags)) + data


def send_bundle(port, *messages):
    packet = b"#bundle\0" + struct.pack(">q", 1) + b"".join(struct.pack(">i", len(m)) + m for m in messages)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        sender.sendto(packet, ("127.0.0.1", port))


def becomes(motes, name, value):
    wait_for(lambda: np.allclose(motes.get(name), value, atol=1e-5))


def test_any_osc_address_can_be_bound(live):
    write("rig.ini", PRESET % 1 + "[controls]\nweight = osc:/1/fader3\ncamera.fov = osc:/1/fader3 20 60\n")
    motes = live("rig.ini", "-n", 4, "--osc", 0, "--journal", "take.txt")
    port = osc_port(motes.stderr)
    oscsend(port, "/1/fader3", "f", 0.25)
    becomes(motes, "weight", 2.5)
    assert motes.get("camera.fov") == 30
    motes("bind marks[1] learn 0,10 1,20")
    oscsend(port, "/xy", "ff", 0.5, 7)
    becomes(motes, "marks[1]", [0.5, 20])
    assert motes.get("controls.marks[1]") == "osc:/xy 0,10 1,20"
    motes("reload")
    oscsend(port, "/?/fader[1-4]", "f", 1)
    becomes(motes, "weight", 10)
    motes("unbind weight")
    send_bundle(port, *(message("/1/fader3", "f", struct.pack(">f", i / 1000)) for i in range(501)))
    becomes(motes, "camera.fov", 40)
    assert motes.get("weight") == 10
    assert Path("take.txt").read_text().count("set camera.fov") == 3, "the flood is one update"

    for line, words in (("bind wieght cc:1", "did you mean"), ("bind weight cc:128", "0 to 127"),
                        ("bind weight knob", "not a source"), ("bind weight cc:1 0", "MIN MAX"),
                        ("bind weight band:9:1", "band:LOW:HIGH"), ("bind weight cc:1 0 much", "finite number"),
                        ("bind simulation.count level", "cannot follow"), ("bind window.size cc:1", "cannot be"),
                        ("unbind weight", "not bound")):
        assert words in motes.refuses(line)


def test_osc_as_controllers_send_it(live):
    write("xdg-config/motes/scenes/drift-heavy.ini", PRESET % 9)
    write("here.ini", PRESET % 5)
    motes = live(DRIFT, "-n", 4, "--osc", 0)
    port, marker = osc_port(motes.stderr), iter(range(20, 100))

    def send(*messages):
        value = next(marker)
        send_bundle(port, *messages, message("/set/simulation.seed", "i", struct.pack(">i", value)))
        becomes(motes, "simulation.seed", value)

    for release, press in ((("f", bytes(4)), ("f", struct.pack(">f", 1))), (("F",), ("I",)), (("i", bytes(4)), ("N",))):
        motes("step")
        send(message("/reset", *release))
        assert motes("status")["step"] == 1
        send(message("/reset", *press))
        assert motes("status")["step"] == 0

    send(message("/set/gravity", "[fff]", struct.pack(">3f", 1, 2, 3)), message("/set/frozen", "I"),
         message("/motes/set/marks[1]", "[i][i]", struct.pack(">2i", 4, 5)),
         message("/set/render.background", "r", bytes([255, 188, 0, 255])))
    assert motes.get("gravity") == [1, 2, 3] and motes.get("frozen") and motes.get("marks") == [[0, 0], [4, 5]]
    assert motes.get("render.background") == pytest.approx([1, 0.5, 0], abs=0.005)
    send(message("/*/set/{weight,grav*}", "f", struct.pack(">f", 6)), message("/set/frozen", "N"),
         message("/set/render.[!e]loo?", "f", struct.pack(">f", 1.5)))
    assert [motes.get(name) for name in ("weight", "gravity", "frozen", "render.bloom")] == [6, [6] * 3, False, 1.5]
    assert motes.stderr().count("\n") == 1

    motes("step")
    send(message("/preset/heavy", "f", bytes(4)))
    assert motes.get("weight") == 6
    send(message("/preset/heavy", "f", struct.pack(">f", 1)))
    assert motes.get("weight") == 9 and motes("status")["step"] == 1
    for words in (("/use", "s", "here"), ("/preset", "s", "../../../here"), ("/set/audio.source", "s", "a.wav"),
                  ("/set/a*.source", "s", "a.wav"), ("/set/sim*.load", "s", "a.csv")):
        lines = motes.stderr().count("\n")
        oscsend(port, *words)
        wait_for(lambda: motes.stderr().count("\n") > lines)
    assert motes.get("weight") == 9 and motes.get("audio.source") == ""
    oscsend(port, "/motes/use", "s", "newtonian-silk")
    wait_for(lambda: motes("status")["behaviour"] == "newtonian")


@pytest.fixture(name="private_jack")
def private_jack_fixture(monkeypatch):
    for variable, value in private_jack_variables().items():
        monkeypatch.setenv(variable, value)


@pytest.fixture(name="jack")
def jack_fixture(private_jack):
    with jack_server():
        yield


def play_until(motes, device, messages, name, value):
    """JACK drops what is sent while it is late, or as a port is being connected."""
    def has_arrived():
        device.send(*messages)
        return np.allclose(motes.get(name), value, rtol=1e-6)

    wait_for(has_arrived)


@pytest.mark.needs("midi")
@pytest.mark.usefixtures("jack")
def test_a_midi_controller_goes_on_after_it_is_unplugged(live):
    for name, weight in (("a", 3), ("b", 4)):
        write(f"xdg-config/motes/scenes/drift-{name}.ini", PRESET % weight)
    motes = live(DRIFT, "-n", 4, "--midi", "KNOBS")
    assert "waiting for a MIDI port that matches 'KNOBS'" in motes.stderr()
    for line in ("bind weight cc:21", "bind gravity cc:2:21 -1 1", "bind frozen note:36", "bind marks learn", "step"):
        motes(line)
    device = plug_in("my knobs")

    def play(midi, name, value):
        play_until(motes, device, [midi], name, value)

    wait_for(lambda: "is connected" in motes.stderr())
    play([0xB4, 7, 127], "marks", 1)
    assert motes.get("controls.marks") == "cc:5:7"
    play([0xB0, 21, 127], "weight", 10)
    assert motes.get("gravity") == [0, 0, 0]
    play([0xB1, 21, 0], "gravity", -1)
    play([0x99, 36, 5], "frozen", True)
    play([0x89, 36, 64], "frozen", False)
    play([0xC0, 1], "weight", 4)
    assert motes("status")["step"] == 1

    device.unplug()
    wait_for(lambda: "has gone" in motes.stderr())
    device = plug_in("my knobs")
    wait_for(lambda: motes.stderr().count("is connected") == 2)
    play([0xB0, 21, 127], "weight", 10)
    device.unplug()


@pytest.mark.needs("midi")
@pytest.mark.usefixtures("jack")
def test_bend_pressure_and_wide_controllers(live):
    device = plug_in("keys")
    motes = live(DRIFT, "-n", 4, "--midi", "keys")
    for source, messages, weight in (("bend", [[0xE3, 0, 64]], 5), ("bend:4", [[0xE3, 127, 127]], 10),
                                     ("aftertouch:1:60", [[0xA0, 60, 0]], 0),
                                     ("cc14:1", [[0xB0, 1, 3], [0xB0, 33, 5]], 10 * 389 / 16383),
                                     ("cc14:1", [[0xB0, 33, 6]], 10 * 390 / 16383), ("cc:1", [[0xB0, 1, 127]], 10),
                                     ("pressure", [[0xD0, 0]], 0)):
        motes("bind weight " + source)
        play_until(motes, device, messages, "weight", weight)

    # What may still be on its way is pressure, which is never learnt.
    motes("bind gravity learn 0 1")
    play_until(motes, device, [[0xB0, 123, 0], [0xD0, 9], [0xA0, 60, 9], [0xB0, 100, 127]], "gravity", 1)
    assert motes.get("controls.gravity") == "cc:1:100 0 1"

    def learns_both_halves():
        motes("bind frozen learn")
        device.send([0xB1, 7, 127], [0xB1, 39, 127])
        time.sleep(0.1)
        return motes.get("controls.frozen") == "cc14:2:7"

    wait_for(learns_both_halves)
    # It ends well though the controller is still sending.
    motes("quit")
    wait_for(lambda: device.send([0x90, 60, 1]) or motes.process.poll() is not None)
    device.unplug()


@pytest.mark.needs("midi")
@pytest.mark.usefixtures("private_jack")
def test_a_server_that_starts_late_or_again_is_heard(live):
    motes = live(DRIFT, "-n", 4, "--midi", "knobs", "--set", "controls.weight=cc:21")
    assert "neither ALSA" in motes.stderr() or "there is none" in motes.stderr()
    for round, value in enumerate((127, 0)):
        with jack_server():
            device = plug_in("knobs")
            play_until(motes, device, [[0xB0, 21, value]], "weight", value / 12.7)
            device.unplug()
        wait_for(lambda: motes.stderr().count("has gone") > round)


@pytest.mark.needs("midi")
def test_the_run_goes_on_without_midi():
    done = run(DRIFT, "-n", 4, "--midi", "all", "--steps", 1, env={**os.environ, "JACK_DEFAULT_SERVER": "motes-none"})
    assert "MIDI port" in done.stderr and "jack server" not in done.stderr


@pytest.mark.needs("sound")
@pytest.mark.needs("midi")
@pytest.mark.usefixtures("jack")
def test_a_take_with_live_sound_and_controllers_replays_at_any_size(background):
    write("rig.ini", "[simulation]\nbehaviour = listener.comp\ncount = 16\n[controls]\ndial = band:40:120\n"
                     "knob = cc:1\nrender.bloom = osc:/fader\n")
    write("listener.comp", LISTENER)
    sound = 0.5 * tone(80, 120) + 0.1 * np.random.default_rng(3).uniform(-1, 1, 120 * RATE)
    device, start = plug_in("knobs"), ("rig.ini", "--audio", "input")
    process = background(*start, "--midi", "all", "--osc", 0, "--journal", "take.txt", "--save", "live.csv",
                         env={**os.environ, **stand_in_devices(sound)})
    port = osc_port(Path("stderr.txt").read_text)
    wait_for(lambda: os.path.exists("take.txt"))

    def play_until(words):
        wait_for(lambda: re.search(words + r"(.*\n){30}", Path("take.txt").read_text()))

    play_until("hear")
    oscsend(port, "/reset")
    play_until("reset")
    wait_for(lambda: device.send([0xB0, 1, 100]) or "set knob" in Path("take.txt").read_text())
    oscsend(port, "/fader", "f", 0.5)
    play_until("set render.bloom")
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == 0
    device.unplug()

    # Another sound is at the microphone now, and then there is no microphone.
    for variables, more in ((stand_in_devices(tone(300, 5)), ("--size", "48x32", "--record", "take.mp4")),
                            ({"SDL_AUDIODRIVER": "none"}, ())):
        done = run(*start, "--commands", "take.txt", "--save", "again.csv", *more, env={**os.environ, **variables})
        assert Path("again.csv").read_text() == Path("live.csv").read_text()
    assert "capture device" not in done.stderr  # A replay needs none, and so tries none.
    assert float(Path("live.csv").read_text().split("\n")[1].split(",")[5]) == pytest.approx(0.5, abs=0.05)
    film = decode("take.mp4")
    assert np.argmax(abs(np.fft.rfft(film))) * RATE / len(film) == pytest.approx(80, abs=15)


@pytest.mark.needs("sound")
def test_a_performers_own_choices_outlast_presets_undo_and_a_broken_shader(live):
    rule = "struct Particle { vec3 position; };\nuniform float a, b, c;\nvoid update(inout Particle p) {}\n"
    write("xdg-config/motes/default.ini", "[controls]\nrender.bloom = beat 0.3 1\n")
    scene = write("show.ini", "[simulation]\nbehaviour = rule.comp\n[parameters]\ngone@0 = 1\nc = 4\n"
                              "[controls]\na = cc:1\nb = cc:2\nc = cc:3\n[audio]\nsource = none\n")
    motes = live(write("rule.comp", rule), "-n", 1, "--audio", write_wav("song.wav", tone(100, 0.1)))

    def sources():
        return [motes.ask("get controls." + name).get("value") for name in "abc"]

    motes("bind a cc:2")
    motes("use " + scene)
    assert sources() == ["cc:2", None, "cc:3"] and "has no gone" in motes.stderr()
    assert (motes.get("controls.render.bloom"), motes.get("audio.source")) == ("beat 0.3 1", "")
    motes("use rule.comp")
    assert motes.get("audio.source") == "song.wav"
    motes("bind b cc:9")
    motes("undo")
    assert sources() == ["cc:2", "cc:9", "cc:3"]

    motes("set c 0")
    write("rule.comp", rule + "oops")
    motes(f"use {scene} keep")
    assert motes.get("c") == 4 and motes("status")["errors"]


def test_osc_switches_only_to_what_is_installed_or_has_run_and_reaches_layers(live):
    for name in ("mine", "hidden"):
        write(name + ".comp", Path(DRIFT).read_text())
    motes = live("mine.comp", "-n", 4, "--osc", 0, "--layer", "b=hidden.comp", "--set", "b/simulation.count=4")
    port = osc_port(motes.stderr)
    oscsend(port, "/motes/set/b/weight", "f", 3)
    becomes(motes, "b/weight", 3)
    for address, refusal in (("switch/hidden", "is installed"), ("switch/./hidden.comp", "bare name"),
                             ("set/b/simulation.behaviour", "over a network"), ("set/layers.c", "over a network")):
        said = motes.stderr().count(refusal)
        oscsend(port, "/motes/" + address, *(("s", "hidden.comp") if "set" in address else ()))
        wait_for(lambda: motes.stderr().count(refusal) > said)
    motes("step 3")
    for name, running in (("newtonian", "newtonian"), ("mine", "mine"), ("-", "newtonian"), ("-", "mine")):
        oscsend(port, "/motes/switch/" + name)
        wait_for(lambda: motes("status")["behaviour"] == running)
    assert motes("status")["step"] == 3
