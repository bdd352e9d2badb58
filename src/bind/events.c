/* A subscription is a table whose one item is the handler, or false once it has ended. Lists of them only ever grow in
 * place, and are tidied by copying, so a delivery under way keeps its place whatever the handlers do. */
#include "bind/events.h"

#include "bind/agent.h"
#include "bind/module.h"
#include "bind/names.h"
#include "bind/noise.h"

static const char *const event_names[] = {"leave", "enter", "hide", "reveal", "hear", "state", NULL};

static int l_unsubscribe(lua_State *L) {
    lua_pushboolean(L, false);
    lua_rawseti(L, lua_upvalueindex(1), 1);
    return 0;
}

/* Copies the subscriptions that have not ended into `fresh`, and counts them. */
static int copy_live(lua_State *L, int list, int fresh) {
    int live = 0;
    for (int i = 1; push_item(L, list, i) == LUA_TTABLE; i++) {
        bool ended = push_item(L, -1, 1) != LUA_TFUNCTION;
        lua_pop(L, 1 + ended);
        if (!ended) lua_rawseti(L, fresh, ++live);
    }
    lua_pop(L, 1);
    return live;
}

/* Takes (self, event, handler, table of lists), and returns the function that unsubscribes. */
static int subscribe(Call call, WorldObject *owner, uint8_t *listens) {
    lua_State *L = call.L;
    const int lists = 4, subscription = 5, unsubscribe = 6, fresh = 7, list = 8;
    int kind = pc_check_choice(arg_at(call, 2, "event"), event_names);
    pc_check_type(arg_at(call, 3, "handler"), LUA_TFUNCTION);
    lua_createtable(L, 1, 0);
    lua_pushvalue(L, 3);
    lua_rawseti(L, subscription, 1);
    lua_pushvalue(L, subscription);
    lua_pushcclosure(L, l_unsubscribe, 1);
    lua_newtable(L);

    World *core = check_changeable(call, owner);
    int length = push_item(L, lists, kind + 1) == LUA_TTABLE ? (int)raw_length(L, list) : 0;
    /* Tidying only at powers of two keeps its cost constant per subscription. */
    if (length == 0 || ((length & (length - 1)) == 0 && copy_live(L, list, fresh) <= length / 2)) {
        lua_pushvalue(L, fresh);
        lua_rawseti(L, lists, kind + 1);
        lua_settop(L, fresh);
    }
    lua_pushvalue(L, subscription);
    lua_rawseti(L, -2, (int)raw_length(L, -2) + 1);
    *listens = (uint8_t)(*listens | 1u << kind);
    pc_world_enable_events(core);
    lua_settop(L, unsubscribe);
    return 1;
}

static int l_world_on(lua_State *L) {
    Call call = call_of(L, "on");
    WorldObject *owner = check_world(call);
    lua_settop(L, 3);
    push_ref(L, 1, WORLD_HANDLERS);
    return subscribe(call, owner, &owner->listens);
}

static int l_agent_on(lua_State *L) {
    Call call = call_of(L, "on");
    Handle *agent = check_agent_self(call);
    lua_settop(L, 3);
    pc_push_extras(L, 1);
    check_not_removed(call, 1, agent);
    int results = subscribe(call, agent->owner, &agent->listens);
    agent->owner->agents_listen |= agent->listens;
    return results;
}

/* Returns how many it pushed. `agents` is the index of the table of handles. */
static int push_event_arguments(const CallbackScope *scope, int agents, const Event *event) {
    lua_State *L = scope->call.L;
    push_handle_from(L, agents, event->subject);
    switch (event->kind) {
    case EVENT_HIDE:
    case EVENT_REVEAL: pc_push_team(L, scope->world, event->as.team); return 2;
    case EVENT_HEAR:
        pc_push_noise(L, scope->owner, scope->world, pc_event_noise(scope->owner->core, event),
                      pc_event_arrival(scope->owner->core, event));
        return 2;
    case EVENT_STATE:
        push_handle_from(L, agents, event->target);
        pc_push_layer(L, event->as.state.new_name);
        pc_push_layer(L, event->as.state.old_name);
        return 4;
    default: push_handle_from(L, agents, event->target); return 2;
    }
}

/* Calls what is left of the list that the delivery has begun. The cursor moves before each call, so an error skips only
 * the handler that raised it. */
static void call_handlers(const CallbackScope *scope, int agents, const Event *event) {
    lua_State *L = scope->call.L;
    Delivery *delivery = &scope->owner->delivery;
    int list = agents + 1;
    push_ref(L, scope->world, WORLD_HANDLERS_BEING_CALLED);
    while (delivery->handlers_called < delivery->handler_count) {
        lua_rawgeti(L, list, delivery->handlers_called + 1);
        int arguments = push_item(L, -1, 1) == LUA_TFUNCTION ? push_event_arguments(scope, agents, event) : 0;
        delivery->handlers_called++; /* only now, since making the arguments may run out of memory */
        if (arguments > 0) lua_call(L, arguments, 0);
        lua_settop(L, list);
    }
    lua_settop(L, agents);
}

/* Pushes the table that holds the subject's lists of handlers, or returns false if it has none for this event. */
static bool push_subject_handlers(const CallbackScope *scope, int agents, const Event *event) {
    lua_State *L = scope->call.L;
    if (!(scope->owner->agents_listen >> event->kind & 1)) return false;
    push_handle_from(L, agents, event->subject);
    if (!(((const Handle *)lua_touserdata(L, -1))->listens >> event->kind & 1)) {
        lua_pop(L, 1);
        return false;
    }
    push_ref(L, agents + 1, HANDLE_NAME_OR_EXTRAS);
    return true;
}

/* Turns to the agent's list for an event, then to the world's. Handlers added from now on wait for the next event. */
static void begin_next_list(const CallbackScope *scope, int agents, const Event *event) {
    lua_State *L = scope->call.L;
    Delivery *delivery = &scope->owner->delivery;
    delivery->handlers_called = delivery->handler_count = 0;
    if (delivery->lists_begun++ == 0) {
        if (!push_subject_handlers(scope, agents, event)) return;
    } else {
        if (!(scope->owner->listens >> event->kind & 1)) return;
        push_ref(L, scope->world, WORLD_HANDLERS);
    }
    lua_rawgeti(L, -1, (int)event->kind + 1);
    delivery->handler_count = (int)raw_length(L, -1);
    pop_into_ref(L, scope->world, WORLD_HANDLERS_BEING_CALLED);
    lua_settop(L, agents);
}

void pc_deliver_events(const CallbackScope *scope) {
    lua_State *L = scope->call.L;
    Delivery *delivery = &scope->owner->delivery;
    EventList events = pc_world_events(scope->owner->core);
    int agents = push_handles(L, scope->world, WORLD_AGENTS);
    for (; delivery->event < events.count; delivery->event++, delivery->lists_begun = 0) {
        const Event *event = &events.at[delivery->event];
        for (;;) {
            if (delivery->handlers_called < delivery->handler_count) call_handlers(scope, agents, event);
            if (delivery->lists_begun == 2) break;
            begin_next_list(scope, agents, event);
        }
    }
    delivery->event = 0;
    lua_pushnil(L);
    pop_into_ref(L, scope->world, WORLD_HANDLERS_BEING_CALLED);
    lua_pop(L, 1);
}

void pc_open_events(lua_State *L) {
    static const luaL_Reg world_methods[] = {{"on", l_world_on}, {NULL, NULL}};
    static const luaL_Reg agent_methods[] = {{"on", l_agent_on}, {NULL, NULL}};
    pc_add_methods(L, &pc_world_class, world_methods);
    pc_add_methods(L, &pc_agent_class, agent_methods);
}
