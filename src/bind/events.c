/* Subscribing to events, and world:update, which sends them.
 *
 * A subscription is a table whose one item is the handler, or false once it has ended. Lists of them only ever grow in
 * place, and are tidied by copying, so a delivery under way keeps its place whatever the handlers do. */
#include "bind/agent.h"
#include "bind/guard.h"
#include "bind/module.h"
#include "bind/names.h"
#include "sense/update.h"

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

    World *world = check_changeable(call, owner);
    int length = push_item(L, lists, kind + 1) == LUA_TTABLE ? (int)raw_length(L, list) : 0;
    /* Tidying only at powers of two keeps its cost constant a subscription. */
    if (length == 0 || ((length & (length - 1)) == 0 && copy_live(L, list, fresh) <= length / 2)) {
        lua_pushvalue(L, fresh);
        lua_rawseti(L, lists, kind + 1);
        lua_settop(L, fresh);
    }
    lua_pushvalue(L, subscription);
    lua_rawseti(L, -2, (int)raw_length(L, -2) + 1);
    *listens = (uint8_t)(*listens | 1u << kind);
    world->wants_events = true;
    lua_settop(L, unsubscribe);
    return 1;
}

int pc_l_world_on(lua_State *L) {
    Call call = call_of(L, "on");
    WorldObject *owner = check_world(call);
    lua_settop(L, 3);
    push_ref(L, 1, WORLD_HANDLERS);
    return subscribe(call, owner, &owner->listens);
}

int pc_l_agent_on(lua_State *L) {
    Call call = call_of(L, "on");
    AgentObject *object = check_agent_self(call);
    lua_settop(L, 3);
    pc_push_extras(L, 1);
    pc_check_present(call, 1, object);
    return subscribe(call, object->owner, &object->agent.listens);
}

/* Returns how many it pushed. */
static int push_event_arguments(const Guarded *guarded, int handles, const Event *event) {
    lua_State *L = guarded->call.L;
    lua_rawgeti(L, handles, (int)event->subject->handle);
    switch (event->kind) {
    case EVENT_HIDE:
    case EVENT_REVEAL: pc_push_team(L, guarded->world, event->number); return 2;
    case EVENT_HEAR: pc_push_noise(L, guarded->world, event); return 2;
    case EVENT_STATE:
        pc_push_agent(L, guarded->world, event->target);
        pc_push_layer(L, event->number);
        pc_push_layer(L, event->old_state);
        return 4;
    default: lua_rawgeti(L, handles, (int)event->target->handle); return 2;
    }
}

/* Calls what is left of the list that the delivery has begun. The cursor moves before each call, so an error skips only
 * the handler that raised it. */
static void call_handlers(const Guarded *guarded, int handles, const Event *event) {
    lua_State *L = guarded->call.L;
    Delivery *delivery = &guarded->owner->delivery;
    int list = handles + 1;
    push_ref(L, guarded->world, WORLD_HANDLERS_BEING_CALLED);
    while (delivery->handlers_called < delivery->handler_count) {
        lua_rawgeti(L, list, delivery->handlers_called + 1);
        int arguments = push_item(L, -1, 1) == LUA_TFUNCTION ? push_event_arguments(guarded, handles, event) : 0;
        delivery->handlers_called++; /* only now, since making the arguments may run out of memory */
        if (arguments > 0) lua_call(L, arguments, 0);
        lua_settop(L, list);
    }
    lua_settop(L, handles);
}

/* Turns to the agent's list for an event, then to the world's. Handlers added from now on wait for the next event. */
static void begin_next_list(const Guarded *guarded, int handles, const Event *event) {
    lua_State *L = guarded->call.L;
    Delivery *delivery = &guarded->owner->delivery;
    bool for_agent = delivery->lists_begun++ == 0;
    delivery->handlers_called = delivery->handler_count = 0;
    if (!((for_agent ? event->subject->listens : guarded->owner->listens) >> event->kind & 1)) return;
    if (for_agent) {
        lua_rawgeti(L, handles, (int)event->subject->handle);
        push_ref(L, handles + 1, HANDLE_NAME_OR_EXTRAS);
    } else {
        push_ref(L, guarded->world, WORLD_HANDLERS);
    }
    lua_rawgeti(L, -1, (int)event->kind + 1);
    delivery->handler_count = (int)raw_length(L, -1);
    pop_into_ref(L, guarded->world, WORLD_HANDLERS_BEING_CALLED);
    lua_settop(L, handles);
}

static void deliver_events(const Guarded *guarded) {
    Delivery *delivery = &guarded->owner->delivery;
    EventArray *events = &guarded->owner->world.events;
    int handles = push_handles(guarded->call.L, guarded->world);
    for (; delivery->event < events->count; delivery->event++, delivery->lists_begun = 0) {
        Event event = events->at[delivery->event];
        for (;;) {
            if (delivery->handlers_called < delivery->handler_count) call_handlers(guarded, handles, &event);
            if (delivery->lists_begun == 2) break;
            begin_next_list(guarded, handles, &event);
        }
    }
    delivery->event = events->count = 0;
    lua_pushnil(guarded->call.L);
    pop_into_ref(guarded->call.L, guarded->world, WORLD_HANDLERS_BEING_CALLED);
}

static void release_handle(void *context, uint32_t handle) {
    const Guarded *guarded = (const Guarded *)context;
    pc_release_anchor(guarded->call.L, guarded->world, handle);
}

typedef struct UpdateTask {
    double dt;
    uint32_t budget;
} UpdateTask;

static void update_and_deliver(Guarded *guarded, void *memory) {
    const UpdateTask *task = (const UpdateTask *)memory;
    WorldObject *owner = guarded->owner;
    owner->updating = true;
    check_memory(guarded->call, pc_world_update(&owner->world, &guarded->host, task->dt, task->budget));
    owner->frozen = false;
    pc_module_state(guarded->call.L)->looks_under_way--;
    deliver_events(guarded);
    pc_world_release(&owner->world, release_handle, guarded);
}

/* world:update(dt[, budget]) */
int pc_l_update(lua_State *L) {
    static const NumberRange seconds = {0, 1e12, "a finite number of seconds that is not negative, at most 1e12"};
    Call call = call_of(L, "update");
    WorldObject *owner = check_world(call);
    UpdateTask task = {check_number(arg_at(call, 2, "dt"), &seconds), pc_opt_limit(arg_at(call, 3, "budget"))};

    if (owner->updating) pc_fail(call, "update cannot be called from inside update");
    check_changeable(call, owner);
    pc_guard(call, owner, 1, update_and_deliver, &task);
    pc_report_growth(L, owner);
    return 0;
}
