#include "sight/observer_classes.h"

#include "base/sample_bounds.h"

#define TEAM_SAMPLES 32

/* This many classes are each kept for one vision. Later ones are shared by visions that look for the same things. */
#define UNSHARED_CLASSES 32

void pc_observer_classes_free(ObserverClasses *classes, Allocator *allocator) {
    ARRAY_FREE(allocator, classes->class_of);
    ARRAY_FREE(allocator, classes->members);
}

/* The teams that have over a quarter of a sample of the agents. A set without such a team is worth making. The broad
 * phase drops the allies in smaller teams one by one. */
typedef struct LargeTeams {
    uint32_t teams[3];
} LargeTeams;

static LargeTeams find_large_teams(const AgentTable *agents) {
    LargeTeams large = {{NO_TEAM, NO_TEAM, NO_TEAM}};
    uint32_t sample[TEAM_SAMPLES], found = 0;
    for (uint32_t i = 0; i < TEAM_SAMPLES; i++) {
        const Agent *agent = &agents->rows.at[sample_index(i, agents->rows.count)];
        sample[i] = agent_is_active(agent) ? agent->team : NO_TEAM;
    }
    for (uint32_t i = 0; i < TEAM_SAMPLES; i++) {
        uint32_t earlier = 0;
        for (uint32_t j = 0; j < i; j++) earlier += sample[j] == sample[i];
        if (earlier == TEAM_SAMPLES / 4 && sample[i] != NO_TEAM) large.teams[found++] = sample[i];
    }
    return large;
}

static uint32_t team_to_skip(const LargeTeams *large, const Agent *observer) {
    uint32_t team = observer->vision->allies ? NO_TEAM : observer->team;
    return team == large->teams[0] || team == large->teams[1] || team == large->teams[2] ? team : NO_TEAM;
}

/* The last set holds every agent. It is for observers that find no room for a set of their own. */
static uint8_t find_target_set(ObserverClasses *classes, Layers layers, uint32_t skipped_team, bool takes_everyone) {
    for (uint32_t i = 0; i < classes->set_count && !takes_everyone; i++) {
        if (classes->sets[i].skipped_team == skipped_team && layers_are_alike(&classes->sets[i].layers, &layers))
            return (uint8_t)i;
    }
    if (!takes_everyone && classes->set_count < MAX_TARGET_SETS - 1) {
        TargetSet set = {layers, skipped_team, 0, 0};
        classes->sets[classes->set_count] = set;
        return (uint8_t)classes->set_count++;
    }
    classes->has_wide_sets = true;
    return MAX_TARGET_SETS - 1;
}

/* The last classes are kept, one per order, for whoever finds no room for a class of their own. */
static uint8_t find_class(ObserverClasses *classes, const Vision *vision, uint32_t skipped_team, LookOrder order) {
    uint8_t targets = find_target_set(classes, vision->targets, skipped_team, false);
    for (uint32_t i = 0; i < classes->class_count; i++) {
        ObserverClass *known = &classes->classes[i];
        if (known->targets != targets || known->order != order) continue;
        if (known->vision == vision) return (uint8_t)i;
        if (i < UNSHARED_CLASSES || !layers_are_alike(&known->vision->blocked_by, &vision->blocked_by)) continue;
        known->has_one_vision = false;
        return (uint8_t)i;
    }
    bool has_room = classes->class_count < MAX_CLASSES - LOOK_ORDERS;
    if (!has_room) targets = find_target_set(classes, vision->targets, NO_TEAM, true);
    uint8_t number = (uint8_t)(has_room ? classes->class_count++ : MAX_CLASSES - LOOK_ORDERS + (uint32_t)order);
    ObserverClass fresh = {vision, order, targets, has_room};
    classes->classes[number] = fresh;
    return number;
}

static bool list_members(ObserverClasses *classes, Allocator *allocator, const AgentTable *agents, TargetSet *set) {
    IndexArray *members = &classes->members;
    set->first = members->count;
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        const Agent *agent = &agents->rows.at[row];
        if (!ARRAY_RESERVE_MORE(allocator, *members, 1)) return false;
        members->at[members->count] = row;
        bool is_wanted = agent_is_active(agent) && layers_have(&set->layers, agent->layer);
        members->count += is_wanted & ((set->skipped_team == NO_TEAM) | (agent->team != set->skipped_team));
    }
    set->count = members->count - set->first;
    return true;
}

bool pc_classify_observers(ObserverClasses *classes, Allocator *allocator, const AgentTable *agents,
                           bool has_user_raycast) {
    PC_ASSERT(agents->rows.count > 0);
    if (!ARRAY_RESERVE(allocator, classes->class_of, agents->rows.count)) return false;
    classes->class_count = classes->set_count = classes->members.count = 0;
    classes->has_wide_sets = classes->has_team_sight = false;
    PC_ZERO(classes->sets);
    LargeTeams large = find_large_teams(agents);

    /* Neighbours in age are mostly alike, so the last few answers are remembered. */
    struct {
        const Vision *vision;
        uint32_t team;
        uint8_t number;
    } recent[4] = {{NULL, 0, 0}}, *last = NULL;
    for (uint32_t row = 0, replaced = 0; row < agents->rows.count; row++) {
        const Agent *agent = &agents->rows.at[row];
        if (!agent_is_observer(agent)) continue;
        const Vision *vision = agent->vision;
        uint32_t team = team_to_skip(&large, agent);
        for (last = recent; last < recent + PC_COUNT(recent) && (last->vision != vision || last->team != team);) last++;
        if (last == recent + PC_COUNT(recent)) {
            LookOrder order = vision->max_targets == PC_NONE ? ANY_ORDER : PC_FAST_PATHS ? NEAREST_FIRST : BY_AGE;
            last = &recent[replaced++ % PC_COUNT(recent)];
            classes->has_team_sight |= vision->team_sees_all;
            last->vision = vision;
            last->team = team;
            last->number = find_class(classes, vision, team, vision->has_rule || has_user_raycast ? BY_AGE : order);
        }
        classes->class_of.at[row] = last->number;
    }
    for (uint32_t i = 0; i < MAX_TARGET_SETS; i++) {
        bool is_used = i < classes->set_count || (i == MAX_TARGET_SETS - 1 && classes->has_wide_sets);
        if (is_used && !list_members(classes, allocator, agents, &classes->sets[i])) return false;
    }
    return true;
}
