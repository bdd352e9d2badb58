-- Adds the obstacles of a Tiled map to a world, and lists its objects.
local core = require "perception.core"
local fields = require "perception.internal.fields"
local misuse = require "perception.internal.files.misuse"
local objects = require "perception.internal.tiled.objects"
local open_map = require "perception.internal.tiled.map"
local pieces_of = require "perception.internal.tiled.pieces"
local source = require "perception.internal.files.source"

local tiled = {}

---@class perception.TiledObjectsOptions
---@field layers? string|string[] only these layers or groups are read; all by default
---@field read? perception.Read reads the map, its tilesets and its templates

---@class perception.TiledOptions: perception.TiledObjectsOptions
---@field solid? string|string[] the layers or groups whose every tile and object blocks sight; they are always read
---@field solid_property? string the custom property that makes a tile solid, in place of being in a `solid` layer
---@field merge? boolean whether tiles whose collision shape is their whole cell join their layer's grid

---@class perception.TiledObject
---@field id integer
---@field name? string
---@field class? string its own, or else its template's or its tile's
---@field layer? string
---@field position perception.Vec its anchor, as the map's x and y
---@field heading number
---@field size perception.Vec its width and height, as x and y
---@field points? perception.Vec[] of a polyline or polygon, in the map's coordinates
---@field data table<string, any> its custom properties

---@param value any
---@return boolean
local function is_names(value)
  if type(value) ~= "table" then
    return type(value) == "string"
  end
  for index, name in pairs(value) do
    if type(index) ~= "number" or index > #value or type(name) ~= "string" then
      return false
    end
  end
  return true
end

local NAMES = { wanted = "a layer's name or a list of names", test = is_names }
local OBJECTS_OPTIONS = { layers = NAMES }
local LOAD_OPTIONS = { layers = NAMES, solid = NAMES, solid_property = fields.string, merge = fields.of_type "boolean" }

---@param path_or_map any
---@param options any
---@param kinds table<string, perception.FieldKind>
---@return string name for messages
---@return string? mistake
local function check_call(path_or_map, options, kinds)
  local name = type(path_or_map) == "table" and "the map" or path_or_map
  if type(name) ~= "string" then
    return "", "'map' must be a path or a table, got " .. type(name)
  end
  return name, misuse.find(name, options, kinds)
end

---@param world any
---@return boolean
local function is_world(world)
  return type(world) == "userdata" and getmetatable(world) == "perception.world"
end

---@param world perception.World
---@param path_or_map string|table
---@param options perception.TiledOptions
---@return perception.Obstacle[]
local function add_map(world, path_or_map, options)
  local pieces = pieces_of(open_map(path_or_map, options), options)
  local obstacles, y_is_up = {}, core.private.y_is_up(world)
  for index, piece in ipairs(pieces) do
    piece.fields.position = y_is_up and { piece.x, 0, piece.y } or { piece.x, piece.y }
    local ok, result = pcall(world["add_" .. piece.kind], world, piece.fields)
    if not ok then
      for _, obstacle in ipairs(obstacles) do
        obstacle:remove()
      end
      local layer = source.quote(piece.fields.layer or "")
      source.refuse("layer %s: the shape at (%.14g, %.14g): %s", layer, piece.x, piece.y, tostring(result))
    end
    obstacles[index] = result
  end
  return obstacles
end

---Adds the collision shapes of the map's tiles, and all that its `solid` layers hold.
---@param world perception.World
---@param path_or_map string|table a TMX, JSON or Lua file, or the table of a JSON or Lua export
---@param options? perception.TiledOptions
---@return perception.Obstacle[]? obstacles
---@return string? message what is wrong with the map; the world is then unchanged
function tiled.load(world, path_or_map, options)
  local name, mistake = check_call(path_or_map, options, LOAD_OPTIONS)
  mistake = not is_world(world) and "'world' must be a world, got " .. type(world) or mistake
  if mistake then
    error("tiled.load: " .. mistake, 2)
  end
  return source.attempt(name, add_map, world, path_or_map, options or {})
end

---Lists the map's objects in the file's order, for spawn points and routes.
---@param path_or_map string|table a TMX, JSON or Lua file, or the table of a JSON or Lua export
---@param options? perception.TiledObjectsOptions
---@return perception.TiledObject[]? objects
---@return string? message what is wrong with the map
function tiled.objects(path_or_map, options)
  local name, mistake = check_call(path_or_map, options, OBJECTS_OPTIONS)
  if mistake then
    error("tiled.objects: " .. mistake, 2)
  end
  return source.attempt(name, function()
    return objects.list(open_map(path_or_map, options or {} --[[@as perception.TiledOptions]]))
  end)
end

return tiled
