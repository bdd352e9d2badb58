#include "fog/reveal.h"

#include "scene/user_raycast.h"
#include "shape/terrain/terrain.h"
#include "sight/narrow_phase.h"

#define PADDED_FAN (TERRAIN_FAN + MAX_DOUBLES)

/* One observer, what lies within its reach, and the cells that are waiting for a line. */
typedef struct FogObserver {
    const Agent *agent;
    SortItem grounds[FEW_OBSTACLES];
    uint32_t ground_count;    /* may be more than are kept */
    const Shape *only_ground; /* if that is a terrain */
    const Obstacle *terrain;  /* one under the eye that stops its sight, if any */
    ObstacleId ignored[3];    /* bodies, and then that terrain */
    Filter all, others;       /* what stops its sight, with that terrain and without */
    bool has_others;

    Vec3 points[PADDED_FAN];
    uint8_t *cells[TERRAIN_FAN];
    uint32_t count, in_zones; /* the first `in_zones` are known to be in a zone */
    const Agent *zone_observers[PADDED_FAN];
    const Vec3 *zone_points[PADDED_FAN];
} FogObserver;

PC_INLINE Vec3 point_of_cell(FogPass *pass, FogObserver *observer, Vec2 centre) {
    const Shape *only = observer->only_ground;
    if (only && box2_contains(only->bounds, centre))
        return v2_at_height(centre, terrain_surface((const Terrain *)only, centre).height + pass->fog->height);
    ObstacleList few = {observer->grounds, observer->ground_count, FEW_OBSTACLES};
    Ground ground;
    return fog_point(pass, few.count <= FEW_OBSTACLES ? &few : fog_obstacles(pass, box2(centre, centre)), centre,
                     &ground);
}

static void begin_observer(FogPass *pass, FogObserver *observer, const Agent *agent, Box2 area) {
    observer->agent = agent;
    observer->all = observer->others = pc_sight_filter(pass->scene, pass->agents, agent, NULL, observer->ignored);
    observer->terrain = NULL;
    observer->has_others = false;
    observer->ground_count = observer->count = observer->in_zones = 0;
    for (int i = 0; i < PADDED_FAN; i++) {
        observer->points[i] = agent->eye;
        observer->zone_observers[i] = agent;
        observer->zone_points[i] = &observer->points[i];
    }
    const ObstacleList *nearby = fog_obstacles(pass, box2_with(area, v3_xy(agent->eye)));
    for (uint32_t i = 0; i < nearby->count; i++) {
        const Obstacle *obstacle = listed_obstacle(nearby, i);
        if (filter_accepts(&pass->ground, obstacle) && observer->ground_count++ < FEW_OBSTACLES)
            observer->grounds[observer->ground_count - 1] = nearby->at[i];
        if (!filter_accepts(&observer->all, obstacle)) continue;
        if (PC_FAST_PATHS && !observer->terrain && obstacle_kind(obstacle) == SHAPE_TERRAIN &&
            box2_contains(obstacle_shape(obstacle)->bounds, v3_xy(agent->eye))) {
            observer->terrain = obstacle;
            observer->ignored[observer->others.ignored_count++] = obstacle->id;
        } else {
            observer->has_others = true;
        }
    }
    const Obstacle *only = observer->ground_count == 1 ? (const Obstacle *)observer->grounds[0].item : NULL;
    observer->only_ground = PC_FAST_PATHS && only && obstacle_kind(only) == SHAPE_TERRAIN ? obstacle_shape(only) : NULL;
}

static void drop_cells_outside_zones(FogObserver *observer) {
    double gains[PADDED_FAN], zones[PADDED_FAN];
    const ZoneQuery query = {observer->zone_observers, observer->zone_points, NULL, NULL, NULL, NULL, gains, zones};
    uint32_t kept = observer->in_zones;
    if (kept == observer->count) return;
    pc_find_zones(&query, kept, observer->count);
    for (uint32_t i = kept; i < observer->count; i++) {
        observer->points[kept] = observer->points[i];
        observer->cells[kept] = observer->cells[i];
        kept += gains[i] != NO_GAIN;
    }
    observer->count = observer->in_zones = kept;
}

/* Marks the waiting cells that can be seen. The terrain is asked about them all at once. */
static void trace_to_cells(const FogPass *pass, FogObserver *observer) {
    const Vec3 *eye = &observer->agent->eye;
    Occlusion by_terrain[TERRAIN_FAN] = {OCCLUSION_CLEAR};
    if (observer->terrain)
        pc_terrain_test_fan((const Terrain *)obstacle_shape(observer->terrain), *eye, observer->points,
                            (int)observer->count, by_terrain);
    UserRaycast raycast = *pass->user_raycast;
    raycast.observer = agent_id(pass->agents, observer->agent);
    raycast.target = no_id();
    bool terrain_decides = !observer->has_others && !raycast.cast;
    for (uint32_t i = 0; i < observer->count; i++) {
        const Vec3 *point = &observer->points[i];
        bool seen = by_terrain[i] == OCCLUSION_CLEAR, is_unknown = by_terrain[i] == OCCLUSION_UNKNOWN;
        if (is_unknown || (!terrain_decides && seen)) {
            seen = !((is_unknown || observer->has_others) &&
                     pc_scene_blocked(pass->scene, eye, point, is_unknown ? &observer->all : &observer->others)) &&
                   !pc_user_raycast_blocks(&raycast, *eye, *point);
        }
        *observer->cells[i] |= (uint8_t)(seen * FOG_SEEN_NOW);
    }
    observer->count = observer->in_zones = 0;
}

PC_INLINE void look_at_cell(FogPass *pass, FogObserver *observer, int column, int row) {
    observer->points[observer->count] = point_of_cell(pass, observer, fog_centre(pass->fog, column, row));
    observer->cells[observer->count] = fog_cell(pass->fog, column, row);
    if (++observer->count < TERRAIN_FAN) return;
    drop_cells_outside_zones(observer);
    if (observer->count > TERRAIN_FAN - PC_BLOCK) trace_to_cells(pass, observer);
}

void pc_fog_reveal(FogPass *pass, const Agent *agent) {
    PC_ASSERT(agent_is_observer(agent));
    const GridLayout *cells = &pass->fog->cells;
    Vec2 eye = v3_xy(agent->eye);
    double reach = fog_reach(agent);
    if (!box2_overlaps(box2_around(eye, reach), cells_bounds(cells))) return;
    CellRect around = cells_under(cells, box2_around(eye, reach));
    FogObserver observer;
    begin_observer(pass, &observer, agent, cells_box(cells, around));
    for (int row = around.first_row; row <= around.last_row; row++) {
        double aside = cells->origin.y + (row + 0.5) * cells->size - eye.y;
        if (fabs(aside) > reach) continue;
        CellRect span = cells_under(cells, box2_around(eye, sqrt(reach * reach - aside * aside)));
        for (int column = span.first_column; column <= span.last_column; column++) {
            if (!(*fog_cell(pass->fog, column, row) & FOG_SEEN_NOW)) look_at_cell(pass, &observer, column, row);
        }
    }
    drop_cells_outside_zones(&observer);
    trace_to_cells(pass, &observer);
}
