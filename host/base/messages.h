// What a run has to tell its user: notices, errors that it survived, and what shaders print. Each
// is written to the stream that the owner chose, and the latest are kept for the panel and replies.
#pragma once

#include "lib/error.h"

#include <stdint.h>
#include <stdio.h>

// One use of motes_print.
typedef struct {
    char *file;
    int line;
    uint32_t step;
    char *text; // Such as "p.position = 1, 2, 3".
} Print;

typedef struct {
    char *text;
    char *button;    // What a window offers to do about it, or null,
    Strings command; // and the words of the command that does that.
} Notice;

enum { MESSAGES_RECENT = 4 };

// Set `stream`, and zero the rest.
typedef struct {
    FILE *stream;
    Strings *notices_to;            // If not null, notices are added here and not written.
    Notice recent[MESSAGES_RECENT]; // Use messages_recent.
    uint32_t notice_count;
    ARRAY(Print) prints; // At least the latest 4,096, oldest first.
    uint64_t print_count;
} Messages;

void messages_notice(Messages *messages, const char *format, ...) PRINTF_LIKE(2);
// Gives the latest notice a button. The words of its command end at the first null.
void messages_offer(Messages *messages, const char *button, const char *const *words);
// The notice that has `age` newer ones, of which there must be fewer than MESSAGES_RECENT. Its text
// is null if there have not been so many.
const Notice *messages_recent(const Messages *messages, uint32_t age);
// Drops the recent notices, so that none is taken for a repeat.
void messages_forget(Messages *messages);
// Each does nothing if there are no problems.
void messages_error(const Messages *messages, const Error *error);
void messages_warning(Messages *messages, const Error *warnings);
// Takes over the print's strings.
void messages_print(Messages *messages, Print print);
void messages_free(Messages *messages);
