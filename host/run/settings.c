#include "run/settings.h"

#include "base/number.h"
#include "parts/grids/figures.h"

#include <math.h>
#include <strings.h>

enum { BARE_COUNT = 250000, SOFTWARE_COUNT = 20000 };

static const char *const looks[] = {"glow", "solid", "surface", NULL};
static const char *const tones[] = {"filmic", "none", NULL};
static const char *const renderers[] = {"compute", "points", NULL};
static const char *const curves[] = {"smooth", "linear", NULL};
static const char *const modes[] = {"orbit", "fly", NULL};

// The C type of a member, or of each of its items.
typedef enum { AS_BOOL, AS_INT, AS_LONG, AS_UINT, AS_SIZE, AS_FLOAT, AS_DOUBLE } Storage;

typedef struct {
    size_t offset;
    Storage storage;
    unsigned traits;
    const char *value; // The default.
    Param param;
} Row;

// clang-format off
#define STORAGE(member) _Generic(((Settings *)0)->member, bool: AS_BOOL, int32_t: AS_INT, \
    uint32_t: AS_UINT, uint32_t *: AS_UINT, size_t: AS_SIZE, float: AS_FLOAT, float *: AS_FLOAT, \
    double: AS_DOUBLE, int64_t: AS_LONG)
#define ROW(member, value, traits, about, ...) \
    {offsetof(Settings, member), STORAGE(member), traits, value, {#member, .help = about, __VA_ARGS__}}
// clang-format on

#define FLOAT(width) .type = {SCALAR_FLOAT, width}
#define WHOLE(width) .type = {SCALAR_UINT, width}
#define SIGNED .type = {SCALAR_INT, 1}
#define SWITCH .type = {SCALAR_BOOL, 1}
#define CHOICE(list) WHOLE(1), .form = FORM_CHOICE, .choices = (list)
#define SLIDER(from, to) .has_range = true, .low = (from), .high = (to)
#define ONLY(from, to) .least = (from), .most = (to)

static const Row table[] = {
    ROW(simulation.count, "250k", SETTING_SAVED | SETTING_FEEDS_HOOKS | SETTING_NEEDS_PLAN,
        "The number of particles", WHOLE(1), .form = FORM_COUNT, ONLY(1, 4e9)),
    ROW(simulation.seed, "1", SETTING_SAVED | SETTING_FEEDS_HOOKS, "Fixes every random number",
        WHOLE(1)),
    ROW(simulation.dt, "1/60", SETTING_SAVED | SETTING_FEEDS_HOOKS, "Simulated seconds in a step",
        FLOAT(1), .form = FORM_EXACT, ONLY(LEAST_TIME, MOST_TIME)),
    ROW(simulation.speed, "1", SETTING_SAVED, "Simulated seconds in a second of playback", FLOAT(1),
        .form = FORM_EXACT, ONLY(1e-45, 1e45), SLIDER(0.05, 4)),
    ROW(simulation.history, "512MiB", SETTING_NEEDS_PLAN,
        "GPU memory for copies to rewind to; 0 for none", WHOLE(1), .form = FORM_BYTES,
        ONLY(0, 1e15)),
    ROW(simulation.loop_budget, "1M", SETTING_SAVED_IF_GIVEN | SETTING_NEEDS_PLAN,
        "Loop iterations for one particle in a pass; 0 for no guard. Unset, it falls above 400k "
        "particles",
        SIGNED, .form = FORM_COUNT, ONLY(0, 1e9)),
    ROW(simulation.watch, "-1", 0, "The id of the particle that prints, or -1", SIGNED,
        .form = FORM_EXACT, ONLY(-1, 4e9)),
    ROW(simulation.fit, "false", SETTING_SAVED_IF_GIVEN,
        "Scale loaded points into the behaviour's space", SWITCH),

    ROW(camera.position, "0, 1, 4", SETTING_SAVED | SETTING_VIEWPOINT, "Where the camera is",
        FLOAT(3), ONLY(-1e15, 1e15)),
    ROW(camera.target, "0, 0, 0", SETTING_SAVED | SETTING_VIEWPOINT, "What it looks at, and orbits",
        FLOAT(3), ONLY(-1e15, 1e15)),
    ROW(camera.fov, "45", SETTING_SAVED | SETTING_VIEWPOINT,
        "Its view from top to bottom, in degrees", FLOAT(1), ONLY(0.1, 170), SLIDER(10, 120)),
    ROW(camera.mode, "orbit", 0, "How the mouse and keys move it", CHOICE(modes)),

    ROW(render.look, "glow", SETTING_SAVED, "Added light, lit solids, or a liquid", CHOICE(looks)),
    ROW(render.exposure, "1", SETTING_SAVED, "Multiplies the light", FLOAT(1), ONLY(0, 1e6),
        SLIDER(0.05, 8)),
    ROW(render.point_size, "1", SETTING_SAVED, "Multiplies the size of particles", FLOAT(1),
        ONLY(0.001, 1000), SLIDER(0.25, 8)),
    ROW(render.bloom, "0.35", SETTING_SAVED, "How much light spreads", FLOAT(1), ONLY(0, 100),
        SLIDER(0, 2)),
    ROW(render.trails, "0", SETTING_SAVED, "Seconds in which a trail fades to a tenth", FLOAT(1),
        ONLY(0, MOST_TIME), SLIDER(0, 2)),
    ROW(render.occlusion, "1", SETTING_SAVED, "How dark the creases of solids are", FLOAT(1),
        ONLY(0, 10), SLIDER(0, 2)),
    ROW(render.shadow, "0.6", SETTING_SAVED, "How dark their shadows are", FLOAT(1), ONLY(0, 1),
        SLIDER(0, 1)),
    ROW(render.smoothing, "1", SETTING_SAVED, "How far a liquid's particles melt together",
        FLOAT(1), ONLY(0, 10), SLIDER(0, 3)),
    ROW(render.clarity, "0.5", SETTING_SAVED, "The thickness of liquid that shows its full colour",
        FLOAT(1), ONLY(1e-6, 1e9), SLIDER(0.02, 2)),
    ROW(render.aperture, "0", SETTING_SAVED, "The width of the lens, for depth of field", FLOAT(1),
        ONLY(0, 1e9), SLIDER(0, 0.5)),
    ROW(render.focus, "0", SETTING_SAVED, "The depth that is sharp; 0 for the camera's target",
        FLOAT(1), ONLY(0, 1e15), SLIDER(0, 10)),
    ROW(render.shutter, "0", SETTING_SAVED, "Motion blur, as a share of a frame", FLOAT(1),
        ONLY(0, 1), SLIDER(0, 1)),
    ROW(render.tone, "filmic", SETTING_SAVED,
        "Whether bright light rolls off to white, or is clipped", CHOICE(tones)),
    ROW(render.alpha, "false", SETTING_SAVED, "Save pictures with no background", SWITCH),
    ROW(render.background, "0, 0, 0", SETTING_SAVED, "A linear colour", FLOAT(3),
        .form = FORM_COLOR, ONLY(0, 100)),
    ROW(render.markers, "true", SETTING_SAVED, "Draw the plugin's markers", SWITCH),
    ROW(render.renderer, "compute", SETTING_SAVED,
        "The compute rasteriser, or GL_POINTS, which only glows", CHOICE(renderers)),
    ROW(render.size, "0x0", 0, "Of saved pictures and video; 0x0 for window.size", WHOLE(2),
        .form = FORM_SIZE, ONLY(0, 16384)),

    ROW(timeline.curve, "smooth", SETTING_SAVED_IF_GIVEN | SETTING_FEEDS_HOOKS,
        "How values go from key to key", CHOICE(curves)),
    ROW(timeline.loop, "0", SETTING_SAVED_IF_GIVEN | SETTING_FEEDS_HOOKS,
        "Seconds after which the keys start again; 0 for never", FLOAT(1), .form = FORM_EXACT,
        ONLY(0, MOST_TIME)),
    ROW(timeline.fade, "0", SETTING_SAVED_IF_GIVEN, "Seconds over which a preset blends in",
        FLOAT(1), .form = FORM_EXACT, ONLY(0, MOST_TIME), SLIDER(0, 10)),

    ROW(window.size, "1280x720", SETTING_OF_WINDOW, "Of the window", WHOLE(2), .form = FORM_SIZE,
        ONLY(1, 16384)),
    ROW(window.fullscreen, "false", SETTING_OF_WINDOW, "Fill the screen", SWITCH),
    ROW(window.vsync, "true", SETTING_OF_WINDOW, "Wait for the display", SWITCH),
    ROW(window.panel, "true", SETTING_OF_WINDOW, "Show the control panel", SWITCH),
};

void settings_refresh(Settings *settings) {
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        void *member = (char *)settings + table[i].offset;
        for (uint32_t c = 0; c < table[i].param.type.width; c++) {
            double value = settings->named.list.items[i].values[c];
            switch (table[i].storage) {
            case AS_BOOL: ((bool *)member)[c] = value != 0; break;
            case AS_INT: ((int32_t *)member)[c] = (int32_t)value; break;
            case AS_LONG: ((int64_t *)member)[c] = (int64_t)value; break;
            case AS_UINT: ((uint32_t *)member)[c] = (uint32_t)value; break;
            case AS_SIZE: ((size_t *)member)[c] = (size_t)value; break;
            case AS_FLOAT: ((float *)member)[c] = (float)value; break;
            case AS_DOUBLE: ((double *)member)[c] = value; break;
            }
        }
    }
}

Settings settings_create(void) {
    Settings settings = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        Param *param = params_add(&settings.named, &table[i].param);
        slice_parse(slice_whole(param), table[i].value, false, param->defaults, &(uint32_t){0},
                    &(Error){0});
    }
    params_resolve(&settings.named);
    settings_refresh(&settings);
    return settings;
}

Settings settings_copy(const Settings *settings) {
    Settings copy = *settings;
    copy.named = params_copy(&settings->named);
    copy.score = score_copy(&settings->score);
    return copy;
}

void settings_free(Settings *settings) {
    params_free(&settings->named);
    score_free(&settings->score);
}

unsigned settings_traits(const char *name) {
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (!strcasecmp(table[i].param.name, name)) return table[i].traits;
    return 0;
}

double settings_number(const Settings *settings, const char *name) {
    return params_values(&settings->named, name)[0];
}

bool settings_is_entry(const char *name) {
    return score_owns(name);
}

bool settings_is_given(const Settings *settings, const char *name) {
    return pairs_get(&settings->named.ranks[RANK_CHOSEN], name) ||
           pairs_get(&settings->named.ranks[RANK_SUGGESTED], name);
}

bool settings_choose(Settings *settings, const char *name, const char *value, Error *error) {
    bool ok = params_choose(&settings->named, name, value, error);
    settings_refresh(settings);
    return ok;
}

void settings_withdraw(Settings *settings, const char *name) {
    params_withdraw(&settings->named, RANK_CHOSEN, name);
    settings_refresh(settings);
}

void settings_pin(Settings *settings, const Settings *from, const char *name) {
    Slice slice;
    Text text = {0};
    params_slice(&from->named, name, &slice, &(Error){0});
    slice_format(slice, slice.param->values, &text);
    settings_choose(settings, name, text.data, &(Error){0});
    text_free(&text);
}

void settings_note_count(Settings *settings, uint32_t count) {
    Slice slice;
    if (params_slice(&settings->named, SETTING(simulation.count), &slice, &(Error){0}))
        slice.param->values[0] = slice.param->settled[0] = count;
    settings_refresh(settings);
}

void settings_unsuggest(Settings *settings, const char *name) {
    params_unset(&settings->named, RANK_SUGGESTED, name, &(Error){0});
    settings_refresh(settings);
}

bool settings_route(const char **name) {
    static const char section[] = "parameters.";
    if (strncasecmp(*name, section, sizeof section - 1) != 0) return strchr(*name, '.');
    *name += sizeof section - 1;
    return false;
}

bool settings_check_section(const Behaviour *behaviour, const char *name, Error *error) {
    if (!behaviour || settings_route(&name)) return true;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (!strcasecmp(strchr(table[i].param.name, '.') + 1, name) &&
            !params_slice(&behaviour->params, name, &(Slice){0}, &(Error){0}))
            return fail(error, "unknown parameter '%s'; did you mean '%s'?", name,
                        table[i].param.name);
    return true;
}

// What is wrong with a key that params_set would not know how to explain.
static bool check_key(const char *name, Error *error) {
    static const char *const sections[] = {"simulation", "parameters", "camera",
                                           "render",     "window",     "timeline",
                                           "audio",      "controls",   "grids"};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (string_is(name, table[i].param.name)) return true;
    char *section = string_format("%.*s", (int)strcspn(name, "."), name);
    Nearest nearest = {.wrong = section};
    for (size_t i = 0; i < COUNT_OF(sections); i++) nearest_offer(&nearest, sections[i]);
    bool ok = !nearest.distance || fail(error, "unknown section [%s]%s", section, nearest.hint);
    free(section);
    if (!ok) return false;
    nearest = (Nearest){.wrong = name};
    nearest_offer(&nearest, KEY_BEHAVIOUR);
    nearest_offer(&nearest, KEY_LOAD);
    nearest_offer(&nearest, KEY_AUDIO);
    nearest_offer(&nearest, KEY_COLUMNS);
    for (size_t i = 0; i < COUNT_OF(table); i++) nearest_offer(&nearest, table[i].param.name);
    return !nearest.distance || fail(error, "unknown setting '%s'%s", name, nearest.hint);
}

bool settings_suggest(Settings *settings, const Pairs *keys, const char *file, Error *error) {
    array_each (key, keys) {
        if (string_starts(key->name, "parameters.") || string_is(key->name, KEY_BEHAVIOUR) ||
            string_is(key->name, KEY_LOAD) || string_is(key->name, KEY_COLUMNS) ||
            string_starts(key->name, KEY_GRIDS) || score_owns(key->name))
            continue;
        if (!check_key(key->name, error) ||
            !params_set(&settings->named, RANK_SUGGESTED, key->name, key->value, error))
            return error_locate(error, file, key->line);
    }
    settings_refresh(settings);
    return true;
}

static void add_point(Pairs *keys, const char *name, const float point[3]) {
    char *text = string_format("%s, %s, %s", number_float(point[0]).text,
                               number_float(point[1]).text, number_float(point[2]).text);
    if (!string_is(text, "0, 0, 0")) pairs_set(keys, name, text);
    free(text);
}

uint32_t settings_usual_count(const Behaviour *behaviour) {
    uint32_t count = behaviour_info(behaviour)->count;
    return count ? count : BARE_COUNT;
}

// An integrated card is about halfway, in ratio, between a software renderer and a discrete card.
static uint32_t default_count(const Behaviour *behaviour) {
    uint32_t usual = settings_usual_count(behaviour),
             least = behaviour_info(behaviour)->software_count;
    if (!least) least = SOFTWARE_COUNT;
    CardKind kind = behaviour->shader->gpu->kind;
    if (kind == CARD_DISCRETE || least >= usual) return usual;
    if (kind == CARD_SOFTWARE) return least;
    double mean = sqrt((double)usual * least), figure = pow(10, fmax(floor(log10(mean)) - 1, 0));
    return (uint32_t)CLAMP(figure * round(mean / figure), least, usual);
}

bool settings_suggest_behaviour(Settings *settings, const Behaviour *behaviour, Error *error) {
    const motes_plugin_info *info = behaviour_info(behaviour);
    Pairs keys = {0};
    pairs_set(&keys, SETTING(simulation.count), number_double(default_count(behaviour)).text);
    float viewpoint[3];
    if (figures_viewpoint(behaviour, viewpoint))
        add_point(&keys, SETTING(camera.position), viewpoint);
    add_point(&keys, SETTING(camera.position), info->camera_position);
    add_point(&keys, SETTING(camera.target), info->camera_target);
    char *lines = string_copy(info->settings);
    for (char *rest = lines, *value; (value = strsep(&rest, "\n"));) {
        char *name = string_trim(strsep(&value, "="));
        if (*name) pairs_set(&keys, name, value ? string_trim(value) : "");
    }
    if (behaviour->shader->outline.dt > 0)
        pairs_set(&keys, SETTING(simulation.dt), number_double(behaviour->shader->outline.dt).text);
    params_clear(&settings->named, RANK_SUGGESTED);
    bool ok = settings_suggest(settings, &keys, behaviour->path, error);
    free(lines);
    pairs_free(&keys);
    return ok;
}

Look settings_look(const Settings *settings, uint32_t width, uint32_t height) {
    const uint32_t *size = settings->render.size;
    if (!size[0] || !size[1]) size = settings->window.size;
    return (Look){.camera = settings->camera,
                  .render = settings->render,
                  .width = width ? width : size[0],
                  .height = height ? height : size[1]};
}

void settings_inputs(const Settings *settings, uint32_t count, Inputs *inputs) {
    Look look = settings_look(settings, 0, 0);
    camera_matrices(&look.camera, (float)look.width / (float)look.height, inputs->view,
                    inputs->projection);
    inputs->dt = settings->simulation.dt;
    inputs->seed = settings->simulation.seed;
    inputs->watched = (uint32_t)settings->simulation.watch;
    // By default the worst pass that is allowed takes about the same time, whatever the count.
    double budget = settings->simulation.loop_budget;
    if (!settings_is_given(settings, SETTING(simulation.loop_budget)))
        budget = CLAMP(4e11 / count, 1e4, budget);
    inputs->loop_budget = (uint32_t)budget;
}
