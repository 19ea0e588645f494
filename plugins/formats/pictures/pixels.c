#include "pictures/pixels.h"

#include "lib/srgb.h"

#include <lcms2.h>

enum { PRIMARIES_2020 = 9, PRIMARIES_P3 = 12 };
enum { TRANSFER_LINEAR = 8, TRANSFER_PQ = 16, TRANSFER_HLG = 18 };

struct Converter {
    motes_picture_in *in;
    size_t width, height, bands; // As the file has them.
    size_t colors;               // 1 for grey, 3 for RGB or 4 for CMYK. Any next band is alpha.
    VipsBandFormat format;
    float top; // The sample that stands for 1.
    bool is_radiance;
    int orientation;
    cmsHTRANSFORM transform; // From the file's profile, unless that is as good as sRGB.
    float *linear;           // Or else, for colours that become floats, the light of each level.
    void *row;               // Of the host's pixels, before they are turned upright.
};

static cmsHPROFILE create_profile(int primaries, bool is_linear) {
    cmsCIExyYTRIPLE corners = {{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}};
    if (primaries == PRIMARIES_P3)
        corners = (cmsCIExyYTRIPLE){{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
    if (primaries == PRIMARIES_2020)
        corners = (cmsCIExyYTRIPLE){{0.708, 0.292, 1}, {0.17, 0.797, 1}, {0.131, 0.046, 1}};
    const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    cmsToneCurve *curve =
        is_linear ? cmsBuildGamma(NULL, 1) : cmsBuildParametricToneCurve(NULL, 4, srgb);
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.329, 1}, &corners,
                                              (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

// Works in place on four channels: from bytes to sRGB, or from floats to linear light. It is null
// if the profile is not for such pixels, and viewers then ignore the profile too.
static cmsHTRANSFORM create_transform(cmsHPROFILE from, size_t colors, bool has_floats) {
    uint32_t space = colors == 1 ? PT_GRAY : colors == 3 ? PT_RGB : PT_CMYK;
    uint32_t type = COLORSPACE_SH(space) | CHANNELS_SH((uint32_t)colors) |
                    EXTRA_SH(4 - (uint32_t)colors) | FLOAT_SH(has_floats ? 1U : 0U) |
                    BYTES_SH(has_floats ? 4U : 1U);
    cmsHPROFILE to = create_profile(0, has_floats);
    cmsHTRANSFORM transform = cmsCreateTransform(
        from, type, to, has_floats ? TYPE_RGBA_FLT : TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC,
        cmsFLAGS_BLACKPOINTCOMPENSATION | (has_floats ? cmsFLAGS_NONEGATIVES : 0));
    cmsCloseProfile(to);
    return transform;
}

// Most profiles are some maker's sRGB, which would only cost time and add errors of rounding.
static bool is_srgb(cmsHPROFILE profile) {
    uint8_t before[] = {200, 90, 90, 0, 90, 200, 90, 0, 90, 90, 200, 0, 12, 12, 12, 0};
    uint8_t after[sizeof before] = {0};
    cmsHTRANSFORM transform = create_transform(profile, 3, false);
    if (!transform) return false;
    cmsDoTransform(transform, before, after, sizeof before / 4);
    cmsDeleteTransform(transform);
    for (size_t i = 0; i < sizeof before; i++)
        if (abs(after[i] - before[i]) > 1) return false;
    return true;
}

static void prepare_colors(Converter *converter, VipsImage *image, Tags tags) {
    bool has_floats = converter->in->format == MOTES_PIXELS_FLOAT;
    bool has_levels = converter->format != VIPS_FORMAT_FLOAT && !converter->is_radiance;
    const void *icc = NULL;
    size_t size = 0;
    cmsHPROFILE profile = NULL;
    if (vips_image_get_typeof(image, VIPS_META_ICC_NAME) &&
        vips_image_get_blob(image, VIPS_META_ICC_NAME, &icc, &size) == 0)
        profile = cmsOpenProfileFromMem(icc, (uint32_t)size);
    else if (tags.primaries == PRIMARIES_P3 || tags.primaries == PRIMARIES_2020)
        profile = create_profile(tags.primaries, tags.transfer == TRANSFER_LINEAR);
    if (profile && !(has_levels && is_srgb(profile)))
        converter->transform = create_transform(profile, converter->colors, has_floats);
    if (profile) cmsCloseProfile(profile);
    if (converter->transform || !has_floats || !has_levels) return;

    converter->linear = memory_new(((size_t)converter->top + 1) * sizeof(float));
    for (size_t i = 0; i <= (size_t)converter->top; i++) {
        double level = (double)i / converter->top;
        converter->linear[i] =
            (float)(tags.gamma > 0 ? pow(level, tags.gamma) : srgb_to_linear(level));
    }
}

Converter *converter_create(motes_file *file, motes_picture_in *in, VipsImage *image, Tags tags) {
    if (vips_image_get_typeof(image, VIPS_META_ICC_NAME)) tags.transfer = 0;
    if (tags.transfer == TRANSFER_LINEAR) tags.gamma = 1;
    if (!in->is_data && (tags.transfer == TRANSFER_PQ || tags.transfer == TRANSFER_HLG)) {
        file->fail(file, 0, "its colours are PQ or HLG, for an HDR screen; save it as SDR or EXR");
        return NULL;
    }
    Converter converter = {.in = in,
                           .width = (size_t)image->Xsize,
                           .height = (size_t)vips_image_get_page_height(image),
                           .bands = (size_t)image->Bands,
                           .colors = image->Bands < 3 ? 1 : 3,
                           .format = image->BandFmt,
                           .top = (float)vips_image_get_format_max(image->BandFmt),
                           .is_radiance = image->Coding == VIPS_CODING_RAD,
                           .orientation = tags.orientation ? tags.orientation
                                                           : vips_image_get_orientation(image)};
    if (image->Type == VIPS_INTERPRETATION_CMYK && image->Bands >= 4) converter.colors = 4;
    if (image->BandFmt == VIPS_FORMAT_FLOAT) converter.top = 1;

    uint32_t width = (uint32_t)converter.width, height = (uint32_t)converter.height;
    uint32_t format = MOTES_PIXELS_FLOAT;
    if (converter.orientation >= 5) SWAP(width, height);
    bool has_bytes = image->BandFmt == VIPS_FORMAT_UCHAR && !converter.is_radiance;
    if (has_bytes && tags.gamma == 0) format = MOTES_PIXELS_SRGB8;
    if (has_bytes && in->is_data) format = MOTES_PIXELS_DATA8;
    if (image->BandFmt == VIPS_FORMAT_USHORT && in->is_data) format = MOTES_PIXELS_DATA16;
    if (!in->allocate(in, width, height, format)) return NULL;
    converter.row = memory_new(converter.width * sizeof(float[4]));
    if (!in->is_data) prepare_colors(&converter, image, tags);
    return memory_copy(&converter, sizeof converter);
}

void converter_destroy(Converter *converter) {
    if (!converter) return;
    if (converter->transform) cmsDeleteTransform(converter->transform);
    free(converter->linear);
    free(converter->row);
    free(converter);
}

static void convert_bytes(const Converter *converter, const uint8_t *row) {
    size_t width = converter->width, bands = converter->bands, colors = converter->colors;
    uint8_t(*out)[4] = converter->row;
    for (size_t x = 0, step = colors > 1; x < width; x++) {
        const uint8_t *in = row + x * bands;
        memcpy(out[x], (uint8_t[]){in[0], in[step], in[2 * step], in[colors - 1]}, 4);
    }
    if (converter->transform) cmsDoTransform(converter->transform, out, out, (uint32_t)width);
    // Without a profile, the colour of inks is only an estimate.
    for (size_t x = 0; colors == 4 && !converter->transform && x < width; x++)
        for (int c = 0; c < 3; c++)
            out[x][c] = (uint8_t)(((255 - out[x][c]) * (255 - out[x][3]) + 127) / 255);
    for (size_t x = 0; x < width; x++) out[x][3] = bands > colors ? row[x * bands + colors] : 255;
}

static inline float sample(VipsBandFormat format, const void *row, size_t index) {
    if (format == VIPS_FORMAT_FLOAT) return ((const float *)row)[index];
    if (format == VIPS_FORMAT_USHORT) return ((const uint16_t *)row)[index];
    return ((const uint8_t *)row)[index];
}

// As convert_bytes, for a picture of floats or of 16 bits.
static void convert_deep(const Converter *converter, const uint8_t *row) {
    size_t width = converter->width, bands = converter->bands, colors = converter->colors;
    VipsBandFormat format = converter->format;
    float(*out)[4] = converter->row, top = converter->top;
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0; c < 4; c++)
            out[x][c] = sample(format, row, x * bands + MIN(c, colors - 1));
    if (converter->transform) {
        float scale = (colors == 4 ? 100.0F : 1.0F) / top; // LittleCMS takes inks as percentages.
        for (size_t i = 0; i < 4 * width; i++) out[i / 4][i % 4] *= scale;
        cmsDoTransform(converter->transform, out, out, (uint32_t)width);
    }
    for (size_t x = 0; x < width; x++) {
        float *pixel = out[x];
        float alpha = bands > colors ? sample(format, row, x * bands + colors) : top;
        for (int c = 0; colors == 4 && !converter->transform && c < 3; c++)
            pixel[c] = (top - pixel[c]) * (top - pixel[3]) / top;
        for (int c = 0; converter->linear && c < 3; c++)
            pixel[c] = converter->linear[(int)pixel[c]];
        // Radiance's fourth byte is an exponent. libvips would add half a level to each colour.
        for (int c = 0; converter->is_radiance && c < 3; c++)
            pixel[c] = alpha > 0 ? ldexpf(pixel[c], (int)alpha - 136) : 0;
        pixel[3] = converter->is_radiance ? 1 : alpha / top;
        if (converter->in->format != MOTES_PIXELS_DATA16) continue;
        uint16_t levels[] = {(uint16_t)pixel[0], (uint16_t)pixel[1], (uint16_t)pixel[2],
                             (uint16_t)alpha};
        memcpy((char *)out + x * sizeof levels, levels,
               sizeof levels); // Over pixels that are done.
    }
}

void converter_put_row(const Converter *converter, const uint8_t *row, int y) {
    const motes_picture_in *in = converter->in;
    size_t size = in->format == MOTES_PIXELS_FLOAT ? 16 : in->format == MOTES_PIXELS_DATA16 ? 8 : 4;
    if (size == 4) convert_bytes(converter, row);
    if (size > 4) convert_deep(converter, row);

    // The orientation says which corner the file starts in, and whether its rows run down.
    int orientation = converter->orientation;
    ptrdiff_t along = (ptrdiff_t)size, across = along * in->width;
    char *out = in->pixels;
    if (orientation % 4 >= 2) { // From the right.
        out += along * (in->width - 1);
        along = -along;
    }
    if ((orientation - 1) % 4 < 2) { // From the top.
        out += across * (in->height - 1);
        across = -across;
    }
    if (orientation >= 5) SWAP(along, across);
    size_t run = along == (ptrdiff_t)size ? converter->width : 1;
    for (size_t x = 0; x < converter->width; x += run)
        memcpy(out + y * across + (ptrdiff_t)x * along, (char *)converter->row + x * size,
               run * size);
}
