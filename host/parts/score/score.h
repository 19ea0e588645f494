// The score: everything that makes values move by themselves. That is keyframes, bindings, the
// source of sound, and a preset that is blending in. Its entries have names like those of settings,
// so they are set, saved and edited in the same ways:
//
//   radius@2.5, camera.fov@0   a keyframe
//   controls.radius            a binding
//   audio.source               a file, `input` or `input:NAME`
#pragma once

#include "base/messages.h"
#include "parts/score/bindings.h"
#include "parts/score/keyframes.h"

typedef struct Settings Settings;

#define KEY_AUDIO "audio.source"
#define KEY_CONTROLS "controls."

// Zeroed, it is empty.
typedef struct {
    Tracks tracks;
    Pairs overridden; // The names that have been set since their last key, and so ignore the keys.
    Bindings bindings;
    char *audio; // Or null.
    bool audio_from_scene;
    char *chosen_audio; // The user's own, which returns when a scene's has gone. Or null.
    struct {
        Pairs from; // Each value as it was at the start.
        double start, seconds;
    } glide;
    bool is_driving; // Some values may still be as score_drive left them.
} Score;

// The values that a score can move. `params` may be null, if the behaviour is not known yet.
typedef struct {
    const Params *params;
    const Settings *settings;
} Movable;

Score *score_of(const Settings *settings);
TimelineSettings score_timeline(const Settings *settings);
Score score_copy(const Score *score);
void score_free(Score *score);

// Finds a parameter or a setting, and refuses one that takes a file.
bool movable_slice(Movable movable, const char *name, Slice *slice, Error *error);
// Whether a parameter or a setting can follow keys or the sound.
bool score_can_move(const Param *param);

// Whether the name is that of one of a score's entries.
bool score_owns(const char *name);
// Whether a value of audio.source names anything, and whether that is a capture device.
bool score_is_source(const char *audio);
bool score_is_live(const char *audio);
// Says so if the scene or snapshot at `path` names a capture device, which only the user can open.
void score_tell_of_device(const Score *score, const char *path, const char *source,
                          Messages *messages);
// A null value removes the entry.
bool score_set(Score *score, Movable movable, const char *name, const char *value, bool from_scene,
               Error *error);
// Whether a scene's entry would bind a name, or a control, that the user has given a knob of their
// own. It is then left out.
bool score_is_users(const Score *score, const char *name, const char *value);
// Takes on the bindings to controllers that `other` has, in place of its own. It also gives up a
// capture device that the user has since turned off.
void score_take_devices(Score *score, const Score *other);
// The caller frees it. Null if there is no such entry.
char *score_get(const Score *score, Movable movable, const char *name, Error *error);
// For a plain value that the user has just set, or with `is_set` false has unset. Returns whether
// that changes what the score gives.
bool score_note_choice(Score *score, Movable movable, const char *name, bool is_set);

// Adds the entries as the keys of a scene at `path`, less those whose parameters are missing.
void score_describe(const Score *score, Movable movable, const char *path, Pairs *keys);
// All of a score as the facts of a snapshot at `path`, and back. The song's path must by then be
// relative to the current folder.
void score_save(const Score *score, const char *path, Pairs *facts);
void score_restore(Score *score, const Settings *settings, const Pairs *facts);

// score_drive.c

// Gives the settings and parameters their values for a time. A null `hearing` is silence.
void score_drive(Settings *settings, Params *params, double time, const Hearing *hearing);
// Starts to blend from the values that `from` has now.
void score_start_glide(Score *score, Movable from, double time, double seconds);
// For a switch to another behaviour or scene: drops the keys, and what the old scene made of the
// sound. Controllers stay bound. `starts_afresh` is for a scene that must run the same whatever
// came before, and `keeps_particles` lets the music play on.
void score_leave_scene(Score *score, bool starts_afresh, bool keeps_particles);
// Lists the names with keys or bindings that fit nothing, with commas between.
void score_list_waiting(const Score *score, Movable movable, Text *out);
