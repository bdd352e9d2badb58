/* Finds what things were like at earlier moments. The cost depends only on how much has changed since.
 *
 * Before a thing first changes after a moment, its owner adds an entry, and keeps the old value under that entry's
 * number. An entry covers every moment since the thing's previous entry. If none covers a moment, the thing is still as
 * it was then. Going back to a moment is a change like any other, so time here only runs forward, and moments may be
 * visited in any order. An entry lasts for as long as a moment that it covers. */
#ifndef PERCEPTION_BASE_HISTORY_H
#define PERCEPTION_BASE_HISTORY_H

#include "base/pair_map.h"

/* Names a thing, in any way that the owner likes. */
typedef struct HistoryKey {
    uint32_t index, part;
} HistoryKey;

/* Entries and moments are numbered from 1, and 0 is none. */
typedef struct HistoryEntry {
    HistoryKey key;
    uint64_t until;        /* it covers no moment after this time */
    uint32_t older, newer; /* of the same key */
    uint32_t next;         /* in the list of the latest moment that it covers, or in that of the free entries */
} HistoryEntry;

typedef struct Moment {
    uint64_t time;
    uint32_t earlier, later; /* `later` also links the free moments */
    uint32_t first_entry;
} Moment;

/* All zeros is a history with no moments. */
typedef struct History {
    ARRAY(HistoryEntry) entries;
    ARRAY(Moment) moments;
    PairMap newest; /* a key gives its newest entry */
    uint32_t free_entry, free_moment, latest;
    uint64_t moments_made;
} History;

static inline HistoryKey history_key(uint32_t index, uint32_t part) {
    HistoryKey key = {index, part};
    return key;
}

void pc_history_free(History *history, Allocator *allocator);

/* Makes room for pc_history_add_moment. False when memory runs out. */
bool pc_history_reserve_moment(History *history, Allocator *allocator);
uint32_t pc_history_add_moment(History *history);

/* Tells `drop` of each entry that goes with the moment. It needs no memory. */
typedef void HistoryDrop(void *user, uint32_t entry);
void pc_history_remove_moment(History *history, uint32_t moment, HistoryDrop *drop, void *user);

/* 0 if the key has none. */
static inline uint32_t history_newest(const History *history, HistoryKey key) {
    return pc_pair_map_get(&history->newest, key.index, key.part);
}

/* Whether a thing needs an entry before it changes. */
static inline bool history_needs_entry(const History *history, HistoryKey key) {
    if (history->latest == 0) return false;
    const uint32_t newest = history_newest(history, key);
    return newest == 0 || history->entries.at[newest].until < history->moments.at[history->latest].time;
}

/* The number that the next entry will have. */
static inline uint32_t history_next_entry(const History *history) {
    if (history->free_entry != 0) return history->free_entry;
    return history->entries.count > 0 ? history->entries.count : 1;
}

/* Call only if history_needs_entry. False when memory runs out, and then nothing has changed. */
bool pc_history_add_entry(History *history, Allocator *allocator, HistoryKey key);

/* Visits the entries that cover a moment, in no order. Entries may be added meanwhile, and some of those may be
 * visited. */
typedef struct HistoryWalk {
    uint64_t time;
    uint32_t moment; /* whose list comes next */
    uint32_t entry;
    HistoryKey key;
} HistoryWalk;

static inline HistoryWalk history_walk(const History *history, uint32_t moment) {
    HistoryWalk walk = {history->moments.at[moment].time, moment, 0, {0, 0}};
    return walk;
}

/* Sets the walk's `entry` and `key`, or returns false at the end. */
bool pc_history_walk_next(const History *history, HistoryWalk *walk);

/* Asserts that each entry is listed under the latest moment that it covers, and is in its key's chain. */
void pc_history_validate(const History *history);

#endif
