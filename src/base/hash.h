/* A hash of 64 bits that is the same on every machine. It finds accidents, and is no defence against cheats. */
#ifndef PERCEPTION_BASE_HASH_H
#define PERCEPTION_BASE_HASH_H

#include "base/vec.h"

/* Each step can be undone, so two lists of words that differ in just one never hash alike. */
PC_INLINE uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0xbf58476d1ce4e5b9);
    return hash ^ hash >> 29;
}

/* Adding 0 turns -0 into 0, since one Lua gives it where another gives the integer 0. `number` is not NaN, whose bits
 * differ between machines. */
PC_INLINE uint64_t hash_number(uint64_t hash, double number) {
    PC_ASSERT(!isnan(number));
    uint64_t word = 0;
    number += 0.0;
    memcpy(&word, &number, sizeof word);
    return hash_word(hash, word);
}

PC_INLINE uint64_t hash_vec(uint64_t hash, Vec3 vector) {
    return hash_number(hash_number(hash_number(hash, vector.x), vector.y), vector.z);
}

/* Spreads the last word over all the bits. The hash of a set is the sum of its members' finished hashes. */
PC_INLINE uint64_t hash_finish(uint64_t hash) { return hash_word(hash_word(hash, 0), UINT64_C(0x9e3779b97f4a7c15)); }

#endif
