/* A line against one upright face: a piece of wall, or a side of a polygon. */
#ifndef PERCEPTION_SHAPE_UPRIGHT_FACE_H
#define PERCEPTION_SHAPE_UPRIGHT_FACE_H

#include "shape/trace.h"

/* Traces the vertical face that stands on the edge from p to q and spans the heights of `z_slab`. Returns the t at
 * which the line first touches it, within the tolerance, or HUGE_VAL. */
double pc_trace_face(Trace *trace, const Slab *z_slab, Vec2 p, Vec2 q, uint32_t part);

#endif
