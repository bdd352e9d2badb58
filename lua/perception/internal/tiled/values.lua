-- Reads the fields of a map's parts, whichever format they came from, and refuses those of the wrong type.
local source = require "perception.internal.files.source"

local values = {}

---In JSON and Lua, `x = 1,5` leaves a stray 5 in the table.
---@param part table
local function check_no_stray(part)
  if type(part[1]) == "number" then
    source.refuse("a number has a decimal comma before %.14g; write it with a point, as in 1.5", part[1])
  end
end

---@param part table
---@param field string
---@param default? number without one the field is required
---@return number
function values.number(part, field, default)
  check_no_stray(part)
  local value = part[field]
  if value == nil then
    return default or source.refuse("'%s' is missing", field)
  elseif value == false then
    source.refuse("'%s' must be a number, not null or false", field)
  end
  return source.number(value) or source.refuse("'%s': %s", field, source.why_no_number(value))
end

---@param part table
---@param field string
---@return string? text nil when empty
function values.text(part, field)
  local value = part[field]
  if value and type(value) ~= "string" then
    source.refuse("'%s' must be text, not %s", field, source.quote(value))
  end
  return value ~= "" and value or nil
end

---@param part table
---@param field string
---@return table table empty when missing
function values.table(part, field)
  local value = part[field] or {}
  return type(value) == "table" and value or source.refuse("'%s' must be a table, not %s", field, source.quote(value))
end

---@param part table
---@param field string
---@return table[] parts empty when missing
function values.list(part, field)
  local list = values.table(part, field)
  for _, item in ipairs(list) do
    if type(item) ~= "table" then
      source.refuse("'%s' must be a list of tables, but holds %s", field, item and source.quote(item) or "null")
    end
  end
  return list
end

---@param ... table
---@return table copy the fields of all, the later over the earlier; tables within are copied too
function values.merged(...)
  local copy = {}
  for _, part in ipairs { ... } do
    for key, value in pairs(part) do
      copy[key] = type(value) == "table" and values.merged(value) or value
    end
  end
  return copy
end

---Tiled 1.9 wrote "class", where the versions before and after it write "type".
---@param part table an object or a tile
---@return string?
function values.class(part)
  return values.text(part, "class") or values.text(part, "type")
end

---@param value any from a Lua export, where a reference to an object is `{ id = 7 }`
---@return any value with such a reference as its number
local function dereferenced(value)
  return type(value) == "table" and next(value, (next(value))) == nil and value.id or value
end

---In JSON each item of a list is a table of its type and its value. Lists and classes may hold each other.
---@param value any
---@return any copy
local function without_types(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, item in pairs(value) do
    if type(key) == "number" and type(item) == "table" and type(item.type) == "string" and item.value ~= nil then
      item = item.value
    end
    copy[key] = without_types(item)
  end
  return copy
end

---@param value any of a property in a Lua export
---@return any
local function without_references(value)
  value = dereferenced(value)
  for index, item in ipairs(type(value) == "table" and value or {}) do
    value[index] = without_references(item)
  end
  return value
end

---@param part table
---@return table<string, any> properties by name
function values.properties(part)
  local given, properties = values.table(part, "properties"), {}
  check_no_stray(given)
  if given[1] == nil then -- Lua, and JSON before Tiled 1.2
    for name, value in pairs(values.merged(given)) do
      properties[name] = without_references(value)
    end
  end
  for _, property in ipairs(values.list(part, "properties")) do
    check_no_stray(property)
    properties[values.text(property, "name") or ""] = without_types(property.value)
  end
  return properties
end

return values
