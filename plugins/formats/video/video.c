#include "video/video.h"

static void close_file(motes_file *file) {
    if (file->state) (*(FreeState **)file->state)(file->state);
}

// ffmpeg tells the kinds of file apart, whatever their names.
#define READS_SOUND .close = close_file, .open_sound = sound_open, .read_sound = sound_read
#define READS READS_SOUND, .open_picture = video_open_picture, .seek_picture = video_seek_picture
#define WRITES .begin_video = video_begin, .add_frame = video_add_frame, .end_video = video_end
#define NAMED(names, title, more_traits)                                                           \
    .extensions = (names), .description = (title),                                                 \
    .traits = MOTES_FORMAT_TRIES_ANYTHING | (more_traits)

static const motes_format_info sound = {
    NAMED(".aac .aiff .flac .m4a .mp3 .ogg .opus .wav", "Sound", 0), READS_SOUND};
static const motes_format_info others = {NAMED(".avi .m4v .mkv .mpg .ogv", "Video", 0),
                                         .more = &sound, READS};
static const motes_format_info gif = {NAMED(".gif", "GIF", 0), .more = &others, .signature = "GIF8",
                                      READS, WRITES};
static const motes_format_info mov = {NAMED(".mov", "QuickTime", MOTES_FORMAT_HAS_ALPHA),
                                      .more = &gif, READS, WRITES, .add_sound = video_add_sound};

MOTES_FORMAT(NAMED(".mp4 .webm", "MP4 and WebM", 0), .more = &mov, READS, WRITES,
             .add_sound = video_add_sound);
