#include "api/api.h"

#include "record/recorder.h"
#include "world/checksum.h"
#include "world/snapshot.h"
#include "world/validate.h"

Status pc_world_snapshot(World *world, Snapshot **snapshot) {
    if (*snapshot) return memory_status(pc_take_snapshot(world, *snapshot));
    Snapshot *fresh = pc_snapshot_create(world);
    if (fresh && pc_take_snapshot(world, fresh)) {
        *snapshot = fresh;
    } else if (fresh) {
        pc_snapshot_destroy(world, fresh);
    }
    return memory_status(*snapshot != NULL);
}

void pc_snapshot_free(World *world, Snapshot *snapshot) { pc_snapshot_destroy(world, snapshot); }

Status pc_world_prepare_restore(World *world, const Snapshot *snapshot) {
    return memory_status(pc_prepare_to_restore(world, snapshot));
}

void pc_world_restore(World *world, const Snapshot *snapshot) {
    pc_restore_snapshot(world, snapshot);
    pc_recorder_note_jump(world, JUMP_RESTORE);
    pc_validate_world(world);
}

Status pc_world_checksum(World *world, uint64_t *checksum) {
    return memory_status(pc_compute_checksum(world, checksum));
}

IndexList pc_world_unreleased_agents(const World *world) {
    IndexList agents = {world->pending_release.at, world->pending_release.count};
    return agents;
}

NoiseList pc_world_noises(const World *world) {
    NoiseList noises = {world->noises.at, world->noises.count};
    return noises;
}
