// The files that the editor has open, whose text counts in place of what is on the disk.
#pragma once

#include "base/watch.h"

#include <cJSON.h>

typedef struct {
    char *uri, *path, *text;
    bool needs_check;  // Some text has changed since its diagnostics were begun.
    Strings diagnosed; // The URIs for which its last check had something to say.
} Document;

typedef ARRAY(Document) Documents;

// Both accept null, and return null if the file is not open.
Document *documents_find(const Documents *documents, const char *path);
Document *documents_find_uri(const Documents *documents, const char *uri);
// Opens the document if need be. Anything but a file is ignored.
void documents_put(Documents *documents, const char *uri, const char *text);
void documents_close(Documents *documents, Document *document);
// Whether it is a whole behaviour, and not something to include.
bool document_is_behaviour(const Document *document);
// A watch through which the preprocessor reads the open text. The caller frees it.
Watch documents_overlay(const Documents *documents);
// The editor's own URI for the file, if it has one. The caller frees it.
char *documents_uri(const Documents *documents, const char *path);
// The byte of the text at a position of the protocol, which counts in UTF-16.
size_t document_offset(const Document *document, const cJSON *position);
