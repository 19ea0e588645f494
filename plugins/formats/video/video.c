#include "video/video.h"

static void close_file(motes_file *file) {
    if (file->state) (*(FreeState **)file->state)(file->state);
}

// ffmpeg tells the kinds of file apart, whatever their names.
#define READS_SOUND .close = close_file, .open_sound = sound_open, .read_sound = sound_read
#define READS READS_SOUND, .open_picture = video_open_picture, .seek_picture = video_seek_picture
#define WRITES .begin_video = video_begin, .add_frame = video_add_frame, .end_video = video_end

static const motes_format_info sound = {.extensions = ".aac .aiff .flac .m4a .mp3 .ogg .opus .wav",
                                        .description = "Sound",
                                        .traits = MOTES_FORMAT_TRIES_ANYTHING,
                                        READS_SOUND};
static const motes_format_info others = {.extensions = ".avi .m4v .mkv .mpg .ogv",
                                         .description = "Video",
                                         .traits = MOTES_FORMAT_TRIES_ANYTHING,
                                         .more = &sound,
                                         READS};
static const motes_format_info gif = {.extensions = ".gif",
                                      .description = "GIF",
                                      .traits = MOTES_FORMAT_TRIES_ANYTHING,
                                      .more = &others,
                                      .signature = "GIF8",
                                      READS,
                                      WRITES};
static const motes_format_info mov = {.extensions = ".mov",
                                      .description = "QuickTime",
                                      .traits =
                                          MOTES_FORMAT_TRIES_ANYTHING | MOTES_FORMAT_HAS_ALPHA,
                                      .more = &gif,
                                      READS,
                                      WRITES,
                                      .add_sound = video_add_sound};

MOTES_FORMAT(.extensions = ".mp4 .webm", .description = "MP4 and WebM",
             .traits = MOTES_FORMAT_TRIES_ANYTHING, .more = &mov, READS, WRITES,
             .add_sound = video_add_sound);
