-- Finds mistakes in a call to a loader. The loader raises these as errors, whereas for a bad file it returns nil.
local fields = require "perception.internal.fields"
local spelling = require "perception.internal.spelling"

local misuse = {}

---@param path any
---@param options any
---@param kinds? table<string, perception.FieldKind> the options besides `read`
---@return string? message
function misuse.find(path, options, kinds)
  if type(path) ~= "string" then
    return "'path' must be a string, got " .. type(path)
  elseif options ~= nil and type(options) ~= "table" then
    return "'options' must be a table, got " .. type(options)
  end
  local known = { read = fields.callback }
  for field, kind in pairs(kinds or {}) do
    known[field] = kind
  end
  for field, value in pairs(options or {}) do
    if not known[field] then
      return ("unknown field '%s'%s"):format(tostring(field), (spelling.hint(tostring(field), known)))
    elseif not known[field].test(value) then
      local got = type(value) == "number" and tostring(value) or type(value)
      return ("'%s' must be %s, got %s"):format(field, known[field].wanted, got)
    end
  end
end

return misuse
