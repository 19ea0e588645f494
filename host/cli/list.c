// `motes list`: each behaviour on the search path, and then each other plugin, with a line about
// it. Only the lines of behaviours start with no space.
#include "behaviour/locate.h"
#include "behaviour/plugin.h"
#include "cli/cli.h"
#include "formats/formats.h"
#include "glsl/source.h"
#include "lib/file.h"
#include "lib/path.h"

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

// Appends what can be done with files of that extension, or why their plugin does not load.
static void describe_extension(const char *extension, Text *out) {
    const char *description = NULL;
    for (FormatJob job = 0; job < JOB_COUNT; job++) {
        const Format *format = formats_find(job, extension);
        if (!format) continue;
        if (!description) text_format(out, "%s: ", format->info.description);
        text_format(out, "%s%s", description ? ", " : "", format_job_name(job));
        description = format->info.description;
    }
    Error error = {0};
    if (!description && formats_explain(extension, &error)) error_describe(&error, out);
}

// Extensions that have the same description share a line.
static void list_formats(Text *out) {
    Pairs plugins = locate_plugins("formats", NULL), lines = {0};
    Strings extensions = {0};
    array_each (plugin, &plugins)
        if (pairs_get(&plugins, plugin->name) == plugin->value)
            array_push(&extensions, string_format(".%s", plugin->name));
    strings_sort(&extensions);
    array_each (extension, &extensions) {
        Text about = {0};
        describe_extension(*extension, &about);
        const char *earlier = pairs_get(&lines, text_string(&about));
        char *names = string_format("%s %s", earlier ? earlier : "", *extension);
        if (about.length) pairs_set(&lines, about.data, names);
        free(names);
        text_free(&about);
    }
    text_add(out, "\n Formats:\n");
    array_each (line, &lines) text_format(out, " %-22s  %s\n", line->value, line->name);
    strings_free(&extensions);
    pairs_free(&lines);
    pairs_free(&plugins);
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
    Text others = {0};
    list_formats(&others);
    services_with (service, list) {
        text_format(&others, "\n %s:\n", service->list_heading);
        service->list(&others);
    }
    fputs(others.data, stdout);
    text_free(&others);
    return EXIT_FINE;
}
