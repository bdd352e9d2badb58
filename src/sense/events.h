/* Events that wait to be sent. */
#ifndef PERCEPTION_SENSE_EVENTS_H
#define PERCEPTION_SENSE_EVENTS_H

#include "sense/agent.h"

/* In the order that one update sends them. */
typedef enum EventKind {
    EVENT_LEAVE,
    EVENT_ENTER,
    EVENT_HIDE,
    EVENT_REVEAL,
    EVENT_HEAR,
    EVENT_STATE,
    EVENT_KINDS
} EventKind;

typedef struct Event {
    EventKind kind;
    uint32_t number; /* the team, the index of the noise, or the name of the new state */
    uint32_t old_state;
    Agent *subject; /* the first argument, whose own handlers get it */
    Agent *target;
    double distance; /* of a noise */
} Event;

typedef ARRAY(Event) EventArray;

static inline Event event_of(EventKind kind, Agent *subject, Agent *target, uint32_t number) {
    Event event = {kind, number, 0, subject, target, 0};
    return event;
}

#endif
