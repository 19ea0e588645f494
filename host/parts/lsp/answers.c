#include "parts/lsp/answers.h"

#include "control/reply.h"
#include "lib/path.h"
#include "parts/lsp/names.h"
#include "parts/lsp/protocol.h"

enum { DEEPEST_MEMBER = 16 };

// The word that the cursor is in, and what comes before it.
typedef struct {
    char *word;
    Tokens tokens;
    char *strings;
    Span before;
    Names names;
} Place;

static Place find_place(const Question *question) {
    const char *text = question->document->text;
    size_t start = question->offset, end = start;
    while (start && is_word_letter(text[start - 1])) start--;
    while (is_word_letter(text[end])) end++;
    Place place = {string_format("%.*s", (int)(end - start), text + start)};
    char *prefix = string_format("%.*s", (int)start, text);
    // In a comment that is still open, the tokens have no end.
    bool has_end = !lexer_split(prefix, 0, &place.tokens, &place.strings);
    free(prefix);
    place.before = tokens_span(&place.tokens);
    if (has_end) place.before.end--;
    place.names =
        names_at(question->documents, question->document, place.before, question->library);
    return place;
}

static void place_free(Place *place) {
    free(place->word);
    array_free(&place->tokens);
    free(place->strings);
    names_free(&place->names);
}

static const Name *find_name(const Names *names, const char *owner, const char *word) {
    for (size_t i = names->count; i--;)
        if (string_is(names->items[i].name, word) && string_is(names->items[i].owner, owner))
            return &names->items[i];
    return NULL;
}

// The bracket that is still open at the end of the span, or null.
static const Token *find_open_bracket(Span span, int *commas) {
    for (size_t depth = 0; span.end > span.first && !token_in(span.end - 1, "; { }");) {
        span.end--;
        if (token_in(span.end, ") ]")) depth++;
        if (token_in(span.end, "( [") && !depth--) return span.end;
        if (token_is(span.end, ",") && !depth) (*commas)++;
    }
    return NULL;
}

// If the span ends with a dot, the type whose members may follow, which is empty if it is not
// known. Otherwise null.
static const char *find_owner(const Names *names, Span span, int depth) {
    if (span.first == span.end || !token_is(--span.end, ".")) return NULL;
    while (span.end > span.first && token_in(span.end - 1, ") ]")) {
        span.end = find_open_bracket((Span){span.first, span.end - 1}, &(int){0});
        if (!span.end) return "";
    }
    if (span.first == span.end || depth == DEEPEST_MEMBER) return "";
    const Token *word = --span.end;
    const Name *name = find_name(names, find_owner(names, span, depth + 1), word->text);
    return name ? name->type : "";
}

static const Name *find_at(const Place *place) {
    return find_name(&place->names, find_owner(&place->names, place->before, 0), place->word);
}

// The caller frees it.
static char *explain(const Name *name) {
    if (!name->needs_include) return string_copy(name->help);
    return string_format("%s\n\nIt needs `#include <motes/%s>`.", name->help,
                         path_name(name->path));
}

static void describe(cJSON *to, const char *title, const Name *name) {
    char *help = explain(name);
    reply_string(to, title, name->signature);
    reply_string(to, "documentation", help);
    free(help);
}

cJSON *answer_completion(const Question *question) {
    Place place = find_place(question);
    const char *owner = find_owner(&place.names, place.before, 0);
    cJSON *items = cJSON_CreateArray();
    array_each (name, &place.names) {
        bool is_private =
            string_starts(name->name, "motes_") && !path_has_extension(name->path, ".md");
        if (is_private || !string_is(name->owner, owner) ||
            find_name(&place.names, owner, name->name) != name)
            continue;
        cJSON *item = cJSON_CreateObject();
        cJSON_AddItemToArray(items, item);
        cJSON_AddStringToObject(item, "label", name->name);
        cJSON_AddNumberToObject(item, "kind", owner ? KIND_MEMBER : name->kind);
        describe(item, "detail", name);
    }
    place_free(&place);
    return items;
}

cJSON *answer_hover(const Question *question) {
    Place place = find_place(question);
    const Name *name = find_at(&place);
    cJSON *hover = name ? cJSON_CreateObject() : NULL;
    if (name) {
        char *help = explain(name),
             *text = string_format("```glsl\n%s\n```\n%s", name->signature, help);
        cJSON *contents = cJSON_AddObjectToObject(hover, "contents");
        cJSON_AddStringToObject(contents, "kind", "markdown");
        reply_string(contents, "value", text);
        free(text);
        free(help);
    }
    place_free(&place);
    return hover;
}

cJSON *answer_definition(const Question *question) {
    Place place = find_place(question);
    const Name *name = find_at(&place);
    cJSON *location = name ? cJSON_CreateObject() : NULL;
    if (name) {
        char *uri = documents_uri(question->documents, name->path);
        cJSON_AddStringToObject(location, "uri", uri);
        json_add_range(location, name->line - 1, 0, 0);
        free(uri);
    }
    place_free(&place);
    return location;
}

static void add_signature(cJSON *list, const Name *function) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    describe(item, "label", function);
    cJSON *parameters = cJSON_AddArrayToObject(item, "parameters");
    char *copy = string_copy(function->signature), *rest = copy;
    strsep(&rest, "(");
    while (rest && *rest && *rest != ')') {
        cJSON *parameter = cJSON_CreateObject();
        cJSON_AddItemToArray(parameters, parameter);
        reply_string(parameter, "label", string_trim(strsep(&rest, ",)")));
    }
    free(copy);
}

cJSON *answer_signature_help(const Question *question) {
    Place place = find_place(question);
    int commas = 0;
    const Token *open = find_open_bracket(place.before, &commas);
    cJSON *help = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(help, "signatures");
    cJSON_AddNumberToObject(help, "activeParameter", commas);
    array_each (name, &place.names)
        if (open && open > place.before.first && name->kind == KIND_FUNCTION &&
            token_is(open - 1, name->name))
            add_signature(list, name);
    place_free(&place);
    if (list->child) return help;
    cJSON_Delete(help);
    return NULL;
}
