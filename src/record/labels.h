/* How a recording learns what things are called, which only the host knows. */
#ifndef PERCEPTION_RECORD_LABELS_H
#define PERCEPTION_RECORD_LABELS_H

#include "base/id.h"
#include "base/name_table.h"

typedef enum LabelKind {
    LABEL_AGENT,
    LABEL_OBSTACLE,
    LABEL_LIGHT,
    LABEL_ZONE,  /* the zone `number` of the vision of the agent `id` */
    LABEL_LAYER, /* the layer or state `number` */
    LABEL_TEAM
} LabelKind;

typedef struct Labels {
    /* Must return, and must not use the world. `bytes` is NULL for no name. Otherwise it ends with a zero, and stays
     * valid until the update ends; a team's, until the next team's is asked for. */
    Name (*find)(void *user, LabelKind kind, Id id, uint32_t number);
    void *user;
} Labels;

#endif
