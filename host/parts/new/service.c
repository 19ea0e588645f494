// `motes new`: writes a plugin of the user's own, from the templates or from another behaviour.
#include "control/service.h"
#include "base/new_file.h"
#include "behaviour/locate.h"
#include "behaviour/plugin.h"
#include "lib/path.h"
#include "parts/new/lone_shader.h"

#include <cJSON.h>
#include <ctype.h>
#include <errno.h>
#include <ftw.h>
#include <strings.h>
#include <sys/stat.h>

#define USAGE " NAME [--shader] [--from BEHAVIOUR] [--kind format|input]"

enum { LONGEST_NAME = 60, LARGEST_SOURCE = 16 << 20 };
static const char NAME_LETTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

typedef struct {
    const char *name, *from;
    const char *kind; // "format" or "input", or null for a behaviour.
    bool shader_only;
    Pairs files; // What to write: each path, from inside the new folder, with its text.
    Losses losses;
} Project;

static bool check_name(const Project *project, Error *error) {
    // motes' own subcommands, and then the names that meson does not allow a library.
    static const char *const taken[] = {
        "list",         "check",      "new",        "all",      "benchmark",     "clean",
        "clean-ctlist", "clean-gcno", "clean-gcda", "coverage", "coverage-html", "coverage-text",
        "coverage-xml", "dist",       "distcheck",  "install",  "phony",         "PHONY",
        "reconfigure",  "scan-build", "test",       "uninstall"};
    const char *name = project->name;
    if (!isalpha((unsigned char)*name) || name[strspn(name, NAME_LETTERS)] ||
        strlen(name) > LONGEST_NAME)
        return fail(error,
                    "'%.100s' cannot be a name: start with a letter, and use at most %d ASCII "
                    "letters, digits, _ and -",
                    name, LONGEST_NAME);
    for (size_t i = 0; !project->shader_only && i < COUNT_OF(taken); i++)
        if (string_is(name, taken[i]) || string_starts(name, "meson-"))
            return fail(error, "motes or meson keeps the name '%s' for itself; try my-%s", name,
                        name);
    return true;
}

static bool check_kind(Project *project, Error *error) {
    const char *kind = project->kind;
    if (string_is(kind, "behaviour") || string_is(kind, "behavior")) project->kind = NULL;
    if (!project->kind) return true;
    if (!string_is(kind, "format") && !string_is(kind, "input"))
        return fail(error, "--kind is behaviour, format or input, not '%.100s'", kind);
    if (project->from || project->shader_only)
        return fail(error, "--from and --shader are for behaviours");
    static const char *const own_files[] = {"motes", "ini", "comp", "glsl", "so"};
    for (size_t i = 0; string_is(kind, "format") && i < COUNT_OF(own_files); i++)
        if (!strcasecmp(project->name, own_files[i]))
            return fail(error, "motes keeps the extension .%s for itself", own_files[i]);
    return true;
}

static bool read_arguments(Project *project, int count, char **arguments, Error *error) {
    for (int i = 0; i < count; i++) {
        const char *word = arguments[i];
        if (string_is(word, "--shader"))
            project->shader_only = true;
        else if (string_starts(word, "--from="))
            project->from = strchr(word, '=') + 1;
        else if (string_is(word, "--from") && i + 1 < count)
            project->from = arguments[++i];
        else if (string_starts(word, "--kind="))
            project->kind = strchr(word, '=') + 1;
        else if (string_is(word, "--kind") && i + 1 < count)
            project->kind = arguments[++i];
        else if (*word == '-' || project->name)
            return fail(error, "unexpected '%.100s'; write motes new" USAGE, word);
        else
            project->name = word;
    }
    if (!project->name) return fail(error, "new needs a NAME");
    return check_name(project, error) && check_kind(project, error);
}

// Replaces `old` wherever it is not part of a longer word.
static void replace(char **text, const char *old, const char *new) {
    Text out = {0};
    const char *rest = *text;
    for (const char *at; (at = strstr(rest, old)); rest = at + strlen(old)) {
        bool joined = (at > *text && is_word_letter(at[-1])) || is_word_letter(at[strlen(old)]);
        text_add_bytes(&out, rest, (size_t)(at - rest));
        text_add(&out, joined ? old : new);
    }
    text_add(&out, rest);
    free(*text);
    *text = text_take(&out);
}

// Null if it cannot be read.
static Pair *add_file(Project *project, const char *to, const char *path, Error *error) {
    Text text = {0};
    Pair *file = file_read(path, LARGEST_SOURCE, &text, error)
                     ? pairs_set(&project->files, to, text_string(&text))
                     : NULL;
    text_free(&text);
    return file;
}

// `to` may have @NAME@ in it, as the template's text may.
static Pair *add_template(Project *project, const char *to, const char *template, Error *error) {
    char *path = locate_data(template);
    Pair *file = add_file(project, to, path, error);
    free(path);
    if (!file) return NULL;
    replace(&file->name, "@NAME@", project->name);
    replace(&file->value, "@NAME@", project->name);
    return file;
}

static bool add_shader(Project *project, const char *original, Error *error) {
    if (!original) return add_template(project, "@NAME@.comp", "templates/shader.comp", error);
    Text text = {0};
    char *to = string_format("%s.comp", project->name);
    bool ok = lone_shader_make(original, &text, &project->losses, error);
    pairs_set(&project->files, to, text_string(&text));
    free(to);
    text_free(&text);
    return ok;
}

static bool is_shader(const char *path) {
    return path_has_extension(path, ".comp") || path_has_extension(path, ".glsl");
}

static bool is_c(const char *path) {
    return path_has_extension(path, ".c");
}

static bool is_source(const char *path) {
    return is_c(path) || is_shader(path) || path_has_extension(path, ".h");
}

// Only in MOTES_PLUGIN, since a parameter or a field may have the plugin's name too.
static void rename_plugin(char **text, const char *old, const char *new) {
    char *quoted = string_format("\"%s\"", old), *macro = strstr(*text, "MOTES_PLUGIN(");
    char *at = macro ? strstr(macro, quoted) : NULL;
    if (at) {
        char *renamed =
            string_format("%.*s\"%s\"%s", (int)(at - *text), *text, new, at + strlen(quoted));
        free(*text);
        *text = renamed;
    }
    free(quoted);
}

// The files that were named after the original are named after the copy, wherever they appear.
static bool rename_sources(Project *project, const char *old_name, Error *error) {
    array_each (file, &project->files) {
        char *stem = path_stem(file->name);
        char *renamed = string_format("%s%s", project->name, path_extension(file->name));
        if (string_is(stem, old_name) && !string_is(stem, project->name)) {
            if (pairs_get(&project->files, renamed))
                fail(error, "%s already has a file %s; choose another name", old_name, renamed);
            array_each (other, &project->files) replace(&other->value, file->name, renamed);
            string_replace(&file->name, renamed);
        }
        rename_plugin(&file->value, old_name, project->name);
        free(renamed);
        free(stem);
    }
    return !error->count;
}

// A plugin's sources are beside its shader, in a build tree and in an installed one alike.
static char *find_sources(const char *library, Error *error) {
    Watch watch = {0};
    Plugin *plugin = plugin_load(library, NULL, &watch, error);
    watch_free(&watch);
    if (!plugin) return NULL;
    char *file =
        plugin->info.shader_file ? plugin_shader_path(plugin, library) : path_real(library);
    char *folder = path_folder(file);
    free(file);
    plugin_release(plugin);
    return folder;
}

// As a string in C, whose escapes are those of JSON for any likely name.
static char *quote(const char *text) {
    return cJSON_PrintUnformatted(&(cJSON){.type = cJSON_String, .valuestring = (char *)text});
}

// Pictures stay where they are, so a source file of the copy names each by its full path.
static void point_to_pictures(Pair *file, const char *folder, const Strings *paths) {
    char *original = path_join(folder, file->name);
    Text text = {0};
    lone_shader_add_text(original, file->value, strlen(file->value), &text);
    string_replace(&file->value, text_string(&text));
    array_each (path, paths) {
        if (!is_c(file->name) || is_source(*path) || !path_is_file(*path)) continue;
        char *name = quote(path_name(*path)), *full = quote(*path);
        replace(&file->value, name, full);
        cJSON_free(name);
        cJSON_free(full);
    }
    text_free(&text);
    free(original);
}

static bool add_sources(Project *project, const char *library, Error *error) {
    char *folder = find_sources(library, error), *old_name = path_stem(library);
    Strings paths = folder ? path_list(folder) : (Strings){0};
    bool ok = folder, has_c = false;
    array_each (path, &paths) {
        has_c |= is_c(*path);
        if (is_source(*path)) ok = ok && add_file(project, path_name(*path), *path, error);
    }
    array_each (file, &project->files) point_to_pictures(file, folder, &paths);
    if (ok && !has_c)
        ok = fail(error, "%s has no C source beside its shader; --shader copies the shader alone",
                  library);
    ok = ok && rename_sources(project, old_name, error);
    strings_free(&paths);
    free(old_name);
    free(folder);
    return ok;
}

// Puts a list of meson strings in the place of `mark`.
static void list_files(const Project *project, bool (*wanted)(const char *), const char *mark,
                       char **recipe) {
    Text list = {0};
    array_each (file, &project->files) {
        if (!wanted(file->name)) continue;
        text_add(&list, list.length ? ", '" : "'");
        for (const char *c = file->name; *c; c++)
            text_format(&list, "%s%c", *c == '\'' || *c == '\\' ? "\\" : "", *c);
        text_add(&list, "'");
    }
    replace(recipe, mark, text_string(&list));
    text_free(&list);
}

static bool add_build_files(Project *project, Error *error) {
    char *header = locate_header("motes/plugin.h");
    Pair *recipe = add_file(project, "motes/plugin.h", header, error)
                       ? add_template(project, "meson.build", "templates/meson.build.in", error)
                       : NULL;
    free(header);
    if (!recipe) return false;
    list_files(project, is_c, "@SOURCES@", &recipe->value);
    list_files(project, is_shader, "@SHADERS@", &recipe->value);
    return true;
}

static bool gather_other_kind(Project *project, Error *error) {
    char *header_name = string_format("motes/%s.h", project->kind),
         *header = locate_header(header_name);
    char *source = string_format("templates/%s.c", project->kind);
    Pair *recipe = NULL;
    if (add_file(project, header_name, header, error) &&
        add_template(project, "@NAME@.c", source, error))
        recipe = add_template(project, "meson.build", "templates/meson-other.build.in", error);
    if (recipe) {
        char *folder = string_format("%ss", project->kind);
        replace(&recipe->value, "@KIND@s", folder);
        replace(&recipe->value, "@KIND@", project->kind);
        free(folder);
    }
    free(source);
    free(header);
    free(header_name);
    return recipe;
}

static bool gather(Project *project, Error *error) {
    if (project->kind) return gather_other_kind(project, error);
    char *original = project->from ? locate_behaviour(project->from, error) : NULL;
    bool ok = original || !project->from;
    if (ok && project->shader_only)
        ok = add_shader(project, original, error);
    else if (ok && original && path_has_extension(original, ".so"))
        ok = add_sources(project, original, error) && add_build_files(project, error);
    else if (ok)
        ok = add_shader(project, original, error) &&
             add_template(project, "@NAME@.c", "templates/plugin.c", error) &&
             add_build_files(project, error);
    free(original);
    return ok;
}

static bool cannot_create(const char *path, Error *error) {
    return errno == EEXIST ? fail(error, "%s already exists; choose another name", path)
                           : fail(error, "cannot create %s: %s", path, strerror(errno));
}

static bool create_file(const char *path, const char *text, Error *error) {
    FILE *stream = fopen(path, "wxe");
    if (!stream) return cannot_create(path, error);
    bool written = fputs(text, stream) >= 0;
    if (fclose(stream) == 0 && written) return true;
    cannot_create(path, error);
    remove(path);
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static bool create_folder(const Project *project, Error *error) {
    if (mkdir(project->name, 0777) != 0) return cannot_create(project->name, error);
    bool ok = true;
    array_each (file, &project->files) {
        char *path = path_join(project->name, file->name);
        ok = ok && file_make_folders(path, error) && create_file(path, file->value, error);
        free(path);
    }
    if (!ok) nftw(project->name, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return ok;
}

// The commands give paths, since the name alone may be a bundled behaviour's too.
static void tell(const Project *project) {
    const char *name = project->name;
    printf("Wrote %s%s\n", name, project->shader_only ? ".comp" : "/");
    if (project->kind) {
        printf("\nBuild it, check it and try it:\n  cd %s\n"
               "  meson setup build && meson compile -C build\n  motes check .\n",
               name);
        if (string_is(project->kind, "format"))
            printf("  MOTES_PLUGIN_PATH=build motes --headless --save points.%s\n", name);
        else
            printf(
                "  MOTES_PLUGIN_PATH=build motes --input %s --set controls.render.bloom=%s:wave\n",
                name, name);
        return;
    }
    array_each (note, &project->losses.notes) printf("%s\n", *note);
    if (project->losses.flags.length)
        printf("Its count and view are lost: the flags below give them back.\n");
    Pairs known = locate_behaviours();
    const char *meaning = pairs_get(&known, name);
    if (meaning && path_is_same(meaning, project->files.items->name))
        printf("In this folder, it hides the bundled %s.\n", name);
    else if (meaning)
        printf("The name %s alone still means %s.\n", name, meaning);
    pairs_free(&known);
    printf("\nRun it, and edit %s.comp as it runs:\n", name);
    if (project->shader_only)
        printf("  motes %s.comp%s\n", name, text_string(&project->losses.flags));
    else
        printf("  cd %s\n  meson setup build && meson compile -C build\n  motes .\n", name);
}

static ExitStatus subcommand_new(int count, char **arguments, Error *error) {
    Project project = {0};
    if (!read_arguments(&project, count, arguments, error)) return EXIT_BAD_USAGE;
    bool ok = gather(&project, error) &&
              (project.shader_only
                   ? create_file(project.files.items->name, project.files.items->value, error)
                   : create_folder(&project, error));
    if (ok) tell(&project);
    pairs_free(&project.files);
    strings_free(&project.losses.notes);
    text_free(&project.losses.flags);
    return ok ? EXIT_FINE : EXIT_FAILED;
}

static const Subcommand subcommands[] = {
    {"new", USAGE, "Write a plugin's folder NAME, or with --shader only NAME.comp", subcommand_new},
    {0},
};

const Service new_service = {.subcommands = subcommands};
