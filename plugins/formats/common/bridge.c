#include "common/bridge.h"

int bridge_report(motes_file *file, bool ok, const Error *error) {
    for (int i = 0; i < error->count; i++)
        (file->fail)(file, (uint32_t)error->problems[i].line, error->problems[i].message);
    return ok;
}

void bridge_layout(const motes_row_field *fields, uint32_t count, Layout *layout) {
    *layout = (Layout){0};
    for (const motes_row_field *field = fields; field < fields + count; field++)
        layout_add(layout, field->name, (Type){field->type, field->width})->columns =
            field->matrix_columns;
}

bool batches_next(Batches *batches) {
    const void *words = NULL;
    batches->first += batches->count;
    batches->count = batches->out->next(batches->out, &words);
    batches->words = words;
    return batches->count > 0;
}
