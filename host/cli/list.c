// `motes list`: each behaviour on the search path, with a line about it.
#include "base/file.h"
#include "base/path.h"
#include "behaviour/locate.h"
#include "behaviour/plugin.h"
#include "cli/cli.h"
#include "glsl/source.h"

#include <stdio.h>

static bool describe_plugin(const char *path, Text *out, Error *error) {
    Watch watch = {0};
    Plugin *plugin = plugin_load(path, NULL, &watch, error);
    watch_free(&watch);
    if (!plugin) return false;
    if (plugin->info.description) text_add(out, plugin->info.description);
    plugin_release(plugin);
    return true;
}

// A shader is described by the first sentence of the comment that opens it.
static bool describe_shader(const char *path, Text *out, Error *error) {
    Text text = {0};
    bool ok =
        file_read(path, SOURCE_MAX_BYTES, &text, error) && file_clean_text(path, &text, error);
    if (ok && string_starts(text_string(&text), "//")) {
        const char *start = text.data + strspn(text.data, "/ \t"), *end = start;
        while (*end && *end != '\n' && !string_starts(end, ". ") && !string_starts(end, ".\n"))
            end++;
        text_add_bytes(out, start, (size_t)(end - start));
    }
    text_free(&text);
    return ok;
}

ExitStatus subcommand_list(int count, char **arguments, Error *error) {
    if (count) {
        fail(error, "list takes no arguments, not '%s'", arguments[0]);
        return EXIT_BAD_USAGE;
    }
    Pairs found = locate_behaviours();
    array_each (entry, &found) {
        Error problem = {0};
        Text about = {0};
        bool is_plugin = path_has_extension(entry->value, ".so");
        if ((is_plugin ? describe_plugin : describe_shader)(entry->value, &about, &problem)) {
            const char *line = about.length ? about.data : entry->value;
            printf("%-12s %.*s\n", entry->name, (int)strcspn(line, "\n"), line);
        } else {
            fprintf(stderr, "%s: error: %s\n", entry->value, problem.problems[0].message);
        }
        text_free(&about);
    }
    pairs_free(&found);
    return EXIT_FINE;
}
