// Runs the passes of a behaviour's `#pragma motes post` over the light of a frame.
#pragma once

#include "render/film.h"

// Zeroed, there has been no frame.
typedef struct {
    bool has_last, has_previous; // What TARGET_POST and TARGET_PREVIOUS hold.
    double last_time;
    Monitor monitor;
    uint64_t monitor_version; // A fault stands until the code or a parameter changes.
    uint32_t monitor_budget;
} Post;

// A bit for each of the targets that post_apply needs. There are none if it has nothing to do.
unsigned post_targets(const World *world);
// Leaves the result in TARGET_POST, with exposure applied.
bool post_apply(Post *post, const Film *film, Targets *targets, World *world, const Look *look,
                Error *error);
// As monitor_check.
bool post_check(Post *post, const World *world, bool wait, Error *error);
