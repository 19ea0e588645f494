#include <render/points.frag>
