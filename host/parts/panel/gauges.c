#include "parts/panel/gauges.h"

#include "lib/clock.h"
#include "lib/path.h"

#include <string.h>

static const double INTERVAL = 0.1;
enum { MOST_PRINTS = 12 };

// Returns the place for one more item, made by dropping the oldest if need be.
static void *append(void *items, size_t *count, size_t capacity, size_t size) {
    if (*count == capacity)
        memmove(items, (char *)items + size, (capacity - 1) * size);
    else
        ++*count;
    return (char *)items + (*count - 1) * size;
}

void gauges_add_frame(Gauges *gauges, const FrameTime *time) {
    Readings *readings = &gauges->readings;
    FrameTime *frame =
        append(readings->frames, &readings->frame_count, READINGS_FRAMES, sizeof *frame);
    *frame = *time;
}

static bool collect_sample(Gauges *gauges) {
    Readings *readings = &gauges->readings;
    Statistics stats;
    if (!measurement_collect(&gauges->sample, false, &stats)) return false;
    // What came after a moment that has been rewound to did not happen.
    while (readings->sample_count &&
           readings->samples[readings->sample_count - 1].time >= gauges->sample_time)
        readings->sample_count--;
    if (!stats.finite) return true;
    Sample *sample =
        append(readings->samples, &readings->sample_count, READINGS_SAMPLES, sizeof *sample);
    sample->time = gauges->sample_time;
    memcpy(sample->mean, stats.mean, sizeof sample->mean);
    return true;
}

static const Table *table_named_in(const World *world, const char *name) {
    array_each (table, &world->tables) {
        const char *own = table->name;
        if (string_starts(name, own) && name[strlen(own)] == '.') return table;
    }
    return NULL;
}

static void start_sample(Gauges *gauges, const World *world, const char *name) {
    Readings *readings = &gauges->readings;
    const Table *table = table_named_in(world, name);
    Store *store = table ? table->store : world->particles;
    const Field *field = layout_find(&store->layout, table ? strchr(name, '.') + 1 : name);
    if (!field) return;
    bool previewed = table && store->count > 1;
    bool another =
        !string_is(name, readings->plotted) || field->type.width != readings->plotted_type.width;
    if (!another && (gauges->sampled == world->changes || gauges->sample.readback.fence ||
                     gauges->previewer.readback.fence))
        return;
    string_put(readings->plotted, sizeof readings->plotted, name);
    readings->plotted_type = field->type;
    if (another || previewed) {
        readings->sample_count = 0;
        readback_destroy(&gauges->sample.readback);
    }
    if (another || !previewed) previewer_free(&gauges->previewer, &readings->preview);
    if (previewed)
        previewer_start(&gauges->previewer, world->device, table, field);
    else
        measurement_start(&gauges->sample, store, field);
    gauges->sample_time = world->clock->time;
    gauges->sampled = world->changes;
}

// With no particles, a click watches a cell of a table that is drawn.
static Store *watched_store(const World *world) {
    Store *store = world->particles;
    array_each (table, &world->tables)
        if (!world->particles->count && (table->spec->shade.function || !store->count))
            store = table->store;
    return store;
}

static void read_fields(Pairs *fields, Store *store, uint32_t id) {
    Word words[LAYOUT_MAX_WORDS];
    store_read(store, id, 1, words);
    for (const Field *field = store->layout.fields;
         field < store->layout.fields + store->layout.count; field++) {
        Text text = {0};
        for (uint32_t c = 0; c < field->type.width; c++)
            text_format(&text, "%s%.*g", c ? "  " : "", field->type.scalar == SCALAR_FLOAT ? 4 : 10,
                        field_value(field, words, c));
        array_push(fields, (Pair){string_copy(field->name), text_take(&text), 0});
    }
}

static void read_prints(Pairs *shown, const Messages *messages) {
    size_t first = messages->prints.count;
    while (first && messages->prints.count - first < MOST_PRINTS &&
           messages->prints.items[first - 1].step ==
               messages->prints.items[messages->prints.count - 1].step)
        first--;
    for (size_t i = first; i < messages->prints.count; i++) {
        const Print *print = &messages->prints.items[i];
        char *place =
            string_format("%s:%d, step %u", path_name(print->file), print->line, print->step);
        array_push(shown, (Pair){place, string_copy(print->text), 0});
    }
}

static bool count_living(Gauges *gauges, const World *world, bool due) {
    Readings *readings = &gauges->readings;
    bool arrived = gauges->population.fence && readback_ready(&gauges->population);
    if (arrived) {
        const Population *population = readback_wait(&gauges->population);
        readings->alive = population->alive;
        readings->dropped = population->dropped;
        readback_end(&gauges->population);
    }
    const Buffer *buffer = world_population_buffer(world);
    readings->has_population = buffer && (arrived || readings->has_population);
    if (buffer && due && !gauges->population.fence && gauges->population_at != world->changes) {
        readback_start(&gauges->population, buffer, sizeof(Population));
        gauges->population_at = world->changes;
    }
    return arrived;
}

bool gauges_update(Gauges *gauges, const World *world, const char *plotted) {
    Readings *readings = &gauges->readings;
    Store *store = watched_store(world);
    bool news = collect_sample(gauges), due = clock_seconds() >= gauges->next;
    news |= previewer_collect(&gauges->previewer, &readings->preview);
    news |= count_living(gauges, world, due);
    if (due) gauges->next = clock_seconds() + INTERVAL;
    if (due && plotted) start_sample(gauges, world, plotted);

    uint32_t id = world->inputs.watched;
    int64_t watched = id < store->count ? (int64_t)id : -1;
    if (watched == readings->watched && (watched < 0 || !due || gauges->read == world->changes))
        return news;
    readings->watched = watched;
    readings->watches_cell = store != world->particles;
    gauges->read = world->changes;
    pairs_free(&readings->fields);
    pairs_free(&readings->prints);
    if (watched >= 0) read_fields(&readings->fields, store, id);
    if (world->behaviour->shader->rewrite.has_prints)
        read_prints(&readings->prints, world->messages);
    return true;
}

void gauges_free(Gauges *gauges) {
    measurement_free(&gauges->sample);
    readback_destroy(&gauges->population);
    previewer_free(&gauges->previewer, &gauges->readings.preview);
    pairs_free(&gauges->readings.fields);
    pairs_free(&gauges->readings.prints);
}
