// Numbers from outside that may change before every step, and that are too many to be parameters.
// Shaders read them from a texture of one row, and whatever drives values may follow them.
#pragma once

#include "state/device.h"

// Zeroed, there is none.
typedef struct {
    const char *sampler; // A string literal.
    const float *values; // Null while there are none. Shaders then read zeros.
    uint32_t count;      // The same always, for one sampler.
} Feed;

// Makes the feed what every shader reads from now on.
void feed_bind(const Feed *feed, Device *device);
// The caller frees the copy. Null if there are none.
float *feed_copy_values(const Feed *feed);
