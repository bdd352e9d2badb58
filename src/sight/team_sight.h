/* team_sees_all: finds what each team would see if its observers had no max_targets, interval or budget. */
#ifndef PERCEPTION_SIGHT_TEAM_SIGHT_H
#define PERCEPTION_SIGHT_TEAM_SIGHT_H

#include "sight/sight_pass.h"

/* Fills scratch->teams.witnesses. The due observers have looked, and `next` holds only their contacts, sorted. False
 * when memory runs out. */
bool pc_look_for_teams(const SightPass *pass);

#endif
