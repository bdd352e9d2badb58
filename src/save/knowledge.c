#include "save/knowledge.h"

/* Returns the size of the block. With no `block`, it only measures. */
static uint64_t lay_out_knowledge(Knowledge *knowledge, char *block) {
    uint64_t used = 0;
#define LAY_OUT(array, Type)                                                                                           \
    ((array).at = block ? (Type *)(void *)(block + used) : NULL, (array).count = 0,                                    \
     used += ((uint64_t)(array).capacity * sizeof(Type) + sizeof(double) - 1) / sizeof(double) * sizeof(double))
    LAY_OUT(knowledge->name_bytes, char);
    LAY_OUT(knowledge->teams, SavedName);
    LAY_OUT(knowledge->names, SavedName);
    LAY_OUT(knowledge->agents, SavedAgent);
    LAY_OUT(knowledge->list, uint32_t);
    LAY_OUT(knowledge->sightings, SavedSighting);
    LAY_OUT(knowledge->team_sightings, SavedTeamSighting);
    LAY_OUT(knowledge->memories, SavedMemory);
    LAY_OUT(knowledge->noises, SavedNoise);
    LAY_OUT(knowledge->changes, SavedChange);
#undef LAY_OUT
    return used;
}

uint64_t pc_knowledge_bytes(const Knowledge *knowledge) {
    Knowledge copy = *knowledge;
    return lay_out_knowledge(&copy, NULL);
}

void pc_knowledge_use_block(Knowledge *knowledge, void *block) {
    memset(block, 0, (size_t)lay_out_knowledge(knowledge, (char *)block));
}
