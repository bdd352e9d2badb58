#include "hearing/outline.h"

#include "base/trig.h"
#include "hearing/edge_grid.h"
#include "hearing/joins.h"

#define MOST_SOLIDS_COMPARED 64u /* with every other obstacle, to see whether they overlap */

typedef struct OutlineSlicer {
    Section section;
    const Sound *sound;
    SoundOutline *outline;
    const Obstacle *obstacle;
    double share;
    bool is_around, out_of_memory;
} OutlineSlicer;

static void keep_sound_edge(OutlineSlicer *slicer, SoundEdgeKind kind, Vec2 p, Vec2 q, double radius) {
    SoundOutline *outline = slicer->outline;
    SoundEdge edge = sound_edge(kind, p, q, radius, box2_max_abs(obstacle_shape(slicer->obstacle)->bounds));
    if (outline_is_full(outline) || !box2_overlaps(edge.bounds, outline->area)) return;
    edge.obstacle = slicer->obstacle;
    edge.share = slicer->share;
    edge.is_around = slicer->is_around;
    outline->is_taut &= edge.is_around;
    outline->can_be_crossed |= edge.share > 0;
    outline->largest_scale = maximum(outline->largest_scale, edge.scale);
    slicer->out_of_memory |= !ARRAY_PUSH(sound_allocator(slicer->sound), outline->edges, edge);
}

static void take_sound_side(Section *section, Vec2 p, Vec2 q) {
    keep_sound_edge((OutlineSlicer *)section, SOUND_EDGE_SIDE, p, q, 0);
}

static void take_sound_disc(Section *section, Vec2 centre, double radius) {
    OutlineSlicer *slicer = (OutlineSlicer *)section;
    keep_sound_edge(slicer, SOUND_EDGE_DISC, centre, centre, radius);
    if (!slicer->is_around) return;
    double outer = radius * RIM_RADIUS;
    slicer->outline->has_discs = true;
    Vec2 from = v2_mul_add(centre, pc_cos_sin(-180.0 / RIM_SIDES), outer), first = from;
    for (int i = 0; i < RIM_SIDES; i++) {
        Vec2 to = i + 1 < RIM_SIDES ? v2_mul_add(centre, pc_cos_sin((i + 0.5) * 360 / RIM_SIDES), outer) : first;
        keep_sound_edge(slicer, SOUND_EDGE_RIM, from, to, 0);
        from = to;
    }
}

static bool outline_has_room(Search *search, Box2 box) {
    (void)box;
    return !outline_is_full(((const OutlineSlicer *)search)->outline);
}

/* Keeps the outline's heights to those at which a shape is sliced just as it is at `level`. */
static void narrow_outline_heights(SoundOutline *outline, const Shape *shape, double level) {
    if (shape->type->kind == SHAPE_SPHERE || shape->type->kind == SHAPE_MESH) {
        outline->lowest = outline->highest = level;
    } else if (shape->height > 0) {
        const double caps[] = {shape_bottom(shape), shape_top(shape)};
        for (int i = 0; i < 2; i++) {
            double margin = 16 * shape_tolerance(shape, v3(0, 0, caps[i]));
            if (level >= caps[i] - margin) outline->lowest = clamped(caps[i] + margin, outline->lowest, level);
            if (level <= caps[i] + margin) outline->highest = clamped(caps[i] - margin, level, outline->highest);
        }
    }
}

static void slice_for_sound(OutlineSlicer *slicer, const Obstacle *obstacle) {
    const Sound *sound = slicer->sound;
    const Shape *shape = obstacle_shape(obstacle);
    slicer->obstacle = obstacle;
    slicer->share = muffle_of(sound->hearing, obstacle->layer);
    slicer->is_around = layers_have(&sound->hearing->around, obstacle->layer);
    if ((slicer->share == 1 && !slicer->is_around) || id_equal(obstacle->id, sound->bodies[0]) ||
        id_equal(obstacle->id, sound->bodies[1]))
        return;
    if (!box2_overlaps(slicer->outline->area, shape->bounds)) { /* only its tolerance reaches in */
        slicer->outline->largest_scale = maximum(slicer->outline->largest_scale, box2_max_abs(shape->bounds));
        return;
    }
    if (shape->type->kind == SHAPE_TERRAIN) {
        slicer->outline->is_taut = false;
        return;
    }
    narrow_outline_heights(slicer->outline, shape, sound->level);
    if (shape_spans_z(shape, v3(0, 0, sound->level))) shape->type->section(shape, &slicer->section);
}

/* Where a solid overlaps more of its layer, two stretches become one at a place that is no obstacle's corner. */
static bool weakening_solids_may_overlap(const SoundOutline *outline) {
    const SoundEdge *edges = outline->edges.at;
    for (uint32_t i = 0, solids = 0; i < outline->edges.count; i++) {
        const Obstacle *solid = edges[i].obstacle;
        if (edges[i].share == 0 || (i > 0 && solid == edges[i - 1].obstacle) || obstacle_kind(solid) == SHAPE_WALL)
            continue;
        if (++solids > MOST_SOLIDS_COMPARED) return true;
        for (const SoundEdge *other = edges; other < edges + outline->edges.count; other++) {
            if (other->obstacle != solid && other->obstacle->layer == solid->layer &&
                box2_overlaps(other->bounds, obstacle_shape(solid)->bounds))
                return true;
        }
    }
    return false;
}

bool pc_outline_build(const Sound *sound, SoundOutline *outline, Box2 area) {
    ObstacleList *obstacles = &sound->scratch->obstacles;
    if (!pc_list_obstacles(sound->scene, sound->scene_scratch, area, obstacles)) return false;
    /* Shapes take a tolerance from the eye's coordinates, so it goes where those are least. */
    Search search = {v2(clamped(0, area.low.x, area.high.x), clamped(0, area.low.y, area.high.y)), area,
                     outline_has_room};
    Section section = {search, sound->level, take_sound_side, take_sound_disc, false, true};
    OutlineSlicer slicer = {section, sound, outline, NULL, 0, false, false};
    outline->area = area;
    outline->lowest = -HUGE_VAL;
    outline->highest = HUGE_VAL;
    outline->edges.count = 0;
    outline->is_taut = true;
    outline->can_be_crossed = outline->has_discs = false;
    outline->largest_scale = 0;
    for (uint32_t i = 0; i < obstacles->count && !outline_is_full(outline); i++)
        slice_for_sound(&slicer, listed_obstacle(obstacles, i));
    outline->first_join = outline->edges.count;
    if (slicer.out_of_memory) return false;
    if (outline_is_full(outline)) return true;
    if (sound->hearing->min_gap > 0 &&
        (!pc_outline_index(outline, sound_allocator(sound)) || !pc_outline_join_gaps(sound, outline)))
        return false;
    if (outline_is_full(outline)) return true;
    outline->is_taut = outline->is_taut && !(outline->can_be_crossed && weakening_solids_may_overlap(outline));
    return pc_outline_index(outline, sound_allocator(sound));
}

/* How high the ears may be before this shape could look different to any leg. */
static double highest_alike_beside(const Sound *sound, const Shape *shape) {
    const ShapeKind kind = shape->type->kind;
    if (kind == SHAPE_SPHERE || kind == SHAPE_MESH || kind == SHAPE_TERRAIN) return sound->level;
    if (shape->height == 0) return HUGE_VAL;
    const double bottom = shape_bottom(shape), top = shape_top(shape);
    const double start = sound->origin.z, level = sound->level;
    const double margin =
        16 * PC_SURFACE_EPSILON * maximum(maximum(sound_scale(sound), fabs(top)), box2_max_abs(shape->bounds));
    if (top + margin < minimum(start, level)) return HUGE_VAL;
    if (bottom - margin > maximum(start, level)) return bottom - margin;
    return bottom <= start && start <= top && bottom + margin < level ? top - margin : level;
}

bool pc_find_highest_alike(const Sound *sound, double reach, double *highest) {
    ObstacleList *obstacles = &sound->scratch->obstacles;
    Box2 area = box2_around(v3_xy(sound->origin), padded_reach(reach) + 2 * sound->hearing->min_gap);
    if (!pc_list_obstacles(sound->scene, sound->scene_scratch, area, obstacles)) return false;
    *highest = HUGE_VAL;
    for (uint32_t i = 0; i<obstacles->count && * highest> sound->level; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        if (hearing_notices(sound->hearing, obstacle->layer))
            *highest = minimum(*highest, highest_alike_beside(sound, obstacle_shape(obstacle)));
    }
    *highest = maximum(*highest, sound->level);
    return true;
}
