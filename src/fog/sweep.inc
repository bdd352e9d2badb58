/* The kernels of sweep.c. */

/* What a cell passes on to those behind it. */
typedef struct {
    Lanes ground;   /* the horizon of the ground */
    Lanes obstacle; /* the horizon of the obstacle whose shadow covers it most */
    Lanes cover;    /* the share of it that the shadows of obstacles cover */
} KERNEL(Horizons);

PC_INLINE KERNEL_TARGET KERNEL(Horizons) KERNEL(load_horizons)(const float *at) {
    const KERNEL(Horizons) horizons = {LANES(load)(at), LANES(load)(at + OCTANTS), LANES(load)(at + OCTANTS + OCTANTS)};
    return horizons;
}

PC_INLINE KERNEL_TARGET void KERNEL(store_horizons)(float *at, KERNEL(Horizons) horizons) {
    LANES(store)(at, horizons.ground);
    LANES(store)(at + OCTANTS, horizons.obstacle);
    LANES(store)(at + OCTANTS + OCTANTS, horizons.cover);
}

PC_INLINE KERNEL_TARGET KERNEL(Horizons) KERNEL(no_horizons)(float cover) {
    const KERNEL(Horizons) horizons = {LANES(all)(NO_HORIZON), LANES(all)(NO_HORIZON), LANES(all)(cover)};
    return horizons;
}

PC_INLINE KERNEL_TARGET Lanes KERNEL(sum_of_products)(Lanes a, Lanes b, Lanes c, Lanes d) {
    return LANES(add)(LANES(mul)(a, b), LANES(mul)(c, d));
}

PC_INLINE KERNEL_TARGET Lanes KERNEL(cross_squared)(Lanes ax, Lanes ay, Lanes bx, Lanes by) {
    const Lanes cross = LANES(sub)(LANES(mul)(ax, by), LANES(mul)(ay, bx));
    return LANES(mul)(cross, cross);
}

/* As cone_contains_parts, with a bit per lane. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(in_sweep_cone)(const SweepCone *cone, Lanes along, Lanes across_squared) {
    const Lanes beside = LANES(mul)(across_squared, LANES(all)(cone->across));
    const Lanes rim = LANES(mul)(LANES(mul)(along, along), LANES(all)(cone->along));
    const uint32_t is_ahead = LANES(at_most)(LANES(all)(0), along);
    return cone->is_wide ? is_ahead | LANES(at_most)(rim, beside) : is_ahead & LANES(at_most)(beside, rim);
}

/* Which of the offsets are in one of the job's zones. */
static KERNEL_TARGET uint32_t KERNEL(in_sweep_zones)(const SweepJob *job, Lanes x, Lanes y, Lanes z,
                                                     Lanes distance_squared) {
    const Lanes fx = LANES(all)(job->forward[0]), fy = LANES(all)(job->forward[1]), fz = LANES(all)(job->forward[2]);
    const Lanes ahead = KERNEL(sum_of_products)(fx, x, fy, y), aside = KERNEL(cross_squared)(fx, fy, x, y);
    uint32_t inside = 0;
    for (const SweepZone *zone = job->zones; zone < job->zones + job->zone_count; zone++) {
        uint32_t lanes = LANES(at_most)(distance_squared, LANES(all)(zone->range_squared));
        if (zone->has_vertical) {
            const Lanes level = LANES(all)(job->forward_on_ground);
            const Lanes away = LANES(sqrt)(KERNEL(sum_of_products)(x, x, y, y));
            lanes &= KERNEL(in_sweep_cone)(&zone->cone, ahead, aside) &
                     KERNEL(in_sweep_cone)(&zone->vertical, KERNEL(sum_of_products)(level, away, fz, z),
                                           KERNEL(cross_squared)(level, fz, away, z));
        } else {
            const Lanes upright = LANES(add)(KERNEL(cross_squared)(fy, fz, y, z), KERNEL(cross_squared)(fz, fx, z, x));
            lanes &=
                KERNEL(in_sweep_cone)(&zone->cone, LANES(add)(ahead, LANES(mul)(fz, z)), LANES(add)(aside, upright));
        }
        inside |= lanes;
    }
    return inside;
}

/* Fields of the job, copied so that a store of marks does not make the compiler read them again. */
typedef struct {
    Lanes eye, height, raised_height, range_squared, height_weight;
} KERNEL(Constants);

/* Where a cell lies in its octant, the same in every lane. */
typedef struct {
    Lanes ring, place, per_ring;
} KERNEL(RingPlace);

/* Which cells are in range and in a cone. `rise` is from the eye to the point looked at. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(in_sight)(const SweepJob *job, KERNEL(Constants) constants, bool has_cones,
                                                  unsigned first_lane, KERNEL(RingPlace) at, Lanes rise) {
    const Lanes counted = LANES(mul)(rise, constants.height_weight);
    const Lanes squared =
        LANES(add)(KERNEL(sum_of_products)(at.ring, at.ring, at.place, at.place), LANES(mul)(counted, counted));
    if (!has_cones) return LANES(at_most)(squared, constants.range_squared);
    const Lanes x = KERNEL(sum_of_products)(at.ring, LANES(load)(octant_ring_x + first_lane), at.place,
                                            LANES(load)(octant_place_x + first_lane));
    const Lanes y = KERNEL(sum_of_products)(at.ring, LANES(load)(octant_ring_y + first_lane), at.place,
                                            LANES(load)(octant_place_y + first_lane));
    return KERNEL(in_sweep_zones)(job, x, y, rise, squared);
}

PC_INLINE KERNEL_TARGET Lanes KERNEL(slanted_weight)(KERNEL(RingPlace) at) { return LANES(mul)(at.place, at.per_ring); }

PC_INLINE KERNEL_TARGET Lanes KERNEL(straight_weight)(KERNEL(RingPlace) at) {
    return LANES(mul)(LANES(sub)(at.ring, at.place), at.per_ring);
}

/* Mixes values of the two cells before one: `straight` has the same place in its ring, and `slanted` the place before.
 */
PC_INLINE KERNEL_TARGET Lanes KERNEL(mixed)(KERNEL(RingPlace) at, Lanes straight, Lanes slanted) {
    return KERNEL(sum_of_products)(straight, KERNEL(straight_weight)(at), slanted, KERNEL(slanted_weight)(at));
}

/* `top` is measured from the eye. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(clears_horizon)(KERNEL(Constants) constants, KERNEL(RingPlace) at, Lanes top,
                                                        Lanes horizon) {
    return LANES(at_most)(horizon, LANES(mul)(LANES(add)(top, constants.raised_height), at.per_ring));
}

/* Works out what cells pass on, from their heights above the eye and the two cells before them. Returns those that no
 * shadow hides. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(spread_shadows)(KERNEL(Constants) constants, KERNEL(RingPlace) at, Lanes ground,
                                                        Lanes top, KERNEL(Horizons) straight, KERNEL(Horizons) slanted,
                                                        KERNEL(Horizons) * passed_on) {
    const Lanes horizon = KERNEL(mixed)(at, straight.ground, slanted.ground);
    const Lanes straight_cover = LANES(mul)(straight.cover, KERNEL(straight_weight)(at));
    const Lanes slanted_cover = LANES(mul)(slanted.cover, KERNEL(slanted_weight)(at));
    const Lanes cover = LANES(add)(straight_cover, slanted_cover);
    const Lanes obstacle = LANES(if_at_most)(straight_cover, slanted_cover, slanted.obstacle, straight.obstacle);

    /* A solid cell shows if either cell before it is out of the shadow, or a wall would hide its own side. */
    const Lanes own_cover = LANES(if_at_most)(top, ground, cover, LANES(min)(straight.cover, slanted.cover));
    const Lanes shadow = LANES(if_at_most)(own_cover, LANES(all)(SHADED_COVER), LANES(all)(NO_HORIZON), obstacle);

    passed_on->ground = LANES(max)(horizon, LANES(mul)(ground, at.per_ring));
    passed_on->obstacle = LANES(if_at_most)(top, ground, obstacle, LANES(max)(shadow, LANES(mul)(top, at.per_ring)));
    passed_on->cover = LANES(if_at_most)(top, ground, cover, LANES(all)(1));
    return KERNEL(clears_horizon)(constants, at, top, LANES(max)(horizon, shadow));
}

/* A walk along the eight half sides of a ring. A lane that has left the grid reads the border again. Only cells outside
 * the grid come after it, so that does no harm. */
typedef struct {
    const CellHeights *north_side, *south_side, *east_side, *west_side; /* their middles */
    ptrdiff_t east, west, north, south;                                 /* from there to the cells in hand */
    ptrdiff_t place, stride, mark_stride, mark_width;
    uint8_t *row_marks, *column_marks;
    float *horizons;
    KERNEL(RingPlace) at;
} KERNEL(RingWalk);

PC_INLINE KERNEL_TARGET KERNEL(RingWalk) KERNEL(begin_ring)(const SweepJob *job, int ring) {
    const ptrdiff_t side = least_of(ring, job->sweep->reach_x + 1);
    const KERNEL(RingWalk) walk = {job->heights + least_of(ring, job->north) * job->stride,
                                   job->heights - least_of(ring, job->south) * job->stride,
                                   job->heights + least_of(ring, job->east),
                                   job->heights - least_of(ring, job->west),
                                   0,
                                   0,
                                   0,
                                   0,
                                   0,
                                   job->stride,
                                   job->mark_stride,
                                   2 * side,
                                   job->marks + least_of(ring, job->sweep->reach_y + 1) * job->mark_stride,
                                   job->marks - side,
                                   job->horizons,
                                   {LANES(all)((float)ring), LANES(all)(0), LANES(all)(1 / (float)ring)}};
    return walk;
}

/* Loads the heights of the cells in hand, and returns whether an obstacle stands on any. */
PC_INLINE KERNEL_TARGET bool KERNEL(load_ring_cells)(const KERNEL(RingWalk) * walk, Lanes *grounds, Lanes *tops) {
    const float *const cells[OCTANTS] = {&walk->north_side[walk->east].ground, &walk->south_side[walk->east].ground,
                                         &walk->north_side[walk->west].ground, &walk->south_side[walk->west].ground,
                                         &walk->east_side[walk->north].ground, &walk->east_side[walk->south].ground,
                                         &walk->west_side[walk->north].ground, &walk->west_side[walk->south].ground};
    uint32_t bare = 0;
    PC_UNROLL
    for (unsigned i = 0, lane = 0; lane < OCTANTS; i++, lane += LANES_WIDTH) {
        LANES(gather_pairs)(cells + lane, &grounds[i], &tops[i]);
        bare |= LANES(at_most)(tops[i], grounds[i]) << lane;
    }
    return bare != (1u << OCTANTS) - 1;
}

/* Marks the cells in hand, and moves on. */
PC_INLINE KERNEL_TARGET void KERNEL(mark_ring_cells)(const SweepJob *job, bool is_plain, KERNEL(RingWalk) * walk,
                                                     uint32_t seen) {
    walk->row_marks[walk->place] = (uint8_t)seen;
    walk->row_marks[-walk->place] = (uint8_t)(seen >> 2);
    walk->column_marks[walk->mark_width] = (uint8_t)(seen >> 4);
    walk->column_marks[0] = (uint8_t)(seen >> 6);

    walk->east += is_plain || walk->place < job->east;
    walk->west -= is_plain || walk->place < job->west;
    walk->north += is_plain || walk->place < job->north ? walk->stride : 0;
    walk->south -= is_plain || walk->place < job->south ? walk->stride : 0;
    walk->place++;
    walk->at.place = LANES(add)(walk->at.place, LANES(all)(1));
    walk->horizons += HORIZON_FLOATS;
    walk->column_marks += walk->mark_stride;
}

/* Shadows spread only to later places, so before `first_shaded` only the ground's horizons are kept. Returns that place
 * for the next ring. A sweep that `is_plain` has no cones and meets no border. */
PC_INLINE KERNEL_TARGET int KERNEL(sweep_ring)(const SweepJob *job, KERNEL(Constants) constants, bool is_plain,
                                               int ring, int last_place, int first_shaded) {
    const bool has_cones = !is_plain && job->sweep->has_cones;
    KERNEL(RingWalk) walk = KERNEL(begin_ring)(job, ring);
    Lanes grounds[OCTANTS / LANES_WIDTH], tops[OCTANTS / LANES_WIDTH];

    /* The first place has no slanted cell before it, and a corner has no straight one. These get no weight. */
    KERNEL(Horizons) slanted[OCTANTS / LANES_WIDTH];
    for (unsigned i = 0, lane = 0; lane < OCTANTS; i++, lane += LANES_WIDTH) {
        slanted[i] = KERNEL(no_horizons)(1);
        if (last_place == ring)
            KERNEL(store_horizons)(walk.horizons + (size_t)ring * HORIZON_FLOATS + lane, KERNEL(no_horizons)(1));
    }

    const int bare_end = least_of(first_shaded, last_place + 1);
    while (walk.place < bare_end && !KERNEL(load_ring_cells)(&walk, grounds, tops)) {
        uint32_t seen = 0;
        PC_UNROLL
        for (unsigned i = 0, lane = 0; lane < OCTANTS; i++, lane += LANES_WIDTH) {
            const Lanes ground = LANES(sub)(grounds[i], constants.eye), straight = LANES(load)(walk.horizons + lane);
            const Lanes horizon = KERNEL(mixed)(walk.at, straight, slanted[i].ground);
            LANES(store)(walk.horizons + lane, LANES(max)(horizon, LANES(mul)(ground, walk.at.per_ring)));
            slanted[i].ground = straight;
            seen |= (KERNEL(clears_horizon)(constants, walk.at, ground, horizon) &
                     KERNEL(in_sight)(job, constants, has_cones, lane, walk.at, LANES(add)(ground, constants.height)))
                    << lane;
        }
        KERNEL(mark_ring_cells)(job, is_plain, &walk, seen);
    }
    if (walk.place > last_place) return first_shaded;

    first_shaded = (int)walk.place;
    for (unsigned i = 0, lane = 0; lane < OCTANTS; i++, lane += LANES_WIDTH) {
        if (first_shaded > 0) slanted[i].cover = LANES(all)(LEAST_COVER);
        for (int place = first_shaded; place < least_of(bare_end, ring); place++) {
            float *horizons = job->horizons + (size_t)place * HORIZON_FLOATS + lane;
            KERNEL(Horizons) bare = KERNEL(no_horizons)(LEAST_COVER);
            bare.ground = LANES(load)(horizons);
            KERNEL(store_horizons)(horizons, bare);
        }
    }
    while (walk.place <= last_place) {
        uint32_t seen = 0;
        KERNEL(load_ring_cells)(&walk, grounds, tops);
        PC_UNROLL
        for (unsigned i = 0, lane = 0; lane < OCTANTS; i++, lane += LANES_WIDTH) {
            const Lanes ground = LANES(sub)(grounds[i], constants.eye), top = LANES(sub)(tops[i], constants.eye);
            const KERNEL(Horizons) straight = KERNEL(load_horizons)(walk.horizons + lane);
            KERNEL(Horizons) passed_on;
            seen |= (KERNEL(spread_shadows)(constants, walk.at, ground, top, straight, slanted[i], &passed_on) &
                     KERNEL(in_sight)(job, constants, has_cones, lane, walk.at, LANES(add)(ground, constants.height)))
                    << lane;
            KERNEL(store_horizons)(walk.horizons + lane, passed_on);
            slanted[i] = straight;
        }
        KERNEL(mark_ring_cells)(job, is_plain, &walk, seen);
    }
    return first_shaded;
}

PC_INLINE KERNEL_TARGET void KERNEL(sweep_each_ring)(const SweepJob *job, KERNEL(Constants) constants, bool is_plain) {
    const Sweep *sweep = job->sweep;
    const int64_t range_squared = (int64_t)minimum(sweep->range_squared, 1e18);
    int first_shaded = PC_MAX_GRID_SIDE;
    int64_t widest = least_of(sweep->reach_x, sweep->reach_y);
    for (int ring = 1, last = greatest_of(sweep->reach_x, sweep->reach_y); ring <= last; ring++) {
        while (widest > 0 && widest * widest + (int64_t)ring * ring > range_squared) widest--;
        first_shaded = KERNEL(sweep_ring)(job, constants, is_plain, ring, least_of(ring, (int)widest), first_shaded);
    }
}

static KERNEL_TARGET void KERNEL(sweep_rings)(const SweepJob *job) {
    const Sweep *sweep = job->sweep;
    const KERNEL(Constants) constants = {LANES(all)(job->eye), LANES(all)(job->height), LANES(all)(job->raised_height),
                                         LANES(all)(job->range_squared), LANES(all)(job->height_weight)};
    /* Nothing hides the origin's cell, and it casts no shadow. At the eye's own height it is in every cone. */
    const float rise = job->heights->ground - job->eye + job->height;
    const KERNEL(RingPlace) origin = {LANES(all)(0), LANES(all)(0), LANES(all)(0)};
    job->marks[0] = (uint8_t)KERNEL(in_sight)(job, constants, sweep->has_cones, 0, origin,
                                              LANES(all)(fabsf(rise) <= job->raised_height - job->height ? 0 : rise));
    for (unsigned lane = 0; lane < OCTANTS; lane += LANES_WIDTH)
        KERNEL(store_horizons)(job->horizons + lane, KERNEL(no_horizons)(LEAST_COVER));

    if (PC_FAST_PATHS && job->is_whole && !sweep->has_cones) {
        KERNEL(sweep_each_ring)(job, constants, true);
    } else {
        KERNEL(sweep_each_ring)(job, constants, false);
    }
}

static KERNEL_TARGET void KERNEL(pack_marks)(const SweepJob *job, const Fog *fog, uint32_t *words) {
    const CellRect cells = job->sweep->cells;
    const SweepOrigin *origin = job->sweep->origin;
    const int rows = swept_row_count(cells);
    for (int column = chunk_of(cells.first_column); column <= chunk_of(cells.last_column); column++, words += rows) {
        const uint8_t *marks = job->marks + (column * CHUNK_SIDE - origin->column);
        const uint32_t in_grid = fog_word_mask(fog, column);
        uint32_t *middle = words + (origin->row - first_swept_row(cells));
        LANES(fill_ids)(words, 0);
        LANES(fill_ids)(words + rows - PC_BLOCK, 0);
        for (int y = 0; y <= job->north; y++)
            middle[y] = LANES(bits_of_bytes)(marks + y * job->mark_stride, 0) & in_grid;
        for (int y = 1; y <= job->south; y++)
            middle[-y] = LANES(bits_of_bytes)(marks + y * job->mark_stride, 1) & in_grid;
    }
}

static KERNEL_TARGET void KERNEL(add_words)(Fog *fog, CellRect cells, const uint32_t *words) {
    const int rows = swept_row_count(cells);
    for (int column = chunk_of(cells.first_column); column <= chunk_of(cells.last_column); column++) {
        uint32_t *seen = fog->seen + fog_word(fog, column, first_swept_row(cells));
        for (int row = 0; row < rows; row += PC_BLOCK, words += PC_BLOCK) LANES(add_bits)(seen + row, words);
    }
}
