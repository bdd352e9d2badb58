/* The kernel of top_faces.c. Each side of a face is one lane. */

PC_INLINE KERNEL_TARGET Doubles KERNEL(side_depths)(const FaceSides *sides, unsigned lane, Vec2 at) {
    const Doubles x = DOUBLES(mul)(DOUBLES(load)(sides->normal_x + lane), DOUBLES(all)(at.x));
    const Doubles y = DOUBLES(mul)(DOUBLES(load)(sides->normal_y + lane), DOUBLES(all)(at.y));
    return DOUBLES(add)(DOUBLES(add)(x, y), DOUBLES(load)(sides->offset + lane));
}

PC_INLINE KERNEL_TARGET SideBits KERNEL(test_sides)(const GroundFace *face, const Patch *patch, Vec2 middle) {
    const Doubles above = DOUBLES(all)(face->tolerance), below = DOUBLES(all)(-face->tolerance);
    SideBits bits = {0, 0, 0};
    for (unsigned lane = 0; lane < FACE_SIDES; lane += DOUBLES_WIDTH) {
        Doubles least = KERNEL(side_depths)(&face->sides, lane, v3_xy(patch->corners[0])), greatest = least;
        for (int i = 1; i < patch->count; i++) {
            const Doubles depths = KERNEL(side_depths)(&face->sides, lane, v3_xy(patch->corners[i]));
            least = DOUBLES(min)(least, depths);
            greatest = DOUBLES(max)(greatest, depths);
        }
        bits.holds_patch |= DOUBLES(at_most)(below, least) << lane;
        bits.excludes_patch |= DOUBLES(at_most)(greatest, above) << lane;
        bits.holds_middle |= DOUBLES(at_most)(below, KERNEL(side_depths)(&face->sides, lane, middle)) << lane;
    }
    return bits;
}

/* Pushes the faces from `first` on that reach into a patch, without the sides that no longer cross it. Returns the
 * index of the one that is highest at the middle, or NO_INDEX. Which faces pass is too hard to predict, so this does
 * not branch on it. */
static KERNEL_TARGET uint32_t KERNEL(keep_entering_faces)(PlacementScratch *scratch, uint32_t first, const Patch *patch,
                                                          NewBorders borders, Vec2 middle) {
    PatchFace *const entries = scratch->patch_faces.at;
    const uint32_t end = scratch->patch_faces.count;
    uint32_t count = end, top = NO_INDEX;
    double top_height = -HUGE_VAL;
    for (uint32_t i = first; i < end; i++) {
        PatchFace entry = entries[i];
        const GroundFace *face = &scratch->faces.at[entry.face];
        const SideBits bits = KERNEL(test_sides)(face, patch, middle);
        entry.crossing_sides &= ~bits.holds_patch;
        const bool enters = (entry.crossing_sides == 0) |
                            (((entry.crossing_sides & bits.excludes_patch) == 0) & !face_is_outside(face, borders));
        const double heights[] = {-HUGE_VAL, clamped(ground_face_height(face, middle), face->lowest, face->highest)};
        const double height = heights[enters & ((entry.crossing_sides & ~bits.holds_middle) == 0)];
        top = height > top_height ? count : top;
        top_height = maximum(top_height, height);
        entries[count] = entry;
        count += enters;
    }
    scratch->patch_faces.count = count;
    return top;
}
