#include "parts/recording/soundtrack.h"

#include "parts/ffmpeg/ffmpeg.h"

#include <math.h>
#include <unistd.h>

void soundtrack_add(Soundtrack *track, int64_t first, const SoundFrame *frames, size_t count) {
    if (!track->has_sound) track->frames = sound_scratch_file(&track->failure);
    track->has_sound = true;
    size_t size = count * sizeof *frames;
    if (!track->failure.count &&
        pwrite(track->frames, frames, size, first * (off_t)sizeof *frames) != (ssize_t)size)
        fail(&track->failure, "there is no room for the film's sound; set TMPDIR");
}

bool soundtrack_join(Soundtrack *track, FILE *video, double seconds, const char *options,
                     const char *path, NewFile *joined, Error *error) {
    off_t size = llround(seconds * SOUND_RATE) * (off_t)sizeof(SoundFrame);
    if (!track->failure.count && ftruncate(track->frames, size) != 0)
        fail(&track->failure, "there is no room for the film's sound; set TMPDIR");
    error_merge(error, &track->failure);
    if (track->failure.count || !new_file_open(joined, path, error)) return false;
    char *all = string_format("-y -i file:/dev/stdin -f s16le -ar %d -ac 2 -i file:/proc/%d/fd/%d "
                              "-map 0:v -map 1:a -c:v copy %s",
                              SOUND_RATE, (int)getpid(), track->frames, options);
    FfmpegJob job = {path, all, FFMPEG_TIME_LIMIT, .output = joined->temporary, .input = video};
    Ffmpeg *ffmpeg = ffmpeg_start(&job, error);
    bool ok = ffmpeg && ffmpeg_finish(ffmpeg, error);
    ffmpeg_destroy(ffmpeg);
    free(all);
    return ok;
}

void soundtrack_free(Soundtrack *track) {
    if (track->has_sound && track->frames >= 0) close(track->frames);
}
