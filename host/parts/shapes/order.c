#include "parts/shapes/order.h"

#include "parts/shapes/room.h"

enum { DEPTHS = 16, COLUMNS = 32, ROWS = 16, BINS = DEPTHS * COLUMNS * ROWS };
enum { SHORTEST_LIST = 1 << 13, MOST_ENTRY_BYTES = 8 };

bool order_is_worthwhile(uint64_t entries) {
    return entries >= SHORTEST_LIST;
}

bool order_reserve(Order *order, Kernels *kernels, uint64_t entries, Error *error) {
    static const Define defines[] = {DEFINE(DEPTHS),   DEFINE(COLUMNS), DEFINE(ROWS), DEFINE(BINS),
                                     DEFINE(COUNTING), DEFINE(SUMMING), {0}};
    static const uint32_t zeros[2 * BINS];
    if (!order_is_worthwhile(entries)) return true;
    if (!kernels_require(kernels, (KernelSet){ORDER_KERNELS, defines}, error)) return false;
    if (!order->bins.name) {
        buffer_resize_small(&order->bins, sizeof zeros);
        buffer_write(&order->bins, 0, sizeof zeros, zeros);
    }
    return make_room(&order->unsorted, entries * MOST_ENTRY_BYTES, SIZE_MAX, error);
}

void order_list(const Order *order, Program *sort, ShapeList list) {
    program_buffer(sort, "List", list.buffer);
    program_buffer(sort, "Unsorted", &order->unsorted);
    program_buffer(sort, "Bins", &order->bins);
    program_uint(sort, "count_at", list.count_at);
    program_uint(sort, "first_word", list.first);
    program_uint(sort, "entry_words", list.entry_words);
    program_uint(sort, "most_entries", list.most);
    for (uint32_t phase = COUNTING; phase <= PLACING; phase++) {
        program_uint(sort, "phase", phase);
        program_run(sort, phase == SUMMING ? 1 : list.most);
    }
}

void order_free(Order *order) {
    buffer_destroy(&order->bins);
    buffer_destroy(&order->unsorted);
}
