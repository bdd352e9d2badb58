/* Keeps the frames of a failed callback. A callback scope catches an error to tidy up and then raises it again, and by
 * then those frames have gone, so they are added to the message while they are still there. */
#ifndef PERCEPTION_BIND_TRACEBACK_H
#define PERCEPTION_BIND_TRACEBACK_H

#include "bind/object.h"

/* Fills MODULE_ADD_FRAMES with the message handler for a scope, and the slots that it reads. */
void pc_create_message_handler(lua_State *L);

#endif
