#include "behaviour/plugin.h"

#include "lib/path.h"

#include <string.h>
#include <xxhash.h>

enum { LARGEST_DATA = 64 << 20, MOST_PARAMS = 1024 };

static bool read_info(Plugin *plugin, const motes_plugin_info *given, Error *error) {
    if (given->size < offsetof(motes_plugin_info, count))
        return fail(error,
                    "its motes_plugin has no ABI version or size; write it with MOTES_PLUGIN(...)");
    motes_plugin_info *info = memcpy(&plugin->info, given, MIN(given->size, sizeof *given));
    if (!info->shader_file == !info->shader_source)
        return fail(error, "a plugin gives either .shader_file or .shader_source");
    if (info->data_size > LARGEST_DATA || info->param_count > MOST_PARAMS)
        return fail(error, "the limits are a data block of %d MiB and %d parameters",
                    LARGEST_DATA >> 20, MOST_PARAMS);
    for (size_t i = 0; info->params && i < info->param_count; i++) {
        motes_param param = {0};
        memcpy(&param, (const char *)info->params + i * info->param_size,
               MIN(info->param_size, sizeof param));
        if (param.name) array_push(&plugin->params, param);
    }
    return true;
}

static void touch(const void *symbol) {
    Plugin plugin = {0};
    if (!read_info(&plugin, symbol, &(Error){0})) return;
    const motes_plugin_info *info = &plugin.info;
    const char *strings[] = {info->name,        info->description,   info->help,
                             info->shader_file, info->shader_source, info->settings};
    library_touch_strings(strings, COUNT_OF(strings));
    array_each (param, &plugin.params) {
        const char *cells[] = {param->name, param->value, param->range, param->help, param->group};
        library_touch_strings(cells, COUNT_OF(cells));
    }
    array_free(&plugin.params);
}

static const PluginKind kind = {"plugin", "motes_plugin", "MOTES_PLUGIN", MOTES_ABI_VERSION, touch};

Plugin *plugin_load(const char *path, Plugin *loaded, Watch *watch, Error *error) {
    Text bytes = {0};
    Plugin *plugin = NULL;
    if (watch_read(watch, path, LIBRARY_MOST_BYTES, &bytes, error)) {
        uint64_t content = XXH3_64bits(bytes.data, bytes.length);
        if (loaded && loaded->content == content) {
            plugin = plugin_share(loaded);
        } else {
            plugin = memory_copy(&(Plugin){.references = 1, .content = content}, sizeof *plugin);
            const void *symbol = library_open(&plugin->library, &kind, path, &bytes, error);
            if (!symbol || !read_info(plugin, symbol, error)) {
                error_locate(error, path, 0);
                plugin_release(plugin);
                plugin = NULL;
            }
        }
    }
    text_free(&bytes);
    return plugin;
}

Plugin *plugin_share(Plugin *plugin) {
    if (plugin) plugin->references++;
    return plugin;
}

void plugin_release(Plugin *plugin) {
    if (!plugin || --plugin->references) return;
    library_close(&plugin->library);
    array_free(&plugin->params);
    free(plugin);
}

// A build tree holds a link to the source, and it is the source that people edit.
char *plugin_shader_path(const Plugin *plugin, const char *path) {
    if (!plugin->info.shader_file) return NULL;
    char *library = path_real(path), *link = path_beside(library, plugin->info.shader_file);
    char *file = path_real(link);
    free(link);
    free(library);
    return file;
}
