#include "common/lines.h"

#include "lib/file.h"
#include "lib/number.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

bool lines_open(Lines *lines, const char *path, Error *error) {
    *lines = (Lines){.path = string_copy(path)};
    lines->stream = file_open(path, &lines->size, error);
    return lines->stream != NULL;
}

void lines_close(Lines *lines) {
    if (lines->stream && !lines->borrows) fclose(lines->stream);
    text_free(&lines->text);
    free(lines->path);
}

// The bytes that come next, up to the end of a block. Null at the end of the file, or on failure.
static const char *peek(Lines *lines) {
    int64_t offset = lines->place.offset;
    if (offset < lines->block_start || offset >= lines->block_end) {
        ssize_t size = pread(fileno(lines->stream), lines->block, sizeof lines->block - 1, offset);
        lines->failed |= size < 0;
        if (size <= 0) return NULL;
        lines->block[size] = '\0';
        lines->block_start = offset;
        lines->block_end = offset + size;
    }
    return lines->block + (offset - lines->block_start);
}

static bool take(Lines *lines, char byte) {
    const char *next = peek(lines);
    if (!next || *next != byte) return false;
    lines->place.offset++;
    return true;
}

bool lines_next(Lines *lines, Error *error) {
    lines->failed = false;
    lines->text.length = 0;
    text_add(&lines->text, "");
    const char *next = peek(lines);
    bool found = next, is_plain = true;
    if (found && lines->place.number < INT_MAX) lines->place.number++;
    while (next && *next != '\r' && *next != '\n' && lines->text.length <= LINE_LIMIT) {
        // Only a zero, a byte-order mark or a non-breaking space calls for cleaning.
        size_t length = strcspn(next, "\r\n\xEF\xC2");
        is_plain &= length > 0;
        text_add_bytes(&lines->text, next, MAX(length, 1));
        lines->place.offset += (int64_t)MAX(length, 1);
        next = peek(lines);
    }
    lines->had_cr = take(lines, '\r');
    lines->had_lf = take(lines, '\n');

    if (lines->failed)
        lines_fail(lines, error, "cannot read it: %s", strerror(errno));
    else if (lines->text.length > LINE_LIMIT)
        lines_fail(lines, error, "this line is longer than the limit of %s",
                   number_bytes(LINE_LIMIT).text);
    else if (is_plain || file_clean_text(lines->path, &lines->text, error))
        return found;
    lines->failed = true;
    return false;
}

bool lines_next_filled(Lines *lines, Error *error) {
    while (lines_next(lines, error))
        if (*string_trim(lines->text.data)) return true;
    return false;
}
