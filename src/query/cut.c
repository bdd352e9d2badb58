#include "query/cut.h"

#include "scene/visit.h"
#include "shape/prism.h"

typedef struct Cutter {
    Section *section;
    void (*take_shape)(Section *section, const Shape *shape);
    Vec3 eye;
} Cutter;

static void cut_obstacle(void *context, const Obstacle *obstacle) {
    const Cutter *cutter = (const Cutter *)context;
    if (shape_reaches_level(obstacle_shape(obstacle), cutter->eye))
        cutter->take_shape(cutter->section, obstacle_shape(obstacle));
}

static void cut_wall_edge(void *context, const Obstacle *obstacle, uint32_t edge) {
    const Cutter *cutter = (const Cutter *)context;
    const Prism *wall = (const Prism *)obstacle_shape(obstacle);
    if (shape_reaches_level(&wall->shape, cutter->eye))
        cutter->section->edge(cutter->section, prism_corners(wall)[edge], prism_edge_end(wall, edge));
}

void pc_cut_scene(Scene *scene, const Filter *filter, Section *section,
                  void (*take_shape)(Section *section, const Shape *shape)) {
    Cutter cutter = {section, take_shape, v2_at_height(section->search.from, section->level)};
    Visitor visitor = {&section->search, &cutter, cut_obstacle, cut_wall_edge};
    pc_scene_visit(scene, filter, &visitor);
}
