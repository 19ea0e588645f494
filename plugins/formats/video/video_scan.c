#include "video/video_scan.h"

#include <math.h>
#include <sys/stat.h>

// ffmpeg's names for the kinds of file that hold their own frames. Any other is refused, since it
// may be a list that makes ffmpeg read other files.
static const char CONTAINERS[] =
    "mov,matroska,avi,ogg,mpeg,mpegts,flv,live_flv,asf,mxf,gxf,lxf,nut,nsv,nuv,rm,ivr,swf,wtv,ty,"
    "pva,dv,dhav,ifv,cine,r3d,ser,ivf,yuv4mpegpipe,h261,h263,h264,hevc,vvc,evc,av1,obu,m4v,vc1,"
    "vc1test,mpegvideo,cavsvideo,avs2,avs3,apv,dirac,dnxhd,mjpeg,mpjpeg,smjpeg,bink,smk,roq,flic,"
    "film_cpk,4xm,ipmovie,ea,thp,vivo,xmv,iff,gif,apng,ico,bmp_pipe,png_pipe,jpeg_pipe,j2k_pipe,"
    "dds_pipe,dpx_pipe,pcx_pipe,psd_pipe,qoi_pipe,sgi_pipe,sunrast_pipe,xbm_pipe,xpm_pipe,xwd_pipe";

static const char DAMAGED[] = "it is cut short or damaged";
static const char PIECE[] = "it has no frame to start from, as when it is only a piece of a stream";
static const char UNKNOWN[] = "it is not a kind of picture or video that motes reads";

// ffmpeg decodes these, but to wrong pixels.
#define DOLBY_COLORS "DOVI configuration record.* profile: 5,"
#define SHORT_BMP "^\\[bmp @.*(not enough data|data size too small)"

// The first pattern that is in ffmpeg's log gives the cause. Any last group is quoted with it.
static const struct {
    const char *pattern, *cause;
} causes[] = {
    {"(Unrecognized option.*|No such filter.*|Option .* not found)",
     "motes needs a full build of ffmpeg 5.1 or later to read it"},
    {"not on whitelist|Not detecting m3u8|opening external track",
     "it holds no video that motes reads; playlists and other lists of files are never followed"},
    {"detected only with low score", UNKNOWN},
    {"Picture size ([0-9]+x[0-9]+)", "its header gives a size that is false or too large"},
    {"no tfhd was found|could not find corresponding trex", PIECE},
    {"matches no streams", "it has no video"},
    {"Unknown decoder 'libvpx", "it has alpha, which only an ffmpeg with libvpx can read"},
    {"(Decoder .* not found|no decoder found.*)", "this ffmpeg has no decoder for its codec"},
    {"(Blending with .* is not implemented)", "ffmpeg cannot play this kind of animated PNG"},
    {"enc_key_id|[Ee]ncryption in|unknown side data type 24", "it is encrypted"},
    {DOLBY_COLORS, "its colours are Dolby Vision's own (profile 5); export it as HLG or PQ"},
    {SHORT_BMP, DAMAGED},
};

Ffmpeg *video_start_ffmpeg(FILE *file, const char *path, const char *before, const char *after,
                           Error *error) {
    // ffmpeg fills a frame of whatever size a header claims. One beyond 8K needs a file to match.
    struct stat status = {0};
    fstat(fileno(file), &status);
    double most_pixels = fmin(4e7 + 1e3 * (double)status.st_size, INT32_MAX);
    char *options = string_format("%s -max_pixels %.0f -protocol_whitelist file -format_whitelist "
                                  "%s -dts_delta_threshold 60 -i file:/dev/stdin -map 0:V:0 %s",
                                  before, most_pixels, CONTAINERS, after);
    FfmpegJob job = {path, options, FFMPEG_TIME_LIMIT, .input = file};
    Ffmpeg *ffmpeg = ffmpeg_start(&job, error);
    free(options);
    return ffmpeg;
}

bool video_fail(Ffmpeg *ffmpeg, const char *guess, Error *error) {
    if (ffmpeg_was_stopped(ffmpeg)) return ffmpeg_finish(ffmpeg, error);
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        LogWords words = ffmpeg_find(ffmpeg, causes[i].pattern);
        if (words.is_found && *words.text)
            return fail(error, "%s: %s", causes[i].cause, words.text);
        if (words.is_found) return fail(error, "%s", causes[i].cause);
    }
    if (guess == UNKNOWN || guess == PIECE) return fail(error, "%s", guess);
    return ffmpeg_fail(ffmpeg, guess, error);
}

bool video_is_misread(const Ffmpeg *ffmpeg) {
    return ffmpeg_find(ffmpeg, DOLBY_COLORS "|" SHORT_BMP).is_found;
}

// The flags of a GIF's screen, and of each of its images, tell the size of the palette that
// follows.
static long gif_palette_size(int flags) {
    return flags & 0x80 ? 6L << (flags & 7) : 0;
}

// ffmpeg does not notice a GIF that is cut within its last frame. The blocks of a whole one lead to
// a semicolon, whatever comes after that.
static bool is_cut_gif(FILE *file) {
    uint8_t header[13];
    rewind(file);
    if (!fread(header, sizeof header, 1, file) || memcmp(header, "GIF8", 4) != 0) return false;
    fseek(file, gif_palette_size(header[10]), SEEK_CUR);
    for (int kind; (kind = fgetc(file)) != ';';) {
        if (kind == EOF) return true;
        if (kind != ',' && kind != '!') continue;
        if (kind == ',' && fread(header, 9, 1, file))
            fseek(file, gif_palette_size(header[8]), SEEK_CUR);
        fgetc(file); // An image's code size, or an extension's label.
        uint8_t piece[UINT8_MAX];
        for (int size; (size = fgetc(file)) > 0;)
            if (!fread(piece, (size_t)size, 1, file)) return true;
    }
    return false;
}

// Nor does it notice that of a Y4M file, in which each frame is a line and then its pixels.
static bool is_cut_y4m(FILE *file, const VideoSummary *summary) {
    char line[256] = "";
    rewind(file);
    for (uint64_t i = 0; i <= summary->frames && fgets(line, sizeof line, file); i++)
        if (i) fseeko(file, summary->packet_size, SEEK_CUR);
    return fgets(line, sizeof line, file) && string_starts(line, "FRAME");
}

// The framecrc format is a header that holds "#tb 0: 1/12800", the unit of time, and then a line
// for each packet: "stream, decoding time, showing time, duration, size, checksum[, F=flags]".
static void read_packet_list(FILE *list, VideoSummary *summary) {
    enum { STREAM, DECODING_TIME, SHOWING_TIME, DURATION, SIZE, NUMBER_COUNT };
    enum { KEY_FLAG = 1, DISCARD_FLAG = 4 };
    double unit = 0, first = INFINITY, end = -INFINITY, earliest = -INFINITY;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, list) > 0;) {
        char *rest = line + strcspn(line, ":") + 1;
        if (string_starts(line, "#tb 0:")) {
            unit = strtod(rest, &rest);
            unit /= strtod(rest + 1, NULL);
        } else if (string_starts(line, "#dimensions 0:")) {
            summary->width = (uint32_t)strtoul(rest, &rest, 10);
            summary->height = (uint32_t)strtoul(rest + 1, NULL, 10);
        } else if (string_starts(line, "#codec_id 0:")) {
            string_put(summary->codec, sizeof summary->codec, string_trim(rest));
        }
        if (!string_starts(line, "0,")) continue;
        double numbers[NUMBER_COUNT];
        rest = line;
        for (int i = 0; i < NUMBER_COUNT; i++) numbers[i] = strtod(rest + (*rest == ','), &rest);
        // A time that the file does not give is hugely negative.
        double start = fmax(numbers[DECODING_TIME], numbers[SHOWING_TIME]);
        rest = strstr(line, "F=");
        long flags = rest ? strtol(rest + 2, NULL, 16) : KEY_FLAG;
        // The first frame of an APNG needs no other, though ffmpeg may not mark it so.
        if (string_is(summary->codec, "apng")) flags = KEY_FLAG;
        if (flags & KEY_FLAG && !summary->has_key && summary->frames) {
            summary->starts_between_keys = true;
            earliest = start;
        }
        if (flags & KEY_FLAG) summary->has_key = true;
        if (flags & DISCARD_FLAG) continue;
        first = fmin(first, start);
        end = fmax(end, start + numbers[DURATION]);
        summary->frames++;
        summary->packet_size = (off_t)numbers[SIZE];
    }
    summary->seconds = (end - fmax(first, earliest)) * unit;
    free(line);
}

// Only the container's complaints count. A decoder's are no sign of damage, since ffmpeg tries it
// on whatever comes first. In a bare stream, the two have one name.
static bool logged_damage(const Ffmpeg *ffmpeg, const VideoSummary *summary) {
    bool is_bare = string_is(summary->container.text, summary->codec);
    char *pattern = string_format("^(\\[(in#0|%s)[^]]*\\] )?\\[(error|fatal)\\]|"
                                  "\\[warning\\] (file:/dev/stdin: )?corrupt input packet",
                                  is_bare ? "in#0" : summary->container.text);
    bool is_found = ffmpeg_find(ffmpeg, pattern).is_found;
    free(pattern);
    return is_found;
}

bool video_scan(FILE *file, const char *path, VideoSummary *summary, Error *error) {
    *summary = (VideoSummary){0};
    if (is_cut_gif(file)) return fail(error, DAMAGED);
    Ffmpeg *ffmpeg = video_start_ffmpeg(file, path, FFMPEG_TELLS_ALL " -noxerror",
                                        "-c copy -copyinkf -f framecrc pipe:1", error);
    if (!ffmpeg) return false;
    read_packet_list(ffmpeg_stream(ffmpeg, 1), summary);
    bool ok = ffmpeg_finish(ffmpeg, &(Error){0});
    summary->container = ffmpeg_find(ffmpeg, "Input #0, ([a-z0-9_]+)");
    summary->has_side_alpha = ffmpeg_find(ffmpeg, "  alpha_mode +: 1").is_found;
    if (string_is(summary->container.text, "yuv4mpegpipe") && is_cut_y4m(file, summary)) ok = false;
    if (logged_damage(ffmpeg, summary)) ok = false;
    if (!ok || !summary->frames || !summary->width) {
        bool is_piece = !summary->has_key && (ok || string_is(summary->container.text, "mpegts"));
        // No reader has spoken of a file that none of them knows.
        bool is_known = ffmpeg_find(ffmpeg, "Input #0|^\\[[a-z0-9_,]+ @ |End of file").is_found;
        ok = video_fail(ffmpeg, is_piece ? PIECE : is_known ? DAMAGED : UNKNOWN, error);
    }
    ffmpeg_destroy(ffmpeg);
    return ok;
}
