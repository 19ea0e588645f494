#include "app/log.h"

#include "base/file.h"
#include "base/number.h"
#include "sim/survey.h"

static void add_header(const Layout *columns, Text *out) {
    text_add(out, "step,time");
    for (const Field *field = columns->fields; field < columns->fields + columns->count; field++) {
        for (uint32_t c = 0; c < field->type.width; c++) {
            char component[] = {'_', "xyzw"[c], '\0'};
            for (int f = 0; f < STATS_FIGURES; f++)
                text_format(out, ",%s%s_%s", field->name, field->type.width > 1 ? component : "",
                            stats_names[f]);
        }
    }
    text_add(out, ",non_finite\n");
}

// A cell is empty if its field has gone, or if no particle is finite.
static void add_row(const Layout *columns, const World *world, Text *out) {
    text_format(out, "%ju,%s", (uintmax_t)world->step, number_double(world->time).text);
    uint32_t non_finite = 0;
    for (const Field *column = columns->fields; column < columns->fields + columns->count;
         column++) {
        const Field *field = layout_find(&world->store->layout, column->name);
        Stats stats = field ? survey_now(world->store, field) : (Stats){0};
        non_finite = MAX(non_finite, stats.non_finite);
        for (uint32_t c = 0; c < column->type.width; c++)
            for (int f = 0; f < STATS_FIGURES; f++)
                text_format(out, ",%s",
                            c < stats.width && stats.finite
                                ? number_double(stats_figure(&stats, f)[c]).text
                                : "");
    }
    text_format(out, ",%u\n", non_finite);
}

bool log_open(Log *log, const char *path, const World *world, Error *error) {
    *log = (Log){.path = path, .columns = world->store->layout};
    Text text = {0};
    add_header(&log->columns, &text);
    add_row(&log->columns, world, &text);
    log->stream = file_begin(path, &text, error);
    text_free(&text);
    return log->stream;
}

bool log_add_row(Log *log, const World *world, Error *error) {
    Text text = {0};
    add_row(&log->columns, world, &text);
    bool ok = file_append(log->stream, log->path, &text, error);
    text_free(&text);
    return ok;
}

void log_close(Log *log) {
    if (log->stream) fclose(log->stream);
    log->stream = NULL;
}
