/* Profiles: read-only sets of fields that agents share. */
#ifndef PERCEPTION_BIND_PROFILE_H
#define PERCEPTION_BIND_PROFILE_H

#include "bind/args.h"
#include "sense/vision.h"

enum {
    PROFILE_FIELDS = 1, /* a private copy, with what it inherits */
    PROFILE_STORAGE,    /* the arrays that the core's struct points to */
    PROFILE_NAMES,      /* of its zones */
    PROFILE_RULE,
    PROFILE_REFS = PROFILE_RULE
};

typedef struct ProfileObject {
    const Class *type;
    union {
        Vision vision;
    } as;
} ProfileObject;

typedef struct ProfileKind {
    const Class *type; /* whose properties are the fields that it takes */
    /* Checks the fields and fills in the profile at `index`, refs and all. */
    void (*compile)(const Arg *fields, ProfileObject *profile, int index);
} ProfileKind;

extern const ProfileKind pc_vision_kind;

/* Pushes the profile that was given, or makes one from a table of fields. */
ProfileObject *pc_push_profile(const Arg *given, const ProfileKind *kind);

/* Pushes a copy of a field of the profile at index 1, as it was given. False if that is nil. */
bool pc_push_profile_field(lua_State *L, const char *name);

/* Pushes the name of a zone. */
void pc_push_profile_name(lua_State *L, int profile, uint32_t index);

#endif
