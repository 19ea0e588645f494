#include "fuzz.h"

#include "meshes/obj_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_put_file("input.obj", bytes, size);
    Text text = {0};
    Error error = {0};
    fuzz_check(obj_text_read("input.obj", &text, (double[3]){0}, &error), &error);
    text_free(&text);
    return 0;
}
