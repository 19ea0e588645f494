in vec4 color;
out vec4 light;

void main() {
    light = color;
}
