// The names that can be used at a place in a document. They are found from tokens alone, so that
// code which is half typed still has them.
#pragma once

#include "glsl/lexer.h"
#include "parts/lsp/documents.h"

// As the protocol numbers them.
typedef enum { KIND_FUNCTION = 3, KIND_MEMBER = 5, KIND_VARIABLE = 6, KIND_STRUCT = 22 } NameKind;

typedef struct {
    NameKind kind;
    char *name;
    char *type;  // Of a variable, or that a function returns.
    char *owner; // The type that it is a member of, or null.
    char *signature, *help;
    char *path;
    int line;           // From 1.
    bool needs_include; // It is in a file of the library that is not included.
} Name;

// Of two that are spelt alike, the later hides the earlier.
typedef ARRAY(Name) Names;

// `before` are the document's tokens up to the place, without an end.
Names names_at(const Documents *documents, const Document *document, Span before,
               const char *library);
void names_free(Names *names);
