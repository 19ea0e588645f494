#include "run/patch.h"

#include "formats/rows.h"

#include <string.h>

static bool has_keys(const Patch *patch) {
    return patch->keys[0] || patch->keys[1] || patch->keys[2];
}

// Where in the table a row of the file belongs, by its keys.
static bool find_row(Patch *patch, const Word *row, uint32_t *index, Error *error) {
    static const char axes[] = "ijk";
    *index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        uint32_t key = patch->keys[axis] ? row[patch->keys[axis]->offset].u : 0;
        *index = *index * patch->size[axis] + key;
        if (key >= patch->size[axis] && patch->of_cells)
            return fail_at(error, patch->path, 0, "it has %c = %u, but the grid ends at %u",
                           axes[axis], key, patch->size[axis] - 1);
        if (key >= patch->size[axis])
            return fail_at(error, patch->path, 0,
                           "it has the id %u, but there are only %u particles", key,
                           patch->size[0]);
    }
    if (patch->changed[*index])
        return fail_at(error, patch->path, 0, "it has two rows for %s %u",
                       patch->of_cells ? "cell number" : "the id", *index);
    patch->changed[*index] = true;
    return true;
}

static void lay_over(Patch *patch, const Word *from, Word *to) {
    const Field *gaps = patch->gaps;
    for (uint32_t word = 0, words = patch->store->layout.words; word < words; word++) {
        if (patch->sources[word].word < 0) continue;
        uint32_t at = (uint32_t)patch->sources[word].word + patch->sources[word].half;
        if (gaps && from[gaps->offset + at / 32].u >> at % 32 & 1)
            patch->is_partial = true;
        else
            to[word] = from[at];
    }
}

static bool batch_to_copy(Patch *patch, uint32_t first, uint32_t count, Error *error) {
    for (uint32_t i = 0; i < count; i++) {
        const Word *from = patch->batch + (size_t)i * patch->file->layout.words;
        uint32_t index = first + i;
        if (has_keys(patch) && !find_row(patch, from, &index, error)) return false;
        lay_over(patch, from, patch->copy + (size_t)index * patch->store->layout.words);
    }
    return true;
}

static bool rest_to_copy(Patch *patch, uint32_t first, Error *error) {
    Rows *file = patch->file;
    for (uint32_t count = 0; first < file->count; first += count) {
        count = MIN(rows_batch(&patch->store->layout), file->count - first);
        if (!file->read(file, first, count, patch->batch, error) ||
            !batch_to_copy(patch, first, count, error))
            return false;
    }
    return true;
}

static bool allocate_copy(Patch *patch, Error *error) {
    const Store *store = patch->store;
    patch->copy = calloc(store->count, sizeof(Word) * MAX(store->layout.words, 1));
    patch->changed = calloc(store->count, sizeof(bool));
    if (patch->copy && patch->changed) return true;
    return fail_at(error, patch->path, 0, "there is too little memory to load it");
}

// Nothing of the old rows is needed then, since a row that is given twice is an error.
static bool replaces_everything(const Patch *patch) {
    for (uint32_t word = 0; word < patch->store->layout.words; word++)
        if (patch->sources[word].word < 0) return false;
    return !patch->gaps && !patch->is_partial;
}

bool patch_begin(Patch *patch, const Table *table, bool of_cells, Rows *file, const char *path,
                 Error *error) {
    Store *store = table->store;
    *patch = (Patch){path,
                     file,
                     store,
                     of_cells,
                     .is_partial = file->count != store->count,
                     .gaps = layout_find(&file->layout, FIELD_GAPS)};
    memcpy(patch->size, table->shape.size, sizeof patch->size);
    for (int axis = 0; axis < 3; axis++)
        patch->keys[axis] = layout_find(&file->layout, points_keys[axis]);
    if (!has_keys(patch) && patch->is_partial)
        return fail_at(error, path, 0, "it has %u rows for %u %s, so it needs %s", file->count,
                       store->count, of_cells ? "cells" : "particles",
                       of_cells ? "the columns i, j and k" : "an id column");
    layout_match(&store->layout, &file->layout, patch->sources);
    uint32_t batch = rows_batch(&store->layout);
    patch->batch = memory_new(sizeof(Word) * file->layout.words * MIN(batch, file->count));
    bool needs_old_rows = !replaces_everything(patch);
    if (!needs_old_rows && !of_cells) return true;

    if (!allocate_copy(patch, error)) return false;
    for (uint32_t first = 0; needs_old_rows && first < store->count; first += batch)
        store_read(store, first, MIN(batch, store->count - first),
                   patch->copy + (size_t)first * store->layout.words);
    return rest_to_copy(patch, 0, error);
}

// Whether a row of the file has the table's words first, in their order.
static bool starts_with_the_row(const Patch *patch) {
    uint32_t word = 0;
    while (word < patch->store->layout.words &&
           (uint32_t)patch->sources[word].word + patch->sources[word].half == word)
        word++;
    return word == patch->store->layout.words;
}

// Passes the file's next rows straight on. At the first that is out of order, all the rest go to
// the copy instead.
static bool pass_on(Patch *patch, uint32_t first, uint32_t count, Word *out, Error *error) {
    if (!patch->file->read(patch->file, first, count, patch->batch, error)) return false;
    const Word *from = patch->batch;
    size_t words = patch->store->layout.words;
    bool is_alike = starts_with_the_row(patch);
    for (uint32_t i = 0; i < count; i++, from += patch->file->layout.words) {
        if (patch->keys[0] && from[patch->keys[0]->offset].u != first + i) {
            if (!allocate_copy(patch, error)) return false;
            memset(patch->changed, true, first);
            return batch_to_copy(patch, first, count, error) &&
                   rest_to_copy(patch, first + count, error);
        }
        if (is_alike)
            memcpy(out + i * words, from, words * sizeof(Word));
        else
            lay_over(patch, from, out + i * words);
    }
    return true;
}

static bool read_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    Patch *patch = rows->context;
    size_t words = rows->layout.words;
    if (!patch->copy && !pass_on(patch, first, count, out, error)) return false;
    if (patch->copy) memcpy(out, patch->copy + first * words, sizeof(Word) * words * count);
    return true;
}

Rows patch_rows(Patch *patch) {
    return (Rows){patch->store->layout, patch->store->count, read_rows, patch};
}

void patch_free(Patch *patch) {
    free(patch->batch);
    free(patch->copy);
    free(patch->changed);
}
