#include "base/history.h"

void pc_history_free(History *history, Allocator *allocator) {
    ARRAY_FREE(allocator, history->entries);
    ARRAY_FREE(allocator, history->moments);
    ARRAY_FREE(allocator, history->newest.entries);
    PC_ZERO(*history);
}

bool pc_history_reserve_moment(History *history, Allocator *allocator) {
    return history->free_moment != 0 || ARRAY_RESERVE_MORE(allocator, history->moments, 2);
}

uint32_t pc_history_add_moment(History *history) {
    const Moment fresh = {++history->moments_made, history->latest, 0, 0};
    if (history->moments.count == 0) history->moments.count = 1;
    const uint32_t moment = history->free_moment != 0 ? history->free_moment : history->moments.count++;
    PC_ASSERT(moment < history->moments.capacity);
    Moment *moments = history->moments.at;
    if (moment == history->free_moment) history->free_moment = moments[moment].later;
    moments[moment] = fresh;
    if (history->latest != 0) moments[history->latest].later = moment;
    history->latest = moment;
    return moment;
}

static bool entry_covers(const History *history, uint32_t entry, uint64_t time) {
    PC_ASSERT(time <= history->entries.at[entry].until);
    const uint32_t older = history->entries.at[entry].older;
    return older == 0 || history->entries.at[older].until < time;
}

static void replace_newest(History *history, HistoryKey key, uint32_t before, uint32_t after) {
    pc_pair_map_add(&history->newest, key.index, key.part, (int32_t)after - (int32_t)before);
}

static void free_history_entry(History *history, uint32_t number) {
    HistoryEntry *entries = history->entries.at, *entry = &entries[number];
    if (entry->older != 0) entries[entry->older].newer = entry->newer;
    if (entry->newer != 0) entries[entry->newer].older = entry->older;
    if (entry->newer == 0) replace_newest(history, entry->key, number, entry->older);
    entry->next = history->free_entry;
    history->free_entry = number;
}

void pc_history_remove_moment(History *history, uint32_t moment, HistoryDrop *drop, void *user) {
    Moment *moments = history->moments.at, *removed = &moments[moment];
    Moment *earlier = removed->earlier != 0 ? &moments[removed->earlier] : NULL;
    for (uint32_t entry = removed->first_entry, next = 0; entry != 0; entry = next) {
        next = history->entries.at[entry].next;
        if (earlier && entry_covers(history, entry, earlier->time)) {
            history->entries.at[entry].next = earlier->first_entry;
            earlier->first_entry = entry;
        } else {
            drop(user, entry);
            free_history_entry(history, entry);
        }
    }
    if (earlier) earlier->later = removed->later;
    *(removed->later != 0 ? &moments[removed->later].earlier : &history->latest) = removed->earlier;
    removed->later = history->free_moment;
    history->free_moment = moment;
}

bool pc_history_add_entry(History *history, Allocator *allocator, HistoryKey key) {
    PC_ASSERT(history_needs_entry(history, key));
    const uint32_t number = history_next_entry(history), older = history_newest(history, key);
    if (!ARRAY_RESERVE(allocator, history->entries, (size_t)number + 1) ||
        !pc_pair_map_reserve(&history->newest, allocator, 1))
        return false;
    HistoryEntry *entries = history->entries.at;
    if (number == history->free_entry) {
        history->free_entry = entries[number].next;
    } else {
        history->entries.count = number + 1;
    }
    Moment *latest = &history->moments.at[history->latest];
    const HistoryEntry entry = {key, latest->time, older, 0, latest->first_entry};
    entries[number] = entry;
    latest->first_entry = number;
    if (older != 0) entries[older].newer = number;
    replace_newest(history, key, older, number);
    return true;
}

bool pc_history_walk_next(const History *history, HistoryWalk *walk) {
    do {
        if (walk->entry != 0) walk->entry = history->entries.at[walk->entry].next;
        for (; walk->entry == 0; walk->moment = history->moments.at[walk->moment].later) {
            if (walk->moment == 0) return false;
            walk->entry = history->moments.at[walk->moment].first_entry;
        }
    } while (!entry_covers(history, walk->entry, walk->time));
    walk->key = history->entries.at[walk->entry].key;
    return true;
}

void pc_history_validate(const History *history) {
    const HistoryEntry *entries = history->entries.at;
    uint32_t keys = 0;
    for (uint32_t at = history->latest, later = 0; at != 0; later = at, at = history->moments.at[at].earlier) {
        const Moment *moment = &history->moments.at[at];
        const uint64_t next_time = later != 0 ? history->moments.at[later].time : UINT64_MAX;
        PC_ASSERT(moment->later == later && moment->time < next_time);
        for (uint32_t number = moment->first_entry; number != 0; number = entries[number].next) {
            const HistoryEntry *entry = &entries[number];
            PC_ASSERT(entry->until >= moment->time && entry->until < next_time);
            PC_ASSERT(entry_covers(history, number, moment->time));
            PC_ASSERT((entry->newer != 0 ? entries[entry->newer].older : history_newest(history, entry->key)) ==
                      number);
            keys += entry->newer == 0;
        }
    }
    PC_ASSERT(keys == history->newest.used);
}
