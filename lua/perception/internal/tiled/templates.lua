-- Fills in what an object takes from its template.
local source = require "perception.internal.files.source"
local values = require "perception.internal.tiled.values"

---@param path string
---@param open fun(path: string): table
---@return table object
local function read_object(path, open)
  local template = open(path)
  if not template.object then
    source.refuse("this file is not a template")
  end
  return values.table(template, "object")
end

---@param given table an object of a layer, or a tile's collision shape
---@param file string the path of the file that holds it
---@param open fun(path: string): table
---@return table object
---@return table<string, any> properties
---@return string? template_path
return function(given, file, open)
  local name = values.text(given, "template")
  if not name then
    return given, values.properties(given)
  end
  local path = source.beside(file, name)
  local base = source.within("template " .. path, read_object, path, open)
  local object = values.merged(base, given)
  object.class = values.class(given) or values.class(base)
  return object, values.merged(values.properties(base), values.properties(given)), path
end
