/* Draws a horizon as an outline, cut off at the range. */
#include "view/view.h"

#define WIDEST_ARC_STEP 45.0 /* degrees */

/* An arc is held back until it ends, since edges out of range, which the index may or may not have offered, must not
 * cut it. */
typedef struct Pen {
    Polygon2 *outline;
    double arc_error;
    Vec2 arc_from, arc_to;
    double arc_range; /* 0 for no arc */
    double arc_span;  /* in keys */
} Pen;

static Vec2 at_range(Vec2 direction, double range) {
    double length = v2_length(direction);
    return v2(direction.x / length * range, direction.y / length * range);
}

PC_INLINE bool is_straight(Vec2 before, Vec2 corner, Vec2 after) {
    Vec2 in = v2_sub(corner, before), out = v2_sub(after, corner);
    return in.x * out.y == in.y * out.x && v2_dot(in, out) > 0 && !is_eye(corner);
}

/* A row of tiles makes one side, not one a tile. */
static void add_corner(Polygon2 *outline, Vec2 point) {
    const Vec2 *corners = outline->corners.at;
    uint32_t count = outline->corners.count;
    if (count >= 2 && is_straight(corners[count - 2], corners[count - 1], point)) outline->corners.count--;
    outline_add(outline, point);
}

static void finish_arc(Pen *pen) {
    /* A chord over x radians strays by less than range * x^2 / 8. */
    double step = minimum(sqrt(8 * pen->arc_error / pen->arc_range) * PC_DEGREES_PER_RADIAN, WIDEST_ARC_STEP);
    Vec2 point = pen->arc_from;
    double sweep = pc_atan2(v2_cross(point, pen->arc_to), v2_dot(point, pen->arc_to));
    sweep = pen->arc_span > 1 && sweep < 45 ? sweep + 360 : fabs(sweep);
    int steps = (int)ceil(sweep / step);
    add_corner(pen->outline, point);
    Vec2 turn = steps > 1 ? pc_cos_sin(sweep / steps) : v2(1, 0);
    for (int i = 1; i < steps; i++) {
        point = v2_rotate(point, turn);
        outline_add(pen->outline, point);
    }
    outline_add(pen->outline, pen->arc_to);
    pen->arc_range = 0;
}

PC_INLINE void draw_to(Pen *pen, Vec2 point) {
    if (pen->arc_range > 0) finish_arc(pen);
    add_corner(pen->outline, point);
}

static void draw_arc(Pen *pen, Vec2 from, Vec2 to, double range, double span) {
    if (pen->arc_range != range) {
        if (pen->arc_range > 0) finish_arc(pen);
        pen->arc_from = from;
        pen->arc_range = range;
        pen->arc_span = 0;
    }
    pen->arc_to = to;
    pen->arc_span += span;
}

/* For part of an edge, which spans less than a half turn. */
static void draw_short_arc(Pen *pen, Vec2 from, Vec2 to, double range) {
    double span = key_span(key_of(from), key_of(to));
    draw_arc(pen, from, to, range, span < 3 ? span : 0);
}

PC_INLINE Vec2 point_within_edge(const HorizonEdge *edge, double key) {
    Vec2 direction = key_direction(key), along = v2_sub(edge->q, edge->p);
    double before = v2_cross(direction, edge->p), total = v2_cross(along, direction);
    double share = total != 0 ? clamped(before / total, 0, 1) : 0;
    int from_q = share > 0.5;
    return v2_mul_add(*(from_q ? &edge->q : &edge->p), along, share - from_q);
}

PC_INLINE Vec2 point_on_edge(const HorizonEdge *edge, double key) {
    return key == edge->p_key ? edge->p : key == edge->q_key ? edge->q : point_within_edge(edge, key);
}

static void draw_edge(Pen *pen, const HorizonEdge *edge, double from_key, double to_key, double range) {
    Vec2 from = point_on_edge(edge, from_key), to = point_on_edge(edge, to_key);
    bool from_is_near = v2_dot(from, from) <= range * range, to_is_near = v2_dot(to, to) <= range * range;
    if (from_is_near && to_is_near) {
        draw_to(pen, from);
        draw_to(pen, to);
        return;
    }
    Vec2 left = at_range(key_direction(from_key), range), right = at_range(key_direction(to_key), range);
    /* Along the edge, measured from its point nearest the eye, the range ends `half_chord` to each side. */
    Vec2 along = at_range(v2_sub(edge->q, edge->p), 1);
    double distance = v2_cross(edge->p, along), half_chord = sqrt(maximum((range - distance) * (range + distance), 0));
    if (!from_is_near && !to_is_near && (half_chord == 0 || v2_dot(from, along) >= 0 || v2_dot(to, along) <= 0)) {
        draw_arc(pen, left, right, range, key_span(from_key, to_key));
        return;
    }
    Vec2 foot = v2(along.y * distance, -along.x * distance);
    if (from_is_near) {
        draw_to(pen, from);
    } else {
        draw_short_arc(pen, left, v2_mul_add(foot, along, -half_chord), range);
        finish_arc(pen);
    }
    if (to_is_near) {
        draw_to(pen, to);
    } else {
        draw_short_arc(pen, v2_mul_add(foot, along, half_chord), right, range);
    }
}

static void draw_run(Pen *pen, const Envelope *horizon, const Piece *run) {
    double from = run->start, to = run[1].start;
    if (run->range == 0) {
        draw_to(pen, v2(0, 0));
    } else if (run->edge == OPEN_SKY) {
        draw_arc(pen, at_range(key_direction(from), run->range), at_range(key_direction(to), run->range), run->range,
                 from == to ? FULL_TURN : key_span(from, to));
    } else {
        draw_edge(pen, &horizon->edges.at[run->edge], from, to, run->range);
    }
}

/* As add_corner, into room that was reserved after at least two corners. Returns the new last one. */
PC_INLINE Vec2 *put_corner(const Polygon2 *outline, Vec2 *last, Vec2 point) {
    if (is_straight(last[-1], *last, point)) last--;
    if (!corners_coincide(outline, *last, point)) *++last = point;
    return last;
}

/* Does what draw_run would for the runs from this one on that are edges within range, as most are. Returns the first
 * run that it leaves. */
static const Piece *draw_near_runs(Polygon2 *outline, const HorizonEdge *edges, const Piece *run, const Piece *end) {
    if (outline->corners.count < 2 ||
        !ARRAY_RESERVE_MORE(outline->allocator, outline->corners, 2 * (size_t)(end - run)))
        return run;
    Vec2 *last = &outline->corners.at[outline->corners.count - 1];
    for (; run < end && run->edge >= FIRST_EDGE; run++) {
        const HorizonEdge *edge = &edges[run->edge];
        Vec2 from = run->start == edge->p_key ? edge->p : point_within_edge(edge, run->start);
        Vec2 to = run[1].start == edge->q_key ? edge->q : point_within_edge(edge, run[1].start);
        if (1.5 * edge->reach > run->range && maximum(v2_dot(from, from), v2_dot(to, to)) > run->range * run->range)
            break;
        if (!v2_equal(from, *last)) last = put_corner(outline, last, from);
        last = put_corner(outline, last, to);
    }
    outline->corners.count = (uint32_t)(last - outline->corners.at) + 1;
    return run;
}

/* An all-round view begins and ends straight behind the eye, which is no corner if one edge spans that place. */
static void drop_seam(Polygon2 *outline, const Envelope *horizon) {
    const Piece *first = horizon->runs.at, *last = first + horizon->runs.count - 2;
    Vec2 *corners = outline->corners.at;
    uint32_t count = outline->corners.count;
    if (count < 5 || !v2_equal(corners[0], corners[count - 1])) return;
    bool on_one_edge =
        first->edge >= FIRST_EDGE && first->edge == last->edge && v2_length(corners[0]) < first->range * (1 - 1e-9);
    if (on_one_edge) { /* unless it stands for a true corner that is too near it to be drawn */
        const HorizonEdge *edge = &horizon->edges.at[first->edge];
        on_one_edge = !corners_coincide(outline, corners[0], point_on_edge(edge, first[1].start)) &&
                      !corners_coincide(outline, corners[0], point_on_edge(edge, last->start));
    }
    if (!on_one_edge && !is_straight(corners[count - 2], corners[0], corners[1])) return;
    outline->corners.count = count - 2;
    memmove(corners, corners + 1, outline->corners.count * sizeof *corners);
}

bool pc_exact_view(Scene *scene, Envelope *horizon, const Viewpoint *viewpoint, double arc_error, Polygon2 *outline) {
    Pen pen = {outline, arc_error, {0, 0}, {0, 0}, 0, 0};
    pc_outline_begin(outline, scene->allocator, viewpoint_range(viewpoint));
    if (viewpoint->sector_count == 0) return true;
    if (!pc_horizon_survey(horizon, scene, viewpoint, arc_error)) return false;

    if (!viewpoint_is_all_round(viewpoint)) outline_add(outline, v2(0, 0));
    for (const Piece *run = horizon->runs.at, *end = run + horizon->runs.count - 1; run < end; run++) {
        if (pen.arc_range == 0) run = draw_near_runs(outline, horizon->edges.at, run, end);
        if (run < end) draw_run(&pen, horizon, run);
    }
    if (pen.arc_range > 0) finish_arc(&pen);
    if (viewpoint_is_all_round(viewpoint)) drop_seam(outline, horizon);
    if (axes_rightward(viewpoint->axes) < 0) {
        for (Vec2 *corner = outline->corners.at, *end = corner + outline->corners.count; corner < end; corner++)
            corner->y = -corner->y;
    }
    return pc_outline_end(outline, 0);
}
