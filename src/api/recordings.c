#include "api/api.h"

#include "record/page.h"
#include "record/recorder.h"

Recording *pc_recording_new(World *world, double seconds, const AgentId *watch, uint32_t watch_count) {
    PC_ASSERT(seconds > 0);
    return pc_recorder_start(world, seconds, watch, watch_count);
}

void pc_recording_stop(World *world, Recording *recording) { pc_recorder_stop(world, recording); }
void pc_recording_free(World *world, Recording *recording) { pc_recorder_remove(world, recording); }

Status pc_recording_log(const World *world, Recording *recording, Name text, uint32_t event) {
    if (recording->is_stopped) return PC_OK;
    if (event == PC_NONE || recording->frame_count == 0)
        return memory_status(pc_add_log_line(recording, recording->frame_count, 0, text));
    const uint32_t first = world->recorder->first_event, order = event < first ? 0 : event - first + 1;
    return memory_status(pc_add_log_line(recording, recording->frame_count - 1, order, text));
}

Status pc_recording_page(const World *world, const Recording *recording, const PageDef *def, PageText *page) {
    RecordMemory memory = {&page->allocator, false};
    ByteArray text = {NULL, 0, 0};
    PC_ASSERT(!page->bytes);
    pc_write_page(recording, world, def, &memory, &text);
    page->bytes = text.at;
    page->length = text.count;
    page->capacity = text.capacity;
    return memory_status(!memory.has_failed);
}

void pc_page_free(PageText *page) {
    deallocate(&page->allocator, page->bytes, page->capacity);
    page->bytes = NULL;
}

void pc_obstacle_renamed(World *world, ObstacleId obstacle) { log_obstacle_edit(world->scene.edits, obstacle.index); }
