-- Seeded terrain of awkward kinds, and a brute-force account of lines over it.
local perception = require "perception"

local RandomTerrain = {}
RandomTerrain.__index = RandomTerrain

RandomTerrain.STYLES = {
  rough = { relief = 3 },
  smooth = { relief = 0.05 },
  flat = { relief = 0 },
  ["very high"] = { relief = 1, base = 1e7 },
  ["very steep"] = { relief = 1e5 },
  ["far away"] = { relief = 1, corner = { 3e8, -7e8, 1e6 }, cell_size = 0.7 },
  long = { relief = 0.5, columns = 700, rows = 5 },
  tall = { relief = 0.5, columns = 2, rows = 300, cell_size = 90 },
}

function RandomTerrain.new(random, style)
  local terrain = { random = random, relief = style.relief, base = style.base or 0, heights = {} }
  terrain.columns, terrain.rows = style.columns or random:whole(40, 41), style.rows or random:whole(50, 51)
  terrain.corner, terrain.cell_size = style.corner or { 0, 0, 0 }, style.cell_size or 1
  for row = 1, terrain.rows do
    terrain.heights[row] = {}
    for column = 1, terrain.columns do
      terrain.heights[row][column] = terrain.base
        + terrain.relief * (random:real(0, 1) + 3 * math.sin(row / 5 + column / 7))
    end
  end
  terrain.world = perception.world { axes = "z-up" }
  terrain.obstacle =
    terrain.world:add_terrain { heights = terrain.heights, cell_size = terrain.cell_size, position = terrain.corner }
  return setmetatable(terrain, RandomTerrain)
end

function RandomTerrain:edit()
  local column, row = self.random:whole(1, self.columns), self.random:whole(1, self.rows)
  self.heights[row][column] = self.base + self.relief * self.random:real(-9, 9)
  self.obstacle:set(column, row, self.heights[row][column])
end

-- Places are in cells.
function RandomTerrain:height_at(x, y)
  local column = math.max(0, math.min(math.floor(x), self.columns - 2))
  local row = math.max(0, math.min(math.floor(y), self.rows - 2))
  local near, far = self.heights[row + 1], self.heights[row + 2]
  x, y = x - column, y - row
  local first, middle, last = near[column + 1], x > y and near[column + 2] or far[column + 1], far[column + 2]
  return first + math.max(x, y) * (middle - first) + math.min(x, y) * (last - middle)
end

-- The least clearance where a line crosses an edge, its ends aside.
function RandomTerrain:least_between(a, b)
  local least = math.huge
  for _, family in ipairs { { 1, 0 }, { 0, 1 }, { 1, -1 } } do
    local from, to = a[1] * family[1] + a[2] * family[2], b[1] * family[1] + b[2] * family[2]
    for edge = math.floor(math.min(from, to) + 1e-9) + 1, math.ceil(math.max(from, to) - 1e-9) - 1 do
      local share = (edge - from) / (to - from)
      local x, y = a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])
      least = math.min(least, a[3] + share * (b[3] - a[3]) - self:height_at(x, y))
    end
  end
  return least
end

function RandomTerrain:point(place)
  local corner, size = self.corner, self.cell_size
  return { corner[1] + place[1] * size, corner[2] + place[2] * size, corner[3] + place[3] }
end

-- Two places on the ground, often on seams and borders, and often in line with them.
function RandomTerrain:ends()
  local random = self.random
  local reach, parts = random:pick { 3, 20, 1000 }, random:pick { 1, 2, 2 ^ 20, 2 ^ 20 }
  local function near(value, samples)
    return math.max(0, math.min(samples - 1, math.floor(value * parts) / parts))
  end
  local x, y = near(random:real(-2, self.columns + 2), self.columns), near(random:real(-2, self.rows + 2), self.rows)
  local dx, dy = random:real(-reach, reach), random:real(-reach, reach)
  local way = random:maybe(0.4, random:pick { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 }, { 2, 1 }, { 1, 2 } })
  if way then
    dx = math.floor(dx / 2)
    dx, dy = dx * way[1], dx * way[2] + random:pick { 0, 0, 2 ^ -20 }
  end
  local other_x, other_y = near(x + dx, self.columns), near(y + dy, self.rows)
  return { x, y, self:height_at(x, y) }, { other_x, other_y, self:height_at(other_x, other_y) }
end

-- Far more than the module forgives, and far less than a float can tell.
function RandomTerrain:hair()
  local largest = math.abs(self.corner[2]) + self.base + 30 * self.relief + 700 * self.cell_size
  return 2 ^ -36 * largest * (1 + 20 * self.relief / self.cell_size)
end

return RandomTerrain
