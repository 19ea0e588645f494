#include "app/subcommands.h"
#include "base/path.h"
#include "behaviour/locate.h"
#include "behaviour/plugin.h"

#include <stdio.h>

ExitStatus subcommand_list(int count, char **arguments, Error *error) {
    if (count)
        return fail(error, "list takes no arguments, not '%s'", arguments[0]), EXIT_BAD_USAGE;
    Pairs found = locate_behaviours();
    array_each (entry, &found) {
        Error problem = {0};
        Watch watch = {0};
        Plugin *plugin = path_has_extension(entry->value, ".so")
                             ? plugin_load(entry->value, NULL, &watch, &problem)
                             : NULL;
        if (problem.count)
            fprintf(stderr, "%s: error: %s\n", entry->value, problem.problems[0].message);
        else
            printf("%-12s %s\n", entry->name,
                   plugin && plugin->info.description ? plugin->info.description : entry->value);
        plugin_release(plugin);
        watch_free(&watch);
    }
    pairs_free(&found);
    return EXIT_FINE;
}
