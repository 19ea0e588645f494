#include "state/state.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

Resource resource_share(const Resource *resource) {
    Resource shared = *resource;
    shared.facts = pairs_copy(&resource->facts);
    block_share(shared.block);
    store_share(shared.store);
    return shared;
}

void resource_free(Resource *resource) {
    pairs_free(&resource->facts);
    block_release(resource->block);
    store_release(resource->store);
}

static Rows rows_of(const Resource *resource) {
    return resource->store ? store_rows(resource->store) : *resource->unread;
}

bool resource_same_shape(const Resource *a, const Resource *b) {
    if (a->facts.count != b->facts.count || !a->block != !b->block) return false;
    array_each (fact, &a->facts)
        if (!string_is(fact->value, pairs_get(&b->facts, fact->name))) return false;
    if (a->block) return a->block->size == b->block->size;
    Rows a_rows = rows_of(a), b_rows = rows_of(b);
    return a_rows.count == b_rows.count && layout_equal(&a_rows.layout, &b_rows.layout);
}

bool resource_carry(Resource *to, const Resource *from, Fit fit, Error *error) {
    if (from->unread) return store_load(to->store, from->unread, error);
    if (from->store != to->store) store_transfer(to->store, from->store, fit);
    return true;
}

Resource *state_find(const State *state, const char *name) {
    array_each (resource, state)
        if (string_is(resource->name, name)) return resource;
    return NULL;
}

void state_put(State *state, Resource resource) {
    Resource *old = state_find(state, resource.name);
    if (!old) {
        array_push(state, resource);
        return;
    }
    resource_free(old);
    *old = resource;
}

static void remove_where(State *state, unsigned traits, bool having) {
    for (size_t i = state->count; i-- > 0;) {
        if (((state->items[i].traits & traits) != 0) != having) continue;
        resource_free(&state->items[i]);
        array_remove(state, &state->items[i]);
    }
}

void state_remove(State *state, unsigned traits) {
    remove_where(state, traits, true);
}

void state_keep(State *state, unsigned traits) {
    remove_where(state, traits, false);
}

State state_share(const State *state) {
    State shared = {0};
    array_each (resource, state) array_push(&shared, resource_share(resource));
    return shared;
}

// `spare` may be null, or a resource whose store is no longer needed.
static Store *copy_store(const Resource *original, const Resource *spare) {
    Store *from = original->store, *to = NULL;
    if (spare && resource_same_shape(spare, original) && spare->store->references == 1) {
        to = store_share(spare->store);
    } else {
        to = store_describe(from->device, &from->layout, from->count, false);
        // Half of what is free stays for the run itself.
        if (store_bytes(to) > device_free_memory(from->device) / 2 ||
            !store_allocate(to, &(Error){0})) {
            store_release(to);
            return NULL;
        }
    }
    store_transfer(to, from, (Fit){0});
    return to;
}

bool state_copy(State *to, const State *from) {
    State copy = state_share(from);
    bool ok = true;
    array_each (resource, &copy) {
        if (!ok || !(resource->traits & RESOURCE_CHANGES)) continue;
        Resource shared = *resource;
        if (shared.block) resource->block = block_create(shared.block->bytes, shared.block->size);
        if (shared.store) resource->store = copy_store(&shared, state_find(to, shared.name));
        ok = resource->block || resource->store;
        block_release(shared.block);
        store_release(shared.store);
    }
    state_free(to);
    *to = copy;
    if (!ok) state_free(to);
    return ok;
}

void state_free(State *state) {
    array_each (resource, state) resource_free(resource);
    array_free(state);
}

size_t state_copy_bytes(const State *state) {
    enum { BOOKKEEPING = 256 }; // A block this small, such as the clock, counts for nothing.
    size_t bytes = 0;
    array_each (resource, state) {
        if (!(resource->traits & RESOURCE_CHANGES)) continue;
        if (resource->store) bytes += store_copy_bytes(resource->store);
        if (resource->block && resource->block->size > BOOKKEEPING) bytes += resource->block->size;
    }
    return bytes;
}

// A resource named KIND.NAME gives its fields the prefix "NAME.".
StateFields state_fields(const State *state) {
    StateFields fields = {0};
    array_each (resource, state) {
        if (!(resource->traits & RESOURCE_MEASURED) || !resource->store->count) continue;
        const char *dot = strchr(resource->name, '.');
        for (uint32_t i = 0; i < resource->store->layout.count; i++) {
            StateField found = {.store = resource->store};
            found.field = &found.store->layout.fields[i];
            snprintf(found.name, sizeof found.name, "%s%s%s", dot ? dot + 1 : "", dot ? "." : "",
                     found.field->name);
            array_push(&fields, found);
        }
    }
    return fields;
}

bool state_find_field(const State *state, const char *name, StateField *found, Error *error) {
    StateFields fields = state_fields(state);
    Nearest nearest = {.wrong = name};
    *found = (StateField){0};
    array_each (field, &fields) {
        nearest_offer(&nearest, field->name);
        if (string_is(field->name, name) || (!found->field && !strcasecmp(field->name, name)))
            *found = *field;
    }
    array_free(&fields);
    if (!found->field) return fail(error, "unknown field '%.100s'%s", name, nearest.hint);
    return true;
}
