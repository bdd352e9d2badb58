#include "placement/split_edges.h"

#include "base/trig.h"

#define DISC_SIDES 256      /* a circle is approximated by a polygon with this many sides */
#define SPHERE_GRID_SIZE 32 /* a sphere counts as flat across each square of a grid this many squares wide */

/* Receives the cross-section of one shape. */
typedef struct SplitEdgeCollector {
    Section section; /* first, so that callbacks can cast back to this struct */
    PlacementScratch *scratch;
    Allocator *allocator;
    const Footprint *footprint;
    const Shape *shape;
    double grid_spacing; /* for the edges being added */
    bool out_of_memory;
} SplitEdgeCollector;

/* Receives the triangles of one shape. */
typedef struct FaceEdgeCollector {
    TriangleQuery faces;
    SplitEdgeCollector *collector;
} FaceEdgeCollector;

static void add_split_edge(Section *section, Vec2 p, Vec2 q) {
    SplitEdgeCollector *collector = (SplitEdgeCollector *)section;
    SplitEdge edge = {footprint_to_local(collector->footprint, p), footprint_to_local(collector->footprint, q),
                      collector->shape, collector->grid_spacing};
    collector->out_of_memory |= !ARRAY_PUSH(collector->allocator, collector->scratch->split_edges, edge);
}

static void add_circle_edges(Section *section, Vec2 centre, double radius) {
    for (int i = 0; i < DISC_SIDES; i++) {
        add_split_edge(section, v2_mul_add(centre, pc_cos_sin(360.0 * i / DISC_SIDES), radius),
                       v2_mul_add(centre, pc_cos_sin(360.0 * (i + 1) / DISC_SIDES), radius));
    }
}

static void add_triangle_edges(TriangleQuery *faces, const Vec3 corners[3]) {
    Section *section = &((const FaceEdgeCollector *)faces)->collector->section;
    for (int i = 0; i < 3; i++) add_split_edge(section, v3_xy(corners[i]), v3_xy(corners[(i + 1) % 3]));
}

static void add_sphere_grid(SplitEdgeCollector *collector, Box2 box) {
    Section *section = &collector->section;
    collector->grid_spacing = v2_max_abs(box2_size(box)) / SPHERE_GRID_SIZE;
    for (int i = 0; i <= SPHERE_GRID_SIZE; i++) {
        Vec2 at = v2_mul_add(box.low, box2_size(box), (double)i / SPHERE_GRID_SIZE);
        add_split_edge(section, v2(at.x, box.low.y), v2(at.x, box.high.y));
        add_split_edge(section, v2(box.low.x, at.y), v2(box.high.x, at.y));
    }
}

bool pc_collect_split_edges(PlacementScratch *scratch, Allocator *allocator, const Footprint *footprint,
                            const Shape *shape) {
    Box2 area = footprint_bounds(footprint);
    Section section = {
        {footprint->centre, area, NULL}, shape->position.z, add_split_edge, add_circle_edges, false, true};
    SplitEdgeCollector collector = {section, scratch, allocator, footprint, shape, 0, false};
    if (shape->type->faces) {
        FaceEdgeCollector faces = {{&collector.section.search, -HUGE_VAL, HUGE_VAL, add_triangle_edges}, &collector};
        shape->type->faces(shape, &faces.faces);
    } else {
        shape->type->section(shape, &collector.section);
    }
    if (shape->type->kind == SHAPE_SPHERE) add_sphere_grid(&collector, box2_intersection(shape->bounds, area));
    return !collector.out_of_memory;
}
