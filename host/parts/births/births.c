#include "parts/births/births.h"

#include "parts/births/lives.h"

enum { BLOCK_IDS = 8192, BLOCK_WORDS = BLOCK_IDS / 32, MOST_SECTIONS = 16 };
// Where members of the population are, in bytes: see shaders/ledger.glsl.
enum { COUNT_GROUPS = 32, ASSIGN_GROUPS = 48, LAND_GROUPS = 64, PASS_GROUPS = 80 };
// A pass may emit as many children as the capacity, or as fit in this if that is more.
enum { SPARE_BYTES = 256 << 20, SOFTWARE_SPARE_BYTES = 32 << 20 };

bool births_require_kernels(Device *device, Error *error) {
    static const Define defines[] = {DEFINE(BLOCK_IDS), DEFINE(MOST_SECTIONS), {0}};
    return kernels_require(&device->kernels, (KernelSet){"births", defines}, error);
}

static Births *births_of(const World *world) {
    return world_feature_state(world, &births_feature);
}

// How many rows the table has, or with null the particles, if some pass over it has the use.
// Otherwise 0.
static size_t users(const World *world, const TableSpec *table, Use use) {
    array_each (pass, &world_outline(world)->passes) {
        if (pass->table != table || !uses_have(pass->uses, use)) continue;
        return table ? state_find(&world->state, table->resource)->store->count
                     : world->particles->count;
    }
    return 0;
}

// The families of the particles and of the tables before `end`.
static size_t families_before(const World *world, const TableSpec *end) {
    const BirthsSpec *spec = births_spec(world_outline(world));
    size_t count = world->particles->count;
    array_each (table, &world_outline(world)->tables) {
        if (table == end) break;
        size_t parents = users(world, table, spec->emits),
               seekers = users(world, table, spec->finds_child);
        count += MAX(parents, seekers);
    }
    return count;
}

typedef struct {
    size_t bit_words, parents, family_words, room;
    size_t population, marks, vacancies; // In words.
} Sizes;

static Sizes sizes_of(const World *world) {
    const Outline *outline = world_outline(world);
    const BirthsSpec *spec = births_spec(outline);
    const Gpu *gpu = world->device->gpu;
    size_t capacity = world->particles->count, row = outline->layout.words + 2;
    Sizes sizes = {.parents = users(world, NULL, spec->emits)};
    array_each (table, &outline->tables)
        sizes.parents = MAX(sizes.parents, users(world, table, spec->emits));
    array_each (pass, &outline->passes)
        if (uses_have(pass->uses, spec->finds_child)) sizes.family_words = spec->most + 2;
    sizes.bit_words = DIVIDE_UP(MAX(capacity, sizes.parents), BLOCK_IDS) * BLOCK_WORDS;
    sizes.population = BIRTHS_HEADER_WORDS + sizes.bit_words +
                       DIVIDE_UP(families_before(world, NULL) * sizes.family_words, 4) * 4;

    size_t fixed = 1 + 2 * sizes.bit_words + sizes.parents, limit = gpu->block_limit / sizeof(Word);
    size_t spare = (gpu->software ? SOFTWARE_SPARE_BYTES : SPARE_BYTES) / sizeof(Word);
    sizes.room = MIN(sizes.parents * spec->most, MAX(capacity, spare / row));
    sizes.room = MAX(MIN(sizes.room, (limit - MIN(limit, fixed)) / row), 1);
    sizes.marks = fixed + sizes.room * row;
    sizes.vacancies = MIN(sizes.room, capacity);
    return sizes;
}

size_t births_bytes(const World *world) {
    Sizes sizes = sizes_of(world);
    return (sizes.population + sizes.marks + sizes.vacancies) * sizeof(Word);
}

static bool check_sizes(const World *world, Sizes sizes, Error *error) {
    const Outline *outline = world_outline(world);
    const BirthsSpec *spec = births_spec(outline);
    GLint texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    size_t block = world->device->gpu->block_limit / sizeof(Word);
    size_t limit = MIN(world->particles->slots.window_rows, (size_t)texels) / 32 * 32;
    if (world->particles->count > limit || sizes.marks > block)
        return source_fail(outline->source, spec->pragma, error,
                           "births among %zu particles or cells are too many for this GPU",
                           MAX(sizes.parents, world->particles->count));
    if (sizes.population <= limit) return true;
    return source_fail(outline->source, spec->pragma, error,
                       "motes_child keeps %u ids for each of %zu parents, which is too many for "
                       "this GPU: lower `most` or the count",
                       spec->most, families_before(world, NULL));
}

bool births_create(World *world, Error *error) {
    Sizes sizes = sizes_of(world);
    Births *births = births_of(world);
    *births = (Births){.lives = state_find(&world->state, RESOURCE_LIVES)->store,
                       .tally = state_find(&world->state, RESOURCE_TALLY)->store,
                       .bit_words = (uint32_t)sizes.bit_words,
                       .parents = (uint32_t)sizes.parents,
                       .family_words = (uint32_t)sizes.family_words,
                       .room = (uint32_t)sizes.room};
    if (!check_sizes(world, sizes, error) || !births_require_kernels(world->device, error) ||
        !buffer_resize(&births->population, sizes.population * sizeof(Word), error) ||
        !buffer_resize(&births->marks, sizes.marks * sizeof(Word), error) ||
        !buffer_resize(&births->vacancies, sizes.vacancies * sizeof(Word), error))
        return false;
    world->lives = births->lives;
    world->population = &births->population;
    buffer_resize_small(&births->blocks, sizes.bit_words / BLOCK_WORDS * 2 * sizeof(Word));
    if (births->family_words) device_zero(world->device, &births->population);
    const Buffer *viewed[] = {&births->population, &births->lives->sections.items[0]};
    glGenTextures(2, births->textures);
    for (int i = 0; i < 2; i++) {
        glBindTexture(GL_TEXTURE_BUFFER, births->textures[i]);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, viewed[i]->name);
    }
    glBindTexture(GL_TEXTURE_BUFFER, 0);
    return true;
}

void births_free(void *state) {
    Births *births = state;
    Buffer *buffers[] = {&births->population, &births->marks, &births->blocks, &births->vacancies};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
    glDeleteTextures(2, births->textures);
}

static uint32_t first_family(const World *world, const Pass *pass) {
    return pass && pass->table ? (uint32_t)families_before(world, pass->table) : 0;
}

// One of the kernels in shaders/, with what most of them need. `pass` may be null.
static Program *prepare(const World *world, const Pass *pass, const char *name) {
    const Births *births = births_of(world);
    Program *program = kernels_get(&world->device->kernels, name);
    program_buffer(program, "Population", &births->population);
    program_buffer(program, "Marks", &births->marks);
    program_buffer(program, "Blocks", &births->blocks);
    program_buffer(program, "Vacancies", &births->vacancies);
    program_buffer(program, "Lives", &births->lives->sections.items[0]);
    program_buffer(program, "Tally", &births->tally->sections.items[0]);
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
    const Births *births = births_of(world);
    Program *program = prepare(world, NULL, "births/count");
    if (every_block)
        program_dispatch(program, births->bit_words);
    else
        dispatch(births, program, COUNT_GROUPS);
    program_barrier();
    program = prepare(world, NULL, "births/total");
    program_uint(program, "every_block", every_block ? births->bit_words / BLOCK_WORDS : 0);
    program_uint(program, "part_size", world->particles->section_rows);
    program_dispatch(program, 1);
    publish();
}

void births_index(World *world) {
    program_run(prepare(world, NULL, "births/index"), births_of(world)->bit_words);
    count(world, true);
}

void births_bind(const World *world, Uses uses, Program *program) {
    (void)uses;
    const Births *births = births_of(world);
    program_texture(program, "motes_population", births->textures[0]);
    program_texture(program, "motes_lives", births->textures[1]);
    program_uint(program, "motes_bit_words", births->bit_words);
}

void births_bind_pass(World *world, const Stage *stage, Program *program) {
    const Outline *outline = world_outline(world);
    const Births *births = births_of(world);
    uint32_t index = (uint32_t)(stage->pass - outline->passes.items);
    program_buffer(program, "motes_Marks", &births->marks);
    program_uint(program, "motes_parents", births->parents);
    program_uint(program, "motes_room", births->room);
    program_uint(program, "motes_first_family", first_family(world, stage->pass));
    program_uint(program, "motes_stamp", (uint32_t)world->changes);
    program_uint(program, "motes_emit_fault", outline_fault(outline, &births_feature, 2 * index));
}

bool births_run_section(const World *world, size_t section, Program *program) {
    const Outline *outline = world_outline(world);
    // A sort leaves the living at any slot.
    if (outline->neighbours || outline->own_main || section >= MOST_SECTIONS) return false;
    dispatch(births_of(world), program, PASS_GROUPS + section * 4 * sizeof(Word));
    return true;
}

void births_resolve(World *world, const Pass *pass) {
    const Births *births = births_of(world);
    Store *store = world->particles;
    count(world, pass->table);
    if (!uses_have(pass->uses, births_spec(world_outline(world))->emits)) return;
    dispatch(births, prepare(world, pass, "births/assign"), ASSIGN_GROUPS);
    program_barrier();
    if (store->reordered) store_slots(store);
    // A child is not to be drawn on its way from where its id last was.
    const Buffer *jumps = world->jumps;
    for (size_t section = 0; section < store->sections.count; section++) {
        Program *program = prepare(world, pass, "births/land");
        long_buffer_bind_window(&store->slots, 0, program, "Slots");
        program_buffer(program, "Jumps", jumps);
        program_uint(program, "jump_words", (uint32_t)(jumps->size / sizeof(Word)));
        program_uint(program, "words", store->layout.words);
        program_uint(program, "reordered", store->reordered);
        world_bind_section(store, section, program);
        dispatch(births, program, LAND_GROUPS);
        publish();
    }
}
