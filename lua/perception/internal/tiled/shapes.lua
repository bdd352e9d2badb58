-- The outlines of Tiled's objects, and how they are moved, flipped and turned. As in Tiled, y runs down.
local core = require "perception.core"
local source = require "perception.internal.files.source"
local values = require "perception.internal.tiled.values"

local shapes = {}

---An ellipse is kept as three points, so that it survives any stretch: its centre and the ends of two radii.
---@alias perception.TiledShape { kind: "polygon"|"wall"|"ellipse", points: number[] }

-- The sides stray from the true curve by under 0.5% of its longer radius.
local ELLIPSE_SIDES = 32
-- The share of a cell's area by which a shape may miss it or overrun it, after it has been scaled and turned.
local ROUNDING = 1e-9

---@param shape perception.TiledShape
---@param move fun(x: number, y: number): number, number
---@return perception.TiledShape
function shapes.moved(shape, move)
  local points = {}
  for i = 1, #shape.points, 2 do
    points[i], points[i + 1] = move(shape.points[i], shape.points[i + 1])
  end
  return { kind = shape.kind, points = points }
end

---Turns clockwise about the origin, then shifts.
---@param shape perception.TiledShape
---@param degrees number
---@param right number
---@param down number
---@return perception.TiledShape
function shapes.placed(shape, degrees, right, down)
  local cos, sin = core.direction(degrees):unpack()
  return shapes.moved(shape, function(x, y)
    return right + x * cos - y * sin, down + x * sin + y * cos
  end)
end

---@param width number
---@param height number
---@return perception.TiledShape?
function shapes.rectangle(width, height)
  if width ~= 0 and height ~= 0 then
    return { kind = "polygon", points = { 0, 0, width, 0, width, height, 0, height } }
  end
  return (width ~= 0 or height ~= 0) and { kind = "wall", points = { 0, 0, width, height } } or nil
end

---@param object table a polygon or a polyline
---@return number[] points
function shapes.points_of(object)
  local points = {}
  for _, point in ipairs(values.list(object, object.polygon and "polygon" or "polyline")) do
    points[#points + 1] = values.number(point, "x")
    points[#points + 1] = values.number(point, "y")
  end
  return points
end

---@param object table
---@return perception.TiledShape? shape about the object's position, not yet turned; nil for points and text
function shapes.of_object(object)
  local width, height = values.number(object, "width", 0), values.number(object, "height", 0)
  if object.polygon or object.polyline then
    local points = shapes.points_of(object)
    return #points >= 4 and { kind = object.polygon and #points >= 6 and "polygon" or "wall", points = points } or nil
  elseif object.point or object.text or object.shape == "point" or object.shape == "text" then
    return nil
  elseif object.capsule or object.shape == "capsule" then
    source.refuse("capsules are not supported; draw a polygon instead")
  elseif (object.ellipse or object.shape == "ellipse") and width ~= 0 and height ~= 0 then
    return { kind = "ellipse", points = { width / 2, height / 2, width, height / 2, width / 2, height } }
  end
  return shapes.rectangle(width, height)
end

---@param points number[]
---@return number
local function area_of(points)
  local twice, last = 0.0, #points - 1
  for i = 1, #points, 2 do
    twice, last = twice + (points[last] + 0.0) * points[i + 1] - (points[i] + 0.0) * points[last + 1], i
  end
  return math.abs(twice) / 2
end

---@param shape perception.TiledShape
---@param outline perception.TiledShape convex, and clockwise on the screen
---@return boolean
function shapes.lies_within(shape, outline)
  local corners, points, last = outline.points, shape.points, #outline.points - 1
  local tolerance = ROUNDING * area_of(corners)
  for i = 1, #corners, 2 do
    local x, y = corners[last] + 0.0, corners[last + 1] + 0.0
    local function depth(at)
      return (corners[i] - x) * (points[at + 1] - y) - (corners[i + 1] - y) * (points[at] - x)
    end
    local least = math.huge
    for at = 1, #points, 2 do
      least = math.min(least, depth(at))
    end
    if shape.kind == "ellipse" then
      local across, down = depth(3) - depth(1), depth(5) - depth(1)
      least = depth(1) - math.sqrt(across * across + down * down)
    end
    if least < -tolerance then
      return false
    end
    last = i
  end
  return true
end

---@param shape perception.TiledShape
---@param outline perception.TiledShape convex, and clockwise on the screen
---@return boolean
function shapes.fills(shape, outline)
  local area = area_of(outline.points)
  return shape.kind == "polygon"
    and math.abs(area_of(shape.points) - area) <= ROUNDING * area
    and shapes.lies_within(shape, outline)
end

---@param shape perception.TiledShape
---@param x number where the shape's origin lies in the map
---@param y number
---@return perception.TiledPiece
function shapes.piece(shape, x, y)
  local points = shape.points
  if shape.kind ~= "ellipse" then
    return { kind = shape.kind, x = x, y = y, fields = { points = points } }
  end
  for _, coordinate in ipairs(points) do
    if not source.number(coordinate) then
      source.refuse("an ellipse reaches past the limit of 1e12")
    end
  end
  local centre = core.vec(points[1], points[2])
  local across, down = core.vec(points[3], points[4]) - centre, core.vec(points[5], points[6]) - centre
  local radius = across:length()
  if math.abs(down:length() - radius) <= 1e-9 * radius and math.abs(across:dot(down)) <= 1e-9 * radius ^ 2 then
    return { kind = "circle", x = x + centre.x, y = y + centre.y, fields = { radius = radius } }
  end
  local outline = {}
  for side = 1, ELLIPSE_SIDES do
    local cos, sin = core.direction(360 * side / ELLIPSE_SIDES):unpack()
    outline[2 * side - 1], outline[2 * side] = (centre + across * cos + down * sin):unpack()
  end
  return { kind = "polygon", x = x, y = y, fields = { points = outline } }
end

return shapes
