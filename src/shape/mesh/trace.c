/* Walks the BVH in floats, with every box padded for rounding. Triangles that floats cannot rule out are tested in
 * doubles. */
#include "shape/mesh/trace.h"

#include "shape/mesh/bvh.h"
#include "shape/mesh/triangle.h"
#include "simd/float.h"

#define MESH_END_MARGIN (1.0 / 4096) /* in BVH space; floats do not decide a hit this near an end of the line */

/* The part of a line inside the mesh's box, prepared for the kernels. It is in BVH space, and has its own parameter,
 * which runs from 0 to 1 over that part. */
typedef struct BvhLine {
    LocalLine local;
    Interval within; /* that part, as a range of the trace's t */

    int near_side[3];                  /* per axis, the side of a box that it enters by: 0 low, 1 high */
    float near_start[3], far_start[3]; /* its start, shifted so as to pad every box */
    float inverse[3];                  /* one over its step */

    /* For the leaf test, triangles are sheared so that the line becomes a point. `axes` lists the two minor axes and
     * then the major one, and `shear` is the change of each minor axis per unit of the major. */
    int axes[3];
    float start[3], shear[2];
    float corner_error; /* bounds how far tolerance and rounding can move a sheared corner */
    float first, last;  /* a range on the major axis that is well inside the line's ends */
} BvhLine;

PC_INLINE void prepare_shear(BvhLine *line, const double starts[3], const double steps[3], double padding) {
    int over_y = fabs(steps[1]) > fabs(steps[0]), over_z = fabs(steps[2]) > maximum(fabs(steps[0]), fabs(steps[1]));
    static const int orders[4][3] = {{1, 2, 0}, {0, 2, 1}, {0, 1, 2}, {0, 1, 2}};
    const int *axes = orders[2 * over_z + over_y];
    double start = starts[axes[2]], step = steps[axes[2]], per_step = 1 / copysign(maximum(fabs(step), 1e-300), step);
    PC_UNROLL
    for (int i = 0; i < 3; i++) {
        line->axes[i] = axes[i];
        line->start[i] = (float)(starts[axes[i]] + steps[axes[i]] * line->within.enter);
    }
    for (int i = 0; i < 2; i++) line->shear[i] = (float)(steps[axes[i]] * per_step);
    line->corner_error = (float)(2 * padding);
    line->first = (float)clamped(minimum(start, start + step) + padding + MESH_END_MARGIN, -2, 2);
    line->last = (float)clamped(maximum(start, start + step) - padding - MESH_END_MARGIN, -2, 2);
}

/* False if the line misses the mesh's box. */
static bool start_bvh_line(const Mesh *mesh, const Trace *trace, BvhLine *line) {
    LocalLine *local = &line->local;
    local->from = v3_unrotate(v3_sub(trace->from, mesh->shape.position), mesh->rotation);
    local->to = v3_unrotate(v3_sub(trace->to, mesh->shape.position), mesh->rotation);
    local->step = v3_sub(local->to, local->from);
    Nearness nearness = trace_nearness(
        trace, maximum(v3_max_abs(mesh->shape.position), v3_max_abs(mesh->centre) + v3_max_abs(mesh->half)));
    local->tolerance = nearness.at_ends;
    local->tolerance_along = nearness.along;

    Vec3 from = mesh_to_bvh(mesh, local->from), step = v3_scale(local->step, mesh->scale),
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
        double sign = copysign(1, run);
        line->near_side[axis] = sign < 0;
        line->near_start[axis] = (float)(start + sign * padding);
        line->far_start[axis] = (float)(start - sign * padding);
        line->inverse[axis] = 1 / (float)(sign * maximum(fabs(run), 1e-12));
    }
    prepare_shear(line, starts, steps, padding);
    return true;
}

static PC_NOINLINE void trace_mesh_triangle(const Mesh *mesh, const BvhLine *line, uint32_t triangle, Trace *trace) {
    Vec3 corners[3], normal;
    Interval interval;
    mesh_triangle(mesh, triangle, corners);
    if (!pc_intersect_triangle(&line->local, corners, &interval, &normal)) return;
    trace_report(trace, interval.enter, interval.leave, v3_rotate(normal, mesh->rotation),
                 mesh_to_world(mesh, corners[0]), triangle);
}

/* The trace's limit in the BvhLine's own parameter, rounded up. */
static float bvh_limit(const BvhLine *line, const Trace *trace) {
    double length = line->within.leave - line->within.enter;
    return length > 0 ? (float)minimum((trace->limit - line->within.enter) / length + 1e-6, 1) : 1;
}

/* A large mesh is mostly out of the cache. Prefetching lets sibling leaves load in parallel. */
PC_INLINE void prefetch_child(const Mesh *mesh, uint32_t child) {
    if (!(child & MESH_LEAF)) return;
    const char *start = (const char *)&mesh_leaves(mesh)[child & ~MESH_LEAF];
    PC_UNROLL
    for (size_t at = 0; at < sizeof(MeshLeaf); at += 56) PC_PREFETCH(start + at);
}

#define KERNELS "shape/mesh/trace.inc"
#include "simd/instantiate.inc"

void pc_trace_mesh(const Shape *shape, Trace *trace) {
    BvhLine line;
    if (start_bvh_line((const Mesh *)shape, trace, &line)) BEST_KERNEL(walk_mesh)((const Mesh *)shape, &line, trace);
}
