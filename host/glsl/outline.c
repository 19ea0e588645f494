#include "glsl/outline.h"

#include "glsl/feature.h"
#include "glsl/syntax.h"

#include <string.h>

static int compare_keys(const Symbol *symbol, const char *name, int parameters) {
    int order = strcmp(symbol->name->text, name);
    return order ? order : symbol->parameters - parameters;
}

static int compare_symbols(const void *a, const void *b) {
    const Symbol *x = a, *y = b;
    int order = compare_keys(x, y->name->text, y->parameters);
    return order ? order : (x->name > y->name) - (x->name < y->name);
}

void outline_sort_symbols(Outline *outline) {
    if (outline->symbols.count)
        qsort(outline->symbols.items, outline->symbols.count, sizeof(Symbol), compare_symbols);
}

// The first symbol of that name with at least so many parameters.
static const Symbol *search(const Outline *outline, const char *name, int parameters) {
    size_t low = 0, high = outline->symbols.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_keys(&outline->symbols.items[middle], name, parameters) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < outline->symbols.count && token_is(outline->symbols.items[low].name, name);
    return found ? &outline->symbols.items[low] : NULL;
}

const Symbol *outline_symbol(const Outline *outline, const char *name) {
    return search(outline, name, -1);
}

const Symbol *outline_callee(const Outline *outline, const Token *name) {
    if (name->kind != TOKEN_WORD || !token_is(name + 1, "(")) return NULL;
    int arguments = syntax_count_arguments(name + 1);
    const Symbol *symbol = search(outline, name->text, arguments);
    return symbol && symbol->parameters == arguments ? symbol : NULL;
}

bool outline_is_walk(const Outline *outline, const Token *token) {
    if (token->kind != TOKEN_WORD || !token_is(token + 1, "(")) return false;
    if (token_is(token, "for_each_near")) return !outline_symbol(outline, token->text);
    return token_is(token, "for_each_neighbour");
}

const Symbol *outline_next_symbol(const Outline *outline, const Symbol *symbol) {
    const Symbol *next = symbol + 1;
    if (next == outline->symbols.items + outline->symbols.count) return NULL;
    return token_is(next->name, symbol->name->text) ? next : NULL;
}

const Uniform *outline_uniform(const Outline *outline, const char *name) {
    array_each (uniform, &outline->uniforms)
        if (token_is(uniform->name, name)) return uniform;
    return NULL;
}

bool outline_has_variables(const Outline *outline) {
    array_each (symbol, &outline->symbols)
        if (symbol->kind == SYMBOL_VARIABLE) return true;
    return false;
}

const Token *outline_find_word(const Outline *outline, const char *words) {
    array_each (token, &outline->source->tokens)
        if (token->kind == TOKEN_WORD && token_in(token, words)) return token;
    return NULL;
}

static bool reads_tables(const Outline *outline, Uses uses) {
    array_each (table, &outline->tables)
        if (uses_have(uses, table->reads)) return true;
    return false;
}

bool outline_spawn_reads_tables(const Outline *outline) {
    return reads_tables(outline, outline->spawn_uses);
}

bool outline_drawing_reads_others(const Outline *outline) {
    return uses_other_particles(outline->draw_uses) || reads_tables(outline, outline->draw_uses);
}

void *outline_spec(const Outline *outline, const Feature *feature) {
    array_each (active, &outline->features)
        if (active->feature == feature) return active->spec;
    return NULL;
}

Use outline_use(const Outline *outline, const char *function) {
    Token name = {TOKEN_WORD, .text = function};
    array_each (row, &outline->host_functions)
        if (row->names && token_in(&name, row->names))
            return (Use)(row - outline->host_functions.items);
    abort();
}

Use outline_add_use(Outline *outline, HostFunction function) {
    if (outline->host_functions.count == USES_MOST)
        abort(); // Features must limit how many they add.
    array_push(&outline->host_functions, function);
    return (Use)outline->host_functions.count - 1;
}

uint32_t outline_fault(const Outline *outline, const Feature *feature, uint32_t code) {
    uint32_t index = 0;
    while (outline->features.items[index].feature != feature) index++;
    return FAULT_OF_FEATURES + index * FAULT_CODES + code;
}

void outline_free(Outline *outline) {
    array_each (uniform, &outline->uniforms) {
        free(uniform->help);
        free(uniform->file);
    }
    array_free(&outline->uniforms);
    array_free(&outline->symbols);
    array_free(&outline->passes);
    array_free(&outline->repeats);
    array_free(&outline->group_sizes);
    array_each (active, &outline->features) {
        if (active->feature->free_spec) active->feature->free_spec(active->spec);
        free(active->spec);
    }
    array_free(&outline->features);
    array_free(&outline->host_functions);
    array_free(&outline->tables);
    array_free(&outline->extra_programs);
}

bool outline_may_be_flat(const Outline *outline) {
    const Token *name = outline->wrap ? outline->box.uniform : NULL;
    const Uniform *box = name ? outline_uniform(outline, name->text) : NULL;
    return box && box->type.width == 3 && (!box->has_plain_default || box->numbers[2] == 0);
}

bool outline_only_reads(const Outline *outline, Uses uses) {
    for (Use use = 0; use < outline->host_functions.count; use++)
        if (uses_have(uses, use) && !(outline->host_functions.items[use].places & IN_DRAWING))
            return false;
    return true;
}
