#include "parts/samplers/parameter_files.h"

#include "base/parts.h"
#include "behaviour/locate.h"
#include "formats/rows.h"
#include "lib/clock.h"
#include "lib/path.h"
#include "parts/samplers/picture_texture.h"

#include <strings.h>
#include <sys/stat.h>

// How often the thumbnail of a live picture is made again.
static const double THUMBNAIL_SECONDS = 0.25;

typedef struct {
    ParameterTexture shown; // First, so that a parameter's texture leads back here.
    Device *device;
    SamplerKind kind;
    char *path;     // Empty for no file.
    Picture *video; // Null if the file does not change with time.
    char *input;    // As parameter_files_live_input gives it.
    double next_thumbnail;
    Watch watch;
    Error failure; // Why the file on the disk is not the one in the texture.
} LoadedFile;

static PictureUse use_of(const LoadedFile *file) {
    return file->kind == SAMPLER_DATA ? PICTURE_DATA : PICTURE_COLOR;
}

static bool fill(LoadedFile *file, const Pixels *pixels, Error *error) {
    if (!picture_texture_fill(&file->shown.texture, file->device, pixels, use_of(file), error))
        return false;
    return picture_texture_fill_thumbnail(&file->shown.texture, pixels, error);
}

static bool load_picture(LoadedFile *file, Error *error) {
    if (file->input && parts_explain("live pictures", error)) return false;
    if (!*file->path || file->input) {
        uint8_t white[] = {255, 255, 255, 255};
        return fill(file, &(Pixels){1, 1, PIXELS_RGBA8, white}, error);
    }
    bool changed = false;
    Picture *picture = picture_open(file->path, use_of(file), picture_texture_limit(), error);
    const Pixels *pixels = picture ? picture_at(picture, 0, &changed, error) : NULL;
    bool ok = pixels && fill(file, pixels, error);
    if (ok && picture_is_video(picture))
        file->video = picture;
    else
        picture_close(picture);
    return ok;
}

static bool load_volume(LoadedFile *file, Error *error) {
    if (!*file->path) {
        // One cell, far from any surface.
        if (!texture_create_volume(&file->shown.texture, 1, error)) return false;
        glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 1, 1, 1, GL_RGBA, GL_FLOAT,
                        (float[]){10000, 0, 1, 0});
        return true;
    }
    if (surfaces_list[0])
        return surfaces_list[0]->fill_volume(&file->shown.texture, file->device, file->path, error);
    if (parts_explain("mesh parameters", error)) return false;
    return fail(error, "nothing in this build of motes reads such a file");
}

static bool (*const loaders[SAMPLER_KINDS])(LoadedFile *file, Error *error) = {
    [SAMPLER_IMAGE] = load_picture,
    [SAMPLER_DATA] = load_picture,
    [SAMPLER_MESH] = load_volume,
};

static LoadedFile *loaded_file(const Param *param) {
    return (LoadedFile *)param->texture;
}

static void destroy(Texture *texture) {
    LoadedFile *file = (LoadedFile *)texture;
    glDeleteTextures(1, &texture->name);
    glDeleteTextures(1, &texture->thumbnail);
    triangles_free(&file->shown.triangles);
    picture_close(file->video);
    watch_free(&file->watch);
    free(file->path);
    free(file->input);
    free(file);
}

static bool is_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

// A scene's folder may have been put in front of the name, as it is for any path.
const char *parameter_files_named_input(const char *value) {
    struct stat status;
    if (stat(value, &status) == 0 && !S_ISDIR(status.st_mode)) return NULL;
    const char *end = value + strcspn(value, ":"), *start = end;
    while (start > value && start[-1] != '/') start--;
    if (start == end) return NULL;
    char *name = string_format("%.*s", (int)(end - start), start);
    Pairs found = locate_plugins("inputs", name);
    bool exists = found.count > 0;
    pairs_free(&found);
    free(name);
    return exists ? start : NULL;
}

static char *live_input_of(const char *path) {
    if (is_pipe(path)) return string_format("pipe:%s", path);
    return string_copy(parameter_files_named_input(path));
}

static Texture *load(Device *device, SamplerKind kind, const char *path, bool wants_triangles,
                     Error *error) {
    LoadedFile *file = memory_new(sizeof *file);
    file->shown.texture = (Texture){.references = 1, .destroy = destroy};
    file->shown.wants_triangles = wants_triangles;
    file->device = device;
    file->kind = kind;
    file->path = string_copy(path);
    if (kind != SAMPLER_MESH) file->input = live_input_of(path);
    // Watched first, so that a save during the reading is noticed.
    if (*path && !file->input) watch_add(&file->watch, path);
    if (loaders[kind](file, error)) return &file->shown.texture;
    destroy(&file->shown.texture);
    return NULL;
}

static const Uniform *uniform_of(const Behaviour *behaviour, const Param *param) {
    return outline_uniform(&behaviour->shader->outline, param->name);
}

// The scene's key that gave the parameter its file, or null.
static const Pair *naming_key(const Scene *scene, const Param *param) {
    array_each (key, &scene->keys) {
        const char *name = key->name;
        if (settings_route(&name) || strcasecmp(name, param->name) != 0) continue;
        char *path = params_file_beside(scene->path, key->value);
        bool names_it = string_is(path, param->text);
        free(path);
        if (names_it) return key;
    }
    return NULL;
}

// Turns what a file's reader said into an error at the line that names the file. Returns false.
static bool explain(const Behaviour *behaviour, const Scene *scene, const Param *param,
                    const Error *cause, Error *error) {
    const Pair *key = scene ? naming_key(scene, param) : NULL;
    char *message =
        string_format("%s cannot use %s: %s", param->name, param->text, cause->problems[0].message);
    if (key)
        fail_at(error, scene->path, key->line, "%s", message);
    else
        source_fail(&behaviour->shader->source, uniform_of(behaviour, param)->name, error, "%s",
                    message);
    free(message);
    return false;
}

static Texture *find_loaded(const Behaviour *behaviour, SamplerKind kind, const char *path,
                            bool wants_triangles) {
    if (behaviour)
        array_each (param, &behaviour->params.list) {
            const LoadedFile *file = loaded_file(param);
            if (!file || file->kind != kind || !string_is(file->path, path)) continue;
            if (file->shown.wants_triangles || !wants_triangles) return param->texture;
        }
    return NULL;
}

bool parameter_files_load(Device *device, Behaviour *behaviour, const Behaviour *running,
                          const Scene *scene, Watch *awaited, Error *error) {
    array_each (param, &behaviour->params.list) {
        if (param->form != FORM_FILE || !uniform_of(behaviour, param)) continue;
        SamplerKind kind = uniform_of(behaviour, param)->sampler;
        bool is_drawn = kind == SAMPLER_MESH && behaviour->shader->outline.custom_draw;
        Texture *texture = find_loaded(behaviour, kind, param->text, is_drawn);
        if (!texture) texture = find_loaded(running, kind, param->text, is_drawn);
        Error cause = {0};
        texture =
            texture ? texture_share(texture) : load(device, kind, param->text, is_drawn, &cause);
        if (!texture) {
            if (awaited) watch_add(awaited, param->text);
            return explain(behaviour, scene, param, &cause, error);
        }
        texture_release(param->texture);
        param->texture = texture;
    }
    return true;
}

static bool seek(Texture *texture, double seconds, Error *error) {
    Picture *video = ((LoadedFile *)texture)->video;
    if (!video) return true;
    bool changed = false;
    const Pixels *pixels = picture_at(video, seconds, &changed, error);
    if (!pixels) return false;
    if (!changed) return true;
    return fill((LoadedFile *)texture, pixels, error);
}

bool parameter_files_seek(const Behaviour *behaviour, double seconds, Error *error) {
    array_each (param, &behaviour->params.list) {
        if (!param->texture || !loaded_file(param)->video) continue;
        LoadedFile *file = loaded_file(param);
        Error cause = {0};
        // A video that is being written over holds its last frame, until the new one can be read.
        if (!seek(param->texture, seconds, &cause) && !file->failure.count &&
            watch_state(&file->watch) == WATCH_SAME)
            return explain(behaviour, NULL, param, &cause, error);
    }
    return true;
}

static bool reload(World *world, const Scene *scene, const Param *param) {
    LoadedFile *old = loaded_file(param);
    Error cause = {0};
    Texture *texture = load(old->device, old->kind, old->path, old->shown.wants_triangles, &cause);
    bool ok = texture && seek(texture, world->clock->time, &cause);
    if (ok) {
        // The contents change places, so that all who share the texture get the new ones.
        SWAP(*old, *(LoadedFile *)texture);
        SWAP(old->shown.texture.references, texture->references);
        world->changes++;
    } else {
        old->failure.count = 0;
        explain(world->behaviour, scene, param, &cause, &old->failure);
        messages_error(world->messages, &old->failure);
    }
    texture_release(texture);
    return ok;
}

uint32_t parameter_files_poll(World *world, const Scene *scene, bool wait, Error *errors) {
    uint32_t count = 0;
    array_each (param, &world->behaviour->params.list) {
        if (!param->texture) continue;
        if (watch_changed(&loaded_file(param)->watch, wait) && reload(world, scene, param)) count++;
        error_merge(errors, &loaded_file(param)->failure);
    }
    return count;
}

const char *parameter_files_live_input(const Param *param) {
    return param->texture ? loaded_file(param)->input : NULL;
}

bool parameter_files_show(const Param *param, const uint8_t *pixels, uint32_t width,
                          uint32_t height, Error *error) {
    LoadedFile *file = loaded_file(param);
    uint32_t limit = picture_texture_limit();
    if (width > limit || height > limit || (uint64_t)width * height * 4 > PICTURE_BYTE_LIMIT)
        return fail(error, "a frame of %u by %u pixels is too large", width, height);
    PixelFormat format = use_of(file) == PICTURE_COLOR ? PIXELS_SRGB8_ALPHA8 : PIXELS_RGBA8;
    Pixels frame = {width, height, format, (void *)pixels};
    // A texture's size and format are fixed, so a frame of another goes to a new one.
    Texture next = file->shown.texture;
    bool is_first = file->next_thumbnail == 0;
    if (is_first || next.width != width || next.height != height) next.name = 0;
    bool ok = picture_texture_fill(&next, file->device, &frame, use_of(file), error);
    if (ok) SWAP(next, file->shown.texture);
    if (next.name != file->shown.texture.name) glDeleteTextures(1, &next.name);
    if (!ok || !clock_is_due(&file->next_thumbnail, THUMBNAIL_SECONDS)) return ok;
    return picture_texture_fill_thumbnail(&file->shown.texture, &frame, error);
}

void parameter_files_release_videos(Params *params) {
    array_each (param, &params->list) {
        if (!param->texture || !loaded_file(param)->video) continue;
        texture_release(param->texture);
        param->texture = NULL;
    }
}
