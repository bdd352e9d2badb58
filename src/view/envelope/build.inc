/* The SIMD kernels of build.c. */

/* The SIMD form of pseudo_angle. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(pseudo_angles)(Vecs v) {
    Doubles zero = DOUBLES(all)(0), fraction = DOUBLES(div)(v.y, DOUBLES(add)(DOUBLES(abs)(v.x), DOUBLES(abs)(v.y)));
    Doubles if_x_positive = DOUBLES(add)(DOUBLES(if_less)(v.y, zero, DOUBLES(all)(FULL_CIRCLE), zero), fraction);
    return DOUBLES(min)(DOUBLES(if_less)(v.x, zero, DOUBLES(sub)(DOUBLES(all)(2), fraction), if_x_positive),
                        DOUBLES(all)(MAX_PSEUDO_ANGLE));
}

/* An upper bound on line_offset / extent for an edge that the eye is on. The edge's tolerance is at most the eye's plus
 * that of its extent, and its length is less than three times its extent. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(edge_on_limit)(Doubles eye_tolerance, Doubles extent) {
    return DOUBLES(mul)(DOUBLES(all)(3),
                        DOUBLES(add)(eye_tolerance, DOUBLES(mul)(DOUBLES(all)(PC_SURFACE_EPSILON), extent)));
}

/* Converts a batch to envelope edges, and may write padding past the last one. Returns one bit per edge that may be
 * seen edge-on, meaning that its line passes through the eye. */
static KERNEL_TARGET uint32_t KERNEL(make_envelope_edges)(const Slicer *slicer, const EdgeBatch *batch,
                                                          EnvelopeEdge *edges) {
    Doubles mirror = DOUBLES(all)(axes_rightward(slicer->viewpoint->axes)),
            eye_tolerance = DOUBLES(all)(slicer->tolerance);
    Vecs eye = VECS(all)(slicer->section.search.from);
    uint32_t edge_on = 0;
    for (uint32_t i = 0, count = batch->count; i < count; i += DOUBLES_WIDTH) {
        Vecs p = VECS(sub)(VECS(load)(batch->p_x + i, batch->p_y + i), eye),
             q = VECS(sub)(VECS(load)(batch->q_x + i, batch->q_y + i), eye);
        p.y = DOUBLES(mul)(p.y, mirror);
        q.y = DOUBLES(mul)(q.y, mirror);
        Doubles p_angle = KERNEL(pseudo_angles)(p), q_angle = KERNEL(pseudo_angles)(q),
                order = VECS(cross)(p, VECS(sub)(q, p));
        Doubles extent = DOUBLES(max)(VECS(max_abs)(p), VECS(max_abs)(q)), line_offset = DOUBLES(abs)(order);
        edge_on |= DOUBLES(at_most)(line_offset, DOUBLES(mul)(extent, KERNEL(edge_on_limit)(eye_tolerance, extent)))
                   << i;

        static_assert(sizeof *edges == 8 * sizeof(double), "an edge is a whole number of doubles");
        const size_t stride = sizeof *edges / sizeof(double);
        Vecs left = VECS(if_negative)(order, q, p), right = VECS(if_negative)(order, p, q);
        Vecs angles = VECS(if_negative)(order, VECS(of)(q_angle, p_angle), VECS(of)(p_angle, q_angle));
        double *fields = (double *)&edges[i];
        DOUBLES(store_pairs)(fields, stride, left.x, left.y);
        DOUBLES(store_pairs)(fields + 2, stride, right.x, right.y);
        DOUBLES(store_pairs)(fields + 4, stride, angles.x, angles.y);
        DOUBLES(store_pairs)(fields + 6, stride, extent, line_offset);
    }
    return edge_on & edge_batch_mask(batch);
}
