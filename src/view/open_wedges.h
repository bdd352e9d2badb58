/* Beams: the wedges round an eye in which something further off may yet be seen.
 *
 * They are measured from the eye, and mirrored if need be so that left to right is from +x toward +y. The diagonals
 * part that frame into four sides, which look along +x, +y, -x and -y, and each beam keeps to one. */
#ifndef PERCEPTION_VIEW_OPEN_WEDGES_H
#define PERCEPTION_VIEW_OPEN_WEDGES_H

#include "base/array.h"
#include "base/vec.h"

#define BEAM_SIDES 4

/* A square ring of cells round the eye's, which is ring 0. */
typedef struct Ring {
    int number;
    double start[BEAM_SIDES]; /* nothing in it is less far along each side's axis */
} Ring;

typedef struct Beam {
    int side;
    float left, right; /* slopes: how far rightward for a unit along the side's axis, from about -1 to 1 */
    double range;
    Vec2 back;     /* the step, from left to right, of an edge that hides what is behind it; or zero */
    double moment; /* no less than the cross product of a point of that edge with `back` */
} Beam;

typedef struct BeamBlock {
    float side[PC_BLOCK], left[PC_BLOCK], right[PC_BLOCK], range[PC_BLOCK];
    float back_x[PC_BLOCK], back_y[PC_BLOCK], moment[PC_BLOCK];
} BeamBlock;

typedef struct Beams {
    ARRAY(BeamBlock) blocks;
    uint32_t count;
} Beams;

/* Empties the list, and makes room for `most` beams. False when memory runs out. */
static inline bool beams_begin(Beams *beams, Allocator *allocator, size_t most) {
    beams->count = 0;
    if (!ARRAY_RESERVE(allocator, beams->blocks, most / PC_BLOCK + 1)) return false;
    /* Lanes past the last beam are worked on too, so each must hold some beam. */
    for (; beams->blocks.count <= most / PC_BLOCK; beams->blocks.count++)
        PC_ZERO(beams->blocks.at[beams->blocks.count]);
    return true;
}

PC_INLINE void beams_put(Beams *beams, uint32_t index, Beam beam) {
    BeamBlock *block = &beams->blocks.at[index / PC_BLOCK];
    uint32_t lane = index % PC_BLOCK;
    block->side[lane] = (float)beam.side;
    block->left[lane] = beam.left;
    block->right[lane] = beam.right;
    block->range[lane] = (float)beam.range;
    block->back_x[lane] = (float)beam.back.x;
    block->back_y[lane] = (float)beam.back.y;
    block->moment[lane] = (float)beam.moment;
}

static inline Vec2 side_axis(int side) {
    static const Vec2 axes[BEAM_SIDES] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return axes[side % BEAM_SIDES];
}

#endif
