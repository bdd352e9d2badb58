#include "sense/roster.h"

void pc_roster_free(Roster *roster, Allocator *allocator) {
    ARRAY_FREE(allocator, roster->agents);
    ARRAY_FREE(allocator, roster->poses);
    ARRAY_FREE(allocator, roster->gazes);
    ARRAY_FREE(allocator, roster->schedules);
    ARRAY_FREE(allocator, roster->group_of);
    PC_ZERO(*roster);
}

bool pc_roster_reserve(Roster *roster, Allocator *allocator) {
    size_t needed = (size_t)roster->agents.count + 1;
    return ARRAY_RESERVE(allocator, roster->agents, needed) && ARRAY_RESERVE(allocator, roster->poses, needed) &&
           ARRAY_RESERVE(allocator, roster->gazes, needed / PC_BLOCK + 1) &&
           ARRAY_RESERVE(allocator, roster->schedules, needed) && ARRAY_RESERVE(allocator, roster->group_of, needed);
}

void pc_roster_add(Roster *roster, Agent *agent, uint64_t update_number) {
    agent->rank = roster->agents.count;
    ARRAY_PUT(roster->agents, agent);
    agent->number = ++roster->agents_made;
    if (agent->rank % PC_BLOCK == 0) PC_ZERO(roster->gazes.at[agent->rank / PC_BLOCK]);
    roster->poses.at[agent->rank].aware = false;
    roster->group_of.at[agent->rank] = NO_GROUP;
    roster->schedules.at[agent->rank].period_start = -HUGE_VAL;
    roster->schedules.at[agent->rank].last_look = update_number;
    pc_roster_refresh(roster, agent);
}

static uint8_t join_group(Roster *roster, const Agent *agent) {
    uint8_t chosen = MIXED_GROUP;
    for (uint8_t i = MIXED_GROUP + 1; i < GROUP_COUNT; i++) {
        const Group *group = &roster->groups[i];
        if (group->members > 0 && group->layer == agent->layer && group->team == agent->team) {
            chosen = i;
            break;
        }
        if (group->members == 0 && chosen == MIXED_GROUP) chosen = i;
    }
    roster->groups[chosen].layer = agent->layer;
    roster->groups[chosen].team = agent->team;
    roster->groups[chosen].members++;
    return chosen;
}

void pc_roster_refresh(Roster *roster, const Agent *agent) {
    Pose *pose = &roster->poses.at[agent->rank];
    roster->changes++;
    roster_follow(roster, agent);
    pose->active = agent_is_active(agent);
    pose->vision = pose->active ? agent->vision : NULL;
    roster->aware_count -= pose->aware;
    pose->aware = agent->awareness && !agent->removed;
    roster->aware_count += pose->aware;
    pose->team = agent->team;
    roster->largest_radius = maximum(roster->largest_radius, agent->radius);
    if (agent->team > roster->highest_team) roster->highest_team = agent->team;
    pose->plain = !agent->sight_points && agent->radius == 0 && agent->visibility == 1 && !agent->body;
    pose->has_body = agent->body != NULL;
    if (!pose->vision) roster->schedules.at[agent->rank].period_start = -HUGE_VAL;

    uint8_t *group = &roster->group_of.at[agent->rank];
    if (*group != NO_GROUP) roster->groups[*group].members--;
    *group = pose->active ? join_group(roster, agent) : NO_GROUP;
}

void pc_roster_vacate(Roster *roster, Agent *agent) {
    roster->agents.at[agent->rank] = NULL;
    roster->holes++;
    agent->rank = PC_NONE;
}

void pc_roster_renumber(Roster *roster) {
    uint32_t next = 0;
    for (uint32_t rank = 0; rank < roster->agents.count; rank++) {
        if (roster->agents.at[rank]) roster->agents.at[rank]->rank = next++;
    }
}

void pc_roster_close_holes(Roster *roster) {
    uint32_t next = 0;
    for (uint32_t rank = 0; rank < roster->agents.count; rank++) {
        if (!roster->agents.at[rank]) continue;
        roster->agents.at[next] = roster->agents.at[rank];
        roster->poses.at[next] = roster->poses.at[rank];
        roster_follow(roster, roster->agents.at[next]);
        roster->schedules.at[next] = roster->schedules.at[rank];
        roster->group_of.at[next++] = roster->group_of.at[rank];
    }
    roster->agents.count = next;
    roster->holes = 0;
    roster->changes++;
}
