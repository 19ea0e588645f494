// How the far field stops a run. explain_fault, in feature.c, has the messages.

layout(std430) buffer motes_Record { uvec3 motes_fault; }; // The start of that in behaviour/guard.glsl.

uniform uint motes_step, motes_zero, first_fault;

const uint FAULT_TOO_LARGE = 0u, FAULT_TOO_SMALL = 1u, FAULT_TOO_WIDE = 2u, FAULT_CUT_SHORT = 3u;

void report(uint fault) {
    if (motes_fault.x == 0u) motes_fault = uvec3(first_fault + fault, motes_step, 0u);
}

// llvmpipe lets every loop run just once after 65,535 rounds, as behaviour/guard.glsl explains.
void report_if_cut_short() {
    uint rounds = 0u;
    while (rounds < motes_zero + 2u) rounds++;
    if (rounds != 2u) report(FAULT_CUT_SHORT);
}
