// The saved versions of one behaviour's code, each a file in the user's state folder.
#pragma once

#include "lib/error.h"

#include <stdint.h>

// Beyond this, the oldest go, except the first.
enum { VERSIONS_MOST = 500 };

typedef struct {
    uint32_t number; // From 1.
    double time;     // Seconds since 1970.
    double step;
    char *summary;
    Pairs files; // The text of each, by its real path.
} Version;

typedef ARRAY(uint32_t) VersionNumbers;

// Where the versions of the behaviour at that path go. Null if the user has no such folder. The
// caller frees it.
char *versions_folder(const char *behaviour);
// Oldest first. The caller frees the array.
VersionNumbers versions_list(const char *folder);
// Free the version even if this fails.
bool version_read(Version *version, const char *folder, uint32_t number, Error *error);
void version_free(Version *version);
// Adds the files as the next version, unless they are the latest already. `remark` may be null, and
// goes in front of the summary.
bool versions_add(const char *folder, const Pairs *files, uint64_t step, const char *remark,
                  Error *error);
