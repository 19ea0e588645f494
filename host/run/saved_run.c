#include "run/saved_run.h"

#include "behaviour/code.h"
#include "behaviour/locate.h"
#include "lib/number.h"
#include "lib/path.h"
#include "run/layers.h"
#include "run/setup.h"
#include "step/resources.h"

#include <math.h>

static const char *const rank_prefixes[RANK_COUNT] = {"suggested.", "chosen."};
static const char CONFIGURED[] = "configured."; // For a suggestion that came from `configure`.
static const char CODE_CHUNK[] = "code";
static const char *const pointer_names[] = {"run.pointer_x", "run.pointer_y", "run.pointer_z"};

// The path in a parameter's value, or null if it has none.
static const char *file_in(const char *value) {
    size_t mark = strlen(PARAMS_FILE_MARK);
    return string_starts(value, PARAMS_FILE_MARK) && value[mark] ? value + mark : NULL;
}

// Both relative to the snapshot at `path`, and in full as "file.NAME".
static void put_file(Pairs *facts, const char *name, const Pair *pair, const char *path) {
    char *relative = path_relative(path, file_in(pair->value)),
         *real = path_real(file_in(pair->value));
    char *value = string_format(PARAMS_FILE_MARK "%s", relative);
    char *full_name = string_format("file.%s", pair->name);
    pairs_set(facts, name, value);
    pairs_set(facts, full_name, real);
    free(full_name);
    free(value);
    free(real);
    free(relative);
}

char *saved_run_find_file(const char *path, const char *relative, const char *was) {
    // Paths are saved relative to the snapshot itself, and not to a link to it.
    char *real = path_real(path), *folder = path_folder(path), *real_folder = path_folder(real);
    char *file = path_beside(path_is_same(folder, real_folder) ? path : real, relative);
    if (was && !path_is_file(file) && path_is_file(was)) string_replace(&file, was);
    free(real_folder);
    free(folder);
    free(real);
    return file;
}

static void find_file(const Pairs *facts, Pair *pair, const char *path) {
    char *full_name = string_format("file.%s", pair->name);
    char *file = saved_run_find_file(path, file_in(pair->value), pairs_get(facts, full_name));
    free(pair->value);
    pair->value = string_format(PARAMS_FILE_MARK "%s", file);
    free(file);
    free(full_name);
}

static void put_rank(Pairs *facts, const Params *params, Rank rank, const char *path) {
    array_each (pair, &params->ranks[rank]) {
        bool configured = pair->line == HOOKS_FROM_CONFIGURE;
        char *name =
            string_format("%s%s", configured ? CONFIGURED : rank_prefixes[rank], pair->name);
        if (file_in(pair->value))
            put_file(facts, name, pair, path);
        else
            pairs_set(facts, name, pair->value);
        free(name);
    }
}

static void get_rank(const Pairs *facts, Params *params, Rank rank, const char *path) {
    Pairs values = {0};
    array_each (pair, facts) {
        bool configured = rank == RANK_SUGGESTED && string_starts(pair->name, CONFIGURED);
        const char *prefix = configured ? CONFIGURED : rank_prefixes[rank];
        if (!string_starts(pair->name, prefix)) continue;
        Pair *added = pairs_set(&values, pair->name + strlen(prefix), pair->value);
        if (configured) added->line = HOOKS_FROM_CONFIGURE;
        if (file_in(added->value)) find_file(facts, added, path);
    }
    params_replace(params, rank, &values);
    pairs_free(&values);
}

static void put_settings(Pairs *facts, const Settings *settings, bool is_main) {
    array_each (param, &settings->named.list) {
        unsigned traits = settings_traits(param->name);
        bool is_given = traits & SETTING_SAVED_IF_GIVEN && settings_is_given(settings, param->name);
        if (!(traits & SETTING_SAVED) && !is_given) continue;
        Text text = {0};
        // Another layer has the main one's shared values as driven ones.
        bool is_mirrored = !is_main && layers_share_setting(param->name);
        slice_format(slice_whole(param), is_mirrored ? param->values : param->settled, &text);
        pairs_set(facts, param->name, text.data);
        text_free(&text);
    }
}

// All that is not a resource: the behaviour, its parameters, the settings and the pointer.
static Pairs describe_run(const Layer *layer, const char *path) {
    const World *world = layer->world;
    const Settings *settings = &layer->setup.settings;
    const Behaviour *behaviour = world->behaviour;
    Pairs facts = {0};
    array_push(&facts, (Pair){string_copy(KEY_BEHAVIOUR), scene_name_behaviour(path, behaviour)});
    put_settings(&facts, settings, layer_is_main(layer));
    pairs_set(&facts, "run.name", behaviour->name);
    char *real = path_real(behaviour->path);
    if (strpbrk(pairs_get(&facts, KEY_BEHAVIOUR), "./")) pairs_set(&facts, "run.file", real);
    free(real);
    if (!behaviour->plugin) pairs_set(&facts, "run.is_shader", "1");
    for (int c = 0; c < 3; c++)
        pairs_set(&facts, pointer_names[c], number_double(world->inputs.pointer[c]).text);
    pairs_set(&facts, "run.pointer_down", world->inputs.pointer_down ? "1" : "0");
    put_rank(&facts, &behaviour->params, RANK_SUGGESTED, path);
    put_rank(&facts, &behaviour->params, RANK_CHOSEN, path);
    setup_each (part, save) (*part)->save(settings, path, &facts);
    return facts;
}

// The names of another layer's chunks start with its own, and a slash.
static void add_chunk(SavedRun *saved, const char *prefix, Chunk chunk) {
    chunk.name = string_format("%s%s%s", prefix, *prefix ? "/" : "", chunk.name);
    array_push(&saved->snapshot.chunks, chunk);
}

static bool add_layer(SavedRun *saved, const Layer *layer, const char *prefix, const char *path,
                      bool copies) {
    const World *world = layer->world;
    State state = copies ? (State){0} : state_share(&world->state);
    if (copies && !state_copy(&state, &world->state)) return false;
    array_push(&saved->states, state);
    Pairs facts = describe_run(layer, path);
    if (*prefix) pairs_set(&facts, "run.owed", number_double(layer->owed).text);
    add_chunk(saved, prefix, (Chunk){SNAPSHOT_RUN, facts});
    add_chunk(saved, prefix, (Chunk){CODE_CHUNK, code_of(world->behaviour, NULL)});
    array_each (resource, &state) {
        if (resource->store && !resource->store->count) continue;
        Chunk chunk = {resource->name, pairs_copy(&resource->facts), resource->block};
        if (resource->store) chunk.rows = store_rows(resource->store);
        add_chunk(saved, prefix, chunk);
    }
    return true;
}

bool saved_run_take(SavedRun *saved, const Layer *layer, const char *path, bool copies) {
    bool ok = add_layer(saved, layer, "", path, copies);
    array_each (other, &layer->setup.layers)
        ok = ok && add_layer(saved, *other, (*other)->name, path, copies);
    return ok;
}

void saved_run_free(SavedRun *saved) {
    array_each (chunk, &saved->snapshot.chunks) {
        free((char *)chunk->name);
        pairs_free(&chunk->facts);
    }
    array_free(&saved->snapshot.chunks);
    array_each (state, &saved->states) state_free(state);
    array_free(&saved->states);
}

bool saved_run_write(const Layer *layer, const char *path, Error *error) {
    SavedRun saved = {0};
    saved_run_take(&saved, layer, path, false);
    bool ok = snapshot_save(path, &saved.snapshot, error);
    saved_run_free(&saved);
    return ok;
}

Strings saved_run_layers(const Snapshot *snapshot) {
    Strings names = {0};
    array_each (chunk, &snapshot->chunks) {
        const char *slash = strchr(chunk->name, '/');
        if (slash && string_is(slash + 1, SNAPSHOT_RUN))
            array_push(&names, string_before(chunk->name, "/"));
    }
    return names;
}

Snapshot saved_run_of_layer(const Snapshot *snapshot, const char *name) {
    Snapshot own = {0};
    size_t length = strlen(name);
    array_each (chunk, &snapshot->chunks) {
        if (!string_starts(chunk->name, name) || chunk->name[length] != '/') continue;
        Chunk renamed = *chunk;
        renamed.name += length + 1;
        array_push(&own.chunks, renamed);
    }
    return own;
}

static const Pairs *facts_of_run(const Snapshot *snapshot) {
    static const Pairs none;
    const Chunk *chunk = snapshot_find(snapshot, SNAPSHOT_RUN);
    return chunk ? &chunk->facts : &none;
}

double saved_run_owed(const Snapshot *snapshot) {
    const char *text = pairs_get(facts_of_run(snapshot), "run.owed");
    double owed = 0;
    return text && number_parse(text, &owed) ? owed : 0;
}

// The name or the file of the behaviour that made the snapshot, or null. The caller frees it.
static char *find_behaviour(const Pairs *facts, const char *path) {
    const char *target = pairs_get(facts, KEY_BEHAVIOUR);
    if (!target) return NULL;
    if (strpbrk(target, "./"))
        return saved_run_find_file(path, target, pairs_get(facts, "run.file"));
    if (!pairs_get(facts, "run.is_shader")) return string_copy(target);
    // A shader that is not installed here runs from the snapshot's text, as if it had been beside
    // it.
    char *installed = locate_saved_behaviour(target, &(Error){0});
    char *name = string_format("%s.comp", target);
    char *found = installed ? string_copy(target) : path_beside(path, name);
    free(name);
    free(installed);
    return found;
}

const Pairs *saved_run_code(const Snapshot *snapshot) {
    const Chunk *chunk = snapshot_find(snapshot, CODE_CHUNK);
    return chunk ? &chunk->facts : NULL;
}

// Through a link, one file can have several names.
bool saved_run_is_made_by(const Snapshot *snapshot, const char *path, const Behaviour *behaviour) {
    const Pairs *facts = facts_of_run(snapshot);
    if (string_is(behaviour->name, pairs_get(facts, "run.name"))) return true;
    char *target = find_behaviour(facts, path);
    char *file = target ? locate_saved_behaviour(target, &(Error){0}) : NULL;
    bool is_same = path_is_same(file, behaviour->path);
    free(file);
    free(target);
    return is_same;
}

// A snapshot has every setting of the look, used or not, so those are not worth a notice.
static bool is_missed(const char *name) {
    return !string_starts(name, "render.") && settings_is_left_out(name, NULL, &(Error){0});
}

Scene saved_run_scene(const Snapshot *snapshot, const char *path) {
    const Pairs *facts = facts_of_run(snapshot);
    Scene scene = {.path = string_copy(path)};
    array_each (pair, facts)
        if (settings_traits(pair->name) & (SETTING_SAVED | SETTING_SAVED_IF_GIVEN) ||
            is_missed(pair->name))
            pairs_set(&scene.keys, pair->name, pair->value);
    char *target = find_behaviour(facts, path);
    if (target) pairs_set(&scene.keys, KEY_BEHAVIOUR, target);
    free(target);
    return scene;
}

static bool get_pointer(const Pairs *facts, Inputs *inputs) {
    inputs->pointer_down = string_is(pairs_get(facts, "run.pointer_down"), "1");
    for (int c = 0; c < 3; c++) {
        const char *text = pairs_get(facts, pointer_names[c]);
        double value = 0;
        if (!text || !number_parse(text, &value) || isinf((float)value)) return false;
        inputs->pointer[c] = (float)value;
    }
    return true;
}

static bool is_valid_clock(const Resource *resource) {
    const Block *block = resource ? resource->block : NULL;
    const Clock *clock = block && block->size == sizeof(Clock) ? block->bytes : NULL;
    return clock && (double)clock->step <= 9e15 && isfinite(clock->time);
}

bool saved_run_restore(Snapshot *snapshot, const char *path, Plan *plan, Error *error) {
    const Pairs *facts = facts_of_run(snapshot);
    WorldPlan *world = &plan->world;
    bool same_behaviour = saved_run_is_made_by(snapshot, path, world->behaviour);
    state_free(&world->from);
    array_each (chunk, &snapshot->chunks) {
        const ResourceKind *kind = strchr(chunk->name, '/') ? NULL : resource_kind(chunk->name);
        if (!kind || (kind->traits & RESOURCE_PRIVATE && !same_behaviour)) continue;
        Resource resource = {.traits = kind->traits,
                             .facts = pairs_copy(&chunk->facts),
                             .block = block_share(chunk->block),
                             .unread = chunk->block ? NULL : &chunk->rows};
        string_put(resource.name, sizeof resource.name, chunk->name);
        state_put(&world->from, resource);
    }
    const Resource *particles = state_find(&world->from, RESOURCE_PARTICLES);
    bool has_cells = false;
    array_each (resource, &world->from) has_cells |= (resource->traits & RESOURCE_MEASURED) != 0;
    if ((particles ? !particles->unread : !has_cells) || !get_pointer(facts, &world->inputs) ||
        !is_valid_clock(state_find(&world->from, RESOURCE_CLOCK)))
        return fail_at(error, path, 0, "the snapshot lacks its step, time, pointer or particles");

    for (Rank rank = 0; same_behaviour && rank < RANK_COUNT; rank++)
        get_rank(facts, &world->behaviour->params, rank, path);
    setup_each (part, restore)
        if (same_behaviour) (*part)->restore(&plan->setup.settings, path, facts);
    world->count = particles ? particles->unread->count : plan->setup.settings.simulation.count;
    world->first_filled = particles ? UINT32_MAX : 0;
    string_replace(&plan->setup.points_file, NULL);
    pairs_free(&plan->setup.grid_files);
    plan->restarts = true;
    return true;
}
