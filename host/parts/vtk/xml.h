// The little XML that VTK's files need.
#pragma once

#include <stdio.h>

// Writes ` name="value"`, escaped.
void xml_attribute(FILE *out, const char *name, const char *value);
