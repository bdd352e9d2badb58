/* The snapshot type, and world:snapshot, restore and checksum. */
#include "bind/ambient.h"
#include "bind/collector.h"
#include "bind/module.h"
#include "bind/old_handles.h"

/* SNAPSHOT_VALUES is a list of what the world holds only for a while: the handles of the removed agents that it still
 * names, and then the `data` of its noises. */
enum {
    SNAPSHOT_VALUES = HANDLE_WORLD + 1,
    SNAPSHOT_HANDLERS_BEING_CALLED,
    SNAPSHOT_REFS = SNAPSHOT_HANDLERS_BEING_CALLED
};

typedef struct SnapshotObject {
    const Class *type;
    WorldObject *owner;
    Snapshot *core;  /* NULL until it is taken, and once it has been finalized. It dangles once the world is closed */
    uint32_t moment; /* in the world's `handle_history` */
    int value_count, value_room;
    Delivery delivery;
} SnapshotObject;

/* The snapshot is at index 2. */
static SnapshotObject *check_snapshot(Call call, const char *name, const WorldObject *owner) {
    const Arg arg = arg_at(call, 2, name);
    SnapshotObject *snapshot = (SnapshotObject *)test_object(call.L, arg.index, &pc_snapshot_class);
    if (!snapshot) pc_fail_expected(&arg, "a snapshot made by world:snapshot()");
    if (snapshot->owner != owner) pc_fail_arg(&arg, "is a snapshot of another world");
    if (!snapshot->core) pc_fail_arg(&arg, "has been garbage-collected");
    return snapshot;
}

static SnapshotObject *push_new_snapshot(lua_State *L, WorldObject *owner) {
    SnapshotObject *snapshot = (SnapshotObject *)pc_new_object(L, &pc_snapshot_class, sizeof(SnapshotObject),
                                                               sizeof(SnapshotObject), SNAPSHOT_REFS);
    const int index = lua_gettop(L);
    snapshot->owner = owner;
    copy_into_ref(L, index, HANDLE_WORLD, 1);
    lua_newtable(L);
    pop_into_ref(L, index, SNAPSHOT_VALUES);
    pc_push_table_ref(L, 1, WORLD_OLD_HANDLES);
    lua_pop(L, 1);
    return snapshot;
}

static void set_item_false(lua_State *L, int table, int item) {
    lua_pushboolean(L, false);
    lua_rawseti(L, table, item);
}

/* Gives the list an item for each value to come, so that setting those cannot fail. */
static void reserve_snapshot_values(lua_State *L, const World *core, SnapshotObject *snapshot, int values) {
    const NoiseList noises = pc_world_noises(core);
    int count = (int)pc_world_unreleased_agents(core).count;
    for (uint32_t i = 0; i < noises.count; i++) count += noises.at[i].data != PC_NONE;
    for (; snapshot->value_room < count; snapshot->value_room++) set_item_false(L, values, snapshot->value_room + 1);
}

static void save_snapshot_values(lua_State *L, const World *core, SnapshotObject *snapshot, int values) {
    const IndexList unreleased = pc_world_unreleased_agents(core);
    const NoiseList noises = pc_world_noises(core);
    const int agents = push_handles(L, 1, WORLD_AGENTS), noise_data = push_handles(L, 1, WORLD_NOISE_DATA);
    int count = 0;
    for (uint32_t i = 0; i < unreleased.count; i++) {
        lua_rawgeti(L, agents, (int)unreleased.at[i]);
        lua_rawseti(L, values, ++count);
    }
    for (uint32_t i = 0; i < noises.count; i++) {
        if (noises.at[i].data == PC_NONE) continue;
        lua_rawgeti(L, noise_data, (int)noises.at[i].data);
        lua_rawseti(L, values, ++count);
    }
    for (int item = count + 1; item <= snapshot->value_count; item++) set_item_false(L, values, item);
    snapshot->value_count = count;
}

/* world:snapshot([into]) */
static int l_snapshot(lua_State *L) {
    Call call = call_of(L, "snapshot");
    WorldObject *owner = check_world(call);
    const int index = 2;
    const bool is_new = !is_given(arg_at(call, index, "into"));
    lua_settop(L, is_new ? 1 : index);
    SnapshotObject *snapshot = is_new ? push_new_snapshot(L, owner) : check_snapshot(call, "into", owner);

    World *core = check_between_updates(call, owner);
    const int values = push_handles(L, index, SNAPSHOT_VALUES);
    reserve_snapshot_values(L, core, snapshot, values);
    check_memory(call, pc_history_reserve_moment(&owner->handle_history, &owner->allocator));
    check_status(call, pc_world_snapshot(core, &snapshot->core));

    if (!is_new) pc_forget_old_handles(L, 1, snapshot->moment);
    snapshot->moment = pc_history_add_moment(&owner->handle_history);
    save_snapshot_values(L, core, snapshot, values);
    snapshot->delivery = owner->delivery;
    push_ref(L, 1, WORLD_HANDLERS_BEING_CALLED);
    pop_into_ref(L, index, SNAPSHOT_HANDLERS_BEING_CALLED);
    lua_settop(L, index);
    if (is_new) pc_after_add(L, owner, 1);
    return 1;
}

/* The core is as the snapshot has it. Every item that is set here has been set before. */
static void restore_snapshot_values(lua_State *L, WorldObject *owner, const SnapshotObject *snapshot) {
    const IndexList unreleased = pc_world_unreleased_agents(owner->core);
    const int values = push_handles(L, 2, SNAPSHOT_VALUES), agents = push_handles(L, 1, WORLD_AGENTS);
    const int noise_data = push_handles(L, 1, WORLD_NOISE_DATA), first_data = (int)unreleased.count + 1;
    for (uint32_t i = 0; i < unreleased.count; i++) {
        lua_rawgeti(L, values, (int)i + 1);
        lua_rawseti(L, agents, (int)unreleased.at[i]);
    }
    for (uint32_t slot = 1; slot <= owner->noise_slots; slot++) set_item_false(L, noise_data, (int)slot);
    owner->noise_slots = owner->free_noise_slot = 0;
    for (int item = first_data; item <= snapshot->value_count; item++) {
        lua_rawgeti(L, values, item);
        lua_rawseti(L, noise_data, (int)++owner->noise_slots);
    }
}

static void drop_handles_of_removed_agents(lua_State *L, const World *core) {
    const IndexList unreleased = pc_world_unreleased_agents(core);
    const int agents = push_handles(L, 1, WORLD_AGENTS);
    for (uint32_t i = 0; i < unreleased.count; i++) set_item_false(L, agents, (int)unreleased.at[i]);
}

/* world:restore(snapshot) */
static int l_restore(lua_State *L) {
    Call call = call_of(L, "restore");
    WorldObject *owner = check_world(call);
    lua_settop(L, 2);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    lua_pushliteral(L, "ambient");
    const int ambient_key = lua_gettop(L);

    const SnapshotObject *snapshot = check_snapshot(call, "snapshot", owner);
    World *core = check_between_updates(call, owner);
    pc_before_restoring_handles(call, 1, snapshot->moment);
    check_status(call, pc_world_prepare_restore(core, snapshot->core));

    drop_handles_of_removed_agents(L, core);
    pc_world_restore(core, snapshot->core);
    pc_restore_handles(L, 1, snapshot->moment);
    restore_snapshot_values(L, owner, snapshot);
    owner->delivery = snapshot->delivery;
    push_ref(L, 2, SNAPSHOT_HANDLERS_BEING_CALLED);
    pop_into_ref(L, 1, WORLD_HANDLERS_BEING_CALLED);
    pc_copy_ambient(L, owner, 1, ambient_key);
    return 0;
}

static int l_checksum(lua_State *L) {
    Call call = call_of(L, "checksum");
    uint64_t checksum = 0;
    char digits[16];
    check_status(call, pc_world_checksum(check_between_updates(call, check_world(call)), &checksum));
    for (size_t i = sizeof digits; i-- > 0; checksum >>= 4) digits[i] = "0123456789abcdef"[checksum & 15];
    lua_pushlstring(L, digits, sizeof digits);
    return 1;
}

static int l_snapshot_collect(lua_State *L) {
    SnapshotObject *snapshot = (SnapshotObject *)check_self(call_of(L, "__gc"), &pc_snapshot_class);
    if (snapshot->core && !snapshot->owner->closed) {
        pc_snapshot_free(snapshot->owner->core, snapshot->core);
        pc_forget_old_handles(L, push_world_of(L, 1), snapshot->moment);
    }
    snapshot->core = NULL;
    return 0;
}

static const luaL_Reg snapshot_metamethods[] = {{"__gc", l_snapshot_collect}, {NULL, NULL}};

const Class pc_snapshot_class = {"snapshot", MODULE_SNAPSHOT, NULL, snapshot_metamethods, NULL, NULL, NULL};

void pc_open_rollback(lua_State *L) {
    static const luaL_Reg world_methods[] = {
        {"snapshot", l_snapshot}, {"restore", l_restore}, {"checksum", l_checksum}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
}
