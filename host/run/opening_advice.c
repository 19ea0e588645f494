// What the user is told once a behaviour, a scene or a file has opened.
#include "behaviour/code.h"
#include "lib/number.h"
#include "run/layers.h"
#include "run/loaded_points.h"
#include "run/opening.h"
#include "run/saved_run.h"

static void tell_of_count(Layer *layer, const Opening *opening, const Request *request) {
    const char *name = SETTING(simulation.count),
               *flag = request->flags ? pairs_get(request->flags, name) : NULL;
    const char *asked = flag ? flag : pairs_get(&opening->scene.keys, name);
    uint32_t count = layer->world->particles->count;
    double wanted = 0;
    if (opening->load && asked && number_parse_count(asked, &wanted) && wanted != count)
        messages_notice(layer->messages,
                        "%s sets the count to %u; change it with the count command", opening->load,
                        count);
    bool is_default = !opening->load && !request->keep && !asked &&
                      !pairs_get(&layer->setup.settings.named.ranks[RANK_CHOSEN], name) &&
                      !pairs_get(&layer->shared->config, name);
    const Gpu *gpu = layer->device->gpu;
    if (!is_default || !count || count >= settings_usual_count(layer->world->behaviour) ||
        gpu->kind == CARD_DISCRETE || layer->shared->told_of_software)
        return;
    char *remedy = layer_is_main(layer) ? string_copy("--count")
                                        : string_format("`in %s count N`", layer->name);
    messages_notice(layer->messages,
                    "%s is %s, so the default count is lowered to %u; %s chooses another",
                    gpu->name, gpu->software ? "a software renderer" : "an integrated or small GPU",
                    count, remedy);
    free(remedy);
    layer->shared->told_of_software = true;
}

// A snapshot opens under the files as they are now, and its own code stands in for missing ones.
static void tell_of_code(Layer *layer, const Opening *opening) {
    const Behaviour *behaviour = layer->world->behaviour;
    const Pairs *saved = saved_run_code(opening->snapshot);
    if (!saved || !saved_run_is_made_by(opening->snapshot, opening->load, behaviour)) return;
    array_each (file, &behaviour->files)
        if (file->is_held && !file->content)
            messages_notice(layer->messages, "%s is missing, so the text that %s holds is running",
                            file->path, opening->load);
    Pairs running = code_of(behaviour, NULL);
    if (!code_is_same(saved, &running)) {
        messages_notice(layer->messages, "the code of %s has changed since %s was saved",
                        behaviour->name, opening->load);
        pairs_free(&layer->sources.snapshot_code);
        layer->sources.snapshot_code = pairs_copy(saved);
    }
    pairs_free(&running);
}

void opening_advise(Layer *layer, const Opening *opening, const Request *request, bool switched) {
    const World *world = layer->world;
    array_each (notice, &opening->notices) messages_notice(layer->messages, "%s", *notice);
    tell_of_count(layer, opening, request);
    if (opening->snapshot) tell_of_code(layer, opening);
    if (opening->load && !opening->snapshot)
        loaded_points_advise(&layer->setup, world, layer->messages);
    if (switched && world->behaviour->shader->rewrite.has_prints &&
        layer->setup.settings.simulation.watch < 0)
        messages_notice(
            layer->messages,
            "motes_print shows nothing until a particle is watched: use --watch ID, or click one");
}
