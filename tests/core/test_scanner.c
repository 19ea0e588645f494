// Seeded properties of the scanner, the rewriter and the include resolver.
#include "support.h"

#include "glsl/changes.h"
#include "glsl/rewrite.h"
#include "glsl/scanner.h"
#include "glsl/syntax.h"
#include "glsl/warnings.h"

#define UPDATE "void update(inout Particle p) {}\n"
#define HEAD "struct Particle { vec3 position; };\n"

typedef struct {
    Watch watch;
    Source source;
    Outline outline;
    Rewrite rewrite;
    Error error;
} Scan;

static bool scan_text(Scan *scan, const char *text) {
    *scan = (Scan){0};
    return source_preprocess(&scan->source, "rule.comp", text, &(SourceOptions){0}, &scan->watch,
                             &scan->error) &&
           outline_scan(&scan->outline, &scan->source, &scan->error) &&
           rewrite_plan(&scan->rewrite, &scan->outline, true, &scan->error);
}

static void scan_free(Scan *scan) {
    rewrite_free(&scan->rewrite);
    outline_free(&scan->outline);
    source_free(&scan->source);
    watch_free(&scan->watch);
}

static uint32_t below(uint64_t *seed, size_t limit) {
    return (uint32_t)(random_next(seed) % limit);
}

// Puts something that means nothing in place of each space.
static void add_noisily(Text *text, const char *words, uint64_t *seed) {
    static const char *const gaps[] = {
        " ",          "\t", "\n", "\r\n", "\xC2\xA0", " \\\n", "/* for ( { */", "// uniform \"x;\n",
        "/*\n#if\n*/"};
    for (; *words; words++)
        if (*words == ' ')
            text_add(text, gaps[below(seed, COUNT_OF(gaps))]);
        else
            text_add_bytes(text, words, 1);
}

static int count_lines(const char *text) {
    int lines = 1;
    for (; *text; text++) lines += *text == '\n';
    return lines;
}

static void declarations_are_found_however_they_are_spaced(void **state) {
    (void)state;
    static const char *const types[] = {"float", "int", "uint", "vec2", "vec3", "vec4"};
    for (uint64_t round = 1; round <= 300; round++) {
        uint64_t seed = round;
        uint32_t count = below(&seed, 9), kinds[8] = {0}, lengths[8] = {0};
        int lines[8] = {0};
        Text text = {0};
        add_noisily(&text, "struct Particle { vec3 position ; ", &seed);
        for (uint32_t i = 0; i < count; i++) {
            char *field = string_format("%s f%u ; ", types[kinds[i] = below(&seed, 6)], i);
            add_noisily(&text, field, &seed);
            free(field);
        }
        add_noisily(&text, "} ; void update ( inout Particle p ) { float u0 ; } ", &seed);
        for (uint32_t i = 0; i < count; i++) {
            text_format(&text, "const int N%u = %u;", i, lengths[i] = below(&seed, 4));
            add_noisily(&text, " uniform ", &seed);
            lines[i] = count_lines(text.data);
            text_format(&text, "%s u%u", types[kinds[i]], i);
            if (lengths[i]) text_format(&text, "[N%u]", i);
            add_noisily(&text, i % 2 ? " = f ( 1 , { 2 } ) " : " ", &seed);
            text_format(&text, "; // [-%u, 1e%u] Help\n", i, i);
        }
        Scan scan;
        scan_text(&scan, text.data);
        assert_no_error(&scan.error);
        assert_int_equal(scan.outline.layout.count, count + 1);
        assert_int_equal(scan.outline.uniforms.count, count);
        for (uint32_t i = 0; i < count; i++) {
            const Uniform *uniform = &scan.outline.uniforms.items[i];
            assert_string_equal(type_name(scan.outline.layout.fields[i + 1].type), types[kinds[i]]);
            assert_string_equal(type_name(uniform->type), types[kinds[i]]);
            assert_int_equal(uniform->length, lengths[i]);
            assert_int_equal(uniform->has_default, i % 2);
            assert_int_equal(uniform->name->line, lines[i]);
            assert_true(uniform->has_range && uniform->low == -(double)i);
            assert_string_equal(uniform->help, "Help");
        }
        scan_free(&scan);
        text_free(&text);
    }
}

// Returns how many loops it wrote.
static size_t add_statement(Text *text, int depth, uint64_t *seed) {
    static const struct {
        const char *form; // Each @ is another statement.
        size_t loops;
    } forms[] = {
        {"x++;", 0},
        {";", 0},
        {"int a[1] = {1};", 0},
        {"{ @ @ }", 0},
        {"if (x) { @ }", 0},
        {"if (x) { @ } else @", 0},
        {"switch (x) { case 1: @ }", 0},
        {"for (int i = 0; i < 3; i++) @", 1},
        {"for (;;) @", 1},
        {"while (f(x)) @", 1},
        {"do @ while (x);", 1},
    };
    uint32_t which = below(seed, depth ? COUNT_OF(forms) : 3);
    size_t loops = forms[which].loops;
    for (const char *c = forms[which].form; *c; c++)
        if (*c == '@')
            loops += add_statement(text, depth - 1, seed);
        else
            add_noisily(text, (char[]){*c, '\0'}, seed);
    return loops;
}

static size_t count_of(const char *text, const char *word) {
    size_t count = 0;
    for (; (text = strstr(text, word)); text++) count++;
    return count;
}

static void each_loop_is_charged_once(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= 1000; round++) {
        uint64_t seed = round;
        Text text = {0};
        text_add(&text, HEAD "void update(inout Particle p) {");
        size_t loops = add_statement(&text, 6, &seed);
        text_add(&text, " the_end; }");
        Scan scan;
        scan_text(&scan, text.data);
        assert_no_error(&scan.error);
        const Token *first = outline_symbol(&scan.outline, "update")->body.first + 6;
        assert_string_equal(syntax_statement_end(first, &(size_t){0})->text, "the_end");
        Listing listing = {0};
        listing_source(&listing, &scan.source, scan.rewrite.edits, NULL);
        const char *out = listing.text.data;
        assert_int_equal(scan.rewrite.sites.count, loops);
        assert_int_equal(count_of(out, "motes_tick") + count_of(out, "motes_charge"), loops);
        assert_int_equal(count_of(out, "motes_tick"), count_of(out, "motes_enter"));
        assert_int_equal(count_of(out, "("), count_of(out, ")"));
        *strstr(listing.text.data, "the_end") = '\0';
        assert_int_equal(listing.origins.items[count_lines(out) - 1].line, count_lines(text.data));
        listing_free(&listing);
        scan_free(&scan);
        text_free(&text);
    }
}

enum { FILES = 7, LINES = 4 };

typedef struct {
    int includes[FILES][LINES]; // For each line, a file, or -1 for a word.
    enum { UNSEEN, OPEN, DONE } states[FILES];
    Text words;
} Tree;

// What a preprocessor would give, or false at a cycle.
static bool expand(Tree *tree, int file) {
    if (tree->states[file] != UNSEEN) return tree->states[file] == DONE;
    tree->states[file] = OPEN;
    for (int line = 0; line < LINES; line++) {
        int included = tree->includes[file][line];
        if (included < 0) text_format(&tree->words, "f%d.glsl:%d ", file, line + 1);
        if (included >= 0 && !expand(tree, included)) return false;
    }
    tree->states[file] = DONE;
    return true;
}

static void write_tree(Tree *tree, bool may_cycle, uint64_t *seed) {
    static const char *const forms[][2] = {
        {"#include \"", "\"\n"}, {" # include <", "> // x\n"}, {"#include \"./", "\"\r\n"}};
    for (int file = 0; file < FILES; file++) {
        Text text = {0};
        for (int line = 0; line < LINES; line++) {
            int other = (int)below(seed, FILES);
            bool includes = other > file || (may_cycle && !below(seed, 8));
            tree->includes[file][line] = includes ? other : -1;
            const char *const *form = forms[below(seed, COUNT_OF(forms))];
            if (includes)
                text_format(&text, "%sf%d.glsl%s", form[0], other, form[1]);
            else
                text_add(&text, "word\n");
        }
        char *path = string_format("f%d.glsl", file);
        put_file(path, text.data);
        free(path);
        text_free(&text);
    }
}

static void includes_expand_in_order_and_once(void **state) {
    (void)state;
    int cycles = 0;
    for (uint64_t round = 1; round <= 100; round++) {
        uint64_t seed = round;
        Tree tree = {0};
        write_tree(&tree, round % 2, &seed);
        Scan scan = {0};
        bool ok = source_load(&scan.source, "f0.glsl", NULL, ".", &scan.watch, &scan.error);
        assert_int_equal(ok, expand(&tree, 0));
        if (!ok) assert_error(&scan.error, "include cycle");
        cycles += !ok;
        Text got = {0};
        for (const Token *token = scan.source.tokens.items; token->kind != TOKEN_END; token++)
            text_format(&got, "%s:%d ", path_name(scan.source.files.items[token->file].path),
                        token->line);
        assert_string_equal(text_string(&got), text_string(&tree.words));
        assert_int_equal(scan.watch.count, scan.source.files.count);
        text_free(&got);
        text_free(&tree.words);
        scan_free(&scan);
    }
    assert_in_range(cycles, 5, 50);
}

// Each would take minutes if the work grew with the square of the size.
static void large_inputs_are_read_or_refused(void **state) {
    (void)state;
    static const struct {
        const char *start, *piece, *end, *refusal;
    } cases[] = {
        {"void f() {", "for(;;){", "", "too deep"},
        {"void f() {", "while(x)", ";}", "too deeply"},
        {"void f() {", "motes_print(", "}", "too deep"},
        {"#define M(x) x\nvoid f() {", "M(", "}", "never closed"},
        {"#define A ", "for(;;)", "", NULL},
        {"void f() {", "for(int i=0;i<9;i++){g();}", "}", NULL},
        {"const float a[] = float[](", "-1.0*2.0,", "0);", NULL},
        {"void f() {", "a+=b;", "}", NULL},
        {"", "void f(){f();}", "", NULL},
        {"", "#define A A\n", "", NULL},
        {"float ", "a[1]", ";", "too deep"},
        {"void f() {for(int i=0;i<", "a+", "1;i++){b;}}", "too deep"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        text_format(&text, HEAD UPDATE "%s", cases[i].start);
        while (text.length < 300000) text_add(&text, cases[i].piece);
        text_add(&text, cases[i].end);
        Scan scan;
        scan_text(&scan, text.data);
        if (cases[i].refusal) assert_error(&scan.error, cases[i].refusal);
        assert_no_error(&scan.error);
        scan_free(&scan);
        text_free(&text);
    }
}

static void uses_pass_up_a_long_chain(void **state) {
    (void)state;
    Text text = {0};
    text_add(&text, HEAD "void f99999() { motes_load(0u); }");
    for (int i = 99998; i >= 80000; i--) text_format(&text, "void f%d() { f%d(); }", i, i + 1);
    text_add(&text, "void update(inout Particle p) { f80000(); }");
    Scan scan;
    assert_true(scan_text(&scan, text.data));
    Uses expected = {0};
    uses_add(&expected, USE_LOAD);
    assert_int_equal(scan.outline.passes.items[0].uses.bits, expected.bits);
    scan_free(&scan);
    text_free(&text);
}

static void a_change_is_expected_only_under_no_condition(void **state) {
    (void)state;
    Scan scan;
    assert_true(scan_text(&scan, "struct Particle { vec3 position; float a, b, c, d, e, f; };"
                                 "void spawn(inout Particle p) { p.e += 1.0; }"
                                 "void update(inout Particle p) {"
                                 "    p.position += p.e;"
                                 "    if (p.e > 0.0) p.a += 1.0; else { p.b -= 1.0; }"
                                 "    p.c *= 0.5;"
                                 "    p.d = max(p.d, 0.0);"
                                 "}"));
    Change changes[LAYOUT_MAX_FIELDS];
    changes_of_pass(&scan.outline, scan.outline.passes.items, changes);
    for (int i = 0; i < 7; i++) {
        assert_int_equal(changes[i].is_expected, i == 0 || i == 3);
        assert_int_equal(changes[i].components != 0, i < 5);
    }
    scan_free(&scan);
}

static void every_way_of_writing_a_field_is_found(void **state) {
    (void)state;
    static const struct {
        const char *code;
        unsigned components;
    } cases[] = {
        {"p.v.zx = vec2(1.0);", 5},
        {"p.v.g *= 2.0;", 2},
        {"p.v[int(p.a)] = 1.0;", 15},
        {"((p).v).t--;", 15},
        {"++p.v.w;", 8},
        {"p.a = --(p.v).y;", 15},
        {"second(p.a, p.v.x);", 1},
        {"second(p.a, (p.v[1]));", 15},
        {"modf(1.5, p.v.z);", 4},
        {"inner(p);", 8},
        {"p = motes_load(0u);", 15},
        {"Particle q = p; (p) = q;", 15},
        {"whole(1.0, p);", 15},
        {"blank(p);", 15},
        {"Particle q = motes_load(1u); p.a = q.v.x;", 0},
        {"p.a = copy(p);", 0},
        {"second(p.v.x, p.a);", 0},
        {"p.a = p.v.x + p.v[1] * random(p.v);", 0},
        {"vec4 v; v.x = 1.0;", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = string_format("struct Particle { vec3 position; vec4 v; float a; };"
                                   "void second(float a, inout float b) { b = a; }"
                                   "float random(vec4 v) { return float(sim.id); }"
                                   "void inner(inout Particle q) { q.v.a = 1.0; }"
                                   "void whole(float q, inout Particle r) { r = motes_load(0u); }"
                                   "void blank(out Particle q) {}"
                                   "float copy(Particle q) { q = motes_load(0u); return q.a; }"
                                   "void update(inout Particle p) { %s }",
                                   cases[i].code);
        Scan scan;
        assert_true(scan_text(&scan, text));
        Change changes[LAYOUT_MAX_FIELDS];
        changes_of_pass(&scan.outline, scan.outline.passes.items, changes);
        assert_int_equal(changes[1].components, cases[i].components);
        scan_free(&scan);
        free(text);
    }
}

static void only_a_pass_that_writes_a_position_moves(void **state) {
    (void)state;
    Scan scan;
    assert_true(scan_text(&scan, "struct Particle { vec3 position; float a; };\n"
                                 "#pragma motes passes look move move:still\n"
                                 "void look(inout Particle p) { p.a = motes_load(0u).position.x; }"
                                 "void move(inout Particle p) { p.position.y = p.a; }"));
    for (size_t i = 0; i < 3; i++) assert_int_equal(scan.outline.passes.items[i].moves, i == 1);
    scan_free(&scan);
}

static void depth_is_that_of_the_syntax_tree(void **state) {
    (void)state;
    static const struct {
        const char *start, *piece, *middle, *later_piece;
        bool is_too_deep;
    } cases[] = {
        {"a = b", "+b*c.x", ";a = b", "+b", false}, {"a = f(b", "+b", ",b", "+b", false},
        {"a = (b", "+b", ")", "+b", true},          {"a = b", "*b", "", "+b", true},
        {"a = b", ".yx", "", "[0]", true},          {"", "if(a)b;else ", "a = b", "+b", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        text_format(&text, HEAD UPDATE "void g() { %s", cases[i].start);
        for (int n = 0; n < SYNTAX_MAX_DEPTH * 2 / 3; n++) text_add(&text, cases[i].piece);
        text_add(&text, cases[i].middle);
        for (int n = 0; n < SYNTAX_MAX_DEPTH * 2 / 3; n++) text_add(&text, cases[i].later_piece);
        text_add(&text, *cases[i].middle == ',' ? "); }" : "; }");
        Scan scan;
        assert_int_equal(scan_text(&scan, text.data), !cases[i].is_too_deep);
        if (cases[i].is_too_deep) assert_error(&scan.error, "rule.comp:3: error: this code is too");
        scan_free(&scan);
        text_free(&text);
    }
}

static void comments_are_found_through_macros(void **state) {
    (void)state;
    Scan scan;
    scan_text(&scan, HEAD UPDATE "#define WHOLE(name) uniform float name; // [0, 1] Inner\n"
                                 "#define PART(name) uniform float name\n"
                                 "#define SPEED 2.0 // [m/s] Not an annotation\n"
                                 "WHOLE(a) // [-1.5f, 0x10] Outer\n"
                                 "WHOLE(b)\n"
                                 "PART(c); // [.5lf, 7u] After\n"
                                 "uniform float d = SPEED;\n");
    assert_no_error(&scan.error);
    Text got = {0};
    array_each (uniform, &scan.outline.uniforms)
        text_format(&got, "%s:%d %g %g %s;", uniform->name->text, uniform->name->line, uniform->low,
                    uniform->high, uniform->help ? uniform->help : "-");
    assert_string_equal(got.data, "a:6 -1.5 16 Outer;b:7 0 1 Inner;c:8 0.5 7 After;d:9 0 0 -;");
    text_free(&got);
    scan_free(&scan);
}

static void pragmas_take_macros_but_keep_their_own_words(void **state) {
    (void)state;
    Scan scan;
    scan_text(&scan, HEAD "uniform float size;\n"
                          "void a(inout Particle p) {}\nvoid b2(inout Particle p) {}\n"
                          "#define size (2.0 * size)\n#define radius HALF(0.25 + 0.25)\n"
                          "#define HALF(x) (x) / 2\n#define wrap\n#define still 1\n"
                          "#define dt sim.dt\n#define a 1\n#define REST(x) x##2 x##2:\n"
                          "#pragma motes neighbours radius=radius box=size wrap\n"
                          "#pragma motes passes a:still REST(b)still\n"
                          "#if 0\n#pragma motes dt 1\n#else\n#pragma motes dt 1/8.0f\n#endif\n");
    assert_no_error(&scan.error);
    const Outline *outline = &scan.outline;
    assert_true(outline->radius.number == 0.25 && outline->wrap && outline->dt == 0.125);
    assert_string_equal(outline->box.uniform->text, "size");
    Text got = {0};
    array_each (pass, &outline->passes) text_format(&got, "%s%d ", pass->name->text, pass->still);
    assert_string_equal(got.data, "a1 b20 b21 ");
    text_free(&got);
    scan_free(&scan);
}

static void only_a_write_to_a_neighbour_that_nothing_reads_is_warned_of(void **state) {
    (void)state;
    static const struct {
        const char *body;
        bool warns;
    } cases[] = {
        {"n.particle.position += 1.0;", true},
        {"{ p.a = n.particle.a; if (p.a > 0.0) n.particle.a = 0.0; p.b = n.particle.b; }", true},
        {"{ ++n.particle.position[0]; n.particle.position.y--; p.a += n.distance2; }", true},
        {"n.particle = p;", true},
        {"HEAT(n.particle);", true},
        {"give(p, n.particle);", true},
        {"take(p, n.particle);", false},
        {"give(n.particle, p);", false},
        {"{ n.particle.a *= 2.0; p.a += n.particle.a; }", false},
        {"{ n.particle.a = 0.0; take(p, n.particle); }", false},
        {"{ give(p, n.particle); p.a += n.particle.a; }", false},
        {"{ n.particle.a = 0.0; look(n); }", false},
        {"for (int i = 0; i < 2; i++) { p.a += n.particle.a; n.particle.a = 0.0; }", false},
        {"p.a = n.particle.a += 1.0;", false},
        {"if (n.particle.a == 1.0) p.a = 1.0;", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = string_format(
            "struct Particle { vec3 position; float a, b; };\n#define HEAT(q) q.a += 1.0\n"
            "#pragma motes neighbours radius=1 box=1\n"
            "void give(Particle from, inout Particle to) { to.a += from.a; }"
            "void take(inout Particle to, inout Particle from) { to.a += from.a; }\n"
            "void update(inout Particle p) { for_each_neighbour(n)\n%s\n}",
            cases[i].body);
        Scan scan;
        Error warnings = {0};
        assert_true(scan_text(&scan, text));
        outline_warn(&scan.outline, &warnings);
        assert_string_equal(warnings.problems[0].source, cases[i].warns ? cases[i].body : "");
        if (cases[i].warns) assert_error(&warnings, "rule.comp:6: error: this write has no effect");
        scan_free(&scan);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_are_found_however_they_are_spaced),
        cmocka_unit_test(each_loop_is_charged_once),
        cmocka_unit_test(includes_expand_in_order_and_once),
        cmocka_unit_test(large_inputs_are_read_or_refused),
        cmocka_unit_test(uses_pass_up_a_long_chain),
        cmocka_unit_test(a_change_is_expected_only_under_no_condition),
        cmocka_unit_test(every_way_of_writing_a_field_is_found),
        cmocka_unit_test(only_a_pass_that_writes_a_position_moves),
        cmocka_unit_test(depth_is_that_of_the_syntax_tree),
        cmocka_unit_test(comments_are_found_through_macros),
        cmocka_unit_test(pragmas_take_macros_but_keep_their_own_words),
        cmocka_unit_test(only_a_write_to_a_neighbour_that_nothing_reads_is_warned_of),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
