// The loop budget. host/glsl/rewrite.c puts the calls into a behaviour's loops, and
// host/step/monitor.c reads the record.

// Not `coherent`: every invocation reads the fault, so it must come from the nearest cache. A part
// of the GPU that has had a fault sees its own, and all of it does by the next dispatch.
layout(std430) buffer motes_Record {
    uvec3 motes_fault; // The site from 1, or 0 for none; the step; and whether it was cut short.
    uint motes_print_count;
    uvec4 motes_prints[]; // Two for each. NVIDIA compiles an array with a size far more slowly.
};

uniform uint motes_budget;

int motes_fuel = 0;         // Rounds left. Below zero, every loop ends.
bool motes_stopped = false; // By another invocation, which reports it.
uint motes_runs[MOTES_SITES];

// Braces for code that is seldom needed. They are a loop that runs once, which makes the compiler
// branch round it. But llvmpipe would count that against its limit on iterations.
#ifdef MOTES_SOFTWARE
#define MOTES_RARE_BEGIN {
#define MOTES_RARE_END }
#else
#define MOTES_RARE_BEGIN { uint motes_rare_rounds = 0u; do {
#define MOTES_RARE_END } while (motes_rare_rounds++ < motes_zero); }
#endif

void motes_guard_begin() {
#if defined(MOTES_GUARD) || defined(MOTES_SOFTWARE)
    motes_stopped = motes_fault.x != 0u;
    motes_fuel = motes_stopped ? -1 : int(motes_budget);
#elif defined(MOTES_CAN_FAULT)
    // Nothing spends the fuel, and to read the budget would slow a short pass by 5%.
    motes_stopped = motes_fault.x != 0u;
    motes_fuel = -int(motes_stopped);
#endif
}

#if MOTES_SITES == 2 && !defined(MOTES_SOFTWARE)
// There is only one loop to blame.
const uint motes_blamed = 0u;
#define motes_blame(site, run)
#else
uint motes_longest = 0u, motes_blamed = uint(MOTES_SITES - 1);

// The budget may run out in an innocent inner loop, so the blame goes to the longest run.
void motes_blame(uint site, uint run) {
    motes_blamed += (site - motes_blamed) * uint(run > motes_longest);
    motes_longest = max(motes_longest, run);
}
#endif

// Whether to look for a loop to blame. llvmpipe may cut one short with fuel to spare.
#ifdef MOTES_SOFTWARE
#define MOTES_IN_TROUBLE true
#else
#define MOTES_IN_TROUBLE motes_fuel < 0
#endif

bool motes_spend(uint site, int cost, uint run) {
#if defined(MOTES_GUARD)
    motes_fuel -= cost;
#endif
    if (MOTES_IN_TROUBLE) {
        motes_blame(site, run);
        motes_fuel = max(motes_fuel, -1);
    }
    return motes_fuel >= 0;
}

bool motes_enter(uint site) {
    motes_runs[site] = 0u;
    return false;
}

bool motes_tick(uint site) {
    return motes_spend(site, 1, ++motes_runs[site]);
}

// A loop `starts` if its counter's first value passes the test, and is `endless` if even the largest
// does. There are no branches here, since each would lengthen the wait after a save.
bool motes_charge(uint site, bool starts, bool endless, uint rounds) {
    int cost = int(starts) * int(min(rounds | uint(-int(endless)), 2000000000u));
    motes_fuel = max(motes_fuel - cost, -1);
    motes_blame(site, uint(cost) * uint(MOTES_IN_TROUBLE));
    return motes_fuel >= 0;
}

// For a loop that holds a barrier: the whole work group goes on, or none of it.
#ifdef MOTES_BARRIER
shared uint motes_last_vote;
uint motes_votes = 0u;

bool motes_agree(bool able) {
    motes_votes++;
    if (!able) atomicMin(motes_last_vote, motes_votes);
    barrier();
    if (motes_last_vote > motes_votes) return true;
    motes_stopped = motes_stopped || able;
    motes_fuel = -1;
    return false;
}
#else
bool motes_agree(bool able) { return able; }
#endif

// Whether what this invocation has worked out can be trusted.
#ifdef MOTES_SOFTWARE
bool motes_is_sound() {
    // Once llvmpipe has run 65,535 rounds, it lets every loop run just once.
    uint rounds = 0u;
    while (rounds < motes_zero + 2u) rounds++;
    return motes_fuel >= 0 && rounds == 2u;
}
#else
#define motes_is_sound() (motes_fuel >= 0)
#endif

#define MOTES_FAULT uvec3(motes_blamed + 1u, motes_step, motes_fuel >= 0)

// The same, and if not, it is reported.
bool motes_guard_check() {
    bool sound = motes_is_sound();
    if (!sound && !motes_stopped) motes_fault = MOTES_FAULT;
    return sound;
}

// Stops the run. `code` comes from outline_fault, in host/glsl/outline.h.
#define MOTES_STOP(code) { motes_fault = uvec3(code, motes_step, 0u); motes_stopped = true; motes_fuel = -1; }

#ifdef MOTES_STILL_FAULT
// After a pass that is marked `:still`. If it never writes the position, this compiles to nothing.
void motes_check_still(vec3 before, vec3 after) {
    if (floatBitsToUint(before) == floatBitsToUint(after)) return;
    // Adding nothing can change the bits of -0 or of NaN, but neither has moved.
    bool moved = motes_finite(before) ? before != after || !motes_finite(after) : motes_finite(after);
    if (!moved || !motes_guard_check()) return;
    MOTES_STOP(MOTES_STILL_FAULT)
}
#endif
