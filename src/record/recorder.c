#include "record/recorder.h"

#include "record/looks.h"
#include "record/obstacle_copies.h"
#include "record/states.h"
#include "record/timeline.h"
#include "world/update.h"

Recording *pc_recorder_start(World *world, double seconds, const AgentId *watch, uint32_t watch_count) {
    if (!world->recorder) {
        world->recorder = (Recorder *)allocate(&world->allocator, sizeof(Recorder));
        if (!world->recorder) return NULL;
        PC_ZERO(*world->recorder);
    }
    Recording *recording = pc_recording_create(&world->allocator, seconds, watch, watch_count);
    if (!recording) return NULL;
    recording->next = world->recorder->recordings;
    world->recorder->recordings = recording;
    world->scene.edits = &world->recorder->edits;
    world->wants_events = true;
    return recording;
}

void pc_recorder_stop(World *world, Recording *recording) {
    recording->is_stopped = true;
    for (const Recording *other = world->recorder->recordings; other; other = other->next) {
        if (!other->is_stopped) return;
    }
    world->scene.edits = NULL;
}

void pc_recorder_remove(World *world, Recording *recording) {
    pc_recorder_stop(world, recording);
    Recording **link = &world->recorder->recordings;
    while (*link != recording) link = &(*link)->next;
    *link = recording->next;
    pc_recording_destroy(recording);
}

void pc_recorder_note_jump(World *world, Jump jump) {
    if (!world->recorder) return;
    for (Recording *recording = world->recorder->recordings; recording; recording = recording->next)
        recording->jump = jump;
}

void pc_recorder_free(World *world) {
    if (!world->recorder) return;
    while (world->recorder->recordings) pc_recorder_remove(world, world->recorder->recordings);
    ARRAY_FREE(&world->allocator, world->recorder->answers.list);
    deallocate(&world->allocator, world->recorder, sizeof *world->recorder);
    world->recorder = NULL;
}

typedef struct RecordedUpdate {
    World *world;
    Context *context;
    const Labels *labels;
    double dt;
} RecordedUpdate;

static Capture capture_for(const RecordedUpdate *update, Recording *recording) {
    const Capture capture = {recording,     &recording->memory, recording->newest, NULL,
                             update->world, update->context,    update->labels};
    return capture;
}

static void record_before_commit(void *user) {
    const RecordedUpdate *update = (const RecordedUpdate *)user;
    Recorder *recorder = update->world->recorder;
    const Callbacks repeating = pc_repeat_answers(&recorder->answers);
    recorder->first_event = update->world->events.count;
    for (Recording *recording = recorder->recordings; recording; recording = recording->next) {
        if (recording->is_stopped) continue;
        Capture capture = capture_for(update, recording);
        recording->memory.has_failed = recorder->answers.is_incomplete;
        if (pc_begin_frame(&capture, update->dt)) pc_record_obstacles(&capture);
        if (!recording->memory.has_failed) pc_record_looks(&capture, &recorder->answers, &repeating);
    }
}

static void record_after_commit(void *user) {
    const RecordedUpdate *update = (const RecordedUpdate *)user;
    const Recorder *recorder = update->world->recorder;
    for (Recording *recording = recorder->recordings; recording; recording = recording->next) {
        if (recording->is_stopped) continue;
        const Capture capture = capture_for(update, recording);
        if (!recording->memory.has_failed) {
            pc_record_states(&capture);
            pc_record_timeline(&capture, recorder->first_event);
        }
        pc_end_frame(&capture);
    }
}

bool pc_update_and_record(World *world, Context *context, const Callbacks *callbacks, const Labels *labels, double dt,
                          uint32_t budget) {
    const Callbacks noting = pc_note_answers(&world->recorder->answers, &world->allocator, callbacks);
    RecordedUpdate update = {world, context, labels, dt};
    const UpdateHooks hooks = {record_before_commit, record_after_commit, &update};
    return pc_update_world(world, context, &noting, &hooks, dt, budget);
}
