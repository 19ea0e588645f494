// Reads a shader's files into a Source, and obeys their directives. macros.c does the expanding.
#include "glsl/arithmetic.h"
#include "glsl/macros.h"
#include "lib/file.h"
#include "lib/path.h"

#include <string.h>

// Other tools want one of these before an #include. motes does the including, so no driver need
// know them.
#define INCLUDE_EXTENSIONS                                                                         \
    "GL_GOOGLE_include_directive GL_GOOGLE_cpp_style_line_directive "                              \
    "GL_ARB_shading_language_include"

// An #if whose #endif is still to come.
typedef struct {
    const Token *directive;
    bool is_on;      // The current branch is read.
    bool is_decided; // No later branch can be.
    bool has_else;
    bool is_comment; // The current branch is, or is within, an `#if 0`.
} Condition;

typedef struct {
    Source *source;
    const SourceOptions *options;
    Watch *watch;
    Error *error;
    bool only_includes; // Every other directive is left to the driver.
    Macros macros;
    ARRAY(Condition) conditions;
    Tokens unexpanded; // Code since the macros last changed. A call in it may span an #if.
    size_t bytes;
} Preprocessor;

#define refuse(pp, token, ...) source_fail((pp)->source, token, (pp)->error, __VA_ARGS__)

static bool read_file(Preprocessor *pp, const char *path, const char *text, const Token *from);

static Condition innermost(const Preprocessor *pp) {
    size_t count = pp->conditions.count;
    return count ? pp->conditions.items[count - 1] : (Condition){.is_on = true};
}

static Span arguments_of(const Token *directive) {
    return (Span){directive + 2, token_line_end(directive)};
}

static bool expand_code(Preprocessor *pp) {
    Span code = tokens_span(&pp->unexpanded);
    pp->unexpanded.count = 0;
    return macros_expand(&pp->macros, code, false, &pp->source->tokens);
}

static bool test_condition(Preprocessor *pp, const Token *directive, bool *holds) {
    if (token_in(directive + 1, "ifdef ifndef")) {
        bool ok = macros_test(&pp->macros, directive + 2, holds);
        *holds ^= token_is(directive + 1, "ifndef");
        return ok;
    }
    Tokens tokens = {0};
    int64_t value = 0;
    bool ok = macros_expand(&pp->macros, arguments_of(directive), true, &tokens);
    const char *problem = ok ? arithmetic_evaluate(tokens_span(&tokens), &value) : NULL;
    array_free(&tokens);
    *holds = value != 0;
    return problem ? refuse(pp, directive, "bad #%s: %s", directive[1].text, problem) : ok;
}

// Obeys #if and its kin. The first `outer` conditions belong to other files.
static bool obey_condition(Preprocessor *pp, const Token *directive, size_t outer) {
    const Token *name = directive + 1;
    Condition condition = {directive, .is_decided = !innermost(pp).is_on};
    if (token_in(name, "elif else endif")) {
        if (pp->conditions.count <= outer) return refuse(pp, name, "#%s has no #if", name->text);
        condition = pp->conditions.items[--pp->conditions.count];
        if (token_is(name, "endif")) return true;
        if (condition.has_else) return refuse(pp, name, "#%s comes after #else", name->text);
    }
    condition.has_else = token_is(name, "else");
    condition.is_on = !condition.is_decided;
    if (condition.is_on && !condition.has_else && !test_condition(pp, directive, &condition.is_on))
        return false;
    condition.is_decided |= condition.is_on;
    condition.is_comment = innermost(pp).is_comment ||
                           (token_is(name, "if") && token_is(name + 1, "0") && !condition.is_on);
    array_push(&pp->conditions, condition);
    return true;
}

// The index of the first file that exists, or else the count. One whose text is held comes first.
static size_t find_first(const Watch *watch, const Strings *paths) {
    for (size_t i = 0; i < paths->count; i++)
        if (watch_is_held(watch, paths->items[i])) return i;
    size_t found = 0;
    while (found < paths->count && !path_is_file(paths->items[found])) found++;
    return found;
}

// Among the files that are beside any of the paths at which `name` was looked for.
static Nearest find_nearest_file(const Strings *paths, const char *name) {
    char *wrong = path_stem(name);
    Nearest nearest = {.wrong = wrong};
    array_each (path, paths) {
        char *folder = path_folder(*path);
        Strings files = path_list(folder);
        array_each (file, &files) {
            char *stem = path_stem(*file);
            if (path_has_extension(*file, ".glsl") && !string_is(stem, wrong))
                nearest_offer(&nearest, stem);
            free(stem);
        }
        strings_free(&files);
        free(folder);
    }
    free(wrong);
    nearest.wrong = NULL;
    return nearest;
}

// Reads the first file of that name: beside the including file if the name is `quoted`, then in
// each folder, and last beside the shader itself.
static bool include_named(Preprocessor *pp, const Token *directive, const char *name, bool quoted) {
    Strings paths = {0};
    if (quoted)
        array_push(&paths, path_beside(pp->source->files.items[directive->file].path, name));
    array_each (folder, &pp->options->folders) array_push(&paths, path_join(*folder, name));
    char *own = path_beside(pp->source->files.items[0].path, name);
    if (!strings_have(&paths, own)) strings_add(&paths, own);
    size_t found = find_first(pp->watch, &paths);
    Text text = {0};
    bool ok = found < paths.count;
    if (ok) {
        bool is_beside = (quoted && !found) || string_is(paths.items[found], own);
        array_push(&pp->source->includes,
                   (Include){directive, string_copy(name), .is_beside = is_beside});
        ok = read_file(pp, paths.items[found], NULL, directive);
    } else {
        // Watched, so that making the file in any of these places brings a reload.
        array_each (path, &paths) {
            watch_read(pp->watch, *path, 0, &(Text){0}, &(Error){0});
            text_format(&text, "%s%s", text.length ? ", " : "", *path);
        }
        Nearest nearest = find_nearest_file(&paths, name);
        if (*nearest.hint)
            refuse(pp, directive, "the include %s is missing%s", name, nearest.hint);
        else
            refuse(pp, directive, "the include %s is missing: there is no file %s", name,
                   text_string(&text));
    }
    free(own);
    text_free(&text);
    strings_free(&paths);
    return ok;
}

static bool obey_include(Preprocessor *pp, const Token *directive) {
    Span span = arguments_of(directive);
    Tokens expanded = {0};
    Text name = {0};
    bool ok = true;
    if (span.first->kind == TOKEN_WORD) {
        ok = macros_expand(&pp->macros, span, false, &expanded);
        span = tokens_span(&expanded);
    }
    tokens_spell(span, &name);
    bool quoted = name.data[0] == '"';
    if (ok && (name.length < 3 || !strchr("<\"", name.data[0]) ||
               name.data[name.length - 1] != (quoted ? '"' : '>')))
        ok = refuse(pp, directive, "write #include \"file\" or #include <motes/file>");
    if (ok) name.data[name.length - 1] = '\0';
    ok = ok && include_named(pp, directive, name.data + 1, quoted);
    array_free(&expanded);
    text_free(&name);
    return ok;
}

// An #extension under any #if but `#if 0` is enabled where the driver has it, whether or not the
// condition holds. Shaders in use rely on that.
static bool obey_extension(Preprocessor *pp, const Token *directive) {
    Condition condition = innermost(pp);
    Span words = arguments_of(directive);
    bool enables = words.end - words.first == 3 && token_in(words.end - 1, "enable require");
    if (!token_in(words.first, INCLUDE_EXTENSIONS) &&
        (condition.is_on || (enables && !condition.is_comment)))
        array_push(&pp->source->extensions,
                   (Directive){directive, .is_optional = enables && condition.directive});
    return true;
}

// An included file may have one for the sake of an editor. The shader's own counts.
static bool obey_version(Preprocessor *pp, const Token *directive) {
    if (!directive->file && !pp->source->version) pp->source->version = directive;
    return true;
}

static bool leave_to_driver(Preprocessor *pp, const Token *directive) {
    bool ok = expand_code(pp);
    array_push(&pp->source->directives, (Directive){directive, .before = pp->source->tokens.count});
    return ok;
}

static bool obey_pragma(Preprocessor *pp, const Token *directive) {
    if (token_is(directive + 2, "once")) {
        pp->source->files.items[directive->file].open = false;
        return true;
    }
    if (!token_is(directive + 2, "motes")) return leave_to_driver(pp, directive);
    Pragma pragma = {.directive = directive};
    bool ok = true;
    for (const Token *token = directive + 3; ok && token->kind != TOKEN_END;) {
        PragmaPiece piece = {.written = token++};
        for (int depth = 0;
             token->kind != TOKEN_END &&
             (depth || (token == piece.written + 1 && macros_is_call(&pp->macros, piece.written)));
             token++)
            depth += token_is(token, "(") - token_is(token, ")");
        ok = macros_expand(&pp->macros, (Span){piece.written, token}, false, &piece.expanded);
        array_push(&pragma.pieces, piece);
    }
    array_push(&pp->source->pragmas, pragma);
    return ok;
}

static bool obey_define(Preprocessor *pp, const Token *directive) {
    return expand_code(pp) && macros_define(&pp->macros, directive + 2);
}

static bool obey_undef(Preprocessor *pp, const Token *directive) {
    if (directive[2].kind != TOKEN_WORD) return refuse(pp, directive, "#undef needs a name");
    bool ok = expand_code(pp);
    macros_undefine(&pp->macros, directive + 2);
    return ok;
}

static bool obey_error(Preprocessor *pp, const Token *directive) {
    Text text = {0};
    tokens_spell((Span){directive, token_line_end(directive)}, &text);
    refuse(pp, directive, "%s", text.data);
    text_free(&text);
    return false;
}

static bool obey(Preprocessor *pp, const Token *directive, size_t outer_conditions) {
    static const struct {
        const char *name;
        bool (*obey)(Preprocessor *pp, const Token *directive); // Null if it is ignored.
    } directives[] = {
        {"define", obey_define},   {"undef", obey_undef}, {"include", obey_include},
        {"pragma", obey_pragma},   {"error", obey_error}, {"extension", obey_extension},
        {"version", obey_version}, {"line", NULL},        {"", NULL},
    };
    const Token *name = directive + 1;
    if (pp->only_includes && !token_in(name, "include version extension line"))
        return leave_to_driver(pp, directive);
    if (token_in(name, "if ifdef ifndef elif else endif"))
        return obey_condition(pp, directive, outer_conditions);
    if (!innermost(pp).is_on && !token_is(name, "extension")) return true;
    Nearest nearest = {.wrong = name->text};
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (token_is(name, directives[i].name))
            return !directives[i].obey || directives[i].obey(pp, directive);
    for (size_t i = 0; i < COUNT_OF(directives); i++) nearest_offer(&nearest, directives[i].name);
    return refuse(pp, directive, "unknown directive #%s%s", name->text, nearest.hint);
}

static bool read_tokens(Preprocessor *pp, const Token *token) {
    size_t outer = pp->conditions.count;
    for (; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_DIRECTIVE) {
            if (!obey(pp, token, outer)) return false;
            token = token_line_end(token);
        } else if (innermost(pp).is_on) {
            array_push(pp->only_includes ? &pp->source->tokens : &pp->unexpanded, *token);
        }
    }
    const Token *open = innermost(pp).directive;
    if (!open || pp->conditions.count == outer) return true;
    return refuse(pp, open, "this #%s has no #endif", open[1].text);
}

static bool read_text(Preprocessor *pp, const char *path, const Token *from, Text *text) {
    Error reason = {0};
    if (watch_read(pp->watch, path, SOURCE_MAX_BYTES, text, from ? &reason : pp->error))
        return true;
    return from &&
           refuse(pp, from, "the include %s is unusable: %s", path, reason.problems[0].message);
}

// `from` is the #include that names the file, or null for the shader itself.
static bool read_file(Preprocessor *pp, const char *path, const char *text, const Token *from) {
    Source *source = pp->source;
    SourceFile file = {.real_path = path_real(path), .open = true};
    uint32_t index = 0;
    while (index < source->files.count &&
           !string_is(source->files.items[index].real_path, file.real_path))
        index++;
    if (from) {
        Include *include = &source->includes.items[source->includes.count - 1];
        include->file = index;
        include->is_first = index == source->files.count;
    }
    if (index < source->files.count) {
        free(file.real_path);
        // Files with include guards may name each other.
        if (!source->files.items[index].open || pp->conditions.count) return true;
        return refuse(pp, from, "include cycle: %s leads back to itself",
                      source->files.items[index].path);
    }
    file.path = string_copy(path);
    if (text) text_add(&file.text, text);
    bool ok = (text || read_text(pp, path, from, &file.text)) &&
              file_clean_text(path, &file.text, pp->error);
    pp->bytes += file.text.length;
    if (ok && (pp->bytes > SOURCE_MAX_BYTES || index >= SOURCE_MAX_FILES))
        ok = fail_at(pp->error, path, 0,
                     "a shader and its includes are limited to %d files and %d MiB",
                     SOURCE_MAX_FILES, SOURCE_MAX_BYTES >> 20);
    int unclosed = ok ? lexer_split(file.text.data, index, &file.tokens, &file.strings) : 0;
    array_push(&source->files, file);
    Token comment = {.file = index, .line = unclosed};
    if (unclosed) ok = refuse(pp, &comment, "this comment is never closed");
    ok = ok && read_tokens(pp, file.tokens.items);
    source->files.items[index].open = false;
    return ok;
}

static bool run(Preprocessor pp, const char *path, const char *text) {
    Source *source = pp.source;
    pp.macros = (Macros){source, pp.options, .error = pp.error};
    bool ok = read_file(&pp, path, text, NULL) && expand_code(&pp);
    Token end = {.kind = TOKEN_END, .text = "", .line = 1};
    array_each (token, &source->tokens)
        if (token->file == 0) end.line = token->line;
    for (int i = 0; i < SOURCE_END_TOKENS; i++) array_push(&source->tokens, end);
    macros_free(&pp.macros);
    array_free(&pp.conditions);
    array_free(&pp.unexpanded);
    return ok;
}

bool source_preprocess(Source *source, const char *path, const char *text,
                       const SourceOptions *options, Watch *watch, Error *error) {
    return run((Preprocessor){source, options, watch, error, .only_includes = false}, path, text);
}

bool source_load(Source *source, const char *path, const char *text, const char *library,
                 Watch *watch, Error *error) {
    SourceOptions options = {0};
    strings_add(&options.folders, library);
    bool ok =
        run((Preprocessor){source, &options, watch, error, .only_includes = true}, path, text);
    strings_free(&options.folders);
    return ok;
}
