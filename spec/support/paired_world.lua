-- A real world kept in step with the plain records that the model reads. Each record has its `handle`.
local perception = require "perception"
local space = require "spec.support.space"

local PairedWorld = {}
PairedWorld.__index = PairedWorld

local MODEL_ONLY = { kind = true, reach = true, handle = true }

function PairedWorld.new(axes, raycast, side_view)
  local world = perception.world { axes = axes, raycast = raycast, side_view = side_view }
  local paired = { axes = axes, side_view = side_view, world = world, obstacles = {}, agents = {}, lights = {} }
  return setmetatable(paired, PairedWorld)
end

function PairedWorld:point(place)
  return space.to_world(self.axes, place)
end

function PairedWorld.handles(records)
  local handles = {}
  for i, record in ipairs(records) do
    handles[i] = record.handle
  end
  return handles
end

function PairedWorld.filter(filter)
  return { blocked_by = filter.blocked_by, ignore = filter.ignore and PairedWorld.handles(filter.ignore) }
end

function PairedWorld:convert(field, value)
  if field == "position" or field == "size" then
    return self:point(value)
  elseif field == "body" or field == "follows" then
    return value and value.handle
  elseif field == "ignore" and value then
    return PairedWorld.handles(value)
  elseif field == "sight_points" and value then
    local points = {}
    for i, place in ipairs(value) do
      points[i] = self:point(place)
    end
    return points
  elseif field == "vertices" then
    local flat = {}
    for i, place in ipairs(value) do
      local point = self:point(place)
      flat[3 * i - 2], flat[3 * i - 1], flat[3 * i] = point[1], point[2], point[3]
    end
    return flat
  end
  return value
end

function PairedWorld:list_for(record)
  return record.kind == "agent" and self.agents or record.kind == "light" and self.lights or self.obstacles
end

local function carry_body(record)
  if record.body then
    record.body.position, record.body.heading = record.position, record.heading
  end
end

function PairedWorld:add(record)
  local fields = {}
  for field, value in pairs(record) do
    if not MODEL_ONLY[field] then
      fields[field] = self:convert(field, value)
    end
  end
  record.handle = self.world["add_" .. record.kind](self.world, fields)
  table.insert(self:list_for(record), record)
  carry_body(record)
  return record
end

function PairedWorld:set(record, field, value)
  record.handle[field] = self:convert(field, value)
  record[field] = value
  carry_body(record)
end

function PairedWorld:set_pose(agent, position, heading)
  local pose = self:point(position)
  pose[4] = heading
  self.world:set_poses({ agent.handle }, pose)
  agent.position, agent.heading = position, heading
  carry_body(agent)
end

function PairedWorld.set_tile(tiles, column, row, solid)
  tiles.handle:set(column, row, solid)
  tiles.cells[row][column] = solid
end

function PairedWorld.set_height(terrain, column, row, height)
  terrain.handle:set(column, row, height)
  terrain.heights[row][column] = height
end

function PairedWorld:remove(record)
  local list = self:list_for(record)
  for i = #list, 1, -1 do
    if list[i] == record then
      table.remove(list, i)
    end
  end
  record.handle:remove()
end

-- Lua-like text of a value, for failure messages.
function PairedWorld.describe(value)
  if type(value) == "number" then
    return ("%.17g"):format(value)
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  for i, item in ipairs(value) do
    parts[i] = PairedWorld.describe(item)
  end
  for key, item in pairs(value) do
    if type(key) == "string" and key ~= "handle" and key ~= "reach" then
      parts[#parts + 1] = key .. " = " .. PairedWorld.describe(item)
    end
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

return PairedWorld
