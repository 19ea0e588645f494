in vec4 color;
out vec4 light;
#ifdef SPRITES
in vec2 uv;
uniform sampler2D picture;
#endif

void main() {
    light = color;
#ifdef SPRITES
    vec4 texel = texture(picture, uv);
    light.rgb *= texel.rgb * texel.a;
#endif
}
