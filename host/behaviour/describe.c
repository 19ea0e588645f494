#include "behaviour/describe.h"

#include "behaviour/plugin.h"
#include "glsl/source.h"
#include "lib/file.h"
#include "lib/path.h"
#include <ctype.h>

static bool describe_plugin(const char *path, Text *out, Error *error) {
    Watch watch = {0};
    Plugin *plugin = plugin_load(path, NULL, &watch, error);
    watch_free(&watch);
    if (!plugin) return false;
    if (plugin->info.description) text_add(out, plugin->info.description);
    plugin_release(plugin);
    return true;
}

static bool describe_shader(const char *path, Text *out, Error *error) {
    Text text = {0};
    bool ok =
        file_read(path, SOURCE_MAX_BYTES, &text, error) && file_clean_text(path, &text, error);
    if (ok && strspn(text_string(&text), "/;#") && !isalpha((unsigned char)text.data[1])) {
        const char *start = text.data + strspn(text.data, "/;# \t"), *end = start;
        while (*end && *end != '\n' && !string_starts(end, ". ") && !string_starts(end, ".\n"))
            end++;
        text_add_bytes(out, start, (size_t)(end - start));
    }
    text_free(&text);
    return ok;
}

bool describe_behaviour(const char *path, Text *out, Error *error) {
    if (path_has_extension(path, ".so")) return describe_plugin(path, out, error);
    return describe_shader(path, out, error);
}
