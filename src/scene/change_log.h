/* The areas in which a scene's obstacles have lately changed, so that a cache can tell which parts are stale. */
#ifndef PERCEPTION_SCENE_CHANGE_LOG_H
#define PERCEPTION_SCENE_CHANGE_LOG_H

#include "base/vec.h"

#define CHANGES_KEPT 1024

typedef struct SceneChange {
    Box2 area;
    bool is_ground;
} SceneChange;

/* It leaves out walls, which cover no ground, and bodies, unless they are ground. A reader remembers `count`. If it
 * falls more than CHANGES_KEPT behind, anything may have changed. */
typedef struct ChangeLog {
    uint32_t ground_layer;
    uint64_t count;                   /* of all changes ever; it only rises */
    SceneChange latest[CHANGES_KEPT]; /* change n is at n % CHANGES_KEPT */
} ChangeLog;

/* The same for every obstacle, walls and bodies included, of the layers that sound has to find its way among. */
typedef struct LayerLog {
    uint32_t layers; /* as LayerBits */
    uint64_t count;
    Box2 latest[CHANGES_KEPT];
} LayerLog;

#endif
