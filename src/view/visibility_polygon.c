/* The exact view. Builds the envelope of the nearest edges, then walks its spans from left to right and writes them out
 * as a polygon. Where the nearest edge is out of range, the polygon follows an arc at the range instead. */
#include "view/envelope/build.h"
#include "view/view.h"

#define MAX_ARC_STEP 45.0 /* degrees */

/* Writes straight sides and arcs to a polygon. An arc stays pending until it ends, and only then is divided into
 * chords. Otherwise edges that are out of range would split it, and whether those were inserted depends on the scene's
 * indexes. */
typedef struct PolygonWriter {
    Polygon2 *polygon;
    double arc_error;
    Vec2 arc_from, arc_to;
    double arc_range; /* the radius of the pending arc, or 0 if there is none */
    double arc_width; /* as a pseudo-angle */
} PolygonWriter;

static Vec2 scaled_to_length(Vec2 direction, double range) {
    double length = v2_length(direction);
    return v2(direction.x / length * range, direction.y / length * range);
}

/* Whether a corner lies on the straight line between its neighbours. The eye is always kept. */
PC_INLINE bool is_redundant_corner(Vec2 before, Vec2 corner, Vec2 after) {
    Vec2 in = v2_sub(corner, before), out = v2_sub(after, corner);
    return in.x * out.y == in.y * out.x && v2_dot(in, out) > 0 && !is_eye(corner);
}

/* Adds a corner, or moves the last one if the new side continues it. A row of tiles thus makes one side rather than one
 * per tile. */
static void add_or_extend_side(Polygon2 *polygon, Vec2 point) {
    const Vec2 *corners = polygon->corners.at;
    uint32_t count = polygon->corners.count;
    if (count >= 2 && is_redundant_corner(corners[count - 2], corners[count - 1], point)) polygon->corners.count--;
    polygon_add_corner(polygon, point);
}

/* Writes the pending arc as equal chords. */
static void finish_arc(PolygonWriter *writer) {
    PC_ASSERT(writer->arc_range > 0);
    /* A chord across x radians strays from its arc by less than range * x^2 / 8. */
    double step = minimum(sqrt(8 * writer->arc_error / writer->arc_range) * PC_DEGREES_PER_RADIAN, MAX_ARC_STEP);
    Vec2 point = writer->arc_from;
    double degrees = pc_atan2(v2_cross(point, writer->arc_to), v2_dot(point, writer->arc_to));
    /* The end points give the angle only up to a full circle, so the pseudo-angle width picks the long or short way. */
    degrees = writer->arc_width > 1 && degrees < 45 ? degrees + 360 : fabs(degrees);
    int steps = (int)ceil(degrees / step);
    add_or_extend_side(writer->polygon, point);
    Vec2 rotation = steps > 1 ? pc_cos_sin(degrees / steps) : v2(1, 0);
    for (int i = 1; i < steps; i++) {
        point = v2_rotate(point, rotation);
        polygon_add_corner(writer->polygon, point);
    }
    polygon_add_corner(writer->polygon, writer->arc_to);
    writer->arc_range = 0;
}

PC_INLINE void draw_to(PolygonWriter *writer, Vec2 point) {
    if (writer->arc_range > 0) finish_arc(writer);
    add_or_extend_side(writer->polygon, point);
}

/* Extends the pending arc if it has the same range, and otherwise starts a new one. */
static void draw_arc(PolygonWriter *writer, Vec2 from, Vec2 to, double range, double width) {
    PC_ASSERT(range > 0);
    if (writer->arc_range != range) {
        if (writer->arc_range > 0) finish_arc(writer);
        writer->arc_from = from;
        writer->arc_range = range;
        writer->arc_width = 0;
    }
    writer->arc_to = to;
    writer->arc_width += width;
}

/* Draws the arc in front of part of an edge. An edge covers less than 180 degrees, so a width near a full circle means
 * that rounding has swapped the ends of an empty arc. */
static void draw_short_arc(PolygonWriter *writer, Vec2 from, Vec2 to, double range) {
    double width = pseudo_angle_width(pseudo_angle(from), pseudo_angle(to));
    draw_arc(writer, from, to, range, width < 3 ? width : 0);
}

/* Where the ray at a pseudo-angle meets an edge. It is interpolated from the nearer end, for accuracy. */
PC_INLINE Vec2 point_within_edge(const EnvelopeEdge *edge, double angle) {
    Vec2 direction = pseudo_angle_direction(angle), along = v2_sub(edge->q, edge->p);
    double before = v2_cross(direction, edge->p), total = v2_cross(along, direction);
    double fraction = total != 0 ? clamped(before / total, 0, 1) : 0;
    int from_q = fraction > 0.5;
    return v2_mul_add(*(from_q ? &edge->q : &edge->p), along, fraction - from_q);
}

/* Like point_within_edge, but exact at the edge's ends. */
PC_INLINE Vec2 point_on_edge(const EnvelopeEdge *edge, double angle) {
    return angle == edge->p_angle ? edge->p : angle == edge->q_angle ? edge->q : point_within_edge(edge, angle);
}

/* Draws an edge between two pseudo-angles, with arcs in place of the parts that are out of range. */
static void draw_edge_in_range(PolygonWriter *writer, const EnvelopeEdge *edge, double from_angle, double to_angle,
                               double range) {
    Vec2 from = point_on_edge(edge, from_angle), to = point_on_edge(edge, to_angle);
    bool from_in_range = v2_dot(from, from) <= range * range, to_in_range = v2_dot(to, to) <= range * range;
    if (from_in_range && to_in_range) {
        draw_to(writer, from);
        draw_to(writer, to);
        return;
    }
    Vec2 left = scaled_to_length(pseudo_angle_direction(from_angle), range),
         right = scaled_to_length(pseudo_angle_direction(to_angle), range);
    /* The edge's line is in range for `half_chord` to each side of its point nearest the eye. */
    Vec2 along = scaled_to_length(v2_sub(edge->q, edge->p), 1);
    double distance = v2_cross(edge->p, along), half_chord = sqrt(maximum((range - distance) * (range + distance), 0));
    if (!from_in_range && !to_in_range && (half_chord == 0 || v2_dot(from, along) >= 0 || v2_dot(to, along) <= 0)) {
        draw_arc(writer, left, right, range, pseudo_angle_width(from_angle, to_angle));
        return;
    }
    Vec2 foot = v2(along.y * distance, -along.x * distance);
    if (from_in_range) {
        draw_to(writer, from);
    } else {
        draw_short_arc(writer, left, v2_mul_add(foot, along, -half_chord), range);
        finish_arc(writer);
    }
    if (to_in_range) {
        draw_to(writer, to);
    } else {
        draw_short_arc(writer, v2_mul_add(foot, along, half_chord), right, range);
    }
}

/* Draws one merged span, which ends where the next one starts. */
static void draw_span(PolygonWriter *writer, const Envelope *envelope, const Span *span) {
    double from = span->start, to = span[1].start;
    if (span->range == 0) {
        draw_to(writer, v2(0, 0));
    } else if (span->edge == EDGE_NONE) {
        draw_arc(writer, scaled_to_length(pseudo_angle_direction(from), span->range),
                 scaled_to_length(pseudo_angle_direction(to), span->range), span->range,
                 from == to ? FULL_CIRCLE : pseudo_angle_width(from, to));
    } else {
        draw_edge_in_range(writer, &envelope->edges.at[span->edge], from, to, span->range);
    }
}

/* Like add_or_extend_side, for a polygon that has room reserved. Takes and returns a pointer to the last corner. */
PC_INLINE Vec2 *add_or_extend_side_reserved(const Polygon2 *polygon, Vec2 *last, Vec2 point) {
    PC_ASSERT(last > polygon->corners.at && last + 1 < polygon->corners.at + polygon->corners.capacity);
    if (is_redundant_corner(last[-1], *last, point)) last--;
    if (!corners_coincide(polygon, *last, point)) *++last = point;
    return last;
}

/* A faster draw_span for the common case of consecutive edges that are wholly in range. No arc may be pending. Returns
 * the first span that it did not draw. */
static const Span *draw_spans_in_range(Polygon2 *polygon, const EnvelopeEdge *edges, const Span *span,
                                       const Span *end) {
    if (polygon->corners.count < 2 ||
        !ARRAY_RESERVE_MORE(polygon->allocator, polygon->corners, 2 * (size_t)(end - span)))
        return span;
    Vec2 *last = &polygon->corners.at[polygon->corners.count - 1];
    for (; span < end && span->edge >= FIRST_REAL_EDGE; span++) {
        const EnvelopeEdge *edge = &edges[span->edge];
        Vec2 from = span->start == edge->p_angle ? edge->p : point_within_edge(edge, span->start);
        Vec2 to = span[1].start == edge->q_angle ? edge->q : point_within_edge(edge, span[1].start);
        /* No point of the edge is farther than sqrt(2) * extent, which usually settles the range test. */
        if (1.5 * edge->extent > span->range && maximum(v2_dot(from, from), v2_dot(to, to)) > span->range * span->range)
            break;
        if (!v2_equal(from, *last)) last = add_or_extend_side_reserved(polygon, last, from);
        last = add_or_extend_side_reserved(polygon, last, to);
    }
    polygon->corners.count = (uint32_t)(last - polygon->corners.at) + 1;
    return span;
}

/* A full-circle view starts and ends straight behind the eye. Removes that corner if it is in the middle of a side. */
static void drop_closing_corner(Polygon2 *polygon, const Envelope *envelope) {
    const Span *first = envelope->merged.at, *last = first + envelope->merged.count - 2;
    Vec2 *corners = polygon->corners.at;
    uint32_t count = polygon->corners.count;
    if (count < 5 || !v2_equal(corners[0], corners[count - 1])) return;
    bool on_one_edge = first->edge >= FIRST_REAL_EDGE && first->edge == last->edge &&
                       v2_length(corners[0]) < first->range * (1 - 1e-9);
    if (on_one_edge) {
        /* Keep it after all if a true corner was welded to it. */
        const EnvelopeEdge *edge = &envelope->edges.at[first->edge];
        on_one_edge = !corners_coincide(polygon, corners[0], point_on_edge(edge, first[1].start)) &&
                      !corners_coincide(polygon, corners[0], point_on_edge(edge, last->start));
    }
    if (!on_one_edge && !is_redundant_corner(corners[count - 2], corners[0], corners[1])) return;
    polygon->corners.count = count - 2;
    memmove(corners, corners + 1, polygon->corners.count * sizeof *corners);
}

bool pc_exact_view(const Scene *scene, SceneScratch *scene_scratch, Envelope *envelope, const Viewpoint *viewpoint,
                   double arc_error, Polygon2 *polygon) {
    PC_ASSERT(arc_error > 0 || viewpoint->sector_count == 0);
    PolygonWriter writer = {polygon, arc_error, {0, 0}, {0, 0}, 0, 0};
    pc_polygon_begin(polygon, scene_scratch->allocator, viewpoint_range(viewpoint));
    if (viewpoint->sector_count == 0) return true;
    if (!pc_envelope_build(envelope, scene, scene_scratch, viewpoint, arc_error)) return false;

    if (!viewpoint_is_full_circle(viewpoint)) polygon_add_corner(polygon, v2(0, 0));
    for (const Span *span = envelope->merged.at, *end = span + envelope->merged.count - 1; span < end; span++) {
        if (PC_FAST_PATHS && writer.arc_range == 0) span = draw_spans_in_range(polygon, envelope->edges.at, span, end);
        if (span < end) draw_span(&writer, envelope, span);
    }
    if (writer.arc_range > 0) finish_arc(&writer);
    if (viewpoint_is_full_circle(viewpoint)) drop_closing_corner(polygon, envelope);
    /* Undo the mirroring of the envelope's frame. */
    if (axes_rightward(viewpoint->axes) < 0) {
        for (Vec2 *corner = polygon->corners.at, *end = corner + polygon->corners.count; corner < end; corner++)
            corner->y = -corner->y;
    }
    return pc_polygon_end(polygon, 0);
}
