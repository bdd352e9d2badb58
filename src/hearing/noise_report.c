#include "hearing/noise_report.h"

static void write_noise_path(const NoiseReport *report, const TextSink *sink) {
    uint32_t corners = report->path_count - 2;
    pc_write_text(sink, "it comes %g ", report->arrival.path_length);
    if (corners == 0) {
        pc_write_text(sink, "in a straight line");
    } else {
        pc_write_text(sink, "around %g corner%s", (double)corners, corners == 1 ? "" : "s");
    }
    if (report->share < 1) pc_write_text(sink, ", muffled by %g", report->share);
}

void pc_write_noise_report(const NoiseReport *report, const char *listener, const char *obstacle,
                           const TextSink *sink) {
    pc_write_text(sink, "%s %s the noise: ", listener, report->reason == NOISE_HEARD ? "hears" : "does not hear");
    switch (report->reason) {
    case NOISE_NO_HEARING: pc_write_text(sink, "it has no hearing"); break;
    case NOISE_LISTENER_DISABLED: pc_write_text(sink, "it is disabled"); break;
    case NOISE_ITS_OWN: pc_write_text(sink, "an agent never hears itself"); break;
    case NOISE_FROM_ALLY: pc_write_text(sink, "the source is in its team, and its hearing has allies = false"); break;
    case NOISE_WRONG_LAYER: pc_write_text(sink, "the source's layer is not among the targets of its hearing"); break;
    case NOISE_OUT_OF_RANGE:
        pc_write_text(sink, "it is %g away, and fades out at %g even in the open", report->arrival.distance,
                      report->reach);
        break;
    case NOISE_MUFFLED:
        pc_write_text(sink, "it is %g away and would carry %g in the open, but %s is in the way",
                      report->arrival.distance, report->reach, obstacle ? obstacle : "an obstacle");
        break;
    case NOISE_RULE:
        write_noise_path(report, sink);
        pc_write_text(sink, ", but the rule of its hearing gives %g", report->rule_factor);
        break;
    case NOISE_HEARD:
        write_noise_path(report, sink);
        pc_write_text(sink, ", at strength %g", report->arrival.strength);
        if (report->rule_factor != 1) pc_write_text(sink, " (rule %g)", report->rule_factor);
        break;
    }
    pc_write_text(sink, ".");
}
