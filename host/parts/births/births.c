#include "parts/births/births.h"

#include "parts/births/code.h"
#include "parts/births/lives.h"

// As in shaders/births/ledger.glsl. The offsets are in bytes.
enum { BLOCK_IDS = 8192, BLOCK_WORDS = BLOCK_IDS / 32, HEADER_WORDS = 128, MOST_PARTS = 16 };
enum { COUNT_GROUPS = 32, ASSIGN_GROUPS = 48, LAND_GROUPS = 64, PASS_GROUPS = 80 };
// A pass may emit as many children as the capacity, or as fit in this if that is more.
enum { SPARE_BYTES = 256 << 20, SOFTWARE_SPARE_BYTES = 32 << 20 };

static const Outline *outline_of(const World *world) {
    return &world->behaviour->shader->outline;
}

// How many invocations of passes over the grid, or with null over the particles, have these uses.
static size_t users(const World *world, const GridSpec *grid, unsigned uses) {
    GridShape shape = {{world->particles->count, 1, 1}};
    if (grid) grid_shape_wanted(world->behaviour, grid, world->asked_count, &shape, &(Error){0});
    array_each (pass, &outline_of(world)->passes)
        if (pass->grid == grid && pass->uses & uses)
            return (size_t)shape.size[0] * shape.size[1] * shape.size[2];
    return 0;
}

// The families of the particles and of the grids before `end`.
static size_t families_before(const World *world, const GridSpec *end) {
    size_t count = world->particles->count;
    array_each (grid, &outline_of(world)->grids)
        if (!end || grid < end) count += users(world, grid, USES_EMIT | USES_CHILD);
    return count;
}

typedef struct {
    size_t bit_words, parents, family_words, room;
    size_t population, marks, vacancies; // In words.
} Sizes;

static Sizes sizes_of(const World *world) {
    const Outline *outline = outline_of(world);
    const Gpu *gpu = world->device->gpu;
    size_t capacity = world->particles->count, row = outline->layout.words + 2;
    Sizes sizes = {.parents = users(world, NULL, USES_EMIT)};
    array_each (grid, &outline->grids)
        sizes.parents = MAX(sizes.parents, users(world, grid, USES_EMIT));
    array_each (pass, &outline->passes)
        if (pass->uses & USES_CHILD) sizes.family_words = outline->births.most + 2;
    sizes.bit_words = DIVIDE_UP(MAX(capacity, sizes.parents), BLOCK_IDS) * BLOCK_WORDS;
    sizes.population = HEADER_WORDS + sizes.bit_words +
                       DIVIDE_UP(families_before(world, NULL) * sizes.family_words, 4) * 4;

    size_t fixed = 1 + 2 * sizes.bit_words + sizes.parents, limit = gpu->block_limit / sizeof(Word);
    size_t spare = (gpu->software ? SOFTWARE_SPARE_BYTES : SPARE_BYTES) / sizeof(Word);
    sizes.room = MIN(sizes.parents * outline->births.most, MAX(capacity, spare / row));
    sizes.room = MAX(MIN(sizes.room, (limit - MIN(limit, fixed)) / row), 1);
    sizes.marks = fixed + sizes.room * row;
    sizes.vacancies = MIN(sizes.room, capacity);
    return sizes;
}

size_t births_bytes(const World *world) {
    if (!outline_of(world)->births.pragma) return 0;
    Sizes sizes = sizes_of(world);
    return (sizes.population + sizes.marks + sizes.vacancies) * sizeof(Word);
}

static bool check_sizes(const World *world, Sizes sizes, Error *error) {
    const Outline *outline = outline_of(world);
    GLint texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    size_t block = world->device->gpu->block_limit / sizeof(Word);
    size_t limit = MIN(world->particles->slots.window_rows, (size_t)texels) / 32 * 32;
    if (world->particles->count > limit || sizes.marks > block)
        return source_fail(outline->source, outline->births.pragma, error,
                           "births among %zu particles or cells are too many for this GPU",
                           MAX(sizes.parents, world->particles->count));
    return sizes.population <= limit ||
           source_fail(outline->source, outline->births.pragma, error,
                       "motes_child keeps %u ids for each of %zu parents, which is too many for "
                       "this GPU: lower `most` or the count",
                       outline->births.most, families_before(world, NULL));
}

bool births_create(World *world, Error *error) {
    if (!outline_of(world)->births.pragma) return true;
    Sizes sizes = sizes_of(world);
    Births *births = &world->births;
    *births = (Births){.lives = state_find(&world->state, RESOURCE_LIVES)->store,
                       .tally = state_find(&world->state, RESOURCE_TALLY)->store,
                       .bit_words = (uint32_t)sizes.bit_words,
                       .parents = (uint32_t)sizes.parents,
                       .family_words = (uint32_t)sizes.family_words,
                       .room = (uint32_t)sizes.room};
    if (!check_sizes(world, sizes, error) ||
        !kernels_require(&world->device->kernels, (KernelSet){"births"}, error) ||
        !buffer_resize(&births->population, sizes.population * sizeof(Word), error) ||
        !buffer_resize(&births->marks, sizes.marks * sizeof(Word), error) ||
        !buffer_resize(&births->vacancies, sizes.vacancies * sizeof(Word), error))
        return false;
    world->has_population = true;
    buffer_resize_small(&births->blocks, sizes.bit_words / BLOCK_WORDS * 2 * sizeof(Word));
    if (births->family_words) device_clear(world->device, &births->population, NULL);
    const Buffer *viewed[] = {&births->population, &births->lives->parts.items[0]};
    glGenTextures(2, births->textures);
    for (int i = 0; i < 2; i++) {
        glBindTexture(GL_TEXTURE_BUFFER, births->textures[i]);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, viewed[i]->name);
    }
    glBindTexture(GL_TEXTURE_BUFFER, 0);
    return true;
}

void births_free(Births *births) {
    Buffer *buffers[] = {&births->population, &births->marks, &births->blocks, &births->vacancies};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
    glDeleteTextures(2, births->textures);
}

static uint32_t first_family(const World *world, const Pass *pass) {
    return pass && pass->grid ? (uint32_t)families_before(world, pass->grid) : 0;
}

// One of the programs in shaders/births/, with what most of them need. `pass` may be null.
static Program *prepare(const World *world, const Pass *pass, const char *name) {
    const Births *births = &world->births;
    Program *program = kernels_get(&world->device->kernels, name);
    program_buffer(program, "Population", &births->population);
    program_buffer(program, "Marks", &births->marks);
    program_buffer(program, "Blocks", &births->blocks);
    program_buffer(program, "Vacancies", &births->vacancies);
    program_buffer(program, "Lives", &births->lives->parts.items[0]);
    program_buffer(program, "Tally", &births->tally->parts.items[0]);
    program_buffer(program, "Record", &world->monitor.record);
    program_uint(program, "capacity", births->lives->count);
    program_uint(program, "bit_words", births->bit_words);
    program_uint(program, "parents", births->parents);
    program_uint(program, "family_words", births->family_words);
    program_uint(program, "first_family", first_family(world, pass));
    program_uint(program, "stamp", (uint32_t)world->changes);
    return program;
}

// With as many work groups as the population has at that offset.
static void dispatch(const Births *births, Program *program, size_t offset) {
    program_dispatch(program, 0); // This only binds it and its buffers.
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, births->population.name);
    glDispatchComputeIndirect((GLintptr)offset);
}

// The population is read in all these ways.
static void publish(void) {
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                    GL_TEXTURE_FETCH_BARRIER_BIT);
}

// A pass over particles leaves marks only in the blocks that have living ones.
static void count(const World *world, bool every_block) {
    const Births *births = &world->births;
    Program *program = prepare(world, NULL, "births/count");
    if (every_block)
        program_dispatch(program, births->bit_words);
    else
        dispatch(births, program, COUNT_GROUPS);
    program_barrier();
    program = prepare(world, NULL, "births/total");
    program_uint(program, "every_block", every_block ? births->bit_words / BLOCK_WORDS : 0);
    program_uint(program, "part_size", world->particles->part_size);
    program_dispatch(program, 1);
    publish();
}

void births_index(World *world) {
    if (!world->births.lives) return;
    program_run(prepare(world, NULL, "births/index"), world->births.bit_words);
    count(world, true);
}

void births_bind(const World *world, Program *program) {
    const Births *births = &world->births;
    if (!births->lives) return;
    program_texture(program, "motes_population", births->textures[0]);
    program_texture(program, "motes_lives", births->textures[1]);
    program_uint(program, "motes_bit_words", births->bit_words);
}

void births_bind_pass(const World *world, const Pass *pass, Program *program) {
    const Births *births = &world->births;
    if (!(pass->uses & USES_BIRTHS)) return;
    uint32_t index = (uint32_t)(pass - outline_of(world)->passes.items);
    program_buffer(program, "motes_Marks", &births->marks);
    program_uint(program, "motes_parents", births->parents);
    program_uint(program, "motes_room", births->room);
    program_uint(program, "motes_first_family", first_family(world, pass));
    program_uint(program, "motes_stamp", (uint32_t)world->changes);
    program_uint(program, "motes_emit_fault", BIRTHS_FAULT | index << 1);
}

void births_visit(const World *world, size_t part, Program *program) {
    const Outline *outline = outline_of(world);
    uint32_t rows = world_bind_part(world->particles, part, program);
    adds_bind_part(world, part, program);
    // A sort leaves the living at any slot.
    if (!world->births.lives || outline->neighbours || outline->own_main || part >= MOST_PARTS)
        program_dispatch(program, rows);
    else
        dispatch(&world->births, program, PASS_GROUPS + part * 4 * sizeof(Word));
}

void births_land(World *world, const Pass *pass) {
    const Births *births = &world->births;
    Store *store = world->particles;
    count(world, pass->grid);
    if (!(pass->uses & USES_EMIT)) return;
    dispatch(births, prepare(world, pass, "births/assign"), ASSIGN_GROUPS);
    program_barrier();
    if (store->reordered) store_slots(store);
    for (size_t part = 0; part < store->parts.count; part++) {
        Program *program = prepare(world, pass, "births/land");
        long_buffer_bind_window(&store->slots, 0, program, "Slots");
        program_buffer(program, "Jumps", &world->device->jumps);
        program_uint(program, "jump_words", (uint32_t)(world->device->jumps.size / sizeof(Word)));
        program_uint(program, "words", store->layout.words);
        program_uint(program, "reordered", store->reordered);
        world_bind_part(store, part, program);
        dispatch(births, program, LAND_GROUPS);
        publish();
    }
}

// The call that is one too many if each in the span runs once, or else the last, or else null.
static const Token *find_emit(Span span, uint32_t most) {
    const Token *found = NULL;
    uint32_t calls = 0;
    for (const Token *token = span.first; token < span.end && calls <= most; token++) {
        if (!token_is(token, "motes_emit")) continue;
        found = token;
        calls++;
    }
    return found;
}

bool births_explain(const Shader *shader, uint32_t site, Error *error) {
    const Outline *outline = &shader->outline;
    const Pass *pass = &outline->passes.items[(site & ~BIRTHS_FAULT) >> 1];
    uint32_t most = outline->births.most;
    const Token *call = find_emit(pass->function->body, most);
    array_each (symbol, &outline->symbols)
        if (!call && symbol->kind == SYMBOL_FUNCTION) call = find_emit(symbol->body, most);
    if (!call) call = pass->name;
    if (site & 1)
        return source_fail(&shader->source, call, error,
                           "too many children: the pass '%s' emitted more in all than motes can "
                           "hold until it ends; emit fewer at once, or raise the count",
                           pass->name->text);
    return source_fail(&shader->source, call, error,
                       "too many children: one %s called motes_emit more than %u time%s in the "
                       "pass '%s'; raise `most` in #pragma motes births",
                       pass->grid ? "cell" : "particle", most, most == 1 ? "" : "s",
                       pass->name->text);
}

Population births_population(const World *world) {
    Population population = {.alive = world->particles->count};
    if (world->births.lives)
        readback_now(&world->device->readback, &world->births.population, sizeof population,
                     &population);
    return population;
}
