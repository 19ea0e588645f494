#include "base/file.h"
#include "parts/points/batches.h"
#include "run/snapshot_format.h"

#include <string.h>

// A stream that keeps the checksum of what has been written since the last one.
typedef struct {
    FILE *stream;
    XXH3_state_t *hash;
} Output;

static void put(Output *out, const void *bytes, size_t size) {
    if (!size) return;
    XXH3_64bits_update(out->hash, bytes, size);
    fwrite(bytes, 1, size, out->stream);
}

static void put_checksum(Output *out) {
    uint64_t checksum = XXH3_64bits_digest(out->hash);
    XXH3_64bits_reset(out->hash);
    fwrite(&checksum, sizeof checksum, 1, out->stream);
}

// The chunk's name, facts and fields, as strings that each end with a NUL.
static Text describe(const Chunk *chunk) {
    Text text = {0};
    text_add_bytes(&text, chunk->name, strlen(chunk->name) + 1);
    array_each (fact, &chunk->facts) {
        text_add_bytes(&text, fact->name, strlen(fact->name) + 1);
        text_add_bytes(&text, fact->value, strlen(fact->value) + 1);
    }
    const Layout *layout = &chunk->rows.layout;
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
        const char *type = type_name_with_columns(field->type, field->columns);
        text_add_bytes(&text, field->name, strlen(field->name) + 1);
        text_add_bytes(&text, type, strlen(type) + 1);
        text_format(&text, "%u", field->absent);
        text_add_bytes(&text, "", 1);
    }
    return text;
}

static bool put_chunk(Output *out, const char *path, Chunk *chunk, Error *error) {
    Text text = describe(chunk);
    size_t row_size = sizeof(Word) * chunk->rows.layout.words;
    ChunkHeader header = {
        .fact_count = (uint32_t)chunk->facts.count,
        .field_count = chunk->rows.layout.count,
        .text_size = (uint32_t)text.length,
        .row_count = chunk->rows.count,
        .contents_size = chunk->block ? chunk->block->size : row_size * chunk->rows.count,
    };
    bool ok = snapshot_check_text(path, chunk->facts.count, text.length, error);
    put(out, &header, sizeof header);
    put(out, text.data, text.length);
    put_checksum(out);
    text_free(&text);
    if (chunk->block) put(out, chunk->block->bytes, chunk->block->size);
    Batches batch = {.rows = &chunk->rows, .out = out->stream};
    while (ok && row_size && batches_next(&batch, error))
        put(out, batch.words, row_size * batch.count);
    put_checksum(out);
    return ok && !batch.failed;
}

bool snapshot_save(const char *path, Snapshot *snapshot, Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) return false;
    Output out = {new_file_write_behind(&file), snapshot_new_hash()};
    FileHeader header = {.version = SNAPSHOT_VERSION, .count = (uint32_t)snapshot->chunks.count};
    memcpy(header.magic, SNAPSHOT_MAGIC, sizeof header.magic);
    put(&out, &header, sizeof header);
    bool ok = true;
    array_each (chunk, &snapshot->chunks) ok = ok && put_chunk(&out, path, chunk, error);
    XXH3_freeState(out.hash);
    return new_file_close(&file, ok, error);
}
