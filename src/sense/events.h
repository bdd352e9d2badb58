/* Events that wait to be sent. */
#ifndef PERCEPTION_SENSE_EVENTS_H
#define PERCEPTION_SENSE_EVENTS_H

#include "sense/agent.h"

/* In the order that one update sends them. */
typedef enum EventKind { EVENT_LEAVE, EVENT_ENTER, EVENT_HIDE, EVENT_REVEAL, EVENT_KINDS } EventKind;

typedef struct Event {
    EventKind kind;
    uint32_t team;  /* hide and reveal */
    Agent *subject; /* the first argument, whose own handlers get it */
    Agent *target;  /* leave and enter */
} Event;

typedef ARRAY(Event) EventArray;

static inline Event event_of(EventKind kind, Agent *subject, Agent *target, uint32_t team) {
    Event event = {kind, team, subject, target};
    return event;
}

#endif
