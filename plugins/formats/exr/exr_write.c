// Writes OpenEXR with its ZIP compression. Each core deflates a block of rows with ISA-L, which is
// several times as quick as the library's own zlib, and the library lays out the file.
#include "exr/exr_write.h"

#include "lib/deflate.h"
#include "lib/memory.h"
#include "lib/parallel.h"

#include <openexr.h>

enum { BLOCK_ROWS = 16, PIXEL_BYTES = 8, LEAST_SHARE = 1 << 16 };

typedef struct {
    size_t width, rows;
    uint16_t *halves; // As the picture gives them, and then as the file holds them.
    uint8_t *differences, *deflated;
    size_t size; // Of `deflated`.
} Block;

// A row has its channels one after another, in the order of their names.
static void part_channels(const Block *block, uint16_t *out) {
    for (const uint16_t *row = block->halves; row < block->halves + 4 * block->width * block->rows;
         row += 4 * block->width)
        for (size_t channel = 4; channel-- > 0;)
            for (size_t x = 0; x < block->width; x++) *out++ = row[4 * x + channel];
}

// The low bytes come first, and then the high. Each is written as its difference from the last.
static void predict(const uint16_t *restrict halves, size_t count, uint8_t *restrict out) {
    out[0] = (uint8_t)halves[0];
    out[count] = (uint8_t)((halves[0] >> 8) - halves[count - 1] + 128);
    for (size_t i = 1; i < count; i++) {
        out[i] = (uint8_t)(halves[i] - halves[i - 1] + 128);
        out[count + i] = (uint8_t)((halves[i] >> 8) - (halves[i - 1] >> 8) + 128);
    }
}

static void compress(void *item) {
    Block *block = item;
    size_t size = PIXEL_BYTES * block->width * block->rows;
    part_channels(block, (uint16_t *)block->deflated);
    predict((uint16_t *)block->deflated, size / 2, block->differences);
    block->size = deflate_bytes(block->differences, (uint32_t)size, DEFLATE_ZLIB, block->deflated,
                                (uint32_t)size);
    if (block->size) return;
    // A block that would not shrink is stored as it is, which a reader tells by its size.
    block->size = size;
    part_channels(block, (uint16_t *)block->deflated);
}

static exr_result_t write_blocks(exr_context_t exr, motes_picture_out *out, Block *blocks,
                                 size_t most) {
    exr_result_t result = EXR_ERR_SUCCESS;
    for (uint32_t row = 0; row < out->height && !result;) {
        uint32_t first = row;
        size_t count = 0;
        for (; count < most && row < out->height; count++) {
            Block *block = &blocks[count];
            for (block->rows = 0; block->rows < BLOCK_ROWS && row < out->height;
                 block->rows++, row++)
                memcpy(block->halves + 4 * block->width * block->rows, out->next_row(out),
                       PIXEL_BYTES * block->width);
        }
        parallel_each(compress, blocks, count, sizeof *blocks);
        for (size_t i = 0; i < count && !result; i++)
            result = exr_write_scanline_chunk(exr, 0, (int)(first + i * BLOCK_ROWS),
                                              blocks[i].deflated, blocks[i].size);
    }
    return result;
}

static exr_result_t write_rows(exr_context_t exr, motes_picture_out *out) {
    size_t count = parallel_shares((size_t)out->width * out->height, LEAST_SHARE);
    size_t size = (size_t)PIXEL_BYTES * BLOCK_ROWS * out->width;
    Block *blocks = memory_new(count * sizeof *blocks);
    for (size_t i = 0; i < count; i++)
        blocks[i] = (Block){out->width, 0, memory_new(size), memory_new(size), memory_new(size)};
    exr_result_t result = write_blocks(exr, out, blocks, count);
    for (size_t i = 0; i < count; i++) {
        free(blocks[i].halves);
        free(blocks[i].differences);
        free(blocks[i].deflated);
    }
    free(blocks);
    return result;
}

// The host looks for errors in the stream.
static int64_t write_bytes(exr_const_context_t exr, void *stream, const void *bytes, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)exr, (void)report;
    if ((uint64_t)ftello(stream) != offset) fseeko(stream, (off_t)offset, SEEK_SET);
    fwrite(bytes, 1, size, stream);
    return (int64_t)size;
}

int exr_write(motes_file *file, motes_picture_out *out) {
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = file->stream;
    settings.write_fn = write_bytes;
    exr_context_t exr = NULL;
    exr_result_t result = exr_start_write(&exr, file->path, EXR_WRITE_FILE_DIRECTLY, &settings);
    if (!result) result = exr_add_part(exr, NULL, EXR_STORAGE_SCANLINE, &(int){0});
    if (!result)
        result = exr_initialize_required_attr_simple(exr, 0, (int32_t)out->width,
                                                     (int32_t)out->height, EXR_COMPRESSION_ZIP);
    for (const char *name = "ABGR"; *name && !result; name++)
        result = exr_add_channel(exr, 0, (char[]){*name, 0}, EXR_PIXEL_HALF,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    if (!result) result = exr_write_header(exr);
    if (!result) result = write_rows(exr, out);
    exr_finish(&exr);
    return !result || (file->fail)(file, 0, exr_get_default_error_message(result));
}
