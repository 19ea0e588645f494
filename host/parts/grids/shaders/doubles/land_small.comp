// Compiled only for a grid that has doubles, since some GPUs must emulate them.
#define DOUBLES
#include <grids/land_small.comp>
