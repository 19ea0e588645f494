// The settings: every key of a scene that is not a behaviour's parameter. Code reads them as typed
// members. The table in settings.c gives each its default, range and help. Parts add their own: see
// setup.h.
#pragma once

#include "behaviour/setting_row.h"
#include "render/look.h"
#include "step/world.h"

typedef struct {
    uint32_t size[2];
    bool fullscreen, vsync;
} WindowSettings;

enum { SETTINGS_MOST = 128 };

// A setting's name is its path in this struct.
typedef struct Settings {
    struct {
        uint32_t count, seed;
        double dt, speed;
        size_t history;
        int32_t loop_budget;
        int64_t watch;
        bool fit;
    } simulation;
    Camera camera;
    RenderSettings render;
    struct {
        double fade;
    } timeline;
    struct {
        float opacity, position[3], scale;
        bool mute, solo;
    } layer;
    WindowSettings window;

    // The same values by name, with who asked for them. The suggested rank holds what the plugin,
    // the config files and the scene say. Change it only through the functions below.
    Params named;
    void **data; // For each part in setup_list.
} Settings;

// All that users can set by name. `params` is null if the behaviour is not known yet.
typedef struct {
    const Params *params;
    const Settings *settings;
    bool is_replayed; // What is set comes from a take, and not from the user.
} Values;

// The name of a setting, checked by the compiler: SETTING(camera.fov) is "camera.fov".
#define SETTING(member) (&#member[0 * offsetof(Settings, member)])

// The keys of a scene that name files. They say what to run, so they are not in the struct.
#define KEY_BEHAVIOUR "simulation.behaviour"
#define KEY_LOAD "simulation.load"
#define KEY_COLUMNS "simulation.columns" // Goes with KEY_LOAD, as --columns does with --load.
#define KEY_GRIDS "grids." // Before the name of a table, whose file it gives as --load-grid does.

Settings settings_create(void);
Settings settings_copy(const Settings *settings);
void settings_free(Settings *settings);
// Copies the named values into the typed members, after params_drive.
void settings_refresh(Settings *settings);

// 0 if there is no such setting.
unsigned settings_traits(const char *name);
// The first number of a setting that is known to exist, such as a part's.
double settings_number(const Settings *settings, const char *name);
// Whether the name is that of an entry: a key that a part keeps, with no fixed name or type.
bool settings_is_entry(const char *name);
// Whether the name is that of a setting or an entry of a part that this build leaves out, or
// the value, which may be null, is one of its choices. If so, `error` says how to build the part.
bool settings_is_left_out(const char *name, const char *value, Error *error);
// Whether a name is a setting's. If it is a parameter's, any "parameters." is taken off.
bool settings_route(const char **name);
// Fails, with the full name, if `name` is no parameter but is a setting that lacks its section.
bool settings_check_section(const Behaviour *behaviour, const char *name, Error *error);
// Whether a default, a scene or the user has asked for a value.
bool settings_is_given(const Settings *settings, const char *name);

// As params_choose.
bool settings_choose(Settings *settings, const char *name, const char *value, Error *error);
// As params_withdraw.
void settings_withdraw(Settings *settings, const char *name);
// Makes the value that `from` has the user's choice, so that no new default moves it.
void settings_pin(Settings *settings, const Settings *from, const char *name);
// Shows how many particles there are. What was asked for stays, for the next fresh start.
void settings_note_count(Settings *settings, uint32_t count);

// Replaces the suggested rank with a behaviour's own defaults.
bool settings_suggest_behaviour(Settings *settings, const Behaviour *behaviour, Error *error);
// Adds the keys of a scene or config file, apart from those that are not settings of this build.
bool settings_suggest(Settings *settings, const Pairs *keys, const char *file, Error *error);
void settings_unsuggest(Settings *settings, const char *name);
// A behaviour's default count on a real GPU.
uint32_t settings_usual_count(const Behaviour *behaviour);

// `width` and `height` are 0 for the size of saved pictures.
Look settings_look(const Settings *settings, uint32_t width, uint32_t height);
// Sets all but the pointer.
void settings_inputs(const Settings *settings, uint32_t count, Inputs *inputs);
