#include "record/states.h"

#include "record/looks.h"
#include "record/obstacle_copies.h"

#define STEPS_PER_DEGREE 1e5
#define FIRST_KEY_WITH_NO_TARGET ((uint64_t)1 << 40) /* of a memory; one with a target has that agent's number */

enum { FLAG_ENABLED = 1, FLAG_REMOVED = 2, FLAG_HEARS = 4, FLAG_WATCHED = 8 };

static void set_pose_codes(int64_t *row, Vec3 position, Vec3 forward) {
    row[POSE_ROW_X] = real_code(position.x);
    row[POSE_ROW_Y] = real_code(position.y);
    row[POSE_ROW_Z] = real_code(position.z);
    row[POSE_ROW_AZIMUTH] = fixed_code(pc_atan2(forward.y, forward.x), STEPS_PER_DEGREE);
    if (forward.z != 0)
        row[POSE_ROW_ELEVATION] = fixed_code(pc_atan2(forward.z, v2_length(v3_xy(forward))), STEPS_PER_DEGREE);
}

/* 0 for every layer, or else one more than their count, and then each. */
static void put_layer_list(RecordMemory *memory, ByteArray *out, const Layers *layers) {
    pc_put_count(memory, out, layers->limited ? layers->count + 1 : 0);
    for (uint32_t i = 0; layers->limited && i < layers->count; i++) pc_put_count(memory, out, layers->ids[i]);
}

static int64_t describe_vision(const Capture *capture, const Vision *vision) {
    RecordMemory *memory = capture->memory;
    ByteArray *text = &capture->recording->text;
    if (!vision) return 0;
    put_real(memory, text, vision->reach);
    put_real(memory, text, vision->interval);
    pc_put_count(memory, text, vision->allies);
    pc_put_count(memory, text, vision->ignore_height);
    put_layer_list(memory, text, &vision->blocked_by);
    for (uint32_t i = 0; i < vision->zone_count; i++) {
        put_real(memory, text, vision->zones[i].range);
        put_real(memory, text, vision->zones[i].fov);
        put_real(memory, text, vision->zones[i].vertical_fov);
    }
    return pc_scratch_text_number(capture);
}

static int64_t describe_awareness(const Capture *capture, const Awareness *awareness) {
    ByteArray *text = &capture->recording->text;
    if (!awareness) return 0;
    for (uint32_t i = 0; i < awareness->state_count; i++) {
        const AlertState *state = &awareness->states[i];
        pc_put_count(capture->memory, text, (uint64_t)pc_label_number(capture, LABEL_LAYER, no_id(), state->name));
        put_real(capture->memory, text, state->threshold);
    }
    return pc_scratch_text_number(capture);
}

static int64_t describe_ignored(const Capture *capture, const Agent *agent) {
    const ObstacleId *ignored = ignored_by(&capture->world->agents, agent);
    if (!ignored || ignored->index == NO_INDEX) return 0;
    for (; ignored->index != NO_INDEX; ignored++)
        pc_put_count(capture->memory, &capture->recording->text, pc_obstacle_key(capture, *ignored));
    return pc_scratch_text_number(capture);
}

/* For an agent that has not looked in this update. */
static int64_t frame_of_last_look(Recording *recording, const Agent *agent) {
    const TableRow *last = pc_table_seek(&recording->tables[TRACK_AGENTS], agent->number);
    if (!last || last->key[0] != agent->number || recording->jump != JUMP_NONE) return -1;
    const int64_t noted = last->fields[AGENT_ROW_LAST_LOOK];
    return noted == 0 ? (int64_t)recording->frame_count : noted;
}

static void record_agents(const Capture *capture) {
    Recording *recording = capture->recording;
    const AgentTable *agents = &capture->world->agents;
    const IndexArray *watched = &recording->watched_rows;
    const Vision *vision = NULL;
    const Awareness *awareness = NULL;
    int64_t vision_text = 0, awareness_text = 0; /* neighbours mostly share their profiles */
    for (uint32_t at = 0, due_cursor = 0, watch_cursor = 0; at < agents->rows.count; at++) {
        const Agent *agent = &agents->rows.at[at];
        if (agent->index == NO_INDEX) continue;
        if (agent->vision != vision) vision_text = describe_vision(capture, vision = agent->vision);
        if (agent->awareness != awareness) awareness_text = describe_awareness(capture, awareness = agent->awareness);
        while (watch_cursor < watched->count && watched->at[watch_cursor] < at) watch_cursor++;
        const bool is_watched = watch_cursor < watched->count && watched->at[watch_cursor] == at;

        int64_t *row = add_table_row(capture, TRACK_AGENTS, agent->number, 0);
        set_pose_codes(row, agent->eye, agent->forward);
        row[AGENT_ROW_LIGHT] = (int64_t)recording->light_by_row.at[at];
        if (agent_is_observer(agent) && !has_just_looked(capture, at, &due_cursor))
            row[AGENT_ROW_LAST_LOOK] = frame_of_last_look(recording, agent);
        row[AGENT_ROW_FLAGS] = (agent->enabled ? FLAG_ENABLED : 0) | (agent->removed ? FLAG_REMOVED : 0) |
                               (agent->hearing ? FLAG_HEARS : 0) | (is_watched ? FLAG_WATCHED : 0);
        row[AGENT_ROW_NAME] = pc_label_number(capture, LABEL_AGENT, agent_id(agents, agent), 0);
        row[AGENT_ROW_VISION] = vision_text;
        row[AGENT_ROW_AWARENESS] = awareness_text;
        row[AGENT_ROW_IGNORED] = describe_ignored(capture, agent);
        row[AGENT_ROW_TEAM] = agent->team;
    }
}

static void record_lights(const Capture *capture) {
    const World *world = capture->world;
    for (uint32_t index = 1; index < world->lights.slots.count; index++) {
        const Light *light = &world->lights.slots.at[index];
        const LightDef *def = &light->def;
        if (!light_is_present(light)) continue;
        int64_t *row = add_table_row(capture, TRACK_LIGHTS, index, light->number);
        set_pose_codes(row, def->position, def->forward);
        row[LIGHT_ROW_BRIGHTNESS] = real_code(def->brightness);
        row[LIGHT_ROW_RANGE] = real_code(def->range);
        row[LIGHT_ROW_FAR_GAIN] = real_code(def->far_gain);
        row[LIGHT_ROW_FOV] = real_code(def->fov);
        row[LIGHT_ROW_VERTICAL_FOV] = real_code(def->vertical_fov);
        row[LIGHT_ROW_IS_ON] = def->enabled && !light->is_agent_inactive;
        if (id_pool_has(&world->agents.ids, def->follows))
            row[LIGHT_ROW_FOLLOWS] = (int64_t)agent_by_id(&world->agents, def->follows)->number;
        row[LIGHT_ROW_NAME] = pc_label_number(capture, LABEL_LIGHT, id_pool_at(&world->lights.ids, index), 0);
        if (!def->blocked_by.limited) continue;
        put_layer_list(capture->memory, &capture->recording->text, &def->blocked_by);
        row[LIGHT_ROW_BLOCKED_BY] = pc_scratch_text_number(capture);
    }
}

static void record_memories_of(const Capture *capture, const Agent *observer) {
    const Memories *memories = &capture->world->memories;
    SortItemArray *sorted = &capture->recording->sorted;
    sorted->count = 0;
    for (uint32_t at = observer->first_memory; at != NO_MEMORY; at = memories->details.at[at].next) {
        const MemoryDetail *detail = &memories->details.at[at];
        const uint64_t key = detail->target != NO_INDEX
                                 ? agent_at(memories->agents, detail->target)->number
                                 : FIRST_KEY_WITH_NO_TARGET + detail->order % FIRST_KEY_WITH_NO_TARGET;
        RECORD_PUSH(capture->memory, *sorted, sort_item(0, key, &memories->records.at[at]));
    }
    sort_items(sorted->at, sorted->count);
    for (uint32_t i = 0; i < sorted->count; i++) {
        const MemoryCopy memory =
            pc_memory_copy(memories, (uint32_t)((const Memory *)sorted->at[i].item - memories->records.at));
        int64_t *row = add_table_row(capture, TRACK_MEMORIES, observer->number, sorted->at[i].serial);
        row[MEMORY_ROW_LEVEL] = fixed_code(memory.level, 1e3);
        set_point_codes(row + MEMORY_ROW_POSITION, memory.position);
        row[MEMORY_ROW_PERCEIVED_AT] = fixed_code(capture->recording->now - memory.age, 100);
        row[MEMORY_ROW_STATE] = pc_label_number(capture, LABEL_LAYER, no_id(), memory.state);
        row[MEMORY_ROW_SENSE] = memory.sense;
        row[MEMORY_ROW_TARGET_NAME] = pc_label_number(capture, LABEL_AGENT, memory.target, 0);
    }
}

void pc_record_states(const Capture *capture) {
    const AgentTable *agents = &capture->world->agents;
    record_agents(capture);
    record_lights(capture);
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        if (agents->rows.at[row].index != NO_INDEX) record_memories_of(capture, &agents->rows.at[row]);
    }
}
