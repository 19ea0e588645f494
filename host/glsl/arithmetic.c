#include "glsl/arithmetic.h"

#include <math.h>
#include <string.h>

enum { DEEPEST = 1000, MOST_CONSTANTS = 10000 };

typedef struct {
    bool is_real;
    int64_t whole;
    double real;
} Value;

typedef struct {
    enum {
        WHOLE_NUMBERS, // As in an #if.
        REAL_NUMBERS,  // As in a pragma.
        GLSL_NUMBERS,  // Ints and 32-bit floats, as in the value of a constant.
        GLSL_DOUBLES,  // The same, for a constant that is a double.
    } numbers;
    const Outline *outline; // Null with WHOLE_NUMBERS.
    Span rest;
    int component;      // Which one of a vector to work out, or -1 where only a scalar will do.
    bool must_be_exact; // No real number may become a whole one, as a driver might round otherwise.
    bool may_differ;    // A whole number on the way was not one that both an int and a uint hold.
    int depth;
    int constants; // How many have been looked up. Each may name others many times over.
    int unused;    // Above zero within an operand that &&, || or ?: passes over.
    const char *problem;
} Parser;

// From the loosest to the tightest.
static const char *const operators[] = {"||",    "&&",        "|",     "^",   "&",
                                        "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
    bool keeps_whole; // Whole arguments give a whole result.
} functions[] = {
    {"sqrt", sqrt},
    {"exp", exp},
    {"exp2", exp2},
    {"log", log},
    {"log2", log2},
    {"sin", sin},
    {"cos", cos},
    {"tan", tan},
    {"floor", floor},
    {"round", round},
    {"trunc", trunc},
    {"ceil", ceil},
    {"pow", NULL, pow},
    {"abs", fabs, NULL, true},
    {"min", NULL, fmin, true},
    {"max", NULL, fmax, true},
};

static Value complain(Parser *parser, const char *problem) {
    if (!parser->problem) parser->problem = problem;
    parser->rest.first = parser->rest.end;
    return (Value){0};
}

static const Token *accept(Parser *parser, const char *list) {
    bool found = parser->rest.first != parser->rest.end && token_in(parser->rest.first, list);
    return found ? parser->rest.first++ : NULL;
}

static double real_of(Value value) {
    return value.is_real ? value.real : (double)value.whole;
}

static Value real(const Parser *parser, double number) {
    return (Value){.is_real = true,
                   .real = parser->numbers == GLSL_NUMBERS ? (float)number : number};
}

#define SCALAR_TYPES "float double int uint bool"
#define VECTOR_TYPES "vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4"

// As the constructor of that type would, for one component.
static Value convert(Parser *parser, Value value, const Token *type) {
    if (token_is(type, "bool")) return (Value){.whole = real_of(value) != 0};
    if (strchr("fvd", type->text[0])) return real(parser, real_of(value));
    if (value.is_real && parser->must_be_exact) return complain(parser, "it has a real number");
    if (!(fabs(real_of(value)) < 0x1p62)) return complain(parser, "it is too large");
    return value.is_real ? (Value){.whole = (int64_t)value.real} : value;
}

// Unsigned where signed overflow would be undefined in C.
static int64_t apply_whole(Parser *parser, const Token *sign, int64_t a, int64_t b) {
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    bool doubled = sign->text[1] == sign->text[0], or_equal = sign->text[1] == '=';
    switch (sign->text[0]) {
    case '|': return doubled ? a || b : a | b;
    case '&': return doubled ? a && b : a & b;
    case '^': return a ^ b;
    case '=': return a == b;
    case '!': return a != b;
    case '<': return doubled ? (int64_t)(x << (y & 63)) : a < b || (or_equal && a == b);
    case '>': return doubled ? a >> (y & 63) : a > b || (or_equal && a == b);
    case '+': return (int64_t)(x + y);
    case '-': return (int64_t)(x - y);
    case '*': return (int64_t)(x * y);
    default:
        if (!b) return parser->unused ? 0 : complain(parser, "it divides by zero").whole;
        if (token_is(sign, "%")) return b == -1 ? 0 : a % b;
        return b == -1 ? (int64_t)-x : a / b;
    }
}

static Value apply(Parser *parser, const Token *sign, Value a, Value b) {
    if (!a.is_real && !b.is_real)
        return (Value){.whole = apply_whole(parser, sign, a.whole, b.whole)};
    double x = real_of(a), y = real_of(b);
    if (token_is(sign, "+")) return real(parser, x + y);
    if (token_is(sign, "-")) return real(parser, x - y);
    if (token_is(sign, "*")) return real(parser, x * y);
    if (token_is(sign, "/")) return real(parser, x / y);
    if (token_in(sign, "< > <= >= == !=")) {
        int order = x < y ? -1 : x > y;
        return (Value){.whole = apply_whole(parser, sign, order, 0)};
    }
    return complain(parser, "that operator cannot be used on real numbers");
}

static Value read_choice(Parser *parser);

// The rest of an expression in brackets.
static Value read_bracket(Parser *parser) {
    Value value = read_choice(parser);
    return accept(parser, ")") ? value : complain(parser, "a ')' is missing");
}

static Value read_number(Parser *parser, const Token *token) {
    char *suffix = NULL;
    int64_t whole = (int64_t)strtoull(token->text, &suffix, 0);
    bool is_whole = !suffix[strspn(suffix, "uUlL")];
    if (is_whole && parser->numbers != REAL_NUMBERS) return (Value){.whole = whole};
    if (parser->numbers == WHOLE_NUMBERS) return complain(parser, "only whole numbers can be used");
    double number = 0;
    return lexer_number(token->text, &number) ? real(parser, number)
                                              : complain(parser, "a number is malformed");
}

// The component that a swizzle such as `.y` chooses, if one comes next, or else the parser's own.
static int read_swizzle(Parser *parser) {
    static const char letters[] = "xyzwrgbastpq";
    if (!accept(parser, ".")) return parser->component;
    const Token *word = parser->rest.first;
    const char *letter =
        word != parser->rest.end && strlen(word->text) == 1 ? strchr(letters, word->text[0]) : NULL;
    if (!letter) return -1;
    parser->rest.first++;
    return (int)(letter - letters) % 4;
}

static Value read_constant(Parser *parser, const Symbol *constant) {
    const Token *type = constant->first;
    while (type < constant->name && !token_in(type, SCALAR_TYPES " " VECTOR_TYPES))
        type = token_skip(type);
    if (type >= constant->name)
        return complain(parser, "a constant in it is not a number or a vector");
    if (++parser->constants > MOST_CONSTANTS) return complain(parser, "it is too long");
    Parser inner = *parser;
    inner.numbers = token_is(type, "double") ? GLSL_DOUBLES : GLSL_NUMBERS;
    inner.rest = constant->body;
    inner.component = token_in(type, VECTOR_TYPES) ? read_swizzle(parser) : -1;
    Value value = convert(&inner, read_choice(&inner), type);
    if (inner.rest.first != inner.rest.end)
        complain(&inner, "a constant in it is more than arithmetic");
    parser->constants = inner.constants;
    parser->may_differ = inner.may_differ;
    if (inner.problem) return complain(parser, inner.problem);
    return parser->numbers == REAL_NUMBERS ? real(parser, real_of(value)) : value;
}

// The arguments of a vector's constructor: one for all components, or a scalar for each.
static Value read_vector(Parser *parser, const Token *type) {
    int component = parser->component, count = 0;
    if (component < 0) return complain(parser, "it has a vector where a number is needed");
    Value chosen = {0};
    parser->component = -1;
    do {
        Value value = read_choice(parser);
        if (count == 0 || count == component) chosen = value;
        count++;
    } while (accept(parser, ","));
    parser->component = component;
    if (!accept(parser, ")") || (count > 1 && component >= count))
        return complain(parser, "a component is missing");
    return convert(parser, chosen, type);
}

static Value read_name(Parser *parser, const Token *name) {
    if (parser->numbers == WHOLE_NUMBERS) return (Value){0};
    if (token_in(name, "true false")) return (Value){.whole = token_is(name, "true")};
    const Symbol *symbol = outline_symbol(parser->outline, name->text);
    if (symbol && symbol->kind == SYMBOL_CONSTANT) return read_constant(parser, symbol);
    if (symbol || !accept(parser, "(")) return complain(parser, "a name in it is not a constant");
    if (token_in(name, SCALAR_TYPES)) return convert(parser, read_bracket(parser), name);
    if (token_in(name, VECTOR_TYPES)) return read_vector(parser, name);
    size_t row = 0;
    while (row < COUNT_OF(functions) && !token_is(name, functions[row].name)) row++;
    if (row == COUNT_OF(functions))
        return complain(parser, "motes cannot work out a function in it");
    Value first = {0};
    if (functions[row].of_two) {
        first = read_choice(parser);
        if (!accept(parser, ",")) return complain(parser, "an argument is missing");
    }
    Value last = read_bracket(parser);
    double result = functions[row].of_two ? functions[row].of_two(real_of(first), real_of(last))
                                          : functions[row].of_one(real_of(last));
    if (functions[row].keeps_whole && !first.is_real && !last.is_real && fabs(result) < 0x1p62)
        return (Value){.whole = (int64_t)result};
    return real(parser, result);
}

static Value apply_prefix(Parser *parser, const Token *sign, Value value) {
    if (token_in(sign, "+ -")) return apply(parser, sign, (Value){0}, value);
    if (value.is_real) return complain(parser, "that operator cannot be used on real numbers");
    return (Value){.whole = token_is(sign, "~") ? ~value.whole : !value.whole};
}

static Value note_range(Parser *parser, Value value) {
    parser->may_differ |= !value.is_real && (value.whole < 0 || value.whole > INT32_MAX);
    return value;
}

static Value read_operand(Parser *parser) {
    if (parser->rest.first == parser->rest.end) return complain(parser, "a value is missing");
    if (parser->depth >= DEEPEST) return complain(parser, "it is nested over 1,000 deep");
    const Token *token = parser->rest.first++;
    Value value;
    parser->depth++;
    if (token_is(token, "("))
        value = read_bracket(parser);
    else if (token_in(token, "+ - ~ !"))
        value = apply_prefix(parser, token, read_operand(parser));
    else if (token->kind == TOKEN_NUMBER)
        value = read_number(parser, token);
    else if (token->kind == TOKEN_WORD)
        value = read_name(parser, token);
    else
        value = complain(parser, "a value is missing");
    parser->depth--;
    return note_range(parser, value);
}

static Value read_level(Parser *parser, size_t level) {
    if (level == COUNT_OF(operators)) return read_operand(parser);
    Value value = read_level(parser, level + 1);
    for (const Token *sign; (sign = accept(parser, operators[level]));) {
        int unused = parser->unused;
        if (token_is(sign, real_of(value) != 0 ? "||" : "&&")) parser->unused++;
        Value right = read_level(parser, level + 1);
        parser->unused = unused;
        value = note_range(parser, apply(parser, sign, value, right));
    }
    return value;
}

// `a ? b : c`, or just `a`.
static Value read_choice(Parser *parser) {
    Value test = read_level(parser, 0), values[2];
    if (!accept(parser, "?")) return test;
    int chosen = real_of(test) != 0 ? 0 : 1, unused = parser->unused;
    parser->depth++;
    for (int i = 0; i < 2; i++) {
        if (i && !accept(parser, ":")) complain(parser, "a ':' is missing");
        parser->unused = i == chosen ? unused : unused + 1;
        values[i] = read_choice(parser);
    }
    parser->unused = unused;
    parser->depth--;
    return values[chosen];
}

const char *arithmetic_evaluate(Span span, int64_t *value) {
    Parser parser = {WHOLE_NUMBERS, .rest = span};
    *value = read_choice(&parser).whole;
    if (parser.rest.first != span.end) complain(&parser, "an operator is missing");
    return parser.problem;
}

const char *arithmetic_read_real(const Outline *outline, Span *rest, int component, double *value) {
    Parser parser = {REAL_NUMBERS, outline, *rest, component};
    *value = real_of(read_choice(&parser));
    *rest = parser.rest;
    return parser.problem;
}

static bool read_whole(Parser *parser, int64_t *whole) {
    Value value = read_choice(parser);
    *whole = value.whole;
    return !parser->problem && parser->rest.first == parser->rest.end && !value.is_real;
}

bool arithmetic_read_count(const Outline *outline, Span span, int64_t *count) {
    Parser parser = {GLSL_NUMBERS, outline, span, .component = -1, .must_be_exact = true};
    return read_whole(&parser, count) && !parser.may_differ;
}

bool arithmetic_array_length(const Outline *outline, const Token *bracket, int64_t *length) {
    Span span = {bracket + 1, bracket + bracket->group};
    Parser parser = {GLSL_NUMBERS, outline, span, .component = -1, .must_be_exact = true};
    return read_whole(&parser, length);
}
