#include "step/monitor.h"

#include "glsl/feature.h"
#include "lib/clock.h"
#include "lib/number.h"

enum { MOST_PRINTS = 2048 };
// A check that does not wait still costs as much as a small step, so it is made only this often.
static const double CHECK_SECONDS = 0.015;

typedef struct {
    uint32_t site, type, step, unused;
    Word value[4];
} PrintRecord;

typedef struct {
    uint32_t fault_site, fault_step, fault_cut, print_count;
    PrintRecord prints[MOST_PRINTS];
} Record;

void monitor_clear(Monitor *monitor) {
    Record *blank = memory_new(sizeof *blank);
    readback_destroy(&monitor->readback);
    buffer_resize_small(&monitor->record, sizeof *blank);
    buffer_write(&monitor->record, 0, sizeof *blank, blank);
    free(blank);
}

void monitor_free(Monitor *monitor) {
    buffer_destroy(&monitor->record);
    readback_destroy(&monitor->readback);
}

static void add_print(const Shader *shader, const PrintRecord *record, size_t lost,
                      Messages *messages) {
    if (record->site >= shader->rewrite.sites.count) return;
    const Site *site = &shader->rewrite.sites.items[record->site];
    Scalar scalar = record->type / 8 % 4;
    Text text = {0};
    text_format(&text, "%s = ", site->label ? site->label : "?");
    for (uint32_t c = 0; c < MIN(record->type % 8, 4); c++) {
        Word word = record->value[c];
        NumberText number =
            scalar == SCALAR_FLOAT ? number_float(word.f) : number_double(word_value(word, scalar));
        text_format(&text, "%s%s", c ? ", " : "",
                    scalar != SCALAR_BOOL ? number.text
                    : word.u              ? "true"
                                          : "false");
    }
    if (lost) text_format(&text, " (and %zu more prints that did not fit)", lost);
    messages_print(messages,
                   (Print){string_copy(shader->source.files.items[site->token->file].path),
                           site->token->line, record->step, text_take(&text)});
}

static bool explain_still(const Shader *shader, uint32_t pass, Error *error) {
    const Token *name = shader->outline.passes.items[pass].name;
    return source_fail(&shader->source, name, error,
                       "the pass '%s' is marked :still, but it moved a particle, so later passes "
                       "could miss neighbours; remove the mark",
                       name->text);
}

static bool explain(const Shader *shader, const Record *record, uint32_t budget, Error *error) {
    const Rewrite *rewrite = &shader->rewrite;
    uint32_t code = record->fault_site % FAULT_CODES;
    if (record->fault_site >= FAULT_OF_FEATURES) {
        uint32_t index = (record->fault_site - FAULT_OF_FEATURES) / FAULT_CODES;
        return shader->outline.features.items[index].feature->explain_fault(&shader->outline, code,
                                                                            error);
    }
    if (record->fault_site >= FAULT_STILL) return explain_still(shader, code, error);
    const Token *token = record->fault_site <= rewrite->sites.count
                             ? rewrite->sites.items[record->fault_site - 1].token
                             : shader->outline.passes.items[0].name;
    const char *cause = token_in(token, "for_each_neighbour for_each_near")
                            ? "; have the particles collapsed, or is the radius too large?"
                            : "";
    if (record->fault_cut)
        return source_fail(
            &shader->source, token, error,
            "a loop here was cut short, and may never end. If it does end, it is only too long for "
            "the software renderer (llvmpipe), which has a budget of 65,535 iterations for every 8 "
            "particles%s",
            cause);
    return source_fail(&shader->source, token, error,
                       "this loop exceeded the budget of %u iterations for one particle%s, which "
                       "simulation.loop_budget sets%s",
                       budget, shader->outline.tables.count ? " or cell" : "", cause);
}

static bool receive(Monitor *monitor, const Shader *shader, uint32_t budget, Messages *messages,
                    Error *error) {
    const Record *record = readback_wait(&monitor->readback);
    size_t room = (monitor->readback.size - offsetof(Record, prints)) / sizeof(PrintRecord);
    size_t count = MIN(record->print_count, room);
    for (size_t i = 0; i < count; i++)
        add_print(shader, &record->prints[i], i + 1 == count ? record->print_count - count : 0,
                  messages);
    monitor->fault_step = record->fault_step;
    bool ok = !record->fault_site;
    if (!ok) explain(shader, record, budget, error);
    readback_end(&monitor->readback);
    return ok;
}

bool monitor_can_fault(const Shader *shader) {
    return shader->rewrite.has_loops || shader->gpu->software || shader->outline.can_fault;
}

bool monitor_check(Monitor *monitor, const Shader *shader, uint32_t budget, bool wait,
                   Messages *messages, Error *error) {
    bool printing = shader->rewrite.has_prints;
    if (!printing && !monitor_can_fault(shader)) return true;
    if (!wait && !clock_is_due(&monitor->next_check, CHECK_SECONDS)) return true;
    if (monitor->readback.fence && !wait && !readback_ready(&monitor->readback)) return true;
    if (monitor->readback.fence && !receive(monitor, shader, budget, messages, error)) return false;
    readback_start(&monitor->readback, &monitor->record,
                   printing ? sizeof(Record) : offsetof(Record, prints));
    if (printing)
        buffer_write(&monitor->record, offsetof(Record, print_count), sizeof(uint32_t),
                     &(uint32_t){0});
    if (!wait) return true;
    return receive(monitor, shader, budget, messages, error);
}
