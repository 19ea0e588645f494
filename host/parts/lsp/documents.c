#include "parts/lsp/documents.h"

#include "lib/path.h"
#include "parts/lsp/protocol.h"

Document *documents_find(const Documents *documents, const char *path) {
    array_each (document, documents)
        if (path_is_same(document->path, path)) return document;
    return NULL;
}

Document *documents_find_uri(const Documents *documents, const char *uri) {
    array_each (document, documents)
        if (string_is(document->uri, uri)) return document;
    return NULL;
}

// Any of them may include the one that has changed.
static void check_all_again(Documents *documents) {
    array_each (document, documents) document->needs_check = document_is_behaviour(document);
}

void documents_put(Documents *documents, const char *uri, const char *text) {
    if (!text) return;
    Document *document = documents_find_uri(documents, uri);
    char *path = document ? NULL : uri_to_path(uri);
    if (document) string_replace(&document->text, text);
    if (path) array_push(documents, (Document){string_copy(uri), path, string_copy(text)});
    check_all_again(documents);
}

void documents_close(Documents *documents, Document *document) {
    free(document->uri);
    free(document->path);
    free(document->text);
    strings_free(&document->diagnosed);
    array_remove(documents, document);
    check_all_again(documents);
}

bool document_is_behaviour(const Document *document) {
    return path_has_extension(document->path, ".comp");
}

Watch documents_overlay(const Documents *documents) {
    Watch watch = {0};
    array_each (document, documents) watch_hold(&watch, document->path, document->text);
    return watch;
}

char *documents_uri(const Documents *documents, const char *path) {
    const Document *document = documents_find(documents, path);
    if (document) return string_copy(document->uri);
    char *real = path_real(path), *uri = uri_from_path(real);
    free(real);
    return uri;
}

size_t document_offset(const Document *document, const cJSON *position) {
    const char *at = document->text;
    double lines = cJSON_GetNumberValue(json_find(position, "line"));
    double units = cJSON_GetNumberValue(json_find(position, "character"));
    for (; *at && lines > 0; at++)
        if (*at == '\n') lines--;
    while (*at && *at != '\n' && units > 0) {
        // A character of four bytes takes two units.
        units -= (unsigned char)*at++ >= 0xF0 ? 2 : 1;
        while (((unsigned char)*at & 0xC0) == 0x80) at++;
    }
    return (size_t)(at - document->text);
}
