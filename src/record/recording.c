#include "record/recording.h"

#include "record/looks.h"
#include "record/obstacle_copies.h"
#include "record/states.h"

#define CLIPS_PER_WINDOW 4          /* at least, so that little is kept from before the window */
#define MOST_FRAMES_PER_SECOND 1000 /* of the window, so that updates with a `dt` of 0 cannot fill memory */
#define LONGEST_STEP 1e6            /* seconds; a longer one is shown as this */

static void shape_table(RecordTable *table, uint32_t width, uint32_t smooth_count) {
    PC_ASSERT(smooth_count <= width && width <= MOST_FIELDS);
    table->width = width;
    table->smooth_count = smooth_count;
}

Recording *pc_recording_create(Allocator *allocator, double seconds, const AgentId *watch, uint32_t watch_count) {
    Recording *recording = (Recording *)allocate(allocator, sizeof(Recording));
    if (!recording) return NULL;
    PC_ZERO(*recording);
    recording->memory.allocator = allocator;
    recording->seconds = seconds;
    recording->has_watch = watch != NULL;
    shape_table(&recording->tables[TRACK_AGENTS], AGENT_ROW_WIDTH, AGENT_ROW_LIGHT + 1);
    shape_table(&recording->tables[TRACK_LIGHTS], LIGHT_ROW_WIDTH, LIGHT_ROW_BRIGHTNESS);
    shape_table(&recording->tables[TRACK_LOOKS], LOOK_ROW_WIDTH, LOOK_ROW_SENTENCE);
    shape_table(&recording->tables[TRACK_MEMORIES], MEMORY_ROW_WIDTH, MEMORY_ROW_STATE);
    shape_table(&recording->tables[TRACK_MOVERS], OBSTACLE_ROW_WIDTH, OBSTACLE_ROW_IS_PRESENT);
    if (!ARRAY_RESERVE(allocator, recording->watch, watch_count)) {
        pc_recording_destroy(recording);
        return NULL;
    }
    for (uint32_t i = 0; watch && i < watch_count; i++) ARRAY_PUT(recording->watch, watch[i]);
    return recording;
}

static void drop_oldest_clip(Recording *recording) {
    Allocator *allocator = recording->memory.allocator;
    Clip *clip = recording->oldest;
    recording->oldest = clip->next;
    for (int track = 0; track < TRACK_COUNT; track++) ARRAY_FREE(allocator, clip->tracks[track]);
    pc_name_table_free(&clip->texts, allocator);
    ARRAY_FREE(allocator, clip->log);
    ARRAY_FREE(allocator, clip->log_text);
    deallocate(allocator, clip, sizeof *clip);
}

static void drop_all_frames(Recording *recording) {
    Allocator *allocator = recording->memory.allocator;
    while (recording->oldest) drop_oldest_clip(recording);
    recording->newest = NULL;
    for (int table = 0; table < TABLE_COUNT; table++) pc_table_free(&recording->tables[table], allocator);
    pc_obstacle_copies_free(&recording->obstacles, allocator);
    ARRAY_FREE(allocator, recording->text);
    ARRAY_FREE(allocator, recording->targets);
    ARRAY_FREE(allocator, recording->watched_rows);
    ARRAY_FREE(allocator, recording->sorted);
    ARRAY_FREE(allocator, recording->light_by_row);
}

void pc_recording_destroy(Recording *recording) {
    drop_all_frames(recording);
    ARRAY_FREE(recording->memory.allocator, recording->watch);
    deallocate(recording->memory.allocator, recording, sizeof *recording);
}

/* False when memory runs out. */
static bool start_clip(Recording *recording) {
    Clip *clip = (Clip *)allocate(recording->memory.allocator, sizeof(Clip));
    if (!clip) return false;
    PC_ZERO(*clip);
    clip->first_frame = recording->frame_count;
    *(recording->newest ? &recording->newest->next : &recording->oldest) = clip;
    recording->newest = clip;
    return true;
}

static bool is_full(const Recording *recording, const Clip *clip) {
    return clip->frame_count == FRAMES_PER_CLIP ||
           (clip->frame_count > 0 && recording->now - clip->times[0] > recording->seconds / CLIPS_PER_WINDOW);
}

bool pc_begin_frame(Capture *capture, double dt) {
    Recording *recording = capture->recording;
    recording->now += minimum(dt, LONGEST_STEP);
    capture->clip_before = recording->newest && is_full(recording, recording->newest) ? recording->newest : NULL;
    if ((!recording->newest || capture->clip_before) && !start_clip(recording)) {
        recording->memory.has_failed = true;
        return false;
    }
    capture->clip = recording->newest;
    ByteArray *frames = &capture->clip->tracks[TRACK_FRAMES];
    pc_put_count(capture->memory, frames, (uint64_t)fixed_code(recording->now, 1e6));
    pc_put_count(capture->memory, frames, (uint64_t)fixed_code(capture->world->lights.ambient, 1e3));
    return true;
}

static bool is_before_window(const Recording *recording, const Clip *clip, uint32_t frame) {
    const double later_frames = (double)(recording->frame_count - 1 - (clip->first_frame + frame));
    return recording->now - clip->times[frame] > recording->seconds + PC_TIME_EPSILON ||
           later_frames > maximum(recording->seconds, 1) * MOST_FRAMES_PER_SECOND;
}

void pc_end_frame(const Capture *capture) {
    Recording *recording = capture->recording;
    Clip *clip = capture->clip;
    recording->frame_count++;
    recording->jump = JUMP_NONE;
    for (int track = 0; track < TABLE_COUNT && !recording->memory.has_failed; track++)
        pc_table_write(&recording->tables[track], capture->memory, &clip->tracks[track], clip->frame_count == 0);
    if (recording->memory.has_failed) {
        drop_all_frames(recording);
        recording->memory.has_failed = false;
        recording->was_cut_short = true;
        return;
    }
    clip->times[clip->frame_count++] = recording->now;
    /* A clip may hold log lines for the first frame of the next, so it stays for as long as that frame does. */
    while (recording->oldest->next && is_before_window(recording, recording->oldest->next, 0)) {
        drop_oldest_clip(recording);
        recording->was_cut_short = false;
    }
}

uint64_t pc_first_kept_frame(const Recording *recording) {
    for (const Clip *clip = recording->oldest; clip; clip = clip->next) {
        for (uint32_t frame = 0; frame < clip->frame_count; frame++) {
            if (!is_before_window(recording, clip, frame)) return clip->first_frame + frame;
        }
    }
    return recording->frame_count;
}

bool pc_add_log_line(Recording *recording, uint64_t frame, uint32_t order, Name text) {
    Allocator *allocator = recording->memory.allocator;
    if (!recording->newest && !start_clip(recording)) return false;
    Clip *clip = recording->newest;
    if (!ARRAY_RESERVE_MORE(allocator, clip->log, 1) || !ARRAY_RESERVE_MORE(allocator, clip->log_text, text.length))
        return false;
    pc_put_bytes(&recording->memory, &clip->log_text, text.bytes, text.length);
    const LogLine line = {frame, order, clip->log_text.count};
    ARRAY_PUT(clip->log, line);
    return true;
}
