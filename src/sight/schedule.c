#include "sight/schedule.h"

#include "sight/vision_profile.h"

/* An update with no budget does not write to each observer that has no interval. The clock notes it for them all.
 * A wait is counted modulo 2^32 updates, and decides no more than who looks first under a budget. */
static uint64_t last_look_of(const Agent *observer, const Clock *clock) {
    uint64_t last_look = clock->updates - updates_since_look(observer, clock);
    bool is_outdated = last_look < clock->last_unbudgeted && observer->vision->interval == 0;
    return is_outdated ? clock->last_unbudgeted : last_look;
}

static uint32_t count_waiting_since(const Agent *rows, const Clock *clock, const IndexArray *due, uint64_t update) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < due->count; i++) count += last_look_of(&rows[due->at[i]], clock) <= update;
    return count;
}

/* Keeps the `budget` observers that have waited longest, with ties going to the oldest. Instead of sorting them, it
 * bisects for the update in which the last of those to be kept looked. */
static void keep_longest_waiting(const Agent *rows, const Clock *clock, uint32_t budget, IndexArray *due) {
    uint64_t low = clock->updates, high = clock->updates;
    for (uint32_t i = 0; i < due->count; i++) {
        uint64_t last = last_look_of(&rows[due->at[i]], clock);
        if (last < low) low = last;
    }
    uint32_t earlier = 0; /* how many looked before `low` */
    for (uint64_t stride = 1; low < high; stride *= 2) {
        uint64_t middle = low + ((high - low) / 2 < stride - 1 ? (high - low) / 2 : stride - 1);
        uint32_t waiting = count_waiting_since(rows, clock, due, middle);
        if (waiting >= budget) {
            high = middle;
        } else {
            low = middle + 1;
            earlier = waiting;
        }
    }

    uint32_t kept = 0, places_for_ties = budget - earlier;
    for (uint32_t i = 0; i < due->count; i++) {
        uint64_t last = last_look_of(&rows[due->at[i]], clock);
        if (last > low || (last == low && places_for_ties == 0)) continue;
        places_for_ties -= last == low;
        due->at[kept++] = due->at[i];
    }
    due->count = kept;
}

bool pc_choose_observers(const AgentTable *agents, const Clock *clock, double now, uint32_t budget,
                         Allocator *allocator, ObserverList *due) {
    due->is_fresh = !(PC_FAST_PATHS && due->all_due && budget == PC_NONE);
    if (!due->is_fresh) return true;
    due->all_due = false;
    due->rows.count = 0;
    if (budget == 0) return true;
    if (!ARRAY_RESERVE(allocator, due->rows, agents->rows.count)) return false;
    bool any_interval = false;
    uint32_t count = 0;
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        const Agent *agent = &agents->rows.at[row];
        if (!agent_is_observer(agent)) continue;
        double interval = agent->vision->interval;
        due->rows.at[count] = row;
        count += (interval == 0) | (agent->period_start + interval <= now + PC_TIME_EPSILON);
        any_interval |= interval > 0;
    }
    due->rows.count = count;
    if (count > budget) keep_longest_waiting(agents->rows.at, clock, budget, &due->rows);
    due->all_due = !any_interval && budget == PC_NONE;
    return true;
}

static void start_next_period(Agent *observer, Clock *clock, double now) {
    double interval = observer->vision->interval;
    if (observer->period_start == -HUGE_VAL) {
        /* Steps of the golden ratio spread any number of observers evenly over the interval. */
        double phase = (uint32_t)(clock->phases_given++ * 2654435769u) / 4294967296.0;
        observer->period_start = now - interval * phase;
    } else {
        /* Whole periods only, or one long frame would leave everyone looking together ever after. */
        double periods = floor((now + PC_TIME_EPSILON - observer->period_start) / interval);
        observer->period_start =
            minimum(observer->period_start + interval * maximum(periods, 1), now + PC_TIME_EPSILON);
    }
}

void pc_note_looks(AgentTable *agents, Clock *clock, double now, uint32_t budget, const ObserverList *due) {
    clock->now = now;
    clock->updates++;
    if (budget == PC_NONE) clock->last_unbudgeted = clock->updates;
    for (uint32_t i = 0; i < due->rows.count && !due->all_due; i++) {
        Agent *observer = &agents->rows.at[due->rows.at[i]];
        if (observer->vision->interval == 0 && budget == PC_NONE) continue;
        observer->last_look = (uint32_t)clock->updates;
        if (observer->vision->interval > 0) start_next_period(observer, clock, now);
    }
}
