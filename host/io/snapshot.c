#include "io/snapshot.h"

#include "base/file.h"
#include "base/number.h"
#include "io/batches.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum { VERSION = 1, STATE_LIMIT = 16 << 20, PAIR_LIMIT = 1 << 16 };

static const char MAGIC[8] = {'\x89', 'M', 'O', 'T', 'E', 'S', '\r', '\n'};

// These two are the bytes of the file.
typedef struct {
    char magic[8];
    uint32_t version, count, field_count, pair_count, state_size, data_size;
} Header;

typedef struct {
    char name[64], type[8];
    uint32_t absent;
} StoredField;

_Static_assert(sizeof(Header) == 32 && sizeof(StoredField) == 76, "no padding");
_Static_assert(NAME_SIZE == 64, "a field's name fits, and a stored name does too");

// A stream that keeps the checksum of what has passed since the last one.
typedef struct {
    FILE *stream;
    XXH3_state_t *hash;
} Summed;

typedef struct {
    Snapshot snapshot; // First, so that snapshot_close finds the rest.
    char *path;
    Summed in;
} Reader;

static Summed summed_create(FILE *stream) {
    Summed summed = {stream, XXH3_createState()};
    if (!summed.hash) abort();
    XXH3_64bits_reset(summed.hash);
    return summed;
}

static uint64_t take_checksum(Summed *summed) {
    uint64_t checksum = XXH3_64bits_digest(summed->hash);
    XXH3_64bits_reset(summed->hash);
    return checksum;
}

static void put(Summed *out, const void *bytes, size_t size) {
    if (!size) return;
    XXH3_64bits_update(out->hash, bytes, size);
    fwrite(bytes, 1, size, out->stream);
}

static void put_checksum(Summed *out) {
    uint64_t checksum = take_checksum(out);
    fwrite(&checksum, sizeof checksum, 1, out->stream);
}

static bool check_limits(const char *path, const Header *header, Error *error) {
    if (!header->count) return fail_at(error, path, 0, "it holds no particles");
    if (!header->field_count || header->field_count > LAYOUT_MAX_FIELDS)
        return fail_at(error, path, 0, "it has %" PRIu32 " fields; the limit is 1 to %d",
                       header->field_count, LAYOUT_MAX_FIELDS);
    if (header->state_size > STATE_LIMIT || header->pair_count > PAIR_LIMIT)
        return fail_at(error, path, 0, "its settings pass the limit of %d values or %s", PAIR_LIMIT,
                       number_bytes(STATE_LIMIT).text);
    if (header->data_size > SNAPSHOT_DATA_LIMIT)
        return fail_at(error, path, 0, "its plugin data is larger than the limit of %s",
                       number_bytes(SNAPSHOT_DATA_LIMIT).text);
    return true;
}

static void put_description(Summed *out, const Header *header, const Snapshot *snapshot) {
    put(out, header, sizeof *header);
    for (uint32_t i = 0; i < header->field_count; i++) {
        const Field *field = &snapshot->rows.layout.fields[i];
        StoredField stored = {.absent = field->absent};
        string_put(stored.name, sizeof stored.name, field->name);
        string_put(stored.type, sizeof stored.type, type_name(field->type));
        put(out, &stored, sizeof stored);
    }
    array_each (pair, &snapshot->state) {
        put(out, pair->name, strlen(pair->name) + 1);
        put(out, pair->value, strlen(pair->value) + 1);
    }
    put(out, snapshot->data, snapshot->data_size);
    put_checksum(out);
}

bool snapshot_save(const char *path, Snapshot *snapshot, Error *error) {
    Rows *rows = &snapshot->rows;
    size_t state_size = 0;
    array_each (pair, &snapshot->state) state_size += strlen(pair->name) + strlen(pair->value) + 2;
    Header header = {
        .version = VERSION,
        .count = rows->count,
        .field_count = rows->layout.count,
        .pair_count = (uint32_t)snapshot->state.count,
        .state_size = (uint32_t)MIN(state_size, UINT32_MAX),
        .data_size = snapshot->data_size,
    };
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    NewFile file;
    if (!check_limits(path, &header, error) || !new_file_open(&file, path, error)) return false;

    Summed out = summed_create(file.stream);
    put_description(&out, &header, snapshot);
    Batches batch = {.rows = rows, .out = file.stream};
    while (batches_next(&batch, error))
        put(&out, batch.words, sizeof(Word) * rows->layout.words * batch.count);
    put_checksum(&out);
    XXH3_freeState(out.hash);
    return new_file_close(&file, !batch.failed, error);
}

static bool get(Reader *reader, void *bytes, size_t size, Error *error) {
    if (fread(bytes, 1, size, reader->in.stream) != size)
        return fail_at(error, reader->path, 0, "it is truncated");
    XXH3_64bits_update(reader->in.hash, bytes, size);
    return true;
}

static bool fail_corrupt(const Reader *reader, const char *why, Error *error) {
    return fail_at(error, reader->path, 0, "it is corrupt: %s", why);
}

static bool get_checksum(Reader *reader, const char *complaint, Error *error) {
    uint64_t expected = take_checksum(&reader->in), stored = 0;
    if (!get(reader, &stored, sizeof stored, error)) return false;
    take_checksum(&reader->in);
    return stored == expected || fail_corrupt(reader, complaint, error);
}

static bool read_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    Reader *reader = rows->context;
    if (!count) return true;
    if (!get(reader, out, sizeof(Word) * rows->layout.words * count, error)) return false;
    return first + count < rows->count ||
           get_checksum(reader, "the checksum of its particles does not match", error);
}

static bool get_header(Reader *reader, Header *header, Error *error) {
    const char *path = reader->path;
    size_t got = fread(header, 1, sizeof *header, reader->in.stream);
    XXH3_64bits_update(reader->in.hash, header, got);
    if (!got || memcmp(header->magic, MAGIC, MIN(got, sizeof MAGIC)) != 0)
        return fail_at(error, path, 0, "it is not a motes snapshot");
    if (got < sizeof *header) return fail_at(error, path, 0, "it is truncated");
    if (header->version > VERSION)
        return fail_at(error, path, 0,
                       "it is a version %" PRIu32 " snapshot, and this motes reads "
                       "up to version %d; use a newer motes",
                       header->version, VERSION);
    if (!header->version) return fail_corrupt(reader, "its version is 0", error);
    return check_limits(path, header, error);
}

static bool parse_fields(const StoredField *stored, uint32_t count, Layout *layout) {
    for (; count; count--, stored++) {
        Type type;
        if (stored->name[sizeof stored->name - 1] || stored->type[sizeof stored->type - 1] ||
            !type_parse(stored->type, &type) || stored->absent >> type.width)
            return false;
        Field *field = layout_add(layout, stored->name, type);
        if (!field) return false;
        field->absent = stored->absent;
    }
    return true;
}

static bool parse_state(const char *bytes, const Header *header, Pairs *state) {
    const char *end = bytes + header->state_size;
    if (bytes < end && end[-1]) return false;
    while (bytes < end && state->count < header->pair_count) {
        const char *value = bytes + strlen(bytes) + 1;
        if (value == end) return false;
        array_push(state, (Pair){.name = string_copy(bytes), .value = string_copy(value)});
        bytes = value + strlen(value) + 1;
    }
    return bytes == end && state->count == header->pair_count;
}

static bool get_description(Reader *reader, const Header *header, Error *error) {
    Snapshot *snapshot = &reader->snapshot;
    StoredField fields[LAYOUT_MAX_FIELDS];
    char *state = memory_new(header->state_size);
    snapshot->data = memory_new(header->data_size);
    snapshot->data_size = header->data_size;
    bool ok = get(reader, fields, header->field_count * sizeof *fields, error) &&
              get(reader, state, header->state_size, error) &&
              get(reader, snapshot->data, header->data_size, error) &&
              get_checksum(reader, "the checksum of its header does not match", error);
    if (ok && !parse_fields(fields, header->field_count, &snapshot->rows.layout))
        ok = fail_corrupt(reader, "its fields are malformed", error);
    if (ok && !parse_state(state, header, &snapshot->state))
        ok = fail_corrupt(reader, "its settings are malformed", error);
    free(state);
    return ok;
}

static bool check_size(const Reader *reader, uint64_t size, Error *error) {
    const Rows *rows = &reader->snapshot.rows;
    uint64_t expected = (uint64_t)ftello(reader->in.stream) +
                        sizeof(Word) * rows->layout.words * rows->count + sizeof(uint64_t);
    if (size == expected) return true;
    return fail_at(error, reader->path, 0,
                   "it is %s: %" PRIu32 " particles make %" PRIu64 " bytes, but it has %" PRIu64,
                   size < expected ? "truncated" : "corrupt", rows->count, expected, size);
}

Snapshot *snapshot_open(const char *path, Error *error) {
    uint64_t size = 0;
    FILE *stream = file_open(path, &size, error);
    if (!stream) return NULL;
    Reader *reader = memory_new(sizeof *reader);
    reader->path = string_copy(path);
    reader->in = summed_create(stream);
    Header header = {0};
    if (get_header(reader, &header, error)) {
        reader->snapshot.rows = (Rows){.count = header.count, .read = read_rows, .context = reader};
        if (get_description(reader, &header, error) && check_size(reader, size, error))
            return &reader->snapshot;
    }
    snapshot_close(&reader->snapshot);
    return NULL;
}

void snapshot_close(Snapshot *snapshot) {
    if (!snapshot) return;
    Reader *reader = (Reader *)snapshot;
    pairs_free(&snapshot->state);
    free(snapshot->data);
    fclose(reader->in.stream);
    XXH3_freeState(reader->in.hash);
    free(reader->path);
    free(reader);
}
