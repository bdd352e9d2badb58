/* Each sight point of each candidate becomes a ray. A batch of rays goes through these stages, each one flat loop that
 * drops the rays which fail it:
 *
 *   1. the line from the eye is tested against the scene;
 *   2. the point gets its zone and gain;
 *   3. a side point must not have poked through a wall, so the line to its target's eye is tested too;
 *   4. the game's own raycast is asked about both lines;
 *   5. in a world with darkness, the zone and gain are chosen again for the light on the point;
 *   6. see-through cover dims the gain;
 *   7. the rays of each candidate are added up. */
#include "sight/narrow_phase.h"

#include "scene/clearance.h"
#include "scene/user_raycast.h"
#include "sight/sight_points.h"

#define FEWEST_RAYS_FIRST 6 /* in a smaller batch, lines cost far more than zones, so zones are checked first */

typedef struct RayBatch {
    /* By ray. The eye and the point of each are in `lines`. */
    LineBatch lines;
    const Agent *targets[LINES_AT_ONCE];     /* NULL for a bare point */
    Vec3 side_points[LINES_AT_ONCE];         /* a side point's ray points to its own entry */
    LineIndex side_pairs[LINES_AT_ONCE / 2]; /* the first ray of each pair of side points */
    uint32_t side_pair_count;
    bool has_several_visions, checks_zones_first;

    /* The rays that have passed every stage so far, in order, and what is known of each. */
    uint32_t passed_count;
    LineIndex passed[LINES_AT_ONCE];
    const Agent *passed_observers[LINES_AT_ONCE + MAX_DOUBLES], *passed_targets[LINES_AT_ONCE + MAX_DOUBLES];
    const Vec3 *passed_points[LINES_AT_ONCE + MAX_DOUBLES];
    double gains[LINES_AT_ONCE + MAX_DOUBLES], zones[LINES_AT_ONCE + MAX_DOUBLES]; /* NO_GAIN once it has failed */
    bool pokes_through[LINES_AT_ONCE];
    double lights[LINES_AT_ONCE + MAX_DOUBLES];
    double dimmed[LINES_AT_ONCE + MAX_DOUBLES];
    uint32_t covers[LINES_AT_ONCE]; /* the index of the first obstacle that dims it */

    LineIndex chosen[LINES_AT_ONCE]; /* those of the passed rays that one stage works on */
    LineBatch side_lines;
} RayBatch;

/* The state of one call. A candidate's rays may be split between batches, so a look may be continued. */
typedef struct NarrowPass {
    const SightQuery *query;
    RayBatch *batch;
    bool is_can_see; /* ignores target layers, lose_range, light and cover, and stops at a point that counts */
    bool wants_details, lists_points;
    const Agent *observer, *target; /* of the last ray that counted */
} NarrowPass;

void pc_narrow_phase_free(NarrowPhase *phase, Allocator *allocator) {
    deallocate(allocator, phase->batch, sizeof *phase->batch);
    ARRAY_FREE(allocator, phase->looks);
    ARRAY_FREE(allocator, phase->points);
    ARRAY_FREE(allocator, phase->covers);
    pc_target_light_free(&phase->light, allocator);
}

Filter pc_sight_filter(const Scene *scene, const AgentTable *agents, const Agent *observer, const Agent *target,
                       ObstacleId bodies[2]) {
    Filter filter = {observer->vision->blocked_by, bodies, 0, OPAQUE_ONLY, ignored_by(agents, observer)};
    if (observer->body) bodies[filter.ignored_count++] = id_pool_at(&scene->pool.ids, observer->body);
    if (target && target->body) bodies[filter.ignored_count++] = id_pool_at(&scene->pool.ids, target->body);
    return filter;
}

static_assert(offsetof(Agent, eye) == 0, "the start of a ray is cast to its observer");

PC_INLINE const Agent *ray_observer(const RayBatch *batch, size_t ray) { return (const Agent *)batch->lines.from[ray]; }

PC_INLINE bool is_side_ray(const RayBatch *batch, size_t ray) {
    return batch->lines.to[ray] == &batch->side_points[ray];
}

static void set_line_bodies(const RayBatch *batch, size_t ray, LineBatch *lines, size_t line) {
    lines->bodies[0][line] = ray_observer(batch, ray)->body;
    lines->bodies[1][line] = batch->targets[ray] ? batch->targets[ray]->body : NO_INDEX;
}

/* Gives each passed ray its zone, and its gain in `gains`. `lights` is NULL for full light. */
static void choose_zones(const NarrowPass *pass, const double *lights, double *gains) {
    RayBatch *batch = pass->batch;
    const uint32_t count = batch->passed_count;
    const ZoneQuery zones = {
        batch->passed_observers, batch->passed_points, lights, pass->is_can_see ? NULL : batch->passed_targets,
        pass->query->agents,     &pass->query->seen,   gains,  batch->zones};
    for (uint32_t first = 0, end = batch->has_several_visions ? 1 : count; first < count; first = end++) {
        while (end < count && batch->passed_observers[end]->vision == batch->passed_observers[first]->vision) end++;
        pc_find_zones(&zones, first, end);
    }
}

/* Stage 2, for the rays in `passed`. */
static void find_gains(const NarrowPass *pass) {
    RayBatch *batch = pass->batch;
    const uint32_t count = batch->passed_count;
    for (uint32_t i = 0; i < count + MAX_DOUBLES; i++) {
        size_t ray = batch->passed[i < count ? i : 0];
        batch->passed_observers[i] = ray_observer(batch, ray);
        batch->passed_targets[i] = batch->targets[ray];
        batch->passed_points[i] = batch->lines.to[ray];
    }
    choose_zones(pass, NULL, batch->gains);
}

/* A shortcut before stage 1: removes from the batch the rays that stage 2 would drop. */
static void drop_rays_outside_zones(const NarrowPass *pass) {
    RayBatch *batch = pass->batch;
    LineBatch *lines = &batch->lines;
    batch->passed_count = lines->count;
    for (uint32_t ray = 0; ray < lines->count; ray++) batch->passed[ray] = (LineIndex)ray;
    find_gains(pass);
    lines->count = 0;
    for (uint32_t ray = 0; ray < batch->passed_count; ray++) {
        if (batch->gains[ray] == NO_GAIN) continue;
        uint32_t kept = lines->count++;
        if (is_side_ray(batch, ray)) batch->side_points[kept] = batch->side_points[ray];
        lines->to[kept] = is_side_ray(batch, ray) ? &batch->side_points[kept] : lines->to[ray];
        lines->from[kept] = lines->from[ray];
        batch->targets[kept] = batch->targets[ray];
    }
}

/* Stage 1. */
static bool test_eye_lines(const NarrowPass *pass) {
    RayBatch *batch = pass->batch;
    LineBatch *lines = &batch->lines;
    for (uint32_t ray = 0; ray < lines->count && lines->has_bodies; ray++) set_line_bodies(batch, ray, lines, ray);
    if (!pc_scene_test_lines(pass->query->scene, pass->query->scene_scratch, lines)) return false;
    const AgentTable *agents = pass->query->agents;
    for (uint32_t ray = 0; agents->ignored.count > 0 && ray < lines->count; ray++)
        pc_scene_retest_line(pass->query->scene, lines, ray, ignored_by(agents, ray_observer(batch, ray)));
    size_t count = 0;
    for (size_t ray = 0, end = lines->count; ray < end; ray++) {
        batch->passed[count] = (LineIndex)ray;
        count += !lines->blocked[ray];
    }
    batch->passed_count = (uint32_t)count;
    return true;
}

enum { CLEARANCE_UNKNOWN, CLEARANCE_TIGHT, CLEARANCE_FREE };

/* False if nothing is near enough to the target to stand between its eye and a side point, whoever is looking. */
PC_INLINE bool may_poke_through(const SightQuery *query, const Agent *target) {
    if (!PC_FAST_PATHS || !query->clearances) return true;
    uint8_t *clearance = &query->clearances[target - query->agents->rows.at];
    if (*clearance == CLEARANCE_UNKNOWN) {
        bool is_free =
            target->radius == 0 || pc_scene_is_clear_around(query->scene, &target->eye, target->radius, target->body);
        *clearance = is_free ? CLEARANCE_FREE : CLEARANCE_TIGHT;
    }
    return *clearance == CLEARANCE_TIGHT;
}

/* Stage 3. */
static bool test_side_lines(const NarrowPass *pass) {
    RayBatch *batch = pass->batch;
    const SightQuery query = *pass->query;
    LineBatch *lines = &batch->side_lines;
    LineIndex *chosen = batch->chosen;
    size_t count = 0;
    lines->layers = batch->lines.layers;
    lines->has_bodies = batch->lines.has_bodies;
    lines->is_sound = false;
    for (size_t i = 0, end = batch->passed_count; i < end; i++) {
        chosen[count] = (LineIndex)i;
        bool is_near_something = may_poke_through(&query, batch->passed_targets[i]);
        count += is_side_ray(batch, batch->passed[i]) & (batch->gains[i] != NO_GAIN) & is_near_something;
    }
    for (size_t line = 0; line < count; line++) {
        /* Inward, as the look travels: a point that pokes out of a one-way wall must not give its target away. */
        lines->from[line] = batch->passed_points[chosen[line]];
        lines->to[line] = &batch->passed_targets[chosen[line]]->eye;
        if (lines->has_bodies) set_line_bodies(batch, batch->passed[chosen[line]], lines, line);
    }
    lines->count = (uint32_t)count;
    if (!pc_scene_test_lines(pass->query->scene, pass->query->scene_scratch, lines)) return false;
    for (size_t line = 0; line < count; line++) {
        if (lines->blocked[line])
            pc_scene_retest_line(query.scene, lines, line,
                                 ignored_by(query.agents, batch->passed_observers[chosen[line]]));
        if (!lines->blocked[line]) continue;
        /* The game's raycast is still asked about the line from the eye, which comes first. */
        batch->pokes_through[chosen[line]] = true;
        if (!pass->query->callbacks->raycast.cast) batch->gains[chosen[line]] = NO_GAIN;
    }
    return true;
}

/* Stage 4. */
static void ask_user_raycast(NarrowPass *pass) {
    RayBatch *batch = pass->batch;
    UserRaycast raycast = pass->query->callbacks->raycast;
    for (uint32_t i = 0; i < batch->passed_count; i++) {
        const Agent *observer = batch->passed_observers[i], *target = batch->passed_targets[i];
        Vec3 point = *batch->passed_points[i];
        if (batch->gains[i] == NO_GAIN) continue;
        raycast.observer = agent_id(pass->query->agents, observer);
        raycast.target = target ? agent_id(pass->query->agents, target) : no_id();
        bool counts =
            !pc_user_raycast_blocks(&raycast, observer->eye, point) && !batch->pokes_through[i] &&
            !(target && is_side_ray(batch, batch->passed[i]) && pc_user_raycast_blocks(&raycast, target->eye, point));
        if (!counts) batch->gains[i] = NO_GAIN;
        if (counts && pass->is_can_see) batch->passed_count = i + 1;
    }
}

/* Stage 5. Only the targets of rays that still count are lit. */
static bool dim_by_darkness(const NarrowPass *pass) {
    RayBatch *batch = pass->batch;
    const uint32_t count = batch->passed_count;
    const LightingQuery lighting = lighting_query(pass->query);
    TargetLight *light = &pass->query->narrow_phase->light;
    for (uint32_t i = 0; i < count; i++) {
        if (batch->gains[i] != NO_GAIN && !pc_target_light_queue(light, &lighting, batch->passed_targets[i]))
            return false;
    }
    if (!pc_lighting_finish(&lighting)) return false;
    memset(batch->lights, 0, (count + MAX_DOUBLES) * sizeof(double));
    for (uint32_t i = 0; i < count; i++) {
        if (batch->gains[i] == NO_GAIN) continue;
        const Vec3 *own_point = is_side_ray(batch, batch->passed[i]) ? NULL : batch->passed_points[i];
        batch->lights[i] = pc_light_on_point(light, &lighting, batch->passed_targets[i], own_point);
    }
    choose_zones(pass, batch->lights, batch->dimmed);
    for (uint32_t i = 0; i < count; i++) batch->gains[i] = batch->gains[i] == NO_GAIN ? NO_GAIN : batch->dimmed[i];
    return true;
}

/* Stage 6. */
static bool dim_by_cover(const NarrowPass *pass) {
    RayBatch *batch = pass->batch;
    SceneScratch *scratch = pass->query->scene_scratch;
    LineIndex *covered = batch->chosen;
    size_t count = 0;
    for (size_t i = 0; i < batch->passed_count; i++) {
        covered[count] = (LineIndex)i;
        count += (batch->lines.cover_count[batch->passed[i]] > 0) & (batch->gains[i] != NO_GAIN);
    }
    for (const LineIndex *i = covered; i < covered + count; i++) {
        if (!pc_scene_find_cover(pass->query->scene, scratch, &batch->lines, batch->passed[*i])) return false;
        if (pass->query->agents->ignored.count > 0)
            pc_drop_ignored_cover(scratch, ignored_by(pass->query->agents, batch->passed_observers[*i]));
        batch->dimmed[*i] = dimmed_by_crossings(scratch, batch->dimmed[*i]);
        for (uint32_t j = 0; j < scratch->crossings.count && batch->covers[*i] == NO_INDEX; j++) {
            const Obstacle *cover = scratch->crossings.at[j].obstacle;
            if (cover->opacity > 0) batch->covers[*i] = cover->id.index;
        }
    }
    return true;
}

/* Stage 7. Until finish_looks, a look's strength is the sum of its dimmed gains. */
static bool add_up_rays(NarrowPass *pass, const double *dimmed) {
    const RayBatch *batch = pass->batch;
    NarrowPhase *phase = pass->query->narrow_phase;
    if (!ARRAY_RESERVE_MORE(pass->query->scene_scratch->allocator, phase->looks, batch->passed_count + 1)) return false;
    Look *looks = phase->looks.at;
    const Agent *observer = pass->observer, *target = pass->target;
    size_t count = phase->looks.count;
    for (size_t i = 0, end = batch->passed_count; i < end; i++) {
        if (batch->gains[i] == NO_GAIN) continue;
        /* Whether this ray starts a new look is too hard to predict for a branch, so an empty one is always ready. */
        Look empty = {batch->passed_observers[i], batch->passed_targets[i], 0, NO_GAIN, 0, PC_NONE, NO_INDEX};
        looks[count] = empty;
        count += (empty.observer != observer) | (empty.target != target);
        observer = empty.observer;
        target = empty.target;
        looks[count - 1].strength += dimmed[i];
        looks[count - 1].counted++;
        if (!pass->wants_details) continue;
        Look *look = &looks[count - 1];
        uint32_t zone = (uint32_t)(int32_t)batch->zones[i];
        if (batch->gains[i] > look->best_gain || (batch->gains[i] == look->best_gain && zone < look->zone))
            look->zone = zone;
        look->best_gain = maximum(batch->gains[i], look->best_gain);
        if (dimmed != batch->gains && look->cover == NO_INDEX) look->cover = batch->covers[i];
    }
    phase->looks.count = (uint32_t)count;
    pass->observer = observer;
    pass->target = target;
    return true;
}

static void finish_looks(const NarrowPhase *phase, bool has_visibility) {
    for (size_t i = 0; i < phase->looks.count; i++) {
        Look *look = &phase->looks.at[i];
        /* Both factors are then 1, and reading them would bring more of the target into the cache. */
        if (PC_FAST_PATHS && !has_visibility && look->target->extent == 0) continue;
        look->strength = look->strength / sight_point_count(look->target) * look->target->visibility;
    }
}

static PC_NOINLINE bool list_counted_points(const NarrowPass *pass) {
    const RayBatch *batch = pass->batch;
    for (uint32_t i = 0; i < batch->passed_count; i++) {
        if (batch->gains[i] == NO_GAIN) continue;
        CountedPoint counted = {*batch->passed_points[i], batch->gains[i], (uint32_t)batch->zones[i]};
        if (!ARRAY_PUSH(pass->query->scene_scratch->allocator, pass->query->narrow_phase->points, counted))
            return false;
    }
    return true;
}

/* Stages 2 to 7. */
static bool finish_clear_rays(NarrowPass *pass) {
    RayBatch *batch = pass->batch;
    const bool has_user_raycast = pass->query->callbacks->raycast.cast != NULL;
    find_gains(pass);
    if (has_user_raycast) memset(batch->pokes_through, 0, batch->passed_count * sizeof(bool));
    if (batch->side_pair_count > 0 && !test_side_lines(pass)) return false;
    if (has_user_raycast) ask_user_raycast(pass);
    if (pass->query->has_darkness && !pass->is_can_see && !dim_by_darkness(pass)) return false;
    if (pass->lists_points && !list_counted_points(pass)) return false;
    if (pass->is_can_see || !scene_has_cover(pass->query->scene)) return add_up_rays(pass, batch->gains);
    memcpy(batch->dimmed, batch->gains, batch->passed_count * sizeof(double));
    memset(batch->covers, 0, batch->passed_count * sizeof(uint32_t));
    return dim_by_cover(pass) && add_up_rays(pass, batch->dimmed);
}

/* Takes the batch through every stage, and empties it. False when memory runs out. */
static PC_NOINLINE bool run_batch(NarrowPass *pass) {
    RayBatch *batch = pass->batch;
    if (batch->lines.count == 0) return true;
    const SidePointQuery sides = {batch->side_pairs, batch->side_pair_count, batch->targets,
                                  batch->lines.from, batch->side_points,     pass->query->scene->axes};
    pc_find_many_side_points(&sides);
    if (PC_FAST_PATHS && (batch->checks_zones_first || batch->lines.count < FEWEST_RAYS_FIRST))
        drop_rays_outside_zones(pass);
    if (!test_eye_lines(pass) || (batch->passed_count > 0 && !finish_clear_rays(pass))) return false;
    batch->lines.count = 0;
    batch->side_pair_count = 0;
    batch->has_several_visions = false;
    return true;
}

PC_INLINE void set_ray(RayBatch *batch, size_t ray, const Agent *observer, const Agent *target, const Vec3 *point) {
    PC_ASSERT(ray < LINES_AT_ONCE);
    batch->targets[ray] = target;
    batch->lines.from[ray] = &observer->eye;
    batch->lines.to[ray] = point;
}

/* Adds a ray for each of the target's sight points. It leaves room for at least three more. */
PC_INLINE bool add_rays(NarrowPass *pass, const Agent *observer, const Agent *target) {
    RayBatch *batch = pass->batch;
    const Vec3 *point = own_points(target), *end = point + own_point_count(target);
    size_t count = batch->lines.count;
    for (set_ray(batch, count++, observer, target, point++); point < end;
         set_ray(batch, count++, observer, target, point++)) {
        if (count + 3 <= LINES_AT_ONCE) continue;
        batch->lines.count = (uint32_t)count;
        if (!run_batch(pass)) return false;
        if (pass->is_can_see && pass->query->narrow_phase->looks.count > 0) return true;
        count = 0;
    }
    if (target->radius > 0) {
        batch->side_pairs[batch->side_pair_count++] = (LineIndex)count;
        set_ray(batch, count, observer, target, &batch->side_points[count]);
        set_ray(batch, count + 1, observer, target, &batch->side_points[count + 1]);
        count += 2;
    }
    batch->lines.count = (uint32_t)count;
    return count + 3 <= LINES_AT_ONCE || run_batch(pass);
}

static bool begin_pass(NarrowPass *pass, const SightQuery *query, bool is_can_see, bool wants_details) {
    NarrowPhase *phase = query->narrow_phase;
    if (!phase->batch) phase->batch = (RayBatch *)allocate(query->scene_scratch->allocator, sizeof(RayBatch));
    if (!phase->batch) return false;
    NarrowPass fresh = {query, phase->batch, is_can_see, wants_details, false, NULL, NULL};
    *pass = fresh;
    phase->looks.count = 0;
    phase->batch->lines.count = 0;
    phase->batch->lines.has_bodies = query->agents->body_count > 0;
    phase->batch->lines.is_sound = false;
    phase->batch->side_pair_count = 0;
    return true;
}

/* The rays of one batch are blocked by the same layers. */
static bool switch_vision(NarrowPass *pass, const Vision *vision) {
    RayBatch *batch = pass->batch;
    PC_ASSERT(vision);
    if (batch->lines.count > 0 && !layers_are_alike(&batch->lines.layers, &vision->blocked_by) && !run_batch(pass))
        return false;
    batch->has_several_visions = batch->lines.count > 0;
    batch->lines.layers = vision->blocked_by;
    /* The broad phase culls such zones only loosely. */
    batch->checks_zones_first = vision->has_vertical_fov || vision->has_zone_targets;
    return true;
}

bool pc_look_at(const SightQuery *query, const uint32_t *observers, const uint32_t *targets, uint32_t count,
                bool wants_details) {
    NarrowPass pass;
    if (!begin_pass(&pass, query, false, wants_details)) return false;
    RayBatch *batch = pass.batch;
    const Agent *rows = query->agents->rows.at;
    const Vision *vision = NULL;
    for (size_t i = 0; i < count; i++) {
        /* A target that is seen at its eye alone needs less work, for as long as the vision is the same and there is
         * room. */
        size_t ray = batch->lines.count;
        for (; PC_FAST_PATHS && i + 1 < count && ray + 3 < LINES_AT_ONCE; i++, ray++) {
            const Agent *observer = &rows[observers[i]], *target = &rows[targets[i]];
            if (observer->vision != vision || target->extent > 0) break;
            set_ray(batch, ray, observer, target, &target->eye);
        }
        batch->lines.count = (uint32_t)ray;
        const Agent *observer = &rows[observers[i]];
        if (observer->vision != vision && !switch_vision(&pass, vision = observer->vision)) return false;
        if (!add_rays(&pass, observer, &rows[targets[i]])) return false;
    }
    if (!run_batch(&pass)) return false;
    finish_looks(query->narrow_phase, query->agents->has_visibility);
    return true;
}

bool pc_look_closely(const SightQuery *query, const Agent *observer, const Agent *target) {
    NarrowPass pass;
    if (!begin_pass(&pass, query, false, true)) return false;
    pass.lists_points = true;
    query->narrow_phase->points.count = 0;
    if (!switch_vision(&pass, observer->vision) || !add_rays(&pass, observer, target) || !run_batch(&pass))
        return false;
    finish_looks(query->narrow_phase, query->agents->has_visibility);
    return true;
}

bool pc_can_see(const SightQuery *query, const Agent *observer, const Agent *target, const Vec3 *point, bool *can_see) {
    *can_see = false;
    if (!agent_is_observer(observer) || (target && !agent_is_active(target))) return true;
    NarrowPass pass;
    if (!begin_pass(&pass, query, true, false) || !switch_vision(&pass, observer->vision)) return false;
    if (!target) set_ray(pass.batch, pass.batch->lines.count++, observer, NULL, point);
    if ((target && !add_rays(&pass, observer, target)) || !run_batch(&pass)) return false;
    *can_see = query->narrow_phase->looks.count > 0;
    return true;
}

Sighting pc_sighting_of(const SightQuery *query, const Look *look) {
    const LightingQuery lighting = lighting_query(query);
    double light = query->has_darkness ? pc_light_on_target(&query->narrow_phase->light, &lighting, look->target) : 1;
    Sighting sighting = {look->strength, (double)look->counted / sight_point_count(look->target), light, look->zone,
                         id_pool_at(&query->scene->pool.ids, look->cover)};
    return sighting;
}

double pc_rule_factor(const SightQuery *query, const Look *look) {
    const Agent *observer = look->observer, *target = look->target;
    if (!observer->vision->has_rule) return 1;
    Vec3 offset = v3_sub(target->eye, observer->eye);
    RuleArguments arguments = {agent_id(query->agents, observer), agent_id(query->agents, target), v3_length(offset),
                               pc_angle_between(observer->forward, offset), pc_sighting_of(query, look)};
    return query->callbacks->rule(query->callbacks->raycast.user, &arguments);
}
