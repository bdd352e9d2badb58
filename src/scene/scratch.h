/* Working memory for queries of a scene. It is kept between queries, so that they seldom allocate. */
#ifndef PERCEPTION_SCENE_SCRATCH_H
#define PERCEPTION_SCENE_SCRATCH_H

#include "base/power.h"
#include "scene/obstacle.h"

/* How many separate stretches of an obstacle a line crosses. */
typedef struct Crossing {
    const Obstacle *obstacle;
    uint32_t stretches;
    double length; /* of them all; measured only for cover that has an opacity_depth, and otherwise 0 */
} Crossing;

/* All zeros but for the allocator is valid and empty. */
typedef struct SceneScratch {
    Allocator *allocator;
    IndexArray last_visits; /* by obstacle index: the number of the last traversal that reached it */
    uint32_t visit;         /* the number of the traversal under way */
    IntersectionArray intersections;
    ARRAY(Crossing) crossings;
    struct RayStream *stream; /* NULL until it is needed */
    struct LineBatch *part;   /* likewise: the lines of a batch that one of several grids gets */
} SceneScratch;

/* False if the traversal under way has been to this obstacle before. */
static inline bool visit_once(SceneScratch *scratch, uint32_t index) {
    PC_ASSERT(index < scratch->last_visits.count);
    bool is_first = scratch->last_visits.at[index] != scratch->visit;
    scratch->last_visits.at[index] = scratch->visit;
    return is_first;
}

/* What the see-through obstacles in `crossings` leave of a gain. They are in order of age, so it always rounds alike.
 */
static inline double dimmed_by_crossings(const SceneScratch *scratch, double gain) {
    for (uint32_t i = 0; i < scratch->crossings.count; i++) {
        Crossing crossing = scratch->crossings.at[i];
        const double share = 1 - crossing.obstacle->opacity;
        if (crossing.length > 0) {
            gain *= pc_power_of_share(share, crossing.length / crossing.obstacle->opacity_depth);
        } else {
            while (crossing.stretches-- > 0) gain *= share;
        }
    }
    return gain;
}

void pc_scene_scratch_free(SceneScratch *scratch);

#endif
