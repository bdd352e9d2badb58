/* An obstacle: a shape, with the fields that queries filter by. */
#ifndef PERCEPTION_SCENE_OBSTACLE_H
#define PERCEPTION_SCENE_OBSTACLE_H

#include "scene/filter.h"
#include "shape/shape.h"

/* One block of memory that the scene owns, in which the shape follows this header. */
typedef struct Obstacle {
    uint64_t serial; /* counts from 0 in order of age, which breaks ties */
    double heading, opacity;
    double opacity_depth; /* of a solid: the depth that dims a line by `opacity`; 0 to dim once per stretch */
    ObstacleId id;
    uint32_t owner; /* the index of the agent whose body it is, or NO_INDEX */
    uint32_t layer;
    bool enabled, removed;
    int8_t blocking_side; /* of a one-way wall, as in shape/one_way.h; otherwise 0 */

    /* Where it is indexed. */
    uint8_t index_kind; /* see scene.c */
    union {
        uint32_t node;     /* in the tree */
        uint16_t cells[4]; /* in a grid: first column and row, last column and row */
    } indexed_at;
} Obstacle;

static inline Shape *obstacle_shape(const Obstacle *obstacle) { return (Shape *)(obstacle + 1); }
static inline ShapeKind obstacle_kind(const Obstacle *obstacle) { return obstacle_shape(obstacle)->type->kind; }
static inline bool is_see_through(const Obstacle *obstacle) { return obstacle->opacity < 1; }
static inline bool is_one_way(const Obstacle *obstacle) { return obstacle->blocking_side != 0; }

/* `obstacle` may be NULL. */
static inline ObstacleId obstacle_id(const Obstacle *obstacle) { return obstacle ? obstacle->id : no_id(); }

/* An area of an obstacle, with ample room for the tolerance. */
static inline Box2 with_obstacle_tolerance(const Obstacle *obstacle, Box2 area) {
    return box2_grown(area, 32 * PC_SURFACE_EPSILON * box2_max_abs(obstacle_shape(obstacle)->bounds));
}

/* A cheap summary of an obstacle's layer, and of whether it is a body. Many layers share each bit. */
typedef uint16_t LayerBits;
#define LAYER_BIT_COUNT 15
#define BODY_BIT (1u << LAYER_BIT_COUNT)

static inline LayerBits layer_bit(uint32_t layer) { return (LayerBits)(1u << layer % LAYER_BIT_COUNT); }

static inline LayerBits obstacle_layer_bits(const Obstacle *obstacle) {
    return (LayerBits)(layer_bit(obstacle->layer) | (obstacle->owner != NO_INDEX ? BODY_BIT : 0));
}

/* As filter_accepts, whatever the obstacle's opacity. */
static inline bool filter_includes(const Filter *filter, const Obstacle *obstacle) {
    for (uint32_t i = 0; i < filter->ignored_count; i++) {
        if (id_equal(filter->ignored[i], obstacle->id)) return false;
    }
    return layers_have(&filter->layers, obstacle->layer) && !ignore_list_has(filter->also_ignored, obstacle->id);
}

static inline bool filter_accepts(const Filter *filter, const Obstacle *obstacle) {
    return (filter->opacity == ANY_OPACITY || is_see_through(obstacle) == (filter->opacity == SEE_THROUGH_ONLY)) &&
           filter_includes(filter, obstacle);
}

/* Tells the trace which obstacle its next intersections are with. False if that obstacle is to be skipped. */
static inline bool trace_begin_obstacle(Trace *trace, const Filter *filter, const Obstacle *obstacle) {
    trace->owner = obstacle;
    trace->serial = obstacle->serial;
    trace->blocking_side = (int8_t)(filter->opacity == ANY_OPACITY ? 0 : obstacle->blocking_side);
    return obstacle != trace->skipped && filter_accepts(filter, obstacle);
}

static inline void obstacle_trace(const Obstacle *obstacle, Trace *trace, const Filter *filter) {
    if (trace_begin_obstacle(trace, filter, obstacle)) shape_trace(obstacle_shape(obstacle), trace);
}

#endif
