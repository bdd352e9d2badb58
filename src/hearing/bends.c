#include "hearing/bends.h"

#include "hearing/edge_grid.h"

/* In tolerances. */
#define BEND_CLEARANCE 8
#define CORNER_RADIUS 4 /* edges that come this near meet at the corner */

#define SAME_DIRECTION 1e-7 /* radians */

/* A corner, and what meets there. Its spokes are in the scratch. */
typedef struct Junction {
    SoundPatch *patch;
    Vec2 at;
    double scale;
    bool can_be_crossed; /* sound passes through one of the edges */
    bool is_one_layer;
} Junction;

static bool spoke_precedes(const Spoke *a, const Spoke *b) {
    if (a->order != b->order) return a->order < b->order;
    return a->direction.x != b->direction.x ? a->direction.x < b->direction.x : a->direction.y < b->direction.y;
}

DEFINE_SORT(sort_spokes, Spoke, spoke_precedes)

/* Its order rises from 0 to 4 with its angle. */
static Spoke spoke_along(Vec2 offset) {
    double rise = offset.y / (fabs(offset.x) + fabs(offset.y));
    Spoke spoke = {v2_scale(offset, 1 / v2_length(offset)), offset.x < 0 ? 2 - rise : rise < 0 ? 4 + rise : rise};
    return spoke;
}

static bool spokes_coincide(const Spoke *a, const Spoke *b) {
    return v2_max_abs(v2_sub(a->direction, b->direction)) <= SAME_DIRECTION;
}

/* Sorts the spokes by angle, and keeps one of each direction. */
static void tidy_spokes(SoundScratch *scratch) {
    Spoke *spokes = scratch->spokes.at;
    uint32_t kept = 1;
    if (scratch->spokes.count == 0) ARRAY_PUT(scratch->spokes, spoke_along(v2(1, 0))); /* a pole */
    sort_spokes(spokes, scratch->spokes.count);
    for (uint32_t i = 1; i < scratch->spokes.count; i++) {
        if (!spokes_coincide(&spokes[i], &spokes[kept - 1])) spokes[kept++] = spokes[i];
    }
    scratch->spokes.count = kept - (kept > 1 && spokes_coincide(&spokes[0], &spokes[kept - 1]));
}

/* Finds the spokes among the nearby edges. */
static bool gather_spokes(const Sound *sound, Junction *corner, uint32_t layer) {
    SoundScratch *scratch = sound->scratch;
    const SoundOutline *outline = &corner->patch->outline;
    const double own_scale = corner->scale;
    scratch->spokes.count = 0;
    if (!ARRAY_RESERVE(sound_allocator(sound), scratch->spokes, 2 * (size_t)outline->nearby.count + 1)) return false;
    for (uint32_t i = 0; i < outline->nearby.count; i++) {
        const SoundEdge *edge = &outline->edges.at[outline->nearby.at[i]];
        double radius = CORNER_RADIUS * PC_SURFACE_EPSILON * maximum(own_scale, edge->scale);
        if (edge->kind == SOUND_EDGE_DISC || segment_distance_squared(edge->p, edge->q, corner->at) > radius * radius)
            continue;
        corner->scale = maximum(corner->scale, edge->scale);
        corner->can_be_crossed |= edge->share > 0 && edge->kind != SOUND_EDGE_RIM;
        corner->is_one_layer &= edge->obstacle->layer == layer;
        for (int end = 0; end < 2; end++) {
            Vec2 offset = v2_sub(end ? edge->q : edge->p, corner->at);
            if (v2_max_abs(offset) > radius + 1e-100) ARRAY_PUT(scratch->spokes, spoke_along(offset));
        }
    }
    tidy_spokes(scratch);
    return true;
}

/* `bend` lacks only its point, which is a step in `direction`. One that would lie on a surface is left out. */
static bool add_bend(const Sound *sound, const Junction *corner, Bend bend, Vec2 direction) {
    const SoundOutline *outline = &corner->patch->outline;
    bend.point = v2_mul_add(corner->at, direction, bend.step);
    bend.clearance = bend.step;
    for (uint32_t i = 0; i < outline->nearby.count; i++) {
        const SoundEdge *edge = &outline->edges.at[outline->nearby.at[i]];
        double distance = distance_to_edge(edge, bend.point);
        if (distance <= BEND_CLEARANCE * PC_SURFACE_EPSILON * maximum(corner->scale, edge->scale)) return true;
        bend.clearance = minimum(bend.clearance, distance);
    }
    BendArray *bends = bend.is_first_only ? &corner->patch->first_only_bends : &corner->patch->bends;
    return ARRAY_PUSH(sound_allocator(sound), *bends, bend);
}

/* For the wedge that turns from spoke `a` to spoke `b`. */
static bool add_wedge_bends(const Sound *sound, const Junction *corner, Vec2 a, Vec2 b) {
    const SoundScratch *scratch = sound->scratch;
    Vec2 middle = scratch->spokes.count == 1 ? v2_scale(a, -1) : v2(b.y - a.y, a.x - b.x);
    middle = v2_scale(middle, 1 / v2_length(middle));
    double half_cosine = v2_dot(a, middle);

    /* Where unlike edges meet, it can pay to cross some of them while turning around the rest. */
    bool is_taut = corner->patch->bends_are_taut &&
                   (!corner->can_be_crossed || (corner->is_one_layer && scratch->spokes.count <= 2));
    Bend bend = plain_bend(corner->at, 0);
    bend.sides[0] = a;
    bend.sides[1] = b;
    bend.wraps = is_taut;
    bend.is_first_only = is_taut && half_cosine >= 0;
    bend.step = BEND_STEP * PC_SURFACE_EPSILON * corner->scale;

    /* One bend cannot serve both faces of a thin wall, nor let a path step across an edge beside a wide wedge. */
    bool needs_two = half_cosine < (corner->can_be_crossed && !is_taut ? 0.1 : -0.98);
    if (!needs_two) return add_bend(sound, corner, bend, middle);
    const Vec2 aside = {0.8, 0.6};
    BendArray *bends = &corner->patch->bends;
    const uint32_t first = bends->count;
    if (!add_bend(sound, corner, bend, v2_unrotate(middle, aside)) ||
        !add_bend(sound, corner, bend, v2_rotate(middle, aside)))
        return false;
    if (is_taut && bends->count == first + 2) {
        bends->at[first].twin = 1;
        bends->at[first + 1].twin = -1;
    }
    return true;
}

bool pc_add_corner_bends(const Sound *sound, SoundPatch *patch, const SoundEdge *edge, Vec2 at) {
    const SoundScratch *scratch = sound->scratch;
    double scale = maximum(edge->scale, patch->key.least_scale);
    Junction corner = {patch, at, scale, false, true};
    pc_outline_find_near(&patch->outline, box2_around(at, bend_surroundings(scale)));
    if (!gather_spokes(sound, &corner, edge->obstacle->layer)) return false;
    if (corner.scale > 2 * scale)
        pc_outline_find_near(&patch->outline, box2_around(at, bend_surroundings(corner.scale)));

    patch->work += (uint64_t)patch->outline.nearby.count * (scratch->spokes.count + 8);

    const Spoke *spokes = scratch->spokes.at;
    const uint32_t count = scratch->spokes.count;
    bool runs_straight_on = count == 2 && (corner.is_one_layer || !corner.can_be_crossed) &&
                            v2_max_abs(v2_add(spokes[0].direction, spokes[1].direction)) <= 4 * PC_SURFACE_EPSILON;
    for (uint32_t i = 0; i < count && !runs_straight_on; i++) {
        if (!add_wedge_bends(sound, &corner, spokes[i].direction, spokes[i + 1 < count ? i + 1 : 0].direction))
            return false;
    }
    return true;
}
