// Keyframes: the values that a parameter or a setting has at given times, and the curve between.
#pragma once

#include "behaviour/params.h"

enum { CURVE_SMOOTH, CURVE_LINEAR };
enum { PATH_ROUND, PATH_STRAIGHT };

// The settings under [timeline]. Times are in simulated seconds.
typedef struct {
    int32_t curve;
    int32_t path; // Of the camera, from one of its keys to the next.
    double loop;  // When the keys' clock returns to 0, or 0 for never.
    double fade;  // How long a preset takes to blend in.
} TimelineSettings;

typedef struct {
    double time;
    char *value; // As text, so that it outlives a change to the parameter's type.
} Keyframe;

typedef struct {
    char *name;           // Such as radius, masses[2] or camera.fov.
    ARRAY(Keyframe) keys; // In order of time, and never empty.
} Track;

// In order of name, so an array comes before its items. Zeroed, there are none.
typedef ARRAY(Track) Tracks;

// Adds a key, or replaces the one at that time.
void tracks_put(Tracks *tracks, const char *name, double time, const char *value);
// The value of the key at exactly that time, or null.
const char *tracks_get(const Tracks *tracks, const char *name, double time);
void tracks_remove(Tracks *tracks, const char *name, double time);
Tracks tracks_copy(const Tracks *tracks);
void tracks_free(Tracks *tracks);

// The time on the keys' clock.
double timeline_clock(const TimelineSettings *timeline, double time);
// Writes the track's value at a time of the run. `slice` is what the track's name stands for.
void track_values(const Track *track, Slice slice, const TimelineSettings *timeline, double time,
                  double *out);
// The same for the track of `camera.position`, which goes round the target. `target` is the slice
// of `camera.target`, whose own keys are among `tracks` if it has any.
void track_camera_values(const Track *track, Slice position, const Tracks *tracks, Slice target,
                         const TimelineSettings *timeline, double time, double out[3]);
