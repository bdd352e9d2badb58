/* The kernels of census.c. */

/* A cone, widened or narrowed by what floats may be off. */
typedef struct {
    Lanes lead, signed_cosine_squared, range_squared;
} KERNEL(ConeLanes);

typedef struct {
    Lanes x, y, z, forward_x, forward_y, forward_z, all_round_squared;
    KERNEL(ConeLanes) widest, inner; /* the inner one lies within the main cone */
    uint32_t rank;
    bool lines_decide; /* for every member of the group */
} KERNEL(EyeLanes);

/* `sense` is 1 to widen it and -1 to narrow it. */
PC_INLINE KERNEL_TARGET void KERNEL(spread_cone)(Cone cone, double range, double margin, double sense,
                                                 KERNEL(ConeLanes) * lanes) {
    double cosine = cone.cosine - sense * CULL_SLACK;
    lanes->lead = LANES(all)((float)(2 * sense * margin));
    lanes->signed_cosine_squared = LANES(all)((float)(cosine * fabs(cosine)));
    lanes->range_squared = LANES(all)(squared_for_cull(range, margin, sense));
}

PC_INLINE KERNEL_TARGET uint32_t KERNEL(cull_cone)(const KERNEL(ConeLanes) * cone, Lanes along, Lanes squared) {
    /* along >= cosine * distance, with both sides squared in a way that keeps their signs */
    along = LANES(add)(along, cone->lead);
    return LANES(at_most)(LANES(mul)(cone->signed_cosine_squared, squared), LANES(mul)(along, LANES(abs)(along))) &
           LANES(at_most)(squared, cone->range_squared);
}

/* Appends what is found among the `wanted` of the block of members from `first` on. It writes a find regardless. */
PC_INLINE KERNEL_TARGET Find *KERNEL(cull_members)(const GroupCensus *group, const KERNEL(EyeLanes) * eye,
                                                   uint32_t first, uint32_t wanted, Find *out) {
    const float *xs = group->coordinates.at + first, *ys = xs + group->padded, *zs = ys + group->padded;
    uint32_t found = 0, faced = 0;
    for (uint32_t i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes x = LANES(sub)(LANES(load)(xs + i), eye->x), y = LANES(sub)(LANES(load)(ys + i), eye->y),
              z = LANES(sub)(LANES(load)(zs + i), eye->z);
        Lanes squared = LANES(add)(LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y)), LANES(mul)(z, z));
        Lanes along = LANES(add)(LANES(add)(LANES(mul)(x, eye->forward_x), LANES(mul)(y, eye->forward_y)),
                                 LANES(mul)(z, eye->forward_z));
        found |= (KERNEL(cull_cone)(&eye->widest, along, squared) | LANES(at_most)(squared, eye->all_round_squared))
                 << i;
        faced |= KERNEL(cull_cone)(&eye->inner, along, squared) << i;
    }
    found &= wanted;
    out->ranks = group->ranks.at + first;
    out->observer = eye->rank;
    out->lanes = (uint16_t)found;
    out->are_faced = eye->lines_decide & !(found & ~faced);
    return out + (found != 0);
}

PC_INLINE KERNEL_TARGET Find *KERNEL(cull_run)(const GroupCensus *group, const KERNEL(EyeLanes) * eye, uint32_t first,
                                               uint32_t end, Find *out) {
    for (; first < end; first += PC_BLOCK) out = KERNEL(cull_members)(group, eye, first, lanes_before(first, end), out);
    return out;
}

PC_INLINE KERNEL_TARGET Find *KERNEL(cull_buckets)(const GroupCensus *group, const KERNEL(EyeLanes) * eye, Box2 area,
                                                   Find *out) {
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

PC_INLINE KERNEL_TARGET void KERNEL(spread_eye)(const GroupCensus *group, const Roster *roster, uint32_t rank,
                                                KERNEL(EyeLanes) * eye) {
    const Pose *observer = &roster->poses.at[rank];
    const Gazes *gazes = &roster->gazes.at[rank / PC_BLOCK];
    eye->x = LANES(all)((float)(observer->eye.x - group->origin.x));
    eye->y = LANES(all)((float)(observer->eye.y - group->origin.y));
    eye->z = LANES(all)((float)(observer->eye.z - group->origin.z));
    eye->forward_x = LANES(all)(gazes->forward_x[rank % PC_BLOCK]);
    eye->forward_y = LANES(all)(gazes->forward_y[rank % PC_BLOCK]);
    eye->forward_z = LANES(all)(gazes->forward_z[rank % PC_BLOCK]);
    eye->rank = rank;
    eye->lines_decide = group->is_plain & !observer->has_body;
}

PC_INLINE KERNEL_TARGET Lanes KERNEL(gap_squared)(Lanes x, Lanes y, float other_x, float other_y) {
    x = LANES(sub)(x, LANES(all)(other_x));
    y = LANES(sub)(y, LANES(all)(other_y));
    return LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y));
}

/* Sets `nearby`, for each gaze, to a bit for each block of a small group of which its ball may hold a member. */
PC_INLINE KERNEL_TARGET void KERNEL(sieve_gazes)(const GroupCensus *group, const Vision *vision, const Gazes *gazes,
                                                 const Gazes *last, int32_t *nearby) {
    const float *xs = group->coordinates.at, *ys = xs + group->padded;
    const size_t count = group->ranks.count;
    Lanes origin_x = LANES(all)((float)group->origin.x), origin_y = LANES(all)((float)group->origin.y);
    Lanes offset = LANES(all)((float)vision->ball_offset);
    Lanes radius_squared = LANES(all)(
        squared_for_cull(vision->ball_radius, group->margin + 4 * PC_FLOAT_ROUNDING * v3_max_abs(group->origin), 1));
    for (; gazes <= last; gazes++, nearby += PC_BLOCK) {
        for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
            Lanes centre_x = LANES(add)(LANES(sub)(LANES(load)(gazes->x + i), origin_x),
                                        LANES(mul)(LANES(load)(gazes->forward_x + i), offset));
            Lanes centre_y = LANES(add)(LANES(sub)(LANES(load)(gazes->y + i), origin_y),
                                        LANES(mul)(LANES(load)(gazes->forward_y + i), offset));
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
        }
    }
}

/* An observer, and the blocks of a small group that it may see a member of. */
typedef struct {
    uint32_t rank, blocks;
} KERNEL(Sieved);

/* Takes the observers from `*at` on whose ranks are near its own, and moves `*at` past them. Lists those that may see a
 * member of a small group, and returns how many may. */
static PC_NOINLINE KERNEL_TARGET size_t KERNEL(sieve_observers)(const GroupCensus *group, const Roster *roster,
                                                                const uint32_t **at, const uint32_t *end,
                                                                KERNEL(Sieved) * kept) {
    const uint32_t *observers = *at, first = observers[0] / PC_BLOCK * PC_BLOCK;
    size_t count = end - observers < SIEVED_AT_ONCE - PC_BLOCK ? (size_t)(end - observers) : SIEVED_AT_ONCE - PC_BLOCK,
           kept_count = 0;
    while (observers[count - 1] - first >= SIEVED_AT_ONCE) count /= 2;
    int32_t nearby[SIEVED_AT_ONCE];
    KERNEL(sieve_gazes)
    (group, roster->poses.at[observers[0]].vision, &roster->gazes.at[first / PC_BLOCK],
     &roster->gazes.at[observers[count - 1] / PC_BLOCK], nearby);
    for (size_t i = 0; i < count; i++) {
        KERNEL(Sieved) observer = {observers[i], (uint32_t)nearby[observers[i] - first]};
        kept[kept_count] = observer;
        kept_count += observer.blocks != 0;
    }
    for (size_t i = 0; i < kept_count; i++) {
        PC_PREFETCH(&roster->poses.at[kept[i].rank].eye);
        PC_PREFETCH(&roster->poses.at[kept[i].rank].has_body);
    }
    *at += count;
    return kept_count;
}

/* Adds finds for at least the first of a squad's observers from `at` to before `end`. Returns the next. */
static KERNEL_TARGET const uint32_t *KERNEL(cull_group)(Census *census, const GroupCensus *members,
                                                        const Roster *roster, const uint32_t *at, const uint32_t *end) {
    const GroupCensus copy = *members, *group = &copy; /* which no find can overwrite, so it stays in registers */
    const Vision *vision = roster->poses.at[*at].vision;
    const Zone *cone = &vision->zones[MAIN_ZONE];
    KERNEL(EyeLanes) eye;
    KERNEL(spread_cone)(vision->widest, vision->reach, group->margin, 1, &eye.widest);
    KERNEL(spread_cone)(cone->cone, cone->vertical_fov < 0 ? cone->range : 0, group->margin, -1, &eye.inner);
    eye.all_round_squared = LANES(all)(squared_for_cull(vision->all_round, group->margin, 1));

    Find *out = census->finds.at + census->finds.count, *enough = census->finds.at + FINDS_AT_ONCE;
    if (group->starts.count == 0 && end - at >= FEWEST_TO_SIEVE && !census->shift->is_toured &&
        vision->ball_radius < PC_MAX_COORDINATE) {
        KERNEL(Sieved) kept[SIEVED_AT_ONCE];
        for (size_t i = 0, count = KERNEL(sieve_observers)(members, roster, &at, end, kept); i < count; i++) {
            KERNEL(spread_eye)(group, roster, kept[i].rank, &eye);
            for (uint32_t blocks = kept[i].blocks; blocks; blocks &= blocks - 1) {
                uint32_t first = PC_BLOCK * lowest_bit(blocks);
                out = KERNEL(cull_members)(group, &eye, first, lanes_before(first, group->ranks.count), out);
            }
        }
    } else {
        do {
            KERNEL(spread_eye)(group, roster, *at++, &eye);
            out = group->starts.count == 0
                      ? KERNEL(cull_run)(group, &eye, 0, group->ranks.count, out)
                      : KERNEL(cull_buckets)(group, &eye, bounds_of_sight(roster, eye.rank, group->margin), out);
        } while (out < enough && at < end);
    }
    census->finds.count = (uint32_t)(out - census->finds.at);
    return at;
}
