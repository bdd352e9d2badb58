/* Records who sees whom, and why each observer does or does not see the targets that are watched. */
#ifndef PERCEPTION_RECORD_LOOKS_H
#define PERCEPTION_RECORD_LOOKS_H

#include "record/answers.h"
#include "record/recording.h"

#define MOST_FIGURES 12

/* The keys of a look's row are the numbers of its observer and its target. */
enum {
    LOOK_ROW_FIGURES,
    LOOK_ROW_SENTENCE = LOOK_ROW_FIGURES + MOST_FIGURES, /* a text with marks in it: see record/looks.c */
    LOOK_ROW_VERDICT,                                    /* a text */
    LOOK_ROW_OBSTACLE,                                   /* the key of its copy */
    LOOK_ROW_POINT, /* where a blocked line was to end, from the target's eye; three fields */
    LOOK_ROW_WIDTH = LOOK_ROW_POINT + 3
};

/* Call once the obstacles are recorded, and before the update's new contacts have replaced the old. `repeating` gives
 * the answers that the game gave. It fills in `light_by_row`. */
void pc_record_looks(const Capture *capture, Answers *answers, const Callbacks *repeating);

/* Whether the agent in a row looked in the update under way. `cursor` is as for is_due. */
static inline bool has_just_looked(const Capture *capture, uint32_t row, uint32_t *cursor) {
    return agent_is_observer(&capture->world->agents.rows.at[row]) && is_due(&capture->context->sight.due, row, cursor);
}

#endif
