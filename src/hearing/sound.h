/* One noise on its way to listeners who hear alike, and the working memory of the search for its paths.
 *
 * Nothing is kept from one noise to the next, so obstacles may change freely. */
#ifndef PERCEPTION_HEARING_SOUND_H
#define PERCEPTION_HEARING_SOUND_H

#include "hearing/profile.h"
#include "hearing/sieve.h"
#include "scene/query_box.h"

#define RIM_SIDES 32      /* of the polygon around a disc; the way around it is 0.33% longer */
#define RIM_RADIUS 1.0049 /* of its corners, in radii of the disc: a little over 1 / cos(180 / RIM_SIDES) */

typedef enum SoundEdgeKind {
    SOUND_EDGE_SIDE,
    SOUND_EDGE_DISC, /* a whole disc around `p`, which is also `q` */
    SOUND_EDGE_RIM,  /* a side of the polygon that is drawn around a disc, to give it corners */
    SOUND_EDGE_JOIN  /* closes a gap: see min_gap */
} SoundEdgeKind;

/* A piece of the cross-section at the ears' height. */
typedef struct SoundEdge {
    Vec2 p, q;
    Box2 bounds; /* with room for the tolerance */
    double radius;
    double scale; /* the largest coordinate of its obstacle, which sets the tolerance */
    double share;
    const Obstacle *obstacle; /* for a join, the one whose muffle it takes */
    SoundEdgeKind kind;
    uint32_t last_query; /* the number of the last query that listed it */
    bool is_around;      /* sound may bend at its ends */
} SoundEdge;

/* The edges within reach of the noise, oldest obstacle first and joins last, and a grid over them. */
typedef struct SoundOutline {
    ObstacleList obstacles;
    ARRAY(SoundEdge) edges;
    uint32_t first_join;
    double reach; /* of the corners that count */
    /* Whether a cheapest path can only turn toward the corner that it bends at, as a taut string does. That fails if
     * something with no corner to bend at may be in its way, since a detour by any corner can then pay. */
    bool is_taut;
    bool can_be_crossed; /* sound passes through some edge */
    bool has_discs;
    double largest_scale; /* of any edge */

    Vec2 origin, cells_per_unit;
    int side;
    IndexArray starts, listed; /* each cell's edges */
    uint32_t query;
    IndexArray nearby; /* the result of pc_outline_find_near */
} SoundOutline;

typedef struct SoundCorner {
    Vec2 at;
    Vec2 far_ends[2];                /* of two of the edges that end here, or twice that of one */
    double to_ears;                  /* no ear is nearer */
    uint32_t edge;                   /* the first that ends here */
    uint32_t first_bend, bend_count; /* the first is PC_NONE until they have been found */
} SoundCorner;

/* A place where a path may bend. Lengths are measured to the corner, and obstacles are judged from `point`. */
typedef struct Bend {
    Vec2 corner;
    Vec2 sides[2]; /* if it `wraps`: unit vectors along the two faces that meet here */
    bool wraps;    /* a path must only graze the corner, and turn around it */
    bool is_first_only;
    uint32_t first_route;
    uint32_t only_for_ear; /* PC_NONE, or the one ear that it leads to */
    Vec3 point;            /* a tiny step from the corner */
    double step;           /* how far that is */
    double clearance;      /* no surface is nearer to `point` */
} Bend;

/* A path from the noise to a bend. Cost is not a sum, so a bend keeps each route that no other beats in both length
 * and share. The length depends on how far the first leg must rise to an ear. The difference of two such lengths only
 * grows or only shrinks with the rise, so it is enough to compare them at the least and the most. */
typedef struct Route {
    double first_squared, rest; /* on the ground: the square of the first leg, and the other legs */
    double length, longest;     /* with the least rise, and with the most */
    double share;
    uint32_t corner, bend;
    uint32_t previous; /* the route to the corner before, or PC_NONE */
    uint32_t next;     /* of the same bend, or PC_NONE */
    uint32_t turns;
    bool is_beaten;
} Route;

/* A listener, and the cheapest path to it so far. */
typedef struct Ear {
    Vec3 point;
    const Hearing *hearing;
    uint32_t row;
    uint32_t body; /* its index, if sound would notice it; or NO_INDEX */
    double length, share;
    uint32_t route; /* to the last corner, or PC_NONE for the straight line */
} Ear;

/* A direction in which an edge leaves a corner. */
typedef struct Spoke {
    Vec2 direction;
    double order;
} Spoke;

/* All zeros is valid. */
typedef struct SoundScratch {
    SoundOutline outline;
    ARRAY(SoundCorner) corners;
    IndexArray corner_table; /* a hash table of their numbers, plus 1 */
    LegSieve corner_sieve, ear_sieve;
    ARRAY(Spoke) spokes;
    ARRAY(Bend) bends;
    ARRAY(Route) routes;
    ARRAY(SortItem) queue; /* a heap of routes, by cost and then number */
    ARRAY(double) join_crossings;
} SoundScratch;

typedef struct Sound {
    const Scene *scene;
    SceneScratch *scene_scratch;
    SoundScratch *scratch;
    const Hearing *hearing;
    Vec3 origin;
    double level;         /* the height of the lowest ear; the obstacles are the same at that of the others */
    ObstacleId bodies[2]; /* that muffle nothing */
    bool has_joins;
    const Obstacle *joined;       /* the obstacle of the last join that a leg crossed */
    uint64_t work;                /* see PC_MAX_SOUND_WORK */
    double widest_step;           /* of any bend */
    double least_rise, most_rise; /* of the first leg, up or down, to any ear */
} Sound;

static inline Allocator *sound_allocator(const Sound *sound) { return sound->scene_scratch->allocator; }

static inline Filter sound_filter(const Sound *sound, Layers layers) {
    bool has_bodies = sound->bodies[0].index != NO_INDEX || sound->bodies[1].index != NO_INDEX;
    Filter filter = {layers, sound->bodies, has_bodies ? 2u : 0u, ANY_OPACITY, NULL};
    return filter;
}

/* The least scale of a corner's tolerance. */
static inline double sound_scale(const Sound *sound) {
    return maximum(v3_max_abs(sound->origin), maximum(fabs(sound->level), 1e-50));
}

static inline double path_cost(double length, double share) {
    return length == 0 ? 0 : share > 0 ? length / share : HUGE_VAL;
}

#endif
