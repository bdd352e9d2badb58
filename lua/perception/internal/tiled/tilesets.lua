-- Tilesets: which tile a number stands for, and where that tile's collision shapes lie once it is drawn.
local record = require "perception.internal.tiled.record"
local shapes = require "perception.internal.tiled.shapes"
local source = require "perception.internal.files.source"

local tilesets = {}

---@class perception.Tile
---@field width number of its image
---@field height number
---@field properties table<string, any>
---@field colliders { shape: perception.TiledShape, name: string?, properties: table }[]

---@class perception.Tileset
---@field first integer the number of its first tile
---@field tiles table<integer, perception.Tile> by id
---@field plain perception.Tile stands for any tile that is not listed
---@field offset_x number
---@field offset_y number
---@field anchor number[] of its tile objects, as shares of their width and height
---@field fits_grid boolean whether tiles are drawn at the map's tile size
---@field keeps_aspect boolean

---@alias perception.Cell { tile: perception.Tile, set: perception.Tileset, flips: integer }

-- The top four bits of a tile's number. The lowest of them is for hexagonal maps.
local FLIP_UNIT, HORIZONTAL, VERTICAL, DIAGONAL = 2 ^ 28, 8, 4, 2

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

---@param given table
---@param plain perception.Tile
---@return perception.Tile
local function read_tile(given, plain)
  local colliders = {}
  local group = record.table(given, given.objectGroup and "objectGroup" or "objectgroup")
  for _, object in ipairs(record.list(group, "objects")) do
    local shape = shapes.of_object(object)
    if shape then
      local x, y = record.number(object, "x", 0), record.number(object, "y", 0)
      colliders[#colliders + 1] = {
        shape = shapes.placed(shape, record.number(object, "rotation", 0), x, y),
        name = record.text(object, "name"),
        properties = record.properties(object),
      }
    end
  end
  local width = record.number(given, "width", record.number(given, "imagewidth", 0))
  local height = record.number(given, "height", record.number(given, "imageheight", 0))
  return {
    width = width > 0 and width or plain.width,
    height = height > 0 and height or plain.height,
    properties = record.properties(given),
    colliders = colliders,
  }
end

---@param given table
---@param first integer
---@return perception.Tileset
local function read_tileset(given, first)
  local width, height = record.number(given, "tilewidth"), record.number(given, "tileheight")
  local plain = { width = math.max(width, 1), height = math.max(height, 1), properties = {}, colliders = {} }
  local tiles, offset = {}, record.table(given, "tileoffset")
  if type(next(record.table(given, "tiles"))) == "string" then
    source.refuse("this tileset is in the JSON of Tiled 1.1 or older; export it again with a newer Tiled")
  end
  for _, tile in ipairs(record.list(given, "tiles")) do
    local id = record.number(tile, "id")
    tiles[id] = source.within(("tile %.14g"):format(id), read_tile, tile, plain)
  end
  return {
    first = first,
    tiles = tiles,
    plain = plain,
    offset_x = record.number(offset, "x", 0),
    offset_y = record.number(offset, "y", 0),
    anchor = ANCHORS[given.objectalignment] or ANCHORS.bottomleft,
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
    local file = record.text(entry, "source") or record.text(entry, "exportfilename") or record.text(entry, "filename")
    file = not entry.tilewidth and file and source.beside(path, file) or nil
    sets[index] = source.within("tileset " .. (file or source.quote(entry.name or index)), function()
      return read_tileset(file and open(file) or entry, record.number(entry, "firstgid"))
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

---Where a shape on the tile's image lies when the tile is drawn at a size, with its bottom left at the origin.
---@param cell perception.Cell
---@param shape perception.TiledShape
---@param width number
---@param height number
---@return perception.TiledShape
function tilesets.drawn(cell, shape, width, height)
  local tile, set = cell.tile, cell.set
  local function is_flipped(bit)
    return cell.flips % (2 * bit) >= bit
  end
  local scale_x, scale_y = width / tile.width, height / tile.height
  if set.keeps_aspect then
    scale_x = math.min(scale_x, scale_y)
    scale_y = scale_x
  end
  local centre_x, centre_y = width / 2, -height / 2
  if is_flipped(DIAGONAL) then
    centre_x, centre_y = height / 2, -width / 2
  end
  centre_x, centre_y = centre_x + set.offset_x * scale_x, centre_y + set.offset_y * scale_y
  return shapes.moved(shape, function(x, y)
    x, y = (x - tile.width / 2) * scale_x, (y - tile.height / 2) * scale_y
    if is_flipped(DIAGONAL) then
      x, y = y, x
    end
    return centre_x + (is_flipped(HORIZONTAL) and -x or x), centre_y + (is_flipped(VERTICAL) and -y or y)
  end)
end

return tilesets
