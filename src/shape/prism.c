#include "shape/prism.h"

#include "base/predicates.h"
#include "shape/one_way.h"
#include "shape/upright_face.h"

/* Consecutive edges are close together, so boxes around short and long runs of them make a two-level tree. After a move
 * it is as cheap to rebuild as the corners are. These are the edges per run. */
#define SHORT_RUN 16u
#define LONG_RUN 256u

static uint32_t run_count(uint32_t corner_count, uint32_t run) {
    return corner_count > SHORT_RUN ? (corner_count + run - 1) / run : 0;
}

static Box2 *short_runs(const Prism *prism) { return (Box2 *)(prism_points(prism) + prism->corner_count); }
static Box2 *long_runs(const Prism *prism) { return short_runs(prism) + run_count(prism->corner_count, SHORT_RUN); }

typedef bool RunTest(const void *context, Box2 bounds);

/* Advances `edge` past every run whose box fails the test. The result may be past the last edge. */
PC_INLINE uint32_t skip_runs(const Prism *prism, uint32_t edge, RunTest *wanted, const void *context) {
    bool can_skip = PC_FAST_PATHS && prism->corner_count > SHORT_RUN;
    if (!can_skip) return edge;
    while (edge % SHORT_RUN == 0 && edge < prism->corner_count) {
        if (edge % LONG_RUN == 0 && !wanted(context, long_runs(prism)[edge / LONG_RUN])) {
            edge += LONG_RUN;
        } else if (!wanted(context, short_runs(prism)[edge / SHORT_RUN])) {
            edge += SHORT_RUN;
        } else {
            break;
        }
    }
    return edge;
}

/* Loops over the edges in order, skipping runs that the test rejects. */
#define FOR_EDGES(edge, prism, wanted, context)                                                                        \
    for (uint32_t edge = 0; ((edge) = skip_runs(prism, edge, wanted, context)) < prism_edge_count(prism); (edge)++)

static bool run_is_under_line(const void *trace, Box2 bounds) {
    Interval interval;
    return trace_over_box_until((const Trace *)trace, bounds, 1, &interval);
}

static bool run_touches_box(const void *box, Box2 bounds) { return box2_overlaps(*(const Box2 *)box, bounds); }

/* Recomputes the shape's bounds, and those of its runs, from the corners. */
static void update_prism_bounds(Prism *prism) {
    uint32_t short_run_count = run_count(prism->corner_count, SHORT_RUN);
    prism->shape.bounds = box2_empty();
    for (uint32_t edge = 0; edge < prism->corner_count; edge++) {
        Vec2 corner = prism_corners(prism)[edge];
        prism->shape.bounds = box2_with(prism->shape.bounds, corner);
        if (!short_run_count) continue;
        Box2 bounds = box2_spanning(corner, edge < prism_edge_count(prism) ? prism_edge_end(prism, edge) : corner);
        Box2 *short_run = &short_runs(prism)[edge / SHORT_RUN], *long_run = &long_runs(prism)[edge / LONG_RUN];
        *short_run = edge % SHORT_RUN ? box2_union(*short_run, bounds) : bounds;
        *long_run = edge % LONG_RUN ? box2_union(*long_run, bounds) : bounds;
    }
}

static void transform_outline(Shape *shape, Vec2 rotation) {
    Prism *prism = (Prism *)shape;
    for (uint32_t i = 0; i < prism->corner_count; i++) {
        prism_corners(prism)[i] = v2_add(v3_xy(shape->position), v2_rotate(prism_points(prism)[i], rotation));
    }
    update_prism_bounds(prism);
}

static void transform_box(Shape *shape, Vec2 rotation) {
    Prism *prism = (Prism *)shape;
    Vec2 half = v2_scale(prism_points(prism)[0], 0.5);
    const Vec2 points[] = {{-half.x, -half.y}, {half.x, -half.y}, {half.x, half.y}, {-half.x, half.y}};
    for (int i = 0; i < 4; i++)
        prism_corners(prism)[i] = v2_add(v3_xy(shape->position), v2_rotate(points[i], rotation));
    update_prism_bounds(prism);
}

/* An exact point-in-polygon test by the even-odd rule. A point on the outline itself may go either way. */
static bool outline_contains(const Prism *prism, Vec2 point) {
    if (PC_FAST_PATHS && !box2_contains(prism->shape.bounds, point)) return false;
    Box2 rightward = box2(point, v2(HUGE_VAL, point.y));
    bool inside = false;
    FOR_EDGES(edge, prism, run_touches_box, &rightward) {
        inside ^= passes_right_of(prism_corners(prism)[edge], prism_edge_end(prism, edge), point);
    }
    return inside;
}

static bool outline_is_near(const Prism *prism, Vec2 point, double tolerance) {
    Box2 around = box2_around(point, tolerance);
    FOR_EDGES(edge, prism, run_touches_box, &around) {
        if (segment_distance_squared(prism_corners(prism)[edge], prism_edge_end(prism, edge), point) <=
            tolerance * tolerance) {
            return true;
        }
    }
    return false;
}

static Location locate_in_prism(const Shape *shape, Vec3 point) {
    const Prism *prism = (const Prism *)shape;
    Vec2 xy = v3_xy(point);
    if (outline_is_near(prism, xy, shape_tolerance(shape, point)))
        return locate_upright(shape, point, LOCATION_SURFACE);
    return outline_contains(prism, xy) ? locate_upright(shape, point, LOCATION_INSIDE) : LOCATION_OUTSIDE;
}

PC_INLINE double trace_prism_side(const Prism *prism, uint32_t edge, Trace *trace, const Slab *z_slab) {
    Vec2 p = prism_corners(prism)[edge], q = prism_edge_end(prism, edge);
    if (trace->blocking_side != 0 &&
        !starts_on_side(trace->is_reversed ? trace->to : trace->from, p, q, trace->blocking_side))
        return HUGE_VAL;
    return pc_trace_face(trace, z_slab, p, q, edge + 1);
}

/* Traces every side. Returns the least t at which the line touches one, even past the trace's limit, or HUGE_VAL. */
static double trace_sides(const Prism *prism, Trace *trace, const Slab *z_slab) {
    double first = HUGE_VAL;
    FOR_EDGES(edge, prism, run_is_under_line, trace) {
        first = minimum(first, trace_prism_side(prism, edge, trace, z_slab));
        if (trace->done) break;
    }
    return first;
}

static void trace_wall(const Shape *shape, Trace *trace) {
    Slab z_slab;
    if (shape_z_slab(shape, trace, &z_slab)) trace_sides((const Prism *)shape, trace, &z_slab);
}

void pc_wall_trace_edge(const Prism *wall, uint32_t edge, Trace *trace) {
    PC_ASSERT(wall->shape.type->kind == SHAPE_WALL);
    PC_ASSERT(edge < prism_edge_count(wall));
    Slab z_slab;
    if (!trace->is_point && shape_z_slab(&wall->shape, trace, &z_slab)) {
        trace_prism_side(wall, edge, trace, &z_slab);
    }
}

static void trace_solid_prism(const Shape *shape, Trace *trace) {
    const Prism *prism = (const Prism *)shape;
    Slab z_slab;
    if (!shape_z_slab(shape, trace, &z_slab)) return;

    double first_side = trace_sides(prism, trace, &z_slab);
    if (trace->done || first_side <= z_slab.inside.enter) return;

    /* Until it touches a side, the line is wholly inside the outline or wholly outside. */
    double leave = minimum(first_side, z_slab.inside.leave);
    if (outline_contains(prism, v3_xy(trace_point(trace, (z_slab.inside.enter + leave) / 2)))) {
        trace_report_from_cap(trace, &z_slab, leave, 0);
    }
}

static bool run_is_wanted(const void *search, Box2 bounds) { return search_wants((Search *)search, bounds); }

static void section_prism(const Shape *shape, Section *section) {
    const Prism *prism = (const Prism *)shape;
    FOR_EDGES(edge, prism, run_is_wanted, &section->search) {
        section->edge(section, prism_corners(prism)[edge], prism_edge_end(prism, edge));
    }
}

static const ShapeType prism_types[] = {
    {SHAPE_WALL, transform_outline, trace_wall, NULL, section_prism, NULL, NULL},
    {SHAPE_POLYGON, transform_outline, trace_solid_prism, locate_in_prism, section_prism, upright_top, NULL},
    {SHAPE_BOX, transform_box, trace_solid_prism, locate_in_prism, section_prism, upright_top, NULL},
};

size_t pc_prism_bytes(ShapeKind kind, uint32_t corner_count) {
    size_t points = kind == SHAPE_BOX ? 1 : corner_count;
    size_t runs = (size_t)run_count(corner_count, SHORT_RUN) + run_count(corner_count, LONG_RUN);
    return sizeof(Prism) + (corner_count + points) * sizeof(Vec2) + runs * sizeof(Box2);
}

void pc_prism_init(Prism *prism, ShapeKind kind, uint32_t corner_count, bool closed) {
    PC_ASSERT(kind == SHAPE_WALL || kind == SHAPE_POLYGON || kind == SHAPE_BOX);
    PC_ASSERT(corner_count > 0 && (kind != SHAPE_BOX || corner_count == 4));
    PC_ASSERT(closed || kind == SHAPE_WALL);
    prism->shape.type = &prism_types[kind - SHAPE_WALL];
    prism->corner_count = corner_count;
    prism->closed = closed;
}
