#include "view/slice.h"

#include "view/tile_sweep.h"

void pc_slicer_flush(Slicer *slicer) {
    EdgeBatch *batch = &slicer->batch;
    PC_ASSERT(batch->count <= EDGE_BATCH_SIZE);
    if (batch->count == 0) return;
    /* The sink's last SIMD load may read past the last edge. */
    for (uint32_t padding = 0; padding < MAX_DOUBLES - 1; padding++)
        edge_batch_set(batch, batch->count + padding, v2(0, 0), v2(0, 0));
    slicer->sink->edges(slicer, batch);
    batch->count = 0;
}

static void slicer_on_edge(Section *section, Vec2 p, Vec2 q) { slicer_add_edge((Slicer *)section, p, q); }

/* Occlusion culling. The box is grown so that nothing is culled that rounding could bring into view. */
static bool slicer_wants_box(Search *search, Box2 box) {
    Slicer *slicer = (Slicer *)search;
    if (!PC_FAST_PATHS) return true;
    double margin = 16 * maximum(slicer->tolerance, PC_SURFACE_EPSILON * box2_max_abs(box));
    box = box2_grown(box2(v2_sub(box.low, search->from), v2_sub(box.high, search->from)), margin);
    pc_slicer_flush(slicer);
    return slicer->sink->box_visible(slicer, box.low, box.high);
}

void pc_slicer_init(Slicer *slicer, const SliceSink *sink, const Scene *scene, SceneScratch *scene_scratch,
                    const Viewpoint *viewpoint) {
    Search search = {v3_xy(viewpoint->eye), pc_viewpoint_bounds(viewpoint), slicer_wants_box};
    Section section = {search, viewpoint->eye.z, slicer_on_edge, sink->disc, false, false};
    slicer->section = section;
    slicer->sink = sink;
    slicer->scene = scene;
    slicer->scratch = scene_scratch;
    slicer->viewpoint = viewpoint;
    slicer->tolerance = PC_SURFACE_EPSILON * v3_max_abs(viewpoint->eye);
    slicer->blocking_side = 0;
    slicer->batch.count = 0;
}

/* Adds only the sides of a box that face the eye, which must be outside it. The corners wind from +x toward +y. */
static void slice_box(Slicer *slicer, const Vec2 corners[4]) {
    if (slicer->batch.count + 4 >= EDGE_BATCH_SIZE) pc_slicer_flush(slicer);
    uint32_t count = slicer->batch.count;
    for (int i = 0; i < 4; i++) {
        Vec2 p = corners[i], q = corners[(i + 1) % 4];
        edge_batch_set(&slicer->batch, count, p, q);
        count += v2_cross(v2_sub(q, p), v2_sub(slicer->section.search.from, p)) <= 0;
    }
    slicer->batch.count = count;
}

void pc_slice_section(Slicer *slicer, const Shape *shape) {
    if (PC_FAST_PATHS && shape->type->kind == SHAPE_TILES && pc_sweep_tiles(slicer, (const Tiles *)shape)) return;
    shape->type->section(shape, &slicer->section);
}

void pc_slice_shape(Slicer *slicer, const Shape *shape) {
    Vec3 eye = slicer->viewpoint->eye;
    if (!shape_spans_z(shape, eye)) return;
    if (box2_distance_squared(box2_grown(shape->bounds, 16 * shape_tolerance(shape, eye)), v3_xy(eye)) == 0) {
        slicer->sink->shape_at_eye(slicer, shape);
    } else if (PC_FAST_PATHS && shape->type->kind == SHAPE_BOX) {
        slice_box(slicer, prism_corners((const Prism *)shape));
    } else {
        pc_slice_section(slicer, shape);
    }
}

static void slicer_on_one_way_edge(Section *section, Vec2 p, Vec2 q) {
    Slicer *slicer = (Slicer *)section;
    if (starts_on_side(slicer->viewpoint->eye, p, q, slicer->blocking_side)) slicer_add_edge(slicer, p, q);
}

void pc_slice_one_way_wall(Slicer *slicer, const Obstacle *wall) {
    PC_ASSERT(is_one_way(wall));
    slicer->blocking_side = (int)wall->blocking_side;
    slicer->section.edge = slicer_on_one_way_edge;
    pc_slice_shape(slicer, obstacle_shape(wall));
    slicer->section.edge = slicer_on_edge;
}
