/* A line against terrain. Its clearance over the ground is straight between the places where it crosses an edge of a
 * triangle, so those places and its ends are all that need be looked at. The line is halved until each part either
 * passes high above the pyramid's blocks or is short. */
#include <stdlib.h>

#include "base/sort.h"
#include "shape/terrain/block_test.h"

#define SHORT_PART 12.0     /* cells along the longer axis */
#define MOST_CROSSINGS 64   /* of a short part: 13 columns, 13 rows, 25 diagonals and its ends */
#define PARALLEL_RUN 1e-100 /* cells across a family of edges; dividing by less could overflow */

typedef struct Flight {
    const Terrain *terrain;
    Trace *trace;
    Vec3 start, step; /* x and y in cells, and z from the terrain's position */
    double tolerance;
    double surely_under; /* a clearance that no slope could forgive */
    Interval over;
    Vec3 side; /* the normal of the side that it comes in by, or zero */
    Vec3 side_anchor;
} Flight;

PC_INLINE Vec3 flight_at(const Flight *flight, double place) { return v3_mul_add(flight->start, flight->step, place); }

/* The least clearance where a part crosses one family of parallel edges. x numbers the edges, and y runs along each
 * from 0 to `length`; the strides go from a sample to the next in either direction. For diagonals x is column less row.
 */
PC_INLINE double least_over_edges(const Terrain *terrain, Vec3 from, Vec3 to, ptrdiff_t across, ptrdiff_t along,
                                  int length, bool diagonal) {
    if (fabs(to.x - from.x) < PARALLEL_RUN) return HUGE_VAL;
    const double *heights = terrain_sample(terrain, 0, 0);
    int first = whole_part(minimum(from.x, to.x)) + 1, last = whole_part(maximum(from.x, to.x));
    double least = HUGE_VAL, per_edge = 1 / (to.x - from.x), lean = (to.y - from.y) * per_edge,
           climb = (to.z - from.z) * per_edge;
    int columns = terrain->grid.cells.columns;
    if (diagonal) {
        first = first > 1 - length ? first : 1 - length;
        last = last < columns - 1 ? last : columns - 1;
    }
    for (int edge = first; edge <= last; edge++) {
        double gone = edge - from.x, y = from.y + gone * lean;
        int low = diagonal && edge < 0 ? -edge : 0,
            high = diagonal && columns - edge < length ? columns - edge - 1 : length - 1;
        int cell = (int)y;
        cell = cell < low ? low : cell > high ? high : cell;
        const double *ends = heights + edge * across + cell * along;
        least = minimum(least, from.z + gone * climb - (ends[0] + (y - cell) * (ends[along] - ends[0])));
    }
    return least;
}

/* Quick, but only as good as rounding allows: a part that skims the ground is then looked at closely. */
PC_INLINE double least_clearance(const Flight *flight, Vec3 a, Vec3 b) {
    const Terrain *terrain = flight->terrain;
    const GridLayout *cells = &terrain->grid.cells;
    ptrdiff_t stride = terrain_stride(terrain);
    double least = minimum(terrain_clearance(terrain, a), terrain_clearance(terrain, b)) + flight->tolerance / 2;
    least = minimum(least, least_over_edges(terrain, a, b, 1, stride, cells->rows, false));
    least = minimum(least,
                    least_over_edges(terrain, v3(a.y, a.x, a.z), v3(b.y, b.x, b.z), stride, 1, cells->columns, false));
    return minimum(least, least_over_edges(terrain, v3(a.x - a.y, a.y, a.z), v3(b.x - b.y, b.y, b.z), 1, stride + 1,
                                           cells->rows, true));
}

static int list_crossings(double *places, int count, double start, double step, Interval part) {
    double a = start + step * part.enter, b = start + step * part.leave;
    for (int edge = (int)floor(minimum(a, b)) + 1; edge < maximum(a, b) && count < MOST_CROSSINGS; edge++) {
        places[count++] = clamped((edge - start) / step, part.enter, part.leave);
    }
    return count;
}

/* How far a slope stretches an error on the ground into one of height. */
static double leverage_at(const Flight *flight, double place) {
    Facet facet = terrain_facet(flight->terrain, v3_xy(flight_at(flight, place)));
    return 1 + (fabs(facet.rise.x) + fabs(facet.rise.y)) / flight->terrain->grid.cells.size;
}

/* How far under the ground an end is, if that is little enough for it to be on the surface. */
static double forgiven_depth(const Flight *flight, double end, double leverage) {
    if (end < flight->over.enter || end > flight->over.leave) return 0;
    double depth = -terrain_clearance(flight->terrain, flight_at(flight, end));
    return depth > 0 && depth <= flight->tolerance * leverage ? depth : 0;
}

/* Reports a stretch that lies over one triangle and goes under it. */
static void touch_facet(const Flight *flight, Interval stretch, bool starts_under, bool ends_under) {
    const Terrain *terrain = flight->terrain;
    Trace *trace = flight->trace;
    Facet facet = terrain_facet(terrain, v3_xy(flight_at(flight, (stretch.enter + stretch.leave) / 2)));
    Vec3 normal = facet_normal(terrain, &facet), anchor = terrain_vertex(terrain, facet.column, facet.row);
    double approach = v3_dot(normal, trace->step);
    double surface = approach != 0
                         ? clamped(v3_dot(normal, v3_sub(anchor, trace->from)) / approach, stretch.enter, stretch.leave)
                         : stretch.enter;
    bool from_side = starts_under && stretch.enter == flight->over.enter;
    trace_touch(trace, starts_under ? stretch.enter : surface, ends_under ? stretch.leave : surface,
                from_side ? flight->side : normal, from_side ? flight->side_anchor : anchor, starts_under);
}

static PC_NOINLINE void trace_part_closely(const Flight *flight, Interval part) {
    double places[MOST_CROSSINGS] = {part.enter, part.leave};
    Vec3 start = flight->start, step = flight->step;
    int count = list_crossings(places, 2, start.x, step.x, part);
    count = list_crossings(places, count, start.y, step.y, part);
    count = list_crossings(places, count, start.x - start.y, step.x - step.y, part);
    sort_numbers(places, (size_t)count);

    double start_lift = forgiven_depth(flight, 0, leverage_at(flight, 0)),
           end_lift = forgiven_depth(flight, 1, leverage_at(flight, 1));
    bool was_under = false;
    for (int i = 0; i < count && !flight->trace->done; i++) {
        double place = places[i], clearance = terrain_clearance(flight->terrain, flight_at(flight, place));
        bool is_under = clearance < 0 && clearance + start_lift + (end_lift - start_lift) * place <
                                             -flight->tolerance * TERRAIN_ROUNDING * leverage_at(flight, place);
        Interval stretch = {places[i - (i > 0)], place};
        if (i > 0 && (is_under || was_under)) touch_facet(flight, stretch, was_under, is_under);
        if (i > 0 && (is_under || was_under) && flight->trace->mode == TRACE_NEAREST) return;
        was_under = is_under;
    }
}

PC_INLINE Vec3 kept_on_grid(const GridLayout *cells, Vec3 point) {
    return v3(clamped(point.x, 0, cells->columns), clamped(point.y, 0, cells->rows), point.z);
}

/* Settles a short part, which is known to come near the ground. */
static PC_NOINLINE void skim(const Flight *flight, Interval part) {
    const GridLayout *cells = &flight->terrain->grid.cells;
    double least = least_clearance(flight, kept_on_grid(cells, flight_at(flight, part.enter)),
                                   kept_on_grid(cells, flight_at(flight, part.leave)));
    if (least < flight->surely_under && flight->trace->mode == TRACE_ANY) {
        flight->trace->found = flight->trace->done = true;
    } else if (least < -flight->tolerance * TERRAIN_ROUNDING) {
        trace_part_closely(flight, part);
    }
}

/* Whether floats settle a part. */
PC_INLINE bool glance_settles(const Flight *flight, Interval part, Vec3 a, Vec3 b) {
    Overflight line = {{a, b}, {part.enter == 0, part.leave == 1}, flight->tolerance, -flight->surely_under};
    Occlusion glance = pc_glance_over_terrain(flight->terrain, &line);
    flight->trace->found = flight->trace->done = glance == OCCLUSION_BLOCKED;
    return glance != OCCLUSION_UNKNOWN;
}

/* Halves a part until it passes high above the ground, or is short enough for a glance or else for doubles. */
static PC_NOINLINE void fly_over(const Flight *flight, Interval part, bool glances) {
    const GridLayout *cells = &flight->terrain->grid.cells;
    if (flight->trace->done || part.enter > flight->trace->limit) return;
    Vec3 a = kept_on_grid(cells, flight_at(flight, part.enter)), b = kept_on_grid(cells, flight_at(flight, part.leave));
    Box2 box = box2_spanning(v3_xy(a), v3_xy(b));
    CellRect under = {nearest_cell(box.low.x, cells->columns), nearest_cell(box.low.y, cells->rows),
                      nearest_cell(box.high.x, cells->columns), nearest_cell(box.high.y, cells->rows)};
    if (minimum(a.z, b.z) >= terrain_range(flight->terrain, under).high) return;

    double length = v2_max_abs(box2_size(box));
    if (glances && length <= LONGEST_GLANCE) {
        if (glance_settles(flight, part, a, b)) return;
        glances = false;
    }
    Interval nearer = {part.enter, (part.enter + part.leave) / 2}, further = {nearer.leave, part.leave};
    if (length > SHORT_PART && nearer.enter < nearer.leave && further.enter < further.leave) {
        fly_over(flight, nearer, glances);
        fly_over(flight, further, glances);
    } else {
        skim(flight, part);
    }
}

/* Cuts the line down to where it is over the terrain, not above all of it, and not far below. */
static PC_NOINLINE bool clip_flight(Flight *flight) {
    const Trace *trace = flight->trace;
    Box2 bounds = flight->terrain->grid.shape.bounds;
    Slab x, y;
    if (!slab_cross(&x, trace->from.x, trace->to.x, trace->step.x, bounds.low.x, bounds.high.x, flight->tolerance) ||
        !slab_cross(&y, trace->from.y, trace->to.y, trace->step.y, bounds.low.y, bounds.high.y, flight->tolerance)) {
        return false;
    }
    Interval *over = &flight->over;
    over->enter = maximum(x.inside.enter, y.inside.enter);
    over->leave = minimum(x.inside.leave, y.inside.leave);
    bool by_x = slab_is_entered(&x) && x.inside.enter == over->enter;
    flight->side = v3(by_x, !by_x && slab_is_entered(&y), 0);
    flight->side_anchor = v3(slab_entrance(&x), slab_entrance(&y), 0);

    HeightRange all = *terrain_block(flight->terrain, flight->terrain->levels, 0, 0);
    double room = (all.high - all.low) + flight->terrain->grid.cells.size +
                  flight->tolerance * 1024 * (1 + flight->terrain->steepest / flight->terrain->grid.cells.size);
    if (over->enter > over->leave || !interval_clip(over, flight->start.z, flight->step.z, -HUGE_VAL, all.high + room))
        return false;
    if (flight->step.z < 0)
        over->leave = clamped((all.low - room - flight->start.z) / flight->step.z, over->enter, over->leave);
    return true;
}

void pc_trace_terrain(const Shape *shape, Trace *trace) {
    const Terrain *terrain = (const Terrain *)shape;
    double per_cell = terrain->per_cell;
    Flight flight;
    flight.terrain = terrain;
    flight.trace = trace;
    flight.start = v3((trace->from.x - shape->position.x) * per_cell, (trace->from.y - shape->position.y) * per_cell,
                      trace->from.z - shape->position.z);
    flight.step = v3(trace->step.x * per_cell, trace->step.y * per_cell, trace->step.z);
    flight.tolerance = trace_tolerance(trace, maximum(box2_max_abs(shape->bounds), fabs(shape->position.z)));
    flight.surely_under = -terrain_doubt(terrain, flight.tolerance);
    flight.over.enter = 0;
    flight.over.leave = 1;
    flight.side = v3(0, 0, 0);
    flight.side_anchor = v3(0, 0, 0);

    Box2 inner = box2_grown(shape->bounds, -flight.tolerance);
    bool is_within = box2_holds(inner, v3_xy(trace->from)) && box2_holds(inner, v3_xy(trace->to)) &&
                     fabs(trace->to.z) <= 4 * PC_MAX_COORDINATE;
    bool glances = trace->mode == TRACE_ANY;
    if (glances && is_within && v2_max_abs(v3_xy(flight.step)) <= LONGEST_GLANCE) {
        if (glance_settles(&flight, flight.over, flight.start, v3_add(flight.start, flight.step))) return;
        glances = false;
    }
    if (is_within || clip_flight(&flight)) fly_over(&flight, flight.over, glances);
}
