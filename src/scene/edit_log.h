/* Which obstacles have changed lately, for a recording. It has a fixed size, so that noting a change cannot fail. A
 * reader that has fallen too far behind looks at every obstacle instead. */
#ifndef PERCEPTION_SCENE_EDIT_LOG_H
#define PERCEPTION_SCENE_EDIT_LOG_H

#include "base/config.h"

#define EDITS_KEPT 2048

typedef struct ObstacleEdit {
    uint32_t index;
    int column, row; /* of a tile or a terrain's sample; -1 for any other change */
} ObstacleEdit;

typedef struct EditLog {
    uint64_t count, cell_count;      /* of all changes so far, and of those to cells */
    ObstacleEdit recent[EDITS_KEPT]; /* change n is at n % EDITS_KEPT */
} EditLog;

/* `log` may be NULL. */
static inline void log_cell_edit(EditLog *log, uint32_t index, int column, int row) {
    if (!log) return;
    const ObstacleEdit change = {index, column, row};
    log->recent[log->count++ % EDITS_KEPT] = change;
    log->cell_count += column >= 0;
}

/* It may be called for an obstacle that turns out not to change. */
static inline void log_obstacle_edit(EditLog *log, uint32_t index) { log_cell_edit(log, index, -1, -1); }

#endif
