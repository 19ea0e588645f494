#include "parts/post/passes.h"

size_t post_count(const Outline *outline) {
    return outline->posts.count;
}
Uses post_uses(const Outline *outline) {
    return outline->post_uses;
}
bool post_reads_previous(const Outline *outline) {
    return outline->post_uses & USES_PREVIOUS;
}

static void write_calls(Wrapper *wrapper) {
    const Outline *outline = wrapper->outline;
    wrapper_line(wrapper, "vec4 motes_post(vec2 motes_uv) {");
    for (size_t i = 0; i < outline->posts.count; i++)
        wrapper_line(wrapper, "if (motes_post_index == %zuu) return %s(motes_uv);", i,
                     outline->posts.items[i].function->name->text);
    wrapper_line(wrapper, "return vec4(0.0); }");
}

const ProgramType post_program = {"POST", .write = write_calls, .uses = post_uses};
