// What the editor asks about a place in a document.
#pragma once

#include "parts/lsp/documents.h"

typedef struct {
    const Documents *documents;
    const Document *document;
    size_t offset;       // Of the cursor, in bytes.
    const char *library; // The folder of the host's shaders.
} Question;

// Each returns the result of the request of its name, or null if there is nothing to say.
cJSON *answer_completion(const Question *question);
cJSON *answer_hover(const Question *question);
cJSON *answer_definition(const Question *question);
cJSON *answer_signature_help(const Question *question);
