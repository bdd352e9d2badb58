-- Fills in what an object takes from its template.
local record = require "perception.internal.tiled.record"
local source = require "perception.internal.files.source"

---@param path string
---@param open fun(path: string): table
---@return table object
local function read_object(path, open)
  local template = open(path)
  if not template.object then
    source.refuse("this file is not a template")
  end
  return record.table(template, "object")
end

---@param given table an object of a layer, or a tile's collision shape
---@param file string the path of the file that holds it
---@param open fun(path: string): table
---@return table object
---@return table<string, any> properties
---@return string? template_path
return function(given, file, open)
  local name = record.text(given, "template")
  if not name then
    return given, record.properties(given)
  end
  local path = source.beside(file, name)
  local base = source.within("template " .. path, read_object, path, open)
  local object = record.merged(base, given)
  object.class = record.class(given) or record.class(base)
  return object, record.merged(record.properties(base), record.properties(given)), path
end
