-- Who sees whom, by brute force over every ordered pair of agents.
local model = require "spec.support.model.scene"
local space = require "spec.support.space"

local sight = {}

local function eye_of(agent)
  return space.add(agent.position, { 0, 0, agent.eye_height })
end

local function in_zones(scene, observer, place, was_seen)
  local vision, offset = observer.vision, space.subtract(place, eye_of(observer))
  local distance = space.length(offset)
  if model.in_range(distance, vision.peripheral_range or 0) then
    return true
  end
  return model.in_range(distance, was_seen and vision.lose_range or vision.range)
    and space.angle(space.forward(scene.axes, observer.heading), offset) <= vision.fov / 2 + 1e-9
end

-- A side point has `from`: the eye that it must have a clear line to.
local function sight_points(scene, observer, target)
  local eye, points = eye_of(target), {}
  for i, offset in ipairs(target.sight_points or { { 0, 0, target.eye_height } }) do
    points[i] = space.add(target.position, space.turn(scene.axes, offset, target.heading))
  end
  if target.radius > 0 then
    local line = space.subtract(eye, eye_of(observer))
    local across = { -line[2], line[1], 0 }
    for _, sign in ipairs { -1, 1 } do
      local side = space.add(eye, space.scale(across, sign * target.radius / space.length(across)))
      side.from, points[#points + 1] = eye, side
    end
  end
  return points
end

local function looks_at(observer, target)
  local vision = observer.vision
  return vision
    and observer ~= target
    and observer.enabled
    and target.enabled
    and model.in_layers(vision.targets, target)
    and (vision.allies or not observer.team or observer.team ~= target.team)
end

function sight.sees(scene, observer, target, was_seen)
  if not looks_at(observer, target) or target.visibility == 0 then
    return false
  end
  local bodies = { observer.body }
  bodies[#bodies + 1] = target.body
  local filter = { blocked_by = observer.vision.blocked_by, ignore = bodies }
  for _, place in ipairs(sight_points(scene, observer, target)) do
    if
      in_zones(scene, observer, place, was_seen)
      and model.is_clear(scene, eye_of(observer), place, filter)
      and (not place.from or model.is_clear(scene, place, place.from, filter))
    then
      return true
    end
  end
  return false
end

-- Appends "event key" for each key of `these` that `those` lacks.
local function list_missing(events, event, these, those)
  for _, key in ipairs(these) do
    if not those[key] then
      events[#events + 1] = event .. " " .. key
    end
  end
end

local function insert(ordered_set, key)
  if not ordered_set[key] then
    ordered_set[key], ordered_set[#ordered_set + 1] = true, key
  end
end

-- One update. Returns the new state and the events, worded as spec.support.event_log words them. The state holds
-- two ordered sets: `sightings` of "observer target" and `revealed` of "target team".
function sight.update(scene, before)
  before = before or { sightings = {}, revealed = {} }
  local now, events = { sightings = {}, revealed = {} }, {}
  for _, observer in ipairs(scene.agents) do
    for _, target in ipairs(scene.agents) do
      local pair = observer.name .. " " .. target.name
      if sight.sees(scene, observer, target, before.sightings[pair]) then
        insert(now.sightings, pair)
        insert(now.revealed, target.name .. " " .. tostring(observer.team))
      end
    end
  end
  list_missing(events, "leave", before.sightings, now.sightings)
  list_missing(events, "enter", now.sightings, before.sightings)
  list_missing(events, "hide", before.revealed, now.revealed)
  list_missing(events, "reveal", now.revealed, before.revealed)
  return now, events
end

return sight
