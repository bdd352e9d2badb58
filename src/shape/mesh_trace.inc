/* The kernels of mesh_trace.c. */

/* Returns the boxes that the line enters before `reach`, and in `entries` where. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_node)(const MeshNode *node, const NodeLine *line, float reach,
                                                   float *entries) {
    uint32_t entered = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes enter = LANES(all)(0), leave = LANES(all)(reach);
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

static KERNEL_TARGET void KERNEL(walk_mesh)(const Mesh *mesh, const NodeLine *line, Trace *trace) {
    uint32_t stack[MESH_STACK];
    float stack_entries[MESH_STACK], entries[PC_BLOCK], reach = 1;
    bool in_order = trace->mode == TRACE_NEAREST;
    stack[0] = 0;
    stack_entries[0] = 0;
    for (int depth = 1; depth > 0;) {
        uint32_t child = stack[--depth];
        if (stack_entries[depth] > reach) continue;
        if (child & MESH_TRIANGLE) {
            trace_mesh_triangle(mesh, line, child & ~MESH_TRIANGLE, trace);
            if (trace->done) return;
            if (in_order) reach = reach_within(line, trace);
            continue;
        }
        const MeshNode *node = &mesh_nodes(mesh)[child];
        int first = depth;
        for (uint32_t lanes = KERNEL(cull_node)(node, line, reach, entries); lanes; lanes &= lanes - 1) {
            unsigned lane = lowest_bit(lanes);
            int at = depth++;
            for (; in_order && at > first && stack_entries[at - 1] < entries[lane]; at--) {
                stack[at] = stack[at - 1];
                stack_entries[at] = stack_entries[at - 1];
            }
            stack[at] = node->children[lane];
            prefetch_child(mesh, stack[at]);
            stack_entries[at] = entries[lane];
        }
    }
}
