#include "parts/new/lone_shader.h"

#include "behaviour/locate.h"
#include "behaviour/surroundings.h"
#include "lib/file.h"
#include "lib/path.h"
#include "run/open.h"

// A change to the bytes of one of the shader's files.
typedef struct {
    uint32_t file;
    size_t from, to;
    char *text; // What takes their place. If null, it is the whole of the file `included`.
    uint32_t included;
} Splice;

typedef ARRAY(Splice) Splices;

static int compare_splices(const void *a, const void *b) {
    const Splice *x = a, *y = b;
    return (x->from > y->from) - (x->from < y->from);
}

void lone_shader_add_text(const char *from, const char *text, size_t length, Text *out) {
    for (size_t done = 0; done < length;) {
        SamplerAnnotation annotation;
        bool names_file = sampler_read_annotation(text + done, &annotation) && annotation.file;
        char *path = names_file ? path_beside(from, annotation.file) : NULL;
        char *full = path && path_is_file(path) ? path_real(path) : NULL;
        if (full)
            sampler_write_annotation(annotation.kind, full, out);
        else
            text_add_bytes(out, text + done, 1);
        done += full ? annotation.length : 1;
        free(full);
        free(path);
        free(annotation.file);
    }
}

static void write_file(const Source *source, uint32_t file, const Splices *splices, Text *out) {
    const char *text = text_string(&source->files.items[file].text);
    const char *path = source->files.items[file].path;
    size_t done = 0;
    array_each (splice, splices) {
        if (splice->file != file) continue;
        lone_shader_add_text(path, text + done, splice->from - done, out);
        if (splice->text)
            text_add(out, splice->text);
        else
            write_file(source, splice->included, splices, out);
        done = splice->to;
    }
    lone_shader_add_text(path, text + done, strlen(text + done), out);
    if (out->length && out->data[out->length - 1] != '\n') text_add(out, "\n");
}

// Writes the shader with the changes made, and with its own includes in place. Frees the splices.
static void write_source(const Source *source, Splices *splices, Text *out) {
    array_each (include, &source->includes) {
        if (!include->is_beside) continue;
        const Token *directive = include->directive;
        size_t end = MIN(token_line_end(directive)->offset + 1,
                         source->files.items[directive->file].text.length);
        array_push(splices, (Splice){directive->file, directive->offset, end,
                                     include->is_first ? NULL : string_copy(""), include->file});
    }
    if (splices->count) qsort(splices->items, splices->count, sizeof(Splice), compare_splices);
    write_file(source, 0, splices, out);
    array_each (splice, splices) free(splice->text);
    array_free(splices);
}

static void spell_value(Param *param, Text *out) {
    const char *type = type_name_with_columns(param->type, param->columns);
    uint32_t width = param_item_size(param);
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

static void spell_flag(Param *param, Text *flags) {
    Text value = {0};
    slice_format((Slice){param, 0, param_size(param)}, param->values, &value);
    text_format(flags, " --set %s=", param->name);
    for (const char *c = text_string(&value); *c; c++)
        if (*c != ' ') text_add_bytes(flags, c, 1);
    text_free(&value);
}

// A file that only the plugin's table names goes with the flags, quoted for the shell.
static void spell_file_flag(const Uniform *uniform, const Param *param, Text *flags) {
    if (uniform->file || !*param->text) return;
    char *path = path_real(param->text);
    text_format(flags, " --set %s='", param->name);
    for (const char *c = path; *c; c++)
        text_add_bytes(flags, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    text_add(flags, "'");
    free(path);
}

// Writes into the declaration whatever the plugin's table or hooks supplied. If a macro makes the
// declaration, the value goes with the flags instead.
static void bake(const Source *source, const Uniform *uniform, Param *param, Splices *splices,
                 Text *flags) {
    if (param->form == FORM_FILE) {
        spell_file_flag(uniform, param, flags);
        return;
    }
    size_t size = param_size(param) * sizeof(double);
    bool same = uniform->has_default && memcmp(param->values, param->defaults, size) == 0;
    const Token *equals = uniform->value.first, *end = uniform->value.end;
    const char *text = source->files.items[end->file].text.data;
    if (equals->macro || end->macro || equals->file != end->file ||
        memchr(text + equals->offset, '#', end->offset - equals->offset)) {
        if (!same) spell_flag(param, flags);
        return;
    }
    Text out = {0};
    if (!same) {
        text_add(&out, equals == end ? " = " : "= ");
        spell_value(param, &out);
    }
    const char *at = text + end->offset;
    size_t gap = *at == ';' ? 1 + strspn(at + 1, " \t") : 0;
    bool annotate = gap && (at[gap] == '\n' || !at[gap]) &&
                    (param->has_range || param->form == FORM_COLOR || param->help);
    if (annotate) {
        text_add(&out, param->form == FORM_COLOR ? "; // [color]" : "; //");
        if (param->has_range) text_format(&out, " [%g, %g]", param->low, param->high);
        if (param->help) text_format(&out, " %.*s", (int)strcspn(param->help, "\n"), param->help);
    }
    array_push(splices, (Splice){end->file, (same ? end : equals)->offset,
                                 end->offset + (annotate ? gap : 0), .text = text_take(&out)});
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
    Settings settings = settings_create();
    settings_suggest_behaviour(&settings, behaviour, &(Error){0});
    array_each (param, &settings.named.list) {
        if (!settings_is_given(&settings, param->name) ||
            (string_is(param->name, SETTING(simulation.dt)) && behaviour->shader->outline.dt > 0))
            continue;
        spell_flag(param, flags);
    }
    settings_free(&settings);
}

static bool from_plugin(const char *path, Text *out, Losses *losses, Error *error) {
    Request request = {.target = path};
    Strings unwanted = {0};
    Messages messages = {.stream = stderr, .notices_to = &unwanted};
    Shared shared;
    GpuOptions options = {.headless = true, .device = -1};
    Layer *layer = shared_open(&shared, options, NULL, NULL, &messages, error)
                       ? layer_new(&shared, MAIN_LAYER)
                       : NULL;
    bool ok = layer && layer_open(layer, &request, error);
    if (ok) {
        Behaviour *behaviour = layer->world->behaviour;
        const Outline *outline = &behaviour->shader->outline;
        Splices splices = {0};
        for (size_t i = 0; i < outline->uniforms.count; i++)
            bake(outline->source, &outline->uniforms.items[i], &behaviour->params.list.items[i],
                 &splices, &losses->flags);
        write_source(outline->source, &splices, out);
        note_hooks(behaviour, &losses->notes);
        spell_settings(behaviour, &losses->flags);
        text_format(out, "\n// These values go with the flags%s\n", text_string(&losses->flags));
    }
    layer_release(layer);
    shared_close(&shared);
    messages_free(&messages);
    strings_free(&unwanted);
    return ok;
}

typedef struct {
    bool is_tried;
    Gpu *gpu;
    Pairs answers;
} LazyDriver;

// Most shaders test none of the driver's macros, and so can be copied with no GPU.
static bool ask_lazily(void *context, const char *version, const char *name) {
    LazyDriver *driver = context;
    if (!driver->is_tried)
        driver->gpu = gpu_create(&(GpuOptions){.headless = true, .device = -1}, &(Error){0});
    driver->is_tried = true;
    return driver->gpu && driver_defines(&driver->answers, version, name);
}

bool lone_shader_make(const char *path, Text *out, Losses *losses, Error *error) {
    if (path_has_extension(path, ".so")) return from_plugin(path, out, losses, error);
    Source source = {0};
    Watch watch = {0};
    LazyDriver driver = {0};
    char *library = locate_data("shaders");
    SourceOptions options = {include_folders(library), ask_lazily, .context = &driver};
    bool ok = source_preprocess(&source, path, NULL, &options, &watch, error);
    if (ok) write_source(&source, &(Splices){0}, out);
    if (driver.gpu) gpu_destroy(driver.gpu);
    pairs_free(&driver.answers);
    strings_free(&options.folders);
    free(library);
    watch_free(&watch);
    source_free(&source);
    return ok;
}
