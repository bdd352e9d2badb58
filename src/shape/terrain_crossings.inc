/* The kernels of terrain_crossings.c. */

/* The least clearances at the crossings between two values of u. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(least_over_leg)(const Terrain *terrain, const Course *course, double enter,
                                                     double leave) {
    int fence = whole_part(enter), fences = (int)(leave - fence) + 2;
    double first_v = course->v + (fence - course->u) * course->lean;
    int first_cell = whole_part(first_v);
    const double *heights =
        terrain_sample(terrain, 0, 0) + ((int64_t)fence * course->across + (int64_t)first_cell * course->along);
    Lanes across = LANES(all)((float)course->across), along = LANES(all)((float)course->along),
          last = LANES(all)((float)(fences - 1));

    Lanes one = LANES(all)(1), vast = LANES(all)(1e30f);
    Lanes start_v = LANES(all)((float)(first_v - first_cell)), lean = LANES(all)((float)course->lean);
    Lanes start_z = LANES(all)((float)(course->z + (fence - course->u) * course->climb)),
          climb = LANES(all)((float)course->climb);
    Lanes to_side = LANES(all)(1 / ((float)course->lean + 1e-20f)),
          to_diagonal = LANES(all)(1 / (1 - (float)course->lean));
    Lanes middle = LANES(all)((float)((enter + leave) / 2 - fence)),
          half = LANES(all)((float)((leave - enter) / 2 + 128 * PC_FLOAT_ROUNDING));

    /* Before the first fence the ground counts as bottomless. */
    Lanes shares = LANES(all)(0), lows = LANES(all)(-1e30f), highs = lows, least = vast, u = LANES(load)(lane_numbers);
    for (; fences > 0; fences -= LANES_WIDTH, u = LANES(add)(u, LANES(all)(LANES_WIDTH))) {
        int32_t at[LANES_WIDTH];
        Lanes kept = LANES(min)(u, last), v = LANES(add)(start_v, LANES(mul)(kept, lean));
        Lanes cell = LANES(whole)(v), share = LANES(sub)(v, cell), z = LANES(add)(start_z, LANES(mul)(u, climb));
        LANES(store_whole)(at, LANES(add)(LANES(mul)(kept, across), LANES(mul)(cell, along)));
        Lanes low = LANES(gather_doubles)(heights, at), high = LANES(gather_doubles)(heights + course->along, at);
        Lanes at_fence = LANES(sub)(LANES(sub)(z, low), LANES(mul)(share, LANES(sub)(high, low)));

        /* Since the last fence it has crossed a side if it is in a new cell, and otherwise a diagonal. */
        Lanes last_share = LANES(previous)(shares, share);
        Lanes from = LANES(if_at_most)(last_share, share, LANES(previous)(lows, low), LANES(previous)(highs, high));
        Lanes to = LANES(if_at_most)(last_share, share, high, low);
        Lanes back =
            LANES(min)(one, LANES(if_at_most)(last_share, share, LANES(mul)(LANES(sub)(one, share), to_diagonal),
                                              LANES(mul)(share, to_side)));
        Lanes between = LANES(sub)(LANES(sub)(z, to), LANES(mul)(back, LANES(add)(climb, LANES(sub)(from, to))));

        Lanes aside = LANES(sub)(u, middle);
        between = LANES(if_at_most)(u, last, between, vast);
        least = LANES(min)(least, LANES(if_at_most)(LANES(abs)(aside), half, at_fence, vast));
        least = LANES(min)(least, LANES(if_at_most)(LANES(abs)(LANES(sub)(aside, back)), half, between, vast));
        shares = share;
        lows = low;
        highs = high;
    }
    return least;
}

static KERNEL_TARGET Glance KERNEL(glance_at_crossings)(const Terrain *terrain, const Overflight *line,
                                                        const Stretch *legs, int count) {
    Vec3 a = line->ends[0], step = v3_sub(line->ends[1], a);
    const Frame *frame = frame_for(step);
    double run = v2_dot(frame->u, v3_ground(step)), per_run = 1 / run;
    Course course = {v2_dot(frame->u, v3_ground(a)),
                     v2_dot(frame->v, v3_ground(a)),
                     a.z,
                     fabs(v2_dot(frame->v, v3_ground(step)) * per_run),
                     step.z * per_run,
                     frame->across[0] + frame->across[1] * terrain_stride(terrain),
                     frame->along[0] + frame->along[1] * terrain_stride(terrain)};
    double margin = line->doubt + margin_of(terrain, a, line->ends[1], course.climb), tip = TIP * fabs(per_run);

    uint32_t close = 0;
    double bounds[] = {0, 1};
    for (int end = 0; end < 2; end++) {
        double clearance = terrain_clearance(terrain, line->ends[end]), inward = end ? -tip : tip;
        if (clearance > margin) continue;
        if (clearance < -margin) return GLANCE_BLOCKED;
        close |= !tip_is_plain(terrain, line, end, v3_scale(step, inward), margin);
        bounds[end] += inward;
    }
    for (int i = 0; i < count; i++) {
        double enter = course.u + run * clamped(legs[i].enter, bounds[0], bounds[1]),
               leave = course.u + run * clamped(legs[i].leave, bounds[0], bounds[1]);
        Lanes least = KERNEL(least_over_leg)(terrain, &course, lesser(enter, leave), greater(enter, leave));
        if (LANES(at_most)(least, LANES(all)((float)-margin))) return GLANCE_BLOCKED;
        close |= LANES(at_most)(least, LANES(all)((float)margin));
    }
    return close ? GLANCE_UNSURE : GLANCE_CLEAR;
}
