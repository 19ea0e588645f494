// Writing files so that a failure never damages one.
#pragma once

#include "lib/file.h"

// Makes the folders that lead to the file `path`.
bool file_make_folders(const char *path, Error *error);

// A file that takes its name only when it is complete.
typedef struct {
    FILE *stream;
    char *path;      // With links resolved, so that saving through a link keeps the link.
    char *temporary; // Its name until then, in the same folder.
    int folder;      // A descriptor, so that `temporary` can be removed even if the folder moves.
    FILE *behind;
} NewFile;

bool new_file_open(NewFile *file, const char *path, Error *error);
// The same, except that a file with no name, which is how another program shares its memory, is
// written in place. `temporary` is then null.
bool new_file_open_or_reuse(NewFile *file, const char *path, Error *error);
// Always closes. If `keep`, and every write worked, the file replaces any old one, and is on the
// disk when this returns. Otherwise it is removed and the result is false.
bool new_file_close(NewFile *file, bool keep, Error *error);
// Removes every NewFile that is still open, for a process that is about to end. A signal handler
// may call it.
void file_remove_unfinished(void);
// Waiting for the disk takes milliseconds, which adds up over thousands of numbered files. While
// this is on, the calling thread waits only for a file that replaces another.
void file_skip_sync_of_new_names(bool skip);
// For a file that may be large: a stream to use in place of its own. See write_behind.h.
FILE *new_file_write_behind(NewFile *file);
// Opens, writes and closes a NewFile.
bool file_write(const char *path, const void *bytes, size_t size, Error *error);
// Whether a new file could be written at `path`. It changes nothing.
bool file_check_writable(const char *path, Error *error);

// Starts a file that grows while others read it, such as a log, with the text `start`. An old file
// that is not empty is renamed to the first of PATH.1, PATH.2... that is free. A failure leaves it
// as it was. `*kept` is set to the old file's new path, which the caller frees, or to null.
FILE *file_begin_keeping(const char *path, const Text *start, char **kept, Error *error);
// Adds all of `text`, or none of it. `path` is for the message.
bool file_append(FILE *stream, const char *path, const Text *text, Error *error);
