#include "control/options.h"

#include "formats/formats.h"
#include "lib/number.h"
#include "lib/path.h"
#include "run/layer_keys.h"
#include "run/numbered.h"
#include "run/save.h"

#include <ctype.h>
#include <strings.h>

bool option_read_whole(const Option *option, const char *text, double least, double most,
                       uint64_t *out, Error *error) {
    double value = 0;
    if (!number_parse_count(text, &value) || value < least || value > most)
        return fail(error, "%s takes a whole number from %.0f to %.0f, not '%s'", option->name,
                    least, most, text);
    *out = (uint64_t)value;
    return true;
}

char *option_read_pair(const Option *option, const char *text, const char **value, Error *error) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text) {
        fail(error, "%s takes %s, not '%s'", option->name, option->value, text);
        return NULL;
    }
    *value = equals + 1;
    return string_format("%.*s", (int)(equals - text), text);
}

void options_add_result(Options *options, const char *name) {
    const char *path = options_get(options, name);
    if (!path) return;
    if (!pairs_get(&options->written, name)) options->ongoing++;
    pairs_set(&options->written, name, path);
}

static bool add_setting(Options *options, const char *name, const char *value, Error *error) {
    Settings settings = settings_create();
    bool ok = settings_choose(&settings, name, value, error);
    // By the name as the table of settings spells it.
    if (ok) pairs_set(&options->flags, settings.named.ranks[RANK_CHOSEN].items[0].name, value);
    settings_free(&settings);
    return ok;
}

// A setting can be checked now. A parameter has to wait for its behaviour.
static bool add_flag(Options *options, const char *name, const char *value, Error *error) {
    if (!strcasecmp(name, KEY_BEHAVIOUR))
        options->target = value;
    else if (!strcasecmp(name, KEY_LOAD))
        options->load = value;
    else if (!strcasecmp(name, KEY_COLUMNS))
        options->columns = value;
    else if (!layer_keys_has(name) && !settings_is_entry(name) && settings_route(&name))
        return add_setting(options, name, value, error);
    else
        pairs_set(&options->flags, name, value);
    return true;
}

static bool take_set(Options *options, const Option *option, const char *text, Error *error) {
    const char *value = NULL;
    char *name = option_read_pair(option, text, &value, error);
    if (!name) return false;
    char *key = layer_keys_tidy(string_trim(name));
    bool ok = add_flag(options, key, value, error);
    free(key);
    free(name);
    return ok;
}

static bool take_layer(Options *options, const Option *option, const char *text, Error *error) {
    const char *target = NULL;
    char *name = option_read_pair(option, text, &target, error);
    if (!name) return false;
    char *key = string_format(KEY_LAYERS "%s", name);
    for (char *c = key; *c; c++) *c = (char)tolower((unsigned char)*c);
    pairs_set(&options->flags, key, target);
    free(key);
    free(name);
    return true;
}

static bool take_gpu(Options *options, const Option *option, const char *text, Error *error) {
    uint64_t device = 0;
    if (!option_read_whole(option, text, 0, 1000, &device, error)) return false;
    options->gpu.device = (int)device;
    return true;
}

static bool take_steps(Options *options, const Option *option, const char *text, Error *error) {
    options->has_steps = true;
    return option_read_whole(option, text, 0, 1e15, &options->steps, error);
}

static bool take_save(Options *options, const Option *option, const char *path, Error *error) {
    (void)option;
    strings_add(&options->saves, path);
    return save_check_path(path, error);
}

static const Option core_options[] = {
    {"--count", "N", "Particles: 50000, 500k or 2M", .setting = SETTING(simulation.count),
     .letter = "-n"},
    {"--set", "NAME=VALUE",
     "A parameter or a setting: gravity=0,-1,0  masses[2]=5  render.look=solid", take_set},
    {"--layer", "NAME=TARGET", "Run another behaviour or scene as a layer", take_layer},
    {"--seed", "S", "Fixes every random number", .setting = SETTING(simulation.seed)},
    {"--dt", "SECONDS", "The time step (1/60, or the behaviour's own)",
     .setting = SETTING(simulation.dt)},
    {"--size", "WxH", "The size of the window, and of pictures unless render.size is set",
     .setting = SETTING(window.size)},
    {"--paused", NULL, "Start paused"},
    {"--history", "SIZE", "GPU memory for rewinding (512MiB); 0 for none",
     .setting = SETTING(simulation.history)},
    {"--watch", "ID", "The particle for which motes_print prints",
     .setting = SETTING(simulation.watch)},
    {"--headless", NULL, "No window"},
    {"--gpu", "N", "Which GPU a headless run uses, from 0", take_gpu},
    {"--steps", "N", "Take N steps, save, and exit", take_steps},
    {"--load", "FILE", "Start from points, a mesh or a snapshot", .setting = KEY_LOAD},
    {"--columns", "A,B,...", "Name that file's columns: x,y,z,-,red,green,blue",
     .setting = KEY_COLUMNS},
    {"--fit", NULL, "Scale the loaded points into the behaviour's space",
     .setting = SETTING(simulation.fit)},
    {"--save", "FILE", "At the end, or as it goes if numbered like out/%05d.vtp; repeatable",
     take_save},
    {"--commands", "FILE", "Run commands and reply in JSON; - for standard input"},
    {"--output", "[DISPLAY]", "A second window with the picture alone, filling that display"},
    {"--no-fast-paths", NULL, "Use the plainest GPU code, to rule out a driver's bug"},
    {"--help", NULL, "This text", .letter = "-h"},
    {"--version", NULL, "The version"},
};

typedef ARRAY(Option) OptionList;

// The core's and the services', in the order of --help.
static OptionList list_options(void) {
    OptionList list = {0};
    for (const Option *core = core_options; core < core_options + COUNT_OF(core_options); core++) {
        array_push(&list, *core);
        services_with (service, options)
            for (const Option *option = service->options; option->name; option++)
                if (string_is(option->after ? option->after : "--output", core->name))
                    array_push(&list, *option);
    }
    return list;
}

void options_describe(Text *out) {
    OptionList list = list_options();
    array_each (option, &list) {
        char *form = string_format("%s%s%s %s", option->letter ? option->letter : "  ",
                                   option->letter ? ", " : "  ", option->name,
                                   option->value ? option->value : "");
        text_format(out, "  %-22s  %s\n", form, option->help);
        free(form);
    }
    array_free(&list);
    text_add(out, "\nSaved files end in ");
    save_list_formats(out);
    text_add(out, ".\nPoints load from");
    formats_spell(JOB_LOAD_POINTS, out);
    text_add(out, ".\n");
}

// `length` is that of the name at the start of `text`.
static const Option *find_option(const OptionList *list, const char *text, size_t length,
                                 Error *error) {
    char *name = string_format("%.*s", (int)length, text);
    Nearest nearest = {.wrong = text};
    const Option *found = NULL;
    array_each (option, list) {
        if (string_is(name, option->name) || string_is(name, option->letter)) found = option;
        nearest_offer(&nearest, option->name);
    }
    if (!found && !parts_explain(name, error))
        fail(error, "unknown option '%s'%s", text, nearest.hint);
    free(name);
    return found;
}

static bool apply(Options *options, const Option *option, const char *value, Error *error) {
    array_push(&options->given, (Pair){string_copy(option->name), string_copy(value)});
    if (option->setting) return add_flag(options, option->setting, value, error);
    return !option->take || option->take(options, option, value, error);
}

// The word after --output is a display if it is a number, or if it cannot be the target.
static bool names_display(const Options *options, const char *next) {
    return *next != '-' && (options->target || !next[strspn(next, "0123456789")]);
}

// Takes one option, with its value after an equals sign or in the next argument.
static bool read_option(Options *options, const OptionList *list, char ***argument, char **end,
                        Error *error) {
    const char *text = **argument;
    int length = text[1] == '-' ? (int)strcspn(text, "=") : 2;
    const Option *option = find_option(list, text, (size_t)length, error);
    if (!option) return false;

    const char *attached = text + length;
    if (!option->value) {
        if (*attached) return fail(error, "%.*s takes no value", length, text);
        return apply(options, option, "true", error);
    }
    if (*attached) return apply(options, option, *attached == '=' ? attached + 1 : attached, error);

    const char *next = *argument + 1 < end ? (*argument)[1] : NULL;
    if (string_is(option->name, "--output") && !(next && names_display(options, next)))
        return apply(options, option, "", error);
    if (!next) return fail(error, "%.*s needs a value: %s", length, text, option->value);
    ++*argument;
    return apply(options, option, next, error);
}

static bool read_arguments(Options *options, int count, char **arguments, Error *error) {
    OptionList list = list_options();
    bool ok = true, options_ended = false;
    for (char **argument = arguments; ok && argument < arguments + count; argument++) {
        if (!options_ended && string_is(*argument, "--"))
            options_ended = true;
        else if (!options_ended && (*argument)[0] == '-' && (*argument)[1])
            ok = read_option(options, &list, &argument, arguments + count, error);
        else if (options->target)
            ok = fail(error, "motes runs one thing at a time, not both '%s' and '%s'",
                      options->target, *argument);
        else
            options->target = *argument;
    }
    array_free(&list);
    return ok;
}

// A file that is written from the start would destroy an input, or be lost to a save.
static bool check_not_shared(const Options *options, const Pair *written, Error *error) {
    const char *path = written->value;
    bool shared = path_is_same(path, options->load) || path_is_same(path, options->target) ||
                  path_is_same(path, options->commands);
    array_each (other, &options->written)
        if (other != written) shared |= path_is_same(path, other->value);
    array_each (file, &options->read) shared |= path_is_same(path, *file);
    array_each (file, &options->saves) shared |= path_is_same(path, *file);
    array_each (table, &options->loaded_tables) shared |= path_is_same(path, table->value);
    if (!shared) return true;
    return fail(error, "%s would overwrite %s; give it a file of its own", written->name, path);
}

static bool check_together(Options *options, Error *error) {
    if (options->has_steps && options->commands)
        return fail(error, "--steps cannot go with --commands, which has `step N`");
    if (options->gpu.device >= 0 && !options->gpu.headless)
        return fail(error, "--gpu is for --headless runs");
    if (options->output && options->gpu.headless)
        return fail(error, "--output opens a window, so it cannot go with --headless");
    array_each (path, &options->saves)
        if (numbered_is_pattern(*path) && parts_explain("numbered saves", error)) return false;
    services_with (service, check_options)
        if (!service->check_options(options, error)) return false;

    bool moves =
        options->has_steps || options->commands || options->is_live || !options->gpu.headless;
    if (!moves && options->ongoing)
        return fail(error, "a headless run that writes as it goes needs an end: add --steps N");
    array_each (written, &options->written)
        if (!check_not_shared(options, written, error)) return false;
    return true;
}

bool options_parse(Options *options, int count, char **arguments, Error *error) {
    *options = (Options){.gpu.device = -1};
    if (!read_arguments(options, count, arguments, error)) return false;
    options->commands = options_get(options, "--commands");
    options->output = options_get(options, "--output");
    options->gpu.headless = options_get(options, "--headless");
    options->gpu.plain = options_get(options, "--no-fast-paths");
    options->paused = options_get(options, "--paused");
    options->help = options_get(options, "--help");
    options->version = options_get(options, "--version");
    options->is_batch = options->has_steps && options->gpu.headless;
    return options->help || options->version || check_together(options, error);
}

const char *options_get(const Options *options, const char *name) {
    const char *last = NULL;
    array_each (option, &options->given)
        if (string_is(option->name, name)) last = option->value;
    return last;
}

Request options_request(const Options *options) {
    return (Request){.target = options->target,
                     .load = options->load,
                     .columns = options->columns,
                     .grids = &options->loaded_tables,
                     .flags = &options->flags};
}

size_t options_count_results(const Options *options) {
    size_t count = options->ongoing;
    array_each (path, &options->saves)
        if (!numbered_is_pattern(*path)) count++;
    return count;
}

void options_free(Options *options) {
    pairs_free(&options->given);
    pairs_free(&options->flags);
    strings_free(&options->saves);
    pairs_free(&options->loaded_tables);
    pairs_free(&options->saved_tables);
    strings_free(&options->read);
    pairs_free(&options->written);
}
