#include "step/hook_rows.h"

#include "lib/parallel.h"
#include "step/resources.h"
#include "step/world.h"

#include <string.h>
#include <strings.h>

// How many blocks may be on their way from the GPU while the first is copied out.
enum { READ_AHEAD = 4, READ_BYTES = 4 << 20 };

// What the name of a field means.
typedef struct {
    const TableSpec *table; // Null for the particles.
    const char *resource;
    const Field *field;
} Place;

// The place that a name means. Letter case counts only where it tells two names apart.
static bool find_place(const World *world, const char *name, Place *found, Error *error) {
    const Outline *outline = world_outline(world);
    Nearest nearest = {.wrong = name};
    *found = (Place){0};
    for (size_t i = outline_has_particles(outline) ? 0 : 1; i <= outline->tables.count; i++) {
        const TableSpec *table = i ? &outline->tables.items[i - 1] : NULL;
        const Layout *layout = table ? &table->layout : &outline->layout;
        for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
            char full[2 * NAME_SIZE + 1] = "";
            if (table) stpcpy(stpncpy(full, table->name->text, NAME_SIZE), ".");
            string_put(full + strlen(full), NAME_SIZE, field->name);
            if (!strcasecmp(full, name))
                *found = (Place){table, table ? table->resource : RESOURCE_PARTICLES, field};
            if (string_is(full, name)) return true;
            if (error) nearest_offer(&nearest, full);
        }
    }
    if (found->field) return true;
    return error && fail(error, "there is no field '%.200s'%s", name, nearest.hint);
}

// A write lands after the hook's own changes of size, so it goes by the size that is now wanted.
static bool count_rows(const World *world, const Place *place, bool writes, uint32_t *count,
                       Error *error) {
    if (!place->table || !writes) {
        *count = world_table(world, place->table).store->count;
        return true;
    }
    TableShape shape;
    if (!table_shape_wanted(world->behaviour, place->table, world->asked_count, &shape, error))
        return false;
    *count = shape.size[0] * shape.size[1] * shape.size[2];
    return true;
}

static bool check(void *context, const FieldRange *range, bool writes, Error *error) {
    const World *world = ((RowAccess *)context)->world;
    Place place;
    uint32_t count = 0;
    // Looking for a near name is slow, so it is left for when there is no exact one.
    if (!find_place(world, range->field, &place, NULL))
        return find_place(world, range->field, &place, error);
    if (range->type.width != place.field->type.width)
        return fail(error, "%s is a %s, so its width is %u and not %u", range->field,
                    type_name(place.field->type), place.field->type.width, range->type.width);
    if (writes && place.table && place.table->is_cleared)
        return fail(error, "%s is cleared in each step, so a write to it would be lost",
                    range->field);
    if (!count_rows(world, &place, writes, &count, error)) return false;
    if ((uint64_t)range->first + range->count <= count) return true;
    return fail(error, "%s has %u rows, which is too few for %u from id %u on", range->field, count,
                range->count, range->first);
}

static uint32_t get(void *context, const char *name, double *values, uint32_t capacity) {
    const RowAccess *access = context;
    return tables_read_field(world_outline(access->world), access->state, name, values, capacity);
}

static size_t row_bytes(Type type) {
    return sizeof(Word) * type_words(type);
}

static void lay_out_field(Layout *layout, const char *name, Type type) {
    layout->count = layout->words = 0;
    layout_add(layout, name, type);
}

static bool read_rows(void *context, const FieldRange *range, void *values, Error *error) {
    const World *world = ((RowAccess *)context)->world;
    Place place;
    if (!find_place(world, range->field, &place, NULL)) return false;
    Store *store = world_table(world, place.table).store;
    StagingPool *pool = &world->device->staging;
    Layout layout;
    lay_out_field(&layout, place.field->name, range->type);
    size_t size = row_bytes(range->type);
    uint32_t batch = (uint32_t)(READ_BYTES / size), batches = DIVIDE_UP(range->count, batch);

    Staging *blocks[READ_AHEAD] = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < MIN(batches, READ_AHEAD); i++) {
        blocks[i] = staging_take(pool, size * MIN(batch, range->count), error);
        ok = blocks[i] != NULL;
    }
    for (uint32_t asked = 0, done = 0; ok && done < batches; done++) {
        for (; asked < MIN(batches, done + READ_AHEAD); asked++)
            store_download(store, range->first + asked * batch,
                           MIN(batch, range->count - asked * batch), &layout,
                           blocks[asked % READ_AHEAD]);
        staging_wait(blocks[done % READ_AHEAD]);
        parallel_copy((char *)values + size * batch * done, blocks[done % READ_AHEAD]->bytes,
                      size * MIN(batch, range->count - done * batch));
    }
    for (int i = 0; i < READ_AHEAD && blocks[i]; i++) staging_return(pool, blocks[i]);
    return ok;
}

static Staging *last_block(const Writes *writes) {
    return writes->blocks.count ? writes->blocks.items[writes->blocks.count - 1] : NULL;
}

// Sees that the last block has room for a row. Blocks grow, so that many small writes need few.
static bool make_room(Writes *writes, size_t row, size_t wanted, Error *error) {
    const Staging *last = last_block(writes);
    if (last && writes->used + row <= last->buffer.size) return true;
    size_t size = MIN(MAX(wanted, last ? 2 * last->buffer.size : 0), STAGING_MOST_BYTES);
    Staging *block = staging_take(writes->pool, size, error);
    if (!block) return false;
    array_push(&writes->blocks, block);
    writes->used = 0;
    return true;
}

// Rows that go on from the last write join it, so that a hook may write one row at a time.
static void add_write(Writes *writes, const Write *write) {
    Write *last = writes->list.count ? &writes->list.items[writes->list.count - 1] : NULL;
    if (last && last->block == write->block && last->first + last->count == write->first &&
        last->type.scalar == write->type.scalar && string_is(last->field, write->field) &&
        string_is(last->resource, write->resource))
        last->count += write->count;
    else
        array_push(&writes->list, *write);
}

static bool write_rows(void *context, const FieldRange *range, const void *values, Error *error) {
    const RowAccess *access = context;
    Writes *writes = access->writes;
    Place place;
    if (!find_place(access->world, range->field, &place, NULL)) return false;
    Write write = {.type = range->type};
    string_put(write.resource, sizeof write.resource, place.resource);
    string_put(write.field, sizeof write.field, place.field->name);
    writes->pool = &access->world->device->staging;
    size_t size = row_bytes(range->type);
    for (uint32_t done = 0; done < range->count; done += write.count) {
        if (!make_room(writes, size, size * (range->count - done), error)) return false;
        write.block = last_block(writes);
        write.offset = writes->used;
        write.first = range->first + done;
        write.count =
            (uint32_t)MIN(range->count - done, (write.block->buffer.size - write.offset) / size);
        parallel_copy(write.block->bytes + write.offset, (const char *)values + size * done,
                      size * write.count);
        writes->used += size * write.count;
        add_write(writes, &write);
    }
    return true;
}

HookRows hook_rows(RowAccess *access) {
    return (HookRows){access, get, check, read_rows, write_rows};
}

void writes_land(const Writes *writes, World *world, const char *resource) {
    array_each (write, &writes->list) {
        if (resource && !string_is(write->resource, resource)) continue;
        Store *store = state_find(&world->state, write->resource)->store;
        if (write->first + write->count > store->count) {
            messages_notice(world->messages,
                            HOOKS_REFUSAL "%s: its write to %s is left out, as it then made the "
                                          "grid too small",
                            world->behaviour->name, write->field);
            continue;
        }
        Layout layout;
        lay_out_field(&layout, write->field, write->type);
        store_upload(store, write->first, write->count, &layout, write->block, write->offset);
    }
    if (!writes->list.count) return;
    world->changes++;
    world_note_moved(world);
}

bool writes_reach(const Writes *writes, const char *resource) {
    array_each (write, &writes->list)
        if (string_is(write->resource, resource)) return true;
    return false;
}

size_t writes_bytes(const Writes *writes) {
    size_t bytes = writes->list.count * sizeof(Write);
    array_each (block, &writes->blocks) bytes += (*block)->buffer.size;
    return bytes;
}

void writes_free(Writes *writes) {
    array_each (block, &writes->blocks) staging_return(writes->pool, *block);
    array_free(&writes->blocks);
    array_free(&writes->list);
    *writes = (Writes){0};
}
