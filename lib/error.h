// How a function reports failure: it adds problems to its caller's Error and returns false or null.
#pragma once

#include "lib/text.h"

#include <stdbool.h>

enum { ERROR_MAX_PROBLEMS = 8 };

typedef struct {
    char file[1024]; // Empty when the problem is in no file.
    int line;        // From 1, or 0 for the file as a whole.
    char message[1024];
    char source[200]; // The text of that line, where known.
} Problem;

// Whose fault a failure is. Where problems of several kinds are merged, the later in this list
// wins.
typedef enum {
    ERROR_OF_REQUEST,   // What was asked cannot be done, and the run is none the worse.
    ERROR_IN_PLUGIN,    // A format has crashed, or has broken the rules of its interface.
    ERROR_IN_BEHAVIOUR, // Its shader or its plugin went wrong, and an edit can mend that.
} ErrorKind;

// A plain value: zero it to start, copy it freely, never free it.
typedef struct {
    Problem problems[ERROR_MAX_PROBLEMS];
    int count;
    ErrorKind kind;
} Error;

// Both return false, so that `return fail(...)` reads well.
bool fail(Error *error, const char *format, ...) PRINTF_LIKE(2);
bool fail_at(Error *error, const char *file, int line, const char *format, ...) PRINTF_LIKE(4);

bool problem_is_same(const Problem *a, const Problem *b);
// Adds one problem, unless the list is full or already holds it.
void error_add(Error *error, const Problem *problem);
void error_merge(Error *error, const Error *other);
// Places the problems that have no file yet. Returns false.
bool error_locate(Error *error, const char *file, int line);
// Appends `file:line: error: message` and the quoted source for each problem, with no last newline.
void error_describe(const Error *error, Text *out);

// The analyzer sees one file at a time, so it has to be told what these return. To keep the macro
// off a plugin's own `fail`, write (file->fail)(...).
#ifdef __clang_analyzer__
static inline bool always_false(bool result) {
    return (void)result, false;
}
#define fail(...) always_false(fail(__VA_ARGS__))
#define fail_at(...) always_false(fail_at(__VA_ARGS__))
#define error_locate(...) always_false(error_locate(__VA_ARGS__))
#endif
