#include "base/write_behind.h"

#include "lib/clock.h"
#include "lib/memory.h"
#include "lib/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>

enum { LOAD_BYTES = 4 << 20 };

typedef struct {
    off_t offset;
    size_t size;
} Place;

// Bytes, and the places in the file that they go to, one after another.
typedef struct {
    Text bytes;
    ARRAY(Place) places;
} Load;

typedef struct {
    FILE **stream, *file;
    off_t position;
    Load filling, writing;
    pthread_t writer, syncer;
    bool has_writer, has_syncer;
    atomic_bool closing;
    int failure; // The errno of a write that failed.
    bool syncs;
} Behind;

static void *write_load(void *cookie) {
    Behind *behind = cookie;
    const char *bytes = behind->writing.bytes.data;
    array_each (place, &behind->writing.places) {
        if (!behind->failure && (fseeko(behind->file, place->offset, SEEK_SET) != 0 ||
                                 fwrite(bytes, 1, place->size, behind->file) != place->size))
            behind->failure = errno;
        bytes += place->size;
    }
    behind->writing.bytes.length = behind->writing.places.count = 0;
    return NULL;
}

static void *keep_syncing(void *cookie) {
    Behind *behind = cookie;
    for (; !behind->closing; clock_sleep(1e-3))
        sync_file_range(fileno(behind->file), 0, 0, SYNC_FILE_RANGE_WRITE);
    return NULL;
}

// Returns false if an earlier load has failed.
static bool hand_over(Behind *behind, bool is_last) {
    if (behind->has_writer) pthread_join(behind->writer, NULL);
    bool ok = !behind->failure;
    if (!ok) errno = behind->failure;
    Load empty = behind->writing;
    behind->writing = behind->filling;
    behind->filling = empty;
    behind->has_writer =
        ok && !is_last && pthread_create(&behind->writer, NULL, write_load, behind) == 0;
    if (!behind->has_writer) write_load(behind);
    if (behind->syncs && !behind->has_syncer && !is_last)
        behind->has_syncer = pthread_create(&behind->syncer, NULL, keep_syncing, behind) == 0;
    return ok;
}

static ssize_t take_bytes(void *cookie, const char *bytes, size_t size) {
    Behind *behind = cookie;
    Load *load = &behind->filling;
    Place *last = load->places.count ? &load->places.items[load->places.count - 1] : NULL;
    if (last && last->offset + (off_t)last->size == behind->position)
        last->size += size;
    else
        array_push(&load->places, (Place){behind->position, size});
    text_add_bytes(&load->bytes, bytes, size);
    behind->position += (off_t)size;
    return load->bytes.length < LOAD_BYTES || hand_over(behind, false) ? (ssize_t)size : 0;
}

static int seek(void *cookie, off64_t *offset, int from) {
    Behind *behind = cookie;
    if (from == SEEK_END) return -1;
    *offset = behind->position = *offset + (from == SEEK_CUR ? behind->position : 0);
    return 0;
}

static int finish(void *cookie) {
    Behind *behind = cookie;
    behind->closing = true;
    *behind->stream = NULL;
    hand_over(behind, true);
    if (behind->has_syncer) pthread_join(behind->syncer, NULL);
    int failure = behind->failure;
    Load *loads[] = {&behind->filling, &behind->writing};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        text_free(&loads[i]->bytes);
        array_free(&loads[i]->places);
    }
    free(behind);
    if (failure) errno = failure;
    return failure ? EOF : 0;
}

void write_behind_open(FILE **stream, FILE *file, bool syncs) {
    Behind *behind = memory_new(sizeof *behind);
    behind->stream = stream;
    behind->file = file;
    behind->syncs = syncs;
    *stream = fopencookie(
        behind, "w", (cookie_io_functions_t){.write = take_bytes, .seek = seek, .close = finish});
}
