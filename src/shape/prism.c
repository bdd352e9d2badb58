#include "shape/prism.h"

#include "base/predicates.h"
#include "shape/upright_face.h"

/* Edges that follow each other lie together, so bounds round short and long runs of them serve as a tree that is as
 * cheap to rebuild after a move as the corners are. */
#define SHORT_RUN 16u
#define LONG_RUN 256u

static uint32_t run_count(uint32_t corner_count, uint32_t run) {
    return corner_count > SHORT_RUN ? (corner_count + run - 1) / run : 0;
}

static Box2 *short_runs(const Prism *prism) { return (Box2 *)(prism_points(prism) + prism->corner_count); }
static Box2 *long_runs(const Prism *prism) { return short_runs(prism) + run_count(prism->corner_count, SHORT_RUN); }

typedef bool RunTest(const void *context, Box2 bounds);

/* The first edge from `edge` on that is not in a run that fails the test. It may be past the last edge. */
PC_INLINE uint32_t skip_runs(const Prism *prism, uint32_t edge, RunTest *wanted, const void *context) {
    if (prism->corner_count <= SHORT_RUN) return edge;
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

#define FOR_EDGES(edge, prism, wanted, context)                                                                        \
    for (uint32_t edge = 0; ((edge) = skip_runs(prism, edge, wanted, context)) < prism_edge_count(prism); (edge)++)

static bool run_is_under_line(const void *trace, Box2 bounds) {
    Interval stretch;
    return trace_over_box_until((const Trace *)trace, bounds, 1, &stretch);
}

static bool run_touches_box(const void *box, Box2 bounds) { return box2_touch(*(const Box2 *)box, bounds); }

static void bound_prism(Prism *prism) {
    uint32_t shorts = run_count(prism->corner_count, SHORT_RUN);
    prism->shape.bounds = box2_empty();
    for (uint32_t edge = 0; edge < prism->corner_count; edge++) {
        Vec2 corner = prism_corners(prism)[edge];
        prism->shape.bounds = box2_with(prism->shape.bounds, corner);
        if (!shorts) continue;
        Box2 bounds = box2_spanning(corner, edge < prism_edge_count(prism) ? prism_edge_end(prism, edge) : corner);
        Box2 *short_run = &short_runs(prism)[edge / SHORT_RUN], *long_run = &long_runs(prism)[edge / LONG_RUN];
        *short_run = edge % SHORT_RUN ? box2_union(*short_run, bounds) : bounds;
        *long_run = edge % LONG_RUN ? box2_union(*long_run, bounds) : bounds;
    }
}

static void place_outline(Shape *shape, Vec2 turn) {
    Prism *prism = (Prism *)shape;
    for (uint32_t i = 0; i < prism->corner_count; i++) {
        prism_corners(prism)[i] = v2_add(v3_xy(shape->position), v2_rotate(prism_points(prism)[i], turn));
    }
    bound_prism(prism);
}

static void place_box(Shape *shape, Vec2 turn) {
    Prism *prism = (Prism *)shape;
    Vec2 half = v2_scale(prism_points(prism)[0], 0.5);
    const Vec2 points[] = {{-half.x, -half.y}, {half.x, -half.y}, {half.x, half.y}, {-half.x, half.y}};
    for (int i = 0; i < 4; i++) prism_corners(prism)[i] = v2_add(v3_xy(shape->position), v2_rotate(points[i], turn));
    bound_prism(prism);
}

/* By the even-odd rule, exactly. A point on the outline itself may go either way. */
static bool outline_surrounds(const Prism *prism, Vec2 point) {
    if (!box2_holds(prism->shape.bounds, point)) return false;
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
    Vec2 ground = v3_xy(point);
    if (outline_is_near(prism, ground, shape_tolerance(shape, point)))
        return locate_upright(shape, point, LOCATION_SURFACE);
    return outline_surrounds(prism, ground) ? locate_upright(shape, point, LOCATION_INSIDE) : LOCATION_OUTSIDE;
}

/* Returns the first place at which the line touches a side, even past the trace's limit, or HUGE_VAL. */
static double trace_sides(const Prism *prism, Trace *trace, const Slab *rise) {
    double first = HUGE_VAL;
    FOR_EDGES(edge, prism, run_is_under_line, trace) {
        first = minimum(first,
                        pc_trace_face(trace, rise, prism_corners(prism)[edge], prism_edge_end(prism, edge), edge + 1));
        if (trace->done) break;
    }
    return first;
}

static void trace_wall(const Shape *shape, Trace *trace) {
    Slab rise;
    if (shape_rise(shape, trace, &rise)) trace_sides((const Prism *)shape, trace, &rise);
}

void pc_wall_trace_edge(const Prism *wall, uint32_t edge, Trace *trace) {
    Slab rise;
    if (!trace->is_point && shape_rise(&wall->shape, trace, &rise)) {
        pc_trace_face(trace, &rise, prism_corners(wall)[edge], prism_edge_end(wall, edge), edge + 1);
    }
}

static void trace_solid_prism(const Shape *shape, Trace *trace) {
    const Prism *prism = (const Prism *)shape;
    Slab rise;
    if (!shape_rise(shape, trace, &rise) || rise.inside.enter > trace->limit) return;

    double first_side = trace_sides(prism, trace, &rise);
    if (trace->done || first_side <= rise.inside.enter) return;

    /* Until it touches a side, the line is wholly inside the outline or wholly outside. */
    double leave = minimum(first_side, rise.inside.leave);
    if (outline_surrounds(prism, v3_xy(trace_point(trace, (rise.inside.enter + leave) / 2)))) {
        trace_touch_from_cap(trace, &rise, leave, 0);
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
    {SHAPE_WALL, place_outline, trace_wall, NULL, section_prism, NULL, NULL},
    {SHAPE_POLYGON, place_outline, trace_solid_prism, locate_in_prism, section_prism, upright_top, NULL},
    {SHAPE_BOX, place_box, trace_solid_prism, locate_in_prism, section_prism, upright_top, NULL},
};

size_t pc_prism_bytes(ShapeKind kind, uint32_t corner_count) {
    size_t points = kind == SHAPE_BOX ? 1 : corner_count;
    size_t runs = (size_t)run_count(corner_count, SHORT_RUN) + run_count(corner_count, LONG_RUN);
    return sizeof(Prism) + (corner_count + points) * sizeof(Vec2) + runs * sizeof(Box2);
}

void pc_prism_init(Prism *prism, ShapeKind kind, uint32_t corner_count, bool closed) {
    prism->shape.type = &prism_types[kind - SHAPE_WALL];
    prism->corner_count = corner_count;
    prism->closed = closed;
}
