/* An obstacle, and the filters that choose among them. */
#ifndef PERCEPTION_SCENE_OBSTACLE_H
#define PERCEPTION_SCENE_OBSTACLE_H

#include "shape/shape.h"

/* Followed in memory by its shape. Its maker owns that memory, and keeps it in place while the scene holds it. */
typedef struct Obstacle {
    uint64_t serial; /* lower is older */
    double heading, opacity;
    struct Agent *wearer; /* the agent whose body it is */
    uint32_t layer;
    uint32_t handle; /* its maker's name for it */
    bool enabled, removed;

    /* The scene's own. */
    uint8_t home;
    uint32_t last_visit;
    uint32_t rank; /* in the scene's list */
    union {
        uint32_t node;     /* in the tree */
        uint16_t cells[4]; /* in a grid: first column and row, last column and row */
    } place;
} Obstacle;

static inline Shape *obstacle_shape(const Obstacle *obstacle) { return (Shape *)(obstacle + 1); }
static inline ShapeKind obstacle_kind(const Obstacle *obstacle) { return obstacle_shape(obstacle)->type->kind; }

/* All zeros is every layer. */
typedef struct Layers {
    const uint32_t *ids;
    uint32_t count;
    bool limited;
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
           (a->count == 0 || memcmp(a->ids, b->ids, a->count * sizeof *a->ids) == 0);
}

typedef enum OpacityFilter { OPAQUE_ONLY, SEE_THROUGH_ONLY, ANY_OPACITY } OpacityFilter;

/* All zeros is every obstacle that stops sight. */
typedef struct Filter {
    Layers layers;
    const Obstacle *const *ignored;
    uint32_t ignored_count;
    OpacityFilter cover;
} Filter;

static inline bool filter_accepts(const Filter *filter, const Obstacle *obstacle) {
    if (filter->cover != ANY_OPACITY && (obstacle->opacity < 1) != (filter->cover == SEE_THROUGH_ONLY)) return false;
    for (uint32_t i = 0; i < filter->ignored_count; i++) {
        if (filter->ignored[i] == obstacle) return false;
    }
    return layers_have(&filter->layers, obstacle->layer);
}

static inline bool filter_is_plain(const Filter *filter) {
    return !filter->layers.limited && filter->ignored_count == 0 && filter->cover == OPAQUE_ONLY;
}

/* Names the obstacle whose contacts the trace is about to get. False if the filter leaves it out. */
static inline bool trace_admit(Trace *trace, const Filter *filter, const Obstacle *obstacle) {
    trace->owner = obstacle;
    trace->serial = obstacle->serial;
    return obstacle != trace->left_out && filter_accepts(filter, obstacle);
}

static inline void obstacle_trace(const Obstacle *obstacle, Trace *trace, const Filter *filter) {
    if (trace_admit(trace, filter, obstacle)) shape_trace(obstacle_shape(obstacle), trace);
}

#endif
