// Which fields a pass can change, so that the others cost no memory traffic. Compilers do not work
// that out.
#pragma once

#include "glsl/outline.h"

typedef enum {
    CHANGE_NONE,
    CHANGE_POSSIBLE, // In doubt, a field can change.
    // The pass itself adds to or scales it, outside any `if` or loop. It is written without a test
    // for change, which is slow to compile. A wrong guess costs only memory traffic.
    CHANGE_EXPECTED,
} Change;

// Fills an entry for each field of the outline's layout.
void changes_of_pass(const Outline *outline, const Pass *pass, Change *changes);
// The same, but a field that the pass only reads is not counted. In doubt, a field is assigned to.
void changes_find_assigned(const Outline *outline, const Pass *pass, bool *assigned);
