/* Ids name a world's agents, obstacles and lights. `index` is a slot of a pool, and is used again once its object is
 * freed; `generation` tells the slot's objects apart. An id of all zeros names nothing. No result depends on an id's
 * value. */
#ifndef PERCEPTION_BASE_ID_H
#define PERCEPTION_BASE_ID_H

#include "base/config.h"

typedef struct Id {
    uint32_t index, generation;
} Id;

typedef Id AgentId;
typedef Id ObstacleId;

#define NO_INDEX 0

static inline Id no_id(void) {
    Id id = {NO_INDEX, 0};
    return id;
}

static inline bool id_equal(Id a, Id b) { return a.index == b.index && a.generation == b.generation; }

#endif
