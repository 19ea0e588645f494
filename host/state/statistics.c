#include "state/statistics.h"

#include "state/living.h"

#include <math.h>
#include <string.h>

// What a work group leaves: shaders/state/stats.comp explains it.
enum { PLACES = 4 };

typedef struct {
    uint32_t low[PLACES], high[PLACES];
    int32_t place;
} GroupSum;

typedef struct {
    struct {
        GroupSum values, squares;
        uint32_t least[2], most[2];
    } components[4];
    uint32_t finite, dead;
} GroupTotals;

// Lists the words that can show a row not to be finite. Returns how many there are.
static uint32_t list_exponents(const Layout *layout, Buffer *buffer) {
    struct {
        uint32_t word, mask;
    } list[LAYOUT_MAX_WORDS];
    uint32_t count = 0;
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
        bool is_double = field->type.scalar == SCALAR_DOUBLE;
        if (!is_double && field->type.scalar != SCALAR_FLOAT) continue;
        for (uint32_t c = 0; c < field->type.width; c++, count++) {
            list[count].word = field_word(field, c) + is_double;
            list[count].mask = is_double ? 0x7ff00000 : 0x7f800000;
        }
    }
    buffer_resize_small(buffer, sizeof list);
    if (count) buffer_write(buffer, 0, count * sizeof *list, list);
    return count;
}

void measurement_start(Measurement *measurement, Store *store, const Field *field) {
    measurement->count = store->count;
    measurement->type = field ? field->type : (Type){0};
    if (measurement->type.scalar == SCALAR_BOOL) measurement->type.scalar = SCALAR_UINT;

    Program *program = kernels_get(&store->device->kernels, "state/stats");
    // A small store gets several turns for each group, since ending one costs as much as a turn.
    uint32_t groups = MIN(DIVIDE_UP(store->count, 4 * STATS_ROWS * program->group_size), 1024);
    buffer_resize_small(&measurement->results,
                        store->sections.count * groups * sizeof(GroupTotals));
    program_uint(program, "exponent_count",
                 list_exponents(&store->layout, &measurement->exponents));
    program_buffer(program, "Results", &measurement->results);
    program_buffer(program, "Exponents", &measurement->exponents);
    program_uint(program, "field", field ? field->offset : 0);
    program_uint(program, "width", measurement->type.width);
    program_uint(program, "scalar", measurement->type.scalar);
    for (uint32_t section = 0; section < store->sections.count; section++) {
        program_buffer(program, "Store", &store->sections.items[section]);
        program_uint(program, "count", store_section_rows(store, section));
        program_uint(program, "first_id", section * store->section_rows);
        living_bind(store, program);
        program_uint(program, "first_result", section * groups);
        program_run(program, (uint64_t)groups * program->group_size);
    }
    readback_start(&measurement->readback, &measurement->results, measurement->results.size);
}

static uint64_t join(uint32_t low, uint32_t high) {
    return (uint64_t)high << 32 | low;
}

// The sum of every group's. A long double holds each place's total exactly.
typedef struct {
    long double totals[PLACES];
    int32_t place;
} Sum;

static void sum_add(Sum *sum, const GroupSum *group) {
    for (; sum->place < group->place; sum->place++) {
        memmove(sum->totals + 1, sum->totals, (PLACES - 1) * sizeof *sum->totals);
        sum->totals[0] = 0;
    }
    for (int32_t i = 0, to = sum->place - group->place; to < PLACES; i++, to++)
        sum->totals[to] += (long double)(int64_t)join(group->low[i], group->high[i]);
}

static long double sum_value(const Sum *sum) {
    long double value = 0;
    for (int i = 0; i < PLACES; i++)
        value += ldexpl(sum->totals[i], 32 * (sum->place - i) - STATS_BIAS);
    return value;
}

// Undoes what the kernel did to make a number's bits sort as its value does.
static double key_value(uint64_t key, Scalar scalar) {
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits = scalar == SCALAR_UINT                ? key
                    : scalar == SCALAR_INT || key & sign ? key ^ sign
                                                         : ~key;
    if (scalar != SCALAR_DOUBLE) return word_value((Word){.u = (uint32_t)(bits >> 32)}, scalar);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void collect_component(const GroupTotals *group, const GroupTotals *end, uint32_t c,
                              Scalar scalar, Statistics *stats) {
    Sum values = {0}, squares = {0};
    uint64_t least = UINT64_MAX, most = 0;
    for (; group < end; group++) {
        sum_add(&values, &group->components[c].values);
        sum_add(&squares, &group->components[c].squares);
        least = MIN(least, ~join(group->components[c].least[0], group->components[c].least[1]));
        most = MAX(most, join(group->components[c].most[0], group->components[c].most[1]));
    }
    stats->min[c] = key_value(least, scalar);
    stats->max[c] = key_value(most, scalar);
    stats->sum[c] = (double)sum_value(&values);
    stats->mean[c] = (double)(sum_value(&values) / stats->finite);
    stats->mean_square[c] = (double)(sum_value(&squares) / stats->finite);
}

bool measurement_collect(Measurement *measurement, bool wait, Statistics *stats) {
    if (!measurement->readback.fence || !(wait || readback_ready(&measurement->readback)))
        return false;
    *stats = (Statistics){.width = measurement->type.width};
    const GroupTotals *groups = readback_wait(&measurement->readback),
                      *end = groups + measurement->readback.size / sizeof *groups;
    for (const GroupTotals *group = groups; group < end; group++) stats->finite += group->finite;
    stats->non_finite = measurement->count - stats->finite;
    for (const GroupTotals *group = groups; group < end; group++) stats->non_finite -= group->dead;
    for (uint32_t c = 0; c < 4; c++) {
        stats->min[c] = stats->max[c] = stats->mean[c] = stats->mean_square[c] = NAN;
        if (stats->finite && c < stats->width)
            collect_component(groups, end, c, measurement->type.scalar, stats);
    }
    readback_end(&measurement->readback);
    return true;
}

void measurement_free(Measurement *measurement) {
    buffer_destroy(&measurement->results);
    buffer_destroy(&measurement->exponents);
    readback_destroy(&measurement->readback);
}

Statistics statistics_of(Store *store, const Field *field) {
    Measurement measurement = {0};
    Statistics stats = {0};
    measurement_start(&measurement, store, field);
    measurement_collect(&measurement, true, &stats);
    measurement_free(&measurement);
    return stats;
}

const char *const statistics_names[STATISTICS_FIGURES] = {"min", "max", "mean", "mean_square",
                                                          "sum"};

const double *statistics_figure(const Statistics *stats, int which) {
    return (const double *[]){stats->min, stats->max, stats->mean, stats->mean_square,
                              stats->sum}[which];
}
