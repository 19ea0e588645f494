// Splits GLSL text into tokens, each of which knows its place in the user's files.
#pragma once

#include "lib/error.h"

#include <stdint.h>

typedef enum {
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_SYMBOL,
    TOKEN_DIRECTIVE, // The # that opens one.
    TOKEN_END,       // Ends a directive, a file or a source. Its text is empty.
} TokenKind;

typedef struct Token {
    TokenKind kind;
    bool spaced;   // White space comes before it.
    bool is_final; // It names a macro that was being expanded, and so stays as it is.
    uint32_t file; // With `line`: where errors are reported. For a macro's body, that is its use.
    int line;
    uint32_t offset; // In bytes, from the start of the file that spells it.
    uint32_t group;  // For an opening bracket, once paired: how many tokens on its partner is.
    const char *text;
    const char *comment;         // What follows it on its line, without the comment marks, or null.
    const char *macro;           // The outermost macro whose expansion it is part of, or null.
    const struct Token *written; // The token in a file that it is a copy of.
} Token;

typedef ARRAY(Token) Tokens;

// The tokens from `first` up to, but not including, `end`.
typedef struct {
    const Token *first, *end;
} Span;

// Fills `tokens` from clean text, and ends them with a TOKEN_END. They point into `*strings`, which
// the caller frees either way. Returns 0, or the line of a comment that is never closed.
int lexer_split(const char *text, uint32_t file, Tokens *tokens, char **strings);
// The length and kind of the token that `text` starts with.
size_t lexer_measure(const char *text, TokenKind *kind);
// Reads a whole string as a GLSL number, such as -1, 0x1Fu or 2.5e3f. White space may surround it.
bool lexer_number(const char *text, double *value);
// For a float literal that a float cannot hold, as number_float_misfit puts it. Otherwise null.
const char *token_float_misfit(const Token *token);

static inline bool token_is(const Token *token, const char *text) {
    return token->text[0] == text[0] && string_is(token->text, text);
}

// Whether it is one of a list such as "in out inout".
bool token_in(const Token *token, const char *list);
// The TOKEN_END that ends the directive which the token is in.
const Token *token_line_end(const Token *token);
// Whether a space must go between the two: one was written, or they might merge without it.
bool tokens_are_apart(const Token *left, const Token *right);
// Appends the tokens' text, spaced as it was.
void tokens_spell(Span span, Text *out);

// The token after this one, or after its whole group if it is a paired opening bracket.
static inline const Token *token_skip(const Token *token) {
    return token + token->group + 1;
}

static inline Span tokens_span(const Tokens *tokens) {
    return (Span){tokens->items, tokens->count ? tokens->items + tokens->count : tokens->items};
}
