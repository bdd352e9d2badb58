/* The SIMD kernels of ring_traversal.c. */

/* Looks up values[quadrant] in each lane. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(by_quadrant)(Lanes quadrant, const float values[QUADRANTS]) {
    Lanes low = LANES(if_at_most)(quadrant, LANES(all)(0), LANES(all)(values[0]), LANES(all)(values[1]));
    Lanes high = LANES(if_at_most)(quadrant, LANES(all)(2), LANES(all)(values[2]), LANES(all)(values[3]));
    return LANES(if_at_most)(quadrant, LANES(all)(1), low, high);
}

/* Computes the planes and cell strips of one vector of wedges, starting at `lane` of a block, and stores them from
 * index `at` of the batch. */
PC_INLINE KERNEL_TARGET void KERNEL(prepare_wedges)(RingTraversal *traversal, int ring, const OpenWedgeBlock *wedges,
                                                    unsigned lane, CellStrips *strips, uint32_t at) {
    PC_ASSERT(lane + LANES_WIDTH <= PC_BLOCK);
    PC_ASSERT(at + LANES_WIDTH <= WEDGE_BATCH);
    const Lanes zero = LANES(all)(0), one = LANES(all)(1), tiny = LANES(all)(1e-25f);
    Lanes margin = LANES(all)(traversal->margin), mirror = LANES(all)(traversal->mirror);
    Lanes to_cells = LANES(all)((float)traversal->grid->cells_per_unit);
    Lanes quadrant = LANES(load)(wedges->quadrant + lane);
    Lanes left = LANES(load)(wedges->left + lane), right = LANES(load)(wedges->right + lane);
    Lanes axis_x = LANES(sub)(LANES(abs)(LANES(sub)(quadrant, LANES(all)(2))), one);
    Lanes axis_y = LANES(sub)(one, LANES(abs)(LANES(sub)(quadrant, one)));

    Lanes edge_x = LANES(load)(wedges->back_x + lane), edge_y = LANES(load)(wedges->back_y + lane);
    Lanes scale = LANES(div)(one, LANES(max)(LANES(max)(LANES(abs)(edge_x), LANES(abs)(edge_y)), tiny));
    Lanes back_x = LANES(mul)(edge_y, scale), back_y = LANES(mul)(LANES(sub)(zero, edge_x), scale);
    Lanes back_offset = LANES(mul)(LANES(mul)(LANES(load)(wedges->line_offset + lane), scale), to_cells);

    WedgePlanes *planes = &traversal->planes;
    LANES(store)(planes->left_x + at, LANES(add)(LANES(mul)(left, axis_x), axis_y));
    LANES(store)(planes->left_y + at, LANES(mul)(LANES(sub)(LANES(mul)(left, axis_y), axis_x), mirror));
    LANES(store)(planes->right_x + at, LANES(sub)(LANES(sub)(zero, axis_y), LANES(mul)(right, axis_x)));
    LANES(store)(planes->right_y + at, LANES(mul)(LANES(sub)(axis_x, LANES(mul)(right, axis_y)), mirror));
    LANES(store)(planes->back_x + at, back_x);
    LANES(store)(planes->back_y + at, LANES(mul)(back_y, mirror));
    LANES(store)(planes->back_offset + at, back_offset);

    /* Narrow the wedge to the slopes at which the ring starts in front of the back plane: those where slope *
     * back_across <= gap. */
    Lanes start = LANES(add)(KERNEL(by_quadrant)(quadrant, traversal->start), LANES(all)((float)ring));
    Lanes inner = LANES(max)(LANES(sub)(start, margin), tiny), outer = LANES(add)(start, one);
    Lanes back_along = LANES(add)(LANES(mul)(back_x, axis_x), LANES(mul)(back_y, axis_y));
    Lanes back_across = LANES(sub)(LANES(mul)(back_y, axis_x), LANES(mul)(back_x, axis_y));
    Lanes gap = LANES(sub)(LANES(div)(LANES(add)(back_offset, margin), inner), back_along);
    Lanes limit = LANES(max)(LANES(div)(gap, LANES(max)(LANES(abs)(back_across), tiny)), LANES(all)(-4));
    left = LANES(if_at_most)(back_across, zero, LANES(max)(left, LANES(sub)(zero, limit)), left);
    right = LANES(if_at_most)(back_across, zero, right, LANES(min)(right, limit));

    /* Find the cells that the narrowed wedge covers between the ring's inner and outer sides. */
    Lanes eye = KERNEL(by_quadrant)(quadrant, traversal->eye_across);
    Lanes last_cell = LANES(sub)(KERNEL(by_quadrant)(quadrant, traversal->width), one);
    Lanes first = LANES(sub)(LANES(add)(eye, LANES(min)(LANES(mul)(left, inner), LANES(mul)(left, outer))), margin);
    Lanes last = LANES(add)(LANES(add)(eye, LANES(max)(LANES(mul)(right, inner), LANES(mul)(right, outer))), margin);
    first = LANES(whole)(LANES(max)(first, zero));
    last = LANES(whole)(LANES(min)(last, last_cell));

    /* The strip is empty if the wedge was narrowed to nothing, or if the ring is out of range. */
    Lanes least_slope = LANES(max)(LANES(max)(left, LANES(sub)(zero, right)), zero);
    Lanes nearest_squared = LANES(mul)(LANES(mul)(inner, inner), LANES(add)(one, LANES(mul)(least_slope, least_slope)));
    Lanes range = LANES(add)(LANES(mul)(LANES(load)(wedges->range + lane), to_cells), margin);
    Lanes length = LANES(max)(LANES(add)(LANES(sub)(last, first), one), zero);
    length = LANES(if_at_most)(left, right, LANES(if_at_most)(nearest_squared, LANES(mul)(range, range), length, zero),
                               zero);
    LANES(store_whole)(strips->quadrant + at, quadrant);
    LANES(store_whole)(strips->first + at, LANES(min)(first, last_cell));
    LANES(store_whole)(strips->length + at, length);
}

/* How far the nearest point of each grid entry lies outside a plane through the eye, in units of the normal's length.
 * `entry` is the centre's x and y followed by the half size's. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(distance_past_plane)(const Lanes entry[4], float normal_x, float normal_y,
                                                          bool are_edges) {
    Lanes x = LANES(all)(normal_x), y = LANES(all)(normal_y);
    Lanes by_x = LANES(mul)(entry[2], x), by_y = LANES(mul)(entry[3], y);
    Lanes extent = are_edges ? LANES(abs)(LANES(add)(by_x, by_y)) : LANES(add)(LANES(abs)(by_x), LANES(abs)(by_y));
    return LANES(sub)(LANES(add)(LANES(mul)(entry[0], x), LANES(mul)(entry[1], y)), extent);
}

/* Returns one bit per entry of a block that may touch a wedge. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(lanes_in_wedge)(const RingTraversal *traversal, const GridBlock *block,
                                                        uint32_t wedge, bool are_edges) {
    PC_ASSERT(wedge < WEDGE_BATCH);
    const WedgePlanes *planes = &traversal->planes;
    uint32_t lanes = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        const Lanes entry[] = {LANES(sub)(LANES(load)(block->x + i), LANES(all)(traversal->eye_x)),
                               LANES(sub)(LANES(load)(block->y + i), LANES(all)(traversal->eye_y)),
                               LANES(load)(block->half_x + i), LANES(load)(block->half_y + i)};
        Lanes left = KERNEL(distance_past_plane)(entry, planes->left_x[wedge], planes->left_y[wedge], are_edges);
        Lanes right = KERNEL(distance_past_plane)(entry, planes->right_x[wedge], planes->right_y[wedge], are_edges);
        Lanes back = KERNEL(distance_past_plane)(entry, planes->back_x[wedge], planes->back_y[wedge], are_edges);
        Lanes past = LANES(max)(LANES(max)(left, right), LANES(sub)(back, LANES(all)(planes->back_offset[wedge])));
        lanes |= LANES(at_most)(past, LANES(all)(traversal->margin)) << i;
    }
    return lanes & block->used;
}

/* Tests the first `end` pairs in the queue. A cell's blocks form a linked list, so each pair may append the next block
 * of its cell. The queue is circular to leave room for that. */
static KERNEL_TARGET void KERNEL(test_queued_pairs)(RingTraversal *traversal, uint32_t end) {
    PC_ASSERT(end < PAIR_QUEUE_SIZE);
    const GridBlock *blocks = traversal->grid->blocks.at;
    uint32_t unfiltered = filter_is_default(&traversal->slicer->viewpoint->filter) ? 0xff : 0,
             count = traversal->edge_mask_count;
    for (uint32_t at = 0; at < end; at++) {
        BlockWedgePair pair = traversal->queue[at % PAIR_QUEUE_SIZE];
        const GridBlock *block = &blocks[pair.block];
        BlockWedgePair next_pair = {block->next, pair.wedge};
        traversal->queue[end % PAIR_QUEUE_SIZE] = next_pair;
        end += block->next != 0;
        if (!block->holds_edges) {
            add_pending_shapes(traversal, block, KERNEL(lanes_in_wedge)(traversal, block, pair.wedge, false));
            continue;
        }
        EdgeMask mask = {block, KERNEL(lanes_in_wedge)(traversal, block, pair.wedge, true)};
        if (mask.lanes & ~(block->always_blocks & unfiltered))
            mask.lanes = filter_wall_lanes(traversal, block, mask.lanes);
        PC_ASSERT(count < MAX_EDGE_MASKS);
        traversal->edge_masks[count] = mask;
        count += mask.lanes != 0;
        if (count == MAX_EDGE_MASKS) {
            traversal->edge_mask_count = count;
            slice_pending_edges(traversal);
            count = 0;
        }
    }
    traversal->edge_mask_count = count;
}

/* Queues and tests the blocks of every cell in a batch of strips. Returns false if all the strips are empty. */
PC_INLINE KERNEL_TARGET bool KERNEL(traverse_strips)(RingTraversal *traversal, int ring, const CellStrips *strips,
                                                     uint32_t count) {
    PC_ASSERT(count <= WEDGE_BATCH);
    const uint32_t *heads = traversal->grid->heads.at;
    uint32_t queued = 0;
    int32_t any = 0;
    for (uint32_t wedge = 0; wedge < count; wedge++) {
        int quadrant = strips->quadrant[wedge], stride = traversal->cell_stride[quadrant];
        int remaining = strips->length[wedge];
        int cell =
            traversal->first_cell[quadrant] + ring * traversal->ring_stride[quadrant] + strips->first[wedge] * stride;
        any |= remaining;
        do {
            PC_UNROLL
            for (int i = 0; i < CELLS_PER_STEP; i++, remaining--, cell += stride) {
                PC_ASSERT(queued < PAIR_QUEUE_SIZE);
                PC_ASSERT(remaining <= 0 ||
                          (cell >= 0 && cell < traversal->grid->cells.columns * traversal->grid->cells.rows));
                /* Past the end of the strip this reads cell 0, which is always empty. */
                BlockWedgePair pair = {heads[cell & -(remaining > 0)], wedge};
                traversal->queue[queued] = pair;
                queued += pair.block != 0;
            }
            if (queued + CELLS_PER_STEP >= PAIR_QUEUE_SIZE) {
                KERNEL(test_queued_pairs)(traversal, queued);
                queued = 0;
            }
        } while (remaining > 0);
    }
    KERNEL(test_queued_pairs)(traversal, queued);
    return any != 0;
}

/* Returns false if no wedge reaches the ring. */
static KERNEL_TARGET bool KERNEL(traverse_ring)(RingTraversal *traversal, int ring, const OpenWedges *wedges) {
    bool is_reached = false;
    for (uint32_t first = 0; first < wedges->count; first += WEDGE_BATCH) {
        CellStrips strips;
        uint32_t count = wedges->count - first < WEDGE_BATCH ? wedges->count - first : WEDGE_BATCH;
        for (uint32_t at = 0; at < count; at += LANES_WIDTH) {
            const OpenWedgeBlock *block = &wedges->blocks.at[(first + at) / PC_BLOCK];
            KERNEL(prepare_wedges)(traversal, ring, block, at % PC_BLOCK, &strips, at);
        }
        is_reached |= KERNEL(traverse_strips)(traversal, ring, &strips, count);
    }
    return is_reached;
}
