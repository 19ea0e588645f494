#include "glsl/pragmas.h"

#include "base/parts.h"
#include "glsl/arithmetic.h"

#include <float.h>
#include <stddef.h>

bool pragma_accept(PragmaReader *reader, const char *text) {
    if (!token_is(reader->token, text)) return false;
    reader->token++;
    return true;
}

const Token *pragma_read_word(PragmaReader *reader) {
    return reader->token->kind == TOKEN_WORD ? reader->token++->written : NULL;
}

bool pragma_is_at_number(const PragmaReader *reader) {
    const Token *token = reader->token;
    if (token->kind != TOKEN_WORD) return true;
    const Symbol *symbol = outline_symbol(reader->outline, token->text);
    return symbol ? symbol->kind == SYMBOL_CONSTANT : token_is(token + 1, "(") && !token[1].spaced;
}

// `component` is as for arithmetic_read_real.
static bool read_component(PragmaReader *reader, int component, double *value) {
    const Token *first = reader->token;
    Span rest = {first, token_line_end(first)};
    const char *problem = arithmetic_read_real(reader->outline, &rest, component, value);
    reader->token = rest.first;
    if (problem && first->kind == TOKEN_WORD)
        outline_fail(reader->outline, first, reader->error,
                     "bad pragma: the value that starts with '%s' cannot be worked out: %s",
                     first->text, problem);
    return !problem;
}

bool pragma_read_number(PragmaReader *reader, double *value) {
    return read_component(reader, -1, value);
}

static bool read_positive(PragmaReader *reader, int component, double *value) {
    return read_component(reader, component, value) && *value >= 1e-30 && *value <= 1e30;
}

static bool read_uniform(PragmaReader *reader, bool may_be_vector, Quantity *quantity) {
    const Outline *outline = reader->outline;
    const Token *name = reader->token++;
    const Uniform *uniform = outline_uniform(outline, name->text);
    if (!uniform) {
        Nearest nearest = {.wrong = name->text};
        array_each (known, &outline->uniforms) nearest_offer(&nearest, known->name->text);
        return outline_fail(outline, name, reader->error,
                            "bad pragma: '%s' is not a uniform, a const or a macro for a number%s",
                            name->text, nearest.hint);
    }
    bool width_fits = uniform->type.width == 1 || (may_be_vector && uniform->type.width == 3);
    if (uniform->length || uniform->type.scalar == SCALAR_BOOL || !width_fits)
        return outline_fail(outline, name, reader->error, "bad pragma: '%s' must be a float%s",
                            name->text, may_be_vector ? " or a vec3" : "");
    quantity->uniform = uniform->name;
    return true;
}

bool pragma_read_scalar(PragmaReader *reader, Quantity *quantity) {
    if (!pragma_is_at_number(reader)) return read_uniform(reader, false, quantity);
    return read_positive(reader, -1, &quantity->number);
}

// A uniform, a number, or a vector that is made of constants.
static bool read_vector(PragmaReader *reader, Quantity *quantity) {
    if (!pragma_is_at_number(reader)) return read_uniform(reader, true, quantity);
    double *components[] = {&quantity->number, &quantity->later_axes[0], &quantity->later_axes[1]};
    const Token *first = reader->token;
    for (int axis = 0; axis < 3; axis++) {
        reader->token = first;
        if (!read_positive(reader, axis, components[axis])) return false;
    }
    return true;
}

bool pragma_read_amount(PragmaReader *reader, Quantity *amount) {
    if (!pragma_is_at_number(reader)) return read_uniform(reader, false, amount);
    if (!pragma_read_number(reader, &amount->number)) return false;
    return amount->number >= 0 && amount->number <= 1e38;
}

static bool is_whole_scalar(const Uniform *uniform) {
    Scalar scalar = uniform->type.scalar;
    return !uniform->length && uniform->type.width == 1 &&
           (scalar == SCALAR_INT || scalar == SCALAR_UINT);
}

bool pragma_read_count(PragmaReader *reader, double least, Quantity *count) {
    if (pragma_is_at_number(reader)) {
        if (!pragma_read_number(reader, &count->number)) return false;
        double number = count->number;
        return number >= least && number <= 1e15 && number == (double)(int64_t)number;
    }
    const Uniform *uniform = outline_uniform(reader->outline, reader->token->text);
    if (uniform && !is_whole_scalar(uniform))
        return outline_fail(reader->outline, reader->token, reader->error,
                            "bad pragma: '%s' must be an int", reader->token->text);
    return read_uniform(reader, false, count);
}

// Reads what follows the key's name.
static bool read_value(PragmaReader *reader, const PragmaKey *key, bool is_repeated, void *target) {
    void *member = (char *)target + key->offset;
    if (key->kind == KEY_OTHER) return key->read(reader, target);
    if (key->kind == KEY_FLAG) {
        *(bool *)member = true;
        return true;
    }
    if (is_repeated || !pragma_accept(reader, "=")) return false;
    if (key->kind == KEY_AMOUNT) return pragma_read_amount(reader, member);
    if (key->kind == KEY_VECTOR) return read_vector(reader, member);
    return pragma_read_scalar(reader, member);
}

bool pragma_read_keys(PragmaReader *reader, const PragmaKey *keys, size_t count, void *target) {
    enum { MOST_KEYS = 64 };
    bool given[MOST_KEYS] = {0};
    while (reader->token->kind != TOKEN_END) {
        size_t i = 0;
        while (i < count && !pragma_accept(reader, keys[i].name)) i++;
        if (i == count || !read_value(reader, &keys[i], given[i], target)) return false;
        given[i] = true;
    }
    for (size_t i = 0; i < count; i++)
        if (keys[i].is_required && !given[i]) return false;
    return true;
}

static bool read_neighbours(PragmaReader *reader, void *spec) {
    static const PragmaKey keys[] = {
        {"radius", KEY_SCALAR, offsetof(Outline, radius), true},
        {"box", KEY_VECTOR, offsetof(Outline, box), false},
        {"wrap", KEY_FLAG, offsetof(Outline, wrap), false},
    };
    Outline *outline = spec;
    outline->neighbours = reader->directive;
    if (!pragma_read_keys(reader, keys, COUNT_OF(keys), outline)) return false;
    if (outline->wrap && !outline_has_box(outline))
        return outline_fail(
            outline, reader->directive, reader->error,
            "bad pragma: `wrap` needs box=B, the half-width of the space that wraps");
    return true;
}

// Passes and bracketed groups of them, each of which `*N` may follow.
static bool read_group(PragmaReader *reader, int depth) {
    enum { DEEPEST = 8 };
    Outline *outline = reader->outline;
    size_t start = outline->passes.count;
    while (reader->token->kind == TOKEN_WORD || token_is(reader->token, "(")) {
        Repeat repeat = {.first = outline->passes.count, .pragma = reader->directive};
        if (pragma_accept(reader, "(")) {
            if (depth == DEEPEST || !read_group(reader, depth + 1) || !pragma_accept(reader, ")"))
                return false;
        } else {
            Pass pass = {.name = pragma_read_word(reader)};
            pass.still = pragma_accept(reader, ":");
            if ((pass.still && !pragma_accept(reader, "still")) ||
                repeat.first == OUTLINE_MAX_PASSES)
                return false;
            array_push(&outline->passes, pass);
        }
        if (!pragma_accept(reader, "*")) continue;
        repeat.end = outline->passes.count;
        if (!pragma_read_count(reader, 0, &repeat.times)) return false;
        array_push(&outline->repeats, repeat);
    }
    return outline->passes.count > start;
}

static bool read_passes(PragmaReader *reader, void *spec) {
    (void)spec;
    return read_group(reader, 0);
}

static bool read_dt(PragmaReader *reader, void *spec) {
    double *dt = &((Outline *)spec)->dt;
    return pragma_read_number(reader, dt) && *dt >= FLT_MIN && *dt <= FLT_MAX;
}

// Their spec is the outline itself.
static const PragmaRow core_rows[] = {
    {"neighbours", "radius=R [box=B [wrap]], where R and B are uniforms or numbers above zero",
     read_neighbours, "wrap"},
    {"passes",
     "NAME[:still]..., with at most 256 names; NAME*N and (NAME...)*N repeat, where N is a whole "
     "number or an int uniform",
     read_passes, "still"},
    {"dt", "SECONDS, with a number above zero", read_dt},
};

static const PragmaRow *row_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(core_rows); i++)
        if (string_is(core_rows[i].name, name)) return &core_rows[i];
    for (const Feature *const *feature = feature_list; *feature; feature++)
        if (string_is((*feature)->pragma.name, name)) return &(*feature)->pragma;
    return NULL;
}

const char *pragmas_name_of(const Pragma *pragma) {
    array_each (piece, &pragma->pieces) {
        if (row_named(piece->written->text)) return piece->written->text;
        if (piece->expanded.count) return piece->expanded.items[0].text;
    }
    return "";
}

// Whether a word of a pragma means itself, even if it is also a macro's name: it does if it is a
// keyword there, or a uniform or a function. `before` holds the words so far.
static bool means_itself(const Outline *outline, const Tokens *before, const Token *word) {
    if (!before->count) return row_named(word->text) != NULL;
    const PragmaRow *row = row_named(before->items->text);
    bool is_value = token_in(&before->items[before->count - 1],
                             token_is(before->items, "passes") ? "*" : "= ,");
    const Symbol *symbol = outline_symbol(outline, word->text);
    if (symbol && symbol->kind == (is_value ? SYMBOL_UNIFORM : SYMBOL_FUNCTION) &&
        !token_is(word + 1, "("))
        return true;
    if (is_value) return false;
    return token_is(word + 1, "=") || (row && row->keywords && token_in(word, row->keywords));
}

static void choose_words(const Outline *outline, const Pragma *pragma, Tokens *words) {
    array_each (piece, &pragma->pieces) {
        if (means_itself(outline, words, piece->written)) {
            array_push(words, *piece->written);
            continue;
        }
        array_each (token, &piece->expanded) {
            array_push(words, *token);
            words->items[words->count - 1].written = token;
        }
    }
    array_push(words, *token_line_end(pragma->directive));
}

static bool refuse_unknown(const PragmaReader *reader, const char *name) {
    Nearest nearest = {.wrong = name};
    for (size_t i = 0; i < COUNT_OF(core_rows); i++) nearest_offer(&nearest, core_rows[i].name);
    for (const Feature *const *feature = feature_list; *feature; feature++)
        if ((*feature)->pragma.name) nearest_offer(&nearest, (*feature)->pragma.name);
    return outline_fail(reader->outline, reader->directive, reader->error,
                        "the unknown #pragma motes '%s' is reserved%s", name, nearest.hint);
}

// `seen` has the names of the pragmas so far.
static bool read_pragma(PragmaReader *reader, Strings *seen) {
    Outline *outline = reader->outline;
    const char *name = reader->token++->text;
    const PragmaRow *row = row_named(name);
    if (!row) return refuse_unknown(reader, name);
    if (!strings_have(seen, name))
        strings_add(seen, name);
    else if (!row->may_repeat)
        return outline_fail(outline, reader->directive, reader->error,
                            "#pragma motes %s is given twice", name);
    void *spec = outline;
    array_each (active, &outline->features)
        if (row == &active->feature->pragma) spec = active->spec;
    int problems = reader->error->count;
    if (row->read(reader, spec) && reader->token->kind == TOKEN_END) return true;
    if (reader->error->count > problems) return false;
    return outline_fail(outline, reader->directive, reader->error,
                        "bad pragma: write #pragma motes %s %s", name, row->form);
}

bool pragmas_read(Outline *outline, Error *error) {
    Strings seen = {0};
    bool ok = true;
    array_each (pragma, &outline->source->pragmas) {
        Tokens words = {0};
        choose_words(outline, pragma, &words);
        ok = read_pragma(&(PragmaReader){outline, pragma->directive, words.items, error}, &seen);
        array_free(&words);
        if (!ok) break;
    }
    strings_free(&seen);
    return ok;
}
