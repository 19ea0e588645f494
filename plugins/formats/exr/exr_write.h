#pragma once

#include <motes/format.h>

int exr_write(motes_file *file, motes_picture_out *out);
