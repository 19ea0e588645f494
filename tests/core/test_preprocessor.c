// The preprocessor: its rules one by one, and seeded programs against two other preprocessors.
#include "support.h"

#include "glsl/listing.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static bool pretend_driver(void *asked, const char *version, const char *name) {
    text_format(asked, "%s:%s;", version, name);
    return string_is(name, "GL_has") || string_is(name, "__has");
}

typedef struct {
    Source source;
    Error error, warnings;
    Text asked; // Of the driver.
    Text words; // The tokens, with a space after each.
} Result;

static void preprocess(Result *result, const char *text) {
    *result = (Result){0};
    Watch watch = {0};
    SourceOptions options = {{0}, pretend_driver, &result->asked, &result->warnings};
    strings_add(&options.folders, "first");
    strings_add(&options.folders, "second");
    source_preprocess(&result->source, "rule.comp", text, &options, &watch, &result->error);
    for (const Token *token = result->source.tokens.items; token->kind != TOKEN_END; token++)
        text_format(&result->words, "%s ", token->text);
    strings_free(&options.folders);
    watch_free(&watch);
}

static void result_free(Result *result) {
    source_free(&result->source);
    text_free(&result->asked);
    text_free(&result->words);
}

static void assert_gives(const char *text, const char *words) {
    Result result;
    preprocess(&result, text);
    assert_no_error(&result.error);
    assert_string_equal(text_string(&result.words), words);
    result_free(&result);
}

static void assert_refused(const char *text, const char *words) {
    Result result;
    preprocess(&result, text);
    assert_error(&result.error, words);
    result_free(&result);
}

static void macros_expand_as_in_c(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"#define A B\n#define B A x\nA B", "A x B x "},
        {"#define F(x) x F\nF(1)(2) F", "1 F ( 2 ) F "},
        {"#define F(a) a*G\n#define G(a) F(a)\nF(2)(9)", "2 * 9 * G "},
        {"#define F (x)\n#define G() y\nF G() G", "( x ) y G "},
        {"#define F(a, b) b a\nF((1, 2),\n) F(, 3)", "( 1 , 2 ) 3 "},
        {"#define J(a, b) a##b\n#define K(a, b) J(a, b)\n#define N 3\nJ(vec, N) K(vec, N)",
         "vecN vec3 "},
        {"#define J(a, b, c) a ## b ## c\n#define ab 7\nJ(a,,b) J(,,) J(x 1,.,5 y) J(<,<,=)",
         "7 x 1.5 y <<= "},
        {"#define F(x) x\nF(\n#ifdef F\n1\n#else\n2\n#endif\n)", "1 "},
        {"#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1 A 2 "},
        {"#define L __LINE__\n#line 90\n#\nL __FILE__ __VERSION__", "4 0 430 "},
        {"#version 450 core\n#if __VERSION__ == 450 && defined __LINE__\nyes\n#endif", "yes "},
        {"#define D defined(D) && !defined E\n#if D\nyes\n#endif", "yes "},
        {"#if 0\n#if 1 / 0\n#else\nno\n#endif\n#what (\n#elif 1\nyes\n#elif\n#else\nno\n#endif",
         "yes "},
        {"#if (0 && 1 / 0) || (1 ? 0x10u == 020 : 1 % 0)\nyes\n#endif", "yes "},
        {"#if (1 << 63) / -1 < 0 && -1 >> 1 == -1 && unknown == 0\nyes\n#endif", "yes "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_gives(cases[i][0], cases[i][1]);
}

static void mistakes_are_named_and_placed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"\n#if 1 +\n#endif", "rule.comp:2: error: bad #if: a value is missing"},
        {"#if\n#endif", "a value is missing"},
        {"#if 1 2\n#endif", "an operator is missing"},
        {"#if (1\n#endif", "')' is missing"},
        {"#if 0\n#elif 1 % 0\n#endif", ":2: error: bad #elif: it divides by zero"},
        {"#if 1.5\n#endif", "whole numbers"},
        {"#if defined(A\n#endif", "defined(NAME)"},
        {"#ifdef\n#endif", "a macro's name"},
        {"#if 1\n#else\n#elif 1\n#endif", ":3: error: #elif comes after #else"},
        {"#define", "needs a name"},
        {"#undef 1", "needs a name"},
        {"#define F(a, a)", "distinct names"},
        {"#define F(a,)", "distinct names"},
        {"#define F(a) ## a", "either end"},
        {"#define F(a, b) a##b\n\nF(+, x)", ":3: error: ## cannot join '+' and 'x'"},
        {"#define F(a) a\nF(1, 2)", "'F' takes 1 argument, not 2"},
        {"#define F(a) a\nF(1\n\n", ":2: error: the '(' after the macro 'F' is never closed"},
        {"#defien A", "unknown directive #defien; did you mean 'define'?"},
        {"#define A 1\n#error A isn't (1)", ":2: error: #error A isn't (1)"},
        {"#include NAME", "write #include"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_refused(cases[i][0], cases[i][1]);
}

static void a_changed_definition_wins_with_a_warning(void **state) {
    (void)state;
    Result result;
    preprocess(&result, "#define A 1\n#define A  1\n#define A 2\nA");
    assert_string_equal(result.words.data, "2 ");
    assert_int_equal(result.warnings.count, 1);
    assert_error(&result.warnings, "rule.comp:3:");
    result_free(&result);
}

static void growth_and_depth_are_bounded(void **state) {
    (void)state;
    static const struct {
        const char *start, *left, *middle, *right, *refusal;
        int repeats;
    } cases[] = {
        {"#define F(x) x x\n", "F(", "long_enough_to_be_quick", ")", "8 MiB", 60},
        {"#define J(x) x##x\n#define F(x) J(x)\n", "F(", "a", ")", "8 MiB", 60},
        {"#define F(x) x\n", "F(", "a", ")", "depth of 256", 300},
        {"#if ", "(", "1", ")", "nested over", 50000},
        {"#if ", "1?", "1", ":1", "nested over", 50000},
        {"#if ", "", "1", "+GL_x", "4096 tests", 5000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        text_add(&text, cases[i].start);
        for (int n = 0; n < cases[i].repeats; n++) text_add(&text, cases[i].left);
        text_add(&text, cases[i].middle);
        for (int n = 0; n < cases[i].repeats; n++) text_add(&text, cases[i].right);
        assert_refused(text.data, cases[i].refusal);
        text_free(&text);
    }
}

static void the_driver_is_asked_only_about_what_is_tested(void **state) {
    (void)state;
    Result result;
    preprocess(&result, "#version 450\n#ifdef GL_has\na\n#endif\n#if GL_lacks || MINE\nb\n"
                        "#elif defined(__has) && GL_has == 1\nc GL_in_code\n#elif GL_late\n#endif");
    assert_string_equal(result.words.data, "a c GL_in_code ");
    assert_string_equal(result.asked.data, "#version 450:GL_has;#version 450:GL_lacks;"
                                           "#version 450:__has;#version 450:GL_has;");
    result_free(&result);
}

static void includes_are_searched_for_in_order(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"a", "beside"},
        {"first/a", "first"},
        {"second/a", "second"},
        {"second/lib/b", "#ifndef B\n#define B\n#include \"../c\"\nb\n#endif"},
        {"second/c", "#pragma once\n#include <lib/b>\nc"},
        {"open", "#endif"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_true(file_make_folders(files[i][0], &(Error){0}));
        put_file(files[i][0], files[i][1]);
    }
    assert_gives("#include <a>\n#include \"a\"\n#include \"lib/b\"", "first beside c b ");
    assert_gives("#if 0\n#include <a>\n#include <none>\n#endif\n#define IN(x) <x>\n#include IN(a)",
                 "first ");
    assert_refused("#include <none>", "first/none, second/none");
    assert_refused("#if 1\n#include \"open\"", "open:1: error: #endif has no #if");
}

static void the_driver_gets_its_directives_and_separate_tokens(void **state) {
    (void)state;
    Result result;
    preprocess(&result, "#define M -1\n#define P(x) x\n"
                        "#extension GL_GOOGLE_include_directive : require\n"
                        "a-M P(b)P(c) P(+)+d\n#pragma unroll\ne\n#extension one : require\n"
                        "#if 1\n#extension two : require\n#endif\n"
                        "#ifdef OFF\n#extension three : require\n#extension one : disable\n#endif\n"
                        "#if 0\n#extension four : enable\n#endif\n");
    Listing listing = {0};
    listing_header(&listing, &result.source);
    listing_source(&listing, &result.source, NULL, NULL);
    assert_string_equal(listing.text.data,
                        "#version 430 core\n#extension one : require\n\n#extension two : enable\n\n"
                        "#extension three : enable\n\na- -1 b c + +d\n#pragma unroll\n\ne\n ");
    listing_free(&listing);
    result_free(&result);
}

// Writes random programs over the macros A, B, F(x) and G(x, y), and their kin of lower ranks.
typedef struct {
    Text text;
    uint64_t seed;
    bool is_wild; // With recursion, empty arguments and ##, which glslang gets wrong.
} Writer;

static uint32_t below(Writer *writer, size_t limit) {
    return (uint32_t)(random_next(&writer->seed) % limit);
}

#define PICK(writer, ...)                                                                          \
    (const char *[]){__VA_ARGS__}[below(writer, COUNT_OF(((const char *[]){__VA_ARGS__})))]

enum { RANKS = 3 };

static void write_words(Writer *writer, uint32_t rank, int depth) {
    for (uint32_t n = below(writer, 3) + !writer->is_wild; n; n--) {
        uint32_t other = writer->is_wild ? below(writer, RANKS)
                         : rank          ? below(writer, rank)
                                         : RANKS;
        const char *form = depth ? PICK(writer, "x", "y", "7", "+", "A%", "B%", "(@)", "F%(@)",
                                        "G%(@,@)", "?F%", "?x ## y", "?A ## 1", "?F ## 0(@)")
                                 : PICK(writer, "x", "y", "A%");
        if (*form == '?' && (!writer->is_wild || (rank == RANKS && strchr(form, '#')))) form = "z";
        text_add(&writer->text, " ");
        for (form += *form == '?'; *form; form++)
            if (*form == '@')
                write_words(writer, rank, depth - 1);
            else if (*form == '%')
                text_format(&writer->text, "%u", other);
            else
                text_add_bytes(&writer->text, form, 1);
    }
}

// Every value stays small, since glslang works in 32 bits.
static void write_condition(Writer *writer, int depth) {
    if (!depth || !below(writer, 4)) {
        text_add(&writer->text,
                 PICK(writer, "0", "1", "2", "3", "010", "0xb", "N", "!N", "~2", "-3", "defined A0",
                      "defined(B1)", "(5 << 1)", "(9 >> N)", "7 / N", "-7 % 4", "TWICE(N)"));
        return;
    }
    bool bracketed = below(writer, 2);
    text_add(&writer->text, bracketed ? "(" : "");
    write_condition(writer, depth - 1);
    text_add(&writer->text, PICK(writer, " + ", " - ", " * ", " < ", " > ", " <= ", " >= ", " == ",
                                 " != ", " & ", " | ", " ^ ", " && ", " || "));
    write_condition(writer, depth - 1);
    text_add(&writer->text, bracketed ? ")" : "");
}

static void write_lines(Writer *writer, int depth) {
    Text *text = &writer->text;
    for (uint32_t n = 1 + below(writer, 4); n; n--) {
        uint32_t kind = below(writer, depth ? 6 : 5), rank = below(writer, RANKS);
        if (kind < 3) {
            const char *name = PICK(writer, "A", "B", "F", "G");
            text_format(text, "#undef %s%u\n", name, rank);
            if (!below(writer, 8)) continue;
            text_format(text, "#define %s%u%s", name, rank,
                        *name == 'F'   ? "(x)"
                        : *name == 'G' ? "(x, y)"
                                       : "");
            write_words(writer, rank, 2);
        } else if (kind < 5) {
            write_words(writer, RANKS, 2);
            text_add(text, " ;");
        } else {
            for (uint32_t branch = 0; branch <= rank; branch++) {
                text_add(text, branch ? "#elif " : "#if ");
                write_condition(writer, 3);
                text_add(text, "\n");
                write_lines(writer, depth - 1);
            }
            text_add(text, "#else\nother ;\n#endif");
        }
        text_add(text, "\n");
    }
}

// The peer's output, as our lexer splits it.
static Text ask_peer(const char *command, const char *program) {
    put_file("peer.comp", program);
    char *line = string_format("%s peer.comp > peer.out", command);
    pid_t child = 0;
    int status = -1;
    assert_int_equal(
        posix_spawnp(&child, "sh", NULL, NULL, (char *[]){"sh", "-c", line, NULL}, environ), 0);
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    free(line);
    Text output = get_file("peer.out"), words = {0};
    Tokens tokens = {0};
    char *strings = NULL;
    lexer_split(text_string(&output), 0, &tokens, &strings);
    for (const Token *token = tokens.items; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_DIRECTIVE)
            token = token_line_end(token);
        else
            text_format(&words, "%s ", token->text);
    free(strings);
    array_free(&tokens);
    text_free(&output);
    return words;
}

// A random ## is often not a token, so each piece is kept only if we accept it.
static void compare_with(const char *command, bool is_wild) {
    for (uint64_t round = 1; round <= 12; round++) {
        Writer writer = {.seed = round, .is_wild = is_wild};
        text_add(&writer.text, is_wild ? "" : "#version 430\n");
        text_add(&writer.text, "#define N 2\n#define TWICE(n) n + n\n");
        for (int piece = 0; piece < 40; piece++) {
            size_t length = writer.text.length;
            write_lines(&writer, 2);
            if (!is_wild) continue;
            Result result;
            preprocess(&result, writer.text.data);
            if (result.error.count) {
                assert_error(&result.error, "## cannot join");
                writer.text.data[writer.text.length = length] = '\0';
            }
            result_free(&result);
        }
        Text expected = ask_peer(command, writer.text.data);
        assert_true(expected.length > 200);
        assert_gives(writer.text.data, expected.data);
        text_free(&expected);
        text_free(&writer.text);
    }
}

static void random_programs_agree_with_glslang(void **state) {
    (void)state;
    compare_with("glslangValidator -E", false);
}

static void wilder_ones_agree_with_the_c_preprocessor(void **state) {
    (void)state;
    compare_with("cc -E -P -undef -x c", true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(macros_expand_as_in_c),
        cmocka_unit_test(mistakes_are_named_and_placed),
        cmocka_unit_test(a_changed_definition_wins_with_a_warning),
        cmocka_unit_test(growth_and_depth_are_bounded),
        cmocka_unit_test(the_driver_is_asked_only_about_what_is_tested),
        cmocka_unit_test(includes_are_searched_for_in_order),
        cmocka_unit_test(the_driver_gets_its_directives_and_separate_tokens),
        cmocka_unit_test(random_programs_agree_with_glslang),
        cmocka_unit_test(wilder_ones_agree_with_the_c_preprocessor),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
