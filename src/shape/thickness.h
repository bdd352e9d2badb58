/* How much of a line lies in a solid. */
#ifndef PERCEPTION_SHAPE_THICKNESS_H
#define PERCEPTION_SHAPE_THICKNESS_H

#include "shape/shape.h"

/* The length of the line that is in or on a solid, or under terrain. `touches` are all that a TRACE_ALL found of the
 * shape, sorted by `enter`. The order of those that tie does not show in the result. */
double pc_length_inside(const Shape *shape, const Trace *trace, const Intersection *touches, uint32_t count);

#endif
