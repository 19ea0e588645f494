#include "lib/deflate.h"

#include "lib/memory.h"

#include <isa-l/igzip_lib.h>

uint32_t deflate_bytes(const uint8_t *in, uint32_t size, DeflateForm form, uint8_t *out,
                       uint32_t room) {
    struct isal_zstream *stream = memory_new(sizeof *stream);
    isal_deflate_init(stream);
    stream->level = 2;
    stream->level_buf = memory_new(ISAL_DEF_LVL2_DEFAULT);
    stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream->gzip_flag = form == DEFLATE_ZLIB ? IGZIP_ZLIB : IGZIP_DEFLATE;
    stream->next_in = (uint8_t *)in;
    stream->next_out = out;
    stream->avail_out = room;
    // If ISA-L's main loop meets the first byte, it hashes the stream's address in place of some of
    // the data, and its output then varies from run to run. A few bytes alone take another path.
    uint32_t opening = MIN(size, 8);
    stream->avail_in = opening;
    stream->flush = SYNC_FLUSH;
    isal_deflate(stream);

    stream->avail_in += size - opening;
    stream->end_of_stream = form != DEFLATE_PIECE;
    stream->flush = form == DEFLATE_PIECE ? SYNC_FLUSH : NO_FLUSH;
    uint32_t written = isal_deflate(stream) == COMP_OK && stream->avail_out ? stream->total_out : 0;
    free(stream->level_buf);
    free(stream);
    return written;
}
