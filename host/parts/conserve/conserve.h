// `#pragma motes conserve FIELD`: a quantity, such as mass, whose total outlasts a change of count.
#pragma once

#include "step/build.h"

// For particles that have just been given their values. If the plan changed their count, scales the
// field so that it has the total that it has in `from`, which may be null.
void conserve_total(const World *world, const WorldPlan *plan, Store *particles,
                    const Resource *from);
