#include "glsl/hints.h"

#include "glsl/builtins.h"
#include "lib/file.h"
#include "lib/path.h"

// Names from other tools and languages, and what takes their place here.
static const struct {
    const char *names, *advice;
} habits[] = {
    {"iTime iGlobalTime u_time uTime time t", "the time is sim.time"},
    {"iTimeDelta deltaTime delta_time dt", "the time step is sim.dt"},
    {"iFrame frame", "the number of the step is sim.step"},
    {"iResolution u_resolution resolution", "the picture's size is sim.resolution"},
    {"iMouse u_mouse mouse pointer", "the pointer is sim.pointer, and its button sim.pointer_down"},
    {"id index gid gl_VertexID gl_InstanceID", "the particle's number is sim.id"},
    {"count num_particles numParticles", "the number of particles is sim.count"},
    {"particles positions velocities",
     "there is no array of particles: this one is p, and its number is sim.id"},
    {"iChannel0 iChannel1", "declare a picture as `uniform sampler2D photo; // [image photo.jpg]`"},
    {"fragColor gl_FragColor", "a particle's colour is what `vec4 shade(Particle p)` returns"},
    {"gl_Position", "a particle is drawn at p.position"},
    {"gl_PointSize", "a particle's size is what `float draw_radius(Particle p)` returns"},
    {"PI M_PI pi", "GLSL has no pi: add `const float PI = 3.14159265;`"},
    {"rand rnd hash", "for random numbers, add `#include <motes/random.glsl>` and call random1()"},
    {"float2 float3 float4", "in GLSL, vectors are vec2, vec3 and vec4"},
    {"lerp", "in GLSL it is mix"},
    {"frac", "in GLSL it is fract"},
    {"fmod", "in GLSL it is mod"},
    {"fabs", "in GLSL it is abs"},
    {"atan2", "in GLSL it is atan(y, x)"},
    {"rsqrt", "in GLSL it is inversesqrt"},
    {"saturate", "write clamp(x, 0.0, 1.0)"},
    {"texture2D", "write textureLod(picture, place, 0.0)"},
};

// Of GLSL's own functions, those that are long enough to misspell.
static const char *const glsl_functions[] = {
    "normalize", "length", "distance", "cross",   "reflect",   "refract",     "clamp",
    "floor",     "fract",  "round",    "sqrt",    "radians",   "degrees",     "smoothstep",
    "inverse",   "isnan",  "isinf",    "texture", "transpose", "inversesqrt", "textureLod"};

// Every driver quotes a name that it does not know, and uses one of these phrases.
static bool calls_unknown(const char *message, const Token *word) {
    static const char *const phrases[] = {"undeclared",   "undefined",     "no function with name",
                                          "access field", "is not member", "no such field"};
    bool is_unknown = false;
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strstr(message, phrases[i])) is_unknown = true;
    const char *quote = strpbrk(message, "`'\"");
    return is_unknown && quote && string_starts(quote + 1, word->text) &&
           !is_word_letter(quote[1 + strlen(word->text)]);
}

static bool is_being_declared(const Token *word, const Token *first) {
    return word > first && word[-1].kind == TOKEN_WORD && !token_in(word - 1, "return else");
}

// Whether a line of the text starts with a type and then the name, as a definition does.
static bool defines(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++) {
        if (at == text || at[-1] != ' ' || is_word_letter(at[strlen(name)])) continue;
        const char *start = at - 1;
        while (start > text && is_word_letter(start[-1])) start--;
        if (start < at - 1 && (start == text || start[-1] == '\n')) return true;
    }
    return false;
}

static bool suggest_include(const Token *word, const char *library, Text *hint) {
    char *folder = path_join(library, "motes");
    Strings paths = path_list(folder);
    array_each (path, &paths) {
        Text text = {0};
        if (!hint->length && file_read(*path, SOURCE_MAX_BYTES, &text, &(Error){0}) &&
            defines(text_string(&text), word->text))
            text_format(hint, "; add `#include <motes/%s>`", path_name(*path));
        text_free(&text);
    }
    strings_free(&paths);
    free(folder);
    return hint->length;
}

static bool suggest_habit(const Token *word, Text *hint) {
    for (size_t i = 0; i < COUNT_OF(habits) && !hint->length; i++)
        if (token_in(word, habits[i].names)) text_format(hint, "; %s", habits[i].advice);
    return hint->length;
}

// Offers the built-in names that start with the prefix, less that. `all` gains a list of them.
static void offer_builtins(Nearest *nearest, const char *library, const char *prefix, Text *all) {
    Builtins builtins = builtins_read(library);
    array_each (builtin, &builtins) {
        if (!string_starts(builtin->name, prefix)) continue;
        const char *name = builtin->name + strlen(prefix);
        if (strchr(name, '.') || string_starts(name, "GRID") || string_is(name, nearest->wrong))
            continue;
        nearest_offer(nearest, name);
        if (all) text_format(all, "%s%s", all->length ? ", " : "; sim has ", name);
    }
    builtins_free(&builtins);
}

static void suggest_member(const Outline *outline, const Token *word, const char *library,
                           Text *hint) {
    Nearest nearest = {.wrong = word->text};
    Text all = {0};
    if (token_is(word - 2, "sim")) {
        offer_builtins(&nearest, library, "sim.", &all);
    } else {
        if (outline->neighbours) offer_builtins(&nearest, library, "n.", NULL);
        array_each (symbol, &outline->symbols) {
            if (symbol->kind != SYMBOL_STRUCT) continue;
            for (const Token *member = symbol->body.first; member < symbol->body.end; member++)
                if (member->kind == TOKEN_WORD && token_in(member + 1, "; , [") &&
                    !token_is(member, word->text))
                    nearest_offer(&nearest, member->text);
        }
        if (outline->neighbours && layout_find(&outline->layout, word->text))
            text_format(hint, "; a neighbour's is n.particle.%s", word->text);
    }
    if (!hint->length) text_add(hint, *nearest.hint ? nearest.hint : text_string(&all));
    text_free(&all);
}

static void suggest_name(const Outline *outline, const Token *word, const char *library,
                         Text *hint) {
    const Tokens *tokens = &outline->source->tokens;
    const Symbol *later = outline_symbol(outline, word->text);
    if (later && later->name > word) {
        text_format(hint, "; it is declared at line %d, and must come first", later->name->line);
        return;
    }
    if (layout_find(&outline->layout, word->text)) {
        text_format(hint, "; the particle's field is p.%s", word->text);
        return;
    }
    if (suggest_include(word, library, hint) || suggest_habit(word, hint)) return;
    Nearest nearest = {.wrong = word->text};
    for (const Token *token = tokens->items; token < word; token++)
        if (token->kind == TOKEN_WORD && is_being_declared(token, tokens->items) &&
            !token_is(token, word->text))
            nearest_offer(&nearest, token->text);
    for (size_t i = 0; i < COUNT_OF(glsl_functions); i++)
        nearest_offer(&nearest, glsl_functions[i]);
    offer_builtins(&nearest, library, "", NULL);
    text_add(hint, nearest.hint);
}

// Whether a statement seems to end just before a token that starts a line, with no semicolon.
static bool lacks_semicolon(const Token *token, const Token *first) {
    if (token == first || token[-1].line == token->line || token[-1].file != token->file)
        return false;
    const Token *last = token - 1, *open = last;
    if (token->kind != TOKEN_WORD && !token_is(token, "}")) return false;
    if (last->kind != TOKEN_SYMBOL) return !token_in(last, "else do");
    if (!token_is(last, ")")) return token_in(last, "] ++ --");
    while (open > first && open + open->group != last) open--;
    return open > first &&
           !token_in(open - 1, "if for while layout for_each_neighbour for_each_near");
}

// The cause of a syntax error is often not on the line where the driver meets it.
static void explain_syntax(const Token *token, const Token *first, Problem *problem) {
    Text cause = {0};
    if (lacks_semicolon(token, first))
        text_format(&cause, "syntax error: a `;` is missing at the end of line %d", token[-1].line);
    else if (token->macro && token_is(token, ";") && !token[1].macro &&
             token[1].kind == TOKEN_SYMBOL && !token_in(token + 1, "; { }"))
        text_format(&cause, "syntax error: take the `;` off the end of `#define %s`", token->macro);
    if (cause.length) string_put(problem->message, sizeof problem->message, cause.data);
    text_free(&cause);
}

static void find_hint(const Outline *outline, Problem *problem, const char *library, Text *hint) {
    const Source *source = outline->source;
    array_each (word, &source->tokens) {
        if (word->line != problem->line ||
            !string_is(source->files.items[word->file].path, problem->file))
            continue;
        // NVIDIA's compiler takes a `*` that starts a statement for C's.
        if (strstr(problem->message, "syntax error") || strstr(problem->message, "non-pointer"))
            explain_syntax(word, source->tokens.items, problem);
        if (token_in(word, "% %=") && strchr(problem->message, '%'))
            text_add(hint, "; for floats, write mod(a, b)");
        if (hint->length) return;
        if (word->kind != TOKEN_WORD) continue;
        bool is_member = word - source->tokens.items >= 2 && token_is(word - 1, ".");
        if (!calls_unknown(problem->message, word)) {
            // An unknown type is only a syntax error to the driver.
            if (word[1].kind == TOKEN_WORD && !outline_symbol(outline, word->text))
                suggest_habit(word, hint);
        } else if (is_member) {
            suggest_member(outline, word, library, hint);
        } else {
            suggest_name(outline, word, library, hint);
        }
        if (hint->length) return;
    }
}

void hints_add(const Outline *outline, const char *library, Error *error) {
    for (Problem *problem = error->problems; problem < error->problems + error->count; problem++) {
        Text hint = {0};
        find_hint(outline, problem, library, &hint);
        size_t length = strlen(problem->message);
        string_put(problem->message + length, sizeof problem->message - length, text_string(&hint));
        text_free(&hint);
    }
}
