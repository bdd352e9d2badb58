/* Sorts observers into classes that look for the same targets in the same way. Each class searches one set of targets,
 * so an observer passes over its own army, and over layers that it does not look for, at no cost. None of this depends
 * on poses, so it is kept until agents or profiles change. */
#ifndef PERCEPTION_SIGHT_OBSERVER_CLASSES_H
#define PERCEPTION_SIGHT_OBSERVER_CLASSES_H

#include "agent/agent_table.h"
#include "sight/vision_profile.h"

#define MAX_TARGET_SETS 16
#define MAX_CLASSES 64

/* Whether an observer's team and `targets` let it look at an agent. */
static inline bool looks_for(const Agent *observer, const Agent *target) {
    return (observer->vision->allies || target->team == NO_TEAM || target->team != observer->team) &&
           layers_have(&observer->vision->targets, target->layer);
}

/* The active agents of some layers, less those of one large team. */
typedef struct TargetSet {
    Layers layers;
    uint32_t skipped_team; /* or NO_TEAM */
    uint32_t first, count; /* of its rows in `members` */
} TargetSet;

typedef enum LookOrder {
    ANY_ORDER,
    NEAREST_FIRST, /* it has max_targets, and can stop once it has seen that many */
    BY_AGE,        /* the game's functions are called, and they can tell the order */
    LOOK_ORDERS
} LookOrder;

typedef struct ObserverClass {
    const Vision *vision; /* of one of its observers */
    LookOrder order;
    uint8_t targets; /* the number of a set */
    bool has_one_vision;
} ObserverClass;

/* All zeros is valid, with nothing sorted yet. */
typedef struct ObserverClasses {
    ObserverClass classes[MAX_CLASSES];
    TargetSet sets[MAX_TARGET_SETS];
    uint32_t class_count, set_count;
    bool has_wide_sets;      /* sets or classes ran out, so some observers search more layers than they look for */
    bool has_team_sight;     /* some observer has team_sees_all */
    ARRAY(uint8_t) class_of; /* by row; meaningless for an agent that is not an observer */
    IndexArray members;      /* of every set, oldest first in each */
} ObserverClasses;

void pc_observer_classes_free(ObserverClasses *classes, Allocator *allocator);

/* False when memory runs out. */
bool pc_classify_observers(ObserverClasses *classes, Allocator *allocator, const AgentTable *agents,
                           bool has_user_raycast);

#endif
