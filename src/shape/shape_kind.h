/* The kinds of shape, and what can be said of a shape's top without knowing its kind. */
#ifndef PERCEPTION_SHAPE_SHAPE_KIND_H
#define PERCEPTION_SHAPE_SHAPE_KIND_H

#include "base/vec.h"

typedef enum ShapeKind {
    SHAPE_WALL,
    SHAPE_POLYGON,
    SHAPE_BOX,
    SHAPE_CIRCLE,
    SHAPE_SPHERE,
    SHAPE_TILES,
    SHAPE_TERRAIN,
    SHAPE_MESH
} ShapeKind;

static inline bool kind_is_solid(ShapeKind kind) { return kind != SHAPE_WALL && kind != SHAPE_MESH; }
static inline bool kind_is_round(ShapeKind kind) { return kind == SHAPE_CIRCLE || kind == SHAPE_SPHERE; }
static inline bool kind_is_grid(ShapeKind kind) { return kind == SHAPE_TILES || kind == SHAPE_TERRAIN; }

/* A shape's top at some point. The normal points up, and may be of any length. */
typedef struct Surface {
    double height;
    Vec3 normal;
} Surface;

#endif
