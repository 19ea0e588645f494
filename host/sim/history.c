#include "sim/history.h"

#include "base/path.h"

#include <math.h>
#include <string.h>

enum { MOST_MOMENTS = 120, LEAST_INTERVAL = 60 };

static size_t moment_bytes(const Store *store, uint32_t data_size) {
    return store_bytes(&store->layout, store->count, false) + data_size;
}

static Moment *newest_of(const History *history) {
    return history->moments.count ? &history->moments.items[history->moments.count - 1] : NULL;
}

// Returns its store, for the caller to use again or destroy.
static Store *take(History *history, Moment *moment) {
    Store *store = moment->store;
    if (moment >= history->moments.items + history->moments.count - history->undone)
        history->undone--;
    free(moment->owner);
    free(moment->data);
    array_remove(&history->moments, moment);
    return store;
}

// Makes room for `extra` bytes, or returns false. `spare` gets the last store that was evicted.
static bool make_room(History *history, size_t budget, size_t extra, bool evict_reloads,
                      Store **spare) {
    for (;;) {
        size_t used = extra;
        Moment *victim = NULL;
        array_each (moment, &history->moments) {
            used += moment_bytes(moment->store, moment->data_size);
            if (!victim && !moment->before_reload) victim = moment;
        }
        if (used <= budget && history->moments.count + (extra > 0) <= MOST_MOMENTS) return true;
        // Many reloads must not fill every place while there are bytes to spare.
        if (!victim && (evict_reloads || used <= budget)) victim = history->moments.items;
        if (!victim || !history->moments.count) return false;
        store_destroy(*spare);
        *spare = take(history, victim);
    }
}

bool history_is_due(const History *history, const World *world) {
    // Once in a simulated second, but not so often that the copying shows.
    uint64_t interval = (uint64_t)CLAMP(round(1 / world->inputs.dt), LEAST_INTERVAL, 1200);
    const Moment *newest = newest_of(history);
    return world->step % interval == 0 && !(newest && newest->step == world->step);
}

bool history_record(History *history, const World *world, bool before_reload, size_t budget) {
    const motes_plugin_info *info = behaviour_info(world->behaviour);
    const Store *now = world->store;
    size_t size = moment_bytes(now, info->data_size);
    if (size > budget) return false;
    history_forget_future(history, world->step);
    Store *store = NULL;
    Moment *newest = newest_of(history);
    if (newest && newest->step == world->step && !newest->before_reload)
        store = take(history, newest);
    bool room = make_room(history, budget, size, before_reload, &store);
    if (!room || !store || store->count != now->count ||
        !layout_equal(&store->layout, &now->layout)) {
        store_destroy(store);
        store = room && size < gpu_free_memory(now->tools->gpu) / 2
                    ? store_create(now->tools, &now->layout, now->count, false, &(Error){0})
                    : NULL;
    }
    if (!store) return true;
    store_transfer(store, world->store, NULL);
    array_push(&history->moments,
               (Moment){store, world->step, world->time, path_real(world->behaviour->path),
                        memory_copy(world->behaviour->data, info->data_size), info->data_size,
                        info->data_version, before_reload});
    return true;
}

void history_retract(History *history, uint64_t step) {
    Moment *newest = newest_of(history);
    if (newest && newest->step == step) newest->before_reload = false;
}

void history_trim(History *history, size_t budget) {
    Store *spare = NULL;
    make_room(history, budget, 0, true, &spare);
    store_destroy(spare);
}

void history_forget_future(History *history, uint64_t step) {
    for (Moment *newest; (newest = newest_of(history));) {
        if (history->undone <= 1 && newest->step <= step) break;
        store_destroy(take(history, newest));
    }
    history->undone = 0;
}

void history_clear(History *history) {
    history_trim(history, 0);
    array_free(&history->moments);
}

const Moment *history_find(const History *history, uint64_t step, double steps) {
    const Moment *found = NULL;
    for (size_t i = 0; i + (steps < 0 ? history->undone : 0) < history->moments.count; i++) {
        const Moment *moment = &history->moments.items[i];
        if (steps < 0 ? moment->before_reload || !found || !found->before_reload
                      : (double)moment->step + steps <= (double)step)
            found = moment;
    }
    return found;
}

void history_arrive(History *history, const Moment *moment) {
    history->undone = history->moments.count - (size_t)(moment - history->moments.items);
}
