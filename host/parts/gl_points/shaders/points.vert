// GL_POINTS: program.glsl has already worked out each particle's place and light.
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 light;
out vec4 color;

void main() {
    gl_Position = place;
    color = light;
}
