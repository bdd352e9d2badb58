/* The cells of a fog that one observer can see. */
#include "sense/fog_pass.h"
#include "shape/terrain/block_test.h"

/* One observer, what lies within its reach, and the cells in its zones that are waiting for a line. */
typedef struct Lookout {
    const Agent *observer;
    Vec3 eye;
    SortItem grounds[FEW_OBSTACLES];
    uint32_t ground_count;      /* may be more than are kept */
    const Shape *only_ground;   /* if that is a terrain */
    const Obstacle *terrain;    /* one under the eye that stops its sight, if any */
    const Obstacle *ignored[3]; /* bodies, and that terrain */
    Filter others;
    bool has_others; /* that stop its sight */

    Vec3 points[TERRAIN_FAN];
    uint8_t *cells[TERRAIN_FAN];
    int count;
} Lookout;

PC_INLINE Vec3 point_near(FogPass *pass, Lookout *lookout, Vec2 centre) {
    const Shape *only = lookout->only_ground;
    if (only && box2_holds(only->bounds, centre))
        return v2_at_height(centre, terrain_surface((const Terrain *)only, centre).height + pass->fog->height);
    ObstacleList few = {lookout->grounds, lookout->ground_count, FEW_OBSTACLES};
    Ground ground;
    return fog_point(pass, few.count <= FEW_OBSTACLES ? &few : fog_obstacles(pass, box2(centre, centre)), centre,
                     &ground);
}

static void post_lookout(FogPass *pass, Lookout *lookout, const Agent *observer, Box2 area) {
    lookout->observer = observer;
    lookout->eye = agent_eye(observer);
    lookout->others = pc_sight_filter(observer, NULL, lookout->ignored);
    lookout->terrain = NULL;
    lookout->has_others = false;
    lookout->ground_count = 0;
    lookout->count = 0;
    const ObstacleList *nearby = fog_obstacles(pass, box2_with(area, v3_xy(lookout->eye)));
    for (uint32_t i = 0; i < nearby->count; i++) {
        const Obstacle *obstacle = listed_obstacle(nearby, i);
        if (filter_accepts(&pass->ground, obstacle) && lookout->ground_count++ < FEW_OBSTACLES)
            lookout->grounds[lookout->ground_count - 1] = nearby->at[i];
        if (!filter_accepts(&lookout->others, obstacle)) continue;
        if (!lookout->terrain && obstacle_kind(obstacle) == SHAPE_TERRAIN &&
            box2_holds(obstacle_shape(obstacle)->bounds, v3_xy(lookout->eye))) {
            lookout->terrain = lookout->ignored[lookout->others.ignored_count++] = obstacle;
        } else {
            lookout->has_others = true;
        }
    }
    const Obstacle *only = lookout->ground_count == 1 ? (const Obstacle *)lookout->grounds[0].item : NULL;
    lookout->only_ground = only && obstacle_kind(only) == SHAPE_TERRAIN ? obstacle_shape(only) : NULL;
}

/* Marks the waiting cells that can be seen. The terrain is asked about them all at once. */
static void trace_to_cells(const FogPass *pass, Lookout *lookout) {
    Occlusion glances[TERRAIN_FAN] = {OCCLUSION_CLEAR};
    if (lookout->terrain)
        pc_terrain_test_fan((const Terrain *)obstacle_shape(lookout->terrain), lookout->eye, lookout->points,
                            lookout->count, glances);
    UserRaycast rays = pass->host->rays;
    rays.observer = lookout->observer;
    rays.target = NULL;
    bool is_all = !lookout->has_others && !rays.cast;
    for (int i = 0; i < lookout->count; i++) {
        const Vec3 *point = &lookout->points[i];
        bool seen = glances[i] == OCCLUSION_CLEAR;
        if (glances[i] == OCCLUSION_UNKNOWN) {
            seen = pc_can_see_point(pass->world, pass->host, lookout->observer, *point);
        } else if (!is_all && seen) {
            seen = !(lookout->has_others &&
                     pc_scene_blocked(&pass->world->scene, &lookout->eye, point, &lookout->others)) &&
                   !pc_user_raycast_blocks(&rays, lookout->eye, *point);
        }
        *lookout->cells[i] |= (uint8_t)(seen * FOG_SEEN_NOW);
    }
    lookout->count = 0;
}

PC_INLINE void look_at_cell(FogPass *pass, Lookout *lookout, int column, int row) {
    const Agent *observer = lookout->observer;
    Vec3 point = point_near(pass, lookout, fog_centre(pass->fog, column, row));
    double gain = 0;
    if (vision_best_zone(observer->vision, observer->forward, v3_sub(point, lookout->eye), false, &gain) == PC_NONE)
        return;
    lookout->points[lookout->count] = point;
    lookout->cells[lookout->count] = fog_cell(pass->fog, column, row);
    if (++lookout->count == TERRAIN_FAN) trace_to_cells(pass, lookout);
}

void pc_fog_reveal(FogPass *pass, const Agent *observer) {
    const GridLayout *cells = &pass->fog->cells;
    const Vision *vision = observer->vision;
    Vec2 eye = v3_xy(observer->position);
    double reach = with_tolerance(with_tolerance(maximum(vision->reach, vision->all_round))) +
                   PC_SURFACE_EPSILON * v2_max_abs(eye);
    if (!agent_is_active(observer) || !box2_touch(box2_around(eye, reach), cells_bounds(cells))) return;
    CellRect around = cells_under(cells, box2_around(eye, reach));
    Lookout lookout;
    post_lookout(pass, &lookout, observer, cells_box(cells, around));
    for (int row = around.first_row; row <= around.last_row; row++) {
        double aside = cells->origin.y + (row + 0.5) * cells->size - eye.y;
        if (fabs(aside) > reach) continue;
        CellRect span = cells_under(cells, box2_around(eye, sqrt(reach * reach - aside * aside)));
        for (int column = span.first_column; column <= span.last_column; column++) {
            if (!(*fog_cell(pass->fog, column, row) & FOG_SEEN_NOW)) look_at_cell(pass, &lookout, column, row);
        }
    }
    trace_to_cells(pass, &lookout);
}
