// Which fields a pass can change, so that the others cost no memory traffic. Compilers do not work
// that out.
#pragma once

#include "glsl/outline.h"

// Bit i is for field i of the layout. In doubt, a field can change.
uint64_t changes_of_pass(const Outline *outline, const Pass *pass);
// The fields that the pass itself adds to or scales, outside any `if` or loop. These are written
// without a test for change, which is slow to compile. A wrong guess costs only memory traffic.
uint64_t changes_expected(const Outline *outline, const Pass *pass);
