// Reads each `#pragma motes`. A feature's PragmaRow reads its own with the functions here.
#pragma once

#include "glsl/feature.h"

// A read that fails adds no problem unless it has something to say beyond the pragma's form.
typedef struct PragmaReader {
    Outline *outline;
    const Token *directive; // Stands for the whole pragma in errors.
    // The next token. The last is a TOKEN_END. Each is a copy, so to keep one, keep
    // `token->written`.
    const Token *token;
    Error *error;
} PragmaReader;

// One KEY=VALUE argument of a pragma, or a bare word. Only numbers are checked against a range: a
// uniform may hold anything.
typedef struct {
    const char *name;
    enum {
        KEY_FLAG,   // A bare word, for a bool.
        KEY_SCALAR, // A number above zero or a uniform, for a Quantity.
        KEY_VECTOR, // The same, and the uniform may be a vec3.
        KEY_AMOUNT, // As KEY_SCALAR, and the number may be zero.
        KEY_OTHER,  // `read` takes all that follows the key, `=` too. It is given the whole struct.
    } kind;
    size_t offset; // Of its member, in the struct that the pragma fills.
    bool is_required;
    bool (*read)(PragmaReader *reader, void *target);
} PragmaKey;

// Reads keys to the end of the pragma, in any order, into the members of `target`.
bool pragma_read_keys(PragmaReader *reader, const PragmaKey *keys, size_t count, void *target);

// Moves past the next token if it is that text.
bool pragma_accept(PragmaReader *reader, const char *text);
// Moves past the next token if it is a word, and returns one that lasts. Otherwise null.
const Token *pragma_read_word(PragmaReader *reader);
// Whether a number starts here: not a name, unless that is a constant or a function such as sqrt.
bool pragma_is_at_number(const PragmaReader *reader);
// Arithmetic on numbers and constants, such as 1/120 or what a macro gives.
bool pragma_read_number(PragmaReader *reader, double *value);
// Each of these reads a uniform, or else a number. behaviour_quantity gives the value of either.
// The number is above zero.
bool pragma_read_scalar(PragmaReader *reader, Quantity *quantity);
// The number is zero or more.
bool pragma_read_amount(PragmaReader *reader, Quantity *amount);
// The number is whole, and `least` or more.
bool pragma_read_count(PragmaReader *reader, double least, Quantity *count);

// For the scanner. A name is empty if the pragma has none.
const char *pragmas_name_of(const Pragma *pragma);
bool pragmas_read(Outline *outline, Error *error);
