/* The interface that every shape implements, and helpers that shapes share. A shape never allocates: the caller asks
 * how many bytes it needs and provides them. An "upright" shape is a 2D outline extruded along z: a wall, polygon, box,
 * circle or tile. */
#ifndef PERCEPTION_SHAPE_SHAPE_H
#define PERCEPTION_SHAPE_SHAPE_H

#include "base/grid_layout.h"
#include "shape/section.h"
#include "shape/shape_kind.h"
#include "shape/trace.h"

/* Where a point is relative to a solid. Ordered, so that the location in an intersection of solids is the minimum. */
typedef enum Location { LOCATION_OUTSIDE, LOCATION_SURFACE, LOCATION_INSIDE } Location;

/* The change of height per unit of x and of y. */
static inline Vec2 surface_gradient(const Surface *surface) {
    return v2_scale(v3_xy(surface->normal), -1 / maximum(surface->normal.z, 1e-100));
}

/* Whether a face with this normal is vertical, within rounding, and so covers no area of the ground. */
static inline bool is_upright(Vec3 normal) { return fabs(normal.z) <= 1e-10 * v3_max_abs(normal); }

/* The header that every shape starts with, so that a pointer to any shape can be cast to Shape. */
typedef struct Shape {
    const struct ShapeType *type;
    Vec3 position;
    double height; /* extent above `position`; 0 means unbounded both up and down */
    Box2 bounds;   /* in world x and y */
} Shape;

/* The virtual functions of one kind of shape. */
typedef struct ShapeType {
    ShapeKind kind;
    /* Recomputes the world-space geometry, including `bounds`, from the position, the sizes and this rotation (a cosine
     * and a sine). */
    void (*set_transform)(Shape *shape, Vec2 rotation);
    /* Reports where a line of non-zero length intersects the shape. A solid need only report its surface, and the part
     * of its inside that the line starts in. */
    void (*trace)(const Shape *shape, Trace *trace);
    /* Classifies a point. NULL for a thin surface, which has no inside. */
    Location (*locate)(const Shape *shape, Vec3 point);
    /* Emits the horizontal cross-section. Called only if the shape reaches the height of the section, and the eye is
     * not inside it. */
    void (*section)(const Shape *shape, Section *section);
    /* Finds the highest surface above or below a point within `bounds`, or returns false. NULL for a shape that covers
     * no area of the ground. */
    bool (*top)(const Shape *shape, Vec2 at, Surface *surface);
    /* Emits the shape's triangles. NULL for a shape that is not made of triangles. */
    void (*faces)(const Shape *shape, TriangleQuery *faces);
} ShapeType;

/* The header of tiles and terrain. These are always axis-aligned, and ignore rotation. */
typedef struct GridShape {
    Shape shape;
    GridLayout cells;
} GridShape;

static inline const GridLayout *shape_cells(const Shape *shape) {
    PC_ASSERT(kind_is_grid(shape->type->kind));
    return &((const GridShape *)shape)->cells;
}

static inline void transform_grid(Shape *shape, Vec2 rotation) {
    GridLayout *cells = &((GridShape *)shape)->cells;
    (void)rotation;
    cells->origin = v3_xy(shape->position);
    shape->bounds = cells_bounds(cells);
}

static inline double shape_bottom(const Shape *shape) { return shape->height > 0 ? shape->position.z : -HUGE_VAL; }

static inline double shape_top(const Shape *shape) {
    return shape->height > 0 ? shape->position.z + shape->height : HUGE_VAL;
}

/* How near the shape's surface a point must be to be on it. */
static inline double shape_tolerance(const Shape *shape, Vec3 point) {
    return PC_SURFACE_EPSILON * maximum(v3_max_abs(point), box2_max_abs(shape->bounds));
}

/* Whether the point's height is between the shape's bottom and top, within the tolerance. */
static inline bool shape_spans_z(const Shape *shape, Vec3 point) {
    if (shape->height == 0) return true;
    double tolerance = shape_tolerance(shape, point);
    return point.z >= shape_bottom(shape) - tolerance && point.z <= shape_top(shape) + tolerance;
}

/* Clips the line to the heights between the bottom and top of an upright shape. False if it passes over or under. */
static inline bool shape_z_slab(const Shape *shape, const Trace *trace, Slab *z_slab) {
    double tolerance = trace_tolerance(trace, box2_max_abs(shape->bounds));
    return slab_clip(z_slab, trace->from.z, trace->to.z, trace->step.z, shape_bottom(shape), shape_top(shape),
                     tolerance);
}

/* Reports an interval inside an upright solid. It starts where the line enters through a cap (the top or bottom face),
 * or else where the line itself starts. */
static inline void trace_report_from_cap(Trace *trace, const Slab *z_slab, double leave, uint32_t part) {
    bool through_cap = slab_is_entered(z_slab);
    trace_report(trace, z_slab->inside.enter, leave, v3(0, 0, through_cap),
                 v3(0, 0, through_cap ? slab_entrance(z_slab) : 0), part);
}

/* Classifies a point by its signed distance from the surface, which is positive outside. */
static inline Location location_at(double distance, double tolerance) {
    if (distance > tolerance) return LOCATION_OUTSIDE;
    return distance < -tolerance ? LOCATION_INSIDE : LOCATION_SURFACE;
}

/* Classifies a point in an upright solid, given its location in the 2D outline. */
static inline Location locate_upright(const Shape *shape, Vec3 point, Location in_outline) {
    double beyond = maximum(shape_bottom(shape) - point.z, point.z - shape_top(shape));
    Location in_height = location_at(beyond, shape_tolerance(shape, point));
    return in_height < in_outline ? in_height : in_outline;
}

static inline Location shape_locate(const Shape *shape, Vec3 point) {
    if (!shape->type->locate) return LOCATION_OUTSIDE;
    if (!box2_contains(box2_grown(shape->bounds, shape_tolerance(shape, point)), v3_xy(point))) return LOCATION_OUTSIDE;
    return shape->type->locate(shape, point);
}

/* ShapeType.top for upright solids. One of unbounded height counts as flat ground at its position. */
static inline bool upright_top(const Shape *shape, Vec2 at, Surface *surface) {
    PC_ASSERT(shape->type->locate);
    surface->height = shape->position.z + shape->height;
    surface->normal = v3(0, 0, 1);
    return shape->type->locate(shape, v2_at_height(at, shape->position.z)) != LOCATION_OUTSIDE;
}

static inline bool shape_top_at(const Shape *shape, Vec2 at, Surface *surface) {
    return shape->type->top &&
           box2_contains(box2_grown(shape->bounds, shape_tolerance(shape, v2_at_height(at, 0))), at) &&
           shape->type->top(shape, at, surface);
}

/* Traces any line. One of zero length is blocked only if it is strictly inside a solid. */
static inline void shape_trace(const Shape *shape, Trace *trace) {
    if (!trace->is_point) {
        shape->type->trace(shape, trace);
    } else if (shape_locate(shape, trace->from) == LOCATION_INSIDE) {
        trace_report(trace, 0, 1, v3(0, 0, 0), trace->from, 0);
    }
}

#endif
