#include "shape/tiles.h"

static bool is_solid_tile(const Tiles *tiles, int column, int row) {
    return column >= 0 && column < tiles->cells.columns && row >= 0 && row < tiles->cells.rows &&
           *tile_at(tiles, column, row);
}

/* Each tile is a closed box. Two that meet at a corner work out the same two places there, in opposite roles, so one of
 * them always stops a line through it. */
static void trace_tile(const Tiles *tiles, Trace *trace, const Slab *rise, int column, int row) {
    Box2 box = cells_box(&tiles->cells, one_cell(column, row));
    double tolerance = trace_tolerance(trace, box2_max_abs(box));
    Slab x, y;
    if (!slab_cross(&x, trace->from.x, trace->to.x, trace->step.x, box.low.x, box.high.x, tolerance) ||
        !slab_cross(&y, trace->from.y, trace->to.y, trace->step.y, box.low.y, box.high.y, tolerance)) {
        return;
    }
    double enter = maximum(maximum(x.inside.enter, y.inside.enter), rise->inside.enter);
    double leave = minimum(minimum(x.inside.leave, y.inside.leave), rise->inside.leave);
    if (enter > leave) return;

    /* At a corner, prefer a side that is not shared with another solid tile. */
    bool by_x = slab_is_entered(&x) && x.inside.enter == enter, by_y = slab_is_entered(&y) && y.inside.enter == enter;
    bool by_cap = slab_is_entered(rise) && rise->inside.enter == enter;
    if (by_x && by_y && is_solid_tile(tiles, column - sign_of(x.step), row)) by_x = false;

    uint32_t part = (uint32_t)(tile_at(tiles, column, row) - tile_at(tiles, 0, 0));
    if (by_cap || (!by_x && !by_y && enter == rise->inside.enter)) {
        trace_touch_from_cap(trace, rise, leave, part);
    } else {
        trace_touch(trace, enter, leave, v3(by_x, !by_x, 0), v3(slab_entrance(&x), slab_entrance(&y), 0), part);
    }
}

static void trace_tiles(const Shape *shape, Trace *trace) {
    const Tiles *tiles = (const Tiles *)shape;
    Slab rise;
    Interval over;
    if (!shape_rise(shape, trace, &rise) || !trace_over_box(trace, shape->bounds, &over)) return;
    over.enter = maximum(over.enter, rise.inside.enter);
    over.leave = minimum(over.leave, rise.inside.leave);
    if (over.enter > over.leave) return;

    double margin = 4 * trace_tolerance(trace, box2_max_abs(shape->bounds));
    CellWalk walk = pc_cell_walk(&tiles->cells, v3_xy(trace_point(trace, over.enter)),
                                 v3_xy(trace_point(trace, over.leave)), margin);
    CellRect strip;
    while (!trace->done && cell_walk_next(&walk, &strip)) {
        if (trace->found && over.enter + walk.progress * (over.leave - over.enter) > trace->limit) return;
        for (int row = strip.first_row; row <= strip.last_row; row++) {
            for (int column = strip.first_column; column <= strip.last_column; column++) {
                if (*tile_at(tiles, column, row)) trace_tile(tiles, trace, &rise, column, row);
            }
        }
    }
}

/* Inside only if every tile that the point is in or on is solid: a border between two solid tiles is no surface. */
static Location locate_in_tiles(const Shape *shape, Vec3 point) {
    const Tiles *tiles = (const Tiles *)shape;
    double tolerance = shape_tolerance(shape, point);
    CellRect around = cells_under(&tiles->cells, box2_around(v3_xy(point), tolerance));
    bool any_solid = false, any_free = !box2_holds(box2_grown(shape->bounds, -tolerance), v3_xy(point));
    for (int row = around.first_row; row <= around.last_row; row++) {
        for (int column = around.first_column; column <= around.last_column; column++) {
            *(*tile_at(tiles, column, row) ? &any_solid : &any_free) = true;
        }
    }
    if (!any_solid) return LOCATION_OUTSIDE;
    return locate_upright(shape, point, any_free ? LOCATION_SURFACE : LOCATION_INSIDE);
}

/* The sides that are open and do not face away from the eye. */
static void section_tile(const Tiles *tiles, Section *section, int column, int row, double tolerance) {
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
    CellRect patch;
    pc_cell_search_start(&walk, &tiles->cells, &section->search, 6);
    while (pc_cell_search_next(&walk, &patch)) {
        for (int row = patch.first_row; row <= patch.last_row; row++) {
            for (int column = patch.first_column; column <= patch.last_column; column++) {
                if (*tile_at(tiles, column, row)) section_tile(tiles, section, column, row, tolerance);
            }
        }
    }
}

static const ShapeType tiles_type = {SHAPE_TILES,   place_grid,  trace_tiles, locate_in_tiles,
                                     section_tiles, upright_top, NULL};

size_t pc_tiles_bytes(int columns, int rows) { return sizeof(Tiles) + (size_t)columns * (size_t)rows; }

void pc_tiles_init(Tiles *tiles, int columns, int rows, double cell_size) {
    tiles->shape.type = &tiles_type;
    tiles->cells.size = cell_size;
    tiles->cells.columns = columns;
    tiles->cells.rows = rows;
}
