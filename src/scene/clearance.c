#include "scene/clearance.h"

#include "scene/grid_cull.h"
#include "scene/tree_trace.h"

#define LARGEST_RADIUS 1 /* in cells; anything larger is seldom clear */

/* A disc in a grid's cells, widened by what floats may be off. */
typedef struct GridDisc {
    float x, y, radius;
    float z, z_tolerance;
} GridDisc;

#define KERNELS "scene/clearance.inc"
#include "simd/instantiate.inc"

static bool is_clear_in_grid(const Grid *grid, const Vec3 *point, double radius, uint32_t ignored) {
    Box2 area = box2_around(v3_xy(*point), radius);
    if (!box2_overlaps(area, grid->bounds)) return true;
    if (radius * grid->cells_per_unit > LARGEST_RADIUS || fabs(point->z) > grid->tallest) return false;
    Vec2 centre = grid_coordinates(grid, v3_xy(*point));
    GridDisc disc = {(float)centre.x, (float)centre.y,
                     (float)(radius * grid->cells_per_unit + GRID_PADDING / 4) + 4 * grid_error(grid, grid->tolerance),
                     (float)point->z, grid_z_tolerance(grid) + (float)(4 * PC_FLOAT_ROUNDING * fabs(point->z))};
    CellRect cells = cells_under(&grid->cells, area);
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        for (int column = cells.first_column; column <= cells.last_column; column++) {
            for (uint32_t at = grid->heads.at[grid_cell(grid, column, row)]; at; at = grid->blocks.at[at].next) {
                const GridBlock *block = &grid->blocks.at[at];
                for (uint32_t lanes = BEST_KERNEL(lanes_near_disc)(block, &disc); lanes; lanes &= lanes - 1) {
                    const Obstacle *obstacle = lane_obstacle(grid, block, lowest_bit(lanes));
                    if (obstacle->id.index != ignored && !is_see_through(obstacle)) return false;
                }
            }
        }
    }
    return true;
}

bool pc_scene_is_clear_around(const Scene *scene, const Vec3 *point, double radius, uint32_t ignored) {
    PC_ASSERT(scene_is_flushed(scene));
    radius = with_tolerance(radius) + 4 * PC_SURFACE_EPSILON * v3_max_abs(*point);
    Box3 bounds = box3(box2_around(v3_xy(*point), radius), point->z, point->z);
    if (pc_tree_is_near(&scene->tree, bounds)) return false;
    for (uint32_t i = 0; i < scene->grid_count; i++) {
        const Grid *grid = scene->grids[i];
        if (grid->count > 0 && !is_clear_in_grid(grid, point, radius, ignored)) return false;
    }
    return true;
}
