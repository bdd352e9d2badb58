/* Finding and counting the set bits of a word. */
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

#endif
