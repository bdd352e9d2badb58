/* Tracing a line through terrain. */
#ifndef PERCEPTION_SHAPE_TERRAIN_TRACE_H
#define PERCEPTION_SHAPE_TERRAIN_TRACE_H

#include "shape/shape.h"

/* ShapeType.trace for a Terrain. */
void pc_trace_terrain(const Shape *shape, Trace *trace);

#endif
