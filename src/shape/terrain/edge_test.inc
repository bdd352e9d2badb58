/* The kernels of terrain_crossings.c. */

/* Lines in their frames, with u counted from a fence. Crossings count within `half` of `middle`. */
typedef struct KERNEL(Lines) {
    Lanes v, z, lean, climb, middle, half;
    Lanes to_side, to_diagonal; /* u for a unit of v, and of u - v */
} KERNEL(Lines);

/* Where a line crosses a fence: a share of the way from one sample to the next. */
typedef struct KERNEL(Crossing) {
    Lanes share, low, high;
} KERNEL(Crossing);

PC_INLINE KERNEL_TARGET void KERNEL(set_lean)(KERNEL(Lines) * lines, Lanes lean) {
    lines->lean = lean;
    lines->to_side = LANES(div)(LANES(all)(1), LANES(add)(lean, LANES(all)(1e-20f)));
    lines->to_diagonal = LANES(div)(LANES(all)(1), LANES(sub)(LANES(all)(1), lean));
}

/* Before the first fence the ground counts as bottomless. */
PC_INLINE KERNEL_TARGET KERNEL(Crossing) KERNEL(no_crossing)(void) {
    KERNEL(Crossing) none = {LANES(all)(0), LANES(all)(-1e30f), LANES(all)(-1e30f)};
    return none;
}

/* The lesser of the clearances at fence u and at the edge before it. That is a side if the line is in a new cell, and
 * otherwise a diagonal. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(least_in_gap)(const KERNEL(Lines) * lines, Lanes u, const KERNEL(Crossing) * last,
                                                   const KERNEL(Crossing) * here) {
    Lanes one = LANES(all)(1), vast = LANES(all)(1e30f), z = LANES(add)(lines->z, LANES(mul)(u, lines->climb));
    Lanes at_fence = LANES(sub)(LANES(sub)(z, here->low), LANES(mul)(here->share, LANES(sub)(here->high, here->low)));
    Lanes from = LANES(if_at_most)(last->share, here->share, last->low, last->high);
    Lanes to = LANES(if_at_most)(last->share, here->share, here->high, here->low);
    Lanes back = LANES(min)(one, LANES(if_at_most)(last->share, here->share,
                                                   LANES(mul)(LANES(sub)(one, here->share), lines->to_diagonal),
                                                   LANES(mul)(here->share, lines->to_side)));
    Lanes between = LANES(sub)(LANES(sub)(z, to), LANES(mul)(back, LANES(add)(lines->climb, LANES(sub)(from, to))));
    Lanes aside = LANES(sub)(u, lines->middle);
    return LANES(min)(LANES(if_at_most)(LANES(abs)(aside), lines->half, at_fence, vast),
                      LANES(if_at_most)(LANES(abs)(LANES(sub)(aside, back)), lines->half, between, vast));
}

/* The least clearances at one line's crossings between two values of u, with a fence in each lane. The leg is stretched
 * by the rounding, so that nothing falls between two. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(least_over_leg)(const Terrain *terrain, const Course *course, double enter,
                                                     double leave) {
    int fence = whole_part(enter), fences = (int)(leave + TIP - fence) + 2;
    double first_v = course->v + (fence - course->u) * course->lean;
    int first_cell = whole_part(first_v);
    const double *heights =
        terrain_sample(terrain, 0, 0) + ((int64_t)fence * course->across + (int64_t)first_cell * course->along);
    Lanes across = LANES(all)((float)course->across), along = LANES(all)((float)course->along),
          last = LANES(all)((float)(fences - 1));
    KERNEL(Lines) line;
    line.v = LANES(all)((float)(first_v - first_cell));
    line.z = LANES(all)((float)(course->z + (fence - course->u) * course->climb));
    line.climb = LANES(all)((float)course->climb);
    line.middle = LANES(all)((float)((enter + leave) / 2 - fence));
    line.half = LANES(all)((float)((leave - enter) / 2 + 128 * PC_FLOAT_ROUNDING));
    KERNEL(set_lean)(&line, LANES(all)((float)course->lean));

    KERNEL(Crossing) before = KERNEL(no_crossing)();
    Lanes least = LANES(all)(1e30f), u = LANES(load)(lane_numbers);
    for (; fences > 0; fences -= LANES_WIDTH, u = LANES(add)(u, LANES(all)(LANES_WIDTH))) {
        int32_t at[LANES_WIDTH];
        Lanes kept = LANES(min)(u, last), v = LANES(add)(line.v, LANES(mul)(kept, line.lean)), cell = LANES(whole)(v);
        LANES(store_whole)(at, LANES(add)(LANES(mul)(kept, across), LANES(mul)(cell, along)));
        KERNEL(Crossing)
        here = {LANES(sub)(v, cell), LANES(gather_doubles)(heights, at),
                LANES(gather_doubles)(heights + course->along, at)};
        KERNEL(Crossing)
        previous = {LANES(previous)(before.share, here.share), LANES(previous)(before.low, here.low),
                    LANES(previous)(before.high, here.high)};
        least = LANES(min)(least, KERNEL(least_in_gap)(&line, u, &previous, &here));
        before = here;
    }
    return least;
}

static KERNEL_TARGET Occlusion KERNEL(glance_at_crossings)(const Terrain *terrain, const Overflight *line,
                                                           const Interval *legs, int count) {
    Vec3 a = line->ends[0], step = v3_sub(line->ends[1], a);
    const Frame *frame = frame_for(step);
    double run = v2_dot(frame->u, v3_xy(step)), per_run = 1 / run;
    Course course = {v2_dot(frame->u, v3_xy(a)),
                     v2_dot(frame->v, v3_xy(a)),
                     a.z,
                     fabs(v2_dot(frame->v, v3_xy(step)) * per_run),
                     step.z * per_run,
                     frame->across[0] + frame->across[1] * terrain_stride(terrain),
                     frame->along[0] + frame->along[1] * terrain_stride(terrain)};
    double margin = line->doubt + margin_of(terrain, a, line->ends[1], course.climb), tip = TIP * fabs(per_run);

    uint32_t close = 0;
    double bounds[] = {0, 1};
    for (int end = 0; end < 2; end++) {
        double clearance = terrain_clearance(terrain, line->ends[end]), inward = end ? -tip : tip;
        if (clearance > margin) continue;
        if (clearance < -margin) return OCCLUSION_BLOCKED;
        close |= !line->is_own[end] || !tip_is_plain(terrain, line->ends[end], clearance, line->tolerance);
        bounds[end] += inward;
    }
    for (int i = 0; i < count; i++) {
        double enter = course.u + run * clamped(legs[i].enter, bounds[0], bounds[1]),
               leave = course.u + run * clamped(legs[i].leave, bounds[0], bounds[1]);
        Lanes least = KERNEL(least_over_leg)(terrain, &course, minimum(enter, leave), maximum(enter, leave));
        if (LANES(at_most)(least, LANES(all)((float)-margin))) return OCCLUSION_BLOCKED;
        close |= LANES(at_most)(least, LANES(all)((float)margin));
    }
    return close ? OCCLUSION_UNKNOWN : OCCLUSION_CLEAR;
}

/* One of x, -y and y - x, which number the three families of edges and add up to zero. */
typedef struct KERNEL(Family) {
    Lanes start, step;
    Lanes stride; /* what a unit of it adds to a sample's offset */
} KERNEL(Family);

/* Puts first the one of which more edges are crossed. */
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

/* With a line in each lane. The margin is margin_of's, for a longer leg whose frame is worked out in floats. */
PC_INLINE KERNEL_TARGET void KERNEL(glance_across_fan)(const TerrainFan *fan, int first, uint64_t *under,
                                                       uint64_t *close) {
    Lanes zero = LANES(all)(0), one = LANES(all)(1), two = LANES(all)(2), tip = LANES(all)((float)TIP);
    Lanes x = LANES(load)(fan->steps[0] + first), y = LANES(load)(fan->steps[1] + first),
          rise = LANES(load)(fan->steps[2] + first);
    KERNEL(Family)
    most = {LANES(all)(fan->x), x, one}, other = {LANES(all)(-fan->y), LANES(sub)(zero, y), LANES(all)(-fan->stride)},
    fewest = {LANES(all)(fan->y - fan->x), LANES(sub)(y, x), zero};
    KERNEL(order_families)(&most, &other);
    KERNEL(order_families)(&other, &fewest);
    KERNEL(order_families)(&most, &other);

    /* u and v are moved up by two, to be positive. */
    Lanes run = LANES(abs)(most.step), sense = LANES(if_at_most)(zero, most.step, one, LANES(all)(-1));
    Lanes across = LANES(mul)(sense, LANES(sub)(most.stride, other.stride)),
          along = LANES(mul)(sense, LANES(sub)(other.stride, fewest.stride));
    Lanes eye_u = LANES(add)(two, LANES(mul)(sense, most.start)), fence = LANES(whole)(eye_u),
          lead = LANES(sub)(eye_u, fence);
    Lanes origin = LANES(sub)(LANES(mul)(LANES(sub)(fence, two), across), LANES(mul)(two, along));
    KERNEL(Lines) lines;
    KERNEL(set_lean)(&lines, LANES(div)(LANES(abs)(fewest.step), run));
    lines.climb = LANES(div)(rise, run);
    lines.v = LANES(sub)(LANES(sub)(two, LANES(mul)(sense, fewest.start)), LANES(mul)(lead, lines.lean));
    lines.z = LANES(sub)(LANES(all)(fan->z), LANES(mul)(lead, lines.climb));
    lines.middle = LANES(add)(lead, LANES(mul)(run, LANES(all)(0.5f)));
    lines.half = LANES(sub)(LANES(mul)(run, LANES(all)(0.5f)), tip);
    Lanes last = LANES(add)(LANES(whole)(LANES(add)(lead, run)), one);
    Lanes slope = LANES(add)(LANES(all)(fan->steepest), LANES(abs)(lines.climb));
    Lanes margin = LANES(add)(LANES(all)(fan->doubt + (float)(16 * PC_FLOAT_ROUNDING) * fabsf(fan->z)),
                              LANES(mul)(slope, LANES(all)((float)(2048 * PC_FLOAT_ROUNDING))));

    KERNEL(Crossing) before = KERNEL(no_crossing)();
    Lanes least = LANES(all)(1e30f), surely_under = LANES(sub)(zero, margin);
    for (Lanes u = zero; LANES(at_most)(u, last) & ~LANES(at_most)(least, surely_under); u = LANES(add)(u, one)) {
        int32_t lows[LANES_WIDTH], highs[LANES_WIDTH];
        Lanes kept = LANES(min)(u, last), v = LANES(add)(lines.v, LANES(mul)(kept, lines.lean)), cell = LANES(whole)(v);
        Lanes offset = LANES(add)(LANES(add)(origin, LANES(mul)(kept, across)), LANES(mul)(cell, along));
        LANES(store_whole)(lows, offset);
        LANES(store_whole)(highs, LANES(add)(offset, along));
        KERNEL(Crossing)
        here = {LANES(sub)(v, cell), LANES(gather_doubles)(fan->heights, lows),
                LANES(gather_doubles)(fan->heights, highs)};
        least = LANES(min)(least, KERNEL(least_in_gap)(&lines, u, &before, &here));
        before = here;
    }
    Lanes at_tips = LANES(sub)(LANES(load)(fan->room + first), LANES(mul)(slope, LANES(mul)(two, tip)));
    *under |= (uint64_t)LANES(at_most)(least, surely_under) << first;
    *close |= (uint64_t)LANES(at_most)(LANES(min)(least, at_tips), margin) << first;
}

static KERNEL_TARGET void KERNEL(glance_at_fan)(const TerrainFan *fan, int count, uint64_t *under, uint64_t *close) {
    for (int first = 0; first < count; first += LANES_WIDTH) KERNEL(glance_across_fan)(fan, first, under, close);
}
