#include "placement/placement_map.h"

#include "placement/can_place.h"
#include "placement/overlap.h"
#include "placement/terrain_sites.h"

/* One map being filled in. */
typedef struct MapPass {
    const Scene *scene;
    SceneScratch *scene_scratch;
    PlacementScratch *scratch;
    const PlacementDef *def;
    const PlacementMap *map;
    Footprint padded; /* with its margin */
} MapPass;

/* An area, grown so that it holds the centre of every footprint that touches it, even after rounding. */
static Box2 area_within_reach(const Footprint *footprint, Box2 area) {
    Footprint centred = *footprint;
    centred.centre = v2(0, 0);
    Vec2 half = footprint_bounds(&centred).high;
    Box2 grown = box2(v2_sub(area.low, half), v2_add(area.high, half));
    return box2_grown(grown, 16 * PC_SURFACE_EPSILON * box2_max_abs(grown));
}

CellRect pc_sites_touching(const PlacementMap *map, CellRect among, const Footprint *footprint, Box2 area) {
    Box2 centres = box2_grown(area_within_reach(footprint, area), PC_SURFACE_EPSILON * v2_max_abs(map->cells.origin));
    Vec2 low = cells_coordinates(&map->cells, centres.low), high = cells_coordinates(&map->cells, centres.high);
    return cell_rect((int)clamped(ceil(low.x - 0.5), among.first_column, among.last_column + 1),
                     (int)clamped(ceil(low.y - 0.5), among.first_row, among.last_row + 1),
                     (int)clamped(floor(high.x - 0.5), among.first_column - 1, among.last_column),
                     (int)clamped(floor(high.y - 0.5), among.first_row - 1, among.last_row));
}

static void fill_sites(const PlacementMap *map, CellRect sites, uint8_t byte) {
    for (int row = sites.first_row; row <= sites.last_row && sites.first_column <= sites.last_column; row++)
        memset(site_byte(map, sites.first_column, row), byte, (size_t)(sites.last_column - sites.first_column) + 1);
}

/* Tests the largest and the smallest building that the heights and rounding allow. Returns the site's new byte. */
static uint8_t judge_site_collision(const Footprint *footprint, double height, SiteHeights ground, const Shape *shape,
                                    uint8_t byte) {
    /* The overlap test's own tolerance grows with the bottom's distance from 0, and is four times this. */
    double largest = maximum(box2_max_abs(footprint_bounds(footprint)), box2_max_abs(shape->bounds));
    double rounding =
        PC_SURFACE_EPSILON * (maximum(largest, fabs(ground.lowest.low)) + 4 * (ground.lowest.high - ground.lowest.low));
    Footprint larger = footprint_grown(*footprint, rounding), smaller = footprint_grown(*footprint, -rounding);
    Vec2 where;
    if (!pc_building_overlaps(&larger, ground.lowest.low - rounding, ground.highest.high + height + rounding, shape,
                              &where))
        return byte;
    double bottom = ground.lowest.high + rounding, top = ground.highest.low + height - rounding;
    return top - bottom > 16 * rounding && pc_building_overlaps(&smaller, bottom, top, shape, &where)
               ? PLACEMENT_COLLISION
               : SITE_UNSETTLED;
}

/* `terrain_sites` is NULL in a flat world. */
static void mark_collisions(const MapPass *pass, const TerrainSites *terrain_sites, CellRect block,
                            const Shape *shape) {
    const PlacementDef *def = pass->def;
    Footprint footprint = def->footprint;
    SiteHeights ground = {{def->level, def->level}, {def->level, def->level}};
    CellRect sites = pc_sites_touching(pass->map, block, &footprint, shape->bounds);
    for (int row = sites.first_row; row <= sites.last_row; row++) {
        for (int column = sites.first_column; column <= sites.last_column; column++) {
            uint8_t *byte = site_byte(pass->map, column, row);
            if (!site_may_collide(*byte)) continue;
            footprint.centre = site_centre(pass->map, column, row);
            if (terrain_sites) ground = pc_terrain_site_heights(terrain_sites, pass->scratch, column, row);
            *byte = judge_site_collision(&footprint, def->height, ground, shape, *byte);
        }
    }
}

/* Settles a block by one terrain, or as flat if `terrain` is NULL, and then lets the other obstacles change that. */
static bool settle_block(const MapPass *pass, const Obstacle *terrain, CellRect block) {
    const PlacementDef *def = pass->def;
    TerrainSites sites;
    fill_sites(pass->map, block, terrain ? SITE_UNSETTLED : PLACEMENT_OK);
    if (terrain) {
        sites.def = def;
        sites.terrain = (const Terrain *)obstacle_shape(terrain);
        sites.map = pass->map;
        sites.block = block;
        if (!pc_judge_terrain_sites(&sites, pass->scratch, pass->scene_scratch->allocator)) return false;
    }
    ObstacleList *obstacles = &pass->scratch->obstacles;
    Box2 area = area_within_reach(&pass->padded, cells_box(&pass->map->cells, block));
    if (!pc_list_obstacles(pass->scene, pass->scene_scratch, area, obstacles)) return false;
    for (uint32_t i = 0; i < obstacles->count; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        const Shape *shape = obstacle_shape(obstacle);
        if (obstacle == terrain) continue;
        if (is_ground(&def->ground, storey_limit(def->level, def->max_rise), obstacle)) {
            fill_sites(pass->map, pc_sites_touching(pass->map, block, &pass->padded, shape->bounds), SITE_UNSETTLED);
        } else if (pc_blocks_building(def, obstacle)) {
            mark_collisions(pass, terrain ? &sites : NULL, block, shape);
        }
    }
    return true;
}

static bool settle_blocks(const MapPass *pass, const Obstacle *terrain, CellRect sites) {
    for (int row = sites.first_row; row <= sites.last_row; row += SITE_BLOCK) {
        for (int column = sites.first_column; column <= sites.last_column; column += SITE_BLOCK) {
            CellRect block = cell_rect(column, row, column + SITE_BLOCK - 1, row + SITE_BLOCK - 1);
            if (block.last_column > sites.last_column) block.last_column = sites.last_column;
            if (block.last_row > sites.last_row) block.last_row = sites.last_row;
            if (!settle_block(pass, terrain, block)) return false;
        }
    }
    return true;
}

bool pc_settle_sites(const Scene *scene, SceneScratch *scene_scratch, const UserRaycast *user_raycast,
                     PlacementScratch *scratch, const PlacementDef *def, const PlacementMap *map) {
    MapPass pass = {scene, scene_scratch, scratch, def, map, footprint_grown(def->footprint, def->margin)};
    if (world_is_flat(scene, user_raycast, def)) return settle_blocks(&pass, NULL, all_sites(map));
    if (def->by_probes) return true;
    ObstacleList *near_map = &scratch->grounds;
    if (!pc_list_obstacles(scene, scene_scratch, cells_bounds(&map->cells), near_map)) return false;
    for (uint32_t i = 0; i < near_map->count; i++) {
        const Obstacle *obstacle = listed_obstacle(near_map, i);
        if (obstacle_kind(obstacle) != SHAPE_TERRAIN || !filter_accepts(&def->ground, obstacle)) continue;
        CellRect sites = pc_sites_touching(map, all_sites(map), &pass.padded, obstacle_shape(obstacle)->bounds);
        if (!settle_blocks(&pass, obstacle, sites)) return false;
    }
    return true;
}
