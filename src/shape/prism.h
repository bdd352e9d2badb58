/* Upright shapes with straight sides: thin walls, and solid polygons and boxes. */
#ifndef PERCEPTION_SHAPE_PRISM_H
#define PERCEPTION_SHAPE_PRISM_H

#include "shape/shape.h"

/* Followed in memory by its corners in the world, then its points as given (a box has one: its size), then, if it is
 * long, the bounds of its runs of edges. */
typedef struct Prism {
    Shape shape;
    uint32_t corner_count;
    bool closed;
} Prism;

size_t pc_prism_bytes(ShapeKind kind, uint32_t corner_count);

/* The caller then fills in prism_points and places the shape. */
void pc_prism_init(Prism *prism, ShapeKind kind, uint32_t corner_count, bool closed);

static inline Vec2 *prism_corners(const Prism *prism) { return (Vec2 *)(prism + 1); }
static inline Vec2 *prism_points(const Prism *prism) { return prism_corners(prism) + prism->corner_count; }
static inline uint32_t prism_edge_count(const Prism *prism) { return prism->corner_count - !prism->closed; }

/* An edge starts at the corner with its own index. */
static inline Vec2 prism_edge_end(const Prism *prism, uint32_t edge) {
    return prism_corners(prism)[edge + 1 < prism->corner_count ? edge + 1 : 0];
}

/* Traces one edge of a wall. */
void pc_wall_trace_edge(const Prism *wall, uint32_t edge, Trace *trace);

#endif
