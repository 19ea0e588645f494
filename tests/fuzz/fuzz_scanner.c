#include "fuzz.h"

#include "glsl/changes.h"
#include "glsl/rewrite.h"
#include "glsl/scanner.h"
#include "glsl/warnings.h"

// Every line that the driver sees has an origin.
static void check_listing(const Source *source, const Rewrite *rewrite) {
    Listing listing = {0};
    listing_header(&listing, source);
    listing_source(&listing, source, rewrite->edits, NULL);
    size_t lines = 1;
    for (const char *c = listing.text.data; *c; c++) lines += *c == '\n';
    if (lines != listing.origins.count) abort();
    listing_free(&listing);
}

static bool pretend_driver(void *context, const char *version, const char *name) {
    (void)context;
    return (strlen(version) + strlen(name)) % 2;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    // An include could name any file on the machine. The resolver has property tests instead.
    if (memmem(bytes, size, "include", strlen("include"))) return 0;
    Text text = {0};
    Watch watch = {0};
    Source source = {0};
    Outline outline = {0};
    Rewrite rewrite = {0};
    Error error = {0}, warnings = {0};
    SourceOptions options = {.driver_defines = pretend_driver, .warnings = &warnings};
    text_add_bytes(&text, (const char *)bytes, size);
    bool ok = source_preprocess(&source, "input.comp", text.data, &options, &watch, &error) &&
              outline_scan(&outline, &source, &error) &&
              rewrite_plan(&rewrite, &outline, true, &error);
    fuzz_check(ok, &error);
    if (ok) outline_warn(&outline, &warnings);
    if (ok) check_listing(&source, &rewrite);
    Change changes[LAYOUT_MAX_FIELDS];
    for (size_t i = 0; ok && i < outline.passes.count; i++)
        changes_of_pass(&outline, &outline.passes.items[i], changes);
    rewrite_free(&rewrite);
    outline_free(&outline);
    source_free(&source);
    watch_free(&watch);
    text_free(&text);
    return 0;
}
