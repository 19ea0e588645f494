#include "glsl/source.h"

#include <string.h>

void source_spell_version(const Source *source, Text *out) {
    if (source->version)
        tokens_spell((Span){source->version, token_line_end(source->version)}, out);
    else
        text_add(out, "#version 430 core");
}

Problem source_problem(const Source *source, uint32_t file, int line, const char *message) {
    Problem problem = {.line = line};
    string_put(problem.file, sizeof problem.file, source->files.items[file].path);
    string_put(problem.message, sizeof problem.message, message);
    const char *at = line ? text_string(&source->files.items[file].text) : NULL;
    for (int i = 1; at && i < line; i++) {
        at = strchr(at, '\n');
        if (at) at++;
    }
    if (at) string_put(problem.source, MIN(sizeof problem.source, strcspn(at, "\n") + 1), at);
    return problem;
}

bool source_fail(const Source *source, const Token *token, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = string_vformat(format, arguments);
    va_end(arguments);
    Problem problem = source_problem(source, token->file, token->line, message);
    error_add(error, &problem);
    error->kind = ERROR_IN_BEHAVIOUR;
    free(message);
    return false;
}

void source_free(Source *source) {
    array_each (file, &source->files) {
        free(file->path);
        free(file->real_path);
        free(file->strings);
        text_free(&file->text);
        array_free(&file->tokens);
    }
    array_each (pragma, &source->pragmas) {
        array_each (piece, &pragma->pieces) array_free(&piece->expanded);
        array_free(&pragma->pieces);
    }
    array_free(&source->files);
    array_each (include, &source->includes) free(include->name);
    array_free(&source->includes);
    array_free(&source->tokens);
    array_free(&source->extensions);
    array_free(&source->directives);
    array_free(&source->pragmas);
    strings_free(&source->made_text);
}
