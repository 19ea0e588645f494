#include "run/snapshot.h"

#include "base/new_file.h"
#include "lib/number.h"
#include "lib/parallel.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define MAGIC "\x89MOTES\r\n"

enum {
    VERSION = 2,
    MOST_CHUNKS = 1024,
    MOST_FACTS = 1 << 16,
    TEXT_LIMIT = 16 << 20,
};

// These two are bytes of the file.
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t count; // Of chunks, or in version 1 of particles.
} FileHeader;

typedef struct {
    uint32_t fact_count, field_count, text_size, row_count;
    uint64_t contents_size;
} ChunkHeader;

// Where a chunk's rows are, and the checksum of those that have been read.
typedef struct {
    struct SnapshotReader *reader;
    uint64_t start;
    XXH3_state_t *hash;
} RowsInFile;

typedef struct SnapshotReader {
    Snapshot snapshot; // First, so that snapshot_close finds the rest.
    char *path;
    FILE *stream;
    uint64_t size;
    XXH3_state_t *hash; // Of what has been read since the last checksum.
} SnapshotReader;

static XXH3_state_t *new_hash(void) {
    XXH3_state_t *hash = XXH3_createState();
    if (!hash) abort();
    XXH3_64bits_reset(hash);
    return hash;
}

static bool check_text(const char *path, uint64_t fact_count, uint64_t text_size, Error *error) {
    if (text_size <= TEXT_LIMIT && fact_count <= MOST_FACTS) return true;
    return fail_at(error, path, 0, "its settings pass the limit of %d values or %s", MOST_FACTS,
                   number_bytes(TEXT_LIMIT).text);
}

// Writing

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
    bool ok = check_text(path, chunk->facts.count, text.length, error);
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
    Output out = {new_file_write_behind(&file), new_hash()};
    FileHeader header = {.version = VERSION, .count = (uint32_t)snapshot->chunks.count};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    put(&out, &header, sizeof header);
    bool ok = true;
    array_each (chunk, &snapshot->chunks)
        if (ok) ok = put_chunk(&out, path, chunk, error);
    XXH3_freeState(out.hash);
    return new_file_close(&file, ok, error);
}

// Reading. Each `get` goes on from where the last left off.

static bool fail_corrupt(const SnapshotReader *reader, const char *why, Error *error) {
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
    if (stored == expected) return true;
    return fail_at(error, reader->path, 0, "it is corrupt: the checksum of %s does not match",
                   what);
}

static bool get(SnapshotReader *reader, void *bytes, size_t size, Error *error) {
    return get_into(reader, reader->hash, bytes, size, error);
}

// `what` is what the checksum covers, for the message.
static bool get_checksum(SnapshotReader *reader, const char *what, Error *error) {
    return compare_checksum(reader, reader->hash, what, error);
}

// So that a false size is refused before any memory is set aside for it.
static bool check_room(SnapshotReader *reader, uint64_t size, Error *error) {
    uint64_t left = reader->size - MIN((uint64_t)ftello(reader->stream), reader->size);
    if (size <= left) return true;
    return fail_at(error, reader->path, 0,
                   "it is truncated: %" PRIu64 " more bytes should follow, but only %" PRIu64 " do",
                   size, left);
}

static bool get_block(SnapshotReader *reader, uint64_t size, Chunk *chunk, Error *error) {
    if (size > SNAPSHOT_BLOCK_LIMIT)
        return fail_at(error, reader->path, 0, "its plugin data is larger than the limit of %s",
                       number_bytes(SNAPSHOT_BLOCK_LIMIT).text);
    if (!check_room(reader, size, error)) return false;
    chunk->block = block_create(NULL, size);
    return get(reader, chunk->block->bytes, size, error);
}

static bool read_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    RowsInFile *place = rows->context;
    size_t row_size = sizeof(Word) * rows->layout.words;
    if (!count) return true;
    FILE *stream = place->reader->stream;
    if (!parallel_read(out, fileno(stream), place->start + row_size * first, row_size * count))
        return fail_at(error, place->reader->path, 0, "it is truncated");
    XXH3_64bits_update(place->hash, out, row_size * count);
    if (first + count < rows->count) return true;
    fseeko(stream, (off_t)(place->start + row_size * rows->count), SEEK_SET);
    return compare_checksum(place->reader, place->hash, "its particles or cells", error);
}

// Skips the rows that the chunk describes, and their checksum, leaving them to be read later.
static bool skip_rows(SnapshotReader *reader, Chunk *chunk, Error *error) {
    Rows *rows = &chunk->rows;
    if (!rows->count) return fail_at(error, reader->path, 0, "it holds no particles");
    uint64_t size = sizeof(Word) * rows->layout.words * rows->count + sizeof(uint64_t);
    if (!check_room(reader, size, error)) return false;
    RowsInFile place = {reader, (uint64_t)ftello(reader->stream), new_hash()};
    rows->context = memory_copy(&place, sizeof place);
    rows->read = read_rows;
    fseeko(reader->stream, (off_t)size, SEEK_CUR);
    return true;
}

// The result is valid until the next chunk is added.
static Chunk *add_chunk(SnapshotReader *reader, const char *name) {
    array_push(&reader->snapshot.chunks, (Chunk){.name = string_copy(name)});
    return &reader->snapshot.chunks.items[reader->snapshot.chunks.count - 1];
}

// Null if the text ends first.
static const char *next_string(const char **text, const char *end) {
    const char *string = *text, *nul = memchr(string, '\0', (size_t)(end - string));
    if (nul) *text = nul + 1;
    return nul ? string : NULL;
}

// Reads `count` names and values from text in which each ends with a NUL, and moves `*text` on.
static bool parse_facts(const char **text, const char *end, uint32_t count, Pairs *facts) {
    while (facts->count < count) {
        const char *name = next_string(text, end), *value = next_string(text, end);
        if (!value) return false;
        array_push(facts, (Pair){.name = string_copy(name), .value = string_copy(value)});
    }
    return true;
}

static bool add_field(Layout *layout, const char *name, const char *type, unsigned long absent) {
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
    Chunk *chunk = add_chunk(reader, name);
    if (!parse_facts(&text, end, header->fact_count, &chunk->facts)) return NULL;
    for (uint32_t i = 0; i < header->field_count; i++) {
        const char *field = next_string(&text, end), *type = next_string(&text, end),
                   *absent = next_string(&text, end);
        if (!absent || !add_field(&chunk->rows.layout, field, type, strtoul(absent, NULL, 10)))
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
    if (!get(reader, &header, sizeof header, error) ||
        !check_text(reader->path, header.fact_count, header.text_size, error))
        return false;
    char *text = memory_new(header.text_size);
    bool ok = get(reader, text, header.text_size, error) &&
              get_checksum(reader, "a chunk's description", error);
    Chunk *chunk = ok ? parse_description(reader, &header, text) : NULL;
    free(text);
    if (!ok) return false;
    if (!chunk) return fail_corrupt(reader, "a chunk is malformed", error);
    if (header.field_count) return skip_rows(reader, chunk, error);
    return get_block(reader, header.contents_size, chunk, error) &&
           get_checksum(reader, "a chunk's bytes", error);
}

// Version 1, which is read as the chunks that motes would write today

enum { MOST_FIELDS = 64 };

// These two are bytes of the file. The sizes follow the header that all versions share.
typedef struct {
    uint32_t field_count, fact_count, text_size, data_size;
} Sizes;

typedef struct {
    char name[64], type[8];
    uint32_t absent;
} StoredField;

static bool parse_fields(const StoredField *stored, uint32_t count, Layout *layout) {
    for (; count; count--, stored++)
        if (stored->name[sizeof stored->name - 1] || stored->type[sizeof stored->type - 1] ||
            !add_field(layout, stored->name, stored->type, stored->absent))
            return false;
    return true;
}

// The step, the time and the data block's version were among the run's facts.
static bool move_facts(SnapshotReader *reader, const Pairs *facts) {
    const char *step = pairs_get(facts, "run.step"), *time = pairs_get(facts, "run.time"),
               *version = pairs_get(facts, "run.data_version");
    double steps = 0, seconds = 0;
    if (!step || !time || !version || !number_parse_count(step, &steps) || steps > 9e15 ||
        !number_parse(time, &seconds))
        return false;
    pairs_set(&snapshot_find(&reader->snapshot, "data")->facts, "version", version);
    struct {
        uint64_t step;
        double time;
    } clock = {(uint64_t)steps, seconds};
    add_chunk(reader, "clock")->block = block_create(&clock, sizeof clock);
    return true;
}

// Reads all that follows the file's header.
static bool get_version_1(SnapshotReader *reader, uint32_t particle_count, Error *error) {
    Sizes sizes;
    if (!get(reader, &sizes, sizeof sizes, error) ||
        !check_text(reader->path, sizes.fact_count, sizes.text_size, error))
        return false;
    if (!sizes.field_count || sizes.field_count > MOST_FIELDS)
        return fail_at(error, reader->path, 0, "it has %" PRIu32 " fields; the limit is 1 to %d",
                       sizes.field_count, MOST_FIELDS);
    StoredField fields[MOST_FIELDS];
    char *text = memory_new(sizes.text_size);
    bool ok = get(reader, fields, sizes.field_count * sizeof *fields, error) &&
              get(reader, text, sizes.text_size, error) &&
              get_block(reader, sizes.data_size, add_chunk(reader, "data"), error) &&
              get_checksum(reader, "its header", error);
    Pairs facts = {0};
    const char *rest = text, *end = text + sizes.text_size;
    if (ok && !(parse_facts(&rest, end, sizes.fact_count, &facts) && rest == end &&
                move_facts(reader, &facts)))
        ok = fail_corrupt(reader, "its settings are malformed", error);
    free(text);
    add_chunk(reader, SNAPSHOT_RUN)->facts = facts;
    Chunk *particles = add_chunk(reader, "particles");
    particles->rows.count = particle_count;
    if (ok && !parse_fields(fields, sizes.field_count, &particles->rows.layout))
        ok = fail_corrupt(reader, "its fields are malformed", error);
    return ok && skip_rows(reader, particles, error);
}

// Any version

static bool get_chunks(SnapshotReader *reader, Error *error) {
    FileHeader header = {0};
    size_t got = fread(&header, 1, sizeof header, reader->stream);
    XXH3_64bits_update(reader->hash, &header, got);
    if (!got || memcmp(header.magic, MAGIC, MIN(got, sizeof header.magic)) != 0)
        return fail_at(error, reader->path, 0, "it is not a motes snapshot");
    if (got < sizeof header) return fail_at(error, reader->path, 0, "it is truncated");
    if (header.version > VERSION)
        return fail_at(error, reader->path, 0,
                       "it is a version %" PRIu32 " snapshot, and this motes reads "
                       "up to version %d; use a newer motes",
                       header.version, VERSION);
    if (!header.version) return fail_corrupt(reader, "its version is 0", error);
    if (header.version == 1) return get_version_1(reader, header.count, error);
    if (header.count > MOST_CHUNKS)
        return fail_at(error, reader->path, 0, "it has %" PRIu32 " chunks; the limit is %d",
                       header.count, MOST_CHUNKS);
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
        .path = string_copy(path), .stream = stream, .size = size, .hash = new_hash()};
    bool ok = get_chunks(reader, error);
    if (ok && (uint64_t)ftello(stream) != size)
        ok = fail_corrupt(reader, "it goes on past its end", error);
    if (ok) return &reader->snapshot;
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
