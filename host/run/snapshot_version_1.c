// Reads a version 1 snapshot as the chunks that motes would write today.
#include "base/number.h"
#include "run/snapshot_format.h"

#include <inttypes.h>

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
            !snapshot_add_field(layout, stored->name, stored->type, stored->absent))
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
    snapshot_add_chunk(reader, "clock")->block = block_create(&clock, sizeof clock);
    return true;
}

bool snapshot_read_version_1(SnapshotReader *reader, uint32_t particle_count, Error *error) {
    Sizes sizes;
    if (!snapshot_get(reader, &sizes, sizeof sizes, error) ||
        !snapshot_check_text(reader->path, sizes.fact_count, sizes.text_size, error))
        return false;
    if (!sizes.field_count || sizes.field_count > MOST_FIELDS)
        return fail_at(error, reader->path, 0, "it has %" PRIu32 " fields; the limit is 1 to %d",
                       sizes.field_count, MOST_FIELDS);
    StoredField fields[MOST_FIELDS];
    char *text = memory_new(sizes.text_size);
    bool ok =
        snapshot_get(reader, fields, sizes.field_count * sizeof *fields, error) &&
        snapshot_get(reader, text, sizes.text_size, error) &&
        snapshot_get_block(reader, sizes.data_size, snapshot_add_chunk(reader, "data"), error) &&
        snapshot_get_checksum(reader, "its header", error);
    Pairs facts = {0};
    const char *rest = text, *end = text + sizes.text_size;
    if (ok && !(snapshot_parse_facts(&rest, end, sizes.fact_count, &facts) && rest == end &&
                move_facts(reader, &facts)))
        ok = snapshot_fail_corrupt(reader, "its settings are malformed", error);
    free(text);
    snapshot_add_chunk(reader, SNAPSHOT_RUN)->facts = facts;
    Chunk *particles = snapshot_add_chunk(reader, "particles");
    particles->rows.count = particle_count;
    if (ok && !parse_fields(fields, sizes.field_count, &particles->rows.layout))
        ok = snapshot_fail_corrupt(reader, "its fields are malformed", error);
    return ok && snapshot_skip_rows(reader, particles, error);
}
