// Bytes as one word of text, for the samples in a journal. It is RFC 4648's, with no padding.
#pragma once

#include "lib/text.h"

void base64_encode(const void *bytes, size_t size, Text *out);
// False if the text has any other character.
bool base64_decode(const char *text, Text *bytes);
