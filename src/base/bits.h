/* Words as sets of bits. */
#ifndef PERCEPTION_BASE_BITS_H
#define PERCEPTION_BASE_BITS_H

#include "base/config.h"

/* The index of the lowest set bit. */
static inline unsigned lowest_bit(uint32_t bits) {
    PC_ASSERT(bits != 0);
#if defined(__GNUC__)
    return (unsigned)__builtin_ctz(bits);
#else
    unsigned index = 0;
    for (; !(bits & 1u); bits >>= 1) index++;
    return index;
#endif
}

static inline unsigned lowest_bit_of_64(uint64_t bits) {
    PC_ASSERT(bits != 0);
#if defined(__GNUC__)
    return (unsigned)__builtin_ctzll(bits);
#else
    return (uint32_t)bits ? lowest_bit((uint32_t)bits) : 32 + lowest_bit((uint32_t)(bits >> 32));
#endif
}

/* The index of the highest set bit. */
static inline unsigned highest_bit(uint64_t bits) {
    PC_ASSERT(bits != 0);
#if defined(__GNUC__)
    return 63u - (unsigned)__builtin_clzll(bits);
#else
    unsigned index = 0;
    while (bits >>= 1) index++;
    return index;
#endif
}

static inline uint32_t count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return ((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}

/* Eight bytes as one word, with the first byte lowest on any machine. Compilers turn this into one load. */
PC_INLINE uint64_t word_from_bytes(const uint8_t *b) {
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 |
           (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

#endif
