/* The kernels of sweep.c. */

PC_INLINE KERNEL_TARGET Lanes KERNEL(by_side)(Lanes side, const float values[BEAM_SIDES]) {
    Lanes low = LANES(if_at_most)(side, LANES(all)(0), LANES(all)(values[0]), LANES(all)(values[1]));
    Lanes high = LANES(if_at_most)(side, LANES(all)(2), LANES(all)(values[2]), LANES(all)(values[3]));
    return LANES(if_at_most)(side, LANES(all)(1), low, high);
}

/* Works out the fences and strips of the beams from one lane of a block on, which go at `at`. */
PC_INLINE KERNEL_TARGET void KERNEL(place_beams)(Sweep *sweep, int ring, const BeamBlock *beams, unsigned lane,
                                                 Strips *strips, uint32_t at) {
    const Lanes zero = LANES(all)(0), one = LANES(all)(1), tiny = LANES(all)(1e-25f);
    Lanes margin = LANES(all)(sweep->margin), mirror = LANES(all)(sweep->mirror);
    Lanes to_cells = LANES(all)((float)sweep->grid->cells_per_unit);
    Lanes side = LANES(load)(beams->side + lane);
    Lanes left = LANES(load)(beams->left + lane), right = LANES(load)(beams->right + lane);
    Lanes axis_x = LANES(sub)(LANES(abs)(LANES(sub)(side, LANES(all)(2))), one);
    Lanes axis_y = LANES(sub)(one, LANES(abs)(LANES(sub)(side, one)));

    Lanes step_x = LANES(load)(beams->back_x + lane), step_y = LANES(load)(beams->back_y + lane);
    Lanes scale = LANES(div)(one, LANES(max)(LANES(max)(LANES(abs)(step_x), LANES(abs)(step_y)), tiny));
    Lanes back_x = LANES(mul)(step_y, scale), back_y = LANES(mul)(LANES(sub)(zero, step_x), scale);
    Lanes depth = LANES(mul)(LANES(mul)(LANES(load)(beams->moment + lane), scale), to_cells);

    Fences *fences = &sweep->fences;
    LANES(store)(fences->left_x + at, LANES(add)(LANES(mul)(left, axis_x), axis_y));
    LANES(store)(fences->left_y + at, LANES(mul)(LANES(sub)(LANES(mul)(left, axis_y), axis_x), mirror));
    LANES(store)(fences->right_x + at, LANES(sub)(LANES(sub)(zero, axis_y), LANES(mul)(right, axis_x)));
    LANES(store)(fences->right_y + at, LANES(mul)(LANES(sub)(axis_x, LANES(mul)(right, axis_y)), mirror));
    LANES(store)(fences->back_x + at, back_x);
    LANES(store)(fences->back_y + at, LANES(mul)(back_y, mirror));
    LANES(store)(fences->depth + at, depth);

    /* Keep only the slopes at which the ring starts before the back does: those where slope * lean <= room. */
    Lanes start = LANES(add)(KERNEL(by_side)(side, sweep->start), LANES(all)((float)ring));
    Lanes inner = LANES(max)(LANES(sub)(start, margin), tiny), outer = LANES(add)(start, one);
    Lanes facing = LANES(add)(LANES(mul)(back_x, axis_x), LANES(mul)(back_y, axis_y));
    Lanes lean = LANES(sub)(LANES(mul)(back_y, axis_x), LANES(mul)(back_x, axis_y));
    Lanes room = LANES(sub)(LANES(div)(LANES(add)(depth, margin), inner), facing);
    Lanes limit = LANES(max)(LANES(div)(room, LANES(max)(LANES(abs)(lean), tiny)), LANES(all)(-4));
    left = LANES(if_at_most)(lean, zero, LANES(max)(left, LANES(sub)(zero, limit)), left);
    right = LANES(if_at_most)(lean, zero, right, LANES(min)(right, limit));

    Lanes eye = KERNEL(by_side)(side, sweep->eye_across);
    Lanes last_cell = LANES(sub)(KERNEL(by_side)(side, sweep->breadth), one);
    Lanes first = LANES(sub)(LANES(add)(eye, LANES(min)(LANES(mul)(left, inner), LANES(mul)(left, outer))), margin);
    Lanes last = LANES(add)(LANES(add)(eye, LANES(max)(LANES(mul)(right, inner), LANES(mul)(right, outer))), margin);
    first = LANES(whole)(LANES(max)(first, zero));
    last = LANES(whole)(LANES(min)(last, last_cell));

    Lanes least_slope = LANES(max)(LANES(max)(left, LANES(sub)(zero, right)), zero);
    Lanes nearest_squared = LANES(mul)(LANES(mul)(inner, inner), LANES(add)(one, LANES(mul)(least_slope, least_slope)));
    Lanes range = LANES(add)(LANES(mul)(LANES(load)(beams->range + lane), to_cells), margin);
    Lanes length = LANES(max)(LANES(add)(LANES(sub)(last, first), one), zero);
    length = LANES(if_at_most)(left, right, LANES(if_at_most)(nearest_squared, LANES(mul)(range, range), length, zero),
                               zero);
    LANES(store_whole)(strips->side + at, side);
    LANES(store_whole)(strips->first + at, LANES(min)(first, last_cell));
    LANES(store_whole)(strips->length + at, length);
}

/* How far the nearest point of each entry is past a fence through the eye. */
PC_INLINE KERNEL_TARGET Lanes KERNEL(past_fence)(const Lanes entry[4], float normal_x, float normal_y, bool are_edges) {
    Lanes x = LANES(all)(normal_x), y = LANES(all)(normal_y);
    Lanes by_x = LANES(mul)(entry[2], x), by_y = LANES(mul)(entry[3], y);
    Lanes reach = are_edges ? LANES(abs)(LANES(add)(by_x, by_y)) : LANES(add)(LANES(abs)(by_x), LANES(abs)(by_y));
    return LANES(sub)(LANES(add)(LANES(mul)(entry[0], x), LANES(mul)(entry[1], y)), reach);
}

PC_INLINE KERNEL_TARGET uint32_t KERNEL(lanes_in_beam)(const Sweep *sweep, const GridBlock *block, uint32_t beam,
                                                       bool are_edges) {
    const Fences *fences = &sweep->fences;
    uint32_t lanes = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        const Lanes entry[] = {LANES(sub)(LANES(load)(block->x + i), LANES(all)(sweep->eye_x)),
                               LANES(sub)(LANES(load)(block->y + i), LANES(all)(sweep->eye_y)),
                               LANES(load)(block->half_x + i), LANES(load)(block->half_y + i)};
        Lanes left = KERNEL(past_fence)(entry, fences->left_x[beam], fences->left_y[beam], are_edges);
        Lanes right = KERNEL(past_fence)(entry, fences->right_x[beam], fences->right_y[beam], are_edges);
        Lanes back = KERNEL(past_fence)(entry, fences->back_x[beam], fences->back_y[beam], are_edges);
        Lanes past = LANES(max)(LANES(max)(left, right), LANES(sub)(back, LANES(all)(fences->depth[beam])));
        lanes |= LANES(at_most)(past, LANES(all)(sweep->margin)) << i;
    }
    return lanes & block->used;
}

/* A cell's further blocks join the queue as it goes. */
static KERNEL_TARGET void KERNEL(sift_queue)(Sweep *sweep, uint32_t end) {
    const GridBlock *blocks = sweep->grid->blocks.at;
    uint32_t trusted = filter_is_plain(&sweep->cut->viewpoint->filter) ? 0xff : 0, count = sweep->find_count;
    for (uint32_t at = 0; at < end; at++) {
        Encounter encounter = sweep->queue[at % QUEUE_LENGTH];
        const GridBlock *block = &blocks[encounter.block];
        Encounter further = {block->next, encounter.beam};
        sweep->queue[end % QUEUE_LENGTH] = further;
        end += block->next != 0;
        if (!block->holds_edges) {
            list_wholes(sweep, block, KERNEL(lanes_in_beam)(sweep, block, encounter.beam, false));
            continue;
        }
        FoundLanes find = {block, KERNEL(lanes_in_beam)(sweep, block, encounter.beam, true)};
        if (find.lanes & ~(block->certain & trusted)) find.lanes = walls_that_count(sweep->cut, block, find.lanes);
        sweep->finds[count] = find;
        count += find.lanes != 0;
        if (count == FINDS_AT_ONCE) {
            sweep->find_count = count;
            cut_finds(sweep);
            count = 0;
        }
    }
    sweep->find_count = count;
}

/* False if the strips are all empty. */
PC_INLINE KERNEL_TARGET bool KERNEL(sweep_strips)(Sweep *sweep, int ring, const Strips *strips, uint32_t count) {
    const uint32_t *heads = sweep->grid->heads.at;
    uint32_t queued = 0;
    int32_t any = 0;
    for (uint32_t beam = 0; beam < count; beam++) {
        int side = strips->side[beam], stride = sweep->cell_stride[side], left = strips->length[beam];
        int cell = sweep->first_cell[side] + ring * sweep->ring_stride[side] + strips->first[beam] * stride;
        any |= left;
        do {
#pragma GCC unroll 4
            for (int i = 0; i < CELLS_AT_ONCE; i++, left--, cell += stride) {
                Encounter encounter = {heads[cell & -(left > 0)], beam}; /* cell 0 is empty */
                sweep->queue[queued] = encounter;
                queued += encounter.block != 0;
            }
            if (queued + CELLS_AT_ONCE >= QUEUE_LENGTH) {
                KERNEL(sift_queue)(sweep, queued);
                queued = 0;
            }
        } while (left > 0);
    }
    KERNEL(sift_queue)(sweep, queued);
    return any != 0;
}

/* False if no beam gets as far as the ring. */
static KERNEL_TARGET bool KERNEL(sweep_ring)(Sweep *sweep, int ring, const Beams *beams) {
    bool is_reached = false;
    for (uint32_t first = 0; first < beams->count; first += BEAMS_AT_ONCE) {
        Strips strips;
        uint32_t count = beams->count - first < BEAMS_AT_ONCE ? beams->count - first : BEAMS_AT_ONCE;
        for (uint32_t at = 0; at < count; at += LANES_WIDTH)
            KERNEL(place_beams)(sweep, ring, &beams->blocks.at[(first + at) / PC_BLOCK], at % PC_BLOCK, &strips, at);
        is_reached |= KERNEL(sweep_strips)(sweep, ring, &strips, count);
    }
    return is_reached;
}
