#include "hearing/outline.h"

#include "base/trig.h"
#include "hearing/edge_grid.h"
#include "hearing/joins.h"

#define MOST_SOLIDS_COMPARED 64u /* with every other obstacle, to see whether they overlap */
#define MOST_HALVINGS 80

typedef struct OutlineSlicer {
    Section section;
    Sound *sound;
    double reach;
    const Obstacle *obstacle;
    double share;
    bool is_around, out_of_memory;
} OutlineSlicer;

static bool outline_is_full(const SoundOutline *outline) { return outline->edges.count > PC_MAX_SOUND_EDGES; }

static void keep_sound_edge(OutlineSlicer *slicer, SoundEdgeKind kind, Vec2 p, Vec2 q, double radius) {
    SoundOutline *outline = &slicer->sound->scratch->outline;
    SoundEdge edge = sound_edge(kind, p, q, radius, box2_max_abs(obstacle_shape(slicer->obstacle)->bounds));
    if (outline_is_full(outline) ||
        box2_distance_squared(edge.bounds, slicer->section.search.from) > slicer->reach * slicer->reach)
        return;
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
    slicer->sound->scratch->outline.has_discs = true;
    Vec2 from = v2_mul_add(centre, pc_cos_sin(-180.0 / RIM_SIDES), outer), first = from;
    for (int i = 0; i < RIM_SIDES; i++) {
        Vec2 to = i + 1 < RIM_SIDES ? v2_mul_add(centre, pc_cos_sin((i + 0.5) * 360 / RIM_SIDES), outer) : first;
        keep_sound_edge(slicer, SOUND_EDGE_RIM, from, to, 0);
        from = to;
    }
}

static bool outline_has_room(Search *search, Box2 box) {
    (void)box;
    return !outline_is_full(&((const OutlineSlicer *)search)->sound->scratch->outline);
}

static void slice_for_sound(OutlineSlicer *slicer, const Obstacle *obstacle) {
    const Sound *sound = slicer->sound;
    const Shape *shape = obstacle_shape(obstacle);
    slicer->obstacle = obstacle;
    slicer->share = muffle_of(sound->hearing, obstacle->layer);
    slicer->is_around = layers_have(&sound->hearing->around, obstacle->layer);
    if ((slicer->share == 1 && !slicer->is_around) || id_equal(obstacle->id, sound->bodies[0]) ||
        id_equal(obstacle->id, sound->bodies[1]) || !search_wants(&slicer->section.search, shape->bounds))
        return;
    if (shape->type->kind == SHAPE_TERRAIN) {
        sound->scratch->outline.is_taut = false;
    } else if (shape_spans_z(shape, v2_at_height(v3_xy(sound->origin), sound->level))) {
        shape->type->section(shape, &slicer->section);
    }
}

/* Where a solid overlaps more of its layer, two stretches become one at a place that is no obstacle's corner. */
static bool weakening_solids_may_overlap(const Sound *sound) {
    const SoundOutline *outline = &sound->scratch->outline;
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

/* Leaves the outline full if the edges are too many. */
static bool try_outline(Sound *sound, double reach) {
    SoundOutline *outline = &sound->scratch->outline;
    OutlineSlicer slicer;
    PC_ZERO(slicer);
    slicer.sound = sound;
    slicer.reach = reach + 2 * sound->hearing->min_gap; /* a join that comes within reach may start outside it */
    Search search = {v3_xy(sound->origin), box2_around(v3_xy(sound->origin), slicer.reach), outline_has_room};
    Section section = {search, sound->level, take_sound_side, take_sound_disc, false, true};
    slicer.section = section;
    outline->edges.count = 0;
    outline->reach = reach;
    outline->is_taut = true;
    outline->can_be_crossed = outline->has_discs = false;
    outline->largest_scale = 0;
    for (uint32_t i = 0; i < outline->obstacles.count && !outline_is_full(outline); i++)
        slice_for_sound(&slicer, listed_obstacle(&outline->obstacles, i));
    outline->first_join = outline->edges.count;
    if (slicer.out_of_memory) return false;
    if (outline_is_full(outline)) return true;
    if (!pc_outline_index(outline, sound_allocator(sound), search.area)) return false;
    if (sound->hearing->min_gap == 0) return true;
    return pc_outline_join_gaps(sound) &&
           (outline_is_full(outline) || pc_outline_index(outline, sound_allocator(sound), search.area));
}

static double padded_reach(double reach) { return minimum(reach * (1 + 1e-9), 8 * PC_MAX_COORDINATE); }

bool pc_outline_begin(Sound *sound, double reach) {
    Box2 area = box2_around(v3_xy(sound->origin), padded_reach(reach) + 2 * sound->hearing->min_gap);
    return pc_list_obstacles(sound->scene, sound->scene_scratch, area, &sound->scratch->outline.obstacles);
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

double pc_outline_highest_alike(const Sound *sound) {
    const ObstacleList *obstacles = &sound->scratch->outline.obstacles;
    double highest = HUGE_VAL;
    for (uint32_t i = 0; i < obstacles->count && highest > sound->level; i++) {
        const Obstacle *obstacle = listed_obstacle(obstacles, i);
        if (hearing_notices(sound->hearing, obstacle->layer))
            highest = minimum(highest, highest_alike_beside(sound, obstacle_shape(obstacle)));
    }
    return maximum(highest, sound->level);
}

bool pc_outline_build(Sound *sound, double reach) {
    SoundOutline *outline = &sound->scratch->outline;
    reach = padded_reach(reach);
    for (int halvings = 0;; halvings++) {
        if (!try_outline(sound, reach)) return false;
        if (!outline_is_full(outline)) break;
        /* Halving cannot thin out what lies on the noise itself, or within the margin for joins. */
        if (halvings == MOST_HALVINGS || reach < sound->hearing->min_gap) {
            outline->edges.count = outline->first_join = 0;
            outline->has_discs = false;
            break;
        }
        reach /= 2;
    }
    sound->has_joins = outline->first_join < outline->edges.count;
    outline->is_taut = outline->is_taut && !(outline->can_be_crossed && weakening_solids_may_overlap(sound));
    return true;
}
