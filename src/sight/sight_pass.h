/* What the parts of one update's looking share. */
#ifndef PERCEPTION_SIGHT_SIGHT_PASS_H
#define PERCEPTION_SIGHT_SIGHT_PASS_H

#include "base/sort.h"
#include "sight/broad_phase.h"
#include "sight/enclosures.h"
#include "sight/schedule.h"
#include "sight/target_tree.h"

/* Some of the old contacts, and the new ones that take their place. */
typedef struct ContactRange {
    uint32_t old_first, old_end, new_first, new_end;
} ContactRange;

/* For sight/team_sight.c. Its contacts have no strength or memory. */
typedef struct TeamScratch {
    /* These are kept for as long as the observers' classes are. */
    bool is_listed;
    IndexArray observers;     /* those with team_sees_all, by team and then by the set that they search */
    IndexArray starts;        /* of each of their teams in that list, and then its end */
    IndexArray team_index_of; /* by row: the index of its team in `starts`, or PC_NONE if it is not listed */

    ARRAY(double) looked_within; /* by row: it has itself looked at every target nearer than this squared distance */
    ContactArray found, by_team; /* what they have been found to see, with any number of witnesses */
    IndexArray counts;           /* for counting sorts */

    /* For one team at a time. */
    IndexArray witness_of; /* by row, or PC_NONE */
    IndexArray seen;       /* the rows that have one */
    IndexArray searching;  /* the observers that have more targets to look at */
    BroadPhase unseen;     /* over the targets that have none */

    /* The result: one witness for each team and target, in the order of TeamSightings. No result depends on which
     * observer that is, so those of the last update are only tried first. */
    ContactArray witnesses, old_witnesses;
} TeamScratch;

static inline void team_scratch_begin(TeamScratch *teams) {
    const ContactArray last = teams->witnesses;
    teams->witnesses = teams->old_witnesses;
    teams->old_witnesses = last;
    teams->witnesses.count = teams->found.count = 0;
}

/* Working memory, kept between updates so that a steady one allocates nothing. All zeros is valid. */
typedef struct SightScratch {
    /* These are worked out from the agents and their profiles, and are kept while those stay the same. */
    uint64_t agents_version, profiles_version;
    bool is_classified, is_split_by_class;
    ObserverList due;
    IndexArray by_class, class_starts; /* the due observers by class, and then all of those that look by age */

    BroadPhase broad_phase;
    TargetTree trees[MAX_TARGET_SETS];
    NarrowPhase narrow_phase;
    ARRAY(uint8_t) clearances;
    Enclosures enclosures;
    IndexArray spatial_order, spatial_starts;
    Candidates candidates, nearby;
    ARRAY(SortItem) by_distance;
    ContactArray next, spare;        /* `next` is the result */
    ARRAY(ContactRange) differences; /* outside these, `next` is the same as the old contacts */
    TeamScratch teams;
} SightScratch;

typedef struct SightPass {
    SightQuery query;
    BroadQuery broad;
    const PairMap *team_counts; /* as of the last update */
    SightScratch *scratch;
    Allocator *allocator;
} SightPass;

void pc_sight_scratch_free(SightScratch *scratch, Allocator *allocator);

/* Looks at some of the scratch's candidates, and appends a contact to `next` for each that is seen. With `by_age` the
 * rules are called, oldest observer and target first. What is seen for a team also goes in `teams.found`. In the search
 * for teams, where the query has `team_counts`, it goes only there. False when memory runs out. */
bool pc_look_at_candidates(const SightPass *pass, uint32_t first, uint32_t count, bool by_age);

/* The same for all the candidates, which are in order of observer, where the game's functions may be called. */
bool pc_look_at_candidates_by_age(const SightPass *pass);

/* Whether an observer's own look at a target is surely the one that it would take for its team. They can differ when
 * lose_range applies to only one of the two. */
bool pc_lose_range_is_alike(const SightPass *pass, uint32_t observer, uint32_t target);

static inline bool own_look_serves_team(const SightPass *pass, uint32_t observer, uint32_t target) {
    return !has_lose_range(pass->query.agents->rows.at[observer].vision) ||
           pc_lose_range_is_alike(pass, observer, target);
}

#endif
