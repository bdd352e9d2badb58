-- Compares a world with the brute-force model.
local PairedWorld = require "spec.support.paired_world"
local model = require "spec.support.model.scene"
local sight = require "spec.support.model.sight"
local space = require "spec.support.space"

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

  local a, b, filter = scene:place(), scene:place(), scene:filter()
  local is_clear = world:line_of_sight(paired:point(a), paired:point(b), PairedWorld.filter(filter))
  scene:check(is_clear == model.is_clear(paired, a, b, filter), "line_of_sight should agree", { a, b, filter })
  local near = PairedWorld.handles(model.agents_within(paired, a, scene.style.size))
  scene:check(same_items(near, world:agents_within(paired:point(a), scene.style.size)), "agents_within should agree", a)
end

-- Follows "enter" and "leave". Returns a function to call before an update, which returns one to call after it.
function audit.follow_sightings(scene, fail)
  local paired, told, told_count = scene.paired, setmetatable({}, { __mode = "k" }), 0
  for event, change in pairs { enter = 1, leave = -1 } do
    paired.world:on(event, function(observer, target)
      told[observer] = told[observer] or {}
      if (told[observer][target] or -1) == change then
        fail(("%s was sent out of turn for %s and %s"):format(event, tostring(observer), tostring(target)))
      end
      told[observer][target], told_count = change == 1 and change or nil, told_count + change
    end)
  end

  return function()
    local expected, count = {}, 0
    for _, observer in ipairs(paired.agents) do
      for _, target in ipairs(paired.agents) do
        local sees = sight.sees(paired, observer, target, observer.handle:sees(target.handle))
        expected[#expected + 1], count = { observer, target, sees }, count + (sees and 1 or 0)
      end
    end
    return function()
      for _, pair in ipairs(expected) do
        local observer, target, sees = pair[1].handle, pair[2].handle, pair[3]
        scene:check(observer:sees(target) == sees, "sees should agree", pair)
        scene:check(((told[observer] or {})[target] == 1) == sees, "the events should agree", pair)
      end
      scene:check(told_count == count, "every sighting that ended should have sent leave", { told_count, count })
      return count
    end
  end
end

-- A result as text, to compare with that of the same query made again.
function audit.digest(value, depth)
  if type(value) == "userdata" and getmetatable(value) == "perception.view" then
    value = value:mesh().vertices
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
