#include "parts/conserve/conserve.h"

#include "state/statistics.h"

#include <math.h>

static void scale_field(Store *store, const Field *field, double factor) {
    const Layout *layout = &store->layout;
    uint32_t batch = MIN(rows_batch(layout), store->count);
    Word *rows = memory_new((size_t)batch * layout->words * sizeof(Word));
    for (uint32_t first = 0; first < store->count; first += batch) {
        batch = MIN(batch, store->count - first);
        store_read(store, first, batch, rows);
        for (uint32_t row = 0; row < batch; row++) {
            Word *word = &rows[(size_t)row * layout->words + field->offset];
            word->f = (float)(word->f * factor);
        }
        store_write(store, first, batch, layout, rows);
    }
    free(rows);
}

void conserve_total(const World *world, const WorldPlan *plan, Store *particles,
                    const Resource *from) {
    const Token *name = world->behaviour->shader->outline.conserved;
    bool restarts = plan->first_filled == 0;
    if (!name || restarts || !from || !from->store || from->store->count == particles->count)
        return;
    const Field *old = layout_find(&from->store->layout, name->text);
    const Field *field = layout_find(&particles->layout, name->text);
    if (!old) return;
    double factor = statistics_of(from->store, old).sum[0] / statistics_of(particles, field).sum[0];
    if (isfinite(factor) && factor > 0) scale_field(particles, field, factor);
}
