#include "shape/mesh/mesh.h"

#include "base/sort.h"
#include "shape/mesh/triangle.h"

/* The ground under a box of the mesh's own frame. */
static Box2 turned_bounds(const Mesh *mesh, Vec3 centre, Vec3 half) {
    Vec2 middle = v3_xy(mesh_to_world(mesh, centre)), turn = v2(fabs(mesh->turn.x), fabs(mesh->turn.y));
    Vec2 reach = v2(half.x * turn.x + half.y * turn.y, half.x * turn.y + half.y * turn.x);
    return box2(v2_sub(middle, reach), v2_add(middle, reach));
}

static void place_mesh(Shape *shape, Vec2 turn) {
    Mesh *mesh = (Mesh *)shape;
    mesh->turn = turn;
    shape->bounds = turned_bounds(mesh, mesh->centre, mesh->half);
}

/* False if the box is unused, or clear of the heights wanted. */
static bool lane_bounds(const Mesh *mesh, const MeshNode *node, int lane, const FaceSearch *faces, Box2 *bounds) {
    Vec3 low = v3(node->sides[0][0][lane], node->sides[0][1][lane], node->sides[0][2][lane]);
    Vec3 high = v3(node->sides[1][0][lane], node->sides[1][1][lane], node->sides[1][2][lane]);
    if (low.x > high.x) return false;
    double padding = 4 * PC_FLOAT_ROUNDING / mesh->scale + shape_tolerance(&mesh->shape, mesh->shape.position);
    Vec3 centre = v3_mul_add(mesh->centre, v3_add(low, high), 0.5 / mesh->scale);
    Vec3 half = v3_mul_add(v3(padding, padding, padding), v3_sub(high, low), 0.5 / mesh->scale);
    double height = mesh->shape.position.z + centre.z;
    *bounds = turned_bounds(mesh, centre, half);
    return height + half.z >= faces->bottom && height - half.z <= faces->top;
}

static void search_node(const Mesh *mesh, uint32_t parent, FaceSearch *faces) {
    MeshNode room;
    const MeshNode *node = pc_mesh_boxes(mesh, parent, &room);
    Box2 bounds[PC_BLOCK];
    SortItem order[PC_BLOCK];
    size_t count = 0;
    for (int lane = 0; lane < PC_BLOCK; lane++) {
        if (!lane_bounds(mesh, node, lane, faces, &bounds[lane])) continue;
        order[count++] = sort_item(box2_distance_squared(bounds[lane], faces->search->from), (uint64_t)lane, NULL);
    }
    sort_items(order, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t child = node->children[order[i].serial];
        if (!search_wants(faces->search, bounds[order[i].serial])) continue;
        if (!(parent & MESH_LEAF)) {
            search_node(mesh, child, faces);
            continue;
        }
        Vec3 corners[3];
        mesh_triangle(mesh, child, corners);
        if (v3_is_zero(triangle_normal(corners))) continue;
        for (int corner = 0; corner < 3; corner++) corners[corner] = mesh_to_world(mesh, corners[corner]);
        faces->face(faces, corners);
    }
}

static void mesh_faces(const Shape *shape, FaceSearch *faces) {
    search_node((const Mesh *)shape, ((const Mesh *)shape)->root, faces);
}

typedef struct Slicer {
    FaceSearch faces;
    Section *section;
    double tolerance;
} Slicer;

static void slice_triangle(FaceSearch *faces, const Vec3 corners[3]) {
    const Slicer *slicer = (const Slicer *)faces;
    Section *section = slicer->section;
    int sides[3], count = 0;
    Vec2 points[3];
    for (int i = 0; i < 3; i++) sides[i] = (corners[i].z > faces->top) - (corners[i].z < faces->bottom);
    for (int i = 0; i < 3; i++) {
        if (sides[i] == 0) points[count++] = v3_xy(corners[i]);
        if (sides[i] * sides[(i + 1) % 3] < 0)
            points[count++] = edge_at_level(corners[i], corners[(i + 1) % 3], section->level);
    }
    if (count > 0) section->edge(section, points[0], points[count - 1]);
    if (count < 3) return;
    section->edge(section, points[0], points[1]);
    section->edge(section, points[1], points[2]);
    section->eye_is_on_face |=
        pc_triangle_holds(corners, v2_at_height(section->search.from, section->level), slicer->tolerance);
}

static void section_mesh(const Shape *shape, Section *section) {
    double tolerance = shape_tolerance(shape, v2_at_height(section->search.from, section->level));
    Slicer slicer = {
        {&section->search, section->level - tolerance, section->level + tolerance, slice_triangle}, section, tolerance};
    mesh_faces(shape, &slicer.faces);
}

/* The highest of the triangles over a point, upright ones aside. */
typedef struct Summit {
    FaceSearch faces;
    Surface surface;
    double tolerance;
} Summit;

static void climb_triangle(FaceSearch *faces, const Vec3 corners[3]) {
    Summit *summit = (Summit *)faces;
    Vec2 at = faces->search->from;
    Vec3 normal = triangle_normal(corners);
    const Vec3 flat[] = {v3(corners[0].x, corners[0].y, 0), v3(corners[1].x, corners[1].y, 0),
                         v3(corners[2].x, corners[2].y, 0)};
    if (is_upright(normal) || !pc_triangle_holds(flat, v2_at_height(at, 0), summit->tolerance)) return;
    double height = corners[0].z - v2_dot(v3_xy(normal), v2_sub(at, v3_xy(corners[0]))) / normal.z;
    height = clamped(height, minimum(minimum(corners[0].z, corners[1].z), corners[2].z),
                     maximum(maximum(corners[0].z, corners[1].z), corners[2].z));
    if (height <= summit->surface.height) return;
    summit->surface.height = faces->bottom = height;
    summit->surface.normal = v3_scale(normal, normal.z > 0 ? 1 : -1);
}

static bool mesh_top(const Shape *shape, Vec2 at, Surface *surface) {
    double tolerance = shape_tolerance(shape, v2_at_height(at, 0));
    Search search = {at, box2_around(at, tolerance), NULL};
    Summit summit = {{&search, -HUGE_VAL, HUGE_VAL, climb_triangle}, {-HUGE_VAL, {0, 0, 1}}, tolerance};
    mesh_faces(shape, &summit.faces);
    *surface = summit.surface;
    return surface->height > -HUGE_VAL;
}

static const ShapeType mesh_type = {SHAPE_MESH, place_mesh, pc_trace_mesh, NULL, section_mesh, mesh_top, mesh_faces};

size_t pc_mesh_bytes(uint32_t vertex_count, uint32_t triangle_count) {
    return sizeof(Mesh) + pc_mesh_node_count(triangle_count) * sizeof(MeshNode) +
           mesh_leaf_count(triangle_count) * sizeof(MeshLeaf) + vertex_count * sizeof(Vec3) +
           (size_t)triangle_count * 3 * sizeof(uint32_t);
}

void pc_mesh_init(Mesh *mesh, uint32_t vertex_count, uint32_t triangle_count) {
    mesh->shape.type = &mesh_type;
    mesh->node_count = pc_mesh_node_count(triangle_count);
    mesh->vertex_count = vertex_count;
    mesh->triangle_count = triangle_count;
}
