#include "app/settings.h"

#include "base/number.h"

#include <strings.h>

enum { BARE_COUNT = 250000, SOFTWARE_COUNT = 20000 };

static const char *const looks[] = {"glow", "solid", NULL};
static const char *const renderers[] = {"compute", "points", NULL};
static const char *const modes[] = {"orbit", "fly", NULL};

#define FLOAT(width) .type = {SCALAR_FLOAT, width}
#define WHOLE(width) .type = {SCALAR_UINT, width}
#define SWITCH .type = {SCALAR_BOOL, 1}
#define CHOICE(list) WHOLE(1), .form = FORM_CHOICE, .choices = (list)
#define SLIDER(from, to) .has_range = true, .low = (from), .high = (to)
#define ONLY(from, to) .least = (from), .most = (to)

static const struct {
    Param param;
    const char *value;
} table[] = {
    {{"simulation.count", WHOLE(1), .form = FORM_COUNT, ONLY(1, 4e9),
      .help = "The number of particles"},
     "250k"},
    {{"simulation.seed", WHOLE(1), .help = "Fixes every random number"}, "1"},
    {{"simulation.dt", FLOAT(1), .form = FORM_EXACT, ONLY(1e-12, 1e12),
      .help = "Simulated seconds in a step"},
     "1/60"},
    {{"simulation.speed", FLOAT(1), .form = FORM_EXACT, ONLY(1e-12, 1e12), SLIDER(0.05, 4),
      .help = "Simulated seconds in a second of playback"},
     "1"},
    {{"simulation.history", WHOLE(1), .form = FORM_BYTES, ONLY(0, 1e15),
      .help = "GPU memory for copies to rewind to; 0 for none"},
     "512MiB"},
    {{"simulation.loop_budget", .type = {SCALAR_INT, 1}, .form = FORM_COUNT, ONLY(0, 1e9),
      .help = "Loop iterations for one particle in a pass; 0 for no guard. Unset, it falls above "
              "400k particles"},
     "1M"},
    {{"simulation.watch", .type = {SCALAR_INT, 1},
      .help = "The id of the particle that prints, or -1"},
     "-1"},
    {{"simulation.fit", SWITCH, .help = "Scale a loaded cloud into the behaviour's space"},
     "false"},
    {{"camera.position", FLOAT(3), ONLY(-1e15, 1e15), .help = "Where the camera is"}, "0, 1, 4"},
    {{"camera.target", FLOAT(3), ONLY(-1e15, 1e15), .help = "What it looks at, and orbits"},
     "0, 0, 0"},
    {{"camera.fov", FLOAT(1), ONLY(0.1, 170), SLIDER(10, 120),
      .help = "Its view from top to bottom, in degrees"},
     "45"},
    {{"camera.mode", CHOICE(modes), .help = "How the mouse and keys move it"}, "orbit"},
    {{"render.look", CHOICE(looks), .help = "Added light, or lit spheres"}, "glow"},
    {{"render.exposure", FLOAT(1), ONLY(0, 1e6), SLIDER(0.05, 8), .help = "Multiplies the light"},
     "1"},
    {{"render.point_size", FLOAT(1), ONLY(0.001, 1000), SLIDER(0.25, 8),
      .help = "Multiplies the size of particles"},
     "1"},
    {{"render.bloom", FLOAT(1), ONLY(0, 100), SLIDER(0, 2), .help = "How much light spreads"},
     "0.35"},
    {{"render.trails", FLOAT(1), ONLY(0, 1e6), SLIDER(0, 2),
      .help = "Seconds in which a trail fades to a tenth"},
     "0"},
    {{"render.background", FLOAT(3), .form = FORM_COLOR, ONLY(0, 100), .help = "A linear colour"},
     "0, 0, 0"},
    {{"render.markers", SWITCH, .help = "Draw the plugin's markers"}, "true"},
    {{"render.renderer", CHOICE(renderers),
      .help = "The compute rasteriser, or GL_POINTS, which only glows"},
     "compute"},
    {{"render.size", WHOLE(2), .form = FORM_SIZE, ONLY(0, 16384),
      .help = "Of saved pictures and video; 0x0 for window.size"},
     "0x0"},
    {{"window.size", WHOLE(2), .form = FORM_SIZE, ONLY(1, 16384), .help = "Of the window"},
     "1280x720"},
    {{"window.fullscreen", SWITCH, .help = "Fill the screen"}, "false"},
    {{"window.vsync", SWITCH, .help = "Wait for the display"}, "true"},
    {{"window.panel", SWITCH, .help = "Show the control panel"}, "true"},
};

Params settings_create(void) {
    Params settings = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        Param *param = params_add(&settings, &table[i].param);
        slice_parse((Slice){param, 0, param_size(param)}, table[i].value, false, param->defaults,
                    &(uint32_t){0}, &(Error){0});
    }
    params_resolve(&settings);
    return settings;
}

double settings_number(const Params *settings, const char *name) {
    return params_values(settings, name)[0];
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
    static const char *const sections[] = {"simulation", "parameters", "camera", "render",
                                           "window"};
    char *section = string_format("%.*s", (int)strcspn(name, "."), name);
    Nearest nearest = {.wrong = section};
    for (size_t i = 0; i < COUNT_OF(sections); i++) nearest_offer(&nearest, sections[i]);
    bool ok = !nearest.distance || fail(error, "unknown section [%s]%s", section, nearest.hint);
    free(section);
    if (!ok) return false;
    nearest = (Nearest){.wrong = name};
    nearest_offer(&nearest, "simulation.behaviour");
    nearest_offer(&nearest, "simulation.load");
    for (size_t i = 0; i < COUNT_OF(table); i++) nearest_offer(&nearest, table[i].param.name);
    return !nearest.distance || fail(error, "unknown setting '%s'%s", name, nearest.hint);
}

bool settings_suggest(Params *settings, const Pairs *keys, const char *file, Error *error) {
    array_each (key, keys) {
        if (string_starts(key->name, "parameters.") ||
            string_is(key->name, "simulation.behaviour") || string_is(key->name, "simulation.load"))
            continue;
        if (!check_key(key->name, error) ||
            !params_set(settings, LAYER_SUGGESTED, key->name, key->value, error))
            return error_locate(error, file, key->line);
    }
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

bool settings_suggest_behaviour(Params *settings, const Behaviour *behaviour, Error *error) {
    const motes_plugin_info *info = behaviour_info(behaviour);
    Pairs keys = {0};
    uint32_t count = settings_usual_count(behaviour);
    if (behaviour->shader->gpu->software)
        count = MIN(count, info->software_count ? info->software_count : SOFTWARE_COUNT);
    pairs_set(&keys, "simulation.count", number_double(count).text);
    add_point(&keys, "camera.position", info->camera_position);
    add_point(&keys, "camera.target", info->camera_target);
    char *lines = string_copy(info->settings);
    for (char *rest = lines, *value; (value = strsep(&rest, "\n"));) {
        char *name = string_trim(strsep(&value, "="));
        if (*name) pairs_set(&keys, name, value ? string_trim(value) : "");
    }
    if (behaviour->shader->outline.dt > 0)
        pairs_set(&keys, "simulation.dt", number_double(behaviour->shader->outline.dt).text);
    bool ok = settings_suggest(settings, &keys, behaviour->path, error);
    free(lines);
    pairs_free(&keys);
    return ok;
}

void settings_pin(Params *settings, const char *name) {
    Slice slice;
    Text text = {0};
    Error ignored = {0};
    params_slice(settings, name, &slice, &ignored);
    slice_format(slice, slice.param->values, &text);
    params_set(settings, LAYER_CHOSEN, name, text.data, &ignored);
    text_free(&text);
}

static void read_floats(const Params *settings, const char *name, int count, float *out) {
    for (int i = 0; i < count; i++) out[i] = (float)params_values(settings, name)[i];
}

Look settings_look(const Params *settings, uint32_t width, uint32_t height) {
    const double *size = params_values(settings, "render.size");
    if (size[0] == 0 || size[1] == 0) size = params_values(settings, "window.size");
    Look look = {.width = width ? width : (uint32_t)size[0],
                 .height = height ? height : (uint32_t)size[1],
                 .gl_points = settings_number(settings, "render.renderer") != 0,
                 .markers = settings_number(settings, "render.markers") != 0};
    look.solid = !look.gl_points && settings_number(settings, "render.look") != 0;
    read_floats(settings, "camera.position", 3, look.camera.position);
    read_floats(settings, "camera.target", 3, look.camera.target);
    read_floats(settings, "camera.fov", 1, &look.camera.fov);
    read_floats(settings, "render.point_size", 1, &look.point_size);
    read_floats(settings, "render.exposure", 1, &look.exposure);
    read_floats(settings, "render.bloom", 1, &look.bloom);
    read_floats(settings, "render.trails", 1, &look.trails);
    read_floats(settings, "render.background", 3, look.background);
    return look;
}

void settings_inputs(const Params *settings, uint32_t count, Inputs *inputs) {
    Look look = settings_look(settings, 0, 0);
    camera_matrices(&look.camera, (float)look.width / (float)look.height, inputs->view,
                    inputs->projection);
    inputs->dt = settings_number(settings, "simulation.dt");
    inputs->seed = (uint32_t)settings_number(settings, "simulation.seed");
    inputs->watched = (uint32_t)(int32_t)settings_number(settings, "simulation.watch");
    // By default the worst pass that is allowed takes about the same time, whatever the count.
    const char *name = "simulation.loop_budget";
    double budget = settings_number(settings, name);
    if (!pairs_get(&settings->layers[LAYER_CHOSEN], name) &&
        !pairs_get(&settings->layers[LAYER_SUGGESTED], name))
        budget = CLAMP(4e11 / count, 1e4, budget);
    inputs->budget = (uint32_t)budget;
}
