#include "lib/error.h"

#include <stdio.h>
#include <string.h>

bool problem_is_same(const Problem *a, const Problem *b) {
    return a->line == b->line && string_is(a->file, b->file) && string_is(a->message, b->message);
}

void error_add(Error *error, const Problem *problem) {
    for (int i = 0; i < error->count; i++)
        if (problem_is_same(&error->problems[i], problem)) return;
    if (!error->count) error->kind = ERROR_OF_REQUEST; // An error is emptied by zeroing its count.
    if (error->count < ERROR_MAX_PROBLEMS) error->problems[error->count++] = *problem;
}

void error_merge(Error *error, const Error *other) {
    for (int i = 0; i < other->count; i++) error_add(error, &other->problems[i]);
    if (other->count && other->kind > error->kind) error->kind = other->kind;
}

PRINTF_LIKE_V(4)
static void add(Error *error, const char *file, int line, const char *format, va_list arguments) {
    Problem problem = {.line = line};
    string_put(problem.file, sizeof problem.file, file);
    vsnprintf(problem.message, sizeof problem.message, format, arguments);
    error_add(error, &problem);
}

bool(fail)(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(error, "", 0, format, arguments);
    va_end(arguments);
    return false;
}

bool(fail_at)(Error *error, const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(error, file, line, format, arguments);
    va_end(arguments);
    return false;
}

bool(error_locate)(Error *error, const char *file, int line) {
    for (int i = 0; i < error->count; i++) {
        Problem *problem = &error->problems[i];
        if (problem->file[0]) continue;
        string_put(problem->file, sizeof problem->file, file);
        problem->line = line;
    }
    return false;
}

void error_describe(const Error *error, Text *out) {
    for (int i = 0; i < error->count; i++) {
        const Problem *problem = &error->problems[i];
        if (i) text_add(out, "\n");
        if (problem->line)
            text_format(out, "%s:%d: error: ", problem->file, problem->line);
        else if (problem->file[0])
            text_format(out, "%s: error: ", problem->file);
        text_add(out, problem->message);
        if (problem->source[0]) text_format(out, "\n%5d | %s", problem->line, problem->source);
    }
}
