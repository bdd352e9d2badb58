#include "view/slice_scene.h"

#include "scene/traverse.h"
#include "shape/prism.h"
#include "view/ring_traversal.h"

static void slice_obstacle(void *context, const Obstacle *obstacle) {
    if (is_one_way(obstacle)) {
        pc_slice_one_way_wall((Slicer *)context, obstacle);
    } else {
        pc_slice_shape((Slicer *)context, obstacle_shape(obstacle));
    }
}

static void slice_wall_edge(void *context, const Obstacle *obstacle, uint32_t edge) {
    Slicer *slicer = (Slicer *)context;
    const Prism *wall = (const Prism *)obstacle_shape(obstacle);
    if (slicer_meets_edge(slicer, obstacle, edge))
        slicer_add_edge(slicer, prism_corners(wall)[edge], prism_edge_end(wall, edge));
}

/* Returns false to have the scene search the grid box by box instead. */
static bool slice_grid(void *context, const Grid *grid) {
    Slicer *slicer = (Slicer *)context;
    pc_slicer_flush(slicer);
    return PC_FAST_PATHS && pc_slice_grid_by_rings(slicer, grid);
}

bool pc_slice_scene(Slicer *slicer) {
    Visitor visitor = {&slicer->section.search, slicer, slice_obstacle, slice_wall_edge, slice_grid};
    if (!pc_scene_visit(slicer->scene, slicer->scratch, &slicer->viewpoint->filter, &visitor)) return false;
    pc_slicer_flush(slicer);
    return true;
}
