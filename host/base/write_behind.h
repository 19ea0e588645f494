// A stream whose bytes go to a file on another thread, while the caller makes the next ones.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// The stream can seek, but not read. Leave `file` alone until the stream is closed, which does not
// close `file`. If a write has failed, closing fails with the cause in errno.
// With `syncs`, the disk is set to work as the file grows, so that a later fsync waits less.
// Sets `*stream`, and sets it to null again when the stream is closed.
void write_behind_open(FILE **stream, FILE *file, bool syncs);
