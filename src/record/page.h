/* Writes the replay page: its fixed lines, with a title and a recording in place of two of them. */
#ifndef PERCEPTION_RECORD_PAGE_H
#define PERCEPTION_RECORD_PAGE_H

#include "record/page_def.h"
#include "record/recording.h"

/* Appends to `out`. If memory runs out, `memory` says so. */
void pc_write_page(const Recording *recording, const World *world, const PageDef *def, RecordMemory *memory,
                   ByteArray *out);

#endif
