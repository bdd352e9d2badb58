-- Scene queries by brute force: every obstacle is tried, oldest first.
-- A scene is { axes, obstacles, agents }, with records as spec.support.random_scene makes them.
local shapes = require "spec.support.model.shapes"
local space = require "spec.support.space"

local model = {}

function model.has(list, wanted)
  for _, item in ipairs(list) do
    if item == wanted then
      return true
    end
  end
  return false
end

function model.in_layers(layers, record)
  return not layers or model.has(layers, record.layer)
end

function model.in_range(distance, range)
  return distance <= range * (1 + 1e-12)
end

function model.passes(filter, obstacle)
  return obstacle.enabled
    and model.in_layers(filter.blocked_by, obstacle)
    and not (filter.ignore and model.has(filter.ignore, obstacle))
end

local function to_local(scene, obstacle, place)
  return space.turn(scene.axes, space.subtract(place, obstacle.position), -obstacle.heading)
end

-- `reach` is a generous bound on the obstacle's ground distance from its position. These two tests only save time.
local function is_far_from_line(obstacle, origin, step)
  local x, y = obstacle.position[1] - origin[1], obstacle.position[2] - origin[2]
  return (x * step[2] - y * step[1]) ^ 2 > obstacle.reach ^ 2 * (step[1] ^ 2 + step[2] ^ 2)
end

local function is_beyond_ends(obstacle, a, b, axis)
  local centre, reach = obstacle.position[axis], obstacle.reach
  return (a[axis] < centre - reach and b[axis] < centre - reach)
    or (a[axis] > centre + reach and b[axis] > centre + reach)
end

-- The side of a one-way wall that blocks, as shapes.spans takes it, or nil.
function model.blocking_side(scene, obstacle)
  if obstacle.blocks_from then
    local aside = space.toward(scene.axes, 0, obstacle.blocks_from == "right" and 90 or -90)
    return space.cross(space.forward(scene.axes, 0), aside)[3]
  end
end

-- The least t >= 0 from which origin + t * step touches the obstacle, a contact that ends at the origin aside.
function model.first_contact(scene, obstacle, origin, step)
  if is_far_from_line(obstacle, origin, step) then
    return nil
  end
  local first
  local local_step = space.turn(scene.axes, step, -obstacle.heading)
  local side = model.blocking_side(scene, obstacle)
  for _, span in ipairs(shapes.spans(obstacle, to_local(scene, obstacle, origin), local_step, side)) do
    if span[2] > 0 then
      first = math.min(first or math.huge, math.max(span[1], 0))
    end
  end
  return first
end

function model.contains(scene, obstacle, place)
  return shapes.contains(obstacle, to_local(scene, obstacle, place))
end

function model.blocks(scene, obstacle, a, b, filter)
  if is_beyond_ends(obstacle, a, b, 1) or is_beyond_ends(obstacle, a, b, 2) or not model.passes(filter, obstacle) then
    return false
  end
  local step = space.subtract(b, a)
  if space.dot(step, step) == 0 then
    return shapes.encloses(obstacle, to_local(scene, obstacle, a))
  end
  return (model.first_contact(scene, obstacle, a, step) or 1) < 1
end

function model.is_clear(scene, a, b, filter)
  for _, obstacle in ipairs(scene.obstacles) do
    if model.blocks(scene, obstacle, a, b, filter) then
      return false
    end
  end
  return true
end

-- The distance of the nearest hit and the oldest obstacle at that distance, or nil.
function model.raycast(scene, origin, direction, range, filter)
  local nearest, hit = math.huge, nil
  for _, obstacle in ipairs(scene.obstacles) do
    local t = model.passes(filter, obstacle) and model.first_contact(scene, obstacle, origin, direction)
    if t and t < nearest then
      nearest, hit = t, obstacle
    end
  end
  local distance = nearest * space.length(direction)
  if hit and model.in_range(distance, range) then
    return distance, hit
  end
end

function model.agents_within(scene, place, radius, layers)
  local found, distances, ages = {}, {}, {}
  for age, agent in ipairs(scene.agents) do
    distances[agent], ages[agent] = space.length(space.subtract(agent.position, place)), age
    if agent.enabled and model.in_layers(layers, agent) and model.in_range(distances[agent], radius) then
      found[#found + 1] = agent
    end
  end
  table.sort(found, function(a, b)
    return distances[a] < distances[b] or (distances[a] == distances[b] and ages[a] < ages[b])
  end)
  return found
end

return model
