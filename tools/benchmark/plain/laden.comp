#define MANY_FIELDS
#include "clumps.comp"
