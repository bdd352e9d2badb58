#include "view/slice.h"

#include "view/ring_traversal.h"
#include "scene/traverse.h"
#include "shape/prism.h"

void pc_cut_flush(Cut *cut) {
    EdgeBatch *batch = &cut->batch;
    if (batch->count == 0) return;
    for (uint32_t spare = 0; spare < MOST_DOUBLES - 1; spare++)
        batch_put(batch, batch->count + spare, v2(0, 0), v2(0, 0));
    cut->taker->edges(cut, batch);

    batch->count = 0;
}

static void batch_edge(Section *section, Vec2 p, Vec2 q) { cut_edge((Cut *)section, p, q); }

static bool cut_wants(Search *search, Box2 box) {
    Cut *cut = (Cut *)search;
    double margin = 16 * maximum(cut->tolerance, PC_SURFACE_EPSILON * box2_max_abs(box));
    box = box2_grown(box2(v2_sub(box.low, search->from), v2_sub(box.high, search->from)), margin);
    pc_cut_flush(cut);
    return cut->taker->shows(cut, box.low, box.high);
}

void pc_cut_start(Cut *cut, const CutTaker *taker, Scene *scene, const Viewpoint *viewpoint) {
    Search search = {v3_xy(viewpoint->eye), pc_viewpoint_bounds(viewpoint), cut_wants};
    Section section = {search, viewpoint->eye.z, batch_edge, taker->disc, false, false};
    cut->section = section;
    cut->taker = taker;
    cut->scene = scene;
    cut->viewpoint = viewpoint;
    cut->tolerance = PC_SURFACE_EPSILON * v3_max_abs(viewpoint->eye);
    cut->batch.count = 0;
}

/* The sides that face the eye, which is outside. A box's corners go from +x toward +y. */
static void cut_box(Cut *cut, const Vec2 corners[4]) {
    if (cut->batch.count + 4 >= BATCH_EDGES) pc_cut_flush(cut);
    uint32_t count = cut->batch.count;
    for (int i = 0; i < 4; i++) {
        Vec2 p = corners[i], q = corners[(i + 1) % 4];
        batch_put(&cut->batch, count, p, q);
        count += v2_cross(v2_sub(q, p), v2_sub(cut->section.search.from, p)) <= 0;
    }
    cut->batch.count = count;
}

void pc_cut_shape(Cut *cut, const Shape *shape) {
    Vec3 eye = cut->viewpoint->eye;
    if (!shape_reaches_level(shape, eye)) return;
    if (box2_distance_squared(box2_grown(shape->bounds, 16 * shape_tolerance(shape, eye)), v3_xy(eye)) == 0) {
        cut->taker->near_shape(cut, shape);
    } else if (shape->type->kind == SHAPE_BOX) {
        cut_box(cut, prism_corners((const Prism *)shape));
    } else {
        shape->type->section(shape, &cut->section);
    }
}

static void cut_obstacle(void *context, const Obstacle *obstacle) {
    pc_cut_shape((Cut *)context, obstacle_shape(obstacle));
}

static void cut_wall_edge(void *context, const Obstacle *obstacle, uint32_t edge) {
    Cut *cut = (Cut *)context;
    const Prism *wall = (const Prism *)obstacle_shape(obstacle);
    if (shape_reaches_level(&wall->shape, cut->viewpoint->eye))
        cut_edge(cut, prism_corners(wall)[edge], prism_edge_end(wall, edge));
}

static bool cut_grid(void *context, const Grid *grid) {
    Cut *cut = (Cut *)context;
    pc_cut_flush(cut);
    return pc_sweep_grid(cut, grid);
}

void pc_cut_scene(Cut *cut) {
    Visitor visitor = {&cut->section.search, cut, cut_obstacle, cut_wall_edge, cut_grid};
    pc_scene_visit(cut->scene, &cut->viewpoint->filter, &visitor);
    pc_cut_flush(cut);
}
