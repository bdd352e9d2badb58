/* The mesh shape: a two-sided surface of triangles, with no inside. This is the header for code outside this folder. */
#ifndef PERCEPTION_SHAPE_MESH_MESH_H
#define PERCEPTION_SHAPE_MESH_MESH_H

#include "shape/mesh/bvh.h"

/* After pc_mesh_init the caller fills in the vertices and indices, calls pc_mesh_build, and sets the transform through
 * ShapeType. */
size_t pc_mesh_bytes(uint32_t vertex_count, uint32_t triangle_count);
void pc_mesh_init(Mesh *mesh, uint32_t vertex_count, uint32_t triangle_count);

/* As ShapeType.top, but for the highest surface that is not above `max_height`. */
bool pc_mesh_top_up_to(const Shape *shape, Vec2 at, double max_height, Surface *surface);

/* Raises a height for each of some cells to what pc_mesh_top_up_to finds at its centre, in one search. The first is for
 * the rectangle's first cell, and rows are `stride` apart. */
void pc_mesh_raise_tops(const Shape *shape, const GridLayout *cells, CellRect rect, double max_height, double *heights,
                        size_t stride);

#endif
