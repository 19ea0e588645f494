// Turns steps into the frames of a video, for --record and `record`.
#include "base/interrupt.h"
#include "control/commands.h"
#include "lib/number.h"
#include "parts/built.h"
#include "parts/recording/video_write.h"
#include "run/numbered.h"
#include "run/save.h"

#ifdef MOTES_WITH_SOUND
#include "parts/sound/listener.h"
#endif

#include <math.h>
#include <strings.h>

// A frame that is closer than this to a step, as a share of a frame, is on it.
static const double SLACK = 1e-6;
// More frames than this in one step are hours of video, and come from a time step in other units.
static const double MOST_FRAMES_IN_STEP = 1e6;

// Zeroed, nothing is being recorded.
typedef struct {
    Video *video;
    Shot shot;
    double fps;
    double frames_owed; // Less than one, between steps.
    // A ring. One is on its way from the GPU, the one before is being added, and the video has the
    // rest in hand.
    Readback frames[VIDEO_MOST_IN_HAND + 2];
    uint64_t frame_count;
} Recording;

extern const Service recording_service;

static Recording *recording_of(const Session *session) {
    return session_state(session, &recording_service);
}

static bool start_recording(Session *session, const char *path, Error *error) {
    Recording *recording = recording_of(session);
    if (!pictures_reserve_file(&session->pictures, session->layer, error)) return false;
    if (recording->video) return fail(error, "a recording is under way; end it with `record stop`");
    if (!video_check_path(path, error)) return false;
    if (save_is_picture(path) && !numbered_check_writable(path, 0, error)) return false;
    const char *rate = options_get(session->options, "--fps");
    double fps = 60;
    if (rate) number_parse(rate, &fps);
    Look look = settings_look(&session->layer->setup.settings, 0, 0);
    Image shape = {look.width, look.height, .format = video_format(path, look.render.alpha)};
    *recording = (Recording){.video = video_open(path, &shape, fps, error),
                             .shot = {shape.width, shape.height, shape.format},
                             .fps = fps};
    session->makes_video = recording->video;
    return recording->video;
}

static Readback *frame_at(Recording *recording, uint64_t number) {
    return &recording->frames[number % (video_frames_in_hand(recording->video) + 2)];
}

static bool write_frame(Recording *recording, uint64_t number, Error *error) {
    Shot shot = recording->shot;
    Image image = {shot.width, shot.height, readback_wait(frame_at(recording, number)),
                   shot.format};
    return video_add(recording->video, &image, error);
}

// Finishes the video, if there is one.
static bool stop_recording(Session *session, Error *error) {
    Recording *recording = recording_of(session);
    if (!recording->video) return true;
    bool ok = session->has_lost_gpu || !recording->frame_count ||
              write_frame(recording, recording->frame_count - 1, error);
    if (!video_close(recording->video, error)) ok = false;
    for (size_t i = 0; i < COUNT_OF(recording->frames); i++)
        readback_destroy(&recording->frames[i]);
    *recording = (Recording){0};
    session->makes_video = false;
    return ok;
}

// Each is written a frame late, so that the GPU need not wait.
static bool add_frame(Recording *recording, const DrawnPicture *picture, Error *error) {
    Shot shot = recording->shot;
    uint64_t number = recording->frame_count;
    Readback *frame = frame_at(recording, number);
    if (frame->fence) readback_end(frame);
    readback_start_texture(frame, picture->texture,
                           shot.format == IMAGE_LINEAR ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE,
                           (size_t)shot.width * shot.height * pixel_size(shot.format));
    if (gpu_out_of_memory())
        return fail(error,
                    "the GPU has no memory for the frames of the recording; use a smaller picture");
    recording->frame_count++;
    return !number || write_frame(recording, number - 1, error);
}

static double frames_in_step(const Recording *recording, const Layer *layer) {
    return recording->fps * layer->world->inputs.dt / layer->shared->speed;
}

#ifdef MOTES_WITH_SOUND
// Gives the video the sound of the step just taken.
static void add_sound(Session *session, Recording *recording) {
    if (!listener_has_sound(session)) return;
    const Layer *layer = session->layer;
    double dt = layer->world->inputs.dt, speed = layer->shared->speed;
    double start = ((double)recording->frame_count + recording->frames_owed) / recording->fps;
    int64_t first = llround(start * SOUND_RATE);
    int64_t end = llround(fmin(start + dt / speed, 1e9) * SOUND_RATE);
    double time = layer->world->clock->time - dt, per_frame = speed / SOUND_RATE;
    SoundFrame frames[8192];
    for (int64_t at = first; at < end && !interrupted; at += (int64_t)COUNT_OF(frames)) {
        size_t count = MIN((size_t)(end - at), COUNT_OF(frames));
        listener_read(session, time + ((double)at - start * SOUND_RATE) * per_frame,
                      (double)count * per_frame, count, frames);
        video_add_sound(recording->video, at, &frames->left, count);
    }
}
#endif

// Adds the frames that fall in the step just taken.
static bool add_step(Session *session, Recording *recording, Error *error) {
    Layer *layer = session->layer;
    double frames = frames_in_step(recording, layer);
    if (frames > MOST_FRAMES_IN_STEP)
        return fail(error,
                    "one step would last %g frames of the recording; set simulation.speed to about "
                    "60 times simulation.dt",
                    frames);
#ifdef MOTES_WITH_SOUND
    add_sound(session, recording);
#endif
    recording->frames_owed += frames;
    Shot shot = recording->shot;
    shot.frame_seconds = layer->shared->speed / recording->fps;
    while (recording->frames_owed > 1 - SLACK && !interrupted) {
        recording->frames_owed--;
        shot.early =
            recording->frames_owed > SLACK ? recording->frames_owed * shot.frame_seconds : 0;
        const DrawnPicture *picture = pictures_draw(&session->pictures, layer, shot, error);
        if (!picture || !add_frame(recording, picture, error)) return false;
    }
    return true;
}

static bool before_step(Session *session, NextStep *next, Error *error) {
    (void)error;
    const Recording *recording = recording_of(session);
    if (!recording->video) return true;
    next->pictures.steps = 1;
    next->pictures.recording = true;
    if (recording->frames_owed + frames_in_step(recording, session->layer) > 1 + SLACK)
        next->pictures.between_steps = true;
    return true;
}

static bool after_step(Session *session, Error *error) {
    Recording *recording = recording_of(session);
    if (!recording->video) return true;
    bool has_frame = recording->frames_owed + frames_in_step(recording, session->layer) > 0.999;
    if (has_frame && !layer_check(session->layer, true, error)) return false;
    if (add_step(session, recording, error)) return true;
    if (session->layer->fault.count) return false; // The behaviour's drawing failed, not the video.
    stop_recording(session, error);
    return outputs_give_up(session, error);
}

// A video replaces an old file only when it ends, so it can begin before the other outputs.
static bool prepare(Session *session, Error *error) {
    const char *path = options_get(session->options, "--record");
    return !path || start_recording(session, path, error);
}

static bool command_record(const Call *call) {
    Session *session = call->session;
    if (strcasecmp(call->words[0], "stop") != 0)
        return start_recording(session, call->words[0], call->error);
    if (!recording_of(session)->video) return fail(call->error, "nothing is being recorded");
    // A video that had no frames yet has lost nothing.
    bool had_frames = recording_of(session)->frame_count > 0;
    if (stop_recording(session, call->error)) return true;
    if (had_frames) error_merge(&session->outputs.failure, call->error);
    return false;
}

static bool take_record(Options *options, const Option *option, const char *path, Error *error) {
    (void)options, (void)option;
    return video_check_path(path, error);
}

static bool check_options(Options *options, Error *error) {
    (void)error;
    options_add_result(options, "--record");
    return true;
}

static bool take_fps(Options *options, const Option *option, const char *text, Error *error) {
    (void)options;
    double fps = 0;
    if (number_parse(text, &fps) && fps >= 0.01 && fps <= 1000) return true;
    return fail(error, "%s takes a number from 0.01 to 1000, not '%s'", option->name, text);
}

static const Option option_table[] = {
    {"--record", "FILE", "Video: .mp4, .webm, .gif, .mov, or numbered like out/%05d.png",
     take_record, .after = "--save"},
    {"--fps", "N", "Recorded frames in a second of playback (60)", take_fps, .after = "--save"},
    {0},
};

static const Command commands[] = {
    {"record", "FILE|stop", 1, 1, command_record, "As --record", COMMAND_WRITES, .after = "load"},
    {0},
};

const Service recording_service = {
    .options = option_table,
    .commands = commands,
    .size = sizeof(Recording),
    .check_options = check_options,
    .prepare = prepare,
    .before_step = before_step,
    .after_step = after_step,
    .close = stop_recording,
};
