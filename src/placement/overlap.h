/* Whether a building overlaps a shape. Touching does not count as overlapping. */
#ifndef PERCEPTION_PLACEMENT_OVERLAP_H
#define PERCEPTION_PLACEMENT_OVERLAP_H

#include "placement/footprint.h"
#include "shape/shape.h"

/* The building is the footprint extruded from `bottom` to `top`, which may be infinite. If they overlap, `where` is a
 * point of the overlap in world x and y. */
bool pc_building_overlaps(const Footprint *footprint, double bottom, double top, const Shape *shape, Vec2 *where);

/* The same for a disc of unbounded height. A disc of zero radius overlaps only if it is strictly inside. */
bool pc_building_overlaps_disc(const Footprint *footprint, Vec2 centre, double radius, Vec2 *where);

#endif
