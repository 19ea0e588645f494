#include "run/settings.h"

#include "lib/number.h"
#include "render/drawer.h"
#include "run/layer_keys.h"
#include "run/setup.h"

#include <fnmatch.h>
#include <math.h>
#include <strings.h>

enum { BARE_COUNT = 250000, SOFTWARE_COUNT = 20000 };

static const char *const tones[] = {"filmic", "none", NULL};
static const char *const modes[] = {"orbit", "fly", NULL};

// The C type of a member, or of each of its items.
typedef enum { AS_BOOL, AS_INT, AS_LONG, AS_UINT, AS_SIZE, AS_FLOAT, AS_DOUBLE } Storage;

typedef struct {
    size_t offset;
    Storage storage;
    SettingRow setting;
} Row;

// clang-format off
#define STORAGE(member) _Generic(((Settings *)0)->member, bool: AS_BOOL, int32_t: AS_INT, \
    uint32_t: AS_UINT, uint32_t *: AS_UINT, size_t: AS_SIZE, float: AS_FLOAT, float *: AS_FLOAT, \
    double: AS_DOUBLE, int64_t: AS_LONG)
#define ROW(member, value, traits, about, ...) \
    {offsetof(Settings, member), STORAGE(member), {value, traits, {#member, .help = about, __VA_ARGS__}}}
// clang-format on

static const Row table[] = {
    ROW(simulation.count, "250k", SETTING_SAVED | SETTING_FEEDS_HOOKS | SETTING_NEEDS_PLAN,
        "The number of particles", PARAM_WHOLE(1), .form = FORM_COUNT, PARAM_ONLY(1, 4e9)),
    ROW(simulation.seed, "1", SETTING_SAVED | SETTING_FEEDS_HOOKS, "Fixes every random number",
        PARAM_WHOLE(1)),
    ROW(simulation.dt, "1/60", SETTING_SAVED | SETTING_FEEDS_HOOKS, "Simulated seconds in a step",
        PARAM_FLOAT(1), .form = FORM_EXACT, PARAM_ONLY(LEAST_TIME, MOST_TIME)),
    ROW(simulation.speed, "1", SETTING_SAVED | SETTING_SHARED,
        "Simulated seconds in a second of playback", PARAM_FLOAT(1), .form = FORM_EXACT,
        PARAM_ONLY(1e-45, 1e45), PARAM_SLIDER(0.05, 4)),
    ROW(simulation.history, "512MiB", SETTING_NEEDS_PLAN | SETTING_SHARED,
        "GPU memory for copies to rewind to; 0 for none", PARAM_WHOLE(1), .form = FORM_BYTES,
        PARAM_ONLY(0, 1e15)),
    ROW(simulation.loop_budget, "1M", SETTING_SAVED_IF_GIVEN | SETTING_NEEDS_PLAN,
        "Loop iterations for one particle in a pass; 0 for no guard. The default is lower "
        "above 400k particles",
        PARAM_SIGNED, .form = FORM_COUNT, PARAM_ONLY(0, 1e9)),
    ROW(simulation.watch, "-1", 0, "The id of the particle that prints, or -1", PARAM_SIGNED,
        .form = FORM_EXACT, PARAM_ONLY(-1, 4e9)),
    ROW(simulation.fit, "false", SETTING_SAVED_IF_GIVEN,
        "Scale loaded points into the behaviour's space", PARAM_SWITCH),

    ROW(camera.position, "0, 1, 4", SETTING_SAVED | SETTING_VIEWPOINT, "Where the camera is",
        PARAM_FLOAT(3), PARAM_ONLY(-1e15, 1e15)),
    ROW(camera.target, "0, 0, 0", SETTING_SAVED | SETTING_VIEWPOINT,
        "What the camera looks at, and orbits", PARAM_FLOAT(3), PARAM_ONLY(-1e15, 1e15)),
    ROW(camera.fov, "45", SETTING_SAVED | SETTING_VIEWPOINT,
        "The camera's view from top to bottom, in degrees", PARAM_FLOAT(1), PARAM_ONLY(0.1, 170),
        PARAM_SLIDER(10, 120)),
    ROW(camera.roll, "0", SETTING_SAVED | SETTING_VIEWPOINT,
        "How far the camera leans to its right, in degrees", PARAM_FLOAT(1), PARAM_ONLY(-1e6, 1e6),
        PARAM_SLIDER(-180, 180)),
    ROW(camera.mode, "orbit", 0, "How the mouse and keys move the camera", PARAM_CHOICE(modes)),

    ROW(render.look, "glow", SETTING_SAVED, "Added light, lit solids, a liquid, or soft colour",
        PARAM_CHOICE(NULL)),
    ROW(render.exposure, "1", SETTING_SAVED, "Multiplies the light", PARAM_FLOAT(1),
        PARAM_ONLY(0, 1e6), PARAM_SLIDER(0.05, 8)),
    ROW(render.point_size, "1", SETTING_SAVED, "Multiplies the size of particles", PARAM_FLOAT(1),
        PARAM_ONLY(0.001, 1000), PARAM_SLIDER(0.25, 8)),
    ROW(render.bloom, "0.35", SETTING_SAVED | SETTING_SHARED, "How much light spreads",
        PARAM_FLOAT(1), PARAM_ONLY(0, 100), PARAM_SLIDER(0, 2)),
    ROW(render.tone, "filmic", SETTING_SAVED | SETTING_SHARED,
        "Whether bright light rolls off to white, or is clipped", PARAM_CHOICE(tones)),
    ROW(render.alpha, "false", SETTING_SAVED | SETTING_SHARED, "Save pictures with no background",
        PARAM_SWITCH),
    ROW(render.background, "0, 0, 0", SETTING_SAVED | SETTING_SHARED, "A linear colour",
        PARAM_FLOAT(3), .form = FORM_COLOR, PARAM_ONLY(0, 100)),
    ROW(render.markers, "true", SETTING_SAVED, "Draw the plugin's markers", PARAM_SWITCH),
    ROW(render.renderer, "compute", SETTING_SAVED,
        "The compute rasteriser, or GL_POINTS, which only glows", PARAM_CHOICE(NULL)),
    ROW(render.size, "0x0", SETTING_SHARED,
        "The size of saved pictures and video; 0x0 for window.size", PARAM_WHOLE(2),
        .form = FORM_SIZE, PARAM_ONLY(0, 16384)),

    ROW(timeline.fade, "0", SETTING_SAVED_IF_GIVEN,
        "Seconds over which a preset blends in, or a switch fades", PARAM_FLOAT(1),
        .form = FORM_EXACT, PARAM_ONLY(0, MOST_TIME), PARAM_SLIDER(0, 10)),

    ROW(layer.opacity, "1", SETTING_SAVED_IF_GIVEN, "How much of the layer shows", PARAM_FLOAT(1),
        PARAM_ONLY(0, 1), PARAM_SLIDER(0, 1)),
    ROW(layer.position, "0, 0, 0", SETTING_SAVED_IF_GIVEN, "Where the layer's origin is drawn",
        PARAM_FLOAT(3), PARAM_ONLY(-1e15, 1e15)),
    ROW(layer.scale, "1", SETTING_SAVED_IF_GIVEN, "How large the layer is drawn", PARAM_FLOAT(1),
        PARAM_ONLY(1e-15, 1e15), PARAM_SLIDER(0.1, 4)),
    ROW(layer.mute, "false", SETTING_SAVED_IF_GIVEN, "Hide the layer, which runs on", PARAM_SWITCH),
    ROW(layer.solo, "false", SETTING_SAVED_IF_GIVEN, "Hide the layers that are not solo",
        PARAM_SWITCH),

    ROW(window.size, "1280x720", SETTING_OF_WINDOW, "The size of the window", PARAM_WHOLE(2),
        .form = FORM_SIZE, PARAM_ONLY(1, 16384)),
    ROW(window.fullscreen, "false", SETTING_OF_WINDOW, "Fill the screen", PARAM_SWITCH),
    ROW(window.vsync, "true", SETTING_OF_WINDOW, "Wait for the display", PARAM_SWITCH),
};

// A setting of the core's or of a part's.
typedef struct {
    const SettingRow *row;
    const Row *typed; // Null unless it has a member of Settings.
} Listed;

// Every setting, in the order of `Settings.named`. It is filled once, when first needed.
static struct {
    Listed items[SETTINGS_MOST];
    size_t count;
} listed;

static size_t place_in_list(const SettingRow *row) {
    const char *name = row->param.name;
    size_t place = listed.count;
    for (size_t i = 0; i < listed.count; i++) {
        const char *other = listed.items[i].row->param.name;
        if (string_is(other, row->after)) return i + 1;
        bool same_section = !strncmp(other, name, strcspn(name, ".") + 1);
        if (same_section) place = i + 1;
    }
    return place;
}

static void list_setting(const SettingRow *row, const Row *typed) {
    if (listed.count == SETTINGS_MOST) abort();
    size_t at = place_in_list(row);
    memmove(&listed.items[at + 1], &listed.items[at], (listed.count - at) * sizeof(Listed));
    listed.items[at] = (Listed){row, typed};
    listed.count++;
}

static void list_settings(void) {
    if (listed.count) return;
    for (size_t i = 0; i < COUNT_OF(table); i++) list_setting(&table[i].setting, &table[i]);
    drawers_each (drawer, settings)
        for (const SettingRow *row = drawer->settings; row->value; row++) list_setting(row, NULL);
    setup_each (part, settings)
        for (const SettingRow *row = (*part)->settings; row->value; row++) list_setting(row, NULL);
}

void settings_refresh(Settings *settings) {
    for (size_t i = 0; i < listed.count; i++) {
        const Row *typed = listed.items[i].typed;
        if (!typed) continue;
        const Param *param = &settings->named.list.items[i];
        void *member = (char *)settings + typed->offset;
        for (uint32_t c = 0; c < param->type.width; c++) {
            double value = param->values[c];
            switch (typed->storage) {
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

static void **create_data(void) {
    size_t count = 0;
    while (setup_list[count]) count++;
    void **data = (void **)memory_new((count + 1) * sizeof *data);
    setup_each (part, size) data[part - setup_list] = memory_new((*part)->size);
    return data;
}

Settings settings_create(void) {
    list_settings();
    Settings settings = {.data = create_data()};
    for (const Listed *item = listed.items; item < listed.items + listed.count; item++) {
        Param *param = params_add(&settings.named, &item->row->param);
        if (string_is(param->name, SETTING(render.look))) param->choices = look_choices();
        if (string_is(param->name, SETTING(render.renderer))) param->choices = renderer_choices();
        slice_parse(slice_whole(param), item->row->value, false, param->defaults, &(uint32_t){0},
                    &(Error){0});
    }
    params_resolve(&settings.named);
    settings_refresh(&settings);
    return settings;
}

Settings settings_copy(const Settings *settings) {
    Settings copy = *settings;
    copy.named = params_copy(&settings->named);
    copy.data = create_data();
    setup_each (part, copy)
        (*part)->copy(copy.data[part - setup_list], settings->data[part - setup_list]);
    return copy;
}

void settings_free(Settings *settings) {
    params_free(&settings->named);
    if (!settings->data) return;
    setup_each (part, free) (*part)->free(settings->data[part - setup_list]);
    setup_each (part, size) free(settings->data[part - setup_list]);
    free((void *)settings->data);
    settings->data = NULL;
}

void *settings_data(const Settings *settings, const SetupHooks *hooks) {
    size_t index = 0;
    while (setup_list[index] != hooks) index++;
    return settings->data[index];
}

unsigned settings_traits(const char *name) {
    list_settings();
    for (const Listed *item = listed.items; item < listed.items + listed.count; item++)
        if (!strcasecmp(item->row->param.name, name)) return item->row->traits;
    return 0;
}

double settings_number(const Settings *settings, const char *name) {
    return params_values(&settings->named, name)[0];
}

static bool matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

const SetupHooks *settings_entry_keeper(const char *name) {
    setup_each (part, entries)
        for (const char *const *pattern = (*part)->entries; *pattern; pattern++)
            if (matches(*pattern, name)) return *part;
    return NULL;
}

bool settings_is_entry(const char *name) {
    return settings_entry_keeper(name);
}

bool settings_is_left_out(const char *name, const char *value, Error *error) {
    for (const LeftOut *item = parts_left_out; item->words; item++) {
        if (!strchr(item->words, '*') || !matches(item->words, name)) continue;
        fail(error, "this build of motes leaves out %.100s; build it with %s", name, item->options);
        return true;
    }
    // A parameter may be called anything, even as a command is.
    if (!strchr(name, '.')) return false;
    if (parts_explain(name, error)) return true;
    if (!value) return false;
    char *choice = string_format("%s=%s", name, value);
    bool is_left_out = parts_explain(choice, error);
    free(choice);
    return is_left_out;
}

bool settings_is_given(const Settings *settings, const char *name) {
    return pairs_get(&settings->named.ranks[RANK_CHOSEN], name) ||
           pairs_get(&settings->named.ranks[RANK_SUGGESTED], name);
}

bool settings_choose(Settings *settings, const char *name, const char *value, Error *error) {
    if (settings_is_left_out(name, value, error)) return false;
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
    if (params_slice(&behaviour->params, name, &(Slice){0}, &(Error){0})) return true;
    list_settings();
    for (const Listed *item = listed.items; item < listed.items + listed.count; item++) {
        const char *setting = item->row->param.name;
        if (!strcasecmp(strchr(setting, '.') + 1, name))
            return fail(error, "unknown parameter '%s'; did you mean '%s'?", name, setting);
    }
    return true;
}

// The keys that a scene can have. A pattern stands for several.
static Strings list_keys(void) {
    static const char *const others[] = {KEY_BEHAVIOUR,  KEY_LOAD,        KEY_COLUMNS,
                                         "parameters.*", (KEY_GRIDS "*"), (KEY_LAYERS "*")};
    Strings keys = {0};
    for (size_t i = 0; i < COUNT_OF(others); i++) strings_add(&keys, others[i]);
    setup_each (part, entries)
        for (const char *const *pattern = (*part)->entries; *pattern; pattern++)
            if (strchr(*pattern, '.')) strings_add(&keys, *pattern);
    for (const Listed *item = listed.items; item < listed.items + listed.count; item++)
        strings_add(&keys, item->row->param.name);
    return keys;
}

static char *section_of(const char *key) {
    return string_before(key, ".");
}

// What is wrong with a key that params_set would not know how to explain.
static bool check_key(const char *name, Error *error) {
    for (const Listed *item = listed.items; item < listed.items + listed.count; item++)
        if (string_is(name, item->row->param.name)) return true;
    char *section = section_of(name);
    Nearest nearest_section = {.wrong = section}, nearest_key = {.wrong = name};
    Strings keys = list_keys();
    array_each (key, &keys) {
        char *known_section = section_of(*key);
        nearest_offer(&nearest_section, known_section);
        free(known_section);
        if (!strchr(*key, '*')) nearest_offer(&nearest_key, *key);
    }
    bool ok = true;
    if (nearest_section.distance)
        ok = fail(error, "unknown section [%s]%s", section, nearest_section.hint);
    else if (nearest_key.distance)
        ok = fail(error, "unknown setting '%s'%s", name, nearest_key.hint);
    strings_free(&keys);
    free(section);
    return ok;
}

static bool is_no_setting(const char *key) {
    return string_starts(key, "parameters.") || string_starts(key, KEY_GRIDS) ||
           string_is(key, KEY_BEHAVIOUR) || string_is(key, KEY_LOAD) ||
           string_is(key, KEY_COLUMNS) || layer_keys_has(key) || settings_is_entry(key);
}

bool settings_suggest(Settings *settings, const Pairs *keys, const char *file, Error *error) {
    array_each (key, keys) {
        if (is_no_setting(key->name) || settings_is_left_out(key->name, key->value, &(Error){0}))
            continue;
        if (!check_key(key->name, error) ||
            !params_set(&settings->named, RANK_SUGGESTED, key->name, key->value, error))
            return error_locate(error, file, key->line);
    }
    settings_refresh(settings);
    return true;
}

void settings_suggest_point(Pairs *keys, const char *name, const float point[3]) {
    char *text = string_format("%s, %s, %s", number_float(point[0]).text,
                               number_float(point[1]).text, number_float(point[2]).text);
    if (!string_is(text, "0, 0, 0")) pairs_set(keys, name, text);
    free(text);
}

uint32_t settings_usual_count(const Behaviour *behaviour) {
    if (behaviour_info(behaviour)->count) return behaviour_info(behaviour)->count;
    Pairs keys = {0};
    setup_each (part, suggest) (*part)->suggest(behaviour, &keys);
    const char *text = pairs_get(&keys, SETTING(simulation.count));
    double count = 0;
    bool is_given = text && number_parse_count(text, &count) && count <= UINT32_MAX;
    pairs_free(&keys);
    return is_given ? (uint32_t)count : BARE_COUNT;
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
    setup_each (part, suggest) (*part)->suggest(behaviour, &keys);
    pairs_set(&keys, SETTING(simulation.count), number_double(default_count(behaviour)).text);
    settings_suggest_point(&keys, SETTING(camera.position), info->camera_position);
    settings_suggest_point(&keys, SETTING(camera.target), info->camera_target);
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
                  .settings = &settings->named,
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
