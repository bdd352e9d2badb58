#include "view/envelope/build.h"

#include "base/sort.h"
#include "simd/vec.h"
#include "view/envelope/cull.h"
#include "view/envelope/insert.h"
#include "view/envelope/merge.h"
#include "view/envelope/seams.h"
#include "view/slice_scene.h"

#define MAX_ARC_SPLITS 24
/* In multiples of arc_error. A flatter arc needs only about four chords, which are as quick to add as to cull. */
#define MIN_CULLED_BULGE 16

/* In multiples of a shape's tolerance. A probe this short can hit only the surface that the eye is on. */
#define PROBE_LENGTH 65536

typedef struct Disc {
    Vec2 centre;
    double radius;
} Disc;

/* The sink of a slicer, which turns cross-sections into the edges of an envelope. */
typedef struct EnvelopeBuilder {
    Slicer slicer;
    Envelope *envelope;
    double arc_error;
    double eye_tolerance; /* the slicer's usual tolerance; its own is widened while slicing a slope under the eye */
} EnvelopeBuilder;

PC_INLINE Vec2 to_envelope_frame(const EnvelopeBuilder *builder, Vec2 point) {
    return envelope_mirror(builder->slicer.viewpoint, v2_sub(point, builder->slicer.section.search.from));
}

static bool builder_box_visible(Slicer *slicer, Vec2 low, Vec2 high) {
    bool is_mirrored = axes_rightward(slicer->viewpoint->axes) < 0;
    return pc_envelope_box_visible(((EnvelopeBuilder *)slicer)->envelope, v2(low.x, is_mirrored ? -high.y : low.y),
                                   v2(high.x, is_mirrored ? -low.y : high.y));
}

static const OpenWedges *builder_open_wedges(Slicer *slicer, const CellRing *ring) {
    Envelope *envelope = ((EnvelopeBuilder *)slicer)->envelope;
    pc_envelope_list_open_wedges(envelope, ring);
    return &envelope->wedges;
}

/* Records the direction toward one end of an edge that the eye is on, unless the eye is at that end. */
static void add_touching_angle(Envelope *envelope, Vec2 end, double tolerance) {
    if (v2_max_abs(end) <= tolerance) return;
    envelope->touching_error = maximum(envelope->touching_error, minimum(tolerance / v2_max_abs(end), MAX_SEAM_WIDTH));
    if (!ARRAY_PUSH(envelope->allocator, envelope->touching_angles, pseudo_angle(end))) envelope->out_of_memory = true;
}

/* Deals with an edge whose line passes through or very near the eye. If the eye is on the edge, the edge hides nothing
 * itself, but its ends may bound the directions that lead into its shape. */
static PC_NOINLINE void resolve_edge_on(const EnvelopeBuilder *builder, const EdgeBatch *batch, uint32_t index,
                                        EnvelopeEdge *edge) {
    PC_ASSERT(index < batch->count);
    Vec2 p = v2(batch->p_x[index], batch->p_y[index]), q = v2(batch->q_x[index], batch->q_y[index]);
    double tolerance = maximum(builder->eye_tolerance, PC_SURFACE_EPSILON * maximum(v2_max_abs(p), v2_max_abs(q)));
    if (segment_is_near_origin(to_envelope_frame(builder, p), to_envelope_frame(builder, q),
                               maximum(tolerance, builder->slicer.tolerance))) {
        add_touching_angle(builder->envelope, to_envelope_frame(builder, p), tolerance);
        add_touching_angle(builder->envelope, to_envelope_frame(builder, q), tolerance);
        edge->p_angle = edge->q_angle = 0;
    } else if (pseudo_angle_width(edge->p_angle, edge->q_angle) > 3) {
        /* Rounding has put the angles in the opposite order from the ends. */
        EnvelopeEdge reversed = {edge->q, edge->p, edge->q_angle, edge->p_angle, edge->extent, -edge->line_offset};
        *edge = reversed;
    }
}

#define KERNELS "view/envelope/build.inc"
#include "simd/instantiate.inc"

static void builder_add_edges(Slicer *slicer, const EdgeBatch *batch) {
    const EnvelopeBuilder *builder = (const EnvelopeBuilder *)slicer;
    Envelope *envelope = builder->envelope;
    envelope->out_of_memory |= !ARRAY_RESERVE_MORE(envelope->allocator, envelope->edges, batch->count + MAX_DOUBLES);
    if (envelope->out_of_memory) return;

    uint32_t first = envelope->edges.count;
    EnvelopeEdge *edges = &envelope->edges.at[first];
    for (uint32_t edge_on = BEST_KERNEL(make_envelope_edges)(slicer, batch, edges); edge_on; edge_on &= edge_on - 1) {
        resolve_edge_on(builder, batch, lowest_bit(edge_on), &edges[lowest_bit(edge_on)]);
    }
    envelope->edges.count += batch->count;
    pc_envelope_insert(envelope, first);
}

/* Adds an arc of a disc as chords, halving it until they are within the arc error and skipping hidden parts. `from`,
 * `to` and `middle` are unit directions from the centre, and the arc is less than 180 degrees. */
static void builder_add_arc(EnvelopeBuilder *builder, const Disc *disc, Vec2 from, Vec2 to, Vec2 middle,
                            int max_splits) {
    PC_ASSERT(max_splits >= 0);
    Vec2 p = v2_mul_add(disc->centre, from, disc->radius), q = v2_mul_add(disc->centre, to, disc->radius);
    Vec2 apex = v2_mul_add(disc->centre, middle, disc->radius);
    double bulge = v2_length(v2_sub(apex, v2_scale(v2_add(p, q), 0.5)));
    double min_bulge =
        16 * maximum(builder->slicer.tolerance, PC_SURFACE_EPSILON * (v2_max_abs(disc->centre) + disc->radius));
    if (bulge <= maximum(builder->arc_error, min_bulge) || max_splits == 0) {
        slicer_add_edge(&builder->slicer, p, q);
    } else if (bulge <= MIN_CULLED_BULGE * builder->arc_error ||
               search_wants(&builder->slicer.section.search, box2_grown(box2_spanning(p, q), bulge))) {
        Vec2 first = v2_add(from, middle), second = v2_add(middle, to);
        builder_add_arc(builder, disc, from, middle, v2_scale(first, 1 / v2_length(first)), max_splits - 1);
        builder_add_arc(builder, disc, middle, to, v2_scale(second, 1 / v2_length(second)), max_splits - 1);
    }
}

/* Adds the side of a disc that faces the eye. It runs between the true tangent points, so the shadow is exact at any
 * arc error. For an eye on the circle, the tangent there stands in for it. */
static void builder_add_disc(Section *section, Vec2 centre, double radius) {
    EnvelopeBuilder *builder = (EnvelopeBuilder *)section;
    Vec2 eye = section->search.from, toward = v2_sub(eye, centre);
    double distance = v2_length(toward),
           tolerance = maximum(builder->slicer.tolerance, PC_SURFACE_EPSILON * (v2_max_abs(centre) + radius));
    if (distance < radius - tolerance || distance == 0) return;
    toward = v2_scale(toward, 1 / distance);
    if (distance <= radius + tolerance) {
        Vec2 tangent = v2(-toward.y * radius, toward.x * radius);
        slicer_add_edge(&builder->slicer, v2_sub(eye, tangent), v2_add(eye, tangent));
        return;
    }
    Vec2 rotation = v2(radius / distance, sqrt((distance - radius) * (distance + radius)) / distance);
    Disc disc = {centre, radius};
    builder_add_arc(builder, &disc, v2_unrotate(toward, rotation), v2_rotate(toward, rotation), toward, MAX_ARC_SPLITS);
}

/* For an eye on a shape's surface. The touching edges divide the circle into intervals, and a short probe through the
 * middle of each finds whether it leads straight into the shape. */
static void block_directions_into_shape(const EnvelopeBuilder *builder, const Shape *shape) {
    Envelope *envelope = builder->envelope;
    Vec3 eye = builder->slicer.viewpoint->eye;
    uint32_t count = envelope->touching_angles.count;

    sort_numbers(envelope->touching_angles.at, count);
    for (uint32_t i = 0; i < count || i == 0; i++) {
        double from = count ? envelope->touching_angles.at[i] : 0,
               to = count ? envelope->touching_angles.at[(i + 1) % count] : 0;
        if (from == to && i + 1 < count) continue;
        double middle = fmod(from + (from == to ? FULL_CIRCLE : pseudo_angle_width(from, to)) / 2, FULL_CIRCLE);
        Vec3 direction = v2_at_height(envelope_mirror(builder->slicer.viewpoint, pseudo_angle_direction(middle)), 0);
        Vec3 probe = v3_mul_add(eye, direction, PROBE_LENGTH * shape_tolerance(shape, eye));
        Trace trace;
        trace_segment(&trace, TRACE_ANY, &eye, &probe);
        shape_trace(shape, &trace);
        if (!trace.found) continue;
        pc_envelope_set_range(envelope, from, to, 0);
        envelope->blocked_error = maximum(envelope->blocked_error, envelope->touching_error);
    }
}

/* Adds a shape that the eye may be in or on. From inside, every direction is blocked. */
static void builder_add_shape_at_eye(Slicer *slicer, const Shape *shape) {
    EnvelopeBuilder *builder = (EnvelopeBuilder *)slicer;
    pc_slicer_flush(slicer);
    builder->envelope->touching_angles.count = 0;
    builder->envelope->touching_error = 0;
    slicer->section.eye_is_on_face = false;
    Location location = shape_locate(shape, slicer->viewpoint->eye);
    if (location == LOCATION_INSIDE) {
        pc_envelope_set_range(builder->envelope, 0, 0, 0);
        return;
    }
    /* An eye within the tolerance of a slope can be farther than that from its contour line if the slope is gentle, and
     * nearer if it is steep. */
    bool is_terrain = shape->type->kind == SHAPE_TERRAIN;
    if (is_terrain && location == LOCATION_SURFACE)
        slicer->tolerance = GENTLEST_SLOPE * maximum(slicer->tolerance, shape_tolerance(shape, slicer->viewpoint->eye));
    pc_slice_section(slicer, shape);
    bool is_outside = location == LOCATION_OUTSIDE && !slicer->section.eye_is_on_face;
    if (is_outside && !is_terrain) return;
    pc_slicer_flush(slicer);
    slicer->tolerance = builder->eye_tolerance;
    if (is_outside && builder->envelope->touching_angles.count == 0) return;
    block_directions_into_shape(builder, shape);
}

static double pseudo_angle_at_bearing(const Viewpoint *viewpoint, double bearing) {
    return pseudo_angle(envelope_mirror(viewpoint, viewpoint_direction(viewpoint, bearing)));
}

bool pc_envelope_build(Envelope *envelope, const Scene *scene, SceneScratch *scene_scratch, const Viewpoint *viewpoint,
                       double arc_error) {
    PC_ASSERT(viewpoint->sector_count > 0);
    PC_ASSERT(arc_error > 0);
    double left = 0, right = 0;

    pc_envelope_reset(envelope, scene_scratch->allocator);
    envelope->touching_angles.count = 0;
    envelope->touching_error = envelope->blocked_error = 0;
    /* Go from the widest sector to the narrowest, so that longer ranges overwrite shorter ones. The widest gives the
     * view's left and right limits. */
    for (uint32_t i = viewpoint->sector_count; i-- > 0;) {
        Sector sector = viewpoint->sectors[i];
        double from = pseudo_angle_at_bearing(viewpoint, -sector.half_angle),
               to = sector.half_angle >= 180 ? from : pseudo_angle_at_bearing(viewpoint, sector.half_angle);
        pc_envelope_set_range(envelope, from, to, sector.range);

        if (i + 1 < viewpoint->sector_count) continue;
        left = from;
        right = to;
    }

    static const SliceSink sink = {builder_add_shape_at_eye, builder_add_edges, builder_add_disc, builder_box_visible,
                                   builder_open_wedges};
    EnvelopeBuilder builder;
    builder.envelope = envelope;
    builder.arc_error = arc_error;
    pc_slicer_init(&builder.slicer, &sink, scene, scene_scratch, viewpoint);
    builder.eye_tolerance = builder.slicer.tolerance;
    if (!pc_slice_scene(&builder.slicer)) return false;
    pc_envelope_merge(envelope, left, right);
    if (envelope->out_of_memory) return false;
    pc_envelope_close_seams(envelope, builder.eye_tolerance);
    return true;
}
