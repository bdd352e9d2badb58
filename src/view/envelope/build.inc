/* The kernels of horizon_survey.c. */

/* As key_of. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(keys_of)(Vecs v) {
    Doubles zero = DOUBLES(all)(0), share = DOUBLES(div)(v.y, DOUBLES(add)(DOUBLES(abs)(v.x), DOUBLES(abs)(v.y)));
    Doubles ahead = DOUBLES(add)(DOUBLES(if_less)(v.y, zero, DOUBLES(all)(FULL_TURN), zero), share);
    return DOUBLES(min)(DOUBLES(if_less)(v.x, zero, DOUBLES(sub)(DOUBLES(all)(2), share), ahead),
                        DOUBLES(all)(LAST_KEY));
}

/* The tolerance of an edge is at most the eye's and that of its reach together, and its length is under three reaches.
 */
PC_INLINE KERNEL_TARGET Doubles KERNEL(end_on_limit)(Doubles eye_tolerance, Doubles reach) {
    return DOUBLES(mul)(DOUBLES(all)(3),
                        DOUBLES(add)(eye_tolerance, DOUBLES(mul)(DOUBLES(all)(PC_SURFACE_EPSILON), reach)));
}

/* Fills `edges`, and perhaps some spare ones. Returns a bit for each edge that may be end on. */
static KERNEL_TARGET uint32_t KERNEL(key_edges)(const Cut *cut, const EdgeBatch *batch, HorizonEdge *edges) {
    Doubles mirror = DOUBLES(all)(axes_rightward(cut->viewpoint->axes)), eye_tolerance = DOUBLES(all)(cut->tolerance);
    Vecs eye = VECS(all)(cut->section.search.from);
    uint32_t end_on = 0;
    for (uint32_t i = 0, count = batch->count; i < count; i += DOUBLES_WIDTH) {
        Vecs p = VECS(sub)(VECS(load)(batch->p_x + i, batch->p_y + i), eye),
             q = VECS(sub)(VECS(load)(batch->q_x + i, batch->q_y + i), eye);
        p.y = DOUBLES(mul)(p.y, mirror);
        q.y = DOUBLES(mul)(q.y, mirror);
        Doubles p_key = KERNEL(keys_of)(p), q_key = KERNEL(keys_of)(q), order = VECS(cross)(p, VECS(sub)(q, p));
        Doubles reach = DOUBLES(max)(VECS(max_abs)(p), VECS(max_abs)(q)), moment = DOUBLES(abs)(order);
        end_on |= DOUBLES(at_most)(moment, DOUBLES(mul)(reach, KERNEL(end_on_limit)(eye_tolerance, reach))) << i;

        const size_t stride = sizeof *edges / sizeof(double);
        Vecs left = VECS(if_negative)(order, q, p), right = VECS(if_negative)(order, p, q);
        Vecs keys = VECS(if_negative)(order, VECS(of)(q_key, p_key), VECS(of)(p_key, q_key));
        double *fields = (double *)&edges[i];
        DOUBLES(store_pairs)(fields, stride, left.x, left.y);
        DOUBLES(store_pairs)(fields + 2, stride, right.x, right.y);
        DOUBLES(store_pairs)(fields + 4, stride, keys.x, keys.y);
        DOUBLES(store_pairs)(fields + 6, stride, reach, moment);
    }
    return end_on & batch_bits(batch);
}
