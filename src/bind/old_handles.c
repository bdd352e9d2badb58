/* Each entry of the world's `handle_history` has a run of items in WORLD_OLD_HANDLES. A nil is stored as that
 * table itself, so that no item is ever missing and setting one needs no memory. */
#include "bind/old_handles.h"

#include "bind/agent.h"
#include "bind/light.h"

/* The items of an entry. Those from HANDLE_DATA to AGENT_REFS are the handle's refs of the same numbers, so a new ref
 * is restored with no change here. OLD_HANDLE is nil if the slot was free. */
enum { OLD_REMOVED, OLD_HANDLE, OLD_NAME, OLD_BODY = AGENT_REFS + 1, OLD_ITEMS };

static const int last_refs[HANDLE_KINDS] = {AGENT_REFS, HANDLE_REFS, LIGHT_REFS};

static WorldObject *world_at(lua_State *L, int world) { return (WorldObject *)lua_touserdata(L, world); }
static Handle *handle_at(lua_State *L, int index) { return (Handle *)lua_touserdata(L, index); }
static int item_of_entry(uint32_t entry, int item) { return (int)(entry - 1) * OLD_ITEMS + item + 1; }

static void push_old_item(lua_State *L, int old, uint32_t entry, int item) {
    lua_rawgeti(L, old, item_of_entry(entry, item));
    if (!lua_rawequal(L, -1, old)) return;
    lua_pop(L, 1);
    lua_pushnil(L);
}

static void pop_into_old_item(lua_State *L, int old, uint32_t entry, int item) {
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        lua_pushvalue(L, old);
    }
    lua_rawseti(L, old, item_of_entry(entry, item));
}

static void clear_old_items(lua_State *L, int old, uint32_t entry) {
    for (int item = 0; item < OLD_ITEMS; item++) {
        lua_pushvalue(L, old);
        lua_rawseti(L, old, item_of_entry(entry, item));
    }
}

static void push_present_item(lua_State *L, int index, int item) {
    const Handle *handle = handle_at(L, index);
    if (item == OLD_REMOVED) {
        lua_pushboolean(L, handle->removed);
    } else if (item == OLD_HANDLE) {
        lua_pushvalue(L, index);
    } else if (item == OLD_NAME) {
        pc_push_name(L, index);
    } else if (item == OLD_BODY && handle_kind(handle) == AGENT_HANDLE) {
        pc_push_body(L, index);
    } else if (item <= last_refs[handle_kind(handle)]) {
        push_ref(L, index, item);
    } else {
        lua_pushnil(L);
    }
}

/* `index` is 0 for a free slot. */
static void keep_old_handle(Call call, int world, HistoryKey key, int index) {
    lua_State *L = call.L;
    WorldObject *owner = world_at(L, world);
    if (!history_needs_entry(&owner->handle_history, key)) return;
    const uint32_t entry = history_next_entry(&owner->handle_history);
    check_memory(call, entry < INT32_MAX / OLD_ITEMS && lua_checkstack(L, LUA_MINSTACK));
    const int old = push_handles(L, world, WORLD_OLD_HANDLES);
    if (entry >= owner->handle_history.entries.count) clear_old_items(L, old, entry);
    check_memory(call, pc_history_add_entry(&owner->handle_history, &owner->allocator, key));
    for (int item = 0; index != 0 && item < OLD_ITEMS; item++) {
        push_present_item(L, index, item);
        pop_into_old_item(L, old, entry, item);
    }
    lua_pop(L, 1);
}

static HistoryKey key_of_handle(const Handle *handle) {
    return history_key(handle->id.index, (uint32_t)handle_kind(handle));
}

void pc_before_handle_add(Call call, int world, int kind, uint32_t slot) {
    keep_old_handle(call, world, history_key(slot, (uint32_t)kind), 0);
}

void pc_before_handle_change(Call call, int index) {
    const Handle *handle = handle_at(call.L, index);
    if (handle->owner->handle_history.latest == 0) return;
    keep_old_handle(call, push_world_of(call.L, index), key_of_handle(handle), index);
    lua_pop(call.L, 1);
}

/* The empty table is made on first use. To the game it has been there all along, so earlier snapshots get it too. */
void pc_push_data(lua_State *L) {
    if (push_ref(L, 1, HANDLE_DATA) != LUA_TNIL) return;
    pc_push_table_ref(L, 1, HANDLE_DATA);
    const Handle *handle = handle_at(L, 1);
    const History *history = &handle->owner->handle_history;
    if (handle->owner->closed || history->latest == 0) return;
    const int data = lua_gettop(L), old = push_handles(L, push_world_of(L, 1), WORLD_OLD_HANDLES);
    for (uint32_t entry = history_newest(history, key_of_handle(handle)); entry != 0;
         entry = history->entries.at[entry].older) {
        push_old_item(L, old, entry, OLD_HANDLE);
        push_old_item(L, old, entry, HANDLE_DATA);
        if (lua_rawequal(L, -2, 1) && lua_isnil(L, -1)) {
            lua_pushvalue(L, data);
            pop_into_old_item(L, old, entry, HANDLE_DATA);
        }
        lua_pop(L, 2);
    }
    lua_settop(L, data);
}

void pc_set_label(const Arg *value, bool is_name) {
    lua_State *L = value->call.L;
    const Handle *handle = handle_at(L, 1);
    if (!is_name && !is_given(*value) && handle->owner->handle_history.latest != 0) {
        lua_newtable(L); /* made now, or pc_push_data would give it to earlier snapshots */
        lua_replace(L, value->index);
        check_settable(value, handle);
    }
    pc_before_handle_change(value->call, 1);
    (is_name ? pc_set_name : pc_set_data)(value, 1);
}

static void drop_old_handle(void *user, uint32_t entry) {
    lua_State *L = (lua_State *)user;
    clear_old_items(L, lua_gettop(L), entry);
}

void pc_forget_old_handles(lua_State *L, int world, uint32_t moment) {
    History *history = &world_at(L, world)->handle_history;
    push_ref(L, world, WORLD_OLD_HANDLES);
    pc_history_remove_moment(history, moment, drop_old_handle, L);
    lua_pop(L, 1);
}

/* A walk over the handles that are not as they were at a moment. */
typedef struct HandleWalk {
    HistoryWalk entries;
    int world, old, handle; /* places on the stack */
    bool was_there;         /* if not, it has been added since */
    bool was_removed;
} HandleWalk;

static HandleWalk walk_changed_handles(lua_State *L, int world, uint32_t moment) {
    const int old = push_handles(L, world, WORLD_OLD_HANDLES);
    HandleWalk walk = {history_walk(&world_at(L, world)->handle_history, moment), world, old, old + 1, false, false};
    return walk;
}

static bool item_has_changed(lua_State *L, const HandleWalk *walk, int item) {
    push_old_item(L, walk->old, walk->entries.entry, item);
    push_present_item(L, walk->handle, item);
    const bool is_same = is_same_value(L, -1, -2);
    lua_pop(L, 2);
    return !is_same;
}

/* Pushes the next handle in place of the last. At the end it leaves the stack as it was before the walk. */
static bool next_changed_handle(lua_State *L, HandleWalk *walk) {
    while (pc_history_walk_next(&world_at(L, walk->world)->handle_history, &walk->entries)) {
        lua_settop(L, walk->old);
        push_old_item(L, walk->old, walk->entries.entry, OLD_HANDLE);
        push_old_item(L, walk->old, walk->entries.entry, OLD_REMOVED);
        walk->was_there = !lua_isnil(L, walk->handle);
        walk->was_removed = !walk->was_there || lua_toboolean(L, -1);
        for (int item = 0; walk->was_there && item < OLD_ITEMS; item++) {
            if (item_has_changed(L, walk, item)) return true;
        }
        if (walk->was_there) continue;
        push_ref(L, walk->world, WORLD_AGENTS + (int)walk->entries.key.part);
        const bool is_held = push_item(L, -1, (int)walk->entries.key.index) == LUA_TUSERDATA;
        lua_replace(L, walk->handle);
        if (is_held && !handle_at(L, walk->handle)->removed) return true;
    }
    lua_settop(L, walk->old - 1);
    return false;
}

void pc_before_restoring_handles(Call call, int world, uint32_t moment) {
    lua_State *L = call.L;
    for (HandleWalk walk = walk_changed_handles(L, world, moment); next_changed_handle(L, &walk);) {
        keep_old_handle(call, world, walk.entries.key, walk.handle);
        /* If the restore then fails, listing a handle that is not removed does no harm. */
        if (walk.was_removed) pc_list_as_removed(L, world, walk.handle, true);
        if (push_ref(L, walk.handle, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE && push_item(L, -1, EXTRA_NAME) == LUA_TNIL) {
            lua_pushboolean(L, false);
            lua_rawseti(L, -3, EXTRA_NAME);
        }
    }
}

static void restore_handle_items(lua_State *L, const HandleWalk *walk) {
    const uint32_t entry = walk->entries.entry;
    for (int ref = HANDLE_DATA; ref <= last_refs[walk->entries.key.part]; ref++) {
        push_old_item(L, walk->old, entry, ref);
        pop_into_ref(L, walk->handle, ref);
    }
    const bool has_extras = push_ref(L, walk->handle, HANDLE_NAME_OR_EXTRAS) == LUA_TTABLE;
    const int extras = lua_gettop(L);
    push_old_item(L, walk->old, entry, OLD_NAME);
    if (has_extras) {
        lua_rawseti(L, extras, EXTRA_NAME);
    } else {
        pop_into_ref(L, walk->handle, HANDLE_NAME_OR_EXTRAS);
    }
    if (!item_has_changed(L, walk, OLD_BODY)) return;
    PC_ASSERT(has_extras); /* it has had a body, so there is an item for one */
    push_old_item(L, walk->old, entry, OLD_BODY);
    if (lua_isnil(L, -1)) lua_pushboolean(L, false);
    lua_rawseti(L, extras, EXTRA_BODY);
}

void pc_restore_handles(lua_State *L, int world, uint32_t moment) {
    for (HandleWalk walk = walk_changed_handles(L, world, moment); next_changed_handle(L, &walk);) {
        Handle *handle = handle_at(L, walk.handle);
        const int table = WORLD_AGENTS + handle_kind(handle);
        if (walk.was_there) restore_handle_items(L, &walk);
        if (table == WORLD_OBSTACLES) pc_obstacle_renamed(handle->owner->core, handle->id);
        if (walk.was_removed) {
            pc_release_handle(L, world, table, handle->id);
            handle->owner->collector.has_removed = true;
            handle->owner->collector.credit++;
        } else if (handle->removed) {
            pc_list_as_removed(L, world, walk.handle, false);
            push_ref(L, world, table);
            pc_store_handle(L, walk.handle, handle);
        }
        handle->removed = walk.was_removed;
    }
}
