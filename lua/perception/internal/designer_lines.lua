-- Finds the line of a designer's file to blame for a mistake, where Lua gives none or only a rough one.
local source = require "perception.internal.files.source"

local lines = {}

local line_at = source.line_at

---@param text string
---@param line integer
---@return string rest from the start of that line
function lines.text_from(text, line)
  return (text:gsub("[^\n]*\n", "", line - 1))
end

---@param text string
---@param name string
---@return integer? line of the first `name =` or `["name"] =` outside a line comment
function lines.of_field(text, name)
  local code, escaped = " " .. text:gsub("%-%-[^\n]*", ""), name:gsub("%p", "%%%0")
  local position = code:find("[^%w_.]" .. escaped .. "[\"'%]]*%s*=[^=]")
  return position and line_at(code, position + 1)
end

---@param text string
---@return integer line of the outermost `return`, or else the last line
function lines.of_result(text)
  local position = ("\n" .. text):match("^.*()\nreturn%f[^%w_]")
  return line_at(text, position or #text)
end

---@param braces string a table constructor
---@param path string such as "zones[2].range"
---@return integer? position of the deepest step of the path that is written there
local function position_of_path(braces, path)
  local step, rest = path:match("([%w_]+)(.*)")
  if not step then
    return nil
  end
  local own = braces:sub(2):gsub("%b{}", function(nested)
    return "{" .. (" "):rep(#nested - 1)
  end)
  local index = tonumber(step)
  local start = index and select(2, own:find(("[^{]*{"):rep(math.min(index, 50) --[[@as integer]])))
    or own:find("%f[%w_]" .. step .. "%s*=[^=]")
  if not start then
    return nil
  end
  local before, nested = braces:match("^[%w_%s=]*()(%b{})", start + 1)
  local deeper = nested and position_of_path(nested, rest)
  return deeper and before - 1 + deeper or start + 1
end

---Lua blames the line where a call starts. A field that the message quotes may be further down.
---@param text string
---@param line integer
---@param message string
---@return integer
function lines.within_call(text, line, message)
  local code = lines.text_from(text, line):gsub("%-%-[^\n]*", "")
  local maker = message:match("^([%w_]+):") or ""
  local braces = code:match("^[^\n]-" .. maker .. "[ (]*(%b{})") or ""
  for path in message:gsub("'([%w_]+)' in '(.-)'", "'%2.%1'"):gmatch("'([%w_.%[%]]+)'") do
    local position = position_of_path(braces, path)
    if position then
      return line + line_at(braces, position) - 1
    end
  end
  return line
end

return lines
