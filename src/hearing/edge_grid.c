#include "hearing/edge_grid.h"

#define WIDEST_EDGE_GRID 32 /* cells; a long diagonal is listed in all of them */

static CellRect outline_cells(const SoundOutline *outline, Box2 box) {
    Vec2 low = v2_sub(box.low, outline->origin), high = v2_sub(box.high, outline->origin);
    CellRect cells;
    cells.first_column = nearest_cell(low.x * outline->cells_per_unit.x, outline->side);
    cells.last_column = nearest_cell(high.x * outline->cells_per_unit.x, outline->side);
    cells.first_row = nearest_cell(low.y * outline->cells_per_unit.y, outline->side);
    cells.last_row = nearest_cell(high.y * outline->cells_per_unit.y, outline->side);
    return cells;
}

/* One pass of a counting sort: it counts the edges of each cell, or else puts them in place. */
static void spread_edges(SoundOutline *outline, bool only_counts) {
    for (uint32_t i = 0; i < outline->edges.count; i++) {
        CellRect cells = outline_cells(outline, outline->edges.at[i].bounds);
        for (int row = cells.first_row; row <= cells.last_row; row++) {
            for (int column = cells.first_column; column <= cells.last_column; column++) {
                uint32_t *start = &outline->starts.at[row * outline->side + column];
                if (only_counts) {
                    ++*start;
                } else {
                    outline->listed.at[--*start] = i;
                }
            }
        }
    }
}

bool pc_outline_index(SoundOutline *outline, Allocator *allocator) {
    Box2 bounds = outline->edges.count > 0 ? box2_empty() : outline->area;
    for (uint32_t i = 0; i < outline->edges.count; i++) {
        bounds = box2_union(bounds, outline->edges.at[i].bounds);
        outline->edges.at[i].last_query = 0;
    }
    bounds = box2_intersection(bounds, outline->area);
    Vec2 size = box2_size(bounds);
    outline->query = 0;
    outline->side = (int)clamped(sqrt(outline->edges.count / 2.0), 1, WIDEST_EDGE_GRID);
    outline->origin = bounds.low;
    outline->cells_per_unit = v2(outline->side / maximum(size.x, 1e-100), outline->side / maximum(size.y, 1e-100));
    size_t cell_count = (size_t)outline->side * (size_t)outline->side;
    if (!counting_sort_begin(&outline->starts, allocator, cell_count)) return false;
    spread_edges(outline, true);
    counting_sort_accumulate(&outline->starts);
    if (!ARRAY_RESERVE(allocator, outline->listed, outline->starts.at[cell_count]) ||
        !ARRAY_RESERVE(allocator, outline->nearby, outline->edges.count))
        return false;
    spread_edges(outline, false);
    return true;
}

void pc_outline_find_near(SoundOutline *outline, Box2 box) {
    CellRect cells = outline_cells(outline, box);
    outline->nearby.count = 0;
    outline->query++;
    for (int row = cells.first_row; row <= cells.last_row; row++) {
        uint32_t end = outline->starts.at[row * outline->side + cells.last_column + 1];
        for (uint32_t at = outline->starts.at[row * outline->side + cells.first_column]; at < end; at++) {
            SoundEdge *edge = &outline->edges.at[outline->listed.at[at]];
            if (!box2_overlaps(edge->bounds, box) || edge->last_query == outline->query) continue;
            edge->last_query = outline->query;
            ARRAY_PUT(outline->nearby, outline->listed.at[at]);
        }
    }
}
