#include "lib/file.h"

#include "lib/number.h"
#include "lib/path.h"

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

bool file_check_text(const char *path, Text *text, Error *error) {
    text_add(text, "");
    return strlen(text->data) == text->length ||
           fail_at(
               error, path, 0,
               "it holds a NUL byte, so it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
}

bool file_clean_text(const char *path, Text *text, Error *error) {
    if (!file_check_text(path, text, error)) return false;
    char *out = text->data;
    for (const char *in = text->data; *in;) {
        if (*in == '\xEF' && string_starts(in, "\xEF\xBB\xBF")) {
            in += 3;
        } else if (*in == '\xC2' && in[1] == '\xA0') {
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

int file_open_scratch(Error *error) {
    // /tmp is often in memory, so it comes last.
    const char *folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!folders[i]) continue;
        char *path = path_join(folders[i], "motes-XXXXXX");
        int descriptor = mkostemp(path, O_CLOEXEC);
        if (descriptor >= 0) unlink(path);
        free(path);
        if (descriptor >= 0) return descriptor;
    }
    fail(error, "cannot make a temporary file: %s; set TMPDIR", strerror(errno));
    return -1;
}
