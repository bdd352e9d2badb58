/* Sets of bits worked on several words at a time, with `LANES(operation)` in a kernel. */
#ifndef PERCEPTION_SIMD_BITS_H
#define PERCEPTION_SIMD_BITS_H

#include "simd/float.h"

/* ORs PC_BLOCK words of `more` into `words`. */
PC_INLINE void narrow_add_bits(uint32_t *words, const uint32_t *more) {
    uint64_t a[PC_BLOCK / 2], b[PC_BLOCK / 2];
    memcpy(a, words, sizeof a);
    memcpy(b, more, sizeof b);
    PC_UNROLL
    for (int i = 0; i < PC_BLOCK / 2; i++) a[i] |= b[i];
    memcpy(words, a, sizeof a);
}

/* Bit i of the result is one bit of byte i, for 32 bytes. */
PC_INLINE uint32_t narrow_bits_of_bytes(const uint8_t *bytes, int bit) {
    uint32_t bits = 0;
    PC_UNROLL
    for (int first = 0; first < 32; first += 8) {
        uint64_t eight = word_from_bytes(bytes + first);
        bits |= (uint32_t)((eight >> bit & UINT64_C(0x0101010101010101)) * UINT64_C(0x0102040810204080) >> 56) << first;
    }
    return bits;
}

/* The bits from `first` to before `end`. */
PC_INLINE uint64_t run_of_bits(int first, int end) {
    PC_ASSERT(first >= 0 && end <= 64);
    return first < end ? UINT64_MAX >> (64 - end) & UINT64_MAX << first : 0;
}

/* These set or clear such a run in each of PC_BLOCK words. */
PC_INLINE void narrow_set_runs(uint64_t *words, const int32_t *firsts, const int32_t *ends) {
    for (int i = 0; i < PC_BLOCK; i++) words[i] |= run_of_bits(firsts[i], ends[i]);
}

PC_INLINE void narrow_clear_runs(uint64_t *words, const int32_t *firsts, const int32_t *ends) {
    for (int i = 0; i < PC_BLOCK; i++) words[i] &= ~run_of_bits(firsts[i], ends[i]);
}

#ifdef WIDE_WIDTH

WIDE_INLINE __m256i wide_load_words(const void *at) { return _mm256_loadu_si256((const __m256i *)at); }

WIDE_INLINE void wide_add_bits(uint32_t *words, const uint32_t *more) {
    _mm256_storeu_si256((__m256i *)words, _mm256_or_si256(wide_load_words(words), wide_load_words(more)));
}

WIDE_INLINE uint32_t wide_bits_of_bytes(const uint8_t *bytes, int bit) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(wide_load_words(bytes), 7 - bit));
}

/* Four words. Word i has every bit set from bit places[i] up. A shift by 64 gives 0 here. */
WIDE_INLINE __m256i wide_bits_from(const int32_t *places) {
    return _mm256_sllv_epi64(_mm256_set1_epi64x(-1), _mm256_cvtepi32_epi64(_mm_loadu_si128((const __m128i *)places)));
}

WIDE_INLINE __m256i wide_four_runs(const int32_t *firsts, const int32_t *ends) {
    return _mm256_andnot_si256(wide_bits_from(ends), wide_bits_from(firsts));
}

WIDE_INLINE void wide_set_runs(uint64_t *words, const int32_t *firsts, const int32_t *ends) {
    PC_UNROLL
    for (int i = 0; i < PC_BLOCK; i += 4) {
        _mm256_storeu_si256((__m256i *)(words + i),
                            _mm256_or_si256(wide_four_runs(firsts + i, ends + i), wide_load_words(words + i)));
    }
}

WIDE_INLINE void wide_clear_runs(uint64_t *words, const int32_t *firsts, const int32_t *ends) {
    PC_UNROLL
    for (int i = 0; i < PC_BLOCK; i += 4) {
        _mm256_storeu_si256((__m256i *)(words + i),
                            _mm256_andnot_si256(wide_four_runs(firsts + i, ends + i), wide_load_words(words + i)));
    }
}

#endif

#endif
