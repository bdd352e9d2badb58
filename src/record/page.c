/* The recording goes in a <template>, with tracks in attributes and the game's texts in elements, all escaped. Nothing
 * of the game's goes into the script. */
#include "record/page.h"

#include "record/obstacle_copies.h"

typedef struct PageWriter {
    RecordMemory *memory;
    ByteArray *out;
} PageWriter;

static void put_markup(const PageWriter *page, const char *markup) {
    pc_put_bytes(page->memory, page->out, markup, strlen(markup));
}

/* The length of the UTF-8 character that the bytes start with, or 0 if they start with none. */
static size_t character_length(const uint8_t *bytes, size_t available) {
    const unsigned lead = bytes[0];
    if (lead < 0x80) return 1;
    const size_t length = lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
    if (length == 0 || length > available) return 0;
    const unsigned lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 2; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
    }
    return bytes[1] >= lowest && bytes[1] <= highest ? length : 0;
}

static const char *replacement_for(char character) {
    switch (character) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    default: return (uint8_t)character < ' ' || character == 0x7f ? " " : NULL;
    }
}

static void put_escaped(const PageWriter *page, const char *text, size_t length) {
    for (size_t at = 0; at < length;) {
        const size_t size = character_length((const uint8_t *)text + at, length - at);
        const char *replacement = size == 0 ? "\xef\xbf\xbd" : replacement_for(text[at]);
        if (replacement) {
            put_markup(page, replacement);
        } else {
            pc_put_bytes(page->memory, page->out, text + at, size);
        }
        at += size > 0 ? size : 1;
    }
}

static void put_paragraph(const PageWriter *page, const char *text, size_t length) {
    put_markup(page, "<p>");
    put_escaped(page, text, length);
    put_markup(page, "</p>");
}

static void put_log(const PageWriter *page, const Clip *clip, uint64_t first_frame) {
    for (uint32_t i = 0, start = 0; i < clip->log.count; start = clip->log.at[i++].text_end) {
        const LogLine *line = &clip->log.at[i];
        if (line->frame < first_frame) continue;
        put_markup(page, "<q data-at=\"");
        pc_put_count(page->memory, page->out, line->frame);
        pc_put_count(page->memory, page->out, line->order);
        put_markup(page, "\">");
        if (line->text_end > start) put_escaped(page, clip->log_text.at + start, line->text_end - start);
        put_markup(page, "</q>\n");
    }
}

static void put_clip(const PageWriter *page, const Clip *clip) {
    static const char *const names[TRACK_COUNT] = {"agents", "lights", "contacts", "looks", "memories", "movers",
                                                   "frames", "events", "before",   "gone",  "cells"};
    put_markup(page, "<section data-first=\"");
    pc_put_count(page->memory, page->out, clip->first_frame);
    for (int track = 0; track < TRACK_COUNT; track++) {
        put_markup(page, "\" data-");
        put_markup(page, names[track]);
        put_markup(page, "=\"");
        pc_put_bytes(page->memory, page->out, clip->tracks[track].at, clip->tracks[track].count);
    }
    put_markup(page, "\">");
    for (uint32_t number = 1; number <= clip->texts.ends.count; number++) {
        const Name text = pc_name_of_number(&clip->texts, number);
        put_paragraph(page, text.bytes, text.length);
    }
    put_markup(page, "</section>\n");
}

static void put_level(const PageWriter *page, const ObstacleCopies *copies) {
    uint64_t names = 0;
    put_markup(page, "<figure data-obstacles=\"");
    for (uint32_t index = 0; index < copies->by_index.count; index++) {
        const ObstacleCopy *copy = copies->by_index.at[index];
        if (!copy) continue;
        pc_put_count(page->memory, page->out, copy->key);
        pc_put_count(page->memory, page->out, copy->has_name ? ++names : 0);
        pc_write_shape_copy(&copy->shape, page->memory, page->out);
        for (int i = 0; i < OBSTACLE_ROW_WIDTH; i++) put_signed(page->memory, page->out, copy->fields[i]);
    }
    put_markup(page, "\">");
    for (uint32_t index = 0; index < copies->by_index.count; index++) {
        const ObstacleCopy *copy = copies->by_index.at[index];
        if (copy && copy->has_name) put_paragraph(page, copy->name.at, copy->name.count);
    }
    put_markup(page, "</figure>\n");
}

static void put_recording(const PageWriter *page, const Recording *recording, const World *world, const PageDef *def) {
    const uint64_t first_frame = pc_first_kept_frame(recording);
    const uint64_t settings[] = {first_frame, world->scene.axes, recording->has_watch, recording->was_cut_short};
    put_markup(page, "<template id=\"recording\" data-settings=\"");
    for (size_t i = 0; i < PC_COUNT(settings); i++) pc_put_count(page->memory, page->out, settings[i]);
    put_markup(page, "\" data-routes=\"");
    put_escaped(page, def->routes.bytes, def->routes.length);
    put_markup(page, "\">\n");
    put_level(page, &recording->obstacles);
    for (const Clip *clip = recording->oldest; clip; clip = clip->next) {
        if (clip->frame_count > 0) put_clip(page, clip);
        put_log(page, clip, first_frame);
    }
    put_markup(page, "</template>\n");
}

void pc_write_page(const Recording *recording, const World *world, const PageDef *def, RecordMemory *memory,
                   ByteArray *out) {
    const PageWriter page = {memory, out};
    for (const char *const *line = def->lines; *line; line++) {
        if (strstr(*line, "<!-- title -->")) {
            put_markup(&page, "<title>");
            put_escaped(&page, def->title.bytes, def->title.length);
            put_markup(&page, "</title>\n");
        } else if (strstr(*line, "<!-- recording -->")) {
            put_recording(&page, recording, world, def);
        } else {
            put_markup(&page, *line);
        }
    }
}
