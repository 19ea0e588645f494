// Chooses the filters that turn a video's colours into sRGB. They are ones that every build of
// ffmpeg has, which zscale is not.
#include "video/video.h"

// Curves are expressions that turn a signal from 0 to 1, in ld(0), into light or back. Light is 1
// at white, which is 203 cd/m2 in HDR (ITU-R BT.2408). HLG and PQ are from ITU-R BT.2100, with HLG
// on a display of 1000 cd/m2 that applies its gamma to each channel.
static const char FROM_HLG[] = "1000/203*pow(if(lt(ld(0),0.5),ld(0)*ld(0)/3,"
                               "(exp((ld(0)-0.55991073)/0.17883277)+0.28466892)/12),1.2)";
static const char FROM_PQ[] = "st(0,pow(ld(0),1/78.84375));10000/203*"
                              "pow(max(ld(0)-0.8359375,0)/(18.8515625-18.6875*ld(0)),6.27739464)";
static const char FROM_SRGB[] = "if(lt(ld(0),0.04045),ld(0)/12.92,pow((ld(0)+0.055)/1.055,2.4))";
// Rounded to 8 bits, which leaves ffmpeg nothing to dither.
#define TO_SRGB "round(255*if(lt(ld(0),0.0031308),ld(0)*12.92,1.055*pow(ld(0),1/2.4)-0.055))/255"
// Light up to 0.75 is kept, and all that is brighter is eased into what is left below 1.
#define EASE_HIGHLIGHTS "st(0,if(lt(ld(0),0.75),ld(0),1-0.0625/(ld(0)-0.5)));"

// From linear light with these primaries to that of sRGB.
static const char FROM_BT2020[] =
    "1.6605:-0.5876:-0.0728:0:-0.1246:1.1329:-0.0083:0:-0.0182:-0.1006:1.1187";
static const char FROM_P3[] = "1.2249:-0.2249:0:0:-0.0421:1.0421:0:0:-0.0196:-0.0786:1.0983";

// Channels have 16 bits. `full_in` and `full_out` are what the greatest value stands for.
static void add_curve(Text *filters, const char *curve, int full_in, int full_out) {
    text_add(filters, ",lutrgb");
    for (const char *channel = "rgb"; *channel; channel++)
        text_format(filters, "%c%c='st(0,val/65535*%d);0.5+65535*min((%s)/%d,1)'",
                    *channel == 'r' ? '=' : ':', *channel, full_in, curve, full_out);
}

void video_color_filters(const Ffmpeg *shown, const VideoSummary *summary,
                         const motes_picture_in *picture, Text *filters) {
    text_format(filters, "scale=%u:%u:flags=bicubic+accurate_rnd+full_chroma_int", picture->width,
                picture->height);
    // Where a file names no matrix, ffmpeg takes BT.601, but players take BT.709 for HD. VP8 has
    // only BT.601.
    bool is_hd = summary->width >= 1280 || summary->height > 576;
    if (is_hd && !string_is(summary->codec, "vp8") &&
        ffmpeg_find(shown, " fmt:(yuv|yuyv|yvyu|uyvy|nv)").is_found &&
        ffmpeg_find(shown, " color_space:(unknown|reserved)").is_found)
        text_add(filters, ":in_color_matrix=bt709");
    if (picture->is_data) return;

    LogWords transfer = ffmpeg_find(shown, " color_trc:([a-z0-9-]+)");
    LogWords primaries = ffmpeg_find(shown, " color_primaries:([a-z0-9]+)");
    const char *hdr = NULL, *gamut = NULL;
    if (string_is(transfer.text, "arib-std-b67")) hdr = FROM_HLG;
    if (string_is(transfer.text, "smpte2084")) hdr = FROM_PQ;
    if (string_is(primaries.text, "smpte432")) gamut = FROM_P3;
    if (string_is(primaries.text, "bt2020") || (hdr && string_is(primaries.text, "unknown")))
        gamut = FROM_BT2020;
    if (!hdr && !gamut) return;
    int brightest = hdr ? 8 : 1; // More would leave too few steps for the shadows.
    text_add(filters, ",format=gbrap16le");
    add_curve(filters, hdr ? hdr : FROM_SRGB, 1, brightest);
    if (gamut) text_format(filters, ",colorchannelmixer=%s", gamut);
    add_curve(filters, hdr ? EASE_HIGHLIGHTS TO_SRGB : TO_SRGB, brightest, 1);
    text_add(filters, ",format=gbrap"); // Straight to packed bytes, ffmpeg would go by way of YUV.
}
