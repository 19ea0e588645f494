#include "glsl/listing.h"

#include "glsl/reach.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static void start_line(Listing *listing, Origin origin) {
    if (listing->origins.count) text_add(&listing->text, "\n");
    array_push(&listing->origins, origin);
}

void listing_line(Listing *listing, Origin origin, const char *format, ...) {
    start_line(listing, origin);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&listing->text, format, arguments);
    va_end(arguments);
}

static void add_directive(Listing *listing, const Source *source, const Directive *directive) {
    Origin origin = origin_of(source, directive->first);
    Span span = {directive->first, token_line_end(directive->first) - directive->is_optional};
    start_line(listing, origin);
    tokens_spell(span, &listing->text);
    if (directive->is_optional) text_add(&listing->text, " enable");
    // NVIDIA reports some directives' errors on the line after them.
    start_line(listing, origin);
}

void listing_header(Listing *listing, const Source *source) {
    Origin origin = {.source = source, .line = source->version ? source->version->line : 1};
    start_line(listing, origin);
    source_spell_version(source, &listing->text);
    if (source->version) start_line(listing, origin);
    array_each (extension, &source->extensions) add_directive(listing, source, extension);
}

static bool read_double_literal(const Token *token, double *value) {
    if (token->kind != TOKEN_NUMBER || !strpbrk(token->text, ".eE")) return false;
    char *suffix = NULL;
    *value = strtod(token->text, &suffix);
    return !strcasecmp(suffix, "lf") && isfinite(*value);
}

typedef struct {
    Listing *listing;
    const Source *source;
    const Edit *edits;
    const Reach *reach;
    size_t directives; // How many have been added.
    const Token *last; // The one that the listing ends with, or null.
} Copier;

static void add_directives_before(Copier *copier, const Token *token) {
    const Source *source = copier->source;
    for (; copier->directives < source->directives.count; copier->directives++) {
        const Directive *directive = &source->directives.items[copier->directives];
        if (source->tokens.items + directive->before > token) return;
        add_directive(copier->listing, source, directive);
        copier->last = NULL;
    }
}

static void add_span(Copier *copier, Span span);

// The counter is not `const`, or an index that an `if` keeps within its array would be an error.
static void add_unrolled(Copier *copier, const Unrolled *loop) {
    Text *text = &copier->listing->text;
    const char *type = loop->counter[-1].text;
    bool skips = false;
    for (const Token *token = loop->body.first; token < loop->body.end; token++)
        if (token_is(token, "continue")) skips = true;
    text_add(text, "{");
    for (int64_t i = loop->first; i < loop->end; i++) {
        text_format(text, " %s{ %s %s = %s(%jd); ", skips ? "do " : "", type, loop->counter->text,
                    type, (intmax_t)i);
        add_span(copier, loop->body);
        text_add(text, skips ? " } while (false);" : " }");
    }
    text_add(text, " }");
    copier->listing->has_unrolled = true;
}

static void add_span(Copier *copier, Span span) {
    Listing *listing = copier->listing;
    for (const Token *token = span.first; token < span.end; token++) {
        add_directives_before(copier, token);
        if (copier->reach && !reach_holds(copier->reach, token)) continue;
        const Token *last = copier->last;
        if (!last || last->file != token->file || last->line != token->line)
            start_line(listing, origin_of(copier->source, token));
        else if (tokens_are_apart(last, token))
            text_add(&listing->text, " ");
        copier->last = token;
        Edit edit = copier->edits ? copier->edits[token - copier->source->tokens.items] : (Edit){0};
        if (edit.before) text_add(&listing->text, edit.before);
        double value = 0;
        if (edit.unrolled) {
            add_unrolled(copier, edit.unrolled);
            token = edit.unrolled->body.end - 1;
        } else if (!edit.instead && read_double_literal(token, &value)) {
            listing_spell_double(&listing->text, value);
        } else {
            text_add(&listing->text, edit.instead ? edit.instead : token->text);
        }
        if (edit.after) text_add(&listing->text, edit.after);
    }
}

void listing_source(Listing *listing, const Source *source, const Edit *edits, const Reach *reach) {
    Copier copier = {listing, source, edits, reach};
    const Token *end = source->tokens.items;
    while (end->kind != TOKEN_END) end++;
    add_span(&copier, (Span){source->tokens.items, end});
    add_directives_before(&copier, end);
    listing_line(listing, origin_of(source, end), " ");
}

void listing_append(Listing *listing, Listing *more) {
    text_add(&listing->text, "\n");
    text_add(&listing->text, text_string(&more->text));
    array_each (origin, &more->origins) array_push(&listing->origins, *origin);
    listing_free(more);
}

// Reads `0:12(5): error: x` (Mesa), `0(12) : error C1503: x` (NVIDIA) and `ERROR: 0:12: x` (AMD).
// Returns the message, or null for a warning or a line of another form.
static const char *parse_log_line(const char *text, unsigned long *line) {
    bool is_error = string_starts(text, "ERROR: ");
    text += is_error ? strlen("ERROR: ") : 0;
    size_t digits = strspn(text, "0123456789");
    if (!digits || (text[digits] != ':' && text[digits] != '(') ||
        !isdigit((unsigned char)text[digits + 1]))
        return NULL;
    char *rest = NULL;
    *line = strtoul(text + digits + 1, &rest, 10);
    rest += strspn(rest, "0123456789() ");
    rest += strspn(rest, ": ");
    if (is_error) return rest;
    const char *colon = strchr(rest, ':'), *word = strstr(rest, "error");
    return colon && word && word < colon ? colon + 1 + strspn(colon + 1, " ") : NULL;
}

static Origin origin_at(const Listing *listing, unsigned long line) {
    return listing->origins.items[CLAMP(line, 1, listing->origins.count) - 1];
}

// Takes out what only makes sense to someone who can see the listing.
static Problem translate(const Listing *listing, Origin origin, const char *message) {
    if (strstr(message, "motes_print_at"))
        message = "motes_print takes one float, int, uint or bool, or a vector of them";
    Text text = {0};
    const char *place = strstr(message, " at 0("); // As NVIDIA names an earlier declaration.
    text_add_bytes(&text, message, place ? (size_t)(place - message) : strlen(message));
    if (place) {
        Origin other = origin_at(listing, strtoul(place + strlen(" at 0("), NULL, 10));
        if (other.source == origin.source)
            text_format(&text, " at %s:%d", other.source->files.items[other.file].path, other.line);
        else
            text_add(&text, " in motes itself");
    }
    Problem problem = source_problem(origin.source, origin.file, origin.line, text.data);
    text_free(&text);
    return problem;
}

void listing_explain(const Listing *listing, const char *log, Error *error) {
    char *copy = string_copy(log), *rest = copy;
    Origin last = {0};
    error->kind = ERROR_IN_BEHAVIOUR;
    bool placed = false;
    for (char *text; error->count < ERROR_MAX_PROBLEMS && (text = strsep(&rest, "\n"));) {
        unsigned long line = 0;
        const char *message = parse_log_line(string_trim(text), &line);
        if (!message || !*message || !line) continue;
        Origin origin = origin_at(listing, line);
        // What follows the first error on a line is nearly always its consequence. So are errors in
        // the host's code after one in the behaviour's, and the reverse.
        if (placed && (origin.source != last.source || origin.stands_in ||
                       (origin.file == last.file && origin.line == last.line)))
            continue;
        last = origin;
        placed = true;
        Problem problem = translate(listing, origin, message);
        error_add(error, &problem);
    }
    if (!placed) {
        string_replace(&copy, log);
        for (char *c = copy; (c = strchr(c, '\n'));) *c = ' ';
        const char *message = string_trim(copy);
        Problem problem =
            source_problem(listing->origins.items[0].source, 0, 0,
                           *message ? message : "the driver refused it and gave no reason");
        error_add(error, &problem);
    }
    free(copy);
}

void listing_free(Listing *listing) {
    text_free(&listing->text);
    array_free(&listing->origins);
    listing->has_unrolled = false;
}

void listing_spell_double(Text *text, double value) {
    // A quarter of the way to the next double reads the same whether it is cut off or rounded.
    long double gap = (long double)(value - nextafter(value, 0));
    text_format(text, "%.24LeLF", (long double)value + gap / 4);
}

void listing_defines(Listing *listing, Origin origin, const Define *defines) {
    for (const Define *define = defines; define && define->name; define++)
        listing_line(listing, origin, "#define %s %jd%s", define->name, (intmax_t)define->value,
                     define->value > INT32_MAX ? "u" : "");
}
