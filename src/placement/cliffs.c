#include "placement/cliffs.h"

#include "shape/mesh/triangle.h"

#define FEW_FACES 1024 /* up to this many are quicker to try in turn than to search for */

/* Receives the triangles of one mesh. */
typedef struct CliffSearch {
    TriangleQuery faces; /* first, so that the callback can cast back to this struct */
    const GroundQuery *query;
    const Obstacle *obstacle;
    const PlacementScratch *scratch;
    uint32_t last_cover; /* the face that last buried a point; the next point is usually under it too */
} CliffSearch;

/* Whether a point of a cliff could change the statistics. One below all the ground is buried. */
static bool cliff_matters(const GroundStats *stats, double height) {
    return height > (stats->gradient_squared == HUGE_VAL ? stats->highest : stats->lowest).point.z;
}

/* Whether a face is ground that is at least as high as a point in local space, however the search for ground rounds. */
PC_INLINE bool face_buries_point(const GroundQuery *query, const GroundFace *face, Vec3 point) {
    const Vec2 at = v3_xy(point);
    double depth = HUGE_VAL;
    for (unsigned i = 0; i < 3; i++) depth = minimum(depth, half_plane_depth(face_side(&face->sides, i), at));
    if (depth <= face->tolerance) return false;
    const double height = ground_face_height(face, at);
    const double rounding = face->tolerance * (1 + v2_max_abs(face->gradient)) + PC_SURFACE_EPSILON * fabs(height);
    return height + rounding <= query->limit && point.z + rounding <= height + 512 * query->tolerance;
}

/* Tries the faces that are already known to be under the footprint. False settles nothing. */
static bool is_surely_buried(CliffSearch *cliffs, Vec3 point) {
    const uint32_t count = cliffs->scratch->faces.count;
    point = point_to_local(cliffs->query->footprint, point);
    for (uint32_t tried = 0, i = cliffs->last_cover; tried < count && tried < FEW_FACES; tried++) {
        if (face_buries_point(cliffs->query, &cliffs->scratch->faces.at[i], point)) {
            cliffs->last_cover = i;
            return true;
        }
        if (++i == count) i = 0;
    }
    return false;
}

/* Samples a vertical triangle, cut at the storey limit, at one point on each edge that enters the footprint. The
 * footprint is shrunk a little, so that a cliff along its border does not count. */
static void measure_cliff(TriangleQuery *faces, const Vec3 corners[3]) {
    CliffSearch *cliffs = (CliffSearch *)faces;
    const GroundQuery *query = cliffs->query;
    if (!is_upright(triangle_normal(corners))) return;
    Footprint inner = footprint_grown(*query->footprint, -16 * query->tolerance);
    Patch whole, cut;
    whole.count = 3;
    for (int i = 0; i < 3; i++) whole.corners[i] = point_to_local(&inner, corners[i]);
    pc_patch_clip(&whole, v3(0, 0, 1), minimum(query->limit, 1e300), &cut);
    for (int i = 0; i < cut.count; i++) {
        Vec3 from = cut.corners[i], to = cut.corners[(i + 1) % cut.count];
        Vec2 where, step = v3_xy(v3_sub(to, from));
        if (!pc_footprint_touches_segment(&inner, v3_xy(from), v3_xy(to), &where)) continue;
        double t =
            v2_dot(step, step) > 0 ? v2_dot(v2_sub(where, v3_xy(from)), step) / v2_dot(step, step) : to.z > from.z;
        GroundPoint sample = ground_point_from_local(&inner, v3_mul_add(from, v3_sub(to, from), t), cliffs->obstacle);

        /* The cliff is exposed if it rises above the ground on either side. */
        Vec2 across = v3_xy(v3_scale(v3_normalized(triangle_normal(corners)), 8 * query->tolerance));
        for (int side = -1; side <= 1 && cliff_matters(query->stats, sample.point.z); side += 2) {
            const Vec2 at = v2_mul_add(v3_xy(sample.point), across, side);
            if (PC_FAST_PATHS && is_surely_buried(cliffs, v2_at_height(at, sample.point.z))) continue;
            Ground beside;
            if (!pc_storey_ground_at(query->obstacles, query->ground, at, query->limit, &beside) ||
                sample.point.z <= beside.surface.height + 1024 * query->tolerance) {
                continue;
            }
            ground_stats_add_slope(query->stats, sample, HUGE_VAL, 0);
            ground_stats_add_height(query->stats, sample);
        }
    }
}

void pc_measure_cliffs(const GroundQuery *query, const PlacementScratch *scratch) {
    Search search = {query->footprint->centre, footprint_bounds(query->footprint), NULL};
    for (uint32_t i = 0; i < query->obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(query->obstacles, i);
        if (!filter_accepts(query->ground, obstacle) || obstacle_kind(obstacle) != SHAPE_MESH) continue;
        CliffSearch cliffs = {
            {&search, query->stats->lowest.point.z, query->limit, measure_cliff}, query, obstacle, scratch, 0};
        obstacle_shape(obstacle)->type->faces(obstacle_shape(obstacle), &cliffs.faces);
    }
}
