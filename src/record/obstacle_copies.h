/* A level is too large to write into every clip. So a recording keeps one copy of each obstacle as it was at the last
 * update, and a clip says only what changed, and how it was before. The page works back from the copies. */
#ifndef PERCEPTION_RECORD_OBSTACLE_COPIES_H
#define PERCEPTION_RECORD_OBSTACLE_COPIES_H

#include "record/shape_copy.h"

enum {
    OBSTACLE_ROW_POSITION, /* three fields */
    OBSTACLE_ROW_TURN = OBSTACLE_ROW_POSITION + 3,
    OBSTACLE_ROW_IS_PRESENT,
    OBSTACLE_ROW_IS_ENABLED,
    OBSTACLE_ROW_HEIGHT,
    OBSTACLE_ROW_WIDTH_OR_RADIUS,
    OBSTACLE_ROW_DEPTH,
    OBSTACLE_ROW_OPACITY,
    OBSTACLE_ROW_LAYER,
    OBSTACLE_ROW_BLOCKING_SIDE,
    OBSTACLE_ROW_OWNER,
    OBSTACLE_ROW_WIDTH
};

typedef struct ObstacleCopy {
    uint64_t key; /* from 1. Unlike an obstacle's id or number, it is never given twice */
    ObstacleId id;
    uint64_t moved_in; /* one more than the first frame of the last clip that listed it as a mover */
    int64_t fields[OBSTACLE_ROW_WIDTH];
    bool has_name;
    ByteArray name;
    ShapeCopy shape;
} ObstacleCopy;

void pc_obstacle_copies_free(ObstacleCopies *copies, Allocator *allocator);

/* Brings the copies up to date from the scene's log of edits. */
void pc_record_obstacles(const Capture *capture);

/* 0 for an id that names nothing. */
uint64_t pc_obstacle_key(const Capture *capture, ObstacleId id);

#endif
