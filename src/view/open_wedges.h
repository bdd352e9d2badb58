/* Beams: the wedges round an eye in which something further off may yet be seen.
 *
 * They are measured from the eye, and mirrored if need be so that left to right is from +x toward +y. The diagonals
 * part that frame into four sides, which look along +x, +y, -x and -y, and each beam keeps to one. */
#ifndef PERCEPTION_VIEW_OPEN_WEDGES_H
#define PERCEPTION_VIEW_OPEN_WEDGES_H

#include "base/array.h"
#include "base/vec.h"

#define QUADRANTS 4

/* A square ring of cells round the eye's, which is ring 0. */
typedef struct CellRing {
    int number;
    double start[QUADRANTS]; /* nothing in it is less far along each side's axis */
} CellRing;

typedef struct OpenWedge {
    int quadrant;
    float left, right; /* slopes: how far rightward for a unit along the side's axis, from about -1 to 1 */
    double range;
    Vec2 back;          /* the step, from left to right, of an edge that hides what is behind it; or zero */
    double line_offset; /* no less than the cross product of a point of that edge with `back` */
} OpenWedge;

typedef struct OpenWedgeBlock {
    float quadrant[PC_BLOCK], left[PC_BLOCK], right[PC_BLOCK], range[PC_BLOCK];
    float back_x[PC_BLOCK], back_y[PC_BLOCK], line_offset[PC_BLOCK];
} OpenWedgeBlock;

typedef struct OpenWedges {
    ARRAY(OpenWedgeBlock) blocks;
    uint32_t count;
} OpenWedges;

/* Empties the list, and makes room for `most` beams. False when memory runs out. */
static inline bool open_wedges_reset(OpenWedges *wedges, Allocator *allocator, size_t capacity) {
    wedges->count = 0;
    if (!ARRAY_RESERVE(allocator, wedges->blocks, capacity / PC_BLOCK + 1)) return false;
    /* Lanes past the last beam are worked on too, so each must hold some beam. */
    for (; wedges->blocks.count <= capacity / PC_BLOCK; wedges->blocks.count++)
        PC_ZERO(wedges->blocks.at[wedges->blocks.count]);
    return true;
}

PC_INLINE void open_wedges_set(OpenWedges *wedges, uint32_t index, OpenWedge wedge) {
    OpenWedgeBlock *block = &wedges->blocks.at[index / PC_BLOCK];
    uint32_t lane = index % PC_BLOCK;
    block->quadrant[lane] = (float)wedge.quadrant;
    block->left[lane] = wedge.left;
    block->right[lane] = wedge.right;
    block->range[lane] = (float)wedge.range;
    block->back_x[lane] = (float)wedge.back.x;
    block->back_y[lane] = (float)wedge.back.y;
    block->line_offset[lane] = (float)wedge.line_offset;
}

static inline Vec2 quadrant_axis(int quadrant) {
    static const Vec2 axes[QUADRANTS] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return axes[quadrant % QUADRANTS];
}

#endif
