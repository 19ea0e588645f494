#include "base/rows.h"

// Whether the names are the same but for any `[0]` at their ends.
static bool is_same_item(const char *a, const char *b) {
    for (; *a && *a == *b; a++) b++;
    if (*a && *b) return false;
    const char *rest = *a ? a : b;
    while (string_starts(rest, "[0]")) rest += strlen("[0]");
    return !*rest;
}

void layout_match(const Layout *to, const Layout *from, WordSource *sources) {
    for (const Field *field = to->fields; field < to->fields + to->count; field++) {
        const Field *old = from->fields, *end = from->fields + from->count;
        while (old < end && !is_same_item(old->name, field->name)) old++;
        uint32_t each = scalar_words(field->type.scalar);
        for (uint32_t word = 0; word < type_words(field->type); word++) {
            uint32_t c = word / each;
            WordSource source = {.word = -1};
            if (old < end && c < old->type.width && !(old->absent >> c & 1))
                source = (WordSource){(int32_t)field_word(old, c), old->type.scalar,
                                      field->type.scalar, word % each};
            sources[field->offset + word] = source;
        }
    }
}

uint32_t rows_batch(const Layout *layout) {
    return (1U << 20) / MAX(layout->words, 1);
}

uint32_t rows_at_once(const Rows *rows) {
    return rows->batch ? rows->batch : rows_batch(&rows->layout);
}

bool batches_next(Batches *batches, Error *error) {
    Rows *rows = batches->rows;
    batches->first += batches->count;
    batches->count = MIN(rows->count - batches->first, rows_at_once(rows));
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
