/* Feeds a horizon with the cross-sections of a scene's obstacles. */
#include "base/sort.h"
#include "simd/vec.h"
#include "view/slice.h"
#include "view/envelope/envelope.h"

#define DEEPEST_ARC_SPLIT 24
#define FEW_CHORDS_BULGE 16 /* tolerances: an arc of four chords is as quick to draw as to test */
#define PROBE_LENGTH 65536  /* times the tolerance: too short to meet anything but what the eye is on */

typedef struct Disc {
    Vec2 centre;
    double radius;
} Disc;

typedef struct Surveyor {
    Cut cut;
    Envelope *horizon;
    double arc_error;
    double eye_tolerance; /* the cut's, which is widened for a slope */
} Surveyor;

PC_INLINE Vec2 from_eye(const Surveyor *surveyor, Vec2 point) {
    return horizon_mirror(surveyor->cut.viewpoint, v2_sub(point, surveyor->cut.section.search.from));
}

static bool horizon_shows(Cut *cut, Vec2 low, Vec2 high) {
    bool is_mirrored = axes_rightward(cut->viewpoint->axes) < 0;
    return pc_horizon_shows(((Surveyor *)cut)->horizon, v2(low.x, is_mirrored ? -high.y : low.y),
                            v2(high.x, is_mirrored ? -low.y : high.y));
}

static const Beams *aim_horizon(Cut *cut, const Ring *ring) {
    Envelope *horizon = ((Surveyor *)cut)->horizon;
    pc_horizon_aim(horizon, ring);
    return &horizon->beams;
}

static void note_touching(Envelope *horizon, Vec2 end, double tolerance) {
    if (v2_max_abs(end) > tolerance && !ARRAY_PUSH(horizon->allocator, horizon->touching, key_of(end)))
        horizon->out_of_memory = true;
}

/* An edge that the eye is on hides nothing itself, but may bound a wedge that leads into its shape. */
static PC_NOINLINE void settle_end_on(const Surveyor *surveyor, const EdgeBatch *batch, uint32_t index,
                                      HorizonEdge *edge) {
    Vec2 p = v2(batch->p_x[index], batch->p_y[index]), q = v2(batch->q_x[index], batch->q_y[index]);
    double tolerance = maximum(surveyor->eye_tolerance, PC_SURFACE_EPSILON * maximum(v2_max_abs(p), v2_max_abs(q)));
    if (passes_origin(from_eye(surveyor, p), from_eye(surveyor, q), maximum(tolerance, surveyor->cut.tolerance))) {
        note_touching(surveyor->horizon, from_eye(surveyor, p), tolerance);
        note_touching(surveyor->horizon, from_eye(surveyor, q), tolerance);
        edge->p_key = edge->q_key = 0;
    } else if (key_span(edge->p_key, edge->q_key) > 3) { /* the keys have rounded the other way */
        HorizonEdge turned = {edge->q, edge->p, edge->q_key, edge->p_key, edge->reach, -edge->moment};
        *edge = turned;
    }
}

#define KERNELS "view/envelope/build.inc"
#include "simd/instantiate.inc"

static void take_edges(Cut *cut, const EdgeBatch *batch) {
    const Surveyor *surveyor = (const Surveyor *)cut;
    Envelope *horizon = surveyor->horizon;
    horizon->out_of_memory |= !ARRAY_RESERVE_MORE(horizon->allocator, horizon->edges, batch->count + MOST_DOUBLES);
    if (horizon->out_of_memory) return;

    uint32_t first = horizon->edges.count;
    HorizonEdge *edges = &horizon->edges.at[first];
    for (uint32_t end_on = BEST_KERNEL(key_edges)(cut, batch, edges); end_on; end_on &= end_on - 1) {
        settle_end_on(surveyor, batch, lowest_bit(end_on), &edges[lowest_bit(end_on)]);
    }
    horizon->edges.count += batch->count;
    pc_horizon_offer(horizon, first);
}

/* Draws the arc between two unit directions from a disc's centre, less than a half turn apart, by halving it. */
static void take_arc(Surveyor *surveyor, const Disc *disc, Vec2 from, Vec2 to, Vec2 middle, int splits_left) {
    Vec2 p = v2_mul_add(disc->centre, from, disc->radius), q = v2_mul_add(disc->centre, to, disc->radius);
    Vec2 crest = v2_mul_add(disc->centre, middle, disc->radius);
    double bulge = v2_length(v2_sub(crest, v2_scale(v2_add(p, q), 0.5)));
    double finest =
        16 * maximum(surveyor->cut.tolerance, PC_SURFACE_EPSILON * (v2_max_abs(disc->centre) + disc->radius));
    if (bulge <= maximum(surveyor->arc_error, finest) || splits_left == 0) {
        cut_edge(&surveyor->cut, p, q);
    } else if (bulge <= FEW_CHORDS_BULGE * surveyor->arc_error ||
               search_wants(&surveyor->cut.section.search, box2_grown(box2_spanning(p, q), bulge))) {
        Vec2 first = v2_add(from, middle), second = v2_add(middle, to);
        take_arc(surveyor, disc, from, middle, v2_scale(first, 1 / v2_length(first)), splits_left - 1);
        take_arc(surveyor, disc, middle, to, v2_scale(second, 1 / v2_length(second)), splits_left - 1);
    }
}

/* Only the side that faces the eye, between the true tangents, so that the shadow is exact at any tolerance. */
static void take_disc(Section *section, Vec2 centre, double radius) {
    Surveyor *surveyor = (Surveyor *)section;
    Vec2 eye = section->search.from, toward = v2_sub(eye, centre);
    double distance = v2_length(toward),
           tolerance = maximum(surveyor->cut.tolerance, PC_SURFACE_EPSILON * (v2_max_abs(centre) + radius));
    if (distance < radius - tolerance || distance == 0) return;
    toward = v2_scale(toward, 1 / distance);
    if (distance <= radius + tolerance) {
        Vec2 tangent = v2(-toward.y * radius, toward.x * radius);
        cut_edge(&surveyor->cut, v2_sub(eye, tangent), v2_add(eye, tangent));
        return;
    }
    Vec2 turn = v2(radius / distance, sqrt((distance - radius) * (distance + radius)) / distance);
    Disc disc = {centre, radius};
    take_arc(surveyor, &disc, v2_unrotate(toward, turn), v2_rotate(toward, turn), toward, DEEPEST_ARC_SPLIT);
}

/* With the eye on a shape, asks the shape itself which wedges between the touching edges it blocks at once. */
static void blind_toward_shape(const Surveyor *surveyor, const Shape *shape) {
    Envelope *horizon = surveyor->horizon;
    Vec3 eye = surveyor->cut.viewpoint->eye;
    uint32_t count = horizon->touching.count;

    sort_numbers(horizon->touching.at, count);
    for (uint32_t i = 0; i < count || i == 0; i++) {
        double from = count ? horizon->touching.at[i] : 0, to = count ? horizon->touching.at[(i + 1) % count] : 0;
        if (from == to && i + 1 < count) continue;
        double middle = fmod(from + (from == to ? FULL_TURN : key_span(from, to)) / 2, FULL_TURN);
        Vec3 direction = v2_at_height(horizon_mirror(surveyor->cut.viewpoint, key_direction(middle)), 0);
        Vec3 probe = v3_mul_add(eye, direction, PROBE_LENGTH * shape_tolerance(shape, eye));
        Trace trace;
        trace_segment(&trace, TRACE_ANY, &eye, &probe);
        shape_trace(shape, &trace);
        if (trace.found) pc_horizon_set_range(horizon, from, to, 0);
    }
}

static void survey_shape(Cut *cut, const Shape *shape) {
    Surveyor *surveyor = (Surveyor *)cut;
    pc_cut_flush(cut);
    surveyor->horizon->touching.count = 0;
    cut->section.eye_is_on_face = false;
    Location location = shape_locate(shape, cut->viewpoint->eye);
    if (location == LOCATION_INSIDE) {
        pc_horizon_set_range(surveyor->horizon, 0, 0, 0);
        return;
    }
    /* An eye within the tolerance of a gentle slope is further than that from its contour; of a steep one, nearer. */
    bool is_terrain = shape->type->kind == SHAPE_TERRAIN;
    if (is_terrain && location == LOCATION_SURFACE)
        cut->tolerance = GENTLEST_SLOPE * maximum(cut->tolerance, shape_tolerance(shape, cut->viewpoint->eye));
    shape->type->section(shape, &cut->section);
    bool is_off = location == LOCATION_OUTSIDE && !cut->section.eye_is_on_face;
    if (is_off && !is_terrain) return;
    pc_cut_flush(cut);
    cut->tolerance = surveyor->eye_tolerance;
    if (is_off && surveyor->horizon->touching.count == 0) return;
    blind_toward_shape(surveyor, shape);
}

static double key_at_bearing(const Viewpoint *viewpoint, double bearing) {
    return key_of(horizon_mirror(viewpoint, viewpoint_direction(viewpoint, bearing)));
}

bool pc_horizon_survey(Envelope *horizon, Scene *scene, const Viewpoint *viewpoint, double arc_error) {
    double left = 0, right = 0;

    pc_horizon_clear(horizon, scene->allocator);
    horizon->touching.count = 0;
    for (uint32_t i = viewpoint->sector_count; i-- > 0;) {
        Sector sector = viewpoint->sectors[i];
        double from = key_at_bearing(viewpoint, -sector.half),
               to = sector.half >= 180 ? from : key_at_bearing(viewpoint, sector.half);
        pc_horizon_set_range(horizon, from, to, sector.range);

        if (i + 1 < viewpoint->sector_count) continue;
        left = from;
        right = to;
    }

    static const CutTaker taker = {survey_shape, take_edges, take_disc, horizon_shows, aim_horizon};
    Surveyor surveyor;
    surveyor.horizon = horizon;
    surveyor.arc_error = arc_error;
    pc_cut_start(&surveyor.cut, &taker, scene, viewpoint);
    surveyor.eye_tolerance = surveyor.cut.tolerance;
    pc_cut_scene(&surveyor.cut);
    pc_horizon_finish(horizon, left, right);
    return !horizon->out_of_memory;
}
