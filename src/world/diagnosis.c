#include "world/diagnosis.h"

void pc_write_diagnosis(const Diagnosis *diagnosis, const char *subject, const char *culprit, const TextSink *sink) {
    static const char *const sentences[] = {
        "%s: its vision's 'targets' names the layer \"%s\", but no agent has that layer.",
        "%s: its vision's 'blocked_by' names the layer \"%s\", but no obstacle has that layer.",
        "%s: its hearing's 'muffle' names the layer \"%s\", but no obstacle has that layer.",
        "%s: its hearing's 'around' names the layer \"%s\", but no obstacle has that layer.",
        "%s: its hearing's 'targets' names the layer \"%s\", but no agent has that layer.",
        "%s: its eye is inside %s, where it can neither see nor be seen. Move it, or make that its 'body'.",
        "%s: its eye is on the floor, %s, which will hide most things from it. Give it an 'eye_height'.",
        "%s: its 'team' is %s, but no agent has that team.",
        "%s: its 'team' is %s, but no agent with vision is without a team. Give it the 'team' whose sight it shows.",
        "%s: its 'blocked_by' names the layer \"%s\", but no obstacle has that layer.",
        "%s: it is inside %s, so it lights nothing. Move it, or leave that layer out of its 'blocked_by'.",
        "%s: no light has any effect while the world's 'ambient' is 1. Set that lower.",
    };
    pc_write_text(sink, sentences[diagnosis->problem], subject, culprit);
}
