/* Grids of square cells: which cells a box or a line may touch. */
#ifndef PERCEPTION_BASE_GRID_LAYOUT_H
#define PERCEPTION_BASE_GRID_LAYOUT_H

#include "base/vec.h"

/* Inclusive, counted from 0. */
typedef struct CellRect {
    int first_column, first_row, last_column, last_row;
} CellRect;

typedef struct GridLayout {
    Vec2 origin; /* the first corner */
    double size;
    int columns, rows;
} GridLayout;

/* Neighbours get their shared border from this one formula, so no gap can open between them. */
static inline Vec2 cells_corner(const GridLayout *cells, int column, int row) {
    return v2(cells->origin.x + column * cells->size, cells->origin.y + row * cells->size);
}

static inline Vec2 cells_centre(const GridLayout *cells, int column, int row) {
    return v2_mul_add(cells->origin, v2(column + 0.5, row + 0.5), cells->size);
}

static inline Box2 cells_box(const GridLayout *cells, CellRect rect) {
    return box2(cells_corner(cells, rect.first_column, rect.first_row),
                cells_corner(cells, rect.last_column + 1, rect.last_row + 1));
}

static inline Box2 cells_bounds(const GridLayout *cells) {
    return box2(cells->origin, cells_corner(cells, cells->columns, cells->rows));
}

static inline CellRect cell_rect(int first_column, int first_row, int last_column, int last_row) {
    CellRect rect = {first_column, first_row, last_column, last_row};
    return rect;
}

/* If they share no cell, a first column or row is past the last. */
static inline CellRect rect_intersection(CellRect a, CellRect b) {
    return cell_rect(greatest_of(a.first_column, b.first_column), greatest_of(a.first_row, b.first_row),
                     least_of(a.last_column, b.last_column), least_of(a.last_row, b.last_row));
}

static inline CellRect one_cell(int column, int row) { return cell_rect(column, row, column, row); }

/* A point measured in cells from the first corner. */
static inline Vec2 cells_coordinates(const GridLayout *cells, Vec2 point) {
    return v2((point.x - cells->origin.x) / cells->size, (point.y - cells->origin.y) / cells->size);
}

/* The cells under a box, or the nearest ones where it reaches outside. */
static inline CellRect cells_under(const GridLayout *cells, Box2 box) {
    Vec2 low = cells_coordinates(cells, box.low), high = cells_coordinates(cells, box.high);
    return cell_rect(nearest_cell(low.x, cells->columns), nearest_cell(low.y, cells->rows),
                     nearest_cell(high.x, cells->columns), nearest_cell(high.y, cells->rows));
}

/* The cell that holds a point, its first borders included and its last ones not. False outside the grid. */
bool pc_cell_at(const GridLayout *cells, Vec2 point, int *column, int *row);

/* Goes along a segment one column or row at a time, giving every cell that it comes within a margin of. */
typedef struct CellWalk {
    double start, end;        /* along the longer axis, in cells */
    double start_side, slope; /* on the other axis at the start, and its change per cell */
    double margin;            /* in cells */
    double progress;          /* the share of the segment that lies safely before the strip last given */
    int strip, strips_left, step, side_count;
    bool by_rows;
} CellWalk;

CellWalk pc_cell_walk(const GridLayout *cells, Vec2 from, Vec2 to, double margin);

static inline bool cell_walk_next(CellWalk *walk, CellRect *strip) {
    if (walk->strips_left-- == 0) return false;
    double low = minimum(walk->start, walk->end), high = maximum(walk->start, walk->end);
    double before = clamped(walk->strip - walk->margin, low, high) - walk->start;
    double after = clamped(walk->strip + 1 + walk->margin, low, high) - walk->start;
    double side_a = walk->start_side + before * walk->slope, side_b = walk->start_side + after * walk->slope;
    int first = nearest_cell(minimum(side_a, side_b) - walk->margin, walk->side_count);
    int last = nearest_cell(maximum(side_a, side_b) + walk->margin, walk->side_count);

    *strip = walk->by_rows ? cell_rect(first, walk->strip, last, walk->strip)
                           : cell_rect(walk->strip, first, walk->strip, last);
    walk->progress = high > low ? minimum(fabs(before), fabs(after)) / (high - low) : 0;
    walk->strip += walk->step;
    return true;
}

#endif
