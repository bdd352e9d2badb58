/* The recording type, and the names that it asks for. */
#ifndef PERCEPTION_BIND_RECORDING_H
#define PERCEPTION_BIND_RECORDING_H

#include "bind/callbacks.h"

typedef struct LabelFinder {
    const CallbackScope *scope;
    NumberText team; /* the last team whose name is a number */
} LabelFinder;

/* For Labels, with a LabelFinder as `user`. It makes no Lua value, so it runs no Lua and cannot fail. */
Name pc_find_label(void *user, LabelKind kind, Id id, uint32_t number);

/* For PageDef. The build generates it from src/page. */
const char *const *pc_page_lines(void);

#endif
