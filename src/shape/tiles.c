#include "shape/tiles.h"

#include "shape/near_miss.h"
#include "shape/tile_lines.h"

/* Tiles outside the grid count as free. */
static bool is_solid_tile(const Tiles *tiles, int column, int row) {
    return column >= 0 && column < tiles->cells.columns && row >= 0 && row < tiles->cells.rows &&
           *tile_at(tiles, column, row);
}

/* Counted row by row. */
static uint32_t tile_number(const Tiles *tiles, int column, int row) {
    return (uint32_t)(tile_at(tiles, column, row) - tile_at(tiles, 0, 0));
}

/* Traces a line that has missed a tile against the tile grown by the tolerance. */
static PC_NOINLINE void trace_near_tile(const Tiles *tiles, Trace *trace, const Slab *z_slab, int column, int row) {
    Box2 box = cells_box(&tiles->cells, one_cell(column, row));
    const Band bands[] = {{trace->from.x, trace->step.x, box.low.x, box.high.x},
                          {trace->from.y, trace->step.y, box.low.y, box.high.y},
                          slab_band(z_slab)};
    NearMiss miss;
    if (!pc_find_near_miss(bands, 3, trace_nearness(trace, box2_max_abs(tiles->shape.bounds)), &miss)) return;
    Vec3 normal = v3(miss.last_entered == 0, miss.last_entered == 1, miss.last_entered == 2);
    Vec3 anchor = v3(trace->step.x > 0 ? box.low.x : box.high.x, trace->step.y > 0 ? box.low.y : box.high.y,
                     miss.last_entered == 2 ? slab_entrance(z_slab) : 0);
    trace_report(trace, miss.t, miss.t, normal, anchor, tile_number(tiles, column, row));
}

/* Traces one tile as a closed box. Two tiles that meet at a corner compute the same two values of t there, with entry
 * and exit swapped, so a line can never slip between them. */
static void trace_tile(const Tiles *tiles, Trace *trace, const Slab *z_slab, int column, int row) {
    Box2 box = cells_box(&tiles->cells, one_cell(column, row));
    double tolerance = trace_tolerance(trace, box2_max_abs(box));
    Slab x, y;
    if (!slab_clip(&x, trace->from.x, trace->to.x, trace->step.x, box.low.x, box.high.x, tolerance) ||
        !slab_clip(&y, trace->from.y, trace->to.y, trace->step.y, box.low.y, box.high.y, tolerance)) {
        trace_near_tile(tiles, trace, z_slab, column, row);
        return;
    }
    double enter = maximum(maximum(x.inside.enter, y.inside.enter), z_slab->inside.enter);
    double leave = minimum(minimum(x.inside.leave, y.inside.leave), z_slab->inside.leave);
    if (enter > leave) {
        trace_near_tile(tiles, trace, z_slab, column, row);
        return;
    }

    /* At a corner, prefer a side that is not shared with another solid tile. */
    bool enters_x = slab_is_entered(&x) && x.inside.enter == enter,
         enters_y = slab_is_entered(&y) && y.inside.enter == enter;
    bool enters_cap = slab_is_entered(z_slab) && z_slab->inside.enter == enter;
    if (enters_x && enters_y && is_solid_tile(tiles, column - sign_of(x.step), row)) enters_x = false;

    uint32_t part = tile_number(tiles, column, row);
    if (enters_cap || (!enters_x && !enters_y && enter == z_slab->inside.enter)) {
        trace_report_from_cap(trace, z_slab, leave, part);
    } else {
        trace_report(trace, enter, leave, v3(enters_x, !enters_x, 0), v3(slab_entrance(&x), slab_entrance(&y), 0),
                     part);
    }
}

static void trace_tiles(const Shape *shape, Trace *trace) {
    const Tiles *tiles = (const Tiles *)shape;
    if (PC_FAST_PATHS && trace->mode == TRACE_ANY) {
        Occlusion occlusion = pc_tiles_test_fast(tiles, &trace->from, &trace->to);
        if (occlusion == OCCLUSION_BLOCKED) trace->found = trace->done = true;
        if (occlusion != OCCLUSION_UNKNOWN) return;
    }
    Slab z_slab;
    Interval over_grid;
    if (!shape_z_slab(shape, trace, &z_slab) || !trace_over_box(trace, shape->bounds, &over_grid)) return;
    double margin = 4 * trace_tolerance(trace, box2_max_abs(shape->bounds));
    if (!interval_clip(&over_grid, z_slab.start, z_slab.step, z_slab.low - margin, z_slab.high + margin)) return;
    if (PC_FAST_PATHS && pc_tiles_trace_near_line(tiles, trace, &z_slab, over_grid, trace_tile)) return;

    CellWalk walk = pc_cell_walk(&tiles->cells, v3_xy(trace_point(trace, over_grid.enter)),
                                 v3_xy(trace_point(trace, over_grid.leave)), margin);
    CellRect strip;
    while (!trace->done && cell_walk_next(&walk, &strip)) {
        /* Strips come in order along the line, so none after the nearest hit can matter. */
        if (PC_FAST_PATHS && trace->found &&
            over_grid.enter + walk.progress * (over_grid.leave - over_grid.enter) > trace->limit)
            return;
        for (int row = strip.first_row; row <= strip.last_row; row++) {
            for (int column = strip.first_column; column <= strip.last_column; column++) {
                if (*tile_at(tiles, column, row)) trace_tile(tiles, trace, &z_slab, column, row);
            }
        }
    }
}

/* A point is inside only if every tile that it touches is solid, since the border between two solid tiles is not a
 * surface. */
static Location locate_in_tiles(const Shape *shape, Vec3 point) {
    const Tiles *tiles = (const Tiles *)shape;
    double tolerance = shape_tolerance(shape, point);
    CellRect around = cells_under(&tiles->cells, box2_around(v3_xy(point), tolerance));
    bool any_solid = false, any_free = !box2_contains(box2_grown(shape->bounds, -tolerance), v3_xy(point));
    for (int row = around.first_row; row <= around.last_row; row++) {
        for (int column = around.first_column; column <= around.last_column; column++) {
            bool is_solid = *tile_at(tiles, column, row) != 0;
            any_solid |= is_solid;
            any_free |= !is_solid;
        }
    }
    if (!any_solid) return LOCATION_OUTSIDE;
    return locate_upright(shape, point, any_free ? LOCATION_SURFACE : LOCATION_INSIDE);
}

void pc_tiles_section_one(const Tiles *tiles, Section *section, int column, int row, double tolerance) {
    PC_ASSERT(*tile_at(tiles, column, row));
    Box2 box = cells_box(&tiles->cells, one_cell(column, row));
    Vec2 eye = section->search.from, low_high = v2(box.low.x, box.high.y), high_low = v2(box.high.x, box.low.y);
    if (eye.x <= box.low.x + tolerance && !is_solid_tile(tiles, column - 1, row))
        section->edge(section, box.low, low_high);
    if (eye.x >= box.high.x - tolerance && !is_solid_tile(tiles, column + 1, row))
        section->edge(section, high_low, box.high);
    if (eye.y <= box.low.y + tolerance && !is_solid_tile(tiles, column, row - 1))
        section->edge(section, box.low, high_low);
    if (eye.y >= box.high.y - tolerance && !is_solid_tile(tiles, column, row + 1))
        section->edge(section, low_high, box.high);
}

static void section_tiles(const Shape *shape, Section *section) {
    const Tiles *tiles = (const Tiles *)shape;
    double tolerance = section->wants_far_sides
                           ? HUGE_VAL
                           : shape_tolerance(shape, v2_at_height(section->search.from, section->level));
    CellSearch walk;
    CellRect block;
    pc_cell_search_start(&walk, &tiles->cells, &section->search, 6);
    while (pc_cell_search_next(&walk, &block)) {
        for (int row = block.first_row; row <= block.last_row; row++) {
            for (int column = block.first_column; column <= block.last_column; column++) {
                if (*tile_at(tiles, column, row)) pc_tiles_section_one(tiles, section, column, row, tolerance);
            }
        }
    }
}

static const ShapeType tiles_type = {SHAPE_TILES,   transform_grid, trace_tiles, locate_in_tiles,
                                     section_tiles, upright_top,    NULL};

size_t pc_tiles_bytes(int columns, int rows) {
    return sizeof(Tiles) + (size_t)columns * (size_t)rows + pc_tile_bits_bytes(columns, rows);
}

void pc_tiles_init(Tiles *tiles, int columns, int rows, double cell_size, const uint8_t *solid) {
    PC_ASSERT(columns > 0 && rows > 0 && cell_size > 0);
    tiles->shape.type = &tiles_type;
    tiles->cells.size = cell_size;
    tiles->cells.columns = columns;
    tiles->cells.rows = rows;
    tiles->cells_per_unit = 1 / cell_size;
    memcpy(tiles + 1, solid, (size_t)columns * (size_t)rows);
    pc_tile_bits_init(&tiles->bits, (uint8_t *)(tiles + 1) + (size_t)columns * (size_t)rows, solid, columns, rows);
}

void pc_tiles_set(Tiles *tiles, int column, int row, bool is_solid) {
    ((uint8_t *)(tiles + 1))[tile_number(tiles, column, row)] = is_solid;
    pc_tile_bits_set(&tiles->bits, column, row, is_solid);
}
