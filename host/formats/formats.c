#include "formats/formats.h"

#include "base/parts.h"
#include "behaviour/locate.h"
#include "lib/path.h"

#include <string.h>
#include <strings.h>

enum { MOST_IN_A_PLUGIN = 256 };

static motes_format_info read_info(const motes_format_info *given, size_t size) {
    motes_format_info info = {0};
    memcpy(&info, given, MIN(size, sizeof info));
    return info;
}

static void touch(const void *symbol) {
    const motes_format_info *given = symbol;
    size_t size = given->size;
    for (int i = 0; given && i < MOST_IN_A_PLUGIN; i++) {
        motes_format_info info = read_info(given, size);
        const char *strings[] = {info.extensions, info.description, info.index_extension,
                                 info.signature};
        library_touch_strings(strings, COUNT_OF(strings));
        given = info.more;
    }
}

static const PluginKind format_kind = {"format", "motes_format", "MOTES_FORMAT",
                                       MOTES_FORMAT_ABI_VERSION, touch};

// A plugin that has been loaded.
typedef struct {
    const void *symbol;
    const Format *first;
} Loaded;

const Format *formats_load(const char *path, Error *error) {
    static ARRAY(Loaded) all;
    const motes_format_info *symbol = library_keep(&format_kind, path, error);
    if (!symbol) return NULL;
    array_each (loaded, &all)
        if (loaded->symbol == symbol) return loaded->first;

    const Format *first = NULL, **link = &first;
    char *real = path_real(path), *folder = path_folder(real);
    const motes_format_info *given = symbol;
    for (int i = 0; given && i < MOST_IN_A_PLUGIN; i++) {
        Format *format = memory_new(sizeof *format);
        *format = (Format){read_info(given, symbol->size), real, folder};
        if (!format->info.extensions) format->info.extensions = "";
        if (!format->info.description) format->info.description = format->info.extensions;
        *link = format;
        link = &format->next;
        given = format->info.more;
    }
    array_push(&all, (Loaded){symbol, first});
    return first;
}

bool format_can(const Format *format, FormatJob job) {
    const motes_format_info *info = &format->info;
    bool reads_rows = info->open_points && info->read_rows;
    switch (job) {
    case JOB_LOAD_POINTS: return reads_rows || (info->read_mesh && surfaces_list[0]);
    case JOB_LOAD_CELLS: return reads_rows && info->traits & MOTES_FORMAT_READS_CELLS;
    case JOB_LOAD_PICTURE: return info->open_picture;
    case JOB_LOAD_SOUND: return info->open_sound && info->read_sound;
    case JOB_LOAD_MESH: return info->read_mesh;
    case JOB_SAVE_POINTS: return info->write_points;
    case JOB_SAVE_CELLS: return info->write_cells;
    case JOB_SAVE_PICTURE: return info->write_picture;
    default: return info->begin_video && info->add_frame && info->end_video;
    }
}

const char *format_job_name(FormatJob job) {
    static const char *const names[JOB_COUNT] = {
        [JOB_LOAD_POINTS] = "load points",     [JOB_LOAD_CELLS] = "load a grid",
        [JOB_LOAD_PICTURE] = "load a picture", [JOB_LOAD_SOUND] = "load sound",
        [JOB_LOAD_MESH] = "load a mesh",       [JOB_SAVE_POINTS] = "save points",
        [JOB_SAVE_CELLS] = "save a grid",      [JOB_SAVE_PICTURE] = "save a picture",
        [JOB_SAVE_VIDEO] = "record video",
    };
    return names[job];
}

static bool has_extension(const Format *format, const char *extension) {
    size_t length = strlen(extension);
    for (const char *at = format->info.extensions; (at = strcasestr(at, extension)); at++)
        if (!at[length] || strchr(" ,", at[length])) return true;
    return false;
}

// Whether the plugin is installed under the name of one of its extensions.
static bool is_findable(const Format *format) {
    Pairs plugins = locate_plugins("formats", NULL);
    bool found = false;
    for (; format && !found; format = format->next)
        array_each (plugin, &plugins) {
            char *extension = string_format(".%s", plugin->name);
            if (has_extension(format, extension)) found = true;
            free(extension);
        }
    pairs_free(&plugins);
    return found;
}

// A plugin that is broken must not give way to another in silence, so it ends the search.
static const Format *find(FormatJob job, const char *extension, Error *error) {
    if (!*extension) return NULL;
    if (has_extension(&png_format, extension) && format_can(&png_format, job)) return &png_format;
    Pairs plugins = locate_plugins("formats", extension + 1);
    const Format *found = NULL;
    array_each (plugin, &plugins) {
        const Format *format = formats_load(plugin->value, error);
        if (!format) break;
        if (!has_extension(format, extension) && !is_findable(format)) {
            fail_at(error, plugin->value, 0,
                    "it is not named after any of its .extensions, \"%.200s\"",
                    format->info.extensions);
            break;
        }
        for (; format && !found; format = format->next)
            if (has_extension(format, extension) && format_can(format, job)) found = format;
        if (found) break;
    }
    pairs_free(&plugins);
    return found;
}

const Format *formats_find(FormatJob job, const char *path) {
    return find(job, path_extension(path), &(Error){0});
}

bool formats_explain(const char *path, Error *error) {
    Error broken = {0};
    for (FormatJob job = 0; job < JOB_COUNT && !broken.count; job++)
        find(job, path_extension(path), &broken);
    error_merge(error, &broken);
    return broken.count || parts_explain(path_extension(path), error);
}

const Format *formats_require(FormatJob job, const char *path, Error *error) {
    const Format *format = formats_find(job, path);
    if (format) return format;
    if (formats_explain(path, error)) {
        error_locate(error, path, 0);
        return NULL;
    }
    Text known = {0};
    formats_spell(job, &known);
    fail_at(error, path, 0, "cannot %s in this format%s%s", format_job_name(job),
            known.length ? "; use one of" : "", text_string(&known));
    text_free(&known);
    return NULL;
}

FormatEntries formats_list(FormatJob job) {
    Pairs plugins = locate_plugins("formats", NULL);
    Strings names = {0};
    strings_add(&names, "png");
    array_each (plugin, &plugins)
        if (!strings_have(&names, plugin->name)) strings_add(&names, plugin->name);
    strings_sort(&names);
    FormatEntries entries = {0};
    array_each (name, &names) {
        FormatEntry entry = {"."};
        string_put(entry.extension + 1, sizeof entry.extension - 1, *name);
        entry.format = formats_find(job, entry.extension);
        if (entry.format) array_push(&entries, entry);
    }
    strings_free(&names);
    pairs_free(&plugins);
    return entries;
}

void formats_spell(FormatJob job, Text *out) {
    FormatEntries entries = formats_list(job);
    array_each (entry, &entries) text_format(out, " %s", entry->extension);
    array_free(&entries);
}

const Format *formats_find_catch_all(FormatJob job) {
    FormatEntries entries = formats_list(job);
    const Format *found = NULL;
    array_each (entry, &entries)
        if (!found && entry->format->info.traits & MOTES_FORMAT_TRIES_ANYTHING)
            found = entry->format;
    array_free(&entries);
    return found;
}
