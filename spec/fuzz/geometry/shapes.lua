-- Draws the fields of each kind of obstacle.
local list = require("spec.fuzz.geometry.draws").list
local vec = require("perception").vec

local shapes = {}

local function height(draws)
  return not draws.is_flat and draws:maybe(0.6, draws:size(5)) or nil
end

local function outline(draws, position, least)
  local reach = draws:pick { 2, 2, 5, draws.span }
  local count = draws:chance(0.03) and draws:whole(9, 300) or draws:whole(least, 5)
  return list(count, function()
    local corner = vec(draws:units(-reach, reach), draws:units(-reach, reach))
    draws:remember(position + corner)
    return corner
  end)
end

local function cell_size(draws, side)
  return math.max(draws:pick { 1, 1, 0.5, 3, draws.span / side } * draws.unit, 1e-9)
end

local function grid_of(draws, least, make)
  local most = draws:pick { 3, 10, 10, 40 }
  local columns, rows = draws:whole(least, most), draws:whole(least, most)
  if draws:chance(0.05) then
    columns, rows = 300, 3
  end
  return list(rows, function()
    return list(columns, make)
  end), cell_size(draws, columns)
end

function shapes.wall(draws, position)
  local points = outline(draws, position, 2)
  return { points = points, closed = #points > 2 and draws:chance(0.2), height = height(draws) }
end

function shapes.polygon(draws, position)
  return { points = outline(draws, position, 3), height = height(draws) }
end

function shapes.box(draws, position)
  local size = vec(draws:size(4), draws:size(4), height(draws) or 0)
  draws:remember(position + size * vec(0.5, 0.5, 1))
  return { size = size }
end

function shapes.circle(draws)
  return { radius = draws:size(3), height = height(draws) }
end

function shapes.sphere(draws)
  return { radius = draws:size(3) }
end

function shapes.tiles(draws)
  local density = draws:pick { 0.05, 0.3 }
  local cells, size = grid_of(draws, 1, function()
    return draws:chance(density)
  end)
  return { cells = cells, cell_size = size, height = height(draws) }
end

function shapes.terrain(draws, position)
  local relief = draws:pick { 0, 1, 3, 30 }
  local heights, size = grid_of(draws, 2, function()
    return draws:chance(draws.stray_chance / 10) and -draws:size(1) or draws:units(-relief, math.min(relief, 2))
  end)
  for _ = 1, 30 do
    local column, row = draws:whole(1, #heights[1]), draws:whole(1, #heights)
    draws:remember(position + vec((column - 1) * size, (row - 1) * size, heights[row][column]))
  end
  return { heights = heights, cell_size = size }
end

function shapes.mesh(draws, position)
  local count, reach, vertices = draws:pick { 3, 6, 12, 40 }, draws:pick { 2, 6, draws.span }, {}
  for i = 1, 3 * count, 3 do
    local vertex = vec(draws:units(-reach, reach), draws:units(-reach, reach), draws:units(-2, 3))
    vertices[i], vertices[i + 1], vertices[i + 2] = vertex:unpack()
    draws:remember(position + vertex)
    if i > 1 then -- perhaps on an edge
      draws:remember(position + vertex:lerp({ vertices[i - 3], vertices[i - 2], vertices[i - 1] }, draws:real(0, 1)))
    end
  end
  local triangles = list(3 * draws:whole(1, 2 * count), function()
    return draws:whole(1, count)
  end)
  return { vertices = vertices, triangles = triangles }
end

return shapes
