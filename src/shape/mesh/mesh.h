/* A two-sided surface of triangles. Its tree is built in its own frame, so moving it costs nothing. */
#ifndef PERCEPTION_SHAPE_MESH_MESH_H
#define PERCEPTION_SHAPE_MESH_MESH_H

#include "shape/shape.h"

#define PC_MAX_TRIANGLES 10000000
#define PC_MAX_VERTICES 30000000
#define MESH_LEAF 0x80000000u /* marks a child that is a leaf, not a node */
#define MESH_STACK 80         /* 7 waiting siblings on each of at most 8 levels */

/* Eight boxes, in a frame where the whole mesh lies between -1 and 1. An unused one is inside out. */
typedef struct MeshNode {
    float sides[2][3][PC_BLOCK]; /* low then high; x, y, z */
    uint32_t children[PC_BLOCK];
} MeshNode;

/* Up to eight triangles in the same frame. The last leaf repeats a triangle to fill its lanes. */
typedef struct MeshLeaf {
    float corners[3][3][PC_BLOCK]; /* x, y, z; three corners */
    /* Their numbers take three bytes, which keeps even a mesh that shares no vertex within 128 bytes a triangle. */
    uint16_t number_low[PC_BLOCK];
    uint8_t number_high[PC_BLOCK];
} MeshLeaf;

static inline uint32_t leaf_triangle(const MeshLeaf *leaf, uint32_t lane) {
    return (uint32_t)leaf->number_high[lane] << 16 | leaf->number_low[lane];
}

/* Followed in memory by its nodes, its leaves, its vertices, and three indices a triangle. */
typedef struct Mesh {
    Shape shape;
    Vec2 turn;
    Vec3 centre, half; /* of its box, in its own frame */
    double scale;      /* into the nodes' frame */
    uint32_t node_count, vertex_count, triangle_count;
    uint32_t root; /* as a child is named */
} Mesh;

/* The caller then fills the vertices and indices, builds the mesh and places it. There is at least one triangle. */
size_t pc_mesh_bytes(uint32_t vertex_count, uint32_t triangle_count);
void pc_mesh_init(Mesh *mesh, uint32_t vertex_count, uint32_t triangle_count);

uint32_t pc_mesh_node_count(uint32_t triangle_count);
size_t pc_mesh_scratch_bytes(uint32_t triangle_count);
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
    uint32_t left = mesh->triangle_count - leaf * PC_BLOCK;
    return left < PC_BLOCK ? left : PC_BLOCK;
}

static inline void mesh_triangle(const Mesh *mesh, uint32_t triangle, Vec3 corners[3]) {
    for (int i = 0; i < 3; i++) corners[i] = mesh_vertices(mesh)[mesh_indices(mesh)[3 * (size_t)triangle + (size_t)i]];
}

static inline Vec3 mesh_to_nodes(const Mesh *mesh, Vec3 local) {
    return v3_scale(v3_sub(local, mesh->centre), mesh->scale);
}
static inline Vec3 mesh_to_world(const Mesh *mesh, Vec3 local) {
    return v3_add(mesh->shape.position, v3_rotate(local, mesh->turn));
}

/* A child's eight boxes. Those of a leaf are put in `room`, with its triangles for children. */
const MeshNode *pc_mesh_boxes(const Mesh *mesh, uint32_t child, MeshNode *room);

void pc_trace_mesh(const Shape *shape, Trace *trace);

#endif
