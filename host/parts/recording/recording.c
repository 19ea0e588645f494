#include "parts/recording/recording.h"

#include "base/interrupt.h"
#include "parts/series/series.h"
#include "run/save.h"

// A frame that is closer than this to a step, as a share of a frame, is on it.
static const double SLACK = 1e-6;
// More frames than this in one step are hours of film, and come from a time step in other units.
static const double MOST_FRAMES_IN_STEP = 1e6;

bool recording_start(Recording *recording, const Settings *settings, const char *path, double fps,
                     Error *error) {
    if (recording->video) return fail(error, "a recording is under way; end it with `record stop`");
    if (!video_check_path(path, error) ||
        (save_is_picture(path) && !series_check_writable(path, 0, error)))
        return false;
    Look look = settings_look(settings, 0, 0);
    *recording =
        (Recording){.video = video_open(path, look.width, look.height, fps, error),
                    .shot = {look.width, look.height, video_format(path, look.render.alpha)},
                    .fps = fps};
    return recording->video;
}

static bool write_frame(Recording *recording, Readback *frame, Error *error) {
    if (!frame->fence) return true;
    Shot shot = recording->shot;
    Image image = {shot.width, shot.height, readback_wait(frame), shot.format};
    bool ok = video_add(recording->video, &image, error);
    readback_end(frame);
    return ok;
}

void recording_drop_pending(Recording *recording) {
    for (int i = 0; i < 2; i++) readback_destroy(&recording->frames[i]);
}

bool recording_stop(Recording *recording, Error *error) {
    if (!recording->video) return true;
    bool ok = write_frame(recording, &recording->frames[(recording->frame_count + 1) % 2], error);
    ok &= video_close(recording->video, error);
    recording_drop_pending(recording);
    *recording = (Recording){0};
    return ok;
}

// Bytes are written a frame late, so that the GPU need not wait. Deflating floats takes so much
// longer than reading them that they go at once.
static bool add_frame(Recording *recording, const DrawnPicture *picture, Error *error) {
    Shot shot = recording->shot;
    size_t size = (size_t)shot.width * shot.height * pixel_size(shot.format);
    Readback *frame = &recording->frames[recording->frame_count++ % 2];
    if (shot.format != IMAGE_LINEAR) {
        readback_start_texture(frame, picture->texture, size);
        return write_frame(recording, &recording->frames[recording->frame_count % 2], error);
    }
    uint8_t *pixels = memory_new(size);
    drawn_picture_read(picture, 0, shot.height, pixels);
    bool ok =
        video_add(recording->video, &(Image){shot.width, shot.height, pixels, shot.format}, error);
    free(pixels);
    return ok;
}

static double frames_in_step(const Recording *recording, const Run *run) {
    return recording->fps * run->world->inputs.dt / run->shared->speed;
}

bool recording_splits_step(const Recording *recording, const Run *run) {
    return recording->video && recording->frames_owed + frames_in_step(recording, run) > 1 + SLACK;
}

bool recording_add_step(Recording *recording, Run *run, Pictures *pictures, Error *error) {
    if (!recording->video) return true;
    double frames = frames_in_step(recording, run);
    if (frames > MOST_FRAMES_IN_STEP)
        return fail(error,
                    "one step would last %g frames of the recording; set simulation.speed to about "
                    "60 times simulation.dt",
                    frames);
    recording->frames_owed += frames;
    Shot shot = recording->shot;
    shot.frame_seconds = run->shared->speed / recording->fps;
    while (recording->frames_owed > 1 - SLACK && !interrupted) {
        recording->frames_owed--;
        shot.early =
            recording->frames_owed > SLACK ? recording->frames_owed * shot.frame_seconds : 0;
        const DrawnPicture *picture = pictures_draw(pictures, run, shot, error);
        if (!picture || !add_frame(recording, picture, error)) return false;
    }
    return true;
}
