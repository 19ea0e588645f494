// Loads a shared object so that neither a bad one nor a rebuild can bring motes down.
#pragma once

#include "lib/error.h"

#include <stdint.h>

enum { LIBRARY_MOST_BYTES = 256 << 20 };

// Zeroed, nothing is loaded.
typedef struct {
    void *handle;
    int copy; // The descriptor of the bytes that were loaded, if there is a handle.
} Library;

// What is known of one kind of plugin.
typedef struct {
    const char *noun;   // Such as "format".
    const char *symbol; // Its one export, which starts with its version and its size.
    const char *macro;  // What defines that.
    uint32_t version;   // The newest that this motes knows.
    // Follows every pointer that the host will, so that a wild one faults in a trial.
    void (*touch)(const void *symbol);
} PluginKind;

// Loads `bytes`, which were read from `path`, and returns the kind's symbol. Null on failure, after
// which the library must still be closed.
const void *library_open(Library *library, const PluginKind *kind, const char *path,
                         const Text *bytes, Error *error);
void library_close(Library *library);
// The same for a library that stays loaded. It is loaded again only when its file has changed.
const void *library_keep(const PluginKind *kind, const char *path, Error *error);
// Whether the file has a symbol of that name, as far as its bytes tell. Nothing is loaded.
bool library_mentions(const char *path, const char *symbol);

// For `touch`. Null strings are passed over.
void library_touch_strings(const char *const *strings, size_t count);
