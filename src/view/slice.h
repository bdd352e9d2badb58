/* Slices shapes with the horizontal plane through an eye, and passes the cross-sections to a sink as edges and discs.
 * The sinks are the envelope, for exact views, and the depth buffer, for scans. */
#ifndef PERCEPTION_VIEW_SLICE_H
#define PERCEPTION_VIEW_SLICE_H

#include "scene/scene.h"
#include "scene/scratch.h"
#include "shape/one_way.h"
#include "shape/prism.h"
#include "simd/double.h"
#include "view/open_wedges.h"
#include "view/viewpoint.h"

#define EDGE_BATCH_SIZE 32 /* so that a uint32_t has one bit per edge */

/* Edges from p to q in world coordinates, as a structure of arrays. The padding lets SIMD loads run past `count`. */
typedef struct EdgeBatch {
    double p_x[EDGE_BATCH_SIZE + MAX_DOUBLES], p_y[EDGE_BATCH_SIZE + MAX_DOUBLES];
    double q_x[EDGE_BATCH_SIZE + MAX_DOUBLES], q_y[EDGE_BATCH_SIZE + MAX_DOUBLES];
    uint32_t count;
} EdgeBatch;

typedef struct Slicer Slicer;

/* The callbacks that receive cross-sections, and report what is still visible so that the rest can be skipped. The
 * order of the cross-sections depends on the scene's indexes, and an edge may arrive more than once. */
typedef struct SliceSink {
    /* Receives a shape that the eye may be in or on. The sink must ask the shape for its section itself. Walls may
     * bypass this and arrive as edges. */
    void (*shape_at_eye)(Slicer *slicer, const Shape *shape);
    void (*edges)(Slicer *slicer, const EdgeBatch *batch);
    void (*disc)(Section *section, Vec2 centre, double radius);
    /* Whether any part of a box, relative to the eye, might be visible. */
    bool (*box_visible)(Slicer *slicer, Vec2 low, Vec2 high);
    /* Wedges that cover everything that might be visible in or beyond a ring. Rings come in order, from 0. */
    const OpenWedges *(*open_wedges)(Slicer *slicer, const CellRing *ring);
} SliceSink;

/* The state of one pass over a scene. A Slicer is the first member of its sink's state, and `section` is the first
 * member of the Slicer, so a callback can cast a pointer to either into a pointer to that state. */
struct Slicer {
    Section section;
    const SliceSink *sink;
    const Scene *scene;
    SceneScratch *scratch;
    const Viewpoint *viewpoint;
    double tolerance;  /* how near a surface the eye must be to be on it */
    int blocking_side; /* of the one-way wall that is being sliced whole */

    EdgeBatch batch; /* edges not yet passed to the sink; never left full */
};

void pc_slicer_init(Slicer *slicer, const SliceSink *sink, const Scene *scene, SceneScratch *scene_scratch,
                    const Viewpoint *viewpoint);

/* Slices the shape of one obstacle. The caller has already applied the viewpoint's filter. */
void pc_slice_shape(Slicer *slicer, const Shape *shape);

/* As pc_slice_shape, but only the edges that block from where the eye is. */
void pc_slice_one_way_wall(Slicer *slicer, const Obstacle *wall);

/* Whether an edge of a wall is at the eye's height, and blocks from where the eye is. */
static inline bool slicer_meets_edge(const Slicer *slicer, const Obstacle *obstacle, uint32_t edge) {
    const Prism *wall = (const Prism *)obstacle_shape(obstacle);
    const Vec3 eye = slicer->viewpoint->eye;
    return shape_spans_z(&wall->shape, eye) &&
           (!is_one_way(obstacle) ||
            starts_on_side(eye, prism_corners(wall)[edge], prism_edge_end(wall, edge), obstacle->blocking_side));
}

/* Emits a shape's cross-section, with no test of where the eye is. */
void pc_slice_section(Slicer *slicer, const Shape *shape);

/* Passes the batched edges to the sink. */
void pc_slicer_flush(Slicer *slicer);

/* A mask with one bit set per edge in the batch. */
PC_INLINE uint32_t edge_batch_mask(const EdgeBatch *batch) { return (uint32_t)(((uint64_t)1 << batch->count) - 1); }

PC_INLINE void edge_batch_set(EdgeBatch *batch, uint32_t index, Vec2 p, Vec2 q) {
    PC_ASSERT(index < PC_COUNT(batch->p_x));
    batch->p_x[index] = p.x;
    batch->p_y[index] = p.y;
    batch->q_x[index] = q.x;
    batch->q_y[index] = q.y;
}

PC_INLINE void slicer_add_edge(Slicer *slicer, Vec2 p, Vec2 q) {
    PC_ASSERT(slicer->batch.count < EDGE_BATCH_SIZE);
    edge_batch_set(&slicer->batch, slicer->batch.count++, p, q);
    if (slicer->batch.count == EDGE_BATCH_SIZE) pc_slicer_flush(slicer);
}

#endif
