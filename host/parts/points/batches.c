#include "parts/points/batches.h"

bool batches_next(Batches *batches, Error *error) {
    Rows *rows = batches->rows;
    batches->first += batches->count;
    batches->count = MIN(rows->count - batches->first, rows_batch(&rows->layout));
    if (batches->count && !ferror(batches->out)) {
        if (!batches->words)
            batches->words = memory_new(sizeof(Word) * batches->count * rows->layout.words);
        if (rows->read(rows, batches->first, batches->count, batches->words, error)) return true;
        batches->failed = true;
    }
    free(batches->words);
    batches->words = NULL;
    return false;
}
