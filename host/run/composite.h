// One picture of a layer, those beside it, and any runs that are fading out.
#pragma once

#include "run/pictures.h"

// `look` is the layer's, and the compositor of that size must have been reserved for it. Null on
// failure.
const DrawnPicture *composite_draw(Pictures *pictures, PictureSize size, Layer *layer,
                                   const Look *look, Error *error);
