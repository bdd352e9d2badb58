-- Checks a table of named fields. Errors carry no position: the caller adds it.
local spelling = require "perception.internal.spelling"

local fields = {}

---@alias perception.FieldKind { wanted: string, test: fun(value: any): boolean }

---@param wanted string
---@param low number
---@param high number
---@return perception.FieldKind
function fields.between(wanted, low, high)
  local function test(value)
    return type(value) == "number" and value >= low and value <= high
  end
  return { wanted = wanted, test = test }
end

---@param name type
---@param wanted? string
---@return perception.FieldKind
function fields.of_type(name, wanted)
  local function test(value)
    return type(value) == name
  end
  return { wanted = wanted or ("a " .. name), test = test }
end

fields.number = fields.between("a finite number", -1e300, 1e300)
fields.positive = fields.between("a number above 0", 1e-300, 1e300)
fields.seconds = fields.between("a number of seconds, 0 or more", 0, 1e300)
fields.ambient = fields.between("a number from 0 (dark) to 1 (full light)", 0, 1)
fields.string = fields.of_type "string"
fields.boolean = fields.of_type("boolean", "true or false")
fields.table = fields.of_type "table"
fields.callback = fields.of_type "function"

---@param format string
---@param ... any
function fields.fail(format, ...)
  error(format:format(...), 0)
end

---@param problem any an error
---@return string message without the "file.lua:line: " that Lua put before it
function fields.without_position(problem)
  return (tostring(problem):gsub("^[^\n]-%.lua:%d+: ", ""))
end

---@param value any
---@return string
function fields.describe(value)
  if type(value) == "string" then
    return '"' .. value .. '"'
  end
  local plain = value == nil or type(value) == "number" or type(value) == "boolean"
  return plain and tostring(value) or "a " .. type(value)
end

---The known name that was probably meant, or else all of them.
---@param wrong string
---@param known table<string, any>
---@return string
function fields.hint(wrong, known)
  local hint, names = spelling.hint(wrong, known), {}
  if hint ~= "" then
    return hint
  end
  for name in pairs(known) do
    names[#names + 1] = tostring(name)
  end
  table.sort(names)
  return #names > 0 and " (there are: " .. table.concat(names, ", ") .. ")" or " (there are none)"
end

---@param what string names the table in messages
---@param given any
---@param kinds table<string, perception.FieldKind>
---@param required? string[]
---@param items? integer how many list items the table may hold as well
function fields.check(what, given, kinds, required, items)
  if type(given) ~= "table" then
    fields.fail("%s must be a table, not %s", what, fields.describe(given))
  end
  for key, value in pairs(given) do
    local kind = kinds[key]
    if kind and not kind.test(value) then
      fields.fail("%s: '%s' must be %s, not %s", what, key, kind.wanted, fields.describe(value))
    elseif not kind and not (type(key) == "number" and key >= 1 and key <= (items or 0)) then
      fields.fail("%s: unknown field '%s'%s", what, tostring(key), fields.hint(tostring(key), kinds))
    end
  end
  for _, key in ipairs(required or {}) do
    if given[key] == nil then
      fields.fail("%s: '%s' is missing; it must be %s", what, key, kinds[key].wanted)
    end
  end
end

return fields
