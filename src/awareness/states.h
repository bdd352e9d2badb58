/* How the level of a memory rises and falls, and the changes of state that this brings. Whoever changes a level must
 * first make room for those changes, with pc_memories_reserve. */
#ifndef PERCEPTION_AWARENESS_STATES_H
#define PERCEPTION_AWARENESS_STATES_H

#include "awareness/memory.h"

#define LEVEL_EPSILON 1e-9 /* so that ninety steps of 1/90 add up to 1 */

/* The state of a profile that has the name of the memory's, or else the one that its level has reached. */
uint32_t pc_state_to_adopt(const Awareness *awareness, const Memory *record);

/* Raises a memory to at least `level`. Unless the sense is sight, the memory moves to `position`. */
void pc_memory_perceive(Memories *memories, uint32_t memory, Sense sense, Vec3 position, double level);

/* Raises the level for `dt` of sight. Call before pc_memories_pass_time. */
static inline void memory_see(Memory *record, double strength, double dt) {
    double fill_time = record->awareness->fill_time;
    double level = fill_time > 0 ? record->level + strength * dt / fill_time : 1;
    record->level = level > 1 - LEVEL_EPSILON ? 1 : level;
    record->age = -dt; /* passing the time brings it to 0 */
    record->is_seen = true;
}

void pc_memories_pass_time(Memories *memories, double dt);

/* Ends the observer's memory of a target, or with no `target` all its memories. False when memory runs out. */
bool pc_memories_forget(Memories *memories, Allocator *allocator, const Agent *observer, const Agent *target);

/* Puts the changes from `first` on in order of observer and target. */
void pc_memories_sort_changes(Memories *memories, uint32_t first);

#endif
