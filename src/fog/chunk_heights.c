#include "fog/chunk_heights.h"

#include "shape/mesh/mesh.h"

/* A height for each cell of one chunk. */
typedef struct ChunkHeights {
    const FogPass *pass;
    CellRect cells;
    double *at; /* CHUNK_CELLS of them; -HUGE_VAL where there is nothing */
} ChunkHeights;

static void clear_chunk_heights(const ChunkHeights *heights) {
    for (size_t i = 0; i < CHUNK_CELLS; i++) heights->at[i] = -HUGE_VAL;
}

/* Raises the heights to a shape's top. A mesh is cut at the storey's limit. */
static void raise_to_top(const ChunkHeights *heights, const Shape *shape, bool is_endless) {
    const GridLayout *layout = &heights->pass->fog->def.cells;
    if (PC_FAST_PATHS && shape->type->kind == SHAPE_MESH) {
        pc_mesh_raise_tops(shape, layout, heights->cells, shape_storey_limit(shape, heights->pass->storey), heights->at,
                           CHUNK_SIDE);
        return;
    }
    const Box2 bounds = box2_grown(shape->bounds, 4 * PC_SURFACE_EPSILON * box2_max_abs(shape->bounds));
    const CellRect cells = rect_intersection(heights->cells, cells_under(layout, bounds));
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        double *line = &heights->at[(size_t)within_chunk(row) * CHUNK_SIDE];
        for (int column = cells.first_column; column <= cells.last_column; column++) {
            const Vec2 centre = cells_centre(layout, column, row);
            Surface top;
            if (shape->type->kind == SHAPE_MESH
                    ? pc_mesh_top_up_to(shape, centre, shape_storey_limit(shape, heights->pass->storey), &top)
                    : shape_top_at(shape, centre, &top))
                line[within_chunk(column)] = maximum(line[within_chunk(column)], is_endless ? HUGE_VAL : top.height);
        }
    }
}

static bool is_fog_ground(const FogPass *pass, const Obstacle *obstacle) {
    const Shape *shape = obstacle_shape(obstacle);
    return shape->type->top && filter_accepts(&pass->ground, obstacle) && !solid_is_above_storey(shape, pass->storey);
}

/* Sets `has_ground` and `lone_terrain`. */
static void classify_ground(const FogPass *pass, const ObstacleList *obstacles, Box2 area, FogChunk *chunk) {
    const Shape *last = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < obstacles->count; i++) {
        if (!is_fog_ground(pass, listed_obstacle(obstacles, i))) continue;
        last = obstacle_shape(listed_obstacle(obstacles, i));
        count++;
    }
    const bool is_lone_terrain = PC_FAST_PATHS && count == 1 && last->type->kind == SHAPE_TERRAIN &&
                                 box2_contains(last->bounds, area.low) && box2_contains(last->bounds, area.high);
    chunk->has_ground = count > 0;
    chunk->lone_terrain = is_lone_terrain ? last : NULL;
}

/* Where there is no ground, it gives the fog's level. */
static void find_grounds(const ChunkHeights *grounds, const ObstacleList *obstacles) {
    clear_chunk_heights(grounds);
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        if (is_fog_ground(grounds->pass, obstacle)) raise_to_top(grounds, obstacle_shape(obstacle), false);
    }
    for (size_t i = 0; i < CHUNK_CELLS; i++) {
        if (grounds->at[i] == -HUGE_VAL) grounds->at[i] = grounds->pass->fog->def.level;
    }
}

static void bound_terrain_heights(const Shape *shape, Box2 area, FogChunk *chunk) {
    const HeightRange range = terrain_range((const Terrain *)shape, cells_under(shape_cells(shape), area));
    const double rounding = 4 * PC_FLOAT_ROUNDING * maximum(fabs((double)range.low), fabs((double)range.high));
    chunk->lowest = shape->position.z + ((double)range.low - rounding);
    chunk->highest = shape->position.z + ((double)range.high + rounding);
}

static bool survey_for_exact(FogPass *pass, const ObstacleList *obstacles, CellRect cells, FogChunk *chunk) {
    const FogDef *def = &pass->fog->def;
    chunk->lowest = chunk->highest = def->level;
    if (chunk->lone_terrain) bound_terrain_heights(chunk->lone_terrain, cells_box(&def->cells, cells), chunk);
    if (chunk->lone_terrain || !chunk->has_ground) return true;

    if (!chunk->grounds) chunk->grounds = (double *)allocate(pass->cache_allocator, CHUNK_CELLS * sizeof(double));
    if (!chunk->grounds) return false;
    const ChunkHeights grounds = {pass, cells, chunk->grounds};
    find_grounds(&grounds, obstacles);
    chunk->lowest = chunk->highest = chunk->grounds[0];
    for (int row = 0; row <= cells.last_row - cells.first_row; row++) {
        for (int column = 0; column <= cells.last_column - cells.first_column; column++) {
            chunk->lowest = minimum(chunk->lowest, chunk->grounds[row * CHUNK_SIDE + column]);
            chunk->highest = maximum(chunk->highest, chunk->grounds[row * CHUNK_SIDE + column]);
        }
    }
    return true;
}

/* Whether a solid lies wholly above a storey's limit, as a ceiling does. */
static bool is_overhead(const Shape *shape, double limit) {
    const bool is_sphere = shape->type->kind == SHAPE_SPHERE;
    const double bottom = is_sphere ? shape->position.z - ((const Round *)shape)->radius : shape_bottom(shape);
    return bottom > shape_storey_limit(shape, limit);
}

static void find_obstacle_tops(const ChunkHeights *tops, const ObstacleList *obstacles) {
    const FogPass *pass = tops->pass;
    clear_chunk_heights(tops);
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        const Shape *shape = obstacle_shape(obstacle);
        if (!shape->type->top || is_see_through(obstacle) || obstacle->owner != NO_INDEX ||
            !layers_have(&pass->fog->def.blocked_by, obstacle->layer) || is_overhead(shape, pass->storey))
            continue;
        const bool is_endless = shape->height == 0 && !shape->type->faces && shape->type->kind != SHAPE_SPHERE;
        if (is_endless || !is_fog_ground(pass, obstacle)) raise_to_top(tops, shape, is_endless);
    }
}

static bool survey_for_approximate(FogPass *pass, const ObstacleList *obstacles, CellRect cells, FogChunk *chunk) {
    const FogDef *def = &pass->fog->def;
    FogScratch *scratch = pass->scratch;
    if (!ARRAY_RESERVE(fog_scratch_allocator(pass), scratch->heights, 2 * CHUNK_CELLS)) return false;
    const ChunkHeights grounds = {pass, cells, scratch->heights.at}, tops = {pass, cells, grounds.at + CHUNK_CELLS};
    find_grounds(&grounds, obstacles);
    find_obstacle_tops(&tops, obstacles);

    bool has_changed = chunk->changed_at == 0;
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        CellHeights *line = &pass->cache->heights[(size_t)row * pass->cache->stride];
        for (int column = cells.first_column; column <= cells.last_column; column++) {
            const int i = within_chunk(row) * CHUNK_SIDE + within_chunk(column);
            CellHeights cell;
            cell.ground = cell.top = height_in_cells(def, grounds.at[i]);
            if (tops.at[i] > grounds.at[i])
                cell.top = tops.at[i] == HUGE_VAL ? ENDLESS_TOP : height_in_cells(def, tops.at[i]);
            has_changed = has_changed || cell.ground != line[column].ground || cell.top != line[column].top;
            line[column] = cell;
        }
    }
    if (has_changed) chunk->changed_at = pass->cache->revision;
    return true;
}

bool pc_fog_survey_chunk(FogPass *pass, uint32_t index) {
    FogChunk *chunk = &pass->cache->chunks[index];
    const CellRect cells = cells_of_chunk(pass->fog, index);
    const Box2 area = cells_box(&pass->fog->def.cells, cells);
    const ObstacleList *obstacles = fog_obstacles(pass, area);
    if (pass->out_of_memory) return false;
    classify_ground(pass, obstacles, area, chunk);
    chunk->is_current = pass->fog->def.method == FOG_EXACT ? survey_for_exact(pass, obstacles, cells, chunk)
                                                           : survey_for_approximate(pass, obstacles, cells, chunk);
    return fog_had_memory(pass, chunk->is_current);
}
