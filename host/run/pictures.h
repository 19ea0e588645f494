// Draws a layer and those beside it, for the window and for files: a renderer draws each world on a
// canvas, a stack joins those if there are several, and a compositor makes the picture.
#pragma once

#include "render/compositor.h"
#include "render/dots.h"
#include "render/renderer.h"
#include "render/stack.h"
#include "run/layer.h"
#include "state/statistics.h"

// A file that has the window's size shares the window's renderer and compositor.
typedef enum { SIZE_OF_WINDOW, SIZE_OF_OTHER_FILES, PICTURE_SIZES } PictureSize;

// What drawing keeps of one layer.
typedef struct LayerDrawing {
    Renderer renderers[PICTURE_SIZES];
    DrawerStates marks;
    uint32_t
        jumps; // The layer's count of those, as of the last picture. Nothing carries over a jump.
    // Which renderer has drawn since a step last foresaw a picture, or null; and whether it waited.
    Renderer *lately_used;
    bool lately_waited;
    // Drawing reads only the fields that it needs, unless some particle is known not to be finite.
    uint32_t non_finite_count;
    Measurement counting;
    uint64_t counted_at;     // The world's `changes` when that count began.
    bool has_new_non_finite; // Set when the first are counted, for whoever explains them to clear.
} LayerDrawing;

LayerDrawing *layer_drawing_new(void);
void layer_drawing_free(LayerDrawing *drawing);

// What belongs to the session's pictures. Zeroed, it is ready.
typedef struct {
    Stack stacks[PICTURE_SIZES];
    Compositor compositors[PICTURE_SIZES];
    bool is_provisional; // A stand-in program drew the window's picture, so it must be drawn again.
    bool hides_markers;  // In the window's picture.
    // The window's loop sets these: the share of a step by which its picture is behind the latest
    // step, and the simulated seconds from one of its frames to the next.
    double window_lag, window_frame_seconds;
} Pictures;

// A picture for a file. Zeroed, it is an opaque one of the latest step.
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
    bool recording;     // They are frames of a video.
    bool window_waits;  // A window is waiting.
} PicturesAhead;

// Lets drawers keep what those pictures will need, so that a picture is the same whether or not any
// was asked for before it. A fault shows when one is drawn.
void pictures_before_step(Pictures *pictures, Layer *layer, PicturesAhead ahead);

// The layer's look for a picture that is about to be drawn. Zeros give the size of saved pictures.
Look pictures_begin(const Layer *layer, uint32_t width, uint32_t height, bool wait);
// Allocates for files at the size of the settings, so that a run can be refused before it starts.
bool pictures_reserve_file(Pictures *pictures, const Layer *layer, Error *error);
// A picture for a file, which has been checked for faults. Null on failure.
const DrawnPicture *pictures_draw(Pictures *pictures, Layer *layer, Shot shot, Error *error);
// Frees the gigabytes that a poster took, unless the next picture needs what they hold.
void pictures_trim(Pictures *pictures, const Layer *layer);

// Allocates for a window of the size of saved pictures. A failure does not pause the run.
bool pictures_reserve_window(Pictures *pictures, const Layer *layer, Error *error);
// Waits for nothing, so a fault in the drawing may show only in a later call.
bool pictures_draw_window(Pictures *pictures, Layer *layer, uint32_t width, uint32_t height,
                          Error *error);
// Waits for the window's last drawing, and pauses the run if that had a fault.
bool pictures_check_window(Layer *layer, Error *error);
// The window's picture.
const DrawnPicture *pictures_shown(const Pictures *pictures);
// Whether each picture holds light of the one before, which a change of size would lose.
bool pictures_need_same_size(const Layer *layer);

// `*id` is the particle at a pixel of a picture of that size, or UINT32_MAX.
bool pictures_pick(Layer *layer, const float at[2], uint32_t width, uint32_t height, uint32_t *id,
                   Error *error);
// Widens bounds to hold what is drawn besides the particles, and says whether there is any. Bounds
// that are NaN hold nothing yet.
bool pictures_bound(const Layer *layer, double min[3], double max[3]);
// Moves a point of the layer to where it is drawn.
void pictures_place(const Layer *layer, double point[3]);
// Brings `non_finite_count` up to date. Without `wait` it takes a count that has arrived, or starts
// one.
void pictures_count_non_finite(const Layer *layer, bool wait);
// Adds the drawers' counters to the reply of `resources`.
void pictures_report(const Layer *layer, struct cJSON *reply);
void pictures_free(Pictures *pictures);
