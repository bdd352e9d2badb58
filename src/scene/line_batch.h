/* A batch of sight lines, and what is found along each. */
#ifndef PERCEPTION_SCENE_LINE_BATCH_H
#define PERCEPTION_SCENE_LINE_BATCH_H

#include "scene/obstacle_pool.h"

#define LINES_AT_ONCE 512
#define MAX_NEARBY_COVER 4
#define COVER_UNKNOWN 0xff

typedef uint16_t LineIndex;

/* A see-through obstacle that a line may cross. */
typedef struct NearbyCover {
    uint32_t obstacle : 31;    /* its index */
    uint32_t crossed_once : 1; /* the line is known to cross just one stretch of it */
} NearbyCover;

typedef struct LineBatch {
    /* The caller sets these. */
    uint32_t count;
    Layers layers;   /* of the obstacles that count */
    bool has_bodies; /* if not, `bodies` is not read */
    bool is_sound;   /* see-through obstacles and both sides of one-way walls block too, and cover means nothing */
    const Vec3 *from[LINES_AT_ONCE], *to[LINES_AT_ONCE];
    uint32_t bodies[2][LINES_AT_ONCE]; /* the indexes of two obstacles that each line ignores, or NO_INDEX */

    /* The results. Cover means something only for a line that is not blocked. */
    uint8_t blocked[LINES_AT_ONCE];     /* true is anything but 0 */
    uint8_t cover_count[LINES_AT_ONCE]; /* COVER_UNKNOWN if the scene has to be searched again */
    NearbyCover cover[LINES_AT_ONCE][MAX_NEARBY_COVER];
} LineBatch;

/* What stops one line of a batch. `ignored` is room for its bodies. */
static inline Filter batch_line_filter(const LineBatch *batch, const ObstaclePool *pool, size_t line,
                                       ObstacleId ignored[2]) {
    Filter filter = {batch->layers, ignored, 0, batch->is_sound ? ANY_OPACITY : OPAQUE_ONLY, NULL};
    for (int end = 0; end < 2 && batch->has_bodies; end++) {
        if (batch->bodies[end][line] != NO_INDEX)
            ignored[filter.ignored_count++] = id_pool_at(&pool->ids, batch->bodies[end][line]);
    }
    return filter;
}

/* The same obstacle may be noted any number of times. */
static inline void batch_note_cover(LineBatch *batch, size_t line, const Obstacle *obstacle, bool crossed_once) {
    uint8_t count = batch->cover_count[line];
    if (count == COVER_UNKNOWN) return;
    for (uint8_t i = 0; i < count; i++) {
        if (batch->cover[line][i].obstacle == obstacle->id.index) return;
    }
    batch->cover_count[line] = count < MAX_NEARBY_COVER ? (uint8_t)(count + 1) : COVER_UNKNOWN;
    if (count == MAX_NEARBY_COVER) return;
    NearbyCover cover = {obstacle->id.index & INT32_MAX, crossed_once};
    batch->cover[line][count] = cover;
}

#endif
