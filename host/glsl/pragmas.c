// Reads each `#pragma motes` into an outline.
#include "glsl/arithmetic.h"
#include "glsl/scanner.h"

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

// A read that fails adds no problem unless it has something to say beyond the pragma's form.
typedef struct {
    Outline *outline;
    const Token *directive;
    const Token *token; // The next. The last is a TOKEN_END.
    Error *error;
    int component; // As for arithmetic_read_real.
} Reader;

// One KEY=VALUE argument of a pragma, or a bare word.
typedef struct {
    const char *name;
    enum {
        KEY_FLAG,   // A bare word, for a bool.
        KEY_SCALAR, // A number above zero or a uniform, for a Quantity.
        KEY_VECTOR, // The same, and the uniform may be a vec3.
        KEY_AMOUNT, // As KEY_SCALAR, and the number may be zero.
        KEY_OTHER,  // `read` takes all that follows the key.
    } kind;
    size_t offset; // Of its member, in the struct that the pragma fills.
    bool is_required;
    bool (*read)(Reader *reader, void *target);
} Key;

static bool accept(Reader *reader, const char *text) {
    bool found = token_is(reader->token, text);
    reader->token += found;
    return found;
}

// Whether the next word starts a number: it is a constant, or a function such as sqrt.
static bool is_at_number(const Reader *reader) {
    const Token *token = reader->token;
    if (token->kind != TOKEN_WORD) return true;
    const Symbol *symbol = outline_symbol(reader->outline, token->text);
    return symbol ? symbol->kind == SYMBOL_CONSTANT : token_is(token + 1, "(") && !token[1].spaced;
}

// Arithmetic on numbers and constants, such as 1/120 or what a macro gives.
static bool read_number(Reader *reader, double *value) {
    const Token *first = reader->token;
    Span rest = {first, token_line_end(first)};
    const char *problem = arithmetic_read_real(reader->outline, &rest, reader->component, value);
    reader->token = rest.first;
    if (problem && first->kind == TOKEN_WORD)
        outline_fail(reader->outline, first, reader->error,
                     "bad pragma: the value that starts with '%s' cannot be worked out: %s",
                     first->text, problem);
    return !problem;
}

static bool read_positive(Reader *reader, double *value) {
    return read_number(reader, value) && *value >= 1e-30 && *value <= 1e30;
}

// A number, or a vector that is made of constants.
static bool read_constant_vector(Reader *reader, Quantity *quantity) {
    double *components[] = {&quantity->number, &quantity->later_axes[0], &quantity->later_axes[1]};
    Reader each = *reader;
    for (int axis = 0; axis < 3; axis++) {
        each.token = reader->token;
        each.component = axis;
        if (!read_positive(&each, components[axis])) return false;
    }
    reader->token = each.token;
    return true;
}

static bool read_quantity(Reader *reader, bool may_be_vector, Quantity *quantity) {
    if (is_at_number(reader))
        return may_be_vector ? read_constant_vector(reader, quantity)
                             : read_positive(reader, &quantity->number);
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
    quantity->uniform = uniform->name;
    return (!uniform->length && uniform->type.scalar != SCALAR_BOOL &&
            (uniform->type.width == 1 || (may_be_vector && uniform->type.width == 3))) ||
           outline_fail(outline, name, reader->error, "bad pragma: '%s' must be a float%s",
                        name->text, may_be_vector ? " or a vec3" : "");
}

static bool read_amount(Reader *reader, Quantity *amount) {
    if (!is_at_number(reader)) return read_quantity(reader, false, amount);
    return read_number(reader, &amount->number) && amount->number >= 0 && amount->number <= 1e38;
}

// A whole number from `least` up, or an int uniform.
static bool read_count(Reader *reader, double least, Quantity *count) {
    const Token *name = reader->token;
    if (!is_at_number(reader)) {
        const Uniform *uniform = outline_uniform(reader->outline, name->text);
        if (uniform &&
            (uniform->length || uniform->type.width != 1 ||
             (uniform->type.scalar != SCALAR_INT && uniform->type.scalar != SCALAR_UINT)))
            return outline_fail(reader->outline, name, reader->error,
                                "bad pragma: '%s' must be an int", name->text);
        return read_quantity(reader, false, count);
    }
    return read_number(reader, &count->number) && count->number >= least && count->number <= 1e15 &&
           count->number == (double)(int64_t)count->number;
}

// Reads keys, in any order, into the members of `target`.
static bool read_keys(Reader *reader, const Key *keys, size_t count, void *target) {
    uint64_t given = 0;
    while (reader->token->kind != TOKEN_END) {
        size_t i = 0;
        while (i < count && !accept(reader, keys[i].name)) i++;
        if (i == count) return false;
        void *member = (char *)target + keys[i].offset;
        if (keys[i].kind == KEY_OTHER) {
            if (!keys[i].read(reader, target)) return false;
        } else if (keys[i].kind == KEY_FLAG)
            *(bool *)member = true;
        else if (given >> i & 1 || !accept(reader, "=") ||
                 !(keys[i].kind == KEY_AMOUNT
                       ? read_amount(reader, member)
                       : read_quantity(reader, keys[i].kind == KEY_VECTOR, member)))
            return false;
        given |= UINT64_C(1) << i;
    }
    for (size_t i = 0; i < count; i++)
        if (keys[i].is_required && !(given >> i & 1)) return false;
    return true;
}

static bool read_neighbours(Reader *reader) {
    static const Key keys[] = {
        {"radius", KEY_SCALAR, offsetof(Outline, radius), true},
        {"box", KEY_VECTOR, offsetof(Outline, box), false},
        {"wrap", KEY_FLAG, offsetof(Outline, wrap), false},
    };
    Outline *outline = reader->outline;
    outline->neighbours = reader->directive;
    if (!read_keys(reader, keys, COUNT_OF(keys), outline)) return false;
    if (outline->wrap && !outline->box.uniform && outline->box.number == 0)
        return outline_fail(
            outline, reader->directive, reader->error,
            "bad pragma: `wrap` needs box=B, the half-width of the space that wraps");
    return true;
}

// A field wins over a uniform or a constant of its name.
static bool read_mass(Reader *reader, void *target) {
    FarSpec *far = target;
    const Layout *layout = &reader->outline->layout;
    if (!accept(reader, "=")) return false;
    const Token *name = reader->token;
    const Field *field = layout_find(layout, name->text);
    if (!field && is_at_number(reader))
        return read_number(reader, &far->mass.number) && fabs(far->mass.number) <= 1e38;
    if (!field && outline_uniform(reader->outline, name->text))
        return read_amount(reader, &far->mass);
    if (field && field->type.scalar == SCALAR_FLOAT && field->type.width == 1) {
        far->mass_field = reader->token++->written;
        return true;
    }
    Nearest nearest = {.wrong = name->text};
    for (uint32_t i = 0; !field && i < layout->count; i++)
        if (!strchr(layout->fields[i].name, '[')) nearest_offer(&nearest, layout->fields[i].name);
    return outline_fail(reader->outline, name, reader->error,
                        "bad pragma: the mass '%s' must be a float field or a uniform%s",
                        name->text, nearest.hint);
}

static bool read_far(Reader *reader) {
    static const Key keys[] = {
        {"mass", KEY_OTHER, .is_required = true, .read = read_mass},
        {"softening", KEY_AMOUNT, offsetof(FarSpec, softening), false},
        {"tolerance", KEY_AMOUNT, offsetof(FarSpec, tolerance), false},
    };
    reader->outline->far = (FarSpec){reader->directive, .tolerance.number = 0.001};
    return read_keys(reader, keys, COUNT_OF(keys), &reader->outline->far);
}

static bool read_alive(Reader *reader, void *target) {
    return accept(reader, "=") && read_count(reader, 0, &((BirthsSpec *)target)->alive);
}

static bool read_most(Reader *reader, void *target) {
    Quantity most = {0};
    bool ok = accept(reader, "=") && read_count(reader, 1, &most) && !most.uniform &&
              most.number <= OUTLINE_MAX_CHILDREN;
    if (ok) ((BirthsSpec *)target)->most = (uint32_t)most.number;
    return ok;
}

static bool read_births(Reader *reader) {
    static const Key keys[] = {
        {"alive", KEY_OTHER, .read = read_alive},
        {"most", KEY_OTHER, .read = read_most},
    };
    reader->outline->births = (BirthsSpec){reader->directive, .alive.number = -1, .most = 1};
    return read_keys(reader, keys, COUNT_OF(keys), &reader->outline->births);
}

static bool read_grid_size(Reader *reader, void *target) {
    GridSpec *grid = target;
    if (grid->axes || !accept(reader, "=")) return false;
    // A uniform or a constant of the shader's own may be called `count`.
    const Symbol *own = outline_symbol(reader->outline, "count");
    if (!(own && own->kind != SYMBOL_FUNCTION) && accept(reader, "count")) {
        grid->follows_count = true;
        grid->axes = 1;
        return outline_has_particles(reader->outline) ||
               outline_fail(reader->outline, reader->directive, reader->error,
                            "size=count needs a struct Particle");
    }
    do {
        if (token_in(reader->token, "0 -"))
            return outline_fail(reader->outline, reader->directive, reader->error,
                                "the size of the grid '%s' must be at least 1", grid->name->text);
        if (!read_count(reader, 1, &grid->size[grid->axes++])) return false;
    } while (grid->axes < 3 && accept(reader, ","));
    return true;
}

// Reads the name of one of the grid's fields, and gives that field the rule.
static FieldRule *read_field_rule(Reader *reader, GridSpec *grid, FieldRule rule) {
    if (reader->token->kind != TOKEN_WORD) return NULL;
    rule.field = reader->token++->written;
    if (!grid_specs_check_rule(reader->outline, grid, &rule, reader->error)) return NULL;
    array_push(&grid->rules, rule);
    return &grid->rules.items[grid->rules.count - 1];
}

// `unit=U` or `unit.FIELD=U`.
static bool read_grid_unit(Reader *reader, void *target) {
    GridSpec *grid = target;
    if (!accept(reader, "."))
        return !grid->unit.uniform && grid->unit.number == 0 && accept(reader, "=") &&
               read_quantity(reader, false, &grid->unit);
    FieldRule *rule = read_field_rule(reader, grid, (FieldRule){0});
    return rule && accept(reader, "=") && read_quantity(reader, false, &rule->unit);
}

// `min=FIELD[,FIELD...]`, or the same with `max` or `warn`.
static bool read_grid_fields(Reader *reader, void *target) {
    const Token *key = reader->token - 1;
    FieldRule rule = {.warns = token_is(key, "warn")};
    if (!rule.warns) rule.combine = token_is(key, "min") ? COMBINE_MIN : COMBINE_MAX;
    if (!accept(reader, "=")) return false;
    do {
        if (!read_field_rule(reader, target, rule)) return false;
    } while (accept(reader, ","));
    return true;
}

static bool read_grid(Reader *reader) {
    static const Key keys[] = {
        {"size", KEY_OTHER, .read = read_grid_size},
        {"unit", KEY_OTHER, .read = read_grid_unit},
        {"min", KEY_OTHER, .read = read_grid_fields},
        {"max", KEY_OTHER, .read = read_grid_fields},
        {"warn", KEY_OTHER, .read = read_grid_fields},
        {"box", KEY_VECTOR, offsetof(GridSpec, box), false},
        {"wrap", KEY_FLAG, offsetof(GridSpec, wrap), false},
        {"clear", KEY_FLAG, offsetof(GridSpec, clear), false},
    };
    Outline *outline = reader->outline;
    const Token *type = reader->token;
    if (type->kind != TOKEN_WORD || type[1].kind != TOKEN_WORD || token_is(type + 2, "="))
        return false;
    reader->token += 2;
    GridSpec begun = {.pragma = reader->directive,
                      .name = type[1].written,
                      .size = {{.number = 1}, {.number = 1}, {.number = 1}},
                      .box = {.number = 1}};
    if (!grid_specs_begin(outline, &begun, type, reader->error)) return false;
    array_push(&outline->grids, begun);
    GridSpec *grid = &outline->grids.items[begun.index];
    if (!read_keys(reader, keys, COUNT_OF(keys), grid)) return false;
    return grid_specs_finish(outline, grid, reader->error);
}

// Passes and bracketed groups of them, each of which `*N` may follow.
static bool read_group(Reader *reader, int depth) {
    enum { DEEPEST = 8 };
    Outline *outline = reader->outline;
    size_t start = outline->passes.count;
    while (reader->token->kind == TOKEN_WORD || token_is(reader->token, "(")) {
        Repeat repeat = {.first = outline->passes.count, .pragma = reader->directive};
        if (accept(reader, "(")) {
            if (depth == DEEPEST || !read_group(reader, depth + 1) || !accept(reader, ")"))
                return false;
        } else {
            // The reader's own tokens are copies, which do not last.
            Pass pass = {.name = reader->token++->written};
            pass.still = accept(reader, ":");
            if ((pass.still && !accept(reader, "still")) || repeat.first == OUTLINE_MAX_PASSES)
                return false;
            array_push(&outline->passes, pass);
        }
        if (!accept(reader, "*")) continue;
        repeat.end = outline->passes.count;
        if (!read_count(reader, 0, &repeat.times)) return false;
        array_push(&outline->repeats, repeat);
    }
    return outline->passes.count > start;
}

static bool read_passes(Reader *reader) {
    return read_group(reader, 0);
}

static bool read_post(Reader *reader) {
    Outline *outline = reader->outline;
    while (reader->token->kind == TOKEN_WORD && outline->posts.count < OUTLINE_MAX_PASSES)
        array_push(&outline->posts, (Pass){.name = reader->token++->written});
    return outline->posts.count;
}

static bool read_conserve(Reader *reader) {
    Outline *outline = reader->outline;
    if (reader->token->kind != TOKEN_WORD) return false;
    outline->conserved = reader->token++->written;
    const Field *field = layout_find(&outline->layout, outline->conserved->text);
    return field && field->type.scalar == SCALAR_FLOAT && field->type.width == 1;
}

static bool read_dt(Reader *reader) {
    double *dt = &reader->outline->dt;
    return read_number(reader, dt) && *dt >= FLT_MIN && *dt <= FLT_MAX;
}

static const struct {
    const char *name;
    bool (*read)(Reader *reader);
    const char *flags; // Its keywords that no `=` follows.
    bool may_repeat;
    const char *form;
} table[] = {
    {"neighbours", read_neighbours, "wrap", false,
     "radius=R [box=B [wrap]], where R and B are uniforms or numbers above zero"},
    {"passes", read_passes, "still", false,
     "NAME[:still]..., with at most 256 names; NAME*N and (NAME...)*N repeat, where N is a whole "
     "number or an int uniform"},
    {"grid", read_grid, "wrap clear unit", true,
     "TYPE NAME [size=X[,Y[,Z]]] [box=B] [wrap] [clear] [min=FIELD,...] [max=FIELD,...] "
     "[warn=FIELD,...] [unit=U] "
     "[unit.FIELD=U], where sizes are whole numbers, int uniforms or `count`, and all are above "
     "zero"},
    {"post", read_post, "", false, "NAME..., with at most 256 names"},
    {"births", read_births, "", false,
     "[alive=N] [most=K], where N is a whole number or an int uniform, and K is from 1 to 65536"},
    {"far", read_far, "", false,
     "mass=M [softening=S] [tolerance=E], where each is a uniform or a number, M may be a float "
     "field, and only M may be negative"},
    {"conserve", read_conserve, "", false, "FIELD, with a float field of Particle"},
    {"dt", read_dt, "", false, "SECONDS, with a number above zero"},
};

static size_t row_of(const Token *name) {
    size_t row = 0;
    while (row < COUNT_OF(table) && !token_is(name, table[row].name)) row++;
    return row;
}

// Whether a word of a pragma means itself, even if it is also a macro's name: it does if it is a
// keyword there, or a uniform or a function. `before` holds the words so far.
static bool means_itself(const Outline *outline, const Tokens *before, const Token *word) {
    if (!before->count) return row_of(word) < COUNT_OF(table);
    size_t row = row_of(before->items);
    bool is_value = token_in(&before->items[before->count - 1],
                             token_is(before->items, "passes") ? "*" : "= ,");
    const Symbol *symbol = outline_symbol(outline, word->text);
    if (symbol && symbol->kind == (is_value ? SYMBOL_UNIFORM : SYMBOL_FUNCTION) &&
        !token_is(word + 1, "("))
        return true;
    return !is_value &&
           (token_is(word + 1, "=") || (row < COUNT_OF(table) && token_in(word, table[row].flags)));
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

static bool read_pragma(Reader *reader, bool *seen) {
    const Token *name = reader->token++;
    size_t row = row_of(name);
    if (row == COUNT_OF(table)) {
        Nearest nearest = {.wrong = name->text};
        for (row = 0; row < COUNT_OF(table); row++) nearest_offer(&nearest, table[row].name);
        return outline_fail(reader->outline, reader->directive, reader->error,
                            "the unknown #pragma motes '%s' is reserved%s", name->text,
                            nearest.hint);
    }
    if (seen[row] && !table[row].may_repeat)
        return outline_fail(reader->outline, reader->directive, reader->error,
                            "#pragma motes %s is given twice", name->text);
    seen[row] = true;
    int problems = reader->error->count;
    if (table[row].read(reader) && reader->token->kind == TOKEN_END) return true;
    return reader->error->count == problems &&
           outline_fail(reader->outline, reader->directive, reader->error,
                        "bad pragma: write #pragma motes %s %s", name->text, table[row].form);
}

bool pragmas_read(Outline *outline, Error *error) {
    bool seen[COUNT_OF(table)] = {0};
    array_each (pragma, &outline->source->pragmas) {
        Tokens words = {0};
        choose_words(outline, pragma, &words);
        bool ok = read_pragma(&(Reader){outline, pragma->directive, words.items, error, -1}, seen);
        array_free(&words);
        if (!ok) return false;
    }
    if (outline->conserved && outline->births.pragma)
        return outline_fail(
            outline, outline->conserved, error,
            "#pragma motes conserve cannot go with births, whose count is only room");
    return true;
}
