/* Each entry is its frame within the clip, its kind, two agents, and what that kind adds. */
#include "record/timeline.h"

enum { ENTRY_NOISE = EVENT_KINDS, ENTRY_RESTORE, ENTRY_LOAD };

static void put_entry_count(const Capture *capture, uint64_t count) {
    pc_put_count(capture->memory, &capture->clip->tracks[TRACK_EVENTS], count);
}

/* With its name, since an agent that was removed earlier is in no table. */
static void put_entry_agent(const Capture *capture, AgentId id) {
    put_entry_count(capture, id.index != NO_INDEX ? agent_by_id(&capture->world->agents, id)->number : 0);
    put_entry_count(capture, (uint64_t)pc_label_number(capture, LABEL_AGENT, id, 0));
}

static void begin_entry(const Capture *capture, int kind, AgentId subject, AgentId target) {
    put_entry_count(capture, capture->clip->frame_count);
    put_entry_count(capture, (uint64_t)kind);
    put_entry_agent(capture, subject);
    put_entry_agent(capture, target);
}

/* The path goes from the ear back to the noise. */
static void record_hearing(const Capture *capture, const Event *event, const HeardNoise *heard) {
    const World *world = capture->world;
    const Noise *noise = &world->noises.at[heard->noise];
    ByteArray *out = &capture->clip->tracks[TRACK_EVENTS];
    begin_entry(capture, EVENT_HEAR, event->subject, noise->source);
    put_real(capture->memory, out, heard->arrival.distance);
    put_real(capture->memory, out, heard->arrival.path_length);
    put_real(capture->memory, out, heard->arrival.strength);
    put_entry_count(capture, heard->corner_count + 2);
    put_point(capture->memory, out, world->agents.rows.at[heard->listener].eye);
    for (uint32_t i = 0; i < heard->corner_count; i++)
        put_point(capture->memory, out, capture->context->hearing.corners.at[heard->first_corner + i]);
    put_point(capture->memory, out, noise->position);
}

void pc_record_timeline(const Capture *capture, uint32_t first_event) {
    const World *world = capture->world;
    const HearingScratch *hearing = &capture->context->hearing;
    const Jump jump = capture->recording->jump;
    if (jump != JUMP_NONE) begin_entry(capture, jump == JUMP_RESTORE ? ENTRY_RESTORE : ENTRY_LOAD, no_id(), no_id());
    for (uint32_t i = world->noises_heard; i < world->noises.count; i++) {
        const Noise *noise = &world->noises.at[i];
        begin_entry(capture, ENTRY_NOISE, no_id(), noise->source);
        put_point(capture->memory, &capture->clip->tracks[TRACK_EVENTS], noise->position);
        put_real(capture->memory, &capture->clip->tracks[TRACK_EVENTS], noise->range);
    }
    for (uint32_t i = first_event, heard = 0; i < world->events.count; i++) {
        const Event *event = &world->events.at[i];
        if (event->kind == EVENT_HEAR) {
            PC_ASSERT(heard < hearing->heard.count);
            record_hearing(capture, event, &hearing->heard.at[heard++]);
        } else if (event->kind == EVENT_HIDE || event->kind == EVENT_REVEAL) {
            begin_entry(capture, event->kind, no_id(), event->subject);
            put_entry_count(capture, (uint64_t)pc_label_number(capture, LABEL_TEAM, no_id(), event->as.team));
        } else {
            begin_entry(capture, event->kind, event->subject, event->target);
        }
        if (event->kind != EVENT_STATE) continue;
        put_entry_count(capture, (uint64_t)pc_label_number(capture, LABEL_LAYER, no_id(), event->as.state.new_name));
        put_entry_count(capture, (uint64_t)pc_label_number(capture, LABEL_LAYER, no_id(), event->as.state.old_name));
    }
}
