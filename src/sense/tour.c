#include "sense/tour.h"

#include "base/spatial_hash.h"

#define GROUPS_A_STOP 4 /* within a square, observers of one group go together, to make longer squads */
#define OBSERVERS_A_STOP 16

void pc_tour_free(Tour *tour, Allocator *allocator) {
    pc_shift_free(&tour->shift, allocator);
    ARRAY_FREE(allocator, tour->starts);
    ARRAY_FREE(allocator, tour->sorted);
}

static uint32_t stop_of(const SpatialHash *squares, const Roster *roster, uint32_t rank) {
    return bucket_of(squares, v3_xy(roster->poses.at[rank].eye)) * GROUPS_A_STOP +
           roster->group_of.at[rank] % GROUPS_A_STOP;
}

bool pc_tour_plan(Tour *tour, Allocator *allocator, const Roster *roster, const Shift *shift, double step) {
    const IndexArray *due = &shift->ranks;
    SpatialHash squares = spatial_hash_for(due->count / OBSERVERS_A_STOP, step);
    if (!pc_counting_sort_begin(&tour->starts, allocator, (size_t)squares.count * GROUPS_A_STOP) ||
        !ARRAY_RESERVE(allocator, tour->shift.ranks, due->count))
        return false;
    for (uint32_t i = 0; i < due->count; i++) tour->starts.at[stop_of(&squares, roster, due->at[i])]++;
    pc_counting_sort_accumulate(&tour->starts);
    for (uint32_t i = due->count; i-- > 0;)
        tour->shift.ranks.at[--tour->starts.at[stop_of(&squares, roster, due->at[i])]] = due->at[i];
    tour->shift.ranks.count = due->count;
    tour->shift.is_toured = true;
    return pc_shift_find_squads(&tour->shift, allocator, roster);
}

bool pc_tour_sort_contacts(Tour *tour, Allocator *allocator, const Roster *roster, ContactArray *contacts) {
    if (!pc_counting_sort_begin(&tour->starts, allocator, roster->agents.count) ||
        !ARRAY_RESERVE(allocator, tour->sorted, contacts->count))
        return false;
    for (uint32_t i = 0; i < contacts->count; i++) tour->starts.at[contacts->at[i].observer]++;
    pc_counting_sort_accumulate(&tour->starts);
    for (uint32_t i = contacts->count; i-- > 0;)
        tour->sorted.at[--tour->starts.at[contacts->at[i].observer]] = contacts->at[i];
    if (contacts->count > 0) memcpy(contacts->at, tour->sorted.at, contacts->count * sizeof(Contact));
    return true;
}
