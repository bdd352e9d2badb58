#include "world/level_checksum.h"

#include "base/hash.h"
#include "scene/obstacle_state.h"
#include "shape/mesh/mesh.h"
#include "shape/prism.h"

static uint64_t hash_cell(uint32_t cell, double value) { return hash_finish(hash_number(hash_word(1, cell), value)); }

static uint64_t hash_outline(uint64_t hash, const Prism *prism) {
    for (uint32_t i = 0; i < prism->corner_count; i++)
        hash = hash_number(hash_number(hash, prism_points(prism)[i].x), prism_points(prism)[i].y);
    return hash_word(hash, prism->closed);
}

static uint64_t hash_mesh(uint64_t hash, const Mesh *mesh) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) hash = hash_vec(hash, mesh_vertices(mesh)[i]);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) hash = hash_word(hash, mesh_indices(mesh)[i]);
    return hash_word(hash, mesh->vertex_count);
}

/* Cells are summed, so that one can change without the others being read. */
static uint64_t hash_grid(uint64_t hash, const Obstacle *obstacle) {
    const GridLayout *cells = shape_cells(obstacle_shape(obstacle));
    hash = hash_number(hash_word(hash_word(hash, (uint64_t)cells->columns), (uint64_t)cells->rows), cells->size);
    for (uint32_t cell = 0, count = pc_cell_count(obstacle); cell < count; cell++)
        hash += hash_cell(cell, pc_cell_value(obstacle, cell));
    return hash;
}

/* What an ObstacleState leaves out. */
static uint64_t hash_contents(const Obstacle *obstacle) {
    const ShapeKind kind = obstacle_kind(obstacle);
    const uint64_t hash = hash_word(1, (uint64_t)kind);
    if (kind == SHAPE_WALL || kind == SHAPE_POLYGON) return hash_outline(hash, (const Prism *)obstacle_shape(obstacle));
    if (kind == SHAPE_MESH) return hash_mesh(hash, (const Mesh *)obstacle_shape(obstacle));
    return kind_is_grid(kind) ? hash_grid(hash, obstacle) : hash;
}

void pc_checksum_follow_cell(World *world, const Obstacle *obstacle, uint32_t cell, double before) {
    RunningSum *sum = &world->obstacle_sum;
    if (obstacle->id.index >= sum->terms.count) return;
    running_sum_touch(sum, obstacle->id.index);
    sum->terms.at[obstacle->id.index].contents +=
        hash_cell(cell, pc_cell_value(obstacle, cell)) - hash_cell(cell, before);
}

uint64_t pc_hash_obstacle(const World *world, const Obstacle *obstacle) {
    const SumTerm *term = &world->obstacle_sum.terms.at[obstacle->id.index];
    PC_ASSERT(term->generation == obstacle->id.generation);
    ObstacleState state;
    pc_obstacle_save(obstacle, &state);
    uint64_t hash = hash_word(term->contents, obstacle->serial);
    hash = hash_number(hash_number(hash_vec(hash, state.position), obstacle->heading), state.height);
    hash = hash_number(hash_number(hash, state.size.x), state.size.y);
    hash = hash_number(hash_number(hash, obstacle->opacity), obstacle->opacity_depth);
    hash = hash_word(hash, name_hash(&world->library->names, obstacle->layer));
    return hash_finish(hash_word(hash, (uint64_t)(obstacle->blocking_side + 1) << 1 | obstacle->enabled));
}

static uint64_t hash_obstacle_slot(const void *user, uint32_t index, SumTerm *term) {
    const World *world = (const World *)user;
    if (!id_pool_is_used(&world->scene.pool.ids, index)) return 0;
    const Obstacle *obstacle = obstacle_at(&world->scene.pool, index);
    if (obstacle->removed) return 0;
    if (term->generation != obstacle->id.generation) term->contents = hash_contents(obstacle);
    term->generation = obstacle->id.generation;
    return obstacle->owner == NO_INDEX ? pc_hash_obstacle(world, obstacle) : 0;
}

static uint64_t hash_light_slot(const void *user, uint32_t index, SumTerm *term) {
    const World *world = (const World *)user;
    const Light *light = &world->lights.slots.at[index];
    const LightDef *def = &light->def;
    (void)term;
    if (!light_is_present(light)) return 0;
    uint64_t hash = hash_word(2, light->number), layers = def->blocked_by.limited;
    if (def->follows.index == NO_INDEX) {
        hash = hash_vec(hash_number(hash_vec(hash, def->position), def->heading), def->forward);
    } else if (id_pool_has(&world->agents.ids, def->follows)) {
        hash = hash_word(hash, agent_by_id(&world->agents, def->follows)->number);
    }
    hash = hash_number(hash_number(hash_number(hash, def->range), def->fov), def->vertical_fov);
    hash = hash_number(hash_number(hash, def->brightness), def->far_gain);
    for (uint32_t i = 0; i < def->blocked_by.count; i++)
        layers += name_hash(&world->library->names, def->blocked_by.ids[i]);
    return hash_finish(hash_word(hash_word(hash, layers), def->enabled));
}

bool pc_update_level_checksum(World *world) {
    return running_sum_update(&world->obstacle_sum, &world->allocator, world->scene.pool.ids.slots.count,
                              hash_obstacle_slot, world) &&
           running_sum_update(&world->light_sum, &world->allocator, world->lights.slots.count, hash_light_slot, world);
}
