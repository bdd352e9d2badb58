/* A terrain never overlaps itself, so each of its triangles is clipped to the footprint and measured on its own. */
#include "placement/ground_terrain.h"

#include "shape/terrain/terrain.h"

/* The corners are in the footprint's local space, and the gradient in world space. */
PC_INLINE void measure_triangle(const GroundQuery *query, Vec3 a, Vec3 b, Vec3 c, Vec2 gradient,
                                const Obstacle *obstacle) {
    const Footprint *footprint = query->footprint;
    uint32_t code_a = footprint_outcode(footprint, a), code_b = footprint_outcode(footprint, b),
             code_c = footprint_outcode(footprint, c);
    if (PC_FAST_PATHS && (code_a & code_b & code_c)) return;
    Patch patch;
    patch.count = 3;
    patch.corners[0] = a;
    patch.corners[1] = b;
    patch.corners[2] = c;
    pc_patch_clip_to_sides(&patch, footprint, code_a | code_b | code_c);
    ClippedPatch clipped;
    if (patch.count >= 3 && ground_measure_patch(query, &patch, gradient, &clipped))
        ground_add_patch(query, &clipped, gradient, obstacle);
}

static void measure_terrain(const GroundQuery *query, const Obstacle *obstacle) {
    PC_ASSERT(obstacle_kind(obstacle) == SHAPE_TERRAIN);
    const Terrain *terrain = (const Terrain *)obstacle_shape(obstacle);
    const Footprint *footprint = query->footprint;
    CellRect under = cells_under(&terrain->grid.cells, footprint_bounds(footprint));
    double inverse_cell_size = terrain->inverse_cell_size;
    for (int row = under.first_row; row <= under.last_row; row++) {
        Vec3 p00 = point_to_local(footprint, terrain_vertex(terrain, under.first_column, row));
        Vec3 p01 = point_to_local(footprint, terrain_vertex(terrain, under.first_column, row + 1));
        for (int column = under.first_column; column <= under.last_column; column++) {
            Vec3 p10 = point_to_local(footprint, terrain_vertex(terrain, column + 1, row));
            Vec3 p11 = point_to_local(footprint, terrain_vertex(terrain, column + 1, row + 1));
            const double *row0 = terrain_sample(terrain, column, row), *row1 = terrain_sample(terrain, column, row + 1);
            measure_triangle(query, p00, p10, p11,
                             v2_scale(v2(row0[1] - row0[0], row1[1] - row0[1]), inverse_cell_size), obstacle);
            measure_triangle(query, p00, p11, p01,
                             v2_scale(v2(row1[1] - row1[0], row1[0] - row0[0]), inverse_cell_size), obstacle);
            p00 = p10;
            p01 = p11;
        }
    }
}

/* The only ground that touches the footprint's bounds, if that is a terrain; otherwise NULL. */
static const Obstacle *lone_terrain(const GroundQuery *query) {
    const ObstacleList *obstacles = query->obstacles;
    const Obstacle *lone = NULL;
    Box2 area = footprint_bounds(query->footprint);
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        if (!is_ground(query->ground, query->limit, obstacle) || !box2_overlaps(obstacle_shape(obstacle)->bounds, area))
            continue;
        if (lone || obstacle_kind(obstacle) != SHAPE_TERRAIN) return NULL;
        lone = obstacle;
    }
    return lone;
}

/* Records a gap where the footprint reaches farthest past each side of a box. */
static void add_overhang_gaps(const GroundQuery *query, Box2 box) {
    const Footprint *footprint = query->footprint;
    Box2 bounds = footprint_bounds(footprint);
    const double past[] = {bounds.high.x - box.high.x, bounds.high.y - box.high.y, box.low.x - bounds.low.x,
                           box.low.y - bounds.low.y};
    for (int side = 0; side < 4; side++) {
        if (past[side] <= query->tolerance) continue;
        Vec2 outward =
            v2_scale(v2_unrotate(pc_cos_sin(90.0 * side), footprint->rotation), 1e9 * v2_max_abs(footprint->half));
        ground_stats_add_gap(query->stats, footprint_to_world(footprint, pc_footprint_nearest(footprint, outward)));
    }
}

bool pc_measure_lone_terrain(const GroundQuery *query) {
    const Obstacle *terrain = lone_terrain(query);
    if (!terrain) return false;
    add_overhang_gaps(query, obstacle_shape(terrain)->bounds);
    measure_terrain(query, terrain);
    return true;
}
