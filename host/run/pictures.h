// Draws a run, for the window and for files.
#pragma once

#include "render/compositor.h"
#include "render/renderer.h"
#include "run/run.h"
#include "state/statistics.h"

#include <cJSON.h>

// Zeroed, it is ready.
typedef struct {
    Renderer window;
    Renderer other; // For files of another size than the window.
    Motion motion;
    DrawnPicture shown, drawn;
    bool is_provisional; // A stand-in program drew the window's picture, so it must be drawn again.
    // Which has drawn since a step last foresaw a picture, or null; and whether it waited.
    Renderer *lately_used;
    bool lately_waited;
    // The window's loop sets these: the part of a step by which its picture is behind the latest
    // step, and the simulated seconds from one of its frames to the next.
    double window_lag, window_frame_seconds;
    uint32_t jumps; // The run's count of those, as of the last picture. Trails end at a jump.
    // Drawing reads only the fields that it needs, unless some particle is known not to be finite.
    uint32_t non_finite_count;
    Measurement counting;
    uint64_t counted_at; // The world's `changes` when that count began.
} Pictures;

// A picture for a file.
typedef struct {
    uint32_t width, height; // Zeros for the size of the settings.
    ImageFormat format;
    double early;         // As in a Look.
    double frame_seconds; // The same, or 0 for a sixtieth of a second of playback.
} Shot;

// What is known of the pictures to come, before a step.
typedef struct {
    uint64_t steps;     // Until the next may be drawn, counting this one. UINT64_MAX for never.
    bool between_steps; // One will fall within this step.
    bool recording;     // They are frames of a film.
    bool window_waits;  // A window is waiting.
} PicturesAhead;

// Keeps what those pictures will need: where the particles are now, and their trails. So a picture
// is the same whether or not any was asked for before it. A fault shows when one is drawn.
void pictures_before_step(Pictures *pictures, Run *run, PicturesAhead ahead);
// Waits for nothing, so a fault in the drawing may show only in a later call.
bool pictures_draw_window(Pictures *pictures, Run *run, uint32_t width, uint32_t height,
                          Error *error);
// A picture that has been checked for faults.
const Renderer *pictures_draw_shot(Pictures *pictures, Run *run, Shot shot, Error *error);
// The same, for an opaque one.
const Renderer *pictures_draw_file(Pictures *pictures, Run *run, uint32_t width, uint32_t height,
                                   Error *error);
// A picture for a file, which has been checked for faults. Null on failure.
const DrawnPicture *pictures_draw(Pictures *pictures, Run *run, Shot shot, Error *error);
// The window's picture.
const DrawnPicture *pictures_shown(Pictures *pictures);
// Waits for the window's last drawing, and pauses the run if that had a fault.
bool pictures_check_window(Pictures *pictures, Run *run, Error *error);
// Allocates for a window of the size of saved pictures. A failure does not pause the run.
bool pictures_reserve_window(Pictures *pictures, const Run *run, Error *error);
// Whether each picture holds light of the one before, which a change of size would lose.
bool pictures_need_same_size(const Run *run);
// Widens bounds to hold what is drawn besides the particles, and says whether there is any. Bounds
// that are NaN hold nothing yet.
bool pictures_bound(const Run *run, double min[3], double max[3]);
// Adds the drawers' counters to the reply of `resources`.
void pictures_report(const Pictures *pictures, cJSON *reply);
// Allocates for files at the size of the settings, so that a run can be refused before it starts.
bool pictures_reserve_file(Pictures *pictures, const Run *run, Error *error);
// Frees the gigabytes that a poster took, unless they hold its trails.
void pictures_trim(Pictures *pictures, const Run *run);
// `*id` is the particle at a pixel of a picture of that size, or UINT32_MAX.
bool pictures_pick(Pictures *pictures, Run *run, const float at[2], uint32_t width, uint32_t height,
                   uint32_t *id, Error *error);
// Brings `non_finite_count` up to date. Without `wait` it takes a count that has arrived, or starts
// one.
void pictures_count_non_finite(Pictures *pictures, const World *world, bool wait);
void pictures_free(Pictures *pictures);
