/* A world's recordings, and the update that feeds them. */
#ifndef PERCEPTION_RECORD_RECORDER_H
#define PERCEPTION_RECORD_RECORDER_H

#include "record/answers.h"
#include "record/recording.h"

/* A world gets one with its first recording, and keeps it: a recording may be freed in the middle of an update. */
typedef struct Recorder {
    Recording *recordings; /* the first of a list, stopped ones included */
    Answers answers;
    EditLog edits;
    uint32_t first_event; /* of the last update, among those that wait to be sent */
} Recorder;

/* NULL when memory runs out. `watch` is NULL for the default. */
Recording *pc_recorder_start(World *world, double seconds, const AgentId *watch, uint32_t watch_count);
void pc_recorder_stop(World *world, Recording *recording);
void pc_recorder_remove(World *world, Recording *recording);

/* Marks the next frame of each recording. The world need not have any. */
void pc_recorder_note_jump(World *world, Jump jump);

/* Frees the world's recorder, if it has one, with all its recordings. */
void pc_recorder_free(World *world);

/* The scene keeps a log of edits for just as long as some recording has not been stopped. */
static inline bool is_being_recorded(const World *world) { return world->scene.edits != NULL; }

/* As pc_update_world. A lack of memory for recording does not fail the update. */
bool pc_update_and_record(World *world, Context *context, const Callbacks *callbacks, const Labels *labels, double dt,
                          uint32_t budget);

#endif
