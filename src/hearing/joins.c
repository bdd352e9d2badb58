#include "hearing/joins.h"

#include "hearing/edge_grid.h"

static Vec2 nearest_on_edge(const SoundEdge *edge, Vec2 point) {
    Vec2 along = v2_sub(edge->q, edge->p), offset = v2_sub(point, edge->p);
    if (edge->kind == SOUND_EDGE_DISC)
        return v2_mul_add(edge->p, offset, edge->radius / maximum(v2_length(offset), 1e-100));
    double progress = v2_dot(offset, along), length_squared = v2_dot(along, along);
    if (progress <= 0) return edge->p;
    return progress >= length_squared ? edge->q : v2_mul_add(edge->p, along, progress / length_squared);
}

/* False where an earlier edge of the obstacle has dealt with this end, or where its outline runs straight on, as it
 * does between two tiles. */
static bool is_fresh_corner(const SoundOutline *outline, uint32_t number, Vec2 corner, Vec2 other_end) {
    const SoundEdge *own = &outline->edges.at[number];
    double tolerance = 4 * PC_SURFACE_EPSILON * own->scale;
    uint32_t others = 0, straight_on = 0;
    for (uint32_t i = 0; i < outline->nearby.count; i++) {
        const SoundEdge *edge = &outline->edges.at[outline->nearby.at[i]];
        bool at_p = v2_max_abs(v2_sub(edge->p, corner)) <= tolerance;
        if (edge == own || edge->obstacle != own->obstacle ||
            (!at_p && v2_max_abs(v2_sub(edge->q, corner)) > tolerance))
            continue;
        if (edge < own) return false;
        others++;
        straight_on += segment_distance_squared(other_end, at_p ? edge->q : edge->p, corner) <= tolerance * tolerance;
    }
    return others == 0 || straight_on < others;
}

/* `own` is an edge that ends at the corner, and `other` the nearest edge of another obstacle. */
static bool add_join(const Sound *sound, SoundOutline *outline, const SoundEdge *own, const SoundEdge *other,
                     Vec2 corner) {
    double scale = maximum(own->scale, other->scale), gap = distance_to_edge(other, corner);
    if (gap > with_tolerance(sound->hearing->min_gap) + PC_SURFACE_EPSILON * scale ||
        gap <= PC_SURFACE_EPSILON * scale / 2 ||
        shape_locate(obstacle_shape(other->obstacle), v2_at_height(corner, sound->level)) == LOCATION_INSIDE)
        return true;
    const SoundEdge *thinner = other->share > own->share ? other : own;
    SoundEdge join = sound_edge(SOUND_EDGE_JOIN, corner, nearest_on_edge(other, corner), 0, scale);
    join.obstacle = thinner->obstacle;
    join.share = thinner->share;
    join.is_around = true;
    return ARRAY_PUSH(sound_allocator(sound), outline->edges, join);
}

static bool join_corner(const Sound *sound, SoundOutline *outline, uint32_t number, Vec2 corner, Vec2 other_end) {
    pc_outline_find_near(outline, box2_around(corner, 0));
    if (!is_fresh_corner(outline, number, corner, other_end)) return true;
    pc_outline_find_near(outline, box2_around(corner, sound->hearing->min_gap));
    uint32_t *nearby = outline->nearby.at, count = 0;
    for (uint32_t i = 0; i < outline->nearby.count; i++) {
        const SoundEdge *edge = &outline->edges.at[nearby[i]];
        if (edge->is_around && edge->kind != SOUND_EDGE_RIM && edge->obstacle != outline->edges.at[number].obstacle)
            nearby[count++] = nearby[i];
    }
    sort_indices(nearby, count); /* which brings each obstacle's edges together */
    for (uint32_t i = 0; i < count;) {
        const SoundEdge *edges = outline->edges.at, *nearest = &edges[nearby[i]];
        while (++i < count && edges[nearby[i]].obstacle == nearest->obstacle) {
            if (distance_to_edge(&edges[nearby[i]], corner) < distance_to_edge(nearest, corner))
                nearest = &edges[nearby[i]];
        }
        if (!add_join(sound, outline, &edges[number], nearest, corner)) return false;
    }
    return true;
}

bool pc_outline_join_gaps(const Sound *sound, SoundOutline *outline) {
    for (uint32_t i = 0; i < outline->first_join && outline->edges.count <= PC_MAX_SOUND_EDGES; i++) {
        SoundEdge edge = outline->edges.at[i];
        if (edge.kind != SOUND_EDGE_SIDE || !edge.is_around) continue;
        if (!join_corner(sound, outline, i, edge.p, edge.q) || !join_corner(sound, outline, i, edge.q, edge.p))
            return false;
    }
    return true;
}
