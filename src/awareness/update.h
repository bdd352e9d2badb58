/* The part of an update in which agents remember what they have seen and heard. */
#ifndef PERCEPTION_AWARENESS_UPDATE_H
#define PERCEPTION_AWARENESS_UPDATE_H

#include "awareness/memory.h"
#include "hearing/hearing.h"
#include "sight/contacts.h"
#include "sight/schedule.h"

/* What one update has perceived. */
typedef struct Perceived {
    ContactArray *contacts; /* sorted; each gets the number of its memory */
    const ObserverList *due;
    const NoiseArray *noises;
    const HeardNoise *heard;
    uint32_t heard_count;
} Perceived;

/* Makes room for all that the update can bring. `most_states` is that of any agent's profile. Gives the most changes of
 * state that will then be waiting. False when memory runs out. */
bool pc_awareness_reserve(Memories *memories, Allocator *allocator, const Perceived *perceived, uint32_t most_states,
                          size_t *changes);

/* `contacts` are those that `perceived` lists, which the update has committed. It cannot fail. */
void pc_awareness_update(Memories *memories, const Perceived *perceived, const Contacts *contacts, double now,
                         double dt);

#endif
