/* The kernels of scan_depths.c. */

static KERNEL_TARGET void KERNEL(fill_depths)(const Scanner *scanner, double depth) {
    double *depths = scanner->depths;
    for (int ray = 0, end = scanner->rays + RAYS_AT_ONCE; ray < end; ray += DOUBLES_WIDTH)
        DOUBLES(store)(depths + ray, DOUBLES(all)(depth));
}

static KERNEL_TARGET void KERNEL(limit_depths)(const Scanner *scanner, double range) {
    double *depths = scanner->depths;
    for (int ray = 0, end = scanner->rays; ray < end; ray += DOUBLES_WIDTH) {
        Doubles depth = DOUBLES(load)(depths + ray), within = DOUBLES(min)(depth, DOUBLES(all)(range));
        DOUBLES(store)
        (depths + ray, DOUBLES(if_less)(DOUBLES(all)(with_tolerance(range)), depth, DOUBLES(all)(SCAN_MISS), within));
    }
}

PC_INLINE KERNEL_TARGET Doubles KERNEL(negated_if_less)(Doubles a, Doubles b, Doubles value) {
    return DOUBLES(if_less)(a, b, DOUBLES(sub)(DOUBLES(all)(0), value), value);
}

/* As rough_bearing. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(rough_bearings)(Vecs v) {
    Doubles zero = DOUBLES(all)(0), along = DOUBLES(abs)(v.x), across = DOUBLES(abs)(v.y);
    Doubles ratio = DOUBLES(div)(DOUBLES(min)(along, across), DOUBLES(max)(along, across));
    Doubles bend = DOUBLES(mul)(ratio, DOUBLES(add)(DOUBLES(all)(14.02), DOUBLES(mul)(DOUBLES(all)(3.8), ratio)));
    Doubles from_diagonal = DOUBLES(mul)(DOUBLES(sub)(DOUBLES(all)(1), ratio), DOUBLES(sub)(DOUBLES(all)(45), bend));
    Doubles from_abeam = DOUBLES(add)(DOUBLES(all)(45), KERNEL(negated_if_less)(along, across, from_diagonal));
    return KERNEL(negated_if_less)(v.y, zero,
                                   DOUBLES(sub)(DOUBLES(all)(90), KERNEL(negated_if_less)(v.x, zero, from_abeam)));
}

/* Returns a bit for each edge whose line passes the eye. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(see_edges)(const Scanner *scanner, const EdgeBatch *batch, SeenEdges *seen) {
    Vecs eye = VECS(all)(scanner->cut.section.search.from), ahead = VECS(all)(scanner->ahead),
         right = VECS(all)(scanner->right);
    uint32_t end_on = 0;
    for (uint32_t i = 0; i < batch->count; i += DOUBLES_WIDTH) {
        Vecs a = VECS(load)(batch->p_x + i, batch->p_y + i), b = VECS(load)(batch->q_x + i, batch->q_y + i);
        Doubles tolerance = VECS(tolerance)(a, b, scanner->cut.tolerance);
        a = VECS(of)(VECS(dot)(VECS(sub)(a, eye), ahead), VECS(dot)(VECS(sub)(a, eye), right));
        b = VECS(of)(VECS(dot)(VECS(sub)(b, eye), ahead), VECS(dot)(VECS(sub)(b, eye), right));
        end_on |= VECS(aim_at_origin)(a, b, DOUBLES(add)(tolerance, tolerance)) << i;

        Vecs p = VECS(if_negative)(VECS(cross)(a, b), b, a), q = VECS(if_negative)(VECS(cross)(a, b), a, b);
        Doubles reach = DOUBLES(max)(VECS(max_abs)(a), VECS(max_abs)(b));
        VECS(store)(seen->p_x + i, seen->p_y + i, p);
        VECS(store)(seen->q_x + i, seen->q_y + i, q);
        DOUBLES(store)(seen->left + i, KERNEL(rough_bearings)(p));
        DOUBLES(store)(seen->right + i, KERNEL(rough_bearings)(q));
        DOUBLES(store)(seen->margin + i, DOUBLES(add)(DOUBLES(mul)(DOUBLES(all)(CORNER_MARGIN), reach), tolerance));
    }
    return end_on & batch_bits(batch);
}

/* Rays beside the run may be tried too, and miss. */
PC_INLINE KERNEL_TARGET void KERNEL(draw_edge_on_rays)(Scanner *scanner, const SeenEdges *seen, uint32_t edge,
                                                       RayRun run) {
    const double *ray_x = scanner->ray_x, *ray_y = scanner->ray_y;
    double *depths = scanner->depths;
    Vecs p = VECS(all)(v2(seen->p_x[edge], seen->p_y[edge])), q = VECS(all)(v2(seen->q_x[edge], seen->q_y[edge]));
    Vecs along = VECS(sub)(q, p);
    Doubles moment = DOUBLES(abs)(VECS(cross)(p, along)), margin = DOUBLES(all)(seen->margin[edge]);
    Doubles closest = DOUBLES(all)(HUGE_VAL);
    int first = run.first & -DOUBLES_WIDTH;
    for (; first < run.end;
         first += 2 * DOUBLES_WIDTH) { /* two at a time, as the end of this loop is hard to predict */
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++) {
            int ray = first + half * DOUBLES_WIDTH;
            Vecs direction = VECS(load)(ray_x + ray, ray_y + ray);
            Doubles within = DOUBLES(min)(VECS(cross)(p, direction), VECS(cross)(direction, q));
            Doubles depth = DOUBLES(load)(depths + ray);
            Doubles distance = DOUBLES(div)(moment, DOUBLES(abs)(VECS(cross)(direction, along)));
            DOUBLES(store)(depths + ray, DOUBLES(if_less)(margin, within, DOUBLES(min)(distance, depth), depth));
            closest = DOUBLES(min)(closest, DOUBLES(abs)(within));
        }
    }
    if (DOUBLES(at_most)(closest, margin)) note_corners(scanner, seen, edge, run);
}

static KERNEL_TARGET void KERNEL(draw_edges)(Scanner *scanner, const EdgeBatch *batch) {
    SeenEdges seen;
    for (uint32_t end_on = KERNEL(see_edges)(scanner, batch, &seen); end_on; end_on &= end_on - 1)
        scanner->must_cast_all |= eye_is_on_edge(scanner, batch, lowest_bit(end_on));
    for (uint32_t edge = 0; edge < batch->count && !scanner->must_cast_all; edge++) {
        double left = seen.left[edge], right = seen.right[edge];
        RayRun runs[2];
        int count =
            right > left + 270 ? rays_between(scanner, right, left, runs) : rays_between(scanner, left, right, runs);
        KERNEL(draw_edge_on_rays)(scanner, &seen, edge, runs[0]);
        if (count == 2) KERNEL(draw_edge_on_rays)(scanner, &seen, edge, runs[1]);
    }
}

/* A bit for each of at most RAYS_AT_ONCE rays from `first`, set if it gets as far as `start` along an axis. */
PC_INLINE KERNEL_TARGET uint64_t KERNEL(rays_reaching)(const Scanner *scanner, int first, int count, Vec2 axis,
                                                       double start) {
    uint64_t reaching = 0;
#pragma GCC unroll 8
    for (int i = 0; i < RAYS_AT_ONCE; i += DOUBLES_WIDTH) {
        Doubles share = VECS(dot)(VECS(load)(scanner->ray_x + first + i, scanner->ray_y + first + i), VECS(all)(axis));
        reaching |= (uint64_t)DOUBLES(at_most)(DOUBLES(all)(start),
                                               DOUBLES(mul)(DOUBLES(load)(scanner->depths + first + i), share))
                    << i;
    }
    return reaching & (((uint64_t)1 << count) - 1);
}

static KERNEL_TARGET void KERNEL(keep_open_rays)(const Scanner *scanner, const Ring *ring, const OpenRays *before,
                                                 OpenRays *open) {
    SideRun *next = open->at;
    for (const SideRun *old = before->at; old < before->at + before->count; old++) {
        const SideRun *first_of_old = next;
        for (int first = old->rays.first; first < old->rays.end; first += RAYS_AT_ONCE) {
            int count = old->rays.end - first < RAYS_AT_ONCE ? old->rays.end - first : RAYS_AT_ONCE;
            uint64_t reaching =
                KERNEL(rays_reaching)(scanner, first, count, scanner->sides[old->side], ring->start[old->side]);
            while (reaching) {
                uint64_t past =
                    reaching + (reaching & -reaching); /* the carry clears the lowest run, and marks its end */
                SideRun run = {{first + (int)lowest_bit((uint32_t)reaching), first + (int)highest_bit(past & -past)},
                               old->side};
                if (next > first_of_old && next[-1].rays.end == run.rays.first) run.rays.first = (--next)->rays.first;
                *next++ = run;
                reaching &= past;
            }
        }
    }
    open->count = (uint32_t)(next - open->at);
}
