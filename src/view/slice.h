/* Cuts a settled scene with the level plane through an eye, from near to far. */
#ifndef PERCEPTION_VIEW_SLICE_H
#define PERCEPTION_VIEW_SLICE_H

#include "simd/double.h"
#include "view/open_wedges.h"
#include "view/viewpoint.h"
#include "scene/scene.h"

#define BATCH_EDGES 32 /* so that a word has a bit for each */

typedef struct EdgeBatch {
    double p_x[BATCH_EDGES + MOST_DOUBLES], p_y[BATCH_EDGES + MOST_DOUBLES];
    double q_x[BATCH_EDGES + MOST_DOUBLES], q_y[BATCH_EDGES + MOST_DOUBLES];
    uint32_t count;
} EdgeBatch;

typedef struct Cut Cut;

/* What becomes of the cross-sections. Their order depends on the indexes, and an edge may come more than once. */
typedef struct CutTaker {
    /* A shape that the eye may be in or on, which the taker must ask for its section. Walls may skip this. */
    void (*near_shape)(Cut *cut, const Shape *shape);
    void (*edges)(Cut *cut, const EdgeBatch *batch);
    void (*disc)(Section *section, Vec2 centre, double radius);
    /* Whether any of a box, measured from the eye, might be seen. */
    bool (*shows)(Cut *cut, Vec2 low, Vec2 high);
    /* Beams that cover whatever might be seen in or beyond a ring. Rings come in order, from 0. */
    const Beams *(*aim)(Cut *cut, const Ring *ring);
} CutTaker;

/* It is the first member of its user's state, as its section is of it, so that either leads back there. */
struct Cut {
    Section section;
    const CutTaker *taker;
    Scene *scene;
    const Viewpoint *viewpoint;
    double tolerance; /* how near the eye something must be for the eye to be on it */

    EdgeBatch batch; /* not yet taken */
};

void pc_cut_start(Cut *cut, const CutTaker *taker, Scene *scene, const Viewpoint *viewpoint);
void pc_cut_scene(Cut *cut);

/* Cuts the shape of an obstacle that the filter takes. */
void pc_cut_shape(Cut *cut, const Shape *shape);

/* Hands over the edges that are waiting. */
void pc_cut_flush(Cut *cut);

/* A bit for each edge of a batch. */
PC_INLINE uint32_t batch_bits(const EdgeBatch *batch) { return (uint32_t)(((uint64_t)1 << batch->count) - 1); }

PC_INLINE void batch_put(EdgeBatch *batch, uint32_t index, Vec2 p, Vec2 q) {
    batch->p_x[index] = p.x;
    batch->p_y[index] = p.y;
    batch->q_x[index] = q.x;
    batch->q_y[index] = q.y;
}

PC_INLINE void cut_edge(Cut *cut, Vec2 p, Vec2 q) {
    batch_put(&cut->batch, cut->batch.count++, p, q);
    if (cut->batch.count == BATCH_EDGES) pc_cut_flush(cut);
}

#endif
