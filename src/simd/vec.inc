/* The kernels of simd/vec.h. */

typedef struct {
    Doubles x, y;
} Vecs;

PC_INLINE KERNEL_TARGET Vecs KERNEL(vecs_of)(Doubles x, Doubles y) {
    Vecs v = {x, y};
    return v;
}

PC_INLINE KERNEL_TARGET Vecs KERNEL(vecs_all)(Vec2 v) { return VECS(of)(DOUBLES(all)(v.x), DOUBLES(all)(v.y)); }

PC_INLINE KERNEL_TARGET Vecs KERNEL(vecs_load)(const double *x, const double *y) {
    return VECS(of)(DOUBLES(load)(x), DOUBLES(load)(y));
}

PC_INLINE KERNEL_TARGET void KERNEL(vecs_store)(double *x, double *y, Vecs v) {
    DOUBLES(store)(x, v.x);
    DOUBLES(store)(y, v.y);
}

PC_INLINE KERNEL_TARGET Vecs KERNEL(vecs_sub)(Vecs a, Vecs b) {
    return VECS(of)(DOUBLES(sub)(a.x, b.x), DOUBLES(sub)(a.y, b.y));
}

PC_INLINE KERNEL_TARGET Doubles KERNEL(vecs_dot)(Vecs a, Vecs b) {
    return DOUBLES(add)(DOUBLES(mul)(a.x, b.x), DOUBLES(mul)(a.y, b.y));
}

PC_INLINE KERNEL_TARGET Doubles KERNEL(vecs_cross)(Vecs a, Vecs b) {
    return DOUBLES(sub)(DOUBLES(mul)(a.x, b.y), DOUBLES(mul)(a.y, b.x));
}

PC_INLINE KERNEL_TARGET Doubles KERNEL(vecs_max_abs)(Vecs a) {
    return DOUBLES(max)(DOUBLES(abs)(a.x), DOUBLES(abs)(a.y));
}

PC_INLINE KERNEL_TARGET Vecs KERNEL(vecs_if_negative)(Doubles sign, Vecs yes, Vecs no) {
    Doubles zero = DOUBLES(all)(0);
    return VECS(of)(DOUBLES(if_less)(sign, zero, yes.x, no.x), DOUBLES(if_less)(sign, zero, yes.y, no.y));
}

/* How near an edge a point must be to be on it: PC_SURFACE_EPSILON of its coordinates, and at least `least`. */
PC_INLINE KERNEL_TARGET Doubles KERNEL(vecs_tolerance)(Vecs p, Vecs q, double least) {
    Doubles largest = DOUBLES(max)(VECS(max_abs)(p), VECS(max_abs)(q));
    return DOUBLES(max)(DOUBLES(all)(least), DOUBLES(mul)(DOUBLES(all)(PC_SURFACE_EPSILON), largest));
}

/* The first half of segment_is_near_origin: a bit for each edge whose endless line passes near the origin. */
PC_INLINE KERNEL_TARGET uint32_t KERNEL(vecs_line_is_near_origin)(Vecs p, Vecs q, Doubles tolerance) {
    Vecs along = VECS(sub)(q, p);
    Doubles line_offset = VECS(cross)(p, along);
    return DOUBLES(at_most)(DOUBLES(mul)(line_offset, line_offset),
                            DOUBLES(mul)(DOUBLES(mul)(tolerance, tolerance), VECS(dot)(along, along)));
}
