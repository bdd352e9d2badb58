-- The entries of a scene that name a 'file': a Tiled map, a model or a heightmap.
local fields = require "perception.internal.fields"
local heightmap = require "perception.heightmap"
local obj = require "perception.obj"
local source = require "perception.internal.files.source"
local tiled = require "perception.tiled"

local level_files = {}

-- Each loader, and the fields that are its options rather than the obstacle's.
local LOADERS = {
  mesh = { load = obj.load, options = {} },
  terrain = {
    load = heightmap.load,
    options = { "columns", "rows", "bits", "big_endian", "cell_size", "scale", "flip" },
  },
}

---Removes 'file' from the fields, and gives its path.
---@param kind string
---@param given table
---@param scene_path string
---@return string
local function take_path(kind, given, scene_path)
  local name = given.file
  fields.check(kind, { file = name }, { file = fields.string }, { "file" })
  given.file = nil
  return source.beside(scene_path, name)
end

---@param result any
---@param message string?
---@return any
local function loaded(result, message)
  -- SceneFile:attempt strips the first "file.lua:line:" from an error. `error` adds one here, so the loader's is kept.
  return result or error("cannot load the 'file': " .. tostring(message))
end

---@param world any
---@param given table
---@param scene_path string
---@return any[] obstacles
function level_files.add_map(world, given, scene_path)
  local path = take_path("tiled", given, scene_path)
  return loaded(tiled.load(world, path, given))
end

---Replaces a mesh's or a terrain's 'file' by what it holds.
---@param kind string
---@param given table
---@param scene_path string
function level_files.fill(kind, given, scene_path)
  local loader, options = LOADERS[kind], {}
  if not loader or given.file == nil then
    return
  end
  for _, option in ipairs(loader.options) do
    options[option], given[option] = given[option], nil
  end
  for field, value in pairs(loaded(loader.load(take_path(kind, given, scene_path), options))) do
    if given[field] ~= nil then
      fields.fail("%s takes a 'file' or its own shape, not both", kind)
    end
    given[field] = value
  end
end

return level_files
