// motes_jump, with which a pass says that its particle did not travel to where it now is.
#include "step/world.h"

static const HostFunction functions[] = {{"motes_jump", ANYWHERE}, {0}};

static void write_function(Wrapper *wrapper) {
    if (wrapper->type->steps && !wrapper->pass->table)
        wrapper_include(wrapper, "motion/jump.glsl");
    else
        wrapper_line(wrapper, "void motes_jump() {}");
}

static void bind_jumps(const World *world, Uses uses, Program *program) {
    (void)uses;
    program_buffer(program, "motes_Jumps", world->jumps);
    program_uint(program, "motes_jump_words", (uint32_t)(world->jumps->size / sizeof(Word)));
}

const Feature motion_feature = {
    .functions = functions,
    .write = write_function,
    .storage_blocks = 1,
    .bind = bind_jumps,
};
