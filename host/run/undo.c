#include "run/undo.h"

#include "run/layers.h"
#include "run/setup.h"

enum { MOST_RUNS = 16 };

static size_t bytes_of(const Plans *plans) {
    size_t bytes = 0;
    array_each (plan, plans) {
        bytes += state_copy_bytes(&plan->world.from);
        array_each (layer, &plan->setup.layers)
            if (!layers_have(&(*layer)->shared->main->setup.layers, *layer))
                bytes += state_copy_bytes(&(*layer)->world->state) / (size_t)(*layer)->references;
    }
    return bytes;
}

static void drop_oldest(Plans *plans) {
    plan_free(plans->items);
    array_remove(plans, plans->items);
}

size_t undo_trim(Undo *undo, size_t budget) {
    for (;;) {
        size_t bytes = bytes_of(&undo->past) + bytes_of(&undo->future);
        if (bytes <= budget || !(undo->past.count || undo->future.count)) return bytes;
        drop_oldest(undo->past.count ? &undo->past : &undo->future);
    }
}

// If the run cannot be kept, the list is emptied, so that no one skips over it unawares.
static void keep(Undo *undo, Plans *list, const World *world, const Setup *setup, size_t budget,
                 bool resets_layers) {
    size_t size = state_copy_bytes(&world->state);
    if (size <= budget) undo_trim(undo, budget - size);
    if (list->count == MOST_RUNS) drop_oldest(list);
    Plan plan = plan_create(world, setup);
    plan.resets_layers = resets_layers;
    setup_each (part, set_aside) (*part)->set_aside(&plan.world.behaviour->params);
    if (size <= budget && state_copy(&plan.world.from, &world->state)) {
        array_push(list, plan);
    } else {
        plan_free(&plan);
        plans_free(list);
    }
}

void undo_note(Undo *undo, const Plan *change, const World *world, const Setup *setup) {
    size_t budget = change->world.overwrote ? 0 : change->setup.settings.simulation.history;
    if (change->undoes) {
        Plans *used = change->undoes == UNDO_BACK ? &undo->past : &undo->future;
        plan_free(&used->items[--used->count]);
        keep(undo, used == &undo->past ? &undo->future : &undo->past, world, setup, budget,
             change->resets_layers);
    } else if (change->can_be_undone) {
        plans_free(&undo->future);
        keep(undo, &undo->past, world, setup, budget, change->resets_layers);
    }
}

void plans_free(Plans *plans) {
    array_each (plan, plans) plan_free(plan);
    array_free(plans);
}
