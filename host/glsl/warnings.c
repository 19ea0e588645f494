#include "glsl/warnings.h"

#include "glsl/entries.h"
#include "glsl/syntax.h"

// After this many tokens the search is given up, since nested loops read their bodies again.
enum { MOST_EFFORT = 1 << 22 };

// One mention of the particle that is being followed.
typedef struct {
    const Token *field; // Null for the whole particle.
    bool is_write;      // It is the target of a statement that assigns to it.
} Mention;

// The particle is `name.particle` for a neighbour, or else a parameter called `name`.
static bool read_mention(const Token *token, const char *name, bool is_neighbour,
                         Mention *mention) {
    if (!token_is(token, name) || token_is(token - 1, ".")) return false;
    const Token *after = token + 1;
    if (is_neighbour && token_is(after, ".")) {
        if (!token_is(after + 1, "particle")) return false;
        after += 2;
    } else if (is_neighbour) {
        *mention = (Mention){0};
        return true;
    }
    mention->field = token_is(after, ".") ? after + 1 : NULL;
    while (token_in(after, ". [")) after = token_is(after, ".") ? after + 2 : token_skip(after);
    bool has_prefix = token_in(token - 1, "++ --");
    const Token *before = has_prefix ? token - 2 : token - 1;
    mention->is_write =
        token_in(before, "; { } ) else") && (has_prefix || token_in(after, SYNTAX_ASSIGNMENTS));
    return true;
}

static const Token *find_lost_write(const Outline *outline, Span body, const char *name,
                                    bool is_neighbour, size_t *effort);

// Whether the statement is a call that hands `name.particle` to a function, which writes it and
// never reads that back.
static bool passes_to_writer(const Outline *outline, const Token *call, const char *name,
                             size_t *effort) {
    const Symbol *function = outline_callee(outline, call);
    const Symbol *twin = function ? outline_next_symbol(outline, function) : NULL;
    if (!function || (twin && twin->parameters == function->parameters)) return false;
    const Token *argument = call + 1, *parameter = function->body.first;
    const Token *block = token_skip(parameter), *close = token_skip(argument) - 1;
    for (int i = 0; i < function->parameters; i++) {
        const Token *end = syntax_find(parameter + 1, block - 1, ",");
        if (token_is(argument + 1, name) && token_is(argument + 3, "particle") &&
            token_in(argument + 4, ", )") && syntax_find(parameter + 1, end, "out inout") < end &&
            find_lost_write(outline, (Span){block, function->body.end}, end[-1].text, false,
                            effort))
            return true;
        parameter = end;
        argument = syntax_find(argument + 1, close, ",");
    }
    return false;
}

static bool is_read(Span span, const char *name, bool is_neighbour, const Token *field,
                    size_t *effort) {
    *effort += (size_t)(span.end - span.first);
    Mention other;
    for (const Token *token = span.first; token < span.end; token++)
        if (read_mention(token, name, is_neighbour, &other) && !other.is_write &&
            (!field || !other.field || token_is(field, other.field->text)))
            return true;
    return false;
}

static const Token *find_lost_write(const Outline *outline, Span body, const char *name,
                                    bool is_neighbour, size_t *effort) {
    const Token *loop = NULL; // The first within the body. It may bring earlier reads round again.
    for (const Token *token = body.first; token < body.end && ++*effort < MOST_EFFORT; token++) {
        if (!loop && token_in(token, "for while do for_each_neighbour for_each_near")) loop = token;
        Mention mention = {0};
        if (read_mention(token, name, is_neighbour, &mention)) {
            if (!mention.is_write) continue;
        } else if (!is_neighbour || !passes_to_writer(outline, token, name, effort)) {
            continue;
        }
        Span later = {loop ? loop : syntax_find(token, body.end, ";"), body.end};
        if (!is_read(later, name, is_neighbour, mention.field, effort)) return token;
    }
    return NULL;
}

static void warn_of_literals(const Outline *outline, Error *warnings) {
    array_each (token, &outline->source->tokens) {
        const char *misfit = token_float_misfit(token);
        if (misfit && warnings->count < ERROR_MAX_PROBLEMS)
            outline_fail(outline, token, warnings, "%.100s is %s; a double needs the suffix LF",
                         token->text, misfit);
    }
}

void outline_warn(const Outline *outline, Error *warnings) {
    warn_of_literals(outline, warnings);
    entries_warn(outline, warnings);
    size_t effort = 0;
    array_each (token, &outline->source->tokens) {
        if (!outline_is_walk(outline, token) || token[2].kind != TOKEN_WORD) continue;
        if (effort > MOST_EFFORT || warnings->count == ERROR_MAX_PROBLEMS) break;
        const Token *first = token_skip(token + 1);
        Span body = {first, syntax_statement_end(first, &effort)};
        const char *name = token[2].text;
        const Token *write = body.end ? find_lost_write(outline, body, name, true, &effort) : NULL;
        if (write)
            outline_fail(outline, write, warnings,
                         "this write has no effect: %s.particle is a copy of the neighbour, and a "
                         "particle can change only itself",
                         name);
    }
}
