/* One noise on its way to listeners who hear alike, and the memory of the search for its paths. */
#ifndef PERCEPTION_HEARING_SOUND_H
#define PERCEPTION_HEARING_SOUND_H

#include "base/name_table.h"
#include "hearing/profile.h"
#include "hearing/sieve.h"
#include "scene/line_batch.h"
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
    bool is_around;      /* sound may bend at its ends */
    uint64_t last_query; /* the number of the last query that listed it */
} SoundEdge;

/* The edges in an area, oldest obstacle first and joins last, and a grid over them. */
typedef struct SoundOutline {
    Box2 area;
    double lowest, highest; /* it is the same at every height between these */
    ARRAY(SoundEdge) edges;
    uint32_t first_join;
    /* Whether a cheapest path can only turn toward the corner that it bends at, as a taut string does. That fails if
     * something with no corner to bend at may be in its way, since a detour by any corner can then pay. */
    bool is_taut;
    bool can_be_crossed; /* sound passes through some edge */
    bool has_discs;
    double largest_scale; /* of any edge, or of an obstacle that touches the area from outside */

    Vec2 origin, cells_per_unit;
    int side;
    IndexArray starts, listed; /* each cell's edges */
    uint64_t query;
    IndexArray nearby; /* the result of pc_outline_find_near */
} SoundOutline;

/* A place where a path may bend. Lengths are measured to the corner, and obstacles are judged from `point`. */
typedef struct Bend {
    Vec2 corner;
    Vec2 sides[2];    /* if it `wraps`: unit vectors along the two faces that meet here */
    Vec2 point;       /* a tiny step from the corner */
    double step;      /* how far that is */
    double clearance; /* no surface is nearer to `point` */
    bool wraps;       /* a path must only graze the corner, and turn around it */
    bool is_first_only;
    int8_t twin; /* 1 or -1 if the next or the previous bend serves the other face of a thin wall that it wraps; or 0 */
    uint32_t only_for_ear; /* PC_NONE, or the one ear that it leads to */
} Bend;

typedef ARRAY(Bend) BendArray;

/* All that a patch depends on, apart from the obstacles, the height and bodies. */
typedef struct PatchKey {
    Box2 square;        /* a corner on its high sides belongs to the next patch */
    double least_scale; /* of a corner's tolerance */
    uint64_t hearing;   /* its number in PatchCache.hearings */
} PatchKey;

/* What a search needs to know about one square of the ground. */
typedef struct SoundPatch {
    PatchKey key;
    ObstacleId bodies[2]; /* that are left out of it */
    bool has_outline, has_bends;
    bool bends_are_taut; /* they were found for a search in which every outline is taut */
    uint64_t checked_at; /* the count of the scene's layer log when it was last known to be right */
    uint64_t used_at;    /* PatchCache.clock */
    uint64_t work;       /* that finding the bends took */
    ARRAY(Vec2) corners; /* the ends of all edges, whether or not sound bends at them */
    BendArray bends, first_only_bends;
    SoundOutline outline; /* of the square and a margin */
} SoundPatch;

/* The patches that are kept from one noise to the next. All zeros is valid. */
typedef struct PatchCache {
    ARRAY(SoundPatch *) slots; /* NULL where free */
    uint64_t clock;            /* counts the searches */
    size_t edge_room;          /* the capacity of all their outlines */
    NameTable hearings;        /* each as the bytes of a `description` */
    ARRAY(double) description;
} PatchCache;

/* A bend that is within reach of the noise. */
typedef struct Stop {
    Vec3 point;
    Vec2 corner;
    double to_ears; /* no ear is nearer */
    Vec2 facing;    /* for one of twins, points to the side that its legs lie on; otherwise zero */
    const Bend *bend;
    uint32_t first_route;
} Stop;

/* A path from the noise to a bend. Cost is not a sum, so a bend keeps each route that no other beats in both length
 * and share. The length depends on how far the first leg must rise to an ear. The difference of two such lengths only
 * grows or only shrinks with the rise, so it is enough to compare them at the least and the most. */
typedef struct Route {
    double first_squared, rest; /* on the ground: the square of the first leg, and the other legs */
    double length, longest;     /* with the least rise, and with the most */
    double share;
    uint32_t stop;
    uint32_t previous; /* the route to the corner before, or PC_NONE */
    uint32_t next;     /* of the same bend, or PC_NONE */
    uint32_t turns;
    bool is_beaten;
} Route;

/* A listener, and the cheapest path to it so far. */
typedef struct Ear {
    Vec3 point;
    const Hearing *hearing;
    Vec3 level_point; /* at the sound's level; set for a search */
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

/* The end of a route, as the start of further legs. */
typedef struct Departure {
    uint32_t route;
    const Stop *stop;
    double inside_share; /* of the solids around the bend, which the route has paid for already */
    bool must_wrap;
    int turn; /* if it must: 1 or -1 for the side that the corner is on, or 0 if it may be either */
    Vec2 heading, inward;
} Departure;

/* A leg that waits to be traced with others. */
typedef struct Leg {
    const Vec3 *start, *end;
    uint32_t from; /* a departure, or PC_NONE for the noise */
    uint32_t to;   /* a stop or an ear */
    bool is_to_ear;
    bool may_graze; /* see grazes.h */
} Leg;

/* All zeros is valid. */
typedef struct SoundScratch {
    PatchCache cache;

    /* For making a patch. */
    ObstacleList obstacles;
    IndexArray corner_table; /* a hash table of the numbers of its corners, plus 1 */
    ARRAY(Spoke) spokes;

    /* For one search. */
    ARRAY(SoundPatch *) patches;
    ARRAY(const SoundEdge *) joins;
    BendArray disc_bends; /* beside the noise and the ears */
    ARRAY(Stop) stops;
    LegSieve stop_sieve, ear_sieve;
    ARRAY(Route) routes;
    ARRAY(SortItem) queue; /* a heap of routes, by cost and then number */
    ARRAY(Departure) departures;
    ARRAY(Leg) legs;
    ARRAY(float) nearest; /* by direction: 1 over the distance to a corner, in x plus y; or 0 */
    LineBatch *lines;     /* NULL until it is needed */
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
    bool is_taut;                 /* every outline of its patches is */
    const Obstacle *joined;       /* the obstacle of the last join that a leg crossed */
    uint64_t work;                /* see PC_MAX_SOUND_WORK */
    uint32_t later_stops;         /* how many are not first only; they come before the rest */
    double widest_step;           /* of any bend */
    double least_rise, most_rise; /* of the first leg, up or down, to any ear */
} Sound;

static inline Allocator *sound_allocator(const Sound *sound) { return sound->scene_scratch->allocator; }

static inline Filter sound_filter(const Sound *sound, Layers layers) {
    bool has_bodies = sound->bodies[0].index != NO_INDEX || sound->bodies[1].index != NO_INDEX;
    Filter filter = {layers, sound->bodies, has_bodies ? 2u : 0u, ANY_OPACITY, NULL};
    return filter;
}

/* The largest coordinate of the noise, and of the height of its paths. */
static inline double sound_scale(const Sound *sound) {
    return maximum(v3_max_abs(sound->origin), maximum(fabs(sound->level), 1e-50));
}

static inline bool patch_holds(const SoundPatch *patch, Vec2 point) {
    const Box2 square = patch->key.square;
    return box2_contains(square, point) && point.x < square.high.x && point.y < square.high.y;
}

/* With room for rounding, and no more than spans any world. */
static inline double padded_reach(double reach) { return minimum(reach * (1 + 1e-9), 8 * PC_MAX_COORDINATE); }

static inline double path_cost(double length, double share) {
    return length == 0 ? 0 : share > 0 ? length / share : HUGE_VAL;
}

#endif
