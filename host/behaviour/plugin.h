// A behaviour's plugin: its library, and what that declares.
#pragma once

#include "base/watch.h"
#include "behaviour/library.h"

#include <motes/plugin.h>

typedef struct {
    int references;
    Library library;
    uint64_t content;       // A hash of the file.
    motes_plugin_info info; // In today's form, whichever header it was built against.
    ARRAY(motes_param) params;
} Plugin;

// If `loaded` is the same bytes, it is shared instead. The file joins `watch` either way.
Plugin *plugin_load(const char *path, Plugin *loaded, Watch *watch, Error *error);
Plugin *plugin_share(Plugin *plugin);
void plugin_release(Plugin *plugin);
// The shader file of the plugin that was loaded from `path`, or null if its shader is built in.
// The caller frees it.
char *plugin_shader_path(const Plugin *plugin, const char *path);
