#include "view/depth_buffer.h"

#include "simd/vec.h"
#include "view/slice_scene.h"

#define BEARING_ERROR 0.1  /* degrees: the most that approximate_bearing is off by */
#define CORNER_MARGIN 1e-9 /* radians: a ray this near a corner is ambiguous */

/* The state of one scan, and the sink of its slicer. In the scan's frame the eye is the origin, +x is ahead and +y is
 * to the right. */
typedef struct DepthBuffer {
    Slicer slicer;
    ScanScratch *scratch;
    Allocator *allocator;
    Vec2 ahead, right;             /* the axes of the scan's frame, in world coordinates */
    Vec2 quadrant_axes[QUADRANTS]; /* in the scan's frame */
    double half_angle, rays_per_degree;
    int rays;
    const double *ray_x, *ray_y;
    double *depths;
    bool must_cast_all, out_of_memory;
} DepthBuffer;

PC_INLINE Vec2 to_scan_frame(const DepthBuffer *buffer, Vec2 offset) {
    return v2(v2_dot(offset, buffer->ahead), v2_dot(offset, buffer->right));
}

PC_INLINE Vec2 ray_direction(const DepthBuffer *buffer, int ray) { return v2(buffer->ray_x[ray], buffer->ray_y[ray]); }

/* A cheap atan2, in degrees. It only chooses which rays to test, so its error never reaches a distance. */
PC_INLINE double approximate_bearing(Vec2 v) {
    PC_ASSERT(v.x != 0 || v.y != 0);
    double along = fabs(v.x), across = fabs(v.y), ratio = minimum(along, across) / maximum(along, across);
    double from_diagonal = (1 - ratio) * (45 - ratio * (14.02 + 3.8 * ratio));
    return copysign(90 - copysign(45 + copysign(from_diagonal, along - across), v.x), v.y);
}

/* Finds the rays between two approximate bearings that are less than 180 degrees apart. Returns the number of runs: two
 * if the interval wraps around behind the eye, and otherwise one. */
PC_INLINE int rays_between(const DepthBuffer *buffer, double left, double right, RayRun runs[2]) {
    double start = (buffer->half_angle - BEARING_ERROR + left) * buffer->rays_per_degree + 0.5;
    double stop = (buffer->half_angle + BEARING_ERROR + right) * buffer->rays_per_degree + 0.5;
    RayRun run = {(int)clamped(start, 0, buffer->rays), (int)clamped(stop, 0, buffer->rays)};
    runs[0] = runs[1] = run;
    if (right >= left - 90) return 1;
    runs[0].end = buffer->rays;
    runs[1].first = 0;
    return 2;
}

/* Whether any ray toward a box, which is relative to the eye, is still long enough to reach it. */
static bool depth_box_visible(Slicer *slicer, Vec2 low, Vec2 high) {
    const DepthBuffer *buffer = (const DepthBuffer *)slicer;
    Box2 box = box2(low, high);
    double nearest = sqrt(box2_distance_squared(box, v2(0, 0))) * (1 - 4 * CORNER_MARGIN);
    if (nearest == 0 || buffer->must_cast_all) return !buffer->must_cast_all;

    Vec2 corners[2];
    RayRun runs[2];
    box2_silhouette(box, corners);
    int left_corner = v2_cross(buffer->ahead, buffer->right) < 0;
    int count = rays_between(buffer, approximate_bearing(to_scan_frame(buffer, corners[left_corner])),
                             approximate_bearing(to_scan_frame(buffer, corners[!left_corner])), runs);
    for (int i = 0; i < count; i++) {
        for (int ray = runs[i].first; ray < runs[i].end; ray++) {
            if (buffer->depths[ray] >= nearest) return true;
        }
    }
    return false;
}

static PC_NOINLINE void add_ambiguous_ray(DepthBuffer *buffer, int ray, double distance) {
    PC_ASSERT(ray >= 0 && ray < buffer->rays);
    AmbiguousRay ambiguous = {ray, distance};
    buffer->out_of_memory |= !ARRAY_PUSH(buffer->allocator, buffer->scratch->ambiguous_rays, ambiguous);
}

/* A batch of edges in the scan's frame, each ordered so that p is to the left of q. */
typedef struct ProjectedEdges {
    double p_x[EDGE_BATCH_SIZE], p_y[EDGE_BATCH_SIZE], q_x[EDGE_BATCH_SIZE], q_y[EDGE_BATCH_SIZE];
    double left[EDGE_BATCH_SIZE], right[EDGE_BATCH_SIZE]; /* approximate bearings of p and q */
    double margin[EDGE_BATCH_SIZE];                       /* a ray within this distance of p or q is ambiguous */
} ProjectedEdges;

/* Records as ambiguous each ray of a run that passes within the margin of either end of an edge. */
static PC_NOINLINE void find_rays_near_corners(DepthBuffer *buffer, const ProjectedEdges *projected, uint32_t edge,
                                               RayRun run) {
    Vec2 p = v2(projected->p_x[edge], projected->p_y[edge]), q = v2(projected->q_x[edge], projected->q_y[edge]);
    for (int ray = run.first; ray < run.end; ray++) {
        double past_p = v2_cross(p, ray_direction(buffer, ray)), before_q = v2_cross(ray_direction(buffer, ray), q);
        if (fabs(minimum(past_p, before_q)) > projected->margin[edge]) continue;
        if (past_p <= projected->margin[edge]) add_ambiguous_ray(buffer, ray, v2_length(p));
        if (before_q <= projected->margin[edge]) add_ambiguous_ray(buffer, ray, v2_length(q));
    }
}

static PC_NOINLINE bool eye_is_on_edge(const DepthBuffer *buffer, const EdgeBatch *batch, uint32_t index) {
    PC_ASSERT(index < batch->count);
    Vec2 p = v2(batch->p_x[index], batch->p_y[index]), q = v2(batch->q_x[index], batch->q_y[index]);
    Vec2 eye = buffer->slicer.section.search.from;
    double tolerance = maximum(buffer->slicer.tolerance, PC_SURFACE_EPSILON * maximum(v2_max_abs(p), v2_max_abs(q)));
    return segment_is_near_origin(to_scan_frame(buffer, v2_sub(p, eye)), to_scan_frame(buffer, v2_sub(q, eye)),
                                  2 * tolerance);
}

/* A ray's slope relative to a quadrant's axis, as an OpenWedge measures it. */
PC_INLINE float ray_slope(const DepthBuffer *buffer, Vec2 axis, int ray) {
    return (float)(v2_cross(axis, ray_direction(buffer, ray)) / v2_dot(axis, ray_direction(buffer, ray)));
}

#define KERNELS "view/depth_buffer.inc"
#include "simd/instantiate.inc"

static void depth_draw_edges(Slicer *slicer, const EdgeBatch *batch) {
    BEST_KERNEL(draw_edges)((DepthBuffer *)slicer, batch);
}

/* Divides all the rays among the quadrants. The quadrant behind the eye may get a run at each end of the scan. */
static void open_all_rays(DepthBuffer *buffer, OpenRays *open) {
    double bearing = approximate_bearing(buffer->quadrant_axes[0]) - 360;
    open->count = 0;
    for (int quadrant = 0, first = 0; first < buffer->rays; quadrant++) {
        double end = (buffer->half_angle + bearing + 45 + 90 * quadrant) * buffer->rays_per_degree + 0.5;
        QuadrantRun run = {{first, (int)clamped(end, 0, buffer->rays)}, quadrant % QUADRANTS};
        PC_ASSERT(open->count < open->capacity);
        if (run.rays.end > first) ARRAY_PUT(*open, run);
        first = run.rays.end;
    }
}

/* Lists one wedge per run of rays that reach the ring. An empty list ends the traversal. */
static const OpenWedges *depth_open_wedges(Slicer *slicer, const CellRing *ring) {
    DepthBuffer *buffer = (DepthBuffer *)slicer;
    ScanScratch *scratch = buffer->scratch;
    OpenRays *open = &scratch->open[ring->number % 2];
    scratch->wedges.count = 0;
    buffer->out_of_memory |= !ARRAY_RESERVE(buffer->allocator, *open, (size_t)buffer->rays / 2 + 2 * (size_t)QUADRANTS);
    if (buffer->must_cast_all || buffer->out_of_memory) return &scratch->wedges;

    if (ring->number == 0) {
        open_all_rays(buffer, open);
    } else {
        BEST_KERNEL(keep_open_rays)(buffer, ring, &scratch->open[!(ring->number % 2)], open);
    }
    buffer->out_of_memory = !open_wedges_reset(&scratch->wedges, buffer->allocator, open->count);
    if (buffer->out_of_memory) return &scratch->wedges;
    for (uint32_t i = 0; i < open->count; i++) {
        QuadrantRun run = open->at[i];
        Vec2 axis = buffer->quadrant_axes[run.quadrant];
        OpenWedge wedge = {run.quadrant,
                           ray_slope(buffer, axis, run.rays.first),
                           ray_slope(buffer, axis, run.rays.end - 1),
                           viewpoint_range(slicer->viewpoint),
                           {0, 0},
                           1};
        wedge.right = wedge.right > wedge.left ? wedge.right : wedge.left;
        open_wedges_set(&scratch->wedges, i, wedge);
    }
    scratch->wedges.count = open->count;
    return &scratch->wedges;
}

/* Intersects the rays with the true circle. Those that graze it are ambiguous. */
static void depth_draw_disc(Section *section, Vec2 centre, double radius) {
    DepthBuffer *buffer = (DepthBuffer *)section;
    Vec2 local = to_scan_frame(buffer, v2_sub(centre, section->search.from));
    double distance = v2_length(local),
           tolerance = maximum(buffer->slicer.tolerance, PC_SURFACE_EPSILON * (v2_max_abs(centre) + radius));
    buffer->must_cast_all |= distance <= radius + 2 * tolerance;
    if (buffer->must_cast_all) return;

    double tangent_length = sqrt((distance - radius) * (distance + radius));
    double margin = CORNER_MARGIN * distance + 2 * tolerance;
    RayRun runs[2];
    int count = rays_between(buffer, approximate_bearing(v2_unrotate(local, v2(tangent_length, radius))),
                             approximate_bearing(v2_rotate(local, v2(tangent_length, radius))), runs);
    for (int i = 0; i < count; i++) {
        for (int ray = runs[i].first; ray < runs[i].end; ray++) {
            Vec2 offset = v2_unrotate(local, ray_direction(buffer, ray)); /* of the centre: along the ray, and across */
            double inset = radius - fabs(offset.y);
            if (fabs(inset) <= margin) add_ambiguous_ray(buffer, ray, tangent_length);
            if (inset > margin && offset.x > 0)
                buffer->depths[ray] = minimum(buffer->depths[ray], offset.x - sqrt(inset * (radius + fabs(offset.y))));
        }
    }
}

static void depth_draw_shape_at_eye(Slicer *slicer, const Shape *shape) {
    DepthBuffer *buffer = (DepthBuffer *)slicer;
    buffer->must_cast_all |= shape_locate(shape, slicer->viewpoint->eye) != LOCATION_OUTSIDE;
    if (!buffer->must_cast_all) pc_slice_section(slicer, shape);
    buffer->must_cast_all |= slicer->section.eye_is_on_face;
}

/* Drops the ambiguities whose corner is hidden, because whether such a corner was drawn at all depends on the scene's
 * indexes. Overwriting the depth of a ray that is kept also drops its duplicates. */
static void drop_hidden_ambiguities(ScanScratch *scratch) {
    double *depths = scratch->distances.at;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scratch->ambiguous_rays.count; i++) {
        AmbiguousRay ambiguous = scratch->ambiguous_rays.at[i];
        if (ambiguous.distance > depths[ambiguous.ray] * (1 + CORNER_MARGIN)) continue;
        scratch->ambiguous_rays.at[kept++] = ambiguous;
        depths[ambiguous.ray] = SCAN_MISS;
    }
    scratch->ambiguous_rays.count = kept;
}

DepthBufferResult pc_fill_depth_buffer(const Scene *scene, SceneScratch *scene_scratch, ScanScratch *scratch,
                                       const Viewpoint *viewpoint) {
    PC_ASSERT(viewpoint->sector_count == 1);
    PC_ASSERT(scratch->rays > 0 && scratch->half_angle > 0);
    PC_ASSERT(scratch->distances.capacity >= (size_t)scratch->rays + SCAN_RAY_BATCH + MAX_DOUBLES);
    static const SliceSink sink = {depth_draw_shape_at_eye, depth_draw_edges, depth_draw_disc, depth_box_visible,
                                   depth_open_wedges};
    double mirror = axes_rightward(viewpoint->axes), range = viewpoint_range(viewpoint);
    DepthBuffer buffer;
    buffer.scratch = scratch;
    buffer.allocator = scene_scratch->allocator;
    buffer.ahead = viewpoint_direction(viewpoint, 0);
    buffer.right = v2_scale(v2(-buffer.ahead.y, buffer.ahead.x), mirror);
    for (int quadrant = 0; quadrant < QUADRANTS; quadrant++)
        buffer.quadrant_axes[quadrant] =
            to_scan_frame(&buffer, v2(quadrant_axis(quadrant).x, quadrant_axis(quadrant).y * mirror));
    buffer.half_angle = scratch->half_angle;
    buffer.rays = scratch->rays;
    buffer.rays_per_degree = scratch->rays / (2 * scratch->half_angle);
    buffer.ray_x = scratch->ray_x.at;
    buffer.ray_y = scratch->ray_y.at;
    buffer.depths = scratch->distances.at;
    buffer.must_cast_all = buffer.out_of_memory = false;
    scratch->ambiguous_rays.count = 0;

    /* Depths start just beyond the farthest distance that counts as a hit. */
    BEST_KERNEL(fill_depths)(&buffer, with_tolerance(with_tolerance(range)));
    pc_slicer_init(&buffer.slicer, &sink, scene, scene_scratch, viewpoint);
    if (!pc_slice_scene(&buffer.slicer)) return DEPTH_BUFFER_NO_MEMORY;
    drop_hidden_ambiguities(scratch);
    BEST_KERNEL(clip_depths_to_range)(&buffer, range);
    return buffer.out_of_memory   ? DEPTH_BUFFER_NO_MEMORY
           : buffer.must_cast_all ? DEPTH_BUFFER_UNUSABLE
                                  : DEPTH_BUFFER_FILLED;
}
