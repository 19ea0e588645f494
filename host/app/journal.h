// A performance, written down as a command file that plays it again step for step.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

// Zeroed, it writes nothing.
typedef struct {
    FILE *stream;
    const char *path;
    uint64_t steps; // Taken since the last line. The owner counts them.
} Journal;

// Borrows `path`.
bool journal_open(Journal *journal, const char *path, Error *error);
// Adds a command that has worked, after the steps that came before it. A failure ends the journal.
bool journal_add(Journal *journal, const Strings *words, Error *error);
bool journal_close(Journal *journal, Error *error);
