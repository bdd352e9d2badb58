/* What obstacles leave of a sound along one straight leg. */
#ifndef PERCEPTION_HEARING_LEGS_H
#define PERCEPTION_HEARING_LEGS_H

#include "hearing/sound.h"

/* The product of the muffle of each stretch between two points, joins included. For one point given twice, that of the
 * solids around it. False when memory runs out. */
bool pc_leg_share(Sound *sound, const Vec3 *a, const Vec3 *b, double *share);

#endif
