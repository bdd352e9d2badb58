/* Records the agents, the lights and what agents remember. */
#ifndef PERCEPTION_RECORD_STATES_H
#define PERCEPTION_RECORD_STATES_H

#include "record/recording.h"

/* A pose starts the row of an agent or a light. Angles are in the core's axes. */
enum { POSE_ROW_X, POSE_ROW_Y, POSE_ROW_AZIMUTH, POSE_ROW_Z, POSE_ROW_ELEVATION, POSE_ROW_WIDTH };

enum {
    AGENT_ROW_LIGHT = POSE_ROW_WIDTH,
    AGENT_ROW_LAST_LOOK, /* one more than its frame; 0 for this frame, and -1 for none since the start or a jump */
    AGENT_ROW_FLAGS,
    AGENT_ROW_NAME,
    AGENT_ROW_VISION, /* this and the next two are texts of numbers */
    AGENT_ROW_AWARENESS,
    AGENT_ROW_IGNORED,
    AGENT_ROW_TEAM,
    AGENT_ROW_WIDTH
};

enum {
    LIGHT_ROW_BRIGHTNESS = POSE_ROW_WIDTH,
    LIGHT_ROW_RANGE,
    LIGHT_ROW_FAR_GAIN,
    LIGHT_ROW_FOV,
    LIGHT_ROW_VERTICAL_FOV,
    LIGHT_ROW_IS_ON,
    LIGHT_ROW_FOLLOWS,
    LIGHT_ROW_NAME,
    LIGHT_ROW_BLOCKED_BY,
    LIGHT_ROW_WIDTH
};

enum {
    MEMORY_ROW_LEVEL,
    MEMORY_ROW_POSITION,                               /* three fields */
    MEMORY_ROW_PERCEIVED_AT = MEMORY_ROW_POSITION + 3, /* in hundredths of a second */
    MEMORY_ROW_STATE,
    MEMORY_ROW_SENSE,
    MEMORY_ROW_TARGET_NAME,
    MEMORY_ROW_WIDTH
};

/* Call after pc_record_looks, once the update is committed but removed agents still have their rows. */
void pc_record_states(const Capture *capture);

#endif
