#include "state/history.h"

#include <math.h>
#include <string.h>

enum { MOST_MOMENTS = 120, LEAST_INTERVAL = 60, MOST_INTERVAL = 1200 };

static Moment *newest_of(const History *history) {
    return history->moments.count ? &history->moments.items[history->moments.count - 1] : NULL;
}

// The moment's state replaces `spare`, so that the next copy can use its memory again.
static void evict(History *history, Moment *moment, State *spare) {
    if (moment >= history->moments.items + history->moments.count - history->undone)
        history->undone--;
    state_free(spare);
    *spare = moment->state;
    free(moment->owner);
    array_remove(&history->moments, moment);
}

// Makes room for `extra` bytes, or returns false. The copies from before edits go last, and only
// for another of their kind.
static bool make_room(History *history, size_t budget, size_t extra, bool for_edit, State *spare) {
    for (;;) {
        size_t used = extra;
        Moment *victim = NULL;
        array_each (moment, &history->moments) {
            used += state_copy_bytes(&moment->state);
            if (!victim && !moment->before_edit) victim = moment;
        }
        if (used <= budget && history->moments.count + (extra > 0) <= MOST_MOMENTS) return true;
        // Many edits must not fill every place while there are bytes to spare.
        if (!victim && (for_edit || used <= budget)) victim = history->moments.items;
        if (!victim || !history->moments.count) return false;
        evict(history, victim, spare);
    }
}

bool history_is_due(const History *history, uint64_t step, double dt) {
    // Once in a simulated second, but not so often that the copying shows.
    uint64_t interval = (uint64_t)CLAMP(round(1 / dt), LEAST_INTERVAL, MOST_INTERVAL);
    const Moment *newest = newest_of(history);
    return step % interval == 0 && !(newest && newest->step == step);
}

void history_record(History *history, const Moment *now, size_t budget) {
    size_t size = state_copy_bytes(&now->state);
    if (size > budget) return;
    history_forget_future(history, now->step);
    Moment copy = {.step = now->step, .before_edit = now->before_edit},
           *newest = newest_of(history);
    copy.replaces = newest && newest->step == now->step && !newest->before_edit;
    if (copy.replaces) evict(history, newest, &copy.state);
    if (make_room(history, budget, size, now->before_edit, &copy.state) &&
        state_copy(&copy.state, &now->state)) {
        copy.owner = string_copy(now->owner);
        array_push(&history->moments, copy);
    } else {
        state_free(&copy.state);
    }
}

void history_retract(History *history, uint64_t step) {
    Moment *newest = newest_of(history);
    if (!newest || newest->step != step || !newest->before_edit) return;
    newest->before_edit = false;
    State spare = {0};
    if (!newest->replaces) evict(history, newest, &spare);
    state_free(&spare);
}

void history_trim(History *history, size_t budget) {
    State spare = {0};
    make_room(history, budget, 0, true, &spare);
    state_free(&spare);
}

void history_forget_future(History *history, uint64_t step) {
    State spare = {0};
    for (Moment *newest; (newest = newest_of(history));) {
        if (history->undone <= 1 && newest->step <= step) break;
        evict(history, newest, &spare);
    }
    state_free(&spare);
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
        if (steps < 0 ? moment->before_edit || !found || !found->before_edit
                      : (double)moment->step + steps <= (double)step)
            found = moment;
    }
    return found;
}

void history_arrive(History *history, const Moment *moment) {
    history->undone = history->moments.count - (size_t)(moment - history->moments.items);
}
