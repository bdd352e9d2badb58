/* Floats worked on several at a time. Each lane gets the same bits at every width, so which instructions run changes no
 * answer. Outside approximate fog they only ever cull, with a margin for their rounding.
 *
 * `Narrow` is four lanes of SSE2 or NEON, or one plain float. `Wide` is eight lanes of AVX2, used when the processor
 * has it. A kernel is written once with `Lanes` and `LANES(operation)`, in a .inc file that simd/instantiate.inc
 * includes once for each. The plain C versions say what each operation does. `whole` rounds toward zero, and is for
 * numbers that fit in 31 bits. */
#ifndef PERCEPTION_SIMD_FLOAT_H
#define PERCEPTION_SIMD_FLOAT_H

#include "base/bits.h"

/* Each lane's number, for LANES(load). */
static const float lane_numbers[PC_BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7};

#if !defined(PERCEPTION_SCALAR) && (defined(__SSE2__) || defined(_M_X64))

#include <emmintrin.h>
#define NARROW_WIDTH 4
typedef __m128 Narrow;
PC_INLINE Narrow narrow_load(const float *at) { return _mm_loadu_ps(at); }
PC_INLINE void narrow_store(float *at, Narrow a) { _mm_storeu_ps(at, a); }
PC_INLINE Narrow narrow_all(float value) { return _mm_set1_ps(value); }
PC_INLINE Narrow narrow_add(Narrow a, Narrow b) { return _mm_add_ps(a, b); }
PC_INLINE Narrow narrow_sub(Narrow a, Narrow b) { return _mm_sub_ps(a, b); }
PC_INLINE Narrow narrow_mul(Narrow a, Narrow b) { return _mm_mul_ps(a, b); }
PC_INLINE Narrow narrow_div(Narrow a, Narrow b) { return _mm_div_ps(a, b); }
PC_INLINE Narrow narrow_sqrt(Narrow a) { return _mm_sqrt_ps(a); }
PC_INLINE uint32_t narrow_ids_equal(const uint32_t *ids, uint32_t id) {
    __m128i same = _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)ids), _mm_set1_epi32((int)id));
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(same));
}
PC_INLINE Narrow narrow_whole(Narrow a) { return _mm_cvtepi32_ps(_mm_cvttps_epi32(a)); }
PC_INLINE void narrow_store_whole(int32_t *at, Narrow a) { _mm_storeu_si128((__m128i *)at, _mm_cvttps_epi32(a)); }
PC_INLINE Narrow narrow_if_at_most(Narrow a, Narrow b, Narrow yes, Narrow no) {
    return _mm_or_ps(_mm_and_ps(_mm_cmple_ps(a, b), yes), _mm_andnot_ps(_mm_cmple_ps(a, b), no));
}
PC_INLINE Narrow narrow_min(Narrow a, Narrow b) { return _mm_min_ps(a, b); }
PC_INLINE Narrow narrow_max(Narrow a, Narrow b) { return _mm_max_ps(a, b); }
PC_INLINE Narrow narrow_abs(Narrow a) { return _mm_andnot_ps(_mm_set1_ps(-0.0f), a); }
PC_INLINE Narrow narrow_previous(Narrow before, Narrow a) {
    return _mm_shuffle_ps(_mm_shuffle_ps(before, a, _MM_SHUFFLE(0, 0, 3, 3)), a, _MM_SHUFFLE(2, 1, 2, 0));
}
PC_INLINE Narrow narrow_gather(const float *from, const int32_t *at) {
    return _mm_set_ps(from[at[3]], from[at[2]], from[at[1]], from[at[0]]);
}
PC_INLINE Narrow narrow_gather_doubles(const double *from, const int32_t *at) {
    return _mm_movelh_ps(_mm_cvtpd_ps(_mm_set_pd(from[at[1]], from[at[0]])),
                         _mm_cvtpd_ps(_mm_set_pd(from[at[3]], from[at[2]])));
}
PC_INLINE void narrow_gather_pairs(const float *const *pairs, Narrow *firsts, Narrow *seconds) {
    Narrow low = _mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)pairs[0])), (const __m64 *)pairs[1]);
    Narrow high = _mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)pairs[2])), (const __m64 *)pairs[3]);
    *firsts = _mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
    *seconds = _mm_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
}
PC_INLINE uint32_t narrow_at_most(Narrow a, Narrow b) { return (uint32_t)_mm_movemask_ps(_mm_cmple_ps(a, b)); }

#elif !defined(PERCEPTION_SCALAR) && defined(__aarch64__)

#include <arm_neon.h>
#define NARROW_WIDTH 4
typedef float32x4_t Narrow;
PC_INLINE Narrow narrow_load(const float *at) { return vld1q_f32(at); }
PC_INLINE void narrow_store(float *at, Narrow a) { vst1q_f32(at, a); }
PC_INLINE Narrow narrow_all(float value) { return vdupq_n_f32(value); }
PC_INLINE Narrow narrow_add(Narrow a, Narrow b) { return vaddq_f32(a, b); }
PC_INLINE Narrow narrow_sub(Narrow a, Narrow b) { return vsubq_f32(a, b); }
PC_INLINE Narrow narrow_mul(Narrow a, Narrow b) { return vmulq_f32(a, b); }
PC_INLINE Narrow narrow_div(Narrow a, Narrow b) { return vdivq_f32(a, b); }
PC_INLINE Narrow narrow_sqrt(Narrow a) { return vsqrtq_f32(a); }
PC_INLINE uint32_t narrow_ids_equal(const uint32_t *ids, uint32_t id) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vceqq_u32(vld1q_u32(ids), vdupq_n_u32(id)), vld1q_u32(bits)));
}
PC_INLINE Narrow narrow_whole(Narrow a) { return vrndq_f32(a); }
PC_INLINE void narrow_store_whole(int32_t *at, Narrow a) { vst1q_s32(at, vcvtq_s32_f32(a)); }
PC_INLINE Narrow narrow_if_at_most(Narrow a, Narrow b, Narrow yes, Narrow no) {
    return vbslq_f32(vcleq_f32(a, b), yes, no);
}
PC_INLINE Narrow narrow_min(Narrow a, Narrow b) { return vminq_f32(a, b); }
PC_INLINE Narrow narrow_max(Narrow a, Narrow b) { return vmaxq_f32(a, b); }
PC_INLINE Narrow narrow_abs(Narrow a) { return vabsq_f32(a); }
PC_INLINE Narrow narrow_previous(Narrow before, Narrow a) { return vextq_f32(before, a, 3); }
PC_INLINE Narrow narrow_gather(const float *from, const int32_t *at) {
    const float values[] = {from[at[0]], from[at[1]], from[at[2]], from[at[3]]};
    return vld1q_f32(values);
}
PC_INLINE Narrow narrow_gather_doubles(const double *from, const int32_t *at) {
    return vcombine_f32(vcvt_f32_f64(vcombine_f64(vld1_f64(from + at[0]), vld1_f64(from + at[1]))),
                        vcvt_f32_f64(vcombine_f64(vld1_f64(from + at[2]), vld1_f64(from + at[3]))));
}
PC_INLINE void narrow_gather_pairs(const float *const *pairs, Narrow *firsts, Narrow *seconds) {
    Narrow low = vcombine_f32(vld1_f32(pairs[0]), vld1_f32(pairs[1]));
    Narrow high = vcombine_f32(vld1_f32(pairs[2]), vld1_f32(pairs[3]));
    *firsts = vuzp1q_f32(low, high);
    *seconds = vuzp2q_f32(low, high);
}
PC_INLINE uint32_t narrow_at_most(Narrow a, Narrow b) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcleq_f32(a, b), vld1q_u32(bits)));
}

#else

#define NARROW_WIDTH 1
typedef float Narrow;
PC_INLINE Narrow narrow_load(const float *at) { return *at; }
PC_INLINE void narrow_store(float *at, Narrow a) { *at = a; }
PC_INLINE Narrow narrow_all(float value) { return value; }
PC_INLINE Narrow narrow_add(Narrow a, Narrow b) { return a + b; }
PC_INLINE Narrow narrow_sub(Narrow a, Narrow b) { return a - b; }
PC_INLINE Narrow narrow_mul(Narrow a, Narrow b) { return a * b; }
PC_INLINE Narrow narrow_div(Narrow a, Narrow b) { return a / b; }
PC_INLINE Narrow narrow_sqrt(Narrow a) { return sqrtf(a); }
/* A bit for each lane whose id is `id`. */
PC_INLINE uint32_t narrow_ids_equal(const uint32_t *ids, uint32_t id) { return *ids == id; }
PC_INLINE Narrow narrow_whole(Narrow a) { return (float)(int32_t)a; }
PC_INLINE void narrow_store_whole(int32_t *at, Narrow a) { *at = (int32_t)a; }
PC_INLINE Narrow narrow_if_at_most(Narrow a, Narrow b, Narrow yes, Narrow no) { return a <= b ? yes : no; }
PC_INLINE Narrow narrow_min(Narrow a, Narrow b) { return a < b ? a : b; }
PC_INLINE Narrow narrow_max(Narrow a, Narrow b) { return a > b ? a : b; }
PC_INLINE Narrow narrow_abs(Narrow a) { return fabsf(a); }
/* What comes before each lane of `a`, in a run where `a` follows `before`. */
PC_INLINE Narrow narrow_previous(Narrow before, Narrow a) { return (void)a, before; }
PC_INLINE Narrow narrow_gather(const float *from, const int32_t *at) { return from[*at]; }
PC_INLINE Narrow narrow_gather_doubles(const double *from, const int32_t *at) { return (float)from[*at]; }
/* Loads two consecutive floats per lane. */
PC_INLINE void narrow_gather_pairs(const float *const *pairs, Narrow *firsts, Narrow *seconds) {
    *firsts = pairs[0][0];
    *seconds = pairs[0][1];
}
/* A bit for each lane in which a <= b. */
PC_INLINE uint32_t narrow_at_most(Narrow a, Narrow b) { return a <= b; }

#endif

/* Copies those of PC_BLOCK ids whose bit is set in `chosen` to the front of `out`, and returns how many they are. It
 * may write all PC_BLOCK places. */
PC_INLINE uint32_t narrow_pack_ids(uint32_t *out, const uint32_t *ids, uint32_t chosen) {
    uint32_t count = 0;
    PC_UNROLL
    for (unsigned lane = 0; lane < PC_BLOCK; lane++) {
        out[count] = ids[lane];
        count += chosen >> lane & 1;
    }
    return count;
}

PC_INLINE void narrow_fill_ids(uint32_t *out, uint32_t id) {
    const uint32_t half[] = {id, id, id, id};
    memcpy(out, half, sizeof half);
    memcpy(out + 4, half, sizeof half);
}

/* Not on Windows, where GCC spills AVX registers to a stack that it has not aligned for them. */
#if NARROW_WIDTH == 4 && defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32) && !defined(PERCEPTION_NO_AVX2)

#include <immintrin.h>
#define WIDE_WIDTH 8
#define WIDE_TARGET __attribute__((target("avx2")))
#define WIDE_INLINE PC_INLINE WIDE_TARGET
typedef __m256 Wide;
WIDE_INLINE Wide wide_load(const float *at) { return _mm256_loadu_ps(at); }
WIDE_INLINE void wide_store(float *at, Wide a) { _mm256_storeu_ps(at, a); }
WIDE_INLINE Wide wide_all(float value) { return _mm256_set1_ps(value); }
WIDE_INLINE Wide wide_add(Wide a, Wide b) { return _mm256_add_ps(a, b); }
WIDE_INLINE Wide wide_sub(Wide a, Wide b) { return _mm256_sub_ps(a, b); }
WIDE_INLINE Wide wide_mul(Wide a, Wide b) { return _mm256_mul_ps(a, b); }
WIDE_INLINE Wide wide_div(Wide a, Wide b) { return _mm256_div_ps(a, b); }
WIDE_INLINE Wide wide_sqrt(Wide a) { return _mm256_sqrt_ps(a); }
WIDE_INLINE uint32_t wide_ids_equal(const uint32_t *ids, uint32_t id) {
    __m256i same = _mm256_cmpeq_epi32(_mm256_loadu_si256((const __m256i *)ids), _mm256_set1_epi32((int)id));
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(same));
}
WIDE_INLINE uint32_t wide_pack_ids(uint32_t *out, const uint32_t *ids, uint32_t chosen) {
    /* For each four bits, the numbers of those that are set. */
    static const int32_t orders[16][4] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                          {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    uint32_t count = 0;
    for (int half = 0; half < 2; half++, ids += 4, chosen >>= 4) {
        __m128 four = _mm_castsi128_ps(_mm_loadu_si128((const __m128i *)ids));
        four = _mm_permutevar_ps(four, _mm_loadu_si128((const __m128i *)orders[chosen & 15]));
        _mm_storeu_si128((__m128i *)(out + count), _mm_castps_si128(four));
        count += (uint32_t)__builtin_popcount(chosen & 15);
    }
    return count;
}
WIDE_INLINE void wide_fill_ids(uint32_t *out, uint32_t id) {
    _mm256_storeu_si256((__m256i *)out, _mm256_set1_epi32((int)id));
}
WIDE_INLINE Wide wide_whole(Wide a) { return _mm256_round_ps(a, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC); }
WIDE_INLINE void wide_store_whole(int32_t *at, Wide a) { _mm256_storeu_si256((__m256i *)at, _mm256_cvttps_epi32(a)); }
WIDE_INLINE Wide wide_if_at_most(Wide a, Wide b, Wide yes, Wide no) {
    return _mm256_blendv_ps(no, yes, _mm256_cmp_ps(a, b, _CMP_LE_OQ));
}
WIDE_INLINE Wide wide_min(Wide a, Wide b) { return _mm256_min_ps(a, b); }
WIDE_INLINE Wide wide_max(Wide a, Wide b) { return _mm256_max_ps(a, b); }
WIDE_INLINE Wide wide_abs(Wide a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a); }
WIDE_INLINE Wide wide_previous(Wide before, Wide a) {
    __m256i straddling = _mm256_castps_si256(_mm256_permute2f128_ps(before, a, 0x21));
    return _mm256_castsi256_ps(_mm256_alignr_epi8(_mm256_castps_si256(a), straddling, 12));
}
/* The gather instructions are slower than these on many processors. */
WIDE_INLINE Wide wide_gather(const float *from, const int32_t *at) {
    return _mm256_set_ps(from[at[7]], from[at[6]], from[at[5]], from[at[4]], from[at[3]], from[at[2]], from[at[1]],
                         from[at[0]]);
}
WIDE_INLINE Wide wide_gather_doubles(const double *from, const int32_t *at) {
    return _mm256_set_m128(_mm256_cvtpd_ps(_mm256_set_pd(from[at[7]], from[at[6]], from[at[5]], from[at[4]])),
                           _mm256_cvtpd_ps(_mm256_set_pd(from[at[3]], from[at[2]], from[at[1]], from[at[0]])));
}
WIDE_INLINE void wide_gather_pairs(const float *const *pairs, Wide *firsts, Wide *seconds) {
    __m256d each[PC_BLOCK];
    PC_UNROLL
    for (int lane = 0; lane < PC_BLOCK; lane++) {
        double pair;
        memcpy(&pair, pairs[lane], sizeof pair);
        each[lane] = _mm256_set1_pd(pair);
    }
    Wide low = _mm256_castpd_ps(
        _mm256_blend_pd(_mm256_blend_pd(each[0], each[1], 2), _mm256_blend_pd(each[4], each[5], 8), 12));
    Wide high = _mm256_castpd_ps(
        _mm256_blend_pd(_mm256_blend_pd(each[2], each[3], 2), _mm256_blend_pd(each[6], each[7], 8), 12));
    *firsts = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
    *seconds = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
}
WIDE_INLINE uint32_t wide_at_most(Wide a, Wide b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

/* The widest build of a kernel that this processor runs. */
#define BEST_KERNEL(name) (__builtin_cpu_supports("avx2") ? name##_wide : name##_narrow)

#else

#define BEST_KERNEL(name) name##_narrow

#endif

#endif
