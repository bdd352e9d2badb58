-- Compares a world with the brute-force model.
local PairedWorld = require "spec.support.paired_world"
local model = require "spec.support.model.scene"
local sight = require "spec.support.model.sight"
local space = require "spec.support.space"
local stance = require "spec.support.model.stance"

local audit = {}

local PLAIN_FIELDS = { "name", "heading", "layer", "enabled", "radius" }
local AGENT_FIELDS = { "team", "visibility", "eye_height" }

local function same_items(a, b)
  for i = 1, math.max(#a, #b) do
    if a[i] ~= b[i] then
      return false
    end
  end
  return true
end

local function check_fields(scene, record, fields)
  for _, field in ipairs(fields) do
    scene:check(record.handle[field] == record[field], "a handle should keep its " .. field, record)
  end
end

local function check_handles(scene, records, handles)
  scene:check(same_items(PairedWorld.handles(records), handles), "the world should list what the model holds", handles)
  for _, record in ipairs(records) do
    local position = space.from_world(scene.paired.axes, record.handle.position)
    scene:check(same_items(position, record.position), "a handle should keep its position", record)
    check_fields(scene, record, PLAIN_FIELDS)
    if record.kind == "agent" then
      check_fields(scene, record, AGENT_FIELDS)
      scene:check(record.handle.body == (record.body and record.body.handle), "an agent should keep its body", record)
    end
  end
end

-- Changes nothing in the world, so leaves waiting whatever an error left waiting.
function audit.queries(scene)
  local paired, world = scene.paired, scene.paired.world
  check_handles(scene, paired.obstacles, world:obstacles())
  check_handles(scene, paired.agents, world:agents())
  scene:check(
    same_items(PairedWorld.handles(paired.lights), world:lights()),
    "the world should list the model's lights"
  )

  local a, b, filter = scene:place(), scene:place(), scene:filter()
  local is_clear = world:line_of_sight(paired:point(a), paired:point(b), PairedWorld.filter(filter))
  scene:check(is_clear == model.is_clear(paired, a, b, filter), "line_of_sight should agree", { a, b, filter })
  local near = PairedWorld.handles(model.agents_within(paired, a, scene.style.size))
  scene:check(same_items(near, world:agents_within(paired:point(a), scene.style.size)), "agents_within should agree", a)
end

-- Follows "enter" and "leave". Returns a table in which [observer][target] is true from the one to the other.
function audit.follow_sightings(world, fail)
  local told = {}
  for event, sees in pairs { enter = true, leave = false } do
    world:on(event, function(observer, target)
      told[observer] = told[observer] or {}
      if (told[observer][target] or false) == sees then
        fail(("%s was sent out of turn for %s and %s"):format(event, tostring(observer), tostring(target)))
      end
      told[observer][target] = sees or nil
      told[observer] = next(told[observer]) and told[observer] -- so that a removed one can be collected
    end)
  end
  return told
end

local function check_nearest(scene, observer, targets)
  local least, nearest, distance = math.huge, observer.handle:nearest_target()
  for _, target in ipairs(targets) do
    least = math.min(least, space.length(space.subtract(stance.eye(scene, target), stance.eye(scene, observer))))
  end
  local agrees = nearest and observer.handle:sees(nearest) and math.abs(distance - least) < 1e-9
  scene:check(agrees or not (nearest or targets[1]), "nearest_target should agree", observer)
end

local function check_teams(scene, seen)
  for _, team in ipairs { "red", "blue", 3 } do
    for _, target in ipairs(scene.paired.agents) do
      local sees = target.team == team
      for observer, targets in pairs(seen) do
        sees = sees or observer.team == team and model.has(targets, target)
      end
      scene:check(scene.paired.world:team_sees(team, target.handle) == sees, "team_sees should agree", { team, target })
    end
  end
end

-- To be called before an update. Returns a function to call after it, which returns the number of sightings.
function audit.expect_sightings(scene, told)
  local agents, seen, count = scene.paired.agents, {}, 0
  for _, observer in ipairs(agents) do
    seen[observer] = {}
    for _, target in ipairs(agents) do
      if sight.sees(scene.paired, observer, target, observer.handle:sees(target.handle)) then
        count = count + 1
        table.insert(seen[observer], target)
      end
    end
  end
  return function()
    for _, observer in ipairs(agents) do
      for _, target in ipairs(agents) do
        local sees, pair = model.has(seen[observer], target), { observer, target }
        scene:check(observer.handle:sees(target.handle) == sees, "sees should agree", pair)
        scene:check(((told[observer.handle] or {})[target.handle] or false) == sees, "the events should agree", pair)
      end
      check_nearest(scene, observer, seen[observer])
    end
    check_teams(scene, seen)
    local told_count = 0
    for _, targets in pairs(told) do
      for _ in pairs(targets) do
        told_count = told_count + 1
      end
    end
    scene:check(told_count == count, "every sighting that ended should have sent leave", { told_count, count })
    return count
  end
end

-- A result as text, to compare with that of the same query made again or in another world.
function audit.digest(value, depth)
  if type(value) == "userdata" and getmetatable(value) == "perception.view" then
    value = value:mesh().vertices
  elseif getmetatable(value) == "perception.vec" then
    return PairedWorld.describe { value:unpack() }
  elseif type(value) ~= "table" or depth == 0 then
    return PairedWorld.describe(type(value) == "table" or value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = tostring(key) .. "=" .. audit.digest(item, depth - 1)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

return audit
