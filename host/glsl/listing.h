// The text that the driver compiles, with the origin of each line. Drivers disagree about #line,
// so their logs are translated through this table instead.
#pragma once

#include "glsl/source.h"

struct Reach;

typedef struct {
    const Source *source; // Borrowed.
    uint32_t file;
    int line;
    bool stands_in; // The line is the host's, and its errors are put down to this place.
} Origin;

// Zeroed, it is empty.
typedef struct {
    Text text;
    ARRAY(Origin) origins;
    bool has_unrolled; // Some loop in it is written out.
} Listing;

// A loop to write out: a copy of its body for each value of the counter from `first` up to `end`.
typedef struct {
    const Token *counter; // In its declaration, after its type.
    Span body;
    int64_t first, end;
} Unrolled;

// A change to one token on its way into a listing. Zeroed, it changes nothing.
typedef struct {
    char *before, *instead, *after;
    Unrolled *unrolled; // Takes the place of the whole loop that starts here.
} Edit;

static inline Origin origin_of(const Source *source, const Token *token) {
    return (Origin){.source = source, .file = token->file, .line = token->line};
}

// Adds one generated line. Errors in it are reported at `origin`.
void listing_line(Listing *listing, Origin origin, const char *format, ...) PRINTF_LIKE(3);
// Adds a literal that every driver reads as exactly this finite double. NVIDIA's compiler rounds
// toward zero, so that it reads 0.1LF one bit too low. listing_source does this to each such
// literal.
void listing_spell_double(Text *text, double value);
// Adds #version, 430 core unless the source gives one, and every #extension.
void listing_header(Listing *listing, const Source *source);
// `edits` is null, or has an entry for each token. Unless `reach` is null, only what it holds is
// added.
void listing_source(Listing *listing, const Source *source, const Edit *edits,
                    const struct Reach *reach);
// Adds the lines of another listing, and frees that.
void listing_append(Listing *listing, Listing *more);
// Adds at least one problem. What the log does not place is put on the first line's file.
void listing_explain(const Listing *listing, const char *log, Error *error);
void listing_free(Listing *listing);

// A whole number that C and GLSL share. A list of them ends with a null name.
typedef struct {
    const char *name;
    int64_t value;
} Define;
#define DEFINE(name)                                                                               \
    { #name, name }

// Adds a #define for each, which is an int if it fits one, and otherwise a uint. Accepts null.
void listing_defines(Listing *listing, Origin origin, const Define *defines);
