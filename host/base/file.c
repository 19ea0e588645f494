#include "base/file.h"

#include "base/number.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *file_open(const char *path, uint64_t *size, Error *error) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        fail_at(error, path, 0, "cannot read it: %s", strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        fail_at(error, path, 0, "cannot read it: it is %s",
                S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
    } else {
        *size = (uint64_t)status.st_size;
        return fdopen(descriptor, "rb");
    }
    if (descriptor >= 0) close(descriptor);
    return NULL;
}

bool file_read(const char *path, size_t limit, Text *out, Error *error) {
    uint64_t size = 0;
    FILE *stream = file_open(path, &size, error);
    if (!stream) return false;
    char block[16384];
    for (size_t got; size <= limit && (got = fread(block, 1, sizeof block, stream));) {
        text_add_bytes(out, block, got);
        size = MAX(size, out->length);
    }
    text_add(out, "");
    bool ok = !ferror(stream) || fail_at(error, path, 0, "cannot read it: %s", strerror(errno));
    fclose(stream);
    if (size <= limit) return ok;
    return fail_at(error, path, 0, "it is larger than the limit of %s",
                   number_bytes((double)limit).text);
}

bool file_clean_text(const char *path, Text *text, Error *error) {
    text_add(text, "");
    if (strlen(text->data) != text->length)
        return fail_at(
            error, path, 0,
            "it holds a NUL byte, so it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    char *out = text->data;
    for (const char *in = text->data; *in;) {
        if (string_starts(in, "\xEF\xBB\xBF")) {
            in += 3;
        } else if (string_starts(in, "\xC2\xA0")) {
            *out++ = ' ';
            in += 2;
        } else if (*in == '\r') {
            *out++ = '\n';
            in += in[1] == '\n' ? 2 : 1;
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
    text->length = (size_t)(out - text->data);
    return true;
}

bool file_make_folders(const char *path, Error *error) {
    char *folder = string_copy(path);
    bool ok = true;
    for (char *slash = folder; ok && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            ok = fail_at(error, folder, 0, "cannot make this folder: %s", strerror(errno));
        *slash = '/';
    }
    free(folder);
    return ok;
}

bool new_file_open(NewFile *file, const char *path, Error *error) {
    *file = (NewFile){.path = path_real(path)};
    file->temporary = path_beside(file->path, ".motes-XXXXXX");
    mode_t mask = umask(0);
    umask(mask);
    struct stat old = {.st_mode = S_IFREG | (0666 & ~mask)};
    bool exists = stat(file->path, &old) == 0;
    int descriptor = -1;
    if (!S_ISREG(old.st_mode))
        fail_at(error, path, 0, "cannot write it: it is not a regular file");
    else if ((exists && access(file->path, W_OK) != 0) ||
             (descriptor = mkostemp(file->temporary, O_CLOEXEC)) < 0)
        fail_at(error, path, 0, "cannot write it: %s", strerror(errno));
    if (descriptor < 0) {
        free(file->path);
        free(file->temporary);
        *file = (NewFile){0};
        return false;
    }
    fchmod(descriptor, old.st_mode & 0777);
    file->stream = fdopen(descriptor, "w+b");
    return true;
}

bool new_file_close(NewFile *file, bool keep, Error *error) {
    if (!file->stream) return false;
    bool written = !ferror(file->stream);
    written &= fclose(file->stream) == 0;
    if (keep && !(written && rename(file->temporary, file->path) == 0))
        keep = fail_at(error, file->path, 0, "cannot write it: %s", strerror(errno));
    if (!keep) unlink(file->temporary);
    free(file->path);
    free(file->temporary);
    *file = (NewFile){0};
    return keep;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) return false;
    fwrite(bytes, 1, size, file.stream);
    return new_file_close(&file, true, error);
}

bool file_check_writable(const char *path, Error *error) {
    NewFile trial;
    if (!new_file_open(&trial, path, error)) return false;
    new_file_close(&trial, false, error);
    return true;
}

FILE *file_begin(const char *path, const Text *start, Error *error) {
    if (!file_write(path, text_string(start), start->length, error)) return NULL;
    FILE *stream = fopen(path, "ae");
    if (stream) setvbuf(stream, NULL, _IONBF, 0);
    if (!stream) fail_at(error, path, 0, "cannot write it: %s", strerror(errno));
    return stream;
}

bool file_append(FILE *stream, const char *path, const Text *text, Error *error) {
    off_t end = lseek(fileno(stream), 0, SEEK_END);
    if (fwrite(text_string(text), 1, text->length, stream) == text->length) return true;
    fail_at(error, path, 0, "cannot write it: %s", strerror(errno));
    // Half a line would read as other numbers.
    if (ftruncate(fileno(stream), end) != 0) fail_at(error, path, 0, "its last line is cut short");
    return false;
}
