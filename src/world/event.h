/* An event that waits to be sent. */
#ifndef PERCEPTION_WORLD_EVENT_H
#define PERCEPTION_WORLD_EVENT_H

#include "base/id.h"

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
    AgentId subject; /* the first argument of a handler */
    AgentId target;  /* of "leave", "enter" and "state"; none for a memory that has no target */
    union {
        uint32_t team; /* of "hide" and "reveal" */
        struct {
            uint32_t noise;   /* its place among the world's noises */
            uint32_t arrival; /* its place among the world's arrivals */
        } hear;
        struct {
            uint32_t new_name, old_name;
        } state;
    } as;
} Event;

#endif
