/* A line's clearance above the ground is linear between the points where it crosses an edge of a triangle, so only
 * those points and its ends need testing. The line is halved until each part either passes above the pyramid's blocks,
 * or is short enough to test. */
#include "shape/terrain/trace.h"

#include "base/sort.h"
#include "shape/terrain/block_test.h"

#define SHORT_PART_CELLS 12.0 /* cells along the longer axis; a longer part is halved */
#define MAX_PART_CROSSINGS 64 /* of a short part: 13 columns, 13 rows, 25 diagonals and its ends */
#define PARALLEL_RUN 1e-100   /* cells across a family of edges; dividing by less could overflow */

/* A trace converted to one terrain's cell space. */
typedef struct TerrainTrace {
    const Terrain *terrain;
    Trace *trace;
    Vec3 start, step; /* in cell space */
    double tolerance;
    double surely_under; /* a clearance below this is a hit on any slope */
    Interval over;       /* the part of the line that can touch the terrain */
    Vec3 side_normal;    /* the normal of the terrain's side through which it enters, or zero */
    Vec3 side_anchor;    /* a point on that side */
} TerrainTrace;

PC_INLINE Vec3 cell_point_at(const TerrainTrace *line, double t) { return v3_mul_add(line->start, line->step, t); }

/* The least clearance where a part crosses one family of parallel edges. x numbers the edges, and y runs along each
 * from 0 to `length`. The strides are the offsets from a sample to the next in x (u) and y (v). For diagonals, x is
 * column minus row. */
PC_INLINE double min_clearance_at_edges(const Terrain *terrain, Vec3 from, Vec3 to, ptrdiff_t stride_u,
                                        ptrdiff_t stride_v, int length, bool diagonal) {
    if (fabs(to.x - from.x) < PARALLEL_RUN) return HUGE_VAL;
    const double *heights = terrain_sample(terrain, 0, 0);
    int first = floor_to_cell(minimum(from.x, to.x)) + 1, last = floor_to_cell(maximum(from.x, to.x));
    double lowest = HUGE_VAL, per_edge = 1 / (to.x - from.x), dv = (to.y - from.y) * per_edge,
           dz = (to.z - from.z) * per_edge;
    int columns = terrain->grid.cells.columns;
    if (diagonal) {
        first = first > 1 - length ? first : 1 - length;
        last = last < columns - 1 ? last : columns - 1;
    }
    for (int edge = first; edge <= last; edge++) {
        double du = edge - from.x, y = from.y + du * dv;
        int low = diagonal && edge < 0 ? -edge : 0,
            high = diagonal && columns - edge < length ? columns - edge - 1 : length - 1;
        int cell = (int)y;
        cell = cell < low ? low : cell > high ? high : cell;
        const double *ends = heights + edge * stride_u + cell * stride_v;
        lowest = minimum(lowest, from.z + du * dz - (ends[0] + (y - cell) * (ends[stride_v] - ends[0])));
    }
    return lowest;
}

/* The least clearance between two points. It is quick but subject to rounding, so a part that grazes the ground then
 * goes to trace_crossings. */
PC_INLINE double min_clearance(const TerrainTrace *line, Vec3 a, Vec3 b) {
    const Terrain *terrain = line->terrain;
    const GridLayout *cells = &terrain->grid.cells;
    ptrdiff_t stride = terrain_stride(terrain);
    double lowest = minimum(terrain_clearance(terrain, a), terrain_clearance(terrain, b)) + line->tolerance / 2;
    lowest = minimum(lowest, min_clearance_at_edges(terrain, a, b, 1, stride, cells->rows, false));
    lowest = minimum(lowest, min_clearance_at_edges(terrain, v3(a.y, a.x, a.z), v3(b.y, b.x, b.z), stride, 1,
                                                    cells->columns, false));
    return minimum(lowest, min_clearance_at_edges(terrain, v3(a.x - a.y, a.y, a.z), v3(b.x - b.y, b.y, b.z), 1,
                                                  stride + 1, cells->rows, true));
}

/* Appends each t within `part` at which start + t * step is an integer. Returns the new count. */
static int list_crossings(double *crossings, int count, double start, double step, Interval part) {
    PC_ASSERT(count <= MAX_PART_CROSSINGS);
    double a = start + step * part.enter, b = start + step * part.leave;
    for (int edge = (int)floor(minimum(a, b)) + 1; edge < maximum(a, b) && count < MAX_PART_CROSSINGS; edge++) {
        crossings[count++] = clamped((edge - start) / step, part.enter, part.leave);
    }
    return count;
}

/* The factor by which the slope at t magnifies a horizontal error into an error of height. */
static double slope_factor_at(const TerrainTrace *line, double t) {
    Facet facet = terrain_facet(line->terrain, v3_xy(cell_point_at(line, t)));
    return 1 + (fabs(facet.rise.x) + fabs(facet.rise.y)) / line->terrain->grid.cells.size;
}

/* The depth of an end (t = 0 or 1) below the ground, if that is small enough to count as resting on it; otherwise 0. */
static double resting_depth(const TerrainTrace *line, double end, double slope_factor) {
    if (end < line->over.enter || end > line->over.leave) return 0;
    double depth = -terrain_clearance(line->terrain, cell_point_at(line, end));
    return depth > 0 && depth <= line->tolerance * slope_factor ? depth : 0;
}

/* Reports an interval that lies over one triangle and has at least one end under it. */
static void report_facet_hit(const TerrainTrace *line, Interval interval, bool starts_under, bool ends_under) {
    PC_ASSERT(starts_under || ends_under);
    const Terrain *terrain = line->terrain;
    Trace *trace = line->trace;
    Facet facet = terrain_facet(terrain, v3_xy(cell_point_at(line, (interval.enter + interval.leave) / 2)));
    Vec3 normal = facet_normal(terrain, &facet), anchor = terrain_vertex(terrain, facet.column, facet.row);
    double approach = v3_dot(normal, trace->step);
    double surface_t =
        approach != 0 ? clamped(v3_dot(normal, v3_sub(anchor, trace->from)) / approach, interval.enter, interval.leave)
                      : interval.enter;
    bool from_side = starts_under && interval.enter == line->over.enter;
    trace_report(trace, starts_under ? interval.enter : surface_t, ends_under ? interval.leave : surface_t,
                 from_side ? line->side_normal : normal, from_side ? line->side_anchor : anchor, starts_under);
}

/* Visits the edge crossings of a short part in order, and reports where it is under the ground. The line is first
 * lifted so that an end that rests on the ground is not under it. */
static PC_NOINLINE void trace_crossings(const TerrainTrace *line, Interval part) {
    double crossings[MAX_PART_CROSSINGS] = {part.enter, part.leave};
    Vec3 start = line->start, step = line->step;
    int count = list_crossings(crossings, 2, start.x, step.x, part);
    count = list_crossings(crossings, count, start.y, step.y, part);
    count = list_crossings(crossings, count, start.x - start.y, step.x - step.y, part);
    sort_numbers(crossings, (size_t)count);

    double start_lift = resting_depth(line, 0, slope_factor_at(line, 0)),
           end_lift = resting_depth(line, 1, slope_factor_at(line, 1));
    bool was_under = false;
    for (int i = 0; i < count && !line->trace->done; i++) {
        double t = crossings[i], clearance = terrain_clearance(line->terrain, cell_point_at(line, t));
        bool is_under = clearance < 0 && clearance + start_lift + (end_lift - start_lift) * t <
                                             -line->tolerance * TERRAIN_ROUNDING * slope_factor_at(line, t);
        Interval interval = {crossings[i - (i > 0)], t};
        if (i > 0 && (is_under || was_under)) {
            report_facet_hit(line, interval, was_under, is_under);
            if (line->trace->mode == TRACE_NEAREST) return;
        }
        was_under = is_under;
    }
}

PC_INLINE Vec3 clamp_to_grid(const GridLayout *cells, Vec3 point) {
    return v3(clamped(point.x, 0, cells->columns), clamped(point.y, 0, cells->rows), point.z);
}

/* Traces a short part that may come near the ground, in doubles. */
static PC_NOINLINE void trace_short_part(const TerrainTrace *line, Interval part) {
    const GridLayout *cells = &line->terrain->grid.cells;
    double lowest = min_clearance(line, clamp_to_grid(cells, cell_point_at(line, part.enter)),
                                  clamp_to_grid(cells, cell_point_at(line, part.leave)));
    if (PC_FAST_PATHS && lowest < line->surely_under && line->trace->mode == TRACE_ANY) {
        line->trace->found = line->trace->done = true;
    } else if (lowest < -line->tolerance * TERRAIN_ROUNDING) {
        trace_crossings(line, part);
    }
}

/* Runs the float tests on a part from a to b. True if they decide it, in which case the trace is up to date. */
PC_INLINE bool try_float_tests(const TerrainTrace *line, Interval part, Vec3 a, Vec3 b) {
    PC_ASSERT(line->trace->mode == TRACE_ANY && !line->trace->done);
    TerrainSegment segment = {{a, b}, {part.enter == 0, part.leave == 1}, line->tolerance, -line->surely_under};
    Occlusion result = pc_terrain_test_blocks(line->terrain, &segment);
    line->trace->found = line->trace->done = result == OCCLUSION_BLOCKED;
    return result != OCCLUSION_UNKNOWN;
}

/* Halves a part until it passes above the pyramid, or is short enough for the float tests, or else for doubles. */
static PC_NOINLINE void trace_part(const TerrainTrace *line, Interval part, bool try_floats) {
    const GridLayout *cells = &line->terrain->grid.cells;
    if (line->trace->done || part.enter > line->trace->limit) return;
    Vec3 a = clamp_to_grid(cells, cell_point_at(line, part.enter)),
         b = clamp_to_grid(cells, cell_point_at(line, part.leave));
    Box2 box = box2_spanning(v3_xy(a), v3_xy(b));
    CellRect under = {nearest_cell(box.low.x, cells->columns), nearest_cell(box.low.y, cells->rows),
                      nearest_cell(box.high.x, cells->columns), nearest_cell(box.high.y, cells->rows)};
    if (PC_FAST_PATHS && minimum(a.z, b.z) >= terrain_range(line->terrain, under).high) return;

    double length = v2_max_abs(box2_size(box));
    if (try_floats && length <= FLOAT_TEST_MAX_CELLS) {
        if (try_float_tests(line, part, a, b)) return;
        try_floats = false;
    }
    Interval nearer = {part.enter, (part.enter + part.leave) / 2}, farther = {nearer.leave, part.leave};
    if (length > SHORT_PART_CELLS && nearer.enter < nearer.leave && farther.enter < farther.leave) {
        trace_part(line, nearer, try_floats);
        trace_part(line, farther, try_floats);
    } else {
        trace_short_part(line, part);
    }
}

/* Clips the line to where it is over the terrain, and neither far above nor far below all of it. False if nothing is
 * left. */
static PC_NOINLINE bool clip_to_terrain(TerrainTrace *line) {
    const Trace *trace = line->trace;
    Box2 bounds = line->terrain->grid.shape.bounds;
    Slab x, y;
    if (!slab_clip(&x, trace->from.x, trace->to.x, trace->step.x, bounds.low.x, bounds.high.x, line->tolerance) ||
        !slab_clip(&y, trace->from.y, trace->to.y, trace->step.y, bounds.low.y, bounds.high.y, line->tolerance)) {
        return false;
    }
    Interval *over = &line->over;
    over->enter = maximum(x.inside.enter, y.inside.enter);
    over->leave = minimum(x.inside.leave, y.inside.leave);
    bool by_x = slab_is_entered(&x) && x.inside.enter == over->enter;
    line->side_normal = v3(by_x, !by_x && slab_is_entered(&y), 0);
    line->side_anchor = v3(slab_entrance(&x), slab_entrance(&y), 0);

    HeightRange all = *terrain_block(line->terrain, line->terrain->levels, 0, 0);
    double padding = (all.high - all.low) + line->terrain->grid.cells.size +
                     line->tolerance * 1024 * (1 + line->terrain->max_rise / line->terrain->grid.cells.size);
    if (over->enter > over->leave || !interval_clip(over, line->start.z, line->step.z, -HUGE_VAL, all.high + padding))
        return false;
    if (line->step.z < 0)
        over->leave = clamped((all.low - padding - line->start.z) / line->step.z, over->enter, over->leave);
    return true;
}

void pc_trace_terrain(const Shape *shape, Trace *trace) {
    const Terrain *terrain = (const Terrain *)shape;
    double inverse_cell_size = terrain->inverse_cell_size;
    TerrainTrace line;
    line.terrain = terrain;
    line.trace = trace;
    line.start = to_cell_space(terrain, &trace->from);
    line.step = v3(trace->step.x * inverse_cell_size, trace->step.y * inverse_cell_size, trace->step.z);
    line.tolerance = trace_tolerance(trace, maximum(box2_max_abs(shape->bounds), fabs(shape->position.z)));
    line.surely_under = -terrain_error_bound(terrain, line.tolerance);
    line.over.enter = 0;
    line.over.leave = 1;
    line.side_normal = v3(0, 0, 0);
    line.side_anchor = v3(0, 0, 0);

    Box2 inner = box2_grown(shape->bounds, -line.tolerance);
    bool is_within = box2_contains(inner, v3_xy(trace->from)) && box2_contains(inner, v3_xy(trace->to)) &&
                     fabs(trace->to.z) <= 4 * PC_MAX_COORDINATE;
    bool try_floats = PC_FAST_PATHS && trace->mode == TRACE_ANY;
    if (try_floats && is_within && v2_max_abs(v3_xy(line.step)) <= FLOAT_TEST_MAX_CELLS) {
        if (try_float_tests(&line, line.over, line.start, v3_add(line.start, line.step))) return;
        try_floats = false;
    }
    if (is_within || clip_to_terrain(&line)) trace_part(&line, line.over, try_floats);
}
