-- One seeded sequence of calls. Wherever the module runs the game's code, `hook` may do mischief.
local SceneState = require "spec.hardening.any_order.scene_state"
local audit = require "spec.hardening.any_order.audit"
local calls = require "spec.hardening.any_order.calls"
local collector = require "spec.support.collector"
local core = require "perception.core"
local history = require "spec.hardening.any_order.history"
local junk = require "spec.hardening.any_order.junk"

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local Play = setmetatable({}, SceneState)
Play.__index = Play

local GAME_ERROR = "an error of the game's own"
local LUAJIT_REFUSAL = "bad action while in __gc" -- to run a rule file from a finalizer
local MISCHIEF_A_STEP, AMBUSH_SHARE = 4, 0.15
local NOT_THE_MODULES = { "bad argument", "attempt to", "(null)", "stack overflow", "invalid key", "not enough memory" }

-- Noted, not raised, since an error inside a hook may be swallowed.
function Play:fail(message)
  self.failure = self.failure or message
end

function Play:count(what, amount)
  self.counts[what] = (self.counts[what] or 0) + (amount or 1)
end

local function mentions(message, phrases)
  for _, phrase in ipairs(phrases) do
    if type(message) == "string" and message:find(phrase, 1, true) then
      return true
    end
  end
  return false
end

local function is_clear_message(message)
  return mentions(message, { GAME_ERROR, "attempt to yield", LUAJIT_REFUSAL })
    or (not mentions(message, NOT_THE_MODULES) and tostring(message):find "^[^:]+%.lua:%d+: [%a_ +*/-]+: %S")
end

-- Runs the test's own code, with the hooks asleep.
function Play:quietly(action)
  local was_armed = self.is_armed
  self.is_armed = false
  local ok, message = xpcall(action, debug.traceback)
  self.is_armed = was_armed
  if not ok then
    self:fail(message)
  end
end

-- Changes the world and the model together, unless the world refuses every change just now.
function Play:change_in_step(change)
  if self.is_abandoned or not pcall(self.world.set_poses, self.world, {}, {}) then
    return
  end
  self.disturbances = self.disturbances + 1
  self:quietly(function()
    local ok, message = pcall(change, self)
    if not ok and not mentions(message, { "cannot be reloaded from inside", LUAJIT_REFUSAL }) then
      error(message, 0)
    end
  end)
end

-- Often nothing; else a list or view that other calls refill too.
function Play:shared(kind)
  if not self.only_queries and self.random:chance(0.4) then
    self.disturbances = self.disturbances + 1
    return self.kept[kind]
  end
end

local function invoke(call)
  local results = { call.run(unpack(call.arguments, 1, call.arguments.n)) }
  return results
end

local function pcall_in_coroutine(action, call)
  local thread = coroutine.create(action)
  local ok, results = coroutine.resume(thread, call)
  if coroutine.status(thread) == "suspended" then
    assert(results == GAME_ERROR) -- only a rule file's reader is called from Lua, and so can yield
    return false, results
  end
  return ok, results
end

-- What its hooks did, short of changing anything, must not have reached its answer.
function Play:check_repeatable(call, results)
  local first = audit.digest(results, 4)
  local second = audit.digest(invoke(call), 4)
  self:count("answers repeated")
  assert(first == second, ("%s gave\n%s\nand then\n%s"):format(call.name, first, second))
end

function Play:choose_call(is_outermost)
  local random = self.random
  local make, call
  repeat
    make = not is_outermost and random:chance(0.3) and self.outer_make or random:pick(calls)
    call = make(self)
  until call.is_query or not self.only_queries
  call.is_spoiled = not self.only_queries and random:chance(0.45)
  if call.is_spoiled then
    junk.spoil(self, call.arguments, call.first_spoilable or 1)
  end
  if is_outermost then
    self.outer_make, self.outer_call = make, call
    self.announce(call.name)
  end
  return call
end

-- Makes one random call, and returns whether it succeeded.
function Play:call(is_outermost)
  local was_armed, random = self.is_armed, self.random
  self.is_armed = false
  local call = self:choose_call(is_outermost)
  local protect = (call.can_yield or random:chance(0.2)) and pcall_in_coroutine or pcall
  local disturbances, mischief_left = self.disturbances, self.mischief_left
  if is_outermost and random:chance(AMBUSH_SHARE) and not self.is_abandoned then
    collector.ambush(random:whole(1, random:pick { 3, 10 }), self.finalizer)
  end

  self.is_armed = true
  local ok, results = protect(invoke, call)
  self.is_armed = false
  if is_outermost then
    collector.relax(true)
  end

  self:count(ok and "successes" or "errors")
  if not ok and not is_clear_message(results) then
    self:fail(("%s raised: %s"):format(call.name, tostring(results)))
  elseif ok and call.mend and not self.is_abandoned then
    self:quietly(function()
      call.mend(self, call.arguments, results[1])
    end)
  elseif ok and call.is_query and is_outermost and not self.is_abandoned then
    if disturbances == self.disturbances and mischief_left > self.mischief_left and not call.is_spoiled then
      self:check_repeatable(call, results)
    end
  end
  if not call.is_query or call.is_spoiled then
    self.disturbances = self.disturbances + 1
  end
  self.is_armed = was_armed
  return ok
end

local function remove_handle_in_use(play)
  local call = play.outer_call
  local handle = call.arguments[play.random:whole(1, math.min(call.arguments.n, 2))]
  if getmetatable(handle) ~= "perception.agent" and getmetatable(handle) ~= "perception.obstacle" then
    handle = play:obstacle()
  end
  pcall(handle.remove, handle) -- a stranger's world may refuse
  play:drop_removed()
end

-- What a finalizer can do too.
function Play:meddle()
  local luck = self.random:real(0, 1)
  if luck < 0.55 or self.only_queries then
    local ok, message = pcall(self.call, self)
    if not ok then
      self:fail(message)
    end
  else
    self:change_in_step(luck < 0.8 and remove_handle_in_use or SceneState.change)
  end
end

function Play:make_mischief()
  local luck = self.random:real(self.may_raise and 0 or 0.15, 1)
  self.mischief_left = self.mischief_left - 1
  self:count("mischief")
  if luck < 0.15 then
    self.disturbances = self.disturbances + 1 -- a userdata that raises is taken to lack the field
    local escape = luck < 0.1 and error or coroutine.yield
    escape(GAME_ERROR)
  else
    self:meddle()
    if luck > 0.93 or self.is_abandoned then
      collectgarbage()
    end
  end
end

local function is_agent_or_nil(value)
  return value == nil or getmetatable(value) == "perception.agent"
end

local function define_hooks(play)
  function play.hook()
    local strikes = play.is_armed and play.mischief_left > 0 and play.random:chance(play.mischief_share)
    if not play.is_in_finalizer then
      collector.relax(strikes)
    end
    if strikes then
      play:make_mischief()
    end
  end

  function play.finalizer()
    if play.is_armed then
      play:count("finalizers")
      play.is_in_finalizer, play.mischief_left = true, play.mischief_left - 1
      play:meddle()
      play.is_in_finalizer = false
    end
  end

  local function answer(observer, target, answers)
    if not is_agent_or_nil(observer) or not is_agent_or_nil(target) or (observer and observer.removed) then
      play:fail(("a look was said to be from %s at %s"):format(tostring(observer), tostring(target)))
    end
    play.hook()
    if play.is_armed and play.random:chance(play.answer_share) then
      play.disturbances = play.disturbances + 1
      return play.random:pick(answers), play.random:pick { { 0, 0, 1 }, { 1e308, 1e308 }, { 0, 0 }, "up" }
    end
  end

  function play.rule(observer, target)
    return answer(observer, target, { false, 0.5, 1e100, -1, 0 / 0, "yes" })
  end

  function play.hearing_rule(listener)
    return play.rule(listener, listener)
  end

  function play.raycast(_, _, _, observer, target)
    return answer(observer, target, { 0, 1, 2, 1e100, -1, 0 / 0, true })
  end

  function play.read_rules()
    play.hook()
    return play.rules
  end
end

-- `counts` gathers what happened. `announce` is told the name of each outermost call before it is made.
function Play.new(seed, counts, announce)
  local play = setmetatable({ counts = counts, announce = announce, disturbances = 0, unsubscribers = {} }, Play)
  define_hooks(play)
  play:build(seed)
  play.moments = {}
  play.told = audit.follow_sightings(play.world, function(message)
    if not play.is_abandoned then -- after that, restores and loads change who sees whom with no event
      play:fail(message)
    end
  end)
  return play
end

-- Its rules, rays and handlers make queries, which must not disturb it.
function Play:update_and_check()
  local check = audit.expect_sightings(self.scene, self.told)
  self.only_queries, self.may_raise, self.answer_share = true, false, 0
  self.mischief_left, self.mischief_share, self.outer_make = MISCHIEF_A_STEP, 0.2, nil
  self.is_armed = true
  self.world:update(1) -- longer than any interval
  self.is_armed = false
  self:count("sightings checked", check())
  history.take_a_turn(self)
end

function Play:step()
  local random = self.random
  self.may_raise = true
  self.mischief_left, self.mischief_share = MISCHIEF_A_STEP, random:pick { 0.03, 0.2, 0.7 }
  self.answer_share, self.only_queries = random:pick { 0, 0, 0, 0.1 }, random:chance(0.2)
  if random:chance(0.25) then
    self:change_in_step(SceneState.change)
  end
  local ok = self:call(true)
  if not self.failure and not self.is_abandoned then
    if not ok then
      audit.queries(self.scene)
    end
    if random:chance(ok and 0.03 or 0.08) then
      self:update_and_check()
    end
  end
  core.private.validate(self.world)
  assert(not self.failure, self.failure)
end

return Play
