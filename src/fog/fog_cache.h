/* What a fog keeps from one update to the next, to save work. None of it shows in a result. What comes from obstacles
 * is dropped when the scene's change log says so, and what comes from agents is kept along with the values that it was
 * worked out from. */
#ifndef PERCEPTION_FOG_FOG_CACHE_H
#define PERCEPTION_FOG_FOG_CACHE_H

#include "fog/fog_grid.h"
#include "scene/scene.h"

/* What lies under one chunk of cells. All zeros is a chunk of which nothing is known. */
typedef struct FogChunk {
    bool is_current; /* the rest holds for the scene as it is now */
    bool has_ground;
    const Shape *lone_terrain; /* if that is all its ground, and lies under the whole of it */

    /* For the exact method. */
    double *grounds;        /* CHUNK_CELLS heights, row by row. Read only for ground other than a lone terrain */
    double lowest, highest; /* bounds on the ground of its cells */

    /* For the approximate method. */
    uint64_t changed_at; /* the cache's `revision` when its heights last changed; 0 until it has any */
} FogChunk;

/* The approximate method's heights of a cell, measured in cells from the fog's level. */
typedef struct CellHeights {
    float ground;
    float top; /* of the obstacles there, or the same as `ground` */
} CellHeights;

/* The cells that one observer sees by the approximate method. Followed in memory by a KeptZone for each of its vision's
 * zones, and then by the words of its cells, as fog/sweep.h lays them out. */
typedef struct KeptView {
    size_t bytes;      /* that were allocated */
    uint64_t revision; /* of the cache, when it was last found to be right */
    CellRect cells;    /* within its range */
    int column, row;
    float lift; /* of the eye above the ground, in cells */
    uint32_t zone_count;
    bool ignore_height, has_cones;
    Vec3 forward; /* matters only if it has cones */
} KeptView;

typedef struct KeptZone {
    double range, fov, vertical_fov;
} KeptZone;

typedef struct FogCache {
    struct FogCache *next, **link; /* in a list; `link` is the pointer that points to it */
    uint64_t changes_read;         /* of the scene's log */
    FogChunk *chunks;
    size_t chunk_count;

    /* For the approximate method. */
    CellHeights *heights; /* row by row; set only in chunks that have a `changed_at` */
    size_t stride, height_count;
    uint64_t revision;       /* rises whenever a chunk may have changed */
    ARRAY(KeptView *) views; /* by the index of an agent's id; some are NULL */
} FogCache;

/* A world's caches. All zeros is valid. */
typedef struct FogCaches {
    FogCache *in_use, *abandoned;
} FogCaches;

void pc_fog_caches_free(FogCaches *caches, Allocator *allocator);

/* Gives the fog a cache if it has none, and drops from it what the flushed scene's changes have outdated. It also frees
 * abandoned caches, so no update of a fog may be under way. False when memory runs out. */
bool pc_fog_cache_prepare(FogCaches *caches, Scene *scene, uint32_t ground_layer, Fog *fog);

/* Takes a fog's cache away, if it has one. If an update may be using it, it is only abandoned. */
void pc_fog_cache_release(FogCaches *caches, Allocator *allocator, Fog *fog, bool may_be_in_use);

#endif
