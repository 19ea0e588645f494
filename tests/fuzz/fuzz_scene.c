#include "fuzz.h"

#include "run/scene_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Text text = {0};
    Pairs keys = {0};
    Error error = {0};
    text_add_bytes(&text, (const char *)bytes, size);
    bool ok = scene_file_parse("input.ini", &text, &keys, &error);
    fuzz_check(ok, &error);
    unlink("output.ini");
    if (ok) fuzz_check(scene_file_save("output.ini", &keys, &error), &error);
    pairs_free(&keys);
    text_free(&text);
    return 0;
}
