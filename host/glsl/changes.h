// Which parts of its particle or cell a pass can change, so that the others cost no memory traffic.
// Compilers do not work that out.
#pragma once

#include "glsl/outline.h"

typedef struct {
    unsigned components; // A bit for each that can change. In doubt, a component can.
    // The pass itself adds to or scales the field, outside any `if` or loop. It is written without
    // a test for change, which is slow to compile. A wrong guess costs only memory traffic.
    bool is_expected;
} Change;

static inline const Layout *pass_layout(const Outline *outline, const Pass *pass) {
    return pass->table ? &pass->table->layout : &outline->layout;
}

// Fills an entry for each field of the pass's layout.
void changes_of_pass(const Outline *outline, const Pass *pass, Change *changes);
// Whether the pass may move its particle.
bool changes_position(const Outline *outline, const Pass *pass);
