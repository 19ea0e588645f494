#include "fuzz.h"

#include "glsl/listing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Text log = {0};
    Watch watch = {0};
    Source source = {0};
    Listing listing = {0};
    Error error = {0};
    text_add_bytes(&log, (const char *)bytes, size);
    if (!source_load(&source, "input.comp", "a\nb\n\nc", ".", &watch, &error)) abort();
    listing_header(&listing, &source);
    listing_source(&listing, &source, NULL, NULL);
    listing_explain(&listing, log.data, &error);
    fuzz_check(false, &error);
    for (const Problem *problem = error.problems; problem < error.problems + error.count; problem++)
        if (!problem->message[0] || problem->line < 0 || problem->line > 4) abort();
    listing_free(&listing);
    source_free(&source);
    text_free(&log);
    return 0;
}
