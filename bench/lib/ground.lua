-- Seeded hills and a seeded mesh, each in the module's form and as the same triangles in Embree. Up is +z.
local append = require "bench.lib.append"
local new_random = require "bench.lib.random"
local perception = require "perception"
local surface = require "perception.bench.surface"

local ground = {}

-- The hills are a square of this many cells a side, each one unit wide.
ground.CELLS = 256

local LONGEST_WAVE, SHORTEST_WAVE, WAVE_RATIO = 128, 4, 0.8
-- A wave's height over its length.
local STEEPNESS = 0.02
local RING_STEPS, TUBE_STEPS = 250, 200
local RING_RADIUS, TUBE_RADIUS = 60, 28

---@alias bench.Mesh perception.MeshFields

-- Waves of many lengths that run in random directions.
local function new_waves()
  local random, waves, length = new_random(), {}, LONGEST_WAVE
  while length >= SHORTEST_WAVE do
    local angle, frequency = random(0, 2 * math.pi), 2 * math.pi / length
    local x, y = frequency * math.cos(angle), frequency * math.sin(angle)
    waves[#waves + 1] = { x = x, y = y, phase = random(0, 2 * math.pi), height = STEEPNESS * length }
    length = length * WAVE_RATIO
  end
  return function(x, y)
    local height = 0
    for _, wave in ipairs(waves) do
      height = height + wave.height * math.sin(wave.x * x + wave.y * y + wave.phase)
    end
    return height
  end
end

ground.waves = new_waves

-- So that floats and doubles hold the very same vertices.
local function snap(coordinate)
  return math.floor(coordinate * 4096 + 0.5) / 4096
end

-- A sheet of vertices at(column, row), counted from 0, cut into triangles as terrain is. A closed one wraps both ways.
local function sheet(columns, rows, closed, at)
  local mesh = { vertices = {}, triangles = {} }
  local function vertex(column, row)
    return row % rows * columns + column % columns + 1
  end
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      local x, y, z = at(column, row)
      append(mesh.vertices, snap(x), snap(y), snap(z))
      if closed or (column < columns - 1 and row < rows - 1) then
        local first, opposite = vertex(column, row), vertex(column + 1, row + 1)
        append(mesh.triangles, first, vertex(column + 1, row), opposite, first, opposite, vertex(column, row + 1))
      end
    end
  end
  return mesh
end

---@return bench.Mesh ring a closed, lumpy ring of 100,000 triangles that lies flat around the origin
function ground.ring()
  local lumps = new_waves()
  return sheet(RING_STEPS, TUBE_STEPS, true, function(column, row)
    local around, over = 2 * math.pi * column / RING_STEPS, 2 * math.pi * row / TUBE_STEPS
    local function at(thickness)
      local radius = RING_RADIUS + thickness * math.cos(over)
      return radius * math.cos(around), radius * math.sin(around), thickness * math.sin(over)
    end
    local x, y, z = at(TUBE_RADIUS)
    return at(TUBE_RADIUS + lumps(x + z, y - z))
  end)
end

---@class bench.Hills
---@field world table
---@field surface userdata Embree's
---@field sample fun(x: integer, y: integer): number the height of a cell's corner

---@return bench.Hills
function ground.hills()
  local waves, samples = new_waves(), ground.CELLS + 1
  local mesh = sheet(samples, samples, false, function(x, y)
    return x, y, waves(x, y)
  end)
  local function sample(x, y)
    return mesh.vertices[3 * (y * samples + x + 1)]
  end
  local world = perception.world { axes = "z-up" }
  world:add_terrain {
    columns = samples,
    rows = samples,
    heights = function(column, row)
      return sample(column - 1, row - 1)
    end,
  }
  return { world = world, surface = surface.new(mesh.vertices, mesh.triangles), sample = sample }
end

---The plane of the triangle under a point, worked out without the module.
---@param hills bench.Hills
---@param x number
---@param y number
---@return number height at the point
---@return number rise_x
---@return number rise_y
function ground.plane_at(hills, x, y)
  local left, near = math.floor(x), math.floor(y)
  local first, opposite = hills.sample(left, near), hills.sample(left + 1, near + 1)
  local rise_x = x - left >= y - near and hills.sample(left + 1, near) - first
    or opposite - hills.sample(left, near + 1)
  local rise_y = opposite - first - rise_x
  return first + rise_x * (x - left) + rise_y * (y - near), rise_x, rise_y
end

return ground
