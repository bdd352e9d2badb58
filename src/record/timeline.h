/* Records an update's noises and events. */
#ifndef PERCEPTION_RECORD_TIMELINE_H
#define PERCEPTION_RECORD_TIMELINE_H

#include "record/recording.h"

/* Call once the update is committed, but its noises are not yet counted as heard. Its events start at `first_event`. */
void pc_record_timeline(const Capture *capture, uint32_t first_event);

#endif
