-- Light, strength of sight and reach of sound, by brute force. Agents have no radius.
local model = require "spec.support.model.scene"
local shapes = require "spec.support.model.shapes"
local space = require "spec.support.space"
local stance = require "spec.support.model.stance"

local senses = {}

local eye_of, sight_places = stance.eye, stance.sight_places

-- Obstacles that touch or overlap along the line make one stretch. Also returns the length of all the stretches.
local function count_stretches(scene, obstacles, a, b, side)
  local spans = {}
  for _, obstacle in ipairs(obstacles) do
    local origin = space.turn(scene.axes, space.subtract(a, obstacle.position), -obstacle.heading)
    local step = space.turn(scene.axes, space.subtract(b, a), -obstacle.heading)
    for _, span in ipairs(shapes.spans(obstacle, origin, step, side)) do
      spans[#spans + 1] = span
    end
  end
  table.sort(spans, function(first, second)
    return first[1] < second[1]
  end)
  local count, reached, inside = 0, -math.huge, 0
  for _, span in ipairs(spans) do
    if span[2] > 1e-9 and span[1] < 1 - 1e-9 then
      count = count + ((count == 0 or span[1] > reached + 1e-9) and 1 or 0)
      inside = inside + math.max(math.min(span[2], 1) - math.max(span[1], reached, 0), 0)
      reached = math.max(reached, span[2])
    end
  end
  return count, inside * space.length(space.subtract(b, a))
end

-- The product of `factor_of(obstacle)` over every stretch between two places.
local function passed_share(scene, a, b, factor_of)
  local share = 1
  for _, obstacle in ipairs(scene.obstacles) do
    if obstacle.enabled and factor_of(obstacle) ~= 1 then
      local count, length = count_stretches(scene, { obstacle }, a, b, model.blocking_side(scene, obstacle))
      local depth = obstacle.opacity < 1 and obstacle.opacity_depth
      share = share * factor_of(obstacle) ^ (depth and length / depth or count)
    end
  end
  return share
end

-- Those that look for the target.
local function zones_of(vision, target, was_seen)
  local main = { name = "main", range = vision.range, fov = vision.fov, far_gain = vision.far_gain }
  main.dark_gain = vision.dark_gain
  main.vertical_fov, main.reach = vision.vertical_fov, was_seen and vision.lose_range or nil
  local zones = { main, { name = "peripheral", range = vision.peripheral_range or 0, dark_gain = vision.dark_gain } }
  for _, zone in ipairs(vision.zones or {}) do
    zones[#zones + 1] = zone
  end
  local wanted = {}
  for _, zone in ipairs(zones) do
    wanted[#wanted + 1] = model.in_layers(zone.targets or vision.targets, target) and zone or nil
  end
  return wanted
end

local function is_in_cone(zone, forward, offset)
  local half, level = (zone.fov or 360) / 2, { offset[1], offset[2], 0 }
  if zone.vertical_fov then
    local rise = math.abs(space.angle({ 0, 0, 1 }, forward) - space.angle({ 0, 0, 1 }, offset))
    return space.angle({ forward[1], forward[2], 0 }, level) <= half and rise <= zone.vertical_fov / 2
  end
  return space.angle(forward, offset) <= half
end

-- The bodies of the agents at the two ends, if there are any, are not in the way. Nor is what the first ignores.
local function lets_through(layers, from, to)
  return function(obstacle)
    local is_own = obstacle == (from and from.body) or obstacle == (to and to.body)
    for _, ignored in ipairs(from and from.ignore or {}) do
      is_own = is_own or obstacle == ignored
    end
    return not is_own and model.in_layers(layers, obstacle) and 1 - obstacle.opacity or 1
  end
end

-- The share of sight or light from `a` that reaches `b`.
function senses.let_through(scene, a, b)
  return passed_share(scene, a, b, lets_through())
end

function senses.light_at(scene, place, target)
  local level = scene.ambient or 1
  for _, light in ipairs(scene.lights) do
    local from = light.follows and eye_of(scene, light.follows) or light.position
    local offset = space.subtract(place, from)
    local distance, forward = space.length(offset), stance.forward(scene, light.follows or light)
    if light.enabled and distance == 0 then
      level = level + light.brightness
    elseif light.enabled and distance <= light.range and is_in_cone(light, forward, offset) then
      local gain = 1 - (1 - (light.far_gain or 0)) * distance / light.range
      local share = passed_share(scene, from, place, lets_through(light.blocked_by, light.follows, target))
      level = level + light.brightness * gain * share
    end
  end
  return math.min(level, 1)
end

function senses.light_on(scene, target)
  local places, level = sight_places(scene, target), 0
  for _, place in ipairs(places) do
    level = level + senses.light_at(scene, place, target) / #places
  end
  return level
end

-- The best gain and its zone's name, or nil and the reason.
local function best_zone(vision, zones, forward, offset, light)
  local distance = space.length { offset[1], offset[2], vision.ignore_height and 0 or offset[3] }
  local best, name = nil, "out_of_range"
  for _, zone in ipairs(zones) do
    if distance <= (zone.reach or zone.range) then
      local gain = (zone.gain or 1) * (1 - (1 - (zone.far_gain or 1)) * math.min(distance / zone.range, 1))
      gain = gain * (1 - (1 - (zone.dark_gain or 0)) * (1 - light))
      if is_in_cone(zone, forward, offset) and gain > (best or -1) then
        best, name = gain, zone.name
      elseif not best then
        name = "outside_fov"
      end
    end
  end
  return best, name
end

local PROGRESS = { out_of_range = 1, outside_fov = 2, blocked = 3 }

-- Returns { reason, strength, exposure, distance, angle, zone, light }. The zone is that of the last point that counts.
function senses.sighting(scene, observer, target, was_seen)
  local vision, eye, forward = observer.vision, eye_of(scene, observer), stance.forward(scene, observer)
  local line = space.subtract(eye_of(scene, target), eye)
  local found = { strength = 0, exposure = 0, distance = space.length(line), angle = space.angle(forward, line) }
  local zones = zones_of(vision, target, was_seen)
  if observer == target or #zones == 0 or (observer.team and observer.team == target.team) then
    found.reason = "filtered"
    return found
  elseif target.visibility == 0 then
    found.reason = "invisible"
    return found
  end
  local places, furthest, in_full_light = sight_places(scene, target), "out_of_range", 0
  for _, place in ipairs(places) do
    local offset = space.subtract(place, eye)
    local full_gain, name = best_zone(vision, zones, forward, offset, 1)
    local share = full_gain and passed_share(scene, eye, place, lets_through(vision.blocked_by, observer, target)) or 0
    if share > 0 then
      local gain, zone = best_zone(vision, zones, forward, offset, senses.light_at(scene, place, target))
      found.zone, found.exposure = zone, found.exposure + 1 / #places
      found.strength = found.strength + gain * share * target.visibility / #places
      in_full_light = in_full_light + full_gain * share * target.visibility / #places
    else
      local reason = full_gain and "blocked" or name
      furthest = PROGRESS[reason] > PROGRESS[furthest] and reason or furthest
    end
  end
  if found.exposure == 0 then
    found.reason = furthest
    return found
  end
  found.light = senses.light_on(scene, target)
  local factor = vision.rule and vision.rule(observer, target, found) or 1
  found.strength = found.strength * factor
  local least = math.min(vision.min_strength or 0, was_seen and vision.lose_strength or math.huge)
  found.reason = factor == 0 and "rule" or found.strength > least and "visible" or "too_faint"
  if found.reason == "too_faint" and in_full_light * factor > least then
    found.reason = "too_dark"
  end
  return found
end

-- The set of targets that an observer with team_sees_all shows its team. `before` is the set that the team saw.
function senses.look_for_team(scene, observer, before)
  local seen = {}
  for _, target in ipairs(observer.vision.team_sees_all and scene.agents or {}) do
    seen[target] = senses.sighting(scene, observer, target, before[target]).reason == "visible" or nil
  end
  return seen
end

-- One look. Returns every target's sighting, and the set of those seen. `before` is the last such set.
function senses.look(scene, observer, before)
  local sightings, visible, seen = {}, {}, {}
  for _, target in ipairs(scene.agents) do
    sightings[target] = senses.sighting(scene, observer, target, before[target])
    visible[#visible + 1] = sightings[target].reason == "visible" and target or nil
  end
  table.sort(visible, function(a, b)
    return sightings[a].distance < sightings[b].distance
  end)
  for i = 1, math.min(#visible, observer.vision.max_targets or math.huge) do
    seen[visible[i]] = true
  end
  return sightings, seen
end

-- The greatest strength at which the target would be seen at a place, and the first observer that has it.
function senses.danger(scene, target, place)
  local home, strength, watcher = target.position, 0, nil
  local body = target.body or {}
  target.position, body.position = place, place
  for _, observer in ipairs(scene.agents) do
    local found = observer.vision and senses.sighting(scene, observer, target, false)
    if found and found.reason == "visible" and found.strength > strength then
      strength, watcher = found.strength, observer
    end
  end
  target.position, body.position = home, home
  return strength, watcher
end

-- The product of a hearing's muffle over every stretch between two places.
function senses.muffled_share(scene, hearing, a, b)
  local muffle, share = {}, 1
  for _, layer in ipairs(hearing.around or {}) do
    muffle[layer] = 0
  end
  for layer, factor in pairs(hearing.muffle or {}) do
    muffle[layer] = factor
  end
  for layer, factor in pairs(muffle) do
    local obstacles = {}
    for _, obstacle in ipairs(scene.obstacles) do
      obstacles[#obstacles + 1] = obstacle.enabled and obstacle.layer == layer and obstacle or nil
    end
    share = share > 0 and share * factor ^ count_stretches(scene, obstacles, a, b) or 0
  end
  return share
end

-- The distance to a noise that the listener hears in a straight line, or nil.
function senses.hears(scene, listener, noise)
  local hearing, ear = listener.hearing, eye_of(scene, listener)
  if not hearing or noise.source == listener then
    return nil
  end
  local share = senses.muffled_share(scene, hearing, noise.position, ear)
  local distance = space.length(space.subtract(ear, noise.position))
  return distance <= noise.range * hearing.sensitivity * share and distance or nil
end

return senses
