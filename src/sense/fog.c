#include "sense/fog.h"

#include "shape/terrain.h"

#define FEW_OBSTACLES 8 /* up to this many are quicker to go through than to search for */

typedef struct FogPass {
    Fog *fog;
    World *world;
    const Host *host;
    ObstacleList *obstacles;
    bool has_few; /* `obstacles` holds all that are under the fog, rather than those at one cell */
    Filter ground;
    bool out_of_memory;
} FogPass;

/* The point at which a cell is looked at. Leaves the obstacles there listed. */
PC_INLINE Vec3 cell_point(FogPass *pass, int column, int row, Ground *ground) {
    const Fog *fog = pass->fog;
    Vec2 at = v2_along(fog->cells.origin, v2(column + 0.5, row + 0.5), fog->cells.size);
    if (!pass->has_few) pass->out_of_memory |= !pc_list_obstacles(&pass->world->scene, box2(at, at), pass->obstacles);
    return v2_at_height(
        at,
        (pc_ground_at(pass->obstacles, &pass->ground, at, ground) ? ground->surface.height : fog->level) + fog->height);
}

static void look_at_cells(FogPass *pass, const Agent *observer) {
    const Cells *cells = &pass->fog->cells;
    const Vision *vision = observer->vision;
    Vec2 eye = v3_ground(observer->position);
    double reach = forgiving(forgiving(greater(vision->reach, vision->all_round))) + PC_SURFACE_SLACK * v2_largest(eye);
    CellRect around = cells_under(cells, box2_around(eye, reach));
    for (int row = around.first_row; row <= around.last_row; row++) {
        double aside = cells->origin.y + (row + 0.5) * cells->size - eye.y;
        if (fabs(aside) > reach) continue;
        CellRect span = cells_under(cells, box2_around(eye, sqrt(reach * reach - aside * aside)));
        for (int column = span.first_column; column <= span.last_column; column++) {
            uint8_t *cell = fog_cell(pass->fog, column, row);
            Ground ground;
            if (*cell & FOG_SEEN_NOW) continue;
            if (pc_can_see_point(pass->world, pass->host, observer, cell_point(pass, column, row, &ground)))
                *cell |= FOG_SEEN_NOW;
        }
    }
}

/* To stand on the ground is not to be in a solid, but to lie on the base of a wall is. */
static bool is_in_solid(FogPass *pass, int column, int row) {
    Ground ground;
    Vec3 point = cell_point(pass, column, row, &ground);
    for (uint32_t i = 0; i < pass->obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(pass->obstacles, i);
        const Shape *shape = obstacle_shape(obstacle);
        if (obstacle->opacity < 1 ||
            (obstacle == ground.obstacle && shape->type->kind == SHAPE_TERRAIN && pass->fog->height >= 0))
            continue;
        Location location = shape_locate(shape, point);
        if (location == LOCATION_INSIDE) return true;
        if (location == LOCATION_SURFACE && shape->height > 0 && point.z <= shape->position.z &&
            shape_locate(shape, v3_add(point, v3(0, 0, shape->height / 2))) == LOCATION_INSIDE) {
            return true;
        }
    }
    return false;
}

static bool is_beside_seen(const Fog *fog, int column, int row) {
    unsigned bits = 0;
    int left = column - (column > 0), right = column + (column + 1 < fog->cells.columns);
    for (int near_row = row - (row > 0); near_row <= row + (row + 1 < fog->cells.rows); near_row++) {
        bits |= (unsigned)(*fog_cell(fog, left, near_row) | *fog_cell(fog, column, near_row) |
                           *fog_cell(fog, right, near_row));
    }
    return bits & FOG_SEEN_NOW;
}

static void show_walls(FogPass *pass) {
    const Fog *fog = pass->fog;
    for (int row = 0; row < fog->cells.rows; row++) {
        for (int column = 0; column < fog->cells.columns; column++) {
            uint8_t *cell = fog_cell(fog, column, row);
            if (!(*cell & FOG_SEEN_NOW) && is_beside_seen(fog, column, row) && is_in_solid(pass, column, row))
                *cell |= FOG_WALL_NOW;
        }
    }
}

bool pc_fog_update(Fog *fog, World *world, const Host *host) {
    Layers ground = {&fog->ground_layer, 1, true};
    FogPass pass = {fog,
                    world,
                    host,
                    &world->scratch[0].site.obstacles,
                    world->scene.obstacles.count <= FEW_OBSTACLES,
                    ground_filter(ground),
                    false};
    if (pass.has_few && !pc_list_obstacles(&world->scene, cells_bounds(&fog->cells), pass.obstacles)) return false;
    uint8_t *cells = fog_cell(fog, 0, 0);
    size_t count = fog_cell_count(fog);
    for (size_t i = 0; i < count; i++) cells[i] &= FOG_EXPLORED | FOG_VISIBLE;

    for (uint32_t rank = 0; rank < world->roster.agents.count; rank++) {
        const Pose *pose = &world->roster.poses.at[rank];
        if (pose->vision && pose->team == fog->team) look_at_cells(&pass, world->roster.agents.at[rank]);
    }
    show_walls(&pass);
    if (pass.out_of_memory) return false;
    for (size_t i = 0; i < count; i++)
        cells[i] = cells[i] & (FOG_SEEN_NOW | FOG_WALL_NOW) ? FOG_EXPLORED | FOG_VISIBLE : cells[i] & FOG_EXPLORED;
    return true;
}
