-- How Tiled draws the ground on the screen. Only an isometric map, or tileset, tells the two apart: its ground has
-- square tiles whose side is the tile height, and is drawn with x running down to the right and y down to the left.
local shapes = require "perception.internal.tiled.shapes"

local projection = {}

---Each function takes an offset, not a place, so the origin of the screen does not matter.
---@class perception.TiledProjection
---@field to_screen fun(x: number, y: number): number, number
---@field to_ground fun(x: number, y: number): number, number

---@param x number
---@param y number
---@return number, number
local function unchanged(x, y)
  return x, y
end

---@type perception.TiledProjection
projection.FLAT = { to_screen = unchanged, to_ground = unchanged }

---@param width number of a tile on the screen
---@param height number
---@return perception.TiledProjection
function projection.isometric(width, height)
  return {
    to_screen = function(x, y)
      return (x - y) / 2 * width / height, (x + y) / 2
    end,
    to_ground = function(x, y)
      return y + x / width * height, y - x / width * height
    end,
  }
end

---Turns a shape on the ground about its origin. Tiled turns objects on the screen, which skews an isometric one.
---@param map_projection perception.TiledProjection
---@param shape perception.TiledShape
---@param degrees number
---@return perception.TiledShape
function projection.turned(map_projection, shape, degrees)
  if degrees % 360 == 0 then
    return shapes.placed(shape, 0, 0, 0)
  end
  return shapes.moved(
    shapes.placed(shapes.moved(shape, map_projection.to_screen), degrees, 0, 0),
    map_projection.to_ground
  )
end

return projection
