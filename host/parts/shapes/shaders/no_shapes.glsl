// For a program that holds a behaviour's `draw` but does not run it. shapes.glsl has the real ones.
void motes_dot(vec3 at, float radius, vec4 color) {}
void motes_line(vec3 a, vec3 b, float radius, vec4 color) {}
void motes_line(vec3 a, vec3 b, float radius_a, float radius_b, vec4 color_a, vec4 color_b) {}
void motes_triangle(vec3 a, vec3 b, vec3 c, vec4 color) {}
void motes_triangle(vec3 a, vec3 b, vec3 c, vec4 color_a, vec4 color_b, vec4 color_c) {}
void motes_triangle(vec3 a, vec3 b, vec3 c, vec4 color_a, vec4 color_b, vec4 color_c, vec3 normal_a, vec3 normal_b,
                    vec3 normal_c) {}
void motes_sprite(vec3 centre, vec3 right, vec3 up, sampler2D picture, uint number, vec4 color) {}
void motes_sprite(vec3 centre, vec3 right, vec3 up, sampler2D picture, uint number, vec4 region, vec4 color) {}
void motes_mesh(sampler3D shape, uint number, mat4 place, vec4 color) {}
