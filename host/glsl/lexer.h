// Splits GLSL into tokens, without preprocessing it.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef enum {
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_SYMBOL,
    TOKEN_DIRECTIVE,     // The # that opens one.
    TOKEN_DIRECTIVE_END, // Its text is empty.
    TOKEN_END,           // After the last token of a whole source. Its text is empty.
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    const char *comment; // What follows it on its line, without the comment marks, or null.
    uint32_t file;
    int line;
    bool spaced; // White space comes before it.
    bool in_directive;
} Token;

typedef ARRAY(Token) Tokens;

// Appends the tokens of clean text. They point into `*strings`, which the caller frees either way.
// Returns 0, or the line of a comment that is never closed.
int lexer_split(const char *text, uint32_t file, Tokens *tokens, char **strings);

static inline bool token_is(const Token *token, const char *text) {
    return token->text[0] == text[0] && string_is(token->text, text);
}

// Whether it is one of a list such as "in out inout".
bool token_in(const Token *token, const char *list);
// Whether it opens the directive `name`.
bool token_opens(const Token *token, const char *name);
// Whether it opens `#if 0`.
bool token_opens_disabled(const Token *token);
// Appends the tokens from `first` up to `end`, spaced as they were.
void tokens_spell(const Token *first, const Token *end, Text *out);
