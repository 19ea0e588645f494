// The score: everything that makes values move by themselves. That is keyframes, bindings, and a
// preset that is blending in. Keyframes and bindings are entries, as run/setup.h describes:
//
//   radius@2.5, camera.fov@0   a keyframe
//   controls.radius            a binding
#pragma once

#include "parts/score/bindings.h"
#include "parts/score/keyframes.h"
#include "run/feed.h"
#include "run/settings.h"

#define KEY_CONTROLS "controls."

// Zeroed, it is empty.
typedef struct {
    Tracks tracks;
    Pairs overridden; // The names that have been set since their last key, and so ignore the keys.
    Bindings bindings;
    struct {
        Pairs from; // Each value as it was at the start.
        double start, seconds;
    } glide;
    bool is_driving; // Some values may still be as score_drive left them.
} Score;

// Change it only through layer_set.
Score *score_of(const Settings *settings);
TimelineSettings score_timeline(const Settings *settings);

// Finds a parameter or a setting, and refuses one that takes a file.
bool movable_slice(Values values, const char *name, Slice *slice, Error *error);
// Whether a parameter or a setting can follow keys or the sound.
bool score_can_move(const Param *param);
// Whether the name of an entry is that of a binding.
bool score_is_binding(const char *name);

// These are the hooks of the same names in SetupHooks.
bool score_set(Values values, const char *name, const char *value, bool from_scene, Error *error);
char *score_get(Values values, const char *name, Error *error);
bool score_note_choice(Values values, const char *name, bool is_set);
void score_drive(Settings *settings, Params *params, double time, const Feed *feed);
