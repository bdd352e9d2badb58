/* Tracing a line through a mesh. */
#ifndef PERCEPTION_SHAPE_MESH_TRACE_H
#define PERCEPTION_SHAPE_MESH_TRACE_H

#include "shape/shape.h"

/* ShapeType.trace for a Mesh. */
void pc_trace_mesh(const Shape *shape, Trace *trace);

#endif
