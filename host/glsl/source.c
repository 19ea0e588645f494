#include "glsl/source.h"

#include "base/file.h"
#include "base/path.h"

#include <string.h>

typedef struct {
    Source *source;
    const char *library;
    Watch *watch;
    Error *error;
    size_t bytes;
} Loader;

Problem source_problem(const Source *source, uint32_t file, int line, const char *message) {
    Problem problem = {.line = line};
    string_put(problem.file, sizeof problem.file, source->files.items[file].path);
    string_put(problem.message, sizeof problem.message, message);
    const char *at = line ? text_string(&source->files.items[file].text) : NULL;
    for (int i = 1; at && i < line; i++) at = (at = strchr(at, '\n')) ? at + 1 : NULL;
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
    free(message);
    return false;
}

static bool add_file(Loader *loader, const char *path, const char *text, const Token *from);

static bool include(Loader *loader, const Token *directive, const Token *end) {
    Text spelled = {0};
    tokens_spell(directive + 2, end, &spelled);
    char *name = spelled.data, *path = NULL;
    bool ok = spelled.length > 2 && strchr("<\"", name[0]) &&
              name[spelled.length - 1] == (name[0] == '<' ? '>' : '"');
    if (ok) {
        name[spelled.length - 1] = '\0';
        path = name[0] == '<'
                   ? path_join(loader->library, name + 1)
                   : path_beside(loader->source->files.items[directive->file].path, name + 1);
        ok = add_file(loader, path, NULL, directive);
    } else {
        source_fail(loader->source, directive, loader->error,
                    "write #include \"file\" or #include <motes/file>; includes are read before "
                    "preprocessing, so a macro cannot name one");
    }
    free(path);
    text_free(&spelled);
    return ok;
}

// Of code under `#if 0`, only what no #if may hold is kept, so that it can be refused.
static bool is_read_early(const Token *token, const Token *end) {
    if (token_opens(token, "pragma")) return token_is(token + 2, "motes");
    return token_is(token, "uniform") || token_opens(token, "include") ||
           (token_is(token - 1, "struct") && token_is(token, "Particle")) ||
           (token + 1 < end && token_is(token, "struct") && token_is(token + 1, "Particle"));
}

static bool add_tokens(Loader *loader, const Tokens *tokens) {
    Source *source = loader->source;
    int depth = 0, disabled = 0; // The second is the depth of an open `#if 0`.
    const Token *opening = NULL;
    for (size_t i = 0; i < tokens->count; i++) {
        const Token *token = &tokens->items[i], *end = token;
        while (token->kind == TOKEN_DIRECTIVE && end->kind != TOKEN_DIRECTIVE_END) end++;
        i += (size_t)(end - token);
        if (token_opens(token, "if ifdef ifndef") && !depth++) opening = token;
        if (token_opens(token, "else elif endif") && !depth)
            return source_fail(source, token, loader->error, "#%s has no #if", token[1].text);
        if (token_opens(token, "else elif endif") && depth == disabled) disabled = 0;
        bool skipped = disabled && !is_read_early(token, tokens->items + tokens->count);
        if (!disabled && token_opens_disabled(token)) disabled = depth;
        depth -= token_opens(token, "endif");
        if (skipped) continue;

        if (token_opens(token, "include")) {
            if (depth)
                return source_fail(
                    source, token, loader->error,
                    "#include cannot be inside #if: it is read before preprocessing");
            if (!include(loader, token, end)) return false;
        } else if (token_opens(token, "version")) {
            // An included file may have one for the sake of an editor; the shader's own counts.
            if (token->file || source->header.count) continue;
            for (; token <= end; token++) array_push(&source->header, *token);
        } else if (!token_opens(token, "line") &&
                   !(token_opens(token, "pragma") && token_is(token + 2, "once"))) {
            bool hoisted = token_opens(token, "extension");
            for (; token <= end; token++) {
                Token copy = *token;
                // Its #if stays behind, and may have been there for drivers that lack it.
                if (hoisted && depth && token_is(token, "require")) copy.text = "enable";
                array_push(hoisted ? &source->header : &source->tokens, copy);
            }
        }
    }
    return !opening || !depth ||
           source_fail(source, opening, loader->error, "this #%s has no #endif", opening[1].text);
}

static bool read_text(Loader *loader, const char *path, const Token *from, Text *text) {
    Error reason = {0};
    if (watch_read(loader->watch, path, SOURCE_MAX_BYTES, text, from ? &reason : loader->error))
        return true;
    return from && source_fail(loader->source, from, loader->error,
                               "the include %s is missing or unusable: %s", path,
                               reason.problems[0].message);
}

static bool add_file(Loader *loader, const char *path, const char *text, const Token *from) {
    Source *source = loader->source;
    SourceFile file = {.real_path = path_real(path), .open = true};
    array_each (known, &source->files) {
        if (!string_is(known->real_path, file.real_path)) continue;
        free(file.real_path);
        return !known->open || source_fail(source, from, loader->error,
                                           "include cycle: %s leads back to itself", known->path);
    }
    uint32_t index = (uint32_t)source->files.count;
    file.path = string_copy(path);
    if (text) text_add(&file.text, text);
    bool ok = (text || read_text(loader, path, from, &file.text)) &&
              file_clean_text(path, &file.text, loader->error);
    loader->bytes += file.text.length;
    if (ok && (loader->bytes > SOURCE_MAX_BYTES || index >= SOURCE_MAX_FILES))
        ok = fail_at(loader->error, path, 0,
                     "a shader and its includes are limited to %d files and %d MiB",
                     SOURCE_MAX_FILES, SOURCE_MAX_BYTES >> 20);
    Tokens tokens = {0};
    int unclosed = ok ? lexer_split(file.text.data, index, &tokens, &file.strings) : 0;
    array_push(&source->files, file);
    if (unclosed)
        ok = source_fail(source, &(Token){.file = index, .line = unclosed}, loader->error,
                         "this comment is never closed");
    ok = ok && add_tokens(loader, &tokens);
    source->files.items[index].open = false;
    array_free(&tokens);
    return ok;
}

bool source_load(Source *source, const char *path, const char *text, const char *library,
                 Watch *watch, Error *error) {
    Loader loader = {source, library, watch, error, 0};
    bool ok = add_file(&loader, path, text, NULL);
    Token end = {.kind = TOKEN_END, .text = "", .line = 1};
    array_each (token, &source->tokens)
        if (token->file == 0) end.line = token->line;
    for (int i = 0; i < SOURCE_END_TOKENS; i++) array_push(&source->tokens, end);
    return ok;
}

void source_free(Source *source) {
    array_each (file, &source->files) {
        free(file->path);
        free(file->real_path);
        free(file->strings);
        text_free(&file->text);
    }
    array_free(&source->files);
    array_free(&source->tokens);
    array_free(&source->header);
}
