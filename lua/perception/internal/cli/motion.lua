-- Moves a scene's agents: routes, sweeps and spins. Each is a function that is called once per step.
local fields = require "perception.internal.fields"
local perception = require "perception"

local motion = {}

---@alias perception.Mover fun(agent: any, time: number, dt: number)
---@alias perception.Stop { point: any, speed: number, wait: number, heading: number? }
---@alias perception.Route { stops: perception.Stop[], loop: boolean?, turn_speed: number }

local ROUTE = { speed = fields.positive, turn_speed = fields.positive, loop = fields.boolean }
local STOP = { speed = fields.positive, wait = fields.seconds, heading = fields.number }
local SWEEP = { from = fields.number, to = fields.number, period = fields.positive }
local DEFAULT_TURN_SPEED = 180

---@param given any
---@param index integer
---@param speed number
---@return perception.Stop
local function read_stop(given, index, speed)
  local what = "stop " .. index .. " of the 'route'"
  local options, point = {}, given
  if type(given) == "table" and given.x == nil then
    fields.check(what, given, STOP, nil, 3)
    options, point = given, #given == 1 and given[1] or { given[1], given[2], given[3] }
  end
  local ok, copy = pcall(perception.vec, point)
  if not ok then
    fields.fail("%s must be a point, such as { 10, 20 } or { 10, 20, wait = 1 }", what)
  end
  return { point = copy, speed = options.speed or speed, wait = options.wait or 0, heading = options.heading }
end

---@param given any
---@return perception.Route
function motion.read_route(given)
  fields.check("'route'", given, ROUTE, { "speed" }, type(given) == "table" and #given or 0)
  if #given == 0 then
    fields.fail("'route' needs at least one stop, such as { 10, 20 }")
  end
  local stops = {}
  for index = 1, #given do
    stops[index] = read_stop(given[index], index, given.speed)
  end
  return { stops = stops, loop = given.loop, turn_speed = given.turn_speed or DEFAULT_TURN_SPEED }
end

---Turns an agent toward a place for its feet. In a side view, aiming its eye there would make it look at the floor.
---@param agent any
---@param place any
---@param max_degrees? number
function motion.face(agent, place, max_degrees)
  local eye, position = agent.eye, agent.position
  local point = place + (eye - position)
  -- On a level way the eye's own y is used, since rounding in the sum would tilt the heading.
  agent:turn_toward(place.y == position.y and { point.x, eye.y, point.z } or point, max_degrees)
end

---@param route perception.Route
---@param axes string
---@return perception.Mover
function motion.walk(route, axes)
  local stops, index, waited = route.stops, 1, 0

  -- Returns the time that is left over once the agent has reached the stop and waited there.
  local function approach(agent, stop, dt)
    local needed = agent.position:distance(stop.point) / stop.speed
    if needed > 0 then
      motion.face(agent, stop.point, route.turn_speed * math.min(needed, dt))
    end
    if needed > dt then
      agent.position = agent.position:lerp(stop.point, dt / needed)
      return nil
    end
    agent.position = stop.point
    local pause = math.min(dt - needed, stop.wait - waited)
    if stop.heading then
      motion.face(agent, stop.point + perception.direction(stop.heading, axes), route.turn_speed * math.max(pause, 0))
    end
    waited = waited + pause
    return pause < dt - needed and dt - needed - pause or nil
  end

  return function(agent, _, dt)
    ---@type number?
    local left = dt
    -- At most one lap per step, or a loop of no length would never end.
    for _ = 1, #stops do
      left = stops[index] and approach(agent, stops[index], left)
      if not left then
        return
      end
      index, waited = route.loop and index % #stops + 1 or index + 1, 0
    end
  end
end

---@param sweep any
---@return perception.Mover
function motion.sweep(sweep)
  fields.check("'sweep'", sweep, SWEEP, { "from", "to", "period" })
  return function(agent, time)
    local share = (1 - math.cos(2 * math.pi * (time % sweep.period) / sweep.period)) / 2
    agent.heading = sweep.from + (sweep.to - sweep.from) * share
  end
end

---@param spin any degrees per second
---@param start number the heading at time 0
---@return perception.Mover
function motion.spin(spin, start)
  fields.check("agent", { spin = spin }, { spin = fields.number })
  return function(agent, time)
    agent.heading = (start + spin * time) % 360
  end
end

return motion
