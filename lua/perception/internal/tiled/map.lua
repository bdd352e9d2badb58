-- Works out every obstacle of a Tiled map, without touching a world.
local read_document = require "perception.internal.tiled.document"
local record = require "perception.internal.tiled.record"
local source = require "perception.internal.files.source"
local spelling = require "perception.internal.spelling"
local tilesets = require "perception.internal.tiled.tilesets"

local function add_nothing() end

local ADD_LAYER = {
  group = add_nothing,
  imagelayer = add_nothing,
  tilelayer = require "perception.internal.tiled.tile_layer",
  objectgroup = require "perception.internal.tiled.object_layer",
}

local MAX_OBSTACLES = 4e6

---An obstacle to be: `world["add_" .. kind]` takes the fields, and x and y are its position on the ground.
---@alias perception.TiledPiece { kind: string, x: number, y: number, fields: table }

---x and y are its offset, with those of its groups.
---@alias perception.TiledLayer { given: table, name: string?, x: number, y: number, is_solid: boolean }

---@class perception.TiledMap
---@field path string
---@field tile_width number
---@field tile_height number
---@field is_infinite boolean
---@field tilesets perception.Tileset[]
---@field templates table<string, table> by path
---@field open fun(path: string): table reads another of Tiled's files
---@field add fun(piece: perception.TiledPiece, layer: perception.TiledLayer, name: string?, ...: table) and properties

---@param group perception.TiledLayer
---@param solid table<string, true>
---@param layers perception.TiledLayer[] gets all that the group holds, at any depth
---@return perception.TiledLayer[] layers
local function flatten(group, solid, layers)
  for _, given in ipairs(record.list(group.given, "layers")) do
    local name = record.text(given, "name")
    layers[#layers + 1] = {
      given = given,
      name = name,
      x = group.x + record.number(given, "offsetx", 0),
      y = group.y + record.number(given, "offsety", 0),
      is_solid = group.is_solid or solid[name] == true,
    }
    flatten(layers[#layers], solid, layers)
  end
  return layers
end

---@param given table
---@param solid_names string[]
---@return perception.TiledLayer[]
local function layers_of(given, solid_names)
  local solid, known, listed = {}, {}, {}
  for _, name in ipairs(solid_names) do
    solid[name] = true
  end
  local layers = flatten({ given = given, x = 0, y = 0, is_solid = false }, solid, {})
  for _, layer in ipairs(layers) do
    if layer.name and not known[layer.name] then
      known[layer.name], listed[#listed + 1] = true, "'" .. layer.name .. "'"
    end
  end
  for _, name in ipairs(solid_names) do
    if not known[name] then
      local has = listed[1] and table.concat(listed, ", ") or "none"
      source.refuse("there is no layer '%s'%s; the map has %s", name, (spelling.hint(name, known)), has)
    end
  end
  return layers
end

---@param given table
local function check_kind(given)
  if given.orientation == nil then
    source.refuse("this is not a map, as it has no 'orientation'; give the map, not a tileset, template or world")
  elseif given.orientation ~= "orthogonal" then
    local message = "the map is %s, and only orthogonal maps are supported; draw what blocks sight in an orthogonal one"
    source.refuse(message, source.quote(given.orientation))
  elseif record.number(given, "tilewidth") <= 0 or record.number(given, "tileheight") <= 0 then
    source.refuse("'tilewidth' and 'tileheight' must be above 0")
  end
end

---@param _ perception.TiledMap
---@param layer perception.TiledLayer
local function refuse_type(_, layer)
  source.refuse("its 'type' is %s, not tilelayer, objectgroup, imagelayer or group", source.quote(layer.given.type))
end

---@param path_or_map string|table
---@param solid_names string[]
---@param read? perception.Read
---@return perception.TiledPiece[]
return function(path_or_map, solid_names, read)
  local pieces, documents = {}, {}
  local function open(path)
    documents[path] = documents[path] or read_document(path, read)
    return documents[path]
  end
  local function add(piece, layer, name, ...)
    piece.fields.layer, piece.fields.name, piece.fields.data = layer.name, name, record.merged(...)
    pieces[#pieces + 1] = piece
    if #pieces > MAX_OBSTACLES then
      source.refuse("the map is over the limit of 4,000,000 obstacles; give fewer tiles collision shapes")
    end
  end

  local path = type(path_or_map) == "string" and path_or_map or ""
  local given = type(path_or_map) == "table" and path_or_map or open(path)
  check_kind(given)
  local layers = layers_of(given, solid_names)
  ---@type perception.TiledMap
  local map = {
    path = path,
    tile_width = record.number(given, "tilewidth"),
    tile_height = record.number(given, "tileheight"),
    is_infinite = given.infinite == true or given.infinite == "1",
    tilesets = tilesets.read(record.list(given, "tilesets"), path, open),
    templates = {},
    open = open,
    add = add,
  }
  for _, layer in ipairs(layers) do
    source.within("layer " .. source.quote(layer.name or ""), ADD_LAYER[layer.given.type] or refuse_type, map, layer)
  end
  return pieces
end
