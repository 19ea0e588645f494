#include "parts/score/bindings.h"

#include "behaviour/locate.h"
#include "lib/number.h"
#include "parts/built.h"
#ifdef MOTES_WITH_SOUND
#include "parts/sound/hearing.h"
#endif

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *const kinds[] = {[SIGNAL_LEARN] = "learn",
                                    [SIGNAL_CC] = "cc",
                                    [SIGNAL_CC14] = "cc14",
                                    [SIGNAL_NOTE] = "note",
                                    [SIGNAL_AFTERTOUCH] = "aftertouch",
                                    [SIGNAL_BEND] = "bend",
                                    [SIGNAL_PRESSURE] = "pressure",
                                    [SIGNAL_NAMED] = "",
                                    [SIGNAL_BAND] = "band",
                                    [SIGNAL_LEVEL] = "level",
                                    [SIGNAL_BEAT] = "beat"};

// Reads up to two numbers that are separated by a colon. Returns how many, or -1.
static int read_numbers(char *text, double numbers[2]) {
    int count = 0;
    for (char *word; (word = strsep(&text, ":")); count++)
        if (count == 2 || !number_parse(word, &numbers[count])) return -1;
    return count;
}

static bool is_whole(double number, double least, double most) {
    return number >= least && number <= most && number == floor(number);
}

static bool fail_unknown(const char *source, Error *error) {
    return fail(
        error,
        "'%.*s' is not a source; use cc:21, cc14:1, note:36, bend, pressure, aftertouch:36, "
        "osc:/1/fader3, INPUT:CONTROL, band:40:120, level, beat or learn",
        (int)MIN(strcspn(source, ":"), 100), source);
}

static bool read_midi(Signal *signal, const double *numbers, int count, Error *error) {
    const char *kind = kinds[signal->kind];
    bool has_number = signal->kind <= SIGNAL_AFTERTOUCH;
    int most = signal->kind == SIGNAL_CC14 ? 31 : 127, channels = has_number ? count - 1 : count;
    bool ok = channels == 0 || (channels == 1 && is_whole(numbers[0], 1, 16));
    if (!has_number && !ok)
        return fail(error, "write %s or %s:CHANNEL, with a channel from 1 to 16", kind, kind);
    if (has_number && !(ok && is_whole(numbers[channels], 0, most)))
        return fail(
            error,
            "write %s:NUMBER or %s:CHANNEL:NUMBER, with a number from 0 to %d and a channel "
            "from 1 to 16",
            kind, kind, most);
    signal->channel = channels ? (int)numbers[0] : 0;
    signal->number = has_number ? (int)numbers[channels] : 0;
    return true;
}

// Cuts `text` up as it reads it.
static bool read_signal(Signal *signal, char *text, Error *error) {
    const char *kind = strsep(&text, ":");
    while (signal->kind < COUNT_OF(kinds) && strcasecmp(kinds[signal->kind], kind) != 0)
        signal->kind++;
    if (signal->kind == COUNT_OF(kinds) || signal->kind == SIGNAL_NAMED) {
        signal->kind = SIGNAL_NAMED;
        if (!strcasecmp(kind, "osc") && !(text && *text == '/'))
            return fail(error, "an OSC source is written like osc:/1/fader3");
        return (*kind && text && *text) || fail_unknown(kind, error);
    }
    double numbers[2] = {0};
    int count = read_numbers(text, numbers);
    if (signal->kind >= SIGNAL_CC && signal->kind <= SIGNAL_PRESSURE)
        return read_midi(signal, numbers, count, error);
    if (signal->kind == SIGNAL_BAND) {
        signal->low = numbers[0];
        signal->high = numbers[1];
        if (count == 2 && signal->low >= 0 && signal->low < signal->high) return true;
        return fail(error, "a band is written band:LOW:HIGH in hertz, such as band:40:120");
    }
    if (count) signal->kind = SIGNAL_NAMED; // An input that is called "level", say.
    return true;
}

bool signal_parse(Signal *signal, const char *source, Error *error) {
    char *copy = string_copy(source);
    *signal = (Signal){0};
    bool ok = read_signal(signal, copy, error);
    free(copy);
    return ok;
}

bool binding_parse(Binding *binding, const char *name, const char *text, Error *error) {
    *binding = (Binding){string_copy(name)};
    char **slots[] = {&binding->source, &binding->ends[0], &binding->ends[1]};
    char *copy = string_copy(text), *rest = copy;
    size_t count = 0;
    for (char *word; (word = strsep(&rest, " \t"));) {
        if (!*word) continue;
        if (count < COUNT_OF(slots)) *slots[count] = string_copy(word);
        count++;
    }
    free(copy);
    if (count == 1 || count == 3) return signal_parse(&binding->signal, binding->source, error);
    return fail(
        error,
        "a binding is SOURCE or SOURCE MIN MAX, not '%.100s'; write a vector without spaces, "
        "as 0,1,4",
        text);
}

bool binding_check_input(const Binding *binding, Error *error) {
    if (binding->signal.kind != SIGNAL_NAMED) return true;
    char *name = string_before(binding->source, ":");
    Pairs found = locate_plugins("inputs", name);
    bool ok = found.count || !strcasecmp(name, "osc") || fail_unknown(name, error);
    pairs_free(&found);
    free(name);
    return ok;
}

char *binding_text(const Binding *binding) {
    return binding->ends[0]
               ? string_format("%s %s %s", binding->source, binding->ends[0], binding->ends[1])
               : string_copy(binding->source);
}

void binding_free(Binding *binding) {
    free(binding->name);
    free(binding->source);
    free(binding->ends[0]);
    free(binding->ends[1]);
}

bool binding_is_of_sound(const Binding *binding) {
    return binding->signal.kind >= SIGNAL_BAND;
}

double binding_listen(const Binding *binding, const Feed *feed) {
#ifdef MOTES_WITH_SOUND
    const Hearing *hearing = (const Hearing *)feed->values;
    const Signal *signal = &binding->signal;
    if (!hearing) return 0;
    if (signal->kind == SIGNAL_BAND) return hearing_band(hearing, signal->low, signal->high);
    return signal->kind == SIGNAL_LEVEL ? hearing->level : hearing->beat;
#else
    (void)binding, (void)feed;
    return 0;
#endif
}

static double slider_end(const Param *param, int end) {
    if (param->has_range) return end ? param->high : param->low;
    int last = 1;
    while (param->form == FORM_CHOICE && param->choices[last + 1]) last++;
    return end * last;
}

// Fills `out`, which is as long as the slice.
static bool read_end(const Binding *binding, Slice slice, int end, double *out, Error *error) {
    uint32_t given = 1;
    out[0] = slider_end(slice.param, end);
    if (binding->ends[end] && !slice_parse(slice, binding->ends[end], true, out, &given, error))
        return false;
    for (uint32_t i = given; i < slice.count; i++) out[i] = out[i - given];
    return true;
}

bool binding_values(const Binding *binding, Slice slice, const double *positions, size_t count,
                    double *out, Error *error) {
    double *highs = memory_new(slice.count * sizeof *highs);
    bool ok = read_end(binding, slice, 0, out, error) && read_end(binding, slice, 1, highs, error);
    for (uint32_t i = 0; ok && i < slice.count; i++) {
        double position = CLAMP(positions[i % count], 0, 1);
        out[i] = (1 - position) * out[i] + position * highs[i];
        if (slice.param->type.scalar != SCALAR_FLOAT) out[i] = round(out[i]);
        if (slice.param->most > slice.param->least)
            out[i] = CLAMP(out[i], slice.param->least, slice.param->most);
    }
    free(highs);
    return ok;
}

Binding *bindings_find(const Bindings *bindings, const char *name) {
    array_each (binding, bindings)
        if (string_is(binding->name, name)) return binding;
    return NULL;
}

void bindings_remove(Bindings *bindings, Binding *binding) {
    binding_free(binding);
    array_remove(bindings, binding);
}

Bindings bindings_copy(const Bindings *bindings) {
    Bindings copy = {0};
    array_each (old, bindings)
        array_push(&copy, (Binding){string_copy(old->name),
                                    old->signal,
                                    string_copy(old->source),
                                    {string_copy(old->ends[0]), string_copy(old->ends[1])},
                                    old->from_scene});
    return copy;
}

void bindings_free(Bindings *bindings) {
    array_each (binding, bindings) binding_free(binding);
    array_free(bindings);
}
