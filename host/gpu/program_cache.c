#include "gpu/program_cache.h"

#include "base/new_file.h"
#include "gpu/driver_build.h"
#include "lib/path.h"

#include <string.h>
#include <xxhash.h>

// A program's file is chosen by its key, and replaces whatever was there. So the cache cannot grow
// past this many files, and never needs cleaning.
enum { FILE_COUNT = 2048, LARGEST_FILE = 4 << 20 };

// The binary follows.
typedef struct {
    uint64_t format;
    uint64_t check; // A hash of the program's key, the format and the binary.
} Header;

static char *folder;
static uint64_t driver_hash;

static uint64_t hash_text(const char *text, uint64_t earlier) {
    return XXH3_64bits_withSeed(text, strlen(text), earlier);
}

void program_cache_open(void) {
    GLint formats = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    if (formats) folder = path_of_user("XDG_CACHE_HOME", ".cache", "programs");
    driver_hash = 0;
    const GLenum names[] = {GL_VENDOR, GL_RENDERER, GL_VERSION};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        driver_hash = hash_text((const char *)glGetString(names[i]), driver_hash);
}

void program_cache_close(void) {
    string_replace(&folder, NULL);
}

static char *path_of(const Program *program) {
    return string_format("%s/%03x", folder, (unsigned)(program->cache_key % FILE_COUNT));
}

static uint64_t check_of(const Program *program, uint64_t format, const char *binary, size_t size) {
    return XXH3_64bits_withSeed(binary, size, program->cache_key ^ format);
}

bool program_cache_load(Program *program, const char *source, const char *fragment) {
    if (!folder) return false;
    program->cache_key = hash_text(fragment ? fragment : "", hash_text(source, driver_hash));
    char *path = path_of(program);
    Text file = {0};
    Header header;
    if (file_read(path, LARGEST_FILE, &file, &(Error){0}) && file.length > sizeof header) {
        memcpy(&header, file.data, sizeof header);
        Text binary = {.data = file.data + sizeof header, .length = file.length - sizeof header};
        program->from_cache =
            header.check == check_of(program, header.format, binary.data, binary.length) &&
            driver_build_load(program, (GLenum)header.format, &binary);
    }
    text_free(&file);
    free(path);
    return program->from_cache;
}

void program_cache_leave_out(Program *program) {
    program->cache_key = 0;
}

// It is written in place and not synced, since the check finds a file that is only partly there.
void program_cache_keep(const Program *program) {
    if (!program->cache_key || program->from_cache) return;
    Text binary = {0};
    GLenum format = driver_build_save(program, &binary);
    char *path = path_of(program);
    bool fits = binary.length && binary.length + sizeof(Header) <= LARGEST_FILE;
    FILE *file = fits && file_make_folders(path, &(Error){0}) ? fopen(path, "we") : NULL;
    if (file) {
        Header header = {format, check_of(program, format, binary.data, binary.length)};
        fwrite(&header, sizeof header, 1, file);
        fwrite(binary.data, 1, binary.length, file);
        fclose(file);
    }
    free(path);
    text_free(&binary);
}
