/* Finds agents whose eye is deep inside a solid, as a unit in a building is. A search that goes on until something is
 * seen would otherwise test every line to or from such an agent. It is only a shortcut: those lines are all blocked. */
#ifndef PERCEPTION_SIGHT_ENCLOSURES_H
#define PERCEPTION_SIGHT_ENCLOSURES_H

#include "scene/query_box.h"
#include "sight/narrow_phase.h"

/* All zeros is valid. Set the count of `by_row` to 0 whenever anything has moved. */
typedef struct Enclosures {
    IndexArray by_row; /* the index of the solid, NO_INDEX for none, or PC_NONE if that is not yet known */
    ObstacleList nearby;
} Enclosures;

void pc_enclosures_free(Enclosures *enclosures, Allocator *allocator);

/* True only if a solid surely blocks every line from the observer, or every line from it to the target. False proves
 * nothing, and is also the answer when memory runs out. */
bool pc_is_blinded_by_solid(const SightQuery *query, Enclosures *enclosures, uint32_t observer);
bool pc_is_hidden_in_solid(const SightQuery *query, Enclosures *enclosures, uint32_t observer, uint32_t target);

#endif
