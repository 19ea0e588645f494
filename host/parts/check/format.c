// Has a format write samples and read them back, and then read damaged copies, which it may refuse
// but must survive.
#include "formats/format_file.h"
#include "formats/image.h"
#include "formats/rows.h"
#include "lib/clock.h"
#include "lib/path.h"
#include "parts/check/other_kinds.h"
#include "parts/samplers/picture.h"

#include <math.h>
#include <unistd.h>

enum { DAMAGES = 96, MOST_ROWS = 1 << 20, SIDE = 16, LARGEST_SAMPLE = 256 << 20 };
static const double MOST_DAMAGE_SECONDS = 3; // For each sample and job.
static const uint32_t GRID[3] = {10, 5, 2};  // The samples of rows have as many as this has cells.

static double sample_value(uint32_t row, uint32_t word) {
    return (row % 50 - 20.0) / 4 + word + 1.0 / 64;
}

static bool read_sample_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    (void)error;
    for (uint32_t row = first; row < first + count; row++)
        for (uint32_t word = 0; word < rows->layout.words; word++)
            (out++)->f = (float)sample_value(row, word);
    return true;
}

static Rows sample_rows(void) {
    Rows rows = {.count = GRID[0] * GRID[1] * GRID[2], .read = read_sample_rows, .batch = 30};
    layout_add(&rows.layout, "position", (Type){SCALAR_FLOAT, 3});
    layout_add(&rows.layout, "velocity", (Type){SCALAR_FLOAT, 3});
    layout_add(&rows.layout, "mass", (Type){SCALAR_FLOAT, 1});
    return rows;
}

// The sample picture is red at the top left, green beside that, and blue below.
static bool sample_channel(size_t x, size_t y_from_top, size_t channel) {
    if (channel == 3) return true;
    if (y_from_top >= SIDE / 2) return channel == 2;
    return channel == (x < SIDE / 2 ? 0 : 1);
}

static bool write_video(const Format *format, const char *path, const Image *image, Error *error) {
    FormatFile file;
    motes_video_out shape = {sizeof shape, image->width, image->height, MOTES_IMAGE_OPAQUE, 25};
    bool ok = format_file_write(&file, format, path, error) &&
              format_file_call(&file, &(FormatCall){FORMAT_BEGIN_VIDEO, &shape}, error);
    for (int i = 0; ok && i < 3; i++)
        ok = format_file_call(&file, &(FormatCall){FORMAT_ADD_FRAME, (void *)image->pixels}, error);
    ok = ok && format_file_call(&file, &(FormatCall){FORMAT_END_VIDEO}, error);
    return format_file_close(&file, ok, error);
}

static bool write_sample(const Format *format, FormatJob job, const char *path, Error *error) {
    Rows rows = sample_rows();
    if (job == JOB_SAVE_POINTS) return points_save(path, &rows, error);
    if (job == JOB_SAVE_CELLS)
        return cells_save(path, (Cells){&rows, GRID, (float[]){1, 1, 1}}, error);
    uint8_t pixels[SIDE * SIDE * 8];
    Image image = {SIDE, SIDE, pixels, image_format(path, false)};
    for (size_t i = 0; i < SIDE * SIDE * 4; i++) {
        bool is_full = sample_channel(i / 4 % SIDE, i / 4 / SIDE, i % 4);
        const uint16_t half_float = is_full ? 0x3C00 : 0;
        if (image.format == IMAGE_LINEAR)
            memcpy(pixels + 2 * i, &half_float, sizeof half_float);
        else
            pixels[i] = is_full ? 255 : 0;
    }
    return job == JOB_SAVE_VIDEO ? write_video(format, path, &image, error)
                                 : image_save(path, &image, error);
}

// Only the fields that come back are compared, since a format need not hold them all.
static bool compare_row(const Layout *given, const Layout *wanted, const Word *row, uint32_t index,
                        Error *error) {
    for (const Field *field = given->fields; field < given->fields + given->count; field++) {
        const Field *saved = layout_find(wanted, field->name);
        for (uint32_t c = 0; saved && c < field->type.width; c++) {
            double value = field_value(field, row, c),
                   right = sample_value(index, saved->offset + c);
            if (field->absent >> c & 1 || fabs(value - right) <= 1e-3) continue;
            return fail(error, "%s of row %u was saved as %g, and loads as %g",
                        field_component_name(field, c).text, index, right, value);
        }
    }
    return true;
}

static bool read_rows(const char *path, bool of_cells, bool compares, Error *error) {
    Rows saved = sample_rows();
    PointOptions options = {
        .count = 1000, .updates = of_cells, .table_size = of_cells ? GRID : NULL};
    PointFile *file = points_open(path, &saved.layout, options, error);
    if (!file) return false;
    Rows *rows = &file->rows;
    bool ok = true;
    if (compares && rows->count != saved.count)
        ok = fail(error, "%u rows were saved, and %u load", saved.count, rows->count);
    // In batches of several sizes, as a large file would be.
    Word *words = memory_new(sizeof(Word) * rows->layout.words * 4096);
    for (uint32_t first = 0, count = 0; ok && first < MIN(rows->count, MOST_ROWS); first += count) {
        count = MIN(MIN(2 * count + 1, 4096), rows->count - first);
        ok = rows->read(rows, first, count, words, error);
        for (uint32_t i = 0; ok && compares && i < count; i++)
            ok = compare_row(&rows->layout, &saved.layout, words + (size_t)i * rows->layout.words,
                             first + i, error);
    }
    free(words);
    points_close(file);
    return ok;
}

// Only the corners are compared, and roughly, since a format may lose detail.
static bool compare_picture(const Pixels *pixels, Error *error) {
    if (pixels->width != SIDE || pixels->height != SIDE)
        return fail(error, "a picture was saved as %dx%d, and loads as %ux%u", SIDE, SIDE,
                    pixels->width, pixels->height);
    for (size_t corner = 0; corner < 4; corner++)
        for (size_t c = 0; c < 4; c++) {
            size_t x = corner % 2 * (SIDE - 1), y = corner / 2 * (SIDE - 1);
            float value = pixels_channel(pixels, ((SIDE - 1 - y) * SIDE + x) * 4 + c);
            if ((value > 0.5F) == sample_channel(x, y, c)) continue;
            return fail(error,
                        "the %s of a picture's %s %s corner loads as %.2g; rows are saved from the "
                        "top, and loaded from the bottom",
                        (const char *[]){"red", "green", "blue", "alpha"}[c], y ? "bottom" : "top",
                        x ? "right" : "left", (double)value);
        }
    return true;
}

static bool read_picture(const char *path, bool compares, Error *error) {
    Picture *picture = picture_open(path, PICTURE_COLOR, 16384, error);
    const Pixels *pixels = picture ? picture_at(picture, 0.1, &(bool){false}, error) : NULL;
    bool ok = pixels && (!compares || compare_picture(pixels, error));
    picture_close(picture);
    return ok;
}

static bool read_sound(const Format *format, const char *path, Error *error) {
    FormatFile file;
    int16_t frames[4096][2];
    bool ok =
        format_file_read(&file, format, path, error) &&
        format_file_call(&file, &(FormatCall){FORMAT_OPEN_SOUND}, error) &&
        format_file_call(&file, &(FormatCall){FORMAT_READ_SOUND, frames, .count = COUNT_OF(frames)},
                         error);
    return format_file_close(&file, ok, error);
}

static bool read_sample(const Format *format, FormatJob job, const char *path, bool compares,
                        Error *error) {
    if (job == JOB_LOAD_PICTURE) return read_picture(path, compares, error);
    if (job == JOB_LOAD_SOUND) return read_sound(format, path, error);
    return read_rows(path, job == JOB_LOAD_CELLS, compares, error);
}

// Every other damage cuts the file short, and the rest change one byte, mostly near the start.
static bool read_damaged(const Format *format, FormatJob job, const char *sample, const char *path,
                         Error *error) {
    Text bytes = {0};
    bool ok = file_read(sample, LARGEST_SAMPLE, &bytes, error);
    double end = clock_seconds() + MOST_DAMAGE_SECONDS;
    for (uint32_t i = 0; ok && bytes.length && i < DAMAGES && clock_seconds() < end; i++) {
        size_t place = (size_t)(pow(fmod(i * 0.618034, 1), 3) * (double)bytes.length);
        bool cuts = i % 2;
        char old = bytes.data[place];
        if (!cuts) bytes.data[place] = i % 4 ? '9' : '\xFF';
        unlink(path);
        ok = file_write(path, bytes.data, cuts ? place : bytes.length, error);
        bytes.data[place] = old;
        Error cause = {0};
        if (ok && !read_sample(format, job, path, false, &cause) && cause.kind == ERROR_IN_PLUGIN)
            ok = fail(error, "with a file that is %s byte %zu, %s",
                      cuts ? "cut short at" : "changed in", place, cause.problems[0].message);
    }
    text_free(&bytes);
    return ok;
}

// The files of one check, in a folder that is first on the plugins' path.
typedef struct {
    const Format *format;
    char *link, *sample, *damaged;
} Trial;

static bool try_reading(const Trial *trial, FormatJob job, const char *sample, bool compares,
                        Error *error) {
    if (!read_sample(trial->format, job, sample, compares, error)) return false;
    if (!read_damaged(trial->format, job, sample, trial->damaged, error)) return false;
    printf("%s: %s, and survive damaged files\n", path_extension(sample), format_job_name(job));
    return true;
}

static bool try_writing(const Trial *trial, Error *error) {
    static const FormatJob pairs[][2] = {{JOB_SAVE_POINTS, JOB_LOAD_POINTS},
                                         {JOB_SAVE_CELLS, JOB_LOAD_CELLS},
                                         {JOB_SAVE_PICTURE, JOB_LOAD_PICTURE},
                                         {JOB_SAVE_VIDEO, JOB_LOAD_PICTURE}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (!format_can(trial->format, pairs[i][0])) continue;
        if (!write_sample(trial->format, pairs[i][0], trial->sample, error)) return false;
        printf("%s: %s\n", path_extension(trial->sample), format_job_name(pairs[i][0]));
        if (format_can(trial->format, pairs[i][1]) &&
            !try_reading(trial, pairs[i][1], trial->sample, true, error))
            return false;
    }
    return true;
}

// A mesh is read as points. A file may suit only one of the jobs that its format can do.
static bool try_sample(const Trial *trial, const char *sample, Error *error) {
    static const FormatJob jobs[] = {JOB_LOAD_POINTS, JOB_LOAD_PICTURE, JOB_LOAD_SOUND};
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        if (format_can(trial->format, jobs[i]))
            return try_reading(trial, jobs[i], sample, false, error);
    return fail_at(error, sample, 0, "the format reads no such file");
}

static bool check_hooks(const motes_format_info *info, Error *error) {
    if (!info->open_points != !info->read_rows)
        return fail(error, "open_points and read_rows go together, and it has only one");
    if (!info->open_sound != !info->read_sound)
        return fail(error, "open_sound and read_sound go together, and it has only one");
    if (!info->begin_video != !info->add_frame || !info->begin_video != !info->end_video)
        return fail(error, "begin_video, add_frame and end_video go together, and it lacks one");
    return true;
}

static bool try_extension(const Format *format, const char *folder, const char *extension,
                          int sample_count, char **samples, Error *error) {
    Trial trial = {format, string_format("%s/formats/%s.so", folder, extension + 1),
                   string_format("%s/sample%s", folder, extension),
                   string_format("%s/damaged%s", folder, extension)};
    bool ok = *extension == '.' && !strchr(extension, '/');
    if (!ok) fail(error, "'%.100s' is no extension; write one such as \".dots\"", extension);
    ok = ok && check_hooks(&format->info, error);
    ok = ok && file_make_folders(trial.link, error) && symlink(format->path, trial.link) == 0 &&
         try_writing(&trial, error);
    bool has_sample = path_is_file(trial.sample);
    for (int i = 0; ok && i < sample_count; i++) {
        if (!path_has_extension(samples[i], extension)) continue;
        ok = try_sample(&trial, samples[i], error);
        has_sample = true;
    }
    if (ok && !has_sample) printf("%s: not tried; name a file of this kind\n", extension);
    char *paths[] = {trial.link, trial.sample, trial.damaged};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        unlink(paths[i]);
        free(paths[i]);
    }
    return ok;
}

static bool try_formats(const Format *format, const char *plugin, const char *folder,
                        int sample_count, char **samples, Error *error) {
    char *stem = path_stem(plugin), *own = string_format(".%s", stem);
    Strings all = {0};
    bool ok = true;
    for (; ok && format; format = format->next) {
        char *list = string_copy(format->info.extensions), *rest = NULL;
        for (char *word = strtok_r(list, " ,", &rest); ok && word;
             word = strtok_r(NULL, " ,", &rest)) {
            strings_add(&all, word);
            ok = try_extension(format, folder, word, sample_count, samples, error);
        }
        free(list);
    }
    if (ok && !all.count) ok = fail(error, "it has no .extensions");
    for (int i = 0; ok && i < sample_count; i++) {
        bool is_known = false;
        array_each (extension, &all) is_known |= path_has_extension(samples[i], *extension);
        if (!is_known) ok = fail_at(error, samples[i], 0, "the format has no such extension");
    }
    if (ok && all.count == 1 && !path_has_extension(own, all.items[0]))
        printf("motes finds it only under the name formats/%s.so\n", all.items[0] + 1);
    strings_free(&all);
    free(own);
    free(stem);
    return ok;
}

bool check_format(const char *plugin, int sample_count, char **samples, Error *error) {
    const Format *format = formats_load(plugin, error);
    if (!format) return false;
    const char *parent = getenv("TMPDIR");
    char *folder = path_join(parent && *parent ? parent : "/tmp", "motes-check-XXXXXX");
    bool ok = mkdtemp(folder) || fail_at(error, folder, 0, "cannot make this folder; set TMPDIR");
    if (ok) {
        setenv("MOTES_PLUGIN_PATH", folder, true);
        setenv("MOTES_HOOK_SECONDS", "10", false);
        file_skip_sync_of_new_names(true);
        ok = try_formats(format, plugin, folder, sample_count, samples, error);
        char *links = path_join(folder, "formats");
        rmdir(links);
        rmdir(folder);
        free(links);
    }
    free(folder);
    return ok;
}
