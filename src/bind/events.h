/* Subscribing to events, and sending them. */
#ifndef PERCEPTION_BIND_EVENTS_H
#define PERCEPTION_BIND_EVENTS_H

#include "bind/callbacks.h"

/* Calls the handlers of every event that is waiting. If one raises an error, the next delivery goes on after it. Once
 * this returns, the events must be cleared with pc_world_release. */
void pc_deliver_events(const CallbackScope *scope);

#endif
