// Reads OpenEXR.
#include <motes/format.h>

extern "C" {
#include "exr/exr_write.h"
}

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace {

struct Input : Imf::IStream {
    FILE *stream;
    explicit Input(motes_file *file) : IStream(file->path), stream(file->stream) {}
    uint64_t tellg() override {
        return ftello(stream);
    }
    void seekg(uint64_t place) override {
        fseeko(stream, (off_t)place, SEEK_SET);
    }
    bool read(char *bytes, int count) override {
        if (fread(bytes, 1, count, stream) != (size_t)count) throw Iex::InputExc("It ends early.");
        return true;
    }
};

// The channels for red, green, blue and alpha: of no layer, of Blender's main one, or of the first
// that has colours. A file with none is grey.
std::array<std::string, 4> choose_channels(const Imf::ChannelList &channels) {
    std::set<std::string> layers;
    channels.layers(layers);
    std::vector<std::string> prefixes = {""};
    for (const std::string &layer : layers) {
        bool is_main = layer.find("Combined") != std::string::npos;
        prefixes.insert(is_main ? prefixes.begin() + 1 : prefixes.end(), layer + ".");
    }
    for (const std::string &start : prefixes)
        for (const char *name : {"R", "G", "B"})
            if (channels.findChannel(start + name))
                return {start + "R", start + "G", start + "B", start + "A"};
    return {channels.findChannel("Y") ? "Y" : channels.begin().name(), "", "", "A"};
}

int read_pixels(Input &input, motes_picture_in *in) {
    Imf::InputFile exr(input);
    const Imf::Header &header = exr.header();
    Imath::Box2i shown = header.displayWindow(), stored = header.dataWindow();
    if (!in->allocate(in, shown.size().x + 1, shown.size().y + 1, MOTES_PIXELS_FLOAT)) return 0;
    std::array<std::string, 4> names = choose_channels(header.channels());
    std::vector<Imath::V4f> row(stored.size().x + 1, {0, 0, 0, 1});
    Imf::FrameBuffer buffer;
    for (int c = 0; c < 4; c++) {
        char *origin = (char *)&row[0][c] - (ptrdiff_t)sizeof row[0] * stored.min.x;
        if (header.channels().findChannel(names[c]))
            buffer.insert(names[c], Imf::Slice(Imf::FLOAT, origin, sizeof row[0], 0));
    }
    exr.setFrameBuffer(buffer);
    // Only the library's other reader, which gives half floats, decodes luminance and chroma.
    std::optional<Imf::RgbaInputFile> chroma;
    std::vector<Imf::Rgba> halves(row.size());
    if (header.channels().findChannel("RY")) {
        input.seekg(0);
        chroma.emplace(input).setFrameBuffer(halves.data() - stored.min.x, 1, 0);
    }
    bool converts = !in->is_data && hasChromaticities(header);
    Imath::M44f to_srgb;
    if (converts) to_srgb = RGBtoXYZ(chromaticities(header), 1) * Imf::XYZtoRGB({}, 1);

    int left = std::max(shown.min.x, stored.min.x), right = std::min(shown.max.x, stored.max.x);
    int top = std::max(shown.min.y, stored.min.y), bottom = std::min(shown.max.y, stored.max.y);
    for (int y = top; y <= bottom; y++) {
        chroma ? chroma->readPixels(y) : exr.readPixels(y);
        auto *out = (Imath::V4f *)in->pixels + (size_t)(shown.max.y - y) * in->width;
        for (int x = left; x <= right; x++) {
            Imath::V4f pixel = row[x - stored.min.x];
            const Imf::Rgba &half = halves[x - stored.min.x];
            if (names[1].empty()) pixel.y = pixel.z = pixel.x;
            if (chroma) pixel = {half.r, half.g, half.b, half.a};
            if (converts) pixel = pixel * to_srgb;
            // The file's colours are multiplied by alpha.
            for (int c = 0; c < 3 && !in->is_data && pixel.w > 0; c++) pixel[c] /= pixel.w;
            out[x - shown.min.x] = pixel;
        }
    }
    return 1;
}

int open_picture(motes_file *file, motes_picture_in *in) try {
    // The library allocates by these sizes before motes can judge them.
    Imf::Header::setMaxImageSize(1 << 16, 1 << 16);
    Imf::Header::setMaxTileSize(1 << 13, 1 << 13);
    Input input(file);
    return read_pixels(input, in);
} catch (const std::exception &problem) {
    std::string cause = feof(file->stream) ? "it is cut short" : "it is damaged";
    if (strstr(problem.what(), "exceeds the maximum")) cause = "it is too large to decode";
    if (strstr(problem.what(), "deep") || strstr(problem.what(), "subsampling"))
        cause = "it is a kind of EXR that motes cannot read; save it as plain RGB";
    return file->fail(file, 0, (cause + " (" + problem.what() + ")").c_str());
}

} // namespace

MOTES_FORMAT(.extensions = ".exr", .description = "OpenEXR",
             .traits = MOTES_FORMAT_IS_LINEAR | MOTES_FORMAT_WRITES_IN_PARALLEL,
             .signature = "\x76\x2F\x31\x01", .open_picture = open_picture,
             .write_picture = exr_write);
