/* What every shape can do. A shape allocates nothing: its maker asks how many bytes it needs and provides them. */
#ifndef PERCEPTION_SHAPE_SHAPE_H
#define PERCEPTION_SHAPE_SHAPE_H

#include "base/cells.h"
#include "shape/line.h"
#include "shape/section.h"

typedef enum ShapeKind { SHAPE_WALL, SHAPE_POLYGON, SHAPE_BOX, SHAPE_CIRCLE, SHAPE_SPHERE, SHAPE_TILES } ShapeKind;

typedef enum Location { LOCATION_OUTSIDE, LOCATION_SURFACE, LOCATION_INSIDE } Location;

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
} ShapeType;

/* How the shapes that are grids begin. They do not turn. */
typedef struct GridShape {
    Shape shape;
    Cells cells;
} GridShape;

static inline bool kind_is_grid(ShapeKind kind) { return kind == SHAPE_TILES; }
static inline const Cells *shape_cells(const Shape *shape) { return &((const GridShape *)shape)->cells; }

static inline void place_grid(Shape *shape, Vec2 turn) {
    Cells *cells = &((GridShape *)shape)->cells;
    (void)turn;
    cells->origin = v3_ground(shape->position);
    shape->bounds = cells_bounds(cells);
}

static inline double shape_bottom(const Shape *shape) { return shape->height > 0 ? shape->position.z : -HUGE_VAL; }

static inline double shape_top(const Shape *shape) {
    return shape->height > 0 ? shape->position.z + shape->height : HUGE_VAL;
}

/* How near the shape's surface a point must be to be on it. */
static inline double shape_slack(const Shape *shape, Vec3 point) {
    return PC_SURFACE_SLACK * greater(v3_largest(point), box2_largest(shape->bounds));
}

static inline bool shape_reaches_level(const Shape *shape, Vec3 point) {
    if (shape->height == 0) return true;
    double slack = shape_slack(shape, point);
    return point.z >= shape_bottom(shape) - slack && point.z <= shape_top(shape) + slack;
}

/* The line's course between the bottom and top of an upright shape. False if it passes over or under. */
static inline bool shape_rise(const Shape *shape, const Trace *trace, Slab *rise) {
    double slack = trace_slack(trace, box2_largest(shape->bounds));
    return slab_cross(rise, trace->from.z, trace->to.z, trace->step.z, shape_bottom(shape), shape_top(shape), slack);
}

/* Reports a stretch inside an upright solid that starts at its top or bottom, or else where the line itself does. */
static inline void trace_touch_from_cap(Trace *trace, const Slab *rise, double leave, uint32_t part) {
    bool through_cap = slab_is_entered(rise);
    trace_touch(trace, rise->inside.enter, leave, v3(0, 0, through_cap),
                v3(0, 0, through_cap ? slab_entrance(rise) : 0), part);
}

/* Where a point is, given how far outside the surface it lies. */
static inline Location location_at(double distance, double slack) {
    if (distance > slack) return LOCATION_OUTSIDE;
    return distance < -slack ? LOCATION_INSIDE : LOCATION_SURFACE;
}

/* Where a point is in an upright solid, given where it is in the solid's outline. */
static inline Location locate_upright(const Shape *shape, Vec3 point, Location in_outline) {
    double beyond = greater(shape_bottom(shape) - point.z, point.z - shape_top(shape));
    Location in_height = location_at(beyond, shape_slack(shape, point));
    return in_height < in_outline ? in_height : in_outline;
}

static inline Location shape_locate(const Shape *shape, Vec3 point) {
    if (!shape->type->locate) return LOCATION_OUTSIDE;
    if (!box2_holds(box2_grown(shape->bounds, shape_slack(shape, point)), v3_ground(point))) return LOCATION_OUTSIDE;
    return shape->type->locate(shape, point);
}

static inline void shape_trace(const Shape *shape, Trace *trace) {
    if (!trace->is_point) {
        shape->type->trace(shape, trace);
    } else if (shape_locate(shape, trace->from) == LOCATION_INSIDE) {
        trace_touch(trace, 0, 1, v3(0, 0, 0), trace->from, 0);
    }
}

#endif
