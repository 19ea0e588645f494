// A file that a format is reading or writing, and the calls of that format's hooks, which the host
// outlives if they crash.
#pragma once

#include "base/new_file.h"
#include "formats/formats.h"

typedef enum {
    FORMAT_OPEN_POINTS,
    FORMAT_READ_ROWS,
    FORMAT_OPEN_PICTURE,
    FORMAT_SEEK_PICTURE,
    FORMAT_OPEN_SOUND,
    FORMAT_READ_SOUND,
    FORMAT_READ_MESH,
    FORMAT_WRITE_POINTS,
    FORMAT_WRITE_CELLS,
    FORMAT_WRITE_INDEX,
    FORMAT_WRITE_PICTURE,
    FORMAT_BEGIN_VIDEO,
    FORMAT_ADD_FRAME,
    FORMAT_ADD_SOUND,
    FORMAT_END_VIDEO,
    FORMAT_CLOSE,
} FormatHook;

// A hook, with those of these arguments that it takes.
typedef struct {
    FormatHook hook;
    void *pointer;
    uint64_t first;
    uint32_t count; // `read_sound` changes it.
    double seconds;
} FormatCall;

// It must stay where it is while it is open. Zeroed, it is closed.
typedef struct {
    motes_file api; // First, so that the plugin's pointer leads back here.
    const Format *format;
    NewFile output; // With no stream if the file is read.
    Error *error;   // Of the call that is under way.
    int failures;   // How often the plugin has called `fail`.
    int descriptor; // Of the stream, with its file's number, by which to see that it is still open.
    uint64_t inode;
    bool has_crashed;
    Strings notes;
} FormatFile;

bool format_file_read(FormatFile *file, const Format *format, const char *path, Error *error);
bool format_file_write(FormatFile *file, const Format *format, const char *path, Error *error);
// Whether the hook returned 1. After a crash, every call fails.
bool format_file_call(FormatFile *file, FormatCall *call, Error *error);
// Fails because the writer returned before it had asked for every row.
bool format_file_fail_short(const FormatFile *file, Error *error);
// A file that was written replaces any old one if `keep`, and if every write worked. Returns
// whether it did.
bool format_file_close(FormatFile *file, bool keep, Error *error);

// Writes a whole file with one hook.
bool format_file_save(const Format *format, const char *path, FormatCall call, Error *error);
