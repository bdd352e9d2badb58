#include "sight/explanation.h"

#include "base/axes.h"

const char *pc_sight_reason_name(SightReason reason) {
    switch (reason) {
    case REASON_INVISIBLE: return "invisible";
    case REASON_OUT_OF_RANGE: return "out_of_range";
    case REASON_OUTSIDE_FOV: return "outside_fov";
    case REASON_BLOCKED: return "blocked";
    case REASON_RULE: return "rule";
    case REASON_TOO_DARK: return "too_dark";
    case REASON_TOO_FAINT: return "too_faint";
    case REASON_VISIBLE: return "visible";
    default: PC_ASSERT(reason < REASON_INVISIBLE); return "filtered";
    }
}

/* Begins a clause about the point that was judged. */
static void write_subject(const Explanation *explanation, const TextSink *sink) {
    if (explanation->judged.is_eye) {
        pc_write_text(sink, "it is ");
    } else {
        pc_write_text(sink, explanation->reason == REASON_OUT_OF_RANGE ? "its nearest sight point is "
                                                                       : "its best sight point is ");
    }
}

static const char *away_words(const Explanation *explanation) {
    return explanation->judged.is_on_ground ? "away on the ground" : "away";
}

static void write_angles(const Explanation *explanation, const char *zone_name, const TextSink *sink) {
    const Zone *zone = &explanation->nearest;
    double rise = slope_of(explanation->forward) - slope_of(explanation->judged.offset);
    double aside = fabs(axes_bearing(AXES_SCREEN, v3_xy(explanation->forward), v3_xy(explanation->judged.offset)));
    const char *way = rise > 0 ? "above" : "below";
    if (zone->vertical_fov < 0 && aside <= zone->fov / 2 && rise != 0) {
        pc_write_text(sink,
                      "%g degrees from straight ahead, being so far %s the eye, and zone \"%s\" covers only %g in "
                      "any direction (fov %g, with no vertical_fov)",
                      explanation->judged.angle, way, zone_name, zone->fov / 2, zone->fov);
    } else if (zone->vertical_fov >= 0 && fabs(rise) > zone->vertical_fov / 2) {
        pc_write_text(sink,
                      "%g degrees %s straight ahead, and zone \"%s\" covers only %g up and down (vertical_fov %g)",
                      fabs(rise), way, zone_name, zone->vertical_fov / 2, zone->vertical_fov);
    } else {
        pc_write_text(sink, "%g degrees from straight ahead, and zone \"%s\" covers only %g to each side (fov %g)",
                      zone->vertical_fov >= 0 ? aside : explanation->judged.angle, zone_name, zone->fov / 2, zone->fov);
    }
}

/* The strength, and whatever has lowered it. */
static void write_strength(const Explanation *explanation, const ExplanationNames *names, const TextSink *sink) {
    const char *const gain = explanation->light < 1 ? "gain there in that light" : "gain there";
    const char *const labels[] = {gain, "cover", "exposure", "visibility", "rule"};
    const double factors[] = {explanation->gain, explanation->cover, explanation->exposure, explanation->visibility,
                              explanation->rule_factor};
    pc_write_text(sink, "%g %s in zone \"%s\"", explanation->judged.distance, away_words(explanation), names->zone);
    if (explanation->cover_count == 1) pc_write_text(sink, ", through %s", names->obstacle);
    if (explanation->cover_count > 1)
        pc_write_text(sink, ", through %g obstacles, among them %s", (double)explanation->cover_count, names->obstacle);
    if (explanation->light < 1) pc_write_text(sink, ", in light %g", explanation->light);
    pc_write_text(sink, ", at strength %g", explanation->strength);
    bool has_factors = false;
    for (size_t i = 0; i < PC_COUNT(factors); i++) {
        if (!(fabs(factors[i] - 1) > 1e-9)) continue;
        pc_write_text(sink, "%s%s %g", has_factors ? " x " : " (", labels[i], factors[i]);
        has_factors = true;
    }
    if (has_factors) pc_write_text(sink, ")");
}

static void write_cause(const Explanation *explanation, const ExplanationNames *names, const TextSink *sink) {
    if (explanation->reason >= REASON_OUT_OF_RANGE) write_subject(explanation, sink);
    switch (explanation->reason) {
    case REASON_NO_VISION: pc_write_text(sink, "it has no vision"); break;
    case REASON_OBSERVER_DISABLED: pc_write_text(sink, "it is disabled"); break;
    case REASON_TARGET_DISABLED: pc_write_text(sink, "the target is disabled"); break;
    case REASON_TARGET_REMOVED: pc_write_text(sink, "the target has been removed"); break;
    case REASON_ITSELF: pc_write_text(sink, "an agent never looks at itself"); break;
    case REASON_ALLY:
        pc_write_text(sink, "both are in team \"%s\", and its vision does not have allies = true", names->team);
        break;
    case REASON_WRONG_LAYER:
        pc_write_text(sink, "the target's layer \"%s\" is not among the targets of its vision", names->layer);
        break;
    case REASON_INVISIBLE: pc_write_text(sink, "the target's visibility is 0"); break;
    case REASON_OUT_OF_RANGE:
        pc_write_text(sink, "%g %s, and the longest range", explanation->judged.distance, away_words(explanation));
        if (explanation->has_zone_targets) pc_write_text(sink, " for layer \"%s\"", names->layer);
        pc_write_text(sink, ", that of zone \"%s\", is %g", names->nearest_zone, explanation->nearest.range);
        break;
    case REASON_OUTSIDE_FOV: write_angles(explanation, names->nearest_zone, sink); break;
    case REASON_BLOCKED:
        pc_write_text(sink, "%g %s in zone \"%s\", but %s is in the way", explanation->judged.distance,
                      away_words(explanation), names->zone,
                      explanation->obstacle.index != NO_INDEX ? names->obstacle
                                                              : "something that the game's raycast hit");
        break;
    case REASON_RULE:
        pc_write_text(sink, "in clear view, %g %s in zone \"%s\", but the rule of its vision gives 0",
                      explanation->judged.distance, away_words(explanation), names->zone);
        break;
    case REASON_TOO_DARK:
    case REASON_TOO_FAINT:
        write_strength(explanation, names, sink);
        pc_write_text(sink, ", and only a strength above %s %g is seen",
                      explanation->uses_lose_strength ? "lose_strength" : "min_strength", explanation->min_strength);
        if (explanation->reason == REASON_TOO_DARK) pc_write_text(sink, ". In full light it would be");
        break;
    case REASON_VISIBLE: write_strength(explanation, names, sink); break;
    }
}

void pc_write_explanation(const Explanation *explanation, const ExplanationNames *names, const TextSink *sink) {
    pc_write_text(sink, "%s %s %s: ", names->observer, explanation->reason == REASON_VISIBLE ? "sees" : "does not see",
                  names->target);
    write_cause(explanation, names, sink);
    pc_write_text(sink, ".");
}
