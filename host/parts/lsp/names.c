#include "parts/lsp/names.h"

#include "behaviour/surroundings.h"
#include "glsl/builtins.h"
#include "glsl/source.h"
#include "lib/file.h"
#include "lib/path.h"

enum { MOST_SIGNATURE_TOKENS = 64, MOST_NAMES = 20000 };

// One file that is being searched.
typedef struct {
    Names *names;
    const char *path, *text;
    bool needs_include;
    bool is_for_locals; // It takes only the parameters and variables of functions, and else only
                        // the rest.
} Search;

static void name_free(Name *name) {
    char *strings[] = {name->name,      name->type, name->owner,
                       name->signature, name->help, name->path};
    for (size_t i = 0; i < COUNT_OF(strings); i++) free(strings[i]);
}

static void names_truncate(Names *names, size_t count) {
    while (names->count > count) name_free(&names->items[--names->count]);
}

// The comment on the lines just above the token, without its marks.
static char *comment_above(const char *text, const Token *token) {
    const char *end = text + token->offset;
    while (end > text && end[-1] != '\n') end--;
    char *help = string_copy("");
    for (int lines = 0; end > text && lines < 8; lines++) {
        const char *start = end - 1;
        while (start > text && start[-1] != '\n') start--;
        if (!string_starts(start, "// ")) break;
        char *longer = string_format("%.*s %s", (int)(end - start - 4), start + 3, help);
        free(help);
        help = longer;
        end = start;
    }
    return help;
}

static void add_name(const Search *search, NameKind kind, const Token *type, const Token *name,
                     const Token *end, const char *owner) {
    if (search->names->count == MOST_NAMES) return;
    Text signature = {0};
    text_format(&signature, "%s ", type->text);
    const Token *last = name;
    const char *comment = NULL;
    for (; last < end && last < name + MOST_SIGNATURE_TOKENS; last++) {
        if (last->comment) comment = last->comment;
        if (token_in(last, "; {") || last->line > name->line + 2) break;
    }
    tokens_spell((Span){name, kind == KIND_FUNCTION ? last : name + 1}, &signature);
    char *help = comment ? string_copy(comment) : comment_above(search->text, name);
    array_push(search->names,
               (Name){kind, string_copy(name->text), string_copy(type->text), string_copy(owner),
                      signature.data, string_copy(string_trim(help)), string_copy(search->path),
                      name->line, search->needs_include});
    free(help);
}

static bool is_type(const Token *token) {
    return token->kind == TOKEN_WORD &&
           !token_in(token, "return else do case in out inout const uniform shared precise");
}

// Where a search has got to.
typedef struct {
    ARRAY(size_t) blocks; // For each that is open, how many names there were outside it.
    size_t parentheses, names_before_parentheses;
    const Token *in_struct; // Its name.
    const Token *type;      // Of the declaration that a comma would go on with.
} Scope;

static void follow_symbol(const Search *search, Scope *scope, const Token *token,
                          const Token *previous) {
    if (token_is(token, "(") && !scope->parentheses++)
        scope->names_before_parentheses = search->names->count;
    if (token_is(token, ")") && scope->parentheses) scope->parentheses--;
    if (token_in(token, "; { }")) scope->type = NULL;
    if (token_is(token, "{")) {
        // Parameters, and a loop's variables, belong to the block that follows them.
        array_push(&scope->blocks, token_is(previous, ")") ? scope->names_before_parentheses
                                                           : search->names->count);
        scope->parentheses = 0;
    }
    if (token_is(token, "}") && scope->blocks.count) {
        size_t outside = scope->blocks.items[--scope->blocks.count];
        if (search->is_for_locals) names_truncate(search->names, outside);
        scope->in_struct = NULL;
        scope->parentheses = 0;
    }
}

// The word is not the span's first.
static void follow_word(const Search *search, Scope *scope, const Token *word, Span span) {
    static const Token neighbour = {.text = "n"};
    const Token *previous = word - 1, *type = NULL;
    const char *owner = scope->in_struct ? scope->in_struct->text : NULL;
    bool is_local = !owner && (scope->blocks.count || scope->parentheses);
    NameKind kind = KIND_VARIABLE;
    if (token_is(previous, "struct")) {
        type = previous;
        kind = KIND_STRUCT;
        scope->in_struct = word;
    } else if (is_type(previous) && is_type(word)) {
        type = previous;
        if (word + 1 < span.end && token_is(word + 1, "(")) kind = KIND_FUNCTION;
        if (!scope->parentheses) scope->type = type;
    } else if (token_is(previous, ",") && !scope->parentheses) {
        type = scope->type;
    } else if (previous > span.first &&
               token_in(previous - 1, "for_each_neighbour for_each_near")) {
        type = &neighbour;
    }
    if (type && is_local == search->is_for_locals)
        add_name(search, kind, type, word, span.end, owner);
}

static void find_declarations(const Search *search, Span span) {
    Scope scope = {0};
    for (const Token *token = span.first; token < span.end; token++) {
        if (token->kind == TOKEN_DIRECTIVE) {
            if (token + 2 < span.end && token_is(token + 1, "define") && !search->is_for_locals)
                add_name(search, KIND_VARIABLE, token + 1, token + 2, token + 3, NULL);
            while (token + 1 < span.end && token->kind != TOKEN_END) token++;
        } else if (token == span.first) {
            continue;
        } else if (token->kind == TOKEN_WORD) {
            follow_word(search, &scope, token, span);
        } else {
            follow_symbol(search, &scope, token, token - 1);
        }
    }
    array_free(&scope.blocks);
}

static void search_text(Names *names, const char *path, const char *text, bool needs_include) {
    Tokens tokens = {0};
    char *strings = NULL;
    lexer_split(text, 0, &tokens, &strings);
    Span span = tokens_span(&tokens);
    if (tokens.count) span.end--;
    find_declarations(&(Search){names, path, text, needs_include}, span);
    array_free(&tokens);
    free(strings);
}

static void search_library(Names *names, const Source *source, const char *library) {
    char *folder = path_join(library, "motes");
    Strings paths = path_list(folder);
    array_each (path, &paths) {
        bool is_included = false;
        array_each (file, &source->files)
            if (path_is_same(file->path, *path)) is_included = true;
        Text text = {0};
        if (!is_included && file_read(*path, SOURCE_MAX_BYTES, &text, &(Error){0}))
            search_text(names, *path, text_string(&text), true);
        text_free(&text);
    }
    strings_free(&paths);
    free(folder);
}

// A copy of the text with a grid's own names in place of TYPE and GRID.
static char *fill_in(const char *text, const char *type, const char *grid) {
    Text out = {0};
    while (*text) {
        bool is_type_word = string_starts(text, "TYPE"), is_grid = string_starts(text, "GRID");
        if (is_type_word || is_grid)
            text_add(&out, is_grid ? grid : type);
        else
            text_add_bytes(&out, text, 1);
        text += is_type_word || is_grid ? strlen("TYPE") : 1;
    }
    return out.data;
}

static void add_builtin(Names *names, const Builtin *builtin, const char *path, const char *type,
                        const char *grid) {
    const char *dot = strchr(builtin->name, '.');
    char *signature = fill_in(builtin->signature, type, grid);
    array_push(names,
               (Name){strchr(signature, '(') ? KIND_FUNCTION : KIND_VARIABLE,
                      fill_in(dot ? dot + 1 : builtin->name, type, grid),
                      string_before(signature, " "),
                      dot ? string_format("%.*s", (int)(dot - builtin->name), builtin->name) : NULL,
                      signature, string_copy(builtin->help), string_copy(path), builtin->line});
}

static void add_builtins(Names *names, const Source *source, const char *library) {
    Builtins builtins = builtins_read(library);
    char *path = builtins_path(library);
    add_builtin(names, &(Builtin){"sim sim", "sim", "The run, and this particle's place in it", 1},
                path, "", "");
    array_each (builtin, &builtins) {
        if (!string_starts(builtin->name, "GRID")) {
            add_builtin(names, builtin, path, "", "");
            continue;
        }
        array_each (pragma, &source->pragmas) {
            const PragmaPiece *words = pragma->pieces.items;
            if (pragma->pieces.count >= 3 && token_is(words[0].written, "grid"))
                add_builtin(names, builtin, path, words[1].written->text, words[2].written->text);
        }
    }
    free(path);
    builtins_free(&builtins);
}

// The open behaviour that includes the document, or else the document itself. Whatever can be read
// before an error will do.
static Source read_behaviour(const Documents *documents, const Document *document,
                             const char *library) {
    SourceOptions options = {include_folders(library)};
    Watch overlay = documents_overlay(documents);
    Source source = {0};
    bool includes = false;
    array_each (other, documents) {
        if (includes || document_is_behaviour(document) || !document_is_behaviour(other)) continue;
        source_preprocess(&source, other->path, NULL, &options, &overlay, &(Error){0});
        array_each (file, &source.files)
            if (path_is_same(file->path, document->path)) includes = true;
        if (!includes) source_free(&source);
    }
    if (!includes)
        source_preprocess(&source, document->path, NULL, &options, &overlay, &(Error){0});
    watch_free(&overlay);
    strings_free(&options.folders);
    return source;
}

Names names_at(const Documents *documents, const Document *document, Span before,
               const char *library) {
    Source source = read_behaviour(documents, document, library);
    Names names = {0};
    search_library(&names, &source, library);
    add_builtins(&names, &source, library);
    array_each (file, &source.files)
        if (!path_is_same(file->path, document->path))
            search_text(&names, file->path, text_string(&file->text), false);
    source_free(&source);
    search_text(&names, document->path, document->text, false);
    find_declarations(&(Search){&names, document->path, document->text, .is_for_locals = true},
                      before);
    return names;
}

void names_free(Names *names) {
    names_truncate(names, 0);
    array_free(names);
}
