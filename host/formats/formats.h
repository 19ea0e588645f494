// Finds the plugin for a kind of file, and loads only that one. motes/format.h is their interface.
// The core's one format of its own is PNG, for saving.
#pragma once

#include "behaviour/library.h"

#include <motes/format.h>

typedef enum {
    JOB_LOAD_POINTS, // From a file of rows, or from a mesh.
    JOB_LOAD_CELLS,
    JOB_LOAD_PICTURE,
    JOB_LOAD_SOUND,
    JOB_LOAD_MESH,
    JOB_SAVE_POINTS,
    JOB_SAVE_CELLS,
    JOB_SAVE_PICTURE,
    JOB_SAVE_VIDEO,
    JOB_COUNT,
} FormatJob;

// Each lasts until motes ends.
typedef struct Format {
    motes_format_info info;    // In today's form, whichever header it was built against.
    char *path, *folder;       // Of its plugin, with links resolved. Null for the core's own.
    const struct Format *next; // In the same plugin.
} Format;

extern const Format png_format;

// The first of a plugin's formats, or null.
const Format *formats_load(const char *path, Error *error);
bool format_can(const Format *format, FormatJob job);
static inline bool format_writes_in_parallel(const Format *format) {
    return format->info.traits & MOTES_FORMAT_WRITES_IN_PARALLEL;
}
// Such as "load points".
const char *format_job_name(FormatJob job);

// The format that has the path's extension and can do the job, or null.
const Format *formats_find(FormatJob job, const char *path);
// As formats_find, but fails with the reason, or else with the extensions that would do.
const Format *formats_require(FormatJob job, const char *path, Error *error);
// If the plugin for the path's extension is broken or was not built, says so and returns true.
bool formats_explain(const char *path, Error *error);

// An extension that leads to a format.
typedef struct {
    char extension[32];
    const Format *format;
} FormatEntry;

typedef ARRAY(FormatEntry) FormatEntries;

// Every extension for the job, in alphabetical order. This loads every plugin. The caller frees the
// array.
FormatEntries formats_list(FormatJob job);
// Appends each of those, after a space.
void formats_spell(FormatJob job, Text *out);
// For a file whose name leads to no format: the one that is given such files, or null.
const Format *formats_find_catch_all(FormatJob job);
