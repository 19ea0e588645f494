// The options that load and save a grid's cells.
#include "control/options.h"
#include "formats/rows.h"
#include "lib/path.h"

static bool take_load(Options *options, const Option *option, const char *text, Error *error) {
    const char *path = NULL;
    char *name = option_read_pair(option, text, &path, error);
    if (!name) return false;
    pairs_set(&options->loaded_tables, name, path);
    free(name);
    return true;
}

static bool take_save(Options *options, const Option *option, const char *text, Error *error) {
    const char *path = NULL;
    char *name = option_read_pair(option, text, &path, error);
    if (!name) return false;
    strings_add(&options->saves, path);
    pairs_set(&options->saved_tables, path, name);
    free(name);
    return cells_check_path(path, error);
}

static bool check_options(Options *options, Error *error) {
    array_each (grid, &options->saved_tables) {
        int uses = 0;
        array_each (save, &options->saves)
            if (path_is_same(grid->name, *save)) uses++;
        if (uses > 1)
            return fail(error, "%s would be saved twice; give each grid a file of its own",
                        grid->name);
    }
    return true;
}

static const Option option_table[] = {
    {"--load-grid", "NAME=FILE", "Start a grid from .csv or .npy; repeatable", take_load,
     .after = "--columns"},
    {"--save-grid", "NAME=FILE", "The same for a grid: .csv, .npy or .vti", take_save,
     .after = "--save"},
    {0},
};

const Service grids_service = {.options = option_table, .check_options = check_options};
