// Compiles the open behaviours one at a time, and tells the editor what is wrong. Nothing is run.
#pragma once

#include "behaviour/shader.h"
#include "parts/lsp/documents.h"

typedef struct {
    ShaderOptions options; // With no GPU, there are no diagnostics.
    Shader *compiling;     // May be null.
    char *uri;             // Of that.
    double deadline;
} Checker;

// Fails if there is no GPU. Close it either way.
bool checker_open(Checker *checker, const char *library, Error *error);
void checker_close(Checker *checker);
// Goes on without waiting. Returns whether any work is left.
bool checker_work(Checker *checker, Documents *documents);
// Takes back all that has been said about a document's behaviour.
void checker_withdraw(const Document *document);
