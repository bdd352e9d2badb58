#include "fog/walls.h"

#include "scene/user_raycast.h"
#include "sight/narrow_phase.h"

#define MOST_SOLIDS 8 /* if more overlap at one centre, the newest count as other obstacles */
#define PADDED_NEIGHBOURS (8 + MAX_DOUBLES)

/* The point at which a cell is looked at, and the solids that hold it, oldest first. */
typedef struct WallCell {
    Vec3 point;
    const Obstacle *solids[MOST_SOLIDS];
    uint32_t solid_count;
} WallCell;

/* To lie on the base of a wall is to be in it. */
static bool holds_fog_point(const Shape *shape, Vec3 point) {
    Location location = shape_locate(shape, point);
    return location == LOCATION_INSIDE ||
           (location == LOCATION_SURFACE && shape->height > 0 && point.z <= shape->position.z &&
            shape_locate(shape, v3_add(point, v3(0, 0, shape->height / 2))) == LOCATION_INSIDE);
}

/* pass->obstacles lists those that may be at the cell's centre. To stand on terrain is not to be in it. */
static void find_solids(const FogPass *pass, Vec2 centre, WallCell *cell) {
    Ground ground;
    cell->point = fog_point(pass, pass->obstacles, centre, &ground);
    cell->solid_count = 0;
    for (uint32_t i = 0; i < pass->obstacles->count && cell->solid_count < MOST_SOLIDS; i++) {
        const Obstacle *obstacle = listed_obstacle(pass->obstacles, i);
        bool is_underfoot = id_equal(obstacle->id, ground.obstacle) && obstacle_kind(obstacle) == SHAPE_TERRAIN &&
                            pass->fog->height >= 0;
        if (!is_see_through(obstacle) && !is_underfoot && holds_fog_point(obstacle_shape(obstacle), cell->point))
            cell->solids[cell->solid_count++] = obstacle;
    }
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

/* With few obstacles, pass->obstacles lists them all, once. */
static bool has_few_obstacles(const FogPass *pass) { return pass->scene->pool.count <= FEW_OBSTACLES; }

/* Marks each unseen cell in a solid that has a seen neighbour. Returns whether any of them is still in doubt. */
static bool mark_possible_walls(FogPass *pass) {
    const Fog *fog = pass->fog;
    bool has_doubts = false;
    for (int row = 0; row < fog->cells.rows; row++) {
        for (int column = 0; column < fog->cells.columns; column++) {
            uint8_t *bits = fog_cell(fog, column, row);
            if (*bits & FOG_SEEN_NOW || !is_beside_seen(fog, column, row)) continue;
            Vec2 centre = fog_centre(fog, column, row);
            if (!has_few_obstacles(pass)) fog_obstacles(pass, box2(centre, centre));
            WallCell cell;
            find_solids(pass, centre, &cell);
            if (cell.solid_count == 0) continue;
            bool is_alone = PC_FAST_PATHS && cell.solid_count == pass->scene->pool.count && !pass->user_raycast->cast;
            *bits |= is_alone ? FOG_WALL_NOW : FOG_MAY_BE_WALL;
            has_doubts |= !is_alone;
        }
    }
    return has_doubts;
}

/* Where the line from a neighbour's point first meets the cell's solids, raised if the ground bulges in between. */
static Vec3 face_toward(const FogPass *pass, const WallCell *cell, const Vec3 *neighbour) {
    const Filter opaque = {{NULL, 0, false}, NULL, 0, OPAQUE_ONLY, NULL};
    Trace trace;
    trace_segment(&trace, TRACE_NEAREST, neighbour, &cell->point);
    for (uint32_t i = 0; i < cell->solid_count; i++) obstacle_trace(cell->solids[i], &trace, &opaque);
    Vec3 face = trace.found ? trace_point(&trace, trace.nearest.enter) : cell->point;
    Ground ground;
    face.z = maximum(face.z, fog_point(pass, pass->obstacles, v3_xy(face), &ground).z);
    return face;
}

/* Lists the points of the cell's seen neighbours, and returns how many there are. */
static uint32_t list_seen_neighbours(const FogPass *pass, int column, int row, Vec3 *points) {
    const Fog *fog = pass->fog;
    uint32_t count = 0;
    Ground ground;
    for (int y = row - (row > 0); y <= row + (row + 1 < fog->cells.rows); y++) {
        for (int x = column - (column > 0); x <= column + (column + 1 < fog->cells.columns); x++) {
            if (*fog_cell(fog, x, y) & FOG_SEEN_NOW)
                points[count++] = fog_point(pass, pass->obstacles, fog_centre(fog, x, y), &ground);
        }
    }
    return count;
}

static void find_neighbour_gains(const Agent *observer, const Vec3 *neighbours, uint32_t count, double *gains) {
    const Agent *observers[PADDED_NEIGHBOURS];
    const Vec3 *points[PADDED_NEIGHBOURS];
    double zones[PADDED_NEIGHBOURS];
    for (uint32_t i = 0; i < PADDED_NEIGHBOURS; i++) {
        observers[i] = observer;
        points[i] = &neighbours[i < count ? i : 0];
    }
    const ZoneQuery query = {observers, points, NULL, NULL, NULL, NULL, gains, zones};
    pc_find_zones(&query, 0, count);
}

static bool is_line_clear_for(const FogPass *pass, const Agent *observer, Vec3 point, const Filter *filter) {
    UserRaycast raycast = *pass->user_raycast;
    raycast.observer = agent_id(pass->agents, observer);
    raycast.target = no_id();
    return !pc_scene_blocked(pass->scene, &observer->eye, &point, filter) &&
           !pc_user_raycast_blocks(&raycast, observer->eye, point);
}

static bool sees_wall(FogPass *pass, const Agent *observer, int column, int row) {
    Vec2 centre = fog_centre(pass->fog, column, row);
    if (!has_few_obstacles(pass)) fog_obstacles(pass, box2_around(centre, 1.5 * pass->fog->cells.size));
    Vec3 neighbours[8];
    double gains[PADDED_NEIGHBOURS];
    uint32_t count = list_seen_neighbours(pass, column, row, neighbours);
    find_neighbour_gains(observer, neighbours, count, gains);

    WallCell cell;
    find_solids(pass, centre, &cell);
    ObstacleId ignored[2 + MOST_SOLIDS];
    Filter all = pc_sight_filter(pass->scene, pass->agents, observer, NULL, ignored), others = all;
    for (uint32_t i = 0; i < cell.solid_count; i++) ignored[others.ignored_count++] = cell.solids[i]->id;
    for (uint32_t i = 0; i < count; i++) {
        if (gains[i] != NO_GAIN && is_line_clear_for(pass, observer, neighbours[i], &all) &&
            is_line_clear_for(pass, observer, face_toward(pass, &cell, &neighbours[i]), &others))
            return true;
    }
    return false;
}

static void show_walls_to(FogPass *pass, const Agent *observer) {
    const GridLayout *cells = &pass->fog->cells;
    Box2 area = box2_around(v3_xy(observer->eye), fog_reach(observer) + cells->size);
    if (!box2_overlaps(area, cells_bounds(cells))) return;
    CellRect around = cells_under(cells, area);
    for (int row = around.first_row; row <= around.last_row; row++) {
        uint8_t *bits = fog_cell(pass->fog, 0, row);
        for (int column = around.first_column; column <= around.last_column; column++) {
            if (bits[column] & FOG_MAY_BE_WALL && sees_wall(pass, observer, column, row))
                bits[column] ^= FOG_MAY_BE_WALL | FOG_WALL_NOW;
        }
    }
}

void pc_fog_show_walls(FogPass *pass) {
    if (has_few_obstacles(pass)) fog_obstacles(pass, cells_bounds(&pass->fog->cells));
    if (!mark_possible_walls(pass)) return;
    for (uint32_t row = 0; row < pass->agents->rows.count; row++) {
        const Agent *agent = &pass->agents->rows.at[row];
        if (lifts_fog(agent, pass->fog)) show_walls_to(pass, agent);
    }
}
