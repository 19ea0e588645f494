// A shader with its includes resolved: one run of tokens, each of which knows its file and line.
#pragma once

#include "glsl/lexer.h"
#include "glsl/watch.h"

enum { SOURCE_MAX_BYTES = 2 << 20, SOURCE_MAX_FILES = 256 };
// Several, so that looking a few tokens ahead is always safe.
enum { SOURCE_END_TOKENS = 8 };

typedef struct {
    char *path;      // As the user would name it.
    char *real_path; // What makes two paths one file.
    Text text;
    char *strings;
    bool open; // Its includes are being resolved.
} SourceFile;

typedef struct {
    ARRAY(SourceFile) files; // The first is the shader itself.
    Tokens tokens;           // Without includes and #line. Ends with TOKEN_ENDs.
    Tokens header;           // #version, if given, and then each #extension.
} Source;

// Reads `path`, or takes `text` as its contents if not null. `library` is the folder that holds
// motes/. Every file that was tried joins `watch`. Free the source even if this fails.
bool source_load(Source *source, const char *path, const char *text, const char *library,
                 Watch *watch, Error *error);
void source_free(Source *source);

// A problem at a line of one of its files, with that line quoted.
Problem source_problem(const Source *source, uint32_t file, int line, const char *message);
bool source_fail(const Source *source, const Token *token, Error *error, const char *format, ...)
    PRINTF_LIKE(4);
