"""Sound for the tests: made, and read back."""

import subprocess
import wave

import numpy as np

RATE = 48000
# Each particle notes a part of what it hears.
LISTENER = """#include <motes/audio.glsl>
struct Particle { vec3 position; float level, low, high, beat, wave, total; };
uniform float dial = 0.0; // [2, 4]
uniform float knob = 0.0; // [0, 10]
void spawn(inout Particle p) { p.total = audio_level() + dial; }
void update(inout Particle p) {
    p.level = audio_level();
    p.low = audio_band(40.0, 120.0);
    p.high = audio_band(2000.0, 4000.0);
    p.beat = audio_beat();
    p.wave = audio_wave(float(sim.id) / float(sim.count - 1u));
    p.total += p.level + p.low + p.beat + p.wave + dial + knob;
}
"""


def tone(hertz, seconds, rate=RATE):
    return np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def pcm(samples):
    return np.round(32767 * np.asarray(samples)).astype("<i2")


def write_wav(path, *channels, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((len(channels), 2, rate, 0, "NONE", ""))
        file.writeframes(pcm(np.stack(channels, axis=1)).tobytes())
    return path


def clicks(times, seconds, shape=None):
    """By default each is 5 ms of a tone."""
    shape = 0.8 * tone(1500, 0.005) if shape is None else shape
    samples = np.zeros(round(seconds * RATE))
    for time in times:
        samples[round(time * RATE):][:len(shape)] += shape
    return samples


def ffmpeg(*arguments):
    return subprocess.run(["ffmpeg", "-nostdin", "-loglevel", "error", *map(str, arguments)], check=True,
                          capture_output=True).stdout


def decode(path):
    return np.frombuffer(ffmpeg("-i", path, "-vn", "-ac", 1, "-ar", RATE, "-f", "s16le", "-"), "<i2") / 32768


def loud_moments(samples):
    """The time at which each burst of sound begins."""
    loud = np.flatnonzero(abs(samples) > 0.2)
    return loud[np.diff(loud, prepend=-RATE) > RATE // 20] / RATE


def stand_in_devices(microphone=None):
    """Variables that make SDL's speakers the file speakers.raw, and its microphone these samples."""
    if microphone is not None:
        pcm(microphone).tofile("microphone.raw")
    return {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "speakers.raw",
            "SDL_DISKAUDIOFILEIN": "microphone.raw"}
