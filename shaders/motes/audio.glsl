// The sound that --audio names, as it is at sim.time. Channels are averaged. Everything is 0 with
// no source, and past the end of a file.

// The host declares motes_sound, a sampler1D with one number in each texel: the level, the beat,
// 1,024 samples, and then the power below each of 2,050 frequencies.
float motes_heard(int index) {
    return textureLod(motes_sound, (float(index) + 0.5) / 3076.0, 0.0).r;
}

// A place between two of `count` + 1 numbers, of which the first is at `first`.
float motes_heard_between(int first, int count, float place) {
    place = clamp(place, 0.0, float(count));
    int below = min(int(place), count - 1);
    float low = motes_heard(first + below), high = motes_heard(first + below + 1);
    return low + (place - float(below)) * (high - low);
}

float motes_power_below(float hertz) {
    return motes_heard_between(1026, 2049, hertz * (4096.0 / 48000.0) + 0.5);
}

// The amplitude of the whole sound: 1 for a full-scale sine.
float audio_level() {
    return motes_heard(0);
}

// The amplitude between two frequencies: 1 for a full-scale sine that lies between them.
float audio_band(float low_hertz, float high_hertz) {
    return sqrt(max(motes_power_below(high_hertz) - motes_power_below(low_hertz), 0.0));
}

// The last 21 ms of samples, from the oldest at x = 0 to the newest at x = 1.
float audio_wave(float x) {
    return motes_heard_between(2, 1023, 1023.0 * x);
}

// 1 at an onset, such as a drum hit, and then falling to 0 in a quarter of a second.
float audio_beat() {
    return motes_heard(1);
}
