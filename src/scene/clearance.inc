/* The kernel of clearance.c. */

/* Returns the entries of a block that may come within a disc. */
static KERNEL_TARGET uint32_t KERNEL(lanes_near_disc)(const GridBlock *block, const GridDisc *disc) {
    Lanes zero = LANES(all)(0);
    uint32_t nearby = 0, spanned = 0;
    for (unsigned i = 0; i < PC_BLOCK; i += LANES_WIDTH) {
        Lanes x = LANES(sub)(LANES(all)(disc->x), LANES(load)(block->x + i));
        Lanes y = LANES(sub)(LANES(all)(disc->y), LANES(load)(block->y + i));
        Lanes half_x = LANES(load)(block->half_x + i), half_y = LANES(load)(block->half_y + i);
        Lanes squared;
        if (block->holds_edges) {
            squared = KERNEL(distance_squared_to_segment)(x, y, half_x, half_y);
        } else {
            x = LANES(max)(LANES(sub)(LANES(abs)(x), half_x), zero);
            y = LANES(max)(LANES(sub)(LANES(abs)(y), half_y), zero);
            squared = LANES(add)(LANES(mul)(x, x), LANES(mul)(y, y));
        }
        nearby |= LANES(at_most)(squared, LANES(all)(disc->radius * disc->radius)) << i;
    }
    return nearby & block->used & KERNEL(cull_heights)(block, disc->z, disc->z, disc->z_tolerance, &spanned);
}
