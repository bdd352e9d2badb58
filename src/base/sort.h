/* Sorts and heaps. libc's qsort may call malloc, and orders equal items differently on each platform. */
#ifndef PERCEPTION_BASE_SORT_H
#define PERCEPTION_BASE_SORT_H

#include "base/array.h"

/* Defines `name(items, count)`, a Shell sort by `precedes(const Type *, const Type *)`. Short lists, the usual
 * case, get a plain insertion sort. */
/* NOLINTBEGIN(bugprone-macro-parentheses): Type is a type */
#define DEFINE_SORT(name, Type, precedes)                                                                              \
    static inline void name(Type *items, size_t count) {                                                               \
        size_t gap = 1;                                                                                                \
        while (gap * 12 < count) gap = gap * 3 + 1;                                                                    \
        for (; gap > 0; gap /= 3) {                                                                                    \
            for (size_t i = gap; i < count; i++) {                                                                     \
                Type item = items[i];                                                                                  \
                size_t j = i;                                                                                          \
                for (; j >= gap && precedes(&item, &items[j - gap]); j -= gap) items[j] = items[j - gap];              \
                items[j] = item;                                                                                       \
            }                                                                                                          \
        }                                                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Something to be sorted by `key`. Of equal keys, the lower `serial` comes first. */
typedef struct SortItem {
    double key;
    uint64_t serial;
    void *item;
} SortItem;

typedef ARRAY(SortItem) SortItemArray;

static inline SortItem sort_item(double key, uint64_t serial, void *item) {
    SortItem entry = {key, serial, item};
    return entry;
}

static inline bool sort_item_precedes(const SortItem *a, const SortItem *b) {
    return a->key < b->key || (a->key == b->key && a->serial < b->serial);
}

static inline bool index_precedes(const uint32_t *a, const uint32_t *b) { return *a < *b; }
static inline bool number_precedes(const double *a, const double *b) { return *a < *b; }

DEFINE_SORT(sort_items, SortItem, sort_item_precedes)
DEFINE_SORT(sort_indices, uint32_t, index_precedes)
DEFINE_SORT(sort_numbers, double, number_precedes)

/* A counting sort takes four steps:
 *
 *   1. counting_sort_begin, which is false when memory runs out;
 *   2. add 1 to counts[key] for each item;
 *   3. counting_sort_accumulate;
 *   4. from the last item to the first, put each at --counts[key].
 *
 * The items of a key then lie from counts[key] to before counts[key + 1]. */
static inline bool counting_sort_begin(IndexArray *counts, Allocator *allocator, size_t keys) {
    if (!ARRAY_RESERVE(allocator, *counts, keys + 1)) return false;
    counts->count = (uint32_t)keys + 1;
    memset(counts->at, 0, counts->count * sizeof *counts->at);
    return true;
}

static inline void counting_sort_accumulate(IndexArray *counts) {
    for (uint32_t i = 0, sum = 0, count = counts->count; i < count; i++) counts->at[i] = sum += counts->at[i];
}

static inline void sift_down(SortItem *heap, size_t count, size_t at) {
    SortItem item = heap[at];
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && sort_item_precedes(&heap[child + 1], &heap[child]);
        if (!sort_item_precedes(&heap[child], &item)) break;
        heap[at] = heap[child];
    }
    heap[at] = item;
}

/* A heap is quicker than a sort when only the first few of many items are wanted. */
static inline void make_heap(SortItem *items, size_t count) {
    for (size_t at = count / 2; at-- > 0;) sift_down(items, count, at);
}

/* Takes the first item, and leaves a heap that is one shorter. */
static inline SortItem pop_heap(SortItem *heap, size_t count) {
    PC_ASSERT(count > 0);
    SortItem first = heap[0];
    heap[0] = heap[count - 1];
    sift_down(heap, count - 1, 0);
    return first;
}

#endif
