#include "base/parts.h"

#include <strings.h>

bool parts_explain(const char *words, Error *error) {
    for (const LeftOut *item = parts_left_out; item->words; item++) {
        if (strcasecmp(item->words, words) != 0) continue;
        fail(error, "this build of motes leaves out %s; build it with %s", item->words,
             item->options);
        return true;
    }
    return false;
}
