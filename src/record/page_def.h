/* What a host adds to a recording to make the replay page. */
#ifndef PERCEPTION_RECORD_PAGE_DEF_H
#define PERCEPTION_RECORD_PAGE_DEF_H

#include "record/labels.h"

typedef struct PageDef {
    const char *const *lines; /* made from src/page; the last is NULL */
    Name title;
    Name routes; /* in JSON: for each agent by age, a flat list of ground coordinates */
} PageDef;

#endif
