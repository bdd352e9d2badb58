/* Builds a mesh's BVH. It splits by triangle count, not position, so nodes are full and their number is known before
 * any memory is allocated. */
#include "shape/mesh/bvh.h"

/* A triangle's centre in BVH space. The build reorders an array of these. */
typedef struct Centroid {
    float at[3];
    uint32_t triangle;
} Centroid;

size_t pc_mesh_scratch_bytes(uint32_t triangle_count) { return triangle_count * sizeof(Centroid); }

/* How many triangles each child of a node holds, except that the last may hold fewer. Always a power of eight. */
static uint32_t child_capacity(uint32_t triangle_count) {
    uint32_t capacity = 1;
    while (capacity * PC_BLOCK < triangle_count) capacity *= PC_BLOCK;
    return capacity;
}

uint32_t pc_mesh_node_count(uint32_t triangle_count) {
    if (triangle_count <= PC_BLOCK) return 0;
    uint32_t capacity = child_capacity(triangle_count);
    return 1 + triangle_count / capacity * pc_mesh_node_count(capacity) + pc_mesh_node_count(triangle_count % capacity);
}

static void measure_centroids(const Centroid *centroids, uint32_t count, double extents[3]) {
    for (int axis = 0; axis < 3; axis++) {
        float low = 2, high = -2;
        for (uint32_t i = 0; i < count; i++) {
            low = centroids[i].at[axis] < low ? centroids[i].at[axis] : low;
            high = centroids[i].at[axis] > high ? centroids[i].at[axis] : high;
        }
        extents[axis] = high - low;
    }
}

/* Quickselect (Hoare): moves the `lower` centroids that are lowest on an axis to the front. Pivots come from a fixed
 * generator, so every build is the same. */
static void select_lowest(Centroid *centroids, uint32_t count, uint32_t lower, int axis) {
    PC_ASSERT(lower < count && axis >= 0 && axis < 3);
    uint32_t seed = count;
    for (int64_t first = 0, last = (int64_t)count - 1; first < last;) {
        seed = seed * 1664525u + 1013904223u;
        float pivot = centroids[first + (int64_t)((uint64_t)seed * (uint64_t)(last - first + 1) >> 32)].at[axis];
        int64_t i = first, j = last;
        while (i <= j) {
            while (centroids[i].at[axis] < pivot) i++;
            while (centroids[j].at[axis] > pivot) j--;
            if (i > j) break;
            Centroid swapped = centroids[i];
            centroids[i++] = centroids[j];
            centroids[j--] = swapped;
        }
        if (j < lower) first = i;
        if (lower < i) last = j;
    }
}

/* The surface area heuristic: half the area of the box around some centroids, times their number. The small last term
 * ranks boxes that have no area. */
static double surface_area_cost(const Centroid *centroids, uint32_t count) {
    double extents[3];
    measure_centroids(centroids, count, extents);
    return count * (extents[0] * extents[1] + extents[1] * extents[2] + extents[2] * extents[0] +
                    1e-3 * (extents[0] + extents[1] + extents[2]) * (extents[0] + extents[1] + extents[2]));
}

/* Orders triangles so that each run of `capacity` is close together in space. Each split is along the axis with the
 * least cost. */
static void split_into_runs(Centroid *centroids, uint32_t count, uint32_t capacity) {
    if (count <= capacity) return;
    uint32_t lower = ((count + capacity - 1) / capacity + 1) / 2 * capacity;
    double best_cost = HUGE_VAL;
    int best_axis = 0;
    for (int axis = 0; axis < 3; axis++) {
        select_lowest(centroids, count, lower, axis);
        double cost = surface_area_cost(centroids, lower) + surface_area_cost(centroids + lower, count - lower);
        if (cost < best_cost) best_axis = axis;
        best_cost = minimum(best_cost, cost);
    }
    if (best_axis != 2) select_lowest(centroids, count, lower, best_axis);
    split_into_runs(centroids, lower, capacity);
    split_into_runs(centroids + lower, count - lower, capacity);
}

static void widen_lane(MeshNode *node, uint32_t lane, int axis, float low, float high) {
    if (low < node->sides[0][axis][lane]) node->sides[0][axis][lane] = low;
    if (high > node->sides[1][axis][lane]) node->sides[1][axis][lane] = high;
}

static void empty_lane(MeshNode *node, uint32_t lane) {
    for (int axis = 0; axis < 3; axis++) {
        node->sides[0][axis][lane] = 1e18f;
        node->sides[1][axis][lane] = -1e18f;
    }
    node->children[lane] = 0;
}

const MeshNode *pc_mesh_boxes(const Mesh *mesh, uint32_t child, MeshNode *storage) {
    if (!(child & MESH_LEAF)) return &mesh_nodes(mesh)[child];
    const MeshLeaf *leaf = &mesh_leaves(mesh)[child & ~MESH_LEAF];
    for (int axis = 0; axis < 3; axis++) {
        float low[PC_BLOCK], high[PC_BLOCK]; /* apart from `storage`, so that the compiler can use SIMD */
        for (int lane = 0; lane < PC_BLOCK; lane++) {
            const float a = leaf->corners[axis][0][lane], b = leaf->corners[axis][1][lane],
                        c = leaf->corners[axis][2][lane];
            const float lower = a < b ? a : b, higher = a > b ? a : b;
            low[lane] = lower < c ? lower : c;
            high[lane] = higher > c ? higher : c;
        }
        memcpy(storage->sides[0][axis], low, sizeof low);
        memcpy(storage->sides[1][axis], high, sizeof high);
    }
    for (uint32_t lane = 0; lane < PC_BLOCK; lane++) storage->children[lane] = leaf_triangle(leaf, lane);
    for (uint32_t lane = mesh_leaf_size(mesh, child & ~MESH_LEAF); lane < PC_BLOCK; lane++) empty_lane(storage, lane);
    return storage;
}

static void fill_leaf(const Mesh *mesh, MeshLeaf *leaf, const Centroid *centroids, uint32_t count) {
    for (uint32_t lane = 0; lane < PC_BLOCK; lane++) {
        Vec3 corners[3];
        uint32_t triangle = centroids[lane < count ? lane : 0].triangle;
        leaf->index_low[lane] = (uint16_t)triangle;
        leaf->index_high[lane] = (uint8_t)(triangle >> 16);
        mesh_triangle(mesh, triangle, corners);
        for (int i = 0; i < 3; i++) {
            Vec3 corner = mesh_to_bvh(mesh, corners[i]);
            leaf->corners[0][i][lane] = (float)corner.x;
            leaf->corners[1][i][lane] = (float)corner.y;
            leaf->corners[2][i][lane] = (float)corner.z;
        }
    }
}

/* Builds the subtree of `count` triangles from `first`, and returns its child reference. */
static uint32_t build_child(Mesh *mesh, uint32_t *nodes_used, Centroid *centroids, uint32_t first, uint32_t count) {
    PC_ASSERT(count > 0 && first % PC_BLOCK == 0 && first + count <= mesh->triangle_count);
    if (count <= PC_BLOCK) {
        fill_leaf(mesh, &mesh_leaves(mesh)[first / PC_BLOCK], centroids + first, count);
        return MESH_LEAF | first / PC_BLOCK;
    }
    uint32_t index = (*nodes_used)++, capacity = child_capacity(count);
    PC_ASSERT(index < mesh->node_count);
    MeshNode *node = &mesh_nodes(mesh)[index], storage;
    split_into_runs(centroids + first, count, capacity);
    for (uint32_t lane = 0; lane < PC_BLOCK; lane++) empty_lane(node, lane);
    for (uint32_t lane = 0; lane * capacity < count; lane++) {
        uint32_t remaining = count - lane * capacity;
        node->children[lane] = build_child(mesh, nodes_used, centroids, first + lane * capacity,
                                           remaining < capacity ? remaining : capacity);
        const MeshNode *child = pc_mesh_boxes(mesh, node->children[lane], &storage);
        for (int axis = 0; axis < 3; axis++) {
            for (int i = 0; i < PC_BLOCK; i++)
                widen_lane(node, lane, axis, child->sides[0][axis][i], child->sides[1][axis][i]);
        }
    }
    return index;
}

static void measure_mesh(Mesh *mesh) {
    Box2 xy_bounds = box2_empty();
    double bottom = HUGE_VAL, top = -HUGE_VAL;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        PC_ASSERT(mesh_indices(mesh)[i] < mesh->vertex_count);
        Vec3 vertex = mesh_vertices(mesh)[mesh_indices(mesh)[i]];
        xy_bounds = box2_with(xy_bounds, v3_xy(vertex));
        bottom = minimum(bottom, vertex.z);
        top = maximum(top, vertex.z);
    }
    mesh->centre = v2_at_height(box2_centre(xy_bounds), (bottom + top) / 2);
    mesh->half = v3_scale(v2_at_height(box2_size(xy_bounds), top - bottom), 0.5);
    mesh->scale = 1 / maximum(v3_max_abs(mesh->half), 1e-9 * maximum(v3_max_abs(mesh->centre), 1e-20));
}

void pc_mesh_build(Mesh *mesh, void *scratch) {
    Centroid *centroids = (Centroid *)scratch;
    measure_mesh(mesh);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        Vec3 corners[3];
        mesh_triangle(mesh, triangle, corners);
        Vec3 middle = mesh_to_bvh(mesh, v3_divide(v3_add(v3_add(corners[0], corners[1]), corners[2]), 3));
        Centroid centroid = {{(float)middle.x, (float)middle.y, (float)middle.z}, triangle};
        centroids[triangle] = centroid;
    }
    uint32_t nodes_used = 0;
    mesh->root = build_child(mesh, &nodes_used, centroids, 0, mesh->triangle_count);
    PC_ASSERT(nodes_used == mesh->node_count);
}
