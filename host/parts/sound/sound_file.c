#include "parts/sound/sound_file.h"

#include "base/interrupt.h"
#include "formats/format_file.h"

#include <string.h>
#include <unistd.h>

_Static_assert((int)SOUND_RATE == MOTES_SOUND_RATE, "a format's sound is the host's");

enum { BATCH = 1024 };

struct SoundFile {
    FormatFile decoder; // Closed once it has ended.
    int decoded;        // A scratch file of the frames so far.
    int64_t count;
};

static void decode_batch(SoundFile *file, Error *error) {
    SoundFrame frames[BATCH];
    FormatCall call = {FORMAT_READ_SOUND, frames, .count = BATCH};
    bool ok = format_file_call(&file->decoder, &call, error);
    size_t count = ok ? MIN(call.count, BATCH) : 0, size = count * sizeof *frames;
    bool kept = write(file->decoded, frames, size) == (ssize_t)size;
    if (kept) file->count += (int64_t)count;
    if (kept && count == BATCH) return;
    if (!kept)
        fail_at(error, file->decoder.api.path, 0,
                "there is no room to decode the rest of it; set TMPDIR");
    format_file_close(&file->decoder, false, error);
}

static bool start_decoding(SoundFile *file, const char *path, Error *error) {
    const Format *format = formats_find(JOB_LOAD_SOUND, path);
    if (!format) format = formats_find_catch_all(JOB_LOAD_SOUND);
    if (!format) return formats_require(JOB_LOAD_SOUND, path, error);
    if (!format_file_read(&file->decoder, format, path, error)) return false;
    if (!format_file_call(&file->decoder, &(FormatCall){FORMAT_OPEN_SOUND}, error)) return false;
    decode_batch(file, error);
    return file->count || fail_at(error, path, 0, "it has no sound in it");
}

SoundFile *sound_file_open(const char *path, Error *error) {
    SoundFile *file = memory_new(sizeof *file);
    file->decoded = file_open_scratch(error);
    if (file->decoded >= 0 && start_decoding(file, path, error)) return file;
    sound_file_close(file);
    return NULL;
}

void sound_file_close(SoundFile *file) {
    if (!file) return;
    format_file_close(&file->decoder, false, &(Error){0});
    if (file->decoded >= 0) close(file->decoded);
    free(file);
}

bool sound_file_read(SoundFile *file, int64_t first, size_t count, SoundFrame *out, Error *error) {
    int64_t end = first + (int64_t)count;
    while (file->decoder.format && file->count < end && !interrupted) decode_batch(file, error);
    memset(out, 0, count * sizeof *out);
    int64_t from = MAX(first, 0), to = MIN(end, file->count);
    if (from < to && pread(file->decoded, out + (from - first), (size_t)(to - from) * sizeof *out,
                           from * (off_t)sizeof *out) < 0)
        return false;
    return end <= file->count;
}
