#include "parts/grids/adds.h"

#include "lib/number.h"
#include "parts/grids/add_methods.h"
#include "parts/grids/code.h"
#include "step/world.h"

enum { GROUP = 256 }; // Invocations in a work group of each kernel.
enum { LAST_LANDING = (1 << 21) - 1, BINS_IN_FLOAT = 8, BINS_IN_HALF_A_DOUBLE = 33 };

// The struct of this name in shaders/formats.glsl.
typedef struct {
    uint32_t scalar, method, is_exact;
    float unit;
    double exact_unit;
} Format;

// Planes start on a cache line, and a range of a buffer is bound from a multiple of 256 bytes.
enum { LINE_WORDS = 32, RANGE_WORDS = 64 };
enum { STEPS_TO_COARSEN = 8 };

static uint32_t round_up(uint32_t number, uint32_t multiple) {
    return DIVIDE_UP(number, multiple) * multiple;
}

static bool is_small(const Store *cells) {
    return cells->count <= GRID_MOST_EXACT_CELLS;
}

// How many rows of the scales each pass has.
static uint32_t scale_rows(const Outline *outline) {
    return round_up(grid_first_added_word(outline, NULL) + 4, RANGE_WORDS);
}

bool adds_declare_scales(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    (void)plan, (void)error;
    const Outline *outline = world_outline(world);
    bool is_wanted = false;
    array_each (spec, &outline->tables)
        if (outline_adds_to(outline, spec) && grid_has_method(spec, ADD_SCALED)) is_wanted = true;
    if (!is_wanted) return true;
    Layout layout = {0};
    layout_add(&layout, "exponent", (Type){SCALAR_INT, 1});
    uint32_t rows = (uint32_t)outline->passes.count * scale_rows(outline);
    blank.store = store_describe(world->device, &layout, rows, false);
    // A scale that suits a double may be beyond a float, so none outlasts an edit that moves one.
    Text doubles = {0};
    array_each (spec, &outline->tables)
        for (uint32_t i = 0; outline_adds_to(outline, spec) && i < spec->layout.count; i++) {
            const Field *field = &spec->layout.fields[i];
            if (field->type.scalar == SCALAR_DOUBLE)
                text_format(&doubles, "%u+%u ",
                            grid_first_added_word(outline, spec) + field->offset,
                            field->type.width);
        }
    pairs_set(&blank.facts, "doubles", text_string(&doubles));
    text_free(&doubles);
    state_put(&world->state, blank);
    return true;
}

// Any scale gives right sums, so after an edit that moves them about, they start afresh.
bool adds_migrate_scales(World *world, const WorldPlan *plan, Resource *scales,
                         const Resource *from, Error *error) {
    (void)plan, (void)from, (void)error;
    device_zero(world->device, &scales->store->sections.items[0]);
    return true;
}

// The bins of a grid, as if they started at the beginning of the buffer.
static Bins describe_bins(const TableSpec *spec, const Store *cells) {
    if (!is_small(cells) || !grid_has_method(spec, ADD_SCALED)) return (Bins){0};
    Bins bins = {.in_word = grid_has_doubles(spec) ? BINS_IN_HALF_A_DOUBLE : BINS_IN_FLOAT,
                 .stride = ADDS_COLUMNS};
    while (bins.stride < cells->count) bins.stride *= 2;
    bins.totals = MAX(bins.stride, ADDS_SHARES);
    bins.first_plane = round_up(spec->layout.words * bins.in_word, LINE_WORDS);
    return bins;
}

static size_t words_of_totals(const TableSpec *spec, const Store *cells) {
    bool has_reals = grid_has_method(spec, ADD_FIXED) || grid_has_method(spec, ADD_SCALED);
    size_t planes = (size_t)spec->layout.words * (has_reals ? 3 : 1);
    return planes * (spec->axes ? store_plane(cells, 0) : ADDS_SHARES);
}

size_t adds_bytes(const TableSpec *spec, const Store *cells) {
    Bins bins = describe_bins(spec, cells);
    size_t bin_words =
        bins.first_plane + (size_t)3 * spec->layout.words * bins.in_word * bins.totals;
    return (words_of_totals(spec, cells) + bin_words) * sizeof(Word);
}

// Whether the pass adds to a scaled field of a grid that is too large for bins.
static bool needs_review(const World *world, const Pass *pass) {
    array_each (spec, &world_outline(world)->tables)
        if (grid_is_added_to(spec, pass->uses) && grid_has_method(spec, ADD_SCALED) &&
            !is_small(grid_cells(&world->state, spec)))
            return true;
    return false;
}

// The most words of a particle that any pass must set aside.
static uint32_t kept_words(const World *world) {
    uint32_t words = 0;
    array_each (pass, &world_outline(world)->passes)
        if (needs_review(world, pass))
            words = MAX(words, grid_code_kept_words(world_outline(world), pass, NULL));
    return words;
}

size_t adds_kept_bytes(const World *world) {
    return (size_t)kept_words(world) * world->particles->count * sizeof(Word);
}

static bool create_kept(World *world, Error *error) {
    size_t row_bytes = kept_words(world) * sizeof(Word);
    for (size_t section = 0; row_bytes && section < world->particles->sections.count; section++) {
        Buffer kept = {0};
        if (!buffer_resize(&kept, row_bytes * store_plane(world->particles, section), error))
            return false;
        array_push(&adds_of(world)->kept, kept);
    }
    return true;
}

static uint32_t note_words(const Adds *adds) {
    return round_up(ADDS_NOTES * (adds->words + 1), LINE_WORDS);
}

bool adds_create(World *world, Error *error) {
    const Shader *shader = world->behaviour->shader;
    Adds *adds = adds_of(world);
    adds->words = grid_first_added_word(&shader->outline, NULL);
    if (!adds->words) return true;
    const Resource *scales = state_find(&world->state, RESOURCE_SCALES);
    adds->scales = scales ? scales->store : NULL;

    size_t size = note_words(adds) * sizeof(Word);
    array_each (grid, grids_of(world)) {
        const TableSpec *spec = grid->spec;
        if (!outline_adds_to(&shader->outline, spec)) continue;
        uint32_t first_sum = (uint32_t)(size / sizeof(Word));
        Bins bins = describe_bins(spec, grid->cells);
        bins.first_note = first_sum + (uint32_t)words_of_totals(spec, grid->cells);
        bins.first_plane += bins.first_note;
        adds->grids[spec->index].first_word = grid_first_added_word(&shader->outline, spec);
        adds->grids[spec->index].first_sum = first_sum;
        adds->grids[spec->index].bins = bins;
        size += adds_bytes(spec, grid->cells);
        if (size > shader->gpu->block_limit)
            return source_fail(&shader->source, spec->pragma, error,
                               "the grid '%s' is too large to add to: the sums need %s, and this "
                               "GPU's limit is %s",
                               spec->name->text, number_bytes((double)size).text,
                               number_bytes((double)shader->gpu->block_limit).text);
    }
    if (!buffer_resize(&adds->sums, size, error) || !create_kept(world, error)) return false;
    buffer_resize_small(&adds->retry, 4 * sizeof(Word));
    device_zero(world->device, &adds->sums);
    return true;
}

void adds_free(Adds *adds) {
    buffer_destroy(&adds->sums);
    buffer_destroy(&adds->formats);
    buffer_destroy(&adds->retry);
    array_each (kept, &adds->kept) buffer_destroy(kept);
    array_free(&adds->kept);
    readback_destroy(&adds->notes);
}

double adds_unit(const World *world, const TableSpec *spec, const Field *field) {
    Quantity unit = grid_field_rule(spec, field).unit;
    double value[3];
    behaviour_quantity(world->behaviour, unit, value);
    // A shader multiplies by the inverse of a uniform, as a float.
    return unit.uniform ? 1 / (double)(float)(1 / value[0]) : unit.number;
}

static bool has_uniform_unit(const TableSpec *spec) {
    array_each (unit, &grid_details(spec)->rules)
        if (unit->unit.uniform) return true;
    return grid_details(spec)->unit.uniform;
}

static void write_formats(World *world) {
    Adds *adds = adds_of(world);
    bool may_change = !adds->formats.name;
    array_each (grid, grids_of(world))
        if (has_uniform_unit(grid->spec)) may_change = true;
    if (!may_change || adds->params_version == world->behaviour->params.version) return;
    adds->params_version = world->behaviour->params.version;

    Format *formats = memory_new(adds->words * sizeof *formats), *next = formats;
    array_each (grid, grids_of(world)) {
        const Layout *layout = &grid->spec->layout;
        if (!outline_adds_to(world_outline(world), grid->spec)) continue;
        for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
            double unit = adds_unit(world, grid->spec, field);
            Format format = {field->type.scalar, grid_add_method(grid->spec, field),
                             is_small(grid->cells), (float)unit, unit};
            for (uint32_t word = 0; word < type_words(field->type); word++) *next++ = format;
        }
    }
    buffer_resize_small(&adds->formats, adds->words * sizeof *formats);
    buffer_write(&adds->formats, 0, adds->formats.size, formats);
    free(formats);
}

static void bind_units(const World *world, const TableSpec *spec, Program *program) {
    float scales[LAYOUT_MAX_FIELDS];
    for (uint32_t i = 0; i < spec->layout.count; i++)
        scales[i] = (float)(1 / adds_unit(world, spec, &spec->layout.fields[i]));
    glProgramUniform1fv(program->name,
                        glGetUniformLocation(program->name, GRID_NAMES("scales")[spec->index]),
                        (GLsizei)spec->layout.count, scales);
}

// Old notes must not be taken for new ones when the count comes round again.
static void restart_landings(World *world) {
    Adds *adds = adds_of(world);
    device_zero(world->device, &adds->sums);
    adds->landing = adds->checked = adds->sent = 0;
}

// Where the pass's stretch of the scales starts, in bytes.
static size_t scales_offset(const World *world, const Pass *pass) {
    const Outline *outline = world_outline(world);
    return (size_t)(pass - outline->passes.items) * scale_rows(outline) * sizeof(Word);
}

// The five names of a motes_Bins' members.
typedef const char *BinNames[5];

static void bind_bins(Bins bins, const BinNames names, Program *program) {
    uint32_t values[] = {bins.first_note, bins.first_plane, bins.in_word, bins.totals, bins.stride};
    for (size_t i = 0; i < COUNT_OF(values); i++) program_uint(program, names[i], values[i]);
}

void adds_bind(World *world, const Pass *pass, bool is_retry, Program *program) {
    Adds *adds = adds_of(world);
    if (!is_retry && adds->landing == LAST_LANDING) restart_landings(world);
    if (!is_retry) adds->landing++;
    program_buffer(program, "motes_Sums", &adds->sums);
    program_uint(program, "motes_landing", adds->landing);
    array_each (grid, grids_of(world)) {
        uint32_t index = grid->spec->index;
        if (!grid_is_added_to(grid->spec, pass->uses)) continue;
        program_uint(program, GRID_NAMES("first_sum")[index], adds->grids[index].first_sum);
        bind_bins(adds->grids[index].bins,
                  (BinNames){GRID_NAMES("bins.first_note")[index],
                             GRID_NAMES("bins.first_plane")[index],
                             GRID_NAMES("bins.in_word")[index], GRID_NAMES("bins.totals")[index],
                             GRID_NAMES("bins.stride")[index]},
                  program);
        if (has_uniform_unit(grid->spec)) bind_units(world, grid->spec, program);
    }
    if (!adds->scales) return;

    glMemoryBarrier(GL_UNIFORM_BARRIER_BIT);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, adds->scales->sections.items[0].name,
                      (GLintptr)scales_offset(world, pass),
                      (GLsizeiptr)(scale_rows(world_outline(world)) * sizeof(Word)));
    program_uint(program, "motes_keeps", !is_retry && needs_review(world, pass));
    program_uint(program, "motes_restores", is_retry);
    program_uint(program, "motes_has_emitted", is_retry);
    if (is_retry) program_uint(program, "motes_watched", UINT32_MAX);
}

void adds_bind_part(const World *world, size_t section, Program *program) {
    if (adds_of(world)->kept.count)
        program_buffer(program, "motes_Kept", &adds_of(world)->kept.items[section]);
}

// Gives one of the kernels that include shaders/formats.glsl what that declares.
static void bind_formats(World *world, const Pass *pass, Program *program) {
    const Adds *adds = adds_of(world);
    write_formats(world);
    program_buffer(program, "motes_Sums", &adds->sums);
    program_buffer(program, "Formats", &adds->formats);
    if (adds->scales)
        program_buffer_range(program, "Scales", &adds->scales->sections.items[0],
                             scales_offset(world, pass), adds->words * sizeof(Word));
    program_uint(program, "motes_landing", adds->landing);
}

// The rows that a pass runs over.
static Store *rows_of(const World *world, const Pass *pass) {
    return pass->table ? grids_of(world)->items[pass->table->index].cells : world->particles;
}

bool adds_review(World *world, const Pass *pass, const Program *program) {
    enum { BYTES_FOR_A_GROUP = 1 << 20, MOST_GROUPS = 256 };
    if (!needs_review(world, pass)) return false;
    const Adds *adds = adds_of(world);
    uint32_t groups = DIVIDE_UP(store_section_rows(rows_of(world, pass), 0), program->group_size);
    uint32_t rows = MAX(DIVIDE_UP(groups, 65535), 1);

    Program *review = grid_kernel(world, "review", false);
    bind_formats(world, pass, review);
    program_buffer(review, "Retry", &adds->retry);
    program_uint(review, "words", adds->words);
    program_uint(review, "first_sum", note_words(adds));
    program_uint(review, "end_of_sums", (uint32_t)(adds->sums.size / sizeof(Word)));
    program_ints(review, "pass_groups", 2,
                 (int32_t[]){(int32_t)DIVIDE_UP(groups, rows), (int32_t)rows});
    program_run(review, GROUP * MIN(DIVIDE_UP(adds->sums.size, BYTES_FOR_A_GROUP), MOST_GROUPS));
    return true;
}

void adds_retry(World *world, const Pass *pass, Program *program) {
    const Store *rows = rows_of(world, pass);
    for (size_t section = 0; section < rows->sections.count; section++) {
        world_bind_section(rows, section, program);
        if (pass->table)
            program_buffer(program, "motes_Store",
                           &grids_of(world)->items[pass->table->index].spare);
        else
            adds_bind_part(world, section, program);
        program_run_indirect(program, &adds_of(world)->retry);
    }
}

// In a behaviour's own main, invocations beyond the last row may add too.
static uint32_t used_shares(const World *world, const Pass *pass) {
    if (world_outline(world)->own_main) return ADDS_SHARES;
    return round_up(MIN(rows_of(world, pass)->count, ADDS_SHARES), ADDS_COLUMNS);
}

void adds_resolve(World *world, const Pass *pass) {
    const Adds *adds = adds_of(world);
    array_each (grid, grids_of(world)) {
        const TableSpec *spec = grid->spec;
        if (!grid_is_added_to(spec, pass->uses)) continue;
        uint32_t plane = store_plane(grid->cells, 0);
        bool small = is_small(grid->cells);
        Program *program =
            grid_kernel(world, small ? "land_small" : "land", grid_has_doubles(spec));
        bind_formats(world, pass, program);
        program_buffer(program, "Cells", &grid->cells->sections.items[0]);
        program_buffer(program, "Record", &world->monitor.record);
        program_uint(program, "words", spec->layout.words);
        program_uint(program, "plane", plane);
        program_uint(program, "first_word", adds->grids[spec->index].first_word);
        program_uint(program, "first_sum", adds->grids[spec->index].first_sum);
        program_uint(program, "is_sum", !spec->axes);
        program_uint(program, "used_totals", spec->axes ? plane : used_shares(world, pass));
        bind_bins(adds->grids[spec->index].bins,
                  (BinNames){"bins.first_note", "bins.first_plane", "bins.in_word", "bins.totals",
                             "bins.stride"},
                  program);
        program_uint(program, "step", (uint32_t)world->clock->step);
        program_uint(program, "may_coarsen", world->clock->step % STEPS_TO_COARSEN == 0);
        program_uint(
            program, "fault_code",
            outline_fault(world_outline(world), &grids_feature, spec->index * ADDS_FAULTS_OF_GRID));
        uint64_t groups_in_word =
            small ? plane / ADDS_COLUMNS : DIVIDE_UP(plane, GRID_CELLS_IN_GROUP);
        program_dispatch(program, spec->layout.words * groups_in_word * GROUP);
    }
}
