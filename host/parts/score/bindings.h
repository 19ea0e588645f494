// Bindings: which knob, pad, OSC address or part of the sound moves which parameter, and how far.
#pragma once

#include "behaviour/params.h"
#include "run/feed.h"

// Something whose position runs from 0 to 1.
typedef struct {
    enum {
        SIGNAL_LEARN, // Whichever control moves next.
        SIGNAL_CC,
        SIGNAL_NOTE,
        SIGNAL_OSC,
        SIGNAL_BAND, // This and the rest are parts of the sound.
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

// Reads "SOURCE [MIN MAX]". Free the binding even if this fails.
bool binding_parse(Binding *binding, const char *name, const char *text, Error *error);
// As binding_parse takes it. The caller frees it.
char *binding_text(const Binding *binding);
void binding_free(Binding *binding);
// Null unless it is bound to an OSC address.
const char *binding_address(const Binding *binding);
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
