#include "placement/terrain_sites.h"

#include <float.h>

#include "base/trig.h"
#include "placement/can_place.h"
#include "placement/terrain_strip.h"

#define CELLS_PER_CLIP 32         /* this many cells are tabled in the time that pc_can_place takes over one */
#define MAX_BLOCK_CELLS (1 << 22) /* bounds the scratch memory of one block */
#define SLOPE_MARGIN 1e-11        /* degrees; far more than the rounding of an angle */
#define BOX_PADDING 1e-3          /* cells, around a turned or round footprint */

/* One axis of the terrain. */
typedef struct TerrainAxis {
    double origin, size;
    int count;
} TerrainAxis;

/* How far a point that is `offset` from `centre` lies into a cell. It rounds as pc_can_place does, which measures from
 * the centre, so the two agree however far the site is from the origin. */
static double share_of_cell(TerrainAxis axis, int cell, double centre, double offset) {
    double low = axis.origin + cell * axis.size - centre, high = axis.origin + (cell + 1) * axis.size - centre;
    return (offset - low) / (high - low);
}

static SiteSpan site_span(const TerrainSites *sites, TerrainAxis axis, double centre, double half) {
    double low = (centre - half - axis.origin) / axis.size, high = (centre + half - axis.origin) / axis.size;
    double distinct = sites->distinct;
    SiteSpan span = {SPAN_OVERHANGS, {0, 0, 0, 0}, 0};
    if (low < -distinct || high > axis.count + distinct) return span;
    span.cells.first = nearest_cell(low + distinct, axis.count);
    span.cells.last = nearest_cell(high - distinct, axis.count);
    span.cells.start = share_of_cell(axis, span.cells.first, centre, -half);
    span.cells.end = share_of_cell(axis, span.cells.last, centre, half);
    double beyond = maximum(maximum(-span.cells.start, span.cells.end - 1), 0);
    span.fit = beyond <= sites->rounding && high - low > 4 * distinct ? SPAN_ON_TERRAIN : SPAN_UNSURE;
    span.cells.start = maximum(span.cells.start, 0);
    span.cells.end = minimum(span.cells.end, 1);
    span.error = beyond + 16 * DBL_EPSILON * (high - low + 2);
    return span;
}

/* Fills in spans for `count` sites from `first` on, and finds the first and last cell of any that is on the terrain. */
static void lay_out_spans(const TerrainSites *sites, TerrainAxis axis, double map_origin, double half, int first,
                          int count, SiteSpan *spans, int *first_cell, int *last_cell) {
    PC_ASSERT(count <= SITE_BLOCK);
    *first_cell = axis.count;
    *last_cell = -1;
    for (int i = 0; i < count; i++) {
        spans[i] = site_span(sites, axis, site_coordinate(map_origin, sites->map->cells.size, first + i), half);
        if (spans[i].fit != SPAN_ON_TERRAIN) continue;
        if (spans[i].cells.first < *first_cell) *first_cell = spans[i].cells.first;
        if (spans[i].cells.last > *last_cell) *last_cell = spans[i].cells.last;
    }
}

static double squared_tangent(double degrees) {
    if (degrees >= 90) return HUGE_VAL;
    Vec2 direction = pc_cos_sin(degrees);
    return direction.y * direction.y / (direction.x * direction.x);
}

/* The cells under a block, and what is worked out once for all its sites. */
typedef struct SiteTables {
    CellRect cells;
    int width, height;    /* in cells */
    double gentle, steep; /* a squared gradient up to the one is accepted, and above the other refused */
    const uint32_t
        *steep_sums; /* for each sample, how many steep triangles are in earlier rows and columns; NULL with no limit */
} SiteTables;

/* The squared gradient of a cell's triangle, as pc_can_place works it out. `middle` is its corner off the diagonal. */
PC_INLINE double triangle_steepness(const Terrain *terrain, double first, double middle, double opposite) {
    Vec2 gradient = v2_scale(v2(middle - first, opposite - middle), terrain->inverse_cell_size);
    return v2_dot(gradient, gradient);
}

/* False if some triangle is too near the limit to call. */
static bool sum_steep_triangles(const Terrain *terrain, const SiteTables *tables, uint32_t *sums) {
    int width = tables->width;
    double gentle = tables->gentle, steep = tables->steep;
    memset(sums, 0, (size_t)(width + 1) * sizeof *sums);
    for (int row = tables->cells.first_row; row <= tables->cells.last_row; row++) {
        const double *row0 = terrain_sample(terrain, tables->cells.first_column, row);
        const double *row1 = row0 + terrain_stride(terrain);
        uint32_t in_row = 0, in_doubt = 0, *next = sums + width + 1;
        next[0] = 0;
        for (int i = 0; i < width; i++) {
            double a = triangle_steepness(terrain, row0[i], row0[i + 1], row1[i + 1]);
            double b = triangle_steepness(terrain, row0[i], row1[i], row1[i + 1]);
            in_row += (uint32_t)(a > steep) + (uint32_t)(b > steep);
            in_doubt += (uint32_t)(a > gentle) + (uint32_t)(b > gentle);
            next[i + 1] = sums[i + 1] + in_row;
        }
        if (in_doubt != in_row) return false;
        sums = next;
    }
    return true;
}

/* Returns PLACEMENT_OK, PLACEMENT_SLOPE or SITE_UNSETTLED. A site covers both triangles of each of its cells, but for
 * one in each of two corner cells, which it may miss. */
PC_INLINE uint8_t judge_site_slope(const TerrainSites *sites, const SiteTables *tables, CellSpan x, CellSpan y) {
    ptrdiff_t stride = tables->width + 1;
    const uint32_t *before = tables->steep_sums + (y.first - tables->cells.first_row) * stride;
    const uint32_t *after = before + (y.last + 1 - y.first) * stride;
    int left = x.first - tables->cells.first_column, right = x.last + 1 - tables->cells.first_column;
    uint32_t count = after[right] - after[left] - before[right] + before[left];
    if (count == 0) return PLACEMENT_OK;
    if (!sites->is_exact) return SITE_UNSETTLED;
    if (count > 2) return PLACEMENT_SLOPE;

    const Terrain *terrain = sites->terrain;
    stride = terrain_stride(terrain);
    const double *cells[] = {terrain_sample(terrain, x.first, y.last), terrain_sample(terrain, x.last, y.first)};
    const double middles[] = {cells[0][stride], cells[1][1]}, overlaps[] = {y.end - x.start, x.end - y.start};
    bool is_unsure = false;
    for (int i = 0; i < 2; i++) {
        if (overlaps[i] >= sites->distinct ||
            triangle_steepness(terrain, cells[i][0], middles[i], cells[i][stride + 1]) <= tables->steep)
            continue;
        count--;
        is_unsure |= overlaps[i] > sites->rounding;
    }
    return count > 0 ? PLACEMENT_SLOPE : is_unsure ? SITE_UNSETTLED : PLACEMENT_OK;
}

/* How far the heights that pc_can_place finds may be from exact ones. `outer` holds those of all the site's rows. */
PC_INLINE double height_error(const TerrainSites *sites, const SiteSpan *x, const SiteSpan *y, HeightSpan outer) {
    double cells = x->error + y->error, level = sites->terrain->grid.shape.position.z;
    /* A corner triangle that pc_can_place takes for a sliver may hold the highest or lowest point. */
    if (y->cells.end > x->cells.start && y->cells.end - x->cells.start < sites->distinct)
        cells += y->cells.end - x->cells.start;
    if (x->cells.end > y->cells.start && x->cells.end - y->cells.start < sites->distinct)
        cells += x->cells.end - y->cells.start;
    double largest = fabs(level) + maximum(fabs(outer.low), fabs(outer.high));
    return 4 * cells * (outer.high - outer.low) + 16 * DBL_EPSILON * largest;
}

/* Returns PLACEMENT_OK, PLACEMENT_STEP or SITE_UNSETTLED. Most sites are settled by the rows that they cover in full,
 * or by those that they touch. */
PC_INLINE uint8_t judge_site_step(const TerrainSites *sites, const StripRow *rows, const SiteSpan *x,
                                  const SiteSpan *y) {
    HeightSpan inner = inner_heights(rows, y->cells);
    HeightSpan outer = heights_union(inner, heights_union(rows[0].band, rows[y->cells.last - y->cells.first].band));
    double level = sites->terrain->grid.shape.position.z, max_step = sites->def->max_step,
           range = outer.high - outer.low;
    double doubt = (1e-9 + 16 * sites->distinct) * range + 4 * PC_RATIO_EPSILON * (fabs(level) + fabs(outer.low));
    if (range + doubt <= max_step) return PLACEMENT_OK;
    if (sites->is_exact && inner.high - inner.low - doubt > max_step) return PLACEMENT_STEP;

    HeightSpan heights = rectangle_heights(sites->terrain, x->cells, y->cells, inner);
    double step = heights.high - heights.low, error = 2 * height_error(sites, x, y, outer);
    double allowed = allowed_step(sites->def, level + heights.low, level + heights.high);
    /* Smaller ground may be nearer to height 0, where less is allowed for rounding. */
    if (!sites->is_exact) return step + error + PC_RATIO_EPSILON * step <= allowed ? PLACEMENT_OK : SITE_UNSETTLED;
    return step + error <= allowed ? PLACEMENT_OK : step - error > allowed ? PLACEMENT_STEP : SITE_UNSETTLED;
}

/* `strip` has room for the rows under the block. */
static void judge_column_of_sites(const TerrainSites *sites, const SiteTables *tables, int column, StripRow *strip) {
    const SiteSpan *x = &sites->columns[column - sites->block.first_column];
    bool has_max_step = sites->def->max_step < HUGE_VAL;
    if (has_max_step && x->fit == SPAN_ON_TERRAIN)
        measure_strip(sites->terrain, x->cells, tables->cells.first_row, tables->height, strip);
    uint8_t *bytes = site_byte(sites->map, column, sites->block.first_row);
    size_t stride = (size_t)sites->map->cells.columns,
           count = (size_t)(sites->block.last_row - sites->block.first_row) + 1;
    for (size_t i = 0; i < count; i++) {
        const SiteSpan *y = &sites->rows[i];
        if (x->fit != SPAN_ON_TERRAIN || y->fit != SPAN_ON_TERRAIN) {
            if (sites->is_exact && (x->fit == SPAN_OVERHANGS || y->fit == SPAN_OVERHANGS))
                bytes[i * stride] = PLACEMENT_NO_GROUND;
            continue;
        }
        uint8_t verdict =
            tables->steep_sums ? judge_site_slope(sites, tables, x->cells, y->cells) : (uint8_t)PLACEMENT_OK;
        if (verdict == PLACEMENT_OK && has_max_step)
            verdict = judge_site_step(sites, strip + (y->cells.first - tables->cells.first_row), x, y);
        bytes[i * stride] = verdict;
    }
}

/* Sets the spans, and finds the cells under them. False if the sites are not worth judging together, or if rounding is
 * too coarse for the terrain's cells. */
static bool lay_out_sites(TerrainSites *sites, SiteTables *tables) {
    const GridLayout *cells = shape_cells(&sites->terrain->grid.shape);
    Footprint padded = footprint_grown(sites->def->footprint, sites->def->margin);
    padded.centre = v2(0, 0);
    sites->is_exact = !padded.is_round && (padded.rotation.x == 0 || padded.rotation.y == 0);
    Vec2 half = box2_grown(footprint_bounds(&padded), sites->is_exact ? 0 : BOX_PADDING * cells->size).high;

    /* pc_can_place's tolerance grows with a site's distance from the origin. */
    CellRect block = sites->block;
    Box2 centres = box2(site_centre(sites->map, block.first_column, block.first_row),
                        site_centre(sites->map, block.last_column, block.last_row));
    double nearest = maximum(sqrt(box2_distance_squared(centres, v2(0, 0))), v2_max_abs(padded.half)) / 2;
    double furthest = box2_max_abs(centres) + v2_max_abs(half) + v2_max_abs(cells->origin);
    sites->rounding = PC_SURFACE_EPSILON * nearest / cells->size;
    sites->distinct = 256 * PC_SURFACE_EPSILON * furthest / cells->size;
    if (sites->distinct > BOX_PADDING / 4 ||
        sites->rounding < 32 * DBL_EPSILON * (v2_max_abs(half) / cells->size + 1) ||
        minimum(padded.half.x, padded.half.y) < 2 * sites->distinct * cells->size)
        return false;

    TerrainAxis x = {cells->origin.x, cells->size, cells->columns}, y = {cells->origin.y, cells->size, cells->rows};
    int columns = block.last_column - block.first_column + 1, rows = block.last_row - block.first_row + 1;
    CellRect *under = &tables->cells;
    lay_out_spans(sites, x, sites->map->cells.origin.x, half.x, block.first_column, columns, sites->columns,
                  &under->first_column, &under->last_column);
    lay_out_spans(sites, y, sites->map->cells.origin.y, half.y, block.first_row, rows, sites->rows, &under->first_row,
                  &under->last_row);
    tables->width = under->last_column - under->first_column + 1;
    tables->height = under->last_row - under->first_row + 1;
    double cells_per_site = (2 * half.x / cells->size + 1) * (2 * half.y / cells->size + 1);
    return tables->width > 0 && tables->height > 0 &&
           (double)tables->width * tables->height <=
               minimum(MAX_BLOCK_CELLS, CELLS_PER_CLIP * cells_per_site * columns * rows);
}

bool pc_judge_terrain_sites(TerrainSites *sites, PlacementScratch *scratch, Allocator *allocator) {
    PC_ASSERT(!sites->def->by_probes);
    SiteTables tables;
    PC_ZERO(tables);
    if (!lay_out_sites(sites, &tables)) return true;
    if (!ARRAY_RESERVE(allocator, scratch->strip, (size_t)tables.height)) return false;
    if (sites->def->max_slope < 90) {
        if (!ARRAY_RESERVE(allocator, scratch->steep_sums, (size_t)(tables.width + 1) * (size_t)(tables.height + 1)))
            return false;
        tables.gentle = squared_tangent(sites->def->max_slope + PC_ANGLE_EPSILON - SLOPE_MARGIN);
        tables.steep = squared_tangent(sites->def->max_slope + PC_ANGLE_EPSILON + SLOPE_MARGIN);
        tables.steep_sums = scratch->steep_sums.at;
        if (!sum_steep_triangles(sites->terrain, &tables, scratch->steep_sums.at)) return true;
    }
    for (int column = sites->block.first_column; column <= sites->block.last_column; column++)
        judge_column_of_sites(sites, &tables, column, scratch->strip.at);
    return true;
}

SiteHeights pc_terrain_site_heights(const TerrainSites *sites, PlacementScratch *scratch, int column, int row) {
    const SiteSpan *x = &sites->columns[column - sites->block.first_column],
                   *y = &sites->rows[row - sites->block.first_row];
    int count = y->cells.last - y->cells.first + 1;
    PC_ASSERT(x->fit == SPAN_ON_TERRAIN && y->fit == SPAN_ON_TERRAIN && (size_t)count <= scratch->strip.capacity);
    StripRow *rows = scratch->strip.at;
    measure_strip(sites->terrain, x->cells, y->cells.first, count, rows);
    HeightSpan inner = inner_heights(rows, y->cells),
               heights = rectangle_heights(sites->terrain, x->cells, y->cells, inner);
    double error = height_error(sites, x, y, heights_union(inner, heights_union(rows[0].band, rows[count - 1].band)));
    double level = sites->terrain->grid.shape.position.z, low = level + heights.low, high = level + heights.high;
    SiteHeights bounds = {{low - error, (sites->is_exact ? low : high) + error},
                          {(sites->is_exact ? high : low) - error, high + error}};
    return bounds;
}
