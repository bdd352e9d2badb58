-- Plays a scene step by step, runs the scene's actions and handlers, and reports what happens.
local fields = require "perception.internal.fields"
local motion = require "perception.internal.cli.motion"
local perception = require "perception"
local sound_path = require "perception.internal.sound_path"
local watchdog = require "perception.internal.cli.watchdog"

local playback = {}

---@alias perception.Happening { time: number, kind: string, text: string }

---@class perception.Playback
---@field scene perception.BuiltScene
---@field time number
---@field noises { time: number, position: any, range: number }[] oldest first
---@field sound_paths { time: number, points: any[] }[] the way that each heard noise took, oldest first
---@field report fun(kind: string, text: string)

---@param thing any an agent, or nil for a noise with no source
---@return string
function playback.name_of(thing)
  return thing and (thing.name or "an agent") or "a noise"
end
local name_of = playback.name_of

---@param point any
---@return string
local function place_of(point)
  local format = point.z == 0 and "(%g, %g)" or "(%g, %g, %g)"
  return format:format(point.x, point.y, point.z)
end

local SENTENCES = {
  enter = function(observer, target)
    return name_of(observer) .. " sees " .. name_of(target)
  end,
  leave = function(observer, target)
    return name_of(observer) .. " loses sight of " .. name_of(target)
  end,
  hear = function(listener, noise)
    local way = noise.heard_from ~= noise.position and (", %.4g by way of corners"):format(noise.path_length) or ""
    return ("%s hears %s, %.4g away%s"):format(name_of(listener), name_of(noise.source), noise.distance, way)
  end,
  state = function(observer, target, new, old)
    return ("%s: %s -> %s, about %s"):format(name_of(observer), old, new, name_of(target))
  end,
}

---The `scene` that actions and handlers are given.
---@param self perception.Playback
---@return table
local function make_controls(self)
  local scene, controls, methods = self.scene, {}, {}

  function methods.get(name)
    return scene.named[name]
      or fields.fail("nothing is named %s%s", fields.describe(name), fields.hint(tostring(name), scene.named))
  end

  function methods.log(text)
    self.report("log", tostring(text))
  end

  function methods.noise(noise)
    scene.world:noise(noise)
    local position = perception.vec(noise.position or noise.source)
    self.noises[#self.noises + 1] = { time = self.time, position = position, range = noise.range }
    local by = noise.source and name_of(noise.source) .. " makes " or ""
    self.report("noise", by .. "a noise at " .. place_of(position))
  end

  function methods.walk(agent, route)
    local actor = scene.actor_of[agent] or fields.fail("expected an agent, not %s", fields.describe(agent))
    actor.walk, actor.turn = route ~= nil and motion.walk(motion.read_route(route), scene.axes) or nil, nil
  end

  for name, method in pairs(methods) do
    controls[name] = function(receiver, ...)
      if receiver ~= controls then
        error(("write scene:%s(...), with a colon"):format(name), 2)
      end
      local ok, result = pcall(method, ...)
      if not ok then
        error(("scene:%s: %s"):format(name, fields.without_position(result)), 2)
      end
      return result
    end
  end

  -- Any other field is the scene's own to keep things in.
  return setmetatable(controls, {
    __index = function(_, key)
      return key == "ambient" and scene.world.ambient or nil
    end,
    __newindex = function(_, key, value)
      if key ~= "ambient" then
        rawset(controls, key, value)
      elseif fields.ambient.test(value) then
        scene.world.ambient = value
      else
        error(("scene.ambient must be %s, not %s"):format(fields.ambient.wanted, fields.describe(value)), 2)
      end
    end,
  })
end

---@param self perception.Playback
---@return fun(run: function, ...: any)
local function make_caller(self)
  local controls = make_controls(self)
  return function(run, ...)
    controls.time = self.time
    local ok, problem = pcall(run, controls, ...)
    if not ok then
      error(watchdog.locate(problem, self.scene, debug.getinfo(run, "S").linedefined), 0)
    end
  end
end

---@param self perception.Playback
---@param call fun(run: function, ...: any)
local function subscribe(self, call)
  for _, actor in ipairs(self.scene.actors) do
    -- The timeline comes first, so that an event is listed before what its handler does.
    for event, sentence in pairs(SENTENCES) do
      actor.agent:on(event, function(...)
        self.report(event, sentence(...))
      end)
    end
    actor.agent:on("hear", function(listener, noise)
      self.sound_paths[#self.sound_paths + 1] = { time = self.time, points = sound_path(listener, noise) }
    end)
    for event, handler in pairs(actor.handlers) do
      actor.agent:on(event, function(...)
        call(handler, ...)
      end)
    end
  end
end

---@param actor perception.Actor
---@param time number
---@param dt number
local function move(actor, time, dt)
  if actor.walk and not actor.agent.removed then
    actor.walk(actor.agent, time, dt)
  end
  if actor.turn and not actor.agent.removed then
    actor.turn(actor.agent, time, dt)
  end
end

---Plays from time 0 to the scene's end. Raises "file:line: message" if the scene's code or a rule fails.
---@param scene perception.BuiltScene
---@param on_happening fun(happening: perception.Happening)
---@param on_step fun(playback: perception.Playback)
function playback.play(scene, on_happening, on_step)
  local self = { scene = scene, time = 0, noises = {}, sound_paths = {} }
  function self.report(kind, text)
    on_happening { time = self.time, kind = kind, text = text }
  end
  local call = make_caller(self)
  subscribe(self, call)

  local next_action = 1
  watchdog.run(scene, function(feed)
    for step = 0, math.ceil(scene.duration * scene.rate - 1e-6) do
      feed()
      local time = math.min(step / scene.rate, scene.duration)
      local dt = time - self.time
      self.time = time
      for _, actor in ipairs(scene.actors) do
        move(actor, time, dt)
      end
      while scene.actions[next_action] and scene.actions[next_action].time <= time + 1e-9 do
        call(scene.actions[next_action].run)
        next_action = next_action + 1
      end
      scene.world:update(dt)
      on_step(self)
    end
  end)
end

return playback
