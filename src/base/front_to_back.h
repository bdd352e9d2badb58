/* A search over the ground from near to far, which can skip whole boxes as it learns what is hidden. */
#ifndef PERCEPTION_BASE_FRONT_TO_BACK_H
#define PERCEPTION_BASE_FRONT_TO_BACK_H

#include "base/grid_layout.h"

typedef struct Search {
    Vec2 from;
    Box2 area;                                      /* nothing outside is wanted */
    bool (*wants)(struct Search *search, Box2 box); /* NULL to want all of the area */
} Search;

static inline bool search_wants(Search *search, Box2 box) {
    return box2_overlaps(search->area, box) && (!search->wants || search->wants(search, box));
}

/* Gives the wanted cells of a grid in patches, by halving the area and taking the nearer half first. */
typedef struct CellSearch {
    const GridLayout *cells;
    Search *search;
    int patch_side;  /* the most columns or rows in a patch */
    int column, row; /* nearest to `from` */
    int depth;
    CellRect stack[48]; /* each side is halved at most 20 times */
} CellSearch;

void pc_cell_search_start(CellSearch *walk, const GridLayout *cells, Search *search, int patch_side);
bool pc_cell_search_next(CellSearch *walk, CellRect *patch);

#endif
