#include "parts/births/code.h"

void births_code_switches(const Outline *outline, unsigned uses, Listing *listing) {
    if (!outline->births.pragma) return;
    Origin origin = origin_of(outline->source, outline->births.pragma);
    listing_line(listing, origin, "#define MOTES_BIRTHS");
    listing_line(listing, origin, "#define MOTES_MOST %uu", outline->births.most);
    if (uses & USES_EMIT) listing_line(listing, origin, "#define MOTES_EMITS");
    if (uses & USES_DIE) listing_line(listing, origin, "#define MOTES_DIES");
    if (uses & USES_CHILD) listing_line(listing, origin, "#define MOTES_CHILD");
}
