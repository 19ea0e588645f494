// How a part draws. The core draws glowing dots; every other way of drawing joins through a Drawer.
// No hook changes the world.
#pragma once

#include "base/parts.h"
#include "behaviour/setting_row.h"
#include "render/look.h"
#include "step/world.h"

struct cJSON;
struct Drawing;
struct Renderer;

enum { MOST_DRAWERS = 16 };

// A block of memory for each drawer. Zeroed, there are none yet.
typedef struct {
    void *of[MOST_DRAWERS];
} DrawerStates;

// A world as it is drawn at one moment, which may be earlier than its latest step.
typedef struct {
    const World *world;
    Clock clock;
    Store *particles; // The world's own, or a copy with the positions of that moment.
} WorldMoment;

// What is known before a step about the pictures to come.
typedef struct {
    const Look *look;   // Of saved pictures.
    uint64_t steps;     // Until the next may be drawn, counting this one. UINT64_MAX for never.
    uint64_t stride;    // The steps in a sixtieth of a second of playback.
    bool between_steps; // A picture will fall within this step.
    bool has_frames;    // A video or a window draws every frame at this size anyway.
} Forecast;

// How much of the present moment must be drawn, though nothing shows it, for later pictures' sake.
typedef enum { NEED_NOTHING, NEED_LIGHT, NEED_FINISH } Need;

// Any member may be null. The core calls each hook of every drawer, in the order of drawer_list.
typedef struct Drawer {
    const SettingRow *settings;        // Read them with look_setting.
    const struct Style *const *styles; // Choices of render.look or .renderer. Ends with null.
    void (*adjust_look)(Look *look);   // Sets members of the look from the drawer's settings.

    // A drawer has a state in each renderer, and marks that all renderers of a world share. Both
    // start zeroed, and the core frees the blocks themselves.
    size_t state_size, marks_size;
    void (*free_state)(void *state);
    void (*free_marks)(void *marks);

    // A canvas is drawn by these, in this order. The first calls targets_want.
    void (*want_targets)(struct Renderer *renderer, const World *world, const Look *look);
    // Fills the canvas from any number of calls to renderer_draw_moment, where the core would make
    // one. Only one drawer may have this.
    bool (*expose)(struct Renderer *renderer, void *marks, const World *world, const Look *look,
                   Error *error);
    // Comes before the particles of each moment are drawn or picked, and may replace the drawing's
    // `draw_particles`.
    bool (*prepare_drawing)(struct Drawing *drawing, Error *error);
    // Works on the canvas of each moment, after the particles are in it.
    bool (*draw)(struct Renderer *renderer, const WorldMoment *moment, const Look *look,
                 Error *error);
    // Works on the whole exposure, and leaves the result in the renderer's `finished`.
    bool (*finish)(struct Renderer *renderer, const World *world, const Look *look, Error *error);
    // Passes on what the behaviour's code printed in those hooks, and fails if it had a fault.
    bool (*check)(void *state, const World *world, bool wait, Error *error);

    // For a drawer whose pictures hold something of earlier ones.
    Need (*need)(const void *marks, const World *world, const Forecast *forecast);
    bool (*keeps_light)(const Look *look); // The last canvas must be kept, at its size.
    void (*forget)(void *state);           // The next picture is to hold nothing earlier.
    // Notes what it needs of the world before a step. Returns whether the next picture will show
    // moments within that step.
    bool (*mark)(void *marks, const World *world, const Forecast *forecast);
    // If none will, and the step is to be followed by a picture with about this look, a drawer may
    // offer to take over the step's last pass.
    PassPartner (*join_step)(struct Renderer *renderer, const World *world, const Look *look);

    // For a drawer that shows something besides the particles. The first widens bounds to hold
    // that, and says whether this world has any. Bounds that are NaN hold nothing yet.
    bool (*bound)(const World *world, double min[3], double max[3]);
    // In a world with no particles: the `sim.id` of what is under a pixel, or UINT32_MAX.
    uint32_t (*pick)(const World *world, const Look *look, float x, float y);

    // Adds to the reply of `resources`. It is called for each renderer.
    void (*report)(const void *state, struct cJSON *reply);
} Drawer;

// Runs a statement for each drawer that has a hook.
#define drawers_each(drawer, hook)                                                                 \
    for (const Drawer *const *at_ = drawer_list, *drawer = *at_; drawer; drawer = *++at_)          \
        if (drawer->hook)

// A drawer's block among a renderer's states, or among the marks.
void *drawer_state(DrawerStates *states, const Drawer *drawer);
void *drawer_marks(DrawerStates *marks, const Drawer *drawer);
// Afterwards they are zeroed.
void drawers_free_states(DrawerStates *states);
void drawers_free_marks(DrawerStates *marks);

// Compiles the behaviour's program for every way of drawing its particles, and for picking.
bool drawers_compile_programs(Shader *shader, Error *error);
// Calls every `bound`, and says whether anything is shown besides the particles.
bool drawers_bound(const World *world, double min[3], double max[3]);
bool drawers_show_more(const World *world);

// The world at its latest step.
WorldMoment moment_now(const World *world);
// The world's inputs, but with the matrices of this picture, which need not be of the saved size.
Inputs look_inputs(const Look *look, const World *world);

// Where the behaviour's code reports to while it draws. A fault stands until the code, a parameter
// or the loop budget changes. Zeroed, it is ready.
typedef struct {
    Monitor monitor;
    uint64_t version; // Of the parameters that the code last ran with.
    uint32_t budget;
} DrawingMonitor;

// Call this before the code runs.
void drawing_monitor_begin(DrawingMonitor *drawn, const World *world);
// As monitor_check.
bool drawing_monitor_check(DrawingMonitor *drawn, const World *world, bool wait, Error *error);
