/* A recording's copy of an obstacle's points, triangles or cells. src/page/level.js reads what it writes. */
#ifndef PERCEPTION_RECORD_SHAPE_COPY_H
#define PERCEPTION_RECORD_SHAPE_COPY_H

#include "record/recording.h"

/* All zeros is valid. */
typedef struct ShapeCopy {
    ByteArray text; /* all that never changes */
    int columns, rows;
    int stride;             /* of a large terrain, only every so many samples are kept */
    ByteArray tiles;        /* 1 for solid */
    ARRAY(int32_t) heights; /* in 64ths of the distance between kept samples */
} ShapeCopy;

void pc_shape_copy_free(ShapeCopy *copy, Allocator *allocator);

/* `copy` is all zeros. */
void pc_copy_shape(ShapeCopy *copy, RecordMemory *memory, const Obstacle *obstacle);

/* These copy one cell, or all, and note in the clip those that differ. `key` is that of the obstacle's copy. */
void pc_refresh_cell(const Capture *capture, ShapeCopy *copy, uint64_t key, const Obstacle *obstacle, int column,
                     int row);
void pc_refresh_cells(const Capture *capture, ShapeCopy *copy, uint64_t key, const Obstacle *obstacle);

void pc_write_shape_copy(const ShapeCopy *copy, RecordMemory *memory, ByteArray *out);

#endif
