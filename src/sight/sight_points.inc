/* The kernel of sight_points.c. */

/* Gives the bits of pc_find_side_points, for as many of the pairs as fill whole vectors. Returns how many that is. */
static KERNEL_TARGET size_t KERNEL(find_side_points)(const SidePointQuery *query) {
    size_t first = 0;
    for (; first + DOUBLES_WIDTH <= query->count; first += DOUBLES_WIDTH) {
        const uint16_t *indexes = query->indexes + first;
        const Vec3 *froms[DOUBLES_WIDTH], *eyes[DOUBLES_WIDTH];
        PC_UNROLL
        for (unsigned lane = 0; lane < DOUBLES_WIDTH; lane++) {
            froms[lane] = query->from[indexes[lane]];
            eyes[lane] = &query->targets[indexes[lane]]->eye;
        }
        Doubles from[3], eye[3];
        DOUBLES(gather_points)(froms, from);
        DOUBLES(gather_points)(eyes, eye);
        Doubles x = DOUBLES(sub)(eye[0], from[0]), y = DOUBLES(sub)(eye[1], from[1]);
        Doubles squared = DOUBLES(add)(DOUBLES(mul)(y, y), DOUBLES(mul)(x, x)), length = DOUBLES(sqrt)(squared);
        double across[DOUBLES_WIDTH][2];
        DOUBLES(store_pairs)
        (across[0], 2, DOUBLES(div)(DOUBLES(mul)(y, DOUBLES(all)(-1)), length), DOUBLES(div)(x, length));
        PC_UNROLL
        for (unsigned lane = 0; lane < DOUBLES_WIDTH; lane++) {
            const Agent *target = query->targets[indexes[lane]];
            Vec2 centre = v3_xy(target->eye), step = v2_scale(v2(across[lane][0], across[lane][1]), target->radius);
            query->points[indexes[lane]] = v2_at_height(v2_add(centre, step), target->eye.z);
            query->points[indexes[lane] + 1] = v2_at_height(v2_sub(centre, step), target->eye.z);
        }
        /* A line this short has to be scaled before it is squared. */
        for (uint32_t lanes = DOUBLES(at_most)(squared, DOUBLES(all)(1e-99)); lanes; lanes &= lanes - 1) {
            size_t at = indexes[lowest_bit(lanes)];
            pc_find_side_points(query->targets[at], query->from[at], query->axes, &query->points[at]);
        }
    }
    return first;
}
