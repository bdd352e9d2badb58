#include "fog/fog.h"

#include "fog/reveal.h"

/* To stand on the ground is not to be in a solid, but to lie on the base of a wall is. */
static bool is_in_solid(FogPass *pass, bool is_listed, int column, int row) {
    Ground ground;
    Vec2 centre = fog_centre(pass->fog, column, row);
    Vec3 point =
        fog_point(pass, is_listed ? pass->obstacles : fog_obstacles(pass, box2(centre, centre)), centre, &ground);
    for (uint32_t i = 0; i < pass->obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(pass->obstacles, i);
        const Shape *shape = obstacle_shape(obstacle);
        if (is_see_through(obstacle) ||
            (id_equal(obstacle->id, ground.obstacle) && shape->type->kind == SHAPE_TERRAIN && pass->fog->height >= 0))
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
    bool has_few = pass->scene->pool.count <= FEW_OBSTACLES;
    if (has_few) fog_obstacles(pass, cells_bounds(&fog->cells));
    for (int row = 0; row < fog->cells.rows; row++) {
        for (int column = 0; column < fog->cells.columns; column++) {
            uint8_t *cell = fog_cell(fog, column, row);
            if (!(*cell & FOG_SEEN_NOW) && is_beside_seen(fog, column, row) && is_in_solid(pass, has_few, column, row))
                *cell |= FOG_WALL_NOW;
        }
    }
}

bool pc_update_fog(FogPass *pass) {
    const Fog *fog = pass->fog;
    uint8_t *cells = fog_cell(fog, 0, 0);
    size_t count = fog_cell_count(fog);
    for (size_t i = 0; i < count; i++) cells[i] &= FOG_EXPLORED | FOG_VISIBLE;

    for (uint32_t row = 0; row < pass->agents->rows.count; row++) {
        const Agent *agent = &pass->agents->rows.at[row];
        if (agent->team == fog->team && agent_is_observer(agent)) pc_fog_reveal(pass, agent);
    }
    show_walls(pass);
    if (pass->out_of_memory) return false;
    for (size_t i = 0; i < count; i++)
        cells[i] = cells[i] & (FOG_SEEN_NOW | FOG_WALL_NOW) ? FOG_EXPLORED | FOG_VISIBLE : cells[i] & FOG_EXPLORED;
    return true;
}
