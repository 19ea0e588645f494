// Everything that decides how a world is shown, apart from the world.
#pragma once

#include "base/pixels.h"
#include "behaviour/params.h"
#include "render/camera.h"

typedef enum { TONE_FILMIC, TONE_NONE } ToneCurve;

// The core's settings under [render]. Drawers read theirs with look_setting.
typedef struct {
    uint32_t look, renderer; // Indexes into look_choices and renderer_choices.
    float exposure, point_size, bloom;
    ToneCurve tone;
    float background[3];
    bool alpha;
    bool markers;
    uint32_t size[2]; // Of saved pictures, or zeros for the window's size.
} RenderSettings;

// The camera's optics. Zeroed, it is a pinhole, and everything is sharp.
typedef struct {
    float aperture; // Its width, in world units.
    float focus;    // The depth that is sharp, or 0 for that of the camera's target.
    float point[2]; // Where on it to look through, in world units from its middle.
} Optics;

// What other layers hold in front of the one that is being drawn. Zeroed, there is nothing.
typedef struct {
    unsigned texture; // As shaders/render/covers.glsl reads it.
    uint32_t count;
    float scale; // From the depths of this layer to those of the session.
} Covers;

typedef struct {
    Camera camera;
    Optics optics;
    Covers covers;
    RenderSettings render;
    const Params *settings; // Every setting by name. Borrowed.
    uint32_t width, height;
    ImageFormat format;
    double early;         // Simulated seconds from the moment to show to the latest step.
    double frame_seconds; // Simulated seconds from one frame to the next.
    bool depth_only;      // Colours are not wanted.
    bool never_waits;     // While a new shader compiles, draw with the last one.
    bool any_non_finite;  // Some particle has a NaN or an infinity, so every field must be checked.
} Look;

// What `render.look` and `render.renderer` may be in this build. Each list ends with null.
const char *const *look_choices(void);
const char *const *renderer_choices(void);
// The way of filling pixels that those two settings choose: see render/raster.h.
const struct Style *look_style(const Look *look);
// Whether particles are opaque.
bool look_has_depth(const Look *look);

// The value of a drawer's own setting.
static inline float look_setting(const Look *look, const char *name) {
    return (float)params_values(look->settings, name)[0];
}

// The depth that is sharp.
static inline float look_focus(const Look *look) {
    return look->optics.focus > 0 ? look->optics.focus : camera_distance(&look->camera);
}

// The radius, in pixels, over which the aperture spreads something infinitely far. At any other
// depth the radius is this times |1 - focus / depth|.
static inline float look_spread(const Look *look) {
    return 0.5F * look->optics.aperture * camera_focal(&look->camera, (float)look->height) /
           look_focus(look);
}
