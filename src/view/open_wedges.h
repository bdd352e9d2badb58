/* Open wedges: the wedges around an eye in which something farther away might still be visible. The envelope and the
 * depth buffer list them, and the ring traversal skips whatever lies outside them.
 *
 * Coordinates are relative to the eye, and mirrored if necessary so that left to right runs from +x toward +y. The
 * diagonals divide this frame into four quadrants, centred on +x, +y, -x and -y. No wedge crosses a diagonal. */
#ifndef PERCEPTION_VIEW_OPEN_WEDGES_H
#define PERCEPTION_VIEW_OPEN_WEDGES_H

#include "base/array.h"
#include "base/vec.h"

#define QUADRANTS 4

/* A square ring of grid cells around the eye. Ring 0 is the eye's own cell. */
typedef struct CellRing {
    int number;
    double start[QUADRANTS]; /* per quadrant, a lower bound on the ring's distance along the axis */
} CellRing;

/* One open wedge. It ends at its range, or at the edge that hides everything behind it, if it has one. */
typedef struct OpenWedge {
    int quadrant;
    float left, right; /* slopes: distance rightward per unit along the quadrant's axis, about -1 to 1 */
    double range;
    Vec2 back;          /* the hiding edge's vector from left to right, or zero if there is none */
    double line_offset; /* an upper bound on cross(a point of that edge, back) */
} OpenWedge;

/* PC_BLOCK wedges as a structure of float arrays, for SIMD. */
typedef struct OpenWedgeBlock {
    float quadrant[PC_BLOCK], left[PC_BLOCK], right[PC_BLOCK], range[PC_BLOCK];
    float back_x[PC_BLOCK], back_y[PC_BLOCK], line_offset[PC_BLOCK];
} OpenWedgeBlock;

typedef struct OpenWedges {
    ARRAY(OpenWedgeBlock) blocks;
    uint32_t count;
} OpenWedges;

/* Empties the list, and reserves room for `capacity` wedges. Returns false when memory runs out. */
static inline bool open_wedges_reset(OpenWedges *wedges, Allocator *allocator, size_t capacity) {
    wedges->count = 0;
    if (!ARRAY_RESERVE(allocator, wedges->blocks, capacity / PC_BLOCK + 1)) return false;
    /* Kernels also read the lanes past the last wedge, so new blocks must be initialized. */
    for (; wedges->blocks.count <= capacity / PC_BLOCK; wedges->blocks.count++)
        PC_ZERO(wedges->blocks.at[wedges->blocks.count]);
    return true;
}

PC_INLINE void open_wedges_set(OpenWedges *wedges, uint32_t index, OpenWedge wedge) {
    PC_ASSERT(index / PC_BLOCK < wedges->blocks.count);
    PC_ASSERT(wedge.quadrant >= 0 && wedge.quadrant < QUADRANTS);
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
    PC_ASSERT(quadrant >= 0);
    static const Vec2 axes[QUADRANTS] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return axes[quadrant % QUADRANTS];
}

#endif
