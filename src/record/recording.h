/* A recording keeps the last seconds of a world's updates, in the form that the replay page reads. It is a queue of
 * clips, each of which can be read without the others, so the oldest can be dropped. A frame is one recorded update.
 *
 * A recording counts frames and time for itself, since the world's clock can be turned back. */
#ifndef PERCEPTION_RECORD_RECORDING_H
#define PERCEPTION_RECORD_RECORDING_H

#include "record/labels.h"
#include "record/table.h"
#include "world/context.h"

#define FRAMES_PER_CLIP 128

/* Those before TABLE_COUNT hold a table per frame. src/page/recording.js lists the fields of each. */
typedef enum Track {
    TRACK_AGENTS,
    TRACK_LIGHTS,
    TRACK_CONTACTS,
    TRACK_LOOKS,
    TRACK_MEMORIES,
    TRACK_MOVERS, /* the obstacles that have changed since the clip began */
    TABLE_COUNT,
    TRACK_FRAMES = TABLE_COUNT,
    TRACK_EVENTS,
    TRACK_BEFORE, /* each mover as it was when the clip began */
    TRACK_GONE,   /* the shapes of the obstacles that were removed */
    TRACK_CELLS,  /* edits to tiles and terrain */
    TRACK_COUNT
} Track;

typedef struct LogLine {
    uint64_t frame;
    uint32_t order;    /* how many of the frame's events come before it */
    uint32_t text_end; /* in the clip's `log_text` */
} LogLine;

typedef struct Clip {
    struct Clip *next; /* the one after it in time */
    uint64_t first_frame;
    uint32_t frame_count;
    double times[FRAMES_PER_CLIP];
    ByteArray tracks[TRACK_COUNT];
    NameTable texts; /* what the tracks refer to by number */
    ARRAY(LogLine) log;
    ByteArray log_text;
} Clip;

/* An obstacle that has changed since the clip began. Its copy may since have given way to another. */
typedef struct Mover {
    uint64_t key;
    uint32_t index;
} Mover;

/* See record/obstacle_copies.h. */
typedef struct ObstacleCopies {
    ARRAY(struct ObstacleCopy *) by_index; /* NULL where there is none */
    ARRAY(Mover) movers;
    uint64_t keys_given;
    uint64_t edits_seen, cell_edits_seen; /* of the scene's log */
} ObstacleCopies;

/* What can replace the agents' knowledge between two updates, without any event. */
typedef enum Jump { JUMP_NONE, JUMP_RESTORE, JUMP_LOAD } Jump;

typedef struct Recording {
    struct Recording *next; /* of its world's */
    RecordMemory memory;
    double seconds;
    bool has_watch, is_stopped;
    bool was_cut_short; /* memory ran out, and what came before was dropped */
    IdArray watch;

    double now;
    uint64_t frame_count;
    Jump jump; /* the last since the last frame */
    Clip *oldest, *newest;
    RecordTable tables[TABLE_COUNT];
    ObstacleCopies obstacles;

    /* Scratch memory. */
    ByteArray text;
    IndexArray targets, watched_rows;
    SortItemArray sorted;
    ARRAY(int8_t) light_by_row; /* in hundredths, or -1 if no look has measured it in this update */
} Recording;

/* What the parts of a recording share while they record one update. */
typedef struct Capture {
    Recording *recording;
    RecordMemory *memory;
    Clip *clip;
    const Clip *clip_before; /* NULL unless this frame begins a clip, and is not the first */
    const World *world;
    Context *context;
    const Labels *labels;
} Capture;

/* NULL when memory runs out. `watch` is NULL for the default. */
Recording *pc_recording_create(Allocator *allocator, double seconds, const AgentId *watch, uint32_t watch_count);
void pc_recording_destroy(Recording *recording);

/* These two go around all that records one update. If memory runs out, the first may return false; the second must
 * still be called, and then drops everything so that the recording can begin again. */
bool pc_begin_frame(Capture *capture, double dt);
void pc_end_frame(const Capture *capture);

/* The first frame that is within the recording's window. */
uint64_t pc_first_kept_frame(const Recording *recording);

/* False when memory runs out, and then nothing is added. */
bool pc_add_log_line(Recording *recording, uint64_t frame, uint32_t order, Name text);

/* These give the number of a text in the clip, or 0 for a name that is absent. */
int64_t pc_text_number(const Capture *capture, Name text);
int64_t pc_label_number(const Capture *capture, LabelKind kind, Id id, uint32_t number);
int64_t pc_scratch_text_number(const Capture *capture); /* for the recording's `text`, which it then empties */

static inline int64_t *add_table_row(const Capture *capture, Track track, uint64_t first_key, uint64_t second_key) {
    return pc_table_add(&capture->recording->tables[track], capture->memory, first_key, second_key);
}

#endif
