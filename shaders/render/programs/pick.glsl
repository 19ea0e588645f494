// The behaviour's program for testing each dot against the pointer.
#include "particle_dot.glsl"
#include <render/pick.glsl>

void motes_main(uint slot) {
    motes_guard_begin();
    motes_Dot spot;
    if (motes_project(slot, false, true, spot))
        motes_offer(motes_id, distance(spot.centre, motes_aim) - spot.radius, spot.depth);
}
