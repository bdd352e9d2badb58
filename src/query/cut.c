#include "query/cut.h"

#include "query/sweep.h"
#include "scene/visit.h"
#include "shape/prism.h"

/* Each edge that is already in view may be a beam, and past this many a search by boxes does better than a sweep. */
#define MOST_EDGES_BEFORE_SWEEP 64

void pc_cut_flush(Cut *cut) {
    EdgeBatch *batch = &cut->batch;
    if (batch->count == 0) return;
    for (uint32_t spare = 0; spare < MOST_DOUBLES - 1; spare++)
        batch_put(batch, batch->count + spare, v2(0, 0), v2(0, 0));
    cut->taker->edges(cut, batch);
    cut->edges_taken += batch->count;
    batch->count = 0;
}

static void batch_edge(Section *section, Vec2 p, Vec2 q) { cut_edge((Cut *)section, p, q); }

static bool cut_wants(Search *search, Box2 box) {
    Cut *cut = (Cut *)search;
    pc_cut_flush(cut);
    return cut->taker->shows(cut, box);
}

void pc_cut_start(Cut *cut, const CutTaker *taker, Scene *scene, const Viewpoint *viewpoint) {
    Search search = {v3_ground(viewpoint->eye), pc_viewpoint_bounds(viewpoint), cut_wants};
    Section section = {search, viewpoint->eye.z, batch_edge, taker->disc, false, false};
    cut->section = section;
    cut->taker = taker;
    cut->scene = scene;
    cut->viewpoint = viewpoint;
    cut->slack = PC_SURFACE_SLACK * v3_largest(viewpoint->eye);
    cut->edges_taken = cut->batch.count = 0;
}

static void cut_obstacle(void *context, const Obstacle *obstacle) {
    Cut *cut = (Cut *)context;
    if (shape_reaches_level(obstacle_shape(obstacle), cut->viewpoint->eye))
        cut->taker->shape(cut, obstacle_shape(obstacle));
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
    return cut->edges_taken <= MOST_EDGES_BEFORE_SWEEP && pc_sweep_grid(cut, grid);
}

void pc_cut_scene(Cut *cut) {
    Visitor visitor = {&cut->section.search, cut, cut_obstacle, cut_wall_edge, cut_grid};
    pc_scene_visit(cut->scene, &cut->viewpoint->filter, &visitor);
    pc_cut_flush(cut);
}
