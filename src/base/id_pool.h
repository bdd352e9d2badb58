/* Hands out ids, and takes them back to use their slots again. */
#ifndef PERCEPTION_BASE_ID_POOL_H
#define PERCEPTION_BASE_ID_POOL_H

#include "base/array.h"
#include "base/id.h"

typedef ARRAY(Id) IdArray;

typedef struct IdSlot {
    uint32_t generation; /* odd while the slot is in use */
    uint32_t value;      /* for the pool's owner to set; in a free slot, the next free one */
} IdSlot;

/* All zeros is an empty pool. Slot 0 is never used. */
typedef struct IdPool {
    ARRAY(IdSlot) slots;
    uint32_t first_free;
} IdPool;

/* The index of the id that will be taken next. */
static inline uint32_t id_pool_next(const IdPool *pool) {
    if (pool->first_free != NO_INDEX) return pool->first_free;
    return pool->slots.count > 0 ? pool->slots.count : 1;
}

/* Makes room to take one id. False when memory runs out. */
static inline bool id_pool_reserve(IdPool *pool, Allocator *allocator) {
    return ARRAY_RESERVE(allocator, pool->slots, (size_t)id_pool_next(pool) + 1);
}

static inline Id id_pool_at(const IdPool *pool, uint32_t index) {
    if (index == NO_INDEX) return no_id();
    PC_ASSERT(index < pool->slots.count && pool->slots.at[index].generation % 2 == 1);
    Id id = {index, pool->slots.at[index].generation};
    return id;
}

static inline Id id_pool_take(IdPool *pool, uint32_t value) {
    uint32_t index = id_pool_next(pool);
    IdSlot unused = {0, NO_INDEX};
    while (pool->slots.count <= index) ARRAY_PUT(pool->slots, unused);
    IdSlot *slot = &pool->slots.at[index];
    pool->first_free = slot->value;
    slot->generation++;
    slot->value = value;
    return id_pool_at(pool, index);
}

/* Whether the id is in use. */
static inline bool id_pool_has(const IdPool *pool, Id id) {
    return id.index != NO_INDEX && id.index < pool->slots.count && pool->slots.at[id.index].generation == id.generation;
}

/* Whether any id with this index is in use. */
static inline bool id_pool_is_used(const IdPool *pool, uint32_t index) {
    return index < pool->slots.count && pool->slots.at[index].generation % 2 == 1;
}

static inline void id_pool_release(IdPool *pool, Id id) {
    PC_ASSERT(id_pool_has(pool, id));
    pool->slots.at[id.index].generation++;
    pool->slots.at[id.index].value = pool->first_free;
    pool->first_free = id.index;
}

#endif
