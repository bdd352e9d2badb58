/* The text of saved knowledge, as docs/saving.md describes it. Every later release must read what this one writes. */
#ifndef PERCEPTION_SAVE_FORMAT_H
#define PERCEPTION_SAVE_FORMAT_H

#include "base/text.h"
#include "save/knowledge.h"

#define SAVE_VERSION 1

typedef enum SaveProblem { SAVE_OK, SAVE_IS_SOMETHING_ELSE, SAVE_IS_NEWER, SAVE_IS_DAMAGED } SaveProblem;

/* The part of a text that has not been read yet. */
typedef struct SaveReader {
    const char *at, *end;
    uint64_t version;
} SaveReader;

void pc_write_save(Knowledge *knowledge, const TextSink *sink);

/* Reading takes two steps. The first checks the version and the checksum, and sets the capacities of the arrays, to no
 * more than a text of this length could fill. The host then gives them a block. The second checks every number. */
SaveProblem pc_begin_reading_save(SaveReader *reader, const char *text, size_t length, Knowledge *knowledge);
SaveProblem pc_finish_reading_save(const SaveReader *reader, Knowledge *knowledge);

#endif
