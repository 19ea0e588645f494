#include "parts/score/keyframes.h"

#include <math.h>
#include <string.h>

// The run's time is a sum of steps, so it may fall just short of a key that it is meant to reach.
static double with_slack(double time) {
    return time + 1e-9 * fabs(time);
}

static Track *find_track(const Tracks *tracks, const char *name) {
    array_each (track, tracks)
        if (string_is(track->name, name)) return track;
    return NULL;
}

// How many of the keys are at or before the time.
static size_t keys_until(const Track *track, double time) {
    size_t low = 0, high = track->keys.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (track->keys.items[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Keyframe *find_key(const Track *track, double time) {
    size_t count = track ? keys_until(track, time) : 0;
    return count && track->keys.items[count - 1].time == time ? &track->keys.items[count - 1]
                                                              : NULL;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Track *)a)->name, ((const Track *)b)->name);
}

void tracks_put(Tracks *tracks, const char *name, double time, const char *value) {
    if (!find_track(tracks, name)) {
        array_push(tracks, (Track){string_copy(name)});
        qsort(tracks->items, tracks->count, sizeof(Track), compare_names);
    }
    Track *track = find_track(tracks, name);
    Keyframe *key = find_key(track, time);
    if (key) {
        string_replace(&key->value, value);
        return;
    }
    array_push(&track->keys, (Keyframe){time, string_copy(value)});
    for (key = &track->keys.items[track->keys.count - 1];
         key > track->keys.items && key[-1].time > time; key--)
        SWAP(key[0], key[-1]);
}

const char *tracks_get(const Tracks *tracks, const char *name, double time) {
    const Keyframe *key = find_key(find_track(tracks, name), time);
    return key ? key->value : NULL;
}

static void track_free(Track *track) {
    array_each (key, &track->keys) free(key->value);
    array_free(&track->keys);
    free(track->name);
}

void tracks_remove(Tracks *tracks, const char *name, double time) {
    Track *track = find_track(tracks, name);
    Keyframe *key = find_key(track, time);
    if (!key) return;
    free(key->value);
    array_remove(&track->keys, key);
    if (track->keys.count) return;
    track_free(track);
    array_remove(tracks, track);
}

Tracks tracks_copy(const Tracks *tracks) {
    Tracks copy = {0};
    array_each (track, tracks)
        array_each (key, &track->keys) tracks_put(&copy, track->name, key->time, key->value);
    return copy;
}

void tracks_free(Tracks *tracks) {
    array_each (track, tracks) track_free(track);
    array_free(tracks);
}

double timeline_clock(const TimelineSettings *timeline, double time) {
    double loop = timeline->loop;
    return loop > 0 ? fmax(time - loop * floor(with_slack(time) / loop), 0) : time;
}

// The slope at the middle one of three points: a weighted harmonic mean of the slopes on each side,
// and flat at a peak. With it a cubic never leaves the range of its two keys (Fritsch and Butland).
static double slope_at(const double time[3], const double value[3]) {
    double before = time[1] - time[0], after = time[2] - time[1];
    if (before <= 0 || after <= 0) return 0;
    double in = (value[1] - value[0]) / before, out = (value[2] - value[1]) / after;
    if (in * out <= 0) return 0;
    return 3 * (before + after) / ((before + 2 * after) / in + (2 * before + after) / out);
}

// The value at `now`, which lies between the middle two of four keys.
static double between(const double time[4], const double value[4], int curve, double now) {
    double span = time[2] - time[1], rise = value[2] - value[1];
    double x = CLAMP((now - time[1]) / span, 0, 1);
    if (curve == CURVE_LINEAR) return value[1] + x * rise;
    double first = span * slope_at(time, value), last = span * slope_at(time + 1, value + 1);
    double cubic =
        value[1] + x * x * (3 - 2 * x) * rise + x * (1 - x) * ((1 - x) * first - x * last);
    return CLAMP(cubic, fmin(value[1], value[2]), fmax(value[1], value[2]));
}

// What a key leaves out, such as the later items of an array, stays as it is without keys.
static void read_key(const Keyframe *key, Slice slice, double *out, Error *ignored) {
    memcpy(out, slice.param->settled + slice.first, slice.count * sizeof *out);
    slice_parse(slice, key->value, true, out, &(uint32_t){0}, ignored);
}

// The two keys on each side of a moment.
typedef struct {
    double now; // On the keys' clock.
    const Keyframe *keys[4];
    double times[4];
} Stretch;

// False before the first key and from the last on. The second of `keys` is the one that holds.
static bool find_stretch(const Track *track, const TimelineSettings *timeline, double time,
                         Stretch *stretch) {
    const Keyframe *keys = track->keys.items;
    double now = timeline_clock(timeline, time);
    size_t last = track->keys.count - 1, next = keys_until(track, now + (with_slack(time) - time));
    *stretch = (Stretch){now, {NULL, &keys[next ? next - 1 : 0]}};
    if (!next || next > last) return false;
    // A curve eases out of its first key and into its last, unless those are the ends of a loop.
    bool closes = keys[0].time == 0 && keys[last].time == timeline->loop;
    bool wraps_before = closes && next == 1, wraps_after = closes && next == last;
    stretch->keys[0] = &keys[wraps_before ? last - 1 : MAX(next, 2) - 2];
    stretch->keys[2] = &keys[next];
    stretch->keys[3] = &keys[wraps_after ? 1 : MIN(next + 1, last)];
    for (size_t i = 0; i < 4; i++) stretch->times[i] = stretch->keys[i]->time;
    if (wraps_before) stretch->times[0] -= timeline->loop;
    if (wraps_after) stretch->times[3] += timeline->loop;
    return true;
}

void track_values(const Track *track, Slice slice, const TimelineSettings *timeline, double time,
                  double *out) {
    Error ignored = {0};
    Stretch stretch;
    if (!find_stretch(track, timeline, time, &stretch) ||
        slice.param->type.scalar != SCALAR_FLOAT) {
        read_key(stretch.keys[1], slice, out, &ignored);
        return;
    }
    double *numbers = memory_new(sizeof(double) * 4 * slice.count);
    for (size_t i = 0; i < 4; i++)
        read_key(stretch.keys[i], slice, numbers + i * slice.count, &ignored);
    for (size_t c = 0; c < slice.count; c++) {
        double values[4];
        for (size_t i = 0; i < 4; i++) values[i] = numbers[i * slice.count + c];
        out[c] = between(stretch.times, values, timeline->curve, stretch.now);
    }
    free(numbers);
}

// A camera's place, as its target and then three numbers from there. Angles are in radians.
enum { PIVOT = 0, DISTANCE = 3, BEARING, ELEVATION, ORBIT_NUMBERS };

static double distance_between(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

// Each bearing is made to lie within half a turn of the one before. A key that is straight above or
// below the target has none of its own, and takes its neighbour's.
static void find_orbits(double positions[4][3], double targets[4][3],
                        double orbits[ORBIT_NUMBERS][4]) {
    double *bearings = orbits[BEARING];
    for (size_t i = 0; i < 4; i++) {
        double x = positions[i][0] - targets[i][0], z = positions[i][2] - targets[i][2];
        for (size_t c = 0; c < 3; c++) orbits[PIVOT + c][i] = targets[i][c];
        orbits[DISTANCE][i] = distance_between(positions[i], targets[i]);
        orbits[ELEVATION][i] = atan2(positions[i][1] - targets[i][1], hypot(x, z));
        bearings[i] = x == 0 && z == 0 ? NAN : atan2(x, z);
    }
    if (isnan(bearings[1])) bearings[1] = isnan(bearings[2]) ? 0 : bearings[2];
    if (isnan(bearings[0])) bearings[0] = bearings[1];
    for (size_t i = 1; i < 4; i++) {
        double turn = isnan(bearings[i]) ? 0 : remainder(bearings[i] - bearings[i - 1], 2 * M_PI);
        // Either way would do for half a turn, so all such go the same way.
        bearings[i] = bearings[i - 1] + (fabs(turn) > M_PI - 1e-9 ? M_PI : turn);
    }
}

void track_camera_values(const Track *track, Slice position, const Tracks *tracks, Slice target,
                         const TimelineSettings *timeline, double time, double out[3]) {
    track_values(track, position, timeline, time, out);
    Stretch stretch;
    if (timeline->path != PATH_ROUND || !find_stretch(track, timeline, time, &stretch)) return;
    if (stretch.now <= stretch.times[1]) return; // On a key, which comes out exactly.
    const Track *target_track = find_track(tracks, target.param->name);
    double positions[4][3], targets[4][3], orbits[ORBIT_NUMBERS][4], now[ORBIT_NUMBERS];
    TimelineSettings unlooped = {.curve = timeline->curve};
    for (size_t i = 0; i < 4; i++) {
        read_key(stretch.keys[i], position, positions[i], &(Error){0});
        memcpy(targets[i], target.param->settled, sizeof targets[i]);
        double key_time = stretch.keys[i]->time;
        if (target_track)
            track_values(target_track, target, key_time < timeline->loop ? timeline : &unlooped,
                         key_time, targets[i]);
    }
    // A camera that only turns its head, or that travels along with its target, goes round nothing.
    if (distance_between(targets[1], targets[2]) >=
        0.5 * distance_between(positions[1], positions[2]))
        return;
    find_orbits(positions, targets, orbits);
    if (orbits[DISTANCE][1] == 0 || orbits[DISTANCE][2] == 0) return;
    for (size_t n = 0; n < ORBIT_NUMBERS; n++)
        now[n] = between(stretch.times, orbits[n], timeline->curve, stretch.now);
    double level = now[DISTANCE] * cos(now[ELEVATION]);
    out[0] = now[PIVOT] + level * sin(now[BEARING]);
    out[1] = now[PIVOT + 1] + now[DISTANCE] * sin(now[ELEVATION]);
    out[2] = now[PIVOT + 2] + level * cos(now[BEARING]);
}
