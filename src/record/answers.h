/* What the game's rules and raycast answered during one update. A recording explains a look by repeating it with these
 * answers, so it finds what really happened and never calls the game itself. */
#ifndef PERCEPTION_RECORD_ANSWERS_H
#define PERCEPTION_RECORD_ANSWERS_H

#include "base/array.h"
#include "sight/sighting.h"

typedef struct Answer {
    uint64_t question; /* a hash of all that was asked */
    uint32_t order;    /* of asking */
    double value;      /* a rule's factor, or the distance of a hit; negative for a miss */
} Answer;

/* All zeros is valid. */
typedef struct Answers {
    Allocator *allocator;
    const Callbacks *game;
    ARRAY(Answer) list;
    bool is_incomplete; /* memory ran out */
    bool was_not_asked; /* set by a question that the update never put to the game */
} Answers;

/* Forgets the last update's answers, and gives callbacks that ask the game and note what it says. */
Callbacks pc_note_answers(Answers *answers, Allocator *allocator, const Callbacks *game);

/* Gives callbacks that answer from the notes. They have no hearing rule. */
Callbacks pc_repeat_answers(Answers *answers);

#endif
