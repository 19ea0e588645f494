#include "common/lines.h"

#include "lib/file.h"
#include "lib/number.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

bool lines_open(Lines *lines, const char *path, Error *error) {
    *lines = (Lines){.path = string_copy(path)};
    lines->stream = file_open(path, &lines->size, error);
    return lines->stream != NULL;
}

bool lines_open_again(Lines *lines, const Lines *open, Error *error) {
    char *link = string_format("/proc/self/fd/%d", fileno(open->stream));
    *lines =
        (Lines){.path = string_copy(open->path), .stream = fopen(link, "rbe"), .size = open->size};
    if (!lines->stream) fail_at(error, open->path, 0, "cannot read it: %s", strerror(errno));
    free(link);
    return lines->stream != NULL;
}

void lines_close(Lines *lines) {
    if (lines->stream && !lines->borrows) fclose(lines->stream);
    text_free(&lines->text);
    free(lines->path);
}

static int next_byte(Lines *lines) {
    int byte = getc_unlocked(lines->stream);
    if (byte != EOF) lines->place.offset++;
    return byte;
}

// Takes a short line of ASCII that ends in LF or CRLF, which is quick. Any other stays unread.
static bool take_plain_line(Lines *lines, int first) {
    char line[1024];
    if (ungetc(first, lines->stream) == EOF) return false;
    bool ok = fgets_unlocked(line, sizeof line, lines->stream);
    size_t length = ok ? strcspn(line, "\r\n") : 0;
    bool has_cr = ok && line[length] == '\r';
    uint64_t bits = 0, eight = 0;
    for (size_t i = 0; i + 8 <= length; i += 8, bits |= eight) memcpy(&eight, line + i, 8);
    for (size_t i = length / 8 * 8; i < length; i++) bits |= (uint8_t)line[i];
    if (!ok || line[has_cr ? length + 1 : length] != '\n' || bits & 0x8080808080808080U) {
        lines_seek(lines, lines->place);
        return false;
    }
    if (has_cr) ungetc('\n', lines->stream);
    lines->place.offset += (int64_t)length;
    lines->place.after_cr = has_cr;
    text_add_bytes(&lines->text, line, length);
    return true;
}

bool lines_next(Lines *lines, Error *error) {
    int byte = next_byte(lines);
    if (byte == '\n' && lines->place.after_cr) byte = next_byte(lines);
    bool found = byte != EOF, is_ascii = true;
    if (found && lines->place.number < INT_MAX) lines->place.number++;
    lines->text.length = 0;
    if (take_plain_line(lines, byte)) return true;

    char block[512];
    size_t used = 0;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = next_byte(lines)) {
        is_ascii &= byte > 0 && byte < 0x80;
        block[used++] = (char)byte;
        if (used < sizeof block) continue;
        text_add_bytes(&lines->text, block, used);
        used = 0;
        if (lines->text.length > LINE_LIMIT) break;
    }
    text_add_bytes(&lines->text, block, used);
    lines->place.after_cr = byte == '\r';

    if (byte == EOF && ferror(lines->stream))
        lines_fail(lines, error, "cannot read it: %s", strerror(errno));
    else if (lines->text.length > LINE_LIMIT)
        lines_fail(lines, error, "this line is longer than the limit of %s",
                   number_bytes(LINE_LIMIT).text);
    else if (is_ascii || file_clean_text(lines->path, &lines->text, error))
        return found;
    lines->failed = true;
    return false;
}

void lines_seek(Lines *lines, LinePlace place) {
    fseeko(lines->stream, place.offset, SEEK_SET);
    lines->place = place;
}
