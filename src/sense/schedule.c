#include "sense/schedule.h"

static uint64_t last_look_of(const Roster *roster, const Clock *clock, uint32_t rank) {
    uint64_t noted = roster->schedules.at[rank].last_look;
    return noted < clock->last_unbudgeted && roster->poses.at[rank].vision->interval == 0 ? clock->last_unbudgeted
                                                                                          : noted;
}

static uint32_t count_waiting_since(const Roster *roster, const Clock *clock, const IndexArray *due, uint64_t update) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < due->count; i++) count += last_look_of(roster, clock, due->at[i]) <= update;
    return count;
}

/* Finds by bisection the latest last look that makes the cut, so that the list need not be sorted and put back. */
static void keep_longest_waiting(const Roster *roster, const Clock *clock, uint32_t budget, IndexArray *due) {
    uint64_t low = clock->updates, high = clock->updates;
    for (uint32_t i = 0; i < due->count; i++) {
        uint64_t last = last_look_of(roster, clock, due->at[i]);
        if (last < low) low = last;
    }
    uint32_t sure = 0; /* how many looked before `low` */
    for (uint64_t stride = 1; low < high; stride *= 2) {
        uint64_t middle = low + ((high - low) / 2 < stride - 1 ? (high - low) / 2 : stride - 1);
        uint32_t waiting = count_waiting_since(roster, clock, due, middle);
        if (waiting >= budget) {
            high = middle;
        } else {
            low = middle + 1;
            sure = waiting;
        }
    }

    uint32_t kept = 0, places_for_ties = budget - sure;
    for (uint32_t i = 0; i < due->count; i++) {
        uint64_t last = last_look_of(roster, clock, due->at[i]);
        if (last > low || (last == low && places_for_ties == 0)) continue;
        places_for_ties -= last == low;
        due->at[kept++] = due->at[i];
    }
    due->count = kept;
}

static bool routine_holds(const Roster *roster, const Shift *shift) {
    if (!shift->is_routine || shift->roster_changes != roster->changes) return false;
    for (uint32_t i = 0; i < shift->squad_ends.count; i++) {
        if (squad_vision(shift, roster, i)->interval > 0) return false;
    }
    return true;
}

void pc_shift_free(Shift *shift, Allocator *allocator) {
    ARRAY_FREE(allocator, shift->ranks);
    ARRAY_FREE(allocator, shift->squad_ends);
}

bool pc_shift_find_squads(Shift *shift, Allocator *allocator, const Roster *roster) {
    const IndexArray *due = &shift->ranks;
    shift->squad_ends.count = 0;
    for (uint32_t end = 1; end <= due->count; end++) {
        const Pose *last = &roster->poses.at[due->at[end - 1]],
                   *next = end < due->count ? &roster->poses.at[due->at[end]] : NULL;
        if (next && next->vision == last->vision && next->team == last->team) continue;
        if (!ARRAY_PUSH(allocator, shift->squad_ends, end)) return false;
    }
    return true;
}

bool pc_choose_observers(const Roster *roster, Allocator *allocator, const Clock *clock, double now, uint32_t budget,
                         Shift *shift) {
    if (budget == PC_NONE && routine_holds(roster, shift)) return true;
    IndexArray *due = &shift->ranks;
    shift->is_routine = false;
    if (!ARRAY_RESERVE(allocator, *due, roster->agents.count)) return false;
    bool any_interval = false;
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < roster->agents.count; rank++) {
        const Vision *vision = roster->poses.at[rank].vision;
        if (!vision) continue;
        due->at[count] = rank;
        if (vision->interval == 0) {
            count++;
            continue;
        }
        any_interval = true;
        count += roster->schedules.at[rank].period_start + vision->interval <= now + PC_TIME_EPSILON;
    }
    due->count = count;
    if (count > budget) keep_longest_waiting(roster, clock, budget, due);
    if (!pc_shift_find_squads(shift, allocator, roster)) return false;
    shift->is_routine = !any_interval && budget == PC_NONE;
    shift->roster_changes = roster->changes;
    return true;
}

static void start_next_period(Schedule *schedule, Clock *clock, double now, double interval) {
    if (schedule->period_start == -HUGE_VAL) {
        /* Steps of the golden ratio spread any number of observers evenly over the interval. */
        double phase = (uint32_t)(clock->phases_given++ * 2654435769u) / 4294967296.0;
        schedule->period_start = now - interval * phase;
    } else {
        /* Whole periods only, or one long frame would leave everyone looking together ever after. */
        double periods = floor((now + PC_TIME_EPSILON - schedule->period_start) / interval);
        schedule->period_start =
            minimum(schedule->period_start + interval * maximum(periods, 1), now + PC_TIME_EPSILON);
    }
}

void pc_note_looks(Roster *roster, Clock *clock, double now, uint32_t budget, const Shift *shift) {
    const IndexArray *due = &shift->ranks;
    clock->now = now;
    clock->updates++;
    if (budget == PC_NONE) clock->last_unbudgeted = clock->updates;
    for (uint32_t i = 0; i < due->count && !shift->is_routine; i++) {
        double interval = roster->poses.at[due->at[i]].vision->interval;
        if (interval == 0 && budget == PC_NONE) continue;
        Schedule *schedule = &roster->schedules.at[due->at[i]];
        schedule->last_look = clock->updates;
        if (interval > 0) start_next_period(schedule, clock, now, interval);
    }
}
