// `motes list`: each behaviour on the search path, and then each other plugin, with a line about
// it. Only the lines of behaviours start with no space.
#include "behaviour/describe.h"
#include "behaviour/locate.h"
#include "cli/cli.h"
#include "formats/formats.h"

#include <stdio.h>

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
        if (describe_behaviour(entry->value, &about, &problem)) {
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
