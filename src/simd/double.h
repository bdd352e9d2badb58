/* Doubles worked on several at a time, with `Doubles` and `DOUBLES(operation)` in a kernel. Unlike floats they may
 * decide an answer: each lane gets the very bits that plain C would give it, whatever the width. `store_pairs` puts a
 * lane of `a` and of `b` side by side, and the next two `stride` doubles further on. */
#ifndef PERCEPTION_SIMD_DOUBLE_H
#define PERCEPTION_SIMD_DOUBLE_H

#include "base/vec.h"
#include "simd/float.h"

#define MAX_DOUBLES 4 /* in a kernel's lanes; pad its arrays to a multiple */

#if NARROW_WIDTH == 1

#define NARROW_DOUBLES_WIDTH 1
typedef double NarrowDoubles;
PC_INLINE NarrowDoubles narrow_doubles_load(const double *at) { return *at; }
PC_INLINE void narrow_doubles_store(double *at, NarrowDoubles a) { *at = a; }
PC_INLINE NarrowDoubles narrow_doubles_all(double value) { return value; }
PC_INLINE NarrowDoubles narrow_doubles_add(NarrowDoubles a, NarrowDoubles b) { return a + b; }
PC_INLINE NarrowDoubles narrow_doubles_sub(NarrowDoubles a, NarrowDoubles b) { return a - b; }
PC_INLINE NarrowDoubles narrow_doubles_mul(NarrowDoubles a, NarrowDoubles b) { return a * b; }
PC_INLINE NarrowDoubles narrow_doubles_div(NarrowDoubles a, NarrowDoubles b) { return a / b; }
PC_INLINE NarrowDoubles narrow_doubles_min(NarrowDoubles a, NarrowDoubles b) { return a < b ? a : b; }
PC_INLINE NarrowDoubles narrow_doubles_max(NarrowDoubles a, NarrowDoubles b) { return a > b ? a : b; }
PC_INLINE NarrowDoubles narrow_doubles_abs(NarrowDoubles a) { return fabs(a); }
PC_INLINE NarrowDoubles narrow_doubles_sqrt(NarrowDoubles a) { return sqrt(a); }
PC_INLINE void narrow_doubles_store_floats(float *at, NarrowDoubles a) { *at = (float)a; }
/* Lane i comes from `yes` if bit i is set. */
PC_INLINE NarrowDoubles narrow_doubles_if_bit(uint32_t bits, NarrowDoubles yes, NarrowDoubles no) {
    return bits & 1 ? yes : no;
}
/* Loads the x, y and z of one point per lane. */
PC_INLINE void narrow_doubles_gather_points(const Vec3 *const *points, NarrowDoubles out[3]) {
    out[0] = points[0]->x;
    out[1] = points[0]->y;
    out[2] = points[0]->z;
}
PC_INLINE NarrowDoubles narrow_doubles_if_less(NarrowDoubles a, NarrowDoubles b, NarrowDoubles yes, NarrowDoubles no) {
    return a < b ? yes : no;
}
PC_INLINE uint32_t narrow_doubles_at_most(NarrowDoubles a, NarrowDoubles b) { return a <= b; }
PC_INLINE void narrow_doubles_store_pairs(double *at, size_t stride, NarrowDoubles a, NarrowDoubles b) {
    (void)stride;
    at[0] = a;
    at[1] = b;
}

#elif defined(__aarch64__)

#define NARROW_DOUBLES_WIDTH 2
typedef float64x2_t NarrowDoubles;
PC_INLINE NarrowDoubles narrow_doubles_load(const double *at) { return vld1q_f64(at); }
PC_INLINE void narrow_doubles_store(double *at, NarrowDoubles a) { vst1q_f64(at, a); }
PC_INLINE NarrowDoubles narrow_doubles_all(double value) { return vdupq_n_f64(value); }
PC_INLINE NarrowDoubles narrow_doubles_add(NarrowDoubles a, NarrowDoubles b) { return vaddq_f64(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_sub(NarrowDoubles a, NarrowDoubles b) { return vsubq_f64(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_mul(NarrowDoubles a, NarrowDoubles b) { return vmulq_f64(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_div(NarrowDoubles a, NarrowDoubles b) { return vdivq_f64(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_min(NarrowDoubles a, NarrowDoubles b) {
    return vbslq_f64(vcltq_f64(a, b), a, b);
}
PC_INLINE NarrowDoubles narrow_doubles_max(NarrowDoubles a, NarrowDoubles b) {
    return vbslq_f64(vcgtq_f64(a, b), a, b);
}
PC_INLINE NarrowDoubles narrow_doubles_abs(NarrowDoubles a) { return vabsq_f64(a); }
PC_INLINE NarrowDoubles narrow_doubles_sqrt(NarrowDoubles a) { return vsqrtq_f64(a); }
PC_INLINE void narrow_doubles_store_floats(float *at, NarrowDoubles a) { vst1_f32(at, vcvt_f32_f64(a)); }
PC_INLINE NarrowDoubles narrow_doubles_if_bit(uint32_t bits, NarrowDoubles yes, NarrowDoubles no) {
    static const uint64_t each[2] = {1, 2};
    return vbslq_f64(vtstq_u64(vdupq_n_u64(bits), vld1q_u64(each)), yes, no);
}
PC_INLINE void narrow_doubles_gather_points(const Vec3 *const *points, NarrowDoubles out[3]) {
    out[0] = vcombine_f64(vld1_f64(&points[0]->x), vld1_f64(&points[1]->x));
    out[1] = vcombine_f64(vld1_f64(&points[0]->y), vld1_f64(&points[1]->y));
    out[2] = vcombine_f64(vld1_f64(&points[0]->z), vld1_f64(&points[1]->z));
}
PC_INLINE NarrowDoubles narrow_doubles_if_less(NarrowDoubles a, NarrowDoubles b, NarrowDoubles yes, NarrowDoubles no) {
    return vbslq_f64(vcltq_f64(a, b), yes, no);
}
PC_INLINE uint32_t narrow_doubles_at_most(NarrowDoubles a, NarrowDoubles b) {
    static const uint64_t bits[2] = {1, 2};
    return (uint32_t)vaddvq_u64(vandq_u64(vcleq_f64(a, b), vld1q_u64(bits)));
}
PC_INLINE void narrow_doubles_store_pairs(double *at, size_t stride, NarrowDoubles a, NarrowDoubles b) {
    vst1q_f64(at, vzip1q_f64(a, b));
    vst1q_f64(at + stride, vzip2q_f64(a, b));
}

#else

#define NARROW_DOUBLES_WIDTH 2
typedef __m128d NarrowDoubles;
PC_INLINE NarrowDoubles narrow_doubles_load(const double *at) { return _mm_loadu_pd(at); }
PC_INLINE void narrow_doubles_store(double *at, NarrowDoubles a) { _mm_storeu_pd(at, a); }
PC_INLINE NarrowDoubles narrow_doubles_all(double value) { return _mm_set1_pd(value); }
PC_INLINE NarrowDoubles narrow_doubles_add(NarrowDoubles a, NarrowDoubles b) { return _mm_add_pd(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_sub(NarrowDoubles a, NarrowDoubles b) { return _mm_sub_pd(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_mul(NarrowDoubles a, NarrowDoubles b) { return _mm_mul_pd(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_div(NarrowDoubles a, NarrowDoubles b) { return _mm_div_pd(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_min(NarrowDoubles a, NarrowDoubles b) { return _mm_min_pd(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_max(NarrowDoubles a, NarrowDoubles b) { return _mm_max_pd(a, b); }
PC_INLINE NarrowDoubles narrow_doubles_abs(NarrowDoubles a) { return _mm_andnot_pd(_mm_set1_pd(-0.0), a); }
PC_INLINE NarrowDoubles narrow_doubles_sqrt(NarrowDoubles a) { return _mm_sqrt_pd(a); }
PC_INLINE void narrow_doubles_store_floats(float *at, NarrowDoubles a) {
    float four[4];
    _mm_storeu_ps(four, _mm_cvtpd_ps(a));
    memcpy(at, four, 2 * sizeof *four);
}
PC_INLINE NarrowDoubles narrow_doubles_if_bit(uint32_t bits, NarrowDoubles yes, NarrowDoubles no) {
    __m128i each = _mm_set_epi32(2, 2, 1, 1);
    __m128d mask = _mm_castsi128_pd(_mm_cmpeq_epi32(_mm_and_si128(_mm_set1_epi32((int)bits), each), each));
    return _mm_or_pd(_mm_and_pd(mask, yes), _mm_andnot_pd(mask, no));
}
PC_INLINE void narrow_doubles_gather_points(const Vec3 *const *points, NarrowDoubles out[3]) {
    out[0] = _mm_set_pd(points[1]->x, points[0]->x);
    out[1] = _mm_set_pd(points[1]->y, points[0]->y);
    out[2] = _mm_set_pd(points[1]->z, points[0]->z);
}
PC_INLINE NarrowDoubles narrow_doubles_if_less(NarrowDoubles a, NarrowDoubles b, NarrowDoubles yes, NarrowDoubles no) {
    return _mm_or_pd(_mm_and_pd(_mm_cmplt_pd(a, b), yes), _mm_andnot_pd(_mm_cmplt_pd(a, b), no));
}
PC_INLINE uint32_t narrow_doubles_at_most(NarrowDoubles a, NarrowDoubles b) {
    return (uint32_t)_mm_movemask_pd(_mm_cmple_pd(a, b));
}
PC_INLINE void narrow_doubles_store_pairs(double *at, size_t stride, NarrowDoubles a, NarrowDoubles b) {
    _mm_storeu_pd(at, _mm_unpacklo_pd(a, b));
    _mm_storeu_pd(at + stride, _mm_unpackhi_pd(a, b));
}

#endif

#ifdef WIDE_WIDTH

#define WIDE_DOUBLES_WIDTH 4
typedef __m256d WideDoubles;
WIDE_INLINE WideDoubles wide_doubles_load(const double *at) { return _mm256_loadu_pd(at); }
WIDE_INLINE void wide_doubles_store(double *at, WideDoubles a) { _mm256_storeu_pd(at, a); }
WIDE_INLINE WideDoubles wide_doubles_all(double value) { return _mm256_set1_pd(value); }
WIDE_INLINE WideDoubles wide_doubles_add(WideDoubles a, WideDoubles b) { return _mm256_add_pd(a, b); }
WIDE_INLINE WideDoubles wide_doubles_sub(WideDoubles a, WideDoubles b) { return _mm256_sub_pd(a, b); }
WIDE_INLINE WideDoubles wide_doubles_mul(WideDoubles a, WideDoubles b) { return _mm256_mul_pd(a, b); }
WIDE_INLINE WideDoubles wide_doubles_div(WideDoubles a, WideDoubles b) { return _mm256_div_pd(a, b); }
WIDE_INLINE WideDoubles wide_doubles_min(WideDoubles a, WideDoubles b) { return _mm256_min_pd(a, b); }
WIDE_INLINE WideDoubles wide_doubles_max(WideDoubles a, WideDoubles b) { return _mm256_max_pd(a, b); }
WIDE_INLINE WideDoubles wide_doubles_abs(WideDoubles a) { return _mm256_andnot_pd(_mm256_set1_pd(-0.0), a); }
WIDE_INLINE WideDoubles wide_doubles_sqrt(WideDoubles a) { return _mm256_sqrt_pd(a); }
WIDE_INLINE void wide_doubles_store_floats(float *at, WideDoubles a) { _mm_storeu_ps(at, _mm256_cvtpd_ps(a)); }
WIDE_INLINE WideDoubles wide_doubles_if_bit(uint32_t bits, WideDoubles yes, WideDoubles no) {
    __m256i signs = _mm256_sllv_epi64(_mm256_set1_epi64x(bits), _mm256_set_epi64x(60, 61, 62, 63));
    return _mm256_blendv_pd(no, yes, _mm256_castsi256_pd(signs));
}
WIDE_INLINE void wide_doubles_gather_points(const Vec3 *const *points, WideDoubles out[3]) {
    WideDoubles even = _mm256_set_m128d(_mm_loadu_pd(&points[2]->x), _mm_loadu_pd(&points[0]->x));
    WideDoubles odd = _mm256_set_m128d(_mm_loadu_pd(&points[3]->x), _mm_loadu_pd(&points[1]->x));
    out[0] = _mm256_unpacklo_pd(even, odd);
    out[1] = _mm256_unpackhi_pd(even, odd);
    out[2] = _mm256_set_pd(points[3]->z, points[2]->z, points[1]->z, points[0]->z);
}
WIDE_INLINE WideDoubles wide_doubles_if_less(WideDoubles a, WideDoubles b, WideDoubles yes, WideDoubles no) {
    return _mm256_blendv_pd(no, yes, _mm256_cmp_pd(a, b, _CMP_LT_OQ));
}
WIDE_INLINE uint32_t wide_doubles_at_most(WideDoubles a, WideDoubles b) {
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LE_OQ));
}
WIDE_INLINE void wide_doubles_store_pairs(double *at, size_t stride, WideDoubles a, WideDoubles b) {
    WideDoubles even = _mm256_unpacklo_pd(a, b), odd = _mm256_unpackhi_pd(a, b);
    _mm_storeu_pd(at, _mm256_castpd256_pd128(even));
    _mm_storeu_pd(at + stride, _mm256_castpd256_pd128(odd));
    _mm_storeu_pd(at + 2 * stride, _mm256_extractf128_pd(even, 1));
    _mm_storeu_pd(at + 3 * stride, _mm256_extractf128_pd(odd, 1));
}

#endif

#endif
