#include "scene/obstacle_pool.h"

#include "shape/circle_sphere.h"
#include "shape/mesh/mesh.h"
#include "shape/prism.h"
#include "shape/terrain/terrain.h"
#include "shape/tiles.h"

static size_t bytes_of_shape(const Shape *shape) {
    ShapeKind kind = shape->type->kind;
    switch (kind) {
    case SHAPE_CIRCLE:
    case SHAPE_SPHERE: return sizeof(Round);
    case SHAPE_TILES: return pc_tiles_bytes(shape_cells(shape)->columns, shape_cells(shape)->rows);
    case SHAPE_TERRAIN: return pc_terrain_bytes(shape_cells(shape)->columns + 1, shape_cells(shape)->rows + 1);
    case SHAPE_MESH: return pc_mesh_bytes(((const Mesh *)shape)->vertex_count, ((const Mesh *)shape)->triangle_count);
    default: return pc_prism_bytes(kind, ((const Prism *)shape)->corner_count);
    }
}

static void free_obstacle(Allocator *allocator, Obstacle *obstacle) {
    deallocate(allocator, obstacle, sizeof(Obstacle) + bytes_of_shape(obstacle_shape(obstacle)));
}

void pc_obstacle_pool_free(ObstaclePool *pool, Allocator *allocator) {
    for (uint32_t i = 0; i < pool->list.count; i++) free_obstacle(allocator, pool_obstacle(pool, i));
    ARRAY_FREE(allocator, pool->ids.slots);
    ARRAY_FREE(allocator, pool->by_index);
    ARRAY_FREE(allocator, pool->list);
}

static void swap_into_position(ObstaclePool *pool, uint32_t index, uint32_t position) {
    IdSlot *slots = pool->ids.slots.at;
    uint32_t other = pool->list.at[position], old_position = slots[index].value;
    pool->list.at[old_position] = other;
    slots[other].value = old_position;
    pool->list.at[position] = index;
    slots[index].value = position;
}

Obstacle *pc_obstacle_pool_add(ObstaclePool *pool, Allocator *allocator, size_t shape_bytes) {
    PC_ASSERT(shape_bytes >= sizeof(Shape));
    if (!id_pool_reserve(&pool->ids, allocator) || !ARRAY_RESERVE_MORE(allocator, pool->list, 1) ||
        !ARRAY_RESERVE(allocator, pool->by_index, (size_t)id_pool_next(&pool->ids) + 1))
        return NULL;
    Obstacle *obstacle = (Obstacle *)allocate(allocator, sizeof(Obstacle) + shape_bytes);
    if (!obstacle) return NULL;
    memset(obstacle, 0, sizeof(Obstacle) + sizeof(Shape));
    obstacle->id = id_pool_take(&pool->ids, pool->list.count);
    pool->by_index.at[obstacle->id.index] = obstacle;
    ARRAY_PUT(pool->list, obstacle->id.index);
    swap_into_position(pool, obstacle->id.index, pool->count++);
    return obstacle;
}

void pc_obstacle_pool_unindex(ObstaclePool *pool, const Obstacle *obstacle) {
    PC_ASSERT(obstacle_is_indexed(pool, obstacle));
    swap_into_position(pool, obstacle->id.index, --pool->indexed_count);
}

void pc_obstacle_pool_remove(ObstaclePool *pool, Obstacle *obstacle) {
    PC_ASSERT(!obstacle_is_indexed(pool, obstacle) && !obstacle->removed);
    swap_into_position(pool, obstacle->id.index, --pool->count);
    obstacle->removed = true;
}

void pc_obstacle_pool_bring_back(ObstaclePool *pool, const Obstacle *obstacle) {
    PC_ASSERT(pool->ids.slots.at[obstacle->id.index].value >= pool->count && pool->marked_count == 0);
    swap_into_position(pool, obstacle->id.index, pool->count++);
}

void pc_obstacle_pool_mark(ObstaclePool *pool, uint32_t index) {
    if (pool->ids.slots.at[index].value < pool->count + pool->marked_count) return;
    swap_into_position(pool, index, pool->count + pool->marked_count++);
}

void pc_obstacle_pool_sweep(ObstaclePool *pool, Allocator *allocator) {
    for (; pool->list.count > pool->count + pool->marked_count; pool->list.count--) {
        Obstacle *obstacle = pool_obstacle(pool, pool->list.count - 1);
        id_pool_release(&pool->ids, obstacle->id);
        free_obstacle(allocator, obstacle);
    }
    pool->marked_count = 0;
}
