/* A mesh's data: its triangles, and a bounding volume hierarchy (BVH) with eight children per node. Vertices are in
 * local space, so moving or rotating a mesh rebuilds nothing. The BVH is in "BVH space": local space, centred and
 * scaled so that the whole mesh lies between -1 and 1. */
#ifndef PERCEPTION_SHAPE_MESH_BVH_H
#define PERCEPTION_SHAPE_MESH_BVH_H

#include "shape/shape.h"

#define MESH_LEAF 0x80000000u /* set in a child reference if the rest indexes a leaf, not a node */
#define MESH_STACK 80         /* traversal stack size: 7 pending siblings on each of at most 8 levels */

/* The boxes of eight children, in BVH space, one per SIMD lane. An unused box has low > high. */
typedef struct MeshNode {
    float sides[2][3][PC_BLOCK]; /* low then high; x, y, z */
    uint32_t children[PC_BLOCK];
} MeshNode;

/* Up to eight triangles in BVH space. The last leaf repeats a triangle to fill its lanes. */
typedef struct MeshLeaf {
    float corners[3][3][PC_BLOCK]; /* x, y, z; three corners */
    /* Triangle indexes take three bytes each, which keeps even a mesh with no shared vertices within 128 bytes per
     * triangle. */
    uint16_t index_low[PC_BLOCK];
    uint8_t index_high[PC_BLOCK];
} MeshLeaf;

static inline uint32_t leaf_triangle(const MeshLeaf *leaf, uint32_t lane) {
    PC_ASSERT(lane < PC_BLOCK);
    return (uint32_t)leaf->index_high[lane] << 16 | leaf->index_low[lane];
}

/* Followed in memory by its nodes, its leaves, its vertices, and three vertex indices per triangle. */
typedef struct Mesh {
    Shape shape;
    Vec2 rotation;
    Vec3 centre, half; /* centre and half extents of its box, in local space */
    double scale;      /* from local space to BVH space */
    uint32_t node_count, vertex_count, triangle_count;
    uint32_t root; /* a child reference, so it may be a leaf */
} Mesh;

uint32_t pc_mesh_node_count(uint32_t triangle_count);

size_t pc_mesh_scratch_bytes(uint32_t triangle_count);

/* Builds the BVH from the vertices and indices. `scratch` has pc_mesh_scratch_bytes, and is not used afterwards. */
void pc_mesh_build(Mesh *mesh, void *scratch);

static inline MeshNode *mesh_nodes(const Mesh *mesh) { return (MeshNode *)(mesh + 1); }
static inline MeshLeaf *mesh_leaves(const Mesh *mesh) { return (MeshLeaf *)(mesh_nodes(mesh) + mesh->node_count); }
static inline uint32_t mesh_leaf_count(uint32_t triangle_count) { return (triangle_count + PC_BLOCK - 1) / PC_BLOCK; }
static inline Vec3 *mesh_vertices(const Mesh *mesh) {
    return (Vec3 *)(mesh_leaves(mesh) + mesh_leaf_count(mesh->triangle_count));
}
static inline uint32_t *mesh_indices(const Mesh *mesh) {
    return (uint32_t *)(mesh_vertices(mesh) + mesh->vertex_count);
}

static inline uint32_t mesh_leaf_size(const Mesh *mesh, uint32_t leaf) {
    PC_ASSERT(leaf < mesh_leaf_count(mesh->triangle_count));
    uint32_t left = mesh->triangle_count - leaf * PC_BLOCK;
    return left < PC_BLOCK ? left : PC_BLOCK;
}

static inline void mesh_triangle(const Mesh *mesh, uint32_t triangle, Vec3 corners[3]) {
    PC_ASSERT(triangle < mesh->triangle_count);
    for (int i = 0; i < 3; i++) corners[i] = mesh_vertices(mesh)[mesh_indices(mesh)[3 * (size_t)triangle + (size_t)i]];
}

static inline Vec3 mesh_to_bvh(const Mesh *mesh, Vec3 local) {
    return v3_scale(v3_sub(local, mesh->centre), mesh->scale);
}
static inline Vec3 mesh_to_world(const Mesh *mesh, Vec3 local) {
    return v3_add(mesh->shape.position, v3_rotate(local, mesh->rotation));
}

/* The eight boxes under a child reference. For a leaf they are computed into `storage`, and their children are triangle
 * indexes. */
const MeshNode *pc_mesh_boxes(const Mesh *mesh, uint32_t child, MeshNode *storage);

#endif
