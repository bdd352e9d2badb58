/* The SIMD kernels of trace.c. */

/* Returns a bit for each box that the line enters before `limit`, and stores where it enters each in `entries`. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_node)(const MeshNode *node, const BvhLine *line, float limit,
                                                   float *entries) {
    uint32_t entered = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes enter = LANES(all)(0), leave = LANES(all)(limit);
        PC_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            Lanes inverse = LANES(all)(line->inverse[axis]);
            Lanes near_side = LANES(load)(node->sides[line->near_side[axis]][axis] + i);
            Lanes far_side = LANES(load)(node->sides[!line->near_side[axis]][axis] + i);
            enter = LANES(max)(enter, LANES(mul)(LANES(sub)(near_side, LANES(all)(line->near_start[axis])), inverse));
            leave = LANES(min)(leave, LANES(mul)(LANES(sub)(far_side, LANES(all)(line->far_start[axis])), inverse));
        }
        LANES(store)(entries + i, enter);
        entered |= LANES(at_most)(enter, leave) << i;
    }
    return entered;
}

PC_INLINE KERNEL_TARGET Lanes KERNEL(min_of_three)(const Lanes values[3]) {
    return LANES(min)(LANES(min)(values[0], values[1]), values[2]);
}
PC_INLINE KERNEL_TARGET Lanes KERNEL(max_of_three)(const Lanes values[3]) {
    return LANES(max)(LANES(max)(values[0], values[1]), values[2]);
}

/* Returns a bit for each triangle that the infinite line might touch, and sets one in `pierced` for each that it surely
 * passes through between its ends. Edges are tested in a projection along the line (Woop, Benthin and Wald, "Watertight
 * Ray/Triangle Intersection", 2013). */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_leaf)(const MeshLeaf *leaf, const BvhLine *line, uint32_t *pierced) {
    uint32_t missed = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes x[3], y[3], z[3], sizes[3];
        PC_UNROLL
        for (int corner = 0; corner < 3; corner++) {
            z[corner] = LANES(load)(leaf->corners[line->axes[2]][corner] + i);
            Lanes depth = LANES(sub)(z[corner], LANES(all)(line->start[2]));
            x[corner] = LANES(sub)(
                LANES(sub)(LANES(load)(leaf->corners[line->axes[0]][corner] + i), LANES(all)(line->start[0])),
                LANES(mul)(depth, LANES(all)(line->shear[0])));
            y[corner] = LANES(sub)(
                LANES(sub)(LANES(load)(leaf->corners[line->axes[1]][corner] + i), LANES(all)(line->start[1])),
                LANES(mul)(depth, LANES(all)(line->shear[1])));
            sizes[corner] = LANES(add)(LANES(abs)(x[corner]), LANES(abs)(y[corner]));
        }
        const Lanes sides[] = {LANES(sub)(LANES(mul)(x[0], y[1]), LANES(mul)(y[0], x[1])),
                               LANES(sub)(LANES(mul)(x[1], y[2]), LANES(mul)(y[1], x[2])),
                               LANES(sub)(LANES(mul)(x[2], y[0]), LANES(mul)(y[2], x[0]))};
        Lanes error_bound = LANES(mul)(LANES(all)(2 * line->corner_error),
                                       LANES(add)(KERNEL(max_of_three)(sizes), LANES(all)(line->corner_error)));
        Lanes left = KERNEL(max_of_three)(sides), right = LANES(sub)(LANES(all)(0), KERNEL(min_of_three)(sides));
        Lanes disagreement = LANES(min)(left, right);
        missed |= LANES(at_most)(error_bound, disagreement) << i;
        *pierced |= (LANES(at_most)(LANES(add)(disagreement, error_bound), LANES(all)(0)) &
                     LANES(at_most)(LANES(all)(line->first), KERNEL(min_of_three)(z)) &
                     LANES(at_most)(KERNEL(max_of_three)(z), LANES(all)(line->last)))
                    << i;
    }
    return ~missed & ((1u << PC_BLOCK) - 1);
}

/* Tests the triangles in `lanes` in doubles, after dropping those whose own box the line misses. */
static PC_NOINLINE KERNEL_TARGET void KERNEL(trace_leaf)(const Mesh *mesh, const BvhLine *line, uint32_t child,
                                                         uint32_t lanes, float limit, Trace *trace) {
    PC_ASSERT(child & MESH_LEAF);
    const MeshLeaf *leaf = &mesh_leaves(mesh)[child & ~MESH_LEAF];
    MeshNode boxes;
    float entries[PC_BLOCK];
    for (int axis = 0; axis < 3; axis++) {
        for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
            const Lanes corners[] = {LANES(load)(leaf->corners[axis][0] + i), LANES(load)(leaf->corners[axis][1] + i),
                                     LANES(load)(leaf->corners[axis][2] + i)};
            LANES(store)(boxes.sides[0][axis] + i, KERNEL(min_of_three)(corners));
            LANES(store)(boxes.sides[1][axis] + i, KERNEL(max_of_three)(corners));
        }
    }
    if (PC_FAST_PATHS) lanes &= KERNEL(cull_node)(&boxes, line, limit, entries);
    lanes &= (1u << mesh_leaf_size(mesh, child & ~MESH_LEAF)) - 1;
    for (; lanes && !trace->done; lanes &= lanes - 1)
        trace_mesh_triangle(mesh, line, leaf_triangle(leaf, lowest_bit(lanes)), trace);
}

/* Depth-first traversal. With `in_order`, nearer children are visited first, and those beyond the nearest hit are
 * skipped. */
PC_INLINE KERNEL_TARGET void KERNEL(walk_tree)(const Mesh *mesh, const BvhLine *line, Trace *trace, bool in_order) {
    uint32_t stack[MESH_STACK];
    float stack_entries[MESH_STACK], entries[PC_BLOCK], limit = 1;
    stack[0] = mesh->root;
    stack_entries[0] = 0;
    for (int depth = 1; depth > 0;) {
        uint32_t child = stack[--depth];
        if (PC_FAST_PATHS && in_order && stack_entries[depth] > limit) continue;
        if (child & MESH_LEAF) {
            uint32_t pierced = 0, lanes = (1u << PC_BLOCK) - 1;
            if (PC_FAST_PATHS) lanes = KERNEL(cull_leaf)(&mesh_leaves(mesh)[child & ~MESH_LEAF], line, &pierced);
            if (!lanes) continue;
            if (pierced && trace->mode == TRACE_ANY) {
                trace->found = trace->done = true;
            } else {
                KERNEL(trace_leaf)(mesh, line, child, lanes, limit, trace);
            }
            if (trace->done) return;
            if (in_order) limit = bvh_limit(line, trace);
            continue;
        }
        PC_ASSERT(child < mesh->node_count);
        const MeshNode *node = &mesh_nodes(mesh)[child];
        int first = depth;
        for (uint32_t lanes = KERNEL(cull_node)(node, line, limit, entries); lanes; lanes &= lanes - 1) {
            unsigned lane = lowest_bit(lanes);
            PC_ASSERT(depth < MESH_STACK);
            int at = depth++;
            for (; in_order && at > first && stack_entries[at - 1] < entries[lane]; at--) {
                stack[at] = stack[at - 1];
                stack_entries[at] = stack_entries[at - 1];
            }
            stack[at] = node->children[lane];
            prefetch_child(mesh, stack[at]);
            if (in_order) stack_entries[at] = entries[lane];
        }
    }
}

static KERNEL_TARGET void KERNEL(walk_mesh)(const Mesh *mesh, const BvhLine *line, Trace *trace) {
    if (trace->mode == TRACE_NEAREST) {
        KERNEL(walk_tree)(mesh, line, trace, true);
    } else {
        KERNEL(walk_tree)(mesh, line, trace, false);
    }
}
