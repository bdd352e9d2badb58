#include "fog/walls.h"

#include "fog/chunk_heights.h"
#include "fog/strength.h"
#include "scene/traverse.h"
#include "scene/user_raycast.h"

#define MOST_SOLIDS 8 /* if more overlap at one centre, the newest count as other obstacles */
#define NEIGHBOURS 8

/* The unseen cells of one chunk that have a seen neighbour, with a word per row. */
typedef struct BorderCells {
    const FogPass *pass;
    CellRect cells;
    uint32_t all[CHUNK_SIDE], in_solid[CHUNK_SIDE], in_several[CHUNK_SIDE];
    const Obstacle **solids; /* by cell; for those that are in just one */
} BorderCells;

/* A cell in a solid, and its seen neighbours. */
typedef struct WallCell {
    Vec3 point;
    const Obstacle *solids[MOST_SOLIDS]; /* that hold the point, oldest first */
    uint32_t solid_count;
    Vec3 neighbours[NEIGHBOURS];
    uint32_t neighbour_count;
    const FogChunk *chunk; /* one with the same ground as all of these cells, or NULL if the obstacles are listed */
} WallCell;

/* To lie on the base of a wall is to be in it. */
static bool holds_fog_point(const Shape *shape, Vec3 point) {
    Location location = shape_locate(shape, point);
    return location == LOCATION_INSIDE ||
           (location == LOCATION_SURFACE && shape->height > 0 && point.z <= shape->position.z &&
            shape_locate(shape, v3_add(point, v3(0, 0, shape->height / 2))) == LOCATION_INSIDE);
}

/* To stand on terrain, or above it, is not to be in it. */
static bool may_be_fog_wall(const FogPass *pass, const Obstacle *obstacle) {
    const bool is_underfoot = obstacle_kind(obstacle) == SHAPE_TERRAIN && pass->fog->def.height >= 0 &&
                              filter_accepts(&pass->ground, obstacle);
    return obstacle_shape(obstacle)->type->locate && !is_see_through(obstacle) && !is_underfoot;
}

/* The seen cells of a chunk's row, and those beside them in that row. */
static uint32_t widened_seen_row(const Fog *fog, int chunk_column, int row) {
    if (row < 0 || row >= fog->def.cells.rows) return 0;
    const uint32_t seen = fog->seen[fog_word(fog, chunk_column, row)];
    const uint32_t before = chunk_column > 0 ? fog->seen[fog_word(fog, chunk_column - 1, row)] : 0;
    const uint32_t after = chunk_column + 1 < fog->chunk_columns ? fog->seen[fog_word(fog, chunk_column + 1, row)] : 0;
    return seen | seen << 1 | seen >> 1 | before >> (CHUNK_SIDE - 1) | after << (CHUNK_SIDE - 1);
}

/* Takes none to be in a solid. Returns whether there are any. */
static bool find_border_cells(const Fog *fog, BorderCells *border) {
    const int column = chunk_of(border->cells.first_column), first_row = border->cells.first_row;
    uint32_t before = widened_seen_row(fog, column, first_row - 1), own = widened_seen_row(fog, column, first_row);
    uint32_t any = 0;
    for (int row = first_row; row <= border->cells.last_row; row++) {
        const uint32_t after = widened_seen_row(fog, column, row + 1);
        const uint32_t unseen = ~fog->seen[fog_word(fog, column, row)] & fog_word_mask(fog, column);
        border->all[row - first_row] = (before | own | after) & unseen;
        border->in_solid[row - first_row] = border->in_several[row - first_row] = 0;
        any |= border->all[row - first_row];
        before = own;
        own = after;
    }
    return any != 0;
}

static void find_border_cells_in(void *user, const Obstacle *obstacle) {
    BorderCells *border = (BorderCells *)user;
    if (!may_be_fog_wall(border->pass, obstacle)) return;
    const Shape *shape = obstacle_shape(obstacle);
    const CellRect cells = rect_intersection(border->cells, cells_under(&border->pass->fog->def.cells, shape->bounds));
    const int first_column = border->cells.first_column;
    if (cells.first_column > cells.last_column) return;
    const uint32_t columns = UINT32_MAX << within_chunk(cells.first_column) &
                             UINT32_MAX >> (CHUNK_SIDE - 1 - within_chunk(cells.last_column));
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        uint32_t held = 0;
        for (uint32_t bits = border->all[within_chunk(row)] & columns; bits; bits &= bits - 1) {
            const Vec3 point = fog_cell_point(border->pass, first_column + (int)lowest_bit(bits), row);
            if (!holds_fog_point(shape, point)) continue;
            held |= bits & (0 - bits);
            border->solids[(unsigned)within_chunk(row) * CHUNK_SIDE + lowest_bit(bits)] = obstacle;
        }
        border->in_several[within_chunk(row)] |= held & border->in_solid[within_chunk(row)];
        border->in_solid[within_chunk(row)] |= held;
    }
}

static void pass_over_wall_edge(void *user, const Obstacle *wall, uint32_t edge) { (void)user, (void)wall, (void)edge; }

/* Returns whether any border cell is in a solid. */
static bool find_border_cells_in_solids(FogPass *pass, BorderCells *border) {
    const Filter opaque = opaque_filter();
    const Box2 area = cells_box(&pass->fog->def.cells, border->cells);
    Search search = {box2_centre(area), area, NULL};
    const Visitor visitor = {&search, border, find_border_cells_in, pass_over_wall_edge, NULL};
    if (!fog_had_memory(pass, pc_scene_visit(pass->sight->scene, pass->sight->scene_scratch, &opaque, &visitor)))
        return false;
    uint32_t any = 0;
    for (int row = 0; row <= border->cells.last_row - border->cells.first_row; row++) any |= border->in_solid[row];
    return any != 0;
}

static const FogChunk *chunk_of_cell(const FogPass *pass, int column, int row) {
    return &pass->cache->chunks[fog_chunk(pass->fog, chunk_of(column), chunk_of(row))];
}

static bool have_one_plain_ground(const FogChunk *a, const FogChunk *b) {
    return a->lone_terrain ? a->lone_terrain == b->lone_terrain : !a->has_ground && !b->has_ground;
}

/* Unless it sets `chunk`, it leaves the obstacles around the cell and its neighbours in the scratch's list. */
static void describe_wall_cell(FogPass *pass, const BorderCells *border, int column, int row, WallCell *cell) {
    const Fog *fog = pass->fog;
    const GridLayout *cells = &fog->def.cells;
    const FogChunk *own = chunk_of_cell(pass, column, row);
    bool is_plain = PC_FAST_PATHS && !(border->in_several[within_chunk(row)] >> within_chunk(column) & 1) &&
                    have_one_plain_ground(own, own);
    cell->point = fog_cell_point(pass, column, row);
    cell->solid_count = cell->neighbour_count = 0;
    for (int y = row - (row > 0); y <= row + (row + 1 < cells->rows); y++) {
        for (int x = column - (column > 0); x <= column + (column + 1 < cells->columns); x++) {
            if (!fog_has(fog, fog->seen, x, y)) continue;
            cell->neighbours[cell->neighbour_count++] = fog_cell_point(pass, x, y);
            is_plain &= have_one_plain_ground(own, chunk_of_cell(pass, x, y));
        }
    }
    cell->chunk = is_plain ? own : NULL;
    if (is_plain) {
        cell->solids[cell->solid_count++] = border->solids[within_chunk(row) * CHUNK_SIDE + within_chunk(column)];
        return;
    }
    const ObstacleList *obstacles = fog_obstacles(pass, box2_around(v3_xy(cell->point), 1.5 * cells->size));
    for (uint32_t i = 0; i < obstacles->count && cell->solid_count < MOST_SOLIDS; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        if (may_be_fog_wall(pass, obstacle) && holds_fog_point(obstacle_shape(obstacle), cell->point))
            cell->solids[cell->solid_count++] = obstacle;
    }
}

/* Where the line from a neighbour's point first meets the cell's solids, raised if the ground bulges in between. */
static Vec3 face_toward(const FogPass *pass, const WallCell *cell, const Vec3 *neighbour) {
    const Filter opaque = opaque_filter();
    Trace trace;
    trace_segment(&trace, TRACE_NEAREST, neighbour, &cell->point);
    for (uint32_t i = 0; i < cell->solid_count; i++) obstacle_trace(cell->solids[i], &trace, &opaque);
    Vec3 face = trace.found ? trace_point(&trace, trace.nearest.enter) : cell->point;
    Ground ground;
    const double height = cell->chunk ? plain_ground_at(pass, cell->chunk, v3_xy(face))
                                      : fog_ground_among(pass, &pass->scratch->obstacles, v3_xy(face), &ground);
    face.z = maximum(face.z, height + pass->fog->def.height);
    return face;
}

static bool is_line_clear_for(const SightQuery *sight, const Agent *observer, Vec3 point, const Filter *filter) {
    UserRaycast raycast = sight->callbacks->raycast;
    raycast.observer = agent_id(sight->agents, observer);
    raycast.target = no_id();
    return !pc_scene_blocked(sight->scene, &observer->eye, &point, filter) &&
           !pc_user_raycast_blocks(&raycast, observer->eye, point);
}

static bool sees_wall(FogPass *pass, const Agent *observer, const WallCell *cell) {
    const SightQuery *sight = pass->sight;
    double gains[NEIGHBOURS + MAX_DOUBLES];
    pc_fog_gains(observer, cell->neighbours, cell->neighbour_count, NULL, gains);
    ObstacleId ignored[2 + MOST_SOLIDS];
    Filter all = pc_sight_filter(sight->scene, sight->agents, observer, NULL, ignored), others = all;
    for (uint32_t i = 0; i < cell->solid_count; i++) ignored[others.ignored_count++] = cell->solids[i]->id;
    for (uint32_t i = 0; i < cell->neighbour_count; i++) {
        const Vec3 *neighbour = &cell->neighbours[i];
        if (gains[i] != NO_GAIN && is_line_clear_for(sight, observer, *neighbour, &all) &&
            is_line_clear_for(sight, observer, face_toward(pass, cell, neighbour), &others) &&
            (!fog_has_min_strength(pass->fog) || pc_fog_strong_points(pass, observer, neighbour, 1)))
            return true;
    }
    return false;
}

/* Whether an observer may see the neighbours of a cell whose centre is in an area. */
static bool is_near_enough(const FogPass *pass, const Agent *observer, Box2 area) {
    const double reach = fog_reach(observer) + 1.5 * pass->fog->def.cells.size;
    return box2_distance_squared(area, v3_xy(observer->eye)) <= reach * reach;
}

/* Fills scratch->nearby. False when memory runs out. */
static bool list_observers_near(FogPass *pass, Box2 area) {
    FogScratch *scratch = pass->scratch;
    if (!ARRAY_RESERVE(fog_scratch_allocator(pass), scratch->nearby, scratch->observers.count)) return false;
    scratch->nearby.count = 0;
    for (uint32_t i = 0; i < scratch->observers.count; i++) {
        const uint32_t row = scratch->observers.at[i];
        if (is_near_enough(pass, &pass->sight->agents->rows.at[row], area)) ARRAY_PUT(scratch->nearby, row);
    }
    return true;
}

/* An observer that sees one cell of a wall is likely to see the next, so it moves to the front of the list. */
static bool anyone_sees_wall(FogPass *pass, const BorderCells *border, int column, int row) {
    IndexArray *nearby = &pass->scratch->nearby;
    WallCell cell;
    describe_wall_cell(pass, border, column, row, &cell);
    for (uint32_t i = 0; i < nearby->count && !pass->out_of_memory; i++) {
        const uint32_t agent_row = nearby->at[i];
        const Agent *observer = &pass->sight->agents->rows.at[agent_row];
        if (!is_near_enough(pass, observer, box2_around(v3_xy(cell.point), 0)) || !sees_wall(pass, observer, &cell))
            continue;
        memmove(nearby->at + 1, nearby->at, i * sizeof *nearby->at);
        nearby->at[0] = agent_row;
        return true;
    }
    return false;
}

static void show_walls_of_chunk(FogPass *pass, uint32_t chunk) {
    Fog *fog = pass->fog;
    const SightQuery *sight = pass->sight;
    BorderCells border;
    border.pass = pass;
    border.solids = pass->scratch->solids.at;
    border.cells = cells_of_chunk(fog, chunk);
    const CellRect cells = border.cells;
    if (!find_border_cells(fog, &border) ||
        !current_chunk(pass, chunk_of(cells.first_column), chunk_of(cells.first_row)) ||
        !find_border_cells_in_solids(pass, &border))
        return;

    /* With no other obstacle, nothing can hide the face. */
    const bool is_alone = PC_FAST_PATHS && sight->scene->pool.count == 1 && !sight->callbacks->raycast.cast;
    if (!is_alone && !fog_had_memory(pass, list_observers_near(pass, cells_box(&fog->def.cells, cells)))) return;
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        uint32_t shown = border.in_solid[within_chunk(row)];
        for (uint32_t bits = is_alone ? 0 : shown; bits; bits &= bits - 1) {
            if (!anyone_sees_wall(pass, &border, cells.first_column + (int)lowest_bit(bits), row))
                shown ^= bits & (0 - bits);
        }
        fog->walls[fog_word(fog, chunk_of(cells.first_column), row)] = shown;
    }
}

/* Activates the chunks that hold a neighbour of one of this chunk's seen cells. */
static void activate_chunks_beside(Fog *fog, uint32_t chunk) {
    const uint32_t *seen = fog->seen + (size_t)chunk * CHUNK_SIDE;
    uint32_t columns = 0;
    for (int row = 0; row < CHUNK_SIDE; row++) columns |= seen[row];
    const int column = (int)chunk / fog->chunk_rows, row = (int)chunk % fog->chunk_rows;
    const CellRect around = cell_rect(column - (int)(columns & 1), row - (seen[0] != 0),
                                      column + (int)(columns >> (CHUNK_SIDE - 1)), row + (seen[CHUNK_SIDE - 1] != 0));
    fog_activate_all(fog, rect_intersection(around, cell_rect(0, 0, fog->chunk_columns - 1, fog->chunk_rows - 1)));
}

void pc_fog_show_walls(FogPass *pass) {
    Fog *fog = pass->fog;
    if (PC_FAST_PATHS && pass->sight->scene->solid_count == 0) return;
    if (!fog_had_memory(pass, ARRAY_RESERVE(fog_scratch_allocator(pass), pass->scratch->solids, CHUNK_CELLS))) return;
    for (uint32_t i = 0, count = fog->active_count; i < count; i++) activate_chunks_beside(fog, fog->active[i]);
    /* The game can tell the order of calls to its raycast, so that must not depend on earlier updates. */
    if (pass->sight->callbacks->raycast.cast) sort_indices(fog->active, fog->active_count);
    for (uint32_t i = 0; i < fog->active_count && !pass->out_of_memory; i++) show_walls_of_chunk(pass, fog->active[i]);
}
