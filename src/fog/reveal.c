#include "fog/reveal.h"

#include "fog/chunk_heights.h"
#include "fog/shadows.h"
#include "fog/strength.h"
#include "scene/user_raycast.h"
#include "shape/terrain/edge_test.h"

#define FEWEST_FOR_SHADOWS 16 /* cells; to fewer, a line each is quicker */

#if TERRAIN_FAN > MOST_FOG_POINTS
#error "the cells that wait for the terrain must fit in one query of zones"
#endif

typedef struct WaitingCell {
    int column, row;
    bool is_doubtful; /* as in a ShadowMask */
} WaitingCell;

/* One observer, and the cells that are waiting for a line. */
typedef struct FogObserver {
    const Agent *agent;
    ShadowQuery shadows;
    ObstacleId ignored[3]; /* bodies, and then the terrain that the shadows have left out */
    Filter all, others;    /* what stops its sight, with that terrain and without */

    Vec3 points[TERRAIN_FAN];
    WaitingCell cells[TERRAIN_FAN];
    uint32_t count, in_zones; /* the first `in_zones` are known to be in a zone */
} FogObserver;

typedef struct FogDisc {
    Vec2 centre;
    double radius;
} FogDisc;

static void drop_cells_outside_zones(FogObserver *observer) {
    const uint32_t first = observer->in_zones;
    if (first == observer->count) return;
    double gains[TERRAIN_FAN + MAX_DOUBLES];
    pc_fog_gains(observer->agent, observer->points + first, observer->count - first, NULL, gains);
    for (uint32_t i = first; i < observer->count; i++) {
        observer->points[observer->in_zones] = observer->points[i];
        observer->cells[observer->in_zones] = observer->cells[i];
        observer->in_zones += gains[i - first] != NO_GAIN;
    }
    observer->count = observer->in_zones;
}

/* Keeps the waiting cells to which the line is clear. The terrain is asked about them all at once. */
static void drop_hidden_cells(const SightQuery *sight, FogObserver *observer) {
    const Vec3 *eye = &observer->agent->eye;
    Occlusion by_terrain[TERRAIN_FAN] = {OCCLUSION_CLEAR};
    if (observer->shadows.terrain)
        pc_terrain_test_fan((const Terrain *)obstacle_shape(observer->shadows.terrain), *eye, observer->points,
                            (int)observer->count, by_terrain);
    UserRaycast raycast = sight->callbacks->raycast;
    raycast.observer = agent_id(sight->agents, observer->agent);
    raycast.target = no_id();
    uint32_t kept = 0;
    for (uint32_t i = 0; i < observer->count; i++) {
        const Vec3 *point = &observer->points[i];
        const bool is_unknown = by_terrain[i] == OCCLUSION_UNKNOWN;
        bool is_clear = by_terrain[i] != OCCLUSION_BLOCKED;
        if (is_unknown | (is_clear & observer->cells[i].is_doubtful))
            is_clear = !pc_scene_blocked(sight->scene, eye, point, is_unknown ? &observer->all : &observer->others);
        if (raycast.cast && is_clear) is_clear = !pc_user_raycast_blocks(&raycast, *eye, *point);
        observer->points[kept] = *point;
        observer->cells[kept] = observer->cells[i];
        kept += is_clear;
    }
    observer->count = kept;
}

/* The waiting cells are all in a zone. */
static void reveal_waiting_cells(FogPass *pass, FogObserver *observer) {
    Fog *fog = pass->fog;
    if (observer->count == 0) return;
    drop_hidden_cells(pass->sight, observer);
    uint64_t strong = UINT64_MAX;
    if (fog_has_min_strength(fog) && observer->count > 0)
        strong = pc_fog_strong_points(pass, observer->agent, observer->points, observer->count);
    for (uint32_t i = 0; i < observer->count; i++) {
        const WaitingCell *cell = &observer->cells[i];
        fog->seen[fog_word(fog, chunk_of(cell->column), cell->row)] |= (uint32_t)(strong >> i & 1)
                                                                       << within_chunk(cell->column);
    }
    observer->count = observer->in_zones = 0;
}

PC_INLINE void look_at_cell(FogPass *pass, FogObserver *observer, WaitingCell cell) {
    observer->points[observer->count] = fog_cell_point(pass, cell.column, cell.row);
    observer->cells[observer->count] = cell;
    if (++observer->count < TERRAIN_FAN) return;
    drop_cells_outside_zones(observer);
    if (observer->count > TERRAIN_FAN - PC_BLOCK) reveal_waiting_cells(pass, observer);
}

/* The fog's `seen` for the 64 cells of a row from a column on. */
PC_INLINE uint64_t seen_from_column(const Fog *fog, int column, int row) {
    const int first = chunk_of(column), shift = within_chunk(column);
    uint64_t words[3] = {0, 0, 0};
    for (int i = 0; i < 3 && first + i < fog->chunk_columns; i++) words[i] = fog->seen[fog_word(fog, first + i, row)];
    return (words[0] | words[1] << CHUNK_SIDE) >> shift | words[2] << CHUNK_SIDE << (CHUNK_SIDE - shift);
}

PC_INLINE void add_seen_from_column(Fog *fog, int column, int row, uint64_t bits) {
    const int first = chunk_of(column), shift = within_chunk(column);
    const uint64_t words[3] = {bits << shift, bits >> (CHUNK_SIDE - shift), bits >> CHUNK_SIDE >> (CHUNK_SIDE - shift)};
    for (int i = 0; i < 3 && first + i < fog->chunk_columns; i++)
        fog->seen[fog_word(fog, first + i, row)] |= (uint32_t)words[i];
}

/* A disc measured in a mask's cells, whose centres are at whole numbers. It is grown (`side` is 1) or shrunk (-1) by
 * more than any rounding. */
static FogDisc disc_in_mask(const GridLayout *cells, const ShadowMask *mask, FogDisc disc, double side) {
    const Vec2 first = cells_centre(cells, mask->cells.first_column, mask->cells.first_row);
    const double largest = maximum(v2_max_abs(disc.centre), box2_max_abs(cells_bounds(cells)));
    const double radius = minimum(disc.radius, 1e30) * (1 + side * 1e-9) + side * 4 * PC_SURFACE_EPSILON * largest;
    const FogDisc scaled = {v2_scale(v2_sub(disc.centre, first), 1 / cells->size), radius / cells->size};
    return scaled;
}

/* The columns of a mask's row whose centres are in such a disc. */
PC_INLINE ColumnSpan disc_span(const ShadowMask *mask, FogDisc disc, int row) {
    const double aside = fabs(row - disc.centre.y);
    ColumnSpan span = {0, -1};
    if (aside > disc.radius) return span;
    const double half = sqrt((disc.radius - aside) * (disc.radius + aside));
    span.first = mask->columns - (int)clamped(mask->columns - (disc.centre.x - half), 0, mask->columns);
    span.last = (int)clamped(disc.centre.x + half + 1, 0, mask->columns) - 1;
    return span;
}

/* Opens the cells within a disc that nobody has seen yet, and returns whether they are enough to cast shadows on. */
static bool open_unseen_cells(const Fog *fog, const ShadowMask *mask, FogDisc disc) {
    uint32_t count = 0;
    disc = disc_in_mask(&fog->def.cells, mask, disc, 1);
    for (int row = 0; row < mask->rows; row++) {
        const ColumnSpan span = disc_span(mask, disc, row);
        for (int word = 0; word < mask->row_words; word++) {
            const int column = mask->cells.first_column + word * MASK_WORD_CELLS;
            const uint64_t bits = mask_word_between(word, span.first, span.last + 1) &
                                  ~seen_from_column(fog, column, mask->cells.first_row + row);
            mask->open[(size_t)row * (size_t)mask->row_words + (size_t)word] = bits;
            if (count < FEWEST_FOR_SHADOWS) count += count_bits((uint32_t)bits) + count_bits((uint32_t)(bits >> 32));
        }
    }
    return count >= FEWEST_FOR_SHADOWS;
}

/* A disc on the ground that holds all that the observer can see. */
static FogDisc disc_of_sight(const Agent *observer) {
    const Vision *vision = observer->vision;
    FogDisc disc = {v3_xy(observer->eye), fog_reach(observer)};
    if (PC_FAST_PATHS && !vision->ignore_height && vision->ball_radius < vision->reach &&
        vision->reach < PC_MAX_COORDINATE) {
        disc.radius = vision->ball_radius + PC_SURFACE_EPSILON * v2_max_abs(disc.centre);
        disc.centre = v2_mul_add(disc.centre, v3_xy(observer->forward), vision->ball_offset);
    }
    return disc;
}

/* A disc in which an open cell that is not doubtful needs no more tests. Its radius is negative if there is none. */
static FogDisc disc_of_certainty(const FogPass *pass, const FogObserver *observer) {
    const Vision *vision = observer->agent->vision;
    const ShadowQuery *shadows = &observer->shadows;
    FogDisc disc = {v3_xy(shadows->eye), -1};
    if (shadows->terrain || pass->sight->callbacks->raycast.cast || fog_has_min_strength(pass->fog)) return disc;
    const double rise =
        vision->ignore_height ? 0 : maximum(shadows->highest - shadows->eye.z, shadows->eye.z - shadows->lowest);
    for (const Zone *zone = vision->zones; zone < vision->zones + vision->zone_count; zone++) {
        if (zone_is_all_around(zone) && zone->range > rise)
            disc.radius = maximum(disc.radius, sqrt((zone->range - rise) * (zone->range + rise)));
    }
    return disc;
}

static void look_at_open_cells(FogPass *pass, FogObserver *observer, const ShadowMask *mask, bool has_shadows) {
    const FogDisc certain = disc_in_mask(&pass->fog->def.cells, mask, disc_of_certainty(pass, observer), -1);
    for (int row = 0; row < mask->rows && !pass->out_of_memory; row++) {
        for (int word = 0; word < mask->row_words; word++) {
            const size_t at = (size_t)row * (size_t)mask->row_words + (size_t)word;
            uint64_t open = mask->open[at];
            if (!open) continue;
            const int first_column = mask->cells.first_column + word * MASK_WORD_CELLS;
            const uint64_t doubtful = has_shadows ? mask->doubtful[at] : UINT64_MAX;
            if (certain.radius > 0) {
                const ColumnSpan span = disc_span(mask, certain, row);
                const uint64_t seen = open & ~doubtful & mask_word_between(word, span.first, span.last + 1);
                add_seen_from_column(pass->fog, first_column, mask->cells.first_row + row, seen);
                open ^= seen;
            }
            for (; open; open &= open - 1) {
                const int bit = (int)lowest_bit_of_64(open);
                const WaitingCell cell = {first_column + bit, mask->cells.first_row + row, (doubtful >> bit & 1) != 0};
                look_at_cell(pass, observer, cell);
            }
        }
    }
    drop_cells_outside_zones(observer);
    reveal_waiting_cells(pass, observer);
}

/* Also makes the chunks current. False when memory runs out. */
static bool begin_observer(FogPass *pass, FogObserver *observer, const Agent *agent, CellRect chunks) {
    const ShadowQuery shadows = {agent->eye, agent->eye.z, agent->eye.z, &observer->all, NULL};
    observer->agent = agent;
    observer->shadows = shadows;
    observer->all = pc_sight_filter(pass->sight->scene, pass->sight->agents, agent, NULL, observer->ignored);
    observer->others = observer->all;
    observer->count = observer->in_zones = 0;
    for (int column = chunks.first_column; column <= chunks.last_column; column++) {
        for (int row = chunks.first_row; row <= chunks.last_row; row++) {
            const FogChunk *chunk = current_chunk(pass, column, row);
            if (!chunk) return false;
            observer->shadows.lowest = minimum(observer->shadows.lowest, chunk->lowest + pass->fog->def.height);
            observer->shadows.highest = maximum(observer->shadows.highest, chunk->highest + pass->fog->def.height);
        }
    }
    return true;
}

void pc_fog_reveal(FogPass *pass, const Agent *agent) {
    PC_ASSERT(agent_is_observer(agent));
    Fog *fog = pass->fog;
    const FogDisc disc = disc_of_sight(agent);
    const Box2 area = box2_around(disc.centre, disc.radius);
    if (!box2_overlaps(area, cells_bounds(&fog->def.cells))) return;
    const CellRect cells = cells_under(&fog->def.cells, area);
    FogObserver observer;
    ShadowMask mask;
    if (!begin_observer(pass, &observer, agent, chunks_under(cells)) ||
        !fog_had_memory(pass, pc_shadow_mask_init(pass, cells, &mask)))
        return;
    fog_activate_all(fog, chunks_under(cells));

    const bool has_shadows = open_unseen_cells(fog, &mask, disc) && PC_FAST_PATHS;
    if (has_shadows && !fog_had_memory(pass, pc_cast_shadows(pass, &observer.shadows, &mask))) return;
    if (observer.shadows.terrain) observer.ignored[observer.others.ignored_count++] = observer.shadows.terrain->id;
    look_at_open_cells(pass, &observer, &mask, has_shadows);
}
