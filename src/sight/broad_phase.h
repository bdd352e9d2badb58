/* The broad phase: culls targets. For each observer it lists the agents that it looks for and that come near one of its
 * cones. It works in floats with a margin, so it lists every target that could be seen, and a few more. */
#ifndef PERCEPTION_SIGHT_BROAD_PHASE_H
#define PERCEPTION_SIGHT_BROAD_PHASE_H

#include "sight/candidates.h"
#include "sight/contacts.h"
#include "sight/target_grid.h"

/* An observer as the cull reads it. Its eye is measured from the origin of the grid that it searches. */
typedef struct CullObserver {
    float x, y, z, forward_x, forward_y, forward_z;
    float margin;       /* for the rounding of its own coordinates, and of those near it */
    float max_distance; /* from eye to eye */
    uint32_t row;
    uint32_t allies; /* the team that it passes over, or PC_NONE */
    const Vision *vision;
} CullObserver;

/* Consecutive targets in the grids' arrays, for one observer to be tested against. */
typedef struct TargetRun {
    uint32_t observer, first, end;
} TargetRun;

/* All zeros is valid. */
typedef struct BroadPhase {
    ObserverClasses classes;
    TargetGrids grids;
    ARRAY(CullObserver) observers;
    ARRAY(TargetRun) runs;
} BroadPhase;

/* What the broad phase reads, and where its memory comes from. */
typedef struct BroadQuery {
    const AgentTable *agents;
    AlreadySeen seen; /* only those already seen are candidates beyond `range` */
    Allocator *allocator;
} BroadQuery;

void pc_broad_phase_free(BroadPhase *phase, Allocator *allocator);

static inline const ObserverClass *class_of_row(const BroadPhase *phase, uint32_t row) {
    return &phase->classes.classes[phase->classes.class_of.at[row]];
}

static inline const TargetGrid *grid_of_row(const BroadPhase *phase, uint32_t row) {
    return &phase->grids.grids[class_of_row(phase, row)->targets];
}

/* Appends the candidates of the first few of `count` observers, whose grids are built. They are grouped by observer,
 * in the order given. Targets much further than `max_distance` may be left out. Returns how many observers it took,
 * which is 0 only when memory runs out. */
uint32_t pc_find_candidates(BroadPhase *phase, const BroadQuery *query, const uint32_t *observers, uint32_t count,
                            double max_distance, Candidates *candidates);

/* As above, for observers of one class in rising order of row. It is quicker when there are many, and few targets. */
uint32_t pc_find_candidates_of_class(BroadPhase *phase, const BroadQuery *query, const uint32_t *observers,
                                     uint32_t count, Candidates *candidates);

#endif
