/* A look is kept as the sentence of `explain`, with marks in place of what varies: %o, %t and %b for the observer, the
 * target and the obstacle, %d and %a for the distance and angle from eye to eye, which the page works out from their
 * poses, and %n for each other figure. So few sentences serve all looks, and most looks take no room at all. */
#include "record/looks.h"

#include "record/obstacle_copies.h"
#include "sight/explain.h"

/* Poses keep about eight digits, which give five of a distance unless it is this much less than the coordinates. */
#define LEAST_SHARE_OF_COORDINATE 1e-3

typedef struct LookCapture {
    const Capture *capture;
    SightQuery query;
    Answers *answers;
    double largest_extent; /* of any target */
} LookCapture;

typedef struct SentenceWriter {
    const Capture *capture;
    const Explanation *explanation;
    const ExplanationNames *names;
    bool may_use_poses;
    int64_t *figures;
    uint32_t figure_count;
} SentenceWriter;

static void add_to_sentence(const SentenceWriter *writer, const char *text, size_t length) {
    pc_put_bytes(writer->capture->memory, &writer->capture->recording->text, text, length);
}

static void write_words(void *user, const char *text, size_t length) {
    const SentenceWriter *writer = (const SentenceWriter *)user;
    const ExplanationNames *names = writer->names;
    const bool is_mark = text == names->observer || text == names->target || text == names->obstacle;
    while (length > 0) {
        const char *percent = is_mark ? NULL : (const char *)memchr(text, '%', length);
        const size_t taken = percent ? (size_t)(percent - text) + 1 : length;
        add_to_sentence(writer, text, taken);
        if (percent) add_to_sentence(writer, "%", 1);
        text += taken;
        length -= taken;
    }
}

static bool is_same_figure(double a, double b) { return fabs(a - b) <= 1e-12 * b; }

static void write_figure(void *user, double figure) {
    SentenceWriter *writer = (SentenceWriter *)user;
    if (writer->may_use_poses && is_same_figure(figure, writer->explanation->distance)) {
        add_to_sentence(writer, "%d", 2);
    } else if (writer->may_use_poses && figure >= 1 && is_same_figure(figure, writer->explanation->angle)) {
        add_to_sentence(writer, "%a", 2);
    } else {
        PC_ASSERT(writer->figure_count < MOST_FIGURES);
        writer->figures[writer->figure_count++] = pc_figure_code(figure);
        add_to_sentence(writer, "%n", 2);
    }
}

static const char *find_label(const Capture *capture, LabelKind kind, Id id, uint32_t number) {
    return number == PC_NONE ? NULL : capture->labels->find(capture->labels->user, kind, id, number).bytes;
}

static int64_t plain_text_number(const Capture *capture, const char *text) {
    const Name name = {text, strlen(text), 0};
    return pc_text_number(capture, name);
}

/* Fills in a row's sentence and figures. `is_crowded_out` is for a target that only max_targets keeps from being seen.
 */
static void write_look_sentence(const Capture *capture, const Agent *observer, const Agent *target,
                                const Explanation *explanation, bool is_crowded_out, int64_t *row) {
    const AgentId id = agent_id(&capture->world->agents, observer);
    const SightReason reason = explanation->reason;
    const bool misses_zones = reason == REASON_OUT_OF_RANGE || reason == REASON_OUTSIDE_FOV;
    const ExplanationNames names = {
        "%o",
        "%t",
        "%b",
        find_label(capture, LABEL_ZONE, id, explanation->zone),
        find_label(capture, LABEL_ZONE, id, misses_zones ? explanation->nearest_zone : PC_NONE),
        find_label(capture, LABEL_TEAM, id, reason == REASON_ALLY ? observer->team : PC_NONE),
        find_label(capture, LABEL_LAYER, id, misses_zones || reason == REASON_WRONG_LAYER ? target->layer : PC_NONE)};
    /* A look that is held over may outlast the poses that it was taken from. */
    const bool may_use_poses = observer->vision && observer->vision->interval == 0 &&
                               explanation->distance > LEAST_SHARE_OF_COORDINATE * v3_max_abs(observer->eye);
    SentenceWriter writer = {capture, explanation, &names, may_use_poses, row + LOOK_ROW_FIGURES, 0};
    const TextSink sink = {write_words, &writer, write_figure};
    if (is_crowded_out) {
        pc_write_text(&sink,
                      "%s does not see %s: in view, %g away at strength %g, but its vision has max_targets %g, "
                      "and it sees that many that come first.",
                      names.observer, names.target, explanation->distance, explanation->strength,
                      (double)observer->vision->max_targets);
    } else {
        pc_write_explanation(explanation, &names, &sink);
    }
    row[LOOK_ROW_SENTENCE] = pc_scratch_text_number(capture);
}

/* Coarse, so that it seldom changes as the target turns. */
static double rounded_offset(double offset, double extent) { return extent * rint(offset / extent * 32) / 32; }

static void record_look(const LookCapture *looks, const Agent *observer, const Agent *target, bool is_seen) {
    const Capture *capture = looks->capture;
    Explanation explanation;
    looks->answers->was_not_asked = false;
    if (!pc_explain(&looks->query, observer, target, &explanation)) {
        capture->memory->has_failed = true;
        return;
    }
    /* An update asks the game's raycast about the light on a target only if some line to the target is clear. */
    if (!looks->answers->was_not_asked && looks->query.has_darkness)
        capture->recording->light_by_row.at[row_of(looks->query.agents, target)] =
            (int8_t)fixed_code(explanation.light, 100);
    const bool is_in_view = explanation.reason == REASON_VISIBLE;
    const bool is_crowded_out = is_in_view && !is_seen && observer->vision->max_targets != PC_NONE;
    /* A game that gave two answers to one question can leave a look that cannot be repeated. Its contact is enough. */
    if (is_in_view != is_seen && !is_crowded_out) return;

    int64_t *row = add_table_row(capture, TRACK_LOOKS, observer->number, target->number);
    write_look_sentence(capture, observer, target, &explanation, is_crowded_out, row);
    row[LOOK_ROW_VERDICT] =
        plain_text_number(capture, is_crowded_out ? "max_targets" : pc_sight_reason_name(explanation.reason));
    row[LOOK_ROW_OBSTACLE] = (int64_t)pc_obstacle_key(capture, explanation.obstacle);
    if (explanation.reason != REASON_BLOCKED || explanation.judged.is_eye) return;
    const Vec3 offset = v3_sub(v3_add(observer->eye, explanation.judged.offset), target->eye);
    const double extent = maximum(target->extent, FLT_MIN);
    set_point_codes(row + LOOK_ROW_POINT, v3(rounded_offset(offset.x, extent), rounded_offset(offset.y, extent),
                                             rounded_offset(offset.z, extent)));
}

static void list_watched_rows(const Capture *capture) {
    Recording *recording = capture->recording;
    const AgentTable *agents = &capture->world->agents;
    recording->watched_rows.count = 0;
    for (uint32_t i = 0; i < recording->watch.count; i++) {
        const AgentId id = recording->watch.at[i];
        if (id_pool_has(&agents->ids, id) && agent_row(agents, id.index) != PC_NONE)
            RECORD_PUSH(capture->memory, recording->watched_rows, agent_row(agents, id.index));
    }
    sort_indices(recording->watched_rows.at, recording->watched_rows.count);
}

/* Sorts the active agents by x, so that an observer need only try those in a strip around it. */
static void sort_targets_by_x(LookCapture *looks) {
    const AgentTable *agents = looks->query.agents;
    SortItemArray *sorted = &looks->capture->recording->sorted;
    sorted->count = 0;
    for (uint32_t row = 0; row < agents->rows.count; row++) {
        const Agent *target = &agents->rows.at[row];
        if (!agent_is_active(target)) continue;
        RECORD_PUSH(looks->capture->memory, *sorted, sort_item(target->eye.x, row, NULL));
        looks->largest_extent = maximum(looks->largest_extent, target->extent);
    }
    sort_items(sorted->at, sorted->count);
}

static void list_targets_in_range(const LookCapture *looks, const Agent *observer) {
    Recording *recording = looks->capture->recording;
    const SortItemArray *sorted = &recording->sorted;
    const double reach = with_tolerance(observer->vision->reach), half_width = reach + looks->largest_extent;
    uint32_t at = 0;
    for (uint32_t high = sorted->count; at < high;) {
        const uint32_t middle = at + (high - at) / 2;
        if (sorted->at[middle].key < observer->eye.x - half_width) {
            at = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; at < sorted->count && sorted->at[at].key <= observer->eye.x + half_width; at++) {
        const uint32_t row = (uint32_t)sorted->at[at].serial;
        const Agent *target = &looks->query.agents->rows.at[row];
        const double range = reach + maximum(target->extent, 0);
        if (squared_range_to(observer->vision, v3_sub(target->eye, observer->eye)) <= range * range &&
            looks_for(observer, target))
            RECORD_PUSH(looks->capture->memory, recording->targets, row);
    }
}

/* Adds those that it saw until now or remembers, since the page has a card for each. */
static void list_known_targets(const Capture *capture, uint32_t row) {
    const World *world = capture->world;
    IndexArray *targets = &capture->recording->targets;
    for (uint32_t at = first_contact(&world->contacts, row); is_contact_of(&world->contacts, at, row); at++)
        RECORD_PUSH(capture->memory, *targets, world->contacts.list.at[at].target);
    for (uint32_t at = world->agents.rows.at[row].first_memory; at != NO_MEMORY;) {
        const MemoryDetail *detail = &world->memories.details.at[at];
        if (detail->target != NO_INDEX && agent_row(&world->agents, detail->target) != PC_NONE)
            RECORD_PUSH(capture->memory, *targets, agent_row(&world->agents, detail->target));
        at = detail->next;
    }
}

/* `seen` is the observer's new contacts. */
static void record_fresh_looks(const LookCapture *looks, uint32_t row, const Contact *seen, uint32_t seen_count) {
    Recording *recording = looks->capture->recording;
    const Agent *rows = looks->query.agents->rows.at;
    const IndexArray *targets = recording->has_watch ? &recording->watched_rows : &recording->targets;
    if (!recording->has_watch) {
        recording->targets.count = 0;
        if (agent_is_observer(&rows[row])) list_targets_in_range(looks, &rows[row]);
        list_known_targets(looks->capture, row);
        sort_indices(recording->targets.at, recording->targets.count);
    }
    for (uint32_t i = 0, at = 0; i < targets->count; i++) {
        const uint32_t target = targets->at[i];
        if (target == row || (i > 0 && target == targets->at[i - 1])) continue;
        while (at < seen_count && seen[at].target < target) at++;
        record_look(looks, &rows[row], &rows[target], at < seen_count && seen[at].target == target);
    }
}

/* The number that a text of the last frame has in this frame's clip. */
static int64_t carried_text_number(const Capture *capture, int64_t number) {
    if (!capture->clip_before || number == 0) return number;
    return pc_text_number(capture, pc_name_of_number(&capture->clip_before->texts, (uint32_t)number));
}

/* For an observer whose turn it is not. The page checks these rows against the contacts, which may have ended. */
static void hold_last_looks(const Capture *capture, const Agent *observer) {
    RecordTable *table = &capture->recording->tables[TRACK_LOOKS];
    const TableRow *last = pc_table_seek(table, observer->number);
    for (; last && last < table->previous.at + table->previous.count && last->key[0] == observer->number; last++) {
        int64_t *row = add_table_row(capture, TRACK_LOOKS, last->key[0], last->key[1]);
        memcpy(row, last->fields, sizeof last->fields);
        row[LOOK_ROW_SENTENCE] = carried_text_number(capture, row[LOOK_ROW_SENTENCE]);
        row[LOOK_ROW_VERDICT] = carried_text_number(capture, row[LOOK_ROW_VERDICT]);
    }
}

void pc_record_looks(const Capture *capture, Answers *answers, const Callbacks *repeating) {
    Recording *recording = capture->recording;
    const World *world = capture->world;
    const Agent *rows = world->agents.rows.at;
    const ContactArray *next = &capture->context->sight.next;
    LookCapture looks = {capture, sight_query(world, capture->context, repeating), answers, 0};
    recording->light_by_row.count = 0;
    if (!RECORD_RESERVE(capture->memory, recording->light_by_row, world->agents.rows.count)) return;
    while (recording->light_by_row.count < world->agents.rows.count) ARRAY_PUT(recording->light_by_row, -1);
    if (recording->has_watch) {
        list_watched_rows(capture);
    } else {
        sort_targets_by_x(&looks);
    }

    for (uint32_t row = 0, cursor = 0, end = 0; row < world->agents.rows.count; row++) {
        const uint32_t first = end;
        for (; end < next->count && next->at[end].observer == row; end++)
            add_table_row(capture, TRACK_CONTACTS, rows[row].number, rows[next->at[end].target].number);
        const bool had_contacts = is_contact_of(&world->contacts, first_contact(&world->contacts, row), row);
        if (rows[row].index == NO_INDEX || !(rows[row].vision || had_contacts)) continue;
        if (agent_is_observer(&rows[row]) && !has_just_looked(capture, row, &cursor)) {
            if (recording->jump == JUMP_NONE) hold_last_looks(capture, &rows[row]);
        } else {
            record_fresh_looks(&looks, row, end > first ? next->at + first : NULL, end - first);
        }
    }
}
