// Decodes the sound of any file that ffmpeg reads.
#include "video/video.h"

#include <arpa/inet.h>

enum { MOST_CHANNELS = 64 };

// Sun's AU format has the simplest header that tells the number of channels. Playlists are kept
// from the network, and a damaged packet is skipped, as a player would skip it.
static const char DECODER_OPTIONS[] =
    "-noxerror -protocol_whitelist file -i file:/dev/stdin -map 0:a:0? -map_metadata -1 -ar 48000 "
    "-c:a pcm_s16be -f au pipe:1";

typedef struct {
    FreeState *free_state;
    Ffmpeg *decoder;
    int32_t channels;
} Reader;

static void free_reader(void *state) {
    ffmpeg_destroy(((Reader *)state)->decoder);
    free(state);
}

static bool read_header(Reader *reader) {
    enum { MAGIC, DATA_OFFSET, DATA_SIZE, ENCODING, RATE, CHANNELS, WORDS };
    FILE *stream = ffmpeg_stream(reader->decoder, 1);
    uint32_t header[WORDS];
    if (fread(header, sizeof header, 1, stream) != 1) return false;
    for (size_t at = sizeof header; at < ntohl(header[DATA_OFFSET]); at++)
        if (fgetc(stream) == EOF) return false;
    reader->channels = (int32_t)ntohl(header[CHANNELS]);
    return reader->channels > 0 && reader->channels <= MOST_CHANNELS;
}

int sound_open(motes_file *file) {
    Reader *reader = file->state = memory_copy(&(Reader){free_reader}, sizeof *reader);
    Error error = {0};
    FfmpegJob job = {file->path, DECODER_OPTIONS, FFMPEG_TIME_LIMIT, .input = file->stream};
    reader->decoder = ffmpeg_start(&job, &error);
    if (reader->decoder && !read_header(reader)) {
        ffmpeg_finish(reader->decoder, &(Error){0});
        ffmpeg_fail(reader->decoder, "it has no sound that ffmpeg can read", &error);
    }
    return bridge_report(file, !error.count, &error);
}

// Beyond two channels, the first two set the width and all of them set the mean.
static void mix(const uint16_t *samples, int32_t channels, int16_t frame[2]) {
    int32_t sum = 0;
    for (int32_t c = 0; c < channels; c++) sum += (int16_t)ntohs(samples[c]);
    int32_t side = channels > 1 ? (int16_t)ntohs(samples[0]) - (int16_t)ntohs(samples[1]) : 0;
    frame[0] = (int16_t)((sum + side) / channels);
    frame[1] = (int16_t)((sum - side) / channels);
}

// The frames before any damage are good, so that is reported along with them.
int sound_read(motes_file *file, int16_t *frames, uint32_t *count) {
    const Reader *reader = file->state;
    size_t channels = (size_t)reader->channels, wanted = *count;
    uint16_t *samples = memory_new(wanted * channels * sizeof *samples);
    *count = (uint32_t)fread(samples, channels * sizeof *samples, wanted,
                             ffmpeg_stream(reader->decoder, 1));
    for (size_t i = 0; i < *count; i++)
        mix(samples + i * channels, reader->channels, frames + 2 * i);
    free(samples);
    if (*count == wanted) return 1;
    Error error = {0};
    ffmpeg_finish(reader->decoder, &error);
    return bridge_report(file, true, &error);
}
