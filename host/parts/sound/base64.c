#include "parts/sound/base64.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(const void *bytes, size_t size, Text *out) {
    const unsigned char *in = bytes;
    size_t length = DIVIDE_UP(8 * size, 6);
    char *text = memory_new(length + 1);
    for (size_t i = 0; i < length; i++) {
        size_t byte = 6 * i / 8;
        unsigned pair = (unsigned)in[byte] << 8 | (byte + 1 < size ? in[byte + 1] : 0);
        text[i] = digits[pair >> (10 - 6 * i % 8) & 63];
    }
    text_add_bytes(out, text, length);
    free(text);
}

bool base64_decode(const char *text, Text *bytes) {
    for (unsigned bits = 0, count = 0; *text; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit) return false;
        bits = (bits & 0xff) << 6 | (unsigned)(digit - digits);
        if ((count += 6) < 8) continue;
        count -= 8;
        text_add_bytes(bytes, &(char){(char)(bits >> count)}, 1);
    }
    return true;
}
