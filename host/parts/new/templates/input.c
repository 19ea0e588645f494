// An input: its one control, @NAME@:wave, rises and falls with the clock on the wall.
// motes/input.h describes how to give commands and sound too.
#include <math.h>
#include <motes/input.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    double period; // Seconds.
} Wave;

static int open_wave(motes_input_host *host, const char *argument) {
    char *end = NULL;
    double period = *argument ? strtod(argument, &end) : 4;
    if ((end && *end) || !(period > 0)) return host->fail(host, "@NAME@ takes a period in seconds");
    Wave *wave = (Wave *)malloc(sizeof *wave);
    if (!wave) return host->fail(host, "there is no memory");
    wave->period = period;
    host->state = wave;
    return 1;
}

static int poll_wave(motes_input_host *host) {
    const Wave *wave = (const Wave *)host->state;
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    double turns =
        fmod((double)now.tv_sec + 1e-9 * (double)now.tv_nsec, wave->period) / wave->period;
    double position = 0.5 - 0.5 * cos(6.283185307179586 * turns);
    // It moves by itself, so `learn` must not take it for the knob that the user is turning.
    host->control(host, "wave", &position, 1, MOTES_CONTROL_NO_LEARN);
    return 0;
}

static void close_wave(motes_input_host *host) {
    free(host->state);
}

MOTES_INPUT(.description = "A new input", .argument = "SECONDS", .open = open_wave,
            .poll = poll_wave, .close = close_wave);
