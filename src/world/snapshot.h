/* Snapshots: all that can affect a later answer, and no index. Agents and what they know are copied. The level is
 * shared: see world/edits.h. */
#ifndef PERCEPTION_WORLD_SNAPSHOT_H
#define PERCEPTION_WORLD_SNAPSHOT_H

#include "world/world.h"

typedef struct Snapshot Snapshot;

/* One that has not been taken yet. NULL when memory runs out. */
Snapshot *pc_snapshot_create(World *world);
void pc_snapshot_destroy(World *world, Snapshot *snapshot);

/* Each is false when memory runs out, with the world and the snapshot as they were. */
bool pc_take_snapshot(World *world, Snapshot *snapshot);
bool pc_prepare_to_restore(World *world, const Snapshot *snapshot);

/* Call straight after pc_prepare_to_restore. It cannot fail. */
void pc_restore_snapshot(World *world, const Snapshot *snapshot);

#endif
