#include "record/recording.h"

int64_t pc_text_number(const Capture *capture, Name text) {
    uint32_t number = 0;
    text.kind = 0;
    if (text.bytes && pc_name_table_intern(&capture->clip->texts, capture->memory->allocator, text, &number) != PC_OK)
        capture->memory->has_failed = true;
    return number;
}

int64_t pc_label_number(const Capture *capture, LabelKind kind, Id id, uint32_t number) {
    return pc_text_number(capture, capture->labels->find(capture->labels->user, kind, id, number));
}

int64_t pc_scratch_text_number(const Capture *capture) {
    ByteArray *scratch = &capture->recording->text;
    const Name text = {scratch->at, scratch->count, 0};
    scratch->count = 0;
    return pc_text_number(capture, text);
}
