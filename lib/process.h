// Starts another program.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// In place of a descriptor: the program gets motes' own, or /dev/null.
enum { PROCESS_INHERITS = -1, PROCESS_NULL = -2 };

typedef struct {
    const char *program;    // A path, or a name to look for on the PATH.
    char *const *arguments; // From the program's own name on, and ending with null.
    const int *descriptors; // What it gets as its descriptors 0, 1, 2 and so on.
    size_t descriptor_count;
    enum {
        SIGNALS_AS_USUAL,          // As if a shell had started it, whatever motes itself ignores.
        SIGNALS_NOT_FROM_TERMINAL, // Ctrl-C does not reach it.
        // Nor does the end of the login session, so that it can finish a file. It leads a process
        // group.
        SIGNALS_BLOCKED,
    } signals;
} ProcessOptions;

// Returns 0, or an errno. The caller waits for the process.
int process_start(const ProcessOptions *options, pid_t *process);
