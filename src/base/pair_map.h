/* A hash table from a pair of numbers to a number that is not 0. Nothing may depend on its order. */
#ifndef PERCEPTION_BASE_PAIR_MAP_H
#define PERCEPTION_BASE_PAIR_MAP_H

#include "base/array.h"

typedef struct PairEntry {
    uint32_t first, second;
    uint32_t value; /* 0 in a free entry */
} PairEntry;

typedef struct PairMap {
    ARRAY(PairEntry) entries; /* their count is a power of two */
    uint32_t used;
} PairMap;

/* Makes room for `more` pairs. False when memory runs out. */
bool pc_pair_map_reserve(PairMap *map, Allocator *allocator, size_t more);

/* Removes every pair, and keeps the room. */
void pc_pair_map_clear(PairMap *map);

/* 0 if the pair is not there. */
uint32_t pc_pair_map_get(const PairMap *map, uint32_t first, uint32_t second);

/* Adds to the pair's value, and returns the result. A pair whose value reaches 0 is removed. */
uint32_t pc_pair_map_add(PairMap *map, uint32_t first, uint32_t second, int32_t change);

#endif
