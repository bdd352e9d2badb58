#include "base/grid_layout.h"

bool pc_cell_at(const GridLayout *cells, Vec2 point, int *column, int *row) {
    /* The division can round across a border, so the guess is checked against the cell's corners. */
    CellRect guess = cells_under(cells, box2(point, point));
    Box2 box = cells_box(cells, guess);
    *column = guess.first_column - (point.x < box.low.x) + (point.x >= box.high.x);
    *row = guess.first_row - (point.y < box.low.y) + (point.y >= box.high.y);
    return *column >= 0 && *column < cells->columns && *row >= 0 && *row < cells->rows;
}

CellWalk pc_cell_walk(const GridLayout *cells, Vec2 from, Vec2 to, double margin) {
    CellWalk walk;
    from = cells_coordinates(cells, from);
    to = cells_coordinates(cells, to);
    walk.by_rows = fabs(to.y - from.y) > fabs(to.x - from.x);
    if (walk.by_rows) {
        from = v2(from.y, from.x);
        to = v2(to.y, to.x);
    }
    walk.start = from.x;
    walk.end = to.x;
    walk.start_side = from.y;
    walk.slope = to.x != from.x ? (to.y - from.y) / (to.x - from.x) : 0;
    walk.margin = margin / cells->size;
    walk.progress = 0;
    walk.step = to.x < from.x ? -1 : 1;
    walk.side_count = walk.by_rows ? cells->columns : cells->rows;

    int strips = walk.by_rows ? cells->rows : cells->columns;
    walk.strip = nearest_cell(from.x - walk.step * walk.margin, strips);
    walk.strips_left = (nearest_cell(to.x + walk.step * walk.margin, strips) - walk.strip) * walk.step + 1;
    return walk;
}
