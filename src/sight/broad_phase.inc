/* The kernels of broad_phase.c. */

/* Targets as an observer sees them. */
typedef struct {
    Lanes distance_squared, along, across; /* the last two are from the observer's forward axis */
    Lanes extent, max_distance;
} KERNEL(TargetLanes);

PC_INLINE KERNEL_TARGET uint32_t KERNEL(near_cone)(const CullCone *cone, const KERNEL(TargetLanes) * targets) {
    Lanes range = LANES(min)(LANES(add)(LANES(all)(cone->range), targets->extent), targets->max_distance);
    /* A target is at least this far outside the cone's side. */
    Lanes outside = LANES(sub)(LANES(mul)(targets->across, LANES(all)(cone->cosine)),
                               LANES(mul)(targets->along, LANES(all)(cone->sine)));
    return LANES(at_most)(LANES(max)(LANES(sub)(targets->distance_squared, LANES(mul)(range, range)),
                                     LANES(sub)(outside, targets->extent)),
                          LANES(all)(0));
}

/* Tests the block of targets that starts at `first`. Returns those of the `wanted` lanes whose target may reach into a
 * cone, and is neither an ally nor the observer itself. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_targets)(const TargetArrays *targets, const CullObserver *observer,
                                                      size_t first, uint32_t wanted, const BroadQuery *query) {
    const Vision *vision = observer->vision;
    uint32_t found = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes x = LANES(sub)(LANES(load)(targets->x + first + i), LANES(all)(observer->x));
        Lanes y = LANES(sub)(LANES(load)(targets->y + first + i), LANES(all)(observer->y));
        Lanes z = LANES(sub)(LANES(load)(targets->z + first + i), LANES(all)(observer->z));
        Lanes extent = LANES(add)(LANES(load)(targets->extent + first + i), LANES(all)(observer->margin));
        Lanes on_ground = LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y));
        Lanes squared = LANES(add)(on_ground, LANES(mul)(z, z));
        Lanes along = LANES(add)(
            LANES(add)(LANES(mul)(x, LANES(all)(observer->forward_x)), LANES(mul)(y, LANES(all)(observer->forward_y))),
            LANES(mul)(z, LANES(all)(observer->forward_z)));
        Lanes across = LANES(sqrt)(LANES(abs)(LANES(sub)(squared, LANES(mul)(along, along))));
        const KERNEL(TargetLanes) lanes = {vision->ignore_height ? on_ground : squared, along, across, extent,
                                           LANES(all)(observer->max_distance)};
        uint32_t near_cone = KERNEL(near_cone)(&vision->cull_cones[0], &lanes);
        for (uint32_t cone = 1; cone < vision->cull_cone_count; cone++)
            near_cone |= KERNEL(near_cone)(&vision->cull_cones[cone], &lanes);
        if (vision->lose_cone.range > 0) {
            uint32_t if_already_seen = KERNEL(near_cone)(&vision->lose_cone, &lanes) & ~near_cone & wanted >> i;
            if (if_already_seen)
                near_cone |= already_seen_targets(query, observer->row, targets->rows + first + i, if_already_seen);
        }
        if (!PC_FAST_PATHS) near_cone = LANES(at_most)(LANES(all)(0), extent);
        found |= (near_cone & ~(LANES(ids_equal)(targets->teams + first + i, observer->allies) |
                                LANES(ids_equal)(targets->rows + first + i, observer->row)))
                 << i;
    }
    return found & wanted;
}

/* Takes a block at a time, and moves on to the next run with no branch. It reads one run past the last. */
static KERNEL_TARGET void KERNEL(cull_runs)(const BroadPhase *phase, size_t run_count, const BroadQuery *query,
                                            Candidates *candidates) {
    const TargetArrays targets = phase->grids.arrays; /* a copy, which no candidate can overwrite, stays in registers */
    const CullObserver *observers = phase->observers.at;
    const TargetRun *run = phase->runs.at, *end = run + run_count;
    uint32_t *out_observers = candidates->observers.at, *out_targets = candidates->targets.at;
    size_t count = candidates->count;
    for (uint32_t first = run->first; run < end;) {
        const CullObserver *observer = &observers[run->observer];
        uint32_t left = run->end - first, in_run = (1u << (left < PC_BLOCK ? left : PC_BLOCK)) - 1;
        uint32_t found = KERNEL(cull_targets)(&targets, observer, first, in_run, query);
        LANES(fill_ids)(out_observers + count, observer->row);
        count += LANES(pack_ids)(out_targets + count, targets.rows + first, found);
        uint32_t is_done = left <= PC_BLOCK;
        first = (run[1].first & (0 - is_done)) | ((first + PC_BLOCK) & (is_done - 1));
        run += is_done;
    }
    candidates->count = (uint32_t)count;
}

PC_INLINE KERNEL_TARGET Lanes KERNEL(gap_squared)(Lanes x, Lanes y, float other_x, float other_y) {
    x = LANES(sub)(x, LANES(all)(other_x));
    y = LANES(sub)(y, LANES(all)(other_y));
    return LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y));
}

/* Sets `nearby`, for each pose, to a bit for each block of an unsorted grid that has a target near the vision's
 * bounding ball. Lists in `hits` the poses that have any, counted from the first, and returns how many do. */
static KERNEL_TARGET size_t KERNEL(sieve_poses)(const TargetGrids *grids, const TargetGrid *grid, const Vision *vision,
                                                const PoseBlock *poses, const PoseBlock *last, int32_t *nearby,
                                                uint32_t *hits) {
    const float *xs = grids->arrays.x + grid->first, *ys = grids->arrays.y + grid->first;
    const size_t count = grid->end - grid->first;
    double size = v3_max_abs(grid->origin);
    for (size_t i = 0; i < count; i++) size = maximum(size, v2_max_abs(v2(xs[i], ys[i])));
    double radius = vision->ball_radius + grid->largest_extent + 16 * PC_FLOAT_ROUNDING * size + 1e-15;
    Lanes origin_x = LANES(all)((float)grid->origin.x), origin_y = LANES(all)((float)grid->origin.y);
    Lanes offset = LANES(all)((float)vision->ball_offset), radius_squared = LANES(all)((float)(radius * radius));
    size_t hit_count = 0;
    for (int number = 0; poses <= last; poses++, nearby += PC_BLOCK, number += PC_BLOCK) {
        int32_t numbers[PC_BLOCK];
        uint32_t is_hit = 0;
        for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
            Lanes centre_x = LANES(add)(LANES(sub)(LANES(load)(poses->x + i), origin_x),
                                        LANES(mul)(LANES(load)(poses->forward_x + i), offset));
            Lanes centre_y = LANES(add)(LANES(sub)(LANES(load)(poses->y + i), origin_y),
                                        LANES(mul)(LANES(load)(poses->forward_y + i), offset));
            Lanes blocks = LANES(all)(0), bit = LANES(all)(1);
            for (size_t first = 0; first < count; first += PC_BLOCK, bit = LANES(add)(bit, bit)) {
                Lanes least = KERNEL(gap_squared)(centre_x, centre_y, xs[first], ys[first]);
                if (count - first >= PC_BLOCK) {
                    PC_UNROLL
                    for (size_t member = 1; member < PC_BLOCK; member++)
                        least = LANES(min)(
                            least, KERNEL(gap_squared)(centre_x, centre_y, xs[first + member], ys[first + member]));
                } else {
                    for (size_t member = first + 1; member < count; member++)
                        least = LANES(min)(least, KERNEL(gap_squared)(centre_x, centre_y, xs[member], ys[member]));
                }
                blocks = LANES(if_at_most)(least, radius_squared, LANES(add)(blocks, bit), blocks);
            }
            LANES(store_whole)(nearby + i, blocks);
            LANES(store_whole)(numbers + i, LANES(add)(LANES(load)(lane_numbers + i), LANES(all)((float)number)));
            is_hit |= LANES(at_most)(LANES(all)(1), blocks) << i;
        }
        hit_count += LANES(pack_ids)(hits + hit_count, (const uint32_t *)numbers, is_hit);
    }
    return hit_count;
}
