// What a kernel needs to draw shapes in the soft look, whether one by one or by tiles.
#define SOFT
#include <shapes/shape.glsl>
#include <render/frame.glsl>
#include <soft/soft.glsl>

uint dither_key_of(Shape shape) {
    return motes_dither_key(shape.a + shape.b);
}
