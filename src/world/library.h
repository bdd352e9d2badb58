/* What all the worlds of one host share. A profile may serve many worlds, so the layers and awareness states that it
 * names are numbered here. */
#ifndef PERCEPTION_WORLD_LIBRARY_H
#define PERCEPTION_WORLD_LIBRARY_H

#include "base/name_table.h"
#include "scene/filter.h"

/* The names that every library starts with. */
enum { LAYER_DEFAULT = 1, LAYER_GROUND, STATE_UNAWARE };

/* What counts as ground unless the game names other layers. */
static inline Layers default_ground_layers(void) {
    static const uint32_t ground = LAYER_GROUND;
    const Layers layers = {&ground, 1, true};
    return layers;
}

/* The host owns it, and keeps it in place for as long as any of its worlds. */
typedef struct Library {
    Allocator allocator;
    NameTable names;
    uint64_t profile_changes; /* the host adds 1 whenever it rewrites a profile that agents may be using */
} Library;

/* Call pc_library_free even if this fails. */
Status pc_library_init(Library *library, Allocator allocator);
void pc_library_free(Library *library);

/* Gives the number of a layer or state, adding its name if that is new. */
Status pc_library_intern(Library *library, const char *name, size_t length, uint32_t *number);

#endif
