/* What each team saw in the last update through its observers that have team_sees_all. Which of them saw it is not
 * kept, since the search stops at the first. */
#ifndef PERCEPTION_SIGHT_TEAM_SIGHTINGS_H
#define PERCEPTION_SIGHT_TEAM_SIGHTINGS_H

#include "agent/agent_table.h"

typedef struct TeamSighting {
    uint32_t team;
    uint32_t target; /* the index of its id */
} TeamSighting;

/* Sorted by the number of the team, and then by the age of the target. A removed target stays until the next update. */
typedef ARRAY(TeamSighting) TeamSightings;

static inline uint64_t team_order(uint32_t team, uint32_t target_row) { return (uint64_t)team << 32 | target_row; }

static inline uint64_t team_sighting_order(const TeamSighting *sighting, const AgentTable *agents) {
    return team_order(sighting->team, agent_row(agents, sighting->target));
}

static inline bool team_sightings_have(const TeamSightings *sightings, const AgentTable *agents, uint32_t team,
                                       uint32_t target_row) {
    const uint64_t wanted = team_order(team, target_row);
    uint32_t low = 0;
    for (uint32_t span = sightings->count; span > 1; span -= span / 2)
        low += team_sighting_order(&sightings->at[low + span / 2], agents) <= wanted ? span / 2 : 0;
    return sightings->count > 0 && team_sighting_order(&sightings->at[low], agents) == wanted;
}

#endif
