-- The outlines of Tiled's objects, and how they are moved, flipped and turned. As in Tiled, y runs down.
local core = require "perception.core"
local record = require "perception.internal.tiled.record"
local source = require "perception.internal.files.source"

local shapes = {}

---An ellipse is kept as three points, so that it survives any stretch: its centre and the ends of two radii.
---@alias perception.TiledShape { kind: "polygon"|"wall"|"ellipse", points: number[] }

-- The sides stray from the true curve by under 0.5% of its longer radius.
local ELLIPSE_SIDES = 32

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

---@param object table
---@return perception.TiledShape? shape about the object's position, not yet turned; nil for points and text
function shapes.of_object(object)
  local width, height = record.number(object, "width", 0), record.number(object, "height", 0)
  if object.polygon or object.polyline then
    local points = {}
    for _, point in ipairs(record.list(object, object.polygon and "polygon" or "polyline")) do
      points[#points + 1] = record.number(point, "x")
      points[#points + 1] = record.number(point, "y")
    end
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

---@param shape perception.TiledShape
---@param x number where the shape's origin lies in the map
---@param y number
---@return perception.TiledPiece
function shapes.piece(shape, x, y)
  local points = shape.points
  if shape.kind ~= "ellipse" then
    return { kind = shape.kind, x = x, y = y, fields = { points = points } }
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
