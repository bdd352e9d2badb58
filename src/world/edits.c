#include "world/edits.h"

#include "scene/obstacle_state.h"
#include "world/level_checksum.h"

#define CELLS_PER_PART 16

/* A key's `index` is that of an id, and its `part` is one of these. Each run of cells is a part of its own. */
enum { PART_OBSTACLE, PART_LIGHT, PART_RETIRED_AGENT, FIRST_CELL_PART };

/* Two values are the same if their bytes are. A value holds its sight points, or its list of layers. */
typedef struct OldValue {
    Id id; /* none if the slot was free */
    union {
        ObstacleState obstacle;
        struct {
            LightDef def;
            bool removed;
        } light;
        Agent agent;
        double cells[CELLS_PER_PART];
    } as;
} OldValue;

static const IdPool *pool_of_key(const World *world, HistoryKey key) {
    if (key.part == PART_LIGHT) return &world->lights.ids;
    return key.part == PART_RETIRED_AGENT ? &world->agents.ids : &world->scene.pool.ids;
}

static uint32_t first_cell_of(HistoryKey key) { return (key.part - FIRST_CELL_PART) * CELLS_PER_PART; }

static uint32_t cell_count_of(const Obstacle *obstacle, HistoryKey key) {
    const uint32_t left = pc_cell_count(obstacle) - first_cell_of(key);
    return left < CELLS_PER_PART ? left : CELLS_PER_PART;
}

static void read_light_value(const Light *light, OldValue *value) {
    LightDef *def = &value->as.light.def;
    memcpy(def, &light->def, sizeof *def);
    value->as.light.removed = light->removed;
    if (def->follows.index == NO_INDEX) return;
    /* Its pose is only a copy of the agent's, which any query may bring up to date. */
    def->position = def->forward = v3(0, 0, 0);
    def->heading = 0;
}

static void read_present_value(const World *world, HistoryKey key, OldValue *value) {
    const IdPool *pool = pool_of_key(world, key);
    PC_ZERO(*value);
    if (!id_pool_is_used(pool, key.index)) return;
    value->id = id_pool_at(pool, key.index);
    if (key.part == PART_OBSTACLE) {
        pc_obstacle_save(obstacle_at(&world->scene.pool, key.index), &value->as.obstacle);
    } else if (key.part == PART_LIGHT) {
        read_light_value(light_by_id(&world->lights, value->id), value);
    } else if (key.part == PART_RETIRED_AGENT) {
        memcpy(&value->as.agent, agent_at(&world->agents, key.index), sizeof(Agent));
        agent_release(&value->as.agent); /* whether the world names it is part of each snapshot */
    } else {
        const Obstacle *obstacle = obstacle_at(&world->scene.pool, key.index);
        for (uint32_t i = 0, count = cell_count_of(obstacle, key); i < count; i++)
            value->as.cells[i] = pc_cell_value(obstacle, first_cell_of(key) + i);
    }
}

static bool keep_old_value(World *world, HistoryKey key) {
    if (!history_needs_entry(&world->history, key)) return true;
    const uint32_t entry = history_next_entry(&world->history);
    if (!ARRAY_RESERVE(&world->allocator, world->old_values, (size_t)entry + 1) ||
        !pc_history_add_entry(&world->history, &world->allocator, key))
        return false;
    OldValue *value = &world->old_values.at[entry];
    read_present_value(world, key, value);
    if (key.part == PART_LIGHT) light_layers_hold(value->as.light.def.blocked_by);
    if (key.part == PART_RETIRED_AGENT) sight_points_hold(value->as.agent.sight_points);
    return true;
}

static void drop_old_value(void *user, uint32_t entry) {
    World *world = (World *)user;
    const OldValue *value = &world->old_values.at[entry];
    const uint32_t part = world->history.entries.at[entry].key.part;
    if (part == PART_LIGHT) pc_light_layers_drop(&world->allocator, value->as.light.def.blocked_by);
    if (part == PART_RETIRED_AGENT) pc_sight_points_drop(&world->allocator, value->as.agent.sight_points);
}

void pc_edits_remove_moment(World *world, uint32_t moment) {
    pc_history_remove_moment(&world->history, moment, drop_old_value, world);
}

void pc_edits_free(World *world) {
    PC_ASSERT(world->history.latest == 0);
    pc_history_free(&world->history, &world->allocator);
    ARRAY_FREE(&world->allocator, world->old_values);
}

static bool before_edit(World *world, HistoryKey key) {
    if (key.part == PART_OBSTACLE) running_sum_touch(&world->obstacle_sum, key.index);
    if (key.part == PART_LIGHT) running_sum_touch(&world->light_sum, key.index);
    return keep_old_value(world, key);
}

bool pc_before_obstacle_add(World *world) {
    return before_edit(world, history_key(id_pool_next(&world->scene.pool.ids), PART_OBSTACLE));
}

/* A body needs no old value. Snapshots from before it became one got that then, and later ones copy it. */
bool pc_before_obstacle_edit(World *world, const Obstacle *obstacle) {
    return obstacle->owner != NO_INDEX || before_edit(world, history_key(obstacle->id.index, PART_OBSTACLE));
}

bool pc_before_cell_edit(World *world, const Obstacle *obstacle, uint32_t cell) {
    return before_edit(world, history_key(obstacle->id.index, FIRST_CELL_PART + cell / CELLS_PER_PART));
}

bool pc_before_light_add(World *world) {
    return before_edit(world, history_key(id_pool_next(&world->lights.ids), PART_LIGHT));
}

bool pc_before_light_edit(World *world, LightId light) {
    return before_edit(world, history_key(light.index, PART_LIGHT));
}

bool pc_before_leaving_retirement(World *world, const Agent *agent) {
    PC_ASSERT(agent_row(&world->agents, agent->index) == PC_NONE);
    return before_edit(world, history_key(agent->index, PART_RETIRED_AGENT));
}

void pc_edit_cell(World *world, Obstacle *obstacle, uint32_t cell, double value) {
    const double before = pc_cell_value(obstacle, cell);
    pc_set_cell_value(&world->scene, obstacle, cell, value);
    pc_checksum_follow_cell(world, obstacle, cell, before);
}

/* Gives the value that a thing must take to be as an entry says, or false if it needs none. Skipping those matters: a
 * restore is itself an edit, so it would make a new entry for each, and the history would never shrink.
 *
 * The host lets no object be swept that was in the world at a snapshot. So if the entry's own object is gone, or there
 * was none, then whatever is in the slot has been added since. */
static bool find_undone_value(const World *world, const HistoryWalk *walk, OldValue *wanted) {
    const IdPool *pool = pool_of_key(world, walk->key);
    const OldValue *old = &world->old_values.at[walk->entry];
    const bool is_same_object = id_pool_has(pool, old->id);
    if (!is_same_object && (walk->key.part > PART_LIGHT || !id_pool_is_used(pool, walk->key.index))) return false;
    if (walk->key.part == PART_RETIRED_AGENT && agent_row(&world->agents, old->id.index) != PC_NONE) return false;
    OldValue present;
    read_present_value(world, walk->key, &present);
    memcpy(wanted, is_same_object ? old : &present, sizeof *wanted);
    if (!is_same_object && walk->key.part == PART_LIGHT) {
        if (present.as.light.removed) return false;
        pc_light_follow(&wanted->as.light.def, &world->agents);
        wanted->as.light.def.follows = no_id();
        wanted->as.light.removed = true;
    } else if (!is_same_object) {
        wanted->as.obstacle.fields.owner = NO_INDEX;
        wanted->as.obstacle.fields.removed = true;
    }
    return !same_bytes(wanted, &present, sizeof present);
}

bool pc_before_undoing_edits(World *world, uint32_t moment) {
    OldValue wanted;
    for (HistoryWalk walk = history_walk(&world->history, moment); pc_history_walk_next(&world->history, &walk);) {
        if (!find_undone_value(world, &walk, &wanted)) continue;
        if (!(walk.key.part == PART_OBSTACLE
                  ? pc_before_obstacle_edit(world, obstacle_by_id(&world->scene.pool, wanted.id))
                  : before_edit(world, walk.key)))
            return false;
    }
    return true;
}

static void restore_retired_agent(World *world, const OldValue *value) {
    Agent *agent = agent_by_id(&world->agents, value->id);
    sight_points_hold(value->as.agent.sight_points);
    pc_sight_points_drop(&world->allocator, agent->sight_points);
    memcpy(agent, &value->as.agent, sizeof *agent);
    if (agent->sight_points) pc_agent_place_sight_points(agent, world->scene.axes);
}

static void restore_cells(World *world, HistoryKey key, const double *cells) {
    Obstacle *obstacle = obstacle_at(&world->scene.pool, key.index);
    for (uint32_t i = 0, count = cell_count_of(obstacle, key); i < count; i++) {
        const double present = pc_cell_value(obstacle, first_cell_of(key) + i);
        if (!same_bytes(&present, &cells[i], sizeof present))
            pc_edit_cell(world, obstacle, first_cell_of(key) + i, cells[i]);
    }
}

void pc_undo_edits(World *world, uint32_t moment) {
    OldValue wanted;
    for (HistoryWalk walk = history_walk(&world->history, moment); pc_history_walk_next(&world->history, &walk);) {
        if (!find_undone_value(world, &walk, &wanted)) continue;
        if (walk.key.part == PART_OBSTACLE) {
            running_sum_touch(&world->obstacle_sum, walk.key.index);
            pc_obstacle_restore(&world->scene, &wanted.as.obstacle);
        } else if (walk.key.part == PART_LIGHT) {
            pc_light_restore(&world->lights, &world->allocator, wanted.id, &wanted.as.light.def,
                             wanted.as.light.removed);
        } else if (walk.key.part == PART_RETIRED_AGENT) {
            restore_retired_agent(world, &wanted);
        } else {
            restore_cells(world, walk.key, wanted.as.cells);
        }
    }
}
