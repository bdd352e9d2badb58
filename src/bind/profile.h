/* Profiles: read-only sets of fields that agents share. Only reloading a rule file changes one. */
#ifndef PERCEPTION_BIND_PROFILE_H
#define PERCEPTION_BIND_PROFILE_H

#include "bind/args.h"

enum {
    PROFILE_FIELDS = 1, /* a private copy, with what it inherits */
    PROFILE_STORAGE,    /* the arrays that the core's struct points to */
    PROFILE_NAMES,      /* of its zones */
    PROFILE_RULE,       /* the last ref that `compile` sets */
    PROFILE_OWN_FIELDS,
    PROFILE_PARENT,
    PROFILE_CHILDREN, /* the profiles that extend it, as weak keys */
    PROFILE_REFS = PROFILE_CHILDREN
};

typedef struct ProfileObject {
    const Class *type;
    union {
        Vision vision;
        Hearing hearing;
        Awareness awareness;
    } as;
} ProfileObject;

typedef struct ProfileKind {
    const Class *type; /* whose properties are the fields that it takes, "extends" among them */
    /* Checks the fields and fills in the profile at `index`, refs and all. */
    void (*compile)(const Arg *fields, ProfileObject *profile, int index);
} ProfileKind;

extern const ProfileKind pc_vision_kind, pc_hearing_kind, pc_awareness_kind;

/* NULL if the value is not a profile. */
const ProfileKind *pc_profile_kind(lua_State *L, int index);

/* Pushes the profile that was given, or makes one from a table of fields. */
ProfileObject *pc_push_profile(const Arg *given, const ProfileKind *kind);

/* Pushes a profile made from checked `own` fields over those of the profile at `parent`, or over none if that is 0. */
ProfileObject *pc_push_compiled(const Arg *own, int parent, const ProfileKind *kind);

/* perception.vision and the like. */
int pc_make_profile(lua_State *L, const ProfileKind *kind);

/* Makes the array that the core's struct will point to. */
void *pc_new_profile_storage(lua_State *L, int profile, size_t bytes);

/* Pushes a copy of a field of the profile at index 1, as it was given. False if that is nil. */
bool pc_push_profile_field(lua_State *L, const char *name);

/* Pushes the name of a zone of the vision at index `vision`, or nil for PC_NONE. */
void pc_push_zone_name(lua_State *L, int vision, uint32_t zone);

/* For a table of numbers by name, such as `muffle`. Returns how many it holds. */
int pc_check_named_numbers(const Arg *table, const NumberRange *range, int most);

#endif
