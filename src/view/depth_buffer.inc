/* The SIMD kernels of depth_buffer.c. */

static KERNEL_TARGET void KERNEL(fill_depths)(const DepthBuffer *buffer, double depth) {
    double *depths = buffer->depths;
    for (int ray = 0, end = buffer->rays + SCAN_RAY_BATCH; ray < end; ray += DOUBLES_WIDTH)
        DOUBLES(store)(depths + ray, DOUBLES(all)(depth));
}

/* Turns depths into results: SCAN_MISS beyond the range, and the range itself if only rounding put them past it. */
static KERNEL_TARGET void KERNEL(clip_depths_to_range)(const DepthBuffer *buffer, double range) {
    double *depths = buffer->depths;
    for (int ray = 0, end = buffer->rays; ray < end; ray += DOUBLES_WIDTH) {
        Doubles depth = DOUBLES(load)(depths + ray), clipped = DOUBLES(min)(depth, DOUBLES(all)(range));
        DOUBLES(store)
        (depths + ray, DOUBLES(if_less)(DOUBLES(all)(with_tolerance(range)), depth, DOUBLES(all)(SCAN_MISS), clipped));
    }
}

PC_INLINE KERNEL_TARGET Doubles KERNEL(negated_if_less)(Doubles a, Doubles b, Doubles value) {
    return DOUBLES(if_less)(a, b, DOUBLES(sub)(DOUBLES(all)(0), value), value);
}

/* The SIMD form of approximate_bearing. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(approximate_bearings)(Vecs v) {
    Doubles zero = DOUBLES(all)(0), along = DOUBLES(abs)(v.x), across = DOUBLES(abs)(v.y);
    Doubles ratio = DOUBLES(div)(DOUBLES(min)(along, across), DOUBLES(max)(along, across));
    Doubles correction = DOUBLES(mul)(ratio, DOUBLES(add)(DOUBLES(all)(14.02), DOUBLES(mul)(DOUBLES(all)(3.8), ratio)));
    Doubles from_diagonal =
        DOUBLES(mul)(DOUBLES(sub)(DOUBLES(all)(1), ratio), DOUBLES(sub)(DOUBLES(all)(45), correction));
    Doubles from_sideways = DOUBLES(add)(DOUBLES(all)(45), KERNEL(negated_if_less)(along, across, from_diagonal));
    return KERNEL(negated_if_less)(v.y, zero,
                                   DOUBLES(sub)(DOUBLES(all)(90), KERNEL(negated_if_less)(v.x, zero, from_sideways)));
}

/* Transforms a batch into the scan's frame. Returns one bit per edge that is seen edge-on, meaning that its line passes
 * through the eye. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(project_edges)(const DepthBuffer *buffer, const EdgeBatch *batch,
                                                       ProjectedEdges *projected) {
    Vecs eye = VECS(all)(buffer->slicer.section.search.from), ahead = VECS(all)(buffer->ahead),
         right = VECS(all)(buffer->right);
    uint32_t edge_on = 0;
    for (uint32_t i = 0; i < batch->count; i += DOUBLES_WIDTH) {
        Vecs a = VECS(load)(batch->p_x + i, batch->p_y + i), b = VECS(load)(batch->q_x + i, batch->q_y + i);
        Doubles tolerance = VECS(tolerance)(a, b, buffer->slicer.tolerance);
        a = VECS(of)(VECS(dot)(VECS(sub)(a, eye), ahead), VECS(dot)(VECS(sub)(a, eye), right));
        b = VECS(of)(VECS(dot)(VECS(sub)(b, eye), ahead), VECS(dot)(VECS(sub)(b, eye), right));
        edge_on |= VECS(line_is_near_origin)(a, b, DOUBLES(add)(tolerance, tolerance)) << i;

        Vecs p = VECS(if_negative)(VECS(cross)(a, b), b, a), q = VECS(if_negative)(VECS(cross)(a, b), a, b);
        Doubles extent = DOUBLES(max)(VECS(max_abs)(a), VECS(max_abs)(b));
        VECS(store)(projected->p_x + i, projected->p_y + i, p);
        VECS(store)(projected->q_x + i, projected->q_y + i, q);
        DOUBLES(store)(projected->left + i, KERNEL(approximate_bearings)(p));
        DOUBLES(store)(projected->right + i, KERNEL(approximate_bearings)(q));
        DOUBLES(store)
        (projected->margin + i,
         DOUBLES(add)(DOUBLES(mul)(DOUBLES(all)(CORNER_MARGIN), extent), DOUBLES(add)(tolerance, tolerance)));
    }
    return edge_on & edge_batch_mask(batch);
}

/* Lowers the depth of each ray in a run that clearly hits an edge. Rays next to the run may be tested too, and miss. */
PC_INLINE KERNEL_TARGET void KERNEL(draw_edge_on_rays)(DepthBuffer *buffer, const ProjectedEdges *projected,
                                                       uint32_t edge, RayRun run) {
    PC_ASSERT(edge < EDGE_BATCH_SIZE);
    PC_ASSERT(run.first >= 0 && run.end <= buffer->rays);
    const double *ray_x = buffer->ray_x, *ray_y = buffer->ray_y;
    double *depths = buffer->depths;
    Vecs p = VECS(all)(v2(projected->p_x[edge], projected->p_y[edge])),
         q = VECS(all)(v2(projected->q_x[edge], projected->q_y[edge]));
    Vecs along = VECS(sub)(q, p);
    Doubles line_offset = DOUBLES(abs)(VECS(cross)(p, along)), margin = DOUBLES(all)(projected->margin[edge]);
    Doubles closest = DOUBLES(all)(HUGE_VAL);
    int first = run.first & -DOUBLES_WIDTH;
    /* Two vectors per iteration, because the exit from this loop is hard to predict. */
    for (; first < run.end; first += 2 * DOUBLES_WIDTH) {
        PC_UNROLL
        for (int step = 0; step < 2; step++) {
            int ray = first + step * DOUBLES_WIDTH;
            Vecs direction = VECS(load)(ray_x + ray, ray_y + ray);
            /* Positive if the ray passes between the ends of the edge, and near zero if it grazes one. */
            Doubles inset = DOUBLES(min)(VECS(cross)(p, direction), VECS(cross)(direction, q));
            Doubles depth = DOUBLES(load)(depths + ray);
            Doubles distance = DOUBLES(div)(line_offset, DOUBLES(abs)(VECS(cross)(direction, along)));
            DOUBLES(store)(depths + ray, DOUBLES(if_less)(margin, inset, DOUBLES(min)(distance, depth), depth));
            closest = DOUBLES(min)(closest, DOUBLES(abs)(inset));
        }
    }
    if (DOUBLES(at_most)(closest, margin)) find_rays_near_corners(buffer, projected, edge, run);
}

static KERNEL_TARGET void KERNEL(draw_edges)(DepthBuffer *buffer, const EdgeBatch *batch) {
    ProjectedEdges projected;
    for (uint32_t edge_on = KERNEL(project_edges)(buffer, batch, &projected); edge_on; edge_on &= edge_on - 1)
        buffer->must_cast_all |= eye_is_on_edge(buffer, batch, lowest_bit(edge_on));
    for (uint32_t edge = 0; edge < batch->count && !buffer->must_cast_all; edge++) {
        double left = projected.left[edge], right = projected.right[edge];
        RayRun runs[2];
        /* The approximate bearings of a nearly edge-on edge can come out in the wrong order. Straight behind the eye,
         * that makes the edge seem to cover the whole circle. */
        int count =
            right > left + 270 ? rays_between(buffer, right, left, runs) : rays_between(buffer, left, right, runs);
        KERNEL(draw_edge_on_rays)(buffer, &projected, edge, runs[0]);
        if (count == 2) KERNEL(draw_edge_on_rays)(buffer, &projected, edge, runs[1]);
    }
}

/* Returns one bit for each of `count` rays from `first`, set if the ray extends as far as `start` along an axis. */
PC_INLINE KERNEL_TARGET uint64_t KERNEL(rays_reaching)(const DepthBuffer *buffer, int first, int count, Vec2 axis,
                                                       double start) {
    PC_ASSERT(count > 0 && count <= SCAN_RAY_BATCH);
    PC_ASSERT(first >= 0 && first + count <= buffer->rays);
    uint64_t reaching = 0;
    PC_UNROLL
    for (int i = 0; i < SCAN_RAY_BATCH; i += DOUBLES_WIDTH) {
        Doubles cosine = VECS(dot)(VECS(load)(buffer->ray_x + first + i, buffer->ray_y + first + i), VECS(all)(axis));
        reaching |= (uint64_t)DOUBLES(at_most)(DOUBLES(all)(start),
                                               DOUBLES(mul)(DOUBLES(load)(buffer->depths + first + i), cosine))
                    << i;
    }
    return reaching & (((uint64_t)1 << count) - 1);
}

/* Fills `open` with the runs of those rays in `before` that reach the ring. */
static KERNEL_TARGET void KERNEL(keep_open_rays)(const DepthBuffer *buffer, const CellRing *ring,
                                                 const OpenRays *before, OpenRays *open) {
    QuadrantRun *next = open->at;
    for (const QuadrantRun *old = before->at; old < before->at + before->count; old++) {
        const QuadrantRun *first_written = next;
        for (int first = old->rays.first; first < old->rays.end; first += SCAN_RAY_BATCH) {
            int count = old->rays.end - first < SCAN_RAY_BATCH ? old->rays.end - first : SCAN_RAY_BATCH;
            uint64_t reaching = KERNEL(rays_reaching)(buffer, first, count, buffer->quadrant_axes[old->quadrant],
                                                      ring->start[old->quadrant]);
            while (reaching) {
                /* Adding the lowest set bit carries through the lowest run of ones, clearing it and setting the bit
                 * just past its end. */
                uint64_t past = reaching + (reaching & -reaching);
                QuadrantRun run = {{first + (int)lowest_bit((uint32_t)reaching), first + (int)lowest_bit_of_64(past)},
                                   old->quadrant};
                if (next > first_written && next[-1].rays.end == run.rays.first) run.rays.first = (--next)->rays.first;
                PC_ASSERT(next < open->at + open->capacity);
                *next++ = run;
                reaching &= past;
            }
        }
    }
    open->count = (uint32_t)(next - open->at);
}
