/* The looking half of an update. */
#ifndef PERCEPTION_SENSE_SURVEY_H
#define PERCEPTION_SENSE_SURVEY_H

#include "sense/look.h"

/* Fills contacts.next: what the observers in world->shift see now, and what the others saw last that is still there.
 * Changes only scratch space. False when memory runs out. */
bool pc_survey(World *world, const Host *host);

#endif
