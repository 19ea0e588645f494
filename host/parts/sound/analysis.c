#include "parts/sound/analysis.h"

#include <dlfcn.h>
#include <kiss_fftr.h>
#include <math.h>
#include <string.h>

enum {
    LEVEL_WINDOW = 2048,
    // Onsets are looked for in short spectra, one for each hop. Two hops make 1/60 s.
    ONSET_WINDOW = 1024,
    HOP = 400,
    BANDS = 16,
    // These count hops.
    LOOK_BACK = 12,  // A band must rise above all that it has been for this long.
    USUAL_OVER = 24, // The rise must stand out from the mean of so many.
    LEAST_GAP = 10,  // Between onsets.
    BEAT_HOLD = 2,   // A step's worth, so that some step sees a full 1.
    BEAT_FALL = 28,
    HOPS_KEPT = 128, // More than all of those together.
};

// Of the bands, in bins of 47 Hz: about two to an octave.
static const int band_edges[BANDS + 1] = {1,  2,  3,  4,  6,   8,   11,  16, 23,
                                          32, 45, 64, 90, 128, 180, 256, 400};
static const float QUIET = 0.01F;     // Amplitudes below this hardly count.
static const float LEAST_RISE = 0.8F; // Summed over the bands, in natural logarithms.

typedef struct {
    size_t size;
    float *weights; // A Hann window.
    float weight_squares;
    kiss_fftr_cfg fft;
} Window;

// What is known of the window that ends at one hop. Each part is worked out when it is first
// needed.
typedef struct {
    int64_t index;
    bool has_spectrum, has_rise, has_verdict;
    float power, loudness[BANDS];
    float rise;
    bool stands_out;
} Hop;

struct Analyser {
    SoundReader *read;
    void *context;
    Window spectrum, level, onset;
    Hop hops[HOPS_KEPT];
};

// KISS FFT is loaded only for a run that listens.
static __typeof__(kiss_fftr_alloc) *fft_allocate;
static __typeof__(kiss_fftr) *fft_transform;

static bool load_fft(Error *error) {
    if (fft_transform) return true;
    void *library = dlopen(MOTES_FFT_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library) return fail(error, "cannot listen to sound: %s", dlerror());
    fft_allocate = dlsym(library, "kiss_fftr_alloc");
    fft_transform = dlsym(library, "kiss_fftr");
    return true;
}

static Window window_create(size_t size) {
    Window window = {size, memory_new(size * sizeof(float)), 0, fft_allocate((int)size, 0, 0, 0)};
    for (size_t i = 0; i < size; i++)
        window.weights[i] = (float)(0.5 - 0.5 * cos(2 * M_PI * (double)i / (double)size));
    window.weight_squares = 0.375F * (float)size;
    return window;
}

Analyser *analyser_create(SoundReader *read, void *context, Error *error) {
    if (!load_fft(error)) return NULL;
    Analyser *analyser = memory_new(sizeof *analyser);
    *analyser = (Analyser){read, context, window_create(HEARING_WINDOW),
                           window_create(LEVEL_WINDOW), window_create(ONSET_WINDOW)};
    return analyser;
}

void analyser_destroy(Analyser *analyser) {
    Window *windows[] = {&analyser->spectrum, &analyser->level, &analyser->onset};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        free(windows[i]->weights);
        kiss_fftr_free(windows[i]->fft);
    }
    free(analyser);
}

static void read_samples(const Analyser *analyser, int64_t end, size_t count, float *out) {
    SoundFrame frames[HEARING_WINDOW];
    analyser->read(analyser->context, end - (int64_t)count, count, frames);
    for (size_t i = 0; i < count; i++) out[i] = (float)(frames[i].left + frames[i].right) / 65536;
}

// Scaled so that a sine's bins add up to the square of its amplitude. It overwrites the samples.
static void find_powers(const Window *window, float *samples, float *powers) {
    kiss_fft_cpx bins[HEARING_BINS];
    for (size_t i = 0; i < window->size; i++) samples[i] *= window->weights[i];
    fft_transform(window->fft, samples, bins);
    float scale = 4 / ((float)window->size * window->weight_squares);
    for (size_t k = 0; k <= window->size / 2; k++)
        powers[k] = scale * (bins[k].r * bins[k].r + bins[k].i * bins[k].i);
}

static Hop *hop_at(Analyser *analyser, int64_t index) {
    Hop *hop = &analyser->hops[(uint64_t)index % HOPS_KEPT];
    if (hop->index == index && hop->has_spectrum) return hop;
    *hop = (Hop){index, .has_spectrum = true};
    if (index <= 0) return hop;
    float samples[ONSET_WINDOW], powers[ONSET_WINDOW / 2 + 1] = {0};
    read_samples(analyser, index * HOP, ONSET_WINDOW, samples);
    find_powers(&analyser->onset, samples, powers);
    for (int band = 0; band < BANDS; band++) {
        float power = 0;
        for (int k = band_edges[band]; k < band_edges[band + 1]; k++) power += powers[k];
        hop->loudness[band] = log1pf(sqrtf(power) / QUIET);
        hop->power += power;
    }
    return hop;
}

// How far the bands have risen above their recent past: a kind of spectral flux. An attack takes
// two hops to enter the window, so the hop just before is left out of that past.
static float rise_at(Analyser *analyser, int64_t index) {
    Hop *hop = hop_at(analyser, index);
    if (hop->has_rise) return hop->rise;
    float highest[BANDS] = {0};
    for (int back = 2; back <= LOOK_BACK; back++) {
        const Hop *earlier = hop_at(analyser, index - back);
        for (int band = 0; band < BANDS; band++)
            highest[band] = MAX(highest[band], earlier->loudness[band]);
    }
    for (int band = 0; band < BANDS; band++)
        hop->rise += MAX(hop->loudness[band] - highest[band], 0);
    hop->has_rise = true;
    return hop->rise;
}

static bool stands_out(Analyser *analyser, int64_t index) {
    Hop *hop = hop_at(analyser, index);
    if (hop->has_verdict) return hop->stands_out;
    float usual = 0;
    for (int back = 2; back < 2 + USUAL_OVER; back++)
        usual += rise_at(analyser, index - back) / USUAL_OVER;
    // A note that is cut off splashes into every band too, but it takes power away.
    hop->stands_out = rise_at(analyser, index) > LEAST_RISE + 2 * usual &&
                      hop->power > hop_at(analyser, index - 1)->power;
    hop->has_verdict = true;
    return hop->stands_out;
}

static bool is_onset(Analyser *analyser, int64_t index) {
    bool found = stands_out(analyser, index);
    for (int back = 1; found && back <= LEAST_GAP; back++)
        found = !stands_out(analyser, index - back);
    return found;
}

static float find_beat(Analyser *analyser, int64_t end) {
    for (int age = 0; age < BEAT_HOLD + BEAT_FALL; age++) {
        if (!is_onset(analyser, end / HOP - age)) continue;
        float left = 1 - (float)MAX(age - BEAT_HOLD, 0) / BEAT_FALL;
        return left * left;
    }
    return 0;
}

void analyser_hear(Analyser *analyser, int64_t end, Hearing *out) {
    float samples[HEARING_WINDOW], powers[HEARING_BINS];
    read_samples(analyser, end, HEARING_WINDOW, samples);
    memcpy(out->wave, samples + HEARING_WINDOW - HEARING_WAVE, sizeof out->wave);

    const float *recent = samples + HEARING_WINDOW - LEVEL_WINDOW;
    double sum = 0;
    for (size_t i = 0; i < LEVEL_WINDOW; i++)
        sum += analyser->level.weights[i] * recent[i] * recent[i];
    out->level = (float)sqrt(2 * sum / (0.5 * LEVEL_WINDOW));

    find_powers(&analyser->spectrum, samples, powers);
    sum = out->power_below[0] = 0;
    for (size_t k = 0; k < HEARING_BINS; k++) out->power_below[k + 1] = (float)(sum += powers[k]);
    out->beat = find_beat(analyser, end);
}
