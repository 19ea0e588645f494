// `#pragma motes conserve FIELD`: a quantity, such as mass, whose total outlasts a change of count.
#include "glsl/pragmas.h"
#include "state/statistics.h"
#include "step/resources.h"

#include <math.h>

extern const Feature conserve_feature;

typedef struct {
    const Token *field;
} ConserveSpec;

static bool read_pragma(PragmaReader *reader, void *target) {
    ConserveSpec *spec = target;
    spec->field = pragma_read_word(reader);
    if (!spec->field) return false;
    const Field *field = layout_find(&reader->outline->layout, spec->field->text);
    return field && field->type.scalar == SCALAR_FLOAT && field->type.width == 1;
}

static bool scan(Outline *outline, void *target, Error *error) {
    const ConserveSpec *spec = target;
    if (!outline->has_lives) return true;
    return outline_fail(outline, spec->field, error,
                        "#pragma motes conserve cannot go with births, whose count is only room");
}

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

// If the plan has changed the count, gives the field the total that it had.
static void restore_total(World *world, const WorldPlan *plan) {
    const ConserveSpec *spec = outline_spec(world_outline(world), &conserve_feature);
    const Resource *from = state_find(&plan->from, RESOURCE_PARTICLES);
    Store *particles = world->particles;
    bool restarts = plan->first_filled == 0;
    if (restarts || !from || !from->store || from->store->count == particles->count) return;
    const Field *old = layout_find(&from->store->layout, spec->field->text);
    const Field *field = layout_find(&particles->layout, spec->field->text);
    if (!old) return;
    double factor = statistics_of(from->store, old).sum[0] / statistics_of(particles, field).sum[0];
    if (isfinite(factor) && factor > 0) scale_field(particles, field, factor);
}

const Feature conserve_feature = {
    .pragma = {"conserve", "FIELD, with a float field of Particle", read_pragma},
    .spec_size = sizeof(ConserveSpec),
    .scan = scan,
    .after_spawn = restore_total,
};
