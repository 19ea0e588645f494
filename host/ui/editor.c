#include "ui/editor.h"

#include "lib/path.h"
#include "lib/process.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

typedef struct {
    const char *names;  // Each between spaces.
    const char *option; // An argument of its own before the rest, or null.
    enum { LINE_NONE, LINE_PLUS, LINE_NUMBER, LINE_COLON } line; // +7 FILE, 7 FILE, FILE:7
    bool terminal;
} Dialect;

static const Dialect dialects[] = {
    {" vi vim nvim nano pico micro kak joe ne mcedit editor ", NULL, LINE_PLUS, true},
    {" gvim emacs emacsclient gedit gnome-text-editor pluma xed geany ", NULL, LINE_PLUS, false},
    {" hx helix ", NULL, LINE_COLON, true},
    {" subl sublime_text zed zeditor ", NULL, LINE_COLON, false},
    {" code code-insiders code-oss codium cursor ", "--goto", LINE_COLON, false},
    {" kate kwrite mousepad clion idea ", "--line", LINE_NUMBER, false},
};

static Dialect dialect_of(const char *program) {
    char *name = string_format(" %s ", path_name(program));
    Dialect found = {0};
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (strstr(dialects[i].names, name)) found = dialects[i];
    free(name);
    return found;
}

static void add_place(Strings *words, Dialect dialect, const char *path, int line) {
    // An absolute path cannot be mistaken for an option.
    char *file = path_real(path);
    if (!line) dialect = (Dialect){0};
    if (dialect.option) strings_add(words, dialect.option);
    if (dialect.line == LINE_PLUS) array_push(words, string_format("+%d", line));
    if (dialect.line == LINE_NUMBER) array_push(words, string_format("%d", line));
    array_push(words,
               dialect.line == LINE_COLON ? string_format("%s:%d", file, line) : string_copy(file));
    free(file);
}

// Returns 0 or an errno.
static int spawn(char **words, pid_t *child) {
    // A script's commands are not for the editor to read.
    int input = isatty(STDIN_FILENO) ? PROCESS_INHERITS : PROCESS_NULL;
    return process_start(&(ProcessOptions){words[0], words, &input, 1}, child);
}

static bool read_command(Strings *words, Error *error) {
    const char *command = getenv("VISUAL");
    if (!command || !*command) command = getenv("EDITOR");
    if (!command || !*command) command = "xdg-open";
    wordexp_t split;
    if (path_is_file(command) && strchr(command, '/')) {
        strings_add(words, command);
    } else if (wordexp(command, &split, WRDE_NOCMD) == 0) {
        for (size_t i = 0; i < split.we_wordc; i++) strings_add(words, split.we_wordv[i]);
        wordfree(&split);
    }
    if (!words->count) fail(error, "the editor '%s' is not a program and its arguments", command);
    return words->count;
}

bool editors_open(Editors *editors, const char *path, int line, Error *error) {
    if (editors->in_terminal) return fail(error, "the editor is already open in the terminal");
    Strings words = {0};
    if (!read_command(&words, error)) return false;
    Dialect dialect = dialect_of(words.items[0]);
    add_place(&words, dialect, path, line);
    array_push(&words, NULL);
    pid_t child = 0;
    int problem = spawn(words.items, &child);
    if (problem) {
        fail(error, "cannot start the editor %s: %s; name yours in $VISUAL", words.items[0],
             strerror(problem));
    } else {
        array_push(&editors->running, child);
        if (dialect.terminal) editors->in_terminal = child;
    }
    strings_free(&words);
    return !problem;
}

bool editors_reap(Editors *editors, Error *error) {
    array_each (child, &editors->running) {
        int status = 0;
        if (waitpid(*child, &status, WNOHANG) == 0) continue;
        if (editors->in_terminal == *child) editors->in_terminal = 0;
        array_remove(&editors->running, child);
        if (status == 0) return true;
        return fail(error, "the editor failed; name one that works in $VISUAL");
    }
    return true;
}

void editors_free(Editors *editors) {
    array_free(&editors->running);
}
