-- Puts a level's walls into each side's own form, and tests lines against them.
local harness = require "perception.bench.harness"
local perception = require "perception"

local geometry = {}

-- How near a line must pass to a wall's end, or its own end to a wall, for floats to be excused a wrong answer.
-- Floats near 4,096 are 0.0005 apart.
geometry.GRAZE = 0.005

---@param lines number[][] {x1, y1, x2, y2}
---@return userdata lines packed for the native loops
function geometry.pack(lines)
  local flat = {}
  for index, line in ipairs(lines) do
    for part = 1, 4 do
      flat[4 * (index - 1) + part] = line[part]
    end
  end
  return harness.lines(flat)
end

---@param level bench.Level
---@return table world
function geometry.world(level)
  local world = perception.world { axes = "z-up" }
  for _, wall in ipairs(level.walls) do
    world:add_wall { points = wall }
  end
  return world
end

local function is_near(x, y, line)
  local along_x, along_y = line[3] - line[1], line[4] - line[2]
  local to_x, to_y = x - line[1], y - line[2]
  local squared = along_x ^ 2 + along_y ^ 2
  local share = squared > 0 and math.max(0, math.min(1, (to_x * along_x + to_y * along_y) / squared)) or 0
  return (to_x - share * along_x) ^ 2 + (to_y - share * along_y) ^ 2 <= geometry.GRAZE ^ 2
end

local function has_end_near(line, other)
  return is_near(line[1], line[2], other) or is_near(line[3], line[4], other)
end

local function any_wall(level, test)
  for _, wall in ipairs(level.walls) do
    if test(wall) then
      return true
    end
  end
  return false
end

---@param level bench.Level
---@param line number[] {x1, y1, x2, y2}
---@return boolean
function geometry.passes_corner(level, line)
  return any_wall(level, function(wall)
    return has_end_near(wall, line)
  end)
end

---Whether the line passes a corner or ends on a wall.
---@param level bench.Level
---@param line number[] {x1, y1, x2, y2}
---@return boolean
function geometry.grazes(level, line)
  return geometry.passes_corner(level, line)
    or any_wall(level, function(wall)
      return has_end_near(line, wall)
    end)
end

local function straddles(line, other)
  local x, y, along_x, along_y = other[1], other[2], other[3] - other[1], other[4] - other[2]
  return (along_x * (line[2] - y) - along_y * (line[1] - x)) * (along_x * (line[4] - y) - along_y * (line[3] - x)) < 0
end

---By brute force, for a line that grazes nothing.
---@param line number[] {x1, y1, x2, y2}
---@param walls number[][] the same
---@return boolean
function geometry.crosses_any(line, walls)
  for _, wall in ipairs(walls) do
    if straddles(wall, line) and straddles(line, wall) then
      return true
    end
  end
  return false
end

return geometry
