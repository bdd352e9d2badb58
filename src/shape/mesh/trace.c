/* A line through a mesh's tree. */
#include "simd/float.h"
#include "shape/mesh/mesh.h"
#include "shape/mesh/triangle.h"

#define CLEAR_OF_ENDS (1.0 / 4096) /* of half the mesh's size */

/* The part of a line within the mesh's box, in the nodes' frame, where it runs from 0 to 1. */
typedef struct NodeLine {
    LocalLine local;
    Interval within;
    int near_side[3];
    float near_start[3], far_start[3]; /* its start, shifted so as to pad every box */
    float inverse[3];

    /* Seen along the line, it is a point. The axes are two across it, and then the one that it runs most along. */
    int axes[3];
    float start[3], lean[2];
    float stray;       /* more than the tolerance and rounding can move a corner in that view */
    float first, last; /* on the last axis, well within the line's own ends */
} NodeLine;

PC_INLINE void look_along_line(NodeLine *line, const double starts[3], const double steps[3], double padding) {
    int over_y = fabs(steps[1]) > fabs(steps[0]), over_z = fabs(steps[2]) > maximum(fabs(steps[0]), fabs(steps[1]));
    static const int orders[4][3] = {{1, 2, 0}, {0, 2, 1}, {0, 1, 2}, {0, 1, 2}};
    const int *axes = orders[2 * over_z + over_y];
    double start = starts[axes[2]], step = steps[axes[2]], per_step = 1 / copysign(maximum(fabs(step), 1e-300), step);
    PC_UNROLL
    for (int i = 0; i < 3; i++) {
        line->axes[i] = axes[i];
        line->start[i] = (float)(starts[axes[i]] + steps[axes[i]] * line->within.enter);
    }
    for (int i = 0; i < 2; i++) line->lean[i] = (float)(steps[axes[i]] * per_step);
    line->stray = (float)(2 * padding);
    line->first = (float)clamped(minimum(start, start + step) + padding + CLEAR_OF_ENDS, -2, 2);
    line->last = (float)clamped(maximum(start, start + step) - padding - CLEAR_OF_ENDS, -2, 2);
}

static bool start_node_line(const Mesh *mesh, const Trace *trace, NodeLine *line) {
    LocalLine *local = &line->local;
    local->from = v3_unrotate(v3_sub(trace->from, mesh->shape.position), mesh->turn);
    local->to = v3_unrotate(v3_sub(trace->to, mesh->shape.position), mesh->turn);
    local->step = v3_sub(local->to, local->from);
    local->tolerance = trace_tolerance(
        trace, maximum(v3_max_abs(mesh->shape.position), v3_max_abs(mesh->centre) + v3_max_abs(mesh->half)));

    Vec3 from = mesh_to_nodes(mesh, local->from), step = v3_scale(local->step, mesh->scale),
         half = v3_scale(mesh->half, mesh->scale);
    const double starts[] = {from.x, from.y, from.z}, steps[] = {step.x, step.y, step.z},
                 halves[] = {half.x, half.y, half.z};
    double padding = minimum(32 * PC_FLOAT_ROUNDING + 4 * local->tolerance * mesh->scale, 1e9);
    line->within.enter = 0;
    line->within.leave = trace->limit;
    PC_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (!interval_clip(&line->within, starts[axis], steps[axis], -halves[axis] - padding, halves[axis] + padding))
            return false;
    }
    PC_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        double start = starts[axis] + steps[axis] * line->within.enter,
               run = steps[axis] * (line->within.leave - line->within.enter);
        double sense = copysign(1, run);
        line->near_side[axis] = sense < 0;
        line->near_start[axis] = (float)(start + sense * padding);
        line->far_start[axis] = (float)(start - sense * padding);
        line->inverse[axis] = 1 / (float)(sense * maximum(fabs(run), 1e-12));
    }
    look_along_line(line, starts, steps, padding);
    return true;
}

static PC_NOINLINE void trace_mesh_triangle(const Mesh *mesh, const NodeLine *line, uint32_t triangle, Trace *trace) {
    Vec3 corners[3], normal;
    Interval stretch;
    mesh_triangle(mesh, triangle, corners);
    if (!pc_touch_triangle(&line->local, corners, &stretch, &normal)) return;
    trace_touch(trace, stretch.enter, stretch.leave, v3_rotate(normal, mesh->turn), mesh_to_world(mesh, corners[0]),
                triangle);
}

/* The trace's limit, as a share of the part within the box. */
static float reach_within(const NodeLine *line, const Trace *trace) {
    double length = line->within.leave - line->within.enter;
    return length > 0 ? (float)minimum((trace->limit - line->within.enter) / length + 1e-6, 1) : 1;
}

/* A large mesh is mostly out of the cache, and this lets siblings load together. */
PC_INLINE void prefetch_child(const Mesh *mesh, uint32_t child) {
    if (!(child & MESH_LEAF)) return;
    const char *start = (const char *)&mesh_leaves(mesh)[child & ~MESH_LEAF];
    PC_UNROLL
    for (size_t at = 0; at < sizeof(MeshLeaf); at += 56) PC_PREFETCH(start + at);
}

#define KERNELS "shape/mesh/trace.inc"
#include "simd/instantiate.inc"

void pc_trace_mesh(const Shape *shape, Trace *trace) {
    NodeLine line;
    if (start_node_line((const Mesh *)shape, trace, &line)) BEST_KERNEL(walk_mesh)((const Mesh *)shape, &line, trace);
}
