// Bindings: which control of an input, or part of the sound moves which parameter, and how far.
#pragma once

#include "behaviour/params.h"
#include "run/feed.h"

// Something whose position runs from 0 to 1.
typedef struct {
    enum {
        SIGNAL_LEARN, // Whichever control moves next.
        SIGNAL_CC,    // This and the next three are MIDI's, with a channel and a number.
        SIGNAL_CC14,
        SIGNAL_NOTE,
        SIGNAL_AFTERTOUCH,
        SIGNAL_BEND, // This and the next are MIDI's, with only a channel.
        SIGNAL_PRESSURE,
        SIGNAL_NAMED, // Any other input's, as INPUT:NAME.
        SIGNAL_BAND,  // This and the rest are parts of the sound.
        SIGNAL_LEVEL,
        SIGNAL_BEAT,
    } kind;
    int channel, number; // For MIDI. Channels are from 1 to 16, or 0 for any.
    double low, high;    // For a band, in hertz.
} Signal;

typedef struct {
    char *name; // Such as radius, masses[2] or render.bloom.
    Signal signal;
    char *source;  // The signal as it was written, such as cc:21 or osc:/1/fader3.
    char *ends[2]; // The values at 0 and at 1, as text. Null for those of the slider.
    bool from_scene;
    double position; // Where its control last was.
} Binding;

// At most one for each name. Zeroed, there are none.
typedef ARRAY(Binding) Bindings;

// Reads a source such as cc:21. It does not look for the input of a named one.
bool signal_parse(Signal *signal, const char *source, Error *error);
// Reads "SOURCE [MIN MAX]". Free the binding even if this fails.
bool binding_parse(Binding *binding, const char *name, const char *text, Error *error);
// Fails if it names an input that is not installed, as a misspelt source does.
bool binding_check_input(const Binding *binding, Error *error);
// As binding_parse takes it. The caller frees it.
char *binding_text(const Binding *binding);
void binding_free(Binding *binding);
bool binding_is_of_sound(const Binding *binding);
// The position of a binding that is of the sound. It is 0 in silence.
double binding_listen(const Binding *binding, const Feed *feed);
// Writes the slice's values for the signal's position. Several positions, as from an XY pad, go to
// one component each. Fails if the ends do not suit the slice.
bool binding_values(const Binding *binding, Slice slice, const double *positions, size_t count,
                    double *out, Error *error);

Binding *bindings_find(const Bindings *bindings, const char *name);
void bindings_remove(Bindings *bindings, Binding *binding);
Bindings bindings_copy(const Bindings *bindings);
void bindings_free(Bindings *bindings);
