/* Arrays that grow. Growing can fail, so callers reserve first and then commit. */
#ifndef PERCEPTION_BASE_ARRAY_H
#define PERCEPTION_BASE_ARRAY_H

#include "base/allocator.h"

/* An array of all zero bytes is a valid empty one. */
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *at;                                                                                                      \
        uint32_t count, capacity;                                                                                      \
    }

typedef ARRAY(uint32_t) IndexArray;

/* For the macros below. `items` is the address of the array's pointer. */
bool pc_array_grow(Allocator *allocator, void *items, uint32_t *capacity, size_t needed, size_t item_size);
void pc_array_release(Allocator *allocator, void *items, uint32_t *capacity, size_t item_size);

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may well be pointers */

/* Makes room for `needed` items in all. False when memory runs out, with the array unchanged. */
#define ARRAY_RESERVE(allocator, array, needed)                                                                        \
    ((size_t)(needed) <= (array).capacity ||                                                                           \
     pc_array_grow(allocator, (void *)&(array).at, &(array).capacity, needed, sizeof *(array).at))

#define ARRAY_FREE(allocator, array)                                                                                   \
    (pc_array_release(allocator, (void *)&(array).at, &(array).capacity, sizeof *(array).at), (array).count = 0)

/* NOLINTEND(bugprone-sizeof-expression) */

#define ARRAY_RESERVE_MORE(allocator, array, more) ARRAY_RESERVE(allocator, array, (size_t)(array).count + (more))

/* Appends into room that was reserved. */
#define ARRAY_PUT(array, item) (PC_ASSERT((array).count < (array).capacity), (array).at[(array).count++] = (item))

/* Replaces the items of `to`, which has room, with those of `from`. */
#define ARRAY_COPY(to, from)                                                                                           \
    (PC_ASSERT((from).count <= (to).capacity), (to).count = (from).count,                                              \
     (void)((from).count > 0 ? memcpy((to).at, (from).at, (from).count * sizeof *(from).at) : NULL))

/* Appends, or is false when memory runs out. */
#define ARRAY_PUSH(allocator, array, item) (ARRAY_RESERVE_MORE(allocator, array, 1) && (ARRAY_PUT(array, item), true))

#endif
