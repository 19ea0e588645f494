#include "base/file.h"
#include "base/number.h"
#include "run/snapshot_format.h"

#include <inttypes.h>
#include <string.h>

XXH3_state_t *snapshot_new_hash(void) {
    XXH3_state_t *hash = XXH3_createState();
    if (!hash) abort();
    XXH3_64bits_reset(hash);
    return hash;
}

bool snapshot_check_text(const char *path, uint64_t fact_count, uint64_t text_size, Error *error) {
    return (text_size <= SNAPSHOT_TEXT_LIMIT && fact_count <= SNAPSHOT_MOST_FACTS) ||
           fail_at(error, path, 0, "its settings pass the limit of %d values or %s",
                   SNAPSHOT_MOST_FACTS, number_bytes(SNAPSHOT_TEXT_LIMIT).text);
}

bool snapshot_fail_corrupt(const SnapshotReader *reader, const char *why, Error *error) {
    return fail_at(error, reader->path, 0, "it is corrupt: %s", why);
}

static bool get_into(SnapshotReader *reader, XXH3_state_t *hash, void *bytes, size_t size,
                     Error *error) {
    if (fread(bytes, 1, size, reader->stream) != size)
        return fail_at(error, reader->path, 0, "it is truncated");
    XXH3_64bits_update(hash, bytes, size);
    return true;
}

static bool compare_checksum(SnapshotReader *reader, XXH3_state_t *hash, const char *what,
                             Error *error) {
    uint64_t expected = XXH3_64bits_digest(hash), stored = 0;
    if (!get_into(reader, hash, &stored, sizeof stored, error)) return false;
    XXH3_64bits_reset(hash);
    return stored == expected || fail_at(error, reader->path, 0,
                                         "it is corrupt: the checksum of %s does not match", what);
}

bool snapshot_get(SnapshotReader *reader, void *bytes, size_t size, Error *error) {
    return get_into(reader, reader->hash, bytes, size, error);
}

bool snapshot_get_checksum(SnapshotReader *reader, const char *what, Error *error) {
    return compare_checksum(reader, reader->hash, what, error);
}

// So that a false size is refused before any memory is set aside for it.
static bool check_room(SnapshotReader *reader, uint64_t size, Error *error) {
    uint64_t left = reader->size - MIN((uint64_t)ftello(reader->stream), reader->size);
    return size <= left ||
           fail_at(error, reader->path, 0,
                   "it is truncated: %" PRIu64 " more bytes should follow, but only %" PRIu64 " do",
                   size, left);
}

bool snapshot_get_block(SnapshotReader *reader, uint64_t size, Chunk *chunk, Error *error) {
    if (size > SNAPSHOT_BLOCK_LIMIT)
        return fail_at(error, reader->path, 0, "its plugin data is larger than the limit of %s",
                       number_bytes(SNAPSHOT_BLOCK_LIMIT).text);
    if (!check_room(reader, size, error)) return false;
    chunk->block = block_create(NULL, size);
    return snapshot_get(reader, chunk->block->bytes, size, error);
}

static bool read_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    RowsInFile *place = rows->context;
    size_t row_size = sizeof(Word) * rows->layout.words;
    if (!count) return true;
    fseeko(place->reader->stream, (off_t)(place->start + row_size * first), SEEK_SET);
    return get_into(place->reader, place->hash, out, row_size * count, error) &&
           (first + count < rows->count ||
            compare_checksum(place->reader, place->hash, "its particles or cells", error));
}

bool snapshot_skip_rows(SnapshotReader *reader, Chunk *chunk, Error *error) {
    Rows *rows = &chunk->rows;
    if (!rows->count) return fail_at(error, reader->path, 0, "it holds no particles");
    uint64_t size = sizeof(Word) * rows->layout.words * rows->count + sizeof(uint64_t);
    if (!check_room(reader, size, error)) return false;
    RowsInFile place = {reader, (uint64_t)ftello(reader->stream), snapshot_new_hash()};
    rows->context = memory_copy(&place, sizeof place);
    rows->read = read_rows;
    fseeko(reader->stream, (off_t)size, SEEK_CUR);
    return true;
}

Chunk *snapshot_add_chunk(SnapshotReader *reader, const char *name) {
    array_push(&reader->snapshot.chunks, (Chunk){.name = string_copy(name)});
    return &reader->snapshot.chunks.items[reader->snapshot.chunks.count - 1];
}

// Null if the text ends first.
static const char *next_string(const char **text, const char *end) {
    const char *string = *text, *nul = memchr(string, '\0', (size_t)(end - string));
    if (nul) *text = nul + 1;
    return nul ? string : NULL;
}

bool snapshot_parse_facts(const char **text, const char *end, uint32_t count, Pairs *facts) {
    while (facts->count < count) {
        const char *name = next_string(text, end), *value = next_string(text, end);
        if (!value) return false;
        array_push(facts, (Pair){.name = string_copy(name), .value = string_copy(value)});
    }
    return true;
}

bool snapshot_add_field(Layout *layout, const char *name, const char *type, unsigned long absent) {
    Type parsed;
    uint32_t columns = 0;
    if (!type_parse_with_columns(type, &parsed, &columns) || absent >> parsed.width) return false;
    Field *field = layout_add(layout, name, parsed);
    if (!field) return false;
    field->absent = (uint32_t)absent;
    field->columns = columns;
    return true;
}

// Adds the chunk that the text describes. Null if the text is malformed.
static Chunk *parse_description(SnapshotReader *reader, const ChunkHeader *header,
                                const char *text) {
    const char *end = text + header->text_size, *name = next_string(&text, end);
    if (!name || snapshot_find(&reader->snapshot, name)) return NULL;
    Chunk *chunk = snapshot_add_chunk(reader, name);
    if (!snapshot_parse_facts(&text, end, header->fact_count, &chunk->facts)) return NULL;
    for (uint32_t i = 0; i < header->field_count; i++) {
        const char *field = next_string(&text, end), *type = next_string(&text, end),
                   *absent = next_string(&text, end);
        if (!absent ||
            !snapshot_add_field(&chunk->rows.layout, field, type, strtoul(absent, NULL, 10)))
            return NULL;
    }
    chunk->rows.count = header->row_count;
    bool fits =
        !header->field_count ||
        header->contents_size == sizeof(Word) * chunk->rows.layout.words * chunk->rows.count;
    return text == end && fits ? chunk : NULL;
}

static bool get_chunk(SnapshotReader *reader, Error *error) {
    ChunkHeader header;
    if (!snapshot_get(reader, &header, sizeof header, error) ||
        !snapshot_check_text(reader->path, header.fact_count, header.text_size, error))
        return false;
    char *text = memory_new(header.text_size);
    bool ok = snapshot_get(reader, text, header.text_size, error) &&
              snapshot_get_checksum(reader, "a chunk's description", error);
    Chunk *chunk = ok ? parse_description(reader, &header, text) : NULL;
    free(text);
    if (!chunk) return ok && snapshot_fail_corrupt(reader, "a chunk is malformed", error);
    if (header.field_count) return snapshot_skip_rows(reader, chunk, error);
    return snapshot_get_block(reader, header.contents_size, chunk, error) &&
           snapshot_get_checksum(reader, "a chunk's bytes", error);
}

static bool get_chunks(SnapshotReader *reader, Error *error) {
    FileHeader header = {0};
    size_t got = fread(&header, 1, sizeof header, reader->stream);
    XXH3_64bits_update(reader->hash, &header, got);
    if (!got || memcmp(header.magic, SNAPSHOT_MAGIC, MIN(got, sizeof header.magic)) != 0)
        return fail_at(error, reader->path, 0, "it is not a motes snapshot");
    if (got < sizeof header) return fail_at(error, reader->path, 0, "it is truncated");
    if (header.version > SNAPSHOT_VERSION)
        return fail_at(error, reader->path, 0,
                       "it is a version %" PRIu32 " snapshot, and this motes reads "
                       "up to version %d; use a newer motes",
                       header.version, SNAPSHOT_VERSION);
    if (!header.version) return snapshot_fail_corrupt(reader, "its version is 0", error);
    if (header.version == 1) return snapshot_read_version_1(reader, header.count, error);
    if (header.count > SNAPSHOT_MOST_CHUNKS)
        return fail_at(error, reader->path, 0, "it has %" PRIu32 " chunks; the limit is %d",
                       header.count, SNAPSHOT_MOST_CHUNKS);
    for (uint32_t i = 0; i < header.count; i++)
        if (!get_chunk(reader, error)) return false;
    return true;
}

Snapshot *snapshot_open(const char *path, Error *error) {
    uint64_t size = 0;
    FILE *stream = file_open(path, &size, error);
    if (!stream) return NULL;
    SnapshotReader *reader = memory_new(sizeof *reader);
    *reader = (SnapshotReader){
        .path = string_copy(path), .stream = stream, .size = size, .hash = snapshot_new_hash()};
    if (get_chunks(reader, error) &&
        ((uint64_t)ftello(stream) == size ||
         snapshot_fail_corrupt(reader, "it goes on past its end", error)))
        return &reader->snapshot;
    snapshot_close(&reader->snapshot);
    return NULL;
}

void snapshot_close(Snapshot *snapshot) {
    if (!snapshot) return;
    SnapshotReader *reader = (SnapshotReader *)snapshot;
    array_each (chunk, &snapshot->chunks) {
        RowsInFile *place = chunk->rows.context;
        if (place) XXH3_freeState(place->hash);
        free(place);
        free((char *)chunk->name);
        pairs_free(&chunk->facts);
        block_release(chunk->block);
    }
    array_free(&snapshot->chunks);
    fclose(reader->stream);
    XXH3_freeState(reader->hash);
    free(reader->path);
    free(reader);
}

static bool verify_rows(Rows *rows, Error *error) {
    uint32_t batch = MIN(rows_batch(&rows->layout), rows->count);
    Word *words = memory_new(sizeof(Word) * rows->layout.words * batch);
    bool ok = true;
    for (uint32_t first = 0; ok && first < rows->count; first += batch) {
        batch = MIN(batch, rows->count - first);
        ok = rows->read(rows, first, batch, words, error);
    }
    free(words);
    return ok;
}

bool snapshot_verify(const char *path, Error *error) {
    Snapshot *snapshot = snapshot_open(path, error);
    if (!snapshot) return false;
    bool ok = true;
    array_each (chunk, &snapshot->chunks)
        if (ok && chunk->rows.read) ok = verify_rows(&chunk->rows, error);
    snapshot_close(snapshot);
    return ok;
}

Chunk *snapshot_find(const Snapshot *snapshot, const char *name) {
    array_each (chunk, &snapshot->chunks)
        if (string_is(chunk->name, name)) return chunk;
    return NULL;
}
