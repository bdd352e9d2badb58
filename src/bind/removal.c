#include "bind/removal.h"

#include "bind/collector.h"
#include "bind/old_handles.h"

int pc_begin_removal(Call call) {
    const int world = push_world_of(call.L, 1);
    pc_before_handle_change(call, 1);
    pc_list_as_removed(call.L, world, 1, true);
    return world;
}

void pc_end_removal(Call call, int world, Status status, bool is_released) {
    lua_State *L = call.L;
    Handle *handle = (Handle *)lua_touserdata(L, 1);
    if (status != PC_OK) pc_list_as_removed(L, world, 1, false);
    check_status(call, status);
    handle->removed = true;
    if (is_released) pc_release_handle(L, world, WORLD_AGENTS + handle_kind(handle), handle->id);
    pc_after_remove(L, handle->owner, world);
}
