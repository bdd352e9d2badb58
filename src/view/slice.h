/* Cuts a settled scene with the level plane through an eye, from near to far. */
#ifndef PERCEPTION_VIEW_SLICE_H
#define PERCEPTION_VIEW_SLICE_H

#include "simd/double.h"
#include "view/open_wedges.h"
#include "view/viewpoint.h"
#include "scene/scene.h"

#define EDGE_BATCH_SIZE 32 /* so that a word has a bit for each */

typedef struct EdgeBatch {
    double p_x[EDGE_BATCH_SIZE + MOST_DOUBLES], p_y[EDGE_BATCH_SIZE + MOST_DOUBLES];
    double q_x[EDGE_BATCH_SIZE + MOST_DOUBLES], q_y[EDGE_BATCH_SIZE + MOST_DOUBLES];
    uint32_t count;
} EdgeBatch;

typedef struct Slicer Slicer;

/* What becomes of the cross-sections. Their order depends on the indexes, and an edge may come more than once. */
typedef struct SliceSink {
    /* A shape that the eye may be in or on, which the taker must ask for its section. Walls may skip this. */
    void (*shape_at_eye)(Slicer *slicer, const Shape *shape);
    void (*edges)(Slicer *slicer, const EdgeBatch *batch);
    void (*disc)(Section *section, Vec2 centre, double radius);
    /* Whether any of a box, measured from the eye, might be seen. */
    bool (*box_visible)(Slicer *slicer, Vec2 low, Vec2 high);
    /* Beams that cover whatever might be seen in or beyond a ring. Rings come in order, from 0. */
    const OpenWedges *(*open_wedges)(Slicer *slicer, const CellRing *ring);
} SliceSink;

/* It is the first member of its user's state, as its section is of it, so that either leads back there. */
struct Slicer {
    Section section;
    const SliceSink *sink;
    Scene *scene;
    const Viewpoint *viewpoint;
    double tolerance; /* how near the eye something must be for the eye to be on it */

    EdgeBatch batch; /* not yet taken */
};

void pc_slicer_init(Slicer *slicer, const SliceSink *sink, Scene *scene, const Viewpoint *viewpoint);
void pc_slice_scene(Slicer *slicer);

/* Cuts the shape of an obstacle that the filter takes. */
void pc_slice_shape(Slicer *slicer, const Shape *shape);

/* Hands over the edges that are waiting. */
void pc_slicer_flush(Slicer *slicer);

/* A bit for each edge of a batch. */
PC_INLINE uint32_t edge_batch_mask(const EdgeBatch *batch) { return (uint32_t)(((uint64_t)1 << batch->count) - 1); }

PC_INLINE void edge_batch_set(EdgeBatch *batch, uint32_t index, Vec2 p, Vec2 q) {
    batch->p_x[index] = p.x;
    batch->p_y[index] = p.y;
    batch->q_x[index] = q.x;
    batch->q_y[index] = q.y;
}

PC_INLINE void slicer_add_edge(Slicer *slicer, Vec2 p, Vec2 q) {
    edge_batch_set(&slicer->batch, slicer->batch.count++, p, q);
    if (slicer->batch.count == EDGE_BATCH_SIZE) pc_slicer_flush(slicer);
}

#endif
