-- Opens a Tiled map: its layout, its layers and its tilesets.
local layout_of = require "perception.internal.tiled.layout"
local read_document = require "perception.internal.tiled.document"
local source = require "perception.internal.files.source"
local spelling = require "perception.internal.spelling"
local tilesets = require "perception.internal.tiled.tilesets"
local values = require "perception.internal.tiled.values"

---@class perception.TiledLayer
---@field given table
---@field name string?
---@field x number its offset on the ground, with those of its groups
---@field y number
---@field is_solid boolean
---@field is_read boolean
---@field objects_before integer in all the layers before it

---@class perception.TiledMap
---@field path string
---@field layout perception.TiledLayout
---@field is_infinite boolean
---@field layers perception.TiledLayer[] those to be read, at any depth
---@field open fun(path: string): table reads another of Tiled's files
---@field tilesets fun(template_path?: string): perception.Tileset[] its own, or those of a template

local LAYER_TYPES = { group = true, imagelayer = true, tilelayer = true, objectgroup = true }

---@param names? string|string[]
---@return string[]
local function list_of(names)
  return type(names) == "table" and names or { names }
end

---@param names string[]
---@return table<string, true>
local function set_of(names)
  local set = {}
  for _, name in ipairs(names) do
    set[name] = true
  end
  return set
end

---@param names string[]
---@param layers perception.TiledLayer[]
local function check_names(names, layers)
  local known, listed = {}, {}
  for _, layer in ipairs(layers) do
    if layer.name and not known[layer.name] then
      known[layer.name], listed[#listed + 1] = true, "'" .. layer.name .. "'"
    end
  end
  for _, name in ipairs(names) do
    if not known[name] then
      local has = listed[1] and table.concat(listed, ", ") or "none"
      source.refuse("there is no layer '%s'%s; the map has %s", name, (spelling.hint(name, known)), has)
    end
  end
end

---@param map table
---@param layout perception.TiledLayout
---@param options perception.TiledOptions
---@return perception.TiledLayer[]
local function layers_to_read(map, layout, options)
  local solid, wanted, layers = set_of(list_of(options.solid)), set_of(list_of(options.layers)), {}
  local object_count = 0
  local function flatten(group)
    for _, given in ipairs(values.list(group.given, "layers")) do
      local name = values.text(given, "name")
      local x, y = layout.to_ground(values.number(given, "offsetx", 0), values.number(given, "offsety", 0))
      layers[#layers + 1] = {
        given = given,
        name = name,
        x = group.x + x,
        y = group.y + y,
        is_solid = group.is_solid or solid[name] == true,
        is_read = group.is_read or solid[name] == true or wanted[name] == true,
        objects_before = object_count,
      }
      object_count = object_count + #values.table(given, "objects")
      flatten(layers[#layers])
    end
  end
  flatten { given = map, x = 0, y = 0, is_solid = false, is_read = options.layers == nil }
  check_names(list_of(options.solid), layers)
  check_names(list_of(options.layers), layers)

  local read = {}
  for _, layer in ipairs(layers) do
    if layer.is_read and not LAYER_TYPES[layer.given.type] then
      local message = "layer %s: its 'type' is %s, not tilelayer, objectgroup, imagelayer or group"
      source.refuse(message, source.quote(layer.name or ""), source.quote(layer.given.type))
    end
    read[#read + 1] = layer.is_read and layer or nil
  end
  return read
end

---@param path_or_map string|table
---@param options perception.TiledOptions
---@return perception.TiledMap
return function(path_or_map, options)
  local documents, sets = {}, {}
  local function open(path)
    documents[path] = documents[path] or read_document(path, options.read)
    return documents[path]
  end
  local path = type(path_or_map) == "string" and path_or_map or ""
  local given = type(path_or_map) == "table" and path_or_map or open(path)

  local function read_template_tilesets(template_path)
    local template = open(template_path)
    return tilesets.read({ template.tileset and values.table(template, "tileset") or nil }, template_path, open)
  end
  local function tilesets_of(template_path)
    local owner = template_path or given
    sets[owner] = sets[owner]
      or template_path and source.within("template " .. template_path, read_template_tilesets, template_path)
      or tilesets.read(values.list(given, "tilesets"), path, open)
    return sets[owner]
  end

  local layout = layout_of(given)
  return {
    path = path,
    layout = layout,
    is_infinite = given.infinite == true or given.infinite == "1",
    layers = layers_to_read(given, layout, options),
    open = open,
    tilesets = tilesets_of,
  }
end
