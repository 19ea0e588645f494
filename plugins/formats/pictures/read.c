// Reads pictures with libvips, a few rows at a time, and plays animated WebP.
#include "lib/text.h"
#include "pictures/pixels.h"

#include <math.h>
#include <unistd.h>

typedef struct {
    size_t offset;
    const char *mark; // What such a file has at that offset.
    const char *loader;
    Tags (*read_tags)(const uint8_t *bytes, size_t size);
} Kind;

// libvips is not left to choose, since it would give some files to ImageMagick. Nor is it told
// where the file is, so an SVG can refer to no other.
static const Kind kinds[] = {
    {0, "\x89PNG", "pngload_source", tags_of_png},
    {0, "\xFF\xD8\xFF", "jpegload_source"},
    {8, "WEBPVP8", "webpload_source"},
    {0, "II*", "tiffload_source"},
    {0, "II+", "tiffload_source"},
    {0, "MM", "tiffload_source"},
    {4, "ftyphei", "heifload_source", tags_of_heif},
    {4, "ftypmif1", "heifload_source", tags_of_heif},
    {4, "ftypavif", "heifload_source", tags_of_heif},
    {0, "#?", "radload_source", tags_of_radiance},
};
static const Kind svg = {.loader = "svgload_source"};

typedef struct {
    const Kind *kind;
    uint8_t *bytes;   // The whole file, which an editor may overwrite at any time.
    VipsImage *image; // All frames, one below another. Rows can only be read in order.
    Converter *converter;
    int next_frame;
} Reader;

static const Kind *find_kind(FILE *stream) {
    char start[1 << 14] = "";
    if (!fread(start, 1, sizeof start - 1, stream)) return NULL;
    rewind(stream);
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (string_starts(start + kind->offset, kind->mark)) return kind;
    return strstr(start, "<svg") && !strcasestr(start, "<html") ? &svg : NULL;
}

// Some loaders give the cause of a failure only as a warning, which would go to the terminal.
static void keep_warning(const char *domain, GLogLevelFlags level, const char *text, void *unused) {
    (void)unused;
    if (level & G_LOG_LEVEL_WARNING) vips_error(domain, "%s", text);
}

static bool start_vips(void) {
    static bool has_started;
    if (has_started) return true;
    // libvips would add this with setenv, which frees the list while the driver's threads read it.
    environ = g_environ_setenv(g_get_environ(), "VIPSHOME", MOTES_VIPS_PREFIX, false);
    g_log_set_handler("VIPS", G_LOG_LEVEL_MASK, keep_warning, NULL);
    has_started = VIPS_INIT("motes") == 0;
    if (has_started) vips_cache_set_max(0);
    return has_started;
}

// The first line that libvips has logged with that pattern in it, or null. Free it with g_free.
static char *find_logged(const char *pattern) {
    g_auto(GStrv) lines = g_strsplit(vips_error_buffer(), "\n", 0);
    for (char **line = lines; *line; line++)
        if (g_regex_match_simple(pattern, *line, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return g_strdup(*line + (string_starts(*line, "VIPS: ") ? strlen("VIPS: ") : 0));
    return NULL;
}

static int fail_with_cause(motes_file *file) {
    static const char *const causes[][2] = {
        {"end of (input )?file|not enough data|got \\d+ bytes", "it is cut short"},
        {"out of memory|insufficient memory|too large|exceed", "it is too large to decode"},
        {"support|not implemented|not configured|not found|whole number|required field",
         "it is stored in a way that libvips cannot read; save it as a PNG"},
        {"^(?!VIPS: (Unknown field|Invalid TIFF dir)).", "it is damaged or cut short"}};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        g_autofree char *line = find_logged(causes[i][0]);
        if (!line) continue;
        g_autofree char *message = g_strdup_printf("%s (%s)", causes[i][1], line);
        return file->fail(file, 0, message);
    }
    return file->fail(file, 0, "it is damaged or cut short");
}

// Reads the header. Pixels are decoded only when they are asked for.
static bool load(Reader *reader, size_t length, bool is_animated) {
    g_clear_object(&reader->image);
    reader->next_frame = 0;
    VipsSource *source = vips_source_new_from_memory(reader->bytes, length);
    VipsImage *image = NULL;
    int failed = vips_call(reader->kind->loader, source, &image, "access", VIPS_ACCESS_SEQUENTIAL,
                           "fail_on", VIPS_FAIL_ON_ERROR, is_animated ? "n" : NULL, -1, NULL);
    g_object_unref(source);
    if (failed) return false;
    if (image->Type == VIPS_INTERPRETATION_LAB || image->Type == VIPS_INTERPRETATION_LABS ||
        image->Type == VIPS_INTERPRETATION_LABQ || image->Type == VIPS_INTERPRETATION_XYZ)
        failed = vips_colourspace(image, &reader->image, VIPS_INTERPRETATION_sRGB, NULL);
    else if (image->BandFmt != VIPS_FORMAT_UCHAR && image->BandFmt != VIPS_FORMAT_USHORT)
        failed = vips_cast_float(image, &reader->image, NULL);
    else
        failed = vips_copy(image, &reader->image, NULL);
    g_object_unref(image);
    return !failed;
}

static bool read_frame(Reader *reader) {
    enum { STRIP = 16 };
    VipsRegion *region = vips_region_new(reader->image);
    int height = vips_image_get_page_height(reader->image), top = height * reader->next_frame++;
    bool ok = true;
    for (int y = 0; y < height && ok; y += STRIP) {
        VipsRect strip = {0, top + y, reader->image->Xsize, MIN(STRIP, height - y)};
        ok = vips_region_prepare(region, &strip) == 0;
        // libjpeg only warns of corrupt data, and fills the gap with grey. Padding is harmless.
        g_autofree char *damage = find_logged("Corrupt JPEG data: [a-z]|read error");
        if (damage) ok = false;
        for (int i = 0; i < strip.height && ok; i++)
            converter_put_row(reader->converter, region->data + (ptrdiff_t)i * region->bpl, y + i);
    }
    g_object_unref(region);
    return ok;
}

// Returns with no pixels if the file is for another format.
static int open_any(motes_file *file, motes_picture_in *in, bool is_animated) {
    const Kind *kind = find_kind(file->stream);
    if (!kind) return 1;
    Reader *reader = file->state =
        memory_copy(&(Reader){kind, malloc(file->length)}, sizeof *reader);
    if (!reader->bytes) return file->fail(file, 0, "there is not enough memory to read it");
    if (!fread(reader->bytes, file->length, 1, file->stream))
        return file->fail(file, 0, "it is cut short");
    Tags tags = kind->read_tags ? kind->read_tags(reader->bytes, file->length) : (Tags){0};
    if (tags.problem) return file->fail(file, 0, tags.problem);
    if (tags.is_video) return 1;

    if (!start_vips()) return file->fail(file, 0, "libvips did not start");
    vips_error_clear();
    if (!load(reader, file->length, is_animated)) return fail_with_cause(file);
    bool has_frames = vips_image_get_typeof(reader->image, "delay");
    if (has_frames != is_animated) return 1;
    if (tags.exif_size)
        vips_image_set_blob_copy(reader->image, VIPS_META_EXIF_NAME, tags.exif, tags.exif_size);
    reader->converter = converter_create(file, in, reader->image, tags);
    if (!reader->converter) return 0;
    return read_frame(reader) || fail_with_cause(file);
}

static int open_still(motes_file *file, motes_picture_in *in) {
    return open_any(file, in, false);
}

static int open_animation(motes_file *file, motes_picture_in *in) {
    return open_any(file, in, true);
}

// In milliseconds. Browsers take a delay of 10 or less to mean that none was chosen.
static int frame_length(int delay) {
    return delay > 10 ? delay : 100;
}

static int seek_picture(motes_file *file, motes_picture_in *in, double seconds) {
    Reader *reader = file->state;
    int *delays = NULL, count = 0, frame = 0;
    vips_error_clear();
    vips_image_get_array_int(reader->image, "delay", &delays, &count);
    double length = 0;
    for (int i = 0; i < count; i++) length += frame_length(delays[i]);
    // A little is added, so that rounding does not hold a frame back for a step.
    double time = fmod(1000 * seconds + 0.1, length);
    if (time < 0) time += length;
    for (; frame + 1 < count && time >= frame_length(delays[frame]); frame++)
        time -= frame_length(delays[frame]);

    in->has_changed = frame != reader->next_frame - 1;
    if (frame < reader->next_frame - 1 && !load(reader, file->length, true))
        return fail_with_cause(file);
    while (reader->next_frame <= frame)
        if (!read_frame(reader)) return fail_with_cause(file);
    return 1;
}

static void close_file(motes_file *file) {
    Reader *reader = file->state;
    if (!reader) return;
    converter_destroy(reader->converter);
    g_clear_object(&reader->image);
    free(reader->bytes);
    free(reader);
}

// With an empty signature, it is offered any file.
static const motes_format_info still = {
    .extensions = ".png .apng .jpg .jpeg .jfif .tif .tiff .heic .heif .avif .hdr .svg",
    .description = "Pictures",
    .close = close_file,
    .signature = "",
    .open_picture = open_still};

MOTES_FORMAT(.extensions = ".webp", .description = "WebP", .more = &still, .close = close_file,
             .signature = "RIFF", .open_picture = open_animation, .seek_picture = seek_picture);
