#include "record/obstacle_copies.h"

#include "shape/circle_sphere.h"
#include "shape/prism.h"

static void free_obstacle_copy(ObstacleCopy *copy, Allocator *allocator) {
    if (!copy) return;
    ARRAY_FREE(allocator, copy->name);
    pc_shape_copy_free(&copy->shape, allocator);
    deallocate(allocator, copy, sizeof *copy);
}

void pc_obstacle_copies_free(ObstacleCopies *copies, Allocator *allocator) {
    for (uint32_t index = 0; index < copies->by_index.count; index++)
        free_obstacle_copy(copies->by_index.at[index], allocator);
    ARRAY_FREE(allocator, copies->by_index);
    ARRAY_FREE(allocator, copies->movers);
}

uint64_t pc_obstacle_key(const Capture *capture, ObstacleId id) {
    const ObstacleCopies *copies = &capture->recording->obstacles;
    const ObstacleCopy *copy = id.index < copies->by_index.count ? copies->by_index.at[id.index] : NULL;
    return copy && id_equal(copy->id, id) ? copy->key : 0;
}

/* NULL if the slot is free, or its obstacle has been removed. */
static const Obstacle *obstacle_in_slot(const ObstaclePool *pool, uint32_t index) {
    if (index >= pool->ids.slots.count || pool->ids.slots.at[index].generation % 2 == 0) return NULL;
    return obstacle_at(pool, index)->removed ? NULL : obstacle_at(pool, index);
}

static void read_obstacle_row(const World *world, const Obstacle *obstacle, int64_t *row) {
    const Shape *shape = obstacle_shape(obstacle);
    const ShapeKind kind = shape->type->kind;
    Vec2 size = kind == SHAPE_BOX ? prism_points((const Prism *)shape)[0] : v2(0, 0);
    if (kind == SHAPE_CIRCLE || kind == SHAPE_SPHERE) size.x = ((const Round *)shape)->radius;
    set_point_codes(row + OBSTACLE_ROW_POSITION, shape->position);
    row[OBSTACLE_ROW_TURN] = fixed_code(pc_wrap_degrees(obstacle->heading * axes_heading_sign(world->scene.axes)), 1e3);
    row[OBSTACLE_ROW_IS_PRESENT] = 1;
    row[OBSTACLE_ROW_IS_ENABLED] = obstacle->enabled;
    row[OBSTACLE_ROW_HEIGHT] = real_code(shape->height);
    row[OBSTACLE_ROW_WIDTH_OR_RADIUS] = real_code(size.x);
    row[OBSTACLE_ROW_DEPTH] = real_code(size.y);
    row[OBSTACLE_ROW_OPACITY] = (int64_t)floor(obstacle->opacity * 1e3); /* so only an opaque one has 1000 */
    row[OBSTACLE_ROW_LAYER] = obstacle->layer;
    row[OBSTACLE_ROW_BLOCKING_SIDE] = (int64_t)obstacle->blocking_side;
    row[OBSTACLE_ROW_OWNER] =
        obstacle->owner != NO_INDEX ? (int64_t)agent_at(&world->agents, obstacle->owner)->number : 0;
}

static bool is_first_frame(const Capture *capture) { return capture->clip->frame_count == 0 && !capture->clip_before; }

/* Call before changing a copy's fields. */
static void list_as_mover(const Capture *capture, ObstacleCopy *copy) {
    ByteArray *before = &capture->clip->tracks[TRACK_BEFORE];
    if (is_first_frame(capture) || copy->moved_in == capture->clip->first_frame + 1) return;
    copy->moved_in = capture->clip->first_frame + 1;
    const Mover mover = {copy->key, copy->id.index};
    RECORD_PUSH(capture->memory, capture->recording->obstacles.movers, mover);
    pc_put_count(capture->memory, before, copy->key);
    for (int i = 0; i < OBSTACLE_ROW_WIDTH; i++) put_signed(capture->memory, before, copy->fields[i]);
}

static void hand_copy_to_clip(const Capture *capture, ObstacleCopy *copy) {
    ByteArray *gone = &capture->clip->tracks[TRACK_GONE];
    const Name name = {copy->name.at, copy->name.count, 0};
    list_as_mover(capture, copy);
    pc_put_count(capture->memory, gone, copy->key);
    pc_put_count(capture->memory, gone, copy->has_name ? (uint64_t)pc_text_number(capture, name) : 0);
    pc_write_shape_copy(&copy->shape, capture->memory, gone);
    free_obstacle_copy(copy, capture->memory->allocator);
}

/* Its fields are zero, which says that it was absent until now. NULL when memory runs out. */
static ObstacleCopy *new_obstacle_copy(const Capture *capture, const Obstacle *obstacle) {
    ObstacleCopy *copy = (ObstacleCopy *)allocate(capture->memory->allocator, sizeof(ObstacleCopy));
    capture->memory->has_failed |= !copy;
    if (!copy) return NULL;
    PC_ZERO(*copy);
    copy->key = ++capture->recording->obstacles.keys_given;
    copy->id = obstacle->id;
    pc_copy_shape(&copy->shape, capture->memory, obstacle);
    return copy;
}

/* Returns the slot's copy, or NULL if it has none. */
static ObstacleCopy *refresh_copy(const Capture *capture, uint32_t index) {
    const Obstacle *obstacle = obstacle_in_slot(&capture->world->scene.pool, index);
    ObstacleCopy **slot = &capture->recording->obstacles.by_index.at[index];
    if (*slot && !(obstacle && id_equal((*slot)->id, obstacle->id))) {
        hand_copy_to_clip(capture, *slot);
        *slot = NULL;
    }
    if (obstacle && !*slot) *slot = new_obstacle_copy(capture, obstacle);
    ObstacleCopy *copy = *slot;
    if (!obstacle || !copy || capture->memory->has_failed) return NULL;

    const Name name = capture->labels->find(capture->labels->user, LABEL_OBSTACLE, obstacle->id, 0);
    copy->has_name = name.bytes != NULL;
    copy->name.count = 0;
    pc_put_bytes(capture->memory, &copy->name, name.bytes, name.length);
    int64_t fields[OBSTACLE_ROW_WIDTH];
    read_obstacle_row(capture->world, obstacle, fields);
    if (memcmp(fields, copy->fields, sizeof fields) != 0) list_as_mover(capture, copy);
    memcpy(copy->fields, fields, sizeof fields);
    return copy;
}

static void refresh_changed_copies(const Capture *capture) {
    ObstacleCopies *copies = &capture->recording->obstacles;
    const ObstaclePool *pool = &capture->world->scene.pool;
    const EditLog *log = capture->world->scene.edits;
    if (!is_first_frame(capture) && log->count - copies->edits_seen <= EDITS_KEPT) {
        for (uint64_t i = copies->edits_seen; i < log->count; i++) {
            const ObstacleEdit *change = &log->recent[i % EDITS_KEPT];
            ObstacleCopy *copy = refresh_copy(capture, change->index);
            if (copy && change->column >= 0)
                pc_refresh_cell(capture, &copy->shape, copy->key, obstacle_at(pool, change->index), change->column,
                                change->row);
        }
        return;
    }
    for (uint32_t index = 1; index < copies->by_index.count; index++) {
        ObstacleCopy *copy = refresh_copy(capture, index);
        if (copy && log->cell_count != copies->cell_edits_seen)
            pc_refresh_cells(capture, &copy->shape, copy->key, obstacle_at(pool, index));
    }
}

static bool mover_precedes(const Mover *a, const Mover *b) { return a->key < b->key; }

DEFINE_SORT(sort_movers, Mover, mover_precedes)

void pc_record_obstacles(const Capture *capture) {
    ObstacleCopies *copies = &capture->recording->obstacles;
    const Scene *scene = &capture->world->scene;
    if (capture->clip->frame_count == 0) copies->movers.count = 0;
    while (copies->by_index.count < scene->pool.ids.slots.count) {
        if (!RECORD_RESERVE(capture->memory, copies->by_index, 1)) return;
        ARRAY_PUT(copies->by_index, NULL);
    }
    const uint32_t sorted_count = copies->movers.count;
    refresh_changed_copies(capture);
    copies->edits_seen = scene->edits->count;
    copies->cell_edits_seen = scene->edits->cell_count;

    if (copies->movers.count > sorted_count) sort_movers(copies->movers.at, copies->movers.count);
    for (uint32_t i = 0; i < copies->movers.count; i++) {
        const Mover *mover = &copies->movers.at[i];
        const ObstacleCopy *copy = copies->by_index.at[mover->index];
        int64_t *row = add_table_row(capture, TRACK_MOVERS, mover->key, 0);
        if (copy && copy->key == mover->key) memcpy(row, copy->fields, sizeof copy->fields);
    }
}
