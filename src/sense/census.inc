/* The kernels of census.c. */

typedef struct {
    Lanes x, y, z, forward_x, forward_y, forward_z;
    Lanes margin, signed_cosine_squared, reach_squared, all_round_squared;
} KERNEL(EyeLanes);

/* Appends the members from `first` to before `end` that lie in the observer's widest cone or its all-round range. */
PC_INLINE KERNEL_TARGET uint32_t *KERNEL(cull_run)(const GroupCensus *group, const KERNEL(EyeLanes) * eye,
                                                   uint32_t first, uint32_t end, uint32_t *out) {
    const float *xs = group->coordinates.at, *ys = xs + group->padded, *zs = ys + group->padded;
    for (uint32_t i = first; i < end; i += LANES_WIDTH) {
        Lanes x = LANES(sub)(LANES(load)(xs + i), eye->x), y = LANES(sub)(LANES(load)(ys + i), eye->y);
        Lanes z = LANES(sub)(LANES(load)(zs + i), eye->z);
        Lanes squared = LANES(add)(LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y)), LANES(mul)(z, z));
        Lanes along = LANES(add)(LANES(add)(LANES(mul)(x, eye->forward_x), LANES(mul)(y, eye->forward_y)),
                                 LANES(add)(LANES(mul)(z, eye->forward_z), eye->margin));
        /* along >= cosine * distance, with both sides squared in a way that keeps their signs */
        uint32_t found =
            LANES(at_most)(LANES(mul)(eye->signed_cosine_squared, squared), LANES(mul)(along, LANES(abs)(along)));
        found = (found & LANES(at_most)(squared, eye->reach_squared)) | LANES(at_most)(squared, eye->all_round_squared);
        found &= (1u << (end - i < LANES_WIDTH ? end - i : LANES_WIDTH)) - 1;
        for (; found; found &= found - 1) *out++ = group->ranks.at[i + lowest_bit(found)];
    }
    return out;
}

static KERNEL_TARGET void KERNEL(cull_group)(const GroupCensus *group, const Pose *observer, IndexArray *candidates) {
    const Vision *vision = observer->vision;
    Vec3 from = v3_sub(observer->eye, group->origin);
    /* How far a sight point may be from where the floats put its agent. */
    double margin = group->extent * (1 + CULL_SLACK) + 8 * PC_FLOAT_ROUNDING * v3_largest(from) +
                    PC_SURFACE_SLACK * v3_largest(observer->eye) + 1e-15;
    double cosine = vision->widest.cosine - CULL_SLACK;
    KERNEL(EyeLanes)
    eye = {LANES(all)((float)from.x),
           LANES(all)((float)from.y),
           LANES(all)((float)from.z),
           LANES(all)((float)observer->forward.x),
           LANES(all)((float)observer->forward.y),
           LANES(all)((float)observer->forward.z),
           LANES(all)((float)(2 * margin)),
           LANES(all)((float)(cosine * fabs(cosine))),
           LANES(all)(squared_for_cull(vision->reach, margin)),
           LANES(all)(squared_for_cull(vision->all_round, margin))};

    uint32_t *out = candidates->at + candidates->count;
    if (group->starts.count == 0) {
        out = KERNEL(cull_run)(group, &eye, 0, group->ranks.count, out);
    } else {
        BucketRuns runs = buckets_under(&group->buckets, bounds_of_sight(observer, margin));
        const uint32_t *starts = group->starts.at, bucket_count = group->buckets.count;
        for (; runs.count > 0; runs.count--, runs.first = (runs.first + group->buckets.stride) & (bucket_count - 1)) {
            uint32_t end = runs.first + runs.length;
            if (end > bucket_count) {
                out = KERNEL(cull_run)(group, &eye, 0, starts[end - bucket_count], out);
                end = bucket_count;
            }
            out = KERNEL(cull_run)(group, &eye, starts[runs.first], starts[end], out);
        }
    }
    candidates->count = (uint32_t)(out - candidates->at);
}
