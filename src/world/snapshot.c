#include "world/snapshot.h"

#include "agent/saved_agents.h"
#include "agent/saved_groups.h"
#include "scene/obstacle_state.h"
#include "world/edits.h"

/* A field of World: where it is, and its size or that of its items. */
typedef struct WorldField {
    size_t offset, size;
} WorldField;

/* clang-format off */
#define WORLD_VALUE(field) {offsetof(World, field), sizeof(((World *)NULL)->field)}
#define WORLD_ARRAY(field) {offsetof(World, field), sizeof(*((World *)NULL)->field.at)}

/* The state that is copied just as it is. A new field that owns no memory needs only a line in one of these lists. */
static const WorldField copied_values[] = {
    WORLD_VALUE(teams_joined),
    WORLD_VALUE(scene.next_serial),
    WORLD_VALUE(first_new_row),
    WORLD_VALUE(lights.ambient),
    WORLD_VALUE(lights.lights_made),
    WORLD_VALUE(clock),
    WORLD_VALUE(memories.free_record),
    WORLD_VALUE(memories.count),
    WORLD_VALUE(memories.were_forgotten),
    WORLD_VALUE(memories.sourceless_made),
    WORLD_VALUE(noises_heard),
};

static const WorldField copied_arrays[] = {
    WORLD_ARRAY(team_ranks),
    WORLD_ARRAY(pending_release),
    WORLD_ARRAY(contacts.list),
    WORLD_ARRAY(team_sightings),
    WORLD_ARRAY(memories.records),
    WORLD_ARRAY(memories.details),
    WORLD_ARRAY(memories.changes),
    WORLD_ARRAY(noises),
    WORLD_ARRAY(events),
    WORLD_ARRAY(arrivals),
};
/* clang-format on */

typedef ARRAY(char) AnyArray;

struct Snapshot {
    Snapshot *previous, *next; /* among those of its world */
    uint32_t moment;           /* in the world's history; 0 until it is taken */
    SavedAgents agents;
    SavedGroups groups;
    ARRAY(ObstacleState) bodies;
    IndexArray ref_counts; /* alongside `pending_release` */
    ARRAY(char) values;
    AnyArray arrays[PC_COUNT(copied_arrays)];
};

static AnyArray array_in_world(const World *world, WorldField field) {
    AnyArray array;
    memcpy(&array, (const char *)world + field.offset, sizeof array);
    return array;
}

static void copy_items(AnyArray *to, const AnyArray *from, WorldField field) {
    PC_ASSERT(from->count <= to->capacity);
    if (from->count > 0) memcpy(to->at, from->at, from->count * field.size);
    to->count = from->count;
}

Snapshot *pc_snapshot_create(World *world) {
    Snapshot *snapshot = (Snapshot *)allocate(&world->allocator, sizeof(Snapshot));
    if (!snapshot) return NULL;
    PC_ZERO(*snapshot);
    snapshot->next = world->snapshots;
    if (snapshot->next) snapshot->next->previous = snapshot;
    world->snapshots = snapshot;
    return snapshot;
}

void pc_snapshot_destroy(World *world, Snapshot *snapshot) {
    Allocator *allocator = &world->allocator;
    *(snapshot->previous ? &snapshot->previous->next : &world->snapshots) = snapshot->next;
    if (snapshot->next) snapshot->next->previous = snapshot->previous;
    if (snapshot->moment != 0) pc_edits_remove_moment(world, snapshot->moment);
    pc_saved_agents_free(&snapshot->agents, allocator);
    pc_saved_groups_free(&snapshot->groups, allocator);
    ARRAY_FREE(allocator, snapshot->bodies);
    ARRAY_FREE(allocator, snapshot->ref_counts);
    ARRAY_FREE(allocator, snapshot->values);
    for (size_t i = 0; i < PC_COUNT(copied_arrays); i++) {
        AnyArray *array = &snapshot->arrays[i];
        pc_array_release(allocator, (void *)&array->at, &array->capacity, copied_arrays[i].size);
    }
    deallocate(allocator, snapshot, sizeof *snapshot);
}

static bool reserve_snapshot(World *world, Snapshot *snapshot) {
    Allocator *allocator = &world->allocator;
    size_t value_bytes = 0;
    for (size_t i = 0; i < PC_COUNT(copied_values); i++) value_bytes += copied_values[i].size;
    for (size_t i = 0; i < PC_COUNT(copied_arrays); i++) {
        AnyArray *array = &snapshot->arrays[i];
        const uint32_t count = array_in_world(world, copied_arrays[i]).count;
        if (count > array->capacity &&
            !pc_array_grow(allocator, (void *)&array->at, &array->capacity, count, copied_arrays[i].size))
            return false;
    }
    return ARRAY_RESERVE(allocator, snapshot->values, value_bytes) &&
           ARRAY_RESERVE(allocator, snapshot->bodies, world->agents.body_count) &&
           ARRAY_RESERVE(allocator, snapshot->ref_counts, world->pending_release.count) &&
           pc_reserve_saved_agents(&snapshot->agents, allocator, &world->agents) &&
           pc_reserve_saved_groups(&snapshot->groups, allocator, world->groups) &&
           pc_history_reserve_moment(&world->history, allocator);
}

static void save_bodies(const World *world, Snapshot *snapshot) {
    snapshot->bodies.count = 0;
    for (const Agent *agent = world->agents.rows.at; snapshot->bodies.count < world->agents.body_count; agent++) {
        if (agent->body == NO_INDEX) continue;
        pc_obstacle_save(obstacle_at(&world->scene.pool, agent->body), &snapshot->bodies.at[snapshot->bodies.count++]);
    }
}

bool pc_take_snapshot(World *world, Snapshot *snapshot) {
    if (!reserve_snapshot(world, snapshot)) return false;
    if (snapshot->moment != 0) pc_edits_remove_moment(world, snapshot->moment);
    snapshot->moment = pc_history_add_moment(&world->history);
    pc_save_agents(&snapshot->agents, &world->allocator, &world->agents);
    pc_save_groups(&snapshot->groups, world->groups);
    save_bodies(world, snapshot);
    snapshot->ref_counts.count = 0;
    for (uint32_t i = 0; i < world->pending_release.count; i++)
        ARRAY_PUT(snapshot->ref_counts, agent_at(&world->agents, world->pending_release.at[i])->ref_count);
    for (size_t i = 0, at = 0; i < PC_COUNT(copied_values); at += copied_values[i++].size)
        memcpy(snapshot->values.at + at, (const char *)world + copied_values[i].offset, copied_values[i].size);
    for (size_t i = 0; i < PC_COUNT(copied_arrays); i++) {
        const AnyArray array = array_in_world(world, copied_arrays[i]);
        copy_items(&snapshot->arrays[i], &array, copied_arrays[i]);
    }
    return true;
}

/* Other snapshots need what is about to be overwritten. Nothing else needs room: the world once held all that the
 * snapshot does, and its arrays and maps never shrink. */
bool pc_prepare_to_restore(World *world, const Snapshot *snapshot) {
    AgentTable *agents = &world->agents;
    uint32_t leaving = agents->rows.count - agents->holes;
    for (uint32_t row = 0; row < snapshot->agents.rows.count; row++) {
        const uint32_t index = snapshot->agents.rows.at[row].index;
        if (index == NO_INDEX) continue;
        if (agent_row(agents, index) != PC_NONE) {
            leaving--;
        } else if (!pc_before_leaving_retirement(world, agent_at(agents, index))) {
            return false;
        }
    }
    for (uint32_t i = 0; i < snapshot->bodies.count; i++) {
        if (!pc_before_obstacle_edit(world, obstacle_by_id(&world->scene.pool, snapshot->bodies.at[i].fields.id)))
            return false;
    }
    return ARRAY_RESERVE_MORE(&world->allocator, agents->retired, leaving) &&
           pc_before_undoing_edits(world, snapshot->moment);
}

static void restore_copied_fields(World *world, const Snapshot *snapshot) {
    const uint32_t teams = world->team_ranks.count;
    for (size_t i = 0, at = 0; i < PC_COUNT(copied_values); at += copied_values[i++].size)
        memcpy((char *)world + copied_values[i].offset, snapshot->values.at + at, copied_values[i].size);
    for (size_t i = 0; i < PC_COUNT(copied_arrays); i++) {
        AnyArray array = array_in_world(world, copied_arrays[i]);
        copy_items(&array, &snapshot->arrays[i], copied_arrays[i]);
        memcpy((char *)world + copied_arrays[i].offset, &array, sizeof array);
    }
    while (world->team_ranks.count < teams) ARRAY_PUT(world->team_ranks, 0); /* a team's name is never removed */
    for (uint32_t i = 0, data = 0; i < world->noises.count; i++) {
        if (world->noises.at[i].data != PC_NONE) world->noises.at[i].data = ++data;
    }
}

static void rebuild_indexes_of_agents(World *world) {
    const Agent *rows = world->agents.rows.at;
    world->proximity.is_built = false;
    pc_contacts_reindex(&world->contacts);
    pc_memories_reindex(&world->memories);
    pc_pair_map_clear(&world->team_counts);
    for (uint32_t i = 0; i < world->contacts.list.count; i++) {
        const Contact *contact = &world->contacts.list.at[i];
        pc_pair_map_add(&world->team_counts, rows[contact->target].index, contact->team, 1);
    }
    for (uint32_t i = 0; i < world->team_sightings.count; i++)
        pc_pair_map_add(&world->team_counts, world->team_sightings.at[i].target, world->team_sightings.at[i].team, 1);
}

void pc_restore_snapshot(World *world, const Snapshot *snapshot) {
    PC_ASSERT(snapshot->moment != 0);
    AgentTable *agents = &world->agents;
    for (uint32_t i = 0; i < world->pending_release.count; i++)
        agent_release(agent_at(agents, world->pending_release.at[i]));
    pc_restore_agents(agents, &world->allocator, &snapshot->agents, world->scene.axes);
    pc_undo_edits(world, snapshot->moment);
    for (uint32_t i = 0; i < snapshot->bodies.count; i++) {
        const ObstacleState *body = &snapshot->bodies.at[i];
        if (!PC_FAST_PATHS || !pc_obstacle_is_as_saved(&world->scene, body)) pc_obstacle_restore(&world->scene, body);
    }
    restore_copied_fields(world, snapshot);
    for (uint32_t i = 0; i < world->pending_release.count; i++) {
        Agent *agent = agent_at(agents, world->pending_release.at[i]);
        agent->is_released = false;
        agent->ref_count = snapshot->ref_counts.at[i];
    }
    pc_restore_groups(world->groups, &snapshot->groups, agents, world->scene.axes);
    rebuild_indexes_of_agents(world);
}
