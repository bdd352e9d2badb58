/* The kernels of horizon_survey.c. */

/* As key_of. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(keys_of)(Vecs v) {
    Doubles zero = DOUBLES(all)(0), share = DOUBLES(div)(v.y, DOUBLES(add)(DOUBLES(abs)(v.x), DOUBLES(abs)(v.y)));
    Doubles ahead = DOUBLES(add)(DOUBLES(if_less)(v.y, zero, DOUBLES(all)(FULL_TURN), zero), share);
    return DOUBLES(min)(DOUBLES(if_less)(v.x, zero, DOUBLES(sub)(DOUBLES(all)(2), share), ahead),
                        DOUBLES(all)(LAST_KEY));
}

/* Returns a bit for each edge whose line passes the eye. */
static KERNEL_TARGET uint32_t KERNEL(key_edges)(const Cut *cut, const EdgeBatch *batch, KeyedEdges *keyed) {
    Doubles zero = DOUBLES(all)(0), mirror = DOUBLES(all)(axes_rightward(cut->viewpoint->axes));
    Vecs eye = VECS(all)(cut->section.search.from);
    uint32_t end_on = 0;
    for (uint32_t i = 0; i < batch->count; i += DOUBLES_WIDTH) {
        Vecs p = VECS(load)(batch->p_x + i, batch->p_y + i), q = VECS(load)(batch->q_x + i, batch->q_y + i);
        Doubles slack = VECS(slack)(p, q, cut->slack);
        p = VECS(sub)(p, eye);
        q = VECS(sub)(q, eye);
        p.y = DOUBLES(mul)(p.y, mirror);
        q.y = DOUBLES(mul)(q.y, mirror);
        end_on |= VECS(aim_at_origin)(p, q, slack) << i;

        /* Negative where q comes first. The keys of an edge that is end on may round the other way, and then they rule.
         */
        Vecs along = VECS(sub)(q, p);
        Doubles p_key = KERNEL(keys_of)(p), q_key = KERNEL(keys_of)(q), moment = VECS(cross)(p, along);
        Doubles order = DOUBLES(if_less)(moment, zero, DOUBLES(all)(-1), DOUBLES(all)(1));
        Doubles span = DOUBLES(mul)(DOUBLES(sub)(q_key, p_key), order);
        span = DOUBLES(add)(span, DOUBLES(if_less)(span, zero, DOUBLES(all)(FULL_TURN), zero));
        order = DOUBLES(if_less)(DOUBLES(all)(3), span, DOUBLES(sub)(zero, order), order);

        VECS(store)(keyed->p_x + i, keyed->p_y + i, VECS(if_negative)(order, q, p));
        VECS(store)(keyed->q_x + i, keyed->q_y + i, VECS(if_negative)(order, p, q));
        DOUBLES(store)(keyed->p_key + i, DOUBLES(if_less)(order, zero, q_key, p_key));
        DOUBLES(store)(keyed->q_key + i, DOUBLES(if_less)(order, zero, p_key, q_key));
        DOUBLES(store)(keyed->reach + i, DOUBLES(max)(VECS(largest)(p), VECS(largest)(q)));
        DOUBLES(store)
        (keyed->moment + i, DOUBLES(add)(DOUBLES(abs)(moment), DOUBLES(mul)(slack, VECS(largest)(along))));
    }
    return end_on;
}
