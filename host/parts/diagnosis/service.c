// Says where a NaN comes from: the particle, its field, and the pass. To find the pass, a spare
// world goes on from an earlier state that was finite, and is looked at after each pass. It has
// today's parameters and calls no `before_step`, so it may not meet the NaN; then no pass is named.
#include "control/session.h"
#include "lib/clock.h"
#include "state/living.h"
#include "step/resources.h"

#include <math.h>

// The longest that the search for the pass may hold up the run.
static const double SEARCH_SECONDS = 2;
enum { LARGEST_STATE = 512 << 20 };

typedef struct {
    uint32_t id;
    char field[NAME_SIZE];
    bool is_nan; // And not an infinity.
    char pass[NAME_SIZE];
    uint64_t step;
} Culprit;

static bool has_non_finite(Store *particles) {
    return statistics_of(particles, NULL).non_finite;
}

static bool find_in_row(const Layout *layout, const Word *row, Culprit *culprit) {
    // A bad velocity spoils the position, so that is blamed last.
    for (uint32_t i = 1; i <= layout->count; i++) {
        const Field *field = &layout->fields[i % layout->count];
        for (uint32_t c = 0; c < field->type.width; c++) {
            double value = field_value(field, row, c);
            if (isfinite(value)) continue;
            string_put(culprit->field, sizeof culprit->field, field->name);
            culprit->is_nan = isnan(value);
            return true;
        }
    }
    return false;
}

// The living particle with the lowest id that is not finite.
static bool find_particle(Store *particles, Culprit *culprit) {
    const Layout *layout = &particles->layout;
    uint32_t batch = MIN(rows_batch(layout), particles->count);
    Word *rows = memory_new(sizeof(Word) * layout->words * batch);
    bool found = false;
    for (uint64_t first = 0; !found && first < particles->count; first += batch) {
        uint32_t count = (uint32_t)MIN(batch, particles->count - first);
        store_read(particles, (uint32_t)first, count, rows);
        for (uint32_t i = 0; !found && i < count; i++) {
            culprit->id = (uint32_t)first + i;
            found = find_in_row(layout, rows + (size_t)i * layout->words, culprit) &&
                    (!particles->lives || living_has(particles, culprit->id));
        }
    }
    free(rows);
    return found;
}

// Goes on from a copy in the history, or with null from the start.
static World *build_spare(const Layer *layer, const Moment *moment, Messages *messages) {
    Plan plan = plan_create(layer->world, &layer->setup);
    if (moment)
        plan_rewind(&plan, moment);
    else
        plan_restart(&plan, plan.world.count);
    plan.world.session = layer->world->session;
    plan.world.inputs.watched = UINT32_MAX;
    World *world = world_build(&plan.world, NULL, layer->device, messages, &(Error){0});
    plan_free(&plan);
    return world;
}

static const Moment *latest_finite(const Layer *layer) {
    for (size_t i = layer->history.moments.count; i-- > 0;) {
        const Moment *moment = &layer->history.moments.items[i];
        const Resource *particles = state_find(&moment->state, RESOURCE_PARTICLES);
        if (moment->step <= layer->world->clock->step && !has_non_finite(particles->store))
            return moment;
    }
    return NULL;
}

// Takes one step, or stops after the pass that leaves a particle not finite, and returns that.
static const Pass *step_until_spoilt(World *world) {
    array_each (stage, &world->stages) {
        if (!stages_run(world, &(Stages){stage, 1}, &(Error){0})) return NULL;
        if (stage->pass && has_non_finite(world->particles)) return stage->pass;
    }
    world->clock->step++;
    world->clock->time += world->inputs.dt;
    return NULL;
}

static void find_pass(World *spare, uint64_t last_step, Culprit *culprit) {
    double deadline = clock_seconds() + SEARCH_SECONDS;
    const char *name = has_non_finite(spare->particles) ? "spawn" : NULL;
    while (!name && spare->clock->step < last_step && clock_seconds() < deadline) {
        uint64_t step = spare->clock->step;
        const Pass *pass = step_until_spoilt(spare);
        if (pass) name = pass->name->text;
        if (spare->clock->step == step || !world_check(spare, true, &(Error){0})) break;
    }
    if (!name || !find_particle(spare->particles, culprit)) return;
    string_put(culprit->pass, sizeof culprit->pass, name);
    culprit->step = spare->clock->step;
}

static void explain(const Layer *layer) {
    const World *world = layer->world;
    Culprit culprit = {0};
    if (state_copy_bytes(&world->state) > LARGEST_STATE) return;
    Strings unheard = {0};
    Messages quiet = {.stream = layer->messages->stream, .notices_to = &unheard};
    const Moment *moment = latest_finite(layer);
    World *spare = moment || !layer->setup.points_file ? build_spare(layer, moment, &quiet) : NULL;
    if (spare) find_pass(spare, world->clock->step, &culprit);
    world_destroy(spare);
    messages_free(&quiet);
    strings_free(&unheard);
    if (!*culprit.pass && !find_particle(world->particles, &culprit)) return;
    const char *what = culprit.is_nan ? "NaN" : "infinite";
    if (*culprit.pass)
        messages_notice(layer->messages, "`%s` first makes %s of particle %u %s, in step %ju",
                        culprit.pass, culprit.field, culprit.id, what, (uintmax_t)culprit.step);
    else
        messages_notice(layer->messages, "%s of particle %u is %s", culprit.field, culprit.id,
                        what);
    char *id = string_format("%u", culprit.id);
    messages_offer(layer->messages, "Watch it",
                   (const char *[]){"in", layer->name, "watch", id, NULL});
    free(id);
}

static void follow_layer(const Layer *layer) {
    if (layer->drawing->has_new_non_finite) explain(layer);
    layer->drawing->has_new_non_finite = false;
    array_each (other, &layer->setup.layers) follow_layer(*other);
}

static void follow(Session *session) {
    follow_layer(session->layer);
}

static bool follow_at_end(Session *session, Error *error) {
    (void)error;
    if (!session->has_lost_gpu) follow(session);
    return true;
}

const Service diagnosis_service = {.follow = follow, .close = follow_at_end};
