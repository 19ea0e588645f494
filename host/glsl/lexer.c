#include "glsl/lexer.h"

#include "lib/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

size_t lexer_measure(const char *text, TokenKind *kind) {
    size_t n = 1;
    if (isdigit((unsigned char)text[0]) || (text[0] == '.' && isdigit((unsigned char)text[1]))) {
        *kind = TOKEN_NUMBER;
        bool hexadecimal = text[1] == 'x' || text[1] == 'X';
        while (is_word_letter(text[n]) || text[n] == '.' ||
               ((text[n] == '-' || text[n] == '+') && !hexadecimal && strchr("eE", text[n - 1])))
            n++;
        return n;
    }
    if (is_word_letter(text[0])) {
        *kind = TOKEN_WORD;
        while (is_word_letter(text[n])) n++;
        return n;
    }
    *kind = TOKEN_SYMBOL;
    if (text[0] == '"') {
        size_t inside = strcspn(text + 1, "\"\n");
        return text[inside + 1] == '"' ? inside + 2 : 1;
    }
    if (text[0] & 0x80) {
        while (text[n] & 0x80) n++;
        return n;
    }
    if (text[1] == text[0] && strchr("+-<>&|^#", text[0])) n++;
    if (text[n] == '=' && strchr(n == 1 ? "+-*/%<>=!&|^" : "<>", text[0])) n++;
    return n;
}

bool lexer_number(const char *text, double *value) {
    char *rest = NULL;
    *value = strtod(text, &rest);
    if (rest == text || !isfinite(*value)) return false;
    rest += !strncasecmp(rest, "lf", 2) ? 2 : *rest && strchr("fFuU", *rest);
    return !rest[strspn(rest, " \t")];
}

const char *token_float_misfit(const Token *token) {
    if (token->kind != TOKEN_NUMBER || strpbrk(token->text, "xXlL")) return NULL;
    return number_float_misfit(strtod(token->text, NULL));
}

static const char *keep(char **strings, const char *text, size_t length) {
    char *kept = memcpy(*strings, text, length);
    *strings += length + 1;
    return kept;
}

// A backslash at the end of a line joins the next to it, even in a comment.
static const char *end_of_line(const char *comment) {
    const char *end = comment + strcspn(comment, "\n");
    while (*end && end[-1] == '\\') end += 1 + strcspn(end + 1, "\n");
    return end;
}

int lexer_split(const char *text, uint32_t file, Tokens *tokens, char **strings) {
    char *free_space = *strings = memory_new(2 * strlen(text) + 1);
    Token next = {.file = file, .line = 1, .spaced = true};
    bool line_start = true, in_directive = false;
    for (const char *at = text;;) {
        if (!*at || *at == '\n') {
            Token end = {TOKEN_END, .file = file, .line = next.line, .text = "",
                         .offset = (uint32_t)(at - text)};
            if (in_directive) array_push(tokens, end);
            in_directive = false;
            if (!*at++) {
                array_push(tokens, end);
                array_each (token, tokens) token->written = token;
                return 0;
            }
            next = (Token){.file = file, .line = next.line + 1, .spaced = true};
            line_start = true;
        } else if (at[0] == '\\' && at[1 + strspn(at + 1, " \t")] == '\n') {
            at = strchr(at, '\n') + 1;
            next.line++;
            next.spaced = true;
        } else if (isspace((unsigned char)*at)) {
            at++;
            next.spaced = true;
        } else if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
            bool block = at[1] == '*';
            const char *end = block ? strstr(at + 2, "*/") : end_of_line(at);
            if (!end) return next.line;
            if (!line_start && !tokens->items[tokens->count - 1].comment)
                tokens->items[tokens->count - 1].comment =
                    keep(&free_space, at + 2, (size_t)(end - at - 2));
            for (; at < end; at++) next.line += *at == '\n';
            at += block ? 2 : 0;
            next.spaced = true;
        } else {
            size_t length = lexer_measure(at, &next.kind);
            if (line_start && *at == '#') {
                next.kind = TOKEN_DIRECTIVE;
                in_directive = true;
            }
            next.offset = (uint32_t)(at - text);
            next.text = keep(&free_space, at, length);
            array_push(tokens, next);
            at += length;
            next.spaced = line_start = false;
        }
    }
}

bool token_in(const Token *token, const char *list) {
    size_t length = strlen(token->text);
    for (const char *at = list; length && (at = strstr(at, token->text)); at++)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
    return false;
}

const Token *token_line_end(const Token *token) {
    while (token->kind != TOKEN_END) token++;
    return token;
}

bool tokens_are_apart(const Token *left, const Token *right) {
    bool word_and_symbol = (left->kind == TOKEN_WORD && right->kind == TOKEN_SYMBOL) ||
                           (left->kind == TOKEN_SYMBOL && right->kind == TOKEN_WORD);
    return right->spaced || (right->written != left->written + 1 && !word_and_symbol);
}

void tokens_spell(Span span, Text *out) {
    text_add(out, "");
    for (const Token *token = span.first; token < span.end; token++) {
        if (token > span.first && tokens_are_apart(token - 1, token)) text_add(out, " ");
        text_add(out, token->text);
    }
}
