/* What every shape can do. A shape allocates nothing: its maker asks how many bytes it needs and provides them. */
#ifndef PERCEPTION_SHAPE_SHAPE_H
#define PERCEPTION_SHAPE_SHAPE_H

#include "base/grid_layout.h"
#include "shape/trace.h"
#include "shape/section.h"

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

typedef enum Location { LOCATION_OUTSIDE, LOCATION_SURFACE, LOCATION_INSIDE } Location;

/* A shape's top at some point. The normal points up, and may be of any length. */
typedef struct Surface {
    double height;
    Vec3 normal;
} Surface;

/* The rise for a unit of ground each way. */
static inline Vec2 surface_gradient(const Surface *surface) {
    return v2_scale(v3_xy(surface->normal), -1 / maximum(surface->normal.z, 1e-100));
}

/* Such a face has no ground under it, give or take rounding. */
static inline bool is_upright(Vec3 normal) { return fabs(normal.z) <= 1e-10 * v3_max_abs(normal); }

/* The first member of every shape. */
typedef struct Shape {
    const struct ShapeType *type;
    Vec3 position;
    double height; /* above `position`; 0 for no top or bottom */
    Box2 bounds;
} Shape;

typedef struct ShapeType {
    ShapeKind kind;
    /* Works out where the shape lies, `bounds` included, from its position, its sizes and this turn. */
    void (*place)(Shape *shape, Vec2 turn);
    /* Reports where a line that is not a point touches it. A solid may report only its surface and the inside that the
     * line starts in. */
    void (*trace)(const Shape *shape, Trace *trace);
    /* NULL for a surface that has no inside. */
    Location (*locate)(const Shape *shape, Vec3 point);
    /* Hands over its cross-section. It is asked only if it reaches that level, and the eye is not inside it. */
    void (*section)(const Shape *shape, Section *section);
    /* Its highest surface at a point within its bounds, if any. NULL for a shape with no area on the ground. */
    bool (*top)(const Shape *shape, Vec2 at, Surface *surface);
    /* Hands over its triangles. NULL for a shape that is not made of them. */
    void (*faces)(const Shape *shape, FaceSearch *faces);
} ShapeType;

/* How the shapes that are grids begin. They do not turn. */
typedef struct GridShape {
    Shape shape;
    GridLayout cells;
} GridShape;

static inline bool kind_is_grid(ShapeKind kind) { return kind == SHAPE_TILES || kind == SHAPE_TERRAIN; }
static inline const GridLayout *shape_cells(const Shape *shape) { return &((const GridShape *)shape)->cells; }

static inline void place_grid(Shape *shape, Vec2 turn) {
    GridLayout *cells = &((GridShape *)shape)->cells;
    (void)turn;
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

static inline bool shape_reaches_level(const Shape *shape, Vec3 point) {
    if (shape->height == 0) return true;
    double tolerance = shape_tolerance(shape, point);
    return point.z >= shape_bottom(shape) - tolerance && point.z <= shape_top(shape) + tolerance;
}

/* The line's course between the bottom and top of an upright shape. False if it passes over or under. */
static inline bool shape_rise(const Shape *shape, const Trace *trace, Slab *rise) {
    double tolerance = trace_tolerance(trace, box2_max_abs(shape->bounds));
    return slab_cross(rise, trace->from.z, trace->to.z, trace->step.z, shape_bottom(shape), shape_top(shape),
                      tolerance);
}

/* Reports a stretch inside an upright solid that starts at its top or bottom, or else where the line itself does. */
static inline void trace_touch_from_cap(Trace *trace, const Slab *rise, double leave, uint32_t part) {
    bool through_cap = slab_is_entered(rise);
    trace_touch(trace, rise->inside.enter, leave, v3(0, 0, through_cap),
                v3(0, 0, through_cap ? slab_entrance(rise) : 0), part);
}

/* Where a point is, given how far outside the surface it lies. */
static inline Location location_at(double distance, double tolerance) {
    if (distance > tolerance) return LOCATION_OUTSIDE;
    return distance < -tolerance ? LOCATION_INSIDE : LOCATION_SURFACE;
}

/* Where a point is in an upright solid, given where it is in the solid's outline. */
static inline Location locate_upright(const Shape *shape, Vec3 point, Location in_outline) {
    double beyond = maximum(shape_bottom(shape) - point.z, point.z - shape_top(shape));
    Location in_height = location_at(beyond, shape_tolerance(shape, point));
    return in_height < in_outline ? in_height : in_outline;
}

static inline Location shape_locate(const Shape *shape, Vec3 point) {
    if (!shape->type->locate) return LOCATION_OUTSIDE;
    if (!box2_holds(box2_grown(shape->bounds, shape_tolerance(shape, point)), v3_xy(point))) return LOCATION_OUTSIDE;
    return shape->type->locate(shape, point);
}

/* The `top` of an upright solid. One with no height is flat ground at its position. */
static inline bool upright_top(const Shape *shape, Vec2 at, Surface *surface) {
    surface->height = shape->position.z + shape->height;
    surface->normal = v3(0, 0, 1);
    return shape->type->locate(shape, v2_at_height(at, shape->position.z)) != LOCATION_OUTSIDE;
}

static inline bool shape_top_at(const Shape *shape, Vec2 at, Surface *surface) {
    return shape->type->top && box2_holds(box2_grown(shape->bounds, shape_tolerance(shape, v2_at_height(at, 0))), at) &&
           shape->type->top(shape, at, surface);
}

static inline void shape_trace(const Shape *shape, Trace *trace) {
    if (!trace->is_point) {
        shape->type->trace(shape, trace);
    } else if (shape_locate(shape, trace->from) == LOCATION_INSIDE) {
        trace_touch(trace, 0, 1, v3(0, 0, 0), trace->from, 0);
    }
}

#endif
