-- Meshes and terrain as plain triangles, in the shape's own frame. Exact on small whole numbers, as shapes are.
local space = require "spec.support.space"

local surfaces = {}

local add, subtract, cross, dot = space.add, space.subtract, space.cross, space.dot
local UP = { 0, 0, 1 }

function surfaces.normal(a, b, c)
  return cross(subtract(b, a), subtract(c, a))
end

-- Calls visit(a, b, c) for each triangle; terrain's run from the first ground axis toward the second. Terrain leaves
-- out the cells that `is_near(x, y, reach)` denies, only to save time.
function surfaces.each_face(shape, is_near, visit)
  if shape.kind == "mesh" then
    local vertices, triangles = shape.vertices, shape.triangles
    for i = 1, #triangles, 3 do
      visit(vertices[triangles[i]], vertices[triangles[i + 1]], vertices[triangles[i + 2]])
    end
    return
  end
  local heights, size = shape.heights, shape.cell_size
  for row = 1, #heights - 1 do
    for column = 1, #heights[1] - 1 do
      local x, y = (column - 1) * size, (row - 1) * size
      if is_near(x, y, 2 * size) then
        local first, opposite = { x, y, heights[row][column] }, { x + size, y + size, heights[row + 1][column + 1] }
        visit(first, { x + size, y, heights[row][column + 1] }, opposite)
        visit(first, opposite, { x, y + size, heights[row + 1][column] })
      end
    end
  end
end

-- The span of the line that lies over or under a triangle, looking along `axis`.
local function span_across(corners, axis, origin, step)
  local from, to = -math.huge, math.huge
  for i, corner in ipairs(corners) do
    local inward = cross(axis, subtract(corners[i % 3 + 1], corner))
    local gap, rate = dot(inward, subtract(corner, origin)), dot(inward, step)
    if rate > 0 then
      from = math.max(from, gap / rate)
    elseif rate < 0 then
      to = math.min(to, gap / rate)
    end
    if from > to or (rate == 0 and gap > 0) then
      return nil
    end
  end
  return from, to
end

-- In these, the line meets the triangle's plane at t = depth / rate, and `depth` is positive from below it.
local span_of = {}

function span_of.mesh(from, to, depth, rate)
  if rate == 0 then
    return depth == 0 and { from, to } or nil
  end
  local t = depth / rate
  return from <= t and t <= to and { t, t } or nil
end

function span_of.terrain(from, to, depth, rate)
  if rate == 0 then
    return depth > 0 and { from, to } or nil
  elseif rate > 0 then
    return from < depth / rate and { from, math.min(to, depth / rate) } or nil
  end
  return to > depth / rate and { math.max(from, depth / rate), to } or nil
end

-- Where origin + t * step touches a mesh, or is under terrain.
function surfaces.spans(shape, origin, step)
  local spans, square = {}, step[1] ^ 2 + step[2] ^ 2
  local function is_near(x, y, reach)
    return ((x - origin[1]) * step[2] - (y - origin[2]) * step[1]) ^ 2 <= reach * reach * square
      and (square > 0 or math.abs(x - origin[1]) + math.abs(y - origin[2]) <= 2 * reach)
  end
  local function side_of(corner)
    local x, y = corner[1] - origin[1], corner[2] - origin[2]
    return square > 0 and x * step[2] - y * step[1] or x
  end
  surfaces.each_face(shape, is_near, function(a, b, c)
    local side_a, side_b, side_c = side_of(a), side_of(b), side_of(c)
    if side_a * side_b > 0 and side_a * side_c > 0 then -- wholly to one side of the line
      return
    end
    local normal = surfaces.normal(a, b, c)
    local from, to = span_across({ a, b, c }, shape.kind == "mesh" and normal or UP, origin, step)
    spans[#spans + 1] = from and span_of[shape.kind](from, to, dot(normal, subtract(a, origin)), dot(normal, step))
  end)
  return spans
end

-- In or on terrain.
function surfaces.covers(shape, place)
  return shape.kind == "terrain" and #surfaces.spans(shape, add(place, { 0, 0, -2 ^ -30 }), { 0, 0, 0 }) > 0
end

return surfaces
