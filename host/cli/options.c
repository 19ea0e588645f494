#include "cli/options.h"
#include "parts/sound/source.h"

#include "base/number.h"
#include "base/path.h"
#include "parts/points/points.h"
#include "run/save.h"

#include <strings.h>

typedef enum {
    SHORT_FOR, // A setting.
    SET,
    STEPS,
    LOAD,
    COLUMNS,
    LOAD_GRID,
    SAVE_GRID,
    RESUME,
    SAVE,
    EVERY,
    LOG,
    JOURNAL,
    RECORD,
    FPS,
    COMMANDS,
    OSC,
    MIDI,
    OUTPUT,
    HEADLESS,
    GPU,
    PLAIN,
    PAUSED,
    HELP,
    VERSION
} Action;

static const struct {
    const char *name, *letter, *value;
    Action action;
    const char *setting, *help;
} table[] = {
    {"--count", "-n", "N", SHORT_FOR, SETTING(simulation.count), "Particles: 50000, 500k or 2M"},
    {"--set", NULL, "NAME=VALUE", SET, NULL,
     "A parameter or a setting: gravity=0,-1,0  masses[2]=5  render.look=solid"},
    {"--seed", NULL, "S", SHORT_FOR, SETTING(simulation.seed), "Fixes every random number"},
    {"--dt", NULL, "SECONDS", SHORT_FOR, SETTING(simulation.dt),
     "The time step (1/60, or the behaviour's own)"},
    {"--size", NULL, "WxH", SHORT_FOR, SETTING(window.size),
     "Of the window, and of pictures unless render.size is set"},
    {"--paused", NULL, NULL, PAUSED, NULL, "Start paused"},
    {"--history", NULL, "SIZE", SHORT_FOR, SETTING(simulation.history),
     "GPU memory for rewinding (512MiB); 0 for none"},
    {"--watch", NULL, "ID", SHORT_FOR, SETTING(simulation.watch),
     "The particle for which motes_print prints"},
    {"--headless", NULL, NULL, HEADLESS, NULL, "No window"},
    {"--gpu", NULL, "N", GPU, NULL, "Which GPU a headless run uses, from 0"},
    {"--steps", NULL, "N", STEPS, NULL, "Take N steps, save, and exit"},
    {"--load", NULL, "FILE", LOAD, NULL,
     "Start from points (text, .ply, .npy), a mesh or a snapshot"},
    {"--columns", NULL, "A,B,...", COLUMNS, NULL,
     "Name that file's columns: x,y,z,-,red,green,blue"},
    {"--load-grid", NULL, "NAME=FILE", LOAD_GRID, NULL,
     "Start a grid from .csv or .npy; repeatable"},
    {"--resume", NULL, NULL, RESUME, NULL, "Go on from the last run that a window saved by itself"},
    {"--fit", NULL, NULL, SHORT_FOR, SETTING(simulation.fit),
     "Scale the loaded points into the behaviour's space"},
    {"--save", NULL, "FILE", SAVE, NULL,
     "At the end, or as it goes if numbered like out/%05d.vtp; repeatable"},
    {"--save-grid", NULL, "NAME=FILE", SAVE_GRID, NULL, "The same for a grid: .csv, .npy or .vti"},
    {"--log", NULL, "FILE.csv", LOG, NULL, "Write every field's statistics as it goes"},
    {"--every", NULL, "N", EVERY, NULL,
     "Steps between numbered saves, and between rows of the log (1)"},
    {"--record", NULL, "FILE", RECORD, NULL,
     "Video: .mp4, .webm, .gif, .mov, or numbered like out/%05d.png"},
    {"--fps", NULL, "N", FPS, NULL, "Recorded frames in a second of playback (60)"},
    {"--commands", NULL, "FILE", COMMANDS, NULL,
     "Run commands and reply in JSON; - for standard input"},
    {"--osc", NULL, "[HOST:]PORT", OSC, NULL,
     "Take OSC messages, on loopback unless a host is given"},
    {"--midi", NULL, "PORT", MIDI, NULL,
     "Take MIDI from the ports with that in their name, or all"},
    {"--audio", NULL, "FILE|input", SHORT_FOR, KEY_AUDIO,
     "Listen to a file, or to a capture device"},
    {"--output", NULL, "[DISPLAY]", OUTPUT, NULL,
     "A second window with the picture alone, filling that display"},
    {"--journal", NULL, "FILE", JOURNAL, NULL,
     "Write down what is done to the run, for --commands to play again"},
    {"--no-fast-paths", NULL, NULL, PLAIN, NULL,
     "Use the plainest GPU code, to rule out a driver's bug"},
    {"--help", "-h", NULL, HELP, NULL, "This text"},
    {"--version", NULL, NULL, VERSION, NULL, "The version"},
};

void options_describe(Text *out) {
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        char *form = string_format("%s%s%s %s", table[i].letter ? table[i].letter : "  ",
                                   table[i].letter ? ", " : "  ", table[i].name,
                                   table[i].value ? table[i].value : "");
        text_format(out, "  %-23s %s\n", form, table[i].help);
        free(form);
    }
    text_add(out, "\nSaved files end in ");
    save_list_formats(out);
    text_add(out, ".\n");
}

// A setting can be checked now. A parameter has to wait for its behaviour.
static bool add_flag(Options *options, const char *name, const char *value, Error *error) {
    if (!strcasecmp(name, KEY_BEHAVIOUR)) return options->target = value, true;
    if (!strcasecmp(name, KEY_LOAD)) return options->load = value, true;
    if (!strcasecmp(name, KEY_COLUMNS)) return options->columns = value, true;
    if (settings_is_entry(name)) {
        pairs_set(&options->flags, strcasecmp(name, KEY_AUDIO) ? name : KEY_AUDIO, value);
        return true;
    }
    Settings settings = settings_create();
    bool is_setting = settings_route(&name),
         ok = !is_setting || settings_choose(&settings, name, value, error);
    if (ok)
        pairs_set(&options->flags,
                  is_setting ? settings.named.ranks[RANK_CHOSEN].items[0].name : name, value);
    settings_free(&settings);
    return ok;
}

static bool add_assignment(Options *options, const char *text, Error *error) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text) return fail(error, "--set takes NAME=VALUE, not '%s'", text);
    char *name = string_format("%.*s", (int)(equals - text), text);
    bool ok = add_flag(options, string_trim(name), equals + 1, error);
    free(name);
    return ok;
}

static bool add_grid_file(Options *options, size_t row, const char *text, Error *error) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return fail(error, "%s takes NAME=FILE, not '%s'", table[row].name, text);
    char *name = string_format("%.*s", (int)(equals - text), text);
    const char *path = equals + 1;
    OutputOptions *outputs = &options->outputs;
    bool ok = true;
    if (table[row].action == LOAD_GRID) {
        pairs_set(&options->grids, name, path);
    } else {
        ok = points_check_grid_path(path, error);
        strings_add(&outputs->saves, path);
        pairs_set(&outputs->grids, path, name);
    }
    free(name);
    return ok;
}

static bool read_whole(const char *flag, const char *text, double least, double most, uint64_t *out,
                       Error *error) {
    double value = 0;
    if (!number_parse_count(text, &value) || value < least || value > most)
        return fail(error, "%s takes a whole number from %.0f to %.0f, not '%s'", flag, least, most,
                    text);
    *out = (uint64_t)value;
    return true;
}

static bool apply(Options *options, size_t row, const char *value, Error *error) {
    OutputOptions *outputs = &options->outputs;
    const char *flag = table[row].name;
    uint64_t device = 0;
    switch (table[row].action) {
    case SHORT_FOR: return add_flag(options, table[row].setting, value, error);
    case SET: return add_assignment(options, value, error);
    case STEPS:
        return options->has_steps = read_whole(flag, value, 0, 1e15, &options->steps, error);
    case EVERY: return read_whole(flag, value, 1, 1e15, &outputs->every, error);
    case SAVE: strings_add(&outputs->saves, value); return save_check_path(value, error);
    case RECORD: return video_check_path(outputs->record = value, error);
    case LOG:
        return path_has_extension(outputs->log = value, ".csv") ||
               fail(error, "--log writes a .csv file, not '%s'", value);
    case FPS:
        return (number_parse(value, &outputs->fps) && outputs->fps >= 0.01 &&
                outputs->fps <= 1000) ||
               fail(error, "--fps takes a number from 0.01 to 1000, not '%s'", value);
    case GPU:
        if (!read_whole(flag, value, 0, 1000, &device, error)) return false;
        options->gpu.device = (int)device;
        break;
    case LOAD_GRID:
    case SAVE_GRID: return add_grid_file(options, row, value, error);
    case LOAD: options->load = value; break;
    case COLUMNS: options->columns = value; break;
    case RESUME: options->resume = true; break;
    case COMMANDS: options->commands = value; break;
    case JOURNAL: outputs->journal = value; break;
    case OSC: options->osc = value; break;
    case MIDI: options->midi = value; break;
    case OUTPUT: options->output = value; break;
    case HEADLESS: options->gpu.headless = true; break;
    case PLAIN: options->gpu.plain = true; break;
    case PAUSED: options->paused = true; break;
    case HELP: options->help = true; break;
    case VERSION: options->version = true; break;
    }
    return true;
}

// The word after --output is a display if it is a number, or if it cannot be the target.
static bool names_display(const Options *options, const char *next) {
    return *next != '-' && (options->target || !next[strspn(next, "0123456789")]);
}

// Takes one flag, with its value after an equals sign or in the next argument.
static bool read_flag(Options *options, char ***argument, char **end, Error *error) {
    const char *text = **argument;
    size_t length = text[1] == '-' ? strcspn(text, "=") : 2;
    Nearest nearest = {.wrong = text};
    for (size_t row = 0; row < COUNT_OF(table); row++) {
        const char *name = text[1] == '-' ? table[row].name : table[row].letter;
        nearest_offer(&nearest, table[row].name);
        if (!name || strlen(name) != length || strncmp(text, name, length) != 0) continue;
        const char *value = text[length] ? text + length + (text[length] == '=') : NULL;
        if (!table[row].value)
            return value ? fail(error, "%s takes no value", name)
                         : apply(options, row, "true", error);
        bool is_last = *argument + 1 == end;
        if (!value && table[row].action == OUTPUT &&
            (is_last || !names_display(options, (*argument)[1])))
            value = "";
        if (!value && is_last) return fail(error, "%s needs a value: %s", name, table[row].value);
        return apply(options, row, value ? value : *++*argument, error);
    }
    return fail(error, "unknown option '%s'%s", text, nearest.hint);
}

// These files are written from the start, so they would destroy an input or be lost to a save.
static bool check_not_shared(const Options *options, Error *error) {
    const OutputOptions *outputs = &options->outputs;
    const char *flags[] = {"--log", "--journal", "--record"};
    const char *paths[] = {outputs->log,
                           outputs->journal,
                           outputs->record,
                           options->load,
                           options->target,
                           options->commands,
                           pairs_get(&options->flags, KEY_AUDIO)};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        bool shared = false;
        for (size_t other = i + 1; other < COUNT_OF(paths); other++)
            shared |= path_is_same(paths[i], paths[other]);
        array_each (save, &outputs->saves) shared |= path_is_same(paths[i], *save);
        array_each (grid, &options->grids) shared |= path_is_same(paths[i], grid->value);
        if (shared)
            return fail(error, "%s would overwrite %s; give it a file of its own", flags[i],
                        paths[i]);
    }
    array_each (grid, &outputs->grids) {
        int uses = 0;
        array_each (save, &outputs->saves) uses += path_is_same(grid->name, *save);
        if (uses > 1)
            return fail(error, "%s would be saved twice; give each grid a file of its own",
                        grid->name);
    }
    return true;
}

static bool check_together(const Options *options, Error *error) {
    const OutputOptions *outputs = &options->outputs;
    if (options->has_steps && options->commands)
        return fail(error, "--steps cannot go with --commands, which has `step N`");
    if (options->resume && options->load)
        return fail(error, "--resume cannot go with --load: each gives the particles");
    if (options->gpu.device >= 0 && !options->gpu.headless)
        return fail(error, "--gpu is for --headless runs");
    if (options->output && options->gpu.headless)
        return fail(error, "--output opens a window, so it cannot go with --headless");
    bool moves = options->has_steps || options->commands || options->osc || options->midi ||
                 source_is_live(pairs_get(&options->flags, KEY_AUDIO)) || !options->gpu.headless;
    if (!moves && (outputs->log || outputs->record || outputs_have_series(outputs)))
        return fail(error, "a headless run that writes as it goes needs an end: add --steps N");
    return check_not_shared(options, error);
}

bool options_parse(Options *options, int count, char **arguments, Error *error) {
    *options = (Options){.gpu.device = -1, .outputs = {.every = 1, .fps = 60}};
    bool flags_ended = false;
    for (char **argument = arguments; argument < arguments + count; argument++) {
        if (!flags_ended && string_is(*argument, "--")) {
            flags_ended = true;
        } else if (!flags_ended && (*argument)[0] == '-' && (*argument)[1]) {
            if (!read_flag(options, &argument, arguments + count, error)) return false;
        } else if (options->target) {
            return fail(error, "motes runs one thing at a time, not both '%s' and '%s'",
                        options->target, *argument);
        } else {
            options->target = *argument;
        }
    }
    options->outputs.is_batch = options->has_steps && options->gpu.headless;
    return options->help || options->version || check_together(options, error);
}

Request options_request(const Options *options) {
    return (Request){.target = options->target,
                     .load = options->load,
                     .columns = options->columns,
                     .grids = &options->grids,
                     .flags = &options->flags};
}

void options_free(Options *options) {
    strings_free(&options->outputs.saves);
    pairs_free(&options->outputs.grids);
    pairs_free(&options->grids);
    pairs_free(&options->flags);
}
