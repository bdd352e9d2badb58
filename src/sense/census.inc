/* The kernels of census.c. */

typedef struct {
    Lanes x, y, z, forward_x, forward_y, forward_z;
    Lanes margin, signed_cosine_squared, reach_squared, all_round_squared;
} KERNEL(EyeLanes);

/* The members from `first` on, a bit each, that lie in the observer's widest cone or its all-round range. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_members)(const GroupCensus *group, const KERNEL(EyeLanes) * eye,
                                                      uint32_t first) {
    const float *xs = group->coordinates.at + first, *ys = xs + group->padded, *zs = ys + group->padded;
    Lanes x = LANES(sub)(LANES(load)(xs), eye->x), y = LANES(sub)(LANES(load)(ys), eye->y),
          z = LANES(sub)(LANES(load)(zs), eye->z);
    Lanes squared = LANES(add)(LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y)), LANES(mul)(z, z));
    Lanes along = LANES(add)(LANES(add)(LANES(mul)(x, eye->forward_x), LANES(mul)(y, eye->forward_y)),
                             LANES(add)(LANES(mul)(z, eye->forward_z), eye->margin));
    /* along >= cosine * distance, with both sides squared in a way that keeps their signs */
    uint32_t ahead =
        LANES(at_most)(LANES(mul)(eye->signed_cosine_squared, squared), LANES(mul)(along, LANES(abs)(along)));
    return (ahead & LANES(at_most)(squared, eye->reach_squared)) | LANES(at_most)(squared, eye->all_round_squared);
}

/* Appends those found from `first` to before `end`. A word of them at a time, since a loop over bits costs a branch. */
PC_INLINE KERNEL_TARGET uint32_t *KERNEL(cull_run)(const GroupCensus *group, const KERNEL(EyeLanes) * eye,
                                                   uint32_t first, uint32_t end, uint32_t *out) {
    for (; first < end; first += 32) {
        uint32_t count = end - first < 32 ? end - first : 32, found = 0;
        for (uint32_t i = 0; i < count; i += LANES_WIDTH) found |= KERNEL(cull_members)(group, eye, first + i) << i;
        for (found &= (uint32_t)(((uint64_t)1 << count) - 1); found; found &= found - 1)
            *out++ = group->ranks.at[first + lowest_bit(found)];
    }
    return out;
}

PC_INLINE KERNEL_TARGET uint32_t *KERNEL(cull_buckets)(const GroupCensus *group, const KERNEL(EyeLanes) * eye,
                                                       Box2 area, uint32_t *out) {
    BucketRuns runs = buckets_under(&group->buckets, area);
    const uint32_t *starts = group->starts.at, bucket_count = group->buckets.count;
    for (; runs.count > 0; runs.count--, runs.first = (runs.first + group->buckets.stride) & (bucket_count - 1)) {
        uint32_t end = runs.first + runs.length;
        if (end > bucket_count) {
            out = KERNEL(cull_run)(group, eye, 0, starts[end - bucket_count], out);
            end = bucket_count;
        }
        out = KERNEL(cull_run)(group, eye, starts[runs.first], starts[end], out);
    }
    return out;
}

/* Goes through observers from `*due` to before `end` while they have the first's vision and team, and stops at one that
 * finds anything. Leaves `*due` at the last that it tried. */
static KERNEL_TARGET void KERNEL(cull_group)(const GroupCensus *group, const Pose *poses, const uint32_t **due,
                                             const uint32_t *end, IndexArray *candidates) {
    const uint32_t *at = *due, team = poses[*at].team;
    const Vision *vision = poses[*at].vision;
    double cosine = vision->widest.cosine - CULL_SLACK;
    KERNEL(EyeLanes) eye;
    eye.margin = LANES(all)((float)(2 * group->margin));
    eye.signed_cosine_squared = LANES(all)((float)(cosine * fabs(cosine)));
    eye.reach_squared = LANES(all)(squared_for_cull(vision->reach, group->margin));
    eye.all_round_squared = LANES(all)(squared_for_cull(vision->all_round, group->margin));

    uint32_t *first = candidates->at + candidates->count, *out = first;
    do {
        const Pose *observer = &poses[*at++];
        eye.x = LANES(all)((float)(observer->eye.x - group->origin.x));
        eye.y = LANES(all)((float)(observer->eye.y - group->origin.y));
        eye.z = LANES(all)((float)(observer->eye.z - group->origin.z));
        eye.forward_x = LANES(all)((float)observer->forward.x);
        eye.forward_y = LANES(all)((float)observer->forward.y);
        eye.forward_z = LANES(all)((float)observer->forward.z);
        out = group->starts.count == 0
                  ? KERNEL(cull_run)(group, &eye, 0, group->ranks.count, out)
                  : KERNEL(cull_buckets)(group, &eye, bounds_of_sight(observer, group->margin), out);
    } while (out == first && at < end && poses[*at].vision == vision && poses[*at].team == team);
    *due = at - 1;
    candidates->count = (uint32_t)(out - candidates->at);
}
