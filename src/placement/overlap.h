/* Whether a building overlaps a shape. To touch is not to overlap. */
#ifndef PERCEPTION_PLACEMENT_OVERLAP_H
#define PERCEPTION_PLACEMENT_OVERLAP_H

#include "placement/footprint.h"
#include "shape/shape.h"

/* `top` may be infinite. Gives a point of the ground where they do. */
bool pc_building_overlaps(const Footprint *footprint, double bottom, double top, const Shape *shape, Vec2 *where);

/* For a disc of any height; one of no radius must be strictly inside. */
bool pc_building_overlaps_disc(const Footprint *footprint, Vec2 centre, double radius, Vec2 *where);

#endif
