#include "glsl/rewrite.h"

#include "glsl/calls.h"
#include "glsl/feature.h"
#include "glsl/loops.h"
#include "glsl/syntax.h"
#include "glsl/unroll.h"

enum { FREE_EFFORT = 1 << 20, EFFORT_PER_TOKEN = 24 };

static Edit *edit_of(Rewrite *rewrite, const Token *token) {
    return &rewrite->edits[token - rewrite->outline->source->tokens.items];
}

// Takes the label, and returns the site's number.
static size_t add_site(Rewrite *rewrite, const Token *token, char *label) {
    array_push(&rewrite->sites, (Site){token->written, label});
    if (label)
        rewrite->has_prints = true;
    else
        rewrite->has_loops = true;
    return rewrite->sites.count - 1;
}

// Takes `text`. It all goes on the first token's line, since Mesa stops counting lines within the
// arguments of a macro.
static void replace(Rewrite *rewrite, Span span, char *text) {
    for (const Token *token = span.first; token < span.end; token++)
        string_replace(&edit_of(rewrite, token)->instead, token == span.first ? text : "");
    free(text);
}

// The last arguments of motes_charge.
static char *count_rounds(const CountedLoop *loop) {
    Text a = {0}, b = {0};
    tokens_spell(loop->from, &a);
    tokens_spell(loop->to, &b);
    const char *cast = loop->type->text, *sign = loop->sign->text;
    const char *largest = token_is(loop->type, "int") ? "0x7fffffff" : "0xffffffffu";
    char *rounds = string_format("%s(%s) %s (%s), %s %s (%s), uint(%s(%s)) - uint(%s(%s)) + %du",
                                 cast, a.data, sign, b.data, largest, sign, b.data, cast, b.data,
                                 cast, a.data, string_is(sign, "<="));
    text_free(&a);
    text_free(&b);
    return rounds;
}

static void append(char **slot, char *addition) {
    char *joined = string_format("%s%s", *slot ? *slot : "", addition);
    free(*slot);
    free(addition);
    *slot = joined;
}

// A loop that holds a barrier must end for its whole work group `together`.
static void tick_in_test(Rewrite *rewrite, Span test, size_t site, bool together) {
    if (token_is(test.first, "bool") && token_is(test.first + 2, "=") && test.first + 3 < test.end)
        test.first += 3;
    const char *empty = test.first == test.end ? "true" : "";
    append(&edit_of(rewrite, test.first - 1)->after,
           together ? string_format(" motes_agree(motes_tick(%zuu)) && (%s", site, empty)
                    : string_format(" (%s", empty));
    append(&edit_of(rewrite, test.end)->before,
           together ? string_copy(")") : string_format(") && motes_tick(%zuu)", site));
}

// Charges a loop to the budget. `for (A; B; C) D` becomes
//     if (motes_enter(site)) {} else for (A; (B) && motes_tick(site); C) D
// or, when its number of rounds is known on entry,
//     if (!motes_charge(site, starts, endless, rounds)) {} else for (A; B; C) D
static bool guard_loop(Rewrite *rewrite, const Token *keyword, Error *error) {
    Edit *start = edit_of(rewrite, keyword);
    if (start->after) return true; // The `while` of a `do`, which is guarded already.
    bool is_do = token_is(keyword, "do"), is_for = token_is(keyword, "for");
    const Token *head = is_do ? syntax_statement_end(keyword + 1, &rewrite->effort) : keyword;
    bool has_head = head && (!is_do || token_is(head, "while")) && token_is(head + 1, "(");
    const Token *after = has_head ? token_skip(head + 1) : NULL;
    Span test = has_head ? loop_test(head) : (Span){0};
    if (!test.first)
        return outline_fail(rewrite->outline, keyword, error, "write this loop as `%s`",
                            is_do    ? "do { } while (test)"
                            : is_for ? "for (start; test; next)"
                                     : "while (test)");

    Span whole = {keyword + 1, is_do ? after : syntax_statement_end(after, &rewrite->effort)};
    if (whole.end) rewrite->effort += (size_t)(whole.end - whole.first);
    bool together =
        whole.end && uses_have(outline_uses(rewrite->outline, whole).possible, USE_BARRIER);
    size_t site = add_site(rewrite, keyword, NULL);
    CountedLoop loop;
    if (loop_is_counted(rewrite->outline, keyword, &loop, &rewrite->effort)) {
        char *rounds = count_rounds(&loop);
        append(&start->before, string_format("if (!%s(motes_charge(%zuu, %s))) {} else ",
                                             together ? "motes_agree" : "", site, rounds));
        free(rounds);
        return true;
    }
    append(&start->before, string_format("if (motes_enter(%zuu)) {} else ", site));
    string_replace(&edit_of(rewrite, head)->after, "");
    tick_in_test(rewrite, test, site, together);
    return true;
}

// `motes_print(x)` becomes `motes_print_at(site, x)`.
static void number_print(Rewrite *rewrite, const Token *name) {
    enum { LONGEST_LABEL = 64 }; // In tokens.
    const Token *close = token_skip(name + 1) - 1;
    Span span = {name + 2, close};
    if (!name[1].macro && !close->macro && name[1].file == close->file)
        span = (Span){name[1].written + 1, close->written};
    if (span.end - span.first > LONGEST_LABEL) span.end = span.first + LONGEST_LABEL;
    Text label = {0};
    tokens_spell(span, &label);
    size_t site = add_site(rewrite, name, text_take(&label));
    replace(rewrite, (Span){name, name + 2}, string_format("motes_print_at(%zuu, ", site));
}

// The quick walk has one queue, so no other may run within it. And it looks far ahead, which is
// wasted on a loop that is left early.
static bool can_sift(Rewrite *rewrite, const Token *first) {
    Span body = {first, syntax_statement_end(first, &rewrite->effort)};
    if (!body.end) return false;
    rewrite->effort += (size_t)(body.end - body.first);
    for (const Token *token = body.first; token < body.end; token++)
        if (token_in(token, "break return")) return false;
    return !uses_have(outline_uses(rewrite->outline, body).possible, USE_OWN_NEIGHBOURS);
}

static bool number_neighbour_loop(Rewrite *rewrite, const Token *name, Error *error) {
    if (name[1].group != 2 || name[2].kind != TOKEN_WORD)
        return source_fail(rewrite->outline->source, name, error,
                           "write for_each_neighbour(n), with one name");
    // The macro ends in `else`, which Mesa would join to a word that followed with no space.
    replace(rewrite, (Span){name, name + 4},
            string_format("MOTES_%s_EACH_NEIGHBOUR(%zuu, %s) ",
                          can_sift(rewrite, name + 4) ? "SIFT" : "FOR",
                          add_site(rewrite, name, NULL), name[2].text));
    return true;
}

// The place and the reach stay outside any macro's arguments, so that errors keep their lines.
static bool number_near_loop(Rewrite *rewrite, const Token *name, Error *error) {
    if (syntax_count_arguments(name + 1) != 3 || name[2].kind != TOKEN_WORD ||
        !token_is(name + 3, ","))
        return source_fail(rewrite->outline->source, name, error,
                           "write for_each_near(n, place, reach), with a name, a vec3 and a float");
    const Token *end = token_skip(name + 1);
    replace(rewrite, (Span){name, name + 4},
            string_copy("for (motes_Near motes_near = motes_near_begin("));
    replace(rewrite, (Span){end - 1, end},
            string_format(") MOTES_FOR_EACH_NEAR(%zuu, %s) ", add_site(rewrite, name, NULL),
                          name[2].text));
    rewrite->has_near_loops = true;
    return true;
}

static bool number_walk(Rewrite *rewrite, const Token *name, Error *error) {
    if (token_is(name, "for_each_near")) return number_near_loop(rewrite, name, error);
    return number_neighbour_loop(rewrite, name, error);
}

// The host dispatches work groups in two dimensions, but a behaviour sees one line of them.
static void flatten_group_ids(Rewrite *rewrite, const Token *token) {
    if (!token_in(token, "gl_GlobalInvocationID gl_WorkGroupID gl_NumWorkGroups")) return;
    replace(rewrite, (Span){token, token + 1}, string_format("motes_%s()", token->text));
    rewrite->has_group_ids = true;
}

static bool may_have_effect(const Outline *outline, const Token *token) {
    if (token_in(token, SYNTAX_ASSIGNMENTS " " SYNTAX_WRITERS)) return true;
    if (token->kind != TOKEN_WORD || !token_is(token + 1, "(")) return false;
    return outline_callee(outline, token) || string_starts(token->text, "atomic") ||
           string_starts(token->text, "motes_");
}

// See shaders/behaviour/pow.glsl. Other calls are left, since they may have to be constants.
static void evaluate_pow_once(Rewrite *rewrite, const Token *name) {
    if (outline_symbol(rewrite->outline, "pow")) return;
    const Token *token = name + 2, *end = token_skip(name + 1);
    while (token < end && !may_have_effect(rewrite->outline, token)) token++;
    rewrite->effort += (size_t)(token - name);
    if (token == end) return;
    replace(rewrite, (Span){name, name + 1}, string_copy("motes_pow"));
    rewrite->has_pow = true;
}

// If none is kept, the code's own length bounds its work, and nothing need be charged.
static bool keeps_a_loop(Rewrite *rewrite) {
    array_each (token, &rewrite->outline->source->tokens)
        if (token_in(token, "for while do for_each_neighbour for_each_near") &&
            !edit_of(rewrite, token)->unrolled)
            return true;
    return false;
}

bool rewrite_plan(Rewrite *rewrite, const Outline *outline, bool guard, Error *error) {
    const Tokens *tokens = &outline->source->tokens;
    *rewrite = (Rewrite){.outline = outline,
                         .edits = memory_new(tokens->count * sizeof(Edit)),
                         .edit_count = tokens->count};
    // The wrapper declares the structs itself, ahead of the host's code.
    replace(rewrite, outline->particle, string_copy(""));
    array_each (table, &outline->tables) replace(rewrite, table->declaration, string_copy(""));
    array_each (size, &outline->group_sizes) {
        Text text = {0};
        text_add(&text, "MOTES_IN_OWN_MAIN(");
        tokens_spell(*size, &text);
        text_add(&text, ")");
        replace(rewrite, *size, text_take(&text));
    }

    unroll_loops(outline, rewrite->edits);
    guard = guard && keeps_a_loop(rewrite);

    for (const Token *token = tokens->items; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_WORD) continue;
        if (guard && token_in(token, "for while do") && !guard_loop(rewrite, token, error))
            return false;
        if (rewrite->effort > FREE_EFFORT + EFFORT_PER_TOKEN * tokens->count)
            return source_fail(outline->source, token, error,
                               "the loops here are nested too deeply for motes to read");
        flatten_group_ids(rewrite, token);
        if (!token_is(token + 1, "(")) continue;
        if (token_is(token, "main"))
            replace(rewrite, (Span){token, token + 1}, string_copy("motes_own_main"));
        if (token_is(token, "pow")) evaluate_pow_once(rewrite, token);
        if (token_is(token, "motes_print")) number_print(rewrite, token);
        if (outline_is_walk(outline, token) && !number_walk(rewrite, token, error)) return false;
    }
    array_each (active, &outline->features)
        if (active->feature->rewrite) active->feature->rewrite(rewrite);
    return true;
}

void rewrite_insert_after(Rewrite *rewrite, const Token *token, char *text) {
    char **after = &edit_of(rewrite, token)->after;
    if (*after) append(&text, *after);
    *after = text;
}

void rewrite_keep_loops(Rewrite *rewrite) {
    for (size_t i = 0; i < rewrite->edit_count; i++) {
        free(rewrite->edits[i].unrolled);
        rewrite->edits[i].unrolled = NULL;
    }
}

void rewrite_free(Rewrite *rewrite) {
    rewrite_keep_loops(rewrite);
    for (Edit *edit = rewrite->edits; edit && edit < rewrite->edits + rewrite->edit_count; edit++) {
        free(edit->before);
        free(edit->instead);
        free(edit->after);
    }
    free(rewrite->edits);
    array_each (site, &rewrite->sites) free(site->label);
    array_free(&rewrite->sites);
}
