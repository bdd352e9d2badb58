/* The line from the origin to a cell of ring n passes between two cells of ring n - 1. What hides the cell is mixed
 * from what those two pass on, as in Franklin's XDraw. The eight octants have the same shape, so each is one lane.
 *
 * The ground passes on its horizon: the steepest rise per ring so far. Mixed like that, the horizon of a tall obstacle
 * would swamp its neighbours', and its shadow would fan out over a whole octant. So obstacles pass on their horizon
 * apart, with the share of the cell that their shadow covers.
 *
 * Floats decide here, but every lane gets only sums and products, which have the same bits at every width. */
#include "fog/sweep.h"

#include "fog/chunk_heights.h"
#include "simd/bits.h"

#define OCTANTS PC_BLOCK
#define HORIZON_FLOATS ((size_t)3 * OCTANTS) /* for one place along a ring */

#define NO_HORIZON (-1e30f)
#define LEAST_COVER 1e-10f /* stands for none, so that mixing never makes a denormal number, which is slow */
#define SHADED_COVER 0.4f  /* a cell that is covered more than this is in the shadow */

#define SWEEP_ROUNDING 1e-6        /* the share by which limits are widened, for the rounding of floats */
#define HEIGHT_MARGIN (1.0 / 2048) /* cells; so that an even slope does not hide itself from an eye that lies on it */

/* A cell's offset is ring * ring_x + place * place_x, and likewise in y, where `place` runs from 0 to `ring`. Lanes 0
 * to 3 lie along a row and the rest along a column. Even lanes have a positive y, and odd ones a negative. */
static const float octant_ring_x[OCTANTS] = {0, 0, 0, 0, 1, 1, -1, -1};
static const float octant_place_x[OCTANTS] = {1, 1, -1, -1, 0, 0, 0, 0};
static const float octant_ring_y[OCTANTS] = {1, -1, 1, -1, 0, 0, 0, 0};
static const float octant_place_y[OCTANTS] = {0, 0, 0, 0, 1, -1, 1, -1};

/* A cone's squared cosine and sine, scaled so that a direction on its rim is inside whichever way floats round. */
typedef struct SweepCone {
    float across, along;
    bool is_wide;
} SweepCone;

typedef struct SweepZone {
    float range_squared;
    SweepCone cone, vertical;
    bool has_vertical;
} SweepZone;

/* What the kernels read and write. */
typedef struct SweepJob {
    const Sweep *sweep;
    const CellHeights *heights; /* of the origin's cell */
    ptrdiff_t stride;
    int east, west, north, south; /* how many cells there are toward +x, -x, +y and -y */

    float eye;
    float height;        /* above the ground, at which a cell is looked at */
    float raised_height; /* the same, with the margin for rounding */
    float range_squared;
    float height_weight; /* 1, or 0 if ranges ignore height */
    bool is_whole;       /* no border of the grid is within range */
    float forward[3], forward_on_ground;
    uint32_t zone_count; /* 0 if the range is all that matters */
    SweepZone zones[PC_MAX_ZONES + 2];

    float *horizons; /* of the latest ring */

    /* The result. The byte at y * mark_stride + x has bit 0 set if the cell at offset (x, y) is seen, and bit 1 for the
     * cell at (x, -y). There is a spare row, and CHUNK_SIDE spare bytes at each end of a row. */
    uint8_t *marks;
    ptrdiff_t mark_stride;
} SweepJob;

static int first_swept_row(CellRect cells) { return cells.first_row / PC_BLOCK * PC_BLOCK; }
static int swept_row_count(CellRect cells) { return (cells.last_row | (PC_BLOCK - 1)) + 1 - first_swept_row(cells); }

#define KERNELS "fog/sweep.inc"
#include "simd/instantiate.inc"

static double squared_in_cells(const FogDef *def, double range) {
    const double cells = minimum(range / def->cells.size, 100 * FURTHEST_CELL_HEIGHT);
    return cells * cells * (1 + SWEEP_ROUNDING);
}

static ptrdiff_t mark_stride_of(const Sweep *sweep) { return 2 * ((ptrdiff_t)sweep->reach_x + CHUNK_SIDE) + 1; }
static size_t mark_count_of(const Sweep *sweep) { return (size_t)(mark_stride_of(sweep) * (sweep->reach_y + 2)); }

/* The most groups of `side` that a run of cells around a centre can touch, in a grid that is `length` long. */
static size_t most_groups(int reach, int length, int side) {
    return (size_t)least_of((2 * reach + side - 1) / side, (length - 1) / side) + 1;
}

bool pc_sweep_prepare(FogPass *pass, const SweepOrigin *origin, Sweep *sweep) {
    const FogDef *def = &pass->fog->def;
    double range = 0, range_all_around = -1;
    for (const Zone *zone = origin->vision->zones, *end = zone + origin->vision->zone_count; zone < end; zone++) {
        range = maximum(range, zone->range);
        if (zone_is_all_around(zone)) range_all_around = maximum(range_all_around, zone->range);
    }
    sweep->origin = origin;
    sweep->has_cones = range_all_around < range;
    sweep->range_squared = squared_in_cells(def, range);

    const int reach = (int)minimum(sqrt(sweep->range_squared), PC_MAX_GRID_SIDE), x = origin->column, y = origin->row;
    sweep->cells = rect_intersection(cell_rect(x - reach, y - reach, x + reach, y + reach),
                                     cell_rect(0, 0, def->cells.columns - 1, def->cells.rows - 1));
    sweep->reach_x = greatest_of(x - sweep->cells.first_column, sweep->cells.last_column - x);
    sweep->reach_y = greatest_of(y - sweep->cells.first_row, sweep->cells.last_row - y);
    sweep->most_words =
        most_groups(reach, def->cells.columns, CHUNK_SIDE) * most_groups(reach, def->cells.rows, PC_BLOCK) * PC_BLOCK;

    const size_t places = (size_t)least_of(sweep->reach_x, sweep->reach_y) + 1;
    return ARRAY_RESERVE(fog_scratch_allocator(pass), pass->scratch->horizons, places * HORIZON_FLOATS) &&
           ARRAY_RESERVE(fog_scratch_allocator(pass), pass->scratch->marks, mark_count_of(sweep));
}

static SweepCone sweep_cone(Cone cone) {
    const double widening = cone.cosine < 0 ? 1 - 4 * SWEEP_ROUNDING : 1 + 4 * SWEEP_ROUNDING;
    const SweepCone result = {(float)(cone.cosine * cone.cosine), (float)(cone.sine * cone.sine * widening),
                              cone.cosine < 0};
    return result;
}

static void prepare_sweep_zones(const FogDef *def, const SweepOrigin *origin, SweepJob *job) {
    job->forward[0] = (float)origin->forward.x;
    job->forward[1] = (float)origin->forward.y;
    job->forward[2] = (float)origin->forward.z;
    job->forward_on_ground = (float)v2_length(v3_xy(origin->forward));
    job->zone_count = origin->vision->zone_count;
    PC_ASSERT(job->zone_count <= PC_COUNT(job->zones));
    for (uint32_t i = 0; i < job->zone_count; i++) {
        const Zone *zone = &origin->vision->zones[i];
        const SweepZone prepared = {(float)squared_in_cells(def, zone->range), sweep_cone(zone->cone),
                                    sweep_cone(zone->vertical), zone->vertical_fov >= 0};
        job->zones[i] = prepared;
    }
}

void pc_sweep(const FogPass *pass, const Sweep *sweep, uint32_t *words) {
    const FogDef *def = &pass->fog->def;
    const SweepOrigin *origin = sweep->origin;
    SweepJob job;
    job.sweep = sweep;
    job.stride = (ptrdiff_t)pass->cache->stride;
    job.heights = pass->cache->heights + origin->row * job.stride + origin->column;
    job.east = sweep->cells.last_column - origin->column;
    job.west = origin->column - sweep->cells.first_column;
    job.north = sweep->cells.last_row - origin->row;
    job.south = origin->row - sweep->cells.first_row;

    job.is_whole = least_of(least_of(job.east, job.west), least_of(job.north, job.south)) ==
                   greatest_of(sweep->reach_x, sweep->reach_y);

    job.eye = job.heights->ground + origin->lift;
    job.height = (float)clamped(def->height / def->cells.size, -FURTHEST_CELL_HEIGHT, FURTHEST_CELL_HEIGHT);
    job.raised_height = job.height + (float)(HEIGHT_MARGIN + SWEEP_ROUNDING * fabs((double)job.eye));
    job.range_squared = (float)sweep->range_squared;
    job.height_weight = origin->vision->ignore_height ? 0.0f : 1.0f;
    job.zone_count = 0;
    if (sweep->has_cones) prepare_sweep_zones(def, origin, &job);

    job.horizons = pass->scratch->horizons.at;
    job.mark_stride = mark_stride_of(sweep);
    job.marks = pass->scratch->marks.at + sweep->reach_x + CHUNK_SIDE;
    memset(pass->scratch->marks.at, 0, mark_count_of(sweep));
    BEST_KERNEL(sweep_rings)(&job);
    BEST_KERNEL(pack_marks)(&job, pass->fog, words);
}

void pc_add_swept_cells(Fog *fog, CellRect cells, const uint32_t *words) {
    fog_activate_all(fog, chunks_under(cells));
    BEST_KERNEL(add_words)(fog, cells, words);
}
