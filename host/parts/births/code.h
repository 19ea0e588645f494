// Writes the part of a program that is for `#pragma motes births`.
#pragma once

#include "parts/grids/code.h"

// These come before and after the base of the kernel. Without the pragma they write nothing.
void births_code_switches(const Outline *outline, unsigned uses, Listing *listing);
