/* Reads where a view or scan is taken from: the options of a world's, or an agent and its vision. */
#ifndef PERCEPTION_BIND_VIEWPOINT_H
#define PERCEPTION_BIND_VIEWPOINT_H

#include "bind/names.h"
#include "view/viewpoint.h"

#define WORLD_VIEWPOINT_FIELDS "origin", "heading", "range", "fov", "blocked_by", "ignore", "height"
#define AGENT_VIEWPOINT_FIELDS "height", "zone"

/* It points into itself and to values left on the stack. */
typedef struct Outlook {
    WorldObject *owner;
    int world; /* its index */
    const Agent *observer;
    Viewpoint viewpoint;
    double range; /* the longest asked for, even if no part of that lies on the level */
    FilterRoom room;
} Outlook;

/* A scan covers one cone, and a view every zone. */
void pc_read_world_outlook(Outlook *outlook, const Arg *options, bool is_scan);
void pc_read_agent_outlook(Outlook *outlook, const Arg *options, bool is_scan);

#endif
