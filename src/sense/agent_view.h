/* What an agent's vision covers on the level plane through its eye. */
#ifndef PERCEPTION_SENSE_AGENT_VIEW_H
#define PERCEPTION_SENSE_AGENT_VIEW_H

#include "view/viewpoint.h"
#include "sense/agent.h"

/* Adds the part of a zone that lies on that plane, if any does. The zone's range is finite. */
void pc_viewpoint_add_zone(Viewpoint *viewpoint, const Zone *zone, Vec3 forward);

#endif
