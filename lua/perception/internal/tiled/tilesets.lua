-- Tilesets: which tile a number stands for, and where that tile's collision shapes lie once it is drawn.
local projection = require "perception.internal.tiled.projection"
local shapes = require "perception.internal.tiled.shapes"
local source = require "perception.internal.files.source"
local values = require "perception.internal.tiled.values"
local with_template = require "perception.internal.tiled.templates"

local tilesets = {}

---@alias perception.Collider { shape: perception.TiledShape, name: string?, properties: table }

---@class perception.Tile
---@field width number of its image
---@field height number
---@field properties table<string, any>
---@field class string?
---@field colliders perception.Collider[] on its image

---@class perception.Tileset
---@field first integer the number of its first tile
---@field tiles table<integer, perception.Tile> by id
---@field plain perception.Tile stands for any tile that is not listed
---@field offset_x number
---@field offset_y number
---@field alignment any of its tile objects
---@field fits_grid boolean whether tiles are drawn at the map's tile size
---@field keeps_aspect boolean

---@alias perception.Cell { tile: perception.Tile, set: perception.Tileset, flips: integer }

-- The top four bits of a tile's number. In a hexagonal map, the lower two turn it by 60 and by 120 degrees.
local FLIP_UNIT, HORIZONTAL, VERTICAL, DIAGONAL, TURN_60, TURN_120 = 2 ^ 28, 8, 4, 2, 2, 1

local ANCHORS = {
  topleft = { 0, 0 },
  top = { 0.5, 0 },
  topright = { 1, 0 },
  left = { 0, 0.5 },
  center = { 0.5, 0.5 },
  right = { 1, 0.5 },
  bottomleft = { 0, 1 },
  bottom = { 0.5, 1 },
  bottomright = { 1, 1 },
}

---What the tiles of one tileset are read with.
---@class perception.TileContext
---@field plain perception.Tile
---@field path string
---@field open fun(path: string): table
---@field grid? { width: number, height: number }

---@param given table a tileset
---@return { width: number, height: number }? grid if its tiles' collision shapes are drawn on an isometric cell
local function isometric_grid(given)
  local grid = values.table(given, "grid")
  if grid.orientation ~= "isometric" then
    return nil
  end
  local width, height = values.number(grid, "width"), values.number(grid, "height")
  if width <= 0 or height <= 0 then
    source.refuse("the 'width' and 'height' of its grid must be above 0")
  end
  return { width = width, height = height }
end

---@param given table
---@param context perception.TileContext
---@param image_height number
---@return perception.Collider?
local function read_collider(given, context, image_height)
  local object, properties = with_template(given, context.path, context.open)
  local shape, grid = shapes.of_object(object), context.grid
  if not shape then
    return nil
  end
  local x, y = values.number(object, "x", 0), values.number(object, "y", 0)
  if grid then -- that cell stands in the bottom left of the image
    local to_screen = projection.isometric(grid.width, grid.height).to_screen
    shape, x, y = shapes.moved(shape, to_screen), to_screen(x, y)
    x, y = x + grid.width / 2, y + image_height - grid.height
  end
  return {
    shape = shapes.placed(shape, values.number(object, "rotation", 0), x, y),
    name = values.text(object, "name"),
    properties = properties,
  }
end

---@param given table
---@param context perception.TileContext
---@return perception.Tile
local function read_tile(given, context)
  local width = values.number(given, "width", values.number(given, "imagewidth", 0))
  local height = values.number(given, "height", values.number(given, "imageheight", 0))
  width, height = width > 0 and width or context.plain.width, height > 0 and height or context.plain.height
  local colliders = {}
  local group = values.table(given, given.objectGroup and "objectGroup" or "objectgroup")
  for _, object in ipairs(values.list(group, "objects")) do
    colliders[#colliders + 1] = read_collider(object, context, height)
  end
  return {
    width = width,
    height = height,
    properties = values.properties(given),
    class = values.class(given),
    colliders = colliders,
  }
end

---@param given table
---@param first integer
---@param path string of the file that holds it
---@param open fun(path: string): table
---@return perception.Tileset
local function read_tileset(given, first, path, open)
  local width, height = values.number(given, "tilewidth"), values.number(given, "tileheight")
  local plain = { width = math.max(width, 1), height = math.max(height, 1), properties = {}, colliders = {} }
  local tiles, offset = {}, values.table(given, "tileoffset")
  if type(next(values.table(given, "tiles"))) == "string" then
    source.refuse("this tileset is in the JSON of Tiled 1.1 or older; export it again with a newer Tiled")
  end
  local context = { plain = plain, path = path, open = open, grid = isometric_grid(given) }
  for _, tile in ipairs(values.list(given, "tiles")) do
    local id = values.number(tile, "id")
    tiles[id] = source.within(("tile %.14g"):format(id), read_tile, tile, context)
  end
  return {
    first = first,
    tiles = tiles,
    plain = plain,
    offset_x = values.number(offset, "x", 0),
    offset_y = values.number(offset, "y", 0),
    alignment = given.objectalignment,
    fits_grid = given.tilerendersize == "grid",
    keeps_aspect = given.fillmode == "preserve-aspect-fit",
  }
end

---@param entries table[] embedded tilesets, or references to files
---@param path string of the file that lists them
---@param open fun(path: string): table
---@return perception.Tileset[]
function tilesets.read(entries, path, open)
  local sets = {}
  for index, entry in ipairs(entries) do
    local file = values.text(entry, "source") or values.text(entry, "exportfilename") or values.text(entry, "filename")
    file = not entry.tilewidth and file and source.beside(path, file) or nil
    sets[index] = source.within("tileset " .. (file or source.quote(entry.name or index)), function()
      return read_tileset(file and open(file) or entry, values.number(entry, "firstgid"), file or path, open)
    end)
  end
  return sets
end

---@param sets perception.Tileset[]
---@param gid number
---@return perception.Cell? cell nil for an empty one
function tilesets.cell(sets, gid)
  local number, found = gid % FLIP_UNIT, nil
  if number == 0 then
    return nil
  end
  for _, set in ipairs(sets) do
    found = set.first <= number and (not found or set.first > found.first) and set or found
  end
  if not found then
    return source.refuse("tile %.14g is in none of the tilesets; save the map again from Tiled", number)
  end
  return { tile = found.tiles[number - found.first] or found.plain, set = found, flips = math.floor(gid / FLIP_UNIT) }
end

---@param set perception.Tileset
---@param layout perception.TiledLayout
---@return number[] anchor of its tile objects, as shares of their width and height
function tilesets.anchor(set, layout)
  return ANCHORS[set.alignment] or ANCHORS[layout.alignment]
end

---Where a shape on the tile's image lies when the tile is drawn at a size, with its bottom left at the origin.
---@param cell perception.Cell
---@param shape perception.TiledShape
---@param width number
---@param height number
---@param layout perception.TiledLayout
---@return perception.TiledShape
function tilesets.drawn(cell, shape, width, height, layout)
  local tile, set = cell.tile, cell.set
  local function is_flipped(bit)
    return cell.flips % (2 * bit) >= bit
  end
  local scale_x, scale_y = width / tile.width, height / tile.height
  if set.keeps_aspect then
    scale_x = math.min(scale_x, scale_y)
    scale_y = scale_x
  end
  local swaps_axes, degrees = is_flipped(DIAGONAL), 0
  if layout.is_hexagonal then
    swaps_axes, degrees = false, (is_flipped(TURN_60) and 60 or 0) + (is_flipped(TURN_120) and 120 or 0)
  end
  local centre_x, centre_y = width / 2, -height / 2
  if swaps_axes then
    centre_x, centre_y = height / 2, -width / 2
  end
  centre_x, centre_y = centre_x + set.offset_x * scale_x, centre_y + set.offset_y * scale_y
  local flipped = shapes.moved(shape, function(x, y)
    x, y = (x - tile.width / 2) * scale_x, (y - tile.height / 2) * scale_y
    if swaps_axes then
      x, y = y, x
    end
    return is_flipped(HORIZONTAL) and -x or x, is_flipped(VERTICAL) and -y or y
  end)
  return shapes.placed(flipped, degrees, centre_x, centre_y)
end

return tilesets
