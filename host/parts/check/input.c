// Opens an input twice over, and shows what it hands over in a moment.
#include "base/parts.h"
#include "parts/built.h"
#include "parts/check/other_kinds.h"

#ifdef MOTES_WITH_INPUTS
#include "lib/clock.h"
#include "parts/inputs/input.h"

#include <stdio.h>

static const double LISTEN_SECONDS = 0.5, LONGEST_POLL = 0.1;

// Prints each kind of event once.
static void show_events(Input *input, Strings *shown, Error *error) {
    static const char *const kinds[] = {"control", "command", "says", "error"};
    array_each (event, &input->events) {
        if (event->kind == EVENT_ERROR) fail(error, "%s", event->words.items[0]);
        char *line = string_format("%s: %s", kinds[event->kind], event->words.items[0]);
        if (event->kind != EVENT_ERROR && !strings_have(shown, line) && shown->count < 64) {
            printf("%s\n", line);
            strings_add(shown, line);
        }
        free(line);
    }
    input_clear_events(input);
}

static void listen_to(Input *input, Strings *shown, Error *error) {
    size_t samples = 0;
    for (double start = clock_seconds();
         clock_seconds() < start + LISTEN_SECONDS && !error->count;) {
        double before = clock_seconds();
        bool has_more = input_poll(input);
        if (clock_seconds() > before + LONGEST_POLL)
            fail(error, "its poll hook waits, which would hold up the window");
        show_events(input, shown, error);
        samples += input->samples.count;
        input->samples.count = 0;
        if (!has_more) clock_sleep(0.005);
    }
    if (!samples) return;
    printf("sound: %zu samples in %g s\n", samples, LISTEN_SECONDS);
}

// The second time finds a `close` that keeps hold of something.
bool check_input(const char *plugin, const char *text, Error *error) {
    Strings shown = {0};
    for (int round = 0; round < 2 && !error->count; round++) {
        Input *input = input_open(plugin, text, (InputAnswers){0}, error);
        if (input) listen_to(input, &shown, error);
        input_close(input, error);
    }
    strings_free(&shown);
    return !error->count;
}
#else
bool check_input(const char *plugin, const char *text, Error *error) {
    (void)plugin, (void)text;
    return !parts_explain("--input", error);
}
#endif
