/* Looks for likely mistakes in how a world is set up. */
#ifndef PERCEPTION_WORLD_DIAGNOSE_H
#define PERCEPTION_WORLD_DIAGNOSE_H

#include "world/context.h"

/* Fills context->diagnoses. The scene has been flushed. False when memory runs out. */
bool pc_diagnose(const World *world, Context *context, const uint32_t *fog_teams, uint32_t fog_count);

#endif
