#include "sim/survey.h"

#include <math.h>

// As in shaders/store/stats.comp.
typedef struct {
    double least[4], most[4], sum[4], squares[4], count[4];
} Totals;

void survey_start(Survey *survey, Store *store, const Field *field) {
    uint32_t types[LAYOUT_MAX_WORDS] = {0};
    for (const Field *f = store->layout.fields; f < store->layout.fields + store->layout.count; f++)
        for (uint32_t c = 0; c < f->type.width; c++) types[f->offset + c] = f->type.scalar;
    buffer_resize_small(&survey->types, sizeof types);
    buffer_write(&survey->types, 0, sizeof types, types);
    survey->count = store->count;
    survey->width = field ? field->type.width : 0;

    Program *program = kernels_get(store->tools->kernels, "store/stats");
    uint32_t groups = MIN(DIVIDE_UP(store->count, 8 * program->group_size), 1024);
    buffer_resize_small(&survey->results, store->parts.count * groups * sizeof(Totals));
    bool in_id_order = field && store->shuffled;
    if (in_id_order) store_bind_slots(store);
    buffer_bind(&survey->results, 1);
    buffer_bind(&survey->types, 2);
    program_uint(program, "words", store->layout.words);
    program_uint(program, "field", field ? field->offset : 0);
    program_uint(program, "width", survey->width);
    program_uint(program, "shuffled", in_id_order);
    for (uint32_t part = 0; part < store->parts.count; part++) {
        buffer_bind(&store->parts.items[part], BIND_STORE);
        program_uint(program, "count", store_part_count(store, part));
        program_uint(program, "first_result", part * groups);
        program_run(program, (uint64_t)groups * program->group_size);
    }
    readback_start(&survey->readback, &survey->results, survey->results.size);
}

bool survey_collect(Survey *survey, bool wait, Stats *stats) {
    if (!survey->readback.fence || !(wait || readback_ready(&survey->readback))) return false;
    *stats =
        (Stats){.width = survey->width, .min = {NAN, NAN, NAN, NAN}, .max = {NAN, NAN, NAN, NAN}};
    const Totals *totals = readback_wait(&survey->readback),
                 *end = totals + survey->readback.size / sizeof *totals;
    for (; totals < end; totals++) {
        stats->finite += (uint32_t)totals->count[0];
        for (uint32_t c = 0; totals->count[0] > 0 && c < stats->width; c++) {
            stats->min[c] = fmin(stats->min[c], totals->least[c]);
            stats->max[c] = fmax(stats->max[c], totals->most[c]);
            stats->mean[c] += totals->sum[c];
            stats->mean_square[c] += totals->squares[c];
        }
    }
    readback_end(&survey->readback);
    for (uint32_t c = 0; c < stats->width; c++) {
        stats->mean[c] = stats->finite ? stats->mean[c] / stats->finite : NAN;
        stats->mean_square[c] = stats->finite ? stats->mean_square[c] / stats->finite : NAN;
    }
    stats->non_finite = survey->count - stats->finite;
    return true;
}

void survey_free(Survey *survey) {
    buffer_destroy(&survey->results);
    buffer_destroy(&survey->types);
    readback_destroy(&survey->readback);
}

Stats survey_now(Store *store, const Field *field) {
    Survey survey = {0};
    Stats stats = {0};
    survey_start(&survey, store, field);
    survey_collect(&survey, true, &stats);
    survey_free(&survey);
    return stats;
}

const char *const stats_names[STATS_FIGURES] = {"min", "max", "mean", "mean_square"};

const double *stats_figure(const Stats *stats, int which) {
    return (const double *[]){stats->min, stats->max, stats->mean, stats->mean_square}[which];
}
