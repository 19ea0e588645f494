#include "behaviour/behaviour.h"

#include "behaviour/code.h"
#include "lib/number.h"
#include "lib/path.h"

#include <stdio.h>

const motes_plugin_info *behaviour_info(const Behaviour *behaviour) {
    static const motes_plugin_info none;
    return behaviour->plugin ? &behaviour->plugin->info : &none;
}

Behaviour *behaviour_start(const char *path, const Behaviour *running, HeldCode held,
                           const ShaderOptions *options, Watch *watch, Error *error) {
    Behaviour *behaviour = memory_new(sizeof *behaviour);
    behaviour->path = string_copy(path);
    bool bare = !path_has_extension(path, ".so");
    if (!bare)
        behaviour->plugin = plugin_load(path, running ? running->plugin : NULL, watch, error);
    const motes_plugin_info *info = behaviour_info(behaviour);
    behaviour->name = info->name ? string_copy(info->name) : path_stem(path);
    if (bare || behaviour->plugin) {
        char *file = bare ? NULL : plugin_shader_path(behaviour->plugin, path);
        if (held.code) code_hold(&held, file ? file : path, watch);
        behaviour->shader =
            shader_start(file ? file : path, info->shader_source, options, watch, error);
        free(file);
    }
    watch_include(&behaviour->files, watch);
    if (behaviour->shader) return behaviour;
    behaviour_destroy(behaviour);
    return NULL;
}

static void read_default(const Program *program, Param *param) {
    uint32_t width = param_item_size(param);
    for (uint32_t item = 0; item < MAX(param->length, 1); item++) {
        char name[NAME_SIZE + 16];
        snprintf(name, sizeof name, param->length ? "%s[%u]" : "%s", param->name, item);
        GLint location = glGetUniformLocation(program->name, name);
        Word words[16] = {0};
        if (location < 0) continue;
        if (param->type.scalar == SCALAR_FLOAT)
            glGetUniformfv(program->name, location, &words->f);
        else if (param->type.scalar == SCALAR_UINT)
            glGetUniformuiv(program->name, location, &words->u);
        else
            glGetUniformiv(program->name, location, &words->i);
        if (param->type.scalar == SCALAR_BOOL) words->u = words->u != 0;
        for (uint32_t c = 0; c < width; c++)
            param->defaults[item * width + c] = word_value(words[c], param->type.scalar);
    }
}

static void read_default_file(const Source *source, const Uniform *uniform, Param *param) {
    const char *shader = source->files.items[uniform->name->file].path;
    param->form = FORM_FILE;
    param->default_text = params_file_beside(shader, uniform->file ? uniform->file : "");
}

static void add_uniforms(Behaviour *behaviour, const Program *program) {
    array_each (uniform, &behaviour->shader->outline.uniforms) {
        Param param = {.type = uniform->type,
                       .columns = uniform->columns,
                       .length = uniform->length,
                       .help = uniform->help,
                       .form = uniform->is_color ? FORM_COLOR : FORM_PLAIN,
                       .has_range = uniform->has_range,
                       .low = uniform->low,
                       .high = uniform->high};
        string_put(param.name, sizeof param.name, uniform->name->text);
        Param *added = params_add(&behaviour->params, &param);
        if (uniform->has_plain_default)
            memcpy(added->defaults, uniform->numbers, param_size(added) * sizeof(double));
        else if (uniform->has_default)
            read_default(program, added);
        if (uniform->sampler) read_default_file(&behaviour->shader->source, uniform, added);
    }
}

// FORM_PLAIN unless the row's range names a form that only hooks can read.
static Form form_for_hooks(const motes_param *row) {
    if (string_is(row->range, "text")) return FORM_TEXT;
    if (string_is(row->range, "file")) return FORM_FILE;
    return string_is(row->range, "button") ? FORM_BUTTON : FORM_PLAIN;
}

static Param *add_hook_param(Params *params, const motes_param *row) {
    Param special = {.form = form_for_hooks(row)};
    string_put(special.name, sizeof special.name, row->name);
    if (special.form == FORM_BUTTON) special.type = (Type){SCALAR_BOOL, 1};
    if (param_is_text(&special)) special.default_text = "";
    if (special.form != FORM_PLAIN) return params_add(params, &special);

    uint32_t numbers = 1;
    for (const char *c = row->value; c && *c; c++)
        if (*c == ',') numbers++;
    bool is_bool = string_is(row->value, "true") || string_is(row->value, "false");
    Param param = {.type = {is_bool ? SCALAR_BOOL : SCALAR_FLOAT, numbers > 4 ? 1 : numbers},
                   .length = numbers > 4 ? numbers : 0};
    string_put(param.name, sizeof param.name, row->name);
    return params_add(params, &param);
}

// The file is beside the library, or else among the plugin's sources, where its shader is.
static void take_table_file(const Behaviour *behaviour, const char *value, Param *param) {
    char *path = params_file_beside(behaviour->path, value);
    if (!path_is_file(path)) {
        free(path);
        path = params_file_beside(behaviour->shader->source.files.items[0].path, value);
    }
    free(param->default_text);
    param->default_text = path;
}

static bool add_table_row(Behaviour *behaviour, const motes_param *row, Error *error) {
    const Outline *outline = &behaviour->shader->outline;
    const Uniform *uniform = outline_uniform(outline, row->name);
    if (!*row->name || strlen(row->name) >= NAME_SIZE || strpbrk(row->name, ".[]= \t\n"))
        return fail(error, "'%.100s' cannot be a parameter's name", row->name);
    for (const motes_param *earlier = behaviour->plugin->params.items; earlier < row; earlier++)
        if (string_is(earlier->name, row->name))
            return fail(error, "the parameter table has '%s' twice", row->name);
    Param *param = uniform ? &behaviour->params.list.items[uniform - outline->uniforms.items]
                           : add_hook_param(&behaviour->params, row);
    if (!param->help) param->help = string_copy(row->help);
    string_replace(&param->group, row->group);
    if (param->form == FORM_FILE) {
        if (row->value && !*param->default_text) take_table_file(behaviour, row->value, param);
        return true;
    }
    if (param->form == FORM_TEXT && row->value) string_replace(&param->default_text, row->value);
    if (param->form == FORM_TEXT || param->form == FORM_BUTTON) return true;
    if (form_for_hooks(row) != FORM_PLAIN)
        return fail(error, "%s is a uniform of the shader, so it cannot have the range \"%s\"",
                    row->name, row->range);
    if (row->range && !param->has_range && param->form == FORM_PLAIN) {
        Param ends = {.name = "the range",
                      .type = {SCALAR_FLOAT, 2},
                      .form = FORM_EXACT,
                      .least = -1e38,
                      .most = 1e38};
        double range[2] = {0};
        uint32_t count = 0;
        if (!string_is(row->range, "color")) {
            if (!slice_parse((Slice){&ends, 0, 2}, row->range, false, range, &count, error))
                return fail(error, "in the table's row for %s", row->name);
            param->has_range = true;
        } else if (param->type.width >= 3 && param->type.scalar == SCALAR_FLOAT &&
                   !param->columns) {
            param->form = FORM_COLOR;
        }
        param->low = range[0];
        param->high = range[1];
    }
    // Leniently, since the uniform's type may have been edited after the plugin was built.
    uint32_t count = 0;
    if (!row->value || (uniform && uniform->has_default)) return true;
    return slice_parse(slice_whole(param), row->value, true, param->defaults, &count, error);
}

bool behaviour_finish(Behaviour *behaviour, Error *error) {
    if (!shader_finish(behaviour->shader, error)) return false;
    Shader *shader = behaviour->shader;
    add_uniforms(behaviour, shader_program(shader, &program_check, NULL, error));
    if (behaviour->plugin)
        array_each (row, &behaviour->plugin->params)
            if (!add_table_row(behaviour, row, error))
                return error_locate(error, behaviour->path, 0);
    params_resolve(&behaviour->params);
    return true;
}

Behaviour *behaviour_copy(const Behaviour *behaviour) {
    Behaviour copy = {string_copy(behaviour->name),    string_copy(behaviour->path),
                      plugin_share(behaviour->plugin), shader_share(behaviour->shader),
                      params_copy(&behaviour->params), {0}};
    watch_include(&copy.files, &behaviour->files);
    array_each (line, &behaviour->commands) strings_add(&copy.commands, *line);
    return memory_copy(&copy, sizeof copy);
}

void behaviour_destroy(Behaviour *behaviour) {
    if (!behaviour) return;
    free(behaviour->name);
    free(behaviour->path);
    watch_free(&behaviour->files);
    strings_free(&behaviour->commands);
    params_free(&behaviour->params);
    shader_release(behaviour->shader);
    plugin_release(behaviour->plugin);
    free(behaviour);
}

static void bind_textures(const Behaviour *behaviour, Program *program) {
    array_each (param, &behaviour->params.list)
        if (param->texture) program_texture(program, param->name, param->texture->name);
}

static void upload_numbers(GLuint program, const Param *param) {
    PFNGLPROGRAMUNIFORM1FVPROC set_floats[] = {glProgramUniform1fv, glProgramUniform2fv,
                                               glProgramUniform3fv, glProgramUniform4fv};
    PFNGLPROGRAMUNIFORM1IVPROC set_ints[] = {glProgramUniform1iv, glProgramUniform2iv,
                                             glProgramUniform3iv, glProgramUniform4iv};
    PFNGLPROGRAMUNIFORM1UIVPROC set_uints[] = {glProgramUniform1uiv, glProgramUniform2uiv,
                                               glProgramUniform3uiv, glProgramUniform4uiv};
    // By columns and then rows, each from 2.
    PFNGLPROGRAMUNIFORMMATRIX2FVPROC set_matrices[3][3] = {
        {glProgramUniformMatrix2fv, glProgramUniformMatrix2x3fv, glProgramUniformMatrix2x4fv},
        {glProgramUniformMatrix3x2fv, glProgramUniformMatrix3fv, glProgramUniformMatrix3x4fv},
        {glProgramUniformMatrix4x2fv, glProgramUniformMatrix4x3fv, glProgramUniformMatrix4fv}};
    GLint location = glGetUniformLocation(program, param->name);
    GLsizei items = (GLsizei)MAX(param->length, 1);
    uint32_t width = CLAMP(param->type.width, 1, 4);
    Word *words = memory_new(param_size(param) * sizeof *words);
    for (uint32_t w = 0; w < param_size(param); w++)
        words[w] = word_from(param->values[w], param->type.scalar);
    if (param->columns > 1 && width > 1)
        set_matrices[MIN(param->columns, 4) - 2][width - 2](program, location, items, GL_FALSE,
                                                            &words->f);
    else if (param->type.scalar == SCALAR_FLOAT)
        set_floats[width - 1](program, location, items, &words->f);
    else if (param->type.scalar == SCALAR_UINT)
        set_uints[width - 1](program, location, items, &words->u);
    else
        set_ints[width - 1](program, location, items, &words->i);
    free(words);
}

void behaviour_upload(const Behaviour *behaviour, Program *program) {
    if (behaviour->shader->outline.sampler_count) bind_textures(behaviour, program);
    if (program->values_version == behaviour->params.version) return;
    program->values_version = behaviour->params.version;
    for (size_t i = 0; i < behaviour->shader->outline.uniforms.count; i++) {
        const Param *param = &behaviour->params.list.items[i];
        if (param->form != FORM_FILE) upload_numbers(program->name, param);
    }
}

void behaviour_upload_to_older(const Behaviour *behaviour, const Outline *older, Program *program) {
    if (program->values_version == behaviour->params.version) return;
    program->values_version = behaviour->params.version;
    array_each (param, &behaviour->params.list) {
        const Uniform *was = outline_uniform(older, param->name);
        if (!was || was->sampler || param->form == FORM_FILE) continue;
        if (was->type.scalar == param->type.scalar && was->type.width == param->type.width &&
            was->columns == param->columns && was->length == param->length)
            upload_numbers(program->name, param);
    }
}

void behaviour_quantity(const Behaviour *behaviour, Quantity quantity, double out[3]) {
    const Outline *outline = &behaviour->shader->outline;
    const Uniform *uniform =
        quantity.uniform ? outline_uniform(outline, quantity.uniform->text) : NULL;
    for (uint32_t c = 0; c < 3; c++) {
        if (uniform)
            out[c] =
                params_values(&behaviour->params, uniform->name->text)[c % uniform->type.width];
        else if (c > 0 && quantity.later_axes[c - 1] > 0)
            out[c] = (float)quantity.later_axes[c - 1];
        else
            out[c] = (float)quantity.number;
    }
}
