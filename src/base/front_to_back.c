#include "base/front_to_back.h"

void pc_cell_search_start(CellSearch *walk, const GridLayout *cells, Search *search, int patch_side) {
    CellRect nearest = cells_under(cells, box2(search->from, search->from));
    double tolerance = 4 * PC_SURFACE_EPSILON * box2_max_abs(cells_bounds(cells));
    walk->cells = cells;
    walk->search = search;
    walk->patch_side = patch_side;
    walk->column = nearest.first_column;
    walk->row = nearest.first_row;
    walk->stack[0] = cells_under(cells, box2_grown(search->area, tolerance));
    walk->depth = box2_overlaps(search->area, cells_bounds(cells));
}

bool pc_cell_search_next(CellSearch *walk, CellRect *patch) {
    Search *search = walk->search;
    while (walk->depth > 0) {
        CellRect low = walk->stack[--walk->depth], high = low;
        if (search->wants && !search->wants(search, cells_box(walk->cells, low))) continue;
        int columns = low.last_column - low.first_column + 1, rows = low.last_row - low.first_row + 1;
        if (columns <= walk->patch_side && rows <= walk->patch_side) {
            *patch = low;
            return true;
        }
        int high_is_nearer = 0;
        if (columns > rows) {
            high.first_column = low.first_column + columns / 2;
            low.last_column = high.first_column - 1;
            high_is_nearer = walk->column >= high.first_column;
        } else {
            high.first_row = low.first_row + rows / 2;
            low.last_row = high.first_row - 1;
            high_is_nearer = walk->row >= high.first_row;
        }
        PC_ASSERT(walk->depth + 2 <= (int)PC_COUNT(walk->stack));
        walk->stack[walk->depth + high_is_nearer] = high;
        walk->stack[walk->depth + !high_is_nearer] = low;
        walk->depth += 2;
    }
    return false;
}
