-- Where the cells of a map lie on the ground, for each of Tiled's orientations.
local projection = require "perception.internal.tiled.projection"
local shapes = require "perception.internal.tiled.shapes"
local source = require "perception.internal.files.source"
local values = require "perception.internal.tiled.values"

---@class perception.TiledLayout: perception.TiledProjection
---@field tile_width number on the screen
---@field tile_height number
---@field cell_width number? on the ground, if the cells are rectangles in rows and columns
---@field cell_height number?
---@field origin_of fun(column: integer, row: integer): number, number a cell's origin on the ground
---@field outline perception.TiledShape of a cell, about its origin; convex, and clockwise on the screen
---@field image_x number from a cell's origin to the bottom left of its tile's image, on the screen
---@field image_y number
---@field alignment string of tile objects, unless their tileset has its own
---@field is_hexagonal boolean? its tiles turn in steps of 60 degrees

---@param width number
---@param height number
---@return perception.TiledLayout
local function rectangles(width, height)
  return {
    tile_width = width,
    tile_height = height,
    cell_width = width,
    cell_height = height,
    origin_of = function(column, row)
      return column * width, row * height
    end,
    outline = assert(shapes.rectangle(width, height)),
    image_x = 0,
    image_y = height,
    alignment = "bottomleft",
    to_screen = projection.FLAT.to_screen,
    to_ground = projection.FLAT.to_ground,
  }
end

---@param given table
---@param field string
---@param usual string
---@param other string
---@return boolean is_other
local function choice(given, field, usual, other)
  local value = (values.text(given, field) or usual):lower()
  if value ~= usual and value ~= other then
    source.refuse("'%s' must be %s or %s, not %s", field, usual, other, source.quote(value))
  end
  return value == other
end

---Before 1.10.1, Tiled drew a hexagon with an odd width or height as one a pixel smaller.
---@param given table
---@return boolean
local function rounds_size_down(given)
  local major, minor, patch = tostring(given.tiledversion):match "^(%d+)%.(%d+)%.?(%d*)"
  return not major or (tonumber(major) * 1000.0 + tonumber(minor)) * 1000 + (tonumber(patch) or 0) < 1010001
end

---Every other row is shifted right by half a cell, or every other column down. A staggered map's diamonds are hexagons
---with two sides of no length.
---@param given table
---@param width number
---@param height number
---@param side number the length of the two sides that run along the stagger axis
---@return perception.TiledLayout
local function staggered(given, width, height, side)
  local layout = rectangles(width, height)
  local shifts_columns = choice(given, "staggeraxis", "y", "x")
  local shifted = choice(given, "staggerindex", "odd", "even") and 0 or 1
  if rounds_size_down(given) then
    width, height = width - width % 2, height - height % 2
  end
  -- Tiled keeps every corner on a whole pixel. `along` follows the stagger axis.
  local along, across = shifts_columns and width or height, shifts_columns and height or width
  local slope, half = math.floor((along - side) / 2), math.floor(across / 2)
  local step = slope + side
  if side < 0 or slope < 0 or step <= 0 or half <= 0 then
    source.refuse("the tiles must be at least 2 pixels across, and 'hexsidelength' from 0 to their size")
  end

  local corners = { half, 0, 2 * half, slope, 2 * half, step, half, step + slope, 0, step, 0, slope }
  local points = {}
  for corner = 1, 6 do
    local at = 2 * (shifts_columns and 7 - corner or corner)
    if side > 0 or at % 6 ~= 0 then
      points[#points + 1] = corners[shifts_columns and at or at - 1]
      points[#points + 1] = corners[shifts_columns and at - 1 or at]
    end
  end
  layout.outline, layout.cell_width, layout.cell_height = { kind = "polygon", points = points }, nil, nil
  layout.image_y = shifts_columns and 2 * half or rounds_size_down(given) and height or step + slope
  function layout.origin_of(column, row)
    if shifts_columns then
      return column * step, (2 * row + (column % 2 == shifted and 1 or 0)) * half
    end
    return (2 * column + (row % 2 == shifted and 1 or 0)) * half, row * step
  end
  return layout
end

---@type table<string, fun(given: table, width: number, height: number): perception.TiledLayout>
local ORIENTATIONS = {}

function ORIENTATIONS.orthogonal(_, width, height)
  return rectangles(width, height)
end

function ORIENTATIONS.isometric(_, width, height)
  local layout, isometric = rectangles(height, height), projection.isometric(width, height)
  layout.to_screen, layout.to_ground = isometric.to_screen, isometric.to_ground
  layout.tile_width, layout.image_x, layout.alignment = width, -width / 2, "bottom"
  return layout
end

function ORIENTATIONS.staggered(given, width, height)
  return staggered(given, width, height, 0)
end

function ORIENTATIONS.hexagonal(given, width, height)
  local layout = staggered(given, width, height, values.number(given, "hexsidelength", 0))
  layout.is_hexagonal = true
  return layout
end

---@param given table the map
---@return perception.TiledLayout
return function(given)
  if given.orientation == nil then
    source.refuse("this is not a map, as it has no 'orientation'; give the map, not a tileset, template or world")
  elseif not ORIENTATIONS[given.orientation] then
    local message = "the map is %s, and only orthogonal, isometric, staggered and hexagonal maps are supported"
    source.refuse(message, source.quote(given.orientation))
  end
  local width, height = values.number(given, "tilewidth"), values.number(given, "tileheight")
  if width <= 0 or height <= 0 then
    source.refuse("'tilewidth' and 'tileheight' must be above 0")
  end
  return ORIENTATIONS[given.orientation](given, width, height)
end
