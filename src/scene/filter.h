/* Filters choose which obstacles a query counts. A layer is the number of a name: see world/library.h. */
#ifndef PERCEPTION_SCENE_FILTER_H
#define PERCEPTION_SCENE_FILTER_H

#include "base/id.h"

/* A set of layers. All zeros is every layer. */
typedef struct Layers {
    const uint32_t *ids;
    uint32_t count;
    bool limited; /* to those in `ids` */
} Layers;

static inline bool layers_have(const Layers *layers, uint32_t layer) {
    if (!layers->limited) return true;
    for (uint32_t i = 0; i < layers->count; i++) {
        if (layers->ids[i] == layer) return true;
    }
    return false;
}

/* May be false for the same layers in another order. */
static inline bool layers_are_alike(const Layers *a, const Layers *b) {
    return a->limited == b->limited && a->count == b->count &&
           (a->ids == b->ids || a->count == 0 || memcmp(a->ids, b->ids, a->count * sizeof *a->ids) == 0);
}

/* The first two are for sight and light. ANY_OPACITY is for sound and placement, to which a one-way wall is a wall. */
typedef enum OpacityFilter { OPAQUE_ONLY, SEE_THROUGH_ONLY, ANY_OPACITY } OpacityFilter;

/* All zeros is every obstacle that stops sight. The caller owns the arrays. */
typedef struct Filter {
    Layers layers;
    const ObstacleId *ignored; /* may include ids that name nothing */
    uint32_t ignored_count;
    OpacityFilter opacity;
    const ObstacleId *also_ignored; /* an agent's own list, or NULL */
} Filter;

/* The list ends with an id whose index is NO_INDEX. It may be NULL. */
static inline bool ignore_list_has(const ObstacleId *list, ObstacleId obstacle) {
    for (; list && list->index != NO_INDEX; list++) {
        if (id_equal(*list, obstacle)) return true;
    }
    return false;
}

/* Whether the filter takes every opaque obstacle, and nothing else. */
static inline bool filter_is_default(const Filter *filter) {
    return !filter->layers.limited && filter->ignored_count == 0 && !filter->also_ignored &&
           filter->opacity == OPAQUE_ONLY;
}

static inline Filter opaque_filter(void) {
    Filter filter = {{NULL, 0, false}, NULL, 0, OPAQUE_ONLY, NULL};
    return filter;
}

/* See-through obstacles can be stood on too. */
static inline Filter ground_filter(Layers layers) {
    Filter filter = {layers, NULL, 0, ANY_OPACITY, NULL};
    return filter;
}

#endif
