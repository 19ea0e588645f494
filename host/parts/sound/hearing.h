// What a run hears at one moment. Bindings and the panel read it here, and shaders read the same
// bytes from a texture, through shaders/motes/audio.glsl.
#pragma once

typedef struct Layer Layer;

enum {
    HEARING_WAVE = 1024,   // Samples, at SOUND_RATE.
    HEARING_WINDOW = 4096, // The samples that the spectrum is of.
    HEARING_BINS = HEARING_WINDOW / 2 + 1,
};

typedef struct {
    float level, beat;
    float wave[HEARING_WAVE]; // Oldest first.
    // Item k is the squared amplitude in the bins below k, so that any band is one subtraction.
    float power_below[HEARING_BINS + 1];
} Hearing;

// The amplitude between two frequencies, in hertz. A null `hearing` is silence.
double hearing_band(const Hearing *hearing, double low, double high);
// What the run hears now, or null for silence. A restart makes it null.
const Hearing *hearing_of(const Layer *layer);
// Makes it what shaders and bindings hear from now on. It is borrowed. Call layer_drive next.
void hearing_give(Layer *layer, const Hearing *hearing);
