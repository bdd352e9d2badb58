-- What an object layer adds: its tile objects' collision shapes and, if it is solid, all its other objects.
local record = require "perception.internal.tiled.record"
local shapes = require "perception.internal.tiled.shapes"
local source = require "perception.internal.files.source"
local tilesets = require "perception.internal.tiled.tilesets"

---@param map perception.TiledMap
---@param path string
---@return { object: table, tilesets: perception.Tileset[] }
local function read_template(map, path)
  local template = map.open(path)
  if not template.object then
    source.refuse("this file is not a template")
  end
  local entries = { template.tileset and record.table(template, "tileset") or nil }
  return { object = record.table(template, "object"), tilesets = tilesets.read(entries, path, map.open) }
end

---@param map perception.TiledMap
---@param given table
---@return table object with what it takes from its template
---@return table<string, any> properties
---@return perception.Tileset[] tilesets those that its `gid` refers to
local function resolve(map, given)
  local name = record.text(given, "template")
  if not name then
    return given, record.properties(given), map.tilesets
  end
  local path = source.beside(map.path, name)
  local template = map.templates[path] or source.within("template " .. path, read_template, map, path)
  map.templates[path] = template
  return record.merged(template.object, given),
    record.merged(record.properties(template.object), record.properties(given)),
    given.gid and map.tilesets or template.tilesets
end

---@param cell perception.Cell
---@param object table
---@param is_solid boolean
---@return { shape: perception.TiledShape, name: string?, properties: table }[] parts about its anchor, not yet turned
local function parts_of_tile_object(cell, object, is_solid)
  local tile, anchor, parts = cell.tile, cell.set.anchor, {}
  local width, height = record.number(object, "width", 0), record.number(object, "height", 0)
  width, height = width ~= 0 and width or tile.width, height ~= 0 and height or tile.height
  local colliders = tile.colliders
  if is_solid and not colliders[1] then
    colliders = { { shape = assert(shapes.rectangle(tile.width, tile.height)), properties = {} } }
  end
  for index, collider in ipairs(colliders) do
    local drawn = tilesets.drawn(cell, collider.shape, width, height)
    parts[index] = {
      shape = shapes.placed(drawn, 0, -anchor[1] * width, (1 - anchor[2]) * height),
      name = collider.name,
      properties = record.merged(tile.properties, collider.properties),
    }
  end
  return parts
end

---@param map perception.TiledMap
---@param layer perception.TiledLayer
---@param given table
local function add_object(map, layer, given)
  local object, properties, sets = resolve(map, given)
  local x, y = layer.x + record.number(object, "x", 0), layer.y + record.number(object, "y", 0)
  local parts = {}
  if object.gid then
    local cell = tilesets.cell(sets, record.number(object, "gid"))
    if not cell and layer.is_solid then
      source.refuse("its tile is missing; add the tile's tileset to the map, and save it again")
    end
    parts = cell and parts_of_tile_object(cell, object, layer.is_solid) or {}
  elseif layer.is_solid then
    local shape = shapes.of_object(object)
    parts[1] = shape and { shape = shape, properties = {} }
  end
  for _, part in ipairs(parts) do
    local piece = shapes.piece(shapes.placed(part.shape, record.number(object, "rotation", 0), 0, 0), x, y)
    map.add(piece, layer, record.text(object, "name") or part.name, part.properties, properties)
  end
end

---@param map perception.TiledMap
---@param layer perception.TiledLayer
return function(map, layer)
  for index, object in ipairs(record.list(layer.given, "objects")) do
    source.within(("object %.14g"):format(record.number(object, "id", index)), add_object, map, layer, object)
  end
end
