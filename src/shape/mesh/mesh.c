/* The mesh's ShapeType: triangles, cross-sections and the top surface. Lines are traced in trace.c. */
#include "shape/mesh/mesh.h"

#include "base/sort.h"
#include "shape/mesh/trace.h"
#include "shape/mesh/triangle.h"
#include "simd/float.h"

/* The world x and y bounds of a box in local space. */
static Box2 mesh_world_bounds(const Mesh *mesh, Vec3 centre, Vec3 half) {
    Vec2 middle = v3_xy(mesh_to_world(mesh, centre)), rotation = v2(fabs(mesh->rotation.x), fabs(mesh->rotation.y));
    Vec2 extent = v2(half.x * rotation.x + half.y * rotation.y, half.x * rotation.y + half.y * rotation.x);
    return box2(v2_sub(middle, extent), v2_add(middle, extent));
}

static void transform_mesh(Shape *shape, Vec2 rotation) {
    Mesh *mesh = (Mesh *)shape;
    mesh->rotation = rotation;
    shape->bounds = mesh_world_bounds(mesh, mesh->centre, mesh->half);
}

/* Finds the world bounds of one of a node's boxes. False if it is outside the heights that the search asks
 * for. */
static bool lane_bounds(const Mesh *mesh, const MeshNode *node, int lane, const TriangleQuery *faces, Box2 *bounds) {
    Vec3 low = v3(node->sides[0][0][lane], node->sides[0][1][lane], node->sides[0][2][lane]);
    Vec3 high = v3(node->sides[1][0][lane], node->sides[1][1][lane], node->sides[1][2][lane]);
    double padding = 4 * PC_FLOAT_ROUNDING / mesh->scale + shape_tolerance(&mesh->shape, mesh->shape.position);
    Vec3 centre = v3_mul_add(mesh->centre, v3_add(low, high), 0.5 / mesh->scale);
    Vec3 half = v3_mul_add(v3(padding, padding, padding), v3_sub(high, low), 0.5 / mesh->scale);
    double height = mesh->shape.position.z + centre.z;
    *bounds = mesh_world_bounds(mesh, centre, half);
    return height + half.z >= faces->bottom && height - half.z <= faces->top;
}

/* A rectangle in BVH space. It holds no unused box of a node. */
typedef struct BvhArea {
    float low[2], high[2];
} BvhArea;

/* The rectangle around an area of the world, grown by more than the padding of any box. */
static BvhArea bvh_area_around(const Mesh *mesh, Box2 area) {
    const double tolerance = 4 * shape_tolerance(&mesh->shape, mesh->shape.position);
    const double margin = 32 * PC_FLOAT_ROUNDING / mesh->scale + tolerance;
    area = box2_intersection(area, box2_grown(mesh->shape.bounds, margin));
    const Vec2 half = v2_scale(box2_size(area), 0.5), turn = v2(fabs(mesh->rotation.x), fabs(mesh->rotation.y));
    const Vec2 extent = v2(half.x * turn.x + half.y * turn.y + margin, half.x * turn.y + half.y * turn.x + margin);
    const Vec2 middle = v2_sub(v2_unrotate(v2_sub(box2_centre(area), v3_xy(mesh->shape.position)), mesh->rotation),
                               v3_xy(mesh->centre));
    const Vec2 low = v2_scale(v2_sub(middle, extent), mesh->scale),
               high = v2_scale(v2_add(middle, extent), mesh->scale);
    const BvhArea around = {{(float)clamped(low.x, -2, 2), (float)clamped(low.y, -2, 2)},
                            {(float)clamped(high.x, -2, 2), (float)clamped(high.y, -2, 2)}};
    return around;
}

/* A bit for each of a node's boxes that overlaps the area. */
PC_INLINE uint32_t lanes_over_area(const MeshNode *node, const BvhArea *area) {
    uint32_t lanes = (1u << PC_BLOCK) - 1;
    for (int axis = 0; axis < 2; axis++) {
        uint32_t overlapping = 0;
        for (unsigned lane = 0; lane < PC_BLOCK; lane += NARROW_WIDTH) {
            overlapping |= (narrow_at_most(narrow_load(node->sides[0][axis] + lane), narrow_all(area->high[axis])) &
                            narrow_at_most(narrow_all(area->low[axis]), narrow_load(node->sides[1][axis] + lane)))
                           << lane;
        }
        lanes &= overlapping;
    }
    return lanes;
}

/* Emits the triangles under a child reference, nearest box first. Triangles of zero area are skipped. */
static void search_mesh_node(const Mesh *mesh, uint32_t parent, const BvhArea *area, TriangleQuery *faces) {
    MeshNode storage;
    const MeshNode *node = pc_mesh_boxes(mesh, parent, &storage);
    Box2 bounds[PC_BLOCK];
    SortItem order[PC_BLOCK];
    size_t count = 0;
    for (uint32_t lanes = lanes_over_area(node, area); lanes; lanes &= lanes - 1) {
        const int lane = (int)lowest_bit(lanes);
        if (!lane_bounds(mesh, node, lane, faces, &bounds[lane])) continue;
        order[count++] = sort_item(box2_distance_squared(bounds[lane], faces->search->from), (uint64_t)lane, NULL);
    }
    sort_items(order, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t child = node->children[order[i].serial];
        if (!search_wants(faces->search, bounds[order[i].serial])) continue;
        if (!(parent & MESH_LEAF)) {
            search_mesh_node(mesh, child, area, faces);
            continue;
        }
        Vec3 corners[3];
        mesh_triangle(mesh, child, corners);
        if (v3_is_zero(triangle_normal(corners))) continue;
        for (int corner = 0; corner < 3; corner++) corners[corner] = mesh_to_world(mesh, corners[corner]);
        faces->face(faces, corners);
    }
}

static void mesh_faces(const Shape *shape, TriangleQuery *faces) {
    const Mesh *mesh = (const Mesh *)shape;
    const BvhArea everywhere = {{-2, -2}, {2, 2}};
    const BvhArea area = PC_FAST_PATHS ? bvh_area_around(mesh, faces->search->area) : everywhere;
    search_mesh_node(mesh, mesh->root, &area, faces);
}

/* Turns triangles into the edges of a cross-section. A triangle that lies in the plane gives all three of its edges. */
typedef struct MeshSlicer {
    TriangleQuery faces;
    Section *section;
    double tolerance;
} MeshSlicer;

static void slice_triangle(TriangleQuery *faces, const Vec3 corners[3]) {
    const MeshSlicer *slicer = (const MeshSlicer *)faces;
    Section *section = slicer->section;
    int sides[3], count = 0;
    Vec2 points[3];
    for (int i = 0; i < 3; i++) sides[i] = (corners[i].z > faces->top) - (corners[i].z < faces->bottom);
    for (int i = 0; i < 3; i++) {
        if (sides[i] == 0) points[count++] = v3_xy(corners[i]);
        if (sides[i] * sides[(i + 1) % 3] < 0)
            points[count++] = edge_at_height(corners[i], corners[(i + 1) % 3], section->level);
    }
    if (count > 0) section->edge(section, points[0], points[count - 1]);
    if (count < 3) return;
    section->edge(section, points[0], points[1]);
    section->edge(section, points[1], points[2]);
    section->eye_is_on_face |=
        pc_triangle_contains(corners, v2_at_height(section->search.from, section->level), slicer->tolerance);
}

static void section_mesh(const Shape *shape, Section *section) {
    double tolerance = shape_tolerance(shape, v2_at_height(section->search.from, section->level));
    MeshSlicer slicer = {
        {&section->search, section->level - tolerance, section->level + tolerance, slice_triangle}, section, tolerance};
    mesh_faces(shape, &slicer.faces);
}

/* The state of a search for the highest triangle above or below a point. Vertical triangles are ignored. */
typedef struct HighestHit {
    TriangleQuery faces;
    Surface surface;
    double tolerance, max_height;
} HighestHit;

static void keep_highest_triangle(TriangleQuery *faces, const Vec3 corners[3]) {
    HighestHit *highest = (HighestHit *)faces;
    Vec2 at = faces->search->from;
    Vec3 normal = triangle_normal(corners);
    const Vec3 flat[] = {v3(corners[0].x, corners[0].y, 0), v3(corners[1].x, corners[1].y, 0),
                         v3(corners[2].x, corners[2].y, 0)};
    if (is_upright(normal) || !pc_triangle_contains(flat, v2_at_height(at, 0), highest->tolerance)) return;
    double height = corners[0].z - v2_dot(v3_xy(normal), v2_sub(at, v3_xy(corners[0]))) / normal.z;
    height = clamped(height, minimum(minimum(corners[0].z, corners[1].z), corners[2].z),
                     maximum(maximum(corners[0].z, corners[1].z), corners[2].z));
    if (height <= highest->surface.height || height > highest->max_height) return;
    if (PC_FAST_PATHS) faces->bottom = height; /* lets the search skip lower boxes */
    highest->surface.height = height;
    highest->surface.normal = v3_scale(normal, normal.z > 0 ? 1 : -1);
}

bool pc_mesh_top_up_to(const Shape *shape, Vec2 at, double max_height, Surface *surface) {
    double tolerance = shape_tolerance(shape, v2_at_height(at, 0));
    Search search = {at, box2_around(at, tolerance), NULL};
    HighestHit highest = {
        {&search, -HUGE_VAL, HUGE_VAL, keep_highest_triangle}, {-HUGE_VAL, {0, 0, 1}}, tolerance, max_height};
    if (PC_FAST_PATHS) highest.faces.top = max_height; /* lets the search skip higher boxes */
    mesh_faces(shape, &highest.faces);
    *surface = highest.surface;
    return surface->height > -HUGE_VAL;
}

typedef struct TopsOfCells {
    TriangleQuery faces;
    Search search;
    const Shape *shape;
    const GridLayout *cells;
    CellRect rect;
    double max_height, margin;
    double *heights;
    size_t stride;
} TopsOfCells;

/* The cells whose centres are in a box or within the margin of it, and perhaps some at the border of the grid. */
static CellRect cells_centred_in(const TopsOfCells *tops, Box2 box) {
    return rect_intersection(tops->rect,
                             cells_under(tops->cells, box2_grown(box, tops->margin - tops->cells->size / 2)));
}

static bool box_holds_centre(Search *search, Box2 box) {
    const CellRect rect = cells_centred_in((const TopsOfCells *)((char *)search - offsetof(TopsOfCells, search)), box);
    return rect.first_column <= rect.last_column && rect.first_row <= rect.last_row;
}

static void raise_tops_to_triangle(TriangleQuery *faces, const Vec3 corners[3]) {
    const TopsOfCells *tops = (const TopsOfCells *)faces;
    const CellRect rect =
        cells_centred_in(tops, box2_with(box2_spanning(v3_xy(corners[0]), v3_xy(corners[1])), v3_xy(corners[2])));
    for (int row = rect.first_row; row <= rect.last_row; row++) {
        double *line = tops->heights + (size_t)(row - tops->rect.first_row) * tops->stride;
        for (int column = rect.first_column; column <= rect.last_column; column++) {
            double *height = &line[column - tops->rect.first_column];
            Search search = {cells_centre(tops->cells, column, row), box2_empty(), NULL};
            const double tolerance = shape_tolerance(tops->shape, v2_at_height(search.from, 0));
            HighestHit highest = {{&search, 0, 0, NULL}, {*height, {0, 0, 1}}, tolerance, tops->max_height};
            keep_highest_triangle(&highest.faces, corners);
            *height = highest.surface.height;
        }
    }
}

void pc_mesh_raise_tops(const Shape *shape, const GridLayout *cells, CellRect rect, double max_height, double *heights,
                        size_t stride) {
    const double margin =
        8 * PC_SURFACE_EPSILON * maximum(box2_max_abs(shape->bounds), box2_max_abs(cells_bounds(cells)));
    const Box2 area = box2_grown(cells_box(cells, rect), margin);
    TopsOfCells tops = {{NULL, -HUGE_VAL, max_height, raise_tops_to_triangle},
                        {area.low, area, box_holds_centre},
                        shape,
                        cells,
                        rect,
                        max_height,
                        margin,
                        NULL,
                        stride};
    tops.faces.search = &tops.search;
    tops.heights = heights;
    mesh_faces(shape, &tops.faces);
}

static bool mesh_top(const Shape *shape, Vec2 at, Surface *surface) {
    return pc_mesh_top_up_to(shape, at, HUGE_VAL, surface);
}

static const ShapeType mesh_type = {SHAPE_MESH,   transform_mesh, pc_trace_mesh, NULL,
                                    section_mesh, mesh_top,       mesh_faces};

size_t pc_mesh_bytes(uint32_t vertex_count, uint32_t triangle_count) {
    return sizeof(Mesh) + pc_mesh_node_count(triangle_count) * sizeof(MeshNode) +
           mesh_leaf_count(triangle_count) * sizeof(MeshLeaf) + vertex_count * sizeof(Vec3) +
           (size_t)triangle_count * 3 * sizeof(uint32_t);
}

void pc_mesh_init(Mesh *mesh, uint32_t vertex_count, uint32_t triangle_count) {
    PC_ASSERT(triangle_count >= 1 && triangle_count <= PC_MAX_TRIANGLES);
    PC_ASSERT(vertex_count <= PC_MAX_VERTICES);
    mesh->shape.type = &mesh_type;
    mesh->node_count = pc_mesh_node_count(triangle_count);
    mesh->vertex_count = vertex_count;
    mesh->triangle_count = triangle_count;
}
