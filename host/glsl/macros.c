#include "glsl/macros.h"

#include <search.h>
#include <string.h>

typedef struct {
    const char *name;
    bool is_function;
    bool is_expanding; // So its name, if met again, stays as it is.
    size_t parameters;
    Span definition; // All that follows the name.
    Span body;
    uint16_t *uses; // For each token of the body: the parameter that it names, from 1, or 0.
} Macro;

// A macro whose expansion is being read again for more macros. It is done when only `below` tokens
// are pending.
typedef struct {
    Macro *macro;
    size_t below;
} Rescan;

typedef struct {
    Macros *macros;
    Span input;
    bool is_condition;
    Tokens pending; // Read before the rest of the input, from the last to the first.
    ARRAY(Rescan) rescans;
} Expander;

typedef struct {
    Tokens written, expanded;
    bool is_expanded;
} Argument;

#define refuse(macros, token, ...)                                                                 \
    source_fail((macros)->source, token, (macros)->error, __VA_ARGS__)

static int compare_macros(const void *a, const void *b) {
    return strcmp(((const Macro *)a)->name, ((const Macro *)b)->name);
}

static Macro *find(const Macros *macros, const Token *name) {
    if (name->kind != TOKEN_WORD) return NULL;
    Macro **found = tfind(&(Macro){.name = name->text}, &macros->tree, compare_macros);
    return found ? *found : NULL;
}

static void destroy(void *macro) {
    free(((Macro *)macro)->uses);
    free(macro);
}

void macros_free(Macros *macros) {
    tdestroy(macros->tree, destroy);
}

void macros_undefine(Macros *macros, const Token *name) {
    Macro *macro = find(macros, name);
    if (!macro) return;
    tdelete(macro, &macros->tree, compare_macros);
    destroy(macro);
}

static bool is_same_text(Span a, Span b) {
    for (; a.first < a.end && b.first < b.end; a.first++, b.first++)
        if (!token_is(a.first, b.first->text)) return false;
    return a.first == a.end && b.first == b.end;
}

// The number, from 1, of the parameter that the token names, or 0.
static uint16_t find_parameter(const Macro *macro, const Token *token) {
    for (size_t i = 0; i < macro->parameters; i++)
        if (token_is(token, macro->definition.first[1 + 2 * i].text)) return (uint16_t)(i + 1);
    return 0;
}

// Reads `(a, b)`, and moves the start of the body past it.
static bool read_parameters(Macro *macro) {
    const Token *token = macro->definition.first + 1;
    for (bool more = !token_is(token, ")"); more; token += more) {
        if (token->kind != TOKEN_WORD || macro->parameters == MACROS_MAX_PARAMETERS ||
            find_parameter(macro, token))
            return false;
        macro->parameters++;
        more = token_is(++token, ",");
    }
    macro->body.first = token + 1;
    return token_is(token, ")");
}

bool macros_define(Macros *macros, const Token *name) {
    if (name->kind != TOKEN_WORD || token_is(name, "defined"))
        return refuse(macros, name, "#define needs a name");
    Span rest = {name + 1, token_line_end(name)};
    Macro macro = {name->text, token_is(name + 1, "(") && !name[1].spaced, .definition = rest,
                   .body = rest};
    if (macro.is_function && !read_parameters(&macro))
        return refuse(macros, name, "write a macro's parameters as (a, b): up to %d distinct names",
                      MACROS_MAX_PARAMETERS);
    size_t length = (size_t)(macro.body.end - macro.body.first);
    if (length && (token_is(macro.body.first, "##") || token_is(macro.body.end - 1, "##")))
        return refuse(macros, name, "## cannot be at either end of a macro");
    // Some drivers allow this and others do not.
    const Macro *old = find(macros, name);
    Error *warnings = macros->options->warnings;
    if (old && warnings && warnings->count < ERROR_MAX_PROBLEMS &&
        !is_same_text(old->definition, rest))
        source_fail(macros->source, name, warnings,
                    "the macro '%s' is redefined; #undef it first if that is meant", name->text);
    macros_undefine(macros, name);
    macro.uses = memory_new((length + 1) * sizeof *macro.uses);
    for (size_t i = 0; i < length; i++)
        macro.uses[i] = find_parameter(&macro, macro.body.first + i);
    if (!tsearch(memory_copy(&macro, sizeof macro), &macros->tree, compare_macros)) abort();
    return true;
}

static bool is_built_in(const Token *name) {
    return name->text[0] == '_' && token_in(name, "__LINE__ __FILE__ __VERSION__");
}

// GLSL keeps these names for the driver.
static bool may_be_drivers(const Token *name) {
    return string_starts(name->text, "GL_") || string_starts(name->text, "__");
}

bool macros_test(Macros *macros, const Token *name, bool *defined) {
    if (name->kind != TOKEN_WORD) return refuse(macros, name, "expected a macro's name");
    const SourceOptions *options = macros->options;
    *defined = find(macros, name) || is_built_in(name);
    if (*defined || !may_be_drivers(name) || !options->driver_defines) return true;
    if (++macros->questions > MACROS_MAX_QUESTIONS)
        return refuse(macros, name, "a shader is limited to %d tests of the driver's macros",
                      MACROS_MAX_QUESTIONS);
    Text version = {0};
    source_spell_version(macros->source, &version);
    *defined = options->driver_defines(options->context, version.data, name->text);
    text_free(&version);
    return true;
}

bool macros_is_call(const Macros *macros, const Token *name) {
    const Macro *macro = find(macros, name);
    return macro && token_is(name + 1, "(") && (macro->is_function || !name[1].spaced);
}

// Counts text toward the limit, which is what stops macros that double at each level.
static bool charge(Macros *macros, const Token *call, const char *text) {
    macros->bytes += strlen(text) + 1;
    if (macros->bytes <= MACROS_MAX_BYTES) return true;
    return refuse(macros, call, "a shader's macros are limited to making %d MiB of text",
                  MACROS_MAX_BYTES >> 20);
}

static bool next_is(const Expander *expander, const char *text) {
    const Tokens *pending = &expander->pending;
    if (pending->count) return token_is(&pending->items[pending->count - 1], text);
    return expander->input.first != expander->input.end && token_is(expander->input.first, text);
}

static void end_rescans(Expander *expander) {
    for (; expander->rescans.count; expander->rescans.count--) {
        Rescan *last = &expander->rescans.items[expander->rescans.count - 1];
        if (last->below < expander->pending.count) break;
        last->macro->is_expanding = false;
    }
}

// Takes the next token without expanding it. False at the end.
static bool take(Expander *expander, Token *token) {
    end_rescans(expander);
    if (expander->pending.count)
        *token = expander->pending.items[--expander->pending.count];
    else if (expander->input.first != expander->input.end)
        *token = *expander->input.first++;
    else
        return false;
    const Macro *macro = expander->rescans.count ? find(expander->macros, token) : NULL;
    token->is_final |= macro && macro->is_expanding;
    return true;
}

// Takes a call's brackets and what is between them. `last` becomes the closing bracket.
static bool read_arguments(Expander *expander, const Macro *macro, const Token *call,
                           Argument *arguments, Token *last) {
    size_t commas = 0;
    bool is_empty = true;
    take(expander, last);
    for (int depth = 0;; is_empty = false) {
        if (!take(expander, last))
            return refuse(expander->macros, call, "the '(' after the macro '%s' is never closed",
                          macro->name);
        if (!charge(expander->macros, call, last->text)) return false;
        depth += token_is(last, "(") - token_is(last, ")");
        if (depth < 0) break;
        if (!depth && token_is(last, ","))
            commas++;
        else if (commas < macro->parameters)
            array_push(&arguments[commas].written, *last);
    }
    if (commas + 1 == macro->parameters || (is_empty && !macro->parameters)) return true;
    return refuse(expander->macros, call, "the macro '%s' takes %zu argument%s, not %zu",
                  macro->name, macro->parameters, macro->parameters == 1 ? "" : "s",
                  is_empty ? commas : commas + 1);
}

static void set_text(Macros *macros, Token *token, char *text) {
    array_push(&macros->source->made_text, text);
    token->text = text;
    token->is_final = false;
}

static bool paste(Macros *macros, const Token *call, Token *left, const Token *right) {
    const char *first = left->text;
    set_text(macros, left, string_format("%s%s", first, right->text));
    return charge(macros, call, left->text) &&
           (!left->text[lexer_measure(left->text, &left->kind)] ||
            refuse(macros, call, "## cannot join '%.60s' and '%.60s' into one token", first,
                   right->text));
}

// Writes out the macro's body with its arguments in place, and joins what is beside each ##.
static bool substitute(Expander *expander, const Macro *macro, const Token *call,
                       Argument *arguments, Tokens *out) {
    Macros *macros = expander->macros;
    size_t operand = 0; // Where the left side of a ## would start. It may be empty.
    for (const Token *token = macro->body.first; token < macro->body.end; token++) {
        if (!charge(macros, call, "")) return false;
        if (token_is(token, "##")) continue;
        bool joins = token_is(token - 1, "##");
        if (!joins) operand = out->count;
        Token own = *token;
        own.file = call->file;
        own.line = call->line;
        // Any other comment describes the macro, not a parameter that is declared with its help.
        if (!token_is(token, ";")) own.comment = NULL;
        Span span = {&own, &own + 1};
        uint16_t parameter = macro->uses[token - macro->body.first];
        if (parameter) {
            Argument *argument = &arguments[parameter - 1];
            bool as_written = joins || token_is(token + 1, "##");
            span = tokens_span(&argument->written);
            if (!as_written && !argument->is_expanded &&
                !macros_expand(macros, span, expander->is_condition, &argument->expanded))
                return false;
            argument->is_expanded |= !as_written;
            if (!as_written) span = tokens_span(&argument->expanded);
        }
        for (const Token *part = span.first; part != span.end; part++) {
            Token copy = *part;
            if (part == span.first) copy.spaced = token->spaced;
            copy.macro = call->macro ? call->macro : macro->name;
            if (!charge(macros, call, copy.text)) return false;
            if (!joins || part != span.first || out->count <= operand)
                array_push(out, copy);
            else if (!paste(macros, call, &out->items[out->count - 1], part))
                return false;
        }
    }
    return true;
}

// Puts the macro's expansion in front of what is still to be read.
static bool expand_call(Expander *expander, Macro *macro, const Token *call) {
    Argument *arguments = memory_new((macro->parameters + 1) * sizeof(Argument));
    Tokens result = {0};
    Token last = *call;
    bool ok = (!macro->is_function || read_arguments(expander, macro, call, arguments, &last)) &&
              substitute(expander, macro, call, arguments, &result);
    if (ok && result.count) {
        result.items[0].spaced = call->spaced;
        if (last.comment) result.items[result.count - 1].comment = last.comment;
        array_push(&expander->rescans, (Rescan){macro, expander->pending.count});
        macro->is_expanding = true;
        while (result.count) array_push(&expander->pending, result.items[--result.count]);
    }
    for (size_t i = 0; i < macro->parameters; i++) {
        array_free(&arguments[i].written);
        array_free(&arguments[i].expanded);
    }
    free(arguments);
    array_free(&result);
    return ok;
}

// Turns a word into a number if GLSL defines it, or if it is a test in a condition.
static bool expand_built_in(Expander *expander, Token *token) {
    Macros *macros = expander->macros;
    const Token *version = macros->source->version;
    long value = 0;
    if (is_built_in(token)) {
        if (token_is(token, "__LINE__")) value = token->line;
        if (token_is(token, "__VERSION__"))
            value = version ? strtol(version[2].text, NULL, 10) : 430;
    } else if (expander->is_condition && (token_is(token, "defined") || may_be_drivers(token))) {
        Token name = *token, bracket;
        if (token_is(token, "defined")) {
            bool bracketed = next_is(expander, "(") && take(expander, &bracket);
            if (!take(expander, &name) ||
                (bracketed && !(next_is(expander, ")") && take(expander, &bracket))))
                return refuse(macros, token, "write defined(NAME)");
        }
        bool defined = false;
        if (!macros_test(macros, &name, &defined)) return false;
        // An argument may yet be put after `defined`, so an unknown name must stay a name.
        if (!defined && !token_is(token, "defined")) return true;
        value = defined;
    } else {
        return true;
    }
    set_text(macros, token, string_format("%ld", value));
    token->kind = TOKEN_NUMBER;
    return true;
}

bool macros_expand(Macros *macros, Span input, bool is_condition, Tokens *out) {
    if (input.first != input.end && macros->depth > MACROS_MAX_DEPTH)
        return refuse(macros, input.first, "calls of macros are limited to a depth of %d",
                      MACROS_MAX_DEPTH);
    macros->depth++;
    Expander expander = {macros, input, .is_condition = is_condition};
    bool ok = true;
    for (Token token; ok && take(&expander, &token);) {
        Macro *macro = find(macros, &token);
        token.is_final |= macro && macro->is_expanding;
        if (macro && !token.is_final && (!macro->is_function || next_is(&expander, "("))) {
            ok = expand_call(&expander, macro, &token);
        } else {
            ok = macro || expand_built_in(&expander, &token);
            array_push(out, token);
        }
    }
    array_free(&expander.pending);
    end_rescans(&expander);
    array_free(&expander.rescans);
    macros->depth--;
    return ok;
}
