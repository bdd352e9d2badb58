-- Where the line origin + t * step touches one shape, as a list of closed spans { first t, last t }.
--
-- On small whole numbers every t is either irrational or one correctly rounded division of exact values. Equal
-- fractions then give equal doubles and unequal ones stay far apart, so comparisons are exact with no tolerance.
local surfaces = require "spec.support.model.surfaces"

local shapes = {}

local FOREVER = math.huge

local function is_on_edge(x, y, edge)
  local ax, ay, bx, by = edge[1] - x, edge[2] - y, edge[3] - x, edge[4] - y
  return ax * by == ay * bx and ax * bx + ay * by <= 0
end

local function is_on_any_edge(x, y, edges)
  for _, edge in ipairs(edges) do
    if is_on_edge(x, y, edge) then
      return true
    end
  end
  return false
end

-- The even-odd rule, for a point off the outline.
local function is_surrounded(x, y, edges)
  local inside = false
  for _, edge in ipairs(edges) do
    local ax, ay, bx, by = edge[1] - x, edge[2] - y, edge[3] - x, edge[4] - y
    if (ay > 0) ~= (by > 0) and (ax * by > ay * bx) == (by > ay) then
      inside = not inside
    end
  end
  return inside
end

local function edges_of(points, closed)
  local edges = {}
  for i = 1, closed and #points or #points - 2, 2 do
    edges[#edges + 1] = { points[i], points[i + 1], points[(i + 1) % #points + 1], points[(i + 2) % #points + 1] }
  end
  return edges
end

local function edge_span(edge, origin, step)
  local dx, dy = step[1], step[2]
  local ax, ay, bx, by = edge[1] - origin[1], edge[2] - origin[2], edge[3] - origin[1], edge[4] - origin[2]
  local side_a, side_b = dx * ay - dy * ax, dx * by - dy * bx
  if side_a == 0 and side_b == 0 then
    local square = dx * dx + dy * dy
    local ta, tb = (ax * dx + ay * dy) / square, (bx * dx + by * dy) / square
    return { math.min(ta, tb), math.max(ta, tb) }
  elseif math.min(side_a, side_b) <= 0 and math.max(side_a, side_b) >= 0 then
    local t = (ax * by - ay * bx) / (side_b - side_a)
    return { t, t }
  end
end

local function outline_spans(edges, solid, origin, step)
  if step[1] == 0 and step[2] == 0 then
    local x, y = origin[1], origin[2]
    local touches = is_on_any_edge(x, y, edges) or (solid and is_surrounded(x, y, edges))
    return touches and { { -FOREVER, FOREVER } } or {}
  end
  local spans = {}
  for _, edge in ipairs(edges) do
    spans[#spans + 1] = edge_span(edge, origin, step)
  end
  if solid then
    table.sort(spans, function(a, b)
      return a[1] < b[1] or (a[1] == b[1] and a[2] < b[2])
    end)
    for i = 1, #spans - 1 do
      local from, to = spans[i][2], spans[i + 1][1]
      local middle = (from + to) / 2
      if from < to and is_surrounded(origin[1] + middle * step[1], origin[2] + middle * step[2], edges) then
        spans[#spans + 1] = { from, to }
      end
    end
  end
  return spans
end

-- The coefficients of |origin + t * step|^2 - radius^2 = a t^2 + 2 b t + c, in 2 or 3 dimensions.
local function quadratic(radius, dimensions, origin, step)
  local a, b, c = 0, 0, -radius * radius
  for i = 1, dimensions do
    a, b, c = a + step[i] * step[i], b + origin[i] * step[i], c + origin[i] * origin[i]
  end
  return a, b, c
end

local function round_spans(a, b, c)
  if a == 0 then
    return c <= 0 and { { -FOREVER, FOREVER } } or {}
  elseif b * b < a * c then
    return {}
  end
  local root = math.sqrt(b * b - a * c)
  return { { (-b - root) / a, (-b + root) / a } }
end

local function within_height(spans, height, origin, step)
  if not height or height == 0 then
    return spans
  elseif step[3] == 0 then
    return (origin[3] >= 0 and origin[3] <= height) and spans or {}
  end
  local at_base, at_top = -origin[3] / step[3], (height - origin[3]) / step[3]
  local kept = {}
  for _, span in ipairs(spans) do
    local from, to = math.max(span[1], math.min(at_base, at_top)), math.min(span[2], math.max(at_base, at_top))
    if from <= to then
      kept[#kept + 1] = { from, to }
    end
  end
  return kept
end

local function rectangle(left, top, right, bottom)
  return edges_of({ left, top, right, top, right, bottom, left, bottom }, true)
end

local function edges_of_prism(shape)
  if shape.kind == "box" then
    return rectangle(-shape.size[1] / 2, -shape.size[2] / 2, shape.size[1] / 2, shape.size[2] / 2)
  end
  return edges_of(shape.points, shape.kind == "polygon" or shape.closed)
end

local function tile_spans(shape, origin, step)
  local spans, size = {}, shape.cell_size
  for row, cells in ipairs(shape.cells) do
    for column, solid in ipairs(cells) do
      if solid then
        local cell = rectangle((column - 1) * size, (row - 1) * size, column * size, row * size)
        for _, span in ipairs(outline_spans(cell, true, origin, step)) do
          spans[#spans + 1] = span
        end
      end
    end
  end
  return spans
end

local function height_of(shape)
  return shape.size and shape.size[3] or shape.height
end

-- Those that have the origin on their `side`: 1 is the side that the second axis is on, walking along the first.
local function edges_facing(edges, origin, side)
  local facing = {}
  for _, edge in ipairs(edges) do
    local cross = (edge[3] - edge[1]) * (origin[2] - edge[2]) - (edge[4] - edge[2]) * (origin[1] - edge[1])
    facing[#facing + 1] = cross * side > 0 and edge or nil
  end
  return facing
end

-- The origin and step are in the shape's own frame. `side` is given for sight through a one-way wall.
function shapes.spans(shape, origin, step, side)
  local spans
  if shape.vertices or shape.heights then
    return surfaces.spans(shape, origin, step)
  elseif shape.radius then
    spans = round_spans(quadratic(shape.radius, shape.kind == "sphere" and 3 or 2, origin, step))
  elseif shape.kind == "tiles" then
    spans = tile_spans(shape, origin, step)
  elseif side then
    spans = outline_spans(edges_facing(edges_of_prism(shape), origin, side), false, origin, step)
  else
    spans = outline_spans(edges_of_prism(shape), shape.kind ~= "wall", origin, step)
  end
  return within_height(spans, height_of(shape), origin, step)
end

local function tile_outline(shape)
  local edges, size = {}, shape.cell_size
  for row, cells in ipairs(shape.cells) do
    for column, solid in ipairs(cells) do
      local cell = solid and rectangle((column - 1) * size, (row - 1) * size, column * size, row * size) or {}
      for side, edge in ipairs(cell) do
        local beside = (shape.cells[row + ({ -1, 0, 1, 0 })[side]] or {})[column + ({ 0, 1, 0, -1 })[side]]
        edges[#edges + 1] = not beside and edge or nil
      end
    end
  end
  return edges
end

local function mesh_outline(shape, level)
  local edges = {}
  for first = 1, #shape.triangles, 3 do
    local ends = {}
    for side = 0, 2 do
      local a, b =
        shape.vertices[shape.triangles[first + side]], shape.vertices[shape.triangles[first + (side + 1) % 3]]
      if (a[3] < level) ~= (b[3] < level) then
        local t = (level - a[3]) / (b[3] - a[3])
        ends[#ends + 1], ends[#ends + 2] = a[1] + t * (b[1] - a[1]), a[2] + t * (b[2] - a[2])
      end
    end
    edges[#edges + 1] = ends[1] and ends or nil
  end
  return edges
end

-- The edges { x1, y1, x2, y2 } of the cross-section at a height, in the shape's own frame. For a round shape they are
-- those of a polygon of 24 sides drawn around it. Terrain has none.
function shapes.outline(shape, level)
  local height, radius = height_of(shape) or 0, shape.radius
  if shape.heights or (height > 0 and (level < 0 or level > height)) then
    return {}
  elseif shape.vertices or shape.cells then
    return shape.cells and tile_outline(shape) or mesh_outline(shape, level)
  elseif not radius then
    return edges_of_prism(shape)
  end
  local points, squared = {}, radius ^ 2 - (shape.kind == "sphere" and level ^ 2 or 0)
  for corner = 1, squared > 0 and 24 or 0 do
    local outer, angle = math.sqrt(squared) / math.cos(math.pi / 24), corner * math.pi / 12
    points[2 * corner - 1], points[2 * corner] = outer * math.cos(angle), outer * math.sin(angle)
  end
  return edges_of(points, true)
end

function shapes.contains(shape, place)
  if shape.vertices or shape.heights then
    return surfaces.covers(shape, place)
  end
  return shape.kind ~= "wall" and #shapes.spans(shape, place, { 0, 0, 0 }) > 0
end

-- Inside and not on the surface. The seam between two solid tiles is inside.
function shapes.encloses(shape, place)
  if shape.kind == "polygon" and is_on_any_edge(place[1], place[2], edges_of_prism(shape)) then
    return false
  elseif shape.heights and #surfaces.spans(shape, place, { 0, 0, 0 }) == 0 then
    return false
  end
  for corner = 0, 7 do
    local nudged = {}
    for axis = 1, 3 do
      nudged[axis] = place[axis] + (math.floor(corner / 2 ^ (axis - 1)) % 2 - 0.5) * 2 ^ -20
    end
    if not shapes.contains(shape, nudged) then
      return false
    end
  end
  return true
end

return shapes
