#include "parts/panel/version_rows.h"

#include "parts/versions/store.h"

static void add_row(Readings *readings, const Version *version, bool is_new) {
    VersionRow *rows = readings->versions;
    if (readings->version_count == READINGS_VERSIONS)
        memmove(rows, rows + 1, --readings->version_count * sizeof *rows);
    VersionRow *row = &rows[readings->version_count++];
    *row = (VersionRow){version->number, version->time, .last_step = -1};
    string_put(row->summary, sizeof row->summary, version->summary);
    if (is_new && row > rows) row[-1].last_step = version->step;
}

bool version_rows_update(VersionsRead *read, const Layer *layer, Readings *readings) {
    const Behaviour *behaviour = layer->world->behaviour;
    bool is_same = read->layer == layer && read->switches == layer->switches;
    if (is_same && read->restarts == layer->restarts && read->shader == behaviour->shader)
        return false;
    if (!is_same) readings->version_count = 0;
    for (size_t i = 0; read->restarts != layer->restarts && i < readings->version_count; i++)
        readings->versions[i].last_step = -1;
    *read = (VersionsRead){layer, layer->switches, layer->restarts, behaviour->shader};

    char *folder = versions_folder(behaviour->path);
    VersionNumbers numbers = folder ? versions_list(folder) : (VersionNumbers){0};
    size_t known = readings->version_count;
    uint32_t latest = known ? readings->versions[known - 1].number : 0;
    for (size_t i = numbers.count - MIN(numbers.count, READINGS_VERSIONS); i < numbers.count; i++) {
        Version version = {0};
        if (numbers.items[i] > latest &&
            version_read(&version, folder, numbers.items[i], &(Error){0}))
            add_row(readings, &version, is_same);
        version_free(&version);
    }
    array_free(&numbers);
    free(folder);
    return true;
}
