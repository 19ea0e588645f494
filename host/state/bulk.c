#include "state/bulk.h"

#include "state/statistics.h"

#include <math.h>

// The core is the box that leaves out one point in TRIM at each end of each axis. A cloud has
// strays if a point is more than FAR widths of the core outside it, which no normal distribution
// reaches. The bulk is then what lies within NEAR widths.
enum { TRIM = 50, SAMPLES = 1 << 16 };
static const double FAR = 1.5, NEAR = 0.25;

typedef struct {
    uint32_t stride; // Between the rows that are sampled.
    ARRAY(float) samples[3];
    double low[3], high[3], width; // Of the core.
    Bulk bulk;
} Search;

static void each_position(Store *points, Search *search,
                          void (*visit)(Search *search, uint32_t id, const Word *position)) {
    uint32_t batch = MIN(rows_batch(&points->layout), points->count);
    size_t words = points->layout.words;
    Word *rows = memory_new(sizeof(Word) * words * batch);
    for (uint32_t first = 0; first < points->count; first += batch) {
        batch = MIN(batch, points->count - first);
        store_read(points, first, batch, rows);
        for (uint32_t i = 0; i < batch; i++) {
            const Word *at = rows + i * words;
            if (isfinite(at[0].f) && isfinite(at[1].f) && isfinite(at[2].f))
                visit(search, first + i, at);
        }
    }
    free(rows);
}

static void take_sample(Search *search, uint32_t id, const Word *position) {
    for (int c = 0; c < 3 && id % search->stride == 0; c++)
        array_push(&search->samples[c], position[c].f);
}

static void add_if_near(Search *search, uint32_t id, const Word *position) {
    (void)id;
    bool is_near = true;
    for (int c = 0; c < 3; c++)
        is_near &= position[c].f >= search->low[c] - NEAR * search->width &&
                   position[c].f <= search->high[c] + NEAR * search->width;
    if (!is_near) search->bulk.strays++;
    for (int c = 0; c < 3 && is_near; c++) {
        search->bulk.min[c] = fmin(search->bulk.min[c], position[c].f);
        search->bulk.max[c] = fmax(search->bulk.max[c], position[c].f);
    }
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

Bulk bulk_of(Store *points) {
    Statistics all = statistics_of(points, &points->layout.fields[0]);
    Search search = {.stride = (points->count / SAMPLES) | 1,
                     .bulk = {{NAN, NAN, NAN}, {NAN, NAN, NAN}}};
    each_position(points, &search, take_sample);
    Bulk whole = {0};
    double overhang = 0;
    for (int c = 0; c < 3; c++) {
        whole.min[c] = all.min[c];
        whole.max[c] = all.max[c];
        size_t count = search.samples[c].count;
        if (!count) continue;
        qsort(search.samples[c].items, count, sizeof(float), compare_floats);
        search.low[c] = search.samples[c].items[count / TRIM];
        search.high[c] = search.samples[c].items[count - 1 - count / TRIM];
        search.width = fmax(search.width, search.high[c] - search.low[c]);
        overhang = fmax(overhang, fmax(search.low[c] - all.min[c], all.max[c] - search.high[c]));
        array_free(&search.samples[c]);
    }
    if (search.width == 0 || overhang <= FAR * search.width) return whole;
    each_position(points, &search, add_if_near);
    return search.bulk;
}
