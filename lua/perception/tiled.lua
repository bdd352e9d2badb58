-- Adds the obstacles of a Tiled map to a world.
local core = require "perception.core"
local misuse = require "perception.internal.files.misuse"
local pieces_of = require "perception.internal.tiled.map"
local source = require "perception.internal.files.source"

local tiled = {}

---@class perception.TiledOptions
---@field solid? string|string[] the layers or groups whose every tile and object blocks sight
---@field read? perception.Read reads the map, its tilesets and its templates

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

local OPTIONS = { solid = { wanted = "a layer's name or a list of names", accepts = is_names } }

---@param world any
---@return boolean
local function is_world(world)
  return type(world) == "userdata" and getmetatable(world) == "perception.world"
end

---@param world any
---@param path_or_map string|table
---@param options perception.TiledOptions
---@return any[]
local function add_map(world, path_or_map, options)
  local solid = type(options.solid) == "string" and { options.solid } or options.solid or {}
  local pieces = pieces_of(path_or_map, solid --[[@as string[] ]], options.read)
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
---@param world any
---@param path_or_map string|table a TMX, JSON or Lua file, or the table of a JSON or Lua export
---@param options? perception.TiledOptions
---@return any[]? obstacles
---@return string? message what is wrong with the map; the world is then unchanged
function tiled.load(world, path_or_map, options)
  local name = type(path_or_map) == "table" and "the map" or path_or_map
  local mistake = not is_world(world) and "'world' must be a world, got " .. type(world)
    or type(name) ~= "string" and "'map' must be a path or a table, got " .. type(name)
    or misuse.find(name, options, OPTIONS)
  if mistake then
    error("tiled.load: " .. mistake, 2)
  end
  return source.attempt(name --[[@as string]], add_map, world, path_or_map, options or {})
end

return tiled
