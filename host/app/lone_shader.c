#include "app/lone_shader.h"

#include "app/session.h"
#include "base/file.h"
#include "base/path.h"
#include "behaviour/locate.h"

// The file that the line includes from beside `from`, or null.
static char *included_by(const char *line, const char *from) {
    char name[1024];
    if (sscanf(line, " # include \"%1023[^\"]", name) != 1) return NULL;
    char *beside = path_beside(from, name), *real = path_real(beside);
    free(beside);
    return real;
}

static void flatten(const Source *source, const SourceFile *file, Strings *done, Text *out) {
    if (strings_have(done, file->real_path)) return;
    strings_add(done, file->real_path);
    char *copy = string_copy(text_string(&file->text));
    for (char *rest = copy, *line; (line = strsep(&rest, "\n")) && (rest || *line);) {
        char *path = included_by(line, file->path);
        const SourceFile *included = NULL;
        array_each (other, &source->files)
            if (string_is(other->real_path, path)) included = other;
        if (included)
            flatten(source, included, done, out);
        else
            text_format(out, "%s\n", line);
        free(path);
    }
    free(copy);
}

// Past a comment or a word that starts here, or else past one character.
static const char *skip(const char *at) {
    if (string_starts(at, "//")) return at + strcspn(at, "\n");
    if (string_starts(at, "/*") && strstr(at + 2, "*/")) return strstr(at + 2, "*/") + 2;
    if (!is_word_letter(*at)) return at + 1;
    while (is_word_letter(*at)) at++;
    return at;
}

static bool is_word(const char *at, const char *word) {
    return string_starts(at, word) && !is_word_letter(at[strlen(word)]);
}

// Where the uniform's declarator ends, and in `*equals` where its initialiser starts.
static const char *find_initialiser(const char *at, const char *name, const char **equals) {
    bool in_uniform = false, found = false;
    *equals = NULL;
    for (int depth = 0; *at; at = skip(at)) {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (depth) continue;
        if (found && (*at == ',' || *at == ';')) break;
        if (found && *at == '=' && !*equals) *equals = at;
        in_uniform = *at != ';' && (in_uniform || is_word(at, "uniform"));
        found |= in_uniform && is_word(at, name);
    }
    if (!*equals) *equals = at;
    return at;
}

static void spell_value(Param *param, Text *out) {
    const char *type = type_name(param->type);
    uint32_t width = param->type.width;
    if (param->length) text_format(out, "%s[](", type);
    for (uint32_t item = 0; item < MAX(param->length, 1); item++) {
        if (param->length) text_format(out, "%s%s", item ? "," : "", item % 4 ? " " : "\n    ");
        if (width > 1) text_format(out, "%s(", type);
        size_t start = out->length;
        slice_format((Slice){param, item * width, width}, param->values, out);
        if (width > 1)
            text_add(out, ")");
        else if (param->type.scalar == SCALAR_UINT)
            text_add(out, "u");
        else if (param->type.scalar == SCALAR_FLOAT && !strpbrk(out->data + start, ".e"))
            text_add(out, ".0");
    }
    if (param->length) text_add(out, ")");
}

// Writes into the declaration whatever the plugin's table or hooks supplied.
static void bake(const Uniform *uniform, Param *param, Text *text) {
    size_t size = param_size(param) * sizeof(double);
    bool same = uniform->has_default && memcmp(param->values, param->defaults, size) == 0;
    const char *equals = NULL, *end = find_initialiser(text->data, param->name, &equals);
    Text out = {0};
    text_add_bytes(&out, text->data, (size_t)((same ? end : equals) - text->data));
    if (!same) {
        text_add(&out, equals == end ? " = " : "= ");
        spell_value(param, &out);
    }
    size_t gap = *end == ';' ? 1 + strspn(end + 1, " \t") : 0;
    bool bare_line = gap && end[gap] == '\n';
    if (bare_line && (param->has_range || param->form == FORM_COLOR || param->help)) {
        text_add(&out, param->form == FORM_COLOR ? "; // [color]" : "; //");
        if (param->has_range) text_format(&out, " [%g, %g]", param->low, param->high);
        if (param->help) text_format(&out, " %.*s", (int)strcspn(param->help, "\n"), param->help);
        end += gap;
    }
    text_add(&out, end);
    text_free(text);
    *text = out;
}

static void note_hooks(const Behaviour *behaviour, Strings *notes) {
    const motes_plugin_info *info = behaviour_info(behaviour);
    const struct {
        bool present;
        const char *note;
    } hooks[] = {
        {info->start || info->configure,
         "The start and configure hooks are lost: the values that they gave are now fixed."},
        {info->fill, "The fill hook is lost: particles start as spawn leaves them."},
        {info->before_step, "The before_step hook is lost: nothing changes parameters as it runs."},
        {info->pointer, "The pointer hook is lost: only sim.pointer remains."},
        {info->key, "The key hook is lost."},
        {info->markers, "The markers are lost."},
    };
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        if (hooks[i].present) strings_add(notes, hooks[i].note);
    const Params *params = &behaviour->params;
    for (size_t i = behaviour->shader->outline.uniforms.count; i < params->list.count; i++)
        array_push(notes, string_format("The parameter %s is lost: only the hooks used it.",
                                        params->list.items[i].name));
}

static void spell_settings(const Behaviour *behaviour, Text *flags) {
    Params settings = settings_create();
    settings_suggest_behaviour(&settings, behaviour, &(Error){0});
    array_each (param, &settings.list) {
        if (!params_in_layer(&settings, LAYER_SUGGESTED, param) ||
            (string_is(param->name, "simulation.dt") && behaviour->shader->outline.dt > 0))
            continue;
        Text value = {0};
        slice_format((Slice){param, 0, param_size(param)}, param->values, &value);
        text_format(flags, " --set %s=", param->name);
        for (const char *c = text_string(&value); *c; c++)
            if (*c != ' ') text_add_bytes(flags, c, 1);
        text_free(&value);
    }
    params_free(&settings);
}

static void write_source(const Source *source, Text *out) {
    Strings done = {0};
    flatten(source, source->files.items, &done, out);
    strings_free(&done);
}

static bool from_plugin(const char *path, Text *out, Losses *losses, Error *error) {
    Request request = {.target = path};
    Strings heard = {0};
    Session *session =
        session_create((GpuOptions){.headless = true, .device = -1}, &request, error);
    if (session) session->heard = &heard;
    bool ok = session && session_open(session, &request, error);
    if (ok) {
        Behaviour *behaviour = session_behaviour(session);
        const Outline *outline = &behaviour->shader->outline;
        write_source(&behaviour->shader->source, out);
        for (size_t i = 0; i < outline->uniforms.count; i++)
            bake(&outline->uniforms.items[i], &behaviour->params.list.items[i], out);
        note_hooks(behaviour, &losses->notes);
        spell_settings(behaviour, &losses->flags);
        text_format(out, "\n// These values go with the flags%s\n", text_string(&losses->flags));
    }
    session_destroy(session);
    strings_free(&heard);
    return ok;
}

bool lone_shader_make(const char *path, Text *out, Losses *losses, Error *error) {
    if (path_has_extension(path, ".so")) return from_plugin(path, out, losses, error);
    Source source = {0};
    Watch watch = {0};
    char *library = locate_data("shaders");
    bool ok = source_load(&source, path, NULL, library, &watch, error);
    if (ok) write_source(&source, out);
    free(library);
    watch_free(&watch);
    source_free(&source);
    return ok;
}
