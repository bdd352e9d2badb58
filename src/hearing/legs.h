/* What obstacles leave of a sound along one straight leg. */
#ifndef PERCEPTION_HEARING_LEGS_H
#define PERCEPTION_HEARING_LEGS_H

#include "hearing/sound.h"

#define WORK_PER_LEG 32

/* The product of the muffle of each stretch between two points, joins included. For one point given twice, that of the
 * solids around it. False when memory runs out. */
bool pc_leg_share(Sound *sound, const Vec3 *a, const Vec3 *b, double *share);

/* The same for a leg that touches no obstacle that muffles, so that only joins count. */
bool pc_clear_leg_share(Sound *sound, const Vec3 *a, const Vec3 *b, double *share);

/* An empty batch, whose lines are `blocked` by whatever muffles this hearing at all. NULL when memory runs out. */
LineBatch *pc_begin_legs(SoundScratch *scratch, Allocator *allocator, const Hearing *hearing);

/* There is room for it. The bodies are the indexes of obstacles that it passes through, or NO_INDEX. */
static inline void add_leg_line(LineBatch *lines, const Vec3 *from, const Vec3 *to, uint32_t body,
                                uint32_t other_body) {
    const uint32_t line = lines->count++;
    PC_ASSERT(line < LINES_AT_ONCE);
    lines->from[line] = from;
    lines->to[line] = to;
    lines->bodies[0][line] = body;
    lines->bodies[1][line] = other_body;
    lines->has_bodies |= body != NO_INDEX || other_body != NO_INDEX;
}

#endif
