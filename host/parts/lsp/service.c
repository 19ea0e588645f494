// `motes lsp`: a language server for behaviours and what they include.
#include "control/service.h"
#include "behaviour/locate.h"
#include "parts/lsp/answers.h"
#include "parts/lsp/diagnostics.h"
#include "parts/lsp/protocol.h"

enum { MESSAGE_WARNING = 2, LOOK_MILLISECONDS = 2 };

// Each change brings the whole text.
static const char CAPABILITIES[] =
    "{\"serverInfo\": {\"name\": \"motes\"}, \"capabilities\": {"
    "\"textDocumentSync\": {\"openClose\": true, \"change\": 1},"
    "\"completionProvider\": {\"triggerCharacters\": [\".\"]},"
    "\"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]},"
    "\"hoverProvider\": true, \"definitionProvider\": true}}";

static const struct {
    const char *method;
    cJSON *(*answer)(const Question *question);
} questions[] = {
    {"textDocument/completion", answer_completion},
    {"textDocument/hover", answer_hover},
    {"textDocument/definition", answer_definition},
    {"textDocument/signatureHelp", answer_signature_help},
};

typedef struct {
    Connection connection;
    Documents documents;
    Checker checker;
    char *library;
    Error lack_of_gpu;
} Server;

static const char *string_at(const cJSON *object, const char *path) {
    return cJSON_GetStringValue(json_find(object, path));
}

static void take_request(const Server *server, const char *method, const cJSON *id,
                         const cJSON *params) {
    if (string_is(method, "initialize") || string_is(method, "shutdown")) {
        protocol_reply(id, string_is(method, "initialize") ? cJSON_Parse(CAPABILITIES) : NULL);
        return;
    }
    Question question = {
        &server->documents,
        documents_find_uri(&server->documents, string_at(params, "textDocument.uri")),
        .library = server->library};
    if (question.document)
        question.offset = document_offset(question.document, json_find(params, "position"));
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        if (!string_is(method, questions[i].method)) continue;
        protocol_reply(id, question.document ? questions[i].answer(&question) : NULL);
        return;
    }
    protocol_refuse(id, method);
}

static void warn_of_no_gpu(const Error *error) {
    char *message = string_format("motes cannot show errors: %s", error->problems[0].message);
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "type", MESSAGE_WARNING);
    cJSON_AddStringToObject(params, "message", message);
    protocol_notify("window/showMessage", params);
    free(message);
}

static void take_notification(Server *server, const char *method, const cJSON *params) {
    Documents *documents = &server->documents;
    const char *uri = string_at(params, "textDocument.uri");
    Document *document = documents_find_uri(documents, uri);
    if (string_is(method, "initialized") && server->lack_of_gpu.count) {
        warn_of_no_gpu(&server->lack_of_gpu);
    } else if (string_is(method, "textDocument/didOpen")) {
        documents_put(documents, uri, string_at(params, "textDocument.text"));
    } else if (string_is(method, "textDocument/didChange")) {
        const cJSON *change = NULL;
        cJSON_ArrayForEach(change, json_find(params, "contentChanges"))
            documents_put(documents, uri, string_at(change, "text"));
    } else if (string_is(method, "textDocument/didClose") && document) {
        checker_withdraw(document);
        documents_close(documents, document);
    } else if (string_is(method, "exit")) {
        server->connection.has_ended = true;
    }
}

// Every message that has come is taken first, so that only the latest text is compiled.
static void serve(Server *server) {
    for (int patience = -1; !server->connection.has_ended;) {
        cJSON *message = protocol_receive(&server->connection, patience);
        if (!message) {
            patience = checker_work(&server->checker, &server->documents) ? LOOK_MILLISECONDS : -1;
            continue;
        }
        const char *method = string_at(message, "method");
        const cJSON *id = json_find(message, "id"), *params = json_find(message, "params");
        if (method && id) take_request(server, method, id, params);
        if (method && !id) take_notification(server, method, params);
        cJSON_Delete(message);
        patience = 0;
    }
}

static ExitStatus subcommand_lsp(int count, char **arguments, Error *error) {
    // Some editors add --stdio to any server's command.
    if (count > 1 || (count && !string_is(arguments[0], "--stdio"))) {
        fail(error, "`motes lsp` takes no arguments");
        return EXIT_BAD_USAGE;
    }
    Server server = {.library = locate_data("shaders")};
    checker_open(&server.checker, server.library, &server.lack_of_gpu);
    serve(&server);
    checker_close(&server.checker);
    while (server.documents.count) documents_close(&server.documents, server.documents.items);
    array_free(&server.documents);
    text_free(&server.connection.received);
    free(server.library);
    return EXIT_FINE;
}

static const Subcommand subcommands[] = {
    {"lsp", "", "Serve an editor, as a language server on standard input and output",
     subcommand_lsp},
    {0},
};

const Service lsp_service = {.subcommands = subcommands};
