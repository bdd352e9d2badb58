/* Why an observer does or does not see a target, as figures and as a sentence. */
#ifndef PERCEPTION_SIGHT_EXPLANATION_H
#define PERCEPTION_SIGHT_EXPLANATION_H

#include "base/text.h"
#include "sight/vision_profile.h"

/* The first that applies. Those before REASON_INVISIBLE are all "filtered" to a game. */
typedef enum SightReason {
    REASON_NO_VISION,
    REASON_OBSERVER_DISABLED,
    REASON_TARGET_DISABLED,
    REASON_TARGET_REMOVED,
    REASON_ITSELF,
    REASON_ALLY,
    REASON_WRONG_LAYER,
    REASON_INVISIBLE,
    REASON_OUT_OF_RANGE,
    REASON_OUTSIDE_FOV,
    REASON_BLOCKED,
    REASON_RULE,
    REASON_TOO_DARK,
    REASON_TOO_FAINT,
    REASON_VISIBLE
} SightReason;

/* The sight point whose figures the sentence gives: the one that came closest to being seen. */
typedef struct JudgedPoint {
    Vec3 offset; /* from the observer's eye */
    double distance, angle;
    bool is_eye;       /* of the target */
    bool is_on_ground; /* `distance` leaves out a difference in height, as the vision does */
} JudgedPoint;

/* It points to nothing, so it stays valid whatever happens to the world. */
typedef struct Explanation {
    SightReason reason;
    double distance, angle; /* from eye to eye */
    Vec3 forward;           /* of the observer */
    JudgedPoint judged;
    double strength, min_strength;
    bool uses_lose_strength; /* the target is already seen, so `min_strength` holds the vision's lower lose_strength */
    double gain;             /* the mean over the points that count, in their light, before cover dims it */
    double cover;            /* the share of that gain which cover lets through */
    uint32_t cover_count;    /* of the obstacles that dim any point */
    double exposure, visibility, rule_factor, light;
    uint32_t zone;         /* that the target is in, or PC_NONE */
    uint32_t nearest_zone; /* when it is in none: the longest if out of range, else the widest that reaches */
    Zone nearest;          /* a copy of that zone, whose range is lose_range where that applies */
    bool has_zone_targets; /* so `nearest` is chosen only from the zones that look for the target */
    ObstacleId obstacle;   /* that blocks, or the oldest that dims */
} Explanation;

/* What the host calls the things that the sentence mentions. One that the explanation lacks may be NULL. */
typedef struct ExplanationNames {
    const char *observer, *target, *obstacle; /* such as: agent "guard", box #3 */
    const char *zone, *nearest_zone;
    const char *team, *layer; /* the observer's team, and the target's layer */
} ExplanationNames;

/* What a game calls it, such as "outside_fov". */
const char *pc_sight_reason_name(SightReason reason);

void pc_write_explanation(const Explanation *explanation, const ExplanationNames *names, const TextSink *sink);

#endif
