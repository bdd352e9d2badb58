/* Owns the memory of a scene's obstacles, and finds them by id. */
#ifndef PERCEPTION_SCENE_OBSTACLE_POOL_H
#define PERCEPTION_SCENE_OBSTACLE_POOL_H

#include "base/id_pool.h"
#include "scene/obstacle.h"

/* All zeros is an empty pool. */
typedef struct ObstaclePool {
    IdPool ids;                 /* the value of a slot is its obstacle's position in `list` */
    ARRAY(Obstacle *) by_index; /* as long as the slots */
    IndexArray list;            /* three runs, each in no order: indexed, waiting to be indexed, and removed */
    uint32_t indexed_count;     /* the first run */
    uint32_t count;             /* the first two runs */
    uint32_t marked_count;      /* at the start of the last run: those that the host still holds */
} ObstaclePool;

static inline Obstacle *obstacle_at(const ObstaclePool *pool, uint32_t index) {
    PC_ASSERT(index != NO_INDEX && index < pool->ids.slots.count);
    return pool->by_index.at[index];
}

static inline Obstacle *obstacle_by_id(const ObstaclePool *pool, ObstacleId id) {
    PC_ASSERT(id_pool_has(&pool->ids, id));
    return pool->by_index.at[id.index];
}

static inline Obstacle *pool_obstacle(const ObstaclePool *pool, uint32_t position) {
    PC_ASSERT(position < pool->list.count);
    return pool->by_index.at[pool->list.at[position]];
}

static inline bool obstacle_is_indexed(const ObstaclePool *pool, const Obstacle *obstacle) {
    return pool->ids.slots.at[obstacle->id.index].value < pool->indexed_count;
}

void pc_obstacle_pool_free(ObstaclePool *pool, Allocator *allocator);

/* Adds an obstacle that waits to be indexed. It has an id, and its other fields and its Shape header are zero. The
 * caller must then initialise a shape of exactly this size. NULL when memory runs out. */
Obstacle *pc_obstacle_pool_add(ObstaclePool *pool, Allocator *allocator, size_t shape_bytes);

/* Each moves an obstacle on to the next run of the list. */
void pc_obstacle_pool_unindex(ObstaclePool *pool, const Obstacle *obstacle);
void pc_obstacle_pool_remove(ObstaclePool *pool, Obstacle *obstacle);

/* Makes a removed obstacle wait to be indexed again. No sweep is under way. */
void pc_obstacle_pool_bring_back(ObstaclePool *pool, const Obstacle *obstacle);

/* Does nothing for an obstacle that has not been removed, or is marked already. */
void pc_obstacle_pool_mark(ObstaclePool *pool, uint32_t index);

/* Frees the removed obstacles that are not marked, and clears the marks. */
void pc_obstacle_pool_sweep(ObstaclePool *pool, Allocator *allocator);

#endif
