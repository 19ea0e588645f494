// The picker's small pictures. Those of bundled behaviours and presets come with motes, in
// config/pictures. That of a user's behaviour is taken from the window, and kept in their cache.
#pragma once

#include "render/compositor.h"

enum { THUMBNAIL_WIDTH = 256, THUMBNAIL_HEIGHT = 144 };

// Whether the behaviour or the scene at that path comes with motes.
bool thumbnails_is_bundled(const char *path);
// A new texture with the top row first, for the caller to delete. 0 if there is no picture.
GLuint thumbnails_load(const char *path);
// Keeps the middle of a picture as the thumbnail of what is at `path`. It may fail in silence.
void thumbnails_take(const char *path, const DrawnPicture *picture);
