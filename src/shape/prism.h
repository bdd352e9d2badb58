/* Upright shapes with straight sides: thin walls, and solid polygons and boxes. */
#ifndef PERCEPTION_SHAPE_PRISM_H
#define PERCEPTION_SHAPE_PRISM_H

#include "shape/shape.h"

/* A 2D outline extruded along z. Three arrays follow it in memory: the corners in world space; the points in local
 * space (a box has just one, its size); and, for a long outline, the bounding boxes of runs of consecutive edges. */
typedef struct Prism {
    Shape shape;
    uint32_t corner_count;
    bool closed; /* an edge joins the last corner to the first */
} Prism;

size_t pc_prism_bytes(ShapeKind kind, uint32_t corner_count);

/* The caller then fills in prism_points, and sets the transform through ShapeType. */
void pc_prism_init(Prism *prism, ShapeKind kind, uint32_t corner_count, bool closed);

static inline Vec2 *prism_corners(const Prism *prism) { return (Vec2 *)(prism + 1); }
static inline Vec2 *prism_points(const Prism *prism) { return prism_corners(prism) + prism->corner_count; }
static inline uint32_t prism_edge_count(const Prism *prism) { return prism->corner_count - !prism->closed; }

/* Edge i runs from corner i to this corner. */
static inline Vec2 prism_edge_end(const Prism *prism, uint32_t edge) {
    PC_ASSERT(edge < prism_edge_count(prism));
    return prism_corners(prism)[edge + 1 < prism->corner_count ? edge + 1 : 0];
}

/* Traces a single edge, for indexes that store the edges of a wall separately. */
void pc_wall_trace_edge(const Prism *wall, uint32_t edge, Trace *trace);

#endif
