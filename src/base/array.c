#include "base/array.h"

/* Small arrays double, so that a running game soon stops allocating. Large ones grow by a twelfth, to waste little. */
#define DOUBLING_BYTES 16384

bool pc_array_grow(Allocator *allocator, void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed > UINT32_MAX / 4 || needed > SIZE_MAX / 4 / item_size) return false;
    size_t grown = needed + (needed * item_size < DOUBLING_BYTES ? needed + 8 : needed / 12);
    size_t old_size = *capacity * item_size;

    void *block = NULL;
    memcpy((void *)&block, items, sizeof block);
    block = allocator->resize(allocator->user, block, old_size, grown * item_size);
    if (!block) return false;
    memcpy(items, (void *)&block, sizeof block);
    allocator->bytes += grown * item_size - old_size;
    *capacity = (uint32_t)grown;
    return true;
}

void pc_array_release(Allocator *allocator, void *items, uint32_t *capacity, size_t item_size) {
    void *block = NULL, *nothing = NULL;
    memcpy((void *)&block, items, sizeof block);
    deallocate(allocator, block, *capacity * item_size);
    memcpy(items, (void *)&nothing, sizeof nothing);
    *capacity = 0;
}
