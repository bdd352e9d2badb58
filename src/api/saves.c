#include "api/api.h"

#include "record/recorder.h"
#include "save/gather.h"
#include "save/load.h"
#include "world/validate.h"

void pc_world_size_knowledge(const World *world, uint32_t list_length, Knowledge *knowledge) {
    pc_size_knowledge(world, list_length, knowledge);
}

Status pc_world_save_knowledge(const World *world, Context *context, IdList agents, uint32_t first_unsent_event,
                               Knowledge *knowledge) {
    ListedAgents listed = {agents.at, agents.count, NULL, first_unsent_event};
    return memory_status(find_listed_slots(world, context, &listed) &&
                         pc_gather_knowledge(world, context, &listed, knowledge));
}

Status pc_world_load_knowledge(World *world, Context *context, IdList agents, uint32_t first_unsent_event,
                               Knowledge *knowledge, const ReleaseCallbacks *callbacks) {
    ListedAgents listed = {agents.at, agents.count, NULL, first_unsent_event};
    const bool is_loaded =
        find_listed_slots(world, context, &listed) &&
        pc_load_knowledge(world, context, &listed, knowledge, callbacks->noise_data, callbacks->user);
    if (is_loaded) pc_recorder_note_jump(world, JUMP_LOAD);
    pc_validate_world(world);
    return memory_status(is_loaded);
}
