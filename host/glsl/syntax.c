#include "glsl/syntax.h"

#include <ctype.h>
#include <string.h>

// A bracket that is still open, and a measure of the statement or list item that is being read in
// it. The sum of the three counts is at least the depth of the driver's syntax tree for that.
typedef struct {
    Token *open;
    size_t deepest; // Of all its items so far.
    struct {
        size_t loose;      // Operators such as + and <, and `else`s.
        size_t tight, run; // The longest run of * / . [ between loose ones, and the current run.
        size_t inner;      // The depth of the deepest bracket.
    } item;
} Level;

static bool check_character(const Source *source, const Token *token, Error *error) {
    unsigned char first = (unsigned char)token->text[0];
    if (first & 0x80)
        return source_fail(source, token, error,
                           "'%.12s' is not ASCII, so it can only be in a comment", token->text);
    if (iscntrl(first))
        return source_fail(source, token, error,
                           "there is a control character (code %d) in this line", first);
    if (first != '#') return true;
    return source_fail(source, token, error,
                       "'%s' is out of place: GLSL has no # operator, and ## is only for macros",
                       token->text);
}

static bool close_level(const Source *source, Token *open, const Token *close, Error *error) {
    if (open && close->text[0] == (token_is(open, "(") ? ')' : open->text[0] + 2)) {
        open->group = (uint32_t)(close - open);
        return true;
    }
    if (open && (close->kind == TOKEN_END || !token_is(open, "{")))
        return source_fail(source, open, error, "this '%s' is never closed", open->text);
    return source_fail(source, close, error, "this '%s' closes nothing", close->text);
}

static void measure(Level *level, const Token *token) {
    bool is_symbol = token->kind == TOKEN_SYMBOL;
    if (is_symbol && token_in(token, "* / . ]")) {
        level->item.run++;
        level->item.tight = MAX(level->item.tight, level->item.run);
    } else if (is_symbol ? !strchr("([{)},;", token->text[0]) : token_is(token, "else")) {
        level->item.loose++;
        level->item.run = 0;
    }
    level->deepest = MAX(level->deepest, level->item.loose + level->item.tight + level->item.inner);
    if (is_symbol && strchr(",;}", token->text[0]) && !token_is(token + 1, "else"))
        memset(&level->item, 0, sizeof level->item);
}

bool syntax_check(Source *source, Error *error) {
    ARRAY(Level) outer = {0};
    Level level = {0};
    bool ok = true;
    Token *token = source->tokens.items;
    for (; ok && token->kind != TOKEN_END; token++) {
        bool is_symbol = token->kind == TOKEN_SYMBOL;
        if (is_symbol && strchr("([{", token->text[0])) {
            array_push(&outer, level);
            level = (Level){.open = token};
        } else if (is_symbol && strchr(")]}", token->text[0])) {
            ok = close_level(source, level.open, token, error);
            size_t depth = level.deepest + 1;
            if (outer.count) level = outer.items[--outer.count];
            level.item.inner = MAX(level.item.inner, depth);
        } else if (is_symbol) {
            ok = check_character(source, token, error);
        }
        measure(&level, token);
        if (ok && level.deepest + outer.count > SYNTAX_MAX_DEPTH)
            ok = source_fail(source, token, error,
                             "this code is too deep for a driver: the limit is a chain of %d "
                             "operators and brackets; split it into several statements",
                             SYNTAX_MAX_DEPTH);
    }
    array_free(&outer);
    if (ok && level.open) return close_level(source, level.open, token, error);
    return ok;
}

const Token *syntax_find(const Token *token, const Token *end, const char *list) {
    while (token < end && !token_in(token, list)) token = token_skip(token);
    return MIN(token, end);
}

int syntax_count_arguments(const Token *open) {
    const Token *close = open + open->group;
    if (open->group == 1 || (open->group == 2 && token_is(open + 1, "void"))) return 0;
    int count = 0;
    for (const Token *token = open; token < close; count++)
        token = syntax_find(token + 1, close, ",");
    return count;
}

static const Token *statement_end(const Token *token, int depth, size_t *effort) {
    enum { DEEPEST = 200 }; // Of `if` and `do` without braces.
    for (; token && depth < DEEPEST; ++*effort) {
        if (token_is(token, "{")) return token_skip(token);
        if (token_is(token, "do")) {
            token = statement_end(token + 1, depth + 1, effort);
        } else if (token_is(token, "if") && token_is(token + 1, "(")) {
            token = statement_end(token_skip(token + 1), depth + 1, effort);
            if (!token || !token_is(token, "else")) return token;
            token++;
        } else if (token_in(token, "for while switch for_each_neighbour for_each_near") &&
                   token_is(token + 1, "(")) {
            token = token_skip(token + 1);
        } else {
            for (; token->kind != TOKEN_END && !token_is(token, "}"); ++*effort) {
                if (token_is(token, ";")) return token + 1;
                token = token_skip(token);
            }
            break;
        }
    }
    return NULL;
}

const Token *syntax_statement_end(const Token *first, size_t *effort) {
    return statement_end(first, 0, effort);
}
