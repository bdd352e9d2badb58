/* The SIMD kernels of edge_test.c. */

/* A LatticeLine per lane, with u counted from a lattice line. Only crossings whose u is within `half` of `middle`
 * count. */
typedef struct KERNEL(Lines) {
    Lanes v, z, dv, dz, middle, half;
    Lanes du_dv, du_ddiagonal; /* change of u per unit of v, and per unit of u - v */
} KERNEL(Lines);

/* Where a line crosses a lattice line: `fraction` of the way from a sample of height `low` to the next in v, of height
 * `high`. */
typedef struct KERNEL(Crossing) {
    Lanes fraction, low, high;
} KERNEL(Crossing);

PC_INLINE KERNEL_TARGET void KERNEL(set_slopes)(KERNEL(Lines) * lines, Lanes dv) {
    lines->dv = dv;
    lines->du_dv = LANES(div)(LANES(all)(1), LANES(add)(dv, LANES(all)(1e-20f)));
    lines->du_ddiagonal = LANES(div)(LANES(all)(1), LANES(sub)(LANES(all)(1), dv));
}

/* Stands for the crossing before the first. Its ground is so low that it never gives the least clearance. */
PC_INLINE KERNEL_TARGET KERNEL(Crossing) KERNEL(no_crossing)(void) {
    KERNEL(Crossing) none = {LANES(all)(0), LANES(all)(-1e30f), LANES(all)(-1e30f)};
    return none;
}

/* The lesser of two clearances: at lattice line u, and at the edge crossed just before it. That edge has constant v if
 * the line has entered a new cell, and otherwise constant u - v. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(min_clearance_in_step)(const KERNEL(Lines) * lines, Lanes u,
                                                            const KERNEL(Crossing) * last,
                                                            const KERNEL(Crossing) * here) {
    Lanes one = LANES(all)(1), infinite = LANES(all)(1e30f), z = LANES(add)(lines->z, LANES(mul)(u, lines->dz));
    Lanes at_lattice_line =
        LANES(sub)(LANES(sub)(z, here->low), LANES(mul)(here->fraction, LANES(sub)(here->high, here->low)));
    Lanes from = LANES(if_at_most)(last->fraction, here->fraction, last->low, last->high);
    Lanes to = LANES(if_at_most)(last->fraction, here->fraction, here->high, here->low);
    Lanes back = LANES(min)(one, LANES(if_at_most)(last->fraction, here->fraction,
                                                   LANES(mul)(LANES(sub)(one, here->fraction), lines->du_ddiagonal),
                                                   LANES(mul)(here->fraction, lines->du_dv)));
    Lanes between = LANES(sub)(LANES(sub)(z, to), LANES(mul)(back, LANES(add)(lines->dz, LANES(sub)(from, to))));
    Lanes from_middle = LANES(sub)(u, lines->middle);
    return LANES(min)(LANES(if_at_most)(LANES(abs)(from_middle), lines->half, at_lattice_line, infinite),
                      LANES(if_at_most)(LANES(abs)(LANES(sub)(from_middle, back)), lines->half, between, infinite));
}

/* The least clearances at one line's crossings between two values of u, with a lattice line per lane. The interval is
 * widened by the rounding error, so that no crossing falls between two intervals. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(min_clearance_in_interval)(const Terrain *terrain, const LatticeLine *lattice,
                                                                double enter, double leave) {
    PC_ASSERT(enter <= leave);
    int first_u = floor_to_cell(enter), lattice_count = (int)(leave + END_ZONE - first_u) + 2;
    double first_v = lattice->v + (first_u - lattice->u) * lattice->dv;
    int first_cell = floor_to_cell(first_v);
    const double *heights = terrain_sample(terrain, 0, 0) +
                            ((int64_t)first_u * lattice->stride_u + (int64_t)first_cell * lattice->stride_v);
    Lanes stride_u = LANES(all)((float)lattice->stride_u), stride_v = LANES(all)((float)lattice->stride_v),
          last = LANES(all)((float)(lattice_count - 1));
    KERNEL(Lines) line;
    line.v = LANES(all)((float)(first_v - first_cell));
    line.z = LANES(all)((float)(lattice->z + (first_u - lattice->u) * lattice->dz));
    line.dz = LANES(all)((float)lattice->dz);
    line.middle = LANES(all)((float)((enter + leave) / 2 - first_u));
    line.half = LANES(all)((float)((leave - enter) / 2 + 128 * PC_FLOAT_ROUNDING));
    KERNEL(set_slopes)(&line, LANES(all)((float)lattice->dv));

    KERNEL(Crossing) before = KERNEL(no_crossing)();
    Lanes lowest = LANES(all)(1e30f), u = LANES(load)(lane_numbers);
    for (; lattice_count > 0; lattice_count -= LANES_WIDTH, u = LANES(add)(u, LANES(all)(LANES_WIDTH))) {
        int32_t at[LANES_WIDTH];
        Lanes clamped_u = LANES(min)(u, last), v = LANES(add)(line.v, LANES(mul)(clamped_u, line.dv)),
              cell = LANES(whole)(v);
        LANES(store_whole)(at, LANES(add)(LANES(mul)(clamped_u, stride_u), LANES(mul)(cell, stride_v)));
        KERNEL(Crossing)
        here = {LANES(sub)(v, cell), LANES(gather_doubles)(heights, at),
                LANES(gather_doubles)(heights + lattice->stride_v, at)};
        KERNEL(Crossing)
        previous = {LANES(previous)(before.fraction, here.fraction), LANES(previous)(before.low, here.low),
                    LANES(previous)(before.high, here.high)};
        lowest = LANES(min)(lowest, KERNEL(min_clearance_in_step)(&line, u, &previous, &here));
        before = here;
    }
    return lowest;
}

static KERNEL_TARGET Occlusion KERNEL(test_edges)(const Terrain *terrain, const TerrainSegment *segment,
                                                  const Interval *intervals, int count) {
    Vec3 a = segment->ends[0], step = v3_sub(segment->ends[1], a);
    const LatticeFrame *frame = lattice_frame_for(step);
    double run = v2_dot(frame->u, v3_xy(step)), per_run = 1 / run;
    LatticeLine lattice = {v2_dot(frame->u, v3_xy(a)),
                           v2_dot(frame->v, v3_xy(a)),
                           a.z,
                           fabs(v2_dot(frame->v, v3_xy(step)) * per_run),
                           step.z * per_run,
                           frame->stride_u[0] + frame->stride_u[1] * terrain_stride(terrain),
                           frame->stride_v[0] + frame->stride_v[1] * terrain_stride(terrain)};
    double margin = segment->error_bound + edge_test_margin(terrain, a, segment->ends[1], lattice.dz),
           end_zone = END_ZONE * fabs(per_run);

    /* Test the ends first. One that is near the ground has its END_ZONE trimmed from the intervals. */
    uint32_t close = 0;
    double bounds[] = {0, 1};
    for (int end = 0; end < 2; end++) {
        double clearance = terrain_clearance(terrain, segment->ends[end]), inward = end ? -end_zone : end_zone;
        if (clearance > margin) continue;
        if (clearance < -margin) return OCCLUSION_BLOCKED;
        close |=
            !segment->is_line_end[end] || !end_is_clear(terrain, segment->ends[end], clearance, segment->tolerance);
        bounds[end] += inward;
    }
    for (int i = 0; i < count; i++) {
        double enter = lattice.u + run * clamped(intervals[i].enter, bounds[0], bounds[1]),
               leave = lattice.u + run * clamped(intervals[i].leave, bounds[0], bounds[1]);
        Lanes lowest =
            KERNEL(min_clearance_in_interval)(terrain, &lattice, minimum(enter, leave), maximum(enter, leave));
        if (LANES(at_most)(lowest, LANES(all)((float)-margin))) return OCCLUSION_BLOCKED;
        close |= LANES(at_most)(lowest, LANES(all)((float)margin));
    }
    return close ? OCCLUSION_UNKNOWN : OCCLUSION_CLEAR;
}

/* A family of edges, numbered by one of x, -y and y - x. The three add up to zero. */
typedef struct KERNEL(Family) {
    Lanes start, step;
    Lanes stride; /* what a unit of it adds to a sample's offset */
} KERNEL(Family);

/* Swaps two families, per lane, so that the line crosses more edges of the first. */
PC_INLINE KERNEL_TARGET void KERNEL(order_families)(KERNEL(Family) * first, KERNEL(Family) * second) {
    KERNEL(Family) a = *first, b = *second;
    Lanes of_a = LANES(abs)(a.step), of_b = LANES(abs)(b.step);
    first->start = LANES(if_at_most)(of_b, of_a, a.start, b.start);
    first->step = LANES(if_at_most)(of_b, of_a, a.step, b.step);
    first->stride = LANES(if_at_most)(of_b, of_a, a.stride, b.stride);
    second->start = LANES(if_at_most)(of_b, of_a, b.start, a.start);
    second->step = LANES(if_at_most)(of_b, of_a, b.step, a.step);
    second->stride = LANES(if_at_most)(of_b, of_a, b.stride, a.stride);
}

/* Tests a line per lane, starting at line `first`. Sets a line's bit in `under` if it is surely blocked, and in `close`
 * if it is not surely clear. The margin is that of edge_test_margin, enlarged for a longer interval and a frame
 * computed in floats. */
PC_INLINE KERNEL_TARGET void KERNEL(test_fan_lanes)(const TerrainFan *fan, int first, uint64_t *under,
                                                    uint64_t *close) {
    Lanes zero = LANES(all)(0), one = LANES(all)(1), two = LANES(all)(2), end_zone = LANES(all)((float)END_ZONE);
    Lanes x = LANES(load)(fan->steps[0] + first), y = LANES(load)(fan->steps[1] + first),
          z_step = LANES(load)(fan->steps[2] + first);
    KERNEL(Family)
    most = {LANES(all)(fan->x), x, one}, other = {LANES(all)(-fan->y), LANES(sub)(zero, y), LANES(all)(-fan->stride)},
    fewest = {LANES(all)(fan->y - fan->x), LANES(sub)(y, x), zero};
    KERNEL(order_families)(&most, &other);
    KERNEL(order_families)(&other, &fewest);
    KERNEL(order_families)(&most, &other);

    /* u and v are offset by two to keep them positive, so that truncation rounds down. */
    Lanes run = LANES(abs)(most.step), sign = LANES(if_at_most)(zero, most.step, one, LANES(all)(-1));
    Lanes stride_u = LANES(mul)(sign, LANES(sub)(most.stride, other.stride)),
          stride_v = LANES(mul)(sign, LANES(sub)(other.stride, fewest.stride));
    Lanes eye_u = LANES(add)(two, LANES(mul)(sign, most.start)), first_u = LANES(whole)(eye_u),
          eye_offset = LANES(sub)(eye_u, first_u);
    Lanes origin = LANES(sub)(LANES(mul)(LANES(sub)(first_u, two), stride_u), LANES(mul)(two, stride_v));
    KERNEL(Lines) lines;
    KERNEL(set_slopes)(&lines, LANES(div)(LANES(abs)(fewest.step), run));
    lines.dz = LANES(div)(z_step, run);
    lines.v = LANES(sub)(LANES(sub)(two, LANES(mul)(sign, fewest.start)), LANES(mul)(eye_offset, lines.dv));
    lines.z = LANES(sub)(LANES(all)(fan->z), LANES(mul)(eye_offset, lines.dz));
    lines.middle = LANES(add)(eye_offset, LANES(mul)(run, LANES(all)(0.5f)));
    lines.half = LANES(sub)(LANES(mul)(run, LANES(all)(0.5f)), end_zone);
    Lanes last = LANES(add)(LANES(whole)(LANES(add)(eye_offset, run)), one);
    Lanes slope = LANES(add)(LANES(all)(fan->max_rise), LANES(abs)(lines.dz));
    Lanes margin = LANES(add)(LANES(all)(fan->error_bound + (float)(16 * PC_FLOAT_ROUNDING) * fabsf(fan->z)),
                              LANES(mul)(slope, LANES(all)((float)(2048 * PC_FLOAT_ROUNDING))));

    KERNEL(Crossing) before = KERNEL(no_crossing)();
    Lanes lowest = LANES(all)(1e30f), surely_under = LANES(sub)(zero, margin);
    for (Lanes u = zero; LANES(at_most)(u, last) & ~LANES(at_most)(lowest, surely_under); u = LANES(add)(u, one)) {
        int32_t lows[LANES_WIDTH], highs[LANES_WIDTH];
        Lanes clamped_u = LANES(min)(u, last), v = LANES(add)(lines.v, LANES(mul)(clamped_u, lines.dv)),
              cell = LANES(whole)(v);
        Lanes offset = LANES(add)(LANES(add)(origin, LANES(mul)(clamped_u, stride_u)), LANES(mul)(cell, stride_v));
        LANES(store_whole)(lows, offset);
        LANES(store_whole)(highs, LANES(add)(offset, stride_v));
        KERNEL(Crossing)
        here = {LANES(sub)(v, cell), LANES(gather_doubles)(fan->heights, lows),
                LANES(gather_doubles)(fan->heights, highs)};
        lowest = LANES(min)(lowest, KERNEL(min_clearance_in_step)(&lines, u, &before, &here));
        before = here;
    }
    Lanes near_ends = LANES(sub)(LANES(load)(fan->end_clearance + first), LANES(mul)(slope, LANES(mul)(two, end_zone)));
    *under |= (uint64_t)LANES(at_most)(lowest, surely_under) << first;
    *close |= (uint64_t)LANES(at_most)(LANES(min)(lowest, near_ends), margin) << first;
}

static KERNEL_TARGET void KERNEL(test_fan)(const TerrainFan *fan, int count, uint64_t *under, uint64_t *close) {
    for (int first = 0; first < count; first += LANES_WIDTH) KERNEL(test_fan_lanes)(fan, first, under, close);
}
