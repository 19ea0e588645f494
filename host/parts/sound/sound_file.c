#include "parts/sound/sound_file.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "parts/ffmpeg/ffmpeg.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { BATCH = 1024, MOST_CHANNELS = 64 };

// Sun's AU format has the simplest header that tells the number of channels. Playlists are kept
// from the network, and a damaged packet is skipped, as a player would skip it.
static const char DECODER_OPTIONS[] =
    "-noxerror -protocol_whitelist file -i file:/dev/stdin -map 0:a:0? -map_metadata -1 -ar 48000 "
    "-c:a pcm_s16be -f au pipe:1";

struct SoundFile {
    char *path;
    Ffmpeg *decoder; // Null once it has ended.
    int32_t channels;
    int decoded; // A scratch file of the frames so far.
    int64_t count;
};

static bool read_header(SoundFile *file) {
    enum { MAGIC, DATA_OFFSET, DATA_SIZE, ENCODING, RATE, CHANNELS, WORDS };
    FILE *stream = ffmpeg_stream(file->decoder, 1);
    uint32_t header[WORDS];
    if (fread(header, sizeof header, 1, stream) != 1) return false;
    for (size_t at = sizeof header; at < ntohl(header[DATA_OFFSET]); at++)
        if (fgetc(stream) == EOF) return false;
    file->channels = (int32_t)ntohl(header[CHANNELS]);
    return file->channels > 0 && file->channels <= MOST_CHANNELS;
}

// Beyond two channels, the first two set the width and all of them set the mean.
static SoundFrame mix(const uint16_t *samples, int32_t channels) {
    int32_t sum = 0;
    for (int32_t c = 0; c < channels; c++) sum += (int16_t)ntohs(samples[c]);
    int32_t side = channels > 1 ? (int16_t)ntohs(samples[0]) - (int16_t)ntohs(samples[1]) : 0;
    return (SoundFrame){(int16_t)((sum + side) / channels), (int16_t)((sum - side) / channels)};
}

static void decode_batch(SoundFile *file, Error *error) {
    uint16_t samples[BATCH * MOST_CHANNELS];
    SoundFrame frames[BATCH];
    size_t channels = (size_t)file->channels;
    size_t count =
        fread(samples, channels * sizeof *samples, BATCH, ffmpeg_stream(file->decoder, 1));
    for (size_t i = 0; i < count; i++) frames[i] = mix(samples + i * channels, file->channels);
    size_t size = count * sizeof *frames;
    bool kept = write(file->decoded, frames, size) == (ssize_t)size;
    if (kept) file->count += (int64_t)count;
    if (kept && count == BATCH) return;
    if (kept)
        ffmpeg_finish(file->decoder, error);
    else
        fail_at(error, file->path, 0, "there is no room to decode the rest of it; set TMPDIR");
    ffmpeg_destroy(file->decoder);
    file->decoder = NULL;
}

static bool start_decoding(SoundFile *file, Error *error) {
    FfmpegJob job = {.path = file->path,
                     .options = DECODER_OPTIONS,
                     .time_limit = FFMPEG_TIME_LIMIT,
                     .input = file_open(file->path, &(uint64_t){0}, error)};
    if (!job.input) return false;
    file->decoder = ffmpeg_start(&job, error);
    fclose(job.input);
    if (!file->decoder) return false;
    if (!read_header(file)) {
        ffmpeg_finish(file->decoder, &(Error){0});
        return ffmpeg_fail(file->decoder, "it has no sound that ffmpeg can read", error);
    }
    decode_batch(file, error);
    return file->count || fail_at(error, file->path, 0, "it has no sound in it");
}

SoundFile *sound_file_open(const char *path, Error *error) {
    SoundFile *file = memory_new(sizeof *file);
    *file = (SoundFile){.path = string_copy(path), .decoded = sound_scratch_file(error)};
    if (file->decoded >= 0 && start_decoding(file, error)) return file;
    sound_file_close(file);
    return NULL;
}

void sound_file_close(SoundFile *file) {
    if (!file) return;
    ffmpeg_destroy(file->decoder);
    if (file->decoded >= 0) close(file->decoded);
    free(file->path);
    free(file);
}

bool sound_file_read(SoundFile *file, int64_t first, size_t count, SoundFrame *out, Error *error) {
    int64_t end = first + (int64_t)count;
    while (file->decoder && file->count < end && !interrupted) decode_batch(file, error);
    memset(out, 0, count * sizeof *out);
    int64_t from = MAX(first, 0), to = MIN(end, file->count);
    if (from < to && pread(file->decoded, out + (from - first), (size_t)(to - from) * sizeof *out,
                           from * (off_t)sizeof *out) < 0)
        return false;
    return end <= file->count;
}
