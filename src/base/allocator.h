/* Where the core's memory comes from. The host supplies the function, and any request may be refused. */
#ifndef PERCEPTION_BASE_ALLOCATOR_H
#define PERCEPTION_BASE_ALLOCATOR_H

#include "base/config.h"

typedef struct Allocator {
    /* Works as lua_Alloc does: frees at size 0, and on failure returns NULL and leaves the block as it was. */
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
    size_t bytes; /* held now */
} Allocator;

/* NULL when memory runs out. The block is not cleared. */
static inline void *allocate(Allocator *allocator, size_t size) {
    PC_ASSERT(size > 0);
    void *block = allocator->resize(allocator->user, NULL, 0, size);
    if (block) allocator->bytes += size;
    return block;
}

/* `block` may be NULL. */
static inline void deallocate(Allocator *allocator, void *block, size_t size) {
    if (!block) return;
    PC_ASSERT(allocator->bytes >= size);
    allocator->resize(allocator->user, block, size, 0);
    allocator->bytes -= size;
}

#endif
