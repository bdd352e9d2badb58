#include "fog/approximate.h"

#include "fog/chunk_heights.h"
#include "fog/sweep.h"

/* An eye's height above the ground is rounded to this many steps per cell. Otherwise the rounding of its position would
 * make it seem to change with every move over a slope. */
#define LIFT_STEPS 4096.0

#define SWEEPS_AT_ONCE 32 /* so that the processor can fetch the memory of many together */

static KeptZone *kept_zones(KeptView *view) { return (KeptZone *)(view + 1); }
static uint32_t *kept_words(KeptView *view) { return (uint32_t *)(kept_zones(view) + view->zone_count); }

PC_INLINE double ground_under_eye(FogPass *pass, const FogChunk *chunk, Vec2 at) {
    if (chunk->lone_terrain || !chunk->has_ground) return plain_ground_at(pass, chunk, at);
    Ground ground;
    return fog_ground_among(pass, fog_obstacles(pass, box2(at, at)), at, &ground);
}

/* As pc_cell_at, but with no division unless the first guess is wrong. */
PC_INLINE bool find_cell_of_eye(const GridLayout *cells, double cells_per_unit, Vec2 at, SweepOrigin *origin) {
    origin->column = nearest_cell((at.x - cells->origin.x) * cells_per_unit, cells->columns);
    origin->row = nearest_cell((at.y - cells->origin.y) * cells_per_unit, cells->rows);
    const Box2 box = cells_box(cells, one_cell(origin->column, origin->row));
    return (PC_FAST_PATHS && at.x >= box.low.x && at.x < box.high.x && at.y >= box.low.y && at.y < box.high.y) ||
           pc_cell_at(cells, at, &origin->column, &origin->row);
}

/* False if the observer is outside the grid, or memory runs out. */
PC_INLINE bool find_sweep_origin(FogPass *pass, double cells_per_unit, const Agent *observer, SweepOrigin *origin) {
    if (!find_cell_of_eye(&pass->fog->def.cells, cells_per_unit, v3_xy(observer->eye), origin)) return false;
    const FogChunk *chunk = current_chunk(pass, chunk_of(origin->column), chunk_of(origin->row));
    if (!chunk) return false;
    const double lift = (observer->eye.z - ground_under_eye(pass, chunk, v3_xy(observer->eye))) * cells_per_unit;
    const double steps = clamped(lift, -FURTHEST_CELL_HEIGHT, FURTHEST_CELL_HEIGHT) * LIFT_STEPS;
    const int64_t whole_steps = (int64_t)(steps + copysign(0.5, steps));
    origin->lift = (float)((double)whole_steps / LIFT_STEPS);
    origin->vision = observer->vision;
    origin->forward = observer->forward;
    return !pass->out_of_memory;
}

static bool is_view_from(KeptView *view, const SweepOrigin *origin) {
    const Vision *vision = origin->vision;
    if (view->column != origin->column || view->row != origin->row || view->lift != origin->lift ||
        view->zone_count != vision->zone_count || view->ignore_height != vision->ignore_height ||
        (view->has_cones && !v3_equal(view->forward, origin->forward)))
        return false;
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        const KeptZone *kept = &kept_zones(view)[i];
        const Zone *zone = &vision->zones[i];
        if (kept->range != zone->range || kept->fov != zone->fov || kept->vertical_fov != zone->vertical_fov)
            return false;
    }
    return true;
}

/* Makes the chunks under some cells current, and returns the latest revision at which one of them changed. */
static uint64_t survey_cells(FogPass *pass, CellRect cells) {
    const CellRect chunks = chunks_under(cells);
    uint64_t latest = 0;
    for (int column = chunks.first_column; column <= chunks.last_column; column++) {
        for (int row = chunks.first_row; row <= chunks.last_row; row++) {
            const FogChunk *chunk = current_chunk(pass, column, row);
            if (!chunk) return UINT64_MAX;
            if (chunk->changed_at > latest) latest = chunk->changed_at;
        }
    }
    return latest;
}

static bool are_heights_unchanged(FogPass *pass, KeptView *view) {
    if (view->revision != pass->cache->revision && survey_cells(pass, view->cells) > view->revision) return false;
    view->revision = pass->cache->revision;
    return true;
}

/* Replaces a view, which may be NULL, with one of at least this size. False when memory runs out. */
static bool make_room_for_view(Allocator *allocator, KeptView **view, size_t bytes) {
    if (*view && (*view)->bytes >= bytes) return true;
    KeptView *larger = (KeptView *)allocate(allocator, bytes);
    if (!larger) return false;
    if (*view) deallocate(allocator, *view, (*view)->bytes);
    larger->bytes = bytes;
    *view = larger;
    return true;
}

/* If memory runs out (false), the old view is left as it was. */
static bool work_out_view(FogPass *pass, const SweepOrigin *origin, KeptView **slot) {
    const Vision *vision = origin->vision;
    Sweep sweep;
    if (!pc_sweep_prepare(pass, origin, &sweep)) return false;
    survey_cells(pass, sweep.cells);
    const size_t bytes = sizeof(KeptView) + vision->zone_count * sizeof(KeptZone) + sweep.most_words * sizeof(uint32_t);
    if (pass->out_of_memory || !make_room_for_view(pass->cache_allocator, slot, bytes)) return false;

    KeptView *view = *slot;
    view->revision = pass->cache->revision;
    view->cells = sweep.cells;
    view->column = origin->column;
    view->row = origin->row;
    view->lift = origin->lift;
    view->zone_count = vision->zone_count;
    view->ignore_height = vision->ignore_height;
    view->has_cones = sweep.has_cones;
    view->forward = origin->forward;
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        const KeptZone zone = {vision->zones[i].range, vision->zones[i].fov, vision->zones[i].vertical_fov};
        kept_zones(view)[i] = zone;
    }
    pc_sweep(pass, &sweep, kept_words(view));
    return true;
}

static void reveal_from_origin(FogPass *pass, const SweepOrigin *origin, KeptView **view) {
    const bool is_kept = PC_FAST_PATHS && *view && is_view_from(*view, origin) && are_heights_unchanged(pass, *view);
    if (is_kept || fog_had_memory(pass, work_out_view(pass, origin, view)))
        pc_add_swept_cells(pass->fog, (*view)->cells, kept_words(*view));
}

/* An ordinary view takes about five lines of the processor's cache. It is no harm to ask for more than it has. */
PC_INLINE void prefetch_view(const KeptView *view) {
    PC_UNROLL
    for (size_t line = 0; line < 5; line++) PC_PREFETCH((const char *)view + 64 * line);
}

void pc_fog_reveal_approximately(FogPass *pass) {
    FogCache *cache = pass->cache;
    const AgentTable *agents = pass->sight->agents;
    const IndexArray *observers = &pass->scratch->observers;
    if (!fog_had_memory(pass, ARRAY_RESERVE(pass->cache_allocator, cache->views, agents->ids.slots.count))) return;
    while (cache->views.count < agents->ids.slots.count) ARRAY_PUT(cache->views, NULL);

    const double cells_per_unit = 1 / pass->fog->def.cells.size;
    for (uint32_t next = 0; next < observers->count && !pass->out_of_memory;) {
        SweepOrigin origins[SWEEPS_AT_ONCE];
        KeptView **views[SWEEPS_AT_ONCE];
        uint32_t count = 0;
        for (; next < observers->count && count < SWEEPS_AT_ONCE; next++) {
            const Agent *observer = &agents->rows.at[observers->at[next]];
            views[count] = &cache->views.at[observer->index];
            if (*views[count]) prefetch_view(*views[count]);
            count += find_sweep_origin(pass, cells_per_unit, observer, &origins[count]);
        }
        for (uint32_t i = 0; i < count && !pass->out_of_memory; i++) reveal_from_origin(pass, &origins[i], views[i]);
    }
}
