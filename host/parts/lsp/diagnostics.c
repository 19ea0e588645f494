#include "parts/lsp/diagnostics.h"

#include "control/reply.h"
#include "gpu/compiler.h"
#include "lib/clock.h"
#include "lib/path.h"
#include "parts/lsp/protocol.h"
#include "render/dots.h"

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING = 2, PAST_ANY_LINE = 9999 };

bool checker_open(Checker *checker, const char *library, Error *error) {
    Gpu *gpu = gpu_create(&(GpuOptions){.headless = true, .device = -1, 1, 1}, error);
    *checker = (Checker){{.gpu = gpu,
                          .library = library,
                          .prelude = prelude_open(library, NULL),
                          .guard = true,
                          .drawing = &staged_program}};
    return gpu;
}

static void stop_compiling(Checker *checker) {
    shader_release(checker->compiling);
    checker->compiling = NULL;
    string_replace(&checker->uri, NULL);
}

void checker_close(Checker *checker) {
    stop_compiling(checker);
    prelude_release(checker->options.prelude);
    if (checker->options.gpu) gpu_destroy((Gpu *)checker->options.gpu);
}

// Takes over the list.
static void publish(const char *uri, cJSON *list) {
    cJSON *params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "uri", uri);
    cJSON_AddItemToObject(params, "diagnostics", list);
    protocol_notify("textDocument/publishDiagnostics", params);
}

void checker_withdraw(const Document *document) {
    array_each (uri, &document->diagnosed) publish(*uri, cJSON_CreateArray());
}

// `lists` has a list for each URI.
static void list_problems(cJSON *lists, const Documents *documents, const Document *document,
                          const Error *error, int severity) {
    for (const Problem *problem = error->problems; problem < error->problems + error->count;
         problem++) {
        char *uri = documents_uri(documents, *problem->file ? problem->file : document->path);
        cJSON *list = cJSON_GetObjectItemCaseSensitive(lists, uri), *item = cJSON_CreateObject();
        cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(lists, uri), item);
        json_add_range(item, MAX(problem->line, 1) - 1, 0, PAST_ANY_LINE);
        cJSON_AddNumberToObject(item, "severity", severity);
        cJSON_AddStringToObject(item, "source", "motes");
        reply_string(item, "message", problem->message);
        free(uri);
    }
}

static void report(const Documents *documents, Document *document, const Error *errors,
                   const Error *warnings) {
    cJSON *lists = cJSON_CreateObject(), *list = NULL;
    if (!strings_have(&document->diagnosed, document->uri))
        strings_add(&document->diagnosed, document->uri);
    array_each (uri, &document->diagnosed) cJSON_AddArrayToObject(lists, *uri);
    strings_free(&document->diagnosed);
    list_problems(lists, documents, document, errors, SEVERITY_ERROR);
    list_problems(lists, documents, document, warnings, SEVERITY_WARNING);
    cJSON_ArrayForEach(list, lists) {
        if (list->child) strings_add(&document->diagnosed, list->string);
        publish(list->string, cJSON_Duplicate(list, true));
    }
    cJSON_Delete(lists);
}

static void start_compiling(Checker *checker, const Documents *documents, Document *document) {
    document->needs_check = false;
    Watch overlay = documents_overlay(documents);
    Error error = {0};
    checker->compiling = shader_start(document->path, NULL, &checker->options, &overlay, &error);
    watch_free(&overlay);
    if (!checker->compiling) {
        report(documents, document, &error, &(Error){0});
        return;
    }
    checker->compiling->is_edit = true;
    checker->uri = string_copy(document->uri);
    checker->deadline = clock_seconds() + compiler_patience();
}

static void finish_compiling(Checker *checker, const Documents *documents, Document *document) {
    Error error = {0};
    if (shader_wait(checker->compiling, 0))
        shader_finish(checker->compiling, &error);
    else if (clock_seconds() > checker->deadline)
        fail(&error, "it did not compile within %g s; look for a very large array or loop",
             compiler_patience());
    else
        return;
    report(documents, document, &error, &checker->compiling->warnings);
    stop_compiling(checker);
}

bool checker_work(Checker *checker, Documents *documents) {
    if (!checker->options.gpu) return false;
    compiler_poll(checker->options.gpu);
    Document *current = documents_find_uri(documents, checker->uri);
    if (current && !current->needs_check)
        finish_compiling(checker, documents, current);
    else
        stop_compiling(checker);
    array_each (document, documents)
        if (document->needs_check && !checker->compiling)
            start_compiling(checker, documents, document);
    return checker->compiling;
}
